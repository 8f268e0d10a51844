//! Captures the physics world of a running game as a physlab scenario, with one call between two
//! steps: [`from_physlab`], or `from_rapier` under the feature `rapier`.
//!
//! ```
//! use physlab_scenarios::engine::{BodyDef, Settings, Shape, World};
//!
//! let mut world = World::new(Settings::default())?;
//! let hero = world.insert(&BodyDef::new(Shape::circle(0.5)?))?;
//!
//! let capture = physlab_capture::from_physlab(&world, |body| (body == hero).then(|| "hero".into()))?;
//! for loss in &capture.losses {
//!     eprintln!("{loss}");
//! }
//! assert!(capture.scenario.contains(r#"name: "hero""#));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod chains;
mod engine;
#[cfg(feature = "rapier")]
mod rapier;
mod ron;
mod scene;
mod write;

pub use engine::from_physlab;
#[cfg(feature = "rapier")]
pub use rapier::{RapierWorld, from_rapier};
pub use scene::Loss;
pub use write::{Capture, Unplayable};

/// `physlab_capture.h`, which does the same for a game on Box2D 3.
pub const BOX2D_HEADER: &str = concat!(
    include_str!("../box2d/interface.h"),
    include_str!("../box2d/text.h"),
    include_str!("../box2d/shapes.h"),
    include_str!("../box2d/bodies.h"),
    include_str!("../box2d/joints.h"),
    include_str!("../box2d/world.h"),
);

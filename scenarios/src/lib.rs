//! Scenarios for physlab: read from RON, compiled to a [`Program`], and played on any [`Engine`].
//!
//! The program, the [`Player`] and the [`Observer`] need only `alloc`, and give the same bits on a
//! desktop and on a microcontroller. The reader and the built-in scenarios are behind the default
//! feature `ron`, which needs `std`. Without it, `parts` turns on all that the player can play, or
//! single features turn on some: see [`Feature::part`], and `actions` and `snapshots`.
//!
//! ```
//! use physlab_scenarios::{Depth, Observer, Overrides, Player, ScenarioFile, engine::World};
//!
//! let text = r#"Scenario(
//!     steps: 60,
//!     bodies: [Body(name: "ball", shape: Circle(radius: 0.5))],
//!     expect: [(of: "ball", measure: Vy, min: -10.01, max: -9.99)],
//! )"#;
//! let scenario = ScenarioFile::parse("drop.ron", text.as_bytes())?.resolve(&Overrides::default())?;
//! let world = World::new(*scenario.program.settings())?;
//! let mut player = Player::new(&scenario.program, world)?;
//! let mut observer = Observer::new(&mut player)?;
//! while !player.is_finished() {
//!     player.step(None)?;
//!     observer.observe(&mut player, Depth::Full, &mut |_event| {});
//! }
//! assert!(observer.outcomes()[0].passed);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#![cfg_attr(not(feature = "ron"), no_std)]
#![forbid(unsafe_code)]

extern crate alloc;

mod adapter;
mod observe;
mod optional;
mod play;
mod program;
mod random;
#[doc(hidden)]
pub mod wire;

#[cfg(feature = "ron")]
pub mod builtin;
#[cfg(feature = "ron")]
pub mod fuzz;
#[cfg(feature = "ron")]
pub mod known_answers;
#[cfg(feature = "ron")]
pub mod limits;
#[cfg(feature = "ron")]
mod read;

pub use adapter::{
    CastHit, Change, Edit, Engine, EngineError, EventMerger, Feature, Features, JointType, Motion,
    Touch, TouchPoint, Walk, chain_links,
};
pub use observe::checks::{Member, Outcome};
pub use observe::measures::Measures;
pub use observe::observer::{Depth, EventRecord, Observer, StepRecord};
pub use physlab_engine as engine;
pub use physlab_engine::Checkpoint;
pub use play::edits::Makeup;
pub use play::joint_table::BreakRecord;
pub use play::joints::JointRecord;
pub use play::player::{BodyRecord, PlayError, Player, Refusals};
pub use play::queries::CastRecord;
pub use play::roster::Label;
pub use program::Program;
pub use program::basics::{BASICS, BASICS_BUILT};
#[cfg(feature = "ron")]
pub use read::{
    CheckInfo, CheckStatus, Diagnostic, LayoutFile, Overrides, Scenario, ScenarioFile, When,
    suggest,
};
pub use wire::DecodeError;

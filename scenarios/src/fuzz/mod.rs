//! Seeded random scenes, the rules that hold in all of them, and the shrinking of one that fails.
//!
//! A [`Scene`] is a small model that is written out as a scenario, whose `expect` holds its rules.
//!
//! ```
//! use physlab_scenarios::fuzz::FAMILIES;
//!
//! let scene = FAMILIES[0].scene(7);
//! assert!(scene.text().contains("measure: Overlap"));
//! ```

mod dice;
mod families;
mod model;
mod room;
mod rule;
mod shrink;
mod write;

pub use families::{FAMILIES, Family};
pub use model::Scene;
pub use rule::Rule;

//! Box2D and Rapier behind the player's [`Engine`](physlab_scenarios::Engine) trait.
//!
//! Both get the scenario's step, substeps, materials and sleep setting, with continuous collision
//! and speed caps off. `docs/adapters.md` lists all that is done to keep the comparison fair.

mod box2d;
mod build_flags;
mod crowding;
mod overlap;
mod rapier;
mod setup;

pub use box2d::Box2d;
pub use rapier::Rapier;
pub use setup::Setup;

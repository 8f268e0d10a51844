//! Box2D and Rapier behind the player's [`Engine`](physlab_scenarios::Engine) trait.
//!
//! This crate is internal to the `physlab` command, and may change in any release.
//!
//! Both get the scenario's step, substeps, materials, and settings for sleep and continuous collision,
//! with speed caps off. `docs/peers.md` lists all that is done to keep the comparison fair.

mod box2d;
mod build_flags;
mod crowding;
mod events;
mod frames;
mod overlap;
mod rapier;
mod setup;

pub use box2d::Box2d;
pub use rapier::Rapier;
pub use setup::Setup;

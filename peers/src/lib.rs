//! Box2D and Rapier behind the player's [`Engine`](physlab_scenarios::Engine) trait.
//!
//! This crate is internal to the `physlab` command, and may change in any release.
//!
//! Both get the scenario's step, substeps, materials, and settings for sleep and continuous collision,
//! with speed caps off. `docs/peers.md` lists all that is done to keep the comparison fair.

#![cfg(any(feature = "hosted", target_os = "none"))]
#![cfg_attr(not(feature = "hosted"), no_std)]

extern crate alloc;

mod box2d;
#[cfg(feature = "hosted")]
mod build_flags;
mod crowding;
mod events;
mod frames;
mod overlap;
#[cfg(feature = "hosted")]
mod rapier;
mod setup;

/// `boxdd-sys` cannot be built for a chip, so an image's project brings its declarations.
#[cfg(not(feature = "hosted"))]
#[allow(warnings)]
mod ffi {
    include!(env!("BOX2D_BINDINGS"));
}

pub use box2d::Box2d;
#[cfg(feature = "hosted")]
use boxdd_sys::ffi;
#[cfg(feature = "hosted")]
pub use rapier::Rapier;
pub use setup::Setup;

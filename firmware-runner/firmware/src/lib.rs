//! physlab's firmware: it plays the scenario programs that a host sends through a debug probe.
//!
//! An image is a `main` that calls `Firmware::serve`; `physlab firmware --project DIR` writes one.
//! On a chip this crate also supplies the heap, the soft float, and the handlers of panics, faults
//! and SysTick. On any other target it is only the [`protocol`].
//!
//! The crate is internal to physlab, but for `Firmware`, [`Layout`] and [`declared_layout!`], which
//! such a `main` uses.

#![no_std]

extern crate alloc;

pub mod protocol;

#[cfg(target_os = "none")]
mod chip;
#[cfg(target_os = "none")]
mod game;
#[cfg(all(target_os = "none", feature = "guest"))]
mod guest;
#[cfg(target_os = "none")]
mod server;
#[cfg(target_os = "none")]
mod stopwatch;
#[cfg(target_os = "none")]
mod tasks;
#[cfg(target_os = "none")]
mod world;

#[cfg(target_os = "none")]
#[doc(hidden)]
pub use game::game;
pub use physlab_engine::Layout;
#[cfg(target_os = "none")]
use physlab_float as _;
#[cfg(target_os = "none")]
pub use server::Firmware;

#[doc(hidden)]
pub use physlab_engine::{Block, Declaration, FieldGroup};

/// A declared [`Layout`], made at compile time so that only its own kernels are linked. After the
/// name come its arrays, as in `(&[FieldGroup::Velocity, FieldGroup::Travel], Block::Bodies(8))`.
#[macro_export]
macro_rules! declared_layout {
    ($name:literal $(, ($groups:expr, $block:expr))*) => {
        const {
            use $crate::{Block, Declaration, FieldGroup};
            const DECLARATION: Declaration = {
                let declaration = Declaration::new();
                $(let Ok(declaration) = declaration.with_array($groups, $block) else {
                    panic!("not a valid layout")
                };)*
                declaration
            };
            $crate::Layout::declared($name, &DECLARATION)
        }
    };
}

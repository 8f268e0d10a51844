//! Runs physlab's scenarios on a Cortex-M or RISC-V chip, through probe-rs.
//!
//! A [`Recipe`] says what an image is, an [`ImageCache`] builds it, and a [`Device`] loads it and
//! asks it to play programs. A real board and an emulated one differ only in how the probe is opened.
//!
//! The crate is internal to the `physlab` command, and any release may change it.

mod arch;
mod board;
mod chip;
mod connection;
mod device;
mod discovery;
mod emulator;
mod error;
mod guest;
mod image;
mod link;
mod memory;
mod stream;
#[cfg(test)]
mod tests;

pub use arch::rust_targets;
pub use board::Board;
pub use chip::Chip;
pub use connection::Connection;
pub use device::{Device, Job};
pub use discovery::{AttachedProbe, ProbeSelector};
pub use emulator::Machine;
pub use error::DeviceError;
pub use guest::{CompiledGuest, Guest};
pub use image::{Image, ImageCache, Recipe};
pub use memory::MemoryPlan;
pub use physlab_firmware::protocol::{Body, Reply, Task, Totals};

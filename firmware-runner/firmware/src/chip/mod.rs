//! All that touches the hardware, and so all the crate's `unsafe`.
//!
//! The firmware runs on one core. No interrupt handler touches the heap or the mailbox, except the
//! one for faults, which never returns.
//!
//! `arch` holds all that differs between architectures. Each version has a `Timer`, `spin` and
//! `halt`, paints the stack at reset, and sends faults to `faults::report_fault`.

#![expect(unsafe_code)]

#[cfg_attr(target_arch = "arm", path = "cortex_m/mod.rs")]
#[cfg_attr(target_arch = "riscv32", path = "risc_v/mod.rs")]
mod arch;
mod faults;
#[cfg(feature = "guest")]
pub mod guest;
pub mod heap;
pub mod mailbox;
pub mod stack;

pub use arch::{Timer, spin};

/// Whether `read` changes while the core works.
fn advances(read: impl Fn() -> u32) -> bool {
    let before = read();
    spin(1000);
    read() != before
}

//! All that touches the hardware, and so all the crate's `unsafe`.
//!
//! The firmware runs on one core. No interrupt handler touches the heap or the mailbox, except the
//! one for faults, which never returns.

#![expect(unsafe_code)]

pub mod counters;
mod faults;
pub mod heap;
pub mod mailbox;
mod memmove;
pub mod stack;

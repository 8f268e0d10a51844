//! The tests that need QEMU and the Cortex-M targets are ignored by default; `ci/test` runs them.

mod chips;
mod emulated;

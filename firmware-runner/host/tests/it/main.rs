//! The tests that need QEMU and the chips' Rust targets are ignored by default; `ci/test` runs them.

mod chips;
mod emulated;

//! Values as bytes, for the link to a device. Its two ends are always built together, so the format
//! need not be stable.
//!
//! Everything is a 32-bit word in little-endian base 128, so small numbers take one byte. Fields
//! come in order, a variant after its number, and a list after its length.
//!
//! This is not `serde` with `postcard`, because those made the smallest image for a Cortex-M4F 2,176
//! bytes larger, with no check of what is read.

mod engine;
mod format;

pub use format::{DecodeError, Reader, Sink, Wire, wire_enums, wire_structs};

//! Values as bytes, for the link to a device. Its two ends are always built together, so the format
//! need not be stable.
//!
//! Everything is a 32-bit word in little-endian base 128, so small numbers take one byte. Fields
//! come in order, a variant after its number, and a list after its length.
//!
//! This is not `serde` with `postcard`, because they make `small-level`'s image for a Cortex-M4F
//! about 3,800 bytes larger, or 4%: their code branches after every field.

mod engine;
mod format;

pub use format::{DecodeError, Reader, Sink, Wire, wire_enums, wire_structs};

//! Casts and overlaps.

mod types;

pub use types::{Hit, QueryFilter};

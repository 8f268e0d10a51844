//! A physlab in another process that plays cases on request: a build under `ab`, or a library's host.

mod process;
pub mod protocol;
pub mod whereabouts;

pub use self::process::{Build, DEFAULT_PATIENCE, Worker};

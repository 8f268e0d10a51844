//! The most that a scenario may ask for. The reader refuses more before any memory is taken.

/// The size of a scenario file.
pub const FILE_BYTES: usize = 16 << 20;
/// How deep brackets nest.
pub const NESTING: usize = 32;
/// Bodies that live at once. Every count up to it is exact in an `f32`.
pub const BODIES: u32 = 1 << 24;
/// Bodies made in a whole run, by the opening scene, spawning and churn.
pub const BODIES_MADE: u32 = 1_000_000_000;
/// The contacts of a `Fixed` pool.
pub const CONTACTS: u32 = 4 * BODIES;
/// Steps in a run.
pub const STEPS: u32 = 10_000_000;

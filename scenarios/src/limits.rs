//! The most that a scenario may ask for. The reader refuses more before any memory is taken.

/// The size of a scenario file.
pub const FILE_BYTES: usize = 16 << 20;
/// How deep brackets nest, and how deep prefabs and included files do.
pub const NESTING: usize = 32;
/// Bodies that live at once. Every count up to it is exact in an `f32`.
pub const BODIES: u32 = 1 << 24;
/// Bodies made in a whole run, by the opening scene, spawning and churn.
pub const BODIES_MADE: u32 = 1_000_000_000;
/// The contacts of a `Fixed` pool.
pub const CONTACTS: u32 = 4 * BODIES;
/// Steps in a run.
pub const STEPS: u32 = 10_000_000;
/// Items in all lists, with every `Repeat`, `Place` and `Include` written out.
pub const ITEMS: u32 = 4_000_000;
/// The text of those items' values.
pub const EXPANDED_BYTES: usize = 512 << 20;
/// Files that a scenario includes, directly or not. They share [`FILE_BYTES`] with it.
pub const INCLUDED_FILES: usize = 1000;
/// Names in the `with` of one `Place`.
pub const WITH_NAMES: usize = 64;
/// Joints that live at once.
pub const JOINTS: u32 = 1 << 24;
/// Convex pieces of the compound bodies that live at once.
pub const PIECES: u32 = 1 << 24;

//! An engine that implements the header, behind the player's trait. Its functions may be in a shared
//! library, or linked into a firmware image.
#![allow(unsafe_code)]

mod convert;
mod edits;
mod engine;
mod handles;
mod library;
mod phases;
mod symbols;
mod world;

pub use self::library::{Library, Unfit};
pub use self::symbols::{Call, FUNCTIONS, Inside, Linker};
pub use self::world::LibraryWorld;

//! An engine in a shared library that implements `include/physlab.h`.
#![allow(unsafe_code)]

mod convert;
mod edits;
mod engine;
mod handles;
mod load;
mod phases;
mod symbols;
mod world;

pub use physlab_abi::HEADER;

pub use self::load::Library;
use self::world::LibraryWorld;
use super::{Runner, host};

/// A small engine in C for an author to start from.
pub const STARTER: &str = include_str!("starter.c");

impl Library {
    pub fn runner(&'static self) -> Box<dyn Runner> {
        let warning = self.warning.map(str::to_owned);
        // It allocates out of the lab's sight.
        host::foreign_runner(
            move |setup| LibraryWorld::create(self, setup),
            self.simd,
            warning,
            false,
        )
    }
}

//! An engine in a shared library that implements `include/physlab.h`, or in C sources that make one.
#![allow(unsafe_code)]

mod load;
pub mod sources;

pub use physlab_abi::HEADER;
use physlab_abi::guest::{Library, LibraryWorld};

pub use self::load::load;
use super::{Runner, host};

/// A small engine in C for an author to start from.
pub const STARTER: &str = include_str!("starter.c");

pub fn runner(library: &'static Library) -> Box<dyn Runner> {
    // It allocates out of the lab's sight.
    host::foreign_runner(
        move |setup| LibraryWorld::create(library, setup.program, setup.threads, setup.observed),
        library.simd,
        library.warning.map(str::to_owned),
        false,
    )
}

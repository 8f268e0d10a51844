//! `physlab.h` in Rust, for the `physlab` command and its firmware alone. The header explains each item.
//!
//! [`guest`] plays an engine that implements it, on a host or on a chip.

#![cfg_attr(not(feature = "std"), no_std)]

extern crate alloc;

#[cfg(feature = "std")]
pub mod compile;
pub mod guest;

/// The header itself.
#[cfg(feature = "std")]
pub const HEADER: &str = include_str!("../physlab.h");

/// Makes each function a type of its name, since a library is only opened at run time.
macro_rules! function_types {
    ($(pub fn $name:ident($($argument:tt)*) $(-> $result:ty)?;)*) => {
        $(pub type $name = unsafe extern "C" fn($($argument)*) $(-> $result)?;)*
    };
}

#[allow(missing_docs, non_camel_case_types)]
mod generated;

pub use generated::*;

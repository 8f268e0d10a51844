//! `physlab.h` in Rust, for the `physlab` command alone. The header explains each item.

/// The header itself.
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

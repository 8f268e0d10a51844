//! From bytes to values that know their place in the file. Nothing here knows what a body is.

pub mod context;
pub mod diagnostic;
pub mod expand;
mod expression;
pub mod files;
pub mod parse;
pub mod size;
pub mod source;
pub mod syntax;
mod typos;
pub mod values;

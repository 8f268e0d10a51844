//! Reads XML and JSON into one kind of tree, within the limits.
//!
//! Editors have added, renamed and retyped fields over the years, and open all their old files. So
//! a reader asks the tree for the few fields that bear on physics, and no other can refuse a file.

mod element;
pub mod json;
mod xml;

use crate::error::Problem;
pub use element::{Element, finite};

#[derive(Clone, Copy, PartialEq)]
pub enum Syntax {
    Xml,
    Json,
}

pub fn parse(text: &str) -> Result<(Element, Syntax), Problem> {
    match text.trim_start().chars().next() {
        Some('<') => Ok((xml::parse(text)?, Syntax::Xml)),
        Some('{' | '[' | '/') => Ok((json::parse(text)?, Syntax::Json)),
        Some(_) => Err(Problem::OtherFormat),
        None => Err(Problem::CutOff),
    }
}

//! Results as they leave the program: on the terminal, as JSON, and as files.

pub mod exports;
pub mod failures;
pub mod file;
pub mod folder;
pub mod json;
pub mod junit;
pub mod table;
pub mod verdict;

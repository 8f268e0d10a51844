//! What every other folder needs: how a command ends, and how it speaks.

pub mod error;
pub mod interrupt;
pub mod stdout;
pub mod terminal;
pub mod text;

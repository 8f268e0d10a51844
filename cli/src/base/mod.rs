//! What every other folder needs: how a command ends, and how it speaks.

pub mod error;
pub mod interrupt;
pub mod terminal;
pub mod text;

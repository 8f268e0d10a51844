//! Plays a program on an engine. All that a timed step runs is here.

mod actions;
mod directory;
pub mod edits;
pub mod hash;
pub mod joint_table;
pub mod joints;
pub mod player;
pub mod queries;
pub mod removed;
pub mod room;
pub mod roster;
mod walks;

//! Plays a program on an engine. All that a timed step runs is here.

pub mod hash;
pub mod player;
pub mod removed;
pub mod roster;

//! A game's capture, played on the game's own engine, follows the game.

mod box2d;
mod rapier;
mod trace;

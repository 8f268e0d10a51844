//! What the tests share: scenes, seeded scripts, and models that owe nothing to the engine.

pub mod calls;
pub mod digest;
pub mod distance;
pub mod game;
pub mod handle_model;
pub mod heap;
pub mod ledger;
pub mod parts;
pub mod playground;
pub mod property;
pub mod random;
pub mod scene;
pub mod script;

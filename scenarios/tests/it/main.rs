//! Scenarios read, played on the engine, and checked.

mod agreement;
mod encodings;
mod fuzz;
mod known_answers;
mod language;
mod layouts;
mod manual;
mod memory;
mod mistakes;
mod neighbours;
mod physics;
mod seams;
mod stale_handles;
mod support;

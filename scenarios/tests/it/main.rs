//! Scenarios read, played on the engine, and checked.

mod agreement;
mod audit;
mod edits;
mod encodings;
mod expansion;
mod expressions;
mod features;
mod fuzz;
mod joints;
mod known_answers;
mod language;
mod layouts;
mod manual;
mod members;
mod memory;
mod mistakes;
mod neighbours;
mod physics;
mod random_scenes;
mod seams;
mod shapes;
mod stale_handles;
mod support;

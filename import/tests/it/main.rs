//! Imports small levels, plays them, and compares the result with what the editor would show.

mod choosing;
mod drawing;
mod refusals;
mod rube;
mod rube_joints;
mod support;

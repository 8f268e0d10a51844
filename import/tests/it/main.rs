//! Imports small levels, plays them, and compares the result with what the editor would show.

mod choosing;
mod conventions;
mod drawing;
mod ldtk;
mod one_way;
mod properties;
mod refusals;
mod rube;
mod rube_joints;
mod solids;
mod support;
mod versions;

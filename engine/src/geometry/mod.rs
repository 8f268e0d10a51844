//! Pure functions of shapes and poses, which know no body.

mod hull;
pub(crate) mod manifold;
mod shape;
mod tree;

pub(crate) use hull::Hull;
pub(crate) use shape::MAX_VERTICES;
pub use shape::{Geometry, Shape};
pub(crate) use tree::Tree;

//! Pure functions of shapes and poses, which know no body.

mod figure;
mod hull;
pub(crate) mod manifold;
mod outline;
mod shape;
mod tree;

pub use figure::Figure;
pub(crate) use hull::{Extent, Hull};
pub(crate) use shape::MAX_VERTICES;
pub use shape::{Geometry, Shape};
pub(crate) use tree::Tree;

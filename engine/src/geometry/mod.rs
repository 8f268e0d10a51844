//! Pure functions of shapes and poses, which know no body.

pub(crate) mod cast;
mod figure;
mod hull;
pub(crate) mod manifold;
mod outline;
mod shape;
mod slabs;
mod tree;

pub use figure::Figure;
pub(crate) use hull::{Extent, Hull};
pub(crate) use shape::MAX_VERTICES;
pub use shape::{Geometry, Shape};
pub(crate) use slabs::Slabs;
pub(crate) use tree::Tree;

//! Whether two bodies touch, and where.

mod ground;
mod narrow;
mod pair;
pub(crate) mod wide;

pub(crate) use crate::geometry::manifold::ABSENT;
pub(crate) use ground::find_static_seams;
pub(crate) use narrow::{cached_manifold, nearest, touching};
pub(crate) use pair::{Kind, ids_of, key, roles};

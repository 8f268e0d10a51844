//! Whether two bodies touch, and where.

mod narrow;
mod pair;
mod seams;

pub(crate) use crate::geometry::manifold::ABSENT;
pub(crate) use narrow::{cached_manifold, nearest, touching};
pub(crate) use pair::{Kind, key, roles, slots_of};

//! Shapes that need not be convex.

use super::{Shape, outline};
use crate::base::error::ShapeError;
use crate::base::math::Vec2;
use alloc::vec::Vec;

/// The form of one [`Part`](crate::Part) of a body. A point that repeats the one before it is
/// passed over.
#[derive(Clone, Debug, PartialEq)]
pub enum Figure {
    /// One convex shape.
    Convex(Shape),
    /// Segments that a body slides along without catching, for static and kinematic bodies.
    Chain {
        /// At least 2, or 3 if it is closed.
        points: Vec<Vec2>,
        /// Whether the last point is joined to the first.
        closed: bool,
        /// If not, it is solid only from the left of its direction: drawn from left to right it is
        /// a floor that can be jumped through from below.
        two_sided: bool,
    },
    /// A polygon that does not cross or touch itself, concave or not, in either winding.
    Outline(Vec<Vec2>),
}

impl Figure {
    pub(crate) fn convex_pieces(&self) -> Result<Vec<Shape>, ShapeError> {
        match self {
            Self::Convex(shape) => Ok([*shape].into()),
            Self::Outline(points) => outline::convex_pieces(points),
            Self::Chain { points, closed, .. } => {
                let mut points = outline::distinct(points, *closed)?;
                points.extend(closed.then_some(points[0]));
                let segment = |ends: &[Vec2]| Shape::segment(ends[0], ends[1]);
                points.windows(2).map(segment).collect()
            }
        }
    }
}

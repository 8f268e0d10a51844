//! Changes to what a body is, which an engine may lack.

use physlab_engine::{BodyDef, Compound, Shape};

use super::feature::Feature;

/// A change to what one body is. It keeps its handle and its joints, and what it touches wakes.
#[derive(Clone, Copy, Debug)]
pub enum Edit<'a> {
    /// One shape in place of all that it has, with the material and the filter of the first. The
    /// body keeps its origin, its velocity and its density; where either has no area, its mass.
    Shape(&'a Shape),
    /// The same with shapes that bring their own materials and filters. The body keeps its mean
    /// density, and the parts' densities say how that is spread.
    Shapes(&'a Compound),
    /// Another `kind`, with the definition's `mass`, damping and `gravity_scale`. Its other fields
    /// are not used. A static body loses its velocity.
    Kind(&'a BodyDef),
    /// As [`BodyDef::enabled`].
    Enabled(bool),
    /// Wakes it, or stops it and puts it to sleep with all that it touches.
    Awake(bool),
    /// As [`BodyDef::gravity_scale`].
    GravityScale(f32),
    /// For all its shapes, and at once in the contacts that they have.
    Friction(f32),
    /// Likewise.
    Restitution(f32),
    /// Likewise.
    SurfaceSpeed(f32),
    /// Likewise.
    RollingResistance(f32),
}

impl Edit<'_> {
    /// What an engine must support to be given it, besides the feature of the new value itself.
    pub fn feature(self) -> Feature {
        match self {
            Self::Shape(_) | Self::Shapes(_) => Feature::ShapeEdits,
            Self::Kind(_) => Feature::KindEdits,
            Self::Enabled(_) => Feature::DisabledBodies,
            Self::Awake(_)
            | Self::GravityScale(_)
            | Self::Friction(_)
            | Self::Restitution(_)
            | Self::SurfaceSpeed(_)
            | Self::RollingResistance(_) => Feature::PropertyEdits,
        }
    }
}

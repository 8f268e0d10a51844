//! The description of a body of several shapes.

use super::{
    BodyDef, BodyKind, Filter, Tread, check_amounts, check_built, check_pose, inverse_mass,
};
use crate::base::error::{BodyError, CompoundError, ShapeError};
use crate::base::math::{Aabb, Pose, Vec2};
use crate::base::sort;
use crate::geometry::{Figure, Shape};
use alloc::vec::Vec;

/// One figure of a [`Compound`], with its own material. Start from [`Part::new`].
#[derive(Clone, Debug, PartialEq)]
pub struct Part {
    /// In its own coordinates.
    pub figure: Figure,
    /// Where it is on the body.
    pub pose: Pose,
    /// Kilograms for each square metre; 1 by default.
    pub density: f32,
    /// 0.6 by default.
    pub friction: f32,
    /// 0 by default.
    pub restitution: f32,
    /// As in a [`BodyDef`].
    pub surface_speed: f32,
    /// Likewise.
    pub rolling_resistance: f32,
    /// Which shapes it meets: all, by default.
    pub filter: Filter,
    /// A sensor reports overlaps and pushes nothing. It has mass like any other part.
    pub sensor: bool,
}

impl Part {
    /// A solid part at the body's origin.
    pub fn new(figure: Figure) -> Self {
        let BodyDef {
            friction,
            restitution,
            filter,
            sensor,
            ..
        } = BodyDef::without_shape();
        Self {
            figure,
            pose: Pose::default(),
            density: 1.0,
            friction,
            restitution,
            surface_speed: 0.0,
            rolling_resistance: 0.0,
            filter,
            sensor,
        }
    }

    pub(crate) fn tread(&self) -> Result<Tread, BodyError> {
        Tread::new(self.surface_speed, self.rolling_resistance)
    }
}

/// One of the convex shapes that the parts of a [`Compound`] are cut into.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Piece {
    /// In its own coordinates.
    pub shape: Shape,
    /// Where it is on the body.
    pub pose: Pose,
    /// The index of the part that it comes from.
    pub part: usize,
    /// Whether it is a segment that is solid only from the left of its direction.
    pub one_sided: bool,
}

/// How heavy a body is, and where.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct MassProperties {
    /// In kilograms.
    pub mass: f32,
    /// The centre of mass, in the body's coordinates.
    pub center: Vec2,
    /// About that centre.
    pub inertia: f32,
}

impl MassProperties {
    /// Those of a body of one shape, if it were dynamic. For a compound, see [`Compound::mass`].
    pub fn of(body: &BodyDef) -> Self {
        let mass = body.mass.kilograms(body.shape.area());
        Self {
            mass,
            center: body.shape.centroid(),
            inertia: mass * body.shape.inertia_per_mass(),
        }
    }
}

/// The shapes of a body that is more than one convex shape at its origin. Make it once, and give it
/// to [`World::insert_compound`](crate::World::insert_compound) for each such body.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Compound {
    parts: Vec<Part>,
    pieces: Vec<Piece>,
    /// The pieces' indices as a balanced tree: the middle one parts the two halves in space.
    order: Vec<u64>,
}

impl Compound {
    /// Checks the parts, which may be none, and cuts them into convex pieces.
    pub fn new(parts: Vec<Part>) -> Result<Self, CompoundError> {
        let mut pieces = Vec::new();
        for (index, part) in parts.iter().enumerate() {
            let refuse = |error| CompoundError { part: index, error };
            check_pose(part.pose).map_err(|_| refuse(ShapeError::NotFinite))?;
            let one_sided = matches!(
                part.figure,
                Figure::Chain {
                    two_sided: false,
                    ..
                }
            );
            let shapes = part.figure.convex_pieces().map_err(refuse)?;
            pieces.extend(shapes.into_iter().map(|shape| Piece {
                shape,
                pose: part.pose.normalized(),
                part: index,
                one_sided,
            }));
        }
        let centers: Vec<Vec2> = pieces.iter().map(Piece::center).collect();
        let mut order: Vec<u64> = (0..pieces.len() as u64).collect();
        split_at_medians(&mut order, &centers);
        Ok(Self {
            parts,
            pieces,
            order,
        })
    }

    /// The parts, as they were given.
    pub fn parts(&self) -> &[Part] {
        &self.parts
    }

    /// The convex pieces, in the order of their parts.
    pub fn pieces(&self) -> &[Piece] {
        &self.pieces
    }

    /// Checks a definition of a body with these shapes, and gives its mass: zeros unless it is
    /// dynamic. Masses add up, whether parts overlap or not. [`Mass::Density`](super::Mass) multiplies the
    /// parts' densities, and [`Mass::Total`](super::Mass) scales them to that sum.
    pub fn mass(&self, def: &BodyDef) -> Result<MassProperties, BodyError> {
        def.check_numbers()?;
        let dynamic = def.kind == BodyKind::Dynamic;
        for part in &self.parts {
            check_amounts(&[part.density, part.friction, part.restitution])?;
            part.tread()?;
            check_built(part.restitution, part.sensor, true)?;
            if dynamic && matches!(part.figure, Figure::Chain { .. }) {
                return Err(BodyError::OutOfRange);
            }
        }
        if !dynamic {
            return Ok(MassProperties::default());
        }
        let spread = self.spread(def);
        let mass = def.mass.kilograms(spread.weighted_area);
        inverse_mass(mass, spread.inertia_per_mass, def.fixed_rotation)?;
        Ok(MassProperties {
            mass,
            center: spread.center,
            inertia: mass * spread.inertia_per_mass,
        })
    }

    /// How the mass of a dynamic body with these shapes would lie.
    pub(crate) fn spread(&self, def: &BodyDef) -> Spread {
        let sum = |term: &dyn Fn(&Piece) -> f32| {
            self.pieces.iter().fold(0.0, |sum, piece| sum + term(piece))
        };
        let weighted = |piece: &Piece| self.parts[piece.part].density * piece.shape.area();
        let weighted_area = sum(&weighted);
        // Where nothing has any weight, a given mass is shared equally.
        let share = |piece: &Piece| {
            if weighted_area > 0.0 {
                weighted(piece) / weighted_area
            } else {
                1.0 / self.pieces.len() as f32
            }
        };
        let center = def.center.unwrap_or_else(|| {
            Vec2::new(
                sum(&|piece| share(piece) * piece.center().x),
                sum(&|piece| share(piece) * piece.center().y),
            )
        });
        let mass = def.mass.kilograms(weighted_area);
        let inertia_per_mass = match def.inertia {
            Some(inertia) if mass > 0.0 => inertia / mass,
            _ => sum(&|piece| {
                let offset = piece.center() - center;
                share(piece) * (piece.shape.inertia_per_mass() + offset.dot(offset))
            }),
        };
        Spread {
            weighted_area,
            center,
            inertia_per_mass,
        }
    }

    pub(crate) fn order(&self) -> &[u64] {
        &self.order
    }
}

/// How a compound's mass lies, whatever its total.
#[derive(Clone, Copy, Default)]
pub(crate) struct Spread {
    /// The mass at the parts' own densities.
    pub weighted_area: f32,
    pub center: Vec2,
    pub inertia_per_mass: f32,
}

impl Piece {
    fn center(&self) -> Vec2 {
        self.pose.apply(self.shape.centroid())
    }
}

/// Each entry has a piece's index in its low half. The high half is scratch space for the sort.
fn split_at_medians(order: &mut [u64], centers: &[Vec2]) {
    let center = |entry: u64| centers[entry as u32 as usize];
    let points = order.iter().map(|&entry| Aabb::at(center(entry)));
    let Some(all) = points.reduce(|all, point| all.union(&point)) else {
        return;
    };
    for entry in order.iter_mut() {
        let (at, wide) = (center(*entry), all.width() >= all.height());
        // The bits of a number that is not negative ascend as it does.
        let along = if wide {
            at.x - all.min_x
        } else {
            at.y - all.min_y
        };
        *entry = u64::from(along.abs().to_bits()) << 32 | u64::from(*entry as u32);
    }
    sort(order);
    let (lower, rest) = order.split_at_mut(order.len() / 2);
    split_at_medians(lower, centers);
    split_at_medians(&mut rest[1..], centers);
}

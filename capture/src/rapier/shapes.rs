//! Rapier's shapes as figures.

use physlab_scenarios::engine::{Compound, Figure, Part, Shape, ShapeError, Vec2};
use rapier2d::parry::shape::{PolylineFlags, ShapeType as Type, TypedShape};
use rapier2d::prelude as rp;

use super::units::Units;
use crate::scene::Losses;

/// Half the width of the box that stands for a half-space, in metres. Out there a 32-bit float
/// still resolves a tenth of a millimetre.
const HALF_SPACE_REACH: f32 = 1000.0;

/// Gathers the parts of one collider.
pub struct Parts<'a> {
    pub list: &'a mut Vec<Part>,
    /// Has the collider's material.
    pub model: Part,
    /// A dynamic body cannot have a chain.
    pub is_dynamic: bool,
    pub units: Units,
    pub losses: &'a mut Losses,
}

impl Parts<'_> {
    pub fn add(&mut self, shape: &dyn rp::Shape, pose: &rp::Pose) {
        let units = self.units;
        let corners = |half: rp::Vector| {
            [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)]
                .map(|(x, y)| half * rp::Vector::new(x, y))
        };
        let is_cut = matches!(
            shape.shape_type(),
            Type::Compound | Type::TriMesh | Type::HeightField | Type::Voxels
        );
        self.losses.add(
            "compounds, meshes, height fields and voxels, as separate pieces",
            is_cut,
        );
        // Rapier takes a triangle to have no thickness, and so sweeps it at any speed.
        let is_swept =
            self.is_dynamic && matches!(shape.shape_type(), Type::Triangle | Type::RoundTriangle);
        self.losses.add(
            "triangles of dynamic bodies, as polygons, which Rapier sweeps less often",
            is_swept,
        );
        match shape.as_typed_shape() {
            TypedShape::Ball(it) => self.convex(Shape::circle(units.length(it.radius)), pose),
            TypedShape::Capsule(it) if it.segment.a == it.segment.b => {
                let pose = pose * rp::Pose::from_translation(it.segment.a);
                self.convex(Shape::circle(units.length(it.radius)), &pose);
            }
            TypedShape::Capsule(it) => self.rounded(&[it.segment.a, it.segment.b], it.radius, pose),
            TypedShape::Segment(it) => self.rounded(&[it.a, it.b], 0.0, pose),
            TypedShape::Cuboid(it) => self.rounded(&corners(it.half_extents), 0.0, pose),
            TypedShape::Triangle(it) => self.rounded(it.vertices(), 0.0, pose),
            TypedShape::ConvexPolygon(it) => self.rounded(it.points(), 0.0, pose),
            TypedShape::RoundCuboid(it) => self.rounded(
                &corners(it.inner_shape.half_extents),
                it.border_radius,
                pose,
            ),
            TypedShape::RoundTriangle(it) => {
                self.rounded(it.inner_shape.vertices(), it.border_radius, pose)
            }
            TypedShape::RoundConvexPolygon(it) => {
                self.rounded(it.inner_shape.points(), it.border_radius, pose)
            }
            TypedShape::Compound(it) => {
                (it.shapes().iter()).for_each(|(at, shape)| self.add(&**shape, &(pose * at)))
            }
            TypedShape::TriMesh(it) => it
                .triangles()
                .for_each(|triangle| self.add(&triangle, pose)),
            TypedShape::HeightField(it) => {
                it.segments().for_each(|segment| self.add(&segment, pose))
            }
            TypedShape::Polyline(it) => self.polyline(it, pose),
            TypedShape::Voxels(it) => {
                for voxel in it.voxels().filter(|voxel| !voxel.state.is_empty()) {
                    let pose = pose * rp::Pose::from_translation(voxel.center);
                    self.rounded(&corners(it.voxel_size() * 0.5), 0.0, &pose);
                }
            }
            TypedShape::HalfSpace(it) => {
                self.losses.add("half-spaces, as boxes 2 km wide", true);
                let down = it.normal * (-HALF_SPACE_REACH * units.0);
                let along = down.perp();
                self.rounded(&[along, -along, down - along, down + along], 0.0, pose);
            }
            TypedShape::Custom(_) => self.losses.add("custom shapes, left out", true),
        }
    }

    fn polyline(&mut self, line: &rp::Polyline, pose: &rp::Pose) {
        let is_oriented = line.flags().contains(PolylineFlags::ORIENTED);
        self.losses.add(
            "oriented polylines of dynamic bodies, as two-sided",
            is_oriented && self.is_dynamic,
        );
        // Rapier's lines have their front on the right, and a chain has it on the left.
        for link in (0..line.num_segments() as u32)
            .rev()
            .map(|index| line.segment(index))
        {
            if is_oriented && !self.is_dynamic {
                let points = [link.b, link.a]
                    .map(|point| self.units.vector(point))
                    .into();
                self.checked(
                    Figure::Chain {
                        points,
                        closed: false,
                        two_sided: false,
                    },
                    pose,
                );
            } else {
                self.rounded(&[link.b, link.a], 0.0, pose);
            }
        }
    }

    fn rounded(&mut self, points: &[rp::Vector], radius: f32, pose: &rp::Pose) {
        let points: Vec<Vec2> = points
            .iter()
            .map(|&point| self.units.vector(point))
            .collect();
        let core = match points[..] {
            [from, to] => Shape::segment(from, to),
            _ => Shape::polygon(&points),
        };
        if core == Err(ShapeError::VertexCount) {
            self.losses.add(
                "roundings of polygons of more than 8 points, left out",
                radius > 0.0,
            );
            return self.checked(Figure::Outline(points), pose);
        }
        self.convex(
            core.and_then(|core| core.rounded(self.units.length(radius))),
            pose,
        );
    }

    fn convex(&mut self, shape: Result<Shape, ShapeError>, pose: &rp::Pose) {
        self.push(shape.ok().map(Figure::Convex), pose);
    }

    fn checked(&mut self, figure: Figure, pose: &rp::Pose) {
        let is_valid = Compound::new(vec![Part::new(figure.clone())]).is_ok();
        self.push(is_valid.then_some(figure), pose);
    }

    fn push(&mut self, figure: Option<Figure>, pose: &rp::Pose) {
        match figure {
            Some(figure) => self.list.push(Part {
                figure,
                pose: self.units.pose(pose),
                ..self.model
            }),
            None => self
                .losses
                .add("shapes with no area or length, left out", true),
        }
    }
}

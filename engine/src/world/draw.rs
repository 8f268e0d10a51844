//! What there is to see, for any renderer.

use super::World;
use crate::base::handle::Handle;
use crate::base::math::{Aabb, Pose, Vec2};
use crate::bodies::{BodyKind, Collider, Place};
use crate::geometry::{Geometry, MAX_VERTICES};
use crate::joints::{JointHandle, JointKind};

/// One thing to draw. All its points are in the world's coordinates.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Drawn<'a> {
    /// A body's one shape, or one convex piece of a compound.
    #[non_exhaustive]
    Shape {
        /// Whose it is.
        body: Handle,
        /// Its index among a compound's pieces; 0 for any other body.
        piece: usize,
        /// Its outline. A circle lies around the position of `pose`.
        geometry: Geometry<'a>,
        /// Of the shape's own origin.
        pose: Pose,
        /// How the body moves.
        kind: BodyKind,
        /// A static body is never awake.
        awake: bool,
        /// Whether it only reports overlaps.
        sensor: bool,
        /// Whether it is a segment that is solid only from the left of its direction.
        one_sided: bool,
    },
    /// A joint.
    #[non_exhaustive]
    Joint {
        /// Which one.
        joint: JointHandle,
        /// What it does.
        kind: JointKind,
        /// On `a` and on `b`.
        anchors: [Vec2; 2],
    },
    /// One point of a [`Contact`](crate::Contact).
    #[non_exhaustive]
    Contact {
        /// Its `a` and `b`.
        bodies: [Handle; 2],
        /// Halfway between the two surfaces.
        point: Vec2,
        /// A unit vector from `a` to `b`.
        normal: Vec2,
        /// What pushed `b` along the normal, in N·s.
        impulse: f32,
    },
}

impl World {
    /// Visits what lies in the box between two corners: the shapes that overlap it or nearly do, by
    /// handle, then the joints, then the points of contact. It sees every body that is enabled, whatever its
    /// filter, looks at the bounds of each, and allocates nothing.
    ///
    /// `alpha` is that of [`interpolated_pose`](Self::interpolated_pose): 1 for the world as it is.
    ///
    /// ```
    /// use physlab_engine::{BodyDef, Drawn, Geometry, Settings, Shape, Vec2, World};
    ///
    /// let mut world = World::new(Settings::default())?;
    /// let mut block = BodyDef::new(Shape::rectangle(2.0, 2.0)?);
    /// block.position = Vec2::new(5.0, 5.0);
    /// world.insert(&block)?;
    ///
    /// let mut corners = Vec::new();
    /// world.draw(Vec2::ZERO, Vec2::new(16.0, 9.0), 1.0, |drawn| {
    ///     if let Drawn::Shape { geometry: Geometry::Polygon { vertices }, .. } = drawn {
    ///         corners.extend_from_slice(vertices);
    ///     }
    /// });
    /// assert_eq!(corners[0], Vec2::new(4.0, 4.0));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn draw(&self, from: Vec2, to: Vec2, alpha: f32, mut visit: impl FnMut(Drawn)) {
        // Turning an endless box would give no numbers.
        let [from, to] =
            [from, to].map(|at| Vec2::new(at.x.clamp(-1e18, 1e18), at.y.clamp(-1e18, 1e18)));
        if !(from + to).is_finite() {
            return;
        }
        let (bodies, area) = (&self.bodies, Aabb::between(from, to));
        let near = |body: Handle| {
            let place = bodies.slots.place(body.slot);
            let is_near = !place.is_static() || bodies.bounds(place).overlaps(&area);
            (is_near && bodies.tag(place).is_enabled())
                .then(|| (body, place, self.drawn_pose(place, alpha)))
        };
        for (body, place, origin) in self.handles().filter_map(near) {
            let mut shape = |collider| {
                self.draw_shape(body, collider, origin, &area, &mut visit);
                true
            };
            if bodies.tag(place).is_compound() {
                let local = area.carried(origin.sees(Pose::default()));
                let slack = local.rounding_error();
                bodies.pieces_in(place, &local.padded(slack), &mut shape);
            } else {
                shape(Collider::whole(place));
            }
        }
        #[cfg(feature = "joints")]
        for joint in self.joints() {
            let record = &self.joints.all[joint.0.slot as usize];
            let [a, b] = record
                .bodies
                .map(|slot| match crate::joints::place_of(bodies, slot) {
                    Place::NOWHERE => Pose::default(),
                    place => self.drawn_pose(place, alpha),
                });
            let kind = record.def.kind;
            let anchors = [a.apply(record.def.anchor_a), b.apply(record.def.anchor_b)];
            if kind != JointKind::Apart && Aabb::between(anchors[0], anchors[1]).overlaps(&area) {
                visit(Drawn::Joint {
                    joint,
                    kind,
                    anchors,
                });
            }
        }
        for (body, place, origin) in self.handles().filter_map(near) {
            let (now, extent) = (self.drawn_pose(place, 1.0), bodies.extent(place));
            let bounds = Aabb::between(extent.middle - extent.half, extent.middle + extent.half);
            // Reading a contact collides its shapes anew, which is too costly for those out of sight.
            if place.is_static() || !bounds.carried(origin).padded(bodies.margin).overlaps(&area) {
                continue;
            }
            for contact in self.contacts_of(body).filter(|contact| contact.b == body) {
                for at in contact.points() {
                    let point = origin.apply(now.undo(at.position));
                    if Aabb::at(point).overlaps(&area) {
                        let (bodies, normal, impulse) =
                            ([contact.a, body], contact.normal, at.impulse);
                        visit(Drawn::Contact {
                            bodies,
                            point,
                            normal,
                            impulse,
                        });
                    }
                }
            }
        }
    }

    fn drawn_pose(&self, place: Place, alpha: f32) -> Pose {
        match self.bodies.is_awake(place) && alpha != 1.0 {
            true => self.bodies.interpolate(place, alpha),
            false => self.bodies.origin(place, self.bodies.pose(place)),
        }
    }

    fn draw_shape(
        &self,
        body: Handle,
        collider: Collider,
        origin: Pose,
        area: &Aabb,
        visit: &mut dyn FnMut(Drawn),
    ) {
        let bodies = &self.bodies;
        let shape = &bodies.hull_of(collider).shape;
        let pose = origin.carry(bodies.local_pose(collider));
        if !shape.bounds_at(pose).overlaps(area) {
            return;
        }
        let (local, count) = shape.padded_vertices();
        let placed: [Vec2; MAX_VERTICES] = local.map(|vertex| pose.apply(vertex));
        let ([from, to, ..], vertices) = (placed, &placed[..count]);
        visit(Drawn::Shape {
            body,
            piece: bodies.piece_index(collider) as usize,
            geometry: match shape.geometry() {
                Geometry::Circle { radius } => Geometry::Circle { radius },
                Geometry::Segment { .. } => Geometry::Segment { from, to },
                Geometry::Capsule { radius, .. } => Geometry::Capsule { from, to, radius },
                Geometry::Polygon { .. } => Geometry::Polygon { vertices },
                Geometry::RoundedPolygon { radius, .. } => {
                    Geometry::RoundedPolygon { vertices, radius }
                }
            },
            pose,
            kind: bodies.tag(collider.place).kind,
            awake: bodies.is_awake(collider.place),
            sensor: bodies.is_sensor(collider),
            one_sided: bodies.is_one_sided(collider),
        });
    }
}

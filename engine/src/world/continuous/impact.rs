//! What a fast body runs into first.

use super::Mover;
use crate::base::lanes::Lanes;
use crate::base::math::{Aabb, Pose, Vec2};
use crate::bodies::{BodyKind, Collider};
use crate::collision::key;
use crate::collision::one_sided::{FRONT, Visit};

use crate::geometry::Hull;
use crate::geometry::cast::{self, Arrival, Convex, Path, Sweep, Visit as Visitor};
use crate::world::World;

/// The radius of the circle that stands in for a shape, as a share of its thickness.
const CORE: f32 = 0.125;

/// The most finds that the pieces of a compound share.
const SHARED: usize = 12;

#[derive(Clone, Copy)]
pub(super) struct Impact {
    pub fraction: f32,
    /// Of the body's centre.
    pub pose: Pose,
    /// The body's own shape, and what that meets.
    pub pair: [Collider; 2],
}

/// A piece of a fast body and a shape near its path, in that shape's coordinates.
pub(super) struct Approach<'a> {
    pub own: Collider,
    pub other: Collider,
    pub hull: &'a Hull,
    /// About the body's centre.
    pub shape: &'a Convex,
    pub centroid: Vec2,
    pub target: Convex,
    pub path: Path,
    /// When the piece's box meets the shape's.
    pub enters: f32,
}

impl World {
    /// The first impact on a static shape; or on a moving one, given the farthest that those have
    /// moved. With a `limit`, only one that is no later.
    pub(super) fn first_impact(
        &self,
        mover: &Mover,
        others: Option<f32>,
        limit: Option<f32>,
    ) -> Option<Impact> {
        let bodies = &self.bodies;
        let (mut first, mut order) = (None, (limit.unwrap_or(1.0), u32::MAX, 0));
        self.each_approach(mover, others, false, order.0, &mut |approach| {
            if let Some(fraction) = approach.impact(bodies.margin) {
                let (other, fraction) = (approach.other, fraction.greater(approach.enters));
                let own = (
                    fraction,
                    bodies.tag(other.place).slot,
                    bodies.piece_index(other),
                );
                if own < order {
                    let (frame, seen) = (bodies.shape_pose(other), approach.path.at(fraction));
                    let pose = match others {
                        Some(_) => frame.carry(seen),
                        None => mover.path.at(fraction),
                    };
                    (first, order) = (
                        Some(Impact {
                            fraction,
                            pose,
                            pair: [approach.own, other],
                        }),
                        own,
                    );
                }
            }
            order.0
        });
        first.filter(|impact| others.is_some() || !self.was_buried(impact.pair[0]))
    }

    /// Whether a shape's centre began the step inside the ground. What it meets there are seams, and
    /// its contacts know the way out.
    fn was_buried(&self, shape: Collider) -> bool {
        let bodies = &self.bodies;
        let center =
            (bodies.previous_shape_pose(shape)).apply(bodies.hull_of(shape).shape.centroid());
        !bodies.statics.tree.query(&Aabb::at(center), &mut |id| {
            let other = bodies.collider(id);
            bodies.is_sensor(other)
                || !bodies.colliders_meet(shape, other)
                || !(bodies.hull_of(other)).contains(bodies.shape_pose(other).undo(center))
        })
    }

    /// Visits what each fast piece of a body may meet: where one of the two is a sensor, or else where
    /// neither is. `visit` returns the fraction beyond which it wants no more.
    pub(super) fn each_approach(
        &self,
        mover: &Mover,
        others: Option<f32>,
        sensors: bool,
        mut limit: f32,
        visit: &mut dyn FnMut(&Approach) -> f32,
    ) {
        let (bodies, path) = (&self.bodies, &mover.path);
        let (center, tag) = (bodies.center(mover.place), bodies.tag(mover.place));
        // Whether a body, or a piece of a static one, may hold a shape that is looked for.
        let may_matter = |found: Collider| {
            let is_sensor = bodies.is_sensor(found);
            (if sensors {
                is_sensor || tag.sensor
            } else {
                !is_sensor || bodies.is_whole_compound(found)
            }) && !(others.is_some() && bodies.tag(found.place).is_bullet())
                && found.place != mover.place
                && bodies.colliders_meet(Collider::whole(mover.place), found)
        };
        let sweep_all = |sweep: &Sweep, limit: f32, near: Visitor| match others {
            Some(_) => self.sweep_sleepers(sweep, self.sweep_awake(sweep, limit, near), near),
            None => bodies.statics.tree.sweep(sweep, limit, near),
        };
        // The pieces of a compound share one search, if it finds few.
        let (mut shared, mut len) = ([0; SHARED], SHARED + 1);
        let extent = bodies.extent(mover.place);
        if mover.motion + others.unwrap_or(0.0) <= extent.harmless_depth {
            return;
        } else if tag.is_compound() {
            let reach = (extent.middle - center).length() + extent.radius + others.unwrap_or(0.0);
            let all = Aabb::at(path.start.position).padded(reach + bodies.margin);
            len = 0;
            sweep_all(&Sweep::new(&all, path.travel), 1.0, &mut |id, _| {
                if may_matter(bodies.collider(id)) {
                    shared
                        .get_mut(len)
                        .into_iter()
                        .for_each(|entry| *entry = id);
                    len += 1;
                }
                if len > SHARED { -1.0 } else { 1.0 }
            });
        }
        if len == 0 {
            return;
        }
        bodies.each_shape(mover.place, &mut |own| {
            let hull = bodies.hull_of(own);
            let is_solid = !bodies.is_sensor(own) && tag.kind == BodyKind::Dynamic;
            if !(sensors || is_solid)
                || mover.motion + others.unwrap_or(0.0) <= hull.harmless_depth()
            {
                return true;
            }
            let mut local = bodies.local_pose(own);
            local.position -= center;
            let (middle, mut shape) = (local.apply(hull.middle), None);
            let radius = middle.length() + hull.radius - hull.shape.any_radius();
            let swing = path.turn_rate().lesser(2.0) * radius;
            let start = hull.shape.bounds_at(path.start.carry(local));
            let start = start.padded(swing + others.unwrap_or(0.0) + 0.5 * bodies.margin);
            let sweep = Sweep::new(&start, path.travel);
            let area = start.union(&start.shifted(path.travel));
            let first_limit = limit;
            let mut near = |id, enters| {
                let found = bodies.collider(id);
                if !may_matter(found) {
                    return limit;
                }
                bodies.colliders_in(found, &area, &mut |other| {
                    if (bodies.is_sensor(own) || bodies.is_sensor(other)) == sensors
                        && bodies.colliders_meet(own, other)
                    {
                        let path = self.seen_by(other, path);
                        let centroid = local.apply(hull.shape.centroid());
                        if (others.is_none() || path.reach(radius) > hull.harmless_depth())
                            && (sensors || !self.lets_pass([other, own], &path, centroid))
                        {
                            let target = Convex::of(bodies.hull_of(other));
                            limit = visit(&Approach {
                                own,
                                other,
                                hull,
                                shape: shape.get_or_insert_with(|| Convex::new(hull, local)),
                                centroid,
                                target,
                                path,
                                enters,
                            });
                        }
                    }
                    true
                });
                limit
            };
            match shared.get(..len) {
                Some(ids) => ids.iter().fold(first_limit, |limit, &id| {
                    let enters = sweep.enters(&bodies.proposed_bounds(bodies.collider(id)), limit);
                    enters.map_or(limit, |enters| near(id, enters))
                }),
                None => sweep_all(&sweep, first_limit, &mut near),
            };
            true
        });
    }

    /// Whether a segment is one-sided, and a shape does not come from its front.
    fn lets_pass(&self, [segment, shape]: [Collider; 2], path: &Path, centroid: Vec2) -> bool {
        let bodies = &self.bodies;
        let is_held = || {
            (self.contacts.graph)
                .find(key(bodies.id(segment), bodies.id(shape)))
                .is_some()
        };
        bodies.is_one_sided(segment)
            && (bodies.is_behind(segment, path.start.apply(centroid))
                || bodies.hull_of(segment).normals[FRONT]
                    .dot(path.end.apply(centroid) - path.start.apply(centroid))
                    >= 0.0
                || (Visit::new(bodies, [segment, shape]).was_crossing(0.0) && !is_held()))
    }

    /// A path in the coordinates of a shape, which may have moved meanwhile.
    fn seen_by(&self, other: Collider, path: &Path) -> Path {
        let end = self.bodies.shape_pose(other);
        if other.place.is_static() {
            return path.seen_from(end);
        }
        let start = self.bodies.previous_shape_pose(other);
        Path::new(start.sees(path.start), end.sees(path.end))
    }
}

impl Approach<'_> {
    pub fn arrival(&self, from: f32, distance: f32, overshoot: f32) -> Arrival {
        let goal = [distance, overshoot];
        self.path.arrival(self.shape, &self.target, from, goal)
    }

    /// The fraction at which the piece must stop. One that only skims the shape, as when it slides
    /// from one tile onto the next, goes on.
    fn impact(&self, margin: f32) -> Option<f32> {
        let depth = self.hull.harmless_depth();
        let (overshoot, sunk) = ((0.25 * margin).greater(0.02 * depth), -0.8 * depth);
        if self.path.least_gap(self.shape, &self.target) > if depth > 0.0 { sunk } else { margin } {
            return None;
        }
        let touch = match self.arrival(0.0, margin, overshoot) {
            Arrival::Never => return None,
            Arrival::At(near) if near > 0.0 => self.arrival(near, 0.5 * margin, overshoot),
            // It has a contact already, and may lean on that as it likes.
            _ => return self.core_impact(),
        };
        let sinks = match touch {
            Arrival::At(touch) if depth > 0.0 => self.arrival(touch, sunk, 0.2 * depth),
            other => other,
        };
        match (touch, sinks) {
            (Arrival::At(touch), Arrival::At(_)) => Some(touch),
            (_, Arrival::Never) => None,
            (Arrival::At(touch), _) => self.core_impact().map(|_| touch),
            _ => self.core_impact(),
        }
    }

    /// Sweeps a small circle at the piece's centroid, which keeps that on its own side of the shape.
    fn core_impact(&self) -> Option<f32> {
        let [from, to] = [self.path.start, self.path.end].map(|pose| pose.apply(self.centroid));
        let mut core = Convex::circle(from, 0.0);
        let room = self.target.gap(&core).distance;
        core.radius = (CORE * self.hull.thickness).lesser(0.5 * room);
        let impact = (room > 0.0).then(|| cast::convex(&self.target, &core, to - from))?;
        impact.map(|impact| impact.fraction)
    }
}

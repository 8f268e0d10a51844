//! What a fast body runs into first.

use super::Mover;
use super::motion::harmless_depth;
use crate::base::lanes::Lanes;
use crate::base::math::{Pose, Vec2};
use crate::bodies::Collider;
use crate::bodies::layout::Group;
use crate::geometry::Hull;
use crate::geometry::cast::{self, Arrival, Convex, Goal, Path, Sweep};
use crate::world::World;
use crate::world::index::Set;

/// The radius of the circle that stands in for a shape, as a share of its thickness.
const CORE: f32 = 0.125;

#[derive(Clone, Copy)]
pub(super) struct Impact {
    pub fraction: f32,
    /// Of the body's centre.
    pub pose: Pose,
}

/// A piece of a fast body and a shape near its path, in that shape's coordinates.
pub(super) struct Approach<'a> {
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
                    (first, order) = (Some(Impact { fraction, pose }), own);
                }
            }
            order.0
        });
        first
    }

    /// Visits the sensors, or else the solid shapes, that each fast piece of a body may meet. `visit`
    /// returns the fraction beyond which it wants no more.
    pub(super) fn each_approach(
        &self,
        mover: &Mover,
        others: Option<f32>,
        sensors: bool,
        mut limit: f32,
        visit: &mut dyn FnMut(&Approach) -> f32,
    ) {
        let (bodies, path) = (&self.bodies, &mover.path);
        let center = bodies.center(mover.place);
        bodies.each_shape(mover.place, &mut |own| {
            let hull = bodies.hull_of(own);
            if bodies.is_sensor(own) || mover.motion <= harmless_depth(hull) {
                return true;
            }
            let mut local = bodies.local_pose(own);
            local.position = local.position - center;
            let shape = Convex::new(hull, local);
            let swing = path.turn_rate().lesser(2.0) * shape.core_reach();
            let start = hull.shape.bounds_at(path.start.carry(local));
            let start = start.padded(swing + others.unwrap_or(0.0) + 0.5 * bodies.margin);
            let (sweep, area) = (
                Sweep::new(&start, path.travel),
                start.union(&start.shifted(path.travel)),
            );
            let first_limit = limit;
            let mut near = |id, enters| {
                let found = bodies.collider(id);
                let is_bullet = others.is_some() && bodies.tag(found.place).is_bullet();
                if is_bullet || !bodies.colliders_meet(own, found) {
                    return limit;
                }
                bodies.colliders_in(found, &area, &mut |other| {
                    if bodies.is_sensor(other) == sensors && bodies.colliders_meet(own, other) {
                        let (path, centroid) = (
                            self.seen_by(other, path),
                            local.apply(hull.shape.centroid()),
                        );
                        if sensors || !bodies.is_behind(other, path.start.apply(centroid)) {
                            let target = Convex::new(bodies.hull_of(other), Pose::default());
                            limit = visit(&Approach {
                                other,
                                hull,
                                shape: &shape,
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
            if others.is_some() {
                let limit = self.sweep(Set::Awake, &sweep, first_limit, &mut near);
                self.sweep_sleepers(&sweep, limit, &mut near);
            } else {
                self.sweep(Set::Static, &sweep, first_limit, &mut near);
            }
            true
        });
    }

    /// A path in the coordinates of a shape, which may have moved meanwhile.
    fn seen_by(&self, other: Collider, path: &Path) -> Path {
        let (bodies, place) = (&self.bodies, other.place);
        let end = bodies.shape_pose(other);
        let start = if place.is_static() {
            end
        } else {
            let center = Pose::from_quad(bodies.group(Group::Previous, place));
            bodies.origin(place, center).carry(bodies.local_pose(other))
        };
        Path::new(start.sees(path.start), end.sees(path.at(1.0)))
    }
}

impl Approach<'_> {
    pub fn arrival(&self, from: f32, distance: f32, overshoot: f32) -> Arrival {
        let goal = Goal {
            distance,
            overshoot,
        };
        self.path.arrival(self.shape, &self.target, from, goal)
    }

    /// The fraction at which the piece must stop. One that only skims the shape, as when it slides
    /// from one tile onto the next, goes on.
    fn impact(&self, margin: f32) -> Option<f32> {
        let depth = harmless_depth(self.hull);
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
        let [from, to] = [self.path.start, self.path.at(1.0)].map(|pose| pose.apply(self.centroid));
        let mut core = Convex::circle(from, 0.0);
        let room = self.target.gap(&core).distance;
        core.radius = (CORE * self.hull.thickness).lesser(0.5 * room);
        let impact = (room > 0.0).then(|| cast::convex(&self.target, &core, to - from))?;
        impact.map(|impact| impact.fraction)
    }
}

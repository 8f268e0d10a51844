//! The solids around a walker, at some time within the coming step.
//!
//! Positions count from where the walker's origin starts, so precision is the same all over the world.

use super::types::{Surface, Walker};
use crate::base::handle::Handle;
use crate::base::lanes::Lanes;
use crate::base::math::{Aabb, Pose, Rotation, Vec2};
use crate::bodies::layout::Group;
use crate::bodies::{BodyKind, Collider, Place};
use crate::collision::one_sided::{self, FRONT};
use crate::geometry::cast::{self, Convex, Gap, Sweep};
use crate::world::World;
use crate::world::target::Target;

/// In metres. A walker keeps this far from solids, and only what comes within half of it stops the
/// walker. So the seams of flush shapes never do.
const SKIN: f32 = 0.005;
/// In metres a second: a faster platform may be seen only once it has arrived.
const FASTEST_PLATFORM: f32 = 100.0;
/// The cosine of an angle that is only rounding.
const PARALLEL: f32 = 0.9999;

/// Which kinds of bodies count.
pub(super) type Kinds = fn(BodyKind) -> bool;
pub(super) const ALL: Kinds = |_| true;
pub(super) const UNYIELDING: Kinds = |kind| kind != BodyKind::Dynamic;

/// What meets the solids.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Probe {
    Body,
    Point,
}

#[derive(Clone, Copy)]
pub(super) struct Touch {
    pub collider: Collider,
    /// The gap; for a cast, the share of its travel.
    pub distance: f32,
    pub point: Vec2,
    /// Out of the solid.
    pub normal: Vec2,
}

/// A solid, and one of the walker's shapes with its origin at zero.
struct Pair<'a> {
    target: &'a Target,
    probe: Probe,
    solid: Convex,
    own: Convex,
}

#[derive(Clone, Copy)]
pub(super) struct Solids<'a> {
    pub world: &'a World,
    pub walker: &'a Walker,
    body: Handle,
    /// The walker's first solid shape.
    first: Collider,
    pub origin: Pose,
    bounds: Aabb,
    /// A point inside the walker.
    pub heart: Vec2,
    /// The height of its lowest point.
    pub feet: f32,
    pub thickness: f32,
    /// A unit vector, or zero.
    pub up: Vec2,
    pub slope: Rotation,
    pub skin: f32,
    /// How near a cast may come to a solid.
    pub clearance: f32,
    /// How deep behind a one-sided chain it is still held.
    pub held_depth: f32,
    pub drops: bool,
    /// Whether a one-sided segment that it was not behind counts from every side.
    pub is_strict: bool,
    /// From 0 before the step to 1 after it.
    pub time: f32,
    /// How far a solid nearby moves in the step, at most.
    pub stray: f32,
}

impl<'a> Solids<'a> {
    pub fn new(world: &'a World, body: Handle, walker: &'a Walker) -> Self {
        let (bodies, place) = (&world.bodies, world.bodies.slots.place(body.slot));
        let (origin, up) = (
            bodies.pose(place),
            walker.up.unwrap_or(match world.settings.gravity {
                Vec2::ZERO => Vec2::new(0.0, 1.0),
                gravity => -gravity,
            }),
        );
        let up = up.direction().unwrap_or_default().0;
        // Far from the world's origin, a step rounds a position by more.
        let skin = SKIN.greater(16.0 * f32::EPSILON * origin.position.length());
        let (mut first, mut feet, mut thickness) = (None, f32::INFINITY, f32::INFINITY);
        bodies.each_shape(place, &mut |own| {
            let (hull, pose) = (bodies.hull_of(own), bodies.local_pose(own));
            let order = |own| (bodies.is_sensor(own), bodies.piece_index(own));
            first = first
                .filter(|&first| order(first) < order(own))
                .or(Some(own));
            for &vertex in hull.core().iter().filter(|_| !bodies.is_sensor(own)) {
                let height = origin.rotation.apply(pose.apply(vertex)).dot(up);
                feet = feet.lesser(height - hull.shape.any_radius());
                thickness = thickness.lesser(hull.thickness);
            }
            true
        });
        let first = first.unwrap_or(Collider::whole(place));
        let extent = bodies.extent(place);
        let (hull, turned) = (
            bodies.hull_of(first),
            Pose {
                position: Vec2::ZERO,
                ..origin
            },
        );
        Self {
            world,
            walker,
            body,
            first,
            origin,
            bounds: Aabb::between(extent.middle - extent.half, extent.middle + extent.half)
                .carried(turned),
            heart: turned.apply(bodies.local_pose(first).apply(hull.shape.centroid())),
            feet,
            thickness: thickness.greater(4.0 * skin),
            up,
            slope: Rotation::from_angle(walker.max_slope),
            skin,
            clearance: 0.5 * skin,
            held_depth: one_sided::skin(hull),
            drops: false,
            is_strict: false,
            time: 0.0,
            stray: 0.0,
        }
    }

    /// Whether a surface is level enough to stand on.
    pub fn is_level(&self, normal: Vec2) -> bool {
        normal.dot(self.up) >= self.slope.cos * PARALLEL
    }

    pub fn kind(&self, collider: Collider) -> BodyKind {
        self.world.bodies.tag(collider.place).kind
    }

    /// What a body's velocity makes of a pose that is fixed to it, after that share of the step.
    fn carried(&self, place: Place, pose: Pose, time: f32) -> Pose {
        let (bodies, seconds) = (&self.world.bodies, time * self.world.tuning.step);
        if seconds == 0.0 || !bodies.is_awake(place) {
            return pose;
        }
        let [x, y, spin, _] = bodies.group(Group::Velocity, place);
        let lever = pose.position - (bodies.pose(place).position - self.origin.position);
        let turn = Rotation::from_angle(spin * seconds);
        Pose {
            position: pose.position + Vec2::new(x, y) * seconds + (turn.apply(lever) - lever),
            rotation: Rotation::from_axis(turn.apply(pose.rotation.axis())),
        }
    }

    /// How far a point of a body moves in the step.
    pub fn shift(&self, place: Place, position: Vec2) -> Vec2 {
        let pose = Pose {
            position,
            ..Pose::default()
        };
        self.carried(place, pose, 1.0).position - position
    }

    /// How far a kinematic body moves in the step, at most, within `reach` of the walker.
    pub fn platform_travel(&self, reach: f32) -> f32 {
        let (world, area, mut most) = (self.world, self.bounds.padded(reach), 0.0);
        let sight = area
            .padded(FASTEST_PLATFORM * world.tuning.step)
            .shifted(self.origin.position);
        world.sweep_awake(&Sweep::new(&sight, Vec2::ZERO), 1.0, &mut |slot, _| {
            let place = world.bodies.slots.place(slot);
            if slot != self.body.slot && world.bodies.tag(place).kind == BodyKind::Kinematic {
                let spin = world.bodies.group(Group::Velocity, place)[2];
                let whirl = spin.abs() * world.tuning.step * 0.5 * area.half_perimeter();
                most = (self.shift(place, area.middle()).length() + whirl).greater(most);
            }
            1.0
        });
        most
    }

    /// The velocity of a surface along itself.
    pub fn belt(&self, touch: &Touch) -> Vec2 {
        touch.normal.left() * -self.world.bodies.tread_of(touch.collider).numbers()[0]
    }

    pub fn describe(&self, touch: Touch) -> Surface {
        let (bodies, place) = (&self.world.bodies, touch.collider.place);
        let [x, y, spin, _] = bodies.group(Group::Velocity, place);
        let (point, velocity) = (self.origin.position + touch.point, Vec2::new(x, y));
        let lever = point - bodies.pose(place).position - velocity * self.world.tuning.step;
        Surface {
            body: bodies.slots.handle(bodies.tag(place).slot),
            piece: bodies.piece_index(touch.collider) as usize,
            point,
            normal: touch.normal,
            velocity: velocity + lever.left() * spin + self.belt(&touch),
        }
    }

    fn pose(&self, target: &Target, time: f32) -> Pose {
        let position = target.pose.position - self.origin.position;
        self.carried(
            target.collider.place,
            Pose {
                position,
                ..target.pose
            },
            time,
        )
    }

    /// Visits the probe's shapes that meet a solid.
    fn each_own(&self, probe: Probe, solid: Collider, visit: &mut dyn FnMut(Collider, Convex)) {
        let (bodies, turned) = (
            &self.world.bodies,
            Pose {
                position: Vec2::ZERO,
                ..self.origin
            },
        );
        bodies.each_shape(self.first.place, &mut |shape| {
            if !bodies.is_sensor(shape) && bodies.are_allowed(shape, solid) {
                visit(
                    shape,
                    match probe {
                        Probe::Body => Convex::new(
                            bodies.hull_of(shape),
                            turned.carry(bodies.local_pose(shape)),
                        ),
                        Probe::Point => Convex::circle(Vec2::ZERO, 0.0),
                    },
                );
            }
            true
        });
    }

    /// Of the pairs that a probe may make on its way, the one for which `test` gives the least distance.
    fn least(
        &self,
        probe: Probe,
        kinds: Kinds,
        at: Vec2,
        travel: Vec2,
        test: &dyn Fn(&Pair) -> Option<Gap>,
    ) -> Option<Touch> {
        let (bodies, mut least) = (&self.world.bodies, None);
        let bounds = if probe == Probe::Body {
            self.bounds
        } else {
            Aabb::default()
        };
        let start = bounds
            .padded(2.0 * self.skin + self.stray)
            .shifted(self.origin.position + at);

        self.world
            .traverse(&start, travel, Some(self.body), |collider, _| {
                let target = &Target::new(bodies, collider);
                if bodies.is_sensor(collider) || !kinds(self.kind(collider)) {
                    return 1.0;
                }
                let solid = Convex::new(target.hull(bodies), self.pose(target, self.time));
                self.each_own(probe, collider, &mut |shape, own| {
                    if let Some(Gap {
                        distance,
                        normal,
                        point,
                    }) = test(&Pair {
                        target,
                        probe,
                        solid,
                        own,
                    }) {
                        let order = (
                            distance,
                            target.body,
                            [collider, shape].map(|it| bodies.piece_index(it)),
                        );
                        if distance.is_finite() && least.is_none_or(|(least, _)| order < least) {
                            least = Some((
                                order,
                                Touch {
                                    collider,
                                    distance,
                                    point,
                                    normal,
                                },
                            ));
                        }
                    }
                });
                1.0
            });
        least.map(|(_, touch)| touch)
    }

    /// The nearest solid, or the deepest. The probe has come from a place at an earlier time.
    pub fn nearest(
        &self,
        probe: Probe,
        kinds: Kinds,
        at: Vec2,
        from: (Vec2, f32),
    ) -> Option<Touch> {
        self.least(probe, kinds, at, Vec2::ZERO, &|pair| {
            let gap = pair.solid.gap(&pair.own.shifted(at));
            (gap.distance < 2.0 * self.skin && self.holds(pair, &gap, from)).then_some(gap)
        })
    }

    /// Where a probe first comes within the clearance of a solid, or nearer if it starts within that.
    pub fn cast(&self, probe: Probe, kinds: Kinds, at: Vec2, travel: Vec2) -> Option<Touch> {
        self.least(probe, kinds, at, travel, &|pair| {
            let mut own = pair.own.shifted(at);
            own.radius += match probe {
                Probe::Body => self.clearance,
                Probe::Point => 0.5 * self.skin,
            };
            let mut gap = pair.solid.gap(&own);
            if gap.distance > 0.0 {
                let cast::Impact {
                    fraction,
                    point,
                    normal,
                } = cast::convex(&pair.solid, &own, travel)?;
                gap = Gap {
                    distance: fraction,
                    point,
                    normal,
                };
            } else if gap.normal.dot(travel) < -1e-4 * travel.length() {
                gap.distance = 0.0;
            } else {
                return None;
            }
            self.holds(pair, &gap, (at, self.time)).then_some(gap)
        })
    }

    fn front(&self, target: &Target, time: f32) -> Vec2 {
        (self.pose(target, time).rotation).apply(target.hull(&self.world.bodies).normals[FRONT])
    }

    /// Whether a solid counts. A one-sided segment holds what has come from its front, on its face or
    /// where its chain turns outwards. A free end can be stood on, but is never in the way.
    fn holds(
        &self,
        &Pair { target, probe, .. }: &Pair,
        gap: &Gap,
        (from, time): (Vec2, f32),
    ) -> bool {
        let bodies = &self.world.bodies;
        if !bodies.is_one_sided(target.collider) {
            return true;
        }
        let (front, normal) = (self.front(target, self.time), gap.normal);
        let (hull, then) = (target.hull(bodies), self.pose(target, time));
        let (segment, start) = (Convex::new(hull, then), then.apply(hull.core()[0]) - from);
        let (mut was_behind, mut was_clear) = (false, true);
        self.each_own(probe, target.collider, &mut |_, own| {
            let before = segment.gap(&own.shifted(from));
            let depth = if before.normal.dot(front) > 0.0 {
                self.held_depth
            } else {
                0.0
            };
            was_behind |= before.distance < -depth;
            was_clear &= own.height_over(start, self.front(target, time)) >= -self.held_depth;
        });
        if was_behind || (self.drops && self.is_level(front)) {
            return false;
        } else if self.is_strict || normal.dot(front) > PARALLEL {
            return true;
        }
        let (pose, ends) = (self.pose(target, self.time), hull.core());
        let end =
            pose.apply(ends[usize::from(pose.rotation.apply(ends[1] - ends[0]).dot(normal) > 0.0)]);
        // Of the segments that go on from there, one that turns past the normal comes first.
        let goes_on = |next: &Pair| {
            let (other, joint) = (next.target, next.solid.gap(&next.own.shifted(end)));
            let is_other = other.collider != target.collider && bodies.is_one_sided(other.collider);
            (is_other && joint.distance < self.skin).then(|| {
                let other = self.front(other, self.time);
                let turns = front.cross(normal) * normal.cross(other) >= 0.0
                    && normal.dot(front + other) > 0.0;
                Gap {
                    distance: f32::from(!turns),
                    ..joint
                }
            })
        };
        match self.least(Probe::Point, UNYIELDING, end, Vec2::ZERO, &goes_on) {
            Some(next) => was_clear || next.distance == 0.0,
            None => self.is_level(normal) && self.is_level(front),
        }
    }
}

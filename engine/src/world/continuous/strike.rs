//! A blow from a body that stops within the step, as a flipper does at its limit.
//!
//! The next step's contact would find that body at rest, so the bullet is given here what it would
//! have got from the speed that the body had. It takes no more than its share of the momentum that the
//! body's joint has taken, which is why the blow adds no energy, and why the body need not be written to.

use super::impact::Impact;
use crate::base::lanes::Lanes;
use crate::base::math::{Aabb, Pose, Vec2};
use crate::bodies::layout::Group;
use crate::bodies::{BodyKind, Place, number};
use crate::collision;
use crate::geometry::cast::Path;
use crate::world::World;

impl World {
    /// The bullet must have been put where it touches the other body.
    pub(super) fn strike(&mut self, impact: &Impact) {
        let (bodies, [own, other]) = (&self.bodies, impact.pair);
        let key = collision::key(bodies.id(own), bodies.id(other));
        let slot = bodies.tag(other.place).slot;
        // What a free body has lost, another has gained already.
        let is_free =
            bodies.tag(other.place).kind == BodyKind::Dynamic && !self.joints.has_any(slot);
        if is_free || self.contacts.graph.find(key).is_some() {
            return;
        }
        let (normal, [first, second]) = collision::nearest(bodies, [other, own]);
        let point = if second.1 < first.1 {
            second.0
        } else {
            first.0
        };
        // The lever of the blow, how fast the surface there moves along it, and what a unit impulse adds.
        let side = |place: Place| {
            let lever = (point - bodies.pose(place).position).cross(normal);
            let response = bodies.response(place);
            let [x, y, spin, _] = bodies.group(Group::Velocity, place);
            let speed = normal.dot(Vec2::new(x, y)) + spin * lever;
            (
                lever,
                speed,
                response.inverse_mass + response.inverse_inertia * lever * lever,
            )
        };
        let ((lever, speed, response), (_, speed_now, their_response)) =
            (side(own.place), side(other.place));

        // The mean speed of that point of the other body, along the normal as it lay halfway.
        let start = Pose::from_quad(bodies.group(Group::Previous, other.place));
        let end = bodies.pose(other.place);
        let halfway = Path::new(start, end)
            .at(0.5)
            .rotation
            .apply(end.rotation.undo(normal));
        let speed_then = halfway.dot(point - start.apply(end.undo(point))) * self.tuning.hz;

        let approach = speed_then - speed;
        let [(_, of_own), (_, of_other)] = impact.pair.map(|shape| bodies.surface_of(shape));
        let restitution = if approach > self.tuning.bounce_threshold {
            of_own.greater(of_other)
        } else {
            0.0
        };
        let lost = speed_then - speed_now.greater(0.0);
        let impulse = if their_response == 0.0 {
            (1.0 + restitution) * approach / response
        } else if lost > 0.0 {
            let shared = their_response * self.bullets_around(other.place, own.place) as f32;
            ((1.0 + restitution) * approach / (response + shared)).lesser(lost / shared)
        } else {
            0.0
        };
        if impulse > 0.0 && speed_then > 0.0 {
            let [x, y, spin, _] = bodies.group(Group::Velocity, own.place);
            let own_response = bodies.response(own.place);
            let velocity = Vec2::new(x, y) + normal * (impulse * own_response.inverse_mass);
            let spin = spin + impulse * lever * own_response.inverse_inertia;
            (self.bodies.moving.table).set(
                Group::Velocity,
                own.place.row(),
                [velocity.x, velocity.y, spin, 0.0],
            );
        }
    }

    /// How many bullets a body may strike in this step, one that it does strike among them. It goes by
    /// where they began, which no sweep changes.
    fn bullets_around(&self, striker: Place, struck: Place) -> usize {
        let bodies = &self.bodies;
        let area = bodies.bounds(striker).padded(self.motion(striker).reach());
        let is_near = |place: Place| {
            let start = Pose::from_quad(bodies.group(Group::Previous, place)).position;
            let radius = bodies.moving.numbers[number::RADIUS][place.row()];
            area.overlaps(&Aabb::at(start).padded(radius))
        };
        (0..bodies.moving.awake)
            .map(Place::moving)
            .filter(|&place| place == struck || (bodies.tag(place).is_bullet() && is_near(place)))
            .count()
    }
}

//! Putting back the bodies that have run into something, and with them those that they are joined to.
//!
//! A body that alone lost the rest of its step would be torn from its joints. So each of its
//! neighbours may go on only a little longer than it does, and theirs a little longer again. A body
//! takes the earliest stop that reaches it, in whatever order they do.

use super::Motion;
use crate::base::lanes::Lanes;
use crate::base::math::{Pose, Vec2};
use crate::bodies::layout::Group;
use crate::bodies::{Place, odometer_after};
use crate::world::World;

/// A neighbour stops at a later one of this many notches of the step, which bounds both the depth of
/// the walk and how often it can pass one body.
const NOTCHES: u32 = 32;
/// A body holds back at most this many times its own mass. A heavier neighbour goes on, and tows it.
const MOST_HELD: f32 = 8.0;
/// How far a neighbour may go on, as a share of the contact margin.
const GIVE: f32 = 0.5;

impl World {
    /// Notes that an awake body must stop at a fraction of its path. Until `put_back`, the fraction
    /// borrows the place of its travel.
    pub(super) fn hold_back(&mut self, place: Place, fraction: f32) {
        let was_held = core::mem::replace(&mut self.bodies.tag_mut(place).visited, true);
        let table = &mut self.bodies.moving.table;
        if was_held && table.get(Group::Travel, place.row())[0] <= fraction {
            return;
        }
        table.set(Group::Travel, place.row(), [fraction, 0.0, 0.0, 0.0]);
        let slot = self.bodies.tag(place).slot;
        let mut link = self.joints.first_link(slot);
        while let Some(neighbour) = self.joints.next_neighbour(slot, &mut link) {
            let other = self.bodies.slots.place(neighbour.slot);
            if !(neighbour.in_island && self.bodies.is_awake(other)) {
                continue;
            }
            let slack = self.joints.all[neighbour.joint as usize].slack(&self.bodies);
            let reach = self.motion(other).reach();
            let give = GIVE * self.bodies.margin + slack;
            if reach > give {
                let [own, theirs] = [place, other].map(|place| self.bodies.material(place).mass);
                let lost = (1.0 - fraction - give / reach) * (MOST_HELD * own / theirs).lesser(1.0);
                let notch = ((1.0 - lost) * NOTCHES as f32) as u32 + 1;
                if notch < NOTCHES {
                    self.hold_back(other, notch as f32 / NOTCHES as f32);
                }
            }
        }
    }

    /// Moves every body that is held back to its stop.
    pub(super) fn put_back(&mut self) {
        for place in (0..self.bodies.moving.awake).map(Place::moving) {
            if core::mem::take(&mut self.bodies.tag_mut(place).visited) {
                let fraction = self.bodies.group(Group::Travel, place)[0];
                self.stop_at(place, self.motion(place).path().at(fraction));
            }
        }
    }

    pub(super) fn stop_at(&mut self, place: Place, center: Pose) {
        let end = self.bodies.pose(place);
        let way = Motion::new(&self.bodies, place, end.quad(), center.quad()).reach();
        (self.bodies).set_odometer(place, odometer_after(self.bodies.odometer(place), way));
        self.take_back_gravity(place, end.position - center.position);
        let table = &mut self.bodies.moving.table;
        table.set(Group::Pose, place.row(), center.quad());
        self.bodies.refit(place, center);
    }

    /// A body that does not go some way must not keep the speed that gravity gave it for that way.
    fn take_back_gravity(&mut self, place: Place, way: Vec2) {
        let gravity = self.tuning.gravity * self.bodies.gravity_scale(place);
        let Some((down, pull)) = gravity.direction() else {
            return;
        };
        let [x, y, spin, _] = self.bodies.group(Group::Velocity, place);
        let speed = down.dot(Vec2::new(x, y));
        let left = (speed * speed - 2.0 * pull * down.dot(way).greater(0.0))
            .greater(0.0)
            .root();
        let velocity = Vec2::new(x, y) + down * (left.copysign(speed) - speed);
        (self.bodies.moving.table).set(
            Group::Velocity,
            place.row(),
            [velocity.x, velocity.y, spin, 0.0],
        );
    }

    pub(super) fn motion(&self, place: Place) -> Motion {
        let start = self.bodies.group(Group::Previous, place);
        Motion::new(&self.bodies, place, start, self.bodies.pose(place).quad())
    }
}

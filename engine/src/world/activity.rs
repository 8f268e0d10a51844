//! Switching a body off and on, and putting it to sleep.

use super::World;
use crate::base::error::BodyError;
use crate::base::handle::Handle;
use crate::base::math::{Aabb, Vec2};
use crate::bodies::layout::Group;
use crate::bodies::{BodyKind, Collider, Place, check_built, flag, number};
use crate::geometry::cast::Sweep;

impl World {
    /// Takes a body out of the world, or puts it back. What it touches or is joined to wakes.
    ///
    /// A disabled body keeps its handle, its joints and its velocity, and can be edited. It does not move or
    /// touch, no query finds it, and its joints hold nothing.
    pub fn set_enabled(&mut self, handle: Handle, enabled: bool) -> Result<(), BodyError> {
        let (slot, mut place) = (handle.slot, self.resolve(handle)?);
        check_built(0.0, false, enabled)?;
        if self.bodies.tag(place).is_enabled() == enabled {
            return Ok(());
        }
        if !enabled {
            self.wake_around(slot, true);
            place = self.leave(slot);
        }
        self.bodies.tag_mut(place).flags ^= flag::DISABLED;
        if !place.is_static() {
            let moving = &mut self.bodies.moving;
            let (table, row) = (&mut moving.table, place.row());
            table.set(Group::Previous, row, table.pose(row));
            table.set(Group::Force, row, [0.0; 4]);
            moving.numbers[number::STILL][row] = 0.0;
            if enabled {
                self.move_to_awake(slot);
            }
        }
        self.joints.update_kind(&mut self.bodies, slot);
        self.introduce(self.bodies.slots.place(slot), false);
        self.wake_around(slot, false);
        Ok(())
    }

    pub(super) fn is_belt(&self, shape: Collider) -> bool {
        self.bodies.tread_of(shape).numbers()[0] != 0.0 && !self.bodies.is_sensor(shape)
    }

    /// Whether a dynamic body touches a static surface that runs. A sleeper would never find that out.
    pub(super) fn lies_on_belt(&self, place: Place) -> bool {
        let (bodies, mut found) = (&self.bodies, false);
        if cfg!(feature = "surfaces") && bodies.tag(place).kind == BodyKind::Dynamic {
            let extent = bodies.extent(place);
            let area = Aabb::between(extent.middle - extent.half, extent.middle + extent.half);
            let area = area.carried(bodies.pose(place)).padded(bodies.margin);
            let is_clear = |belt, own| {
                bodies.is_sensor(own)
                    || !bodies.are_allowed(belt, own)
                    || self.convex(belt).gap(&self.convex(own)).distance > bodies.margin
            };
            (bodies.statics.tree).sweep(&Sweep::new(&area, Vec2::ZERO), 1.0, &mut |id, _| {
                found |= !bodies.colliders_in(bodies.collider(id), &area, &mut |shape| {
                    !self.is_belt(shape)
                        || bodies.each_shape(place, &mut |own| is_clear(shape, own))
                });
                1.0
            });
        }
        found
    }

    /// Wakes a body, or stops it and puts it to sleep, with all that it touches or is joined to.
    ///
    /// They stay awake in a world without sleep, and while a kinematic body moves against them.
    pub fn set_awake(&mut self, handle: Handle, awake: bool) -> Result<(), BodyError> {
        let place = self.resolve(handle)?;
        if awake {
            self.wake(handle.slot);
        } else if self.settings.sleeps() && self.bodies.is_awake(place) {
            self.put_to_sleep(place);
        }
        Ok(())
    }
}

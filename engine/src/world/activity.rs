//! Switching a body off and on, and putting it to sleep.

use super::World;
use crate::base::error::BodyError;
use crate::base::handle::Handle;
use crate::bodies::layout::Group;
use crate::bodies::{flag, number};

impl World {
    /// Takes a body out of the world, or puts it back. What it touches or is joined to wakes.
    ///
    /// A disabled body keeps its handle, its joints and its velocity, and can be edited. It does not move or
    /// touch, no query finds it, and its joints hold nothing.
    pub fn set_enabled(&mut self, handle: Handle, enabled: bool) -> Result<(), BodyError> {
        let (slot, mut place) = (handle.slot, self.resolve(handle)?);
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

    /// Wakes a body, or stops it and puts it to sleep, with all that it touches or is joined to.
    ///
    /// They stay awake in a world without sleep, and while a kinematic body moves against them.
    pub fn set_awake(&mut self, handle: Handle, awake: bool) -> Result<(), BodyError> {
        let place = self.resolve(handle)?;
        if awake {
            self.wake(handle.slot);
        } else if self.settings.sleep && self.bodies.is_awake(place) {
            self.put_to_sleep(place);
        }
        Ok(())
    }
}

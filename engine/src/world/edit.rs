//! Adding, removing and changing bodies between steps.

use super::World;
use crate::base::memory::NONE;
use crate::bodies::layout::{Group, Record};
use crate::bodies::{Material, Place, Response, Static, Tag, number};
use crate::bodies::{check_finite, check_pose, inverse_mass};
use crate::{BodyDef, BodyError, BodyKind, Filter, Handle, Pose, Vec2};

impl World {
    /// Adds a body, awake.
    pub fn insert(&mut self, def: &BodyDef) -> Result<Handle, BodyError> {
        def.validate()?;
        let center = if def.kind == BodyKind::Dynamic {
            def.pose().moved_to(def.shape.centroid())
        } else {
            def.pose()
        };
        check_finite(&center.quad())?;
        let place = self.add_body(def, center, None)?;
        self.enter(place);
        Ok(self.bodies.slots.handle(self.bodies.tag(place).slot))
    }

    /// Removes a body with its contacts, and wakes what it touched. The ends of those contacts are
    /// among the next step's events.
    pub fn remove(&mut self, handle: Handle) -> Result<(), BodyError> {
        self.resolve(handle)?;
        let place = self.leave(handle.slot);
        self.bodies.hulls.release(self.bodies.tag(place).hull);
        self.bodies.slots.vacate(handle.slot);
        if place.is_static() {
            self.bodies.statics.remove(place.row());
            return Ok(());
        }
        self.workers.count_removal();
        // The hole moves to the end of the awake rows, and from there to the end of the table.
        let mut hole = place.row();
        if self.bodies.is_awake(place) {
            self.bodies.moving.awake -= 1;
            hole = self.fill(hole, self.bodies.moving.awake);
        }
        self.bodies.moving.len -= 1;
        self.fill(hole, self.bodies.moving.len);
        Ok(())
    }

    /// Removes every body, for the next level. The world keeps its memory, no handle resolves
    /// again, and it goes on as a new world would, apart from the end events that are due.
    pub fn clear(&mut self) {
        for slot in 0..self.bodies.slots.all.len() as u32 {
            // A vacant slot is the only error.
            let _ = self.remove(self.bodies.slots.handle(slot));
        }
        self.bodies.slots.rewind();
        (
            self.steps,
            self.forces,
            self.not_finite,
            self.most_extra_iterations,
        ) = (0, false, false, 0);
    }

    /// Puts a body's shape origin somewhere else at once, with nothing to interpolate.
    pub fn set_pose(&mut self, handle: Handle, pose: Pose) -> Result<(), BodyError> {
        let center = pose.moved_to(self.bodies.center(self.resolve(handle)?));
        check_pose(center)?;
        self.wake_around(handle.slot, true);
        let place = self.resolve(handle)?;
        self.finder.remove(&mut self.bodies, place);
        if place.is_static() {
            self.bodies.statics.rows[place.row()].pose = center;
        } else {
            self.bodies
                .moving
                .table
                .set(Group::Pose, place.row(), center.quad());
            self.bodies
                .moving
                .table
                .set(Group::Previous, place.row(), center.quad());
        }
        self.bodies.refit(place, center);
        self.enter(place);
        Ok(())
    }

    /// Sets the velocity of a dynamic or kinematic body's centre. A static body ignores it.
    pub fn set_velocity(&mut self, handle: Handle, velocity: Vec2) -> Result<(), BodyError> {
        let [_, _, spin, _] = self.bodies.group(Group::Velocity, self.resolve(handle)?);
        check_finite(&[velocity.x, velocity.y]).map(|()| {
            self.drive(
                handle.slot,
                Group::Velocity,
                [velocity.x, velocity.y, spin, 0.0],
            )
        })
    }

    /// Sets the spin of a dynamic or kinematic body. A static body ignores it.
    pub fn set_spin(&mut self, handle: Handle, spin: f32) -> Result<(), BodyError> {
        let [x, y, ..] = self.bodies.group(Group::Velocity, self.resolve(handle)?);
        check_finite(&[spin]).map(|()| self.drive(handle.slot, Group::Velocity, [x, y, spin, 0.0]))
    }

    /// Sets a dynamic body's mass, and scales its inertia alike. Other kinds ignore it.
    pub fn set_mass(&mut self, handle: Handle, mass: f32) -> Result<(), BodyError> {
        let Some(place) = self.dynamic(handle, &[mass])? else {
            return Ok(());
        };
        let [inverse_mass, inverse_inertia] = inverse_mass(mass, &self.bodies.hull(place).shape)?;
        let response = Response {
            inverse_mass,
            inverse_inertia,
            ..self.bodies.response(place)
        };
        let material = Material {
            mass,
            ..self.bodies.material(place)
        };
        self.drive(handle.slot, Group::Mass, response.quad());
        self.drive(handle.slot, Group::Material, material.quad());
        self.contacts.update_mass(&self.bodies, handle.slot);
        Ok(())
    }

    /// Changes which bodies it meets. The contacts that the new filter forbids end.
    pub fn set_filter(&mut self, handle: Handle, filter: Filter) -> Result<(), BodyError> {
        if self.bodies.filter(self.resolve(handle)?) != filter {
            self.wake_around(handle.slot, true);
            let place = self.resolve(handle)?;
            self.finder.remove(&mut self.bodies, place);
            self.bodies.set_filter(place, filter);
            self.contacts
                .drop_of(&mut self.bodies, handle.slot, Some(filter));
            self.enter(place);
        }
        Ok(())
    }

    /// Sets the caller's own value.
    pub fn set_user(&mut self, handle: Handle, user: u64) -> Result<(), BodyError> {
        let place = self.resolve(handle)?;
        if place.is_static() {
            self.bodies.statics.rows[place.row()].user = user;
        } else {
            self.bodies
                .moving
                .table
                .set(Group::User, place.row(), user_numbers(user));
        }
        Ok(())
    }

    /// The [`Platform::payload`](crate::Platform) bytes of a moving body. They start as zeros, and
    /// snapshots leave them out.
    pub fn payload_mut(&mut self, handle: Handle) -> Option<&mut [u8]> {
        let place = self
            .resolve(handle)
            .ok()
            .filter(|place| !place.is_static())?;
        Some(self.bodies.moving.table.payload(place.row()))
    }

    /// Adds a force at a dynamic body's centre, and a torque, for the next step only. Other kinds
    /// ignore them.
    pub fn apply_force(
        &mut self,
        handle: Handle,
        force: Vec2,
        torque: f32,
    ) -> Result<(), BodyError> {
        if let Some(place) = self.dynamic(handle, &[force.x, force.y, torque])? {
            self.accumulate(handle.slot, place, Group::Force, [force.x, force.y, torque])?;
            self.forces = true;
        }
        Ok(())
    }

    /// Applies an impulse at a dynamic body's centre, and an angular one. Other kinds ignore them.
    pub fn apply_impulse(
        &mut self,
        handle: Handle,
        impulse: Vec2,
        angular: f32,
    ) -> Result<(), BodyError> {
        let Some(place) = self.dynamic(handle, &[impulse.x, impulse.y, angular])? else {
            return Ok(());
        };
        let Response {
            inverse_mass,
            inverse_inertia,
            ..
        } = self.bodies.response(place);
        self.accumulate(
            handle.slot,
            place,
            Group::Velocity,
            [
                inverse_mass * impulse.x,
                inverse_mass * impulse.y,
                inverse_inertia * angular,
            ],
        )
    }

    /// Stores a valid body, awake, in a given vacant slot or the next free one.
    pub(super) fn add_body(
        &mut self,
        def: &BodyDef,
        center: Pose,
        slot: Option<u32>,
    ) -> Result<Place, BodyError> {
        let (is_static, mass) = (def.kind == BodyKind::Static, def.kilograms());
        let [inverse_mass, inverse_inertia] = if def.kind == BodyKind::Dynamic {
            inverse_mass(mass, &def.shape)?
        } else {
            [0.0; 2]
        };
        let hull = self.make_room(def, slot.is_none())?;
        self.bodies.hulls.retain(hull);
        let place = if is_static {
            let body = Static {
                pose: center,
                friction: def.friction,
                restitution: def.restitution,
                user: def.user,
            };
            Place::of_static(self.bodies.statics.add(body))
        } else {
            let row = self.fill(self.bodies.moving.len, self.bodies.moving.awake);
            let decay = |damping| {
                if def.kind == BodyKind::Dynamic {
                    self.tuning.decay(damping)
                } else {
                    1.0
                }
            };
            let record: Record = [
                [def.velocity.x, def.velocity.y, def.spin, 0.0],
                [0.0; 4],
                center.quad(),
                Response {
                    inverse_mass,
                    inverse_inertia,
                    linear_decay: decay(def.linear_damping),
                    angular_decay: decay(def.angular_damping),
                }
                .quad(),
                center.quad(),
                [0.0; 4],
                Material {
                    friction: def.friction,
                    restitution: def.restitution,
                    mass,
                    extra_iterations: def.extra_iterations.into(),
                }
                .quad(),
                user_numbers(def.user),
            ];
            let moving = &mut self.bodies.moving;
            moving.table.write(row, &record);
            (moving.colours[row], moving.numbers[number::STILL][row]) = (0, 0.0);
            (moving.len, moving.awake) = (moving.len + 1, moving.awake + 1);
            self.most_extra_iterations = self.most_extra_iterations.max(def.extra_iterations);
            Place::moving(row)
        };
        let slot = self.bodies.slots.occupy(slot, place);
        let round = def.shape.radius().is_some();
        *self.bodies.tag_mut(place) = Tag {
            slot,
            hull,
            leaf: NONE,
            kind: def.kind,
            sensor: def.sensor,
            round,
            visited: false,
        };
        self.bodies.set_filter(place, def.filter);
        self.bodies.refit(place, center);
        Ok(place)
    }

    /// Sees that a body fits, and returns its hull.
    fn make_room(&mut self, def: &BodyDef, needs_slot: bool) -> Result<u32, BodyError> {
        let (bodies, is_static) = (&self.bodies, def.kind == BodyKind::Static);
        let table_full = if is_static {
            bodies.statics.len() == bodies.statics.capacity
        } else {
            bodies.moving.len == bodies.moving.capacity
        };
        let full = table_full || (needs_slot && bodies.slots.is_full());
        let known = bodies.hulls.find(&def.shape);
        let hulls_full = known.is_none() && bodies.hulls.is_full();
        if self.settings.limits().is_some() && (full || hulls_full) {
            return Err(BodyError::Full);
        }
        if full {
            self.reserve(usize::from(!is_static), usize::from(is_static))?;
        }
        let hulls = &mut self.bodies.hulls;
        if hulls_full {
            hulls.reserve_total(hulls.len() + 1)?;
        }
        Ok(known.unwrap_or_else(|| hulls.add(&def.shape)))
    }

    /// Moves the body of row `from` into a vacant row, and returns the row that is vacant then.
    fn fill(&mut self, hole: usize, from: usize) -> usize {
        if hole != from {
            self.bodies.relocate(from, hole);
            self.contacts.follow(&self.bodies, hole);
        }
        from
    }

    /// Lets the broad phase see a body. Only awake bodies look for pairs, so a static one wakes
    /// the sleepers that it may now touch.
    fn enter(&mut self, place: Place) {
        self.finder.add(&mut self.bodies, place);
        if place.is_static() && self.bodies.moving.awake < self.bodies.moving.len {
            self.finder
                .sleepers_near(&self.bodies, place, &mut self.disturbed);
            while let Some(slot) = self.disturbed.pop() {
                self.wake(slot);
            }
        }
    }

    /// Cuts a body's ties before its removal, and returns where it then is.
    fn leave(&mut self, slot: u32) -> Place {
        self.wake_around(slot, false);
        self.contacts.drop_of(&mut self.bodies, slot, None);
        let place = self.bodies.slots.place(slot);
        self.finder.remove(&mut self.bodies, place);
        place
    }

    fn resolve(&self, handle: Handle) -> Result<Place, BodyError> {
        self.bodies.slots.resolve(handle).ok_or(BodyError::Stale)
    }

    /// Checks a handle and its arguments, and gives the place if the body is dynamic.
    fn dynamic(&self, handle: Handle, arguments: &[f32]) -> Result<Option<Place>, BodyError> {
        let place = self.resolve(handle)?;
        check_finite(arguments)?;
        Ok((self.bodies.tag(place).kind == BodyKind::Dynamic).then_some(place))
    }

    fn accumulate(
        &mut self,
        slot: u32,
        place: Place,
        group: Group,
        change: [f32; 3],
    ) -> Result<(), BodyError> {
        let old = self.bodies.group(group, place);
        let new = [
            old[0] + change[0],
            old[1] + change[1],
            old[2] + change[2],
            0.0,
        ];
        check_finite(&new).map(|()| self.drive(slot, group, new))
    }

    /// Sets a group of a moving body, and wakes all that this may set in motion.
    fn drive(&mut self, slot: u32, group: Group, values: [f32; 4]) {
        match self.bodies.tag(self.bodies.slots.place(slot)).kind {
            BodyKind::Static => return,
            BodyKind::Kinematic => self.wake_around(slot, true),
            BodyKind::Dynamic => self.wake(slot),
        }
        self.bodies
            .moving
            .table
            .set(group, self.bodies.slots.place(slot).row(), values);
    }
}

fn user_numbers(user: u64) -> [f32; 4] {
    [0, 16, 32, 48].map(|shift| f32::from((user >> shift) as u16))
}

pub(super) fn user_value(numbers: [f32; 4]) -> u64 {
    numbers
        .into_iter()
        .rfold(0, |user, number| user << 16 | u64::from(number as u16))
}

#[cfg(test)]
mod tests {
    use crate::bodies::Place;
    use crate::{BodyDef, Layout, Platform, Settings, Shape, Vec2, World};
    use alloc::vec::Vec;

    #[test]
    fn removing_a_middle_body_leaves_the_columns_compact_and_its_handle_dead() {
        for layout in Layout::ALL {
            let platform = Platform {
                payload: 5,
                ..Platform::new(layout)
            };
            let mut world = World::with_platform(Settings::default(), platform).unwrap();
            let mut def = BodyDef::new(Shape::circle(0.5).unwrap());
            let mut handles = Vec::new();
            for index in 0..20u8 {
                (def.position, def.user) =
                    (Vec2::new(index.into(), 0.0), u64::MAX - u64::from(index));
                handles.push(world.insert(&def).unwrap());
                world
                    .payload_mut(handles[usize::from(index)])
                    .unwrap()
                    .fill(index);
            }
            world.remove(handles[7]).unwrap();
            assert!(!world.contains(handles[7]));
            let rows = (0..world.bodies.moving.len)
                .map(|row| world.bodies.pose(Place::moving(row)).position.x as u8);
            assert!(rows.eq((0..7).chain([19]).chain(8..19)), "{layout:?}");
            assert_eq!(world.body(handles[19]).unwrap().user, u64::MAX - 19);
            assert_eq!(world.payload_mut(handles[19]).unwrap(), [19; 5]);
        }
    }
}

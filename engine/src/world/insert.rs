//! Adding and removing bodies.

use super::World;
use crate::base::error::{BodyError, OutOfMemory};
use crate::base::handle::Handle;
use crate::base::math::{Pose, Vec2};
use crate::base::memory::NONE;
use crate::bodies::layout::Record;
use crate::bodies::{
    BodyDef, BodyKind, GravityScale, Material, Place, Response, Static, Tag, Tread, check_finite,
    flag, inverse_mass, number, user_numbers,
};
use crate::geometry::Shape;

/// What a body takes from its shapes.
#[derive(Clone, Copy)]
pub(super) struct Form {
    /// `NONE` for a compound.
    pub hull: u32,
    pub flags: u8,
    /// These are 0 unless the body is dynamic.
    pub mass: f32,
    pub inverse_mass: f32,
    pub inverse_inertia: f32,
}

impl Form {
    /// That of a body of one shape.
    pub fn of_shape(def: &BodyDef) -> Result<Self, BodyError> {
        let round = def.shape.radius().map_or(0, |_| flag::ROUND);
        Self::new(def, round, def.shape.area(), def.shape.inertia_per_mass())
    }

    /// Without a hull yet. `area` is what a density is multiplied by.
    pub fn new(
        def: &BodyDef,
        flags: u8,
        area: f32,
        inertia_per_mass: f32,
    ) -> Result<Self, BodyError> {
        let (mut mass, mut inverses) = (0.0, [0.0; 2]);
        if def.kind == BodyKind::Dynamic {
            mass = def.mass.kilograms(area);
            inverses = inverse_mass(mass, inertia_per_mass, def.fixed_rotation)?;
        }
        let [inverse_mass, inverse_inertia] = inverses;
        Ok(Self {
            hull: NONE,
            flags,
            mass,
            inverse_mass,
            inverse_inertia,
        })
    }
}

/// The pose of a body's centre, given where its centre of mass would be.
pub(super) fn center_of(def: &BodyDef, centroid: Vec2) -> Result<Pose, BodyError> {
    let mut center = def.pose().normalized();
    if def.kind == BodyKind::Dynamic {
        center = center.moved_to(centroid);
    }
    check_finite(&center.quad()).map(|()| center)
}

impl World {
    /// Adds a body of one convex shape.
    pub fn insert(&mut self, def: &BodyDef) -> Result<Handle, BodyError> {
        def.validate()?;
        let place = self.add_body(def, center_of(def, def.shape.centroid())?, None)?;
        Ok(self.introduce(place, def.asleep))
    }

    /// Removes a body with its contacts and joints, and wakes what it touched or was joined to. The
    /// ends of those contacts are among the next step's events.
    pub fn remove(&mut self, handle: Handle) -> Result<(), BodyError> {
        self.resolve(handle)?;
        let place = self.leave(handle.slot);
        self.joints.remove_of(&mut self.bodies, handle.slot);
        self.release_shapes(place);
        self.bodies.slots.vacate(handle.slot);
        self.vacate_row(place);
        Ok(())
    }

    pub(super) fn release_shapes(&mut self, place: Place) {
        let tag = *self.bodies.tag(place);
        if tag.is_compound() {
            self.bodies.release_pieces(tag.slot);
        } else {
            self.bodies.hulls.release(tag.hull);
        }
    }

    pub(super) fn vacate_row(&mut self, place: Place) {
        if place.is_static() {
            return self.bodies.statics.remove(place.row());
        }
        self.workers.count_removal();
        let extra = self.bodies.material(place).extra_iterations as u8;
        // The hole moves to the end of the awake rows, and from there to the end of the table.
        let mut hole = place.row();
        if self.bodies.is_awake(place) {
            self.bodies.moving.awake -= 1;
            hole = self.fill(hole, self.bodies.moving.awake);
        }
        self.bodies.moving.len -= 1;
        self.fill(hole, self.bodies.moving.len);
        if extra > 0 && extra == self.most_extra_iterations {
            self.bodies_with_most -= 1;
            if self.bodies_with_most == 0 {
                self.most_extra_iterations = 0;
                for place in (0..self.bodies.moving.len).map(Place::moving) {
                    self.count_extra_iterations(self.bodies.material(place).extra_iterations as u8);
                }
            }
        }
    }

    fn count_extra_iterations(&mut self, extra: u8) {
        if extra > self.most_extra_iterations {
            (self.most_extra_iterations, self.bodies_with_most) = (extra, 0);
        }
        self.bodies_with_most += u32::from(extra > 0 && extra == self.most_extra_iterations);
    }

    /// Removes every body, for the next level. The world keeps its memory, no handle resolves
    /// again, and it goes on as a new world would, apart from the end events that are due.
    pub fn clear(&mut self) {
        for slot in 0..self.bodies.slots.all.len() as u32 {
            // A vacant slot is the only error.
            let _ = self.remove(self.bodies.slots.handle(slot));
        }
        self.bodies.slots.rewind();
        self.joints.slots.rewind();
        (self.steps, self.forces, self.not_finite) = (0, false, false);
    }

    /// Stores a valid body of one shape, awake, in a given vacant slot or the next free one.
    pub(super) fn add_body(
        &mut self,
        def: &BodyDef,
        center: Pose,
        slot: Option<u32>,
    ) -> Result<Place, BodyError> {
        let mut form = Form::of_shape(def)?;
        self.make_room(def, slot.is_none())?;
        form.hull = self.acquire_hull(&def.shape)?;
        let place = self.add_row(def, form, center, slot);
        self.bodies.refit(place, center);
        Ok(place)
    }

    pub(super) fn acquire_hull(&mut self, shape: &Shape) -> Result<u32, BodyError> {
        let hulls = &mut self.bodies.hulls;
        if self.settings.limits().is_none() && hulls.room() == 0 && hulls.find(shape).is_none() {
            hulls.reserve_total(hulls.len() + 1)?;
        }
        hulls.acquire(shape).ok_or(BodyError::Full)
    }

    /// Sees that a body fits, apart from its shapes.
    pub(super) fn make_room(&mut self, def: &BodyDef, needs_slot: bool) -> Result<(), BodyError> {
        let (bodies, is_static) = (&self.bodies, def.kind == BodyKind::Static);
        let table_full = if is_static {
            bodies.statics.len() == bodies.statics.capacity
        } else {
            bodies.moving.len == bodies.moving.capacity
        };
        if table_full || (needs_slot && bodies.slots.is_full()) {
            if self.settings.limits().is_some() {
                return Err(BodyError::Full);
            }
            self.reserve(usize::from(!is_static), usize::from(is_static))?;
        }
        let bodies = &mut self.bodies;
        if def.collision_group != 0 {
            bodies.groups.lengthen(bodies.slots.all.capacity())?;
        }
        if cfg!(feature = "surfaces") {
            self.make_room_for_tread(def.tread()?)?;
        }
        if def.gravity_scale != 1.0 && !is_static {
            self.make_room_for_scales()?;
        }
        Ok(())
    }

    pub(super) fn make_room_for_tread(&mut self, tread: Tread) -> Result<(), OutOfMemory> {
        match tread.is_plain() {
            true => Ok(()),
            false => (self.bodies.treads).lengthen(self.bodies.slots.all.capacity()),
        }
    }

    pub(super) fn make_room_for_scales(&mut self) -> Result<(), OutOfMemory> {
        let moving = &mut self.bodies.moving;
        moving.gravity_scales.lengthen(moving.capacity)?;
        moving.scaled = true;
        Ok(())
    }

    /// Gives a body that fits its row and its slot. It needs `refit` next.
    pub(super) fn add_row(
        &mut self,
        def: &BodyDef,
        form: Form,
        center: Pose,
        slot: Option<u32>,
    ) -> Place {
        let place = if def.kind == BodyKind::Static {
            let body = Static {
                pose: center,
                friction: def.friction,
                restitution: def.restitution,
                user: def.user,
            };
            Place::of_static(self.bodies.statics.add(body))
        } else {
            self.add_moving_row(def, form, center)
        };
        let slot = self.bodies.slots.occupy(slot, place);
        let traits = [
            (def.bullet, flag::BULLET),
            (!def.enabled, flag::DISABLED),
            (def.fixed_rotation, flag::FIXED_ROTATION),
            (def.collision_group != 0, flag::GROUPED),
        ];
        let flags = traits.iter().fold(form.flags, |flags, &(has, flag)| {
            flags | if has { flag } else { 0 }
        });
        *self.bodies.tag_mut(place) = Tag {
            slot,
            hull: form.hull,
            leaf: NONE,
            kind: def.kind,
            sensor: def.sensor,
            flags,
            visited: false,
        };
        if def.collision_group != 0 {
            self.bodies.groups[slot as usize] = def.collision_group;
        }
        if cfg!(feature = "surfaces")
            && let Some(tread) = self.bodies.treads.get_mut(slot as usize)
        {
            *tread = def.tread().unwrap_or_default();
        }
        self.bodies.set_filter(place, def.filter);
        place
    }

    fn add_moving_row(&mut self, def: &BodyDef, form: Form, center: Pose) -> Place {
        let mut row = self.bodies.moving.len;
        if self.bodies.has_sleepers() {
            row = self.fill(row, self.bodies.moving.awake);
        }
        let decay = |damping| {
            if def.kind == BodyKind::Dynamic {
                self.tuning.decay(damping)
            } else {
                1.0
            }
        };
        let response = Response {
            inverse_mass: form.inverse_mass,
            inverse_inertia: form.inverse_inertia,
            linear_decay: decay(def.linear_damping),
            angular_decay: decay(def.angular_damping),
        };
        let material = Material {
            friction: def.friction,
            restitution: def.restitution,
            mass: form.mass,
            extra_iterations: def.extra_iterations.into(),
        };
        let spin = if def.fixed_rotation { 0.0 } else { def.spin };
        let asleep = def.asleep && self.settings.sleeps();
        let velocity = if asleep {
            [0.0; 4]
        } else {
            [def.velocity.x, def.velocity.y, spin, 0.0]
        };
        let (pose, zeros) = (center.quad(), [0.0; 4]);
        let record: Record = [
            velocity,
            zeros,
            pose,
            response.quad(),
            pose,
            zeros,
            material.quad(),
            user_numbers(def.user),
        ];
        let moving = &mut self.bodies.moving;
        moving.table.write(row, &record);
        (moving.colours[row], moving.numbers[number::STILL][row]) = (0, 0.0);
        if moving.scaled {
            moving.gravity_scales[row] = GravityScale(def.gravity_scale);
        }
        (moving.len, moving.awake) = (moving.len + 1, moving.awake + 1);
        self.count_extra_iterations(def.extra_iterations);
        Place::moving(row)
    }

    /// The last step of adding a body.
    pub(super) fn introduce(&mut self, mut place: Place, asleep: bool) -> Handle {
        let tag = *self.bodies.tag(place);
        let slot = tag.slot;
        let asleep = asleep && self.settings.sleeps() && !self.lies_on_belt(place);
        if (asleep || !tag.is_enabled()) && self.bodies.is_awake(place) {
            place = Place::moving(self.move_to_sleepers(slot));
        }
        self.enter(place);
        self.bodies.slots.handle(slot)
    }

    /// Moves the body of row `from` into a vacant row, and returns the row that is vacant then.
    fn fill(&mut self, hole: usize, from: usize) -> usize {
        if hole != from {
            self.bodies.relocate(from, hole);
            self.follow(hole);
        }
        from
    }

    /// Lets the broad phase see a body. Only awake bodies look for pairs, so a static one wakes
    /// the sleepers that it may now touch, unless they are part of the opening scene and it is no belt.
    pub(super) fn enter(&mut self, place: Place) {
        self.finder.add(&mut self.bodies, place);
        if place.is_static()
            && self.bodies.has_sleepers()
            && (self.steps > 0
                || !self
                    .bodies
                    .each_shape(place, &mut |shape| !self.is_belt(shape)))
        {
            self.finder
                .sleepers_near(&self.bodies, place, &mut self.disturbed);
            while let Some(slot) = self.disturbed.pop() {
                if self.steps > 0 || self.lies_on_belt(self.bodies.slots.place(slot)) {
                    self.wake(slot);
                }
            }
        }
    }

    /// Cuts a body's ties before its removal, and returns where it then is.
    pub(super) fn leave(&mut self, slot: u32) -> Place {
        self.wake_around(slot, false);
        self.contacts.drop_of(&mut self.bodies, slot, true);
        let place = self.bodies.slots.place(slot);
        self.finder.remove(&mut self.bodies, place);
        place
    }
}

#[cfg(test)]
mod tests {
    use crate::bodies::Place;
    use crate::{
        BodyDef, BodyKind, Checkpoint, Layout, Mass, Platform, Settings, Shape, Vec2, World,
    };
    use alloc::vec::Vec;

    #[test]
    fn extra_iterations_end_with_the_last_body_that_wants_them() {
        let (mut world, mut checkpoint) =
            (World::new(Settings::default()).unwrap(), Checkpoint::new());
        let mut def = BodyDef::new(Shape::circle(0.5).unwrap());
        let [_, few, many, twin] = [0, 3, 9, 9].map(|extra| {
            def.extra_iterations = extra;
            world.insert(&def).unwrap()
        });
        world.checkpoint(&mut checkpoint).unwrap();
        for _ in 0..2 {
            for (body, most) in [(many, 9), (twin, 3)] {
                world.remove(body).unwrap();
                let loaded = World::load(&world.save(), Platform::default()).unwrap();
                assert_eq!(
                    [&world, &loaded].map(|it| it.most_extra_iterations),
                    [most; 2]
                );
            }
            (world.set_kind(few, BodyKind::Static, Mass::Total(1.0))).unwrap();
            assert_eq!(world.most_extra_iterations, 0);
            world.restore(&checkpoint).unwrap();
        }
    }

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

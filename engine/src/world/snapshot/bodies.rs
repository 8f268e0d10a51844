//! Slots and bodies. Both formats store a body in this way, so it never changes: a new field of a
//! body is a new section.

use super::words::{Reader, Result, Writer, require};
use crate::base::error::SnapshotError::{self, Damaged};
use crate::base::error::{BodyError, SetupError};
use crate::base::math::{Pose, Vec2};
use crate::base::memory::NONE;
use crate::bodies::layout::Group;
use crate::bodies::{BodyDef, BodyKind, Mass, Place, check_pose, number};
use crate::geometry::MAX_VERTICES;
use crate::world::World;

/// In the order of their numbers in a snapshot. `None` is a vacant slot.
pub(super) const OCCUPANTS: [Option<BodyKind>; 4] = [
    None,
    Some(BodyKind::Static),
    Some(BodyKind::Kinematic),
    Some(BodyKind::Dynamic),
];

/// A moving body's groups that are stored as they are, with their lengths.
const MOTION: [(Group, usize); 3] = [
    (Group::Previous, 4),
    (Group::Velocity, 3),
    (Group::Force, 3),
];

/// A counted list of a shape's points.
pub(super) fn read_points<'a>(
    input: &mut Reader,
    room: &'a mut [Vec2; MAX_VERTICES],
) -> Result<&'a [Vec2]> {
    let points = room.get_mut(..input.word()? as usize).ok_or(Damaged)?;
    for point in points.iter_mut() {
        *point = input.vector()?;
    }
    Ok(points)
}

impl World {
    /// Reads the counts of the slots and of the bodies in each table, and makes room for them.
    pub(super) fn read_counts(&mut self, input: &mut Reader) -> Result<[usize; 3]> {
        let counts @ [slots, moving, statics] = [input.count()?, input.count()?, input.count()?];
        match self.settings.limits() {
            Some(limits) => require(slots <= limits.bodies as usize)?,
            None => self.reserve_total(slots, moving, statics)?,
        }
        Ok(counts)
    }

    /// Writes all of a body but its kind and its shape.
    pub(super) fn write_body(&self, out: &mut Writer, place: Place) {
        let bodies = &self.bodies;
        let (filter, material) = (bodies.filter(place), bodies.material(place));
        out.words(&[filter.layer, filter.mask, bodies.tag(place).sensor.into()]);
        out.numbers(&[
            material.friction,
            material.restitution,
            material.mass,
            material.extra_iterations,
        ]);
        out.numbers(&bodies.pose(place).quad());
        if !place.is_static() {
            let response = bodies.response(place);
            out.numbers(&[response.linear_decay, response.angular_decay]);
            for (group, count) in MOTION {
                out.numbers(&bodies.group(group, place)[..count]);
            }
            out.numbers(&[bodies.moving.numbers[number::STILL][place.row()]]);
            // A disabled one is taken out again by a later section.
            out.words(&[(bodies.is_awake(place) || !bodies.tag(place).is_enabled()).into()]);
        }
    }

    /// Completes a definition from what `write_body` wrote, and has `add` put it into a vacant slot.
    pub(super) fn read_body(
        &mut self,
        input: &mut Reader,
        slot: u32,
        mut def: BodyDef,
        add: fn(&mut Self, &BodyDef, Pose, u32) -> Result<Place>,
    ) -> Result<()> {
        (def.filter.layer, def.filter.mask) = (input.word()?, input.word()?);
        def.sensor = input.flag()?;
        let [friction, restitution, mass, extra_iterations] = input.numbers(4)?;
        (def.friction, def.restitution) = (friction, restitution);
        (def.mass, def.extra_iterations) = (Mass::Total(mass), extra_iterations as u8);
        let center = Pose::from_quad(input.numbers(4)?);
        // Only a moving body of a world whose step has failed may be nowhere.
        let may_be_broken = self.not_finite && def.kind != BodyKind::Static;
        require(may_be_broken || check_pose(center).is_ok())?;
        let place = add(self, &def, center, slot)?;
        if !place.is_static() {
            self.read_motion(input, place)?;
        }
        let place = self.bodies.slots.place(slot);
        self.finder.add(&mut self.bodies, place);
        Ok(())
    }

    pub(super) fn add_plain_body(
        &mut self,
        def: &BodyDef,
        center: Pose,
        slot: u32,
    ) -> Result<Place> {
        def.validate().map_err(refusal)?;
        self.add_body(def, center, Some(slot)).map_err(refusal)
    }

    fn read_motion(&mut self, input: &mut Reader, place: Place) -> Result<()> {
        let mut response = self.bodies.response(place);
        let decays = [input.number()?, input.number()?];
        require(decays.iter().all(|decay| (0.0..=1.0).contains(decay)))?;
        [response.linear_decay, response.angular_decay] = decays;
        let moving = &mut self.bodies.moving;
        moving.table.set(Group::Mass, place.row(), response.quad());
        for (group, count) in MOTION {
            let numbers = input.numbers(count)?;
            require(self.not_finite || numbers.iter().all(|number| number.is_finite()))?;
            moving.table.set(group, place.row(), numbers);
        }
        moving.numbers[number::STILL][place.row()] = input.number()?;
        if !input.flag()? {
            require(self.settings.sleep)?;
            self.move_to_sleepers(self.bodies.tag(place).slot);
        }
        Ok(())
    }

    /// The stack of free slots, from its bottom.
    pub(super) fn write_free_slots(&self, out: &mut Writer) {
        let mut free: alloc::vec::Vec<u32> = self.bodies.slots.free().collect();
        free.reverse();
        out.words(&[free.len() as u32]);
        out.words(&free);
    }

    pub(super) fn read_free_slots(&mut self, input: &mut Reader) -> Result<()> {
        let mut bottom = None;
        for _ in 0..input.count()? {
            let slot = self.read_vacant_slot(input)?;
            // A slot on the stack has a link, unless it is the bottom one.
            let slots = &mut self.bodies.slots;
            require(slots.all[slot as usize].first_link == NONE && bottom != Some(slot))?;
            slots.push(slot);
            bottom = bottom.or(Some(slot));
        }
        Ok(())
    }

    pub(super) fn read_vacant_slot(&self, input: &mut Reader) -> Result<u32> {
        let slot = input.word()?;
        let entry = self.bodies.slots.all.get(slot as usize).ok_or(Damaged)?;
        require(entry.place == Place::NOWHERE).map(|()| slot)
    }
}

pub(super) fn refusal(error: BodyError) -> SnapshotError {
    match error {
        BodyError::OutOfMemory => SnapshotError::Setup(SetupError::OutOfMemory),
        _ => Damaged,
    }
}

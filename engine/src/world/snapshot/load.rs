//! Reading a snapshot. Nothing in it is trusted, even under a good checksum.

use super::{BROAD_PHASES, EVENT_KINDS, MAGIC, OCCUPANTS, VERSION, checksum, lasting_fields};
use crate::SnapshotError::{self, Damaged};
use crate::base::memory::{NONE, Pool};
use crate::bodies::layout::Group;
use crate::bodies::{Place, number};
use crate::collision::key;
use crate::contacts::{Contacts, UNCOLOURED};
use crate::geometry::MAX_VERTICES;
use crate::{
    BodyDef, BodyError, BodyKind, Capacity, Event, Filter, Handle, Limits, Mass, Platform, Pose,
    Settings, SetupError, Shape, Solver, Vec2, World, collision,
};

type Result<T> = core::result::Result<T, SnapshotError>;

fn require(holds: bool) -> Result<()> {
    holds.then_some(()).ok_or(Damaged)
}

struct Reader<'a>(&'a [u8]);

impl Reader<'_> {
    fn word(&mut self) -> Result<u32> {
        let (word, rest) = self.0.split_first_chunk().ok_or(Damaged)?;
        self.0 = rest;
        Ok(u32::from_le_bytes(*word))
    }

    fn long(&mut self) -> Result<u64> {
        Ok(u64::from(self.word()?) | u64::from(self.word()?) << 32)
    }

    fn number(&mut self) -> Result<f32> {
        self.word().map(f32::from_bits)
    }

    /// Up to four numbers, with zeros after them.
    fn numbers(&mut self, count: usize) -> Result<[f32; 4]> {
        let mut numbers = [0.0; 4];
        for number in &mut numbers[..count] {
            *number = self.number()?;
        }
        Ok(numbers)
    }

    fn vector(&mut self) -> Result<Vec2> {
        Ok(Vec2::new(self.number()?, self.number()?))
    }

    fn byte(&mut self) -> Result<u8> {
        self.word()?.try_into().map_err(|_| Damaged)
    }

    fn choice<T: Copy>(&mut self, options: &[T]) -> Result<T> {
        options.get(self.word()? as usize).copied().ok_or(Damaged)
    }

    fn flag(&mut self) -> Result<bool> {
        self.choice(&[false, true])
    }

    /// A count of items that take a word or more each, so that a false one cannot claim memory.
    fn count(&mut self) -> Result<usize> {
        let count = self.word()? as usize;
        require(count <= self.0.len() / 4).map(|()| count)
    }

    fn settings(&mut self) -> Result<Settings> {
        let (gravity, [hz, contact_margin, bounce_threshold, _]) =
            (self.vector()?, self.numbers(3)?);
        let solver = match self.flag()? {
            false => Solver::Soft {
                substeps: self.byte()?,
            },
            true => Solver::Impulse {
                velocity_iterations: self.byte()?,
                position_iterations: self.byte()?,
            },
        };
        let (broadphase, sleep) = (self.choice(&BROAD_PHASES)?, self.flag()?);
        let capacity = match self.flag()? {
            false => Capacity::Grow,
            true => Capacity::Fixed(Limits {
                bodies: self.word()?,
                contacts: self.word()?,
                moving: self.word()?,
                statics: self.word()?,
                shapes: self.word()?,
            }),
        };
        let settings = Settings {
            gravity,
            hz,
            solver,
            broadphase,
            sleep,
            contact_margin,
            bounce_threshold,
            capacity,
        };
        require(settings.validate().is_ok()).map(|()| settings)
    }

    fn shape(&mut self) -> Result<Shape> {
        let mut vertices = [Vec2::ZERO; MAX_VERTICES];
        let vertices = vertices.get_mut(..self.word()? as usize).ok_or(Damaged)?;
        for vertex in vertices.iter_mut() {
            *vertex = self.vector()?;
        }
        let shape = match *vertices {
            [] => Shape::circle(self.number()?),
            [from, to] => Shape::segment(from, to),
            _ => Shape::polygon(vertices),
        };
        shape.map_err(|_| Damaged)
    }
}

impl World {
    /// Makes a world from what [`World::save`] wrote, on any platform. Handles stay valid. A fixed
    /// world takes all the memory that its limits name.
    pub fn load(bytes: &[u8], platform: Platform) -> Result<Self> {
        let mut input = Reader(
            bytes
                .strip_prefix(MAGIC)
                .ok_or(SnapshotError::NotASnapshot)?,
        );
        let found = input.word()?;
        if found > VERSION {
            return Err(SnapshotError::NewerVersion {
                found,
                supported: VERSION,
            });
        }
        let (contents, sum) = input.0.split_last_chunk().ok_or(Damaged)?;
        require(
            found == VERSION
                && checksum(&bytes[..bytes.len() - sum.len()]) == u64::from_le_bytes(*sum),
        )?;
        let input = &mut Reader(contents);

        let mut world =
            Self::with_platform(input.settings()?, platform).map_err(SnapshotError::Setup)?;
        (world.steps, world.forces, world.not_finite) =
            (input.long()?, input.flag()?, input.flag()?);
        world.load_slots(input)?;
        world.load_contacts(input)?;
        world.load_events(input)?;
        require(input.0.is_empty()).map(|()| world)
    }

    fn load_slots(&mut self, input: &mut Reader) -> Result<()> {
        let (slots, moving, statics) = (input.count()?, input.count()?, input.count()?);
        match self.settings.limits() {
            Some(limits) => require(slots <= limits.bodies as usize)?,
            None => self.reserve_total(slots, moving, statics)?,
        }
        for _ in 0..slots {
            let slot = self.bodies.slots.add_vacant(input.word()?);
            if let Some(kind) = input.choice(&OCCUPANTS)? {
                self.load_body(input, slot, kind)?;
            }
        }
        require(self.bodies.moving.len == moving && self.bodies.statics.len() == statics)?;
        let slots = &mut self.bodies.slots;
        let mut bottom = None;
        for _ in 0..input.count()? {
            let slot = input.word()?;
            let entry = slots.all.get(slot as usize).ok_or(Damaged)?;
            // A slot on the stack has a link, unless it is the bottom one.
            require(
                entry.place == Place::NOWHERE && entry.first_link == NONE && bottom != Some(slot),
            )?;
            slots.push(slot);
            bottom = bottom.or(Some(slot));
        }
        Ok(())
    }

    fn load_body(&mut self, input: &mut Reader, slot: u32, kind: BodyKind) -> Result<()> {
        let mut def = BodyDef {
            kind,
            ..BodyDef::new(input.shape()?)
        };
        (def.filter, def.sensor) = (
            Filter {
                layer: input.word()?,
                mask: input.word()?,
            },
            input.flag()?,
        );
        let [friction, restitution, mass, extra_iterations] = input.numbers(4)?;
        (
            def.friction,
            def.restitution,
            def.mass,
            def.extra_iterations,
        ) = (
            friction,
            restitution,
            Mass::Total(mass),
            extra_iterations as u8,
        );
        let center = Pose::from_quad(input.numbers(4)?);
        // Only a moving body of a world whose step has failed may be nowhere.
        let may_be_broken = self.not_finite && kind != BodyKind::Static;
        require(
            def.validate().is_ok() && (may_be_broken || crate::bodies::check_pose(center).is_ok()),
        )?;
        let mut place = self
            .add_body(&def, center, Some(slot))
            .map_err(|error| match error {
                BodyError::OutOfMemory => SnapshotError::Setup(SetupError::OutOfMemory),
                _ => Damaged,
            })?;
        if kind != BodyKind::Static {
            let (mut weights, decays) = (
                self.bodies.group(Group::Mass, place),
                [input.number()?, input.number()?],
            );
            require(decays.iter().all(|decay| (0.0..=1.0).contains(decay)))?;
            weights[2..].copy_from_slice(&decays);
            self.bodies
                .moving
                .table
                .set(Group::Mass, place.row(), weights);
            for (group, count) in [
                (Group::Previous, 4),
                (Group::Velocity, 3),
                (Group::Force, 3),
            ] {
                let numbers = input.numbers(count)?;
                require(may_be_broken || numbers.iter().all(|number| number.is_finite()))?;
                self.bodies.moving.table.set(group, place.row(), numbers);
            }
            self.bodies.moving.numbers[number::STILL][place.row()] = input.number()?;
            if !input.flag()? {
                require(self.settings.sleep)?;
                place = Place::moving(self.move_to_sleepers(slot));
            }
        }
        self.finder.add(&mut self.bodies, place);
        Ok(())
    }

    fn load_contacts(&mut self, input: &mut Reader) -> Result<()> {
        let count = input.count()?;
        require(
            count <= self.contacts.capacity
                || (self.settings.limits().is_none() && self.finder.is_on()),
        )?;
        self.contacts.reserve_total(count, 0)?;
        for _ in 0..count {
            let (slots, colour) = ([input.word()?, input.word()?], input.byte()?);
            let place = |slot: u32| {
                let entry = self.bodies.slots.all.get(slot as usize);
                entry
                    .map(|entry| entry.place)
                    .filter(|&place| place != Place::NOWHERE)
                    .ok_or(Damaged)
            };
            let (a, b) = (place(slots[0])?, place(slots[1])?);
            require(
                a != b
                    && self.bodies.may_meet(a, b)
                    && self.contacts.graph.find(key(slots[0], slots[1])).is_none(),
            )?;
            let (kind, places) = collision::roles(&self.bodies, a, b);
            // Threads rely on the colouring, and the solver on islands sleeping whole.
            let taken = Contacts::colours_taken(&self.bodies, kind, places);
            require(
                places == [a, b]
                    && (colour == UNCOLOURED
                        || (kind.colours().contains(&colour) && taken & 1 << colour == 0)),
            )?;
            require(
                kind.pushed_sides()
                    .all(|side| self.bodies.is_awake(places[side]) == self.bodies.is_awake(b)),
            )?;
            let id = self.contacts.link(&mut self.bodies, kind, places, colour);
            let row = self.contacts.fill_row(&self.bodies, id);
            for field in lasting_fields(kind) {
                self.contacts.rows.set_word(row, field, input.word()?);
            }
        }
        Ok(())
    }

    fn load_events(&mut self, input: &mut Reader) -> Result<()> {
        let count = input.count()?;
        self.delivered = input.count()?;
        require(self.delivered <= count && (count == 0 || self.finder.is_on()))?;
        self.contacts.events.reserve_total(count)?;
        for _ in 0..count {
            let kind = input.choice(&EVENT_KINDS)?;
            self.contacts.events.push(Event {
                kind,
                a: Handle::from_bits(input.long()?),
                b: Handle::from_bits(input.long()?),
            });
        }
        Ok(())
    }
}

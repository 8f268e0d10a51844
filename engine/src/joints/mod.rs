//! The life of a joint. Each has a record, which says what it is, and a row, which the solver reads.

mod class;
mod constants;
mod definition;
mod error;
pub(crate) mod field;
mod graph;
mod joint;
mod state;
mod structure;
mod survey;
mod zones;

use crate::base::error::OutOfMemory;
use crate::base::memory::{NONE, Pool};
use crate::base::stamps::Paged;
use crate::base::tape::{Checkpointed, Tape};
use crate::bodies::{Bodies, BodyKind, Place, Slots};
use crate::graph::colour::UNCOLOURED;
use crate::graph::{
    BORDER, Constraints, FIRST_ZONE_BUCKET, IDLE_BUCKET, OVERFLOW_BUCKET, Schedule,
};
use alloc::vec::Vec;
pub(crate) use class::{Class, Family};
pub(crate) use constants::unwrapped;
pub use definition::{
    BrokenJoint, JointDef, JointHandle, JointKind, JointMeasures, JointState, Motor, Spring,
};
pub use error::JointError;
pub(crate) use joint::Joint;
pub(crate) use structure::{CROWD, Structure};
pub(crate) use survey::MOST_LOAD;

pub(crate) type Span = crate::base::rows::Span<Class>;
pub(crate) type Rows = crate::base::rows::Rows<usize>;

/// The numbers of [`field::STATE`].
pub(crate) type State = [f32; field::STATE.len()];

pub(crate) struct Joints {
    /// A joint's place is its row.
    pub slots: Slots,
    /// By slot. The record of a vacant slot means nothing.
    pub all: Vec<Joint>,
    /// By the slots of the bodies, up to the last that was ever joined.
    nodes: Paged<joint::Node>,
    /// By [`Family::pool`].
    pub pools: [Rows; 2],
    /// How many rows each pool has, and has room for.
    lens: [usize; 2],
    rooms: [usize; 2],
    pub schedule: Schedule<Class>,
    pub structures: structure::Structures,
    /// Whether a structure may be solved exactly.
    pub are_exact: bool,
    /// How many can break, and those that did in the last step, with room for all.
    pub breakable: usize,
    pub broken: Vec<BrokenJoint>,
    /// Scratch space.
    keys: Vec<u64>,
    capacity: usize,
    /// In seconds.
    substep: f32,
    substeps: u8,
}

/// The place of a joint's body.
pub(crate) fn place_of(bodies: &Bodies, body: u32) -> Place {
    if body == NONE {
        Place::NOWHERE
    } else {
        bodies.slots.place(body)
    }
}

/// Pools that may be the largest of a world grow by only an eighth once they are big.
fn enough(capacity: usize, needed: usize) -> usize {
    if needed <= capacity {
        return capacity;
    }
    needed.max(capacity + (capacity / 2).min(512).max(capacity / 8))
}

impl Joints {
    pub fn new(substep: f32, substeps: u8, threads: usize) -> Self {
        let schedule = Schedule::for_threads(threads);
        let buckets = class::ZONE_BUCKETS
            .map(|each| FIRST_ZONE_BUCKET + (schedule.regions.most() + 1) * each);
        Self {
            slots: Slots::default(),
            all: Vec::new(),
            nodes: Paged::default(),
            pools: [
                Rows::new(field::COUNT, buckets[0]),
                Rows::new(field::HINGE_COUNT, buckets[1]),
            ],
            schedule,
            keys: Vec::new(),
            capacity: 0,
            lens: [0; 2],
            rooms: [0; 2],
            substep,
            substeps,
            structures: Default::default(),
            are_exact: true,
            breakable: 0,
            broken: Vec::new(),
        }
    }

    pub fn len(&self) -> usize {
        self.lens[0] + self.lens[1]
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        !cfg!(feature = "joints") || self.len() == 0
    }

    /// The slots that are in use, in order.
    pub fn living(&self) -> impl Iterator<Item = u32> {
        (0..self.slots.all.len() as u32).filter(|&slot| self.is_living(slot))
    }

    pub fn is_living(&self, slot: u32) -> bool {
        self.slots.place(slot) != Place::NOWHERE
    }

    /// Makes room for that many slots of joints and of bodies.
    pub fn reserve_slots(&mut self, joints: usize, bodies: usize) -> Result<(), OutOfMemory> {
        self.nodes.lengthen(enough(self.nodes.len(), bodies))?;
        let capacity = enough(self.capacity, joints);
        self.slots.all.reserve_total_exact(capacity)?;
        self.all.reserve_total_exact(capacity)?;
        self.schedule.reserve_total(capacity)?;
        self.keys.reserve_total_exact(capacity)?;
        self.structures.all.reserve_total_exact(capacity)?;
        self.structures.joints.reserve_total_exact(capacity)?;
        self.capacity = capacity;
        Ok(())
    }

    /// Makes room for that many more rows of a family.
    pub fn reserve_rows(&mut self, family: Family, more: usize) -> Result<(), OutOfMemory> {
        let pool = family.pool();
        let room = enough(self.rooms[pool], self.lens[pool] + more);
        if room > self.rooms[pool] {
            self.pools[pool].grow(room)?;
            self.rooms[pool] = room;
        }
        Ok(())
    }

    /// Adds a valid joint for which there is room, in a given vacant slot or the next free one, and
    /// with a given colour or the first free one.
    pub fn add(
        &mut self,
        bodies: &mut Bodies,
        ends: [u32; 2],
        def: &JointDef,
        (slot, colour): (Option<u32>, Option<u8>),
    ) -> u32 {
        let slot = self.slots.occupy(slot, Place(0));
        let joint = Joint::new(*def, ends, Self::class_of(bodies, ends, def));
        if self.all.len() <= slot as usize {
            self.all.resize(slot as usize + 1, joint);
        }
        self.all[slot as usize] = joint;
        self.link(slot);
        self.structures.stale = true;
        self.take_colour(bodies, slot, colour);
        self.attach(bodies, slot);
        slot
    }

    pub fn remove(&mut self, bodies: &mut Bodies, slot: u32) {
        self.detach(bodies, slot);
        self.toggle_colour(bodies, slot);
        self.unlink(slot);
        self.leave_structure(slot);
        self.structures.stale = true;
        self.slots.vacate(slot);
    }

    pub fn remove_of(&mut self, bodies: &mut Bodies, body: u32) {
        if self.is_empty() {
            return;
        }
        self.list_of(body);
        while let Some(slot) = self.keys.pop() {
            self.remove(bodies, slot as u32);
        }
    }

    /// Gives a joint another valid definition, for whose row there is room. It keeps its impulses
    /// if they still mean the same.
    pub fn redefine(&mut self, bodies: &mut Bodies, slot: u32, def: &JointDef) {
        let (old, mut state) = (self.all[slot as usize].def, self.state(slot));
        let (earlier, was_rod) = (self.earlier(slot), Family::of(&old) == Family::Distance);
        let moves_a = self.all[slot as usize].class.dynamic[0];
        let shape = |def: &JointDef| {
            (
                core::mem::discriminant(&def.kind),
                moves_a.then_some(def.anchor_a),
                def.anchor_b,
                def.locks_angle(),
                def.kind == JointKind::Revolute && def.limits.is_some(),
            )
        };
        self.structures.stale |= shape(def) != shape(&old);
        self.detach(bodies, slot);
        self.all[slot as usize].def = *def;
        self.classify(bodies, slot);
        self.attach(bodies, slot);
        if core::mem::discriminant(&old.kind) == core::mem::discriminant(&def.kind)
            && was_rod == (Family::of(def) == Family::Distance)
        {
            // Turns are counted only between limits, and from one reference.
            if old.limits.is_none() || old.reference != def.reference {
                let [.., angle] = &mut state;
                [.., *angle] = self.state(slot);
            }

            self.set_state(slot, state);
            self.set_earlier(slot, earlier);
        }
    }

    /// Tells a body's rows that it has changed places in its table.
    pub fn follow(&mut self, bodies: &Bodies, place: Place) {
        let mut link = self.first_link(bodies.tag(place).slot);
        while let Some((slot, side)) = self.next(&mut link) {
            let (rows, row) = self.row_mut(slot);
            rows.set_word(row, field::PLACES + side, place.0);
            rows.pad(row);
            self.schedule.regions.unsorted = true;
        }
    }

    /// Tells a body's rows that its mass has changed.
    pub fn update_mass(&mut self, bodies: &Bodies, body: u32) {
        let mut link = self.first_link(body);
        while let Some((slot, _)) = self.next(&mut link) {
            self.write_constants(bodies, slot);
            self.structures.stale = true;
        }
    }

    /// Colours a body's joints anew, after it has changed its kind or been enabled or disabled.
    pub fn update_kind(&mut self, bodies: &mut Bodies, body: u32) {
        self.list_of(body);
        while let Some(slot) = self.keys.pop().map(|slot| slot as u32) {
            self.detach(bodies, slot);
            self.classify(bodies, slot);
            self.structures.stale = true;
            self.attach(bodies, slot);
        }
    }

    /// Moves a body's rows into or out of the solver's way, after it has woken or fallen asleep.
    pub fn update_sleep_state(&mut self, bodies: &Bodies, body: u32) {
        let mut link = self.first_link(body);
        while let Some((slot, _)) = self.next(&mut link) {
            let bucket = self.bucket_for(bodies, slot);
            let (rows, row) = self.row(slot);
            if (rows.bucket_of(row) == IDLE_BUCKET) != (bucket == IDLE_BUCKET) {
                self.move_row(slot, bucket);
                self.schedule.regions.unsorted = true;
            }
        }
    }

    pub fn bytes(&self) -> usize {
        let records = self.slots.bytes() + self.all.bytes() + self.nodes.bytes();
        let rows = self.pools[0].bytes() + self.pools[1].bytes();
        let structures = self.structures.all.bytes() + self.structures.joints.bytes();
        size_of::<Self>()
            + records
            + rows
            + structures
            + self.schedule.bytes()
            + self.keys.bytes()
            + self.broken.bytes()
    }

    pub fn row(&self, slot: u32) -> (&Rows, u32) {
        let pool = self.all[slot as usize].class.family.pool();
        (&self.pools[pool], self.slots.place(slot).0)
    }

    pub fn row_mut(&mut self, slot: u32) -> (&mut Rows, u32) {
        let pool = self.all[slot as usize].class.family.pool();
        (&mut self.pools[pool], self.slots.place(slot).0)
    }

    /// Brings the class and the colour of a joint that has no row up to date.
    fn classify(&mut self, bodies: &mut Bodies, slot: u32) {
        let joint = &self.all[slot as usize];
        let class = Self::class_of(bodies, joint.bodies, &joint.def);
        if class.dynamic != joint.class.dynamic {
            self.toggle_colour(bodies, slot);
            self.all[slot as usize].class = class;
            self.take_colour(bodies, slot, None);
        }
        self.all[slot as usize].class = class;
    }

    fn class_of(bodies: &Bodies, ends: [u32; 2], def: &JointDef) -> Class {
        let tags = ends.map(|body| (body != NONE).then(|| bodies.tag(bodies.slots.place(body))));
        let holds =
            def.kind != JointKind::Apart && tags.iter().flatten().all(|tag| tag.is_enabled());
        Class {
            family: Family::of(def),
            dynamic: tags.map(|tag| holds && tag.is_some_and(|tag| tag.kind == BodyKind::Dynamic)),
        }
    }

    /// The next plan finds it a region.
    fn bucket_for(&self, bodies: &Bodies, slot: u32) -> usize {
        let joint = &self.all[slot as usize];
        let is_awake = |body| bodies.is_awake(bodies.slots.place(body));
        if joint.class.dynamic == [false; 2] || !joint.dynamic_bodies().all(is_awake) {
            IDLE_BUCKET
        } else if joint.colour == UNCOLOURED {
            OVERFLOW_BUCKET
        } else {
            joint.class.bucket(BORDER, joint.colour)
        }
    }

    /// Gives a joint a new row, and keeps its bodies from meeting.
    fn attach(&mut self, bodies: &mut Bodies, slot: u32) {
        let (joint, bucket) = (self.all[slot as usize], self.bucket_for(bodies, slot));
        let rows = &mut self.pools[joint.class.family.pool()];
        let row = rows.add(bucket);
        rows.set_word(row, field::JOINT, slot);
        for (side, body) in joint.bodies.into_iter().enumerate() {
            rows.set_word(row, field::PLACES + side, place_of(bodies, body).0);
        }
        rows.pad(row);
        self.slots.all[slot as usize].place = Place(row);

        self.schedule.regions.unsorted = true;
        self.lens[joint.class.family.pool()] += 1;
        self.breakable += usize::from(joint.def.can_break());
        self.write_constants(bodies, slot);
        self.count_turns(bodies, slot);
        if joint.separates() {
            bodies.joined.add(crate::bodies::ordered(joint.bodies));
            for body in joint.bodies {
                bodies.tag_mut(bodies.slots.place(body)).flags |= crate::bodies::flag::JOINED;
            }
        }
    }

    fn detach(&mut self, bodies: &mut Bodies, slot: u32) {
        let joint = self.all[slot as usize];
        self.remove_row(joint.class.family, self.slots.place(slot).0);
        self.lens[joint.class.family.pool()] -= 1;
        self.breakable -= usize::from(joint.def.can_break());
        if joint.separates() {
            bodies.joined.remove(crate::bodies::ordered(joint.bodies));
        }
    }

    fn remove_row(&mut self, family: Family, row: u32) {
        let rows = &mut self.pools[family.pool()];
        if rows.remove(row) {
            self.slots.all[rows.word(row, field::JOINT) as usize].place = Place(row);
        }
    }
}

impl Checkpointed for Joints {
    fn copy(&mut self, tape: &mut Tape) {
        let Self {
            slots,
            all,
            nodes,
            pools,
            lens,
            rooms: _,
            schedule,
            structures,
            are_exact,
            breakable,
            broken,
            substeps: _,
            keys: _,
            capacity: _,
            substep: _,
        } = self;
        slots.copy(tape);
        tape.list(all);
        nodes.copy_all(tape, &mut drop);
        structures.copy(tape);
        schedule.copy(tape);
        tape.value(are_exact);
        tape.value(breakable);
        tape.list(broken);
        tape.value(lens);
        for rows in pools {
            Checkpointed::copy(rows, tape);
        }
    }
}

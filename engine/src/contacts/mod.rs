//! The life of a contact. One exists exactly while its two shapes touch.

pub(crate) mod field;
mod graph;
mod runs;
mod tally;
mod zones;

use crate::base::error::OutOfMemory;
use crate::base::event::{Event, EventKind};
use crate::base::hash::unmix;
use crate::base::lanes::Lanes;
use crate::base::math::Vec2;
use crate::base::memory::Column;
use crate::base::memory::Pool;
use crate::base::rows::{Rows, Words};
use crate::base::sort;
use crate::base::tape::{Checkpointed, Tape};
use crate::bodies::{Bodies, Collider, Place, Tread};
use crate::collision;
use crate::collision::{Kind, ids_of};
use crate::graph::colour::{self, UNCOLOURED};
use crate::graph::{Constraints, IDLE_BUCKET, OVERFLOW_BUCKET, SENSOR_BUCKET, Schedule};
use alloc::vec::Vec;
pub(crate) use field::Block;
pub(crate) use graph::{Edge, Graph, Links};
pub(crate) use tally::Tally;

pub(crate) type Span = crate::base::rows::Span<Kind>;

/// Friction has a grip while it is below this share of its limit.
const GRIP: f32 = 0.99;

pub(crate) struct Contacts {
    pub graph: Graph,
    pub rows: Rows<field::Count>,
    /// For each block, one bit for each row whose bodies were found to have parted.
    pub parted: Column<u8>,
    pub schedule: Schedule<Kind>,
    /// Those of the last step, then the ends that removals have caused since.
    pub events: Vec<Event>,
    /// Scratch space; after `drop_parted`, the pairs that it dropped, and during a solve, the rows of runs.
    pub keys: Vec<u64>,
    pub capacity: usize,
    pub sensors: usize,
    /// How many contacts have restitution.
    pub bouncy: usize,
    /// How many have a surface speed or rolling resistance.
    treaded: usize,
    pub tally: Tally,
    /// Whether the world may have compounds, whose contacts need more room.
    expects_pieces: bool,
}

impl Contacts {
    pub fn new(threads: usize) -> Self {
        let schedule = Schedule::for_threads(threads);
        Self {
            graph: Graph::default(),
            rows: Rows::new(
                field::Count,
                Self::bucket(schedule.regions.most() + 1, 0, Kind::Round),
            ),
            parted: Column::default(),
            schedule,
            events: Vec::new(),
            keys: Vec::new(),
            capacity: 0,
            sensors: 0,
            bouncy: 0,
            treaded: 0,
            tally: Tally::default(),
            expects_pieces: false,
        }
    }

    /// Makes room for that many contacts, and for that many more events. The pool is the world's
    /// largest, so once it is big it grows by only an eighth.
    pub fn reserve_total(&mut self, contacts: usize, events: usize) -> Result<(), OutOfMemory> {
        self.events.reserve_total(self.events.len() + events)?;
        if contacts > self.capacity {
            let capacity =
                contacts.max(self.capacity + (self.capacity / 2).min(512).max(self.capacity / 8));
            self.graph.grow(capacity)?;
            self.parted.lengthen(self.rows.grow(capacity)?)?;
            self.schedule.reserve_total(capacity)?;
            self.keys.reserve_total_exact(capacity)?;
            if cfg!(feature = "compounds") && self.expects_pieces {
                self.reserve_for_pieces(capacity)?;
            }
            self.capacity = capacity;
        }
        Ok(())
    }

    /// Makes room for the contacts of compounds, now and whenever the pool grows.
    pub fn expect_pieces(&mut self) -> Result<(), OutOfMemory> {
        self.reserve_for_pieces(self.capacity)?;
        self.expects_pieces = true;
        Ok(())
    }

    fn reserve_for_pieces(&mut self, capacity: usize) -> Result<(), OutOfMemory> {
        self.graph.ids.lengthen(capacity)?;
        self.tally.pairs.reserve_total(capacity)
    }

    /// Visits the blocks of a zone's coloured contacts of two awake dynamic bodies, with their lengths.
    /// It does not need the schedule, which edits may have outdated.
    pub fn each_block_of_pairs(&self, zone: usize, visit: &mut impl FnMut(&[Words], usize)) {
        for colour in Kind::Pair.colours() {
            for kind in [Kind::Round, Kind::Pair] {
                for span in self.rows.spans_of(Self::bucket(zone, colour, kind), ()) {
                    visit(self.rows.block(span.block), span.end.into());
                }
            }
        }
    }

    /// The pairs of bodies that touch.
    pub fn touching_pairs(&self) -> usize {
        self.graph.len - self.sensors - self.tally.surplus
    }

    /// Makes the contacts of pairs that have begun to touch, given as sorted, mixed keys.
    ///
    /// They are coloured in that shuffled order. In body order, a stack's colours sweep across it
    /// one way, and its top slides forty times as far.
    pub fn begin(&mut self, bodies: &mut Bodies, mixed: &mut [u64]) {
        for entry in mixed.iter_mut() {
            let [a, b] = ids_of(unmix(*entry));
            let (kind, pair) = collision::roles(bodies, bodies.collider(a), bodies.collider(b));
            let places = pair.map(|collider| collider.place);
            let colour = colour::first_free(
                bodies,
                kind.pushed_sides().map(|side| places[side]),
                kind.colours(),
            );
            let (id, first) = self.link(bodies, kind, pair, colour);
            if first {
                self.push_event(bodies, id, [EventKind::TouchBegin, EventKind::SensorBegin]);
            }
            *entry = u64::from(colour) << 56 | u64::from(places[1].0) << 28 | u64::from(id);
        }
        // Rows are laid down by colour and body, so that the solver walks memory forwards.
        sort(mixed);
        for entry in mixed {
            self.fill_row(bodies, *entry as u32 & ((1 << 28) - 1));
        }
    }

    /// Adds a contact to the graph, and says whether it is the first of its two bodies. It needs
    /// `fill_row` next.
    pub fn link(
        &mut self,
        bodies: &mut Bodies,
        kind: Kind,
        pair: [Collider; 2],
        colour: u8,
    ) -> (u32, bool) {
        let id = self.graph.add(bodies, pair, kind, colour);
        self.toggle_colour(bodies, id);
        self.sensors += usize::from(kind == Kind::Sensor);
        (id, self.is_only_contact(id, true))
    }

    /// Counts a contact that begins or ends, and says whether its bodies have no other of its kind.
    fn is_only_contact(&mut self, id: u32, begins: bool) -> bool {
        let edge = self.graph.edge(id);
        !edge.is_of_pieces() || self.tally.count(edge, begins)
    }

    /// Mixes the materials of a contact's shapes into its row, where there was no restitution.
    fn copy_surfaces(&mut self, bodies: &Bodies, id: u32) {
        let shapes @ [a, b] = self.graph.colliders(bodies, id);
        let (friction_a, restitution_a) = bodies.surface_of(a);
        let (friction_b, restitution_b) = bodies.surface_of(b);
        let row = self.graph.edge(id).row;
        let restitution = restitution_a.greater(restitution_b);
        self.rows.set(
            row,
            field::FRICTION,
            (friction_a * friction_b).lesser(f32::MAX).root(),
        );
        self.rows.set(row, field::RESTITUTION, restitution);
        self.bouncy += usize::from(restitution > 0.0);
        let treads = [bodies.tread_of(a), bodies.tread_of(b)];
        if !(treads[0].is_plain() && treads[1].is_plain()) {
            let [[speed_a, of_a], [speed_b, of_b]] = treads.map(Tread::numbers);
            let [a, b] = shapes.map(|shape| bodies.hull_of(shape).shape.any_radius());
            self.rows.set(row, field::SURFACE_SPEED, speed_a + speed_b);
            self.rows.set(
                row,
                field::ROLLING,
                (of_a.greater(of_b) * a.greater(b)).lesser(f32::MAX),
            );
            self.treaded += usize::from(self.has_tread(row));
        }
    }

    /// Undoes that, for a row that is to go or to be mixed anew.
    fn forget_surfaces(&mut self, row: u32) {
        self.bouncy -= usize::from(self.rows.get(row, field::RESTITUTION) > 0.0);
        if self.has_treads() && self.has_tread(row) {
            self.treaded -= 1;
            for field in (0..field::COUNT).skip(field::SURFACE_SPEED) {
                self.rows.set(row, field, 0.0);
            }
        }
    }

    /// Whether any contact has a surface speed or rolling resistance.
    #[inline]
    pub fn has_treads(&self) -> bool {
        cfg!(feature = "surfaces") && self.treaded > 0
    }

    fn has_tread(&self, row: u32) -> bool {
        self.rows.vector(row, field::SURFACE_SPEED) != Vec2::ZERO
    }

    /// Whether a running surface is moving a contact's bodies, however slowly, and so keeps them awake.
    pub fn is_carrying(&self, row: u32) -> bool {
        let get = |field| self.rows.get(row, field);
        self.has_treads() && get(field::SURFACE_SPEED) != 0.0 && {
            let load = get(field::POINTS[0].total) + get(field::POINTS[1].total);
            get(field::TANGENT_TOTAL).abs() < GRIP * get(field::FRICTION) * load
        }
    }

    /// Tells a body's rows that its material has changed.
    pub fn update_material(&mut self, bodies: &Bodies, slot: u32) {
        let mut links = Links::of(bodies, slot);
        while let Some((id, _)) = links.next(&self.graph) {
            self.forget_surfaces(self.graph.edge(id).row);
            self.copy_surfaces(bodies, id);
        }
    }

    /// Gives a new contact its row, with everything that is copied from its bodies only once.
    pub fn fill_row(&mut self, bodies: &Bodies, id: u32) -> u32 {
        let edge = *self.graph.edge(id);
        let bucket = Self::special_bucket(bodies, &edge)
            .unwrap_or_else(|| Self::bucket(self.admit(bodies, &edge), edge.colour, edge.kind));
        let row = self.rows.add(bucket);
        self.graph.edges[id as usize].row = row;
        self.rows.set_word(row, field::CONTACT, id);
        let places = edge.slots.map(|slot| bodies.slots.place(slot));
        self.copy_surfaces(bodies, id);
        self.rows.set(row, field::SLACK, -1.0);
        for (side, place) in places.into_iter().enumerate() {
            self.rows.set_word(row, field::A + side, place.0);
            self.copy_mass(bodies, row, side);
            if edge.kind == Kind::Round {
                self.rows
                    .set(row, field::RADIUS_A + side, bodies.hull(place).radius);
            }
        }
        self.rows.pad(row);
        row
    }

    /// Drops the contacts that the narrow phase has marked, in key order.
    pub fn drop_parted(&mut self, bodies: &mut Bodies) {
        self.keys.clear();
        for span in &self.schedule.spans {
            let parted = &mut self.parted[span.block as usize];
            if *parted != 0 {
                let mut lanes = core::mem::take(parted);
                while lanes != 0 {
                    let id = self.rows.block(span.block)[field::CONTACT]
                        [lanes.trailing_zeros() as usize];
                    self.keys.push(self.graph.key(id));
                    lanes &= lanes - 1;
                }
            }
        }
        self.end_listed(bodies);
    }

    /// Drops the contacts of a body in key order: all, or only those that its filter now forbids.
    pub fn drop_of(&mut self, bodies: &mut Bodies, slot: u32, all: bool) {
        self.keys.clear();
        let mut links = Links::of(bodies, slot);
        while let Some((id, _)) = links.next(&self.graph) {
            let [a, b] = self.graph.colliders(bodies, id);
            if all || !bodies.colliders_meet(a, b) {
                self.keys.push(self.graph.key(id));
            }
        }
        if !self.keys.is_empty() {
            self.end_listed(bodies);
        }
    }

    /// Tells a body's rows that it has changed places in its table.
    pub fn follow(&mut self, bodies: &Bodies, row: usize) {
        let place = Place::moving(row);
        let mut links = Links::of(bodies, bodies.tag(place).slot);
        while let Some((id, side)) = links.next(&self.graph) {
            self.schedule.regions.unsorted = true;
            let row = self.graph.edge(id).row;
            self.rows.set_word(row, field::A + side, place.0);
            self.rows.pad(row);
        }
    }

    /// Tells a body's rows that its mass has changed.
    pub fn update_mass(&mut self, bodies: &Bodies, slot: u32) {
        let mut links = Links::of(bodies, slot);
        while let Some((id, side)) = links.next(&self.graph) {
            self.copy_mass(bodies, self.graph.edge(id).row, side);
        }
    }

    /// Moves a body's rows into or out of the solver's way, after it has woken or fallen asleep.
    pub fn update_sleep_state(&mut self, bodies: &Bodies, slot: u32) {
        let mut links = Links::of(bodies, slot);
        while let Some((id, _)) = links.next(&self.graph) {
            let edge = *self.graph.edge(id);
            let bucket = Self::special_bucket(bodies, &edge).unwrap_or_else(|| {
                let zone = self
                    .schedule
                    .regions
                    .zone_of(bodies.slots.place(edge.slots[1]).row());
                Self::bucket(zone, edge.colour, edge.kind)
            });
            if (bucket == IDLE_BUCKET) != (self.rows.bucket_of(edge.row) == IDLE_BUCKET) {
                self.move_row(id, bucket);
                self.schedule.regions.unsorted = true;
            }
        }
    }

    /// Zeroes every impulse, after a step whose numbers were not all finite.
    pub fn forget_impulses(&mut self) {
        for edge in self.graph.in_use() {
            field::IMPULSES
                .into_iter()
                .chain([field::LOAD])
                .chain(cfg!(feature = "surfaces").then_some(field::ROLLING_IMPULSE))
                .for_each(|field| self.rows.set(edge.row, field, 0.0));
        }
    }

    pub fn bytes(&self) -> usize {
        self.graph.bytes()
            + self.tally.pairs.bytes()
            + self.rows.bytes()
            + self.parted.bytes()
            + self.schedule.bytes()
            + self.events.bytes()
            + self.keys.bytes()
    }

    /// The bucket of a contact that is not solved by colour.
    fn special_bucket(bodies: &Bodies, edge: &Edge) -> Option<usize> {
        let [a, b] = edge.slots.map(|slot| bodies.slots.place(slot));
        match edge.kind {
            Kind::Sensor if bodies.is_awake(a) || bodies.is_awake(b) => Some(SENSOR_BUCKET),
            _ if !bodies.is_awake(b) => Some(IDLE_BUCKET),
            _ => (edge.colour == UNCOLOURED).then_some(OVERFLOW_BUCKET),
        }
    }

    fn copy_mass(&mut self, bodies: &Bodies, row: u32, side: usize) {
        let response = bodies.response(Place(self.rows.word(row, field::A + side)));
        self.rows
            .set(row, field::INVERSE_MASS_A + side, response.inverse_mass);
        self.rows.set(
            row,
            field::INVERSE_INERTIA_A + side,
            response.inverse_inertia,
        );
    }

    fn end_listed(&mut self, bodies: &mut Bodies) {
        sort(&mut self.keys);
        for index in 0..self.keys.len() {
            let Some(id) = self.graph.find(self.keys[index]) else {
                continue;
            };
            let Edge { row, kind, .. } = *self.graph.edge(id);
            if self.is_only_contact(id, false) {
                self.push_event(bodies, id, [EventKind::TouchEnd, EventKind::SensorEnd]);
            }
            self.toggle_colour(bodies, id);
            self.sensors -= usize::from(kind == Kind::Sensor);
            self.forget_surfaces(row);
            self.remove_row(row);
            self.graph.remove(bodies, id);
        }
    }

    fn remove_row(&mut self, row: u32) {
        if self.rows.remove(row) {
            let moved = self.rows.word(row, field::CONTACT);
            self.graph.edges[moved as usize].row = row;
        }
    }

    fn toggle_colour(&self, bodies: &mut Bodies, id: u32) {
        let edge = self.graph.edge(id);
        for side in edge.kind.pushed_sides() {
            colour::toggle(bodies, bodies.slots.place(edge.slots[side]), edge.colour);
        }
    }

    fn push_event(&mut self, bodies: &Bodies, id: u32, [touch, sensor]: [EventKind; 2]) {
        let edge = self.graph.edge(id);
        let kind = if edge.kind == Kind::Sensor {
            sensor
        } else {
            touch
        };
        self.events.push(Event::new(
            kind,
            edge.slots.map(|slot| bodies.slots.handle(slot)),
        ));
    }
}

impl Checkpointed for Contacts {
    fn copy(&mut self, tape: &mut Tape) {
        let Self {
            graph,
            rows,
            schedule,
            events,
            sensors,
            bouncy,
            treaded,
            tally,
            keys: _,
            parted: _,
            capacity: _,
            expects_pieces: _,
        } = self;
        graph.copy(tape);
        Checkpointed::copy(rows, tape);
        schedule.copy(tape);
        tape.list(events);
        tape.value(sensors);
        tape.value(bouncy);
        tape.value(treaded);
        tally.copy(tape);
    }
}

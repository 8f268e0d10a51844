//! Contacts and events. This is the only part of a snapshot that knows the solver's row.

use super::words::{Reader, Result, Writer, require};
use crate::base::error::SnapshotError::Damaged;
use crate::base::event::{Event, EventKind, Impact};
use crate::base::handle::Handle;
use crate::base::memory::Pool;
use crate::base::sort;
use crate::bodies::Collider;
use crate::collision::{self, Kind, key};
use crate::contacts::field;
use crate::graph::colour;
use crate::world::World;
use alloc::vec::Vec;

/// In the order of their numbers in a snapshot.
const EVENT_KINDS: [EventKind; 4] = [
    EventKind::TouchBegin,
    EventKind::TouchEnd,
    EventKind::SensorBegin,
    EventKind::SensorEnd,
];

/// Names the meaning of `cached_fields`. A release that changes that raises this, and then passes
/// over the caches of earlier ones, whose contacts are clipped anew in their first step.
const CACHE_REVISION: u32 = 2;

/// What else of a row outlives a step, beside a [`StoredContact`].
fn cached_fields(kind: Kind) -> impl Iterator<Item = usize> {
    let (manifold, jacobian) = match kind {
        Kind::Sensor | Kind::Round => (0..0, 0),
        Kind::Anchored => (field::MANIFOLD..field::FEATURES, 0),
        Kind::Pair => (field::MANIFOLD..field::FEATURES, field::JACOBIAN.len()),
    };
    (manifold.chain(field::JACOBIAN.into_iter().take(jacobian))).chain([field::LOAD])
}

/// Where the numbers of a [`StoredContact`] lie in a row.
const STORED_FIELDS: [usize; 7] = [
    field::TANGENT_IMPULSE,
    field::TANGENT_TOTAL,
    field::POINTS[0].impulse,
    field::POINTS[0].total,
    field::POINTS[1].impulse,
    field::POINTS[1].total,
    field::FEATURES,
];

/// A contact in terms that every release understands.
pub(super) struct StoredContact {
    pub pair: [Collider; 2],
    pub colour: u8,
    /// The impulses of the last substep and of the whole step: of friction, at the first point and
    /// at the second. Then the number that names the two edges on which those points lie.
    pub numbers: [f32; 7],
}

impl StoredContact {
    /// Reads the bodies and the colour, which is how both formats begin a contact.
    pub fn begin(world: &World, input: &mut Reader) -> Result<Self> {
        let mut collider = || world.bodies.find_collider(input.word()?).ok_or(Damaged);
        Ok(Self {
            pair: [collider()?, collider()?],
            colour: input.byte()?,
            numbers: [0.0; 7],
        })
    }
}

impl World {
    fn contacts_by_key(&self) -> impl Iterator<Item = u32> {
        let graph = &self.contacts.graph;
        let mut keys: Vec<u64> = graph.ids_in_use().map(|id| graph.key(id)).collect();
        sort(&mut keys);
        keys.into_iter().filter_map(|key| graph.find(key))
    }

    pub(super) fn write_contacts(&self, out: &mut Writer) {
        out.words(&[self.contacts.graph.len as u32]);
        for id in self.contacts_by_key() {
            let (edge, [a, b]) = (self.contacts.graph.edge(id), self.contacts.graph.ids(id));
            out.words(&[a, b, edge.colour.into()]);
            for field in STORED_FIELDS {
                out.words(&[self.contacts.rows.word(edge.row, field)]);
            }
        }
    }

    pub(super) fn read_contacts(&mut self, input: &mut Reader) -> Result<()> {
        for _ in 0..self.read_contact_count(input)? {
            let mut contact = StoredContact::begin(self, input)?;
            input.fill(&mut contact.numbers)?;
            self.add_contact(&contact)?;
        }
        Ok(())
    }

    /// Also makes room for that many.
    pub(super) fn read_contact_count(&mut self, input: &mut Reader) -> Result<usize> {
        let count = input.count()?;
        let may_grow = self.settings.limits().is_none() && self.finder.is_on();
        require(count <= self.contacts.capacity || may_grow)?;
        self.contacts.reserve_total(count, 0)?;
        Ok(count)
    }

    /// Another release may have chosen body A, or the colour, by other rules. Ours hold.
    pub(super) fn add_contact(&mut self, contact: &StoredContact) -> Result<()> {
        let (bodies, [a, b]) = (&self.bodies, contact.pair);
        let key = key(bodies.id(a), bodies.id(b));
        require(
            a.place != b.place
                && bodies.colliders_meet(a, b)
                && self.contacts.graph.find(key).is_none(),
        )?;
        let (kind, pair) = collision::roles(bodies, a, b);
        let places = pair.map(|collider| collider.place);
        // The solver relies on islands sleeping whole, and threads on the colouring.
        let awake = places.map(|place| bodies.is_awake(place));
        require(kind.pushed_sides().all(|side| awake[side] == awake[1]))?;
        let moved = kind.pushed_sides().map(|side| places[side]);
        let colour =
            colour::first_free(bodies, moved, colour::only(contact.colour, kind.colours()));
        let (id, _) = self.contacts.link(&mut self.bodies, kind, pair, colour);
        let row = self.contacts.fill_row(&self.bodies, id);
        if pair == contact.pair {
            for (field, number) in STORED_FIELDS.into_iter().zip(contact.numbers) {
                self.contacts.rows.set(row, field, number);
            }
            let [_, _, first, _, second, ..] = contact.numbers;
            self.contacts.rows.set(row, field::LOAD, first + second);
        }
        Ok(())
    }

    pub(super) fn write_cache(&self, out: &mut Writer) {
        out.words(&[CACHE_REVISION]);
        for edge in self
            .contacts_by_key()
            .map(|id| self.contacts.graph.edge(id))
        {
            for field in cached_fields(edge.kind) {
                out.words(&[self.contacts.rows.word(edge.row, field)]);
            }
        }
    }

    pub(super) fn read_cache(&mut self, input: &mut Reader) -> Result<()> {
        if input.word()? != CACHE_REVISION {
            input.0 = &[];
            return Ok(());
        }
        // The graph of a new world holds its contacts in the order in which they were read.
        for edge in self.contacts.graph.in_use() {
            for field in cached_fields(edge.kind) {
                self.contacts.rows.set_word(edge.row, field, input.word()?);
            }
        }
        Ok(())
    }

    #[cfg(feature = "surfaces")]
    pub(super) fn write_rolling(&self, out: &mut Writer) {
        if !self.contacts.has_treads() {
            return;
        }
        for id in self.contacts_by_key() {
            out.numbers(&[self
                .contacts
                .rows
                .get(self.contacts.graph.edge(id).row, field::ROLLING_IMPULSE)]);
        }
    }

    #[cfg(feature = "surfaces")]
    pub(super) fn read_rolling(&mut self, input: &mut Reader) -> Result<()> {
        for edge in self.contacts.graph.in_use() {
            self.contacts
                .rows
                .set(edge.row, field::ROLLING_IMPULSE, input.number()?);
        }
        Ok(())
    }

    /// That of each event that has one. A build without them writes none, and passes over them.
    pub(super) fn write_impacts(&self, out: &mut Writer) {
        #[cfg(feature = "impacts")]
        for event in self
            .contacts
            .events
            .iter()
            .filter(|it| it.kind == EventKind::TouchBegin)
        {
            let Impact {
                point,
                normal,
                speed,
            } = event.impact;
            out.numbers(&[point.x, point.y, normal.x, normal.y, speed]);
        }
    }

    pub(super) fn read_impacts(&mut self, input: &mut Reader) -> Result<()> {
        for event in self
            .contacts
            .events
            .iter_mut()
            .filter(|it| it.kind == EventKind::TouchBegin)
        {
            let impact = Impact {
                point: input.vector()?,
                normal: input.vector()?,
                speed: input.number()?,
            };
            #[cfg(feature = "impacts")]
            {
                event.impact = impact;
            }
        }
        Ok(())
    }

    /// Both formats store events in this way.
    pub(super) fn write_events(&self, out: &mut Writer) {
        out.words(&[self.contacts.events.len() as u32, self.delivered as u32]);
        for event in &self.contacts.events {
            out.choice(&EVENT_KINDS, event.kind);
            out.long(event.a.to_bits());
            out.long(event.b.to_bits());
        }
    }

    pub(super) fn read_events(&mut self, input: &mut Reader) -> Result<()> {
        let count = input.count()?;
        self.delivered = input.count()?;
        require(self.delivered <= count && (count == 0 || self.finder.is_on()))?;
        self.contacts.events.reserve_total(count)?;
        for _ in 0..count {
            let (kind, bodies) = (input.choice(&EVENT_KINDS)?, [input.long()?, input.long()?]);
            (self.contacts.events).push(Event::new(kind, bodies.map(Handle::from_bits)));
        }
        Ok(())
    }
}

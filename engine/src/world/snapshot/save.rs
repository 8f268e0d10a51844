//! Writing a snapshot.

use super::{BROAD_PHASES, EVENT_KINDS, MAGIC, OCCUPANTS, VERSION, checksum, lasting_fields};
use crate::base::sort;
use crate::bodies::layout::Group;
use crate::bodies::{Place, number};
use crate::{Settings, Solver, World};
use alloc::vec::Vec;

struct Writer(Vec<u8>);

impl Writer {
    fn words(&mut self, words: &[u32]) {
        words
            .iter()
            .for_each(|word| self.0.extend_from_slice(&word.to_le_bytes()));
    }

    fn numbers(&mut self, numbers: &[f32]) {
        numbers
            .iter()
            .for_each(|number| self.words(&[number.to_bits()]));
    }

    fn long(&mut self, long: u64) {
        self.words(&[long as u32, (long >> 32) as u32]);
    }

    fn choice<T: PartialEq>(&mut self, options: &[T], chosen: T) {
        self.words(&[options
            .iter()
            .take_while(|&option| *option != chosen)
            .count() as u32]);
    }

    fn settings(&mut self, settings: &Settings) {
        let Settings {
            gravity,
            hz,
            contact_margin,
            bounce_threshold,
            ..
        } = *settings;
        self.numbers(&[gravity.x, gravity.y, hz, contact_margin, bounce_threshold]);
        match settings.solver {
            Solver::Soft { substeps } => self.words(&[0, substeps.into()]),
            Solver::Impulse {
                velocity_iterations,
                position_iterations,
            } => self.words(&[1, velocity_iterations.into(), position_iterations.into()]),
        }
        self.choice(&BROAD_PHASES, settings.broadphase);
        self.words(&[settings.sleep.into(), settings.limits().is_some().into()]);
        if let Some(limits) = settings.limits() {
            self.words(&[
                limits.bodies,
                limits.contacts,
                limits.moving,
                limits.statics,
                limits.shapes,
            ]);
        }
    }
}

impl World {
    /// The world as bytes, from which [`World::load`] makes one that goes on bit for bit. User
    /// values and payloads are left out.
    pub fn save(&self) -> Vec<u8> {
        let mut out = Writer(MAGIC.to_vec());
        out.words(&[VERSION]);
        out.settings(&self.settings);
        out.long(self.steps);
        let (bodies, slots) = (&self.bodies, &self.bodies.slots);
        out.words(&[self.forces.into(), self.not_finite.into()]);
        out.words(
            &[slots.all.len(), bodies.moving.len, bodies.statics.len()].map(|count| count as u32),
        );
        for slot in &slots.all {
            out.words(&[slot.generation]);
            let place = Some(slot.place).filter(|&place| place != Place::NOWHERE);
            out.choice(&OCCUPANTS, place.map(|place| bodies.tag(place).kind));
            if let Some(place) = place {
                self.save_body(&mut out, place);
            }
        }
        let mut free: Vec<u32> = slots.free().collect();
        free.reverse();
        out.words(&[free.len() as u32]);
        out.words(&free);
        self.save_contacts(&mut out);
        out.words(&[self.contacts.events.len() as u32, self.delivered as u32]);
        for event in &self.contacts.events {
            out.choice(&EVENT_KINDS, event.kind);
            out.long(event.a.to_bits());
            out.long(event.b.to_bits());
        }
        out.long(checksum(&out.0));
        out.0
    }

    fn save_body(&self, out: &mut Writer, place: Place) {
        let bodies = &self.bodies;
        let (shape, filter) = (&bodies.hull(place).shape, bodies.filter(place));
        out.words(&[shape.vertices().len() as u32]);
        out.numbers(shape.radius().as_slice());
        shape
            .vertices()
            .iter()
            .for_each(|vertex| out.numbers(&[vertex.x, vertex.y]));
        out.words(&[filter.layer, filter.mask, bodies.tag(place).sensor.into()]);
        out.numbers(&bodies.group(Group::Material, place));
        out.numbers(&bodies.group(Group::Pose, place));
        if !place.is_static() {
            out.numbers(&bodies.group(Group::Mass, place)[2..]);
            out.numbers(&bodies.group(Group::Previous, place));
            out.numbers(&bodies.group(Group::Velocity, place)[..3]);
            out.numbers(&bodies.group(Group::Force, place)[..3]);
            out.numbers(&[bodies.moving.numbers[number::STILL][place.row()]]);
            out.words(&[bodies.is_awake(place).into()]);
        }
    }

    fn save_contacts(&self, out: &mut Writer) {
        let graph = &self.contacts.graph;
        let mut keys: Vec<u64> = graph.in_use().map(|edge| edge.key()).collect();
        sort(&mut keys);
        out.words(&[keys.len() as u32]);
        for edge in keys
            .into_iter()
            .filter_map(|key| graph.find(key))
            .map(|id| graph.edge(id))
        {
            out.words(&[edge.slots[0], edge.slots[1], edge.colour.into()]);
            for field in lasting_fields(edge.kind) {
                out.words(&[self.contacts.rows.word(edge.row, field)]);
            }
        }
    }
}

//! Overlaps with a sensor that begin and end within one step. No contact ever sees them.

use super::Mover;
use crate::base::event::{Event, EventKind};
use crate::base::memory::Pool;
use crate::base::sort;
use crate::collision;
use crate::collision::Kind;
use crate::contacts::Links;
use crate::geometry::cast::Arrival;
use crate::world::{StepReport, World};
use alloc::vec::Vec;

/// The crossings of one step. They are reported all together or not at all, so that the order in which
/// they are found decides nothing.
pub(super) struct Crossings {
    /// The sensor's slot in the high half, and the body's in the low. It is the contacts' scratch list.
    pairs: Vec<u64>,
    may_grow: bool,
    refused: u32,
}

impl Crossings {
    pub fn begin(world: &mut World) -> Self {
        let mut pairs = core::mem::take(&mut world.contacts.keys);
        pairs.clear();
        Self {
            pairs,
            may_grow: world.settings.limits().is_none(),
            refused: 0,
        }
    }

    /// `others` is as for [`World::first_impact`], and adds the moving sensors.
    pub fn find(&mut self, world: &World, mover: &Mover, others: Option<f32>) {
        if world.bodies.statics.sensors > 0 || world.bodies.tag(mover.place).sensor {
            self.find_among(world, mover, None);
        }
        if others.is_some() && world.finder.has_sensors {
            self.find_among(world, mover, others);
        }
    }

    fn find_among(&mut self, world: &World, mover: &Mover, others: Option<f32>) {
        let bodies = &world.bodies;
        let slot = bodies.tag(mover.place).slot;
        world.each_approach(mover, others, true, 1.0, &mut |approach| {
            let (_, pair) = collision::roles(bodies, approach.own, approach.other);
            let [sensor, visitor] = pair.map(|shape| bodies.tag(shape.place).slot);
            let overlaps_from = |from| approach.arrival(from, 0.0, 0.01 * approach.hull.thickness);
            // An overlap at the end is the next step's to report.
            if matches!(overlaps_from(0.0), Arrival::At(_))
                && matches!(overlaps_from(1.0), Arrival::Never)
                && !is_sensed(world, slot, [sensor, visitor])
            {
                self.add(u64::from(sensor) << 32 | u64::from(visitor));
            }
            1.0
        });
    }

    fn add(&mut self, pair: u64) {
        let len = self.pairs.len();
        if len < self.pairs.capacity()
            || (self.may_grow && self.pairs.reserve_total(len + 1).is_ok())
        {
            self.pairs.push(pair);
        } else {
            self.refused = self.refused.saturating_add(1);
        }
    }

    /// Adds a begin and an end for each, and gives the scratch list back.
    pub fn announce(mut self, world: &mut World, report: &mut StepReport) {
        sort(&mut self.pairs);
        self.pairs.dedup();
        let contacts = &mut world.contacts;
        let before = contacts.events.capacity();
        // Every contact must still be able to end.
        let needed = contacts.events.len() + 2 * self.pairs.len() + contacts.graph.len;
        let fits = match world.settings.limits() {
            _ if self.pairs.is_empty() || self.refused > 0 => false,
            Some(limits) => needed <= 3 * limits.contacts as usize,
            None => contacts.events.reserve_total(needed).is_ok(),
        };
        if fits {
            for &pair in &self.pairs {
                let bodies = [pair >> 32, pair].map(|slot| world.bodies.slots.handle(slot as u32));
                for kind in [EventKind::SensorBegin, EventKind::SensorEnd] {
                    contacts.events.push(Event::new(kind, bodies));
                }
            }
            world.delivered = contacts.events.len();
        } else {
            let refused = self.refused.saturating_add(self.pairs.len() as u32);
            report.refused_contacts = report.refused_contacts.saturating_add(refused);
        }
        report.grew |= contacts.events.capacity() != before;
        contacts.keys = self.pairs;
    }
}

/// Whether the overlap of two bodies has begun, and not ended.
fn is_sensed(world: &World, slot: u32, pair: [u32; 2]) -> bool {
    let (graph, mut links) = (&world.contacts.graph, Links::of(&world.bodies, slot));
    core::iter::from_fn(|| links.next(graph)).any(|(id, _)| {
        let edge = graph.edge(id);
        edge.kind == Kind::Sensor && edge.slots == pair
    })
}

//! The contacts in the graph of constraints.

use super::{Contacts, Edge, Links, field};
use crate::base::memory::NONE;
use crate::base::rows::Rows;
use crate::bodies::{Bodies, Place};
use crate::collision::Kind;
use crate::graph::colour::{ANCHORED, PAIRS, UNCOLOURED};
use crate::graph::{self, BORDER, Constraints, FIRST_ZONE_BUCKET, SENSOR_BUCKET, Schedule};
use alloc::vec::Vec;
use core::ops::Range;

impl Kind {
    pub fn colours(self) -> Range<u8> {
        match self {
            Self::Round | Self::Pair => PAIRS,
            Self::Anchored => ANCHORED,
            Self::Sensor => 0..0,
        }
    }
}

impl Constraints for Contacts {
    type Kind = Kind;
    type Length = field::Count;
    const COLOURS: Range<u8> = PAIRS.start..ANCHORED.end;
    const ID: usize = field::CONTACT;

    fn kinds(colour: u8) -> impl Iterator<Item = Kind> {
        let kinds: &[Kind] = if colour < PAIRS.end {
            &[Kind::Round, Kind::Pair]
        } else {
            &[Kind::Anchored]
        };
        kinds.iter().copied()
    }

    fn bucket(zone: usize, colour: u8, kind: Kind) -> usize {
        let within = match kind {
            Kind::Round => 2 * colour,
            Kind::Pair => 2 * colour + 1,
            Kind::Anchored | Kind::Sensor => PAIRS.end + colour,
        };
        FIRST_ZONE_BUCKET + zone * usize::from(PAIRS.end + ANCHORED.end) + usize::from(within)
    }

    fn moved_sides(kind: Kind) -> Range<usize> {
        kind.pushed_sides()
    }

    fn pools(&self) -> &[Rows<field::Count>] {
        core::slice::from_ref(&self.rows)
    }

    fn pool_of(_: Kind) -> usize {
        0
    }

    fn parts(
        &mut self,
    ) -> (
        &mut [Rows<field::Count>],
        &mut Schedule<Kind>,
        &mut Vec<u64>,
    ) {
        (
            core::slice::from_mut(&mut self.rows),
            &mut self.schedule,
            &mut self.keys,
        )
    }

    fn schedule(&self) -> &Schedule<Kind> {
        &self.schedule
    }

    fn count(&self) -> usize {
        self.graph.len
    }

    fn locate(&self, id: u32) -> (u32, Kind, u8) {
        let edge = self.graph.edge(id);
        (edge.row, edge.kind, edge.colour)
    }

    fn places(&self, bodies: &Bodies, id: u32) -> [Place; 2] {
        self.graph
            .edge(id)
            .slots
            .map(|slot| bodies.slots.place(slot))
    }

    fn key(&self, id: u32) -> u64 {
        self.graph.key(id)
    }

    fn find(&self, key: u64) -> Option<u32> {
        self.graph.find(key)
    }

    fn move_row(&mut self, id: u32, bucket: usize) {
        let old = self.graph.edge(id).row;
        self.graph.edges[id as usize].row = self.rows.add_copy(old, bucket);
        self.remove_row(old);
    }
}

impl Contacts {
    /// Brings the schedule up to date with the rows.
    pub fn plan(&mut self) {
        if graph::plan(self) {
            (self.rows).schedule(SENSOR_BUCKET, Kind::Sensor, &mut self.schedule.spans);
        }
    }

    /// Chooses the zone of a new, coloured contact. If that is the border, what follows it goes too.
    pub(super) fn admit(&mut self, bodies: &Bodies, edge: &Edge) -> usize {
        if self.schedule.regions.count() == 0 {
            return BORDER;
        }
        self.schedule.regions.untidy = true;
        let slots = [edge.slots[edge.kind.pushed_sides().start], edge.slots[1]];
        let rows = slots.map(|slot| bodies.slots.place(slot).row());
        let zone = self.schedule.regions.zone_for(rows, edge.colour);
        if zone == BORDER {
            for slot in slots {
                self.spread_border(bodies, slot, edge.colour);
            }
        }
        zone
    }

    /// Moves a body's contacts of later colours to the border, and so on from their other bodies.
    /// Each level of the recursion has a later colour.
    fn spread_border(&mut self, bodies: &Bodies, slot: u32, colour: u8) {
        let row = bodies.slots.place(slot).row();
        if !self.schedule.regions.put_on_border(row, colour) {
            return;
        }
        let mut links = Links::of(bodies, slot);
        while let Some((id, side)) = links.next(&self.graph) {
            let edge = *self.graph.edge(id);
            // One that has no row yet is still to be admitted.
            if edge.row == NONE || !(colour + 1..UNCOLOURED).contains(&edge.colour) {
                continue;
            }
            let border = Self::bucket(BORDER, edge.colour, edge.kind);
            if self.rows.bucket_of(edge.row) != border {
                self.move_row(id, border);
                if edge.kind != Kind::Anchored {
                    self.spread_border(bodies, edge.slots[1 - side], edge.colour);
                }
            }
        }
    }
}

//! Cuts the bodies into regions of even work, and puts each contact into its region or on the border.

use super::Span;
use super::colour::{COLOURS, bucket};
use super::regions::BORDER;
use super::{Contacts, Edge, Links, field};
use crate::base::lanes::MAX_WIDTH;
use crate::base::memory::NONE;
use crate::bodies::Bodies;
use crate::collision::Kind;

/// The border is serial and grows with the number of regions, so `n` regions pay only from `n²`
/// times this many contacts.
const CONTACTS_FOR_A_REGION: usize = 700;

/// Regions are cut where a cache line ends in every layout.
const RUN: usize = 16;

/// The slices of the table over which the work is weighed.
const BINS: usize = 256;

/// A body costs about this share of a contact.
const BODIES_IN_A_CONTACT: usize = 4;

impl Contacts {
    /// Cuts the table anew if the regions' work has become uneven, or their number wrong.
    pub fn balance(&mut self, awake: usize) {
        let spans = self.schedule.coloured();
        let contacts = spans.len() * MAX_WIDTH;
        if self.regions.count == 0 && contacts < 4 * CONTACTS_FOR_A_REGION {
            return;
        }
        let worth = |contacts: usize| {
            (contacts / CONTACTS_FOR_A_REGION)
                .isqrt()
                .min(self.regions.most)
        };
        let count = self
            .regions
            .count
            .clamp(worth(contacts), worth(contacts + contacts / 4));
        let count = if count > 1 { count } else { 0 };
        if count == self.regions.count {
            let work = |region| {
                self.schedule.region(region).len() * MAX_WIDTH
                    + self.regions.rows(region, awake).len() / BODIES_IN_A_CONTACT
            };
            let (most, all) = (0..count)
                .map(work)
                .fold((0, 0), |(most, all), work| (work.max(most), all + work));
            if most * count <= all + all / 16 {
                return;
            }
        }
        let bin = awake.div_ceil(BINS).next_multiple_of(RUN).max(RUN);
        let mut work = [0; BINS];
        work[..awake / bin].fill(bin / BODIES_IN_A_CONTACT);
        for row in spans.iter().flat_map(|span| span.rows()) {
            work[(self.rows.word(row, field::B) as usize / bin).min(BINS - 1)] += 1;
        }
        let (all, mut before, mut bins) = (work.iter().sum::<usize>(), 0, 0);
        for region in 0..count {
            while bins < BINS && before + work[bins] / 2 < all * region / count {
                before += work[bins];
                bins += 1;
            }
            self.regions.starts[region] = bins * bin;
        }
        (self.regions.count, self.regions.unsorted, self.rows.changed) = (count, true, true);
    }

    /// Chooses the zone of a new, coloured contact. If that is the border, what follows it goes too.
    pub(super) fn admit(&mut self, bodies: &Bodies, edge: &Edge) -> usize {
        if self.regions.count() == 0 {
            return BORDER;
        }
        self.regions.untidy = true;
        let slots = [edge.slots[edge.kind.pushed_sides().start], edge.slots[1]];
        let rows = slots.map(|slot| bodies.slots.place(slot).row());
        let zone = self.regions.zone_for(rows, edge.colour);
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
        if !self.regions.put_on_border(row, colour) {
            return;
        }
        let mut links = Links::of(bodies, slot);
        while let Some((id, side)) = links.next(&self.graph) {
            let edge = *self.graph.edge(id);
            // One that has no row yet is still to be admitted.
            if edge.row == NONE || !(colour + 1..COLOURS).contains(&edge.colour) {
                continue;
            }
            let border = bucket(BORDER, edge.colour, edge.kind);
            if self.rows.bucket_of(edge.row) != border {
                self.move_row(id, border);
                if edge.kind != Kind::Anchored {
                    self.spread_border(bodies, edge.slots[1 - side], edge.colour);
                }
            }
        }
    }

    /// Moves every coloured row that is in the wrong zone.
    pub(super) fn sort_into_zones(&mut self) {
        self.regions.untidy = false;
        if self.regions.count() == 0
            && self.schedule.coloured().len() == self.schedule.border().len()
        {
            return;
        }
        for row in self.regions.border_rows.drain(..) {
            self.regions.border_colours[row as usize] = 0;
        }
        self.keys.clear();
        for colour in 0..COLOURS {
            for zone in 0..=self.regions.most {
                Kind::of_colour(colour)
                    .iter()
                    .for_each(|&kind| self.list_misplaced(zone, colour, kind));
            }
        }
        for index in 0..self.keys.len() {
            let (bucket, id) = (self.keys[index] >> 32, self.keys[index] as u32);
            self.move_row(id, bucket as usize);
        }
    }

    /// Lists the rows of one bucket that belong in another, as that bucket and the contact.
    fn list_misplaced(&mut self, zone: usize, colour: u8, kind: Kind) {
        let own = if zone == BORDER {
            0..0
        } else {
            self.regions.rows(zone - 1, usize::MAX)
        };
        for Span {
            block, end: len, ..
        } in self.rows.spans_of(bucket(zone, colour, kind), kind)
        {
            let words = self.rows.block(block);
            let (firsts, seconds) = (&words[kind.pushed_sides().start], &words[field::B]);
            for lane in 0..usize::from(len) {
                let (a, b) = (firsts[lane] as usize, seconds[lane] as usize);
                let follows = self.regions.border_colours[a] | self.regions.border_colours[b] != 0;
                if !follows & own.contains(&a) & own.contains(&b) {
                    continue;
                }
                let wanted = self.regions.zone_for([a, b], colour);
                if wanted == BORDER {
                    self.regions.put_on_border(a, colour);
                    self.regions.put_on_border(b, colour);
                }
                if wanted != zone {
                    self.keys.push(
                        (bucket(wanted, colour, kind) as u64) << 32
                            | u64::from(words[field::CONTACT][lane]),
                    );
                }
            }
        }
    }
}

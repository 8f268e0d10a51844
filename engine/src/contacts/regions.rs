//! How threads share the contacts.
//!
//! Each thread owns a run of the body table, its region, and solves all colours of the contacts
//! inside it without waiting for anyone. A contact that joins two regions belongs to the border,
//! and so does one that follows a border contact, in colour, on either of its bodies. The border is
//! solved afterwards. Every body thus meets its contacts in colour order, as on one thread, and a
//! pass needs one pair of the threads instead of one for each colour. That matters because a
//! cache line can take a quarter of a microsecond to cross between cores.

use super::colour::{COLOURS, bucket};
use super::{Contacts, Edge, Links, field};
use crate::base::error::OutOfMemory;
use crate::base::lanes::MAX_WIDTH;
use crate::base::memory::{Column, NONE, Pool};
use crate::base::tape::{Checkpointed, Tape};
use crate::bodies::Bodies;
use crate::collision::Kind;
use alloc::vec::Vec;
use core::ops::Range;

pub(super) const MAX_REGIONS: usize = if cfg!(feature = "std") { 16 } else { 0 };
/// The zone of the border, which on one thread is everything. Region `i` is zone `i + 1`.
pub(super) const BORDER: usize = 0;
/// The border is serial and grows with the number of regions, so `n` regions pay only from `n²`
/// times this many contacts.
const CONTACTS_FOR_A_REGION: usize = 700;
/// Regions are cut where a cache line ends in every layout.
const RUN: usize = 16;
/// The slices of the table over which the work is weighed.
const BINS: usize = 256;
/// A body costs about this share of a contact.
const BODIES_IN_A_CONTACT: usize = 4;

#[derive(Default)]
pub(crate) struct Regions {
    most: usize,
    /// 0 while the world is not worth dividing, and never 1.
    count: usize,
    /// The first row of each region.
    starts: [usize; MAX_REGIONS + 1],
    /// For each body, how many of the last colours belong to the border.
    border_colours: Column<u8>,
    /// The rows of the bodies that have any.
    pub border_rows: Vec<u32>,
    /// Whether a contact may be in a region when it must not be.
    pub unsorted: bool,
    /// Whether one may be on the border when it need not be, which only costs time.
    pub untidy: bool,
}

impl Regions {
    pub fn for_threads(threads: usize) -> Self {
        Self {
            most: if threads > 1 {
                threads.clamp(0, MAX_REGIONS)
            } else {
                0
            },
            ..Self::default()
        }
    }

    pub fn most(&self) -> usize {
        if MAX_REGIONS == 0 { 0 } else { self.most }
    }

    pub fn count(&self) -> usize {
        if MAX_REGIONS == 0 { 0 } else { self.count }
    }

    pub fn reserve_total(&mut self, bodies: usize) -> Result<(), OutOfMemory> {
        if self.most() > 0 {
            self.border_rows.reserve_total(bodies)?;
            self.border_colours.lengthen(bodies)
        } else {
            Ok(())
        }
    }

    pub fn rows(&self, region: usize, awake: usize) -> Range<usize> {
        let start = |region: usize| {
            if region < self.count {
                self.starts[region].min(awake)
            } else {
                awake
            }
        };
        start(region)..start(region + 1)
    }

    pub fn zone_of(&self, row: usize) -> usize {
        self.starts[..self.count()]
            .iter()
            .filter(|&&start| start <= row)
            .count()
    }

    pub fn bytes(&self) -> usize {
        self.border_colours.bytes() + self.border_rows.bytes()
    }

    pub(super) fn is_on_border(&self, row: usize, colour: u8) -> bool {
        self.border_colours[row] >= COLOURS - colour
    }

    /// Gives a body's colours from this one on to the border. Returns whether that is news.
    fn put_on_border(&mut self, row: usize, colour: u8) -> bool {
        let before = self.border_colours[row];
        if before == 0 {
            self.border_rows.push(row as u32);
        }
        self.border_colours[row] = before.max(COLOURS - colour);
        before < COLOURS - colour
    }

    /// The zone of a contact that pushes the bodies in these rows, which may be one.
    fn zone_for(&self, [a, b]: [usize; 2], colour: u8) -> usize {
        let home = self.zone_of(b);
        if self.is_on_border(a, colour) || self.is_on_border(b, colour) || home != self.zone_of(a) {
            BORDER
        } else {
            home
        }
    }
}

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
        for (block, len) in self.rows.blocks_of(bucket(zone, colour, kind)) {
            let words = &self.rows.blocks[block as usize].0;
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

impl Checkpointed for Regions {
    fn copy(&mut self, tape: &mut Tape) {
        let Self {
            count,
            starts,
            border_colours,
            border_rows,
            unsorted,
            untidy,
            most: _,
        } = self;
        tape.count(count);
        tape.value(starts);
        tape.all(border_colours, 0);
        tape.list(border_rows);
        tape.value(unsorted);
        tape.value(untidy);
    }
}

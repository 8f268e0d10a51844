//! Which awake bodies have a contact already, by row.
//!
//! In a pile the grid finds every contact again in each step. Asking the graph costs two misses of
//! the cache for each; this table is small enough to stay in it, and one pass over the rows fills it.

use crate::base::error::OutOfMemory;
use crate::base::lanes::MAX_WIDTH;
use crate::base::memory::Column;
use crate::base::workers::Workers;
use crate::bodies::Bodies;
use crate::contacts::{Contacts, field};
use crate::graph::BORDER;

/// With fewer contacts than this the graph stays in the cache too.
const FEWEST_CONTACTS: usize = 1024;

#[derive(Default)]
pub(in crate::broadphase) struct Partners {
    /// For each row, up to eight later rows in 16 bits each. No later row is 0.
    later: Column<u128>,
    /// How many rows it knows of; 0 while it is not in use.
    rows: usize,
}

impl Partners {
    pub fn reserve_total(&mut self, bodies: usize, contacts: usize) -> Result<(), OutOfMemory> {
        let pays = MAX_WIDTH > 1 && contacts >= FEWEST_CONTACTS;
        self.later
            .lengthen(if pays { bodies.min(1 << 16) } else { 0 })
    }

    pub fn begin(&mut self, bodies: &Bodies, contacts: &Contacts, workers: &mut Workers) {
        let (awake, count) = (bodies.moving.awake, contacts.graph.len);
        let pays = MAX_WIDTH > 1
            && count >= FEWEST_CONTACTS.max(awake / 2)
            && awake <= 1 << 16
            && self.reserve_total(bodies.moving.capacity, count).is_ok();
        self.rows = if pays { awake } else { 0 };
        if !pays {
            return;
        }
        let (later, regions) = (&mut self.later[..awake], &contacts.schedule.regions);
        regions.share_rows(workers, awake, (later, |row| row), |zone, rows, later| {
            later.fill(0);
            note(bodies, contacts, zone, rows.start, later);
        });
        if regions.count() > 0 {
            note(bodies, contacts, BORDER, 0, later);
        }
    }

    pub fn is_in_use(&self) -> bool {
        MAX_WIDTH > 1 && self.rows > 0
    }

    /// True only if two different entries have a contact, and for nearly all that do.
    #[inline(always)]
    pub fn surely_has(&self, a: usize, b: usize) -> bool {
        const ONES: u64 = 0x0001_0001_0001_0001;
        let Some(&later) = self.later.get(a.min(b)).filter(|_| a.max(b) < self.rows) else {
            return false;
        };
        let wanted = a.max(b) as u64 * ONES;
        // Only a field of zeros borrows without having had its top bit.
        let zeros = |fields: u64| fields.wrapping_sub(ONES) & !fields & ONES << 15;
        zeros(later as u64 ^ wanted) | zeros((later >> 64) as u64 ^ wanted) != 0
    }

    pub fn bytes(&self) -> usize {
        self.later.bytes()
    }
}

/// Notes a zone's contacts in the entries of the rows from `first` on. An edit may have put one's bodies
/// elsewhere, and then it is left out.
fn note(bodies: &Bodies, contacts: &Contacts, zone: usize, first: usize, later: &mut [u128]) {
    let (compounds, tags) = (bodies.pieces.any(), &*bodies.moving_columns().tags);
    contacts.each_block_of_pairs(zone, &mut |block, len| {
        for (&a, &b) in block[field::A].iter().zip(&block[field::B]).take(len) {
            // A compound may have more to find, whatever contacts it has.
            let is_plain =
                !compounds || !(tags[a as usize].is_compound() | tags[b as usize].is_compound());
            if is_plain && let Some(entry) = later.get_mut((a.min(b) as usize).wrapping_sub(first))
            {
                *entry = *entry << 16 | u128::from(a.max(b));
            }
        }
    });
}

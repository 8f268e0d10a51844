//! The order in which the awake joints are solved.

use super::class::{IDLE_BUCKET, OVERFLOW_BUCKET};
use super::{COLOURS, Class, Joints, field, place_of};
use crate::base::lanes::MAX_WIDTH;
use crate::base::sort;
use crate::bodies::Bodies;
use alloc::vec::Vec;

/// Adjacent rows of one block.
#[derive(Clone, Copy)]
pub(crate) struct Span {
    pub first: u32,
    pub len: u8,
    pub class: Class,
}

#[derive(Default)]
pub(crate) struct Schedule {
    pub(super) spans: Vec<Span>,
    /// Where each colour's spans begin, and then those of the overflow.
    starts: [u32; COLOURS as usize + 1],
    /// Whether a row has come, gone or moved since it was made.
    pub stale: bool,
}

impl Schedule {
    pub fn len(&self) -> usize {
        self.spans.len()
    }

    /// For each colour, spans that start at their block's first row.
    pub fn colours(&self) -> impl Iterator<Item = &[Span]> {
        let ranges = self.starts.windows(2).filter(|ends| ends[0] < ends[1]);
        ranges.map(|ends| &self.spans[ends[0] as usize..ends[1] as usize])
    }

    /// One span for each joint without a colour, in the order of slots. They are solved one at a time.
    pub fn overflow(&self) -> &[Span] {
        &self.spans[self.starts[usize::from(COLOURS)] as usize..]
    }
}

fn rows_of(block: u32, len: u8) -> core::ops::Range<u32> {
    let first = block * MAX_WIDTH as u32;
    first..first + u32::from(len)
}

impl Joints {
    /// Brings the schedule up to date with the rows.
    pub fn plan(&mut self, bodies: &Bodies) {
        if !core::mem::take(&mut self.schedule.stale) {
            return;
        }
        let Schedule { spans, starts, .. } = &mut self.schedule;
        spans.clear();
        for colour in 0..COLOURS {
            for class in Class::all() {
                let (start, buckets) = (spans.len(), &self.pools[class.family.pool()].buckets);
                for (block, len) in buckets.blocks_of(class.bucket(colour)) {
                    let first = rows_of(block, len).start;
                    spans.push(Span { first, len, class });
                }
                // Oldest first, which is upwards in memory for blocks that were made together.
                spans[start..].reverse();
            }
            starts[usize::from(colour) + 1] = spans.len() as u32;
        }
        self.keys.clear();
        for rows in &self.pools {
            for (block, len) in rows.buckets.blocks_of(OVERFLOW_BUCKET) {
                for row in rows_of(block, len) {
                    self.keys.push(rows.word(row, field::JOINT).into());
                }
            }
        }
        sort(&mut self.keys);
        for &slot in &self.keys {
            let (first, class) = (
                self.slots.place(slot as u32).0,
                self.all[slot as usize].class,
            );
            spans.push(Span {
                first,
                len: 1,
                class,
            });
        }
        if cfg!(debug_assertions) {
            self.validate(bodies);
        }
    }

    /// Checks what the kernels' `unsafe` code assumes: that every awake joint is scheduled, that its
    /// row names its bodies, and that no two joints of one colour move the same body.
    fn validate(&self, bodies: &Bodies) {
        let idle = self
            .pools
            .iter()
            .flat_map(|rows| rows.buckets.blocks_of(IDLE_BUCKET));
        let lengths = self.schedule.spans.iter().map(|span| span.len);
        let counted = lengths.chain(idle.map(|(_, len)| len)).map(usize::from);
        assert_eq!(counted.sum::<usize>(), self.len());
        for span in &self.schedule.spans {
            let rows = &self.pools[span.class.family.pool()];
            for row in span.first..span.first + u32::from(span.len) {
                let slot = rows.word(row, field::JOINT);
                let joint = &self.all[slot as usize];
                assert!(self.slots.place(slot).0 == row && joint.class == span.class);
                assert_eq!(rows.buckets.bucket_of(row), self.bucket_for(bodies, slot));
                for (side, body) in joint.bodies.into_iter().enumerate() {
                    assert_eq!(
                        rows.word(row, field::PLACES + side),
                        place_of(bodies, body).0
                    );
                }
                for body in joint.dynamic_bodies().filter(|_| joint.colour < COLOURS) {
                    let mut link = self.first_link(body);
                    let others = core::iter::from_fn(|| self.next(&mut link));
                    let alike = others
                        .filter(|&(other, _)| self.all[other as usize].colour == joint.colour);
                    assert_eq!(alike.count(), 1, "two joints of one colour share a body");
                }
            }
        }
    }
}

//! Makes the schedule, and checks it.

use super::class::{IDLE_BUCKET, OVERFLOW_BUCKET};
use super::schedule::{Schedule, Span};
use super::{COLOURS, Class, Joints, field, place_of};
use crate::base::lanes::MAX_WIDTH;
use crate::base::sort;
use crate::bodies::Bodies;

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

//! Makes the schedule, and checks it.

use super::class::{IDLE_BUCKET, OVERFLOW_BUCKET};
use super::schedule::{Schedule, Span};
use super::{COLOURS, Class, Joints, field, place_of};

use crate::base::sort;
use crate::bodies::Bodies;

impl Joints {
    /// Brings the schedule up to date with the rows.
    pub fn plan(&mut self, bodies: &Bodies) {
        if !self.pools.iter().any(|rows| rows.changed) {
            return;
        }
        self.pools.iter_mut().for_each(|rows| rows.changed = false);
        let Schedule { spans, starts, .. } = &mut self.schedule;
        spans.clear();
        for colour in 0..COLOURS {
            for class in Class::all() {
                self.pools[class.family.pool()].schedule(class.bucket(colour), class, spans);
            }
            starts[usize::from(colour) + 1] = spans.len() as u32;
        }
        self.keys.clear();
        for rows in &self.pools {
            for span in rows.spans_of(OVERFLOW_BUCKET, ()) {
                for row in span.rows() {
                    self.keys.push(rows.word(row, field::JOINT).into());
                }
            }
        }
        sort(&mut self.keys);
        for &slot in &self.keys {
            spans.push(Span::single(
                self.slots.place(slot as u32).0,
                self.all[slot as usize].class,
            ));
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
            .flat_map(|rows| rows.spans_of(IDLE_BUCKET, ()));
        let lengths = self.schedule.spans.iter().map(|span| span.rows().len());
        let counted = lengths.chain(idle.map(|span| span.rows().len()));
        assert_eq!(counted.sum::<usize>(), self.len());
        for span in &self.schedule.spans {
            let rows = &self.pools[span.kind.family.pool()];
            for row in span.rows() {
                let slot = rows.word(row, field::JOINT);
                let joint = &self.all[slot as usize];
                assert!(self.slots.place(slot).0 == row && joint.class == span.kind);
                assert_eq!(rows.bucket_of(row), self.bucket_for(bodies, slot));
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

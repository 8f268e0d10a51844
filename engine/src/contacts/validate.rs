//! Checks what the kernels' `unsafe` code assumes of the schedule. Only debug builds call it, and it
//! allocates nothing.

use super::colour::{SLEEPING_BUCKET, UNCOLOURED};
use super::{Contacts, Edge, Span, field};
use crate::base::lanes::MAX_WIDTH;
use crate::bodies::Bodies;

impl Contacts {
    /// Panics unless every awake contact is scheduled, no two lanes or threads write one body, and
    /// each body meets its contacts in the order of their colours.
    pub fn validate_schedule(&self, bodies: &Bodies) {
        let (schedule, regions) = (&self.schedule, &self.regions);
        if self.graph.len == 0 {
            return assert!(schedule.spans.is_empty());
        }
        let sleeping = self
            .rows
            .spans_of(SLEEPING_BUCKET, ())
            .map(|span| span.rows().len());
        let scheduled = schedule.spans.iter().map(|span| span.rows().len());
        assert_eq!(scheduled.chain(sleeping).sum::<usize>(), self.graph.len);
        for region in 0..regions.count() {
            let own = regions.rows(region, bodies.moving.awake);
            assert!(own.start.is_multiple_of(MAX_WIDTH) || own.is_empty());
            self.validate_blocks(bodies, schedule.region(region), &|row, colour| {
                own.contains(&row) && !regions.is_on_border(row, colour)
            });
        }
        self.validate_blocks(bodies, schedule.border(), &|row, colour| {
            regions.count() == 0 || regions.is_on_border(row, colour)
        });
        let mut last_key = None;
        for span in schedule.overflow() {
            let edge = self.validated_edge(bodies, *span, span.rows().start);
            assert!(span.rows().len() == 1 && edge.colour == UNCOLOURED);
            let key = self.graph.key(self.rows.word(edge.row, field::CONTACT));
            assert!(last_key.replace(key) < Some(key));
        }
    }

    /// `belongs` says whether a contact of a colour may push the body in a row from these spans.
    fn validate_blocks(
        &self,
        bodies: &Bodies,
        spans: &[Span],
        belongs: &dyn Fn(usize, u8) -> bool,
    ) {
        let mut last_colour = 0;
        for span in spans {
            let (mut pushed, mut count) = ([0; 2 * MAX_WIDTH], 0);
            for row in span.rows() {
                let edge = self.validated_edge(bodies, *span, row);
                assert!((last_colour..UNCOLOURED).contains(&edge.colour));
                last_colour = edge.colour;
                for side in edge.kind.pushed_sides() {
                    let body = self.rows.word(row, field::A + side) as usize;
                    assert!(belongs(body, edge.colour), "a contact is in the wrong zone");
                    assert!(!pushed[..count].contains(&body), "two lanes share a body");
                    pushed[count] = body;
                    count += 1;
                }
            }
            assert_eq!(span.first, 0);
            for places in &self.rows.block(span.block)[field::A..=field::B] {
                let padding = &places[usize::from(span.end) - 1..];
                assert!(padding.iter().all(|&place| place == padding[0]));
            }
        }
    }

    fn validated_edge(&self, bodies: &Bodies, span: Span, row: u32) -> &Edge {
        let edge = self.graph.edge(self.rows.word(row, field::CONTACT));
        assert!(edge.row == row && edge.kind == span.kind);
        let places = edge.slots.map(|slot| bodies.slots.place(slot));
        let named = [field::A, field::B].map(|side| self.rows.word(row, side));
        assert!(
            named == places.map(|place| place.0),
            "a row names other bodies than its contact"
        );
        assert!(
            edge.kind
                .pushed_sides()
                .all(|side| bodies.is_awake(places[side]))
        );
        edge
    }
}

//! Checks what the kernels' `unsafe` code assumes of a schedule. Only debug builds call it, and it
//! allocates nothing.

use super::colour::UNCOLOURED;
use super::constraint::{Constraints, IDLE_BUCKET};
use crate::base::lanes::MAX_WIDTH;
use crate::base::rows::Span;
use crate::bodies::Bodies;

/// Panics unless every awake row is scheduled, no two lanes or threads write one body, and each body
/// meets its constraints in the order of their colours.
pub(crate) fn validate<C: Constraints>(all: &C, bodies: &Bodies) {
    let (schedule, regions) = (all.schedule(), &all.schedule().regions);
    let idle = all
        .pools()
        .iter()
        .flat_map(|rows| rows.spans_of(IDLE_BUCKET, ()));
    let scheduled = schedule.spans.iter().map(|span| span.rows().len());
    assert_eq!(
        scheduled
            .chain(idle.map(|span| span.rows().len()))
            .sum::<usize>(),
        all.count()
    );
    for region in 0..regions.count() {
        let own = regions.rows(region, bodies.moving.awake);
        assert!(own.start.is_multiple_of(MAX_WIDTH) || own.is_empty());
        validate_blocks(all, bodies, schedule.region(region), &|row, colour| {
            own.contains(&row) && !regions.is_on_border(row, colour)
        });
    }
    validate_blocks(all, bodies, schedule.border(), &|row, colour| {
        regions.count() == 0 || regions.is_on_border(row, colour)
    });
    let mut last_key = None;
    for &span in schedule.overflow() {
        let (id, colour) = validate_row(all, bodies, span, span.rows().start);
        assert!(span.rows().len() == 1 && colour == UNCOLOURED);
        assert!(last_key.replace(all.key(id)) < Some(all.key(id)));
    }
}

/// `belongs` says whether a constraint of a colour may move the body in a row from these spans.
fn validate_blocks<C: Constraints>(
    all: &C,
    bodies: &Bodies,
    spans: &[Span<C::Kind>],
    belongs: &dyn Fn(usize, u8) -> bool,
) {
    let mut last_colour = 0;
    for &span in spans {
        let (rows, mut moved, mut count) =
            (&all.pools()[C::pool_of(span.kind)], [0; 2 * MAX_WIDTH], 0);
        for row in span.rows() {
            let (_, colour) = validate_row(all, bodies, span, row);
            assert!((last_colour..UNCOLOURED).contains(&colour));
            last_colour = colour;
            for side in C::moved_sides(span.kind) {
                let body = rows.word(row, side) as usize;
                assert!(belongs(body, colour), "a row is in the wrong zone");
                assert!(bodies.moving.colours[body] & 1 << colour != 0);
                assert!(!moved[..count].contains(&body), "two lanes share a body");
                moved[count] = body;
                count += 1;
            }
        }
        assert_eq!(span.first, 0);
        for places in &rows.block(span.block)[..2] {
            let padding = &places[usize::from(span.end) - 1..];
            assert!(padding.iter().all(|&place| place == padding[0]));
        }
    }
}

/// Returns its constraint, and the colour of that.
fn validate_row<C: Constraints>(
    all: &C,
    bodies: &Bodies,
    span: Span<C::Kind>,
    row: u32,
) -> (u32, u8) {
    let rows = &all.pools()[C::pool_of(span.kind)];
    let id = rows.word(row, C::ID);
    let ((own, kind, colour), places) = (all.locate(id), all.places(bodies, id));
    assert!(own == row && kind == span.kind);
    assert!(
        [0, 1].map(|side| rows.word(row, side)) == places.map(|place| place.0),
        "a row names other bodies than its constraint"
    );
    assert!(C::moved_sides(kind).all(|side| bodies.is_awake(places[side])));
    (id, colour)
}

//! Cuts the bodies into regions of even work.

use super::constraint::Constraints;
use super::regions::MAX_REGIONS;
use crate::base::lanes::MAX_WIDTH;

/// The border is serial and grows with the number of regions, so `n` regions pay only from `n²`
/// times this many rows.
const ROWS_FOR_A_REGION: usize = 700;

/// Regions are cut where a cache line ends in every layout.
const RUN: usize = 16;

/// The slices of the table over which the work is weighed.
const BINS: usize = 256;

/// A body costs about this share of a row.
const BODIES_IN_A_ROW: usize = 4;

/// Cuts the table anew if the regions' work has become uneven, or their number wrong. Both schedules must be
/// up to date, and may then no longer be.
pub(crate) fn balance(
    contacts: &mut impl Constraints,
    joints: &mut impl Constraints,
    awake: usize,
) {
    let (first, second) = (contacts.schedule(), joints.schedule());
    let rows = (first.coloured().len() + second.coloured().len()) * MAX_WIDTH;
    let regions = &first.regions;
    if regions.count == 0 && rows < 4 * ROWS_FOR_A_REGION {
        return;
    }
    let worth = |rows: usize| (rows / ROWS_FOR_A_REGION).isqrt().min(regions.most);
    let count = regions.count.clamp(worth(rows), worth(rows + rows / 4));
    let count = if count > 1 { count } else { 0 };
    if count == regions.count {
        let work = |region| {
            (first.region(region).len() + second.region(region).len()) * MAX_WIDTH
                + regions.rows(region, awake).len() / BODIES_IN_A_ROW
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
    work[..awake / bin].fill(bin / BODIES_IN_A_ROW);
    weigh(contacts, bin, &mut work);
    weigh(joints, bin, &mut work);
    let (all, mut before, mut bins) = (work.iter().sum::<usize>(), 0, 0);
    let mut starts = [0; MAX_REGIONS + 1];
    for (region, start) in starts.iter_mut().enumerate().take(count) {
        while bins < BINS && before + work[bins] / 2 < all * region / count {
            before += work[bins];
            bins += 1;
        }
        *start = bins * bin;
    }
    cut(contacts, count, starts);
    cut(joints, count, starts);
}

fn weigh<C: Constraints>(all: &C, bin: usize, work: &mut [usize; BINS]) {
    for span in all.schedule().coloured() {
        let rows = &all.pools()[C::pool_of(span.kind)];
        let side = C::moved_sides(span.kind).end - 1;
        for row in span.rows() {
            work[(rows.word(row, side) as usize / bin).min(BINS - 1)] += 1;
        }
    }
}

fn cut(all: &mut impl Constraints, count: usize, starts: [usize; MAX_REGIONS + 1]) {
    let (pools, schedule, _) = all.parts();
    let regions = &mut schedule.regions;
    (
        regions.count,
        regions.starts,
        regions.unsorted,
        pools[0].changed,
    ) = (count, starts, true, true);
}

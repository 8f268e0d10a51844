//! Puts each row into its region or on the border, and makes the schedule.

use super::constraint::{Constraints, OVERFLOW_BUCKET};
use super::regions::BORDER;
use crate::base::rows::Span;
use crate::base::sort;

/// Brings the schedule up to date with the rows, but for the sensors. Returns whether it had to.
pub(crate) fn plan<C: Constraints>(all: &mut C) -> bool {
    let regions = &mut all.parts().1.regions;
    if regions.most() > 0 && core::mem::take(&mut regions.unsorted) {
        sort_into_zones(all);
    }
    let (pools, schedule, _) = all.parts();
    if !pools.iter().any(|rows| rows.changed) {
        return false;
    }
    pools.iter_mut().for_each(|rows| rows.changed = false);
    schedule.spans.clear();
    for zone in (1..=schedule.regions.count()).chain([BORDER]) {
        schedule.border_start = schedule.spans.len();
        for colour in C::COLOURS {
            for kind in C::kinds(colour) {
                pools[C::pool_of(kind)].schedule(
                    C::bucket(zone, colour, kind),
                    kind,
                    &mut schedule.spans,
                );
            }
        }
        if zone != BORDER {
            schedule.region_starts[zone] = schedule.spans.len();
        }
    }
    schedule.overflow_start = schedule.spans.len();
    plan_overflow(all);
    let schedule = all.parts().1;
    schedule.sensor_start = schedule.spans.len();
    true
}

fn plan_overflow<C: Constraints>(all: &mut C) {
    let mut keys = core::mem::take(all.parts().2);
    keys.clear();
    for rows in all.pools() {
        for span in rows.spans_of(OVERFLOW_BUCKET, ()) {
            span.rows()
                .for_each(|row| keys.push(all.key(rows.word(row, C::ID))));
        }
    }
    sort(&mut keys);
    for &key in &keys {
        if let Some((row, kind, _)) = all.find(key).map(|id| all.locate(id)) {
            all.parts().1.spans.push(Span::single(row, kind));
        }
    }
    *all.parts().2 = keys;
}

/// Moves every coloured row that is in the wrong zone.
fn sort_into_zones<C: Constraints>(all: &mut C) {
    let (_, schedule, keys) = all.parts();
    schedule.regions.untidy = false;
    if schedule.regions.count() == 0 && schedule.border_start == 0 {
        return;
    }
    for row in schedule.regions.border_rows.drain(..) {
        schedule.regions.border_colours[row as usize] = 0;
    }
    keys.clear();
    let zones = 0..=schedule.regions.most;
    for colour in C::COLOURS {
        for zone in zones.clone() {
            C::kinds(colour).for_each(|kind| list_misplaced(all, zone, colour, kind));
        }
    }
    for index in 0..all.parts().2.len() {
        let key = all.parts().2[index];
        all.move_row(key as u32, (key >> 32) as usize);
    }
}

/// Lists the rows of one bucket that belong in another, as that bucket and the constraint.
fn list_misplaced<C: Constraints>(all: &mut C, zone: usize, colour: u8, kind: C::Kind) {
    let (pools, schedule, keys) = all.parts();
    let rows = &pools[C::pool_of(kind)];
    let regions = &mut schedule.regions;
    let sides = C::moved_sides(kind);
    let own = if zone == BORDER {
        0..0
    } else {
        regions.rows(zone - 1, usize::MAX)
    };
    for span in rows.spans_of(C::bucket(zone, colour, kind), ()) {
        let words = rows.block(span.block);
        let (firsts, seconds) = (&words[sides.start], &words[sides.end - 1]);
        for lane in 0..usize::from(span.end) {
            let (a, b) = (firsts[lane] as usize, seconds[lane] as usize);
            let follows = regions.border_colours[a] | regions.border_colours[b] != 0;
            if !follows & own.contains(&a) & own.contains(&b) {
                continue;
            }
            let wanted = regions.zone_for([a, b], colour);
            if wanted == BORDER {
                regions.put_on_border(a, colour);
                regions.put_on_border(b, colour);
            }
            if wanted != zone {
                keys.push(
                    (C::bucket(wanted, colour, kind) as u64) << 32 | u64::from(words[C::ID][lane]),
                );
            }
        }
    }
}

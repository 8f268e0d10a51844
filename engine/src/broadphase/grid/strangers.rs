//! Crowds that cannot meet themselves: kinematic bodies, or those whose mask leaves out their own
//! layer. As a class of its own, such a crowd is never searched for pairs, however it overlaps.

use super::entries::Entries;
use super::sift::partition;
use crate::base::lanes::MAX_WIDTH;
use crate::bodies::{Bodies, BodyKind, Place, flag};

/// The bodies that are looked at to find a crowd, and how many of them must belong to it.
const SAMPLE: usize = 16;
const QUORUM: usize = 3;
/// Fewer bodies than this, as a microcontroller has, are not worth sorting out.
const FEWEST: usize = 64;

/// No two bodies with the same key meet.
fn key(bodies: &Bodies, place: Place) -> Option<(u32, u32)> {
    let (tag, filter) = (bodies.tag(place), bodies.filter(place));
    if tag.kind == BodyKind::Kinematic && !tag.sensor {
        // No filter that leaves out its own layer looks like this.
        Some((u32::MAX, u32::MAX))
    } else {
        (!filter.meets(filter) && !tag.has(flag::GROUPED)).then_some((filter.layer, filter.mask))
    }
}

/// Moves a large crowd to the front of some rows and counts it, if there is one.
pub(super) fn put_first(rows: &mut [u32], bodies: &Bodies, entries: &Entries) -> Option<usize> {
    if MAX_WIDTH == 1 || rows.len() < FEWEST {
        return None;
    }
    let key = |entry: u32| key(bodies, entries.collider(bodies, entry as usize).place);
    // The odd term keeps the sample from falling in step with bodies that alternate.
    let stride = rows.len() / SAMPLE;
    let keys: [_; SAMPLE] = core::array::from_fn(|index| key(rows[index * stride + index % 4]));
    let is_common = |own: &_| keys.iter().filter(|&&other| other == Some(*own)).count() >= QUORUM;
    let common = keys.into_iter().flatten().find(is_common)?;
    Some(partition(rows, |row| key(row) != Some(common)))
}

//! The broad phase that is kept up to date: padded boxes in a tree, and a list of near pairs.
//!
//! The list holds every pair whose padded boxes overlap and that may meet, has an awake body and
//! has no contact. Only a body that leaves its padded box asks the trees again. The list is only a
//! cache: when it is full, a pair is tested at once, and everything is asked again next step.
//! A moving compound is in it as a whole, and stays there while its pieces have contacts.
//!
//! Two shapes that were found apart are not tested again until their bodies have moved that far.

use super::search::Search;
use crate::base::error::OutOfMemory;
use crate::base::hash::mix;
use crate::base::lanes::Lanes;
use crate::base::math::{Aabb, Pose, Vec2};
use crate::base::memory::{NONE, Pool};
use crate::base::stamps::Paged;
use crate::base::tape::{Checkpointed, Tape};
use crate::bodies::layout::Group;
use crate::bodies::{Bodies, Collider, Place, is_piece, number};
use crate::collision::{self, ids_of, key};
use crate::geometry::Tree;
use alloc::vec::Vec;
use core::ops::Range;

/// A box is padded by this share of its body's size, and by this many steps of its motion.
const PADDING: f32 = 0.2;
const LOOK_AHEAD: f32 = 4.0;
/// The most near pairs, for each body, that are worth remembering.
const NEAR_EACH: usize = 32;

#[derive(Default)]
pub(super) struct Tracker {
    /// The sleepers always, and the awake bodies while `active`, by slot.
    pub tree: Tree,
    pub active: bool,
    pub near: Vec<Near>,
    /// The slots whose near pairs are out of date, as a list and as flags.
    stale: Vec<u32>,
    is_stale: Paged<bool>,
    /// Whether they all are.
    all_stale: bool,
}

/// The ids of two colliders, the lower first.
#[derive(Clone, Copy)]
pub(super) struct Near {
    ids: [u32; 2],
    /// They cannot touch while the sum of their odometers is below this.
    due: [f32; (number::COUNT > number::ODOMETER) as usize],
}

impl Near {
    fn new(key: u64) -> Self {
        Self {
            ids: ids_of(key),
            due: [0.0; _],
        }
    }

    #[inline]
    pub fn test<'a>(&'a mut self, search: &mut Search<'a>) {
        let bodies = search.bodies;
        let (a, b) = (bodies.collider(self.ids[0]), bodies.collider(self.ids[1]));
        let odometers = bodies.odometer(a.place) + bodies.odometer(b.place);
        if self.due.first().is_some_and(|&due| odometers < due) {
            debug_assert!({
                let (kind, pair) = collision::roles(bodies, a, b);
                !collision::touching(bodies, kind, pair)
            });
        } else if let Some(both) = may_touch(bodies, a, b) {
            // The test adds their distance.
            self.due = [odometers - (bodies.margin + 1e-6 * odometers + both.rounding_error()); _];
            search.test(a, b, self.due.first_mut());
        }
    }
}

/// The box around two colliders, if their bounds overlap and one is awake.
#[inline]
fn may_touch(bodies: &Bodies, a: Collider, b: Collider) -> Option<Aabb> {
    let (of_a, of_b) = (bodies.proposed_bounds(a), bodies.proposed_bounds(b));
    let is_awake = bodies.is_awake(a.place) || bodies.is_awake(b.place);
    (of_a.overlaps(&of_b) && is_awake).then(|| of_a.union(&of_b))
}

/// How far a moving body went in its last step.
fn displacement(bodies: &Bodies, place: Place) -> Vec2 {
    bodies.pose(place).position - Pose::from_quad(bodies.group(Group::Previous, place)).position
}

/// For each axis, or a long, thin body would be near all that lies beside it.
fn padding(bodies: &Bodies, place: Place) -> Vec2 {
    let radius = bodies.moving.numbers[number::RADIUS][place.row()];
    let bounds = bodies.bounds(place);
    let (width, height) = (bounds.width(), bounds.height());
    Vec2::new(width.lesser(radius), height.lesser(radius)) * PADDING
}

/// How often a body that goes on as it does would leave its padded box, for each step.
pub(super) fn escape_rate(bodies: &Bodies, place: Place) -> f32 {
    let (way, padding) = (displacement(bodies, place), padding(bodies, place));
    let rate = |way: f32, padding: f32| way / (padding + (LOOK_AHEAD + 1.0) * way);
    rate(way.x.abs(), padding.x).greater(rate(way.y.abs(), padding.y))
}

impl Tracker {
    pub fn reserve_slots(&mut self, slots: usize) -> Result<(), OutOfMemory> {
        self.stale.reserve_total(slots)?;
        self.is_stale.lengthen(slots)
    }

    pub fn mark_stale(&mut self, slot: u32) {
        if self.active && !core::mem::replace(&mut self.is_stale[slot as usize], true) {
            self.stale.push(slot);
        }
    }

    /// Hears that a body is about to go, or that a static one has come.
    pub fn note_change(&mut self, bodies: &Bodies, place: Place) {
        let tag = bodies.tag(place);
        // The ids of its pieces may be another body's by the next step.
        self.all_stale |= self.active && place.is_static() && tag.is_compound();
        self.mark_stale(tag.slot);
    }

    /// Forgets the near pairs, so that the next step finds them all again.
    pub fn forget(&mut self, bodies: &Bodies) {
        self.near.clear();
        for row in 0..bodies.moving.awake {
            self.mark_stale(bodies.tag(Place::moving(row)).slot);
        }
    }

    /// Puts a moving body into the tree, or takes it out, as its state demands.
    pub fn update_proxy(&mut self, bodies: &mut Bodies, place: Place) {
        let wanted = (self.active || !bodies.is_awake(place))
            && !bodies.meets_nothing(Collider::whole(place));
        let (leaf, tight) = (bodies.tag(place).leaf, *bodies.bounds(place));
        if !wanted {
            self.remove_proxy(bodies, place);
        } else if leaf == NONE || !self.tree.bounds(leaf).contains(&tight) {
            let ahead = tight.shifted(displacement(bodies, place) * LOOK_AHEAD);
            let slot = bodies.tag(place).slot;
            let (swept, padding) = (tight.union(&ahead), padding(bodies, place));
            let padded = swept.shifted(padding).union(&swept.shifted(-padding));
            match leaf {
                NONE => bodies.tag_mut(place).leaf = self.tree.insert(padded, slot),
                _ => self.tree.shift(leaf, padded),
            }
            self.mark_stale(slot);
            // No pair will remember the old count, and a small one keeps its digits.
            bodies.set_odometer(place, 0.0);
        }
    }

    pub fn remove_proxy(&mut self, bodies: &mut Bodies, place: Place) {
        let leaf = core::mem::replace(&mut bodies.tag_mut(place).leaf, NONE);
        if leaf != NONE {
            self.tree.remove(leaf);
        }
    }

    #[inline(always)]
    pub fn has_escaped(&self, bodies: &Bodies, row: usize) -> bool {
        let columns = bodies.moving_columns();
        let leaf = columns.tags[row].leaf;
        leaf != NONE && !self.tree.bounds(leaf).contains(&columns.bounds[row])
    }

    /// Gives new boxes to those of some bodies that have left theirs, and counts them.
    pub fn follow(&mut self, bodies: &mut Bodies, rows: Range<usize>) -> usize {
        let mut escaped = 0;
        for row in rows {
            if self.has_escaped(bodies, row) {
                self.update_proxy(bodies, Place::moving(row));
                escaped += 1;
            }
        }
        escaped
    }

    /// Brings the near pairs up to date. Returns whether they all fitted.
    pub fn refresh(&mut self, search: &mut Search, may_grow: bool) -> bool {
        if core::mem::take(&mut self.all_stale) {
            self.forget(search.bodies);
        }
        if self.stale.is_empty() {
            return true;
        }
        let (tree, near, is_stale) = (&self.tree, &mut self.near, &mut self.is_stale);
        let bodies = search.bodies;
        near.retain(|&Near { ids: [a, b], .. }| {
            let (a, b) = (bodies.slot_of(a), bodies.slot_of(b));
            !is_stale[a as usize] && !is_stale[b as usize] && either_is_awake(bodies, a, b)
        });
        let most = match may_grow {
            true => NEAR_EACH * bodies.len(),
            false => near.capacity(),
        };
        let mut fitted = true;
        for &slot in &self.stale {
            let place = bodies.slots.place(slot);
            if place == Place::NOWHERE || bodies.tag(place).leaf == NONE {
                continue;
            }
            let mut visit = |id: u32| {
                // Two stale bodies find each other; the lower id keeps the pair.
                let mine = id > slot || !is_stale[id as usize];
                let (own, other) = (Collider::whole(place), bodies.collider(id));
                if mine
                    && (bodies.is_awake(place) || bodies.is_awake(other.place))
                    && search.is_unmet(own, other)
                {
                    if near.len() < most && near.reserve_total(near.len() + 1).is_ok() {
                        near.push(Near::new(key(slot, id)));
                    } else {
                        fitted = false;
                        if may_touch(bodies, own, other).is_some() {
                            search.test(own, other, None);
                        }
                    }
                }
                !search.is_exhausted()
            };
            if place.is_static() {
                tree.query(bodies.bounds(place), &mut visit);
            } else {
                let padded = &tree.bounds(bodies.tag(place).leaf);
                tree.query(padded, &mut visit);
                if bodies.may_meet_statics(place) {
                    bodies.statics.tree.query(padded, &mut visit);
                }
            }
        }
        for slot in self.stale.drain(..) {
            is_stale[slot as usize] = false;
        }
        fitted
    }

    /// Takes out the pairs that now have contacts, given as sorted, mixed keys.
    pub fn forget_met(&mut self, mixed: &[u64]) {
        if !mixed.is_empty() {
            self.near.retain(|&Near { ids: [a, b], due }| {
                due.first().is_some_and(|&due| due > f32::NEG_INFINITY)
                    || mixed.binary_search(&mix(key(a, b))).is_err()
            });
        }
    }

    /// Takes back a pair whose contact has been dropped.
    pub fn remember(&mut self, bodies: &Bodies, key: u64) {
        let is_moving_piece = |id| is_piece(id) && !bodies.collider(id).place.is_static();
        if ids_of(key).into_iter().any(is_moving_piece) {
            return;
        }
        if self.near.len() < self.near.capacity() {
            self.near.push(Near::new(key));
        } else {
            self.mark_stale(ids_of(key)[0]);
        }
    }

    /// Without the near pairs.
    pub fn bytes(&self) -> usize {
        self.tree.bytes() + self.stale.bytes() + self.is_stale.bytes()
    }
}

fn either_is_awake(bodies: &Bodies, a: u32, b: u32) -> bool {
    bodies.is_awake(bodies.slots.place(a)) || bodies.is_awake(bodies.slots.place(b))
}

impl Checkpointed for Tracker {
    fn copy(&mut self, tape: &mut Tape) {
        let Self {
            tree,
            active,
            near,
            stale,
            is_stale,
            all_stale,
        } = self;
        tree.copy(tape);
        tape.value(active);
        tape.list(near);
        tape.list(stale);
        is_stale.copy_all(tape, &mut drop);
        tape.value(all_stale);
    }
}

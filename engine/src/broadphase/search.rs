//! Turns what a broad phase proposes into the pairs that begin to touch.

use crate::StepError;
use crate::base::hash::mix;
use crate::base::lanes::{Lanes, MAX_WIDTH};
use crate::base::math::Aabb;
use crate::base::memory::Pool;
use crate::base::sort;
use crate::bodies::{Bodies, Collider, Place, flag};
use crate::collision;
use crate::collision::key;
use crate::contacts::Graph;
use alloc::vec::Vec;

/// The limits that stop a step in which too many bodies overlap: a base, and more for each body.
const MAX_CONTACTS: (usize, usize) = (1 << 20, 16);
const MAX_PROPOSALS: (usize, usize) = (1 << 24, 128);

fn allowance((base, each): (usize, usize), bodies: usize) -> usize {
    base.saturating_add(bodies.saturating_mul(each))
}

/// The new pairs that one thread has found.
#[derive(Default)]
#[cfg_attr(feature = "std", repr(align(128)))]
pub(crate) struct Found {
    /// Mixed keys.
    pub keys: Vec<u64>,
    /// How many more contacts the world may have.
    room: usize,
    /// Whether pairs beyond `room` are refused, rather than a failure.
    fixed: bool,
    pub refused: usize,
    /// Enough keys below this one have been found to fill the room.
    hopeless: u64,
    /// One bit for each run of the thread's region in which a body has left its padded box.
    pub escaped_runs: u64,
    proposals_left: usize,
    /// The pairs of moving bodies whose bounds overlapped, and that turned out not to touch.
    pub misses: usize,
    /// How often a body had to descend the static tree by itself.
    pub descents: usize,
    pub failure: Option<StepError>,
}

impl Found {
    /// `capacity` is that of a fixed world's contacts.
    pub fn reset(&mut self, bodies: usize, contacts: usize, capacity: Option<usize>) {
        self.keys.clear();
        let most = capacity
            .unwrap_or(allowance(MAX_CONTACTS, bodies).min(crate::settings::MAX_ITEMS as usize));
        (self.hopeless, self.misses, self.descents) = (u64::MAX, 0, 0);
        (self.room, self.fixed) = (most.saturating_sub(contacts), capacity.is_some());
        (self.refused, self.proposals_left, self.failure) =
            (0, allowance(MAX_PROPOSALS, bodies), None);
    }

    pub fn add(&mut self, mixed: u64) {
        if self.fixed {
            if mixed > self.hopeless {
                return self.refused += 1;
            } else if self.keys.len() == self.keys.capacity() {
                self.trim();
            }
        } else if self.keys.len() >= self.room {
            return self.failure = Some(StepError::TooCrowded);
        } else if self.keys.reserve_total(self.keys.len() + 1).is_err() {
            return self.failure = Some(StepError::OutOfMemory);
        }
        self.keys.push(mixed);
    }

    /// Sorts the keys, and keeps the lowest that fit, whatever order they were found in.
    pub fn trim(&mut self) {
        sort(&mut self.keys);
        self.hopeless = *self.keys.get(self.room).unwrap_or(&self.hopeless);
        self.refused += self.keys.len().saturating_sub(self.room);
        self.keys.truncate(self.room);
    }

    pub fn absorb(&mut self, other: &Self) {
        other.keys.iter().for_each(|&mixed| self.add(mixed));
        self.refused += other.refused;
        self.misses += other.misses;
        self.descents += other.descents;
        self.failure = self.failure.or(other.failure);
    }
}

pub(crate) struct Search<'a> {
    pub bodies: &'a Bodies,
    pub graph: &'a Graph,
    pub found: &'a mut Found,
}

impl Search<'_> {
    pub fn is_exhausted(&self) -> bool {
        self.found.failure.is_some()
    }

    /// Counts proposals against the limit.
    pub fn spend(&mut self, proposals: usize) {
        match self.found.proposals_left.checked_sub(proposals) {
            Some(left) => self.found.proposals_left = left,
            None => self.found.failure = Some(StepError::TooCrowded),
        }
    }

    /// The key of two colliders that may meet and have no contact.
    #[inline]
    pub fn unmet(&mut self, a: Collider, b: Collider) -> Option<u64> {
        self.spend(1);
        let key = key(self.bodies.id(a), self.bodies.id(b));
        (self.graph.find(key).is_none() && self.bodies.colliders_meet(a, b)).then_some(key)
    }

    /// Takes two colliders whose bounds overlap, at least one of them awake.
    #[inline(never)]
    pub fn propose(&mut self, a: Collider, b: Collider) {
        if let Some(key) = self.unmet(a, b) {
            self.test(key, a, b);
        }
    }

    /// The same for two moving bodies that seldom have a contact, so the graph is asked last.
    pub fn propose_likely_new(&mut self, a: Place, b: Place) {
        let (bodies, a, b) = (self.bodies, Collider::whole(a), Collider::whole(b));
        self.spend(1);
        if !bodies.colliders_meet(a, b) {
            return;
        }
        let key = key(bodies.id(a), bodies.id(b));
        if self.touch(a, b) && self.graph.find(key).is_none() {
            self.found.add(mix(key));
        }
    }

    /// The same for an awake body, with the row of the moving table, and a static collider.
    #[inline]
    pub fn propose_static(&mut self, row: usize, id: u32) {
        let (bodies, place) = (self.bodies, Place::moving(row));
        let (tag, other) = (bodies.tag(place), bodies.collider(id));
        self.spend(1);
        if tag.has(flag::ROUND)
            && !circle_reaches(
                bodies.bounds(place),
                bodies.proposed_bounds(other),
                bodies.margin,
            )
        {
            return;
        }
        let (key, own) = (key(tag.slot, id), Collider::whole(place));
        if self.graph.find(key).is_none() && bodies.colliders_meet(own, other) {
            self.test(key, own, other);
        }
    }

    /// Notes an unmet pair whose bounds overlap, if it touches.
    pub fn test(&mut self, key: u64, a: Collider, b: Collider) {
        if self.touch(a, b) {
            self.found.add(mix(key));
        }
    }

    /// Whether two shapes touch. For a whole compound it notes the pieces that do, and says no.
    fn touch(&mut self, a: Collider, b: Collider) -> bool {
        let bodies = self.bodies;
        if let Some(hooks) = bodies.pieces.hooks
            && (bodies.is_whole_compound(a) || bodies.is_whole_compound(b))
        {
            (hooks.near_pieces)(bodies, [a, b], &mut |a, b| {
                self.propose(a, b);
                !self.is_exhausted()
            });
            return false;
        }
        let (kind, pair) = collision::roles(self.bodies, a, b);
        let touching = collision::touching(self.bodies, kind, pair);
        if MAX_WIDTH > 1 {
            self.found.misses += usize::from(!touching && !pair[0].place.is_static());
        }
        touching
    }
}

/// Whether a circle, given by its padded bounds, may touch what lies in other padded bounds. It
/// misses most of the tiles whose corners its bounds overlap.
fn circle_reaches(circle: &Aabb, other: &Aabb, margin: f32) -> bool {
    let (center, tight) = (circle.middle(), other.padded(-0.5 * margin));
    let outside = |at: f32, low: f32, high: f32| (low - at).greater(at - high).greater(0.0);
    let (x, y) = (
        outside(center.x, tight.min_x, tight.max_x),
        outside(center.y, tight.min_y, tight.max_y),
    );
    let reach = 0.501 * (circle.width() + margin) + 2e-6 * (center.x.abs() + center.y.abs());
    x * x + y * y <= reach * reach
}

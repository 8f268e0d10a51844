//! Turns what a broad phase proposes into the pairs that begin to touch.

use super::one_sided;
use crate::base::error::StepError;
use crate::base::hash::mix;
use crate::base::lanes::{MAX_WIDTH, Simd};
use crate::base::memory::Pool;
use crate::base::sort;
use crate::base::workers::{Workers, share};
use crate::bodies::{Bodies, Collider};
use crate::collision::{self, Kind, Pairs, key};
use crate::contacts::Graph;
use crate::settings::MAX_ITEMS;
use alloc::vec::Vec;
use core::ops::Range;

/// The limits that stop a step in which too many bodies overlap: a base, and more for each body.
const MAX_CONTACTS: (usize, usize) = (1 << 20, 16);
const MAX_PROPOSALS: (usize, usize) = (1 << 24, 128);

/// The fewest items of one search that are worth handing over.
const LEAST_ITEMS: usize = 128;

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
    proposals_left: usize,
    /// The pairs of moving bodies whose bounds overlapped, and that did not touch or had pieces to be looked at.
    pub misses: usize,
    pub failure: Option<StepError>,
}

impl Found {
    /// `capacity` is that of a fixed world's contacts.
    pub fn reset(&mut self, bodies: usize, contacts: usize, capacity: Option<usize>) {
        self.keys.clear();
        let allowed = allowance(MAX_CONTACTS, bodies).min(MAX_ITEMS as usize);
        let most = capacity.unwrap_or(allowed);
        (self.hopeless, self.misses) = (u64::MAX, 0);
        (self.room, self.fixed) = (most.saturating_sub(contacts), capacity.is_some());
        (self.refused, self.failure) = (0, None);
        self.proposals_left = allowance(MAX_PROPOSALS, bodies);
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
        self.failure = self.failure.or(other.failure);
    }
}

/// The threads of a search, with what they all read and with the results of each.
pub(super) struct Team<'a> {
    pub bodies: &'a Bodies,
    pub graph: &'a Graph,
    pub simd: Simd,
    pub workers: &'a mut Workers,
    pub found: &'a mut [Found],
}

pub(crate) struct Search<'a> {
    pub bodies: &'a Bodies,
    pub graph: &'a Graph,
    pub found: &'a mut Found,
    /// One that the CPU has.
    pub simd: Simd,
    /// The pairs that wait to be tested together, each with where to write its [`Due`].
    waiting: [Option<Pairs<'a>>; (MAX_WIDTH > 1) as usize],
    dues: [Due<'a>; MAX_WIDTH],
}

/// If a test finds that two shapes touch, it sets this number to −∞. If they are apart, it may add
/// a bound below their distance.
type Due<'a> = Option<&'a mut f32>;

/// Takes some of the items of a search, with their indices.
type Job<'a, T> = &'a (dyn for<'s> Fn(Range<usize>, &'s mut [T], &mut Search<'s>) + Sync);

impl Team<'_> {
    /// Lets a job propose pairs for a share of `len` indices on each thread, and tests them all.
    pub fn share(&mut self, len: usize, job: &(dyn Fn(Range<usize>, &mut Search) + Sync)) {
        self.share_with(len, &mut [(); 0], &|range, _, search| job(range, search));
    }

    /// The same, giving it those of some items that have its indices.
    pub fn share_with<T: Send>(&mut self, len: usize, items: &mut [T], job: Job<T>) {
        let (bodies, graph, simd, end) = (self.bodies, self.graph, self.simd, items.len());
        let parts = self.workers.parts(len, LEAST_ITEMS).min(self.found.len());
        let (cut, found) = (|part| share(len, 1, part, parts), &mut self.found[..parts]);
        let run_of = &|part| cut(part).start.min(end)..cut(part).end.min(end);
        (self.workers).run_on(found, items, run_of, &|part, found, items| {
            let mut search = Search::new(bodies, graph, simd, found);
            job(cut(part), items, &mut search);
            search.test_waiting();
        });
    }
}

impl<'a> Search<'a> {
    /// It needs `test_waiting` at its end.
    #[inline(always)]
    pub fn new(bodies: &'a Bodies, graph: &'a Graph, simd: Simd, found: &'a mut Found) -> Self {
        assert!(simd.is_available());
        Self {
            bodies,
            graph,
            simd,
            found,
            waiting: [const { None }; _],
            dues: Default::default(),
        }
    }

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

    /// Whether two colliders may meet and have no contact.
    #[cfg_attr(not(target_os = "none"), inline(always))]
    pub fn is_unmet(&mut self, a: Collider, b: Collider) -> bool {
        let Self { bodies, graph, .. } = *self;
        let is_unmet =
            graph.find(key(bodies.id(a), bodies.id(b))).is_none() && bodies.colliders_meet(a, b);
        self.spend(1);
        is_unmet
    }

    /// Takes two colliders whose bounds overlap, at least one of them awake.
    #[inline(never)]
    pub fn propose(&mut self, a: Collider, b: Collider) {
        if self.is_unmet(a, b) {
            self.test(a, b, None);
        }
    }

    /// Notes a pair that may meet and whose bounds overlap, if it touches and has no contact. For a
    /// whole compound it notes the pieces that do.
    pub fn test(&mut self, a: Collider, b: Collider, due: Due<'a>) {
        let bodies = self.bodies;
        if bodies.is_whole_compound(a) || bodies.is_whole_compound(b) {
            self.found.misses += usize::from(!(a.place.is_static() | b.place.is_static()));
            return bodies.near_pieces([a, b], &mut |a, b| {
                self.propose(a, b);
                !self.is_exhausted()
            });
        }
        let (kind, pair) = collision::roles(bodies, a, b);
        match self.waiting.first_mut() {
            Some(waiting) if matches!(kind, Kind::Pair | Kind::Anchored) => {
                let waiting = waiting.get_or_insert_with(|| Pairs::new(bodies, a));
                let lane = waiting.len() & (MAX_WIDTH - 1);
                waiting.push(pair);
                self.dues[lane] = due;
                if lane + 1 == MAX_WIDTH {
                    self.test_waiting();
                }
            }
            _ => {
                let touches = collision::touching(bodies, kind, pair);
                self.note(pair, touches, due);
            }
        }
    }

    #[inline]
    pub fn test_waiting(&mut self) {
        let Some(pairs) = self.waiting.iter_mut().flatten().find(|it| it.len() > 0) else {
            return;
        };
        let (touching, len) = (pairs.collide_solids(self.simd), pairs.len());
        let (colliders, clearances) = (pairs.colliders, pairs.clearances);
        pairs.clear();
        for lane in 0..len.min(MAX_WIDTH) {
            let mut due = self.dues[lane].take();
            due.iter_mut().for_each(|due| **due += clearances[lane]);
            self.note(colliders[lane], touching >> lane & 1 != 0, due);
        }
    }

    #[inline(always)]
    fn note(&mut self, [a, b]: [Collider; 2], touches: bool, due: Due) {
        let Self { bodies, graph, .. } = *self;
        if touches {
            if let Some(due) = due {
                *due = f32::NEG_INFINITY;
            }
            let key = key(bodies.id(a), bodies.id(b));
            let may_pass = bodies.is_one_sided(a) && !bodies.is_sensor(a);
            if graph.find(key).is_none() && (!may_pass || one_sided::holds(bodies, graph, [a, b])) {
                self.found.add(mix(key));
            }
        } else if MAX_WIDTH > 1 {
            self.found.misses += usize::from(!a.place.is_static());
        }
    }
}

//! Turns what a broad phase proposes into the pairs that begin to touch.

use super::one_sided;
use crate::base::error::StepError;
use crate::base::hash::mix;
use crate::base::lanes::{Lanes, MAX_WIDTH, Simd};
use crate::base::math::Aabb;
use crate::base::memory::Pool;
use crate::base::sort;
use crate::bodies::{Bodies, Collider, Place, flag};
use crate::collision;
use crate::collision::{Kind, Pairs, key};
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
    /// The pairs of awake bodies of few shapes whose pieces had to be looked at.
    pub compound_pairs: usize,
    pub failure: Option<StepError>,
}

impl Found {
    /// `capacity` is that of a fixed world's contacts.
    pub fn reset(&mut self, bodies: usize, contacts: usize, capacity: Option<usize>) {
        self.keys.clear();
        let most = capacity
            .unwrap_or(allowance(MAX_CONTACTS, bodies).min(crate::settings::MAX_ITEMS as usize));
        (self.hopeless, self.misses, self.compound_pairs) = (u64::MAX, 0, 0);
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
        self.compound_pairs += other.compound_pairs;
        self.failure = self.failure.or(other.failure);
    }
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

impl<'a> Search<'a> {
    /// Lets a job propose pairs, and tests them all.
    #[inline(always)]
    pub fn run<T>(
        bodies: &'a Bodies,
        graph: &'a Graph,
        simd: Simd,
        found: &'a mut Found,
        job: impl FnOnce(&mut Self) -> T,
    ) -> T {
        assert!(simd.is_available());
        let mut search = Search {
            bodies,
            graph,
            found,
            simd,
            waiting: [const { None }; _],
            dues: Default::default(),
        };
        let outcome = job(&mut search);
        search.test_waiting();
        outcome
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
        if self.unmet(a, b).is_some() {
            self.test(a, b, None);
        }
    }

    /// The same for two that seldom have a contact, so the graph is asked only if they touch.
    pub fn propose_likely_new(&mut self, a: Collider, b: Collider) {
        self.spend(1);
        if self.bodies.colliders_meet(a, b) {
            self.test(a, b, None);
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
                &bodies.proposed_bounds(other),
                bodies.margin,
            )
        {
            return;
        }
        let (key, own) = (key(tag.slot, id), Collider::whole(place));
        if self.graph.find(key).is_none() && bodies.colliders_meet(own, other) {
            self.test(own, other, None);
        }
    }

    /// Notes a pair that may meet and whose bounds overlap, if it touches and has no contact. For a
    /// whole compound it notes the pieces that do.
    pub fn test(&mut self, a: Collider, b: Collider, due: Due<'a>) {
        let bodies = self.bodies;
        if bodies.is_whole_compound(a) || bodies.is_whole_compound(b) {
            let is_small = |place| bodies.is_awake(place) && bodies.has_few_shapes(place);
            if MAX_WIDTH > 1 && is_small(a.place) && is_small(b.place) {
                self.found.compound_pairs += 1;
            }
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
                self.found.note(bodies, self.graph, pair, touches, due);
            }
        }
    }

    #[inline]
    fn test_waiting(&mut self) {
        let Some(pairs) = self.waiting.iter_mut().flatten().find(|it| it.len() > 0) else {
            return;
        };
        let touching = pairs.collide_solids(self.simd);
        for (lane, due) in self.dues[..pairs.len()].iter_mut().enumerate() {
            if let Some(due) = due {
                **due += pairs.clearances[lane];
            }
            let touches = touching >> lane & 1 != 0;
            (self.found).note(
                self.bodies,
                self.graph,
                pairs.colliders[lane],
                touches,
                due.take(),
            );
        }
        pairs.clear();
    }
}

impl Found {
    #[inline(always)]
    fn note(
        &mut self,
        bodies: &Bodies,
        graph: &Graph,
        [a, b]: [Collider; 2],
        touches: bool,
        due: Due,
    ) {
        if touches {
            if let Some(due) = due {
                *due = f32::NEG_INFINITY;
            }
            let key = key(bodies.id(a), bodies.id(b));
            let may_pass = bodies.is_one_sided(a) && !bodies.is_sensor(a);
            if graph.find(key).is_none() && (!may_pass || one_sided::holds(bodies, graph, [a, b])) {
                self.add(mix(key));
            }
        } else if MAX_WIDTH > 1 {
            self.misses += usize::from(!a.place.is_static());
        }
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

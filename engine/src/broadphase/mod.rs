//! Finds the pairs that begin to touch.
//!
//! A broad phase only proposes. One test, on tight bounds and then on the shapes, decides, and its
//! results are sorted, so neither the method nor the number of threads changes a bit. Static
//! bodies and sleepers are always in trees; the method is about the awake bodies.

mod grid;
mod search;
mod tracker;
mod tree;

use crate::bodies::{Bodies, Place};
use crate::contacts::{Contacts, Graph, Regions};
use crate::error::OutOfMemory;
use crate::math::Aabb;
use crate::memory::{NONE, Pool};
use crate::workers::{Workers, share};
use crate::{BroadPhase, Settings, Simd, StepError};
use alloc::vec::Vec;
use core::ops::Range;
use search::{Found, Search};
pub(crate) use tree::Tree;

/// `Auto` looks at a sample of the bodies this often, in steps.
const REVIEW_PERIOD: u32 = 8;
const REVIEW_SAMPLE: usize = 32;
/// The shares of the awake bodies that may need a new place in the tree each step: below the first
/// the tree is taken up, and above the second it is left.
const CALM: f32 = 0.015;
const BUSY: f32 = 0.04;
/// A tree that is left at once was a wrong guess, as when bodies spin or crowd. The wait before the
/// next try then doubles, up to this many reviews.
const LONGEST_WAIT: u32 = 64;
/// Awake bodies ask the trees of resting ones in groups, and share the answer if it is this short.
const GROUP: usize = 32;
const SHARED_ANSWER: usize = 8;
/// The fewest bodies that are worth a thread, unless contacts keep it busy anyway.
const LEAST_SHARE: usize = 16_384;
/// The fewest items of one search that are worth handing over.
const LEAST_ITEMS: usize = 128;

pub(crate) struct PairFinder {
    method: BroadPhase,
    /// The capacity of a fixed world's contacts.
    fixed_contacts: Option<usize>,
    grid: grid::Grid,
    tracker: tracker::Tracker,
    /// One for each thread; after `find`, the first holds all.
    found: Vec<Found>,
    /// Since the last review: the steps, the bodies added or placed, and those that left a box.
    steps: u32,
    changes: usize,
    escapes: usize,
    /// The reviews since the method changed, and how many must pass before the tree is tried.
    reviews: u32,
    wait: u32,
}

impl PairFinder {
    pub fn new(settings: &Settings, threads: usize) -> Result<Self, OutOfMemory> {
        let mut finder = Self {
            method: settings.broadphase,
            fixed_contacts: settings.limits().map(|limits| limits.contacts as usize),
            grid: Default::default(),
            tracker: Default::default(),
            found: Vec::new(),
            steps: 0,
            changes: 0,
            escapes: 0,
            reviews: 0,
            wait: 0,
        };
        finder.tracker.active = settings.broadphase == BroadPhase::Tree;
        finder.found.hold(threads)?;
        finder.found.resize_with(threads, Found::default);
        if let Some(limits) = settings.limits().filter(|_| finder.is_on()) {
            let contacts = limits.contacts as usize;
            finder
                .tracker
                .near
                .hold(contacts.min(3 * limits.moving.min(limits.bodies) as usize))?;
            for found in &mut finder.found {
                // The surplus is the batch in which pairs that do not fit are refused.
                found.keys.hold(contacts + contacts / 8 + 8)?;
            }
        }
        Ok(finder)
    }

    pub fn is_on(&self) -> bool {
        self.method != BroadPhase::Off
    }

    pub fn hold(&mut self, slots: usize, moving: usize) -> Result<(), OutOfMemory> {
        if matches!(self.method, BroadPhase::Auto | BroadPhase::Tree) {
            self.tracker.hold_slots(slots)?;
        }
        if matches!(self.method, BroadPhase::Auto | BroadPhase::Rebuild) {
            self.grid.hold(moving)?;
        }
        if self.is_on() {
            self.tracker.tree.hold(moving)
        } else {
            Ok(())
        }
    }

    /// Takes in a body that is new, or that has been placed or refiltered.
    pub fn add(&mut self, bodies: &mut Bodies, place: Place) {
        if !self.is_on() {
            return;
        }
        self.changes += usize::from(self.steps > 0);
        let slot = bodies.tag(place).slot;
        if !place.is_static() {
            self.tracker.seat(bodies, place);
        } else if !bodies.filter(place).meets_nothing() {
            bodies.tag_mut(place).leaf = bodies.statics.tree.insert(*bodies.bounds(place), slot);
            bodies.statics.sensors += usize::from(bodies.tag(place).sensor);
            self.tracker.mark_stale(slot);
        }
    }

    pub fn remove(&mut self, bodies: &mut Bodies, place: Place) {
        self.tracker.mark_stale(bodies.tag(place).slot);
        if !place.is_static() {
            return self.tracker.unseat(bodies, place);
        }
        let leaf = core::mem::replace(&mut bodies.tag_mut(place).leaf, NONE);
        if leaf != NONE {
            bodies.statics.tree.remove(leaf);
            bodies.statics.sensors -= usize::from(bodies.tag(place).sensor);
        }
    }

    /// Follows a body that has woken or fallen asleep.
    pub fn resettle(&mut self, bodies: &mut Bodies, place: Place) {
        if self.is_on() {
            self.tracker.seat(bodies, place);
            self.tracker.mark_stale(bodies.tag(place).slot);
        }
    }

    /// Lists the slots of the sleepers that a body may meet and whose bounds it overlaps.
    pub fn sleepers_near(&self, bodies: &Bodies, place: Place, slots: &mut Vec<u32>) {
        self.tracker.tree.query(bodies.bounds(place), &mut |slot| {
            let other = bodies.slots.place(slot);
            if !bodies.is_awake(other)
                && bodies.may_meet(place, other)
                && bodies.bounds(other).overlaps(bodies.bounds(place))
            {
                slots.push(slot);
            }
            true
        });
    }

    /// Finds the new pairs, which `pairs` then gives. Returns how many more did not fit.
    pub fn find(
        &mut self,
        bodies: &mut Bodies,
        contacts: &Contacts,
        simd: Simd,
        workers: &Workers,
    ) -> Result<usize, StepError> {
        self.review(bodies);
        let (graph, regions) = (&contacts.graph, &contacts.regions);
        let threads = workers
            .parts(bodies.moving.awake, LEAST_SHARE)
            .max(regions.count());
        for found in &mut self.found[..threads] {
            found.reset(bodies.len(), graph.len, self.fixed_contacts);
        }
        if self.tracker.active {
            self.follow(bodies, regions, workers);
        }
        let Self {
            grid,
            tracker,
            found,
            ..
        } = self;
        let found = &mut found[..threads];
        let mut team = Team {
            bodies,
            graph,
            found,
            workers,
        };
        let mut remembered = true;
        if tracker.active {
            remembered = tracker.refresh(
                &mut Search {
                    bodies,
                    graph,
                    found: &mut team.found[0],
                },
                self.fixed_contacts.is_none(),
            );
            team.search(tracker.near.len(), &|pairs, search| {
                tracker.search(pairs, search)
            });
        } else {
            grid.begin(bodies);
            while grid.next_class(bodies) {
                team.search(grid.pending(), &|pending, search| {
                    grid.search(simd, pending, search)
                });
            }
            for tree in [&bodies.statics.tree, &tracker.tree]
                .into_iter()
                .filter(|tree| !tree.is_empty())
            {
                team.search(bodies.moving.awake, &|rows, search| {
                    search_resting(tree, rows, search)
                });
            }
        }
        let (all, others) = found.split_at_mut(1);
        let all = &mut all[0];
        others.iter().for_each(|other| all.absorb(other));
        if let Some(failure) = all.failure {
            tracker.forget(bodies);
            return Err(failure);
        }
        all.trim();
        if !remembered {
            // Asking anew for every body costs as if many had moved.
            self.escapes += bodies.moving.awake / 8;
            tracker.forget(bodies);
        }
        Ok(all.refused)
    }

    /// The pairs that were found, as sorted, mixed keys.
    pub fn pairs(&self) -> &[u64] {
        &self.found[0].keys
    }

    /// The same, for the caller that is about to give them all contacts.
    pub fn take_pairs(&mut self) -> &mut [u64] {
        self.tracker.forget_met(&self.found[0].keys);
        &mut self.found[0].keys
    }

    /// Hears of the pairs whose contacts a step has dropped.
    pub fn parted(&mut self, keys: &[u64]) {
        if self.tracker.active {
            keys.iter().for_each(|&key| self.tracker.remember(key));
        }
    }

    pub fn bytes(&self) -> usize {
        self.grid.bytes() + self.tracker.bytes() + self.found.bytes() + self.growing_bytes()
    }

    /// The size of the pools that a step may grow.
    pub fn growing_bytes(&self) -> usize {
        self.found
            .iter()
            .fold(self.tracker.near.bytes(), |bytes, found| {
                bytes + found.keys.bytes()
            })
    }

    /// Gives new boxes to the bodies that have left theirs. Threads narrow down where those are.
    fn follow(&mut self, bodies: &mut Bodies, regions: &Regions, workers: &Workers) {
        let (tracker, awake) = (&self.tracker, bodies.moving.awake);
        if regions.count() == 0 {
            return self.escapes += self.tracker.follow(bodies, 0..awake);
        }
        let found = &mut self.found[..regions.count()];
        workers.run_on(found, &|region, found| {
            found.escaped_runs = 0;
            let rows = regions.rows(region, awake);
            for run in 0..u64::BITS {
                let any = run_of(&rows, run).any(|row| tracker.has_escaped(bodies, row));
                found.escaped_runs |= u64::from(any) << run;
            }
        });
        for (region, found) in found.iter().enumerate() {
            for run in (0..u64::BITS).filter(|run| found.escaped_runs >> run & 1 != 0) {
                self.escapes += self
                    .tracker
                    .follow(bodies, run_of(&regions.rows(region, awake), run));
            }
        }
    }

    /// Lets `Auto` change its method.
    fn review(&mut self, bodies: &mut Bodies) {
        self.steps = self.steps % REVIEW_PERIOD + 1;
        if self.steps < REVIEW_PERIOD {
            return;
        }
        let (changes, escapes) = (
            core::mem::take(&mut self.changes),
            core::mem::take(&mut self.escapes),
        );
        let awake = bodies.moving.awake;
        if self.method != BroadPhase::Auto || awake == 0 {
            return;
        }
        let rate = |count: usize| count as f32 / (awake as f32 * REVIEW_PERIOD as f32);
        self.reviews = self.reviews.saturating_add(1);
        let switch = if self.tracker.active {
            rate(changes + escapes) > BUSY
        } else if self.reviews <= self.wait {
            false
        } else {
            let sample = REVIEW_SAMPLE.min(awake);
            let rates = (0..sample).map(|index| {
                tracker::escape_rate(
                    bodies,
                    Place::moving((2 * index + 1) * (awake / sample) / 2),
                )
            });
            rate(changes) + rates.sum::<f32>() / (sample as f32) < CALM
        };
        if switch {
            if self.tracker.active {
                let at_once = self.reviews <= 2;
                self.wait = u32::from(at_once) * (2 * self.wait + 1).min(LONGEST_WAIT);
            }
            self.reviews = 0;
            self.tracker.active ^= true;
            self.tracker.near.clear();
            (0..awake).for_each(|row| self.tracker.seat(bodies, Place::moving(row)));
        }
    }
}

/// One of the 64 runs into which some rows fall.
fn run_of(rows: &Range<usize>, run: u32) -> Range<usize> {
    let within = share(rows.len(), 1, run as usize, u64::BITS as usize);
    rows.start + within.start..rows.start + within.end
}

/// The threads of a search, each with its own results.
struct Team<'a> {
    bodies: &'a Bodies,
    graph: &'a Graph,
    found: &'a mut [Found],
    workers: &'a Workers,
}

impl Team<'_> {
    fn search(&mut self, items: usize, job: &(dyn Fn(Range<usize>, &mut Search) + Sync)) {
        let (bodies, graph) = (self.bodies, self.graph);
        let parts = self.workers.parts(items, LEAST_ITEMS).min(self.found.len());
        self.workers
            .run_on(&mut self.found[..parts], &|part, found| {
                job(
                    share(items, 1, part, parts),
                    &mut Search {
                        bodies,
                        graph,
                        found,
                    },
                );
            });
    }
}

/// Proposes the pairs of some awake bodies with the static or sleeping ones in a tree.
fn search_resting(tree: &Tree, rows: Range<usize>, search: &mut Search) {
    let bodies = search.bodies;
    let first_rows = rows.clone().step_by(GROUP);
    for (first, group) in first_rows.zip(bodies.moving_columns().bounds[rows].chunks(GROUP)) {
        let all = group.iter().fold(group[0], |all, bounds| all.union(bounds));
        let (mut answer, mut len) = ([0; SHARED_ANSWER], 0);
        let short = tree.query(&all, &mut |slot| {
            len += 1;
            answer.get_mut(len - 1).map(|entry| *entry = slot).is_some()
        });
        let mut meet = |row: usize, bounds: &Aabb, other: Place, theirs: &Aabb| {
            if bounds.overlaps(theirs) {
                search.propose(Place::moving(row), other);
            }
            !search.is_exhausted()
        };
        if short {
            for other in answer[..len].iter().map(|&slot| bodies.slots.place(slot)) {
                let theirs = bodies.bounds(other);
                for (row, bounds) in (first..).zip(group) {
                    meet(row, bounds, other, theirs);
                }
            }
        } else {
            let of_statics = core::ptr::eq(tree, &bodies.statics.tree);
            for (row, bounds) in (first..).zip(group) {
                if of_statics && !bodies.may_meet_statics(Place::moving(row)) {
                    continue;
                }
                tree.query(bounds, &mut |slot| {
                    let other = bodies.slots.place(slot);
                    meet(row, bounds, other, bodies.bounds(other))
                });
            }
        }
    }
}

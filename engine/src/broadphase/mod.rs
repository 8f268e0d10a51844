//! Finds the pairs that begin to touch.
//!
//! A broad phase only proposes. One test, on tight bounds and then on the shapes, decides, and its
//! results are sorted, so neither the method nor the number of threads changes a bit. Static
//! bodies and sleepers are always in trees; the method is about the awake bodies.

mod choice;
mod grid;
mod one_sided;
mod search;
mod tracker;

use crate::base::error::{OutOfMemory, StepError};
use crate::base::lanes::Simd;
use crate::base::memory::Pool;
use crate::base::tape::{Checkpointed, Tape};
use crate::base::workers::{Workers, share};
use crate::bodies::{Bodies, Place};
use crate::contacts::Contacts;
use crate::graph::Regions;
use crate::settings::{BroadPhase, Settings};
use alloc::vec::Vec;
use core::ops::Range;
use grid::Grid;
use search::{Found, Search, Team};

/// Testing this many near pairs in vain costs as much as one new place in the tree.
const MISSES_IN_AN_ESCAPE: usize = 32;
/// The fewest bodies that are worth a thread, unless contacts keep it busy anyway.
const LEAST_SHARE: usize = 16_384;

pub(crate) struct PairFinder {
    method: BroadPhase,
    /// The capacity of a fixed world's contacts.
    fixed_contacts: Option<usize>,
    /// None without its feature, so that it takes no memory either.
    grid: [Grid; cfg!(feature = "grid") as usize],
    tracker: tracker::Tracker,
    /// One for each thread; after `find`, the first holds all.
    found: Vec<Found>,
    choice: choice::Choice,
    /// Whether the moving bodies have been edited since queries last looked.
    pub moved: bool,
    /// Whether any moving body has ever had a sensor.
    pub has_sensors: bool,
}

impl PairFinder {
    /// It needs [`Self::prepare`] next.
    pub fn new(settings: &Settings, simd: Simd) -> Self {
        let mut finder = Self {
            method: settings.broadphase,
            fixed_contacts: settings.limits().map(|limits| limits.contacts as usize),
            grid: Default::default(),
            tracker: Default::default(),
            found: Vec::new(),
            choice: Default::default(),
            moved: true,
            has_sensors: false,
        };
        finder.tracker.tree.set_simd(simd);
        finder.tracker.active =
            settings.broadphase == BroadPhase::Tree || (finder.is_on() && finder.grid.is_empty());
        finder
    }

    pub fn prepare(&mut self, settings: &Settings, threads: usize) -> Result<(), OutOfMemory> {
        self.found.reserve_total(threads)?;
        self.found.resize_with(threads, Found::default);
        if let Some(limits) = settings.limits().filter(|_| self.is_on()) {
            let contacts = limits.contacts as usize;
            let near = contacts.min(3 * limits.moving.min(limits.bodies) as usize);
            self.tracker.near.reserve_total(near)?;
            for found in &mut self.found {
                // The surplus is the batch in which pairs that do not fit are refused.
                found.keys.reserve_total(contacts + contacts / 8 + 8)?;
            }
        }
        Ok(())
    }

    pub fn is_on(&self) -> bool {
        self.method != BroadPhase::Off
    }

    pub fn reserve_total(
        &mut self,
        slots: usize,
        moving: usize,
        pieces: usize,
    ) -> Result<(), OutOfMemory> {
        if self.tracker.active || self.method == BroadPhase::Auto {
            self.tracker.reserve_slots(slots)?;
        }
        if let Some(grid) = self.grid.first_mut()
            && self.method.may_use_grid(moving)
        {
            grid.reserve_total(moving)?;
            if let Some(contacts) = self.fixed_contacts {
                grid.fix(moving, pieces, contacts)?;
            }
        }
        let proxies = if self.is_on() { moving } else { 0 };
        self.tracker.tree.reserve_total(proxies)
    }

    /// Takes in a body that is new, or that has been placed or refiltered.
    pub fn add(&mut self, bodies: &mut Bodies, place: Place) {
        self.moved |= !place.is_static();
        self.choice.count_change();
        self.has_sensors |= !place.is_static() && bodies.tag(place).sensor;
        if place.is_static() {
            bodies.set_in_static_tree(place, true);
            self.tracker.note_change(bodies, place);
        } else if self.is_on() {
            self.tracker.update_proxy(bodies, place);
        }
    }

    pub fn remove(&mut self, bodies: &mut Bodies, place: Place) {
        self.moved |= !place.is_static();
        self.tracker.note_change(bodies, place);
        if place.is_static() {
            bodies.set_in_static_tree(place, false);
        } else {
            self.tracker.remove_proxy(bodies, place);
        }
    }

    /// Follows a body that has woken or fallen asleep.
    pub fn update_sleep_state(&mut self, bodies: &mut Bodies, place: Place) {
        self.moved = true;
        if self.is_on() {
            self.tracker.update_proxy(bodies, place);
            self.tracker.mark_stale(bodies.tag(place).slot);
        }
    }

    /// Padded boxes of all sleepers, and perhaps of awake bodies, by slot.
    pub fn moving_tree(&self) -> &crate::geometry::Tree {
        &self.tracker.tree
    }

    /// Lists the slots of the sleepers that a body may meet and whose bounds it overlaps.
    pub fn sleepers_near(&self, bodies: &Bodies, place: Place, slots: &mut Vec<u32>) {
        self.tracker.tree.query(bodies.bounds(place), &mut |slot| {
            let other = bodies.slots.place(slot);
            let is_near = bodies.bounds(other).overlaps(bodies.bounds(place));
            if is_near && !bodies.is_awake(other) && bodies.may_meet(place, other) {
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
        workers: &mut Workers,
    ) -> Result<usize, StepError> {
        self.review(bodies);
        let (graph, regions) = (&contacts.graph, &contacts.schedule.regions);
        let awake = bodies.moving.awake;
        let threads = workers.parts(awake, LEAST_SHARE).max(regions.count());
        for found in &mut self.found[..threads] {
            found.reset(bodies.len(), graph.len, self.fixed_contacts);
        }
        if self.tracker.active {
            self.follow(bodies, regions, workers);
        }
        if self.tracker.tree.is_untidy() {
            self.tracker.tree.rebuild();
        }
        if awake == 0 {
            return Ok(0);
        }
        let (tracker, found) = (&mut self.tracker, &mut self.found[..threads]);
        let remembered = !tracker.active || {
            let mut search = Search::new(bodies, graph, simd, &mut found[0]);
            let fitted = tracker.refresh(&mut search, self.fixed_contacts.is_none());
            search.test_waiting();
            fitted
        };
        let mut team = Team {
            bodies,
            graph,
            simd,
            workers,
            found,
        };
        match self.grid.first_mut().filter(|_| !tracker.active) {
            Some(grid) => grid.find(&mut team, contacts, &tracker.tree),
            None => team.share_with(tracker.near.len(), &mut tracker.near, &|_, near, search| {
                near.iter_mut().for_each(|pair| pair.test(search))
            }),
        }
        let (all, others) = found.split_at_mut(1);
        let all = &mut all[0];
        others.iter().for_each(|other| all.absorb(other));
        if let Some(failure) = all.failure {
            tracker.forget(bodies);
            return Err(failure);
        }
        all.trim();
        if let Some(grid) = self.grid.first_mut() {
            grid.entries.misses = all.misses;
        }
        // The grid sorts out such pairs at a tenth of the cost.
        let misses = all.misses * usize::from(tracker.active);
        self.choice.count_escapes(misses / MISSES_IN_AN_ESCAPE);
        if !remembered {
            // Asking anew for every body costs as if many had moved.
            self.choice.count_escapes(awake / 8);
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
    pub fn parted(&mut self, bodies: &Bodies, keys: &[u64]) {
        for &key in if self.tracker.active { keys } else { &[] } {
            self.tracker.remember(bodies, key);
        }
    }

    pub fn bytes(&self) -> usize {
        let grid = self.grid.first().map_or(0, Grid::bytes);
        grid + self.tracker.bytes() + self.found.bytes() + self.growing_bytes()
    }

    /// The size of the pools that a step may grow.
    pub fn growing_bytes(&self) -> usize {
        let keys: usize = self.found.iter().map(|found| found.keys.bytes()).sum();
        keys + self.tracker.near.bytes() + self.grid.first().map_or(0, Grid::growing_bytes)
    }

    /// Gives new boxes to the bodies that have left theirs. Threads narrow down where those are.
    fn follow(&mut self, bodies: &mut Bodies, regions: &Regions, workers: &mut Workers) {
        let (tracker, awake) = (&self.tracker, bodies.moving.awake);
        if regions.count() == 0 {
            let escapes = self.tracker.follow(bodies, 0..awake);
            return self.choice.count_escapes(escapes);
        }
        let mark = |_, rows: Range<usize>, _: &mut [()]| {
            let has_any = |run| run_of(&rows, run).any(|row| tracker.has_escaped(bodies, row));
            (0..u64::BITS).fold(0, |runs, run| runs | u64::from(has_any(run)) << run)
        };
        let marks = regions.share_rows(workers, awake, (&mut [], |_| 0), mark);
        for (region, runs) in marks.into_iter().enumerate() {
            for run in (0..u64::BITS).filter(|run| runs >> run & 1 != 0) {
                let rows = run_of(&regions.rows(region, awake), run);
                self.choice.count_escapes(self.tracker.follow(bodies, rows));
            }
        }
    }

    /// Lets `Auto` change its method.
    fn review(&mut self, bodies: &mut Bodies) {
        let awake = bodies.moving.awake;
        let Some(grid) = self
            .grid
            .first()
            .filter(|_| self.method == BroadPhase::Auto)
        else {
            return;
        };
        let (on_tree, shapes) = (self.tracker.active, awake + grid.entries.pieces.len());
        let misses = grid.entries.misses as f32 / shapes.max(1) as f32;
        let switches = match self.method.may_use_grid(bodies.moving.len) {
            true => self.choice.should_switch(bodies, on_tree, misses),
            false => !on_tree,
        };
        if switches {
            self.tracker.active ^= true;
            self.tracker.near.clear();
            (0..awake).for_each(|row| self.tracker.update_proxy(bodies, Place::moving(row)));
        }
    }
}

/// One of the 64 runs into which some rows fall.
fn run_of(rows: &Range<usize>, run: u32) -> Range<usize> {
    let within = share(rows.len(), 1, run as usize, u64::BITS as usize);
    rows.start + within.start..rows.start + within.end
}

impl Checkpointed for PairFinder {
    fn copy(&mut self, tape: &mut Tape) {
        let Self {
            tracker,
            choice,
            has_sensors,
            method: _,
            fixed_contacts: _,
            grid: _,
            found: _,
            moved: _,
        } = self;
        tracker.copy(tape);
        tape.value(choice);
        tape.value(has_sensors);
    }
}

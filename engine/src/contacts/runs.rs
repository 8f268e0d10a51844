//! One row for a face that lies across a seam in a flat run of ground, such as two tiles.
//!
//! Of four points in one line, the outer two bear whatever all could. So for the solve they go to one row, the
//! *leader*, and the other row is passed over: the body stands as on one slab, and at that cost. Afterwards
//! the lent point goes back with its impulse.
//!
//! Only a body with just two such contacts is treated so. Of three tiles, joining two would leave one
//! side stiffer, and joining all would leave the middle one without a load.

use super::Contacts;
use super::field::{self, POINTS, Point};
use crate::base::compact;
use crate::base::lanes::{Lanes, MAX_WIDTH};
use crate::base::memory::NONE;
use crate::base::rows::Cells;
use crate::bodies::{Bodies, Place};
use crate::collision::Kind;
use crate::geometry::manifold::ABSENT;
use crate::graph::colour::{self, ANCHORED};
use alloc::vec::Vec;
use core::cell::Cell;

/// Normals and points are in line within this angle, in radians. Rounding tilts them less, and a curve more.
const STRAIGHT: f32 = 1e-4;

const FIRST: Point = POINTS[0];
const SECOND: Point = POINTS[1];

/// The words from a row's first field to its last.
#[derive(Clone, Copy)]
struct Row<'a>(&'a [Cell<u32>; (field::COUNT - 1) * MAX_WIDTH + 1]);

impl Contacts {
    /// Needs rows that are up to date, and `leaders` with room for the awake bodies. It goes in the order
    /// of the colours, which is the same for each body however the rows lie.
    #[inline(never)]
    pub fn join_runs(&mut self, bodies: &Bodies, leaders: &mut Vec<u32>) {
        let (has_treads, rows) = (self.has_treads(), self.rows.cells());
        self.keys.clear();
        leaders.clear();
        for span in self.schedule.solid_mut() {
            if span.kind != Kind::Anchored {
                continue;
            } else if leaders.is_empty() {
                leaders.resize(bodies.moving.awake, NONE);
            }
            let mut has_work = false;
            for index in span.rows() {
                let row = Row::of(rows, index);
                let body = row.word(field::B) as usize;
                let leader = &mut leaders[body];
                if !(colour::has_two(bodies, body, ANCHORED) && row.is_face_on_ground(has_treads)) {
                    has_work = true;
                } else if *leader != NONE
                    && let Some(is_ahead) = Row::of(rows, *leader).join(row, bodies)
                {
                    let key =
                        u64::from(*leader) << 32 | u64::from(index) << 1 | u64::from(is_ahead);
                    self.keys.push(key);
                    // Rows without a colour are not counted, so there may be a third.
                    *leader = NONE;
                } else {
                    (*leader, has_work) = (index, true);
                }
            }
            span.kind = if has_work { span.kind } else { Kind::Sensor };
        }
    }

    /// Undoes that, once the rows are solved.
    #[inline(never)]
    pub fn part_runs(&mut self) {
        if self.keys.is_empty() {
            return;
        }
        let rows = self.rows.cells();
        for &key in &self.keys {
            let other = Row::of(rows, key as u32 >> 1);
            Row::of(rows, (key >> 32) as u32).repay(other, key & 1 != 0);
        }
        for span in self.schedule.solid_mut() {
            if span.kind == Kind::Sensor {
                span.kind = Kind::Anchored;
            }
        }
    }
}

impl<'a> Row<'a> {
    #[inline(always)]
    fn of(rows: Cells<'a, field::Count>, row: u32) -> Self {
        Self(rows.of(row))
    }

    #[inline(always)]
    fn word(self, field: usize) -> u32 {
        self.0[field * MAX_WIDTH].get()
    }

    #[inline(always)]
    fn get(self, field: usize) -> f32 {
        f32::from_bits(self.word(field))
    }

    #[inline(always)]
    fn set(self, field: usize, value: f32) {
        self.0[field * MAX_WIDTH].set(value.to_bits());
    }

    /// Gives what a field holds, and leaves zero there.
    #[inline(always)]
    fn take(self, field: usize) -> f32 {
        f32::from_bits(self.0[field * MAX_WIDTH].take())
    }

    /// The first point has the greater lever.
    #[inline(always)]
    fn is_face_on_ground(self, has_treads: bool) -> bool {
        self.get(FIRST.lever_b) > self.get(SECOND.lever_b)
            && Place(self.word(field::A)).is_static()
            && !(has_treads && self.word(field::SURFACE_SPEED) | self.word(field::ROLLING) != 0)
    }

    /// Takes over the work of another row of the same body, if one goes on where the other ends, in line and on one
    /// material. Returns whether the other lies ahead, and so has lent its first point.
    #[inline(always)]
    fn join(self, other: Self, bodies: &Bodies) -> Option<bool> {
        let Bodies { margin, flush, .. } = *bodies;
        let is_ahead = self.step(other, FIRST.lever_b) > 0.0;
        let (first, last) = if is_ahead {
            (other, self)
        } else {
            (self, other)
        };
        let (second, third) = (first.spot(SECOND), last.spot(FIRST));
        if second.lever - third.lever > margin || second.lever < last.get(SECOND.lever_b) {
            return None;
        }
        let turn =
            self.step(other, field::NORMAL_X).abs() + self.step(other, field::NORMAL_Y).abs();
        let rise = self.step(other, field::TANGENT_LEVER_B);
        let is_alike = self.word(field::FRICTION) == other.word(field::FRICTION)
            && self.word(field::RESTITUTION) == other.word(field::RESTITUTION);
        if !(is_alike && turn <= STRAIGHT && rise.abs() <= margin) {
            return None;
        }
        let ends = [first.spot(FIRST), last.spot(SECOND)];
        let inner = second.load + third.load;
        let on_first = second.share_between(ends, flush)? * second.load
            + third.share_between(ends, flush)? * third.load;
        self.borrow(FIRST, first, ends[0].load + on_first, other);
        self.borrow(SECOND, last, ends[1].load + (inner - on_first), other);
        let grip = self.get(field::TANGENT_IMPULSE) + other.take(field::TANGENT_IMPULSE);
        self.set(field::TANGENT_IMPULSE, grip);
        // Friction acts at the deeper point.
        if rise < 0.0 {
            self.set(field::TANGENT_LEVER_B, other.get(field::TANGENT_LEVER_B));
            self.set(field::TANGENT_MASS, other.get(field::TANGENT_MASS));
        }
        Some(is_ahead)
    }

    /// How much greater a field is in another row.
    #[inline(always)]
    fn step(self, other: Self, field: usize) -> f32 {
        other.get(field) - self.get(field)
    }

    #[inline(always)]
    fn spot(self, point: Point) -> Spot {
        Spot {
            lever: self.get(point.lever_b),
            gap: self.get(point.separation),
            load: self.get(point.impulse),
        }
    }

    /// Copies a point from its owner. The other row is left with one that is never pushed.
    #[inline(always)]
    fn borrow(self, point: Point, owner: Self, load: f32, other: Self) {
        self.set(point.mass, owner.get(point.mass));
        self.set(point.lever_b, owner.get(point.lever_b));
        self.set(point.rebound, owner.get(point.rebound));
        self.place(point, owner.get(point.separation), load);
        other.place(point, ABSENT, 0.0);
        other.set(point.total, 0.0);
    }

    #[inline(always)]
    fn place(self, point: Point, gap: f32, load: f32) {
        self.set(point.separation, gap);
        self.set(point.start_separation, gap);
        self.set(point.impulse, load);
    }

    /// Gives another row the impulse at the point that it has lent, and its share of the friction.
    #[inline(always)]
    fn repay(self, other: Self, is_ahead: bool) {
        let all = self.load();
        if is_ahead {
            self.hand_back(FIRST, other);
        } else {
            self.hand_back(SECOND, other);
        }
        let share = other.load() / all.greater(f32::MIN_POSITIVE);
        self.divide(field::TANGENT_IMPULSE, share, other);
        self.divide(field::TANGENT_TOTAL, share, other);
    }

    #[inline(always)]
    fn load(self) -> f32 {
        self.get(FIRST.total) + self.get(SECOND.total)
    }

    #[inline(always)]
    fn hand_back(self, point: Point, other: Self) {
        other.set(point.total, self.take(point.total));
        other.set(point.impulse, self.take(point.impulse));
    }

    #[inline(always)]
    fn divide(self, field: usize, share: f32, other: Self) {
        let all = self.get(field);
        other.set(field, share * all);
        self.set(field, all - share * all);
    }
}

/// A point, as far as its place in a run goes.
#[derive(Clone, Copy)]
struct Spot {
    lever: f32,
    gap: f32,
    load: f32,
}

impl Spot {
    compact! {
        /// If it lies on the line between two others: the share of its load that the first must bear.
        #[inline(always)]
        fn share_between(self, [first, last]: [Self; 2], flush: f32) -> Option<f32> {
            let width = first.lever - last.lever;
            let share = (self.lever - last.lever) / width;
            let aside = last.gap + share * (first.gap - last.gap) - self.gap;
            (aside.abs() <= flush.lesser(STRAIGHT * width)).then_some(share)
        }
    }
}

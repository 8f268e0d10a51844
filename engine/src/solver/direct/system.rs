//! The velocities and impulses that satisfy a set of rows all at once.
//!
//! A row is a damper on one relative speed: `impulse = −weight × (speed + bias)`, within bounds. The
//! rows that are within theirs add to the bodies' masses, which makes a linear system. Which those are
//! is guessed from the last impulses, and mended until the solution agrees.
//!
//! The sums hold weights and masses that differ by more than `f32` can tell apart, so they are `f64`.

use super::matrix::{Matrix, RowSum, add};
use super::row::{Body, Law, Row, Weight, both};
use super::scratch::{Scratch, TooLarge};
use crate::base::error::OutOfMemory;
use crate::base::lanes::Lanes;
use crate::solver::tuning::MAX_JOINT_CORRECTION;

/// A rigid row weighs this many times as much as all the bodies.
const RIGID: f32 = 64.0;
/// Pushes of up to this, in m/s or rad/s, are not worth a solve.
const SLIGHT_PUSH: f32 = 0.05;
/// A row holds while its push is at most this.
pub(super) const HOLDING_PUSH: f32 = 1.0;
/// Rows may leave their bounds in so many rounds, and after that only reach them, so that the rounds end.
const OPEN_ROUNDS: usize = 12;
const MOST_ROUNDS: usize = 24;
/// A speed of less than this, in m/s or rad/s, is not worth another round.
const TOLERANCE: f32 = 1e-3;

#[derive(Default)]
pub(super) struct System {
    pub bodies: Scratch<Body>,
    pub rows: Scratch<Row>,
    pub matrix: Matrix,
}

impl System {
    /// A joint has at most five rows, and a contact four.
    pub fn fix(
        &mut self,
        bodies: usize,
        joints: usize,
        contacts: usize,
    ) -> Result<(), OutOfMemory> {
        self.bodies.fix(bodies)?;
        self.rows.fix(5 * joints + 4 * contacts)?;
        self.matrix.fix(bodies, 2 * joints + contacts)
    }

    pub fn bytes(&self) -> usize {
        self.bodies.bytes() + self.rows.bytes() + self.matrix.bytes()
    }

    /// Adds a row whose impulse is in its bodies' velocities.
    #[cfg_attr(not(target_os = "none"), inline(always))]
    pub fn add_row(&mut self, row: Row) -> Result<(), TooLarge> {
        for side in 0..2 {
            if let Some(body) = self.bodies.get_mut(row.bodies[side] as usize) {
                let impulse = f64::from(row.impulse);
                add(&mut body.momentum, -impulse, row.parts()[side]);
            }
        }
        self.rows.push(row).map(drop)
    }

    /// Starts the newest row at its bound if its bodies roll. Otherwise the first round would lock a wheel
    /// that friction also holds, and the rounds would not find their way back.
    pub fn guess_rolling(&mut self, most: f32) {
        let Some(row) = self.rows.last_mut() else {
            return;
        };
        let [a, b] = both(&self.bodies, row.bodies, 0.0, |body, _| body.before[2]);
        let spin = b - a + row.ground;
        if spin.abs() > SLIGHT_PUSH {
            (row.impulse, row.is_free) = (most.greater(f32::MIN_POSITIVE).copysign(-spin), false);
        }
    }

    /// `time` is the length of a substep. Unless `is_damped`, dampers come in only once a row has changed.
    pub fn solve(&mut self, time: f32, mut is_damped: bool) -> Result<(), TooLarge> {
        let rigid = RIGID * self.bodies.iter().map(|it| it.mass).sum::<f32>();
        for row in self.rows.iter_mut() {
            if let Weight::Rigid(square) = row.weight {
                let weight = (rigid * square).greater(f32::MIN_POSITIVE).lesser(f32::MAX);
                if row.push.is_none_or(|push| push.abs() <= HOLDING_PUSH) {
                    row.bias -= row.impulse / weight;
                }
                row.weight = Weight::Of(weight);
            }
        }
        if is_damped {
            self.damp(time);
        }
        for round in 1..=MOST_ROUNDS {
            if round == MOST_ROUNDS {
                self.give_up();
            }
            self.solve_linear()?;
            let is_open = round <= OPEN_ROUNDS;
            // Friction's bounds mean little while its loads are past theirs.
            let changed = self.bound(false) || self.bound(true) || self.release(is_open);
            is_damped |= changed;
            if !(changed | (is_open && is_damped && self.damp(time))) {
                break;
            }
        }

        Ok(())
    }

    /// Turns the system into that of its pushes, and solves it. Returns whether there are any. They may use
    /// the room that the velocities leave, which is all of it if those were not solved.
    pub fn solve_pushes(&mut self, time: f32) -> Result<bool, TooLarge> {
        let farthest = self
            .rows
            .iter()
            .filter_map(|row| row.push)
            .fold(0.0, |most: f32, push| most.greater(time * push.abs()));
        if farthest <= time * SLIGHT_PUSH {
            return Ok(false);
        }
        // All by one share, or joints that contradict each other would drag their bodies away.
        let share = (MAX_JOINT_CORRECTION / farthest).lesser(1.0);
        for row in self.rows.iter_mut() {
            let spare = (!row.is_free).then(|| row.excess(&self.matrix) as f32);
            row.bias = share * row.push.unwrap_or(0.0) + spare.unwrap_or(0.0);
            row.impulse = 0.0;
            if let Weight::Rigid(square) = &mut row.weight {
                // No later substep will take the rest, and no force is read from this.
                *square *= 4.0;
            }
            match (row.push, row.law) {
                (_, Law::Sway(..)) => row.weight = Weight::Of(0.0),
                (None, _) => (row.law, row.is_free) = (Law::Between(0.0, 0.0), false),
                (Some(_), _) => {}
            }
        }
        for body in self.bodies.iter_mut() {
            (body.momentum, body.damper, body.steady_spin) = ([0.0; 3], 0.0, 0.0);
        }
        self.solve(time, true).map(|()| true)
    }

    /// The mass that a row's impulse meets in its two bodies alone.
    pub fn mass(&self, row: &Row) -> f32 {
        let [a, b] = both(&self.bodies, row.bodies, 0.0, |body, side| {
            let (response, lever) = (body.response, row.levers[side]);
            response.inverse_mass + response.inverse_inertia * lever * lever
        });
        1.0 / (a + b)
    }

    /// The sum of two bodies' inverse masses, by which a joint's stored impulses are scaled.
    #[inline]
    pub fn response(&self, bodies: [u32; 2]) -> f32 {
        let [a, b] = both(&self.bodies, bodies, 0.0, |it, _| it.response.inverse_mass);
        a + b
    }

    #[inline]
    pub fn velocity(&self, body: usize) -> [f32; 3] {
        let [x, y, spin] = self.matrix.solution(body as u32);
        [x as f32, y as f32, spin as f32]
    }

    fn solve_linear(&mut self) -> Result<(), TooLarge> {
        self.matrix.clear();
        for body in self.bodies.iter() {
            let mut masses = body.masses();
            masses[2] += f64::from(body.damper);
            let mut momentum = body.momentum;
            momentum[2] += f64::from(body.damper * body.steady_spin);
            self.matrix.push(masses, momentum)?;
        }
        let mut rest = &*self.rows;
        while let [Row { bodies, .. }, ..] = rest {
            let mut sum = RowSum::default();
            while let [row, later @ ..] = rest
                && row.bodies == *bodies
            {
                rest = later;
                if row.is_free {
                    let weight = f64::from(row.weight());
                    sum.add_weight(row.numbers(), weight);
                    sum.add_load(row.numbers(), -weight * f64::from(row.bias));
                } else {
                    sum.add_load(row.numbers(), row.impulse.into());
                }
            }
            self.matrix.add_rows(*bodies, &sum)?;
        }
        self.matrix.solve()?;
        for row in self.rows.iter_mut().filter(|row| row.is_free) {
            row.impulse = (-f64::from(row.weight()) * row.excess(&self.matrix)) as f32;
        }
        Ok(())
    }

    #[inline]
    fn bounds(&self, index: usize) -> (f32, f32) {
        match self.rows[index].law {
            Law::Between(low, high) => (low, high),
            Law::Friction(share, points, back) => {
                let points = &self.rows[index - usize::from(back)..][..points.into()];
                let most = share * points.iter().map(|point| point.impulse).sum::<f32>();
                (-most, most)
            }
            Law::Unbounded | Law::Sway(..) => (f32::NEG_INFINITY, f32::INFINITY),
        }
    }

    /// Fixes the impulses that are past their bounds. Returns whether that needs another round.
    fn bound(&mut self, of_friction: bool) -> bool {
        let mut changed = false;
        for index in 0..self.rows.len() {
            match self.rows[index].law {
                Law::Between(..) if !of_friction => {}
                Law::Friction(..) if of_friction => {}
                _ => continue,
            }
            let ((low, high), row) = (self.bounds(index), &self.rows[index]);
            let bounded = row.impulse.greater(low).lesser(high);
            // Sliding friction trails its load, and the contact's own pass takes a small rest.
            if bounded != row.impulse && (row.is_free || self.moves(row, bounded)) {
                (self.rows[index].impulse, self.rows[index].is_free) = (bounded, false);
                changed = true;
            }
        }
        changed
    }

    /// Whether that other impulse would give either body a speed that matters.
    fn moves(&self, row: &Row, impulse: f32) -> bool {
        (impulse - row.impulse).abs() * self.response(row.bodies) > 50.0 * TOLERANCE
    }

    /// Frees the fixed impulses that the speeds now draw within their bounds. Returns whether any has changed.
    /// Once that is no longer open, it only drops those that push along with the motion, and so add energy.
    fn release(&mut self, is_open: bool) -> bool {
        let mut changed = false;
        for index in 0..self.rows.len() {
            let row = &self.rows[index];
            if row.is_free {
                continue;
            }
            let ((low, high), speed) = (self.bounds(index), row.excess(&self.matrix) as f32);
            let wrong = speed + row.impulse / row.weight();
            let (bound, drives) = match wrong > 0.0 {
                true => (low, row.impulse > 0.0),
                false => (high, row.impulse < 0.0),
            };
            if wrong.abs() <= TOLERANCE || bound == row.impulse {
                continue;
            } else if is_open && (drives || row.impulse == 0.0) {
                self.rows[index].is_free = true;
            } else if drives {
                self.rows[index].impulse = 0.0;
            } else if is_open && self.moves(row, bound) {
                self.rows[index].impulse = bound;
            } else {
                continue;
            }
            changed = true;
        }
        changed
    }

    /// Leaves all that has bounds to the iterative passes. What remains can only take energy away.
    fn give_up(&mut self) {
        for index in 0..self.rows.len() {
            if self.bounds(index) != (f32::NEG_INFINITY, f32::INFINITY) {
                let row = &mut self.rows[index];
                (row.impulse, row.is_free, row.push) = (0.0, false, None);
            }
        }
    }
}

//! The velocities and impulses that satisfy a set of rows all at once.
//!
//! A row is a damper on one relative speed: `impulse = −weight × (speed + bias)`, within bounds. The
//! rows that are within theirs add to the bodies' masses, which makes a linear system. Which those are
//! is guessed from the last impulses, and mended until the solution agrees.
//!
//! The sums hold weights and masses that differ by more than `f32` can tell apart, so they are `f64`.

use super::matrix::{Matrix, RowSum, Triple, add, dot};
use super::scratch::{Scratch, TooLarge};
use crate::base::error::OutOfMemory;
use crate::base::lanes::Lanes;
use crate::base::math::Vec2;
use crate::base::memory::NONE;
use crate::bodies::Response;
use crate::solver::tuning::MAX_JOINT_CORRECTION;

/// A rigid row weighs this many times as much as all the bodies.
const RIGID: f32 = 64.0;
/// Pushes of up to this, in m/s or rad/s, are not worth a solve.
const SLIGHT_PUSH: f32 = 0.05;
/// A row holds while its push is at most this.
pub(super) const HOLDING_PUSH: f32 = 1.0;
/// The inertia of a body that cannot turn.
const UNTURNING: f64 = 1e60;
/// Rows may leave their bounds in so many rounds, and after that only reach them, so that the rounds end.
const OPEN_ROUNDS: usize = 12;
const MOST_ROUNDS: usize = 24;
/// A speed of less than this, in m/s or rad/s, is not worth another round.
const TOLERANCE: f32 = 1e-3;

pub(super) struct Body {
    pub slot: u32,
    pub response: Response,
    masses: Triple,
    /// What it would have without the rows and the damper.
    pub momentum: Triple,
    /// Where its centre was when the step began, and how it moved before this substep's rows.
    pub center: Vec2,
    pub before: [f32; 3],
    /// How it moved when the system was built.
    pub velocity: [f32; 3],
    /// How the rows' torque on it changes as it turns, for each radian.
    pub stiffness: f32,
    /// The weight of a damper on its spin, and the spin that this leaves alone. See [`System::damp`].
    pub damper: f32,
    pub steady_spin: f32,
}

impl Body {
    /// The axes along which it can move, with its mass in each.
    pub fn masses(&self) -> impl Iterator<Item = (usize, f64)> {
        let masses = self.masses.into_iter().enumerate();
        masses.filter(|it| it.1 < UNTURNING)
    }
}

#[derive(Clone, Copy)]
pub(super) enum Law {
    Unbounded,
    /// The least and the most impulse.
    Between(f32, f32),
    /// At most this share of the impulses of so many rows, which lie so many before it.
    Friction(f32, u8, u8),
    /// The damper across the rod that is the row before it: a substep over the rod's length, and the
    /// mass that it meets. See [`System::damp`].
    Sway(f32, f32),
}

#[derive(Clone, Copy)]
pub(super) enum Weight {
    /// In kilograms.
    Of(f32),
    /// The square of the length that turns a mass into this row's unit. While it holds, it starts from the
    /// impulse that it has, so that a steady load leaves no speed. Rows that contradict each other would wind up.
    Rigid(f32),
}

/// Where a row's impulse is stored.
#[derive(Clone, Copy)]
pub(super) enum Origin {
    /// The slot and the field.
    Joint(u32, u8),
    /// A contact's row, and which of its points.
    Point(u32, u8),
    /// A contact's row, and the field.
    Friction(u32, u8),
}

#[derive(Clone, Copy)]
pub(super) struct Row {
    /// Indices of A and B; `NONE` for one that is not dynamic, whose speed is in the bias.
    pub bodies: [u32; 2],
    /// The impulse acts along this on B, with these moment arms, and the other way on A.
    pub direction: Vec2,
    pub levers: [f32; 2],
    /// How far along the direction it acts from each centre, if that point turns with the body.
    pub depths: [f32; 2],
    pub bias: f32,
    /// The part of that which is the speed of a body that is not dynamic.
    pub ground: f32,
    /// The part that keeps a steady turn going.
    pub allowance: f32,
    /// The bias that only moves the bodies, if it holds a position.
    pub push: Option<f32>,
    pub weight: Weight,
    pub law: Law,
    pub impulse: f32,
    /// Whether the impulse is within its bounds, and so follows from the speed.
    pub is_free: bool,
    pub origin: Origin,
}

impl Row {
    /// The row, taking out an error of position at this speed.
    pub fn pushing(self, speed: f32) -> Self {
        Self {
            push: Some(speed),
            ..self
        }
    }

    #[inline]
    fn numbers(&self) -> [f64; 4] {
        let (Vec2 { x, y }, [a, b]) = (self.direction, self.levers);
        [x.into(), y.into(), a.into(), b.into()]
    }

    #[inline]
    pub fn parts(&self) -> [Triple; 2] {
        let [x, y, a, b] = self.numbers();
        [[-x, -y, -a], [x, y, b]]
    }

    pub fn weight(&self) -> f32 {
        let (Weight::Of(weight) | Weight::Rigid(weight)) = self.weight;
        weight
    }
}

#[derive(Default)]
pub(super) struct System {
    pub bodies: Scratch<Body>,
    pub rows: Scratch<Row>,
    matrix: Matrix,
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

    pub fn clear(&mut self) {
        self.bodies.clear();
        self.rows.clear();
        self.matrix.clear();
    }

    /// Adds a body that is next to an earlier one, and returns its index.
    pub fn add_body(
        &mut self,
        slot: u32,
        response: Response,
        center: Vec2,
        [before, velocity]: [[f32; 3]; 2],
    ) -> Result<u32, TooLarge> {
        let masses = masses(response);
        self.bodies.push(Body {
            slot,
            response,
            masses,
            momentum: core::array::from_fn(|axis| masses[axis] * f64::from(velocity[axis])),
            center,
            before,
            velocity,
            steady_spin: 0.0,
            stiffness: 0.0,
            damper: 0.0,
        })
    }

    /// Adds a row whose impulse is in its bodies' velocities.
    #[cfg_attr(not(target_os = "none"), inline(always))]
    pub fn add_row(&mut self, row: Row) -> Result<(), TooLarge> {
        for (body, part) in row.bodies.into_iter().zip(row.parts()) {
            if let Some(body) = self.bodies.get_mut(body as usize) {
                add(&mut body.momentum, -f64::from(row.impulse), part);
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
        let [a, b] = row.bodies.map(|body| {
            self.bodies
                .get(body as usize)
                .map_or(0.0, |it| it.before[2])
        });
        let spin = b - a + row.ground;
        if spin.abs() > SLIGHT_PUSH {
            (row.impulse, row.is_free) = (most.greater(f32::MIN_POSITIVE).copysign(-spin), false);
        }
    }

    /// `time` is the length of a substep. Unless `is_damped`, dampers come in only once a row has changed.
    pub fn solve(&mut self, time: f32, mut is_damped: bool) -> Result<(), TooLarge> {
        let masses = self.bodies.iter().map(|it| 1.0 / it.response.inverse_mass);
        let rigid = RIGID * masses.sum::<f32>();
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
        for index in 0..self.rows.len() {
            let spare = self.excess(&self.rows[index]) as f32;
            let row = &mut self.rows[index];
            row.bias = share * row.push.unwrap_or(0.0) + if row.is_free { 0.0 } else { spare };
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
        let [a, b] = [0, 1].map(|side| {
            self.bodies
                .get(row.bodies[side] as usize)
                .map_or(0.0, |Body { response, .. }| {
                    response.inverse_mass
                        + response.inverse_inertia * row.levers[side] * row.levers[side]
                })
        });
        1.0 / (a + b)
    }

    pub fn velocity(&self, body: usize) -> [f32; 3] {
        self.matrix.solution(body as u32).map(|speed| speed as f32)
    }

    fn solve_linear(&mut self) -> Result<(), TooLarge> {
        self.matrix.clear();
        for body in self.bodies.iter() {
            let mut masses = body.masses;
            masses[2] += f64::from(body.damper);
            let mut momentum = body.momentum;
            momentum[2] += f64::from(body.damper * body.steady_spin);
            self.matrix.push(masses, momentum)?;
        }
        for rows in self.rows.chunk_by(|a, b| a.bodies == b.bodies) {
            let mut sum = RowSum::default();
            for row in rows {
                if row.is_free {
                    let weight = f64::from(row.weight());
                    sum.add_weight(row.numbers(), weight);
                    sum.add_load(row.numbers(), -weight * f64::from(row.bias));
                } else {
                    sum.add_load(row.numbers(), row.impulse.into());
                }
            }
            self.matrix.add_rows(rows[0].bodies, &sum)?;
        }
        self.matrix.solve()?;
        for index in 0..self.rows.len() {
            let row = &self.rows[index];
            if row.is_free {
                self.rows[index].impulse = (-f64::from(row.weight()) * self.excess(row)) as f32;
            }
        }
        Ok(())
    }

    /// How fast B leaves A along a row, in the last solution.
    pub fn speed(&self, row: &Row) -> f64 {
        let ([a, b], [of_a, of_b]) = (row.bodies, row.parts());
        dot(of_a, self.matrix.solution(a)) + dot(of_b, self.matrix.solution(b))
    }

    /// By how much that is more than it should be.
    fn excess(&self, row: &Row) -> f64 {
        self.speed(row) + f64::from(row.bias)
    }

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
            let ((low, high), row) = (self.bounds(index), self.rows[index]);
            let bounded = row.impulse.greater(low).lesser(high);
            // Sliding friction trails its load, and the contact's own pass takes a small rest.
            if bounded != row.impulse && (row.is_free || self.moves(&row, bounded)) {
                (self.rows[index].impulse, self.rows[index].is_free) = (bounded, false);
                changed = true;
            }
        }
        changed
    }

    /// Whether that other impulse would give either body a speed that matters.
    fn moves(&self, row: &Row, impulse: f32) -> bool {
        let bodies = row.bodies.iter().filter(|&&body| body != NONE);
        let response: f32 = bodies
            .map(|&body| self.bodies[body as usize].response.inverse_mass)
            .sum();
        (impulse - row.impulse).abs() * response > 50.0 * TOLERANCE
    }

    /// Frees the fixed impulses that the speeds now draw within their bounds. Returns whether any has changed.
    /// Once that is no longer open, it only drops those that push along with the motion, and so add energy.
    fn release(&mut self, is_open: bool) -> bool {
        let mut changed = false;
        for index in 0..self.rows.len() {
            if self.rows[index].is_free {
                continue;
            }
            let row = self.rows[index];
            let ((low, high), speed) = (self.bounds(index), self.excess(&row) as f32);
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
            } else if is_open && self.moves(&row, bound) {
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

fn masses(response: Response) -> Triple {
    let mass = f64::from(1.0 / response.inverse_mass);
    let inertia = f64::from(1.0 / response.inverse_inertia);
    [mass, mass, inertia.min(UNTURNING)]
}

//! A system's bodies, and the rows between them.
#![allow(unsafe_code)]

use super::matrix::{Matrix, Triple, dot};
use crate::base::math::Vec2;
use crate::bodies::{Bodies, Place, Response};

/// The inertia of a body that cannot turn.
const UNTURNING: f64 = 1e60;

pub(super) struct Body {
    pub slot: u32,
    pub place: Place,
    pub response: Response,
    pub mass: f32,
    pub inertia: f32,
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
    pub fn new(bodies: &Bodies, slot: u32) -> Self {
        let place = bodies.slots.place(slot);
        let response = bodies.response(place);
        Self {
            slot,
            place,
            response,
            mass: 1.0 / response.inverse_mass,
            inertia: 1.0 / response.inverse_inertia,
            momentum: [0.0; 3],
            center: bodies.pose(place).position,
            before: [0.0; 3],
            velocity: [0.0; 3],
            stiffness: 0.0,
            damper: 0.0,
            steady_spin: 0.0,
        }
    }

    /// Begins a pass, with no rows yet.
    pub fn start(&mut self, before: [f32; 3], velocity: [f32; 3]) {
        let masses = self.masses();
        self.momentum = core::array::from_fn(|axis| masses[axis] * f64::from(velocity[axis]));
        (self.before, self.velocity, self.damper, self.steady_spin) = (before, velocity, 0.0, 0.0);
    }

    pub fn masses(&self) -> Triple {
        let (mass, inertia) = (self.mass.into(), f64::from(self.inertia));
        [mass, mass, inertia.min(UNTURNING)]
    }

    /// Does something for each axis along which it can move, with its mass in that.
    #[inline]
    pub fn each_mass(&self, mut work: impl FnMut(usize, f64)) {
        for (axis, mass) in [self.mass, self.mass, self.inertia].into_iter().enumerate() {
            if mass < f32::INFINITY {
                work(axis, mass.into());
            }
        }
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
    /// The field of a joint or of a contact's friction, and the factor by which impulses are stored there.
    Field(*mut f32, f32),
    /// A contact's row, and which of its points.
    Point(u32, u8),
}

// SAFETY: an address is used only in the pass that made its row.
unsafe impl Send for Origin {}
// SAFETY: as above.
unsafe impl Sync for Origin {}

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
    pub fn numbers(&self) -> [f64; 4] {
        let (Vec2 { x, y }, [a, b]) = (self.direction, self.levers);
        [x.into(), y.into(), a.into(), b.into()]
    }

    #[inline]
    pub fn parts(&self) -> [Triple; 2] {
        let [x, y, a, b] = self.numbers();
        [[-x, -y, -a], [x, y, b]]
    }

    /// How fast B leaves A along it, at these velocities.
    #[inline]
    pub fn speed(&self, [a, b]: [Triple; 2]) -> f64 {
        dot(self.parts()[0], a) + dot(self.parts()[1], b)
    }

    /// The same in a solution.
    #[inline]
    pub fn solved_speed(&self, matrix: &Matrix) -> f64 {
        let [a, b] = self.bodies;
        self.speed([matrix.solution(a), matrix.solution(b)])
    }

    /// By how much that is more than it should be.
    #[inline]
    pub fn excess(&self, matrix: &Matrix) -> f64 {
        self.solved_speed(matrix) + f64::from(self.bias)
    }

    pub fn weight(&self) -> f32 {
        let (Weight::Of(weight) | Weight::Rigid(weight)) = self.weight;
        weight
    }
}

/// Something of each of a row's bodies, given with its side, or else what stands for one that is not dynamic.
#[inline(always)]
pub(super) fn both<T: Copy>(
    bodies: &[Body],
    indices: [u32; 2],
    fixed: T,
    of: impl Fn(&Body, usize) -> T,
) -> [T; 2] {
    let one = |side: usize| match (indices[side] as usize) < bodies.len() {
        true => of(&bodies[indices[side] as usize], side),
        false => fixed,
    };
    [one(0), one(1)]
}

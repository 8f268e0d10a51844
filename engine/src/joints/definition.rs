//! What a joint is made from, and what can be read of it.

use super::JointError;
use crate::base::handle::Handle;
use crate::base::lanes::Lanes;
use crate::base::math::{Pose, Rotation, Vec2};

/// Names a joint of one world, as a [`Handle`] names a body.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct JointHandle(pub(crate) Handle);

impl JointHandle {
    /// The handle as a number to store: the slot in the high half, the generation in the low.
    #[inline]
    pub fn to_bits(self) -> u64 {
        self.0.to_bits()
    }

    /// The reverse of [`to_bits`](Self::to_bits). Any number is safe to try.
    #[inline]
    pub fn from_bits(bits: u64) -> Self {
        Self(Handle::from_bits(bits))
    }
}

/// What a joint holds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum JointKind {
    /// The two anchors together. Limits, spring and motor act on the angle.
    Revolute,
    /// Body `b` on a line of `a`, without turning. Limits, spring and motor act on the travel.
    Prismatic {
        /// The line's direction in `a`'s coordinates, of any length but 0.
        axis: Vec2,
    },
    /// The same, but `b` may turn. Limits and spring act on the travel, and the motor on the angle.
    Wheel {
        /// The line's direction in `a`'s coordinates, of any length but 0.
        axis: Vec2,
    },
    /// The anchors at a distance. A spring makes it soft, and rests at `length` plus its target.
    Distance {
        /// In metres.
        length: f32,
    },
    /// The anchors no farther apart than a distance.
    Rope {
        /// In metres.
        length: f32,
    },
    /// Both bodies as one.
    Weld,
    /// Nothing, but its spring pulls `b`'s anchor towards `a`'s from any side, as a hand that drags it would.
    /// The spring's own target is not used.
    Target {
        /// The most force, in newtons.
        max: f32,
    },
    /// Nothing. It only keeps its two bodies from colliding.
    Apart,
}

/// Pulls a joint's angle or travel towards a target.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Spring {
    /// The frequency at which it would swing the two bodies if nothing else held them. At 0 it
    /// does nothing.
    pub hz: f32,
    /// The damping ratio: 0 swings on, and 1 just does not overshoot.
    pub damping: f32,
    /// In radians or metres.
    pub target: f32,
}

/// Drives a joint's angle or travel. With a speed of 0 it is friction.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Motor {
    /// In radians or metres a second.
    pub speed: f32,
    /// The most torque or force that it may use.
    pub max: f32,
}

/// The description of a joint. Start from [`JointDef::new`] and change its fields.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct JointDef {
    /// What it holds.
    pub kind: JointKind,
    /// A point in `a`'s coordinates, or in the world's if the joint has no body `a`.
    pub anchor_a: Vec2,
    /// A point in `b`'s coordinates.
    pub anchor_b: Vec2,
    /// How `b` is turned against `a` when the joint's angle is 0.
    pub reference: Rotation,
    /// The lowest and the highest angle or travel. They may be equal, or more than a turn apart.
    pub limits: Option<(f32, f32)>,
    /// None by default.
    pub spring: Option<Spring>,
    /// None by default.
    pub motor: Option<Motor>,
    /// Whether the two bodies may still meet each other; by default they do not.
    pub collide: bool,
    /// The joint is removed after a step in which its mean force was more than this. Infinite by default.
    pub break_force: f32,
    /// The same for its torque.
    pub break_torque: f32,
}

/// How a joint lies.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct JointMeasures {
    /// Those of `a` and of `b`, in the world.
    pub anchors: [Vec2; 2],
    /// How far the anchors are from where the joint should hold them, its limits on travel
    /// included. A spring's stretch is no gap.
    pub gap: f32,
    /// `b`'s angle less `a`'s, counted from the reference, in (−π, π].
    pub angle: f32,
    /// How far `b`'s anchor is along the axis; without an axis, the distance between the anchors.
    pub travel: f32,
}

/// A joint as it is now.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct JointState {
    /// One body, unless `b` is joined to the world.
    pub a: Option<Handle>,
    /// The other.
    pub b: Handle,
    /// As it was made, or last set.
    pub def: JointDef,
    /// Its gap, angle and travel.
    pub measures: JointMeasures,
    /// What pulled `b` at its anchor, in newtons: the mean over the last step in which it was awake.
    pub force: Vec2,
    /// What turned `b` then, beside that force, in newton metres.
    pub torque: f32,
}

/// A joint that a step has removed, since its load was more than it could bear.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct BrokenJoint {
    /// The handle that it had.
    pub joint: JointHandle,
    /// One body, unless `b` was joined to the world.
    pub a: Option<Handle>,
    /// The other.
    pub b: Handle,
    /// As in its last [`JointState`].
    pub force: Vec2,
    /// Likewise.
    pub torque: f32,
}

impl JointDef {
    /// A joint between the two bodies' origins, with no limits, spring or motor. Only a `Target` has a
    /// spring, of 5 Hz with a damping ratio of 0.7.
    pub fn new(kind: JointKind) -> Self {
        Self {
            kind,
            anchor_a: Vec2::ZERO,
            anchor_b: Vec2::ZERO,
            reference: Rotation::IDENTITY,
            limits: None,
            spring: matches!(kind, JointKind::Target { .. }).then_some(Spring {
                hz: 5.0,
                damping: 0.7,
                target: 0.0,
            }),
            motor: None,
            collide: false,
            break_force: f32::INFINITY,
            break_torque: f32::INFINITY,
        }
    }

    /// Takes anchors and an axis that were given in the world into the coordinates of bodies at
    /// these poses, and sets the reference so that the joint's angle is `angle` there. The world's
    /// own pose is the default one.
    #[must_use]
    pub fn localized(mut self, a: Pose, b: Pose, angle: f32) -> Self {
        (self.anchor_a, self.anchor_b) = (a.undo(self.anchor_a), b.undo(self.anchor_b));
        if let JointKind::Prismatic { axis } | JointKind::Wheel { axis } = &mut self.kind {
            *axis = a.rotation.undo(*axis);
        }
        let turned = a.rotation.undo(b.rotation.axis());
        self.reference = Rotation::from_axis(Rotation::from_angle(angle).undo(turned));
        self
    }

    /// Makes the checks of [`World::insert_joint`](crate::World::insert_joint) that need no world.
    pub fn validate(&self) -> Result<(), JointError> {
        let require = |holds: bool, error| holds.then_some(()).ok_or(error);
        let (axis, length) = match self.kind {
            JointKind::Prismatic { axis } | JointKind::Wheel { axis } => (axis, 0.0),
            JointKind::Distance { length }
            | JointKind::Rope { length }
            | JointKind::Target { max: length } => (self.axis(), length),
            JointKind::Revolute | JointKind::Weld | JointKind::Apart => (self.axis(), 0.0),
        };
        let (low, high) = self.limits.unwrap_or_default();
        let [hz, damping, target] = self
            .spring
            .map_or([0.0; 3], |s| [s.hz, s.damping, s.target]);
        let [speed, max] = self.motor.map_or([0.0; 2], |m| [m.speed, m.max]);
        let (amounts, turn) = ([length, hz, damping, max], self.reference.axis());
        let numbers = amounts.into_iter().chain([low, high, target, speed]);
        let finite = numbers.into_iter().all(f32::is_finite)
            && [self.anchor_a, self.anchor_b, axis, turn]
                .into_iter()
                .all(Vec2::is_finite);
        let strengths = [self.break_force, self.break_torque];
        require(
            finite && !strengths.iter().any(|it| it.is_nan()),
            JointError::NotFinite,
        )?;
        let unit = (turn.dot(turn) - 1.0).abs() < 1e-3;
        require(
            unit && amounts
                .iter()
                .chain(&strengths)
                .all(|&amount| amount >= 0.0),
            JointError::OutOfRange,
        )?;
        require(axis != Vec2::ZERO, JointError::ZeroAxis)?;
        require(low <= high, JointError::LimitOrder)?;
        let passive = self.limits.is_none() && self.motor.is_none();
        let supported = match self.kind {
            JointKind::Distance { .. } => passive,
            JointKind::Target { .. } => passive && self.spring.is_some(),
            JointKind::Apart => passive && self.spring.is_none() && !self.collide,
            JointKind::Rope { .. } | JointKind::Weld => passive && self.spring.is_none(),
            JointKind::Revolute | JointKind::Prismatic { .. } | JointKind::Wheel { .. } => true,
        };
        require(supported, JointError::Unsupported)
    }

    /// How such a joint lies between bodies at these poses, in any engine.
    pub fn measure(&self, a: Pose, b: Pose) -> JointMeasures {
        let anchors = [a.apply(self.anchor_a), b.apply(self.anchor_b)];
        let apart = anchors[1] - anchors[0];
        let distance = apart.length();
        let (gap, travel) = match self.kind {
            JointKind::Revolute | JointKind::Weld => (distance, distance),
            JointKind::Prismatic { .. } | JointKind::Wheel { .. } => {
                let axis = a.rotation.apply(self.axis());
                let travel = apart.dot(axis);
                let (low, high) = self.limits.unwrap_or((travel, travel));
                let beyond = (low - travel).greater(travel - high).greater(0.0);
                (Vec2::new(axis.cross(apart), beyond).length(), travel)
            }
            JointKind::Target { .. } | JointKind::Apart => (0.0, distance),
            JointKind::Distance { .. } if self.spring.is_some() => (0.0, distance),
            JointKind::Distance { length } => ((distance - length).abs(), distance),
            JointKind::Rope { length } => ((distance - length).greater(0.0), distance),
        };
        let turned = self.reference.undo(a.rotation.undo(b.rotation.axis()));
        JointMeasures {
            anchors,
            gap,
            angle: Rotation::from_axis(turned).angle(),
            travel,
        }
    }

    pub(crate) fn can_break(&self) -> bool {
        self.break_force.is_finite() || self.break_torque.is_finite()
    }

    /// Whether it allows one angle only.
    pub(crate) fn locks_angle(&self) -> bool {
        match self.kind {
            JointKind::Weld | JointKind::Prismatic { .. } => true,
            JointKind::Revolute => self.limits.is_some_and(|(low, high)| low == high),
            JointKind::Wheel { .. }
            | JointKind::Distance { .. }
            | JointKind::Rope { .. }
            | JointKind::Target { .. }
            | JointKind::Apart => false,
        }
    }

    /// The axis as a unit vector; the x axis for a kind without one.
    pub(crate) fn axis(&self) -> Vec2 {
        let (JointKind::Prismatic { axis } | JointKind::Wheel { axis }) = self.kind else {
            return Vec2::new(1.0, 0.0);
        };
        // Scaled first, so that its square neither overflows nor vanishes.
        let size = axis.x.abs().greater(axis.y.abs());
        let scaled = Vec2::new(axis.x / size, axis.y / size);
        scaled * (1.0 / scaled.length())
    }
}

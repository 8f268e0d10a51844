//! What the player asks of a physics engine.

mod chain;
mod edit;
mod feature;
mod joint_type;
mod merge;
mod world;

use alloc::vec::Vec;
use core::fmt;

use physlab_engine::{
    BodyDef, Checkpoint, Compound, EventKind, Handle, JointDef, JointHandle, Motor, Pose, Profiler,
    QueryFilter, Rotation, Shape, Vec2,
};

pub use chain::chain_links;
pub use edit::Edit;
pub use feature::{Feature, Features};
pub use joint_type::JointType;
pub use merge::EventMerger;

use crate::wire::{wire_enums, wire_structs};

/// A physics engine that scenarios can be played on.
///
/// A [`Handle`] is a slot in its high 32 bits and a generation in its low 32, so most engines' own
/// ids fit one through [`Handle::from_bits`] with no table in between. The player indexes by slot:
/// keep slots small, and never give two living bodies the same one.
///
/// The methods from [`insert_compound`](Self::insert_compound) on each belong to a [`Feature`], and
/// are called only if the engine [`supports`](Self::supports) it.
///
/// Only the methods that take `&mut self`, the queries, and [`render_pose`](Self::render_pose) are
/// timed.
pub trait Engine {
    /// Adds a body. [`EngineError::Full`] is counted as a refusal; any other error ends the run.
    fn insert(&mut self, body: &BodyDef) -> Result<Handle, EngineError>;

    /// Removes a living body. The next step's events include the end of whatever it touched.
    fn remove(&mut self, body: Handle) -> Result<(), EngineError>;

    /// Whether the handle resolves. It is also asked of the handles of removed bodies.
    fn contains(&self, body: Handle) -> bool;

    /// Changes a living body and wakes it. A change that means nothing for its kind is ignored.
    fn change(&mut self, body: Handle, change: Change) -> Result<(), EngineError>;

    /// Advances one step, and returns how many contacts did not fit.
    fn step(&mut self, profiler: Option<&mut dyn Profiler>) -> Result<u32, EngineError>;

    /// The state of a living body.
    fn body(&self, body: Handle) -> Option<Motion>;

    /// Visits the last step's events, which are of pairs of bodies however many of their shapes
    /// meet. In a sensor event the first body is the sensor.
    fn events(&self, visit: &mut dyn FnMut(EventKind, Handle, Handle));

    /// Visits the touching pairs of shapes, without sensors.
    fn contacts(&self, visit: &mut dyn FnMut(&Touch));

    /// Whether the engine plays this feature. The player asks before it builds a scene that uses
    /// one, and gives [`EngineError::Unsupported`] if not, so an adapter is never handed what it
    /// was not written for.
    fn supports(&self, _feature: Feature) -> bool {
        false
    }

    /// Announces the opening scene, before its bodies are inserted.
    fn reserve(&mut self, _moving: usize, _statics: usize) -> Result<(), EngineError> {
        Ok(())
    }

    /// Says that the opening scene is complete. It is not timed.
    fn finish_setup(&mut self) -> Result<(), EngineError> {
        Ok(())
    }

    /// The pose that a renderer would draw, halfway through the last step if the engine can tell.
    fn render_pose(&self, body: Handle) -> Option<Pose> {
        self.body(body).map(|motion| motion.pose)
    }

    /// Saves the world to bytes and goes on from a world loaded from them. Handles stay valid.
    fn reload(&mut self) -> Result<(), EngineError> {
        Err(EngineError::Unsupported("it cannot save and load a world"))
    }

    /// How many pairs of bodies touch, without sensors.
    fn contact_count(&self) -> usize {
        if self.supports(Feature::CompoundBodies) {
            let mut pairs = Vec::new();
            self.contacts(&mut |touch| pairs.push((touch.a.min(touch.b), touch.a.max(touch.b))));
            pairs.sort_unstable();
            pairs.dedup();
            return pairs.len();
        }
        let mut count = 0;
        self.contacts(&mut |_| count += 1);
        count
    }

    /// The deepest overlap, in metres.
    fn penetration(&self) -> f32 {
        let mut deepest = 0.0;
        self.contacts(&mut |touch| {
            for point in touch.points.iter().flatten() {
                if -point.separation > deepest {
                    deepest = -point.separation;
                }
            }
        });
        deepest
    }

    /// The heap bytes that the world holds, or 0 if the engine cannot tell.
    fn memory(&self) -> usize {
        0
    }

    /// Adds a body whose shapes, materials and filters are the compound's, as
    /// [`insert`](Self::insert) adds a plain one. [`Compound::mass`] gives its mass.
    fn insert_compound(
        &mut self,
        _body: &BodyDef,
        _shapes: &Compound,
    ) -> Result<Handle, EngineError> {
        Err(EngineError::Unsupported(Feature::CompoundBodies.reason()))
    }

    /// Turns continuous collision on, before any body is inserted.
    fn enable_continuous(&mut self) -> Result<(), EngineError> {
        Err(EngineError::Unsupported(Feature::Continuous.reason()))
    }

    /// Turns it off, before any body is inserted. An engine that starts without it need do nothing.
    fn disable_continuous(&mut self) {}

    /// A hint that this many casts or overlaps follow. It is also called with 0 during set-up.
    fn expect_queries(&mut self, _count: usize) {}

    /// Moves a circle, or a point if `radius` is 0, and returns the share of the way at which it
    /// first hits. It passes through a shape that it starts in, and through the back of a chain.
    fn cast(&self, from: Vec2, to: Vec2, radius: f32, filter: QueryFilter) -> Option<f32> {
        self.cast_in_detail(from, to, radius, filter, false)
            .map(|hit| hit.fraction)
    }

    /// How many bodies a shape overlaps.
    fn overlap(&self, _shape: &Shape, _pose: Pose, _filter: QueryFilter) -> usize {
        0
    }

    /// Joins `b` to `a`, or to the world. [`EngineError::Full`] is counted as a refusal. Joints
    /// have slots of their own, which should be small too. Removing a body removes its joints.
    fn insert_joint(
        &mut self,
        _a: Option<Handle>,
        _b: Handle,
        joint: &JointDef,
    ) -> Result<JointHandle, EngineError> {
        Err(EngineError::Unsupported(
            JointType::of(joint.kind).feature().reason(),
        ))
    }

    /// Removes a living joint, and wakes its bodies.
    fn remove_joint(&mut self, _joint: JointHandle) -> Result<(), EngineError> {
        Err(EngineError::Unsupported("it cannot remove a joint"))
    }

    /// Whether the handle resolves. It is also asked of the handles of removed joints.
    fn contains_joint(&self, _joint: JointHandle) -> bool {
        false
    }

    /// Gives a revolute, prismatic or wheel joint this motor. A change wakes its bodies.
    fn set_motor(&mut self, _joint: JointHandle, _motor: Motor) -> Result<(), EngineError> {
        Err(EngineError::Unsupported("it cannot change a motor"))
    }

    /// The force of a living joint on its body `b`, in newtons: the mean over the last step.
    fn joint_force(&self, _joint: JointHandle) -> Option<Vec2> {
        None
    }

    /// Saves the world, to go back to. The player lends physlab's own engine the room; another
    /// engine ignores it, and keeps a copy of its own.
    fn checkpoint(&mut self, _into: &mut Checkpoint) -> Result<(), EngineError> {
        Err(EngineError::Unsupported(Feature::Rollback.reason()))
    }

    /// Goes back to the latest [`checkpoint`](Self::checkpoint). Handles stay valid.
    fn restore(&mut self, _from: &Checkpoint) -> Result<(), EngineError> {
        Err(EngineError::Unsupported(Feature::Rollback.reason()))
    }

    /// Changes what a living body is.
    fn edit(&mut self, _body: Handle, edit: Edit) -> Result<(), EngineError> {
        Err(EngineError::Unsupported(edit.feature().reason()))
    }

    /// Moves a kinematic body by one step's worth of the velocity, sliding along solids.
    fn walk(&mut self, _body: Handle, _walk: Walk) -> Result<(), EngineError> {
        Err(EngineError::Unsupported(Feature::Walking.reason()))
    }

    /// As [`cast`](Self::cast), with more about what it hits. Only with `all` need it look past the
    /// nearest body.
    fn cast_in_detail(
        &self,
        _from: Vec2,
        _to: Vec2,
        _radius: f32,
        _filter: QueryFilter,
        _all: bool,
    ) -> Option<CastHit> {
        None
    }

    /// Visits the pairs of bodies that began to touch in the last step, with how fast they were
    /// closing.
    fn impacts(&self, _visit: &mut dyn FnMut(Handle, Handle, f32)) {}

    /// Moves the target of a [`JointKind::Target`](physlab_engine::JointKind::Target), whose `a` is
    /// the world. A change wakes its body.
    fn aim(&mut self, _joint: JointHandle, _target: Vec2) -> Result<(), EngineError> {
        Err(EngineError::Unsupported(Feature::TargetJoints.reason()))
    }

    /// Visits the joints that the last step removed, since their load was more than they can bear.
    fn broken_joints(&self, _visit: &mut dyn FnMut(JointHandle)) {}

    /// Leaves joints to iteration, before any body is inserted. An engine that has no exact solve
    /// of them need do nothing.
    fn disable_exact_joints(&mut self) {}
}

/// One step of a walking body.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Walk {
    /// In m/s.
    pub velocity: Vec2,
    /// The steepest slope that it climbs and stands still on, in radians.
    pub max_slope: f32,
    /// The highest ledge that it steps up, in metres.
    pub step_height: f32,
}

/// What a cast has hit.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CastHit {
    /// The share of the way at which it first hits.
    pub fraction: f32,
    /// A unit vector out of the surface there.
    pub normal: Vec2,
    /// How many bodies are on its whole way, or 1 if not all were asked for.
    pub bodies: u32,
}

/// A change to one body.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Change {
    /// Adds to what acts during the next step only.
    Force {
        /// In newtons, at the centre of mass.
        force: Vec2,
        /// In newton metres.
        torque: f32,
    },
    /// Changes the momentum at once.
    Impulse {
        /// In newton seconds, at the centre of mass.
        impulse: Vec2,
        /// In newton metre seconds.
        angular: f32,
    },
    /// Teleports the body. A part that is `None` stays as it is.
    Pose {
        /// The origin of the shape's coordinates.
        position: Option<Vec2>,
        /// About that origin.
        rotation: Option<Rotation>,
    },
    /// Sets the velocity of the centre of mass.
    Velocity(Vec2),
    /// Sets the angular velocity.
    Spin(f32),
    /// Sets the mass, and scales the inertia with it.
    Mass(f32),
    /// Changes what the body meets. A part that is `None` stays as it is.
    Filter {
        /// The layers that the body is in.
        layer: Option<u32>,
        /// The layers that it meets.
        mask: Option<u32>,
    },
}

/// The state of one body.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Motion {
    /// The origin of the shape's coordinates, and its rotation.
    pub pose: Pose,
    /// The centre of mass, in the world. Read only for a dynamic body.
    pub center: Vec2,
    /// Of the centre of mass.
    pub velocity: Vec2,
    /// In radians a second, counter-clockwise.
    pub spin: f32,
    /// 0 unless the body is dynamic.
    pub mass: f32,
    /// About the centre of mass; 0 unless the body is dynamic.
    pub inertia: f32,
    /// False for a static body.
    pub awake: bool,
}

/// Two bodies that touch.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Touch {
    /// The first body.
    pub a: Handle,
    /// The second body.
    pub b: Handle,
    /// Points from `a` to `b`.
    pub normal: Vec2,
    /// Along the surface, over the last step.
    pub friction_impulse: f32,
    /// One or two points.
    pub points: [Option<TouchPoint>; 2],
}

/// One point of a [`Touch`].
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TouchPoint {
    /// In the world.
    pub position: Vec2,
    /// Negative when the shapes overlap.
    pub separation: f32,
    /// Along the normal, over the last step.
    pub impulse: f32,
}

/// Why an engine did not do what it was asked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum EngineError {
    /// A fixed pool has no room for the body or the joint.
    Full,
    /// The engine cannot express this, for the reason given. The case is skipped.
    Unsupported(&'static str),
    /// This body's state is no longer finite.
    NotFinite(Handle),
    /// More bodies overlap than the engine can keep contacts for.
    TooCrowded,
    /// An allocation failed.
    OutOfMemory,
    /// The engine refused a valid request, for the reason given.
    Rejected(&'static str),
}

impl fmt::Display for EngineError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Full => "the world is full",
            Self::Unsupported(reason) | Self::Rejected(reason) => reason,
            Self::NotFinite(_) => "a body's state is not finite",
            Self::TooCrowded => "the contact limit was reached: too many bodies overlap",
            Self::OutOfMemory => "out of memory",
        })
    }
}

impl core::error::Error for EngineError {}

impl From<alloc::collections::TryReserveError> for EngineError {
    fn from(_: alloc::collections::TryReserveError) -> Self {
        Self::OutOfMemory
    }
}

wire_structs! {
    Motion { pose, center, velocity, spin, mass, inertia, awake }
    Touch { a, b, normal, friction_impulse, points }
    TouchPoint { position, separation, impulse }
    Walk { velocity, max_slope, step_height }
}

wire_enums! {
    Change {
        Force { force, torque },
        Impulse { impulse, angular },
        Pose { position, rotation },
        Velocity(velocity),
        Spin(spin),
        Mass(mass),
        Filter { layer, mask },
    }
    EngineError { Full, Unsupported(why), NotFinite(body), TooCrowded, OutOfMemory, Rejected(why) }
}

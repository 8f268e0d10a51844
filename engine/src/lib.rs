//! A 2D rigid-body engine that gives the same bits in every memory layout, SIMD width, thread
//! count and target, from a desktop to a Cortex-M0.
//!
//! ```
//! use physlab_engine::{BodyDef, BodyKind, Settings, Shape, Vec2, World};
//!
//! let mut world = World::new(Settings::default())?;
//!
//! let mut floor = BodyDef::new(Shape::rectangle(20.0, 1.0)?);
//! floor.kind = BodyKind::Static;
//! floor.position = Vec2::new(0.0, -0.5);
//! world.insert(&floor)?;
//!
//! let mut ball = BodyDef::new(Shape::circle(0.5)?);
//! ball.position = Vec2::new(0.0, 3.0);
//! let ball = world.insert(&ball)?;
//!
//! for _ in 0..120 {
//!     world.step()?;
//! }
//! let height = world.body(ball).unwrap().pose.position.y;
//! assert!((height - 0.5).abs() < 0.01);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Units are metres, kilograms, seconds and radians, and y points up. [`World::insert_compound`]
//! makes a body of several shapes, [`World::insert_joint`] joins two, [`World::cast_ray`] looks
//! around, [`World::walk`] moves a character, and [`World::draw`] feeds a renderer. The guide, which is
//! this crate's readme and `docs/guide.md` in the repository, has a snippet for each thing that a game does.
//!
//! The crate needs `alloc`, but a world with [`Capacity::Fixed`] allocates only when it is made.
//!
//! Every Cargo feature but `compact` and `mint` is on by default. Firmware turns them off and names those that it uses:
//!
//! | Feature | Gives |
//! |---|---|
//! | `std` | Worker threads, and AVX2 where the CPU has it |
//! | `circles` | [`Shape::circle`] |
//! | `restitution`, `sensors` | [`BodyDef::restitution`] and [`BodyDef::sensor`] |
//! | `sleep` | [`Settings::sleep`], which must be turned off otherwise, and [`BodyDef::enabled`] |
//! | `impulse` | [`Solver::Impulse`] |
//! | `grid` | [`BroadPhase::Rebuild`], in whose place the tree serves otherwise |
//! | `rounded` | [`Shape::capsule`] and [`Shape::rounded`] |
//! | `compounds` | [`World::insert_compound`] |
//! | `joints` | [`World::insert_joint`], and the other calls about joints |
//! | `surfaces` | [`BodyDef::surface_speed`] and [`BodyDef::rolling_resistance`] |
//! | `impacts` | [`Event::impact`] |
//! | `continuous` | [`World::set_continuous`] |
//! | `queries` | Casts, overlaps, distances, [`World::walk`] and [`World::draw`] |
//! | `rollback` | [`World::checkpoint`] and [`World::restore`] |
//! | `snapshots` | [`World::save`] and [`World::load`] |
//! | `compact` | Less flash for more instructions, on a chip without an FPU |
//! | `mint` | `From` both ways between [`Vec2`] and the `mint` crate's `Vector2` and `Point2` |
#![no_std]
// A part that is off leaves behind what only it used, for the linker to drop.
#![cfg_attr(
    not(all(
        feature = "grid",
        feature = "rounded",
        feature = "compounds",
        feature = "joints",
        feature = "surfaces",
        feature = "impacts",
        feature = "continuous",
        feature = "queries",
        feature = "rollback",
        feature = "snapshots"
    )),
    allow(unused)
)]

extern crate alloc;
#[cfg(any(feature = "std", test))]
extern crate std;

/// Runs the guide's snippets.
#[cfg(doctest)]
#[doc = include_str!(concat!("../", env!("CARGO_PKG_README")))]
struct Guide;

mod base;
mod bodies;
mod broadphase;
mod collision;
mod contacts;
mod geometry;
mod graph;
mod joints;
mod settings;
mod solver;
mod world;

pub use base::error::{
    BodyError, CheckpointError, CompoundError, SetupError, ShapeError, SnapshotError, StepError,
};
pub use base::event::{Event, EventKind, Impact};
pub use base::handle::Handle;
pub use base::lanes::Simd;
pub use base::math::{Pose, Rotation, Vec2};
pub use base::profiler::{Phase, Profiler};
pub use bodies::layout::{Block, Declaration, DeclarationError, FieldGroup};
pub use bodies::{
    BodyDef, BodyKind, BodyState, Compound, Filter, Mass, MassProperties, Part, Piece,
};
pub use geometry::{Figure, Geometry, Shape};
pub use joints::{
    BrokenJoint, JointDef, JointError, JointHandle, JointKind, JointMeasures, JointState, Motor,
    Spring,
};
pub use settings::{BroadPhase, Capacity, JointCapacity, Limits, Settings, Solver};
pub use solver::Layout;
pub use world::{Checkpoint, Contact, ContactPoint, Hit, Platform, QueryFilter, StepReport, World};
#[cfg(feature = "queries")]
pub use world::{Drawn, Footing, Separation, Surface, Walker};

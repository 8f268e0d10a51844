//! Drives an engine through a program.

use alloc::boxed::Box;
use alloc::collections::BinaryHeap;
use core::cmp::Reverse;
use core::fmt;

use physlab_engine::{BodyDef, Checkpoint, Compound, Handle, Profiler, Shape};

use super::edits::{Edited, Makeup, Traits};
use super::hash::StateHash;
use super::joint_table::Joints;
use super::queries::{CastRecord, Queries};
use super::removed::Removed;
use super::room::{heap_bytes, with_room};
use super::roster::{Label, Roster, slot_of};
use super::walks::Walks;
use crate::adapter::{Engine, EngineError, Feature, Features, Motion, Touch};
use crate::optional::{IfActions, IfEdits, IfJoints, IfQueries, IfRollback, IfWalking};
use crate::program::{Action, Program};
use crate::random::Random;
use crate::wire::wire_structs;

/// Each action's next step, and its place in the file, which breaks ties.
type Schedule = BinaryHeap<Reverse<(u32, u32)>>;
/// Added to the place of a walk, which must see all that the other actions do to its ground.
pub(super) const LAST: u32 = 1 << 31;

/// One run of a [`Program`] on an [`Engine`].
///
/// [`step`](Self::step) is the call to time. Checks, measures and events are the business of an
/// [`Observer`](crate::Observer).
pub struct Player<'p, E> {
    pub(crate) program: &'p Program,
    pub(crate) engine: E,
    pub(crate) roster: Roster<'p>,
    pub(crate) removed: IfActions<Option<Removed>>,
    pub(super) schedule: IfActions<Option<Schedule>>,
    pub(super) random: Random,
    pub(super) refusals: Refusals,
    pub(crate) joints: IfJoints<Option<Box<Joints<'p>>>>,
    pub(crate) queries: IfQueries<Option<Box<Queries>>>,
    pub(super) edited: IfEdits<Option<Edited>>,
    pub(super) checkpoint: IfRollback<Option<Box<Checkpoint>>>,
    pub(super) walks: IfWalking<Option<Walks>>,
    steps_done: u32,
}

/// What was refused so far. Each kind that is not 0 deserves a warning.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Refusals {
    /// Bodies that did not fit.
    pub bodies: u32,
    /// Contacts that did not fit, counted in each step that they did not.
    pub contacts: u32,
    /// Actions that found no living body or joint to act on.
    pub actions: u32,
    /// Joints that did not fit, or one of whose bodies was missing.
    pub joints: u32,
}

/// A living body.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct BodyRecord<'p> {
    /// What the scenario calls it.
    pub label: Label,
    /// What the engine calls it.
    pub handle: Handle,
    /// Its state now.
    pub motion: Motion,
    /// The entry that it was made from: not its own position, nor what actions have changed.
    pub definition: &'p BodyDef,
    /// That entry's place among [`Program::definitions`].
    pub entry: u32,
    /// Its kind now, whether it is enabled, and whose shapes it has.
    pub makeup: Makeup,
    /// Its gravity scale now.
    pub gravity_scale: f32,
    /// Its one shape now, unless it has a `compound`.
    pub shape: &'p Shape,
    /// Its shapes now, if they are not just `shape`.
    pub compound: Option<&'p Compound>,
}

/// Why a run ended early.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PlayError {
    /// The step that failed, from 1; 0 while the scene is built.
    pub step: u32,
    /// The body at fault, where there is one.
    pub body: Option<Label>,
    /// What the engine said.
    pub cause: EngineError,
}

wire_structs! {
    PlayError { step, body, cause }
    Refusals { bodies, contacts, actions, joints }
}

impl PlayError {
    pub(crate) fn in_setup(cause: EngineError) -> Self {
        Self {
            step: 0,
            body: None,
            cause,
        }
    }
}

impl fmt::Display for PlayError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.step {
            0 => write!(f, "{} while building the scene", self.cause),
            step => write!(f, "{} in step {step}", self.cause),
        }
    }
}

impl core::error::Error for PlayError {}

impl<'p, E: Engine> Player<'p, E> {
    /// Builds the opening scene in `engine`, which is empty and was made with
    /// [`Program::settings`]. Gives [`EngineError::Unsupported`] if the engine or this build lacks
    /// a feature.
    pub fn new(program: &'p Program, engine: E) -> Result<Self, PlayError> {
        Self::build(program, engine).map_err(PlayError::in_setup)
    }

    fn build(program: &'p Program, mut engine: E) -> Result<Self, EngineError> {
        if let Some(lacking) = (program.features.iter()).find(|&feature| !plays(&engine, feature)) {
            // The words do not cross from a chip, so they need not take its flash.
            let words = if cfg!(target_os = "none") {
                ""
            } else {
                lacking.reason()
            };
            return Err(EngineError::Unsupported(words));
        }
        if plays(&engine, Feature::Continuous) {
            match program.continuous {
                true => engine.enable_continuous()?,
                false => engine.disable_continuous(),
            }
        }
        if cfg!(feature = "joints") && program.inexact_joints {
            engine.disable_exact_joints();
        }
        let (moving, statics) = program.opening_bodies();
        engine.reserve(moving as usize, statics as usize)?;

        let mut player = Self {
            program,
            engine,
            roster: Roster::new(program, false)?,
            removed: Default::default(),
            schedule: Default::default(),
            random: Random::new(program.seed),
            refusals: Refusals::default(),
            joints: Default::default(),
            queries: Default::default(),
            edited: Default::default(),
            checkpoint: Default::default(),
            walks: Default::default(),
            steps_done: 0,
        };
        player.schedule.make(|| schedule(program))?;
        if !program.joints.is_empty() {
            player.joints.make(|| Joints::new(program).map(Box::new))?;
        }
        if !program.edits.is_empty() {
            player
                .edited
                .make(|| with_room(program.peak_bodies as usize))?;
        }
        if program.features.contains(Feature::Walking) {
            (player.walks).make(|| Walks::new(program.peak_bodies as usize))?;
        }
        player.spawn(program.opening)?;
        if !program.queries.is_empty() {
            (player.queries).make(|| Queries::new(program).map(Box::new))?;
            player.engine.expect_queries(0);
        }
        player.engine.finish_setup()?;
        Ok(player)
    }

    /// Runs the actions that are due, then one step of the engine. The player itself allocates
    /// nothing here, but for the checkpoint of its first `Rollback`.
    #[inline]
    pub fn step(&mut self, profiler: Option<&mut dyn Profiler>) -> Result<(), PlayError> {
        let next = self.schedule.get().and_then(Schedule::peek);
        if next.is_some_and(|&Reverse((step, _))| step <= self.steps_done) {
            self.run_due().map_err(|cause| self.failure(cause))?;
        }
        let refused = (self.engine.step(profiler)).map_err(|cause| self.failure(cause))?;
        self.refusals.contacts = self.refusals.contacts.saturating_add(refused);
        self.steps_done += 1;
        if let Some(joints) = self.joints.get_mut()
            && self.program.features.contains(Feature::BreakableJoints)
        {
            joints.forget_broken(&self.engine, &self.roster, self.steps_done);
        }
        Ok(())
    }

    #[cold]
    fn failure(&self, cause: EngineError) -> PlayError {
        PlayError {
            step: self.steps_done + 1,
            body: match cause {
                EngineError::NotFinite(body) => self.roster.label(body),
                _ => None,
            },
            cause,
        }
    }

    /// How many steps are done.
    pub fn steps_done(&self) -> u32 {
        self.steps_done
    }

    /// Whether all the program's steps are done.
    pub fn is_finished(&self) -> bool {
        self.steps_done >= self.program.steps
    }

    /// What was refused so far.
    pub fn refusals(&self) -> Refusals {
        self.refusals
    }

    /// Whether the program would have continuous collision, and is played on an engine without it.
    pub fn lacks_continuous(&self) -> bool {
        self.program.continuous && !plays(&self.engine, Feature::Continuous)
    }

    /// How many bodies live, of every kind.
    pub fn body_count(&self) -> u32 {
        self.roster.living()
    }

    /// The engine that is being played on.
    pub fn engine(&self) -> &E {
        &self.engine
    }

    /// The heap bytes that the player holds, without the engine's.
    pub fn memory(&self) -> usize {
        self.roster.memory()
            + self.removed.get().map_or(0, Removed::memory)
            + self.joints.get().map_or(0, |joints| joints.memory())
            + self.queries.get().map_or(0, |queries| queries.memory())
            + self.edited.get().map_or(0, heap_bytes)
            + self.walks.get().map_or(0, Walks::memory)
            + self.checkpoint.get().map_or(0, |saved| saved.memory())
            + self.schedule.get().map_or(0, Schedule::capacity) * size_of::<(u32, u32)>()
    }

    /// A hash of the pose and velocity bits of every body, in handle order.
    pub fn hash(&self) -> u64 {
        let mut hash = StateHash::new();
        self.bodies().for_each(|body| hash.add(&body.motion));
        hash.finish()
    }

    /// The living bodies, in handle order.
    pub fn bodies(&self) -> impl Iterator<Item = BodyRecord<'p>> {
        self.roster.handles().filter_map(|handle| {
            let member = self.roster.member(slot_of(handle));
            let definition = &self.program.entries[member.origin.entry as usize].body;
            let edited = self.edited.get().map(|_| self.traits(slot_of(handle)));
            let makeup = edited.map_or(
                Makeup::of(self.program, member.origin.entry, definition),
                |it| it.makeup,
            );
            Some(BodyRecord {
                label: member.label,
                handle,
                motion: self.engine.body(handle)?,
                definition,
                entry: member.origin.entry,
                makeup,
                gravity_scale: edited.map_or(definition.gravity_scale, |it| it.gravity_scale),
                shape: &edited
                    .map_or(definition, |_| {
                        &self.program.entries[makeup.shapes as usize].body
                    })
                    .shape,
                compound: self.program.compound(makeup.shapes),
            })
        })
    }

    #[inline(always)]
    pub(crate) fn traits(&self, slot: u32) -> Traits {
        Traits::of(
            self.program,
            self.edited.get(),
            slot,
            self.roster.member(slot),
        )
    }

    /// Visits the touching pairs of shapes, in no set order.
    pub fn contacts(&self, visit: &mut dyn FnMut(Label, Label, &Touch)) {
        (self.engine).contacts(&mut |touch| visit(self.label(touch.a), self.label(touch.b), touch));
    }

    /// The casts that were made just before the latest step, up to 65,536 of them. It is empty
    /// unless the run is observed.
    pub fn casts(&self) -> &[CastRecord] {
        (self.queries.get()).map_or(&[], |queries| queries.casts_before(self.steps_done))
    }

    /// The label of a body that lives, or that an observed run removed just before the last step.
    pub(crate) fn label(&self, handle: Handle) -> Label {
        let of_removed = || self.removed.get()?.label(handle);
        (self.roster.label(handle).or_else(of_removed)).unwrap_or_default()
    }
}

fn plays(engine: &impl Engine, feature: Feature) -> bool {
    Features::BUILT.contains(feature) && engine.supports(feature)
}

fn schedule(program: &Program) -> Result<Schedule, EngineError> {
    let mut schedule = Schedule::from(with_room(program.actions.len())?);
    for (place, timed) in program.actions.iter().enumerate() {
        let turn = LAST * u32::from(matches!(timed.action, Action::Walk { .. }));
        schedule.push(Reverse((timed.from, turn | place as u32)));
    }
    Ok(schedule)
}

//! Drives an engine through a program.

use alloc::collections::BinaryHeap;
use core::cmp::Reverse;
use core::fmt;
use core::hint::black_box;

use physlab_engine::{BodyDef, BodyKind, Handle, Profiler, Vec2};

use crate::adapter::{Engine, EngineError, Motion, Touch};
use crate::play::hash::StateHash;
use crate::play::removed::Removed;
use crate::play::roster::{Label, Origin, Roster, slot_of, with_room};
use crate::program::{Action, Entry, Pick, Program, Target};
use crate::random::Random;

/// One run of a [`Program`] on an [`Engine`].
///
/// [`step`](Self::step) is the call to time. Checks, measures and events are the business of an
/// [`Observer`](crate::Observer).
pub struct Player<'p, E> {
    pub(crate) program: &'p Program,
    pub(crate) engine: E,
    pub(crate) roster: Roster<'p>,
    pub(crate) removed: Option<Removed>,
    /// Each action's next step, and its place in the file, which breaks ties.
    schedule: BinaryHeap<Reverse<(u32, u32)>>,
    random: Random,
    refusals: Refusals,
    steps_done: u32,
}

/// What was refused so far. Each kind that is not 0 deserves a warning.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Refusals {
    /// Bodies that did not fit.
    pub bodies: u32,
    /// Contacts that did not fit, counted in each step that they did not.
    pub contacts: u32,
    /// Actions that found no living body to act on.
    pub actions: u32,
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
    /// The entry that it was made from: its shape and kind, but not its own position.
    pub definition: &'p BodyDef,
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
    /// [`Program::settings`].
    pub fn new(program: &'p Program, engine: E) -> Result<Self, PlayError> {
        Self::build(program, engine).map_err(PlayError::in_setup)
    }

    fn build(program: &'p Program, mut engine: E) -> Result<Self, EngineError> {
        let (mut moving, mut statics) = (0u32, 0u32);
        for entry in program.opening() {
            let total = match entry.body.kind {
                BodyKind::Static => &mut statics,
                _ => &mut moving,
            };
            *total = (total.saturating_add(entry.pattern.count())).min(program.peak_bodies);
        }
        engine.reserve(moving as usize, statics as usize)?;

        let mut schedule = BinaryHeap::from(with_room(program.actions.len())?);
        for (place, timed) in program.actions.iter().enumerate() {
            schedule.push(Reverse((timed.from, place as u32)));
        }
        let mut player = Self {
            program,
            engine,
            roster: Roster::new(program)?,
            removed: None,
            schedule,
            random: Random::new(program.seed),
            refusals: Refusals::default(),
            steps_done: 0,
        };
        for entry in 0..program.opening_entries {
            player.spawn(entry)?;
        }
        Ok(player)
    }

    /// Runs the actions that are due, then one step of the engine. The player itself allocates
    /// nothing here.
    #[inline]
    pub fn step(&mut self, profiler: Option<&mut dyn Profiler>) -> Result<(), PlayError> {
        let due = |next: &Reverse<(u32, u32)>| next.0.0 <= self.steps_done;
        if self.schedule.peek().is_some_and(due) {
            self.run_due().map_err(|cause| self.failure(cause))?;
        }
        let refused = (self.engine.step(profiler)).map_err(|cause| self.failure(cause))?;
        self.refusals.contacts = self.refusals.contacts.saturating_add(refused);
        self.steps_done += 1;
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
            + self.removed.as_ref().map_or(0, Removed::memory)
            + self.schedule.capacity() * size_of::<(u32, u32)>()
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
            Some(BodyRecord {
                label: member.label,
                handle,
                motion: self.engine.body(handle)?,
                definition: &self.program.entries[member.origin.entry as usize].body,
            })
        })
    }

    /// Visits the touching pairs, in no set order.
    pub fn contacts(&self, visit: &mut dyn FnMut(Label, Label, &Touch)) {
        (self.engine).contacts(&mut |touch| visit(self.label(touch.a), self.label(touch.b), touch));
    }

    /// The label of a body that lives, or that an observed run removed just before the last step.
    pub(crate) fn label(&self, handle: Handle) -> Label {
        let of_removed = || self.removed.as_ref()?.label(handle);
        (self.roster.label(handle).or_else(of_removed)).unwrap_or_default()
    }

    #[inline(never)]
    fn run_due(&mut self) -> Result<(), EngineError> {
        while let Some(&Reverse((step, place))) = self.schedule.peek()
            && step <= self.steps_done
        {
            self.schedule.pop();
            let timed = &self.program.actions[place as usize];
            let next = step.saturating_add(timed.period);
            if next < timed.until {
                self.schedule.push(Reverse((next, place)));
            }
            if !self.run(&timed.action)? {
                self.refusals.actions = self.refusals.actions.saturating_add(1);
            }
        }
        Ok(())
    }

    /// Returns false if the action counts as refused.
    fn run(&mut self, action: &Action) -> Result<bool, EngineError> {
        match *action {
            Action::Spawn { entry } => self.spawn(entry)?,
            Action::Remove(target) => {
                let found = self.roster.first(target).is_some();
                while let Some(slot) = self.roster.first(target) {
                    self.remove(slot)?;
                    self.roster.remove(slot);
                }
                return Ok(found);
            }
            Action::Churn { on, count, pick } => return self.churn(on, count, pick),
            Action::Change {
                on,
                change,
                counted,
            } => {
                for slot in self.roster.slots(on) {
                    self.engine.change(self.roster.handle(slot), change)?;
                }
                return Ok(!counted || self.roster.first(on).is_some());
            }
            Action::ReadPoses => {
                for handle in self.roster.handles() {
                    black_box(self.engine.render_pose(handle));
                }
            }
            Action::Reload => self.engine.reload()?,
        }
        Ok(true)
    }

    fn spawn(&mut self, entry: u32) -> Result<(), EngineError> {
        let source = &self.program.entries[entry as usize];
        let mut body = source.body;
        let pattern = &source.pattern;
        let mut cell = pattern.first;
        while cell < pattern.cells && pattern.rows > 0 {
            let (across, up) = (cell % pattern.columns, cell / pattern.columns);
            let mut base = scale(pattern.spacing, across as f32, up as f32);
            if pattern.jitter > 0.0 {
                base.x += pattern.jitter * self.random.signed_unit();
                base.y += pattern.jitter * self.random.signed_unit();
            }
            for row in 0..pattern.rows {
                let last = pattern.rows - row - 1;
                for place in 0..=last {
                    let offset = scale(pattern.pitch, place as f32 - 0.5 * last as f32, row as f32);
                    body.position = source.body.position + (base + offset);
                    if let Some(handle) = self.insert(&body)? {
                        let (step, position) = (self.steps_done, body.position);
                        let origin = Origin {
                            entry,
                            step,
                            position,
                        };
                        self.roster.add(handle, source.group, origin)?;
                    }
                }
            }
            cell = cell.saturating_add(pattern.stride);
        }
        Ok(())
    }

    #[inline(never)]
    fn churn(&mut self, on: Target, count: u32, pick: Pick) -> Result<bool, EngineError> {
        let Some(oldest) = self.roster.first(on) else {
            return Ok(false);
        };
        // A definition is large, and a group mostly has one: copy it only when it changes.
        let mut entry = self.roster.member(oldest).origin.entry;
        let Entry {
            group, mut body, ..
        } = self.program.entries[entry as usize];
        for _ in 0..count {
            let Some(slot) = self.roster.pick(on, pick, &mut self.random) else {
                return Ok(false);
            };
            let origin = &self.roster.member(slot).origin;
            if origin.entry != entry {
                entry = origin.entry;
                body = self.program.entries[entry as usize].body;
            }
            body.position = origin.position;
            self.remove(slot)?;
            match self.insert(&body)? {
                Some(handle) => self.roster.replace(slot, handle, group, self.steps_done)?,
                None => self.roster.remove(slot),
            }
        }
        Ok(true)
    }

    /// Adds a body to the engine, unless it is refused. The roster is the caller's business.
    #[inline]
    fn insert(&mut self, body: &BodyDef) -> Result<Option<Handle>, EngineError> {
        let handle = match self.engine.insert(body) {
            Ok(handle) => handle,
            Err(EngineError::Full) => {
                self.refusals.bodies = self.refusals.bodies.saturating_add(1);
                return Ok(None);
            }
            Err(error) => return Err(error),
        };
        if let Some(removed) = &mut self.removed {
            removed.on_insert(&self.engine, handle);
        }
        Ok(Some(handle))
    }

    /// Removes a body from the engine. The roster is the caller's business.
    #[inline]
    fn remove(&mut self, slot: u32) -> Result<(), EngineError> {
        let handle = self.roster.handle(slot);
        self.engine.remove(handle)?;
        match &mut self.removed {
            Some(removed) => removed.on_remove(
                &self.engine,
                handle,
                self.roster.member(slot),
                self.steps_done,
            ),
            None => Ok(()),
        }
    }
}

fn scale(vector: Vec2, x: f32, y: f32) -> Vec2 {
    Vec2::new(vector.x * x, vector.y * y)
}

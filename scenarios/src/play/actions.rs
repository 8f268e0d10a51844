//! Runs a program's actions, and makes its bodies.

use alloc::boxed::Box;
use core::cmp::Reverse;
use core::hint::black_box;

use physlab_engine::{BodyDef, BodyKind, Handle, Rotation, Vec2};

use super::edits::{self, Makeup};
use super::player::{LAST, Player};
use super::roster::Origin;
use crate::adapter::{Engine, EngineError, Walk};
use crate::program::{Action, Batch, Entry, Pick, Target};

impl<E: Engine> Player<'_, E> {
    #[inline(never)]
    pub(super) fn run_due(&mut self) -> Result<(), EngineError> {
        let now = self.steps_done();
        while let Some(schedule) = self.schedule.get_mut()
            && let Some(&Reverse((step, place))) = schedule.peek()
            && step <= now
        {
            schedule.pop();
            let timed = &self.program.actions[(place & !LAST) as usize];
            let next = step.saturating_add(timed.period);
            if next < timed.until {
                schedule.push(Reverse((next, place)));
            }
            if !self.run(&timed.action)? {
                self.refusals.actions = self.refusals.actions.saturating_add(1);
            }
        }
        if let Some(walks) = self.walks.get_mut() {
            for (slot, walk) in walks.drain() {
                self.engine.walk(self.roster.handle(slot), walk)?;
            }
        }
        Ok(())
    }

    /// Returns false if the action counts as refused.
    fn run(&mut self, action: &Action) -> Result<bool, EngineError> {
        match *action {
            Action::Spawn(batch) => self.spawn(batch)?,
            Action::Remove(target) => {
                let mut next = self.roster.first(target);
                let found = next.is_some();
                while let Some(slot) = next {
                    next = self.roster.after(target, slot);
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
            Action::RemoveJoints(target) => return self.remove_joints(target),
            Action::Motor { on, speed, max } => return self.set_motors(on, speed, max),
            Action::Query(query) => return Ok(self.query(query)),
            Action::Rollback { ahead } => self.roll_back(ahead)?,
            Action::Edit { on, edit, counted } => return self.edit(on, edit, counted),
            Action::Walk { on, walk } => return self.walk(on, walk),
            Action::Aim { on, to } => return self.aim(on, to),
        }
        Ok(true)
    }

    /// An edit for which a fixed pool has no room is refused, and leaves its body as it was.
    fn edit(&mut self, on: Target, edit: u32, counted: bool) -> Result<bool, EngineError> {
        let Some(edited) = self.edited.get_mut() else {
            return Ok(false);
        };
        let (edit, mut fits) = (self.program.edits[edit as usize], true);
        for slot in self.roster.slots(on) {
            match edits::apply(
                self.program,
                &mut self.engine,
                edited,
                &self.roster,
                slot,
                edit,
            ) {
                Err(EngineError::Full) => fits = false,
                done => done?,
            }
        }
        Ok(fits && (!counted || self.roster.first(on).is_some()))
    }

    fn walk(&mut self, on: Target, walk: Walk) -> Result<bool, EngineError> {
        for slot in self.roster.slots(on) {
            if let Makeup {
                kind: BodyKind::Kinematic,
                enabled: true,
                ..
            } = self.traits(slot).makeup
                && let Some(walks) = self.walks.get_mut()
            {
                walks.add(slot, walk)?;
            }
        }
        Ok(self.roster.first(on).is_some())
    }

    fn query(&mut self, query: u32) -> bool {
        let step = self.steps_done();
        self.queries.get_mut().is_some_and(|queries| {
            let query = &self.program.queries[query as usize];
            queries.run(&mut self.engine, &self.roster, query, step)
        })
    }

    fn roll_back(&mut self, ahead: u32) -> Result<(), EngineError> {
        self.checkpoint.make::<EngineError>(|| Ok(Box::default()))?;
        if let Some(checkpoint) = self.checkpoint.get_mut() {
            self.engine.checkpoint(checkpoint)?;
            for _ in 0..ahead {
                self.engine.step(None)?;
            }
            self.engine.restore(checkpoint)?;
        }
        Ok(())
    }

    /// Makes bodies and joints in file order, since a joint may name the latest body.
    pub(super) fn spawn(&mut self, batch: Batch) -> Result<(), EngineError> {
        let ([mut entry, end], [mut joint, last_joint]) = (batch.entries, batch.joints);
        loop {
            let is_due = |joint: u32| entry >= end.min(self.program.joints[joint as usize].after);
            if joint < last_joint && self.joints.get().is_some() && is_due(joint) {
                self.join(joint)?;
                joint += 1;
            } else if entry < end {
                self.spawn_entry(entry)?;
                entry += 1;
            } else {
                return Ok(());
            }
        }
    }

    fn spawn_entry(&mut self, entry: u32) -> Result<(), EngineError> {
        let source = &self.program.entries[entry as usize];
        let mut body = source.body;
        let pattern = &source.pattern;
        let is_turned = pattern.turn != Rotation::IDENTITY;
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
                    let mut offset =
                        base + scale(pattern.pitch, place as f32 - 0.5 * last as f32, row as f32);
                    if is_turned {
                        offset = pattern.turn.apply(offset);
                    }
                    body.position = source.body.position + offset;
                    if let Some(handle) = self.insert(&body, source)? {
                        let (step, position) = (self.steps_done(), body.position);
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
        let mut source = &self.program.entries[entry as usize];
        let mut body = source.body;
        // Searching a range anew for its oldest member would pass over all those just replaced.
        let (walks, mut next) = (pick == Pick::Oldest && matches!(on, Target::Range(_)), None);
        for _ in 0..count {
            let Some(slot) = next.or_else(|| self.roster.pick(on, pick, &mut self.random)) else {
                return Ok(false);
            };
            if walks {
                next = self.roster.after(on, slot);
            }
            let origin = &self.roster.member(slot).origin;
            if origin.entry != entry {
                entry = origin.entry;
                source = &self.program.entries[entry as usize];
                body = source.body;
            }
            body.position = origin.position;
            self.remove(slot)?;
            match self.insert(&body, source)? {
                Some(handle) => {
                    (self.roster).replace(slot, handle, source.group, self.steps_done())?
                }
                None => self.roster.remove(slot),
            }
        }
        Ok(true)
    }

    /// Adds a body to the engine, unless it is refused. The roster is the caller's business.
    #[inline]
    fn insert(&mut self, body: &BodyDef, source: &Entry) -> Result<Option<Handle>, EngineError> {
        let compounds = &self.program.compounds;
        let inserted = match source.compound.and_then(|at| compounds.get(at as usize)) {
            Some(compound) => self.engine.insert_compound(body, compound),
            None => self.engine.insert(body),
        };
        if let Some(joints) = self.joints.get_mut() {
            joints.on_body_asked(source.group, inserted.is_ok());
        }
        let handle = match inserted {
            Ok(handle) => handle,
            Err(EngineError::Full) => {
                self.refusals.bodies = self.refusals.bodies.saturating_add(1);
                return Ok(None);
            }
            Err(error) => return Err(error),
        };
        if let Some(removed) = self.removed.get_mut() {
            removed.on_insert(&self.engine, handle);
        }
        Ok(Some(handle))
    }

    /// Removes a body from the engine. The roster is the caller's business.
    #[inline]
    fn remove(&mut self, slot: u32) -> Result<(), EngineError> {
        let (handle, step) = (self.roster.handle(slot), self.steps_done());
        self.engine.remove(handle)?;
        if let Some(joints) = self.joints.get_mut() {
            joints.on_body_removed(slot);
        }
        match self.removed.get_mut() {
            Some(removed) => {
                removed.on_remove(&self.engine, handle, self.roster.member(slot), step)
            }
            None => Ok(()),
        }
    }
}

fn scale(vector: Vec2, x: f32, y: f32) -> Vec2 {
    Vec2::new(vector.x * x, vector.y * y)
}

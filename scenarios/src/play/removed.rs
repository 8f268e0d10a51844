//! What an observed run remembers about removed bodies. A run that is only timed keeps none of it.

use alloc::vec::Vec;

use physlab_engine::Handle;

use crate::adapter::{Engine, EngineError};
use crate::play::room::{cover, heap_bytes, with_room};
use crate::play::roster::{Label, Member, VACANT, slot_of};
use crate::program::{Action, Measure, Program};

/// The fewest dead handles kept at each end, however small the world.
const FEWEST_KEPT: usize = 16;

#[derive(Default)]
pub(crate) struct Removed {
    /// By slot: the last body there that took part in a step. Its end events come after its removal.
    labels: Vec<(u64, Label)>,
    first: DeadHandles,
    latest: DeadHandles,
    stale_hits: u32,
}

impl Removed {
    pub fn new(program: &Program) -> Result<Self, EngineError> {
        let mut removed = Self::default();
        let slots = program.peak_bodies as usize;
        let mut actions = program.actions.iter().map(|timed| timed.action);
        if actions.any(|action| matches!(action, Action::Remove(_) | Action::Churn { .. })) {
            removed.labels = with_room(slots)?;
            if (program.checks.iter()).any(|check| check.measure == Measure::StaleHits) {
                removed.first = DeadHandles::new(slots)?;
                removed.latest = DeadHandles::new(slots)?;
            }
        }
        Ok(removed)
    }

    #[inline(never)]
    pub fn on_remove(
        &mut self,
        engine: &impl Engine,
        handle: Handle,
        member: &Member,
        step: u32,
    ) -> Result<(), EngineError> {
        if member.origin.step < step {
            let slot = slot_of(handle) as usize;
            cover(&mut self.labels, slot, (VACANT, Label::default()))?;
            self.labels[slot] = (handle.to_bits(), member.label);
        }
        if self.latest.room == 0 {
            Ok(())
        } else if engine.contains(handle) {
            self.stale_hits = self.stale_hits.saturating_add(1);
            Ok(())
        } else if self.first.dead.len() < self.first.room {
            self.first.push(handle)
        } else {
            self.latest.push(handle)
        }
    }

    /// Tries the dead handles of the slot that `handle` has just taken. A generation that wraps
    /// revives one only until the next removal, so waiting for the end of the step would miss it.
    #[inline(never)]
    pub fn on_insert(&mut self, engine: &impl Engine, handle: Handle) {
        for ring in [&mut self.first, &mut self.latest] {
            let mut number = ring.heads.get(slot_of(handle) as usize).map_or(0, |n| *n);
            while let Some(kept) = ring.find(number) {
                kept.try_handle(engine, &mut self.stale_hits);
                number = kept.earlier;
            }
        }
    }

    /// Tries every kept handle, and returns how many have ever resolved.
    pub fn stale_hits(&mut self, engine: &impl Engine) -> u32 {
        for kept in self.first.dead.iter_mut().chain(&mut self.latest.dead) {
            kept.try_handle(engine, &mut self.stale_hits);
        }
        self.stale_hits
    }

    pub fn label(&self, handle: Handle) -> Option<Label> {
        let &(bits, label) = self.labels.get(slot_of(handle) as usize)?;
        (bits == handle.to_bits()).then_some(label)
    }

    pub fn memory(&self) -> usize {
        heap_bytes(&self.labels) + self.first.memory() + self.latest.memory()
    }
}

/// A ring of dead handles, numbered from 1, with those of each slot chained newest first.
#[derive(Default)]
struct DeadHandles {
    dead: Vec<DeadHandle>,
    /// By slot: the number of its newest dead handle, or 0.
    heads: Vec<u32>,
    pushed: u32,
    room: usize,
}

struct DeadHandle {
    handle: u64,
    earlier: u32,
}

impl DeadHandle {
    fn try_handle(&mut self, engine: &impl Engine, hits: &mut u32) {
        if self.handle != VACANT && engine.contains(Handle::from_bits(self.handle)) {
            *hits = hits.saturating_add(1);
            // Each handle counts once.
            self.handle = VACANT;
        }
    }
}

impl DeadHandles {
    fn new(slots: usize) -> Result<Self, EngineError> {
        let room = slots.max(FEWEST_KEPT);
        Ok(Self {
            dead: with_room(room)?,
            heads: with_room(slots)?,
            pushed: 0,
            room,
        })
    }

    fn push(&mut self, handle: Handle) -> Result<(), EngineError> {
        let Some(number) = self.pushed.checked_add(1) else {
            return Ok(());
        };
        let slot = slot_of(handle) as usize;
        cover(&mut self.heads, slot, 0)?;
        let kept = DeadHandle {
            handle: handle.to_bits(),
            earlier: core::mem::replace(&mut self.heads[slot], number),
        };
        match self.dead.get_mut(self.pushed as usize % self.room) {
            Some(oldest) => *oldest = kept,
            None => self.dead.push(kept),
        }
        self.pushed = number;
        Ok(())
    }

    /// The dead handle with this number, unless the ring has overwritten it.
    fn find(&mut self, number: u32) -> Option<&mut DeadHandle> {
        let kept = number != 0 && ((self.pushed - number) as usize) < self.room;
        kept.then(|| &mut self.dead[(number - 1) as usize % self.room])
    }

    fn memory(&self) -> usize {
        heap_bytes(&self.dead) + heap_bytes(&self.heads)
    }
}

//! What an observed run remembers about removed bodies. A run that is only timed keeps none of it.

use alloc::vec::Vec;

use physlab_engine::Handle;

use crate::adapter::{Engine, EngineError};
use crate::program::{Action, Measure, Program};
use crate::roster::{Label, Member, VACANT, cover, heap_bytes, slot_of, with_room};

/// The fewest dead handles kept at each end, however small the world.
const FEWEST_KEPT: usize = 16;

#[derive(Default)]
pub(crate) struct Ledger {
    /// By slot: the last body there that took part in a step. Its end events come after its removal.
    departed: Vec<(u64, Label)>,
    first: Graves,
    latest: Graves,
    stale_hits: u32,
}

impl Ledger {
    pub fn new(program: &Program) -> Result<Self, EngineError> {
        let mut ledger = Self::default();
        let slots = program.peak_bodies as usize;
        let mut actions = program.actions.iter().map(|timed| timed.action);
        if actions.any(|action| matches!(action, Action::Remove(_) | Action::Churn { .. })) {
            ledger.departed = with_room(slots)?;
            if (program.checks.iter()).any(|check| check.measure == Measure::StaleHits) {
                ledger.first = Graves::new(slots)?;
                ledger.latest = Graves::new(slots)?;
            }
        }
        Ok(ledger)
    }

    #[inline(never)]
    pub fn removed(
        &mut self,
        engine: &impl Engine,
        handle: Handle,
        member: &Member,
        step: u32,
    ) -> Result<(), EngineError> {
        if member.birth.step < step {
            let slot = slot_of(handle) as usize;
            cover(&mut self.departed, slot, (VACANT, Label::default()))?;
            self.departed[slot] = (handle.to_bits(), member.label);
        }
        if self.latest.room == 0 {
            Ok(())
        } else if engine.contains(handle) {
            self.stale_hits = self.stale_hits.saturating_add(1);
            Ok(())
        } else if self.first.graves.len() < self.first.room {
            self.first.bury(handle)
        } else {
            self.latest.bury(handle)
        }
    }

    /// Tries the dead handles of the slot that `handle` has just taken. A generation that wraps
    /// revives one only until the next removal, so waiting for the end of the step would miss it.
    #[inline(never)]
    pub fn inserted(&mut self, engine: &impl Engine, handle: Handle) {
        for graves in [&mut self.first, &mut self.latest] {
            let mut number = graves.heads.get(slot_of(handle) as usize).map_or(0, |n| *n);
            while let Some(grave) = graves.find(number) {
                grave.try_handle(engine, &mut self.stale_hits);
                number = grave.earlier;
            }
        }
    }

    /// Tries every kept handle, and returns how many have ever resolved.
    pub fn stale_hits(&mut self, engine: &impl Engine) -> u32 {
        for grave in self.first.graves.iter_mut().chain(&mut self.latest.graves) {
            grave.try_handle(engine, &mut self.stale_hits);
        }
        self.stale_hits
    }

    pub fn label(&self, handle: Handle) -> Option<Label> {
        let &(bits, label) = self.departed.get(slot_of(handle) as usize)?;
        (bits == handle.to_bits()).then_some(label)
    }

    pub fn memory(&self) -> usize {
        heap_bytes(&self.departed) + self.first.memory() + self.latest.memory()
    }
}

/// A ring of dead handles, numbered from 1, with those of each slot chained newest first.
#[derive(Default)]
struct Graves {
    graves: Vec<Grave>,
    /// By slot: the number of its newest grave, or 0.
    heads: Vec<u32>,
    buried: u32,
    room: usize,
}

struct Grave {
    handle: u64,
    earlier: u32,
}

impl Grave {
    fn try_handle(&mut self, engine: &impl Engine, hits: &mut u32) {
        if self.handle != VACANT && engine.contains(Handle::from_bits(self.handle)) {
            *hits = hits.saturating_add(1);
            // Each handle counts once.
            self.handle = VACANT;
        }
    }
}

impl Graves {
    fn new(slots: usize) -> Result<Self, EngineError> {
        let room = slots.max(FEWEST_KEPT);
        Ok(Self {
            graves: with_room(room)?,
            heads: with_room(slots)?,
            buried: 0,
            room,
        })
    }

    fn bury(&mut self, handle: Handle) -> Result<(), EngineError> {
        let Some(number) = self.buried.checked_add(1) else {
            return Ok(());
        };
        let slot = slot_of(handle) as usize;
        cover(&mut self.heads, slot, 0)?;
        let grave = Grave {
            handle: handle.to_bits(),
            earlier: core::mem::replace(&mut self.heads[slot], number),
        };
        match self.graves.get_mut(self.buried as usize % self.room) {
            Some(oldest) => *oldest = grave,
            None => self.graves.push(grave),
        }
        self.buried = number;
        Ok(())
    }

    /// The grave with this number, unless the ring has overwritten it.
    fn find(&mut self, number: u32) -> Option<&mut Grave> {
        let kept = number != 0 && ((self.buried - number) as usize) < self.room;
        kept.then(|| &mut self.graves[(number - 1) as usize % self.room])
    }

    fn memory(&self) -> usize {
        heap_bytes(&self.graves) + heap_bytes(&self.heads)
    }
}

//! What a search has found, and which layout that makes the one to write.

use physlab_engine::{Declaration, Layout};
use physlab_reports::tuning::Verdict;

use super::ledger::{Id, Ledger};
use super::space::{Arrangement, Choice};

/// Those of a heat, and the fewest that a verdict may rest on.
pub const FEWEST_ROUNDS: usize = 4;

pub struct Candidate {
    pub built_in: Option<Layout>,
    /// The heap layouts have none.
    pub arrangement: Option<Arrangement>,
}

impl Candidate {
    /// A built-in has its own, in which the idle groups too lie as in the original.
    pub fn declaration(&self) -> Option<Declaration> {
        match self.built_in {
            Some(layout) => layout.declaration(),
            None => self.arrangement.as_ref().map(Arrangement::declaration),
        }
    }
}

#[derive(Default)]
pub struct Found {
    pub candidates: Vec<Candidate>,
    /// Those of the built-ins that can run.
    pub built_ins: Vec<Id>,
    /// The built-in that is in every round of the race, so that the machine's pace drops out.
    pub anchor: Id,
    pub race: Ledger,
    /// The best of the candidates that are not built in.
    pub challenger: Option<Id>,
    pub confirmation: Ledger,
    pub verdict: Verdict,
    /// About the layout that is written, each with the candidate that lacks it.
    pub choices: Vec<(Choice, Id)>,
    pub worth: Ledger,
}

impl Found {
    /// The built-ins that were measured, the cheapest first, by the freshest samples that there are.
    pub fn built_ins_in_order(&self) -> Vec<Id> {
        let (ledger, base) = match self.challenger {
            Some(id) if self.confirmation.rounds >= FEWEST_ROUNDS => (&self.confirmation, id),
            _ => (&self.race, self.anchor),
        };
        let measured = self.built_ins.iter().filter(|id| ledger.samples(**id) > 0);
        ledger.sorted(measured.copied(), base)
    }

    /// The layout for the file. A heap layout has no declaration, so the next best stands for it.
    pub fn written(&self) -> Option<Id> {
        let has_arrays = |id: &Id| self.candidates[*id].arrangement.is_some();
        let built_in = self.built_ins_in_order().into_iter().find(has_arrays)?;
        Some(match self.verdict {
            Verdict::Win => self.challenger?,
            Verdict::Interrupted => self
                .race
                .sorted([built_in].into_iter().chain(self.challenger), self.anchor)[0],
            Verdict::NoClearWin | Verdict::TooShort => built_in,
        })
    }

    /// Every candidate of the race, the best first.
    pub fn ranking(&self) -> Vec<Id> {
        self.ranked(self.race.ids())
    }

    /// One that was cut early may have had one lucky sample, so it ranks below all that lasted a heat.
    pub fn ranked(&self, ids: impl IntoIterator<Item = Id>) -> Vec<Id> {
        let mut ids = self.race.sorted(ids, self.anchor);
        ids.sort_by_key(|id| self.race.samples(*id) < FEWEST_ROUNDS);
        ids
    }

    /// The best of those that are not built in.
    pub fn leaders(&self, most: usize) -> Vec<Id> {
        let declared = self
            .ranking()
            .into_iter()
            .filter(|id| !self.built_ins.contains(id));
        declared.take(most).collect()
    }
}

//! Puts what a search found into the form that the terminal, the file and the report share.

use physlab_engine::Layout;
use physlab_reports::Run;
use physlab_reports::tuning::{Entry, Tuning, Worth};
use physlab_reports::words::{self, Quantity};

use super::found::Found;
use super::ledger::{Id, Ledger};
use super::space::Space;
use crate::base::terminal::{Colour, plain};
use crate::base::text::columns;
use crate::plan::Case;
use crate::sweep;

pub fn name(found: &Found, id: Id) -> String {
    let built_in = found.candidates[id].built_in;
    built_in.map_or_else(|| format!("#{}", id + 1), |it| it.name().to_owned())
}

pub fn arrays(found: &Found, space: &Space, id: Id) -> String {
    let arrangement = found.candidates[id].arrangement.as_ref();
    arrangement.map_or("one allocation for each body".to_owned(), |it| {
        space.describe(it)
    })
}

/// Fills in all that comes from the samples.
pub fn fill(tuning: &mut Tuning, found: &Found, space: &Space, written: Id) {
    let entries = |ledger: &Ledger, ids: Vec<Id>, base| {
        let entry = |id| {
            Some(Entry {
                name: name(found, id),
                arrays: arrays(found, space, id),
                is_built_in: found.built_ins.contains(&id),
                samples: if tuning.is_exact {
                    1
                } else {
                    ledger.samples(id)
                },
                step: ledger.cost(id)?,
                ratio: ledger.ratio(id, base)?,
            })
        };
        Vec::from_iter(ids.into_iter().filter_map(entry))
    };
    let built_ins = found.built_ins_in_order();
    let ranking = entries(&found.race, found.ranking(), found.anchor);
    if let Some(base) = found.challenger.filter(|_| found.verdict.is_confirmed()) {
        let ledger = &found.confirmation;
        tuning.confirmation = entries(ledger, ledger.sorted(ledger.ids(), base), base);
        let scenarios = 0..tuning.scenarios.len();
        tuning.by_scenario = scenarios
            .filter_map(|it| ledger.ratio_in(it, built_ins[0], base))
            .collect();
    }
    let worth = found.choices.iter().filter_map(|(choice, id)| {
        Some(Worth {
            choice: choice.made.clone(),
            instead: choice.instead.clone(),
            ratio: found.worth.ratio(*id, written)?,
        })
    });
    tuning.choices = worth.collect();
    tuning
        .choices
        .sort_by(|a, b| b.ratio.value.total_cmp(&a.ratio.value));
    tuning.ranking = ranking;
    tuning.verdict = found.verdict;
    tuning.written = name(found, written);
    tuning.best_built_in = name(found, built_ins[0]);
    tuning.challenger = found.challenger.map(|id| name(found, id));
    tuning.anchor = name(found, found.anchor);
    tuning.idle = space.idle.iter().map(|it| it.name().to_owned()).collect();
}

/// The machine, and a case for each layout whose cache lines the report draws, the written one first.
pub fn pictured(found: &Found, written: Id, example: &Case) -> Run {
    let ids = [written]
        .into_iter()
        .chain(found.challenger)
        .chain(found.built_ins_in_order());
    let layout = |id: Id| {
        let candidate = &found.candidates[id];
        candidate.built_in.or_else(|| {
            let declaration = Box::new(candidate.declaration()?);
            Some(Layout::declared(
                name(found, id).leak(),
                Box::leak(declaration),
            ))
        })
    };
    // The picture needs two, even if there was time for one.
    let layouts = ids.filter_map(layout).chain(Layout::ALL);
    let case = |layout| {
        let mut case = example.clone();
        // Lines are drawn only for a host, but a chip's arrays have the same shape.
        (case.axes.layout, case.axes.target) = (Some(layout), crate::plan::Target::Host);
        case
    };
    let mut cases = Vec::from_iter(layouts.map(case));
    cases.dedup_by_key(|case| case.axes.layout);
    cases.truncate(2);
    let mut run = Run::default();
    run.info = sweep::run_info(&cases);
    run.cases = cases.iter().map(Case::record).collect();
    run
}

/// For a terminal: the fresh samples, or else the top of the race.
pub fn table(tuning: &Tuning) -> String {
    const MOST_ROWS: usize = 7;
    let (entries, base) = match &tuning.challenger {
        Some(challenger) if !tuning.confirmation.is_empty() => (&tuning.confirmation, challenger),
        _ => (&tuning.ranking, &tuning.anchor),
    };
    let heading = ["layout", "step", &format!("vs {base}"), "arrays"];
    let row = |it: &Entry| {
        let step = Quantity::Cost(tuning.unit).show(it.step);
        vec![
            it.name.clone(),
            step,
            physlab_reports::tuning::with_interval(it.ratio),
            it.arrays.clone(),
        ]
    };
    let rows = entries.iter().take(MOST_ROWS).map(row);
    let rows = Vec::from_iter(
        [heading.map(str::to_owned).to_vec()]
            .into_iter()
            .chain(rows),
    );
    format!(
        "{}  {}\n{}\n{} {}\n",
        Colour::Bold.paint(&plain(&tuning.subject())),
        words::counted(tuning.ranking.len(), "candidate"),
        columns(&rows),
        Colour::Bold.paint(&tuning.headline()),
        tuning.detail(),
    )
}

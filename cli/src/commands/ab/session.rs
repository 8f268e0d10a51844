//! Shares the budget among the cases, and saves both runs.

use std::hash::{BuildHasher, RandomState};
use std::path::Path;
use std::time::{Duration, Instant};

use physlab_reports::compare::{Gate, Options};
use physlab_reports::{Existing, Hash, Run, RunInfo, RunWriter, WriteError, check_place, stats};

use super::AbArgs;
use super::duel::Duel;
use super::libraries::Libraries;
use super::observation::find_parting;
use crate::base::error::{Error, Exit};
use crate::base::terminal::{self, Terminal};
use crate::machine;
use crate::output::folder;
use crate::plan::{self, Case};
use crate::runner::worker::Build;
use crate::sweep;

/// The pairs that every case should get. About half as many are the least that bound a ratio.
const WANTED_PAIRS: usize = 20;
/// The progress bar's steps for sampling, of which observing a case is one.
const SAMPLING_UNITS: u64 = 100;

/// Finding a body plays both builds again, so of many changed cases only the first few get one.
const MOST_EXPLAINED: usize = 8;

/// In each pair of things, the base build's comes first.
pub struct Session<'a> {
    args: &'a AbArgs,
    /// How many more changed cases may be traced to a body.
    explanations: usize,
    builds: [Build; 2],
    writers: [RunWriter; 2],
}

impl<'a> Session<'a> {
    pub fn open(
        args: &'a AbArgs,
        libraries: [Libraries; 2],
        out: &Path,
        cases: &[Case],
    ) -> Result<Self, Error> {
        let own_exe = Build::own_exe()?;
        let scratch = out.join(".observed");
        let base_exe = match plan::values::has_library_ending(&args.base_exe) {
            true => &own_exe,
            false => &args.base_exe,
        };
        let mut builds =
            [base_exe, &own_exe].map(|exe| Build::new(exe, &scratch, args.sweep.timeout));
        [builds[0].libraries, builds[1].libraries] = libraries;
        let mut info = sweep::run_info(cases);
        info.pairing = Some(Hash(RandomState::new().hash_one(info.started)));
        info.notes = plan::warnings(cases);
        let existing = folder::existing(args.folder.force);
        if existing == Existing::Replace {
            check_place(&out.join("base"), &info, false)?;
            sweep::check_optional_tables(out, cases)?;
            sweep::check_optional_tables(&out.join("base"), cases)?;
            // Only a killed `ab` leaves this behind, and then beside its run.
            if scratch.exists() && !out.join("base/run.json").exists() {
                return Err(WriteError::Foreign { path: scratch }.into());
            }
        }
        let mut new = RunWriter::create(out, info.clone(), existing)?;
        new.info_mut().label = args
            .folder
            .label
            .clone()
            .unwrap_or_else(machine::commit_here);
        // Until the base build has described itself.
        for field in [&mut info.version, &mut info.commit, &mut info.compiler] {
            "unknown".clone_into(field);
        }
        let base = RunWriter::create(&out.join("base"), info, existing)?;
        plan::warnings(cases).iter().for_each(terminal::warn);
        Ok(Self {
            args,
            explanations: MOST_EXPLAINED,
            builds,
            writers: [base, new],
        })
    }

    /// Plays every case, and saves each once its verdict is clear or the budget is spent.
    pub fn play(
        &mut self,
        cases: &[Case],
        options: &Options,
        terminal: Terminal,
    ) -> Result<Exit, Error> {
        let (sweep, budget, threshold) = (&self.args.sweep, self.args.budget, options.threshold);
        let progress = terminal.progress(cases.len() as u64 + SAMPLING_UNITS);
        let mut duels = Vec::new();
        for (index, case) in cases.iter().enumerate() {
            progress.show(&case.id);
            let replay = index == 0 || !case.is_compared_with(&cases[index - 1]);
            let (duel, infos) = Duel::observe(&self.builds, case, sweep, replay)?;
            for (writer, info) in self.writers.iter_mut().zip(infos) {
                info.into_iter()
                    .for_each(|info| adopt(writer.info_mut(), info));
            }
            duels.push((case, duel));
            progress.advance(1);
        }
        let confidence =
            stats::confidence_for(duels.iter().filter(|(_, duel)| duel.is_noisy).count());
        let mut exit = Exit::Held;
        for (case, duel) in duels.extract_if(.., |(_, duel)| !duel.is_open(confidence, threshold)) {
            exit = exit.max(self.save(case, duel)?);
        }
        fit_into(&mut duels, budget);

        // The budget ends no case whose time could not yet fail the gate.
        let fewest = match options.gates.contains(&Gate::Time) {
            true => fewest_pairs(confidence),
            false => 1,
        };
        let (start, mut shown) = (Instant::now(), 0);
        // Every case gets its wanted pairs first. After that the cheap ones get more of them.
        let need = |duel: &Duel| (duel.pairs().min(WANTED_PAIRS), duel.spent);
        while let Some(next) = (0..duels.len()).min_by_key(|&index| need(&duels[index].1)) {
            let (case, duel) = &mut duels[next];
            let out_of_time = start.elapsed() >= budget && duel.pairs() >= fewest;
            if !out_of_time {
                progress.show(&case.id);
                duel.sample(&self.builds)?;
            }
            if out_of_time || !duel.is_open(confidence, threshold) {
                let (case, duel) = duels.swap_remove(next);
                exit = exit.max(self.save(case, duel)?);
            }
            let due =
                (start.elapsed().div_duration_f64(budget).min(1.0) * SAMPLING_UNITS as f64) as u64;
            progress.advance(due - std::mem::replace(&mut shown, due));
        }
        Ok(exit)
    }

    fn save(&mut self, case: &Case, duel: Duel) -> Result<Exit, Error> {
        let (records, exit) = duel.finish();
        let [base, new] = &records;
        let ran = base.summary.status.ran() && new.summary.status.ran();
        if ran && self.explanations > 0 && base.first_differing_step(new).is_some() {
            self.explanations -= 1;
            let place = find_parting(&self.builds, case, &self.args.sweep, [base, new])?;
            let partings = &mut self.writers[1].info_mut().partings;
            partings.extend(place.map(|place| (case.id.clone(), place)));
        }
        for ((writer, record), build) in self.writers.iter_mut().zip(records).zip(["base", "new"]) {
            if !record.summary.status.ran() {
                terminal::warn(format!(
                    "{}: the {build} build did not play it: {}",
                    record.id, record.summary.note
                ));
            }
            writer.add(record)?;
        }
        Ok(exit)
    }

    pub fn close(self) -> Result<[Run; 2], Error> {
        self.builds[0].clear_scratch()?;
        let [base, new] = self.writers.map(RunWriter::finish);
        Ok([base?, new?])
    }
}

/// The fewest pairs that bound a ratio with this confidence.
fn fewest_pairs(confidence: f64) -> usize {
    let mut costs = vec![1.0];
    while stats::paired_ratio(&costs, &costs, confidence)
        .is_some_and(|ratio| ratio.high.is_infinite())
    {
        costs.push(1.0);
    }
    costs.len()
}

/// Takes over what a build says of itself.
fn adopt(info: &mut RunInfo, own: RunInfo) {
    (info.version, info.commit) = (own.version, own.commit);
    (info.compiler, info.profile) = (own.compiler, own.profile);
    info.firmware_compiler = own.firmware_compiler.or(info.firmware_compiler.take());
    info.c_builds.extend(own.c_builds);
    for note in own.notes {
        if !info.notes.contains(&note) {
            info.notes.push(note);
        }
    }
}

/// Shortens the samples of the slowest cases until the budget has room for the wanted pairs of all.
fn fit_into(duels: &mut [(&Case, Duel)], budget: Duration) {
    duels.sort_by(|(_, a), (_, b)| a.pair_time().total_cmp(&b.pair_time()));
    let mut left = budget.as_secs_f64() / WANTED_PAIRS as f64;
    for (waiting, (case, duel)) in (1..=duels.len()).rev().zip(duels) {
        if let Some(steps) = duel.shorten_to(left / waiting as f64) {
            terminal::warn(format!(
                "{}: only its first {steps} steps of {} are timed; a larger --budget would time more",
                case.id,
                case.steps()
            ));
        }
        left = (left - duel.pair_time()).max(0.0);
    }
}

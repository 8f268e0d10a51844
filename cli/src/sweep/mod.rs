//! Plays planned cases in an order that is fair to them, and saves each as soon as it is whole.

pub mod agreement;
mod announce;
mod declarations;
mod measure;
mod reference;
pub mod round;
pub mod turns;

use std::collections::{HashMap, HashSet};
use std::path::Path;

use physlab_reports::{RunInfo, RunWriter, ScenarioCopy, check_tables};
use physlab_scenarios::Features;

use self::announce::Announcer;
use self::measure::{DEFAULT_SAMPLES, exit_of};
pub use self::measure::{Finished, MAX_SAMPLES, Measurement};
use crate::base::error::{CaseError, Error, Exit};
use crate::base::interrupt;
use crate::base::terminal::{Progress, Terminal};
use crate::machine;
use crate::plan::{Case, Target};
use crate::runner::{Detail, Runners};

/// Describes a run of these cases that starts now.
pub fn run_info(cases: &[Case]) -> RunInfo {
    let mut info = machine::run_info();
    info.declarations = declarations::of(cases);
    let mut copied = HashSet::new();
    for case in cases {
        let (file, layout) = (&case.file, case.layout_text());
        info.planned.push(case.id.clone());
        if copied.insert(file.name()) {
            let copy = ScenarioCopy::new(file.name(), file.about(), &file.standalone());
            info.scenarios.push(copy);
        }
        if let Some(file) = layout.filter(|file| info.layout(&file.name).is_none()) {
            info.layouts
                .push(ScenarioCopy::new(&file.name, "", &file.text));
        }
    }
    info
}

/// Refuses a folder in which a table that only such cases write would replace a user's file.
pub fn check_optional_tables(folder: &Path, cases: &[Case]) -> Result<(), Error> {
    let has_joints = |case: &Case| case.program().features().intersects(Features::JOINTS);
    let is_counted = |case: &Case| case.axes.target == Target::Valgrind;
    let tables = [
        cases.iter().any(has_joints).then_some("joints.csv"),
        cases.iter().any(is_counted).then_some("counters.csv"),
        cases.iter().any(is_counted).then_some("functions.csv"),
    ];
    Ok(check_tables(folder, tables.into_iter().flatten())?)
}

pub struct Sweep<'a> {
    pub runners: &'a mut Runners,
    pub writer: &'a mut RunWriter,
    /// `replay` is decided here, for each case.
    pub detail: Detail,
    pub samples: Option<u32>,
}

impl Sweep<'_> {
    /// Plays each case that the writer does not have yet, and gives the worst outcome of them all.
    pub fn play(mut self, cases: &[Case], terminal: Terminal) -> Result<Exit, Error> {
        let kept = self.writer.cases().iter();
        let kept: HashMap<_, _> = kept.map(|kept| (&kept.id, kept.summary.status)).collect();
        let mut exit = Exit::Held;
        let mut wanted = Vec::new();
        for case in cases {
            match kept.get(&case.id) {
                Some(status) => exit = exit.max(exit_of(*status, case.checks_bind)),
                None => wanted.push(case),
            }
        }
        let progress = terminal.progress(wanted.len() as u64 * self.passes());
        let mut announcer = Announcer::default();
        let played = batches(wanted).into_iter().try_for_each(|batch| {
            let measurements = self.measure(&batch, &progress)?;
            let finished: Vec<_> = measurements.into_iter().map(Measurement::finish).collect();
            announcer.tell(&finished, terminal);
            for (case, finished) in batch.iter().zip(finished) {
                self.runners
                    .get(&case.axes)
                    .describe(self.writer.info_mut());
                exit = exit.max(finished.exit);
                self.writer.add(finished.record)?;
            }
            Ok(())
        });
        announcer.tell_repeats();
        played.map(|()| exit)
    }

    fn rounds(&self) -> u32 {
        self.samples.unwrap_or(DEFAULT_SAMPLES)
    }

    /// The progress that one case stands for: an observation, and a place in each round.
    fn passes(&self) -> u64 {
        u64::from(self.rounds()) + 1
    }

    fn measure(&mut self, batch: &[&Case], progress: &Progress) -> Result<Vec<Measurement>, Error> {
        let mut measurements = Vec::new();
        let mut replayed: Vec<&Case> = Vec::new();
        for case in batch {
            progress.show(&case.id);
            let replay = !replayed.iter().any(|other| looks_like(case, other));
            replayed.extend(replay.then_some(case));
            let detail = Detail {
                replay,
                ..self.detail
            };
            let measurement = Measurement::observe(self.runners.get(&case.axes), case, detail);
            go_on(&measurement)?;
            measurements.push(measurement);
            progress.advance(1);
        }
        let rounds = self.rounds();
        let mut counts = vec![1; batch.len()];
        let groups = round::groups(batch, &measurements, rounds);
        for round in 0..rounds {
            for group in
                (0..groups.len()).map(|turn| &groups[(turn + round as usize) % groups.len()])
            {
                let all = batch.iter().copied().zip(&mut measurements).enumerate();
                let due = all.filter(|(index, (_, measurement))| {
                    group.contains(index)
                        && measurement.stop().is_none()
                        && samples_in(round, rounds, counts[*index])
                });
                let due: Vec<_> = due.map(|(_, case)| case).collect();
                due.iter()
                    .take(1)
                    .for_each(|(case, _)| progress.show(&case.id));
                round::play(self.runners, due, round as usize, rounds);
                for &index in group {
                    go_on(&measurements[index])?;
                    if round == 0 {
                        let runner = self.runners.get(&batch[index].axes);
                        counts[index] = self
                            .samples
                            .unwrap_or(measurements[index].default_samples(runner));
                    }
                }
                progress.advance(group.len() as u64);
            }
        }
        Ok(measurements)
    }
}

/// Stops at Ctrl-C. That also ends an emulator, whose case must not be saved as a fault.
fn go_on(measurement: &Measurement) -> Result<(), Error> {
    match measurement.stop() {
        Some(CaseError::Interrupted) => Err(Error::Interrupted),
        Some(_) => interrupt::check().map_err(|_| Error::Interrupted),
        None => Ok(()),
    }
}

/// The sets of cases whose samples are interleaved, in the order in which they are played.
///
/// Interleaving the whole sweep would finish nothing until the end. A device's cases come last and
/// alone, since its counts have no noise to share, and sorted so that each image is flashed once.
fn batches(cases: Vec<&Case>) -> Vec<Vec<&Case>> {
    let (host, mut devices): (Vec<_>, Vec<_>) =
        (cases.into_iter()).partition(|case| case.axes.target == Target::Host);
    devices.sort_by_key(|case| {
        let layout = case.axes.layout.map(|layout| layout.name());
        let parts = (case.program().wanted_features(), case.program().reloads());
        (&case.axes.target, layout, parts)
    });
    let compared = host.chunk_by(|a, b| a.is_compared_with(b));
    compared
        .chain(devices.chunks(1))
        .map(<[_]>::to_vec)
        .collect()
}

/// Whether a case with `count` samples has one in this round. They are spread over all the rounds.
fn samples_in(round: u32, rounds: u32, count: u32) -> bool {
    let done_after = |round: u32| round * (count - 1) / (rounds - 1);
    round == 0 || done_after(round) > done_after(round - 1)
}

/// Whether two cases of one batch should move alike, so that one replay serves for both.
fn looks_like(case: &Case, other: &Case) -> bool {
    case.axes.engine == other.axes.engine
        && case.axes.solver == other.axes.solver
        && case.collides() == other.collides()
}

#[cfg(test)]
mod tests {
    use super::samples_in;

    #[test]
    fn few_samples_are_spread_from_the_first_round_to_the_last() {
        let rounds = |count| {
            (0..10)
                .filter(|round| samples_in(*round, 10, count))
                .collect::<Vec<_>>()
        };
        assert_eq!(rounds(1), [0]);
        assert_eq!(rounds(3), [0, 5, 9]);
        for count in 1..=10 {
            assert_eq!(rounds(count).len(), count as usize);
        }
    }
}

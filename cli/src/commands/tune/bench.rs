//! Plays candidates on the lab's own runners.

use std::cell::Cell;
use std::collections::HashMap;
use std::hint::black_box;
use std::time::{Duration, Instant};

use physlab_engine::Layout;
use physlab_reports::{Hash, Unit};

use super::found::Candidate;
use super::ledger::Id;
use super::search::Bench;
use crate::base::error::CaseError;
use crate::base::interrupt;
use crate::base::terminal::Progress;
use crate::plan::{Case, Target, declared};
use crate::runner::{Detail, Notes, Runners, footprint};
use crate::sweep::{Measurement, round};

/// The units of the progress bar.
pub const TICKS: u64 = 1000;
/// So many samples should fit the budget: enough for some dozens of candidates and a confirmation.
const SAMPLES: u32 = 300;
/// With fewer, the first step, which meets cold caches, would be most of a sample.
const FEWEST_STEPS: u32 = 10;
/// A cache's sets repeat after at most this many bytes.
const MOST_SHIFT: usize = 64 << 10;

/// One scenario of the search.
pub struct Scene {
    /// Its case in the default layout.
    case: Case,
    /// The first built-in's.
    hash: Option<Hash>,
    bytes: u64,
    /// The least that each step has cost in any layout, and in each of those of the last round.
    least: Vec<f64>,
    own_least: HashMap<Id, Vec<f64>>,
}

impl Scene {
    pub fn new(case: Case) -> Self {
        Self {
            case,
            hash: None,
            bytes: 0,
            least: Vec::new(),
            own_least: HashMap::new(),
        }
    }

    /// Times the first steps of a case on the host: as many as leave the budget room for a search.
    pub fn pilot(
        runners: &mut Runners,
        case: &Case,
        budget: Duration,
    ) -> Result<Vec<f64>, CaseError> {
        let (steps, mut costs) = (case.steps(), Vec::new());
        let mut sample = runners.get(&case.axes).begin(case, steps, 1)?;
        let (start, mut done) = (Instant::now(), 0);
        // To cut less than half would gain little, and lose the scenario's end.
        while done < steps
            && (done < FEWEST_STEPS || done > steps / 2 || start.elapsed() < budget / SAMPLES)
        {
            costs.extend(sample.advance((done / 8).clamp(1, steps - done))?);
            done = costs.len() as u32;
        }
        Ok(costs)
    }

    /// A scene for the host, whose steps had these costs.
    pub fn timed(case: Case, costs: Vec<f64>) -> Result<Self, CaseError> {
        let bytes = footprint::measure(&case, usize::MAX)?.peak_bytes as u64;
        Ok(Self {
            bytes,
            least: costs,
            ..Self::new(case)
        })
    }

    /// The mean step of one sample of each candidate, without its stalls.
    fn time(
        &mut self,
        runners: &mut Runners,
        entrants: &[(Id, &Case)],
        number: usize,
    ) -> Result<Vec<f64>, CaseError> {
        let step_cost = self.least.iter().sum::<f64>() / self.least.len() as f64;
        let cases = Vec::from_iter(entrants.iter().map(|(_, case)| *case));
        let expecting = |case: &&Case| Measurement::expecting(case, step_cost, self.bytes);
        let mut measurements = Vec::from_iter(cases.iter().map(expecting));
        for group in round::groups(&cases, &measurements, SAMPLES) {
            let all = cases.iter().copied().zip(&mut measurements).enumerate();
            let due = all.filter_map(|(place, it)| group.contains(&place).then_some(it));
            // As one round of one, a case that is alone is not cut into turns for the reference work.
            round::play(runners, due.collect(), number, 1);
        }
        let (mut before, mut costs) = (std::mem::take(&mut self.own_least), Vec::new());
        for ((id, _), measurement) in entrants.iter().zip(measurements) {
            let timings = measurement.into_timings()?;
            let (mut steps, earlier) = (timings.steps(), before.remove(id));
            lower(&mut self.least, &steps);
            earlier
                .iter()
                .for_each(|earlier| lower(&mut steps, earlier));
            // A first sample cannot show its own stalls, so the other layouts tell which steps are dear.
            let steady = timings.samples(if earlier.is_some() {
                &steps
            } else {
                &self.least
            })[0];
            // The clock may be too coarse for a scene with nothing in it.
            costs.push((steady.mean * (1.0 - steady.lost)).max(1.0));
            self.own_least.insert(*id, steps);
        }
        Ok(costs)
    }
}

fn lower(least: &mut [f64], costs: &[f64]) {
    (least.iter_mut().zip(costs)).for_each(|(least, cost)| *least = least.min(*cost));
}

/// A candidate that was admitted.
struct Entrant {
    cases: Vec<Case>,
    /// On a target that counts: the mean step in each of them.
    counts: Vec<f64>,
}

pub struct Lab {
    runners: Runners,
    scenes: Vec<Scene>,
    start: Instant,
    budget: Duration,
    progress: Progress,
    ticks: Cell<u64>,
    entrants: HashMap<Id, Entrant>,
    rounds: usize,
    pub unit: Unit,
    /// The candidates that the target cannot hold, and why.
    pub skipped: Vec<(Id, String)>,
    /// Those that gave other bits than the first built-in, and in which scenario.
    pub differing: Vec<(Id, String)>,
}

impl Lab {
    pub fn new(
        runners: Runners,
        scenes: Vec<Scene>,
        start: Instant,
        budget: Duration,
        progress: Progress,
    ) -> Self {
        Self {
            runners,
            scenes,
            start,
            budget,
            progress,
            ticks: Cell::new(0),
            entrants: HashMap::new(),
            rounds: 0,
            unit: Unit::Ns,
            skipped: Vec::new(),
            differing: Vec::new(),
        }
    }

    fn tick(&self) {
        let ticks = ((self.spent() * TICKS as f64) as u64).min(TICKS);
        self.progress.advance(ticks - self.ticks.replace(ticks));
    }
}

/// A declared layout is named by its text, so that its firmware image is found again in the cache.
fn layout_of(candidate: &Candidate) -> Result<Layout, CaseError> {
    if let Some(layout) = candidate.built_in {
        return Ok(layout);
    }
    let declaration = candidate.declaration();
    let text = declaration.expect("only a built-in has none").to_string();
    let name = format!("tune-{}", Hash::of_text(&text));
    declared::LayoutText { name, text }
        .declare()
        .map_err(CaseError::Broken)
}

impl Bench for Lab {
    /// A board's cycles hardly vary, and each change of layout would flash it again.
    fn is_exact(&self) -> bool {
        self.scenes[0].case.axes.target != Target::Host
    }

    fn spent(&self) -> f64 {
        self.start.elapsed().div_duration_f64(self.budget)
    }

    fn is_cancelled(&self) -> bool {
        interrupt::is_requested()
    }

    fn admit(&mut self, id: Id, candidate: &Candidate) -> Result<bool, CaseError> {
        self.tick();
        let (layout, is_exact) = (layout_of(candidate)?, self.is_exact());
        let (mut cases, mut counts) = (Vec::new(), Vec::new());
        for scene in &mut self.scenes {
            interrupt::check()?;
            let mut case = scene.case.clone();
            case.axes.layout = Some(layout);
            case.id = format!("{}/{}", case.file.name(), layout.name());
            let (runner, mut record) = (self.runners.get(&case.axes), case.record());
            let detail = Detail {
                only_checks: true,
                ..Detail::default()
            };
            let played = (runner.observe(&case, detail, &mut record, &mut Notes::default()))
                .and_then(|()| match is_exact {
                    true => runner.sample(&case, case.steps()),
                    false => Ok(Vec::new()),
                });
            // Ctrl-C also ends an emulator or a compiler, and that is no fault of the candidate's.
            let costs = match played.map_err(|error| interrupt::check().err().unwrap_or(error)) {
                Err(
                    CaseError::Skipped(why)
                    | CaseError::TooBig(why)
                    | CaseError::NoFlash(why)
                    | CaseError::OutOfMemory(why),
                ) => {
                    self.skipped
                        .push((id, format!("{}: {why}", case.file.name())));
                    return Ok(false);
                }
                played => played.map_err(|error| named(error, &case))?,
            };
            scene.hash = scene.hash.or(record.summary.hash);
            if record.summary.hash != scene.hash {
                self.differing.push((id, case.file.name().to_owned()));
                return Ok(false);
            }
            self.unit = record.summary.unit;
            counts.extend(is_exact.then(|| costs.iter().sum::<f64>() / costs.len() as f64));
            cases.push(case);
        }
        self.entrants.insert(id, Entrant { cases, counts });
        Ok(true)
    }

    fn round(&mut self, ids: &[Id]) -> Result<Vec<Vec<f64>>, CaseError> {
        self.tick();
        let mut costs = Vec::from_iter(ids.iter().map(|id| self.entrants[id].counts.clone()));
        if self.is_exact() {
            return Ok(costs);
        }
        // The allocator would else give a layout the same lucky or unlucky addresses in every round.
        let _shift = black_box(Vec::<u8>::with_capacity(fastrand::usize(..MOST_SHIFT)));
        for (place, scene) in self.scenes.iter_mut().enumerate() {
            let entrants =
                Vec::from_iter(ids.iter().map(|id| (*id, &self.entrants[id].cases[place])));
            let timed = scene.time(&mut self.runners, &entrants, self.rounds)?;
            costs
                .iter_mut()
                .zip(timed)
                .for_each(|(all, cost)| all.push(cost));
        }
        self.rounds += 1;
        Ok(costs)
    }

    fn show(&self, stage: &str) {
        self.progress.show(stage);
    }
}

/// Says which of the scenarios has blown up.
pub fn named(error: CaseError, case: &Case) -> CaseError {
    match error {
        CaseError::Diverged(why) => CaseError::Diverged(format!("{}: {why}", case.file.name())),
        other => other,
    }
}

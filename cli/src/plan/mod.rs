//! Multiplies scenarios, parameters and axes into cases.

mod args;
mod axes;
mod case;
pub mod declared;
pub mod device;
mod lists;
mod point;
pub mod sources;
pub mod values;

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::sync::Arc;

use itertools::Itertools;
use physlab_engine::Simd;
use physlab_reports::Shard;
use physlab_reports::words::{Quantity, count};
use physlab_scenarios::{Overrides, Scenario, ScenarioFile};

pub use self::args::AxisArgs;
pub use self::axes::{AXES, Axis};
pub use self::case::{Case, Record, spell_params};
use self::lists::{Assignment, MAX_CASES};
pub use self::point::{Axes, Cache, OWN_ENGINE, Target};
use crate::base::error::{Error, suggestion};

/// The payloads of all the bodies of one world.
const MAX_PAYLOAD_BYTES: u64 = 8 << 30;
/// The rows of `steps.csv` in one run, all of which are held until the report is drawn.
const MAX_STEP_ROWS: u64 = 20_000_000;

/// The most rows of `steps.csv` and of `events.csv` that a case has, unless asked for in full.
pub const MOST_ROWS: u32 = 1_000_000;

/// What planning must know of the engines and targets that will play the cases.
pub trait Backends {
    /// The engines of the sweep: those that were named, or else the lab's default.
    fn engines(&self) -> Vec<String>;

    /// Whether the engine is only there to be compared with.
    fn is_peer(&self, engine: &str) -> bool;

    /// Puts each axis that means nothing to its engine and target at its default.
    fn collapse(&self, axes: &mut Axes);
}

type Params = Vec<(String, f64)>;

/// Every case of the sweep, validated. Cases that are compared with each other are neighbours.
pub fn cases(
    files: &[Arc<ScenarioFile>],
    sweep: &AxisArgs,
    backends: &dyn Backends,
) -> Result<Vec<Case>, Error> {
    declared::refuse_shared_names(sweep.layout.iter().flat_map(|word| &word.0))?;
    let swept = swept_params(files, &sweep.set)?;
    let scenes = files
        .iter()
        .map(|file| scene_count(&own_params(file, &swept)));
    let scenes = scenes.fold(0, u64::saturating_add);
    let mut points = points(sweep, backends, scenes)?;
    for axes in &mut points {
        backends.collapse(axes);
        refuse_missing_width(axes.simd)?;
    }
    let (mut cases, mut mistakes) = (Vec::new(), Vec::new());
    for file in files {
        let planner = Planner {
            file,
            sweep,
            backends,
        };
        let mut scenes = own_params(file, &swept)
            .into_iter()
            .multi_cartesian_product();
        let planned = scenes.try_for_each(|params| planner.add_scene(&params, &points, &mut cases));
        match planned {
            Err(Error::Scenario(more)) => mistakes.extend(more),
            other => other?,
        }
    }
    if !mistakes.is_empty() {
        return Err(Error::Scenario(mistakes));
    }
    refuse_shared_ids(&cases)?;
    Ok(cases)
}

/// The cases of one shard. Sets of compared cases are dealt out in turn, and never split.
pub fn shard(cases: &[Case], shard: Shard) -> Vec<Case> {
    let sets = cases.chunk_by(Case::is_compared_with);
    let dealt = sets
        .skip(shard.index as usize - 1)
        .step_by(shard.count as usize);
    dealt.flatten().cloned().collect()
}

/// Refuses cases whose results would not fit in memory together.
pub fn refuse_huge_result(cases: &[Case], full: bool) -> Result<(), Error> {
    let most = if full { u32::MAX } else { MOST_ROWS };
    let rows: u64 = cases
        .iter()
        .map(|case| u64::from(case.steps().min(most)))
        .sum();
    if rows > MAX_STEP_ROWS {
        return Err(Error::Usage(format!(
            "the run would have {} rows of steps, and the limit is {}; split it with --shard, or give --steps",
            count(rows),
            count(MAX_STEP_ROWS)
        )));
    }
    Ok(())
}

/// What the reader had to say about the cases, such as what `--steps` cut off, each once.
pub fn warnings(cases: &[Case]) -> Vec<String> {
    let all = cases.iter().flat_map(|case| {
        let warnings = case.scenario.warnings.iter();
        warnings.map(|warning| format!("{}: {warning}", case.file.name()))
    });
    all.unique().collect()
}

/// The values of an axis: those given, or else its default.
pub fn or_default<T: Clone>(given: &[T], default: impl IntoIterator<Item = T>) -> Vec<T> {
    match given {
        [] => default.into_iter().collect(),
        _ => given.to_vec(),
    }
}

struct Planner<'a> {
    file: &'a Arc<ScenarioFile>,
    sweep: &'a AxisArgs,
    backends: &'a dyn Backends,
}

impl Planner<'_> {
    /// Adds a case for each distinct point, at these values of the parameters.
    fn add_scene(
        &self,
        params: &Params,
        points: &[Axes],
        cases: &mut Vec<Case>,
    ) -> Result<(), Error> {
        let as_written = self.resolve(params, &Axes::default())?;
        let written = *as_written.program.settings();
        let changed = params
            .iter()
            .filter(|param| !self.file.params().contains(param));
        let mut stem = vec![self.file.name().to_owned()];
        stem.extend(spell_params(changed));

        let written_seed = as_written.seed;
        let mut resolved = HashMap::from([(None, vec![((None, None), as_written)])]);
        let mut ids = HashSet::new();
        for mut axes in points.iter().cloned() {
            axes.solver = axes.solver.filter(|solver| *solver != written.solver);
            axes.broadphase = axes.effective_broadphase(written.broadphase);
            axes.seed = axes.seed.filter(|seed| *seed != written_seed);
            let id = [&stem[..], &axes.id_parts()].concat().join("/");
            if !ids.insert(id.clone()) {
                continue;
            }
            let resolved = resolved.entry(axes.seed).or_default();
            let key = (axes.solver, axes.broadphase);
            let scenario = match resolved.iter().find(|(known, _)| *known == key) {
                Some((_, scenario)) => Arc::clone(scenario),
                None => {
                    let scenario = self.resolve(params, &axes)?;
                    resolved.push((key, Arc::clone(&scenario)));
                    scenario
                }
            };
            let case = Case {
                id,
                file: Arc::clone(self.file),
                scenario,
                checks_bind: self.sweep.solver.is_empty() && !self.backends.is_peer(&axes.engine),
                axes,
            };
            refuse_huge_payload(&case)?;
            cases.push(case);
        }
        Ok(())
    }

    fn resolve(&self, params: &Params, axes: &Axes) -> Result<Arc<Scenario>, Error> {
        let mut overrides = Overrides::default();
        overrides.params = params.clone();
        overrides.steps = self.sweep.steps;
        overrides.seed = axes.seed;
        overrides.solver = axes.solver;
        overrides.broadphase = axes.broadphase;
        Ok(Arc::new(self.file.resolve(&overrides)?))
    }
}

/// The distinct values of each parameter that `--set` names, in the order given.
fn swept_params<'a>(
    files: &[Arc<ScenarioFile>],
    assignments: &'a [Assignment],
) -> Result<BTreeMap<&'a str, Vec<f64>>, Error> {
    let params = files.iter().flat_map(|file| file.params());
    let known: BTreeSet<_> = params.map(|(name, _)| name.as_str()).collect();
    let mut swept: BTreeMap<_, Vec<f64>> = BTreeMap::new();
    let mut seen = HashSet::new();
    for Assignment { name, values } in assignments {
        if !known.contains(name.as_str()) {
            let hint = suggestion(name, known.iter().copied());
            let known = match Vec::from_iter(known).join(", ") {
                none if none.is_empty() => "they have none".to_owned(),
                names => format!("they have {names}"),
            };
            return Err(Error::Usage(format!(
                "--set {name}: none of these scenarios has a parameter `{name}` ({known}){hint}"
            )));
        }
        let fresh = values
            .iter()
            .filter(|value| seen.insert((name, value.to_bits())));
        swept.entry(name.as_str()).or_default().extend(fresh);
    }
    Ok(swept)
}

/// The values of each swept parameter that the file has.
fn own_params(file: &ScenarioFile, swept: &BTreeMap<&str, Vec<f64>>) -> Vec<Params> {
    let is_own = |name: &str| file.params().iter().any(|(own, _)| own == name);
    let own = swept.iter().filter(|(name, _)| is_own(name));
    own.map(|(name, values)| values.iter().map(|it| (name.to_string(), *it)).collect())
        .collect()
}

fn scene_count(params: &[Params]) -> u64 {
    let lengths = params.iter().map(|values| values.len() as u64);
    lengths.fold(1, u64::saturating_mul)
}

/// The product of the axes, unless that makes too many cases of `scenes` scenes.
fn points(sweep: &AxisArgs, backends: &dyn Backends, scenes: u64) -> Result<Vec<Axes>, Error> {
    let sweep = AxisArgs {
        engine: backends.engines(),
        ..sweep.clone()
    };
    let total = sweep.point_count().saturating_mul(scenes);
    if total > MAX_CASES {
        return Err(Error::Usage(format!(
            "the sweep has {} cases, and the limit is {}; split it into several runs",
            count(total),
            count(MAX_CASES)
        )));
    }
    Ok(sweep.points())
}

fn refuse_missing_width(simd: Option<Simd>) -> Result<(), Error> {
    let Some(missing) = simd.filter(|simd| !simd.is_available()) else {
        return Ok(());
    };
    let available = Simd::ALL.into_iter().filter(|simd| simd.is_available());
    Err(Error::Usage(format!(
        "--simd {}: this CPU has only {}",
        missing.name(),
        available.map(|simd| simd.name()).join(", ")
    )))
}

fn refuse_huge_payload(case: &Case) -> Result<(), Error> {
    let bytes = u64::from(case.program().peak_bodies()) * case.axes.payload as u64;
    if bytes > MAX_PAYLOAD_BYTES {
        return Err(Error::Usage(format!(
            "{} would carry {} of payload, and the limit is {}",
            case.id,
            Quantity::Bytes.show(bytes as f64),
            Quantity::Bytes.show(MAX_PAYLOAD_BYTES as f64)
        )));
    }
    Ok(())
}

/// A scenario named `pile/count=3` would take the ids, and so the rows, of `pile --set count=3`.
fn refuse_shared_ids(cases: &[Case]) -> Result<(), Error> {
    let mut owners = HashMap::new();
    for case in cases {
        if let Some(first) = owners.insert(&case.id, case.file.label()) {
            return Err(Error::Usage(format!(
                "{first} and {} both give a case `{}`; give one of them another `name`",
                case.file.label(),
                case.id
            )));
        }
    }
    Ok(())
}

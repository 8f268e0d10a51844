//! Makes one run of several, such as the shards of a sweep.

use std::collections::BTreeMap;
use std::hash::Hash;

use indexmap::{IndexMap, IndexSet};

use crate::error::MergeError;
use crate::run::{Case, Estimator, Run, RunInfo, ScenarioCopy};

impl Run {
    /// Joins runs. Of a case that several have with the same result, the last one's figures are kept.
    /// Whatever makes the parts unlike goes into [`RunInfo::notes`].
    pub fn merge(mut runs: Vec<Run>) -> Result<Run, MergeError> {
        if runs.len() <= 1 {
            return runs.pop().ok_or(MergeError::Nothing);
        }
        runs.sort_by_key(|run| run.info.shard.map(|shard| shard.index));
        let mut info = merge_info(&runs)?;
        let mut cases: IndexMap<String, Case> = IndexMap::new();
        let mut repeated = 0;
        for run in runs {
            for mut case in run.cases {
                let machine = case.machine.unwrap_or_else(|| run.info.machine.clone());
                case.machine = (!machine.is_like(&info.machine)).then_some(machine);
                match cases.get_mut(&case.id) {
                    None => drop(cases.insert(case.id.clone(), case)),
                    Some(earlier) => {
                        repeated += 1;
                        supersede(earlier, case)?;
                    }
                }
            }
        }
        if repeated > 0 {
            info.notes.push(format!(
                "Cases that were in more than one run ({repeated}) show the last run's figures."
            ));
        }
        info.complete &= info.planned.iter().all(|id| cases.contains_key(id));
        let cases = cases.into_values().collect();
        Ok(Run { info, cases })
    }
}

fn supersede(earlier: &mut Case, mut later: Case) -> Result<(), MergeError> {
    match (earlier.summary.status.ran(), later.summary.status.ran()) {
        (true, false) => {}
        (true, true) if earlier.parts_from(&later) => {
            return Err(MergeError::Results { case: later.id });
        }
        (ran, _) => {
            later.replay = later.replay.or(earlier.replay.take().filter(|_| ran));
            *earlier = later;
        }
    }
    Ok(())
}

fn merge_info(runs: &[Run]) -> Result<RunInfo, MergeError> {
    let infos = || runs.iter().map(|run| &run.info);
    let joined =
        |field: fn(&RunInfo) -> Option<String>| distinct(infos().filter_map(field)).join(" + ");
    let mut info = runs[0].info.clone();
    info.version = joined(|info| Some(info.version.clone()));
    info.commit = joined(|info| Some(info.commit.clone()));
    info.label = joined(|info| Some(info.label.clone()).filter(|label| !label.is_empty()));
    info.compiler = joined(|info| Some(info.compiler.clone()));
    info.profile = joined(|info| Some(info.profile.clone()));
    info.firmware_compiler =
        Some(joined(|info| info.firmware_compiler.clone())).filter(|name| !name.is_empty());
    info.c_builds = infos().flat_map(|info| info.c_builds.clone()).collect();
    info.planned = distinct(infos().flat_map(|info| info.planned.clone()));
    info.notes = distinct(infos().flat_map(|info| info.notes.clone()));
    let mut alike = infos().filter(|other| other.machine.is_like(&info.machine));
    info.machine.bandwidth = alike.find_map(|other| other.machine.bandwidth);

    info.scenarios = merge_copies(infos().flat_map(|info| &info.scenarios))
        .map_err(|name| MergeError::ScenarioText { name })?;
    info.layouts = merge_copies(infos().flat_map(|info| &info.layouts))
        .map_err(|name| MergeError::LayoutText { name })?;
    info.declarations = infos().flat_map(|info| info.declarations.clone()).collect();
    info.declarations.sort_by(|a, b| a.name.cmp(&b.name));
    info.declarations.dedup();
    let machines = distinct(infos().map(|info| info.machine.to_string()));
    if machines.len() > 1 {
        let machines = machines.join("; ");
        info.notes.push(format!(
            "The runs come from different machines, whose times do not compare: {machines}."
        ));
    }
    let builds = distinct(infos().map(|info| (&info.commit, &info.compiler, &info.profile)));
    if builds.len() > 1 {
        info.notes
            .push("The runs come from different builds.".to_owned());
    }
    if infos().any(|other| other.estimate != info.estimate) {
        info.estimate = Estimator::Mixed;
        let note = "The runs estimate their costs in different ways, so ratios between them use the samples' plain means.";
        info.notes.push(note.to_owned());
    }
    let missing = missing_shards(&distinct(
        infos().filter_map(|info| info.shard.map(|shard| (shard.count, shard.index))),
    ));
    info.complete = missing.is_none();
    info.notes.extend(missing);
    info.shard = None;
    info.pairing = None;
    info.partings.clear();
    Ok(info)
}

/// Each name's copy once. The error is a name that has two texts.
fn merge_copies<'a>(
    copies: impl Iterator<Item = &'a ScenarioCopy>,
) -> Result<Vec<ScenarioCopy>, String> {
    let (mut hashes, mut merged) = (BTreeMap::new(), Vec::new());
    for copy in copies {
        match hashes.insert(&copy.name, copy.hash) {
            None => merged.push(copy.clone()),
            Some(known) if known == copy.hash => {}
            Some(_) => return Err(copy.name.clone()),
        }
    }
    Ok(merged)
}

/// A note, if the shards, each as its count and index, do not make up their sweep.
fn missing_shards(shards: &[(u32, u32)]) -> Option<String> {
    const NAMED: usize = 10;
    let names: Vec<String> = distinct(shards.iter().map(|&(count, _)| count))
        .into_iter()
        .flat_map(|count| (1..=count).map(move |index| (count, index)))
        .filter(|shard| !shards.contains(shard))
        .map(|(count, index)| format!("{index}/{count}"))
        .take(NAMED + 1)
        .collect();
    let more = if names.len() > NAMED { " and more" } else { "" };
    let named = names[..names.len().min(NAMED)].join(", ");
    (!names.is_empty()).then(|| format!("Shards are missing: {named}{more}."))
}

/// The values in their order, each once.
fn distinct<T: Eq + Hash>(values: impl Iterator<Item = T>) -> Vec<T> {
    IndexSet::<T>::from_iter(values).into_iter().collect()
}

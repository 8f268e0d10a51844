//! Where the states of two cases part: the step, and if the runs can tell, the body and the field.

use crate::run::{BodyRow, Case, Run, Summary, safe_file_name};

/// What became of the hash, if any step that both cases recorded differs.
pub(super) fn hash_change(old: &Case, new: &Case) -> Option<String> {
    let hashed =
        |case: &Case, step| (case.steps.iter()).any(|row| row.step == step && row.hash.is_some());
    let place = old.first_differing_step(new).map(|step| {
        if step <= 1 || (hashed(old, step - 1) && hashed(new, step - 1)) {
            format!("the runs part at step {step}")
        } else {
            format!("the runs part at step {step} or in the unsaved steps just before it")
        }
    });
    let same_length = old.summary.steps == new.summary.steps;
    match (old.summary.hash.filter(|_| same_length), new.summary.hash) {
        (Some(_), None) => Some("the hash is no longer given".to_owned()),
        (Some(before), Some(after)) if before != after => {
            let place = place.as_deref().unwrap_or("no saved step shows where");
            Some(format!(
                "the hash changed from {before} to {after}: {place}"
            ))
        }
        (Some(_), Some(_)) => Some(format!("the last hash is the same, but {}", place?)),
        (None, _) => place,
    }
}

/// The first body and field that differ, or else the command that will show them.
pub(super) fn detail(old: &Case, new: &Case, run: &Run, paired: bool) -> Option<String> {
    if let Some(place) = run.info.partings.get(&new.id).filter(|_| paired) {
        return Some(place.clone());
    }
    let step = old.first_differing_step(new)?;
    // A run holds the bodies of its last step alone.
    let is_last = [old, new].iter().all(|case| case.summary.steps == step);
    let body = is_last.then(|| BodyRow::first_difference(&old.bodies, &new.bodies));
    Some(match body.flatten() {
        Some(body) => format!("at step {step} they differ in {body}"),
        None => format!(
            "to find the body, run this with each build, in its run's folder, and compare the two results: {}",
            command(new, run, step)
        ),
    })
}

/// The command that plays just this case up to `step`, from the copies in the run's folder.
fn command(case: &Case, run: &Run, step: u64) -> String {
    let Summary {
        scenario,
        params,
        layout,
        engine,
        rust_target,
        ..
    } = &case.summary;
    let mut words = vec![format!("scenarios/{}.ron", safe_file_name(scenario))];
    let mut flag = |name: &str, value: &str| {
        words.extend((!value.is_empty()).then(|| format!("--{name}={value}")));
    };
    match run.info.layout(layout) {
        Some(_) => flag("layout", &format!("layouts/{}.ron", safe_file_name(layout))),
        None => flag("layout", layout),
    }
    // Each lab has its own default engine, so that is always named.
    flag("engine", engine);
    flag("rust-target", rust_target);
    // After the scenario, an id holds each parameter and axis that was chosen, as its flag takes it.
    let mut params: Vec<_> = params.split(' ').collect();
    for part in case
        .id
        .strip_prefix(scenario)
        .unwrap_or_default()
        .split('/')
    {
        match (
            params.iter().position(|param| *param == part),
            part.split_once('='),
        ) {
            (Some(place), _) => flag("set", params.swap_remove(place)),
            (None, Some((axis, value))) if axis != "engine" => flag(axis, value),
            _ => {}
        }
    }
    let words: Vec<_> = words.iter().map(|word| quoted(word)).collect();
    format!(
        "physlab run {} --steps={step} --samples=1 --full",
        words.join(" ")
    )
}

/// A word as a POSIX shell takes it literally.
fn quoted(word: &str) -> String {
    if word
        .chars()
        .all(|c| c.is_ascii_alphanumeric() || "-_=./:".contains(c))
    {
        word.to_owned()
    } else {
        format!("'{}'", word.replace('\'', r"'\''"))
    }
}

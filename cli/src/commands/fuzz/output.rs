//! The findings for a terminal and for other tools. They come by family, then seed, then engine.

use std::path::Path;

use itertools::Itertools;
use physlab_reports::export::escape_markdown;
use physlab_reports::words::counted;
use physlab_reports::{FailureRate, safe_file_name};
use physlab_scenarios::fuzz::{Family, Rule};
use serde_json::{Value, json};

use super::trial::{Breach, Failure, Finding, Trial};
use crate::base::terminal::{Colour, plain};
use crate::base::text::{columns, groups, markdown_table};
use crate::output::junit::{self, Outcome, Test};

/// The terminal lists this many failures for each family and engine. The exports have them all.
const LISTED: usize = 2;

/// What all families with joints, or all without, are called together.
pub fn kind(family: &Family) -> &'static str {
    if family.has_joints {
        "joints"
    } else {
        "contacts"
    }
}

/// For each engine: a rate for each family, one for each kind if there are both, and last one for all.
pub fn rates(trials: &[Trial]) -> Vec<FailureRate> {
    let by = |name: fn(&Family) -> &'static str| {
        let keyed = trials.iter().map(|it| ((name(it.family), it.engine), it));
        let rate = |((family, engine), own): (_, Vec<_>)| rate(family, engine, &own);
        groups(keyed).into_iter().map(rate).collect_vec()
    };
    let mut rates = by(|family| family.name);
    if !trials.iter().map(|it| it.family.has_joints).all_equal() {
        rates.extend(by(kind));
    }
    rates.extend(by(|_| "all"));
    rates
}

fn rate(family: &str, engine: &str, trials: &[&Trial]) -> FailureRate {
    let mut rate = FailureRate::default();
    (rate.family, rate.engine) = (family.to_owned(), engine.to_owned());
    for trial in trials {
        match &trial.finding {
            Finding::Held => rate.played += 1,
            Finding::Unsupported(_) => rate.skipped += 1,
            Finding::Failed(failure) => {
                (rate.played, rate.failed) = (rate.played + 1, rate.failed + 1);
                *rate
                    .rules
                    .entry(failure.rule().name().to_owned())
                    .or_default() += 1;
            }
        }
    }
    rate
}

/// Families by engines, and the rules that were broken by engines.
fn tables(rates: &[FailureRate], paint: fn(Colour, &str) -> String) -> Vec<Vec<Vec<String>>> {
    let families = rates.chunk_by(|a, b| a.family == b.family).collect_vec();
    let totals = families[families.len() - 1];
    let row = |title: &str, rates: &[FailureRate], cell: &dyn Fn(&FailureRate) -> String| {
        let cells = rates.iter().map(cell);
        [title.to_owned()].into_iter().chain(cells).collect_vec()
    };
    let heading = |title| row(title, totals, &|it| paint(Colour::Bold, &plain(&it.engine)));
    let share = |rate: &FailureRate| match (rate.played, rate.failed) {
        (0, _) => rate.describe(),
        (_, 0) => paint(Colour::Green, &rate.describe()),
        _ => paint(Colour::Red, &rate.describe()),
    };
    let mut by_family = vec![heading("family")];
    by_family.extend(families.iter().map(|it| row(&it[0].family, it, &share)));
    let mut by_rule = vec![heading("gravest rule broken")];
    for rule in Rule::ALL.iter().map(|rule| rule.name()) {
        if totals.iter().any(|rate| rate.rules.contains_key(rule)) {
            let count = |rate: &FailureRate| rate.rules.get(rule).unwrap_or(&0).to_string();
            by_rule.push(row(rule, totals, &count));
        }
    }
    let tables = [by_family, by_rule].into_iter();
    tables.filter(|rows| rows.len() > 1).collect()
}

fn faults(failure: &Failure) -> String {
    let fault = |breach: &Breach| format!("{}: {}", breach.rule.name(), breach.fault);
    failure.breaches.iter().map(fault).join("; ")
}

/// A failure on one line, by its gravest rule.
pub fn line(trial: &Trial, failure: &Failure) -> String {
    let (rule, fault) = (failure.rule().name(), &failure.breaches[0].fault);
    format!(
        "{} on {} breaks `{rule}`: {fault}",
        trial.name(),
        trial.engine
    )
}

pub fn text(trials: &[Trial], rates: &[FailureRate]) -> String {
    let mut text = "Scenes that broke a rule, with the 95% interval of their share:\n".to_owned();
    text += &tables(rates, Colour::paint)
        .iter()
        .map(|it| columns(it))
        .join("\n");
    let reasons = trials.iter().filter_map(|trial| match &trial.finding {
        Finding::Unsupported(why) => Some((trial.engine, why)),
        Finding::Held | Finding::Failed(_) => None,
    });
    let reason = |(count, (engine, why))| format!("{engine}, {}: {why}", counted(count, "scene"));
    let unsupported = reasons
        .sorted()
        .dedup_with_count()
        .map(reason)
        .collect_vec();
    let failures = trials.iter().filter_map(Trial::failure);
    let failures = groups(failures.map(|it| ((it.0.family.name, it.0.engine), it)));
    let mut failed = Vec::new();
    for own in failures.values() {
        failed.extend(own.iter().take(LISTED).map(|(trial, it)| line(trial, it)));
        failed.extend((own.len() > LISTED).then(|| format!("  and {} more", own.len() - LISTED)));
    }
    for (heading, lines) in [("Unsupported", unsupported), ("Failed", failed)] {
        if !lines.is_empty() {
            text += &format!("\n{heading}:\n");
            text.extend(lines.iter().map(|line| format!("  {}\n", plain(line))));
        }
    }
    text
}

pub fn markdown(rates: &[FailureRate]) -> String {
    let tables = tables(rates, |_, text| escape_markdown(text));
    tables.into_iter().map(markdown_table).join("\n")
}

pub fn json(trials: &[Trial], rates: &[FailureRate], report: Option<&Path>) -> Value {
    let rate = |rate: &FailureRate| {
        let mut object = json!(rate);
        object["rate"] = json!(rate.share().map(|share| share.value));
        object["low"] = json!(rate.share().map(|share| share.low));
        object["high"] = json!(rate.share().map(|share| share.high));
        object
    };
    let breach = |breach: &Breach| {
        let check = breach.check.as_ref().map(crate::output::json::check);
        json!({ "rule": breach.rule.name(), "fault": breach.fault, "check": check })
    };
    let failure = |(trial, failure): (&Trial, &Failure)| {
        let name = format!("{}.ron", safe_file_name(&failure.scene.name));
        let file = report.map(|report| report.with_file_name("scenarios").join(name));
        json!({
            "family": trial.family.name,
            "seed": trial.seed,
            "engine": trial.engine,
            "rule": failure.rule().name(),
            "breaches": failure.breaches.iter().map(breach).collect_vec(),
            "file": file.as_deref().map(Path::to_string_lossy),
            "bodies": failure.scene.body_count(),
            "steps": failure.scene.steps(),
        })
    };
    let failures = trials
        .iter()
        .filter_map(Trial::failure)
        .map(failure)
        .collect_vec();
    json!({
        "passed": failures.is_empty(),
        "report": report.map(Path::to_string_lossy),
        "rates": rates.iter().map(rate).collect_vec(),
        "failures": failures,
    })
}

pub fn junit(trials: &[Trial]) -> String {
    let tests = trials.iter().map(|trial| Test {
        engine: trial.engine,
        class: trial.family.name,
        name: trial.name(),
        outcome: match &trial.finding {
            Finding::Held => Outcome::Passed,
            Finding::Unsupported(why) => Outcome::Skipped(format!("unsupported: {why}")),
            Finding::Failed(failure) => Outcome::Failed {
                message: faults(failure),
                about: trial.family.about.to_owned(),
            },
        },
    });
    junit::suites("physlab fuzz", &tests.collect_vec())
}

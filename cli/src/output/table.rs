//! The result of a run as it is shown on a terminal.

use std::collections::HashSet;

use itertools::Itertools;
use physlab_reports::words::{self, Quantity, count, counted};
use physlab_reports::{CheckRow, Run, Standing, Status, Summary, Unit, standings};

use crate::base::terminal::{Colour, plain};
use crate::base::text::{by_message, columns, groups};
use crate::plan::{AXES, Axis, OWN_ENGINE, Record};

/// One table for each scenario, set of parameters and seed.
pub fn render(run: &Run) -> String {
    let disagreeing: HashSet<&str> = run
        .disagreements(physlab_reports::EngineKind::Own)
        .iter()
        .map(|(_, case)| &*case.id)
        .collect();
    let mut tables = scenes(run).into_iter().map(|cases| {
        let cases = &cases[..];
        let agree = !cases.iter().any(|case| disagreeing.contains(&*case.id));
        let (heading, rows, verdict) =
            (heading(cases), columns(&rows(cases)), verdict(cases, agree));
        let failures = failures(cases.iter().copied()).into_iter();
        let failures: String = failures
            .map(|line| format!("  {}\n", plain(&line)))
            .collect();
        format!("{heading}\n{rows}{verdict}{failures}")
    });
    tables.join("\n")
}

/// The cases of each table, target by target. Merging can leave them apart, or on several machines.
fn scenes(run: &Run) -> Vec<Vec<&Record>> {
    let keyed = run.cases.iter().map(|case| {
        let (row, machine) = (&case.summary, run.machine_of(case).to_string());
        let scene = (&row.scenario, &row.params, row.seed, row.steps, machine);
        (scene, case)
    });
    let mut scenes: Vec<_> = groups(keyed).into_values().collect();
    for cases in &mut scenes {
        cases.sort_by_key(|case| &case.summary.target);
    }
    scenes
}

/// An axis is a column where it varies within a table, and part of the heading where it does not.
/// The layout has one whenever there is a layout.
fn is_column(axis: &Axis, cases: &[&Record]) -> bool {
    let first = axis.shown(&cases[0].summary);
    (axis.is_layout() && !first.is_empty())
        || cases.iter().any(|case| axis.shown(&case.summary) != first)
}

fn heading(cases: &[&Record]) -> String {
    let Record { id, summary, .. } = cases[0];
    let in_id = |part: &str| id.split('/').any(|own| own == part);
    let mut title = vec![&*summary.scenario];
    title.extend(
        summary
            .params
            .split(' ')
            .filter(|param| in_id(param) && !param.is_empty()),
    );
    let bodies = cases
        .iter()
        .map(|case| case.summary.bodies)
        .max()
        .unwrap_or(0);
    let mut facts = vec![
        counted(bodies as usize, "body"),
        counted(summary.steps as usize, "step"),
    ];
    for axis in AXES.iter().filter(|axis| !is_column(axis, cases)) {
        let value = axis.shown(summary);
        let chosen = in_id(&format!("{}={value}", axis.name));
        let bare = match value.parse::<u64>() {
            Ok(_) => format!("{} {value}", axis.name),
            Err(_) => value.clone(),
        };
        facts.extend((axis.heading)(&value).or(chosen.then_some(bare)));
    }
    format!(
        "{}  {}",
        Colour::Bold.paint(&plain(&title.join(" "))),
        plain(&facts.join(" · "))
    )
}

fn rows(cases: &[&Record]) -> Vec<Vec<String>> {
    let mut axes: Vec<_> = AXES.iter().filter(|axis| is_column(axis, cases)).collect();
    // A layout belongs to an engine on a target, so those come first.
    axes.sort_by_key(|axis| !matches!(axis.name, "engine" | "target"));
    let any = |has: fn(&Summary) -> bool| cases.iter().any(|case| has(&case.summary));
    let on_device = any(|case| case.flash_bytes.is_some());
    let mut header: Vec<_> = axes.iter().map(|axis| axis.name).collect();
    header.extend(["step", "95% interval", "vs best", "memory"]);
    header.extend(
        ["worst step", "engine's RAM", "engine's flash"]
            .iter()
            .filter(|_| on_device),
    );
    let mut rows = vec![header.into_iter().map(str::to_owned).collect()];

    // Costs on two targets do not compare, so each has its own ranking.
    for on_target in cases.chunk_by(|a, b| a.summary.target == b.summary.target) {
        let cost = |case: &Record| case.summary.step_median.unwrap_or(f64::INFINITY);
        let mut ranked: Vec<_> = on_target.iter().collect();
        ranked.sort_by(|a, b| cost(a).total_cmp(&cost(b)));
        let standings = standings(on_target.iter().copied());
        for case in &ranked {
            let summary = &case.summary;
            let bytes = |bytes: Option<u64>| Quantity::Bytes.show_or_dash(bytes.map(|b| b as f64));
            let mut row: Vec<_> = axes
                .iter()
                .map(|axis| plain(&axis.shown(summary)))
                .collect();
            row.extend([
                show_cost(summary, summary.step_median),
                interval(summary),
                against_best(case, ranked[0], &standings),
                bytes(summary.bytes),
            ]);
            if on_device {
                let worst = show_cost(summary, summary.step_max);
                row.extend([worst, summary.show_ram(), summary.show_flash()]);
            }
            row.extend(match summary.status {
                Status::Ok => None,
                Status::Skipped => Some(Colour::Yellow.paint("skipped")),
                status => Some(Colour::Red.paint(status.name())),
            });
            rows.push(row);
        }
    }
    rows
}

/// A cost with its unit. With a clock, a chip's count is also given as time and as a share of the frame.
fn show_cost(summary: &Summary, cost: Option<f64>) -> String {
    let shown = Quantity::Cost(summary.unit).show_or_dash(cost);
    let Some(ns) = cost.zip(summary.clock_mhz).map(|(n, mhz)| n / mhz * 1e3) else {
        return shown;
    };
    let bound = match (summary.unit, summary.stock_clock) {
        (Unit::Instructions, _) => "at least ",
        (_, Some(true)) => "about ",
        _ => "",
    };
    let time = Quantity::Cost(Unit::Ns).show(ns);
    let share = summary
        .hz
        .map(|hz| format!(", {:.1}% of a frame", ns * hz / 1e7));
    format!("{shown} ({bound}{time}{})", share.unwrap_or_default())
}

/// The interval's ends, in the unit that the median is shown in.
fn interval(summary: &Summary) -> String {
    match (summary.step_median, summary.step_low, summary.step_high) {
        (Some(_), ..) if summary.unit == Unit::Instructions => "exact".to_owned(),
        (Some(median), Some(low), Some(high)) if summary.samples > 1 => {
            let (size, _) = Quantity::Cost(summary.unit).unit_for(median);
            format!(
                "{} – {}",
                words::figure(low / size),
                words::figure(high / size)
            )
        }
        _ => words::NOTHING.to_owned(),
    }
}

/// The ratio to the best case, marked if the samples cannot tell the two apart.
fn against_best(case: &Record, best: &Record, standings: &[(&Record, Standing)]) -> String {
    let Some((cost, least)) = case.summary.step_median.zip(best.summary.step_median) else {
        return words::NOTHING.to_owned();
    };
    if case.id == best.id {
        return Colour::Green.paint("best");
    }
    let standing = standings.iter().find(|(other, _)| other.id == case.id);
    let mark = match standing.map(|(_, standing)| standing) {
        Some(Standing::Tied) if case.summary.unit != Unit::Instructions => " (noise)",
        Some(Standing::TooNoisy) if case.summary.samples.min(best.summary.samples) < 2 => {
            " (one sample)"
        }
        Some(Standing::TooNoisy) => " (too noisy to tell)",
        _ => "",
    };
    format!("{}{mark}", words::times(cost / least))
}

/// The line under a table: whether the cases agree, and how their checks went.
fn verdict(cases: &[&Record], agree: bool) -> String {
    let ran: Vec<_> = cases
        .iter()
        .filter(|case| case.summary.status.ran())
        .collect();
    let own = ran.iter().filter(|case| case.summary.engine == OWN_ENGINE);
    let hashes: Vec<_> = own.map(|case| case.summary.hash).collect();
    let distinct = hashes.iter().collect::<HashSet<_>>().len();
    let mut parts = Vec::new();
    match (hashes.len(), distinct) {
        _ if !agree => parts.push(Colour::Red.paint("results differ that must not")),
        (own, distinct) if own == distinct => {}
        (own, 1) if own == cases.len() => parts.push("same result in every case".to_owned()),
        (own, 1) => parts.push(format!(
            "same result in all {} {OWN_ENGINE} cases that ran",
            count(own as u64)
        )),
        _ => parts.push("same result wherever the physics is the same".to_owned()),
    }
    let checks = ran.iter().map(|case| case.checks.len()).max();
    let failing = ran
        .iter()
        .filter(|case| case.summary.status == Status::Failed)
        .count();
    parts.push(match (checks, failing) {
        (None, _) => "no case ran to its end".to_owned(),
        (Some(0), _) => "no checks".to_owned(),
        (Some(checks), 0) => format!("{} passed", counted(checks, "check")),
        _ => Colour::Red.paint(&format!("checks failed in {}", counted(failing, "case"))),
    });
    format!("  {}\n", parts.join(" · "))
}

/// A line for each distinct failure of a check, with the cases that have it.
pub fn failures<'a>(cases: impl IntoIterator<Item = &'a Record>) -> Vec<String> {
    let failed = cases.into_iter().flat_map(|case| {
        let checks = case.checks.iter().filter(|check| !check.passed);
        checks.map(|check| (failure(check), &*case.id))
    });
    let lines = by_message(failed).into_iter();
    lines
        .map(|(failure, cases)| format!("{cases}: {failure}"))
        .collect()
}

fn failure(check: &CheckRow) -> String {
    let step = check
        .step
        .map_or_else(String::new, |step| format!(" at step {step}"));
    let (name, bounds) = (words::check_name(check), words::check_bounds(check));
    let mut text = format!(
        "{name} must be {bounds}, but has {}{step}",
        words::check_value(check)
    );
    if !check.member.is_empty() {
        text += &format!(", in {}", check.member);
    }
    if let Some(first) = words::first_failure(check) {
        text += &format!("; it first failed {first}");
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_ratio_is_marked_unless_the_report_calls_it_clear() {
        let ratio = |best: &[f64], other: &[f64]| {
            let [best, other] = [("best", best), ("other", other)].map(|(id, samples)| {
                let mut record = Record::default();
                record.id = id.to_owned();
                record.set_samples(samples);
                record
            });
            against_best(&other, &best, &standings([&best, &other]))
        };
        assert_eq!(
            ratio(&[99.0, 100.0, 101.0], &[399.0, 400.0, 401.0]),
            "4.00×"
        );
        assert_eq!(
            ratio(&[80.0, 100.0, 130.0], &[85.0, 110.0, 125.0]),
            "1.10× (too noisy to tell)"
        );
        assert_eq!(
            ratio(&[98.0, 100.0, 102.0], &[99.0, 101.0, 103.0]),
            "1.01× (noise)"
        );
        assert_eq!(ratio(&[100.0], &[400.0]), "4.00× (one sample)");
    }
}

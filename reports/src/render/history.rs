//! The page of a history: each case's cost over the runs, and whatever else changed.

use std::collections::HashMap;

use indexmap::IndexMap;

use super::html;
use crate::document::{Cell, Chapter, Document, Section};
use crate::findings::health::capped;
use crate::findings::{Finding, Tone};
use crate::history::reading::{EXACT, Reading};
use crate::history::{self, Change, History, SHORTEST_LEVEL, causes};
use crate::plots::{Lines, Measure, Point, Rule, Series, palette};
use crate::table::Status;
use crate::words::{self, Quantity, counted};

/// Draws a history with its changes, as one HTML page that loads nothing.
pub fn draw_history(history: &History, changes: &[Change]) -> String {
    let mut by_case: HashMap<&str, Vec<&Change>> = HashMap::new();
    for change in changes {
        by_case.entry(&change.case).or_default().push(change);
    }
    let mut chapters: IndexMap<_, Chapter> = IndexMap::new();
    let mut failing = Vec::new();
    for series in history.cases() {
        let Reading { id, summary, .. } = series[0].1;
        let chapter = chapters.entry(&summary.scenario).or_default();
        chapter.name.clone_from(&summary.scenario);
        let own = by_case.remove(id.as_str()).unwrap_or_default();
        failing.extend(failure(history, &series));
        chapter.findings.extend(finding(id, &own));
        chapter.sections.push(section(history, &series, &own));
        chapter.facts = counted(chapter.sections.len(), "case");
    }
    html::render(&Document {
        title: "physlab: history".to_owned(),
        subtitle: format!("{}, oldest first", counted(history.runs.len(), "run")),
        findings: [capped(failing, "failure"), vec![overview(history, changes)]].concat(),
        failure_rates: None,
        glossary: None,
        chapters: chapters.into_values().collect(),
        appendix: vec![runs(history)],
    })
}

fn overview(history: &History, changes: &[Change]) -> Finding {
    let runs = changes
        .chunk_by(|a, b| a.run == b.run)
        .map(|at| words::clip(&at[0].label, 40));
    let (tone, headline) = match changes {
        [] => (Tone::Good, "No change was found.".to_owned()),
        _ => (
            Tone::Caution,
            format!("Cases changed at {}.", words::list(runs, 6)),
        ),
    };
    let detail = format!(
        "Hashes and counts are compared exactly. A change of time is named once it has lasted for \
         {SHORTEST_LEVEL} runs on one machine, after as many before it. {}",
        history::Line::sensitivity(&history.lines())
    );
    Finding::new(tone, headline, detail)
}

/// For a case that fails or breaks off in the latest run that has it.
fn failure(history: &History, series: &history::Series) -> Option<Finding> {
    let is_bad =
        |(_, it): &&(usize, &Reading)| matches!(it.summary.status, Status::Failed | Status::Error);
    let (_, latest) = series.last()?;
    let (since, _) = series.iter().rev().take_while(is_bad).last()?;
    let (id, label) = (&latest.id, words::clip(&history.runs[*since].label, 40));
    let headline = match *since == series[0].0 {
        true => format!("{id} fails in every run."),
        false => format!("{id} now fails, and has since {label}."),
    };
    let reasons = causes::failures(latest, latest.failed.iter());
    let detail: String = reasons.iter().map(|text| format!("{text}. ")).collect();
    Some(Finding::new(Tone::Bad, headline, detail).about(&latest.summary.scenario))
}

/// All that changed at the latest run with a change, and the names of the earlier ones.
fn finding(id: &str, changes: &[&Change]) -> Option<Finding> {
    let mut runs = changes.chunk_by(|a, b| a.run == b.run).rev();
    let label = |at: &[&Change]| words::clip(&at[0].label, 40);
    let latest = runs.next()?;
    let sentence = |it: &&Change| {
        let (initial, rest) = it.measure.split_at(1);
        format!(
            "{}{}: {}. ",
            initial.to_uppercase(),
            rest.replace('_', " "),
            it.text
        )
    };
    // The checks' values are long, so they come last.
    let (outcomes, figures): (Vec<&Change>, _) =
        (latest.iter()).partition(|it| ["status", "checks"].contains(&it.measure));
    let mut detail: String = figures.iter().chain(&outcomes).map(sentence).collect();
    let earlier = words::list(runs.map(label), 4);
    if !earlier.is_empty() {
        detail += &format!("It also changed at {earlier}.");
    }
    let headline = format!("{id} changed at {}.", label(latest));
    Some(Finding::new(Tone::Caution, headline, detail))
}

fn section(history: &History, series: &history::Series, changes: &[&Change]) -> Section {
    let mut section = Section::new(&series[0].1.id);
    let mut plot = |title: &str, quantity, lines: Vec<Series>, measures: &[&str], caption: &str| {
        if lines.iter().all(|line| line.points.is_empty()) {
            return;
        }
        let (x, y) = (
            Measure::named("run", history.labels()),
            Measure::linear(title, quantity),
        );
        let names = x.short_names();
        let mut chart = Lines::new(format!("{}: {title}", series[0].1.id), x, y, lines);
        let marked = changes.iter().filter(|it| measures.contains(&it.measure));
        let rule = |it: &&Change| Rule {
            label: names[it.run].clone(),
            at: (it.run + 1) as f64,
        };
        chart.upright_rules = marked.map(rule).collect();
        section.figure(title, chart.svg(), caption.to_owned());
    };

    for costs in history::costs(series).chunk_by(|a, b| a[0].1.summary.unit == b[0].1.summary.unit)
    {
        let lines = (costs.iter().enumerate())
            .map(|(index, alike)| line(&alike[0].1.conditions, index, alike, |it| it.cost));
        let caption = "Each run's cost of a step. Each machine has a line of its own.";
        let quantity = Quantity::Cost(costs[0][0].1.summary.unit);
        plot(
            "cost",
            quantity,
            lines.collect(),
            &["time", "cycles", "instructions"],
            caption,
        );
    }
    let mut steady = Vec::new();
    // Instructions are the cost, which is drawn already.
    for figure in EXACT.iter().filter(|it| it.name != "instructions") {
        let name = figure.name.replace('_', " ");
        let line = line(&name, 0, series, figure.value);
        let Some(first) = line.points.first().map(|point| point.y) else {
            continue;
        };
        if line
            .points
            .iter()
            .all(|point| point.y.total_cmp(&first).is_eq())
        {
            steady.push(format!("{name} {}", amount(figure.quantity, first)));
            continue;
        }
        let caption = match figure.quantity {
            Quantity::Length => "Its peak in each run.",
            _ => "",
        };
        plot(&name, figure.quantity, vec![line], &[figure.name], caption);
    }
    if !steady.is_empty() {
        let steady = words::list(steady, EXACT.len());
        section
            .notes
            .push(format!("The same in every run: {steady}."));
    }

    // Two columns, so that a phone has room for the answer.
    let row = |it: &&Change| {
        let change = format!("{}: {}", it.measure, it.text);
        vec![Cell::text(&it.label), Cell::text(change)]
    };
    section.table("Changes", ["run", "change"], changes.iter().map(row));
    section
}

fn amount(quantity: Quantity, value: f64) -> String {
    match quantity {
        Quantity::Count => words::exact(value),
        _ => quantity.show(value),
    }
}

fn line(
    label: &str,
    index: usize,
    series: &history::Series,
    value: fn(&Reading) -> Option<f64>,
) -> Series {
    let ran = series.iter().filter(|(_, it)| it.summary.status.ran());
    let points = ran.filter_map(|(run, it)| Some(Point::at((run + 1) as f64, value(it)?)));
    Series::new(label, palette::of_series(index), points)
}

fn runs(history: &History) -> Section {
    let rows = (1..).zip(&history.runs).map(|(number, run): (usize, _)| {
        let made = format!(
            "run {number}, {}, on {}",
            words::date(run.started),
            run.machine
        );
        vec![Cell::text(&run.label), Cell::text(made)]
    });
    let mut section = Section::new("Runs");
    let header = ["label", "when and where"];
    section.table("The runs, oldest first", header, rows);
    section
}

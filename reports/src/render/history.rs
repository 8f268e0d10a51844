//! The page of a history: each case's cost, memory and drift over the runs.

use std::collections::HashMap;

use indexmap::IndexMap;

use super::html;
use crate::document::{Cell, Chapter, Document, Section};
use crate::findings::{Finding, Tone};
use crate::history::reading::{DRIFT, MEMORY, Reading};
use crate::history::{self, Change, History, SHORTEST_LEVEL};
use crate::plots::{Lines, Measure, Point, Rule, Series, palette};
use crate::words::{self, Quantity, counted};

/// Draws a history with its changes, as one HTML page that loads nothing.
pub fn draw_history(history: &History, changes: &[Change]) -> String {
    let mut by_case: HashMap<&str, Vec<&Change>> = HashMap::new();
    for change in changes {
        by_case.entry(&change.case).or_default().push(change);
    }
    let mut chapters: IndexMap<_, Chapter> = IndexMap::new();
    for series in history.cases() {
        let Reading { id, summary, .. } = series[0].1;
        let chapter = chapters.entry(&summary.scenario).or_default();
        chapter.name.clone_from(&summary.scenario);
        let own = by_case.remove(id.as_str()).unwrap_or_default();
        chapter
            .findings
            .extend(own.last().map(|_| finding(id, &own)));
        chapter.sections.push(section(&series, &own));
        chapter.facts = counted(chapter.sections.len(), "case");
    }
    html::render(&Document {
        title: "physlab: history".to_owned(),
        subtitle: format!("{}, oldest first", counted(history.runs.len(), "run")),
        findings: vec![overview(changes)],
        failure_rates: None,
        glossary: None,
        chapters: chapters.into_values().collect(),
        appendix: vec![runs(history)],
    })
}

fn overview(changes: &[Change]) -> Finding {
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
         {SHORTEST_LEVEL} runs on one machine, after as many before it."
    );
    Finding::new(tone, headline, detail)
}

fn finding(id: &str, changes: &[&Change]) -> Finding {
    let latest = changes
        .iter()
        .rev()
        .map(|it| format!("{} at {}", it.measure, words::clip(&it.label, 40)));
    Finding::new(
        Tone::Caution,
        format!("{id} changed."),
        format!("Latest first: {}.", words::list(latest, 4)),
    )
}

fn section(series: &history::Series, changes: &[&Change]) -> Section {
    let mut section = Section::new(&series[0].1.id);
    let mut plot = |title: &str, quantity, lines: Vec<Series>, measures: &[&str], caption: &str| {
        if lines.iter().all(|line| line.points.is_empty()) {
            return;
        }
        let (x, y) = (
            Measure::linear("run", Quantity::Count),
            Measure::linear(title, quantity),
        );
        let mut chart = Lines::new(format!("{}: {title}", series[0].1.id), x, y, lines);
        let marked = changes.iter().filter(|it| measures.contains(&it.measure));
        let rule = |it: &&Change| Rule {
            label: words::clip(&it.label, 16),
            at: (it.run + 1) as f64,
        };
        chart.upright_rules = marked.map(rule).collect();
        section.figure(title, chart.svg(), caption.to_owned());
    };

    for costs in history::costs(series).chunk_by(|a, b| a[0].1.summary.unit == b[0].1.summary.unit)
    {
        let lines = (costs.iter().enumerate())
            .map(|(index, alike)| line(&alike[0].1.conditions, index, alike, |it| it.fastest));
        let caption =
            "The mean step of each run's fastest sample. Each machine has a line of its own.";
        let quantity = Quantity::Cost(costs[0][0].1.summary.unit);
        plot(
            "cost",
            quantity,
            lines.collect(),
            &["time", "cycles", "instructions"],
            caption,
        );
    }
    for (figure, caption) in [
        (MEMORY, "The world's peak memory."),
        (
            DRIFT,
            "The farthest that a body came from where it was made.",
        ),
    ] {
        let lines = vec![line(figure.name, 0, series, figure.value)];
        plot(figure.name, figure.quantity, lines, &[figure.name], caption);
    }

    let row = |it: &&Change| {
        vec![
            Cell::number((it.run + 1).to_string()),
            Cell::text(&it.label),
            Cell::text(it.measure),
            Cell::text(&it.text),
        ]
    };
    let header = ["run", "label", "measure", "change"];
    section.table("Changes", header, changes.iter().map(row));
    section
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
        vec![
            Cell::number(number.to_string()),
            Cell::text(&run.label),
            Cell::text(words::date(run.started)),
            Cell::text(&run.machine),
        ]
    });
    let mut section = Section::new("Runs");
    let header = ["run", "label", "started", "machine"];
    section.table("The runs, oldest first", header, rows);
    section
}

//! What a step costs: by case, by phase, and over the run.

use super::shared::{MOST_BARS, MOST_LINES, case_cell, cost_name, designs};
use crate::document::{Cell, Section, Table};
use crate::findings::contest::Contest;
use crate::findings::gap::{SIGNS, wording};
use crate::findings::phases::{self, OUTSIDE};
use crate::plots::{Bar, Bars, Lines, Measure, Point, Series, palette};
use crate::run::{Case, SampleRow, StepRow};
use crate::study::Study;
use crate::study::sweep::{self, Axis, Slice};
use crate::table::Unit;
use crate::words::{self, NOTHING, Quantity};

/// A case that costs this many times the best gets the deepest shade.
const DEEPEST_RATIO: f64 = 8.0;

pub(super) fn section(study: &Study, slice: &Slice) -> Section {
    let mut section = Section::new(if slice.unit() == Unit::Ns {
        "Timing"
    } else {
        "Cost"
    });
    let focus = slice.focus(MOST_BARS);
    by_case(&mut section, study, slice, &focus);
    by_phase(&mut section, study, slice, &focus);
    over_the_run(&mut section, study, slice);
    if slice.unit() != Unit::Instructions && focus.cases().any(|case| case.samples.len() > 1) {
        by_sample(&mut section, study, slice);
    } else {
        workload(&mut section, study, slice);
    }
    section.tables.extend(ranking(slice));
    section
}

fn step_measure(slice: &Slice) -> Measure {
    Measure::linear(
        format!("{} of a step", cost_name(slice)),
        Quantity::Cost(slice.unit()),
    )
}

/// A cost beside a bar, where the axis already says what a count counts.
fn beside_bar(unit: Unit, cost: f64) -> String {
    if unit == Unit::Ns {
        Quantity::Cost(unit).show(cost)
    } else {
        words::figure(cost)
    }
}

fn by_case(section: &mut Section, study: &Study, slice: &Slice, focus: &Slice) {
    let bar = |case: &Case| {
        let cost = sweep::cost(case).unwrap_or(0.0);
        Bar {
            label: focus.label(case),
            parts: vec![(cost, sweep::pen(case).colour)],
            part_names: Vec::new(),
            interval: sweep::interval(case),
            figure: beside_bar(slice.unit(), cost),
        }
    };
    let bars = Bars {
        title: study.title_on(slice, &format!("step {}", cost_name(slice))),
        measure: step_measure(slice),
        legend: designs(study, focus.cases()),
        bars: sweep::ranked(focus.cases()).into_iter().map(bar).collect(),
    };
    let method = match (
        slice.unit(),
        focus.cases().map(|case| case.summary.samples).max(),
    ) {
        (Unit::Instructions, _) => {
            "The mean count of a step with its actions. It does not depend on the machine's load."
        }
        (_, Some(2..)) if focus.cases().all(|case| case.is_stepwise()) => {
            "The mean step with its actions, each step taken at its lower quartile over the samples."
        }
        (_, Some(2..)) => "The median, over the samples, of the mean step with its actions.",
        _ => "The mean step with its actions, from one sample, which gives no interval.",
    };
    section.figure("step-time", bars.svg(), focus.caveat_in(slice) + method);
}

fn by_phase(section: &mut Section, study: &Study, slice: &Slice, focus: &Slice) {
    let mut legend: Vec<(String, palette::Colour)> = Vec::new();
    let mut bars = Vec::new();
    for case in sweep::ranked(focus.cases()) {
        let profile = phases::breakdown(case);
        let total: f64 = profile.iter().map(|(_, cost)| cost).sum();
        let part_names = profile.iter().map(|(name, _)| (*name).to_owned()).collect();
        let mut parts = Vec::new();
        for (index, (name, cost)) in profile.into_iter().enumerate() {
            let colour = if name == OUTSIDE {
                palette::NEUTRAL
            } else {
                palette::of_phase(name, index)
            };
            parts.push((cost, colour));
            if cost > total * 0.002 && !legend.iter().any(|(known, _)| known == name) {
                legend.push((name.to_owned(), colour));
            }
        }
        if !parts.is_empty() {
            bars.push(Bar {
                label: focus.label(case),
                parts,
                part_names,
                interval: None,
                figure: beside_bar(slice.unit(), total),
            });
        }
    }
    if bars.is_empty() {
        return;
    }
    let title = study.title_on(slice, &format!("{} by phase", cost_name(slice)));
    let method = match slice.unit() {
        Unit::Ns => {
            "The step's estimated cost, divided as in a separate profiled pass without its slowest 5% of steps."
        }
        _ => "The mean over all steps.",
    };
    let mut caption = focus.caveat_in(slice) + method;
    if legend.iter().any(|(name, _)| name == OUTSIDE) {
        caption += " Grey is the rest of a step, such as the scenario's actions.";
    }
    let bars = Bars {
        title,
        measure: step_measure(slice),
        legend,
        bars,
    };
    section.figure("phases", bars.svg(), caption);
}

/// A line of costs for each case, against the number of the step or of the sample.
fn costs_along(
    count: &str,
    title: String,
    study: &Study,
    focus: &Slice,
    points: fn(&Case) -> Vec<Point>,
) -> Lines {
    let cases: Vec<&Case> = focus.cases().collect();
    let series = (cases.iter().zip(study.pens(&cases)))
        .map(|(case, pen)| Series::new(focus.label(case), pen, points(case)));
    let x = Measure::linear(count, Quantity::Count);
    let y = Measure {
        may_be_log: true,
        ..step_measure(focus)
    };
    Lines::over_time(title, x, y, series.collect())
}

fn over_the_run(section: &mut Section, study: &Study, slice: &Slice) {
    let Some(timed) = slice.filter(|case| case.steps.iter().any(|row| row.time.is_some())) else {
        return;
    };
    let focus = timed.focus(MOST_LINES);
    let subject = format!("step {} over the run", cost_name(slice));
    let title = study.title_on(slice, &subject);
    let lines = costs_along("step", title, study, &focus, |case| {
        let point = |row: &StepRow| Some(Point::at(row.step as f64, row.time?));
        case.steps.iter().filter_map(point).collect()
    });
    let method = match slice.unit() {
        Unit::Ns => {
            "Each step's typical cost over the samples. A spike in all the lines is the scene's doing, not the machine's."
        }
        _ => "Every step, with its actions.",
    };
    section.figure("steps", lines.svg(), focus.caveat_in(slice) + method);
}

/// The raw samples, so that a reader can judge the noise unaided.
fn by_sample(section: &mut Section, study: &Study, slice: &Slice) {
    let focus = slice.focus(MOST_LINES);
    let title = study.title_on(slice, "every sample");
    let lines = costs_along("sample", title, study, &focus, |case| {
        let point = |row: &SampleRow| Point::at(row.sample as f64, row.step_mean);
        case.samples.iter().map(point).collect()
    });
    let method = "In the order in which they were taken, stalls included. Lines that rise and fall together show the machine's noise.";
    section.figure("samples", lines.svg(), focus.caveat_in(slice) + method);
}

/// What the engine had to do at each step, which explains the shape of its cost.
fn workload(section: &mut Section, study: &Study, slice: &Slice) {
    let lead = slice.lead();
    let series = |index, label: &str, count: fn(&StepRow) -> Option<u64>| {
        let points = lead
            .steps
            .iter()
            .filter_map(|row| Some(Point::at(row.step as f64, count(row)? as f64)));
        Series::new(label, palette::of_series(index), points)
    };
    let mut series = vec![
        series(0, "bodies awake", |row| row.awake),
        series(1, "contacts", |row| row.contacts),
    ];
    series.retain(|series| !series.points.is_empty());
    if !series.is_empty() {
        let [x, y] = ["step", "count"].map(|name| Measure::linear(name, Quantity::Count));
        let lines = Lines::new(study.title("the work in each step"), x, y, series);
        section.figure(
            "workload",
            lines.svg(),
            format!("With {}.", slice.label(lead)),
        );
    }
}

/// A column for each layout, or else for each value of the next axis, and a row for each setting of
/// the others. That stays legible at any size.
fn ranking(slice: &Slice) -> Option<Table> {
    let own = slice.filter(|case| !sweep::is_peer(case))?;
    let [across, ref rest @ ..] = own.axes[..] else {
        return None;
    };
    if rest.is_empty() || matches!(across, Axis::Param(_)) {
        return None;
    }
    let name = |case: &Case| sweep::label(case, &[across]);
    let columns: Vec<String> = sweep::group(own.cases(), |case| name(case))
        .iter()
        .map(|cases| name(cases[0]))
        .collect();
    let row = |cases: Vec<&Case>| {
        let contest = Contest::among(cases.iter().copied())?;
        let cell = |column: &String| {
            let Some(case) = cases.iter().find(|case| name(case) == *column) else {
                return Cell::number(NOTHING);
            };
            let (text, ratio) = match contest.gap_of(case) {
                None => ("best".to_owned(), 1.0),
                Some(gap) => (
                    format!(
                        "{}{}",
                        contest.standing_of(case, gap).sign(),
                        words::times(gap.0.value)
                    ),
                    gap.0.value,
                ),
            };
            Cell {
                ground: Some(palette::shade(ratio.log(DEEPEST_RATIO))),
                ..Cell::number(text)
            }
        };
        let mut row = vec![Cell::text(sweep::label(contest.winner, rest))];
        row.extend(columns.iter().map(cell));
        row.push(Cell {
            numeric: true,
            ..case_cell(sweep::show_cost(contest.winner), contest.winner)
        });
        Some(row)
    };
    let names = columns.iter().map(String::as_str);
    let caption = format!(
        "Each case against the {} in its row; {SIGNS}",
        wording(slice.unit()).best
    );
    let rows = own.split(&[across]).into_iter().filter_map(row).collect();
    Some(Table::new(
        caption,
        ["setting"].into_iter().chain(names).chain(["best step"]),
        rows,
    ))
}

//! Cost against the swept parameters.

use super::maps;
use super::shared::{MOST_LINES, cost_name};
use crate::document::{Cell, Section, Table};
use crate::findings::bandwidth::{BYTES_A_BODY, Traffic};
use crate::findings::scaling::{self, CurvePoint};
use crate::plots::{Lines, Measure, Point, Rule, Series};
use crate::run::Case;
use crate::study::Study;
use crate::study::sweep::{self, Axis, Slice};
use crate::words::{self, Quantity};

pub(super) fn section(study: &Study, slice: &Slice) -> Section {
    let mut section = Section::new("Scaling");
    let params = slice.params();
    for param in &params {
        match scaling::is_size(slice, param) {
            true => per_body(&mut section, study, slice, param),
            false => per_step(&mut section, study, slice, param),
        }
        section.tables.extend(table(slice, param));
    }
    match params[..] {
        [param] if scaling::is_size(slice, param) => {
            memory_per_body(&mut section, study, slice, param);
        }
        [across, up, ..] => maps::add(&mut section, study, slice, [across, up]),
        _ => {}
    }
    section
}

/// The values of the scaling plot: a row for each value of the parameter, and a column for each line.
fn table(slice: &Slice, param: &str) -> Option<Table> {
    let shown = slice.narrow(MOST_LINES, &[Axis::Param(param)]);
    let curves = scaling::curves(&shown, param);
    let (is_size, quantity) = (scaling::is_size(slice, param), Quantity::Cost(slice.unit()));
    let columns = curves.iter().enumerate();
    let mut points: Vec<(usize, &CurvePoint)> = columns
        .flat_map(|(column, curve)| curve.iter().map(move |point| (column, point)))
        .collect();
    points.sort_by(|a, b| a.1.value.total_cmp(&b.1.value));
    let row = |points: &[(usize, &CurvePoint)]| {
        let mut row = vec![Cell::number(words::NOTHING); 1 + curves.len()];
        row[0] = Cell::text(words::exact(points[0].1.value));
        for (column, point) in points {
            let cost = if is_size {
                Some(point.per_body)
            } else {
                sweep::cost(point.case)
            };
            row[1 + column] = Cell::number(quantity.show_or_dash(cost));
        }
        row
    };
    let rows = points.chunk_by(|a, b| a.1.value == b.1.value).map(row);
    let rest = shown.axes_but(&[Axis::Param(param)]);
    let names = curves
        .iter()
        .map(|curve| shown.label_on(curve[0].case, &rest));
    let each = if is_size { " for each body" } else { "" };
    let caption = format!(
        "{}The {} of a step{each}.",
        shown.caveat_in(slice),
        cost_name(slice)
    );
    let header = [param.to_owned()].into_iter().chain(names);
    (!curves.is_empty()).then(|| Table::new(caption, header, rows.collect()))
}

fn per_step(section: &mut Section, study: &Study, slice: &Slice, param: &str) {
    let shown = slice.narrow(MOST_LINES, &[Axis::Param(param)]);
    let curves = scaling::curves(&shown, param);
    let point = |point: &CurvePoint| {
        Some(Point {
            interval: sweep::interval(point.case),
            ..Point::at(point.value, sweep::cost(point.case)?)
        })
    };
    if !curves.is_empty() {
        let name = format!("{} of a step", cost_name(slice));
        let lines = Lines::new(
            study.title_on(slice, &name),
            Measure::log_if_wide(param, Quantity::Number),
            Measure::log_if_wide(name, Quantity::Cost(slice.unit())),
            series(study, &shown, param, &curves, point),
        );
        let caption = shown.caveat_in(slice) + "The number of bodies is the same all along a line.";
        section.figure("scaling", lines.svg(), caption);
    }
}

fn per_body(section: &mut Section, study: &Study, slice: &Slice, param: &str) {
    let shown = slice.narrow(MOST_LINES, &[Axis::Param(param)]);
    let curves = scaling::curves(&shown, param);
    let Some(leading) = scaling::leading(&curves, &shown) else {
        return;
    };

    let rest = shown.axes_but(&[Axis::Param(param)]);
    let point = |point: &CurvePoint| {
        let bodies = point.case.summary.bodies as f64;
        let interval = sweep::interval(point.case).map(|(low, high)| (low / bodies, high / bodies));
        Some(Point {
            interval,
            ..Point::at(point.value, point.per_body)
        })
    };
    let mut lines = Lines::new(
        study.title_on(slice, &format!("{} for each body", cost_name(slice))),
        Measure::log_if_wide(param, Quantity::Number),
        Measure::log_if_wide("step ÷ bodies", Quantity::Cost(slice.unit())),
        series(study, &shown, param, &curves, point),
    );
    let mut caption =
        shown.caveat_in(slice) + "A level line is a cost in proportion to the number of bodies.";
    lines.upright_rules = cache_marks(study, leading);
    if !lines.upright_rules.is_empty() {
        let whose = shown.label_on(leading[0].case, &rest);
        caption += &format!(
            " Upright lines mark where the world's memory, with {whose}, reaches each cache's size."
        );
    }
    if let Some(traffic) = shown.cases().find_map(|case| Traffic::of(study, case)) {
        let limit = Quantity::BytesPerSecond.show(traffic.limit);
        let at = BYTES_A_BODY / traffic.limit * 1e9;
        lines.level_rule = Some(Rule {
            label: format!("memory's limit, {limit}"),
            at,
        });
        caption += &format!(
            " The dashed line is {BYTES_A_BODY} bytes a body at one core's measured bandwidth; only caches or more threads get under it."
        );
    }
    section.figure("scaling", lines.svg(), caption);
}

fn memory_per_body(section: &mut Section, study: &Study, slice: &Slice, param: &str) {
    let shown = slice.narrow(MOST_LINES, &[Axis::Param(param)]);
    let point = |point: &CurvePoint| {
        let summary = &point.case.summary;
        Some(Point::at(
            point.value,
            summary.bytes? as f64 / summary.bodies as f64,
        ))
    };
    let series = series(study, &shown, param, &scaling::curves(&shown, param), point);
    if series.iter().any(|series| !series.points.is_empty()) {
        let lines = Lines::new(
            study.title_on(slice, "memory for each body"),
            Measure::log_if_wide(param, Quantity::Number),
            Measure::log_if_wide("memory a body", Quantity::Bytes),
            series,
        );
        let caption = shown.caveat_in(slice) + "The world's peak memory over its number of bodies.";
        section.figure("memory-scaling", lines.svg(), caption);
    }
}

fn series(
    study: &Study,
    shown: &Slice,
    param: &str,
    curves: &[Vec<CurvePoint>],
    point: impl Fn(&CurvePoint) -> Option<Point>,
) -> Vec<Series> {
    let firsts: Vec<&Case> = curves.iter().map(|curve| curve[0].case).collect();
    let rest = shown.axes_but(&[Axis::Param(param)]);
    let series = curves.iter().zip(study.pens(&firsts)).map(|(curve, pen)| {
        Series::new(
            shown.label_on(curve[0].case, &rest),
            pen,
            curve.iter().filter_map(&point),
        )
    });
    series.collect()
}

/// The value of the parameter at which the world is as large as each cache.
fn cache_marks(study: &Study, curve: &[CurvePoint]) -> Vec<Rule> {
    let mark = |cache: &crate::run::Cache| {
        let at = curve.windows(2).find_map(|pair| {
            let (before, after) = (pair[0].case.summary.bytes?, pair[1].case.summary.bytes?);
            let share = (cache.bytes as f64 / before as f64).log(after as f64 / before as f64);
            let (from, to) = (pair[0].value, pair[1].value);
            // Memory grows as some power of the parameter.
            let at = if from > 0.0 {
                from * (to / from).powf(share)
            } else {
                from + (to - from) * share
            };
            (0.0..=1.0).contains(&share).then_some(at)
        })?;
        let size = Quantity::Bytes.show(cache.bytes as f64);
        Some(Rule {
            label: format!("L{} {size}", cache.level),
            at,
        })
    };
    study
        .caches(curve[0].case)
        .iter()
        .filter_map(mark)
        .collect()
}

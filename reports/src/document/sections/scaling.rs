//! Cost against the swept parameters, and against the limits of the machine.

use super::{MOST_LINES, case_cell, cost_name, designs};
use crate::document::{Cell, Section, Table};
use crate::findings::bandwidth::{self, BYTES_A_BODY, Traffic};
use crate::findings::contest::{Contest, wording};
use crate::findings::scaling::{self, CurvePoint};
use crate::plots::{Bar, Bars, Grid, Lines, Measure, Point, Rule, Series, Tile, palette};
use crate::study::Study;
use crate::study::sweep::{self, Axis, Slice};
use crate::words::{self, Quantity};
use crate::{Case, Unit};

pub(super) fn section(study: &Study, slice: &Slice) -> Section {
    let mut section = Section::new("Scaling");
    let params = slice.params();
    for param in &params {
        per_body(&mut section, study, slice, param);
    }
    match params[..] {
        [param] => memory_per_body(&mut section, study, slice, param),
        [across, up, ..] => maps(&mut section, study, slice, [across, up]),
        [] => {}
    }
    section
}

fn per_body(section: &mut Section, study: &Study, slice: &Slice, param: &str) {
    let shown = slice.narrow(MOST_LINES, &[Axis::Param(param)]);
    let curves = scaling::curves(&shown, param);
    let lead = shown.lead();
    let leading = curves
        .iter()
        .find(|curve| curve.iter().any(|point| std::ptr::eq(point.case, lead)));
    let Some(leading) = leading.or(curves.first()) else {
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
        series(&shown, param, &curves, point),
    );
    let mut caption =
        shown.caveat_in(slice) + "A level line is a cost in proportion to the number of bodies.";
    lines.upright_rules = cache_marks(study, leading);
    if !lines.upright_rules.is_empty() {
        let whose = sweep::label(leading[0].case, &rest);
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
    let series = series(&shown, param, &scaling::curves(&shown, param), point);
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
    shown: &Slice,
    param: &str,
    curves: &[Vec<CurvePoint>],
    point: impl Fn(&CurvePoint) -> Option<Point>,
) -> Vec<Series> {
    let firsts: Vec<&Case> = curves.iter().map(|curve| curve[0].case).collect();
    let rest = shown.axes_but(&[Axis::Param(param)]);
    let series = curves
        .iter()
        .zip(Slice::pens(&firsts))
        .map(|(curve, pen)| Series {
            label: sweep::label(curve[0].case, &rest),
            pen,
            points: curve.iter().filter_map(&point).collect(),
        });
    series.collect()
}

/// The value of the parameter at which the world is as large as each cache.
fn cache_marks(study: &Study, curve: &[CurvePoint]) -> Vec<Rule> {
    let mark = |cache: &crate::Cache| {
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
    scaling::caches(study, curve[0].case)
        .iter()
        .filter_map(mark)
        .collect()
}

/// The cost, and the winning layout, at each pair of values of two parameters.
fn maps(section: &mut Section, study: &Study, slice: &Slice, params: [&str; 2]) {
    let shown = slice.hold(&slice.axes_but(&[
        Axis::Design,
        Axis::Param(params[0]),
        Axis::Param(params[1]),
    ]));
    let mut axes = params.map(|param| {
        let mut values: Vec<f64> = shown
            .cases()
            .filter_map(|case| sweep::param(case, param))
            .collect();
        values.sort_by(f64::total_cmp);
        values.dedup();
        (param, values)
    });
    // Rows are cheap, and columns are not.
    axes.sort_by_key(|(_, values)| values.len());
    let place = |case: &Case, (param, values): &(&str, Vec<f64>)| {
        values
            .iter()
            .position(|value| Some(*value) == sweep::param(case, param))
    };
    let spots = sweep::group(shown.cases(), |case| {
        place(case, &axes[0]).zip(place(case, &axes[1]))
    });
    let contests: Vec<Contest> = spots.into_iter().filter_map(Contest::among).collect();
    let grid = |title: String, legend, tile: &dyn Fn(&Contest) -> (palette::Colour, String)| {
        let tile = |contest: &Contest| {
            let (colour, text) = tile(contest);
            Some(Tile {
                column: place(contest.winner, &axes[0])?,
                row: place(contest.winner, &axes[1])?,
                colour,
                text,
            })
        };
        let [columns, rows] = axes
            .each_ref()
            .map(|(_, values)| values.iter().map(|value| words::exact(*value)).collect());
        let [column_name, row_name] = axes.each_ref().map(|(param, _)| (*param).to_owned());
        let tiles = contests.iter().filter_map(tile).collect();
        Grid {
            title: study.title(&title),
            legend,
            column_name,
            columns,
            row_name,
            rows,
            tiles,
        }
        .svg()
    };

    let cost = |contest: &Contest| sweep::cost(contest.winner).unwrap_or(f64::NAN);
    let costs = contests.iter().map(cost);
    let (least, most) = (
        costs.clone().fold(f64::NAN, f64::min),
        costs.fold(f64::NAN, f64::max),
    );
    let quantity = Quantity::Cost(slice.unit());
    let key = [0.0, 0.5, 1.0].map(|depth| {
        (
            quantity.show(least * (most / least).powf(depth)),
            palette::shade(depth),
        )
    });
    let svg = grid(
        format!("best step {}", cost_name(slice)),
        key.to_vec(),
        &|contest| {
            let text = if slice.unit() == Unit::Ns {
                quantity.show(cost(contest))
            } else {
                words::short(cost(contest))
            };
            (
                palette::shade((cost(contest) / least).log(most / least)),
                text,
            )
        },
    );
    let (caveat, best) = (shown.caveat_in(slice), wording(slice.unit()).best);
    section.figure(
        "cost-map",
        svg,
        format!("{caveat}The {best} case at each pair of values, shaded on a log scale."),
    );

    if shown.axes.contains(&Axis::Design) {
        let mut legend = designs(
            contests
                .iter()
                .filter(|contest| contest.is_clear())
                .map(|contest| contest.winner),
        );
        legend.extend(
            contests
                .iter()
                .any(|contest| !contest.is_clear())
                .then(|| ("no clear winner".to_owned(), palette::GRID)),
        );
        let svg = grid(
            "the winner".to_owned(),
            legend,
            &|contest| match contest.is_clear() {
                true => (
                    sweep::pen(contest.winner).colour,
                    sweep::design(contest.winner),
                ),
                false => (palette::GRID, "≈".to_owned()),
            },
        );
        section.figure(
            "winner-map",
            svg,
            format!("{caveat}A tile has a colour where one lead is beyond the noise."),
        );
    }
}

pub(super) fn bandwidth(study: &Study, slice: &Slice) -> Section {
    let mut section = Section::new("Memory bandwidth");
    let Some((layouts, traffic)) = bandwidth::by_layout(study, slice) else {
        return section;
    };
    let Some(best) = traffic.first() else {
        return section;
    };
    let bar = |traffic: &Traffic| Bar {
        label: sweep::design(traffic.case),
        parts: vec![(traffic.rate, sweep::pen(traffic.case).colour)],
        interval: None,
        figure: traffic.share(),
    };
    let limit = Bar {
        label: "memory".to_owned(),
        parts: vec![(best.limit, palette::NEUTRAL)],
        interval: None,
        figure: "100%".to_owned(),
    };
    let mut legend = designs(layouts.cases());
    legend.push(("one core's measured bandwidth".to_owned(), palette::NEUTRAL));
    let bars = Bars {
        title: study.title("how near the memory's limit"),
        measure: Measure::linear("necessary traffic", Quantity::BytesPerSecond),
        legend,
        bars: [limit].into_iter().chain(traffic.iter().map(bar)).collect(),
    };
    let mut caption = layouts.caveat_in(slice) + "The bytes that a step must move, over its time.";
    if let Some(cache) = best.cache {
        caption += &format!(
            " They fit in {}, so only a larger scene shows the limit.",
            scaling::cache_name(cache)
        );
    }
    section.figure("bandwidth", bars.svg(), caption);
    let row = |traffic: &Traffic| {
        let rate = Quantity::BytesPerSecond.show(traffic.rate);
        let mut row = vec![case_cell(sweep::design(traffic.case), traffic.case)];
        row.extend([sweep::show_cost(traffic.case), rate, traffic.share()].map(Cell::number));
        row
    };
    let header = ["layout", "step", "traffic", "of the limit"];
    section.tables.push(Table::new(
        bandwidth::method(),
        header,
        traffic.iter().map(row).collect(),
    ));
    section
}

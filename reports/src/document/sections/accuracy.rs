//! How right the physics is: over the run, and for its cost.

use super::shared::{MOST_LINES, cost_name};
use crate::document::{Cell, Section};
use crate::findings::Tone;
use crate::findings::accuracy::{self, ErrorMeasure};
use crate::plots::{Lines, Measure, Point, Series, palette};
use crate::run::{Case, StepRow};
use crate::study::Study;
use crate::study::sweep::{self, Axis, Slice};
use crate::words::{self, Quantity};

/// The errors, and then the energy.
pub(super) fn over_time(study: &Study) -> Vec<Section> {
    let mut sections = [Section::new("Accuracy"), Section::new("Energy")];
    let Some(all) = study.slice(|case| !case.steps.is_empty()) else {
        return Vec::new();
    };
    // Cases with the same bits have the same curves.
    let results = sweep::group(all.cases(), |case| sweep::outcome(case));
    let Some(results) = Slice::new(results.iter().map(|cases| cases[0]).collect()) else {
        return Vec::new();
    };
    let shown = results.focus(MOST_LINES);
    let cases: Vec<&Case> = shown.cases().collect();
    // A curve belongs to a result, not to the layout that happened to give it first.
    let own = shown.filter(|case| !sweep::is_peer(case));
    let layouts_differ = own.is_some_and(|own| own.axes.contains(&Axis::Design));
    let stands_for_all = |case: &Case| !sweep::is_peer(case) && !layouts_differ;
    let mut pens = study.pens(&cases);
    let own = (cases.iter().zip(&mut pens)).filter(|(case, _)| stands_for_all(case));
    for (index, (_, pen)) in own.enumerate() {
        *pen = match study.has_several_engines() {
            true => study.own_pen().varied(index),
            false => palette::of_series(index),
        };
    }
    let label = |case| match shown.label(case) {
        _ if results.len() == 1 && all.len() > 1 => "every case (same bits)".to_owned(),
        // Every layout has this curve.
        _ if stands_for_all(case) && shown.axes.contains(&Axis::Design) => {
            sweep::label(case, &shown.axes).replacen(&sweep::design(case), "physlab", 1)
        }
        label => label,
    };

    let mut zero = Vec::new();
    let mut plot = |name: &str,
                    measure: Measure,
                    meaning: &str,
                    value: &dyn Fn(&Case, &StepRow) -> Option<f64>| {
        let series = cases.iter().zip(&pens).map(|(case, pen)| {
            let points = case
                .steps
                .iter()
                .filter_map(|row| Some(Point::at(row.step as f64, value(case, row)?)));
            Series::new(label(case), *pen, points)
        });
        let series: Vec<Series> = series.filter(|series| !series.points.is_empty()).collect();
        let values = || {
            series
                .iter()
                .flat_map(|series| &series.points)
                .map(|point| point.y)
        };
        if values().all(|value| value == 0.0) {
            return zero.extend((!series.is_empty()).then(|| measure.name.clone()));
        }
        let mut caption = shown.caveat_in(&results) + meaning;
        if values().any(|value| !value.is_finite()) {
            caption += " Values that are not finite are left out.";
        }
        let title = study.title(&format!("{name} over the run"));
        let lines = Lines::over_time(
            title,
            Measure::linear("step", Quantity::Count),
            measure,
            series,
        );
        sections[usize::from(name == "energy")].figure(
            &name.replace(' ', "-"),
            lines.svg(),
            caption,
        );
    };

    for error in ErrorMeasure::relevant_to(&shown) {
        let measure = Measure::linear(error.name, Quantity::Length);
        let spikes = cases.iter().filter_map(|case| {
            let whose = if cases.len() > 1 {
                format!("With {}, its", label(case))
            } else {
                "Its".to_owned()
            };
            Some(format!(" {whose} {}.", error.brief_peak(case)?))
        });
        let meaning = error.meaning.to_owned() + &spikes.take(3).collect::<String>();
        plot(error.name, measure, &meaning, &|_, row| (error.of)(row));
    }
    plot(
        "energy",
        Measure::linear("change in energy", Quantity::Energy),
        "Kinetic plus potential energy, less that at the first step. A gain that no action explains is the solver's.",
        &|case, row| Some(row.energy? - case.steps.iter().find_map(|row| row.energy)?),
    );
    if !zero.is_empty() {
        let caveat = shown.caveat_in(&results);
        sections[0].notes.push(format!(
            "{caveat}Zero at every step, so not drawn: {}.",
            words::list(zero, 4)
        ));
    }
    sections.into()
}

pub(super) fn front(study: &Study, slice: &Slice) -> Section {
    let mut section = Section::new("Accuracy against cost");
    let Some(settings) = accuracy::settings(slice) else {
        return section;
    };
    let ranked = sweep::ranked(settings.cases());
    let errors = ErrorMeasure::relevant_to(&settings);
    for &error in &errors {
        if ranked
            .iter()
            .any(|case| error.value(case).is_some_and(|value| value != 0.0))
        {
            let caption = settings.caveat_in(slice)
                + "Lower left is better. The line joins the settings that no other beats on both counts; a hollow mark failed a check.";
            section.figure(
                &format!("front-{}", error.name.replace(' ', "-")),
                front_plot(study, &settings, &ranked, error),
                caption,
            );
        }
    }

    let row = |case: &&Case| {
        let mut row = vec![
            Cell::text(settings.label(case)),
            Cell::number(sweep::show_cost(case)),
        ];
        row.extend(errors.iter().map(|error| Cell::number(error.show(case))));
        let fronts = errors
            .iter()
            .filter(|error| accuracy::is_on_front(&settings, case, **error));
        row.push(Cell::text(words::list(fronts.map(|error| error.name), 4)));
        row.push(checks_cell(case));
        row
    };
    let header = ["solver", "step"]
        .map(str::to_owned)
        .into_iter()
        .chain(errors.iter().map(|error| error.title()));
    let caption = settings.caveat_in(slice);
    section.table(
        caption,
        header.chain(["on the front for", "checks"].map(str::to_owned)),
        ranked.iter().map(row),
    );
    section
}

fn front_plot(study: &Study, settings: &Slice, ranked: &[&Case], error: ErrorMeasure) -> String {
    let point = |case: &Case| {
        let label = case.summary.solver.clone();
        Some(Point {
            label,
            hollow: !sweep::passes(case),
            apart: true,
            ..Point::at(sweep::cost(case)?, error.value(case)?)
        })
    };
    let on_front = ranked
        .iter()
        .filter(|case| accuracy::is_on_front(settings, case, error));
    let line = on_front.filter_map(|case| point(case)).map(|point| Point {
        unmarked: true,
        ..Point::at(point.x, point.y)
    });
    let pen = palette::Pen {
        colour: palette::NEUTRAL,
        ..palette::of_series(0)
    };
    let mut series = vec![Series::new("the front", pen, line)];

    let family = |case: &Case| match sweep::is_peer(case) {
        true => sweep::design(case),
        false => case
            .summary
            .solver
            .split(':')
            .next()
            .unwrap_or_default()
            .to_owned(),
    };
    for cases in sweep::group(ranked.iter().copied(), |case| family(case)) {
        let label = family(cases[0]);
        let index = usize::from(label != "soft");
        let pen = if sweep::is_peer(cases[0]) {
            sweep::pen(cases[0])
        } else if study.has_several_engines() {
            study.own_pen().varied(index)
        } else {
            palette::of_series(index)
        };
        let label = match study.has_several_engines() && !sweep::is_peer(cases[0]) {
            true => format!("physlab ({label})"),
            false => label,
        };
        series.push(Series::new(label, pen, cases.into_iter().filter_map(point)));
    }
    let lines = Lines::new(
        study.title(&format!("{} against cost", error.name)),
        Measure::log_if_wide(
            format!("{} of a step", cost_name(settings)),
            Quantity::Cost(settings.unit()),
        ),
        Measure::log_if_wide(error.title(), Quantity::Length),
        series,
    );
    lines.svg()
}

pub(super) fn checks_cell(case: &Case) -> Cell {
    match case.checks.iter().filter(|check| !check.passed).count() {
        _ if case.checks.is_empty() => Cell::default(),
        0 => Cell::text("passed").toned(Tone::Good),
        failed => Cell::text(format!("{failed} failed")).toned(Tone::Bad),
    }
}

//! Chooses the plots and tables that a run calls for. A section with nothing to show is left out.

mod accuracy;
mod appendix;
mod bandwidth;
mod baseline;
mod cases;
mod checks;
mod chips;
mod comparisons;
mod counts;
mod failure_rates;
mod glossary;
mod layouts;
mod maps;
mod phases;
mod replay;
mod scaling;
mod shared;
mod timing;

use std::collections::HashSet;

use super::Section;
use crate::compare::Comparison;
use crate::study::Study;
use crate::study::axes::{AXES, Axis};
use crate::{plots, words};

pub(super) use appendix::{appendix, subtitle};
pub(super) use failure_rates::failure_rates;
pub(super) use glossary::glossary;
pub(super) use layouts::cache_lines;

/// The most parameters that a scenario's line of facts names.
const MOST_PARAMS: usize = 12;

/// `scenarios` is how many share the report's room for replays.
pub(super) fn of_scenario(
    study: &Study,
    scenarios: usize,
    comparison: Option<&Comparison>,
) -> Vec<Section> {
    let mut scene = Section::new("Scene and checks");
    scene.figures = replay::figures(study, scenarios);
    scene.tables.extend(checks::table(study));
    let mut sections = vec![scene, chips::section(study)];
    for slice in &study.targets {
        let of_target = [
            timing::section(study, slice),
            phases::section(study, slice),
            counts::section(slice),
            comparisons::device(slice),
            scaling::section(study, slice),
            bandwidth::section(study, slice),
            accuracy::front(study, slice),
            comparisons::peers(slice),
        ];
        sections.extend(of_target.map(|mut section| {
            section.title += &study.place(slice.first());
            section
        }));
    }
    sections.extend(accuracy::over_time(study));
    sections.push(cases::memory(study));
    sections.extend(comparison.map(|comparison| baseline::section(study, comparison)));
    sections.push(cases::section(study));
    drop_repeats(&mut sections);
    sections.retain(|section| !section.is_empty());
    sections
}

/// The work and the memory of a scene are often the same on several targets, and are then drawn once.
fn drop_repeats(sections: &mut [Section]) {
    const OF_THE_SCENE: [&str; 3] = ["workload", "memory", "memory-scaling"];
    let mut drawn = HashSet::new();
    for section in sections {
        section.figures.retain(|figure| {
            !OF_THE_SCENE.contains(&figure.name.as_str())
                || drawn.insert(plots::below_title(&figure.svg).to_owned())
        });
    }
}

/// What all the cases that ran share, as in `5,000 bodies · 300 steps · avx2`.
pub(super) fn facts(study: &Study) -> String {
    let Some(all) = study.slice(|case| case.summary.status.ran()) else {
        return String::new();
    };
    let sizes = || all.cases().map(|case| case.summary.bodies);
    let (fewest, most) = (sizes().min().unwrap_or(0), sizes().max().unwrap_or(0));
    let from = if fewest < most {
        format!("{} to ", words::count(fewest))
    } else {
        String::new()
    };
    let mut facts = vec![from + &words::counted(most as usize, "body")];

    let summary = &all.first().summary;
    let notable = AXES.iter().filter(|row| (row.is_notable)(summary));
    let mut axes: Vec<Axis> = notable.map(|row| row.axis).collect();
    let params = summary.param_values();
    axes.extend(
        params
            .iter()
            .take(MOST_PARAMS)
            .map(|(name, _)| Axis::Param(name)),
    );
    let shared = axes.into_iter().filter(|axis| !all.axes.contains(axis));
    facts.extend(shared.filter_map(|axis| all.cases().find_map(|case| axis.value(case))));
    if params.len() > MOST_PARAMS {
        facts.push(words::counted(params.len() - MOST_PARAMS, "more parameter"));
    }
    facts.retain(|fact| !fact.is_empty());
    // A narrow column then breaks the line between facts, never within one.
    let facts: Vec<String> = facts
        .iter()
        .map(|fact| fact.replace(' ', "\u{a0}"))
        .collect();
    facts.join("\u{a0}· ")
}

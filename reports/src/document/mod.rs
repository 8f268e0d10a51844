//! The report's content: which findings, plots and tables a run calls for, apart from any markup.

mod content;
mod sections;
pub(crate) mod tuning;

use std::collections::HashSet;

use crate::compare::Comparison;
use crate::run::{Run, safe_file_name};
use crate::study::Study;
use crate::{findings, words};
pub(crate) use content::{Cell, Chapter, Document, Figure, Section, Table};

pub(crate) fn compose(run: &Run, comparison: Option<&Comparison>) -> Document {
    let studies = Study::all(run);
    let chapter = |study: &Study| {
        let copy = run.info.scenario(study.name);
        Chapter {
            name: study.name.to_owned(),
            about: copy.map(|copy| copy.about.clone()).unwrap_or_default(),
            facts: sections::facts(study),
            findings: findings::of_scenario(study),
            sections: sections::of_scenario(study, studies.len(), comparison),
            source: copy.map(|copy| copy.text.clone()).unwrap_or_default(),
        }
    };
    let names = words::list(studies.iter().map(|study| words::clip(study.name, 40)), 3);
    let mut document = Document {
        title: if names.is_empty() {
            "physlab".to_owned()
        } else {
            format!("physlab: {names}")
        },
        subtitle: sections::subtitle(run),
        findings: findings::of_run(run, comparison),
        failure_rates: sections::failure_rates(run),
        glossary: sections::glossary(run),
        chapters: studies.iter().map(chapter).collect(),
        appendix: sections::appendix(run),
    };
    let cache_lines = Some(sections::cache_lines(run)).filter(|section| !section.is_empty());
    document.appendix.splice(..0, cache_lines);
    name_figures(&mut document);
    document
}

/// Every kind of plot, so that a folder can be checked for their names before a run starts.
const PLOT_KINDS: &str = "bandwidth baseline cache-lines cost-map drift energy fall-error joint-gap memory memory-scaling \
    penetration phases samples scaling scene step-time steps winner-map workload";

/// Whether a plot of the scenario with this file name could be called `file`.
pub(crate) fn is_plot_of(scenario: &str, file: &str) -> bool {
    let kind = || {
        let rest = file.strip_prefix(scenario)?.strip_prefix('-')?;
        let numbered = rest.strip_suffix(".svg")?;
        Some(match numbered.rsplit_once('-') {
            Some((kind, number)) if number.parse::<u32>().is_ok() => kind,
            _ => numbered,
        })
    };
    kind().is_some_and(|kind| {
        kind.starts_with("front-") || PLOT_KINDS.split(' ').any(|known| known == kind)
    })
}

/// Gives each figure a path of its own: `plots/SCENARIO-KIND.svg`, numbered if that is taken.
fn name_figures(document: &mut Document) {
    let mut taken = HashSet::new();
    // The appendix goes under the name of the first scenario.
    let mut appendix = Some(&mut document.appendix);
    for chapter in &mut document.chapters {
        let scenario = safe_file_name(&chapter.name);
        for figure in chapter
            .sections
            .iter_mut()
            .chain(appendix.take().into_iter().flatten())
            .flat_map(|section| &mut section.figures)
        {
            let stem = format!("plots/{scenario}-{}", figure.name);
            figure.name = format!("{stem}.svg");
            debug_assert!(
                is_plot_of(&scenario, &figure.name["plots/".len()..]),
                "{stem}"
            );
            let mut number = 1;
            while !taken.insert(figure.name.clone()) {
                number += 1;
                figure.name = format!("{stem}-{number}.svg");
            }
        }
    }
}

//! Turns a run into its report: `report.html`, `report.md` and `plots/*.svg`.
//!
//! `findings` draws the conclusions, `sections` chooses the plots and tables, and both fill a
//! [`Document`], which is then written out twice.

pub(crate) mod document;
mod markdown;
mod sections;
pub(crate) mod sweep;

use std::collections::HashSet;

use crate::compare::{self, Comparison, Options};
use crate::{Case, Run, findings, html, safe_file_name, words};
use document::{Chapter, Document};
use sweep::Slice;

/// One file of a report.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Drawn {
    /// Where it belongs in the run's folder: `report.html`, `report.md` or `plots/NAME.svg`.
    pub path: String,
    /// Its contents.
    pub text: String,
}

/// Draws the report of `run`, with its change from `baseline` as `compare` judges it by default.
///
/// The result depends on the two runs alone, and any run gives one.
pub fn draw(run: &Run, baseline: Option<&Run>) -> Vec<Drawn> {
    match baseline {
        None => files(compose(run, None)),
        Some(base) => draw_against(run, base, &Options::default()),
    }
}

/// Draws the report of `run`, with its change from `baseline` as these rules judge it.
pub fn draw_against(run: &Run, baseline: &Run, options: &Options) -> Vec<Drawn> {
    match compare::compare(baseline, run, options) {
        Ok(comparison) => draw_compared(run, &comparison),
        Err(error) => {
            let mut document = compose(run, None);
            document.findings.push(findings::baseline_refused(&error));
            files(document)
        }
    }
}

/// Draws the report of `run` with a comparison that has already been made.
pub fn draw_compared(run: &Run, comparison: &Comparison) -> Vec<Drawn> {
    files(compose(run, Some(comparison)))
}

/// The cases of one scenario.
pub(crate) struct Study<'a> {
    pub run: &'a Run,
    pub name: &'a str,
    /// Never empty; those that did not run included.
    pub cases: Vec<&'a Case>,
    /// The timed cases, a slice for each target.
    pub targets: Vec<Slice<'a>>,
}

impl Study<'_> {
    /// A plot's title, which has to make sense in a file of its own.
    pub fn title(&self, subject: &str) -> String {
        format!("{}: {subject}", words::clip(self.name, 24))
    }

    /// As [`title`](Self::title), with the target if that needs saying.
    pub fn title_on(&self, slice: &Slice, subject: &str) -> String {
        self.title(subject) + &self.place(slice.first())
    }

    /// ` on qemu:microbit`, or nothing where this machine is the only target.
    pub fn place(&self, case: &Case) -> String {
        match (&case.machine, case.summary.target.as_str()) {
            (Some(machine), "host") => format!(" on {}", machine.cpu),
            (None, "host") if self.targets.len() < 2 => String::new(),
            (None, "host") => " on the host".to_owned(),
            (_, target) => format!(" on {target}"),
        }
    }
}

fn compose(run: &Run, comparison: Option<&Comparison>) -> Document {
    let studies: Vec<Study> = sweep::group(&run.cases, |case| &case.summary.scenario)
        .into_iter()
        .map(|cases| Study {
            run,
            name: &cases[0].summary.scenario,
            targets: Slice::by_target(&cases),
            cases,
        })
        .collect();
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
        chapters: studies.iter().map(chapter).collect(),
        appendix: sections::appendix(run),
    };
    name_figures(&mut document);
    document
}

/// Every kind of plot, so that a folder can be checked for their names before a run starts.
const PLOT_KINDS: &str = "bandwidth baseline cost-map drift energy fall-error memory memory-scaling \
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
    for chapter in &mut document.chapters {
        let scenario = safe_file_name(&chapter.name);
        for figure in chapter
            .sections
            .iter_mut()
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

fn files(document: Document) -> Vec<Drawn> {
    let pages = [
        ("report.md", markdown::render(&document)),
        ("report.html", html::render(&document)),
    ];
    let sections = document
        .chapters
        .into_iter()
        .flat_map(|chapter| chapter.sections);
    let plots = sections
        .flat_map(|section| section.figures)
        .map(|figure| (figure.name, figure.svg));
    // The pages come last, so that one that has been written has its plots.
    let pages = pages.map(|(path, text)| (path.to_owned(), text));
    plots
        .chain(pages)
        .map(|(path, text)| Drawn { path, text })
        .collect()
}

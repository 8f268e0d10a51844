//! Writes a run's document out as `report.html`, `report.md` and `plots/*.svg`.

mod history;
mod html;
mod markdown;
mod replay;

use crate::compare::{self, Comparison, Options};
use crate::document::{Document, compose};
use crate::{Run, findings};
pub use history::draw_history;
pub(crate) use html::POLICY;
pub use replay::View;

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

fn files(document: Document) -> Vec<Drawn> {
    let pages = [
        ("report.md", markdown::render(&document)),
        ("report.html", html::render(&document)),
    ];
    let sections = document
        .chapters
        .into_iter()
        .flat_map(|chapter| chapter.sections)
        .chain(document.appendix);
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

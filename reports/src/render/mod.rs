//! Writes a run's document out as `report.html`, `report.md` and `plots/*.svg`.

mod head;
mod history;
mod html;
mod markdown;
mod replay;

use crate::compare::{self, Baseline, Comparison};
use crate::document::{Document, compose};
use crate::findings;
use crate::run::Run;
use crate::tuning::Tuning;
pub(crate) use head::POLICY;
pub use history::draw_history;
pub use replay::View;

/// One file of a report.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Drawn {
    /// Where it belongs in the run's folder: `report.html`, `report.md` or `plots/NAME.svg`.
    pub path: String,
    /// Its contents.
    pub text: String,
}

/// Draws the report of `run`, with its change from `baseline`.
///
/// The result depends on these two alone, and any run gives one.
pub fn draw(run: &Run, baseline: Option<&Baseline>) -> Vec<Drawn> {
    let Some(baseline) = baseline else {
        return files(compose(run, None));
    };
    match compare::compare(&baseline.run, run, &baseline.options) {
        Ok(comparison) => draw_compared(run, &comparison),
        Err(error) => {
            let mut document = compose(run, None);
            document.findings.push(findings::baseline::refused(&error));
            files(document)
        }
    }
}

/// Draws the report of `run` with a comparison that has already been made.
pub fn draw_compared(run: &Run, comparison: &Comparison) -> Vec<Drawn> {
    files(compose(run, Some(comparison)))
}

/// Draws a search for a layout as one HTML page that loads nothing. `run` has the machine, and a
/// case in each layout whose cache lines are drawn. `file` is the layout that was written.
pub fn draw_tuning(tuning: &Tuning, run: &Run, file: &str) -> String {
    html::render(&crate::document::tuning::compose(tuning, run, file))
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

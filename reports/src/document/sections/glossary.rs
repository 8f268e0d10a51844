//! What the names in a report mean, for a reader who meets them for the first time.

use super::layouts::examples;
use super::shared::case_cell;
use crate::document::{Cell, Table};
use crate::run::{Case, Run};
use crate::study::{layouts, sweep};
use crate::words::counted;

/// Of each kind of name. A long sweep of solvers is explained by its first few.
const MOST_NAMES: usize = 4;

pub(in crate::document) fn glossary(run: &Run) -> Option<Table> {
    let layout = |case: &Case| {
        let name = &case.summary.layout;
        let about = layouts::about(&run.info, name)?;
        Some(vec![case_cell(name, case), Cell::text(about)])
    };
    let mut rows: Vec<_> = examples(run).into_iter().filter_map(layout).collect();
    let ran = || run.cases.iter().filter(|case| case.summary.status.ran());
    let mut explain = |names: Vec<&String>, most, about: fn(&str) -> Option<String>| {
        let row =
            |names: Vec<&String>| Some(vec![Cell::text(names[0]), Cell::text(about(names[0])?)]);
        rows.extend(
            sweep::group(names, |name| *name)
                .into_iter()
                .filter_map(row)
                .take(most),
        );
    };
    explain(
        ran().map(|case| &case.summary.solver).collect(),
        MOST_NAMES,
        solver,
    );
    // A peer's widths and phases are its own.
    let own = || ran().filter(|case| !sweep::is_peer(case));
    explain(
        own().map(|case| &case.summary.simd).collect(),
        MOST_NAMES,
        simd,
    );
    explain(
        own().flat_map(|case| &case.phases).collect(),
        usize::MAX,
        phase,
    );
    (!rows.is_empty()).then(|| Table::new("", ["name", "meaning"], rows))
}

fn solver(name: &str) -> Option<String> {
    let count = |number: &str, noun| Some(counted(number.parse().ok()?, noun));
    match name.split(':').collect::<Vec<_>>()[..] {
        ["soft", substeps] => Some(format!(
            "A solver setting. Contacts act as stiff, damped springs, and a step has {}.",
            count(substeps, "substep")?
        )),
        ["impulse", velocity, position] => Some(format!(
            "A solver setting. Sequential impulses, with {} on velocities and {} on positions in a step.",
            count(velocity, "iteration")?,
            count(position, "iteration")?
        )),
        _ => None,
    }
}

fn simd(name: &str) -> Option<String> {
    let about = match name {
        "scalar" => "No vector instructions: one number at a time.",
        "sse2" => "x86 vector instructions that work on 4 numbers at once.",
        "avx2" => "x86 vector instructions that work on 8 numbers at once.",
        "neon" => "Arm vector instructions that work on 4 numbers at once.",
        _ => return None,
    };
    Some(format!("A SIMD width. {about}"))
}

fn phase(name: &str) -> Option<String> {
    let does = match name {
        "bounds" => "puts a box around each body that moved, and sweeps fast bodies",
        "pairs" => "finds the shapes that begin to touch: the broad phase",
        "collide" => "works out where each pair touches: the narrow phase",
        "solve" => "finds the impulses that keep bodies apart and joints together",
        "integrate" => "applies gravity and forces, and moves the bodies",
        "sleep" => "puts groups of bodies that lie still to sleep",
        _ => return None,
    };
    Some(format!("The phase of a step that {does}."))
}

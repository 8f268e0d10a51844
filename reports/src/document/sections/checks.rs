//! How the scenario's checks went.

use crate::document::{Cell, Table};
use crate::findings::Tone;
use crate::findings::health::excess;
use crate::study::{Study, sweep};
use crate::words::{self, check_bounds, check_name, check_value};

/// A row for each check, with its worst value over the cases of one engine.
pub(super) fn table(study: &Study) -> Option<Table> {
    let results = study
        .cases
        .iter()
        .flat_map(|case| case.checks.iter().map(move |check| (*case, check)));
    let several_engines = study.has_several_engines();
    let mut kinds = sweep::group(results, |(case, check)| {
        (
            check_name(check),
            &check.when,
            check_bounds(check),
            &case.summary.engine,
        )
    });
    kinds.sort_by_key(|results| results.iter().all(|(_, check)| check.passed));
    let rows = kinds.iter().filter_map(|results| {
        let (case, worst) = results.iter().max_by(|a, b| {
            b.1.passed
                .cmp(&a.1.passed)
                .then(excess(a.1).total_cmp(&excess(b.1)))
        })?;
        let outcome = match results.iter().filter(|(_, check)| !check.passed).count() {
            0 => Cell::text("passed").toned(Tone::Good),
            failed if failed == results.len() => Cell::text("failed").toned(Tone::Bad),
            failed => {
                Cell::text(format!("failed in {failed} of {}", results.len())).toned(Tone::Bad)
            }
        };
        Some(vec![
            Cell::text(check_name(worst)),
            Cell::text(if several_engines {
                case.summary.engine.as_str()
            } else {
                ""
            }),
            outcome,
            Cell::number(check_value(worst)),
            Cell::text(check_bounds(worst)),
            Cell::text(worst.when.as_str()),
            Cell::text(if worst.passed { "" } else { &worst.member }),
            Cell::number(worst.first_failed.map(words::count).unwrap_or_default()),
            Cell::text(&worst.first_member),
        ])
    });
    let header = [
        "check",
        "engine",
        "result",
        "value",
        "must be",
        "when",
        "worst member",
        "first failed at step",
        "first to fail",
    ];
    let caption =
        "Each check with its value nearest to failing, in metres, kilograms, seconds and radians.";
    (!kinds.is_empty()).then(|| Table::new(caption, header, rows.collect()))
}

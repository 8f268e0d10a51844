//! The verdicts for a terminal and for other tools. They come by feature, then scene, then engine.

use std::path::Path;

use itertools::Itertools;
use physlab_reports::export::escape_markdown;
use serde_json::{Value, json};

use super::verdict::{Status, Verdict};
use crate::base::terminal::{Colour, plain};
use crate::base::text::{columns, groups, markdown_table};
use crate::output::junit::{self, Outcome, Test};

/// Whether a verdict belongs under a heading.
type Belongs = fn(&Verdict) -> bool;

const FAILURES: [(&str, Belongs); 3] = [
    ("Failed", |verdict| verdict.counts()),
    ("Failed, and accepted", |verdict| {
        verdict.is_accepted && !verdict.is_unsolved()
    }),
    (
        "Failed, but unsolved: physlab, Box2D and Rapier all fail these",
        |verdict| verdict.is_unsolved(),
    ),
];

fn engines<'a>(verdicts: &'a [Verdict]) -> Vec<&'a str> {
    let first_scene = verdicts
        .iter()
        .take_while(|verdict| verdict.scene == verdicts[0].scene);
    first_scene.map(Verdict::engine).collect()
}

/// How many of some scenes an engine passed. The unsolved ones are left out.
fn cell(verdicts: &[Verdict], engine: &str, paint: fn(Colour, &str) -> String) -> String {
    let own = || {
        verdicts
            .iter()
            .filter(|verdict| verdict.engine() == engine && !verdict.is_unsolved())
    };
    let count = |status: Status| own().filter(|verdict| verdict.status == status).count();
    let failure = if own().any(Verdict::counts) {
        Colour::Red
    } else {
        Colour::Yellow
    };
    let parts = [
        (Status::Ok, Some(Colour::Green)),
        (Status::Failed, Some(failure)),
        (Status::Unsupported, None),
    ];
    let shown = parts
        .into_iter()
        .filter(|(status, _)| count(*status) > 0)
        .map(|(status, colour)| {
            let text = format!("{} {}", count(status), status.name());
            colour.map_or_else(|| text.clone(), |colour| paint(colour, &text))
        });
    shown.collect::<Vec<_>>().join(", ")
}

/// A heading, a row for each feature, and the totals.
fn table(verdicts: &[Verdict], paint: fn(Colour, &str) -> String) -> Vec<Vec<String>> {
    let engines = engines(verdicts);
    let row = |title: &str, cell: &dyn Fn(&str) -> String| {
        let cells = engines.iter().map(|engine| cell(engine));
        std::iter::once(title.to_owned()).chain(cells).collect()
    };
    let mut rows = vec![row("feature", &|engine| paint(Colour::Bold, engine))];
    for of_feature in verdicts.chunk_by(|a, b| a.scene.feature == b.scene.feature) {
        rows.push(row(of_feature[0].scene.feature, &|engine| {
            cell(of_feature, engine, paint)
        }));
    }
    rows.push(row("all", &|engine| cell(verdicts, engine, paint)));
    rows
}

/// Each heading that has failures, with them.
fn failures<'a>(
    verdicts: &'a [Verdict],
) -> impl Iterator<Item = (&'static str, Vec<&'a Verdict<'a>>)> {
    FAILURES.into_iter().filter_map(|(heading, belongs)| {
        let failed = verdicts
            .iter()
            .filter(|verdict| verdict.status == Status::Failed && belongs(verdict));
        Some((heading, failed.collect::<Vec<_>>())).filter(|(_, failed)| !failed.is_empty())
    })
}

fn title(verdict: &Verdict) -> String {
    format!(
        "{} ({}) on {}",
        verdict.scene.name,
        verdict.scene.feature,
        verdict.engine()
    )
}

/// A failure on one line.
pub fn line(verdict: &Verdict) -> String {
    format!("{}: {}", title(verdict), verdict.faults().join("; "))
}

/// Each engine's reasons for not playing, with the scenes that each one kept it from.
fn unsupported(verdicts: &[Verdict]) -> Vec<String> {
    let skipped = verdicts
        .iter()
        .filter(|verdict| verdict.status == Status::Unsupported);
    let scenes = groups(skipped.map(|it| ((it.engine(), &it.reason), it.scene.name)));
    let lines = scenes.iter().sorted();
    lines
        .map(|((engine, why), names)| format!("{engine}, {}: {why}", names.join(", ")))
        .collect()
}

pub fn text(verdicts: &[Verdict]) -> String {
    let mut text = columns(&table(verdicts, Colour::paint));
    let reasons = unsupported(verdicts);
    if !reasons.is_empty() {
        text += "\nUnsupported:\n";
        text.extend(
            reasons
                .iter()
                .map(|reason| format!("  {}\n", plain(reason))),
        );
    }
    for (heading, failed) in failures(verdicts) {
        text += &format!("\n{heading}:\n");
        for verdict in failed {
            text += &format!(
                "  {}: {}\n",
                Colour::Bold.paint(&title(verdict)),
                verdict.case.file.about()
            );
            text.extend(
                verdict
                    .faults()
                    .iter()
                    .map(|fault| format!("      {}\n", plain(fault))),
            );
        }
    }
    text
}

pub fn markdown(verdicts: &[Verdict]) -> String {
    let mut text = markdown_table(table(verdicts, |_, text| escape_markdown(text)));
    let failures = failures(verdicts)
        .map(|(heading, failed)| (heading, failed.into_iter().map(line).collect()));
    for (heading, lines) in failures.chain([("Unsupported", unsupported(verdicts))]) {
        if !lines.is_empty() {
            text += &format!("\n**{heading}**\n\n");
            text.extend(
                lines
                    .iter()
                    .map(|line| format!("- {}\n", escape_markdown(line))),
            );
        }
    }
    text
}

pub fn json(verdicts: &[Verdict], report: Option<&Path>) -> Value {
    let case = |verdict: &Verdict| {
        json!({
            "name": verdict.scene.name,
            "feature": verdict.scene.feature,
            "engine": verdict.engine(),
            "status": verdict.status.name(),
            "about": verdict.case.file.about(),
            "unsolved": verdict.scene.is_unsolved,
            "accepted": verdict.is_accepted,
            "reason": verdict.reason,
            "failed_checks": verdict.failed_checks.iter().map(crate::output::json::check).collect::<Vec<_>>(),
        })
    };
    json!({
        "passed": !verdicts.iter().any(Verdict::counts),
        "report": report.map(Path::to_string_lossy),
        "cases": verdicts.iter().map(case).collect::<Vec<_>>(),
    })
}

/// A failure that does not count is `skipped`.
pub fn junit(verdicts: &[Verdict]) -> String {
    let tests = verdicts.iter().map(|verdict| {
        let message = verdict.faults().join("; ");
        let skipped = |why| Outcome::Skipped(format!("{why}: {message}"));
        Test {
            engine: verdict.engine(),
            class: verdict.scene.feature,
            name: verdict.scene.name.to_owned(),
            outcome: match verdict.status {
                Status::Ok => Outcome::Passed,
                Status::Unsupported => skipped("unsupported"),
                Status::Failed if verdict.is_unsolved() => skipped("unsolved"),
                Status::Failed if verdict.is_accepted => skipped("accepted"),
                Status::Failed => Outcome::Failed {
                    message,
                    about: verdict.case.file.about().to_owned(),
                },
            },
        }
    });
    junit::suites("physlab conform", &tests.collect_vec())
}

//! What `compare` and `ab` share: the gate's flags, and the telling of its verdict.

use std::path::{Path, PathBuf};

use clap::builder::PossibleValuesParser;
use clap::{Args, ValueEnum};
use physlab_reports::compare::{CaseComparison, Comparison, Gate, Options, Verdict};
use physlab_reports::{Run, export};
use serde_json::{Value, json};

use super::exports::{Exports, TrackerArgs};
use crate::base::error::{Error, Exit};
use crate::base::terminal::{self, Colour, Terminal, plain};
use crate::base::text::columns;
use crate::plan::values;

#[derive(Debug, Args)]
#[command(next_help_heading = "Gate")]
pub struct GateArgs {
    /// What may fail the gate; `default` is all but time [default: `default` for compare, `all` for ab]
    #[arg(long, value_delimiter = ',', ignore_case = true, value_parser = gate_names())]
    gate: Vec<String>,
    /// The growth that is let through, in percent
    #[arg(long, value_name = "PERCENT", default_value = "5", value_parser = values::percent)]
    threshold: f64,
    /// What a gated cost does when it is too noisy to tell
    #[arg(long, value_enum, ignore_case = true, default_value = "warn")]
    inconclusive: Inconclusive,
    /// Let the changes of this case, or of every case of this scenario, through; may be repeated
    #[arg(long, value_name = "CASE")]
    accept: Vec<String>,
    /// Write the verdicts as Markdown; `-` is standard output
    #[arg(long, value_name = "FILE", help_heading = "Exports")]
    markdown: Option<PathBuf>,
    /// Write the verdicts as JUnit XML
    #[arg(long, value_name = "FILE", help_heading = "Exports")]
    junit: Option<PathBuf>,
    #[command(flatten)]
    trackers: TrackerArgs,
}

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
enum Inconclusive {
    Warn,
    Fail,
}

fn gate_names() -> PossibleValuesParser {
    PossibleValuesParser::new(
        Gate::ALL
            .iter()
            .map(|gate| gate.name())
            .chain(["default", "all"]),
    )
}

impl GateArgs {
    /// The rules, with the gates called `unless_given` if there was no `--gate`.
    pub fn options(&self, unless_given: &str) -> Options {
        let named = |word: &str| match &self.gate[..] {
            [] => word == unless_given,
            names => names.iter().any(|name| name.eq_ignore_ascii_case(word)),
        };
        let mut options = Options::default();
        options.gates.retain(|_| named("default"));
        options.gates.extend(
            Gate::ALL
                .iter()
                .filter(|gate| named(gate.name()) || named("all")),
        );
        options.threshold = self.threshold;
        options.inconclusive_fails = self.inconclusive == Inconclusive::Fail;
        options.accept.clone_from(&self.accept);
        options
    }

    /// The exports asked for, none of which may replace a file of the runs in these folders.
    pub fn exports(&self, runs: &[&Path], terminal: Terminal) -> Result<Exports<4>, Error> {
        let [bencher, github] = self.trackers.paths();
        Exports::new(
            [self.markdown.clone(), self.junit.clone(), bencher, github],
            runs,
            terminal,
        )
    }
}

/// Shows the verdicts and writes the exports.
pub fn conclude(
    comparison: &Comparison,
    new: &Run,
    exports: &Exports<4>,
    terminal: Terminal,
) -> Result<Exit, Error> {
    comparison.warnings.iter().for_each(terminal::warn);
    if !exports.take_stdout() {
        terminal.result(|| text(comparison), || to_json(comparison))?;
    }
    if terminal.quiet || exports.take_stdout() {
        for case in &comparison.cases {
            for finding in case.findings.iter().filter(|finding| finding.fails) {
                terminal::error(format!("{}: {}", case.id, finding.in_full()));
            }
        }
    }
    exports.write([
        &|| export::markdown(comparison),
        &|| export::junit(comparison),
        &|| export::bencher(new),
        &|| export::github_action_benchmark(new),
    ])?;
    Ok(
        if comparison.cases.iter().any(CaseComparison::lacks_baseline) {
            Exit::Machine
        } else if comparison.fails() {
            Exit::Failed
        } else {
            Exit::Held
        },
    )
}

fn text(comparison: &Comparison) -> String {
    let row = |case: &CaseComparison| {
        let [id, base, new, change, interval, verdict, gate] = case.cells();
        let verdict = match case.verdict {
            Verdict::Faster => Colour::Green.paint(&verdict),
            Verdict::Slower | Verdict::Missing => Colour::Red.paint(&verdict),
            Verdict::TooNoisy => Colour::Yellow.paint(&verdict),
            _ => verdict,
        };
        let gate = if case.fails() {
            Colour::Red.paint(&gate)
        } else {
            gate
        };
        vec![plain(&id), base, new, change, interval, verdict, gate]
    };
    let mut rows = vec![CaseComparison::HEADINGS.map(String::from).to_vec()];
    rows.extend(comparison.cases.iter().map(row));
    let mut text = columns(&rows);

    for case in comparison
        .cases
        .iter()
        .filter(|case| !case.findings.is_empty())
    {
        text += &format!("\n{}\n", Colour::Bold.paint(&plain(&case.id)));
        for finding in &case.findings {
            let label = if finding.fails {
                Colour::Red.paint("fails")
            } else {
                "note".to_owned()
            };
            text += &format!("  {label}: {}\n", plain(&finding.text));
            text.extend((finding.detail.iter()).map(|detail| format!("    {}\n", plain(detail))));
        }
    }
    text += &format!("\n{}\n{}\n", comparison.rules(), comparison.headline());
    if (comparison.cases.iter()).any(|case| case.fails() && !case.broke_off()) {
        text += "If a change is intended, let it through with `--accept CASE`.\n";
    }
    text
}

fn to_json(comparison: &Comparison) -> Value {
    let case = |case: &CaseComparison| {
        let findings = case.findings.iter().map(|finding| {
            let gate = finding.gate.map(Gate::name);
            json!({ "gate": gate, "text": finding.text, "detail": finding.detail, "fails": finding.fails })
        });
        json!({
            "case": case.id,
            "verdict": case.verdict.name(),
            "passed": !case.fails(),
            "accepted": case.accepted,
            "unit": case.unit.name(),
            "base": case.cost.map(|cost| cost.base),
            "new": case.cost.map(|cost| cost.new),
            "ratio": case.cost.map(|cost| cost.ratio.value),
            "ratio_low": case.cost.map(|cost| cost.ratio.low),
            "ratio_high": case.cost.map(|cost| cost.ratio.high),
            "detectable": case.cost.map(|cost| cost.ratio.reach()),
            "findings": findings.collect::<Vec<_>>(),
        })
    };
    json!({
        "passed": !comparison.fails(),
        "confidence": comparison.confidence,
        "warnings": comparison.warnings,
        "cases": comparison.cases.iter().map(case).collect::<Vec<_>>(),
    })
}

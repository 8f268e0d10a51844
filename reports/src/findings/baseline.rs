//! What changed since the baseline.

use super::{Finding, Tone};
use crate::compare::{CaseComparison, CompareError, Comparison, Verdict};
use crate::study::sweep;
use crate::table::Unit;
use crate::words::{self, counted, list};

pub(crate) fn refused(error: &CompareError) -> Finding {
    Finding::new(
        Tone::Caution,
        "The baseline cannot be compared.",
        format!("The reason: {error}."),
    )
}

pub(crate) fn tone_of(case: &CaseComparison) -> Tone {
    match case.verdict {
        _ if case.fails() => Tone::Bad,
        Verdict::Slower | Verdict::TooNoisy | Verdict::Missing => Tone::Caution,
        Verdict::Faster => Tone::Good,
        _ => Tone::Plain,
    }
}

/// The verdict, in words that do not make instructions sound like time.
pub(crate) fn verdict_of(case: &CaseComparison) -> &'static str {
    match (case.verdict, case.unit) {
        (Verdict::Faster, Unit::Instructions) => "cheaper",
        (Verdict::Slower, Unit::Instructions) => "dearer",
        (verdict, _) => verdict.name(),
    }
}

pub(super) fn findings(comparison: &Comparison) -> Vec<Finding> {
    let cases = &comparison.cases;
    let verdicts = sweep::group(cases, |case| verdict_of(case));
    let counts = verdicts
        .iter()
        .map(|cases| format!("{} {}", cases.len(), verdict_of(cases[0])));
    let tone = cases
        .iter()
        .map(tone_of)
        .min()
        .unwrap_or_default()
        .clamp(Tone::Caution, Tone::Good);
    let headline = format!("Against the baseline: {}.", list(counts, 9));

    let mut detail = String::new();
    let moved = cases
        .iter()
        .filter(|case| matches!(case.verdict, Verdict::Faster | Verdict::Slower));
    let mut moved: Vec<(&str, f64)> = moved
        .filter_map(|case| Some((case.id.as_str(), case.cost?.ratio.value)))
        .collect();
    moved.sort_by(|a, b| b.1.ln().abs().total_cmp(&a.1.ln().abs()));
    if !moved.is_empty() {
        let changes = moved
            .iter()
            .map(|(id, ratio)| format!("{id} ({})", words::change(*ratio)));
        detail += &format!("The cost changed in {}. ", list(changes, 3));
    }
    if !comparison.sensitivity().is_empty() {
        detail += &format!("{} ", comparison.sensitivity().trim_start());
    }
    for warning in &comparison.warnings {
        detail += &format!("Note that {warning}. ");
    }
    let mut findings = vec![Finding::new(tone, headline, detail)];

    let failing: Vec<&CaseComparison> = cases.iter().filter(|case| case.fails()).collect();
    if !failing.is_empty() {
        let reasons = failing.iter().take(4).map(|case| {
            let texts = case
                .findings
                .iter()
                .filter(|finding| finding.fails)
                .map(|finding| finding.text.as_str());
            format!("{}: {}. ", case.id, texts.collect::<Vec<_>>().join("; "))
        });
        let rest = if failing.len() > 4 {
            "Each scenario's table has the rest."
        } else {
            ""
        };
        let headline = format!("{} regressed.", counted(failing.len(), "case"));
        findings.insert(
            0,
            Finding::new(Tone::Bad, headline, reasons.collect::<String>() + rest),
        );
    }
    findings
}

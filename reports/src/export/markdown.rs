//! Markdown for a pull request or a job summary.

use super::visible;
use crate::compare::{CaseComparison, Comparison, Verdict};

/// A GitHub comment holds 65,536 characters; each of the two lists stays well under half of that.
const LIST_BYTES: usize = 24_000;

/// The comparison as GitHub-flavoured Markdown, failures first, short enough for a comment.
pub fn markdown(comparison: &Comparison) -> String {
    let mut cases: Vec<&CaseComparison> = comparison.cases.iter().collect();
    cases.sort_by_key(|case| {
        (
            !case.fails(),
            matches!(case.verdict, Verdict::Unchanged | Verdict::WithinThreshold),
        )
    });

    let warnings = comparison
        .warnings
        .iter()
        .map(|text| format!("- **Warning:** {}\n", escape(text)));
    let findings = cases.iter().flat_map(|case| {
        case.findings.iter().map(|finding| {
            let mark = if finding.fails {
                "**Fails:** "
            } else {
                "Note: "
            };
            format!(
                "- {mark}{}: {}\n",
                escape(&case.id),
                escape(&finding.in_full())
            )
        })
    });
    let rows = cases.iter().map(|case| {
        let mut cells = case.cells();
        cells[0] = escape(&case.id);
        format!("| {} |\n", cells.join(" | "))
    });
    let parts = [
        format!(
            "## physlab\n\n**{}** {}\n",
            comparison.headline(),
            comparison.rules()
        ),
        clipped(warnings.chain(findings), "findings"),
        format!(
            "| {} |\n|---|--:|--:|--:|--:|---|---|\n{}",
            CaseComparison::HEADINGS.join(" | "),
            clipped(rows, "cases")
        ),
    ];
    parts
        .into_iter()
        .filter(|part| !part.is_empty())
        .collect::<Vec<_>>()
        .join("\n")
}

fn clipped(mut lines: impl Iterator<Item = String>, noun: &str) -> String {
    let mut text = String::new();
    while let Some(line) = lines.next() {
        if text.len() + line.len() > LIST_BYTES {
            return format!("{text}\n{} more {noun} are left out.\n", 1 + lines.count());
        }
        text += &line;
    }
    text
}

/// Text that stays text on a line or in a cell.
pub fn escape(text: &str) -> String {
    let mut escaped = String::new();
    for c in visible(text) {
        match c {
            '&' => escaped += "&amp;",
            '<' => escaped += "&lt;",
            '>' => escaped += "&gt;",
            // GitHub makes links of mentions and issue numbers even when they are escaped.
            '@' | '#' => escaped.extend([c, '\u{200b}']),
            '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '~' | '$' | '!' => escaped.extend(['\\', c]),
            _ => escaped.push(c),
        }
    }
    // Nor does a backslash keep an address from becoming one.
    escaped
        .replace("://", ":\u{200b}//")
        .replace("www.", "www\u{200b}.")
}

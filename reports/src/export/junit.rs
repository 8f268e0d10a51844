//! JUnit XML: one test for each case.

use super::visible;
use crate::compare::{CaseComparison, Comparison, Finding, Verdict};
use crate::table::Status;
use crate::words;

/// The comparison as a JUnit report. A case that passes without having been compared is `skipped`.
pub fn junit(comparison: &Comparison) -> String {
    let cases = &comparison.cases;
    let counts = format!(
        r#"tests="{}" failures="{}" errors="0""#,
        cases.len(),
        cases.iter().filter(|case| case.fails()).count(),
    );
    // Jenkins's schema allows this count on a suite, but not on the list of suites.
    let skipped = cases.iter().filter(|case| is_skipped(case)).count();
    let tests: String = cases.iter().map(test).collect();
    let warnings = lines(comparison.warnings.iter());
    format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n\
         <testsuites name=\"physlab\" {counts}>\n  \
         <testsuite name=\"physlab\" {counts} skipped=\"{skipped}\">\n\
         {tests}    <system-err>{warnings}</system-err>\n  \
         </testsuite>\n\
         </testsuites>\n"
    )
}

fn is_skipped(case: &CaseComparison) -> bool {
    let in_one_run = matches!(case.verdict, Verdict::New | Verdict::Missing);
    !case.fails() && (in_one_run || case.status == Some(Status::Skipped))
}

fn test(case: &CaseComparison) -> String {
    let [id, base, new, change, interval, verdict, _] = case.cells();
    let details = lines(case.findings.iter().map(Finding::in_full));
    let outcome = match case.findings.iter().find(|finding| finding.fails) {
        Some(first) => format!(
            "      <failure type=\"{}\" message=\"{}\">{details}</failure>\n",
            first.gate.map_or("case", |gate| gate.name()),
            escape(&first.text),
        ),
        None if is_skipped(case) => format!("      <skipped message=\"{verdict}\"/>\n"),
        None => String::new(),
    };
    let cost = match case.cost {
        Some(_) => format!("{verdict}: {base} to {new}, {change} ({interval})"),
        None => verdict,
    };
    format!(
        "    <testcase classname=\"physlab\" name=\"{}\" time=\"0\">\n\
         {outcome}      <system-out>{cost}\n{details}</system-out>\n    \
         </testcase>\n",
        escape(&id),
    )
}

fn lines(texts: impl Iterator<Item = impl AsRef<str>>) -> String {
    texts.map(|text| escape(text.as_ref()) + "\n").collect()
}

/// Text for an element or an attribute.
pub fn escape(text: &str) -> String {
    words::escape_markup(&String::from_iter(visible(text)))
}

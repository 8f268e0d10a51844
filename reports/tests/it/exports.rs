//! The formats that other tools read.

use physlab_reports::compare::{Comparison, Options, compare};
use physlab_reports::{Status, export};
use serde_json::{Value, json};

use crate::samples::{assert_says, case, emulated, run};

const AWKWARD: &str = "<b>|a&\"b\"]]> *x* @team\n\u{1b}[31m";

/// One case that fails, one that passes and one that is new.
fn comparison() -> Comparison {
    let base = run(vec![case("calm", 1024.0), case(AWKWARD, 1024.0)]);
    let mut new = run(vec![
        case("calm", 512.0),
        case(AWKWARD, 1024.0),
        case("added", 1.0),
    ]);
    new.cases[1].summary.bytes = Some(200_000);
    compare(&base, &new, &Options::default()).unwrap()
}

#[test]
fn junit_is_well_formed_and_counts_its_failures() {
    let text = export::junit(&comparison());
    let document = roxmltree::Document::parse(&text).unwrap();
    let all = |tag| {
        document
            .descendants()
            .filter(|node| node.has_tag_name(tag))
            .collect::<Vec<_>>()
    };
    let counts =
        ["tests", "failures", "skipped"].map(|name| all("testsuite")[0].attribute(name).unwrap());
    assert_eq!(counts, ["3", "1", "1"]);
    assert_eq!(all("testsuites")[0].attribute("skipped"), None);
    assert_eq!(
        ["testcase", "failure", "skipped"].map(|tag| all(tag).len()),
        [3, 1, 1]
    );
    let failure = all("failure")[0];
    assert_eq!(failure.attribute("type"), Some("memory"));
    assert_eq!(
        failure.parent().unwrap().attribute("name"),
        Some(r#"<b>|a&"b"]]> *x* @team\n\u{1b}[31m"#)
    );
}

#[test]
fn markdown_puts_failures_first_and_keeps_text_as_text() {
    let text = export::markdown(&comparison());
    assert_says(&text, "The gate fails on 1 of 3 cases.");
    assert_says(&text, "| calm | 1.02 µs | 512 ns | −50.0% |");
    let rows: Vec<&str> = text.lines().filter(|line| line.starts_with('|')).collect();
    assert!(rows.len() == 5 && rows[2].ends_with("| FAIL |"));
    assert!(
        rows.iter()
            .all(|row| row.replace("\\|", "").matches('|').count() == 8)
    );
    assert!(
        ["<b>", "*x*", "@team", "\u{1b}"]
            .iter()
            .all(|markup| !text.contains(markup))
    );
}

#[test]
fn markdown_of_a_wide_sweep_fits_a_comment() {
    let base = run((0..1500)
        .map(|index| emulated(&format!("scene/{index}"), 1.0))
        .collect());
    let new = run(base.cases[..1].to_vec());
    let text = export::markdown(&compare(&base, &new, &Options::default()).unwrap());
    assert!(text.len() < 65_536);
    assert_says(&text, "more cases are left out");
}

#[test]
fn trackers_get_each_cost_in_its_own_unit() {
    let mut run = run(vec![
        case("host", 1024.0),
        emulated("chip", 40_000.0),
        case("skipped", 1.0),
    ]);
    run.cases[2].summary.status = Status::Skipped;
    let parse = |text: String| serde_json::from_str::<Value>(&text).unwrap();
    let expected = json!({
        "host": { "latency": { "value": 1024.0, "lower_value": 1017.0, "upper_value": 1031.0 } },
        "chip": { "instructions": { "value": 40_000.0, "lower_value": 40_000.0, "upper_value": 40_000.0 } },
    });
    assert_eq!(parse(export::bencher(&run)), expected);
    let expected = json!([
        { "name": "host", "unit": "ns", "value": 1024.0, "range": "± 7.0" },
        { "name": "chip", "unit": "instructions", "value": 40_000.0, "range": "± 0.0" },
    ]);
    assert_eq!(parse(export::github_action_benchmark(&run)), expected);
}

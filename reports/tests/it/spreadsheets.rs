//! Tables that went through a spreadsheet, or lost their end.

use std::fs;

use physlab_reports::Run;
use tempfile::TempDir;

use crate::samples::{TABLES, assert_says, edit, refusal, saved, two_cases};

type Rows = Vec<Vec<String>>;

fn join(rows: &Rows, delimiter: &str, end: &str) -> String {
    rows.iter().map(|row| row.join(delimiter) + end).collect()
}

fn map_cells(rows: Rows, change: impl Fn(&str) -> String) -> Rows {
    rows.iter()
        .map(|row| row.iter().map(|cell| change(cell)).collect())
        .collect()
}

fn decimal_commas(rows: Rows) -> Rows {
    map_cells(rows, |cell| cell.replace('.', ","))
}

fn quoted(rows: Rows) -> Rows {
    map_cells(rows, |cell| format!("\"{cell}\""))
}

/// The sample run, with every table saved again by `save`.
fn resaved(save: impl Fn(Rows) -> Vec<u8>) -> TempDir {
    let folder = saved(&two_cases());
    for path in TABLES.map(|table| folder.path().join(table)) {
        let text = fs::read_to_string(&path).unwrap();
        let rows = text
            .lines()
            .map(|line| line.split(',').map(String::from).collect());
        fs::write(&path, save(rows.collect())).unwrap();
    }
    folder
}

#[test]
fn every_way_of_saving_gives_the_same_run() {
    type Save = fn(Rows) -> String;
    let ways: [(&str, Save); 15] = [
        ("semicolons", |rows| join(&rows, ";", "\n")),
        ("tabs", |rows| join(&rows, "\t", "\n")),
        ("decimal commas", |rows| {
            join(&decimal_commas(rows), ";", "\r\n")
        }),
        ("quoted decimal commas", |rows| {
            join(&quoted(decimal_commas(rows)), ",", "\n")
        }),
        ("byte-order mark", |rows| {
            format!("\u{feff}{}", join(&quoted(rows), ",", "\r\n"))
        }),
        ("carriage returns", |rows| join(&rows, ",", "\r")),
        ("no final line break", |rows| {
            join(&rows, ",", "\n").trim_end().to_owned()
        }),
        ("padding", |rows| join(&rows, " , ", "\n")),
        ("blank rows", |rows| join(&rows, ",", "\n\n,,,\n")),
        ("titles", |rows| {
            format!("sep=;\nMy results\n\n{}", join(&rows, ";", "\n"))
        }),
        ("extra columns", |rows| join(&rows, ",", ",mine,\n")),
        ("reordered columns", |mut rows| {
            rows.iter_mut().for_each(|row| row.reverse());
            join(&rows, ",", "\n")
        }),
        ("sorted rows", |mut rows| {
            rows[1..].reverse();
            join(&rows, ",", "\n")
        }),
        ("capitals", |mut rows| {
            rows[0]
                .iter_mut()
                .for_each(|name| *name = name.to_uppercase().replace('_', " "));
            join(&rows, ",", "\n").replace("true", "TRUE")
        }),
        ("thousands", |rows| {
            let text = join(&decimal_commas(rows), ";", "\n");
            text.replace("100000", "100.000,0")
                .replace("1000,5", "1\u{a0}000,5")
        }),
    ];
    for (way, save) in ways {
        let read = Run::read(resaved(|rows| save(rows).into_bytes()).path());
        assert_eq!(
            read.map_err(|error| error.to_string()),
            Ok(two_cases()),
            "{way}"
        );
    }
}

#[test]
fn utf16_gives_the_same_run() {
    for bytes in [u16::to_le_bytes, u16::to_be_bytes] {
        let text = |rows| format!("\u{feff}{}", join(&rows, "\t", "\r\n"));
        let folder = resaved(|rows| text(rows).encode_utf16().flat_map(bytes).collect());
        assert_eq!(Run::read(folder.path()).unwrap(), two_cases());
    }
}

#[test]
fn utf16_without_its_mark_is_refused_with_the_remedy() {
    let text = |rows| join(&rows, "\t", "\r\n");
    let folder = resaved(|rows| {
        text(rows)
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect()
    });
    let error = Run::read(folder.path()).unwrap_err().to_string();
    assert!(error.ends_with("save it as UTF-8"), "{error}");
}

#[test]
fn what_is_ambiguous_or_wrong_is_named_with_its_place() {
    let refused = |table: &str, change: fn(&str) -> String, words: &[&str]| {
        let folder = saved(&two_cases());
        edit(&folder.path().join(table), change);
        words
            .iter()
            .for_each(|words| assert_says(&refusal(folder.path()), words));
    };
    refused(
        "samples.csv",
        |text| text.replace(',', ";").replace("2030", "2.030"),
        &["samples.csv:2:3", "`step_mean`", "`2.030` is ambiguous"],
    );
    refused(
        "steps.csv",
        |text| {
            text.replace(',', ";")
                .replacen("1000.5", "1000,5", 1)
                .replace('\n', "\r\n\r\n")
        },
        &["steps.csv:3:", "ambiguous", "`1000,5`", "`0.04`"],
    );
    refused(
        "checks.csv",
        |text| text.replace('.', ","),
        &["checks.csv:2:", "decimal comma"],
    );
    refused(
        "summary.csv",
        |text| text.replace(",ok,", ",fine,"),
        &["`status`", "found `fine`"],
    );
    refused(
        "summary.csv",
        |text| text.replace(",211,", ",21.5,"),
        &["`bodies`", "whole number"],
    );
    refused(
        "summary.csv",
        |text| text.replace("pyramid/aos", "pyramid/soa"),
        &["two rows"],
    );
    refused(
        "summary.csv",
        |text| text.replacen(",bytes,", ",b,", 1),
        &["`bytes` is gone"],
    );
    refused(
        "events.csv",
        |text| text.replace('\n', ",step\n"),
        &["two columns are called `step`"],
    );
    refused(
        "events.csv",
        |text| text.replace("aos", "heap"),
        &["no case `pyramid/heap`"],
    );
    refused(
        "events.csv",
        |text| format!("{text}pyramid/soa,4,,,\n"),
        &["3 rows", "2 were written"],
    );
}

#[test]
fn a_file_cut_off_anywhere_is_an_error() {
    let mut run = two_cases();
    run.cases[1].summary.note = "two\nlines".to_owned();
    let folder = saved(&run);
    for name in TABLES.into_iter().chain(["run.json"]) {
        let path = folder.path().join(name);
        let whole = fs::read(&path).unwrap();
        // Without its last byte, the line break, a file is still whole.
        let lengths =
            (0..whole.len() - 1).filter(|length| length % 7 == 0 || length + 80 > whole.len());
        for length in lengths {
            fs::write(&path, &whole[..length]).unwrap();
            assert_says(&refusal(folder.path()), name);
        }
        fs::write(&path, whole).unwrap();
    }
    edit(&folder.path().join("samples.csv"), |text| {
        text[..text.len() - 3].to_owned()
    });
    assert_says(&refusal(folder.path()), "samples.csv is cut off");
}

#[test]
fn a_cost_that_is_not_finite_is_refused_by_name() {
    for (table, column) in [
        ("summary.csv", "step_median"),
        ("summary.csv", "step_low"),
        ("summary.csv", "step_high"),
        ("summary.csv", "step_p99"),
        ("summary.csv", "step_max"),
        ("samples.csv", "step_mean"),
        ("steps.csv", "time"),
        ("steps.csv", "solve"),
    ] {
        for value in ["NaN", "inf", "-inf", "1e999"] {
            let folder = resaved(|mut rows| {
                if let Some(at) = rows[0].iter().position(|name| name == column) {
                    rows[1][at] = value.to_owned();
                }
                join(&rows, ",", "\n").into_bytes()
            });
            let said = refusal(folder.path());
            assert_says(&said, &format!("{table}:2:"));
            assert_says(
                &said,
                &format!("`{column}`: expected a finite cost, found `{value}`"),
            );
        }
    }
}

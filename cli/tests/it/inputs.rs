//! The files, folders and names that a user brings.

use crate::support::{DROP, Desk, REST, Said, has};

#[test]
fn a_file_gives_the_same_result_however_it_was_saved() {
    let desk = Desk::new();
    let utf16 = format!("\u{feff}{DROP}")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect::<Vec<_>>();
    desk.write("my scenes/bom.ron", format!("\u{feff}{DROP}"));
    desk.write("my scenes/wide.RON", utf16);
    desk.write("my scenes/crlf.ron", DROP.replace('\n', "\r\n"));
    desk.write(
        "my scenes/deeper/chute libre é.ron",
        DROP.replace('\n', "\r").replace("    ", "\t"),
    );
    desk.write("my scenes/notes.txt", "not a scenario");
    desk.write("my scenes/.hidden.ron", "not a scenario");
    Said::by(
        desk.command("run --layout soa --samples 1 --out o drop.ron")
            .arg("my scenes"),
        0,
    );
    assert_eq!(
        desk.column("o/summary.csv", "scenario"),
        ["drop", "bom", "crlf", "chute libre é", "wide"]
    );
    assert_eq!(desk.distinct("o/summary.csv", "hash").len(), 1);
}

#[test]
fn a_saved_run_hides_neither_a_built_in_nor_the_files_beside_it() {
    let desk = Desk::new();
    desk.ok("run drop.ron --samples 1 --out pyramid");
    assert_eq!(
        desk.ids(". ./drop.ron pyramid --layout soa"),
        ["drop/soa", "rest/soa", "pyramid/soa"]
    );
}

#[test]
fn every_file_is_validated_before_any_runs() {
    let desk = Desk::new();
    desk.write("typo.ron", REST.replace("mass: 2", "frction: 2"));
    desk.write("flat.ron", REST.replace("width: 20", "width: 0"));
    desk.write("empty.ron", "");
    for command in ["run", "check"] {
        let mistakes = [
            "typo.ron:6:",
            "did you mean `friction`",
            "flat.ron:5:",
            "empty",
        ];
        desk.refuses(
            &format!("{command} drop.ron typo.ron flat.ron"),
            &mistakes[..3],
        );
        desk.refuses(
            &format!("{command} drop.ron typo.ron flat.ron empty.ron"),
            &mistakes,
        );
    }
}

#[test]
fn a_missing_scenario_gets_a_suggestion() {
    let desk = Desk::new();
    desk.refuses("run pyramd", &["did you mean `pyramid`"]);
    desk.refuses("run drop", &["did you mean `drop.ron`"]);
    desk.refuses("run dorp.ron", &["did you mean `drop.ron`"]);
    desk.write("bare/notes.txt", "");
    desk.refuses("run bare", &["has no .ron file"]);
}

#[test]
fn two_scenarios_cannot_share_a_name_or_an_id() {
    let desk = Desk::new();
    desk.write("other/drop.ron", REST);
    desk.refuses("run drop.ron other", &["same name", "other/drop.ron"]);
    desk.write(
        "alias.ron",
        REST.replace("steps:", r#"name: "drop/count=5", steps:"#),
    );
    desk.refuses(
        "run drop.ron alias.ron --set count=5",
        &["drop/count=5/aos"],
    );
}

#[test]
fn a_name_stays_text_and_steers_no_file() {
    let desk = Desk::new();
    let names = [
        "../../escaped",
        "=SUM(1,2)",
        "<script>alert(1)</script>",
        "\\u{1b}[2J\\u{9b}2J\\u{202e}x",
    ];
    for (index, name) in names.iter().enumerate() {
        let named = format!(r#"name: "{name}", about: "{name}", steps:"#);
        let failing = REST
            .replace("steps:", &named)
            .replace("crate", &format!("={index}"))
            .replace("0.49", "0.505");
        desk.write(&format!("in/{index}.ron"), failing);
    }
    let before = desk.files("");
    let mut shown = String::new();
    for (exit, line) in [
        (1, "run in --layout soa --samples 1 --out a/b/out"),
        (
            1,
            "run in --layout soa --samples 1 --out a/b/out --force --json",
        ),
        (0, "run in --dry-run"),
        (0, "check in"),
        (0, "report a/b/out"),
        (2, "run \u{1b}[2J"),
        (2, "run --layout \u{9b}2J"),
    ] {
        let said = desk.expect(exit, line);
        shown += &(said.out + &said.err);
    }
    assert!(!shown.contains(['\x1b', '\u{9b}', '\u{202e}']), "{shown:?}");
    has(&shown, "\\u{1b}[2J");
    assert_eq!(
        desk.files("").len(),
        before.len() + desk.files("a/b/out").len()
    );
    assert!(!desk.read("a/b/out/report.html").contains("<script>alert"));
    for table in ["summary", "bodies", "events", "checks"] {
        let rows = desk.rows(&format!("a/b/out/{table}.csv"));
        assert!(!rows.is_empty());
        assert!(
            rows.iter()
                .flat_map(|row| row.values())
                .all(|cell| !cell.starts_with('='))
        );
    }
}

#[test]
fn a_built_in_is_not_silently_taken_for_an_edited_copy() {
    let desk = Desk::new();
    assert_eq!(desk.ok("check pyramid").err, "");
    desk.write("pyramid.ron", "Scenario(steps: 7)");
    has(&desk.ok("check pyramid").err, "write `pyramid.ron`");
    assert_eq!(desk.ok("check pyramid.ron").err, "");
}

#[test]
fn an_export_never_replaces_a_scenario() {
    let desk = Desk::new();
    desk.ok("run drop.ron --layout soa --samples 1 --out out");
    for line in [
        "compare out out --markdown drop.ron",
        "export out --bencher drop.ron",
    ] {
        desk.refuses(line, &["`drop.ron` is a scenario"]);
    }
}

//! Shards, merging, and reports drawn again.

use std::fs;

use crate::support::{Desk, has};

const SWEEP: &str = "drop.ron rest.ron --set count=1,2,3,4 --layout aos,soa --samples 2";

#[test]
fn a_dry_run_lists_what_would_run_and_writes_nothing() {
    let desk = Desk::new();
    let before = desk.files("");
    let ids = desk.ids(&format!("{SWEEP} --out o"));
    assert!(desk.files("") == before);
    desk.ok(&format!("run {SWEEP} --out o"));
    assert_eq!(desk.column("o/summary.csv", "case"), ids);
}

#[test]
fn shards_split_a_sweep_between_scenes_and_merge_into_the_whole() {
    let desk = Desk::new();
    desk.ok(&format!("run {SWEEP} --out whole"));
    for (shard, cases) in [(1, 4), (2, 4), (3, 2)] {
        desk.ok(&format!("run {SWEEP} --shard {shard}/3 --out s{shard}"));
        let summary = format!("s{shard}/summary.csv");
        assert_eq!(
            desk.column(&summary, "layout"),
            ["aos", "soa"].repeat(cases / 2)
        );
    }
    desk.ok("report s3 s1 s2 --out merged");
    for column in ["case", "hash"] {
        assert_eq!(
            desk.distinct("merged/summary.csv", column),
            desk.distinct("whole/summary.csv", column)
        );
    }
    assert_eq!(
        desk.rows("merged/steps.csv").len(),
        desk.rows("whole/steps.csv").len()
    );
    has(&desk.read("merged/report.html"), "rest");
    has(&desk.ok("report s1 s3 --out partial").err, "2/3");
    desk.refuses("report s1 s2", &["--out"]);
    desk.refuses(
        "report s1 s2 --out s1 --force",
        &["one of the runs being read"],
    );
    desk.refuses("report s1 s2 --out whole", &["--force"]);
}

#[test]
fn merged_runs_share_a_table_for_each_scene() {
    let desk = Desk::new();
    desk.ok("run drop.ron rest.ron --layout aos --samples 1 --out a");
    desk.ok("run drop.ron rest.ron --layout soa --samples 1 --out b");
    let tables = desk.ok("report a b --out merged").out;
    assert_eq!(tables.matches("same result in every case").count(), 2);
}

#[test]
fn a_shard_with_no_case_is_an_empty_run_that_merges() {
    let desk = Desk::new();
    desk.ok("run drop.ron --samples 1 --shard 1/2 --out s1");
    has(
        &desk.ok("run drop.ron --samples 1 --shard 2/2 --out s2").err,
        "no case",
    );
    assert_eq!(
        desk.ok("report s1 s2 --out merged --json").json()["complete"],
        true
    );
}

#[test]
fn a_report_is_drawn_again_from_the_saved_files_alone() {
    let desk = Desk::new();
    let table = desk.ok("run drop.ron rest.ron --samples 3 --out o").out;
    let drawn = desk.files("o");
    fs::remove_file(desk.path("drop.ron")).unwrap();
    fs::remove_file(desk.path("o/report.html")).unwrap();
    fs::remove_dir_all(desk.path("o/plots")).unwrap();
    assert_eq!(desk.ok("report o").out, table);
    assert!(desk.files("o") == drawn);
    desk.ok("report o --out copy");
    assert!(desk.read("copy/report.html") == desk.read("o/report.html"));
    desk.ok("report o --baseline copy --out changed");
    assert!(desk.read("changed/report.md") != desk.read("o/report.md"));
}

#[test]
fn a_cut_off_or_newer_run_is_refused() {
    let desk = Desk::new();
    desk.ok("run drop.ron --samples 1 --out o");
    let steps = desk.read("o/steps.csv");
    desk.write(
        "o/steps.csv",
        &steps[..=steps[..steps.len() / 2].rfind('\n').unwrap()],
    );
    desk.refuses("report o --out r", &["steps.csv"]);
    let mut info = desk.json("o/run.json");
    info["format"] = 99.into();
    desk.write("o/run.json", info.to_string());
    desk.refuses("report o --out r", &["version 99"]);
    desk.refuses("report nowhere --out r", &["nowhere"]);
}

#[test]
fn only_the_same_run_can_be_resumed() {
    let desk = Desk::new();
    desk.ok("run drop.ron --samples 1 --out o");
    desk.refuses(
        "run drop.ron --layout soa --out o --resume",
        &["other cases"],
    );
    desk.refuses("run drop.ron --steps 5 --out o --resume", &["--steps"]);
    desk.write("drop.ron", desk.read("drop.ron").replace("0.5", "0.4"));
    desk.refuses("run drop.ron --out o --resume", &["has changed"]);
}

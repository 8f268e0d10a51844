//! `--label` and `physlab history`, on real runs.

use crate::support::{DROP, Desk, Said, has};

fn named(desk: &Desk, folders: &str, measure: &str) -> Vec<String> {
    let result = desk.ok(&format!("history {folders} --json")).json();
    let changes = result["changes"].as_array().unwrap().iter();
    let text = |value: &serde_json::Value| value.as_str().unwrap().to_owned();
    (changes.filter(|it| it["measure"] == measure))
        .map(|it| format!("{} {}", text(&it["case"]), text(&it["label"])))
        .collect()
}

#[test]
fn the_run_at_which_a_hash_changed_is_named() {
    let desk = Desk::new();
    for (label, spacing) in [("a", 3), ("b", 3), ("c", 4), ("d", 4)] {
        desk.write(
            "drop.ron",
            DROP.replace("spacing: 3", &format!("spacing: {spacing}")),
        );
        desk.ok(&format!(
            "run drop.ron rest.ron --layout soa --samples 1 --label {label}"
        ));
    }
    assert_eq!(
        named(&desk, "physlab-out physlab-out/run-001", "hash"),
        ["drop/soa c"]
    );
    has(
        &desk.read("physlab-out/history.html"),
        "Cases changed at c.",
    );
    has(
        &desk.ok("history physlab-out").out,
        "and the scenario was edited",
    );

    // As Windows PowerShell copies a page.
    let page = format!("\u{feff}{}", desk.read("physlab-out/history.html"));
    let page = Vec::from_iter(page.encode_utf16().flat_map(u16::to_le_bytes));
    desk.write("physlab-out/history.html", page);
    desk.ok("history physlab-out");

    desk.write("site/history.html", "mine");
    desk.refuses(
        "history physlab-out --out site",
        &["history.html would be replaced"],
    );
    desk.refuses("history site", &["site is not a run folder"]);
}

#[test]
fn only_a_case_of_one_thread_times_the_reference_work() {
    let desk = Desk::new();
    desk.ok("run drop.ron --layout soa --threads 1,2 --samples 3 --out o");
    let run = physlab_reports::Run::read(&desk.path("o")).unwrap();
    let timed = run
        .cases
        .iter()
        .map(|case| case.summary.reference.is_some());
    assert_eq!(Vec::from_iter(timed), [true, false]);
}

#[test]
#[cfg(feature = "device")]
#[ignore = "needs QEMU and the chips' Rust targets: run ci/test"]
fn the_run_at_which_an_emulated_count_changed_is_named() {
    let desk = Desk::new();
    for (label, count) in [("a", 3), ("b", 3), ("c", 4), ("d", 4)] {
        desk.write(
            "drop.ron",
            DROP.replace(r#""count": 3"#, &format!(r#""count": {count}"#)),
        );
        desk.ok(&format!(
            "run drop.ron --layout aos --target qemu:netduinoplus2 --label {label}"
        ));
    }
    assert_eq!(
        named(&desk, "physlab-out", "instructions"),
        ["drop/aos/target=qemu:netduinoplus2 c"]
    );
}

#[test]
fn a_run_is_labelled_with_the_commit_of_the_repository_that_it_starts_in() {
    let desk = Desk::new();
    let git = |line: &str| {
        let mut git = desk.program("git");
        git.args(
            "-c user.name=test -c user.email=test@example.org -c commit.gpgsign=false".split(' '),
        );
        Said::by(git.args(line.split(' ')), 0).out
    };
    let label = |flags: &str| {
        desk.ok(&format!(
            "run drop.ron --layout soa --samples 1 --out o {flags}"
        ));
        desk.json("o/run.json")["label"].clone()
    };
    git("init -q");
    assert_eq!(label("--force"), "");
    git("commit -q --allow-empty -m first");
    assert_eq!(label("--force"), git("rev-parse HEAD")[..12]);
    assert_eq!(label("--force --label v2"), "v2");
    assert_eq!(label("--resume"), "v2");
}

//! `physlab tune`. Its search is tested on made-up costs, beside its code.

use crate::support::{DROP, Desk, has};

#[test]
fn the_written_layout_runs_and_a_scenario_s_name_stays_text() {
    let desk = Desk::new();
    let name = r#"name: "<img src=x> */\n]) --> é","#;
    desk.write(
        "odd.ron",
        DROP.replacen("params:", &format!("{name} params:"), 1),
    );
    let line = "tune odd.ron drop.ron --set count=40 --payload 8 --budget 2 --out new/mine.ron";
    let said = desk.ok(&format!("{line} --json"));
    let json = said.json();
    assert_eq!(json["scenarios"][1], "drop/count=40/payload=8");
    assert_eq!(json["idle"], serde_json::json!(["Force"]));
    let ranking = json["ranking"].as_array().unwrap();
    assert_eq!(
        ranking
            .iter()
            .filter(|it| it["is_built_in"] == true)
            .count(),
        6
    );
    assert!(!said.err.contains(['\r', '\x1b']), "{}", said.err);

    let (text, page) = (desk.read("new/mine.ron"), desk.read("new/mine.html"));
    assert!(text.starts_with(json["text"].as_str().unwrap()));
    has(&text, r"// Tuned for <img src=x> */\n]) --> é/count=40");
    has(&page, "&lt;img src=x&gt;");
    has(&page, "bodies in memory");
    assert!(!page.contains("<img"));
    desk.ok("run drop.ron --layout soa,new/mine.ron --samples 1 --out o");
    assert_eq!(desk.distinct("o/summary.csv", "hash").len(), 1);

    // Its own files it replaces, until one is edited.
    has(
        &desk.ok("tune drop.ron --budget 1 --out new/mine.ron").out,
        "candidates",
    );
    has(&desk.read("new/mine.ron"), "// Tuned for drop.");
    desk.write("new/mine.ron", format!("// Mine.\n{text}"));
    desk.refuses(line, &["has been edited", "--force"]);
}

#[test]
fn what_cannot_work_is_refused_before_the_search() {
    let desk = Desk::new();
    desk.write("notes.html", "Mine.");
    desk.write("folder.ron/file", "");
    for (flags, words) in [
        ("--budget 0", "above zero"),
        ("--budget soon", "above zero"),
        ("--payload 0,64", "--payload has several values"),
        ("--seed 1..3", "--seed has several values"),
        (
            "--set count=1 --set count=2",
            "--set count has several values",
        ),
        ("--layout soa", "chooses the layout"),
        ("--engine box2d", "has no layouts"),
        ("--out mine.txt", "ends in .ron"),
        ("--out soa.ron", "built-in"),
        ("--out all.ron", "already has a meaning"),
        ("--out a,b.ron", "no comma"),
        ("--out rest.ron", "was not written by `tune`"),
        ("--out notes.ron", "`notes.html` was not written by `tune`"),
        ("--out drop.ron --force", "is a scenario"),
        ("--out folder.ron --force", "is not a file"),
        ("--out rest.ron/mine.ron", "cannot write there"),
    ] {
        desk.refuses(&format!("tune drop.ron {flags}"), &[words]);
    }
}

#[test]
fn a_scenario_that_would_take_hours_is_cut_or_stopped_by_the_budget() {
    let desk = Desk::new();
    desk.write("long.ron", DROP.replace("steps: 30", "steps: 10000000"));
    let said = desk.expect(
        3,
        "tune long.ron --set count=5000 --steps 10000000 --budget 0.2",
    );
    has(&said.err, "ended before the built-ins were measured");
    assert!(!desk.path("tuned.ron").exists());
    has(&desk.ok("tune long.ron --budget 1").err, "only the first");
    has(&desk.read("tuned.ron"), "only the first");
}

#[test]
#[cfg(unix)]
fn an_interrupt_writes_the_best_so_far() {
    let desk = Desk::new();
    // Nothing shows from outside when the built-ins have been measured, so it waits longer each time.
    for seconds in [1, 4, 16] {
        let line = format!(
            "\"$0\" tune rest.ron --steps 2000 --budget 3600 --quiet & sleep {seconds}; kill -TERM $!; wait $!"
        );
        let said = crate::support::Said::by(
            desk.program("sh")
                .args(["-c", &line, crate::support::PHYSLAB]),
            130,
        );
        if desk.path("tuned.ron").exists() {
            has(&said.err, "unconfirmed");
            break;
        }
    }
    has(&desk.read("tuned.ron"), "unconfirmed");
    has(&desk.read("tuned.html"), "unconfirmed");
}

#[test]
#[ignore = "needs valgrind"]
#[cfg(target_os = "linux")]
fn under_valgrind_the_costs_are_counts() {
    let json = Desk::new()
        .ok("tune drop.ron --target valgrind --steps 3 --budget 12 --json")
        .json();
    assert_eq!(json["unit"], "instructions");
    for entry in json["ranking"].as_array().unwrap() {
        assert_eq!(entry["ratio"]["low"], entry["ratio"]["high"]);
        assert!(entry["step"].as_f64().unwrap() > 100.0);
    }
}

#[test]
#[cfg(all(target_os = "linux", feature = "device"))]
#[ignore = "needs QEMU and the chips' Rust targets: run ci/test"]
fn the_budget_ends_the_build_of_an_image() {
    let desk = Desk::new();
    let mut command = desk.command("tune drop.ron --target qemu:netduinoplus2 --budget 2");
    let said = crate::support::Said::by(command.env("XDG_CACHE_HOME", desk.path("cache")), 3);
    has(&said.err, "ended before the built-ins were measured");
    let cached = desk.files("cache").into_keys();
    assert_eq!(
        cached
            .filter(|path| path.extension() == Some("elf".as_ref()))
            .count(),
        0
    );
}

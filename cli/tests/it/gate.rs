//! `compare`, `ab` and `export`, end to end. No test here depends on how long anything takes.

use std::io::Write;
use std::process::{Command, Stdio};

use physlab_reports::{Existing, Run};
use serde_json::Value;
use tempfile::TempDir;

use crate::support::{Desk, PHYSLAB, Said, has};

pub const LANDING: &str = r#"Scenario(
    params: { "height": 1 },
    steps: 40,
    bodies: [
        Body(kind: Static, shape: Box(width: 10, height: 1), position: (0, -0.5)),
        Body(name: "ball", shape: Circle(radius: 0.5), position: (0, "$height")),
    ],
)"#;

pub fn desk() -> Desk {
    let desk = Desk::new();
    desk.write("drop.ron", LANDING);
    desk
}

/// With the runs `base` and `new` of the same two cases.
fn desk_with_runs() -> Desk {
    let desk = desk();
    for name in ["base", "new"] {
        desk.ok(&format!(
            "run drop.ron --layout aos,soa --samples 3 --out {name}"
        ));
    }
    desk
}

impl Desk {
    /// Runs `physlab ab` with this same build as the base.
    #[track_caller]
    pub fn against_itself(&self, exit: i32, line: &str) -> Said {
        Said::by(self.command("ab").arg(PHYSLAB).args(line.split(' ')), exit)
    }

    pub fn saved_run(&self, name: &str) -> Run {
        Run::read(&self.path(name)).unwrap()
    }

    pub fn change_run(&self, name: &str, change: impl FnOnce(&mut Run)) {
        let mut run = self.saved_run(name);
        change(&mut run);
        run.write(&self.path(name), Existing::Replace).unwrap();
    }

    /// Makes `other-build`, a script in which `$EXE` is the real build.
    #[cfg(unix)]
    pub fn other_build(&self, script: &str) {
        // A child writes it. While this process held it open, another test's fork would make it unfit to run.
        let write =
            r#"printf '%s\n' '#!/bin/bash' "EXE='$1'" "$2" >other-build && chmod +x other-build"#;
        Said::by(
            self.program("sh")
                .args(["-c", write, "sh", PHYSLAB, script]),
            0,
        );
    }
}

fn json(text: &str) -> Value {
    serde_json::from_str(text).unwrap()
}

#[test]
fn two_runs_of_one_build_pass_and_are_exported() {
    let desk = desk_with_runs();
    let before = desk.read("base/run.json");
    let flags = "--markdown out/a.md --junit a.xml --bencher b.json --github-benchmark g.json";
    let shown = desk.ok(&format!("compare base new {flags}"));
    has(&shown.out, "no regression in 2 cases");
    has(&desk.read("out/a.md"), "| drop/soa |");
    has(&desk.read("a.xml"), r#"tests="2" failures="0""#);
    let median = desk.saved_run("new").cases[1].summary.step_median.unwrap();
    assert_eq!(
        json(&desk.read("b.json"))["drop/soa"]["latency"]["value"],
        median
    );
    assert_eq!(json(&desk.read("g.json"))[1]["value"], median);
    assert_eq!(desk.ok("export new --bencher -").out, desk.read("b.json"));
    assert_eq!(
        desk.ok("compare base new --markdown -").out,
        desk.read("out/a.md")
    );
    assert_eq!(desk.read("base/run.json"), before);
}

#[test]
fn the_flags_decide_what_a_regression_is() {
    let desk = desk_with_runs();
    desk.change_run("base", |run| {
        run.cases
            .iter_mut()
            .for_each(|case| case.set_samples(&[999.0, 1000.0, 1001.0]))
    });
    desk.change_run("new", |run| {
        run.cases[0].set_samples(&[1199.0, 1200.0, 1201.0]);
        run.cases[1].set_samples(&[500.0, 1000.0, 2000.0]);
    });
    has(&desk.ok("compare base new").out, "+20.0%");
    has(
        &desk
            .expect(1, "compare base new --gate default,TIME --quiet")
            .err,
        "drop/aos: a step is slower",
    );
    has(
        &desk.ok("compare base new --gate all --threshold 25%").err,
        "too noisy",
    );
    desk.ok("compare base new --gate time --accept drop/aos");
    desk.expect(
        1,
        "compare base new --gate time --accept drop/aos --inconclusive fail",
    );
    let verdicts = json(&desk.expect(1, "compare base new --gate time --json").out);
    assert_eq!(
        (&verdicts["passed"], &verdicts["cases"][0]["verdict"]),
        (&false.into(), &"slower".into())
    );
}

#[test]
fn a_changed_result_names_the_step_at_which_the_runs_part() {
    let desk = desk_with_runs();
    let pushed = LANDING.replace(
        "steps: 40,",
        r#"steps: 40, actions: [At(step: 7, action: Impulse(on: "ball", impulse: (1, 0)))],"#,
    );
    desk.write("drop.ron", pushed);
    desk.ok("run drop.ron --layout aos,soa --samples 1 --out new --force");
    let shown = desk.expect(1, "compare base new");
    has(&shown.out, "the runs part at step 8\n");
    has(&shown.err, "the text of the scenario `drop` differs");
    desk.ok("compare base new --accept drop");
}

#[test]
fn bad_input_is_refused_and_the_baseline_is_spared() {
    let desk = desk_with_runs();
    let summary = desk.read("base/summary.csv");
    for (words, cause) in [
        ("compare base absent", "absent"),
        ("compare base new --threshold=-1", "percentage"),
        ("compare base new --gate tmie", "time"),
        ("compare base new --accept dorp", "names no case"),
        (
            "compare base new --junit base/summary.csv",
            "part of a saved run",
        ),
        ("compare base new --junit x --markdown x", "two outputs"),
        ("export new", "nothing to export"),
        ("ab absent drop.ron", "cannot start absent"),
        ("ab base drop.ron", "`physlab compare` takes folders"),
        ("ab other drop.ron --budget 0", "above zero"),
        ("ab other drop.ron --accept dorp", "names no case"),
    ] {
        desk.refuses(words, &[cause]);
    }
    has(
        &desk.against_itself(2, "drop.ron --out base").err,
        "--force",
    );
    assert_eq!(desk.read("base/summary.csv"), summary);

    desk.write("base/summary.csv", &summary[..summary.len() - 30]);
    has(
        &desk.expect(2, "compare base new").err,
        "summary.csv is cut off",
    );
}

#[test]
fn ab_measures_what_run_does_and_writes_both_runs_and_the_report() {
    let desk = desk();
    let sweep = "drop.ron --layout soa --set height=1,2.5 --solver soft:2 --simd scalar --steps 30";
    desk.ok(&format!("run {sweep} --samples 1 --out alone"));
    // No noise comes near this threshold, so the verdict is clear as soon as there are enough pairs.
    desk.against_itself(
        0,
        &format!("{sweep} --threshold 1e12 --budget 1e6 --out ab"),
    );

    let results = |name| {
        let cases = desk.saved_run(name).cases.into_iter();
        cases
            .map(|case| (case.id, case.summary.hash, case.summary.bytes, case.bodies))
            .collect::<Vec<_>>()
    };
    for name in ["ab", "ab/base"] {
        assert_eq!(results(name), results("alone"));
        // With two cases, 2^n / (n + 1) must reach 40.
        assert!(
            desk.saved_run(name)
                .cases
                .iter()
                .all(|case| case.samples.len() == 9)
        );
        assert!(desk.saved_run(name).info.complete);
    }
    assert!(desk.path("ab/report.html").exists() && !desk.path("ab/.observed").exists());
    desk.ok("compare ab/base ab --gate all --threshold 1e12 --inconclusive fail");
}

#[test]
#[cfg(feature = "device")]
#[ignore = "needs QEMU and the chips' Rust targets: run ci/test"]
fn ab_compares_emulated_counts_exactly() {
    let line =
        "drop.ron --layout aos --target qemu:netduinoplus2 --timeout 300 --threshold 0 --json";
    let case = &desk().against_itself(0, line).json()["cases"][0];
    assert_eq!(
        (&case["unit"], &case["verdict"]),
        (&"instructions".into(), &"unchanged".into())
    );
    assert_eq!([&case["ratio_low"], &case["ratio_high"]], [1.0, 1.0]);
}

#[test]
fn a_value_that_is_not_finite_in_both_builds_fails_the_gate() {
    let desk = desk();
    let body = "Body(shape: Circle(radius: 1), velocity: (3e38, 0), position: (3e38, 0))";
    desk.write("inf.ron", format!("Scenario(steps: 50, bodies: [{body}])"));
    for (scenarios, cases) in [("drop.ron inf.ron", "2 cases"), ("inf.ron", "1 case")] {
        let line = format!(
            "{scenarios} --layout aos --budget 1e-9 --gate default --out o --force --junit a.xml"
        );
        let shown = desk.against_itself(1, &line).out;
        has(&shown, &format!("The gate fails on 1 of {cases}."));
        assert!(!shown.contains("--accept"), "{shown}");
        has(&desk.read("a.xml"), r#"failures="1""#);
        has(&desk.expect(1, "compare o/base o").out, "not finite");
    }
}

#[test]
#[cfg(feature = "device")]
#[ignore = "needs QEMU and the chips' Rust targets: run ci/test"]
fn ab_exits_3_when_no_case_fits_the_chip() {
    let line = "pyramid --set rows=30 --target qemu:microbit --layout aos --steps 5";
    has(&desk().against_itself(3, line).err, "no case could run");
}

#[cfg(unix)]
#[test]
fn a_redraw_keeps_the_verdicts_of_ab() {
    let desk = desk();
    desk.other_build(r#"sed -u s/height=1/height=2/ | "$EXE" "$@""#);
    let line = "ab other-build drop.ron --layout soa --budget 1e-9 --gate hash --out o --force";
    desk.expect(1, line);
    let drawn = desk.files("o");
    has(&desk.read("o/report.md"), "1 case regressed");
    desk.ok("report o");
    assert!(desk.files("o") == drawn);
    desk.ok("report o --out copy");
    desk.ok("report copy");
    assert_eq!(desk.read("copy/report.md"), desk.read("o/report.md"));
    desk.refuses("report o --out o/base --force", &["being read"]);
    has(
        &desk.ok("report o copy --out both").err,
        "leaves out the baseline of o",
    );

    let measured = desk.files("o/base");
    desk.ok("report o --baseline copy");
    assert!(desk.files("o/base") == measured);
    desk.expect(1, line);
    std::fs::remove_dir_all(desk.path("o/base")).unwrap();
    has(
        &desk.ok("report o").err,
        "leaves out the change from the baseline",
    );
}

#[test]
fn a_redraw_keeps_a_given_baseline_and_a_new_run_drops_it() {
    let desk = desk_with_runs();
    desk.ok("report new --baseline base");
    std::fs::remove_dir_all(desk.path("base")).unwrap();
    let drawn = desk.files("new");
    assert!(desk.path("new/plots/drop-baseline.svg").exists());
    desk.ok("report new");
    assert!(desk.files("new") == drawn);

    desk.ok("run drop.ron --samples 1 --out new --force");
    assert!(!desk.read("new/report.md").contains("baseline"));
    assert!(!desk.path("new/baseline-copy").exists());
}

#[cfg(unix)]
#[test]
fn ab_fails_a_build_that_is_slower_than_its_base() {
    let desk = desk();
    desk.other_build(
        r#"echo "chatter from an engine"
        "$EXE" "$@" | while read -r line; do
            if [[ $line == *costs* ]]; then sed -E 's/[0-9][0-9.e+]*/1/g' <<<"$line"; else echo "$line"; fi
        done"#,
    );
    let shown = desk.expect(
        1,
        "ab other-build drop.ron --layout soa --budget 1e6 --junit a.xml",
    );
    has(&shown.out, "a step is slower");
    has(&desk.read("a.xml"), r#"<failure type="time""#);
}

#[cfg(unix)]
#[test]
fn ab_gates_the_result_too_and_takes_a_case_that_the_base_lacks_as_new() {
    let desk = desk();
    desk.other_build(
        r#"while read -r line; do
            line=${line/height=1/height=1.5}
            echo "${line/--layout=aos/--layout=unheard-of}"
        done | "$EXE" "$@""#,
    );
    let shown = desk.expect(
        1,
        "ab other-build drop.ron --layout aos,soa --budget 1e-9 --json",
    );
    let cases = &json(&shown.out)["cases"];
    assert_eq!(
        (&cases[0]["verdict"], &cases[0]["passed"]),
        (&"new".into(), &true.into())
    );
    has(&cases[1]["findings"].to_string(), "the runs part at step 1");
    has(&shown.err, "unheard-of");
}

#[cfg(unix)]
#[test]
fn ab_names_what_is_wrong_with_the_other_build() {
    let desk = desk();
    let hello = |version| format!(r#"echo 'physlab-ab {{"is":"hello","versions":[{version}]}}'"#);
    for (script, exit, cause) in [
        ("echo hello".to_owned(), 2, "does not answer as a physlab"),
        (hello(9), 2, "speaks versions [9]"),
        (hello(1) + "; read -r; exit 7", 3, "exit status: 7"),
    ] {
        desk.other_build(&script);
        has(
            &desk
                .expect(exit, "ab other-build drop.ron --layout soa")
                .err,
            cause,
        );
    }
}

/// What a first-release `ab` says, and expects to hear. It must hold for ever.
#[test]
fn the_worker_keeps_version_1_of_the_protocol() {
    let folder = TempDir::new().unwrap();
    let requests = [
        r#"{"do":"begin","steps":1}"#,
        r#"{"do":"load","version":1,"name":"v1.x","text":"Scenario(steps: 5)","flags":["--layout=soa","--engine=physlab"],"later":0}"#,
        r#"{"do":"observe","replay":false}"#,
        r#"{"do":"begin","steps":5}"#,
        r#"{"do":"advance","steps":3}"#,
        r#"{"do":"advance","steps":2}"#,
        r#"{"do":"load","version":1,"name":"bad","text":"Scenario(","flags":[]}"#,
    ];
    let mut worker = Command::new(PHYSLAB);
    worker
        .arg("ab-worker")
        .arg(folder.path())
        .stdin(Stdio::piped())
        .stdout(Stdio::piped());
    let mut worker = worker.spawn().unwrap();
    let script: String = requests
        .iter()
        .map(|request| format!("physlab-ab {request}\n"))
        .collect();
    worker
        .stdin
        .take()
        .unwrap()
        .write_all(script.as_bytes())
        .unwrap();
    let output = worker.wait_with_output().unwrap();
    assert!(output.status.success());

    let text = String::from_utf8(output.stdout).unwrap();
    let replies: Vec<Value> = text
        .lines()
        .map(|line| json(line.strip_prefix("physlab-ab ").unwrap()))
        .collect();
    let kinds: Vec<&Value> = replies.iter().map(|reply| &reply["is"]).collect();
    assert_eq!(
        kinds,
        [
            "hello", "broken", "done", "done", "done", "costs", "costs", "skipped"
        ]
    );
    assert!(
        replies[0]["versions"]
            .as_array()
            .unwrap()
            .contains(&1.into())
    );
    assert_eq!(
        [5, 6].map(|at| replies[at]["ns"].as_array().unwrap().len()),
        [3, 2]
    );
    assert_eq!(
        Run::read(folder.path()).unwrap().cases[0].summary.scenario,
        "v1.x"
    );
}

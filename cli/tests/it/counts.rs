//! Costs by phase, and `--target valgrind`. The ignored tests need `valgrind`, which `ci/test` installs.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use physlab::engine::Phase;

use crate::support::{Desk, PHYSLAB, Said, has, near, number};

const FALL: &str = "free-fall --steps 6";

#[test]
#[ignore = "needs valgrind"]
fn only_steps_are_counted_by_phase_with_the_hosts_hash() {
    let desk = Desk::new();
    desk.ok(&format!(
        "run {FALL} --layout aos,soa --target host,valgrind --samples 1 --out o"
    ));
    assert_eq!(desk.distinct("o/summary.csv", "hash").len(), 1);
    let units = desk.column("o/summary.csv", "unit");
    assert_eq!(units, ["ns", "ns", "instructions", "instructions"]);

    let rows = desk.rows("o/counters.csv");
    let count = |layout: &str, phase: &str, column: &str| {
        let id = format!("free-fall/{layout}/target=valgrind");
        let row = rows
            .iter()
            .find(|row| row["case"] == id && row["phase"] == phase);
        number(row.unwrap(), column)
    };
    // Making 5,000 bodies costs hundreds of instructions each, and would show here.
    let whole = count("aos", "step", "instructions");
    assert!(count("aos", "integrate", "instructions") > 0.95 * whole);
    assert_eq!(count("aos", "solve", "instructions"), 0.0);
    near(
        number(&desk.rows("o/summary.csv")[2], "step_median"),
        whole,
        0.5,
    );
    // No first cache holds the scene, so each step misses every line of it: for each of the 5,000
    // bodies, 128 bytes in `aos` and 56 in `soa`.
    near(count("aos", "step", "l1_misses"), 10_000.0, 1_000.0);
    near(count("soa", "step", "l1_misses"), 4_375.0, 500.0);
    let wasted =
        |layout| count(layout, "step", "unused_bytes") / count(layout, "step", "l1_misses");
    assert!(wasted("aos") > 24.0 && wasted("soa") < 8.0);
    has(
        &desk.read("o/report.md"),
        "Instructions and misses on valgrind",
    );
}

#[test]
#[ignore = "needs valgrind"]
fn each_phase_is_charged_with_the_lines_that_it_fetched() {
    // 820 boxes take three first caches in `aos`, so no pass finds a line of the pass before.
    let desk = Desk::new();
    desk.ok("run pyramid --set rows=40 --steps 6 --layout aos --target valgrind --out o");
    let rows = desk.rows("o/counters.csv");
    let row = rows.iter().find(|row| row["phase"] == "integrate").unwrap();
    // Of its nine passes, five take two lines of a body and four take one.
    let lines = number(row, "l1_misses");
    near(lines / 820.0, 14.0, 1.0);
    // They load or store 25 groups of 16 bytes, and `solve` runs between any two of them.
    near(
        1.0 - number(row, "unused_bytes") / (64.0 * lines),
        25.0 / 56.0,
        0.04,
    );
}

#[test]
#[ignore = "needs valgrind"]
fn counts_repeat_and_gate_two_percent() {
    let desk = Desk::new();
    let gate = "--layout soa --target valgrind --threshold 1 --gate instructions --json";
    let change = |said: Said| said.json()["cases"][0]["verdict"].clone();
    let same = desk.ok(&format!("ab {PHYSLAB} {FALL} {gate} --out same"));
    assert_eq!(change(same), "unchanged");
    let count = |run: &str| number(&desk.rows(&format!("{run}/summary.csv"))[0], "step_median");
    near(count("same") / count("same/base"), 1.0, 0.001);

    // A base that does the work of 2% fewer bodies.
    let script = format!("#!/bin/sh\nsed -u 's/count=5000/count=4896/' | {PHYSLAB} \"$@\"\n");
    desk.write("lighter", script);
    fs::set_permissions(desk.path("lighter"), fs::Permissions::from_mode(0o755)).unwrap();
    let more = desk.expect(1, &format!("ab lighter {FALL} {gate} --out more"));
    assert_eq!(change(more), "slower");
    near(count("more") / count("more/base"), 1.02, 0.005);
}

#[test]
#[ignore = "needs valgrind"]
fn no_more_bytes_are_unused_than_were_fetched() {
    // Little data and much code, whose waste must not be counted.
    let desk = Desk::new();
    desk.ok("run pyramid --set rows=2 --steps 40 --layout hybrid --target valgrind --out o");
    let step = desk.rows("o/counters.csv").pop().unwrap();
    assert!(
        number(&step, "unused_bytes") <= 64.0 * number(&step, "l1_misses"),
        "{step:?}"
    );
}

#[test]
fn a_missing_valgrind_is_named_with_its_remedy() {
    let desk = Desk::new();
    let mut command = desk.command(&format!(
        "run {FALL} --layout soa --target valgrind --out o"
    ));
    Said::by(command.env("PATH", desk.path("nowhere")), 3);
    has(
        &desk.column("o/summary.csv", "note")[0],
        "apt-get install valgrind",
    );
}

#[test]
fn timed_phases_are_shares_of_the_timed_step_whatever_the_speed_of_their_own_pass() {
    let desk = Desk::new();
    desk.ok("run pyramid --set rows=4 --steps 200 --layout soa --samples 3 --out o");
    for row in desk.rows("o/steps.csv") {
        let phases = Phase::ALL.map(|phase| number(&row, phase.name()));
        let (sum, time) = (phases.iter().sum::<f64>(), number(&row, "time"));
        assert!(sum > 0.0 && sum <= time, "{row:?}");
    }
}

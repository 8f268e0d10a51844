//! The exit status of a run.

use crate::support::{DROP, Desk, has};

fn desk_with_a_failing_check() -> Desk {
    let desk = Desk::new();
    desk.write(
        "slow.ron",
        DROP.replace("min: -5.01, max: -4.99", "min: -1"),
    );
    desk
}

#[test]
fn a_failed_check_exits_1_and_is_named_with_its_value() {
    let desk = desk_with_a_failing_check();
    let said = desk.expect(1, "run slow.ron drop.ron --layout soa --samples 1 --out o");
    has(
        &said.out,
        "slow/soa: Vy of balls must be at least −1, but has −5",
    );
    has(&said.out, "at step 30");
    assert_eq!(desk.column("o/summary.csv", "status"), ["failed", "ok"]);
    assert_eq!(desk.column("o/checks.csv", "passed"), ["false", "true"]);
    has(&desk.expect(1, "run slow.ron --quiet").err, "Vy of balls");
    desk.expect(
        1,
        "run slow.ron drop.ron --layout soa --samples 1 --out o --resume",
    );
}

#[test]
fn under_solver_a_failed_check_is_shown_but_exits_0() {
    let desk = desk_with_a_failing_check();
    let said = desk.ok("run slow.ron --layout soa --solver soft:1,soft:4 --samples 1 --out o");
    has(&said.out, "must be at least");
    assert_eq!(desk.column("o/summary.csv", "status"), ["failed"; 2]);
}

const OVERFLOW: &str = r#"Scenario(
    steps: 200,
    world: (broadphase: Off, gravity: (0, 0)),
    bodies: [Body(name: "bolt", shape: Circle(radius: 1), mass: 0.001)],
    actions: [At(step: 4, action: Force(on: "bolt", force: (3e38, 0)))],
)"#;

#[test]
fn a_value_that_is_not_finite_exits_1_with_its_body_and_step() {
    let desk = Desk::new();
    desk.write("overflow.ron", OVERFLOW);
    let said = desk.expect(
        1,
        "run overflow.ron drop.ron --layout soa --solver soft:2 --samples 1 --out o",
    );
    has(&said.err, "bolt");
    has(&said.err, "not finite in step 5");
    assert_eq!(desk.column("o/summary.csv", "status"), ["error", "ok"]);
}

#[test]
fn a_limit_reached_while_running_stops_that_case_and_outranks_a_failed_check() {
    let desk = desk_with_a_failing_check();
    let crowd =
        "Grid(count: 100000, columns: 1000, spacing: 0, body: (shape: Circle(radius: 0.5)))";
    desk.write(
        "crowd.ron",
        format!("Scenario(steps: 100, bodies: [{crowd}])"),
    );
    let said = desk.expect(3, "run crowd.ron slow.ron --layout soa --samples 1 --out o");
    has(&said.err, "crowd/soa: the contact limit");
    assert_eq!(desk.column("o/summary.csv", "status"), ["error", "failed"]);
}

/// The engine never disagrees with itself, so the saved hashes of a case are spoilt instead.
#[test]
fn cases_that_must_agree_and_do_not_exit_1() {
    let desk = Desk::new();
    let run = "run drop.ron --layout aos,soa --samples 1 --out o --resume";
    desk.ok(run);
    let late_hashes = &desk.column("o/steps.csv", "hash")[16..30];
    for file in ["o/steps.csv", "o/summary.csv"] {
        let spoil = |text: String, hash| text.replacen(hash, "h0123456789abcdef", 1);
        desk.write(file, late_hashes.iter().fold(desk.read(file), spoil));
    }
    let said = desk.expect(1, run);
    has(
        &said.err,
        "drop/aos and drop/soa must agree, but they differ by step 17",
    );
    has(&said.out, "results differ");
}

//! Seeds, ranges, included files and the members of failed checks, from the flag to the files.

use crate::support::{Desk, has};

const SCATTER: &str = r#"Scenario(steps: 2, seed: 7, params: { "n": 1 }, bodies: [
    Body(name: "ball", shape: Circle(radius: 0.5), position: ("random(0, 100)", "$n")),
])"#;

#[test]
fn each_seed_is_a_scene_of_its_own_and_the_file_s_is_in_no_id() {
    let desk = Desk::new();
    desk.write("s.ron", SCATTER);
    let said = desk.ok("run s.ron --seed 6..7,6 --layout aos,soa --samples 1 --out o");
    let column = |name| desk.column("o/summary.csv", name);
    assert_eq!(
        column("case"),
        ["s/aos/seed=6", "s/soa/seed=6", "s/aos", "s/soa"]
    );
    assert_eq!(column("seed"), ["6", "6", "7", "7"]);
    let hashes = column("hash");
    assert!(hashes[0] == hashes[1] && hashes[1] != hashes[2]);
    has(&said.out, "seed 6");

    desk.against_itself(
        0,
        "s.ron --seed 6 --layout aos --budget 1e-9 --gate hash --out ab",
    );
    assert_eq!(desk.column("ab/base/summary.csv", "hash"), hashes[..1]);
}

#[test]
fn a_range_in_set_gives_a_case_for_each_value() {
    let desk = Desk::new();
    desk.write("s.ron", SCATTER);
    let ids = desk.ids("s.ron --layout soa --set n=0.1..0.3+0.1,10..100*10");
    assert_eq!(
        ids,
        ["0.1", "0.2", "0.3", "10", "100"].map(|n| format!("s/n={n}/soa"))
    );
    desk.refuses(
        "run s.ron --set n=1..1000 --seed 1..1000",
        &["the limit is 100,000"],
    );
}

#[test]
fn included_files_travel_with_the_run_and_through_ab() {
    let desk = Desk::new();
    let part = |height| {
        format!("Scenario(bodies: [Body(shape: Circle(radius: 1), position: (0, {height}))])")
    };
    desk.write(
        "scenes/main.ron",
        r#"Scenario(steps: 5, bodies: [Include("parts/ball.ron")])"#,
    );
    desk.write("scenes/parts/ball.ron", part(1));
    desk.against_itself(0, "scenes --layout soa --budget 1e-9 --gate hash --out a");
    desk.write("scenes/parts/ball.ron", part(2));
    desk.ok("run scenes --layout soa --samples 1 --out b");
    has(
        &desk.expect(1, "compare a b").err,
        "the text of the scenario `main` differs",
    );

    std::fs::remove_dir_all(desk.path("scenes")).unwrap();
    desk.ok("run a/scenarios/main.ron --layout soa --samples 1 --out again");
    desk.ok("compare a/base again");
}

#[test]
fn a_failed_check_names_its_member_and_the_step_at_which_it_first_failed() {
    let desk = Desk::new();
    // Without gravity the second ball covers 0.1 m a step, and so passes 0.25 m in the third.
    desk.write("s.ron", r#"Scenario(steps: 10, world: (gravity: (0, 0)),
        bodies: [Grid(count: 3, columns: 3, spacing: 5, body: (name: "balls", shape: Circle(radius: 0.5)))],
        actions: [At(step: 0, action: Set(on: "balls[1]", velocity: (0, 6)))],
        expect: [(of: "balls", measure: Drift, max: 0.25, when: Always)])"#);
    let said = desk.expect(1, "run s.ron --layout soa --samples 1 --out o");
    has(
        &said.out,
        "at step 10, in balls[1]; it first failed at step 3",
    );
    let check = &desk.rows("o/checks.csv")[0];
    assert_eq!(
        [&check["member"], &check["first_failed"]],
        ["balls[1]", "3"]
    );
}

//! Seeds, ranges, groups, included files, joints and the members of failed checks, from the flag to the files.

use crate::support::{Desk, has, near, number};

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

#[test]
fn a_group_s_name_stands_for_the_scenarios_that_are_listed_under_it() {
    let desk = Desk::new();
    let listed = desk.ok("list --json").json();
    let in_group = |group: &str| {
        let members = listed
            .as_array()
            .unwrap()
            .iter()
            .filter(|it| it["group"] == group);
        members
            .map(|it| format!("{}/soa", it["name"].as_str().unwrap()))
            .collect::<Vec<_>>()
    };
    assert_eq!(in_group("box2d-suite").len(), 10);
    assert_eq!(desk.ids("Examples car --layout soa"), in_group("examples"));
    desk.refuses("run box2d-sute", &["did you mean `box2d-suite`"]);
    desk.refuses("show examples", &["is a group", "ragdoll"]);
}

#[test]
fn joints_are_saved_and_a_wider_gap_fails_the_gate() {
    let desk = Desk::new();
    // A mass of 2 kg hangs at rest, so its joint carries 20 N.
    let hanging = r#"Scenario(steps: 60, params: { "speed": 0 }, world: (sleep: false), bodies: [
        Body(name: "bob", shape: Circle(radius: 0.25), position: (0, -1), mass: 2, velocity: ("$speed", 0)),
        Revolute(name: "pin", b: "bob", at: (0, 0)),
    ])"#;
    desk.write("s.ron", hanging);
    desk.ok("run s.ron drop.ron --layout soa --samples 1 --out a");
    let [pin] = &desk.rows("a/joints.csv")[..] else {
        panic!("there is one joint");
    };
    assert_eq!(
        ["name", "kind", "a", "b"].map(|it| &pin[it]),
        ["pin", "Revolute", "", "bob[0]"]
    );
    near(number(pin, "force"), 20.0, 0.2);
    let steps = desk.rows("a/steps.csv");
    near(number(&steps[59], "joint_gap"), number(pin, "gap"), 0.0);
    assert_eq!(steps[60]["joint_gap"], "");

    desk.ok("run s.ron --set speed=40 --layout soa --samples 1 --out b");
    desk.change_run("b", |run| {
        run.cases[0].id = "s/soa".to_owned();
    });
    has(
        &desk
            .expect(1, "compare a b --gate joint_gap --accept drop")
            .out,
        "fails: peak joint gap grew",
    );

    desk.write("mine/joints.csv", "mine");
    desk.refuses(
        "run s.ron --out mine --force",
        &["joints.csv would be replaced"],
    );
}

//! Box2D and Rapier through the command line.

use crate::support::{Desk, REST, has, near, number};

const ALL: &str = "--engine physlab,box2d,rapier --layout soa --samples 2";

#[test]
fn peers_play_the_same_file_and_fill_the_same_tables() {
    let desk = Desk::new();
    desk.ok(&format!(
        "run rest.ron {ALL} --threads 1,2 --contacts --out out"
    ));
    let cases = desk.rows("out/summary.csv");
    assert_eq!(cases.len(), 6);
    for case in cases {
        assert_eq!(case["status"], "ok", "{case:?}");
        assert!(
            number(&case, "bytes") > 500.0 && number(&case, "step_median") > 0.0,
            "{case:?}"
        );
        let rows = |file| {
            desk.rows(file)
                .into_iter()
                .filter(|row| row["case"] == case["case"])
        };
        let last = rows("out/steps.csv").next_back().unwrap();
        // The crate has sunk by exactly as much as it overlaps the floor.
        near(number(&last, "penetration"), number(&last, "drift"), 1e-4);
        assert_eq!(rows("out/events.csv").count(), 1, "{case:?}");
        let support: f64 = rows("out/contacts.csv")
            .map(|row| number(&row, "impulse"))
            .sum();
        near(support, 2.0 * 10.0 / 60.0, 0.01);
    }
}

#[test]
fn a_peers_memory_and_allocations_are_counted() {
    let desk = Desk::new();
    desk.ok(
        "run drop.ron --engine box2d,rapier --set count=500,1000 --steps 2 --samples 1 --out out",
    );
    let cases = desk.rows("out/summary.csv");
    for engine in ["box2d", "rapier"] {
        let cases: Vec<_> = cases
            .iter()
            .filter(|case| case["engine"] == engine)
            .collect();
        let each = (number(cases[1], "bytes") - number(cases[0], "bytes")) / 500.0;
        assert!(
            (200.0..5000.0).contains(&each),
            "{engine}: {each} bytes a body"
        );
        assert!(number(cases[1], "step_allocations") > 0.0, "{engine}");
    }
}

#[test]
fn axes_that_mean_nothing_to_a_peer_collapse() {
    let sweep =
        "drop.ron --engine box2d --layout all --simd all --payload 0,64 --broadphase tree,rebuild";
    assert_eq!(Desk::new().ids(sweep).len(), 1);
}

#[test]
fn a_peers_failed_check_is_shown_and_sets_no_exit_status() {
    let desk = Desk::new();
    desk.write("wrong.ron", REST.replace("min: 0.49, max: 0.51", "min: 7"));
    let said = desk.ok("run wrong.ron --engine box2d,rapier --samples 1 --out out");
    assert_eq!(desk.column("out/summary.csv", "status"), ["failed"; 2]);
    has(&said.out, "crate");
    desk.expect(1, &format!("run wrong.ron {ALL} --out all"));
}

#[test]
fn what_a_peer_cannot_express_is_skipped_with_the_reason() {
    let desk = Desk::new();
    desk.ok(&format!(
        "run rest.ron {ALL} --solver impulse:8:3 --out out"
    ));
    assert_eq!(
        desk.column("out/summary.csv", "status"),
        ["ok", "skipped", "skipped"]
    );
    has(
        &desk.column("out/summary.csv", "note")[1],
        "no Impulse solver",
    );
}

#[test]
fn a_run_warns_exactly_when_a_peer_in_it_lacks_its_best_flags() {
    let desk = Desk::new();
    let said = desk.ok("run drop.ron --engine box2d --samples 1 --out out");
    let shown = said.out + &said.err;
    match physlab_peers::Box2d::build_warning() {
        Some(warning) => {
            has(&shown, &warning);
            has(&desk.read("out/report.md"), "Box2D was built without");
        }
        None => assert!(!cfg!(debug_assertions) && !shown.contains("built without")),
    }
    assert!(!shown.contains("Rapier"));
}

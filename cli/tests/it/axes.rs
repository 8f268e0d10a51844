//! The axes of `run`, and the ids that they make.

use physlab::engine::Simd;

use crate::support::{Desk, REST, has, number};

#[test]
fn with_no_arguments_three_scenes_run_in_three_layouts() {
    let scenes = ["free-fall", "pyramid", "churn"];
    let ids =
        scenes.map(|scene| ["aos", "soa", "hybrid"].map(|layout| format!("{scene}/{layout}")));
    assert_eq!(Desk::new().ids(""), ids.concat());
}

/// Saved baselines hold ids, so these strings may never change.
#[test]
fn an_id_has_the_layout_and_each_axis_that_is_not_at_its_default() {
    let desk = Desk::new();
    let all = "--set count=1e3 --simd scalar --threads 2 --solver impulse:8:3 --broadphase tree --payload 64 --cache cold";
    assert_eq!(
        desk.ids(&format!("drop.ron --layout soa {all}")),
        [
            "drop/count=1000/soa/simd=scalar/threads=2/solver=impulse:8:3/broadphase=tree/payload=64/cache=cold"
        ]
    );
    let defaults = "--set count=3 --simd auto --threads 1 --engine physlab --target host --solver soft:4 --broadphase auto --payload 0 --cache warm";
    assert_eq!(
        desk.ids(&format!("drop.ron --layout soa --steps 5 {defaults}")),
        ["drop/soa"]
    );
}

#[test]
fn values_ignore_case_and_repeats() {
    let desk = Desk::new();
    let typed = "PYRAMID pyramid --layout SoA,soa --layout ALL --simd Scalar --cache COLD --engine PhysLab --target HOST --solver Soft:2 --broadphase Tree --set rows=4,4.0";
    let plain = "pyramid --layout soa,heap,heap-shuffled,aos,hybrid,aosoa --simd scalar --cache cold --solver soft:2 --broadphase tree --set rows=4";
    assert_eq!(desk.ids(typed), desk.ids(plain));
    assert_eq!(desk.ids(typed).len(), 6);
}

#[test]
fn a_parameter_multiplies_only_the_scenarios_that_have_it() {
    let ids = Desk::new()
        .ids("drop.ron rest.ron pyramid --layout aos --set count=5,6 --set rows=2 --set count=7");
    let expected = [
        "drop/count=5/aos",
        "drop/count=6/aos",
        "drop/count=7/aos",
        "rest/aos",
        "pyramid/rows=2/aos",
    ];
    assert_eq!(ids, expected);
}

#[test]
fn every_layout_width_thread_count_and_broad_phase_gives_one_hash() {
    let desk = Desk::new();
    let axes = "--layout all --simd all --threads 1,3 --broadphase tree,rebuild";
    let said = desk.ok(&format!(
        "run pile --set count=30 --steps 40 {axes} --samples 1 --out o"
    ));
    let widths = Simd::ALL.iter().filter(|simd| simd.is_available()).count();
    assert_eq!(desk.rows("o/summary.csv").len(), 6 * widths * 2 * 2);
    assert_eq!(desk.distinct("o/summary.csv", "simd").len(), widths);
    assert_eq!(desk.distinct("o/summary.csv", "hash").len(), 1);
    has(&said.out, "same result in every case");
}

#[test]
fn a_payload_and_a_cold_cache_change_memory_but_no_bit() {
    let desk = Desk::new();
    desk.ok("run drop.ron --set count=100 --steps 2 --layout aos,soa --payload 0,1000 --cache warm,cold --samples 1 --out o");
    assert_eq!(desk.distinct("o/summary.csv", "hash").len(), 1);
    assert_eq!(desk.distinct("o/summary.csv", "cache").len(), 2);
    assert_eq!(
        desk.column("o/summary.csv", "simd"),
        [Simd::best().name(); 8]
    );
    let cases = desk.rows("o/summary.csv");
    for (bare, laden) in cases[..2].iter().zip(&cases[2..4]) {
        assert_eq!((&*bare["payload"], &*laden["payload"]), ("0", "1000"));
        assert!(number(laden, "bytes") - number(bare, "bytes") >= 100.0 * 900.0);
    }
}

#[test]
fn the_solver_and_the_broad_phase_reach_the_engine() {
    let desk = Desk::new();
    desk.write("unchecked.ron", REST.replace("min: 0.49", "min: -100"));
    let axes = "--solver soft:1,soft:4,impulse:8:3 --broadphase auto,off";
    desk.ok(&format!(
        "run unchecked.ron --layout soa {axes} --samples 1 --out o"
    ));
    let crates = desk
        .rows("o/bodies.csv")
        .into_iter()
        .filter(|body| body["name"] == "crate");
    let heights: Vec<_> = crates.map(|body| number(&body, "y")).collect();
    for (solver, substeps) in [1.0, 4.0, 1.0].into_iter().enumerate() {
        assert!(heights[2 * solver] > 0.48);
        // With collisions off it falls for a second: g t (t + h) / 2.
        let fallen = 5.0 * (1.0 + 1.0 / (60.0 * substeps));
        crate::support::near(heights[2 * solver + 1], 0.5 - fallen, 1e-3);
    }
    assert_eq!(desk.column("o/summary.csv", "solver")[2], "soft:4");
}

#[test]
fn fewer_steps_skip_the_end_checks_and_say_so() {
    let desk = Desk::new();
    let said = desk.ok("run drop.ron --layout soa --steps 6 --samples 1 --out o");
    has(&said.err, "skipped 1 check");
    assert_eq!(desk.rows("o/steps.csv").len(), 6);
    assert!(desk.rows("o/checks.csv").is_empty());
}

#[test]
fn a_bad_value_is_refused_with_its_cause() {
    let desk = Desk::new();
    let missing = Simd::ALL
        .into_iter()
        .find(|simd| !simd.is_available())
        .unwrap();
    desk.refuses(
        &format!("run --simd {}", missing.name()),
        &["this CPU has only scalar"],
    );
    for (flags, words) in [
        ("--layout sao", "possible values: heap"),
        ("--engine phslab", "did you mean `physlab`"),
        ("--target stm32", "probe:CHIP"),
        ("--solver soft", "soft:SUBSTEPS"),
        ("--solver soft:0", "from 1 to 255"),
        ("--threads 0", "from 1 to 256"),
        ("--samples 0", "from 1 to 10000"),
        ("--steps 4000000000", "10,000,000"),
        ("--set count", "NAME=VALUE"),
        ("--set count=nan", "not a finite number"),
        ("--set count=1,000", "a comma separates values"),
        ("--set cuont=5", "did you mean `count`"),
        ("--set count=2.5", "drop.ron:4:"),
        ("--shard 3/2", "from 1 to PARTS"),
        ("--resume", "--out"),
    ] {
        desk.refuses(&format!("run drop.ron {flags}"), &[words]);
    }
}

#[test]
fn what_multiplies_past_a_limit_is_refused_before_it_runs() {
    let desk = Desk::new();
    let list = (1..=200)
        .map(|value| value.to_string())
        .collect::<Vec<_>>()
        .join(",");
    let wide = format!("run drop.ron --set count={list} --threads {list} --payload {list}");
    desk.refuses(&wide, &["24,000,000 cases", "100,000"]);
    desk.refuses("run drop.ron --set count=10,4000000000", &["drop.ron:4:"]);
    desk.refuses(
        "run drop.ron --set count=1000000 --payload 65536",
        &["payload", "8 GiB"],
    );
    desk.refuses("run drop.ron --steps 10000000 --full", &["30,000,000 rows"]);
}

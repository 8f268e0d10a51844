//! Runs from which a careless report would draw a false conclusion.

use physlab_reports::{Cache, Case, DeclaredArray, DeclaredLayout, draw};

use super::runs::*;
use super::{assert_lacks, file, markdown, texts};
use crate::samples::assert_says;

fn says(cases: Vec<Case>) -> String {
    markdown(&run(cases))
}

fn plot(cases: Vec<Case>, name: &str) -> String {
    file(&draw(&run(cases), None), &format!("plots/{name}.svg")).to_owned()
}

/// Four samples, from `spread` times less than the cost to as many times more.
fn scattered(mut case: Case, spread: f64) -> Case {
    let cost = case.summary.step_median.unwrap();
    case.set_samples(&[cost / spread, cost, cost, cost * spread]);
    case
}

#[test]
fn a_noisy_loser_is_not_among_the_fastest() {
    let report = says(vec![
        case("pyramid", "soa", 1000.0),
        case("pyramid", "hybrid", 1500.0),
        scattered(case("pyramid", "aos", 5700.0), 6.0),
    ]);
    assert_says(&report, "but aos is too noisy to place against soa.");
    assert_says(&report, "More --samples or a quieter machine");
    assert_lacks(&report, "within the noise of each other");
    assert_lacks(&report, "are the fastest");
}

#[test]
fn cases_within_the_noise_of_the_best_may_not_be_so_of_each_other() {
    let report = says(vec![
        scattered(case("pyramid", "soa", 1000.0), 1.06),
        case("pyramid", "hybrid", 1010.0),
        case("pyramid", "aos", 1060.0),
    ]);
    assert_says(
        &report,
        "**soa and hybrid are the fastest, within the noise",
    );
}

#[test]
fn a_noisy_peer_is_not_called_equal() {
    let noisy = scattered(peer("box2d", 4000.0), 6.0);
    let report = says(vec![case("pyramid", "soa", 1000.0), noisy]);
    assert_says(&report, "physlab (soa) and box2d are too noisy to place");
}

#[test]
fn the_phase_plot_has_the_totals_of_the_step_plot() {
    let mut lucky = case("pyramid", "hybrid", 41_000.0);
    lucky.steps = case("pyramid", "hybrid", 32_000.0).steps;
    let cases = vec![case("pyramid", "soa", 35_000.0), lucky];
    for name in ["pyramid-step-time", "pyramid-phases"] {
        let mut figures = texts(&plot(cases.clone(), name));
        figures.retain(|text| text.ends_with(" µs"));
        assert_eq!(figures, ["35.0 µs", "41.0 µs"], "{name}");
    }
}

#[test]
fn a_scene_that_fits_a_cache_gets_no_share_of_the_bandwidth() {
    let mut small = run(vec![falling("soa", 5_000, 2.5), falling("aos", 5_000, 6.0)]);
    small.info.machine.caches[0] = Cache {
        level: 2,
        bytes: 512 << 10,
    };
    let report = markdown(&small);
    assert_says(&report, "too small to test the memory bandwidth");
    // 56 bytes a body, and 128.
    assert_says(
        &report,
        "273 KiB in soa, which fits L2 (512 KiB); 625 KiB in aos, which fits L3 (32 MiB).",
    );
    assert_lacks(&report, "% of the memory bandwidth");

    let between = ["soa", "aos"].map(|layout| falling(layout, 400_000, 10.0));
    let report = says(between.to_vec());
    assert_says(&report, "aos runs at 50% of the memory bandwidth");
    assert_says(&report, "21.4 MiB in soa, which fits L3");
}

#[test]
fn only_errors_that_bear_on_the_scene_are_drawn() {
    let drawn = |mut case: Case, drift: f64, joint_gap: Option<f64>| {
        case.checks.clear();
        for row in &mut case.steps {
            (row.drift, row.joint_gap) = (Some(drift), joint_gap);
            (row.fall_error, row.penetration) = (Some(0.4), Some(0.001));
        }
        let report = says(vec![case]);
        let kinds = ["drift", "fall-error", "penetration", "joint-gap"].into_iter();
        let drawn = kinds.filter(|kind| report.contains(&format!("-{kind}.svg")));
        drawn.collect::<Vec<_>>()
    };
    let (fall, pile) = (|| falling("soa", 10, 1.0), || case("pile", "soa", 9.0));
    assert_eq!(drawn(fall(), 125.0, None), ["fall-error"]);
    assert_eq!(drawn(pile(), 20.0, None), ["penetration"]);
    assert_eq!(drawn(pile(), 0.02, None), ["drift", "penetration"]);
    assert_eq!(drawn(fall(), 3.0, Some(0.01)), ["joint-gap"]);
}

/// Each engine at `soft:1`, where all fail, and at `soft:4`.
fn two_settings() -> Vec<Case> {
    vec![
        with_solver(case("pyramid", "soa", 200.0), "soft:1", 0.3),
        with_solver(case("pyramid", "soa", 1000.0), "soft:4", 0.03),
        with_solver(peer("box2d", 1000.0), "soft:1", 0.4),
        with_solver(peer("box2d", 3300.0), "soft:4", 0.04),
    ]
}

#[test]
fn a_peer_is_compared_at_a_setting_that_passes() {
    let report = says(two_settings());
    assert_says(&report, "physlab (soa) is 3.30× as fast as box2d");
    assert_lacks(&report, "5.00× as fast");

    let mut unchecked = two_settings();
    unchecked.iter_mut().for_each(|case| case.checks.clear());
    assert_says(&says(unchecked), "is 3.30× as fast as box2d");

    let failing = two_settings().into_iter().step_by(2).collect();
    assert_says(&says(failing), ", where both fail a check.");
}

#[test]
fn an_engine_keeps_its_colour() {
    let drawn = draw(&run(two_settings()), None);
    for kind in ["step-time", "steps", "samples", "drift", "front-drift"] {
        let svg = file(&drawn, &format!("plots/pyramid-{kind}.svg"));
        assert!(svg.contains("#0072B2") && svg.contains("#333333"), "{kind}");
        assert!(
            !svg.contains("#332288") && !svg.contains("#CC6677"),
            "{kind}"
        );
    }
}

#[test]
fn penetration_is_ranked_by_its_peak() {
    let setting = |solver, cost, peak, end| {
        let mut case = with_solver(case("pyramid", "soa", cost), solver, 9.0);
        case.checks.clear();
        (case.steps[1].penetration, case.steps[3].penetration) = (Some(peak), Some(end));
        case
    };
    let report = says(vec![
        setting("soft:1", 100.0, 0.2, 0.001),
        setting("soft:4", 400.0, 0.02, 0.002),
    ]);
    assert_says(
        &report,
        "The least peak penetration for the cost comes from soft:1 (200 mm) and soft:4 (20.0 mm).",
    );
}

#[test]
fn a_parameter_that_adds_no_bodies_is_no_size() {
    let at = |(damping, cost)| with_params(case("slide", "soa", cost), damping, 200);
    let cases = [("damping=0", 3000.0), ("damping=5", 1000.0)].map(at);
    let report = says(cases.to_vec());
    assert_says(&report, "as much at damping=0 as at damping=5 with soa.");
    assert_says(&report, "| 0 | 3.00 µs |\n| 5 | 1.00 µs |");
    assert_lacks(&report, "for each body");
}

#[test]
fn a_failed_check_names_its_member_and_first_step() {
    let mut case = with_drift(case("pyramid", "soa", 10.0), 7.0);
    let check = &mut case.checks[0];
    (check.member, check.first_failed) = ("stack[91]".into(), Some(2));
    let report = says(vec![case]);
    assert_says(&report, r"was 7 for stack\[91\] at step 4");
    assert_says(&report, "It first failed at step 2.");
    assert_says(&report, r"| stack\[91\] | 2 |");
}

#[test]
fn a_spike_runs_off_the_plot_and_can_still_be_read() {
    let mut case = case("pyramid", "soa", 1000.0);
    case.steps = vec![case.steps[0].clone(); 300];
    (1..)
        .zip(&mut case.steps)
        .for_each(|(step, row)| row.step = step);
    case.steps[122].time = Some(12_000.0);
    let svg = plot(vec![case], "pyramid-steps");
    let texts = texts(&svg);
    assert!(texts.contains(&"off the scale, up to 12.0 µs".to_owned()));
    assert!(texts.contains(&"1.5".to_owned()), "{texts:?}");
    assert_says(&svg, "<title>step 123\nsoa: 12.0 µs</title>");
}

#[test]
fn a_scaling_plot_has_a_table_and_readouts() {
    let sizes = [
        ("soa", 100, 2.0),
        ("soa", 1000, 3.0),
        ("aos", 100, 4.0),
        ("aos", 1000, 9.0),
    ];
    let cases = sizes.map(|(layout, count, each)| falling(layout, count, each));
    let report = says(cases.to_vec());
    assert_says(
        &report,
        "| 100 | 2.00 ns | 4.00 ns |\n| 1,000 | 3.00 ns | 9.00 ns |",
    );
    assert_says(&report, "| aos | Array of structs: ");
    assert_says(
        &plot(cases.to_vec(), "fall-scaling"),
        "<title>count 1,000\nsoa: 3.00 ns\naos: 9.00 ns</title>",
    );
}

#[test]
fn thousands_of_parameters_are_counted_and_the_swept_one_is_found() {
    let fixed: String = (0..3000).map(|index| format!("p{index}=1 ")).collect();
    let at = |size: u64| {
        let mut case = case("wide", "soa", 10.0 * size as f64);
        (case.id, case.summary.bodies) = (format!("wide/{size}"), size);
        case.summary.params = format!("{fixed}size={size}");
        case
    };
    let report = says(vec![at(10), at(100)]).replace('\u{a0}', " ");
    assert_says(&report, "has no jump along size");
    assert_says(&report, "2,989 more parameters");
}

#[test]
fn each_layout_has_its_cache_lines_drawn() {
    let cases = || {
        ["aos", "soa"]
            .map(|layout| case("pyramid", layout, 9.0))
            .to_vec()
    };
    for (name, integrate, solve) in [
        ("", "needs 56 of 128 B", "one body: 1 line"),
        ("-2", "needs 56 of 56 B", "one body: 6 lines"),
    ] {
        let texts = texts(&plot(cases(), &format!("pyramid-cache-lines{name}")));
        let at = |phase: &str| texts.iter().position(|text| text == phase).unwrap();
        assert_eq!(texts[at("integrate") + 1], integrate);
        assert_eq!(texts[at("solve") + 2], solve);
    }
}

#[test]
fn a_declared_layout_is_described_drawn_and_doubted() {
    let array = |groups: &str, block| {
        let mut array = DeclaredArray::default();
        (array.groups, array.block) = (groups.split(' ').map(Into::into).collect(), block);
        array
    };
    let mut mine = DeclaredLayout::default();
    mine.name = "mine".into();
    mine.arrays = vec![
        array("Velocity Travel", Some(1)),
        array("Pose Previous Mass", Some(32)),
        array("Force Cold", None),
    ];
    let mut run = run(vec![
        case("pyramid", "mine", 9.0),
        case("pyramid", "soa", 8.0),
    ]);
    run.info.declarations.push(mine);
    let drawn = draw(&run, None);
    let report = file(&drawn, "report.md");
    assert_says(
        report,
        "Declared: Velocity and Travel in an array of structs; Pose, Previous and Mass in blocks of 32 bodies;",
    );
    assert_lacks(report, "being declared");
    // A struct of 32 bytes, and 11 numbers that lie alone.
    let texts = texts(file(&drawn, "plots/pyramid-cache-lines.svg"));
    assert!(texts.contains(&"needs 56 of 76 B".to_owned()), "{texts:?}");

    run.info.declarations[0].has_overhead = true;
    assert_says(
        &markdown(&run),
        "⚠ **The cost of mine is partly that of being declared.",
    );
}

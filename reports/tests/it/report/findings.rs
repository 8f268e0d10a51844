use physlab_reports::{Case, Hash, Status, Unit, draw};

use super::runs::*;
use super::{assert_lacks, file, markdown, texts};
use crate::samples::assert_says;

fn says(cases: Vec<Case>) -> String {
    markdown(&run(cases))
}

fn layouts(costs: [f64; 3]) -> Vec<Case> {
    ["aos", "soa", "hybrid"]
        .into_iter()
        .zip(costs)
        .map(|(layout, cost)| case("pyramid", layout, cost))
        .collect()
}

#[test]
fn the_winner_is_named_with_its_margins() {
    let report = says(layouts([4000.0, 1000.0, 1500.0]));
    assert_says(&report, "soa is the fastest layout: 1.00 µs a step.");
    assert_says(&report, "hybrid takes 1.50× as long (1.4");
    assert_says(&report, "and aos 4.00× (3.9");
    assert_lacks(&report, "noisy");
    assert_says(&report, "All cases agree.");
    assert_says(&report, "Every check passed.");
}

#[test]
fn a_gap_within_the_noise_is_no_win() {
    let report = says(layouts([4000.0, 1000.0, 1002.0]));
    assert_says(
        &report,
        "soa and hybrid are the fastest, within the noise of each other",
    );

    let mut noisy = layouts([1300.0, 1000.0, 1200.0]);
    for case in &mut noisy {
        let median = case.summary.step_median.unwrap();
        case.set_samples(&[0.5, 0.6, 0.8, 1.0, 1.0, 1.3, 1.7, 2.0].map(|factor| factor * median));
    }
    let report = says(noisy);
    assert_says(&report, "No layout is clearly faster");
    assert_says(&report, "The times are noisy.");
    assert_lacks(&report, "of the gap");
}

#[test]
fn equal_layouts_seldom_get_a_winner_or_a_loser() {
    let mut random = fastrand::Rng::with_seed(6);
    let mut noisy = |layout| {
        let mut case = case("pyramid", layout, 1000.0);
        case.steps.clear();
        // Heavy-tailed, as timings are.
        case.set_samples(&[(); 10].map(|()| 1000.0 / (1.0 - random.f64()).powf(0.1)));
        case
    };
    let reports = (0..100).map(|_| says(LAYOUTS.map(&mut noisy).to_vec()));
    let false_claims = reports
        .filter(|report| !report.contains("No layout is clearly faster"))
        .count();
    assert!(false_claims <= 5, "{false_claims} of 100");
}

#[test]
fn one_sample_proves_nothing() {
    let mut cases = layouts([4000.0, 1000.0, 1500.0]);
    cases
        .iter_mut()
        .for_each(|case| case.set_samples(&[case.summary.step_median.unwrap()]));
    let report = says(cases);
    assert_says(&report, "one sample cannot tell that from noise");
    assert_lacks(&report, "is the fastest");
}

#[test]
fn the_phase_that_differs_explains_the_gap_not_the_largest() {
    let mut cases = layouts([1400.0, 1000.0, 1100.0]);
    cases[0]
        .steps
        .iter_mut()
        .for_each(|row| row.phases = vec![610.0, 790.0]);
    assert_says(
        &says(cases.clone()),
        "90% of the gap to aos is in the collide phase: 250 ns against 610 ns.",
    );

    cases[0].steps = cases[1].steps.clone();
    assert_says(&says(cases), "The profile is too noisy to say which phase");
}

#[test]
fn one_interrupted_step_does_not_decide_the_phase() {
    let mut cases = layouts([2000.0, 1000.0, 1100.0]);
    cases[0].steps = vec![cases[0].steps[0].clone(); 100];
    cases[0].steps[7].phases[0] = 4e6;
    assert_says(&says(cases), "75% of the gap to aos is in the solve phase");
}

#[test]
fn other_axes_have_their_own_contests() {
    let mut cases = layouts([2000.0, 1000.0, 1500.0]);
    for mut case in layouts([2500.0, 3000.0, 4000.0]) {
        (case.id, case.summary.simd) = (case.id + "/scalar", "scalar".into());
        cases.push(case);
    }
    let report = says(cases);
    assert_says(&report, "soa is the fastest layout at avx2");
    assert_says(
        &report,
        "Of the 2 settings, soa wins at avx2; aos wins at scalar.",
    );
    assert_says(&report, "Against avx2, scalar takes 3.00× as long");
}

#[test]
fn a_jump_is_found_with_the_cache_that_it_crosses() {
    let sizes = [
        (1_000, 1.0),
        (10_000, 1.1),
        (100_000, 1.1),
        (1_000_000, 3.3),
    ];
    let drawn = draw(
        &run(sizes
            .map(|(count, each)| falling("soa", count, each))
            .to_vec()),
        None,
    );
    let report = file(&drawn, "report.md");
    assert_says(
        report,
        "jumps 3.00× between count=100,000 and 1,000,000 with soa",
    );
    assert_says(
        report,
        "from 9.54 MiB to 95.4 MiB, past the size of L3 (32 MiB).",
    );

    // 100 bytes a body fill 1 MiB at 10,486 bodies: just right of the tick at 10,000.
    let plot = file(&drawn, "plots/fall-scaling.svg");
    let document = roxmltree::Document::parse(plot).unwrap();
    let x_of = |label: &str| -> f64 {
        let node = document
            .descendants()
            .find(|node| node.text().is_some_and(|text| text.trim() == label));
        node.unwrap().attribute("x").unwrap().parse().unwrap()
    };
    let decade = x_of("100k") - x_of("10k");
    assert!((x_of("L2 1 MiB") - x_of("10k") - decade * 1.0486f64.log10()).abs() < 2.0);
    assert!((x_of("L3 32 MiB") - x_of("100k") - decade * 3.3554f64.log10()).abs() < 2.0);
    assert_says(plot, "stroke-dasharray");
    assert!(texts(plot).contains(&"memory's limit, 16.8 GB/s".to_owned()));
}

#[test]
fn a_flat_curve_has_no_jump() {
    let report = says(
        [1_000, 10_000, 100_000]
            .map(|count| falling("soa", count, 2.0))
            .to_vec(),
    );
    assert_says(&report, "has no jump along count");
}

#[test]
fn bandwidth_counts_84_bytes_a_body() {
    let report = says(vec![
        falling("aos", 5_000_000, 20.0),
        falling("soa", 5_000_000, 6.25),
    ]);
    assert_says(
        &report,
        "soa runs at 80% of the memory bandwidth: 13.4 GB/s against a measured 16.8 GB/s.",
    );
    assert_says(&report, "aos at 25%");
    assert_lacks(&report, "which fits L");
    assert_says(
        &says(vec![falling("soa", 5_000_000, 4.8)]),
        "soa runs at the limit of the memory bandwidth",
    );
    assert_lacks(&says(layouts([3.0, 1.0, 2.0])), "of the memory bandwidth");
}

#[test]
fn a_disagreement_names_its_cases_and_step() {
    let mut cases = layouts([3.0, 1.0, 2.0]);
    cases[2].summary.hash = Some(Hash(5));
    cases[2].steps[2].hash = Some(Hash(77));
    let report = says(cases);
    assert_says(
        &report,
        "The hash of pyramid/aos is not that of pyramid/hybrid. They first part at step 3.",
    );
    assert_lacks(&report, "All cases agree");
}

#[test]
fn another_engine_that_disagrees_with_itself_is_a_warning() {
    let mut cases = vec![peer("marbles", 1000.0), peer("marbles", 600.0)];
    (cases[1].id, cases[1].summary.threads) = ("two-threads".into(), 2);
    assert_says(&says(cases.clone()), "the same bits across thread counts");
    cases[1].summary.hash = Some(Hash(5));
    let report = says(cases);
    assert_says(
        &report,
        "⚠ **pyramid: marbles ends the same scene in different states.**",
    );
    assert_lacks(&report, "All cases agree");
}

#[test]
fn a_failed_check_comes_first_and_once() {
    let report = says(
        layouts([3.0, 1.0, 2.0])
            .into_iter()
            .map(|case| with_drift(case, 0.05001))
            .collect(),
    );
    assert_says(
        &report,
        "## Findings\n\n- ✗ **pyramid: the check on Drift of stack failed.**",
    );
    assert_says(
        &report,
        "It must be at most 0.05, and was 0.05001 at step 4",
    );
    assert_eq!(report.matches("the check on").count(), 1);
    assert_lacks(&report, "Every check passed");
}

#[test]
fn cases_that_did_not_run_are_explained_and_never_win() {
    let mut cases = layouts([1.0, 2.0, 30.0]);
    (cases[0].summary.status, cases[0].summary.note) = (Status::Skipped, "needs 20 KiB".into());
    (cases[1].summary.status, cases[1].summary.note) = (Status::Error, "a HardFault".into());
    let mut run = run(cases);
    run.info.planned.push("pyramid/heap".into());
    let report = markdown(&run);
    assert_says(
        &report,
        "1 case could not run.** pyramid/aos: needs 20 KiB.",
    );
    assert_says(&report, "1 case broke off.** pyramid/soa: a HardFault.");
    assert_says(&report, "| aos | needs 20 KiB |");
    assert_says(&report, "It lacks 1 of its 4 cases.");
    assert_says(&report, "A step takes 30.0 ns, with hybrid.");
}

#[test]
fn the_front_leaves_out_what_is_beaten_on_both_counts() {
    let settings = [
        ("soft:1", 100.0, 0.3),
        ("soft:4", 400.0, 0.03),
        ("soft:8", 800.0, 0.01),
        ("impulse:8:3", 500.0, 0.04),
    ];
    let cases = settings
        .map(|(solver, cost, drift)| with_solver(case("pyramid", "soa", cost), solver, drift));
    let drawn = draw(&run(cases.to_vec()), None);
    let report = file(&drawn, "report.md");
    assert_says(
        report,
        "soft:4 is the cheapest solver setting that passes every check: 400 ns a step.",
    );
    assert_says(report, "Cheaper, but failing a check: soft:1.");
    assert_says(
        report,
        "comes from soft:1 (300 mm), soft:4 (30.0 mm) and soft:8 (10.0 mm).",
    );
    let labels = texts(file(&drawn, "plots/pyramid-front-drift.svg"));
    assert!(
        settings
            .iter()
            .all(|(solver, ..)| labels.contains(&(*solver).to_owned())),
        "{labels:?}"
    );
}

#[test]
fn a_loss_to_a_peer_is_told_as_plainly_as_a_win() {
    let mut cases = layouts([4000.0, 1000.0, 1500.0]);
    cases.extend([
        with_drift(peer("box2d", 2500.0), 0.2),
        peer("rapier", 500.0),
    ]);
    let report = says(cases);
    assert_says(&report, "physlab (soa) is 2.50× as fast as box2d");
    assert_says(&report, "rapier is 2.00× as fast as physlab (soa)");
    assert_says(&report, "soa is the fastest layout");
    assert_says(
        &report,
        "⚠ **pyramid: the check on Drift of stack failed in box2d.",
    );
    assert_says(&report, "physlab passed every check.");
}

#[test]
fn instructions_are_never_time() {
    let cases = [("aos", 33_000.0), ("soa", 30_000.0)]
        .map(|(layout, cost)| on_device(layout, Unit::Instructions, cost));
    let drawn = draw(&run(cases.to_vec()), None);
    let report = file(&drawn, "report.md");
    assert_says(
        report,
        "soa is the cheapest layout on qemu:microbit: 30,000 instructions a step.",
    );
    assert_says(report, "aos takes 1.10× the instructions");
    for file in drawn.iter().filter(|file| file.path != "report.html") {
        for timely in [
            " ns",
            "µs",
            " ms",
            "fast",
            "MHz",
            "time of",
            "step time</",
            ": step time",
            "time by",
        ] {
            assert_lacks(&file.text, timely);
        }
    }
}

#[test]
fn costs_of_different_targets_and_machines_are_never_ranked_together() {
    let mut cases = layouts([1000.0, 10.0, 2000.0]);
    let mut elsewhere = physlab_reports::Machine::default();
    elsewhere.cpu = "Other CPU".into();
    cases[1].machine = Some(elsewhere);
    cases.push(on_device("heap", Unit::Instructions, 1.0));
    let report = says(cases);
    assert_says(&report, "aos is the fastest layout on the host");
    assert_says(&report, "A step takes 10.0 ns on Other CPU");
}

#[test]
fn a_curve_is_of_an_engine_not_of_its_first_layout() {
    let mut cases = layouts([4000.0, 1000.0, 1500.0]);
    cases.push(peer("box2d", 2500.0));
    let legend = texts(file(&draw(&run(cases), None), "plots/pyramid-drift.svg"));
    assert_eq!(legend[1..3], ["physlab", "box2d"]);
}

#[test]
fn a_sweep_in_one_layout_is_ranked_on_its_next_axis() {
    let mut cases = Vec::new();
    for (moving, tree) in [(10, 500.0), (90, 3000.0)] {
        for (broadphase, cost) in [("tree", tree), ("rebuild", 1000.0)] {
            let mut case =
                with_params(case("share", "soa", cost), &format!("moving={moving}"), 100);
            (case.id, case.summary.broadphase) = (case.id + broadphase, broadphase.into());
            cases.push(case);
        }
    }
    let report = says(cases);
    assert_says(
        &report,
        "tree broad phase wins at moving=10; rebuild broad phase wins at moving=90.",
    );
    assert_says(&report, "| moving=10 | best | 2.00× | 500 ns |");
    assert_says(&report, "| moving=90 | 3.00× | best | 1.00 µs |");
}

#[test]
fn the_change_from_a_baseline_is_shown() {
    let base = run(layouts([4000.0, 1000.0, 1500.0]));
    let mut cases = layouts([2000.0, 1200.0, 1500.0]);
    cases[2].summary.bytes = Some(200_000);
    let drawn = draw(&run(cases), Some(&crate::samples::baseline(&base)));
    let report = file(&drawn, "report.md");
    assert_says(
        report,
        "Against the baseline: 1 faster, 1 slower and 1 unchanged.",
    );
    assert_says(report, "pyramid/aos (−50.0%) and pyramid/soa (+20.0%)");
    assert_says(report, "1 case regressed.** pyramid/hybrid: ");
    assert!(texts(file(&drawn, "plots/pyramid-baseline.svg")).contains(&"+20.0%".to_owned()));

    let unrelated = draw(
        &run(vec![falling("soa", 10, 1.0)]),
        Some(&crate::samples::baseline(&base)),
    );
    assert_says(
        file(&unrelated, "report.md"),
        "The baseline cannot be compared.",
    );
}

#[test]
fn one_noisy_scenario_among_quiet_ones_is_named() {
    let mut cases = ["calm", "still", "wild"].map(|scenario| case(scenario, "soa", 1000.0));
    cases[2].set_samples(&[500.0, 600.0, 800.0, 1000.0, 1000.0, 1300.0, 1700.0, 2000.0]);
    let report = says(cases.into());
    assert_says(&report, "The times are noisy.");
    assert_says(&report, "as a share of its time, is 150% in wild.");
}

//! A report says each thing once, under one name, and leaves out nothing that bears on it.

use physlab_reports::{Case, StepRow, Unit, draw};

use super::runs::*;
use super::{assert_lacks, file, markdown, texts};
use crate::samples::assert_says;

fn with_penetration(mut case: Case, at: impl Fn(u64) -> f64) -> Case {
    let row = |step| {
        let mut row = StepRow::default();
        (row.step, row.penetration, row.joint_gap) = (step, Some(at(step)), Some(0.001));
        row
    };
    case.steps = (1..=100).map(row).collect();
    case
}

#[test]
fn a_peer_s_errors_are_all_given_and_a_brief_peak_is_told_from_the_usual_level() {
    let jump = |step| if step == 75 { 0.511 } else { 0.002 };
    let report = markdown(&run(vec![
        with_penetration(case("pyramid", "soa", 1000.0), jump),
        with_penetration(peer("box2d", 2000.0), |_| 0.004),
    ]));
    assert_says(
        &report,
        "its peak joint gap is 1.00 mm against 1.00 mm; \
         its peak penetration is 511 mm (mostly ≤ 2.00 mm) against 4.00 mm",
    );
    assert_says(
        &report,
        "With physlab, its peak of 511 mm, at step 75, is brief",
    );
    assert_lacks(&report, "With box2d, its peak");
}

#[test]
fn beside_a_peer_every_plot_calls_physlab_by_its_name() {
    let sized =
        |case: Case| [10, 20].map(|rows| with_params(case.clone(), &format!("rows={rows}"), rows));
    let cases = [case("pyramid", "hybrid", 1000.0), peer("box2d", 2000.0)].map(sized);
    let mut plots = draw(&run(cases.concat()), None);
    plots.retain(|plot| plot.path.ends_with(".svg") && plot.text.contains("box2d"));
    assert!(plots.len() >= 8, "{}", plots.len());
    for plot in plots {
        let texts = texts(&plot.text);
        let is_named = |text: &String| text.starts_with("physlab");
        assert!(texts.iter().any(is_named), "{}", plot.path);
        assert!(
            texts
                .iter()
                .all(|text| is_named(text) || !text.contains("hybrid")),
            "{texts:?}"
        );
    }
}

#[test]
fn no_rise_is_passed_over_in_silence() {
    let mut noisy = falling("aos", 200, 1.0);
    noisy.set_samples(&[70.0, 660.0, 6000.0]);
    let mut cases = Vec::from(
        [(100, 1.0), (200, 4.0), (400, 8.0)].map(|(count, each)| falling("soa", count, each)),
    );
    cases.extend([falling("aos", 100, 1.0), noisy]);
    let report = markdown(&run(cases));
    assert_says(&report, "jumps 4.00× between count=100 and 200 with soa");
    assert_says(
        &report,
        "It also jumps with soa (2.00× between count=200 and 400).",
    );
    assert_says(&report, "It rises with aos (3.30× at the same place) too");
    assert_lacks(&report, "Nothing else");
}

#[test]
fn the_solver_the_width_and_the_phases_of_a_run_are_explained() {
    let report = markdown(&run(vec![
        case("pyramid", "soa", 1000.0),
        with_solver(case("pyramid", "soa", 1000.0), "impulse:8:1", 0.01),
    ]));
    for words in [
        "a step has 4 substeps",
        "8 iterations on velocities and 1 iteration on positions",
        "| avx2 | A SIMD width.",
        "| collide | The phase",
    ] {
        assert_says(&report, words);
    }
    assert_lacks(&report, "| sleep |");
}

#[test]
fn no_plot_is_drawn_twice() {
    let layouts = ["heap", "heap-shuffled", "aos", "soa"];
    let mut cases = Vec::new();
    for (target, cost) in [("qemu:a", 1000.0), ("qemu:b", 2000.0)] {
        for layout in layouts {
            let mut case = on_device(layout, Unit::Instructions, cost);
            (case.id, case.summary.target) = (format!("{target}/{layout}"), target.into());
            for row in &mut case.steps {
                row.contacts = Some(row.step);
            }
            cases.push(case);
        }
    }
    cases.push(case(&cases[0].summary.scenario, "soa", 10.0));
    let drawn = draw(&run(cases), None);
    let of_kind = |kind| Vec::from_iter(drawn.iter().filter(|file| file.path.contains(kind)));
    assert_eq!(
        ["-workload", "-cache-lines"].map(|kind| of_kind(kind).len()),
        [1, 2]
    );
    assert_says(
        file(&drawn, "report.html"),
        "heap, heap-shuffled and aos: 16 bodies",
    );
}

//! Runs that no sane measurement gives must still get a report.

use physlab_reports::{Case, Run, Status, Unit, draw};

use super::runs::*;
use super::{assert_lacks, file, markdown, texts};
use crate::samples::assert_says;

#[test]
fn an_empty_run_says_so() {
    assert_says(&markdown(&Run::default()), "This run has no cases.");
    assert_says(&markdown(&run(vec![Case::default()])), "## Findings");
}

#[test]
fn a_blow_up_is_drawn_as_far_as_it_is_finite() {
    let mut case = with_drift(case("pyramid", "soa", 10.0), f64::NAN);
    case.steps[0].drift = Some(0.5);
    case.steps[1].drift = Some(f64::INFINITY);
    let report = markdown(&run(vec![case]));
    assert_says(&report, "and was NaN");
    assert_says(&report, "Values that are not finite are left out.");
}

#[test]
fn a_name_that_xml_forbids_gives_well_formed_plots() {
    let drawn = draw(&run(vec![case("x\u{ffff}\u{1}y", "soa", 10.0)]), None);
    let plots = drawn.iter().filter(|file| file.path.starts_with("plots/"));
    let titles: Vec<_> = plots.map(|plot| texts(&plot.text).remove(0)).collect();
    assert!(!titles.is_empty());
    for title in titles {
        assert_says(&title, "x\u{fffd}\u{fffd}y: ");
    }
}

fn odd_case(random: &mut fastrand::Rng) -> Case {
    const ODD: [f64; 10] = [
        0.0,
        -0.0,
        -5.0,
        1e-320,
        1e-60,
        9e99,
        1e300,
        f64::MAX,
        f64::INFINITY,
        f64::NAN,
    ];
    let mut pick = |choices: &[&'static str]| choices[random.usize(..choices.len())];
    let (layout, solver) = (
        pick(&["soa", "aos", ""]),
        pick(&["soft:1", "soft:4", "impulse:8:3"]),
    );
    let params = format!(
        "a={} b={}",
        pick(&["0", "-1", "10", "1e300", "NaN"]),
        pick(&["1", "1000"])
    );
    let mut case = match pick(&["host", "host", "host", "peer", "emulator", "board"]) {
        "peer" => peer("box2d", 50.0),
        "emulator" => on_device(layout, Unit::Instructions, 50.0),
        "board" => on_device(layout, Unit::Cycles, 50.0),
        _ => case("pyramid", layout, 50.0),
    };
    case.summary.broadphase = pick(&["auto", "tree", "off"]).into();
    let mut case = with_params(
        with_solver(case, solver, random.f64() / 10.0),
        &params,
        random.u64(..3) * 500,
    );

    let mut other = random.fork();
    let mut number = || {
        if other.u8(..4) == 0 {
            ODD[other.usize(..ODD.len())]
        } else {
            other.f64() * 100.0
        }
    };
    let samples: Vec<f64> = (0..random.usize(..6)).map(|_| number()).collect();
    case.set_samples(&samples);
    case.steps.truncate(random.usize(..6));
    for row in &mut case.steps {
        (row.time, row.drift, row.penetration) = (Some(number()), Some(number()), Some(number()));
        (row.energy, row.fall_error) = (Some(number()), Some(number()));
        row.phases = (0..random.usize(1..4)).map(|_| number()).collect();
    }
    let summary = &mut case.summary;
    (summary.step_max, summary.clock_mhz) = (Some(number()), Some(number()));
    summary.bytes = [None, Some(0), Some(u64::MAX), Some(random.u64(..1 << 30))][random.usize(..4)];
    if random.u8(..8) == 0 {
        summary.status = [Status::Skipped, Status::Error][random.usize(..2)];
    }
    if random.u8(..4) == 0 {
        case.replay = Some(record(2, "stack", |step| {
            [ball(
                0,
                ODD[step as usize * 3] as f32,
                samples.first().map_or(3e38, |y| *y as f32),
            )]
            .into_iter()
        }));
    }
    case
}

#[test]
fn any_figures_give_well_formed_plots() {
    for seed in 0..60 {
        let mut random = fastrand::Rng::with_seed(seed);
        let base = run((0..random.usize(1..40))
            .map(|_| odd_case(&mut random))
            .collect());
        let mut new = base.clone();
        new.cases
            .iter_mut()
            .for_each(|case| case.set_samples(&odd_case(&mut random).sample_means()));
        let drawn = draw(&new, Some(&crate::samples::baseline(&base)));
        assert_says(file(&drawn, "report.html"), "</html>");
        for plot in drawn.iter().filter(|file| file.path.starts_with("plots/")) {
            assert!(!texts(&plot.text).is_empty(), "seed {seed}: {}", plot.path);
            assert_lacks(&plot.text, "=\"NaN");
        }
    }
}

use physlab_reports::draw;
use physlab_reports::replay::{Look, Outline, Recorder, Replay, Sighting};

use super::file;
use super::runs::*;
use crate::samples::assert_says;

/// Balls that leap about and spin, which packs worse than any real scene.
fn swarm(count: u64, steps: u64) -> Replay {
    record(steps, "balls", |step| {
        let mut random = fastrand::Rng::with_seed(step);
        (0..count).map(move |id| Sighting {
            angle: random.f32() * 6.0 - 3.0,
            ..ball(id, random.f32() * 100.0, random.f32() * 100.0)
        })
    })
}

#[test]
fn a_report_the_size_of_the_default_run_stays_under_3_mb() {
    let mut cases = Vec::new();
    for (scenario, bodies, steps) in [
        ("free-fall", 5000, 300),
        ("pyramid", 210, 600),
        ("churn", 1000, 100),
    ] {
        for layout in ["aos", "soa", "hybrid"] {
            let mut case = case(scenario, layout, 1000.0);
            case.steps = vec![case.steps[0].clone(); steps as usize];
            for (step, row) in (1..).zip(&mut case.steps) {
                (row.step, row.time) = (step, Some(1000.0 + (step * 7919 % 500) as f64));
            }
            case.replay = (layout == "aos").then(|| swarm(bodies, steps));
            cases.push(case);
        }
    }
    let drawn = draw(&run(cases), None);
    let page = file(&drawn, "report.html");
    assert_eq!(page.matches("class=\"replay\"").count(), 3);
    assert!(page.len() < 3_000_000, "{} bytes", page.len());
}

#[test]
fn a_huge_scene_is_thinned_but_keeps_its_floor() {
    let mut case = case("crowd", "soa", 10.0);
    case.replay = Some(swarm(100_000, 4));
    assert!(serde_json::to_string(&case.replay).unwrap().len() < 400_000);
    let drawn = draw(&run(vec![case]), None);
    assert_says(file(&drawn, "report.md"), "of 100,001 bodies.");
    let picture = file(&drawn, "plots/crowd-scene.svg");
    assert_says(picture, "fill=\"#8C959F\"");
    assert!((3_000..=6_000).contains(&picture.matches("h0").count()));
}

#[test]
fn a_long_run_keeps_its_ends_and_its_pinned_steps() {
    let mut recorder = Recorder::new(100_003, 60.0);
    recorder.pin(777);
    for step in 0..=100_003 {
        if recorder.wants(step) || step == 54_321 {
            // The crowd grows, so frames that were affordable at first have to go.
            let balls = (0..step / 20).map(|id| ball(id, 0.0, 0.0));
            recorder.frame(step, balls, |_| Look {
                name: String::new(),
                outline: Outline::Circle(1.0),
            });
        }
    }
    let steps: Vec<u64> = recorder.finish().steps().collect();
    assert!(
        [0, 777, 54_321, 100_003]
            .iter()
            .all(|step| steps.contains(step)),
        "{steps:?}"
    );
    assert!((20..=121).contains(&steps.len()));
}

#[test]
fn a_stored_replay_reads_back_or_is_refused() {
    let replay = swarm(3, 2);
    let text = serde_json::to_string(&replay).unwrap();
    assert_eq!(serde_json::from_str::<Replay>(&text).unwrap(), replay);

    let refusal = |from, to| {
        serde_json::from_str::<Replay>(&text.replacen(from, to, 1))
            .unwrap_err()
            .to_string()
    };
    assert_says(
        &refusal("\"version\":1", "\"version\":2"),
        "format version 2",
    );
    for (from, to) in [
        ("\"poses\":\"", "\"poses\":\"A"),
        ("\"poses\":\"", "\"poses\":\"!"),
        ("\"bodies\":[", "\"bodies\":[9"),
        ("\"step\":0", "\"step\":5"),
    ] {
        assert_says(&refusal(from, to), "damaged");
    }

    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..500 {
        let mut bytes = text.clone().into_bytes();
        bytes[random.usize(..text.len())] = random.alphanumeric() as u8;
        let mut case = case("ball", "soa", 1.0);
        case.replay = serde_json::from_slice(&bytes).ok();
        if case.replay.is_some() {
            assert_says(
                file(&draw(&run(vec![case]), None), "plots/ball-scene.svg"),
                "</svg>",
            );
        }
    }
}

#[test]
fn the_picture_is_of_the_step_at_which_a_check_failed() {
    let drawn = draw(&run(vec![rolling("roll", "ball")]), None);
    let picture = file(&drawn, "plots/roll-scene.svg");
    assert_says(picture, "the scene at step 60");
    // Red, and half-way across a picture 2,400 wide.
    assert_says(picture, "stroke=\"#C4283C\"");
    assert_says(picture, "d=\"M1200 ");
}

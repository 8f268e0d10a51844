use physlab_reports::draw;
use physlab_reports::replay::{BodyState, Look, Outline, Recorder, Replay, Role};

use super::file;
use super::replay_scenes::*;
use super::runs::*;
use crate::samples::assert_says;

/// Balls that leap about and spin, which packs worse than any real scene.
fn swarm(count: u64, steps: u64) -> Replay {
    record(steps, "balls", |step| {
        let mut random = fastrand::Rng::with_seed(step);
        (0..count).map(move |id| BodyState {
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
    assert!((20..=601).contains(&steps.len()));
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
        &refusal("\"version\":3", "\"version\":4"),
        "format version 4",
    );
    for (from, to) in [
        ("\"poses\":\"", "\"poses\":\"B"),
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

/// The data of a page's first player.
fn player_of(page: &str) -> serde_json::Value {
    let (_, rest) = page.split_once("class=\"replay\">").unwrap();
    serde_json::from_str(rest.split_once("</script>").unwrap().0).unwrap()
}

#[test]
fn a_failed_check_marks_its_member_alone_at_the_step_where_it_first_failed() {
    let drawn = draw(&run(vec![one_falls(50)]), None);
    assert_says(file(&drawn, "report.md"), "In red: balls\\[49\\].");
    let picture = file(&drawn, "plots/fall-scene.svg");
    assert_says(picture, "the scene at step 30");
    let red = picture.lines().filter(|line| line.contains("#C4283C"));
    assert_eq!(red.map(|line| line.matches('M').count()).sum::<usize>(), 1);
}

#[test]
fn a_member_that_is_far_away_gets_an_inset() {
    let mut case = one_falls(10);
    case.checks[0].first_failed = Some(600);
    let drawn = draw(&run(vec![case]), None);
    let picture = file(&drawn, "plots/fall-scene.svg");
    assert!(
        super::texts(picture).contains(&"at (8.50, −500)".to_owned()),
        "{picture}"
    );
    // In the middle of the inset, which is 640 by 420.
    assert_says(picture, "d=\"M320 210h0\"");
}

#[test]
fn a_body_that_falls_for_ever_is_no_part_of_the_first_view() {
    for count in [1, 3, 10, 50] {
        let player = player_of(file(
            &draw(&run(vec![one_falls(count)]), None),
            "report.html",
        ));
        let bottom = player["region"][0][1].as_f64().unwrap();
        // It ends 500 m below a floor whose underside is at −1.
        assert!((-3.0..-1.0).contains(&bottom), "{count}: {bottom}");
    }
}

#[test]
fn the_member_that_failed_is_kept_when_a_crowd_is_thinned() {
    let mut case = one_falls(1);
    let mut recorder = Recorder::new(1, 60.0);
    let crowd = (0..60_000).map(|id| {
        let mut body = ball(id, id as f32, 0.0);
        (body.member, body.essential) = (id as u32, id % 10_000 == 1);
        body
    });
    recorder.frame(1, crowd, |_| Look {
        name: "balls".into(),
        outline: Outline::Circle(0.5),
    });
    case.replay = Some(recorder.finish());
    case.checks[0].first_member = "balls[1] & balls[50001]".into();
    let player = player_of(file(&draw(&run(vec![case]), None), "report.html"));
    let pane = &player["panes"][0];
    assert!(pane["replay"]["bodies"].as_array().unwrap().len() <= 6_000);
    let marked = pane["failures"][0]["bodies"].as_array().unwrap().iter();
    let members = marked.map(|body| &pane["replay"]["members"][body.as_u64().unwrap() as usize]);
    assert_eq!(members.collect::<Vec<_>>(), [1, 50_001]);
}

#[test]
fn a_small_scene_has_every_step_and_what_rests_takes_no_room() {
    let replay = record(600, "balls", |_| {
        (0..100).map(|id| ball(id, id as f32, 0.5))
    });
    assert!(replay.steps().eq(0..=600));
    assert!(serde_json::to_string(&replay).unwrap().len() < 30_000);
}

#[test]
fn a_replay_of_format_1_is_drawn_where_it_was() {
    // A quantum is 1/4 m. The ball starts at (2, 1), and then moves by (−1, 0) and falls asleep.
    let text = r#"{"version":1,"hz":60.0,"quantum":0.25,"bodies":[0],
        "costumes":[{"name":"ball","role":"dynamic","outline":{"circle":0.5}}],
        "frames":[{"step":0,"alive":1,"poses":"AQIA"},{"step":9,"alive":1,"poses":"CHAA"}]}"#;
    let mut case = case("old", "soa", 1.0);
    case.replay = Some(serde_json::from_str(text).unwrap());
    let drawn = draw(&run(vec![case]), None);
    let region = &player_of(file(&drawn, "report.html"))["region"];
    let corners = [(0, 0), (0, 1), (1, 0), (1, 1)]
        .map(|(corner, axis)| region[corner][axis].as_f64().unwrap());
    for (found, expected) in corners.into_iter().zip([0.34, 0.34, 2.66, 1.66]) {
        assert!((found - expected).abs() < 1e-6, "{region}");
    }
    assert_says(file(&drawn, "plots/old-scene.svg"), "opacity=\".5\"");
}

#[test]
fn a_run_that_does_not_name_the_first_to_fail_shows_the_worst_at_its_own_step() {
    let mut case = one_falls(10);
    case.checks[0].first_member.clear();
    let player = player_of(file(&draw(&run(vec![case]), None), "report.html"));
    let failure = &player["panes"][0]["failures"][0];
    assert_eq!(
        (&failure["culprit"], &failure["step"]),
        (&"balls[9]".into(), &600.into())
    );
}

#[test]
fn engines_part_where_a_body_is_a_tenth_of_its_size_from_its_twin() {
    let said = |rise, stride| {
        let cases = vec![rising("physlab", 0.0, 1), rising("box2d", rise, stride)];
        super::markdown(&run(cases)).replace('\\', "")
    };
    // 3 cm a step passes 10 cm in the fourth.
    assert_says(
        &said(0.03, 1),
        "physlab and box2d part at step 24: b[0] is 121 mm apart.",
    );
    assert_says(
        &said(0.03, 10),
        "part between steps 20 and 30: b[0] is 301 mm apart.",
    );
    assert_says(&said(0.002, 1), "physlab and box2d stay together");
}

#[test]
fn a_replay_with_fewer_frames_has_none_that_a_fuller_one_of_the_scene_lacks() {
    let steps = |spread: f32| {
        let replay = record(600, "balls", |step| {
            let mut random = fastrand::Rng::with_seed(step);
            (0..300).map(move |id| ball(id, random.f32() * spread, random.f32() * spread))
        });
        Vec::from_iter(replay.steps())
    };
    let (more, fewer) = (steps(100.0), steps(100_000.0));
    assert!(fewer.len() < more.len() && more.len() < 601);
    assert!(fewer.iter().all(|step| more.contains(step)));
}

#[test]
fn the_first_view_leaves_out_a_tall_wall_and_a_shot_that_climbs_it() {
    let looks = [
        ("left", square(1.0)),
        ("right", square(1.0)),
        ("shot", Outline::Circle(0.05)),
        ("wall", Outline::Points(vec![[0.0, 0.0], [0.0, 50.0]])),
    ];
    let bodies = |step| {
        let mut wall = ball(3, 8.0, 0.0);
        (wall.role, wall.awake) = (Role::Static, false);
        [
            ball(0, -7.0, 0.5),
            ball(1, 7.0, 0.5),
            ball(2, 7.9, step as f32),
            wall,
        ]
    };
    let case = scene(0..=30, 60.0, looks, bodies, |_| Vec::new());
    let region = &player_of(file(&draw(&run(vec![case]), None), "report.html"))["region"];
    let [[left, bottom], [right, top]]: [[f64; 2]; 2] =
        serde_json::from_value(region.clone()).unwrap();
    assert!(
        left < -7.5 && right > 7.5 && bottom < 0.0 && (1.0..8.0).contains(&top),
        "{region}"
    );
}

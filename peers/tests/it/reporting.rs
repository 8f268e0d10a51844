//! What the adapters tell the lab: contacts, refusals, and the same motion however they are run.

use physlab_peers::{Box2d, Rapier};
use physlab_scenarios::EngineError;

use crate::play::{Peer, play, refusal, scenario, setup};

#[test]
fn a_sliding_box_reports_its_weight_its_friction_and_its_corners() {
    fn check<P: Peer>() {
        let scenario = scenario(
            "steps: 30, bodies: [FLOOR, Body(shape: Box(width: 2, height: 0.5), position: (0, 0.25), velocity: (6, 0))]",
        );
        let player = play::<P>(&scenario, setup(&scenario)).unwrap();
        let mut touches = Vec::new();
        player.engine().contacts(&mut |touch| touches.push(*touch));
        let [touch] = touches[..] else {
            panic!("{}: {touches:?}", P::NAME)
        };
        let context = format!("{}: {touch:?}", P::NAME);
        let [a, b] = [touch.a, touch.b].map(|body| player.engine().body(body).unwrap().center);
        assert!(touch.normal.y * (b.y - a.y).signum() > 0.999, "{context}");

        let [left, right] = touch.points.map(Option::unwrap);
        let weight = 10.0 / 60.0;
        assert!(
            (left.impulse + right.impulse - weight).abs() < 0.02 * weight,
            "{context}"
        );
        assert!(
            (touch.friction_impulse.abs() - 0.6 * weight).abs() < 0.02 * weight,
            "{context}"
        );
        assert!(
            ((left.position - right.position).length() - 2.0).abs() < 0.01,
            "{context}"
        );
        assert!(
            left.position.y.abs() < 0.01 && (left.position.x - 2.25).abs() < 1.15,
            "{context}"
        );
    }
    check::<Box2d>();
    check::<Rapier>();
}

#[test]
fn penetration_is_that_of_the_poses_after_the_step() {
    fn check<P: Peer>(shape: &str) {
        let scenario = scenario(&format!(
            "steps: 2, bodies: [FLOOR, Body(shape: {shape}, position: (0, 0.2))]"
        ));
        let player = play::<P>(&scenario, setup(&scenario)).unwrap();
        let body = player.bodies().last().unwrap();
        let pose = body.motion.pose;
        assert!(pose.position.y > 0.21, "it is being pushed out");
        let lowest = pose.position.y + body.definition.shape.bounds(pose.rotation).0.y;
        assert!(
            (player.engine().penetration() + lowest).abs() < 1e-3,
            "{} {shape}",
            P::NAME
        );
    }
    for shape in [
        "Circle(radius: 0.5)",
        "Box(width: 1, height: 1)",
        "Polygon([(-1, -0.5), (1, -0.5), (0, 1)])",
    ] {
        check::<Box2d>(shape);
        check::<Rapier>(shape);
    }
}

#[test]
fn a_timed_run_and_a_threaded_one_move_as_the_observed_one_does() {
    fn check<P: Peer>() {
        let scenario = scenario(
            "steps: 20, bodies: [FLOOR, Pyramid(rows: 12, body: (shape: Box(width: 1, height: 1), position: (0, 0.6)))]",
        );
        let hashes = [(1, true), (1, false), (2, false), (1, false)].map(|(threads, observed)| {
            let mut setup = setup(&scenario);
            (setup.threads, setup.observed) = (threads, observed);
            play::<P>(&scenario, setup).unwrap().hash()
        });
        assert_eq!(hashes, [hashes[0]; 4], "{}", P::NAME);
    }
    check::<Box2d>();
    check::<Rapier>();
}

#[test]
fn rapier_on_one_thread_steps_on_the_callers() {
    let scenario = scenario("steps: 1");
    play::<Rapier>(&scenario, setup(&scenario)).unwrap();
    assert_eq!(
        (rayon::current_thread_index(), rayon::current_num_threads()),
        (Some(0), 1)
    );
}

#[test]
fn what_a_peer_cannot_express_is_refused_with_the_reason() {
    let impulse =
        "steps: 1, world: (solver: Impulse(velocity_iterations: 8, position_iterations: 3))";
    let margin = "steps: 1, world: (contact_margin: 0.1)";
    let sliver = "steps: 1, bodies: [Body(shape: Polygon([(0, 0), (1, 0), (0.5, 0.002)]))]";
    let threshold = "steps: 1, world: (bounce_threshold: 3), bodies: [Body(shape: Circle(radius: 1), restitution: 1)]";
    let reload = "steps: 2, actions: [At(step: 1, action: Reload)]";
    let cases = [
        (refusal::<Box2d>(impulse), "Impulse"),
        (refusal::<Rapier>(impulse), "Impulse"),
        (refusal::<Box2d>(margin), "margin"),
        (refusal::<Box2d>(sliver), "5 mm"),
        (refusal::<Rapier>(threshold), "threshold"),
        (refusal::<Rapier>(reload), "save"),
    ];
    for (refusal, word) in cases {
        assert!(
            matches!(refusal, Some(EngineError::Unsupported(reason)) if reason.contains(word)),
            "{word}: {refusal:?}"
        );
    }
    assert_eq!(
        (refusal::<Rapier>(margin), refusal::<Box2d>(threshold)),
        (None, None)
    );
}

#[test]
fn a_crowd_at_one_point_stops_the_run_before_the_step() {
    let grid = |spacing| {
        format!(
            r#"Grid(count: 10000, columns: 100, spacing: {spacing}, body: (name: "a", shape: Circle(radius: 0.5)))"#
        )
    };
    let made = format!("steps: 1, bodies: [{}]", grid(0));
    let moved = format!(
        r#"steps: 1, bodies: [{}], actions: [At(step: 0, action: Set(on: "a", position: (-9, -9)))]"#,
        grid(2)
    );
    for fields in [made, moved] {
        assert_eq!(
            [refusal::<Box2d>(&fields), refusal::<Rapier>(&fields)],
            [Some(EngineError::TooCrowded); 2]
        );
    }
}

#[test]
fn an_overflow_is_reported() {
    let fields = r#"steps: 5, bodies: [Body(name: "a", shape: Circle(radius: 0.5), mass: 0.000001)],
        actions: [At(step: 1, action: Force(on: "a", force: (3e38, 0)))]"#;
    for refusal in [refusal::<Box2d>(fields), refusal::<Rapier>(fields)] {
        assert!(
            matches!(refusal, Some(EngineError::NotFinite(_))),
            "{refusal:?}"
        );
    }
}

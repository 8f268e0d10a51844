//! Each part of the format means what the manual says.

use physlab_scenarios::engine::{BroadPhase, Capacity, EventKind, Solver, Vec2};
use physlab_scenarios::{CheckStatus, EngineError, Label, Player, Refusals, builtin};

use crate::support::*;

/// A scenario without gravity or collisions.
fn calm(rest: &str) -> String {
    format!("Scenario(world: (gravity: (0, 0), broadphase: Off, sleep: false), {rest})")
}

fn positions(bodies: &str) -> Vec<(f32, f32)> {
    let run = play(&compile(&calm(&format!("steps: 1, bodies: [{bodies}]"))));
    let positions = run.bodies.iter().map(|(_, motion)| motion.pose.position);
    positions.map(|at| (at.x, at.y)).collect()
}

#[test]
fn a_grid_goes_rightwards_then_upwards() {
    let grid = "Grid(count: 5, columns: 2, spacing: 3, body: (shape: Circle(radius: 1), position: (1, 10)))";
    let expected = [(1., 10.), (4., 10.), (1., 13.), (4., 13.), (1., 16.)];
    assert_eq!(positions(grid), expected);
    assert_eq!(
        positions(&grid.replace("count: 5", "count: 5, skip: 3")),
        expected[3..]
    );
    assert_eq!(
        positions(&grid.replace("spacing: 3", "spacing: (3, -1)"))[2],
        (1., 9.)
    );
}

#[test]
fn the_bodies_of_a_list_take_turns() {
    let grid = "Grid(count: 5, columns: 5, spacing: 1, body: [(shape: Circle(radius: 1)), (shape: Circle(radius: 1), position: (0, 7))])";
    assert_eq!(
        positions(grid),
        [(0., 0.), (2., 0.), (4., 0.), (1., 7.), (3., 7.)]
    );
}

#[test]
fn a_pyramid_is_centred_and_spaced_by_its_bounding_box() {
    let pyramid = "Pyramid(rows: 3, body: (shape: Box(width: 2, height: 1), position: (10, 0)))";
    let expected = [
        (8., 0.),
        (10., 0.),
        (12., 0.),
        (9., 1.),
        (11., 1.),
        (10., 2.),
    ];
    assert_eq!(positions(pyramid), expected);
    let two = positions(&pyramid.replace("rows: 3", "rows: 3, count: 2, columns: 2, spacing: 20"));
    assert_eq!(two[..6], expected);
    assert_eq!(two[6..], expected.map(|(x, y)| (x + 20., y)));
}

#[test]
fn jitter_fills_its_range_and_follows_the_seed() {
    let grid =
        "Grid(count: 1000, columns: 1, spacing: 0, jitter: 2, body: (shape: Circle(radius: 1)))";
    let mut quarters = [0; 4];
    for (x, y) in positions(grid) {
        assert!(x.abs() <= 2.0 && y.abs() <= 2.0);
        quarters[usize::from(x.abs() > 1.0) * 2 + usize::from(y > 0.0)] += 1;
    }
    assert!(
        quarters.iter().all(|n| (200..300).contains(n)),
        "{quarters:?}"
    );
    let hash = |seed| {
        play(&compile(&calm(&format!(
            "steps: 1, {seed} bodies: [{grid}]"
        ))))
        .hash
    };
    assert_eq!(hash(""), hash("seed: 1,"));
    assert_ne!(hash(""), hash("seed: 2,"));
    assert_ne!(hash(""), hash("seed: 0x100000001,"));
    let odd = hash("seed: 0x8000000000000001,");
    assert_ne!(odd, hash("seed: 0x8000000000000000,"));
    assert_eq!(odd, hash("seed: Some(9223372036854775809),"));
}

#[test]
fn actions_run_when_due_in_file_order_and_after_the_checks_of_their_step() {
    assert_passes(&calm(
        r#"steps: 20, bodies: [Body(name: "b", shape: Circle(radius: 1), mass: 1)],
        actions: [
            Every(steps: 3, from: 2, until: 11, action: Impulse(on: "b", impulse: (1, 0))),
            Every(steps: 10, action: Impulse(on: "b", impulse: (0, 1))),
            At(step: 10, action: Set(on: "b", spin: 5)),
            Every(steps: 5, from: 5, until: 11, action: Set(on: "b", spin: 7)),
            At(step: 5, action: Set(on: "b", spin: 9)),
        ],
        expect: [
            (of: "b", measure: Speed, max: 0, when: Step(0)),
            (of: "b", measure: Vx, max: 0, when: Step(2)),
            (of: "b", measure: Vx, min: 1, max: 1, when: Step(3)),
            (of: "b", measure: Vx, min: 3, max: 3),
            (of: "b", measure: Vy, min: 2, max: 2),
            (of: "b", measure: Spin, min: 9, max: 9, when: Step(6)),
            (of: "b", measure: Spin, min: 7, max: 7),
        ]"#,
    ));
}

#[test]
fn set_changes_only_what_it_is_given_and_inertia_scales_with_mass() {
    assert_passes(&calm(
        r#"steps: 4, bodies: [Grid(count: 2, columns: 2, spacing: 5, body: (name: "b", shape: Circle(radius: 1), mass: 2, angle: 1))],
        actions: [
            At(step: 0, action: Set(on: "b[1]", position: (3, 4))),
            At(step: 1, action: Set(on: "b[1]", angle: 4, mass: 8)),
            At(step: 2, action: Impulse(on: "b", angular: 4)),
            At(step: 2, action: Force(on: "b", torque: 60)),
        ],
        expect: [
            (of: "b[1]", measure: Angle, min: 0.9999, max: 1.0001, when: Step(1)),
            (of: "b[1]", measure: Angle, min: -2.2833, max: -2.2831, when: Step(2)),
            (of: "b[1]", measure: Y, min: 4, max: 4),
            (of: "b[0]", measure: Spin, min: 4.999, max: 5.001),
            (of: "b[1]", measure: Spin, min: 1.249, max: 1.251),
        ]"#,
    ));
}

#[test]
fn damping_divides_the_velocity_in_each_substep() {
    // 10 / (1 + 2/240)^240 = 1.3646, and 10 / (1 + 1/240)^240 = 3.6864.
    assert_passes(&calm(
        r#"steps: 60, bodies: [Body(name: "b", shape: Circle(radius: 1), velocity: (10, 0), spin: 10, linear_damping: 2, angular_damping: 1)],
        expect: [(of: "b", measure: Vx, min: 1.364, max: 1.365), (of: "b", measure: Spin, min: 3.686, max: 3.687)]"#,
    ));
}

#[test]
fn margin_threshold_and_rate_are_the_files() {
    assert_passes(
        r#"Scenario(steps: 50, world: (gravity: (0, 0), hz: 100, contact_margin: 0.5, bounce_threshold: 3),
        bodies: [
            Grid(count: 2, columns: 2, spacing: 2.4, body: (name: "near", shape: Circle(radius: 1), position: (0, 20))),
            Body(kind: Static, shape: Box(width: 9, height: 2), position: (0, -1)),
            Body(name: "slow", shape: Circle(radius: 1), position: (0, 1.6), velocity: (0, -2), restitution: 1),
            Body(name: "free", shape: Circle(radius: 1), position: (0, 9), velocity: (2, 0)),
        ],
        expect: [
            (of: "near", measure: TouchBegins, min: 1, max: 1),
            (of: "near", measure: Drift, max: 0),
            (of: "slow", measure: Speed, max: 0.05),
            (of: "free", measure: X, min: 0.999, max: 1.001),
        ])"#,
    );
}

#[test]
fn free_fall_is_off_by_what_its_integrator_predicts() {
    // Semi-implicit Euler falls g t h / 2 too far, and so loses m g² t h / 2 of energy.
    let run = assert_passes(
        r#"Scenario(steps: 90, world: (solver: Soft(substeps: 1)),
        actions: [At(step: 30, action: Spawn(Body(name: "late", shape: Circle(radius: 1), mass: 2, position: (9, 5), velocity: (3, 4))))],
        bodies: [Body(name: "early", shape: Circle(radius: 1), mass: 2, spin: 3)],
        expect: [
            (of: "early", measure: FallError, min: 0.124, max: 0.126),
            (of: "late", measure: FallError, min: 0.083, max: 0.084),
            (measure: EnergyGain, min: -0.834, max: -0.833, when: Step(30)),
        ])"#,
    );
    let measures = run.last.measures.unwrap();
    assert_eq!((measures.hash, measures.awake), (run.hash, 2));
    assert!((measures.fall_error - 0.125).abs() < 1e-3);
    assert!((measures.drift - 11.375).abs() < 1e-3);
    assert!((measures.energy - (4.5 + 125.0 - 2.5 - 5.0 / 3.0)).abs() < 0.01);
}

#[test]
fn churn_remakes_a_member_as_it_was_first_made_and_keeps_the_order_of_creation() {
    let run = play(&compile(&calm(
        r#"steps: 61, bodies: [
            Body(name: "g", shape: Circle(radius: 1), mass: 1, position: (1, 0), velocity: (0, 60)),
            Body(name: "g", shape: Circle(radius: 1), mass: 2, position: (2, 0), velocity: (0, 60)),
            Body(name: "g", shape: Circle(radius: 1), mass: 3, position: (3, 0), velocity: (0, 60)),
        ],
        actions: [At(step: 30, action: Set(on: "g", mass: 9)), At(step: 60, action: Churn(on: "g", count: 2, pick: Oldest))]"#,
    )));
    let seen = |(label, motion): &(Label, physlab_scenarios::Motion)| {
        let at = motion.pose.position;
        (label.index, motion.mass.round(), at.x, at.y.round())
    };
    let bodies: Vec<_> = run.bodies.iter().map(seen).collect();
    assert_eq!(bodies, [(3, 1., 1., 1.), (4, 2., 2., 1.), (2, 9., 3., 61.)]);
}

#[test]
fn random_churn_picks_evenly() {
    // After 1,000 picks among 1,000, each first member has survived with a chance of 1/e.
    let run = play(&compile(&calm(
        r#"steps: 10, bodies: [Grid(count: 1000, columns: 1000, spacing: 1, body: (name: "g", shape: Circle(radius: 1)))],
        actions: [Every(steps: 1, action: Churn(on: "g", count: 100))]"#,
    )));
    for half in [0..500, 500..1000] {
        let survivors = run
            .bodies
            .iter()
            .filter(|(label, _)| half.contains(&label.index));
        assert!((150..220).contains(&survivors.count()));
    }
    let mut places: Vec<_> = run
        .bodies
        .iter()
        .map(|(_, m)| m.pose.position.x as u32)
        .collect();
    places.sort_unstable();
    assert!(places.into_iter().eq(0..1000));
}

#[test]
fn an_action_on_nobody_is_refused_once() {
    let run = play(&compile(&calm(
        r#"steps: 2, bodies: [Grid(count: 3, columns: 3, spacing: 1, body: (name: "g", shape: Circle(radius: 1)))],
        actions: [
            At(step: 0, action: Remove("g[1]")),
            At(step: 0, action: Set(on: "g", spin: 1)),
            At(step: 0, action: Set(on: "g[1]", spin: 1, mass: 2, position: (0, 0))),
            At(step: 0, action: Remove("g")),
            At(step: 1, action: Churn(on: "g", count: 50)),
            At(step: 1, action: Force(on: "g", torque: 1)),
            At(step: 1, action: ReadPoses),
        ]"#,
    )));
    let expected = Refusals {
        actions: 3,
        ..Refusals::default()
    };
    assert_eq!(run.refusals, expected);
}

#[test]
fn a_loose_bound_still_reports_the_peak() {
    let run = play(&compile(
        r#"Scenario(steps: 60, bodies: [Body(name: "b", shape: Circle(radius: 1))], expect: [
            (of: "b", measure: Speed, max: 1e9, when: Always),
            (of: "b", measure: Vy, min: -3e38, when: Always),
            (of: "b", measure: Speed, min: -1e9, max: 1e9, when: Always),
            (of: "b", measure: Speed, max: -1e9, when: Always),
        ])"#,
    ));
    for (outcome, passes) in run.outcomes.iter().zip([true, true, true, false]) {
        assert_eq!((outcome.step, outcome.passed), (60, passes));
        assert!((outcome.value.abs() - 10.0).abs() < 1e-3, "{outcome:?}");
    }
}

#[test]
fn a_check_reports_the_value_nearest_to_failing() {
    let run = play(&compile(&calm(
        r#"steps: 3, bodies: [
            Grid(count: 5, columns: 5, spacing: 1, body: (name: "g", shape: Circle(radius: 1), velocity: (0, 60))),
            Body(name: "gone", shape: Circle(radius: 1)),
        ],
        actions: [At(step: 1, action: Remove("gone"))],
        expect: [
            (of: "g", measure: X, min: -3, max: 4),
            (of: "g", measure: X, min: -1, max: 9),
            (of: "g", measure: X, min: 0.5, max: 2),
            (of: "g", measure: Y, min: 1.5, when: Always),
            (of: "gone", measure: X, max: 1),
            (of: "gone", measure: X, max: 1, when: Always),
        ]"#,
    )));
    let seen: Vec<_> = (run.outcomes.iter())
        .map(|outcome| format!("{} {} {}", outcome.value, outcome.passed, outcome.step))
        .collect();
    let expected = [
        "4 true 3",
        "0 true 3",
        "4 false 3",
        "1 false 1",
        "NaN false 3",
        "NaN false 2",
    ];
    assert_eq!(seen, expected);
}

#[test]
fn events_name_their_bodies_even_after_removal() {
    let scenario = compile(
        r#"Scenario(steps: 5, world: (gravity: (0, 0)), bodies: [
            Grid(count: 2, columns: 2, spacing: 9, body: (name: "ball", shape: Circle(radius: 1))),
            Body(name: "zone", kind: Static, sensor: true, shape: Circle(radius: 1), position: (9, 0)),
            Grid(count: 2, columns: 2, spacing: 2, body: (shape: Circle(radius: 1), position: (0, 9))),
        ],
        actions: [At(step: 3, action: Churn(on: "ball", count: 6, pick: Oldest))])"#,
    );
    let run = play(&scenario);
    let seen: Vec<_> = (run.events.iter())
        .map(|event| {
            (
                event.step,
                event.kind,
                scenario.describe(event.a),
                scenario.describe(event.b),
            )
        })
        .collect();
    let event = |step, kind, ball: &str| (step, kind, "zone[0]".to_owned(), ball.to_owned());
    let expected = [
        event(1, EventKind::SensorBegin, "ball[1]"),
        event(4, EventKind::SensorEnd, "ball[1]"),
        event(4, EventKind::SensorBegin, "ball[7]"),
    ];
    assert_eq!(seen, expected);
}

#[test]
fn a_resting_body_presses_with_its_weight() {
    let scenario = compile(
        r#"Scenario(steps: 60, world: (sleep: false), bodies: [
            Body(name: "floor", kind: Static, shape: Box(width: 9, height: 2), position: (0, -1)),
            Body(name: "box", shape: Box(width: 1, height: 1), position: (0, 0.5), mass: 3),
        ])"#,
    );
    let mut player = Player::new(&scenario.program, world(&scenario.program)).unwrap();
    while !player.is_finished() {
        player.step(None).unwrap();
    }
    let mut impulses = Vec::new();
    player.contacts(&mut |a, b, touch| {
        let upwards = if a < b { 1.0 } else { -1.0 };
        assert!((touch.normal - Vec2::new(0.0, upwards)).length() < 1e-3);
        impulses.extend(touch.points.iter().flatten().map(|point| point.impulse));
    });
    assert_eq!(impulses.len(), 2);
    assert!(
        (impulses.iter().sum::<f32>() - 0.5).abs() < 0.005,
        "{impulses:?}"
    );
}

#[test]
fn a_value_that_overflows_is_reported_with_its_body_and_step() {
    let scenario = compile(&calm(
        r#"steps: 9, bodies: [Grid(count: 3, columns: 3, spacing: 1, body: (name: "g", shape: Circle(radius: 1), mass: 1e-20))],
        actions: [At(step: 4, action: Force(on: "g[2]", force: (3e38, 0)))]"#,
    ));
    let mut player = Player::new(&scenario.program, world(&scenario.program)).unwrap();
    let error = (0..9).find_map(|_| player.step(None).err()).unwrap();
    assert!(matches!(error.cause, EngineError::NotFinite(_)));
    assert_eq!(
        (error.step, scenario.describe(error.body.unwrap())),
        (5, "g[2]".into())
    );
}

#[test]
fn a_crowd_at_one_point_stops_its_run_by_name() {
    let scenario = compile(
        "Scenario(steps: 9, bodies: [Grid(count: 100000, columns: 1, spacing: 0, body: (shape: Circle(radius: 1)))])",
    );
    let mut player = Player::new(&scenario.program, world(&scenario.program)).unwrap();
    assert_eq!(
        player.step(None).unwrap_err().cause,
        EngineError::TooCrowded
    );
}

#[test]
fn any_number_may_be_a_parameter() {
    let plain = r#"Scenario(steps: 2, seed: 2,
        world: (gravity: (2, 2), hz: 2, solver: Impulse(velocity_iterations: 2, position_iterations: 2), contact_margin: 2, bounce_threshold: 2, capacity: Fixed(bodies: 2, contacts: 2)),
        bodies: [
            Grid(count: 2, columns: 2, spacing: 2, jitter: 2, skip: 2, body: (shape: Segment(from: (0, 2), to: (2, 0)), mass: 2)),
            Pyramid(rows: 2, body: (name: "g", shape: Polygon([(0, 0), (2, 0), (0, 2)]), position: (2, 2), angle: 2, velocity: (2, 2), spin: 2, density: 2,
                friction: 2, restitution: 2, linear_damping: 2, angular_damping: 2, layer: 2, mask: 2, extra_iterations: 2)),
        ],
        actions: [
            Every(steps: 2, until: 2, action: Churn(on: "g", count: 2)),
            At(step: 2, action: Set(on: "g", position: (2, 2), angle: 2, velocity: (2, 2), spin: 2, mass: 2, layer: 2, mask: 2)),
            Every(steps: 2, from: 2, action: Force(on: "g", force: (2, 2), torque: 2)),
            At(step: 2, action: Impulse(on: "g", impulse: (2, 2), angular: 2)),
            At(step: 2, action: Spawn(Body(shape: Box(width: 2, height: 2)))),
        ],
        expect: [(of: "g[INDEX]", measure: X, min: 2, max: 2, when: Step(2))])"#;
    let varied = (plain.replace('2', "\"$n\"").replace("INDEX", "$n")).replacen(
        "steps:",
        "params: { \"n\": 7 }, steps:",
        1,
    );
    let set = overrides(|o| o.params = vec![("other".into(), 1.0), ("n".into(), 2.0)]);
    let scenario = compile_with(&varied, &set);
    assert_eq!(scenario.params, [("n".to_owned(), 2.0)]);
    assert_eq!(
        scenario.program.encode(),
        compile(&plain.replace("INDEX", "2")).program.encode()
    );
}

#[test]
fn overrides_skip_what_no_longer_applies_and_say_so() {
    let text = r#"Scenario(steps: 100, params: { "n": 1 },
        bodies: [Body(name: "b", shape: Circle(radius: 1))],
        actions: [At(step: 80, action: Spawn(Body(name: "b", shape: Circle(radius: 1))))],
        expect: [
            (of: "b[1]", measure: X, max: 1),
            (of: "b", measure: X, max: 1, when: Step(50)),
            (of: "b", measure: X, max: 1, when: Step(51)),
            (of: "b", measure: X, max: 1, when: Always),
            (of: "b[9]", measure: X, max: 1, when: Step(500), only_if: { "n": 2 }),
        ])"#;
    let statuses = |steps| {
        let scenario = compile_with(text, &overrides(|o| o.steps = Some(steps)));
        assert_eq!(scenario.program.steps(), steps);
        let statuses: Vec<_> = scenario.checks.iter().map(|check| check.status).collect();
        (statuses, scenario.warnings.join("; "))
    };
    use CheckStatus::{Active, CutBySteps, OtherParams};
    let (cut, warnings) = statuses(50);
    assert_eq!(
        cut,
        [CutBySteps, Active(0), CutBySteps, Active(1), OtherParams]
    );
    assert!(warnings.contains("skipped 1 action") && warnings.contains("skipped 2 checks"));
    assert_eq!(
        statuses(100),
        (
            vec![Active(0), Active(1), Active(2), Active(3), OtherParams],
            String::new()
        )
    );
    assert_eq!(
        statuses(200).0,
        [CutBySteps, Active(0), Active(1), Active(2), OtherParams]
    );

    let (solver, broadphase) = (Solver::Soft { substeps: 9 }, BroadPhase::Tree);
    let other = overrides(|o| (o.solver, o.broadphase) = (Some(solver), Some(broadphase)));
    let settings = *compile_with(text, &other).program.settings();
    assert_eq!((settings.solver, settings.broadphase), (solver, broadphase));
}

#[test]
fn an_action_that_never_runs_is_warned_of() {
    let scenario = compile(
        "Scenario(steps: 5, actions: [\nAt(step: 5, action: Reload),\n\nEvery(steps: 1, from: 2, until: 2, action: Reload)])",
    );
    assert_eq!(scenario.warnings.len(), 2);
    assert!(scenario.warnings[0].contains("line 2 never runs"));
    assert!(scenario.warnings[1].contains("line 4 never runs"));
}

#[test]
fn a_fixed_pool_is_trimmed_to_what_the_run_can_use() {
    let program = compile(builtin::find("small-level").unwrap().text).program;
    let Capacity::Fixed(pool) = program.settings().capacity else {
        panic!("the level has a fixed pool");
    };
    assert_eq!(
        [
            pool.bodies,
            pool.contacts,
            pool.moving,
            pool.statics,
            pool.shapes
        ],
        [64, 64, 10, 50, 1]
    );
    assert!(program.encode().len() < 256);
}

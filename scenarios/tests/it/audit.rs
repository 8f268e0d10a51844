//! The measures that follow a whole run, on scenes whose values are known from geometry and physics.

use crate::support::{compile, play_on, world};

/// The value of one check, after `steps` steps of a scenario with these fields.
fn value(steps: u32, fields: &str, check: &str) -> f32 {
    let text =
        format!("Scenario(steps: {steps}, {fields}, expect: [(measure: {check}, max: 1e9)])");
    let program = compile(&text).program;
    play_on(&program, world(&program)).outcomes[0].value
}

fn opening_overlap(bodies: &str) -> f32 {
    value(1, &format!("bodies: [{bodies}]"), "Overlap, when: Step(0)")
}

#[track_caller]
fn assert_near(value: f32, expected: f32, tolerance: f32) {
    assert!(
        (value - expected).abs() <= tolerance,
        "{value} is not {expected}"
    );
}

const SQUARE: &str = "shape: Box(width: 2, height: 2)";
const BALL: &str = "shape: Circle(radius: 1)";
const LINE: &str = "kind: Static, shape: Segment(from: (-2, 0), to: (2, 0))";

#[test]
fn an_overlap_is_the_shortest_move_that_parts_two_shapes() {
    let capsule = "shape: Capsule(from: (-1, 0), to: (1, 0), radius: 0.5)";
    let diamond = format!("{SQUARE}, angle: 0.7853982");
    let rounded = format!("{SQUARE}, rounding: 0.5");
    let cup =
        "shape: Outline([(-3, -2), (3, -2), (3, 2), (2, 2), (2, -1), (-2, -1), (-2, 2), (-3, 2)])";
    for (a, b, at, depth) in [
        (BALL, BALL, (0.9, 1.2), 0.5),
        (BALL, BALL, (0.0, 0.0), 2.0),
        (BALL, BALL, (1.5, 1.5), 0.0),
        (SQUARE, SQUARE, (1.7, 0.4), 0.3),
        (SQUARE, BALL, (1.3, 1.4), 0.5),
        (SQUARE, BALL, (1.8, 1.8), 0.0),
        (SQUARE, BALL, (0.2, 0.7), 1.3),
        (SQUARE, &diamond, (0.0, 2.2), 2f32.sqrt() - 1.2),
        (&rounded, &rounded, (2.3, 2.4), 0.5),
        (capsule, capsule, (2.8, 0.0), 0.2),
        (capsule, capsule, (0.5, 0.0), 1.0),
        (LINE, SQUARE, (0.0, -0.6), 0.4),
        (LINE, BALL, (2.7, 0.0), 0.3),
        (cup, BALL, (0.0, 0.5), 0.0),
        (cup, BALL, (1.25, 0.5), 0.25),
    ] {
        let (a, b) = (format!("Body({a})"), format!("Body({b}, position: {at:?})"));
        assert_near(opening_overlap(&format!("{a}, {b}")), depth, 1e-5);
        assert_near(opening_overlap(&format!("{b}, {a}")), depth, 1e-5);
    }
}

#[test]
fn shapes_that_do_not_meet_do_not_overlap() {
    let joint = |fields| format!(r#"Revolute(a: "a", b: "b", at: (0, 0), {fields})"#);
    for (a, b, joint, depth) in [
        ("sensor: true", "", String::new(), 0.0),
        ("kind: Static", "kind: Kinematic", String::new(), 0.0),
        ("layer: 2", "mask: 1", String::new(), 0.0),
        (
            "collision_group: -1",
            "collision_group: -1",
            String::new(),
            0.0,
        ),
        (
            "collision_group: 1",
            "collision_group: 1, mask: 0",
            String::new(),
            1.0,
        ),
        ("", "", joint(""), 0.0),
        ("", "", joint("collide: true"), 1.0),
    ] {
        let bodies = format!(
            r#"Body(name: "a", {BALL}, {a}), Body(name: "b", {BALL}, position: (1, 0), {b}), {joint}"#
        );
        assert_eq!(opening_overlap(&bodies), depth, "{bodies}");
    }
    let sinking = format!(
        r#"bodies: [Body({LINE}), Body(name: "b", {BALL}, position: (0, 1))],
        actions: [At(step: 5, action: Set(on: "b", mask: 0))]"#
    );
    assert!(value(60, &sinking, "Overlap, when: Always") < 0.01);
}

/// The box is carried through the platform at 1 m/s, a step's worth at a time, whatever the engine does.
fn carried(from: f32, direction: f32) -> String {
    let carry = |step: u32| {
        let y = from + direction * (step + 1) as f32 / 60.0;
        format!(r#"At(step: {step}, action: Set(on: "b", position: (0, {y}), velocity: (0, 0))),"#)
    };
    format!(
        r#"world: (gravity: (0, 0), continuous: false), actions: [{}], bodies: [
            Body(kind: Static, shape: Chain(points: [(-5, 0), (5, 0)])),
            Body(name: "b", {SQUARE}, position: (0, {from}), fixed_rotation: true),
        ]"#,
        String::from_iter((0..150).map(carry))
    )
}

#[test]
fn only_what_came_from_its_front_overlaps_a_one_sided_chain() {
    assert_eq!(
        value(150, &carried(-1.1, 1.0), "Overlap, when: Always"),
        0.0
    );
    // The engine pushes back by up to 3 m/s, which is 5 cm in a step.
    assert_near(
        value(150, &carried(1.1, -1.0), "Overlap, when: Always"),
        1.0,
        0.06,
    );
}

#[test]
fn overlap_time_counts_the_seconds_of_visible_overlap() {
    let wedged = |depth: f32| {
        let wall = |side: f32| {
            format!(
                "Body(kind: Static, {SQUARE}, position: ({}, 0))",
                side * (2.0 - depth)
            )
        };
        format!(
            "world: (gravity: (0, 0), hz: 50), bodies: [{}, {}, Body({BALL})]",
            wall(-1.0),
            wall(1.0)
        )
    };
    assert_near(value(75, &wedged(0.1), "OverlapTime"), 1.5, 1e-6);
    assert_eq!(value(75, &wedged(0.01), "OverlapTime"), 0.0);
}

/// A ball in empty space, which starts at 10 m/s and is given these speeds one after another.
fn driven(speeds: &[f32]) -> String {
    let set = |(step, speed)| {
        format!(r#"At(step: {step}, action: Set(on: "b", velocity: ({speed}, 0))),"#)
    };
    format!(
        r#"world: (gravity: (0, 0)), actions: [{}], bodies: [
            Body(name: "b", {BALL}, velocity: (10, 0), mass: 1), Body({BALL}, position: (0, 9), mass: 3),
        ]"#,
        String::from_iter(speeds.iter().enumerate().map(set))
    )
}

#[test]
fn a_rise_of_energy_is_taken_from_the_low_before_it_as_a_share_of_the_loss() {
    assert_eq!(value(5, &driven(&[8.0, 3.0]), "EnergyRise"), 0.0);
    // From 50 J down to 8, up to 18, and down to 0.
    assert_near(value(5, &driven(&[4.0, 6.0, 0.0]), "EnergyRise"), 0.2, 1e-6);
}

#[test]
fn a_pendulum_s_energy_does_not_rise_under_either_solver() {
    for solver in [
        "Soft(substeps: 4)",
        "Impulse(velocity_iterations: 8, position_iterations: 3)",
    ] {
        let fields = format!(
            r#"world: (solver: {solver}),
            bodies: [Body(name: "b", {BALL}, position: (3, 0)), Revolute(b: "b", at: (0, 0))]"#
        );
        assert_eq!(value(300, &fields, "EnergyRise"), 0.0);
    }
}

#[test]
fn a_change_of_momentum_is_that_of_the_common_centre_of_mass() {
    assert_near(value(5, &driven(&[2.0]), "MomentumChange"), -2.0, 1e-6);
}

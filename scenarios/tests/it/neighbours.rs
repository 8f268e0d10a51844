//! Each physics case stands for a kind of fault. These are the same faults with other shapes, other
//! kinds of body, the other solver, and asleep as well as awake.

use crate::support::assert_all_pass;

pub const BOX: &str = "Box(width: 1, height: 1)";
pub const BALL: &str = "Circle(radius: 0.5)";
const HEXAGON: &str =
    "Polygon([(-0.3, -0.5), (0.3, -0.5), (0.5, 0), (0.3, 0.5), (-0.3, 0.5), (-0.5, 0)])";
/// Each is 1 m wide and high about its origin, and rests at a height of 0.5 m.
pub const SHAPES: [&str; 3] = [BOX, BALL, HEXAGON];
/// Each has its top at y = 0.
const FLOORS: [&str; 3] = [
    "kind: Static, shape: Box(width: 40, height: 1), position: (0, -0.5)",
    "kind: Static, shape: Segment(from: (-20, 0), to: (20, 0))",
    "kind: Kinematic, shape: Polygon([(-20, 0), (20, 0), (0, -5)])",
];
pub const SOLVERS: [&str; 2] = [
    "Soft(substeps: 4)",
    "Impulse(velocity_iterations: 8, position_iterations: 3)",
];

/// Plays `template` with every combination of values for its placeholders.
#[track_caller]
pub fn holds_for(axes: &[(&str, &[&str])], template: &str) {
    let mut scenes = vec![(String::new(), template.to_owned())];
    for (placeholder, values) in axes {
        assert!(template.contains(placeholder));
        let fill = |(name, text): &(String, String), value| {
            (format!("{name}[{value}]"), text.replace(placeholder, value))
        };
        let combinations = scenes
            .iter()
            .flat_map(|scene| values.iter().map(move |value| (scene, *value)));
        scenes = combinations
            .map(|(scene, value)| fill(scene, value))
            .collect();
    }
    assert_all_pass(scenes);
}

#[test]
fn whatever_takes_away_a_sleepers_support_wakes_it() {
    let actions = [
        r#"Remove("floor")"#,
        r#"Set(on: "floor", position: (100, 0))"#,
        r#"Set(on: "floor", mask: 0)"#,
        r#"Set(on: "floor", layer: 0)"#,
        r#"Set(on: "pile", mask: 2, layer: 2)"#,
    ];
    holds_for(
        &[
            ("SHAPE", &SHAPES),
            ("FLOOR", &FLOORS),
            ("ACTION", &actions),
            ("SOLVER", &SOLVERS),
        ],
        r#"Scenario(steps: 180, world: (solver: SOLVER),
            bodies: [
                Body(name: "floor", FLOOR),
                Grid(count: 2, columns: 1, spacing: 1, body: (name: "pile", shape: SHAPE, position: (0, 0.5))),
            ],
            actions: [At(step: 120, action: ACTION)],
            expect: [
                (of: "pile", measure: Awake, max: 0, when: Step(120)),
                (of: "pile", measure: Vy, min: -10.2, max: -9.8),
                (of: "floor", measure: TouchBegins, min: 1, max: 1),
                (of: "floor", measure: TouchEnds, min: 1, max: 1),
            ])"#,
    );
}

#[test]
fn a_sleeper_falls_when_the_sleeper_under_it_goes() {
    let actions = [r#"Remove("low")"#, r#"Set(on: "low", position: (5, 0.5))"#];
    holds_for(
        &[("SHAPE", &SHAPES), ("ACTION", &actions)],
        r#"Scenario(steps: 240,
            bodies: [
                Body(kind: Static, shape: Box(width: 40, height: 1), position: (0, -0.5)),
                Body(name: "low", shape: Box(width: 1, height: 1), position: (0, 0.5)),
                Body(name: "high", shape: SHAPE, position: (0, 1.5)),
            ],
            actions: [At(step: 120, action: ACTION)],
            expect: [
                (of: "high", measure: Awake, max: 0, when: Step(120)),
                (of: "high", measure: Y, min: 0.49, max: 0.51),
            ])"#,
    );
}

#[test]
fn a_sleeper_follows_a_platform_that_starts_to_move() {
    holds_for(
        &[("SHAPE", &SHAPES), ("SOLVER", &SOLVERS)],
        r#"Scenario(steps: 180, world: (solver: SOLVER),
            bodies: [
                Grid(count: 2, columns: 2, spacing: 10, body: (name: "lift", kind: Kinematic, shape: Box(width: 4, height: 1), position: (0, -0.5))),
                Grid(count: 2, columns: 2, spacing: 10, body: (name: "rider", shape: SHAPE, position: (0, 0.5))),
            ],
            actions: [
                At(step: 120, action: Set(on: "lift[0]", velocity: (0, 1))),
                At(step: 120, action: Set(on: "lift[1]", velocity: (0, -1))),
            ],
            expect: [
                (of: "rider", measure: Awake, max: 0, when: Step(120)),
                (of: "rider[0]", measure: Y, min: 1.48, max: 1.52),
                (of: "rider[1]", measure: Y, min: -0.52, max: -0.48),
            ])"#,
    );
}

#[test]
fn whatever_pushes_a_sleeper_wakes_it() {
    let actions = [
        r#"Impulse(on: "sleeper", impulse: (2, 0))"#,
        r#"Force(on: "sleeper", force: (120, 0))"#,
        r#"Set(on: "sleeper", velocity: (2, 0))"#,
        "Spawn(Body(kind: Kinematic, shape: Box(width: 1, height: 1), position: (-1, 0), velocity: (2, 0)))",
        "Spawn(Body(shape: Box(width: 1, height: 1), mass: 1, position: (-1, 0), velocity: (4, 0)))",
    ];
    holds_for(
        &[
            ("SHAPE", &SHAPES),
            ("ACTION", &actions),
            ("SOLVER", &SOLVERS),
        ],
        r#"Scenario(steps: 120, world: (gravity: (0, 0), solver: SOLVER),
            bodies: [Body(name: "sleeper", shape: SHAPE, mass: 1)],
            actions: [At(step: 60, action: ACTION)],
            expect: [
                (of: "sleeper", measure: Awake, max: 0, when: Step(60)),
                (of: "sleeper", measure: X, min: 1.95, max: 2.3),
            ])"#,
    );
}

#[test]
fn a_static_body_put_inside_a_sleeper_pushes_it_out() {
    let actions = [
        r#"Set(on: "wall", position: (-0.8, 0))"#,
        "Spawn(Body(kind: Static, shape: Box(width: 1, height: 4), position: (-0.8, 0)))",
    ];
    holds_for(
        &[("SHAPE", &SHAPES), ("ACTION", &actions)],
        r#"Scenario(steps: 150, world: (gravity: (0, 0)),
            bodies: [
                Body(name: "wall", kind: Static, shape: Box(width: 1, height: 4), position: (-9, 0)),
                Body(name: "sleeper", shape: SHAPE),
            ],
            actions: [At(step: 60, action: ACTION)],
            expect: [
                (of: "sleeper", measure: Awake, max: 0, when: Step(60)),
                (of: "sleeper", measure: X, min: 0.19),
            ])"#,
    );
}

#[test]
fn a_sensor_sees_a_sleeper_stay_and_sees_it_go_once() {
    let zones = [
        "kind: Static, shape: Box(width: 4, height: 4)",
        "kind: Kinematic, shape: Circle(radius: 2)",
        "kind: Dynamic, shape: Circle(radius: 2)",
    ];
    let actions = [
        r#"Remove("zone")"#,
        r#"Remove("guest")"#,
        r#"Set(on: "zone", position: (10, 0))"#,
        r#"Set(on: "guest", position: (10, 0))"#,
        r#"Set(on: "guest", mask: 0)"#,
        r#"Set(on: "zone", layer: 0)"#,
    ];
    holds_for(
        &[
            ("SHAPE", &SHAPES),
            ("ZONE", &zones),
            ("KIND", &["Dynamic", "Kinematic"]),
            ("ACTION", &actions),
        ],
        r#"Scenario(steps: 100, world: (gravity: (0, 0)),
            bodies: [
                Body(name: "zone", sensor: true, mask: 1, ZONE),
                Body(name: "guest", kind: KIND, shape: SHAPE, position: (0.5, 0)),
                Body(kind: Static, shape: Circle(radius: 0.2), position: (-1.2, 0), layer: 2),
            ],
            actions: [At(step: 90, action: ACTION)],
            expect: [
                (of: "guest", measure: Drift, max: 0, when: Step(90)),
                (of: "zone", measure: SensorEnds, max: 0, when: Step(90)),
                (of: "zone", measure: SensorBegins, min: 1, max: 1),
                (of: "zone", measure: SensorEnds, min: 1, max: 1),
                (of: "guest", measure: SensorEnds, min: 1, max: 1),
                (of: "zone", measure: TouchBegins, max: 0),
                (measure: Contacts, max: 0, when: Always),
            ])"#,
    );
}

#[test]
fn removing_a_resting_body_ends_its_touch_once() {
    holds_for(
        &[
            ("SHAPE", &SHAPES),
            ("FLOOR", &FLOORS),
            ("SLEEP", &["true", "false"]),
        ],
        r#"Scenario(steps: 100, world: (sleep: SLEEP),
            bodies: [Body(name: "floor", FLOOR), Body(name: "guest", shape: SHAPE, position: (0, 0.5))],
            actions: [
                At(step: 90, action: Remove("guest")),
                At(step: 90, action: Spawn(Body(name: "heir", shape: SHAPE, position: (0, 0.5)))),
                At(step: 90, action: Reload),
            ],
            expect: [
                (of: "guest", measure: TouchBegins, min: 1, max: 1),
                (of: "guest", measure: TouchEnds, min: 1, max: 1),
                (of: "heir", measure: TouchBegins, min: 1, max: 1),
                (of: "heir", measure: TouchEnds, max: 0),
                (of: "floor", measure: TouchEnds, min: 1, max: 1),
            ])"#,
    );
}

#[test]
fn a_bounce_returns_to_restitution_squared_of_its_height() {
    holds_for(
        &[("SHAPE", &SHAPES), ("FLOOR", &FLOORS), ("SOLVER", &SOLVERS)],
        r#"Scenario(steps: 69, world: (solver: SOLVER),
            bodies: [Body(FLOOR), Body(name: "ball", shape: SHAPE, position: (0, 2.5), restitution: 0.8)],
            expect: [(of: "ball", measure: Y, min: 1.66, max: 1.9)])"#,
    );
}

#[test]
fn an_elastic_bounce_gains_nothing() {
    holds_for(
        &[("SHAPE", &SHAPES), ("FLOOR", &FLOORS)],
        r#"Scenario(steps: 1200,
            bodies: [Body(FLOOR), Body(shape: SHAPE, mass: 1, position: (0, 5.5), restitution: 1)],
            expect: [(measure: EnergyGain, max: 2.5, when: Always)])"#,
    );
}

#[test]
fn equal_elastic_bodies_swap_their_velocities() {
    holds_for(
        &[("SHAPE", &[BOX, BALL]), ("SOLVER", &SOLVERS)],
        r#"Scenario(steps: 60, world: (gravity: (0, 0), solver: SOLVER),
            bodies: [
                Body(name: "cue", shape: SHAPE, velocity: (3, 0), restitution: 1),
                Body(name: "struck", shape: SHAPE, position: (2.03, 0)),
            ],
            expect: [(of: "cue", measure: Speed, max: 0.06), (of: "struck", measure: Vx, min: 2.94, max: 3.06)])"#,
    );
}

#[test]
fn bodies_made_at_one_point_separate() {
    holds_for(
        &[
            ("FIRST", &SHAPES),
            ("SECOND", &SHAPES),
            ("KIND", &["Dynamic", "Static"]),
            ("SOLVER", &SOLVERS),
        ],
        r#"Scenario(steps: 120, world: (gravity: (0, 0), solver: SOLVER),
            bodies: [Body(kind: KIND, shape: FIRST), Body(name: "second", shape: SECOND)],
            expect: [(of: "second", measure: Drift, min: 0.4, max: 3), (measure: Penetration, max: 0.01)])"#,
    );
}

#[test]
fn a_mask_must_match_both_ways() {
    holds_for(
        &[("SHAPE", &SHAPES), ("FLOOR", &FLOORS)],
        r#"Scenario(steps: 60,
            bodies: [
                Body(FLOOR, layer: 0b01, mask: 0b10),
                Body(name: "held", shape: SHAPE, position: (0, 0.5), layer: 0b10, mask: 0b01),
                Body(name: "ghosts", shape: SHAPE, position: (2, 0.5), layer: 0b01, mask: 0b01),
                Body(name: "ghosts", shape: SHAPE, position: (4, 0.5), layer: 0b10, mask: 0b10),
            ],
            expect: [(of: "held", measure: Drift, max: 0.01), (of: "ghosts", measure: Vy, max: -9.99)])"#,
    );
}

#[test]
fn friction_holds_on_a_slope_of_any_shape() {
    let slopes = [
        "Box(width: 80, height: 1)",
        "Segment(from: (-40, 0.5), to: (40, 0.5))",
    ];
    holds_for(
        &[
            ("SHAPE", &[BOX, HEXAGON]),
            ("SLOPE", &slopes),
            ("SOLVER", &SOLVERS),
        ],
        r#"Scenario(steps: 600, world: (sleep: false, solver: SOLVER),
            bodies: [
                Body(kind: Static, shape: SLOPE, angle: -0.349066),
                Body(name: "box", shape: SHAPE, position: (0.34202, 0.939693), angle: -0.349066),
            ],
            expect: [(of: "box", measure: Drift, max: 0.01)])"#,
    );
}

#[test]
fn a_disc_rolls_down_a_slope_of_any_shape() {
    let slopes = [
        "Box(width: 80, height: 1)",
        "Segment(from: (40, 0.5), to: (-40, 0.5))",
    ];
    holds_for(
        &[
            ("SLOPE", &slopes),
            ("KIND", &["Static", "Kinematic"]),
            ("SOLVER", &SOLVERS),
        ],
        r#"Scenario(steps: 120, world: (solver: SOLVER),
            bodies: [
                Body(kind: KIND, shape: SLOPE, angle: -0.523599),
                Body(name: "disc", shape: Circle(radius: 0.5), position: (0.5, 0.866025)),
            ],
            expect: [(of: "disc", measure: Speed, min: 6.597, max: 6.737), (of: "disc", measure: Spin, min: -13.483, max: -13.183)])"#,
    );
}

#[test]
fn a_heavy_body_rests_on_a_light_one() {
    // Nothing resists a ball's rolling, so it stays only if it may fall asleep.
    for (sleep, shapes) in [("false", [BOX, HEXAGON].as_slice()), ("true", &SHAPES)] {
        holds_for(
            &[("SLEEP", &[sleep]), ("SHAPE", shapes), ("FLOOR", &FLOORS)],
            r#"Scenario(steps: 600, world: (sleep: SLEEP),
            bodies: [
                Body(FLOOR),
                Body(shape: Box(width: 1, height: 1), position: (0, 0.5)),
                Body(name: "heavy", shape: SHAPE, position: (0, 1.5), mass: 100),
            ],
            expect: [(of: "heavy", measure: Drift, max: 0.08), (of: "heavy", measure: Speed, max: 0.01)])"#,
        );
    }
}

#[test]
fn a_new_mass_counts_at_once_in_a_contact() {
    // Friction of 0.6 on 1 kg gives way to 8 N; on 4 kg it stops the box from 2 m/s in half a second.
    holds_for(
        &[("SOLVER", &SOLVERS)],
        r#"Scenario(steps: 120, world: (solver: SOLVER),
            bodies: [
                Body(kind: Static, shape: Box(width: 40, height: 1), position: (0, -0.5)),
                Body(name: "box", shape: Box(width: 2, height: 0.5), position: (0, 0.25)),
            ],
            actions: [At(step: 60, action: Set(on: "box", mass: 4)), Every(steps: 1, action: Force(on: "box", force: (8, 0)))],
            expect: [
                (of: "box", measure: Vx, min: 1.95, max: 2.05, when: Step(60)),
                (of: "box", measure: Vx, min: 0.95, max: 1.05, when: Step(75)),
                (of: "box", measure: Speed, max: 0.01),
            ])"#,
    );
}

#[test]
fn winding_and_origin_do_not_change_a_polygon() {
    // A right triangle with legs of 3 m has 4.5 kg and 4.5 kg m², and turns about (1, 1).
    let triangles = [
        "[(0, 0), (3, 0), (0, 3)]",
        "[(0, 0), (0, 3), (3, 0)]",
        "[(3, 0), (0, 0), (0, 3)]",
    ];
    holds_for(
        &[("POINTS", &triangles)],
        r#"Scenario(steps: 60, world: (gravity: (0, 0)),
            bodies: [Body(name: "wedge", shape: Polygon(POINTS))],
            actions: [At(step: 0, action: Impulse(on: "wedge", angular: 14.137167))],
            expect: [
                (of: "wedge", measure: Mass, min: 4.499, max: 4.501),
                (of: "wedge", measure: Spin, min: 3.141, max: 3.142),
                (of: "wedge", measure: X, min: 1.99, max: 2.01),
                (of: "wedge", measure: Y, min: 1.99, max: 2.01),
                (of: "wedge", measure: FallError, max: 0.0001, when: Always),
            ])"#,
    );
}

#[test]
fn a_full_pool_refuses_any_kind_and_takes_any_kind_after_a_removal() {
    let kinds = ["Dynamic", "Kinematic", "Static"];
    holds_for(
        &[("OLD", &kinds), ("NEW", &kinds)],
        r#"Scenario(steps: 200, world: (gravity: (0, 0), capacity: Fixed(bodies: 4)),
            bodies: [Grid(count: 5, columns: 5, spacing: 2, body: (name: "old", kind: OLD, shape: Circle(radius: 0.5)))],
            actions: [
                At(step: 1, action: Remove("old[2]")),
                Every(steps: 1, from: 2, action: Remove("new")),
                Every(steps: 1, from: 1, action: Spawn(Body(name: "new", kind: NEW, shape: Box(width: 1, height: 1), position: (-5, 0)))),
                Every(steps: 1, from: 2, action: Churn(on: "old", count: 3)),
            ],
            expect: [
                (measure: Refused, min: 1, max: 1),
                (measure: Bodies, min: 4, max: 4, when: Always),
                (measure: StaleHits, max: 0, when: Always),
            ])"#,
    );
}

#[test]
fn a_refused_contact_is_counted_and_tried_again() {
    holds_for(
        &[("SHAPE", &SHAPES)],
        r#"Scenario(steps: 60, world: (capacity: Fixed(bodies: 3, contacts: 1)),
            bodies: [
                Body(kind: Static, shape: Box(width: 40, height: 1), position: (0, -0.5)),
                Body(name: "first", shape: SHAPE, position: (0, 0.5)),
            ],
            actions: [
                At(step: 5, action: Spawn(Body(name: "second", shape: SHAPE, position: (3, 0.5)))),
                At(step: 8, action: Remove("first")),
            ],
            expect: [(measure: Refused, min: 3, max: 3), (of: "second", measure: Y, min: 0.49, max: 0.51)])"#,
    );
}

#[test]
fn a_body_that_strikes_bullets_gives_no_more_than_it_has() {
    holds_for(
        &[("COUNT", &["1", "3", "8"]), ("SOLVER", &SOLVERS)],
        r#"Scenario(steps: 30, world: (gravity: (0, 0), solver: SOLVER), bodies: [
            Body(name: "flipper", shape: Box(width: 2, height: 0.1), mass: 1, position: (1, 0), spin: 30, velocity: (0, 30)),
            Revolute(b: "flipper", at: (0, 0), limits: (-0.1, 0.4)),
            Grid(count: COUNT, columns: 8, spacing: 0.1, body: (position: (1.1, 0.4), shape: Circle(radius: 0.04), mass: 1, bullet: true, restitution: 0.5)),
        ], expect: [(measure: EnergyGain, max: 5)])"#,
    );
    holds_for(
        &[("AT", &["-0.15", "-0.25", "-0.35"])],
        r#"Scenario(steps: 20, world: (gravity: (0, 0)), bodies: [
            Body(shape: Box(width: 1, height: 1), mass: 1, velocity: (30, 0), position: (-3, 0)),
            Body(shape: Box(width: 1, height: 1), mass: 1, position: (0, 0.9)),
            Body(shape: Circle(radius: 0.1), mass: 1, bullet: true, position: (AT, 0)),
        ], expect: [(measure: MomentumChange, min: -0.01, max: 0.01)])"#,
    );
}

#[test]
fn a_point_that_has_sunk_into_a_chain_is_handed_to_its_next_segment() {
    let seams = Vec::from_iter((0..16).map(|index| format!("{}", 0.92 + 0.01 * f64::from(index))));
    holds_for(
        &[("SEAM", &Vec::from_iter(seams.iter().map(String::as_str)))],
        r#"Scenario(steps: 90, bodies: [
            Body(kind: Static, shape: Chain(points: [(-80, 0), (0, 0), (SEAM, 0), (80, 0)]), friction: 0),
            Body(name: "star", position: (-0.83, 1.77), velocity: (3.57, -2.1), angle: -2.13, spin: -3.25, friction: 0,
                shape: Outline([(0.906, 0), (0.337, 0.245), (0.28, 0.862), (-0.129, 0.396), (-0.733, 0.533),
                    (-0.417, 0), (-0.733, -0.533), (-0.129, -0.396), (0.28, -0.862), (0.337, -0.245)])),
        ], expect: [(of: "star", measure: Y, min: 0.5, when: Always)])"#,
    );
}

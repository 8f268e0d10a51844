//! Nothing catches on the inner edges of flush static shapes.

use crate::neighbours::{BALL, BOX, SHAPES, SOLVERS, holds_for};

const TILES: [&str; 6] = [
    "Grid(count: 40, columns: 40, spacing: 1, body: (kind: Static, shape: Box(width: 1, height: 1), position: (-20, -0.5), friction: 0))",
    "Grid(count: 160, columns: 160, spacing: 0.25, body: (kind: Static, shape: Box(width: 0.25, height: 0.25), position: (-20, -0.125), friction: 0))",
    "Grid(count: 120, columns: 40, spacing: 1, body: (kind: Static, shape: Box(width: 1, height: 1), position: (-20, -2.5), friction: 0))",
    "Grid(count: 40, columns: 40, spacing: 1, body: (kind: Static, shape: Segment(from: (0, 0), to: (1, 0)), position: (-20, 0), friction: 0))",
    "Grid(count: 40, columns: 40, spacing: 1, body: [
        (kind: Static, shape: Box(width: 1.6, height: 3), position: (-20, -1.5), friction: 0),
        (kind: Static, shape: Box(width: 0.4, height: 0.3), position: (-20, -0.15), friction: 0)])",
    "Grid(count: 40, columns: 40, spacing: 1, body: [
        (kind: Static, shape: Polygon([(-0.5, 0), (0.5, 0), (0, -1)]), position: (-20, 0), friction: 0),
        (kind: Static, shape: Segment(from: (0.5, 0), to: (-0.5, 0)), position: (-20, 0), friction: 0)])",
];

#[test]
fn nothing_catches_on_the_seams_of_a_floor() {
    holds_for(
        &[
            ("SHAPE", &SHAPES),
            ("TILES", &TILES),
            ("SPEED", &["5", "-5", "0.5"]),
            ("SOLVER", &SOLVERS),
        ],
        r#"Scenario(steps: 180, params: { "speed": SPEED }, world: (solver: SOLVER),
            bodies: [TILES, Body(name: "slider", shape: SHAPE, position: (0, 0.5), velocity: ("$speed", 0), friction: 0)],
            expect: [
                (of: "slider", measure: Speed, min: 4.95, max: 5.05, only_if: { "speed": 5 }),
                (of: "slider", measure: Speed, min: 4.95, max: 5.05, only_if: { "speed": -5 }),
                (of: "slider", measure: Speed, min: 0.495, max: 0.505, only_if: { "speed": 0.5 }),
                (of: "slider", measure: Angle, min: -0.02, max: 0.02, when: Always),
                (of: "slider", measure: Y, min: 0.48, max: 0.52, when: Always),
            ])"#,
    );
}

#[test]
fn nothing_catches_on_the_seams_of_a_wall() {
    holds_for(
        &[
            ("SHAPE", &[BOX, BALL]),
            ("TILE", &[BOX, "Segment(from: (0.5, -0.5), to: (0.5, 0.5))"]),
            ("SOLVER", &SOLVERS),
        ],
        r#"Scenario(steps: 120, world: (solver: SOLVER),
            bodies: [
                Grid(count: 30, columns: 1, spacing: 1, body: (kind: Static, shape: TILE, position: (-0.5, 0), friction: 0)),
                Body(name: "slider", shape: SHAPE, position: (0.5, 28), friction: 0),
            ],
            actions: [Every(steps: 1, action: Force(on: "slider", force: (-20, 0)))],
            expect: [
                (of: "slider", measure: Vy, min: -20.2, max: -19.8),
                (of: "slider", measure: Angle, min: -0.02, max: 0.02, when: Always),
            ])"#,
    );
}

#[test]
fn nothing_catches_on_the_seams_of_a_slope() {
    // Tiles at 3-4-5: the slider gains 6 m/s each second.
    holds_for(
        &[("SHAPE", &[BOX, BALL])],
        &format!(
            r#"Scenario(steps: 120,
                bodies: [{} Body(name: "slider", shape: SHAPE, position: (0.6, 0.8), angle: -0.6435011, friction: 0)],
                expect: [(of: "slider", measure: Speed, min: 11.88, max: 12.12), (of: "slider", measure: Spin, min: -0.05, max: 0.05)])"#,
            (0..16)
                .map(|tile| (0.8 * f64::from(tile), -0.6 * f64::from(tile)))
                .map(|at| format!("Body(kind: Static, shape: {BOX}, position: {at:?}, angle: -0.6435011, friction: 0),"))
                .collect::<String>()
        ),
    );
}

#[test]
fn a_real_step_between_tiles_still_stops_a_box() {
    holds_for(
        &[("RISE", &["-0.4", "0.5"]), ("SOLVER", &SOLVERS)],
        r#"Scenario(steps: 120, world: (solver: SOLVER),
            bodies: [
                Grid(count: 5, columns: 5, spacing: 1, body: (kind: Static, shape: Box(width: 1, height: 1), position: (0, -0.5), friction: 0)),
                Body(kind: Static, shape: Box(width: 1, height: 1), position: (5, RISE), friction: 0),
                Body(name: "box", shape: Box(width: 1, height: 1), position: (2, 0.5), velocity: (1.5, 0), friction: 0),
            ],
            expect: [(of: "box", measure: X, min: 3.5, max: 4.1)])"#,
    );
}

#[test]
fn a_body_that_just_fits_a_pit_rests_on_its_floor() {
    holds_for(
        &[("SHAPE", &[BOX, BALL]), ("SOLVER", &SOLVERS)],
        r#"Scenario(steps: 120, world: (solver: SOLVER, sleep: false),
            bodies: [
                Grid(count: 3, columns: 3, spacing: 1, body: (kind: Static, shape: Box(width: 1, height: 1), position: (-1, -0.5))),
                Grid(count: 2, columns: 2, spacing: 2, body: (kind: Static, shape: Box(width: 1, height: 1), position: (-1, 0.5))),
                Body(name: "plug", shape: SHAPE, position: (0, 0.5)),
            ],
            expect: [(of: "plug", measure: Y, min: 0.49, max: 0.51, when: Always)])"#,
    );
}

#[test]
fn a_wall_stops_a_body_whose_tip_is_on_the_floor() {
    // A segment has no thickness, so it may slip under a wall that only stands on the floor.
    let pairs = [
        "(3, 2)), Body(shape: Polygon([(-0.5, 0), (0.5, 0), (0, 0.8)])",
        "(3, 1.5)), Body(shape: Polygon([(-0.5, 0), (0.5, 0), (0, 0.8)])",
        "(3, 1.5)), Body(shape: Segment(from: (-0.5, 0), to: (0.5, 0))",
    ];
    holds_for(
        &[("PAIR", &pairs), ("SOLVER", &SOLVERS)],
        r#"Scenario(steps: 180, world: (solver: SOLVER),
            bodies: [
                Body(kind: Static, shape: Box(width: 20, height: 1), position: (0, -0.5), friction: 0),
                Body(name: "wall", kind: Static, shape: Box(width: 2, height: 4), position: PAIR,
                    name: "wedge", mass: 1, velocity: (1, 0), friction: 0),
            ],
            expect: [(of: "wedge", measure: X, max: 1.52, when: Always), (of: "wall", measure: TouchBegins, min: 1)])"#,
    );
}

#[test]
fn a_ball_keeps_its_speed_on_ground_that_is_finely_divided() {
    let tiles = [
        "Segment(from: (0, 0.01), to: (0.02, 0.01))",
        "Box(width: 0.02, height: 0.02)",
    ];
    holds_for(
        &[("TILE", &tiles), ("SOLVER", &SOLVERS)],
        r#"Scenario(steps: 120, world: (solver: SOLVER),
            bodies: [
                Grid(count: 200, columns: 200, spacing: 0.02, body: (kind: Static, shape: TILE, position: (-1, -0.01))),
                Body(name: "ball", shape: Circle(radius: 0.5), position: (0, 0.5), velocity: (1, 0), friction: 0),
            ],
            expect: [(of: "ball", measure: Vx, min: 0.99, max: 1.01)])"#,
    );
}

#[test]
fn a_body_that_lands_deep_in_a_tiled_floor_comes_up_again() {
    let small = ["Circle(radius: 0.1)", "Box(width: 0.2, height: 0.2)"];
    // Beside a seam, on one, and in the second layer.
    let places = ["(0.45, -0.15)", "(0.5, -0.3)", "(0.48, -1.1)"];
    holds_for(
        &[("SHAPE", &small), ("PLACE", &places), ("SOLVER", &SOLVERS)],
        r#"Scenario(steps: 180, world: (solver: SOLVER),
            bodies: [
                Grid(count: 55, columns: 11, spacing: 1, body: (kind: Static, shape: Box(width: 1, height: 1), position: (-5, -4.5))),
                Body(name: "b", shape: SHAPE, position: PLACE, velocity: (0, -13)),
            ],
            expect: [(of: "b", measure: Y, min: 0.09, max: 0.11)])"#,
    );
}

#[test]
fn a_buried_body_leaves_by_the_nearest_way_under_a_carpet_or_a_wall() {
    let covers = [
        "Box(width: 20, height: 0.1), position: (0, 0)",
        "Box(width: 2, height: 10), position: (9, 5)",
    ];
    holds_for(
        &[("COVER", &covers), ("SOLVER", &SOLVERS)],
        r#"Scenario(steps: 60, world: (solver: SOLVER),
            bodies: [
                Body(kind: Static, shape: Box(width: 20, height: 1), position: (0, -0.5)),
                Body(kind: Static, shape: COVER),
                Body(name: "b", shape: Circle(radius: 0.05), position: (8.1, -0.15)),
            ],
            expect: [(of: "b", measure: Y, min: 0.04, max: 0.11), (of: "b", measure: X, max: 8.11)])"#,
    );
}

//! Each field and action of a scenario means the same to a peer as it does to physlab.

use physlab_peers::Box2d;

use crate::play::{holds, holds_on};

#[test]
fn gravity_rate_and_substeps_give_the_same_fall_with_collisions_on_or_off() {
    // Semi-implicit Euler in 150 substeps of 1/150 s falls g (1 + 1/150) / 2.
    for broadphase in ["Auto", "Off"] {
        holds(&format!(
            r#"steps: 50, world: (gravity: (0, -30), hz: 50, solver: Soft(substeps: 3), broadphase: {broadphase}),
            bodies: [Body(name: "a", shape: Circle(radius: 1))],
            expect: [(of: "a", measure: Y, min: -15.101, max: -15.099), (of: "a", measure: Mass, min: 3.14, max: 3.15)]"#
        ));
    }
}

#[test]
fn with_collisions_off_or_filtered_out_bodies_pass_through() {
    for (broadphase, mask) in [("Off", 1), ("Auto", 2)] {
        holds(&format!(
            r#"steps: 60, world: (broadphase: {broadphase}),
            bodies: [FLOOR, Body(name: "a", shape: Circle(radius: 0.5), position: (0, 1), mask: {mask})],
            expect: [(of: "a", measure: Vy, min: -10.01, max: -9.99), (measure: Contacts, max: 0, when: Always)]"#
        ));
    }
}

#[test]
fn a_fast_body_is_swept_by_default() {
    holds(
        r#"steps: 30, world: (gravity: (0, 0)),
        bodies: [
            Body(kind: Static, shape: Box(width: 0.1, height: 9), position: (105, 0)),
            Body(name: "a", shape: Circle(radius: 0.1), velocity: (900, 0)),
        ],
        expect: [(of: "a", measure: X, min: 104, max: 105)]"#,
    );
}

#[test]
fn no_speed_is_capped_and_nothing_is_swept_under_continuous_false() {
    holds(
        r#"steps: 30, world: (gravity: (0, 0), continuous: false),
        bodies: [
            Body(kind: Static, shape: Box(width: 0.1, height: 9), position: (105, 0)),
            Body(name: "a", shape: Circle(radius: 0.1), velocity: (900, 0)),
            Body(name: "b", shape: Box(width: 1, height: 1), position: (0, 20), spin: 300),
        ],
        expect: [(of: "a", measure: X, min: 449.9, max: 450.1), (of: "b", measure: Spin, min: 299.9, max: 300.1)]"#,
    );
}

#[test]
fn friction_is_the_geometric_mean_and_restitution_the_larger() {
    // The box stops after v² / (2 µ g) = 2 m; the ball rises to a quarter of its 5 m.
    holds(
        r#"steps: 90,
        bodies: [
            Body(kind: Static, shape: Box(width: 80, height: 1), position: (0, -0.5), friction: 0.8),
            Body(name: "box", shape: Box(width: 1, height: 1), position: (0, 0.5), velocity: (4, 0), friction: 0.2),
            Body(name: "ball", shape: Circle(radius: 0.5), position: (-9, 5.5), restitution: 0.5),
        ],
        expect: [(of: "box", measure: X, min: 1.94, max: 2.06), (of: "ball", measure: Y, min: 1.55, max: 1.85)]"#,
    );
}

#[test]
fn damping_acts_in_each_substep() {
    // 10 / (1 + 6/240)^120 is 0.5166; damped once a step it would be 0.573.
    holds(
        r#"steps: 30, world: (gravity: (0, 0)),
        bodies: [Body(name: "a", shape: Circle(radius: 1), velocity: (10, 0), spin: 10, linear_damping: 6, angular_damping: 6)],
        expect: [(of: "a", measure: Vx, min: 0.516, max: 0.517), (of: "a", measure: Spin, min: 0.516, max: 0.517)]"#,
    );
}

#[test]
fn a_dynamic_body_turns_about_its_centroid_and_a_kinematic_one_about_its_origin() {
    for broadphase in ["Auto", "Off"] {
        holds(&format!(
            r#"steps: 60, world: (gravity: (0, 0), broadphase: {broadphase}),
            bodies: [
                Body(name: "a", shape: Polygon([(0, 0), (0, 3), (3, 0)]), spin: 3.14159),
                Body(name: "rod", shape: Segment(from: (0, 0), to: (2, 0)), mass: 2, position: (0, 9), spin: 3.14159),
                Body(name: "k", kind: Kinematic, shape: Polygon([(0, 0), (0, 3), (3, 0)]), position: (20, 0), spin: 3, linear_damping: 5, angular_damping: 5),
            ],
            expect: [
                (of: "a", measure: X, min: 1.99, max: 2.01), (of: "a", measure: Speed, max: 0.0001),
                (of: "rod", measure: X, min: 1.99, max: 2.01), (of: "rod", measure: Mass, min: 1.999, max: 2.001),
                (of: "k", measure: Drift, max: 0.0001), (of: "k", measure: Angle, min: 2.99, max: 3.01),
            ]"#
        ));
    }
}

#[test]
fn a_force_lasts_one_step_and_a_new_mass_counts_at_once() {
    for broadphase in ["Auto", "Off"] {
        holds(&format!(
            r#"steps: 9, world: (gravity: (0, 0), broadphase: {broadphase}),
            bodies: [Body(name: "a", shape: Box(width: 1, height: 1), mass: 2)],
            actions: [
                At(step: 0, action: Impulse(on: "a", impulse: (2, 0))),
                At(step: 1, action: Force(on: "a", force: (120, 0), torque: 20)),
                At(step: 5, action: Set(on: "a", mass: 6)),
                At(step: 5, action: Impulse(on: "a", impulse: (6, 0), angular: 1)),
            ],
            expect: [(of: "a", measure: Vx, min: 2.999, max: 3.001), (of: "a", measure: Spin, min: 1.999, max: 2.001)]"#
        ));
    }
}

#[test]
fn set_changes_only_what_it_is_given() {
    holds(
        r#"steps: 61, world: (gravity: (0, 0)),
        bodies: [Body(name: "a", shape: Box(width: 1, height: 1), angle: 0.5)],
        actions: [
            At(step: 1, action: Set(on: "a", position: (3, 4), velocity: (1, 0))),
            At(step: 31, action: Set(on: "a", angle: 1, spin: 2)),
        ],
        expect: [
            (of: "a", measure: Angle, min: 0.499, max: 0.501, when: Step(30)),
            (of: "a", measure: X, min: 3.999, max: 4.001), (of: "a", measure: Angle, min: 1.99, max: 2.01),
        ]"#,
    );
}

#[test]
fn sleep_follows_the_setting() {
    for (sleep, awake) in [(true, 0), (false, 1)] {
        holds(&format!(
            r#"steps: 120, world: (sleep: {sleep}),
            bodies: [FLOOR, Body(name: "a", shape: Box(width: 1, height: 1), position: (0, 0.5))],
            expect: [
                (of: "a", measure: Awake, min: {awake}, max: {awake}), (of: "floor", measure: Awake, max: 0),
                (measure: Contacts, min: 1, max: 1),
            ]"#
        ));
    }
}

#[test]
fn taking_a_sleepers_floor_in_any_way_wakes_it_and_ends_the_touch() {
    for action in [
        r#"Remove("floor")"#,
        r#"Set(on: "floor", mask: 0)"#,
        r#"Set(on: "floor", position: (0, -50))"#,
    ] {
        holds(&format!(
            r#"steps: 180, bodies: [FLOOR, Body(name: "a", shape: Box(width: 1, height: 1), position: (0, 0.5))],
            actions: [At(step: 120, action: {action})],
            expect: [
                (of: "a", measure: Vy, min: -10.2, max: -9.6),
                (of: "floor", measure: TouchBegins, min: 1, max: 1), (of: "floor", measure: TouchEnds, min: 1, max: 1),
            ]"#
        ));
    }
}

#[test]
fn a_moving_sensor_reports_the_static_shapes_that_its_mask_lets_in() {
    holds(
        r#"steps: 120, world: (gravity: (0, 0)),
        bodies: [
            Body(kind: Static, shape: Box(width: 1, height: 9)),
            Body(name: "seeing", sensor: true, shape: Circle(radius: 0.5), position: (-2.01, 0), velocity: (3, 0)),
            Body(name: "seeing", kind: Kinematic, sensor: true, shape: Circle(radius: 0.5), position: (-2.01, 2), velocity: (3, 0)),
            Body(name: "blind", sensor: true, mask: 2, shape: Circle(radius: 0.5), position: (-2.01, -2), velocity: (3, 0)),
        ],
        expect: [
            (of: "seeing", measure: SensorBegins, min: 2, max: 2), (of: "seeing", measure: SensorEnds, min: 2, max: 2),
            (of: "blind", measure: SensorBegins, max: 0),
        ]"#,
    );
}

#[test]
fn a_static_sensor_reports_dynamic_and_kinematic_bodies_only_and_pushes_nothing() {
    holds(
        r#"steps: 120, world: (gravity: (0, 0)),
        bodies: [
            Body(name: "zone", kind: Static, sensor: true, shape: Box(width: 1, height: 9)),
            Body(kind: Static, shape: Circle(radius: 0.5), position: (0, 4)),
            Body(name: "a", shape: Circle(radius: 0.5), position: (-2, 0), velocity: (3, 0)),
            Body(kind: Kinematic, shape: Circle(radius: 0.5), position: (-2, 2), velocity: (3, 0)),
            Body(name: "removed", shape: Circle(radius: 0.5), position: (0, -3)),
        ],
        actions: [At(step: 10, action: Remove("removed"))],
        expect: [
            (of: "zone", measure: SensorBegins, min: 3, max: 3), (of: "zone", measure: SensorEnds, min: 3, max: 3),
            (of: "removed", measure: SensorEnds, min: 1, max: 1), (of: "a", measure: Vx, min: 3, max: 3),
            (measure: Contacts, max: 0, when: Always),
        ]"#,
    );
}

#[test]
fn churn_leaves_no_stale_handle_and_capacity_is_ignored() {
    holds(
        r#"steps: 30, world: (capacity: Fixed(bodies: 64, contacts: 2)),
        bodies: [FLOOR, Grid(count: 20, columns: 20, spacing: 1.5, body: (name: "a", shape: Circle(radius: 0.5), position: (0, 0.5)))],
        actions: [Every(steps: 1, action: Churn(on: "a", count: 7, pick: Random))],
        expect: [(measure: StaleHits, max: 0, when: Always), (measure: Contacts, min: 20, max: 20), (measure: Refused, max: 0)]"#,
    );
}

#[test]
fn box2d_goes_on_from_its_own_snapshot() {
    holds_on::<Box2d>(
        r#"steps: 60, bodies: [FLOOR, Body(name: "a", shape: Circle(radius: 0.5), position: (0, 1), velocity: (3, 0))],
        actions: [Every(steps: 7, action: Reload)],
        expect: [(of: "a", measure: Vx, min: 1.98, max: 2.02), (of: "a", measure: TouchBegins, min: 1, max: 1)]"#,
    );
}

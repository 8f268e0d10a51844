//! Shapes, continuous collision, queries, joints and rollback, against the known answers.

use physlab_peers::{Box2d, Rapier};
use physlab_scenarios::{Overrides, known_answers};

use crate::play::{Peer, holds, play, scenario, setup};

const FEATURES: &str = "motion mass filters sensors events sleep snapshots shapes compounds chains continuous queries joints motors springs surfaces edits walking tuning";

fn passes_all_but<P: Peer>(beyond_it: &[&str]) {
    for feature in FEATURES.split(' ') {
        let scenes = known_answers::ALL
            .iter()
            .filter(|scene| scene.feature == feature);
        assert_ne!(scenes.clone().count(), 0, "{feature}");
        for scene in scenes.filter(|scene| !beyond_it.contains(&scene.name)) {
            println!("{}", scene.name);
            let scenario = scene.file().resolve(&Overrides::default()).unwrap();
            assert_eq!(play::<P>(&scenario, setup(&scenario)).err(), None);
        }
    }
}

#[test]
fn box2d_meets_the_known_answers() {
    // It sweeps no sensor and no flipper, has no concave shape, and pulls bodies up onto a chain.
    passes_all_but::<Box2d>(&[
        "sensor-bullet",
        "flipper-hits-ball",
        "ray-from-inside",
        "one-way-from-the-side",
        "short-jump",
        // It reports the force of the last substep, and its welds gain energy on a light hub.
        "force-reads-blow",
        "welded-windmill",
        // Its weld overshoots under a sudden load, and its mover is a capsule.
        "weld-snaps",
        "kerb-too-high",
    ]);
}

#[test]
fn rapier_meets_the_known_answers() {
    // It cannot reload, and lets these joints stretch.
    passes_all_but::<Rapier>(&[
        "reload-changes-nothing",
        "slider-on-slope",
        "whirled-chain",
        // It sweeps no flipper, has a fast sensor report a near miss, and pulls bodies up onto a chain.
        "flipper-hits-ball",
        "foot-sensor",
        "one-way-from-the-side",
        "short-jump",
        // It reports the force of the last substep.
        "force-reads-blow",
        // It has no rolling resistance. Its walker creeps on a slope, and a round one slips off a kerb.
        "rolling-brake",
        "rolling-stops",
        "stands-on-slope",
        "walk-over-kerb",
    ]);
}

#[test]
fn a_target_s_most_force_holds_in_any_direction() {
    holds(
        r#"steps: 60, world: (gravity: (0, 0)),
        bodies: [Body(name: "ball", shape: Circle(radius: 0.5), mass: 2), Target(name: "hand", b: "ball", at: (0, 0), max: 10)],
        actions: [At(step: 0, action: Aim(on: "hand", to: (100, 100)))],
        expect: [(of: "ball", measure: Speed, min: 4.9, max: 5.1), (of: "hand", measure: JointForce, min: 9.9, max: 10.1)]"#,
    );
}

#[test]
fn a_joint_holds_only_while_both_its_bodies_are_enabled() {
    holds(
        r#"steps: 90, bodies: [
            Body(name: "hook", kind: Static, shape: Circle(radius: 0.1), enabled: false),
            Body(name: "bob", shape: Circle(radius: 0.1), position: (0, -1), enabled: false),
            Rope(a: "hook", b: "bob", from: (0, 0), to: (0, -1)),
        ],
        actions: [At(step: 10, action: Set(on: "bob", enabled: true)), At(step: 22, action: Set(on: "hook", enabled: true))],
        expect: [(of: "bob", measure: Y, min: -1.22, max: -1.19, when: Step(22)), (of: "bob", measure: Y, min: -1.02)]"#,
    );
}

#[test]
fn a_rollback_changes_no_bit_and_loses_no_event() {
    fn check<P: Peer>() {
        let hashes = ["", "Every(steps: 1, action: Rollback(steps: 3))"].map(|rollback| {
            let scenario = scenario(&format!(
                r#"steps: 50, bodies: [
                    FLOOR,
                    Pyramid(rows: 3, body: (name: "stack", shape: Box(width: 1, height: 1), position: (0, 0.6))),
                    Body(name: "ball", shape: Circle(radius: 0.5), position: (9, 0.5)),
                    Body(name: "zone", kind: Static, sensor: true, shape: Circle(radius: 1), position: (9, 1)),
                    Body(name: "bob", shape: Circle(radius: 0.5), position: (-5, 4)),
                    Revolute(b: "bob", at: (-2, 4)),
                ],
                actions: [
                    At(step: 20, action: Remove("zone")),
                    At(step: 30, action: Remove("ball")),
                    Every(steps: 2, action: Force(on: "stack", force: (1, 0))),
                    {rollback}
                ],
                expect: [
                    (of: "ball", measure: TouchBegins, min: 1, max: 1),
                    (of: "ball", measure: TouchEnds, min: 1, max: 1),
                    (of: "ball", measure: SensorEnds, min: 1, max: 1),
                ]"#
            ));
            play::<P>(&scenario, setup(&scenario)).unwrap().hash()
        });
        assert_eq!(hashes[0], hashes[1], "{}", P::NAME);
    }
    check::<Box2d>();
    check::<Rapier>();
}

#[test]
fn a_joint_keeps_its_meaning_between_turned_bodies() {
    // The spring aims at 3 and the limit stops it at 2; the brake is too weak to matter.
    holds(
        r#"steps: 120, world: (gravity: (0, 0)), bodies: [
            Body(name: "post", kind: Static, shape: Circle(radius: 0.1), angle: 2),
            Body(name: "arm", shape: Box(width: 1, height: 1), angle: -2.5),
            Revolute(name: "hinge", a: "post", b: "arm", at: (0, 0), angle: 1, limits: (0.5, 2), spring: (hz: 1, damping: 1, target: 3), motor: (speed: 0, max: 0.01)),
            Body(name: "wheel", shape: Circle(radius: 0.5), position: (5, 0), angle: 1),
            Wheel(name: "strut", a: "post", b: "wheel", at: (5, 0), axis: (3, 4), spring: (hz: 2, damping: 1, target: 1)),
        ],
        actions: [At(step: 60, action: Motor(on: "strut", speed: 3, max: 50))],
        expect: [
            (of: "hinge", measure: JointAngle, min: 1.98, max: 2.02),
            (of: "arm", measure: Angle, min: -1.52, max: -1.48),
            (of: "wheel", measure: X, min: 5.59, max: 5.61),
            (of: "wheel", measure: Y, min: 0.79, max: 0.81),
            (of: "wheel", measure: Spin, min: 2.99, max: 3.01),
        ]"#,
    );
}

#[test]
fn a_joint_that_holds_a_slanted_plank_still_bears_its_weight() {
    for joint in [
        "Revolute(motor: (speed: 0, max: 1000)",
        "Revolute(limits: (0, 1)",
        "Weld(collide: false",
        "Prismatic(axis: (1, 2), limits: (0, 1)",
        "Prismatic(axis: (1, 2), motor: (speed: 0, max: 1000)",
        "Wheel(axis: (1, 2), limits: (0, 1), motor: (speed: 0, max: 1000)",
    ] {
        println!("{joint}");
        holds(&format!(
            r#"steps: 120, world: (sleep: false), bodies: [
                Body(name: "b", shape: Box(width: 1, height: 0.2), mass: 4, angle: -0.8, position: (0.35, -0.36)),
                {joint}, name: "pin", b: "b", at: (0, 0)),
            ],
            expect: [(of: "pin", measure: JointForce, min: 39.5, max: 40.5)]"#
        ));
    }
}

#[test]
fn setting_a_motor_wakes_its_body_only_if_the_motor_changes() {
    for (joint, measure) in [
        ("Revolute(collide: false", "Spin"),
        ("Revolute(spring: (hz: 0.01, damping: 0)", "Spin"),
        ("Prismatic(axis: (1, 0)", "Speed"),
        ("Wheel(axis: (1, 0)", "Spin"),
    ] {
        println!("{joint}");
        holds(&format!(
            r#"steps: 210, world: (gravity: (0, 0)), bodies: [
                Body(name: "b", shape: Circle(radius: 0.5)),
                {joint}, name: "pin", b: "b", at: (0, 0), motor: (speed: 0, max: 100)),
            ],
            actions: [
                Every(steps: 1, until: 200, action: Motor(on: "pin", speed: 0)),
                At(step: 200, action: Motor(on: "pin", speed: 1)),
            ],
            expect: [
                (of: "b", measure: Awake, max: 0, when: Step(198)),
                (of: "b", measure: Awake, max: 0, when: Step(199)),
                (of: "b", measure: {measure}, min: 0.99, max: 1.01),
            ]"#
        ));
    }
}

#[test]
fn a_change_of_mass_or_mask_reaches_a_whole_compound() {
    holds(
        r#"steps: 90, bodies: [
            FLOOR,
            Body(name: "pair", position: (0, 0.5), shapes: [(shape: Circle(radius: 0.5), position: (-1, 0)), (shape: Circle(radius: 0.5), position: (1, 0))]),
        ],
        actions: [At(step: 30, action: Set(on: "pair", mass: 7, mask: 0))],
        expect: [
            (of: "pair", measure: Mass, min: 6.99, max: 7.01),
            (of: "pair", measure: Vy, min: -10.01, max: -9.8),
            (of: "pair", measure: TouchEnds, min: 1, max: 1),
        ]"#,
    );
}

#[test]
fn a_corner_that_is_all_but_straight_is_played_with_its_mass() {
    holds(
        r#"steps: 30, bodies: [
            FLOOR,
            Body(name: "lid", shape: Polygon([(-1, 0), (1, 0), (1, 0.1), (0, 0.104), (-1, 0.1)])),
        ],
        expect: [(of: "lid", measure: Mass, min: 0.2039, max: 0.2041), (of: "lid", measure: Drift, max: 0.01)]"#,
    );
}

#[test]
fn bodies_that_are_made_asleep_in_touch_sleep_on_unless_one_is_awake() {
    holds(
        r#"steps: 10, bodies: [FLOOR,
            Grid(count: 3, columns: 1, spacing: 1, body: (name: "calm", asleep: true, shape: Box(width: 1, height: 1), position: (0, 0.5))),
            Body(name: "laden", asleep: true, shape: Box(width: 1, height: 1), position: (5, 0.5)),
            Body(shape: Box(width: 1, height: 1), position: (5, 1.5))],
        expect: [(of: "calm", measure: Awake, max: 0, when: Always), (of: "laden", measure: Awake, min: 1)]"#,
    );
}

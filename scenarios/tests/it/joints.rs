//! Joints are made between the bodies that they name, go when those do, and are refused with a reason.

use physlab_scenarios::engine::{Capacity, Vec2};
use physlab_scenarios::{JointRecord, Player, Scenario};

use crate::support::*;

/// The joints that live after the last step, each with its bodies' names, and how many were refused.
fn joints(scenario: &Scenario) -> (Vec<(String, JointRecord)>, u32) {
    let mut player = Player::new(&scenario.program, world(&scenario.program)).unwrap();
    while !player.is_finished() {
        player.step(None).unwrap();
    }
    assert_eq!(player.joint_count() as usize, player.engine().joint_count());
    let mut joints: Vec<_> = player.joints().collect();
    joints.sort_by_key(|joint| joint.label);
    let named = joints.into_iter().map(|joint| {
        let a = joint.a.map_or("world".into(), |a| scenario.describe(a));
        (format!("{a} {}", scenario.describe(joint.b)), joint)
    });
    (named.collect(), player.refusals().joints)
}

fn pairs(capacity: &str, bodies: &str, actions: &str) -> (Vec<String>, u32) {
    let (joints, refused) = joints(&compile(&format!(
        r#"Scenario(steps: 9, world: (gravity: (0, 0), broadphase: Off, capacity: {capacity}),
        prefabs: {{
            "link": [Body(name: "l", shape: Circle(radius: 1))],
            "pair": [Place(prefab: "link"), Place(prefab: "link"), Weld(name: "j", a: "l[-2]", b: "l", at: (0, 0))],
        }},
        bodies: [{bodies}], actions: [{actions}])"#
    )));
    (
        joints.into_iter().map(|(names, _)| names).collect(),
        refused,
    )
}

#[test]
fn bare_names_and_negative_indices_are_resolved_each_time_that_a_joint_is_made() {
    let (made, refused) = pairs(
        "Grow",
        "",
        r#"Every(steps: 3, action: Spawn(Place(prefab: "pair")))"#,
    );
    assert_eq!(
        (made.join(", "), refused),
        ("l[0] l[1], l[2] l[3], l[4] l[5]".into(), 0)
    );
}

#[test]
fn a_joint_to_a_refused_or_removed_body_is_refused_and_falls_to_no_other() {
    let three = r#"Repeat(count: 3, each: [Place(prefab: "pair")])"#;
    assert_eq!(
        pairs("Fixed(bodies: 3)", three, ""),
        (vec!["l[0] l[1]".into()], 2)
    );
    assert_eq!(
        pairs("Fixed(bodies: 6, joints: 1)", three, ""),
        (vec!["l[0] l[1]".into()], 2)
    );
    let late = r#"At(step: 1, action: Remove("l[5]")), At(step: 2, action: Spawn(Weld(b: "l", at: (0, 0))))"#;
    let (made, refused) = pairs("Grow", three, late);
    assert_eq!((made.len(), refused), (2, 1));
}

#[test]
fn removing_or_churning_a_body_ends_its_joints_and_no_others() {
    let web = r#"Repeat(count: 4, index: "i", each: [
        Place(prefab: "link"), Weld(name: "j", b: "l", at: (0, 0)),
        Repeat(count: "$i", index: "k", each: [Weld(name: "j", a: "l[$k]", b: "l", at: (0, 0))]),
    ])"#;
    let actions = r#"At(step: 1, action: Remove("j[7]")), At(step: 2, action: Remove("l[1]")),
        At(step: 3, action: Churn(on: "l[2]", count: 1)), At(step: 4, action: Spawn(Weld(name: "j", a: "l[3]", b: "l", at: (0, 0))))"#;
    let (left, refused) = pairs("Grow", web, actions);
    assert_eq!(
        (left.join(", "), refused),
        ("world l[0], world l[3], l[3] l[4]".into(), 0)
    );
}

#[test]
fn a_fixed_pool_needs_no_room_for_the_joints_of_a_group_that_was_removed() {
    let scenario = compile(
        r#"Scenario(steps: 100, world: (capacity: Fixed(bodies: 4)), actions: [
            Every(steps: 10, from: 10, action: Remove("b")),
            Every(steps: 5, action: Spawn(Repeat(count: 2, each: [Body(name: "b", shape: Circle(radius: 1), mask: 0), Weld(b: "b", at: (0, 0))]))),
        ])"#,
    );
    let Capacity::Fixed(pool) = scenario.program.settings().capacity else {
        panic!("the pool is fixed");
    };
    let (left, refused) = joints(&scenario);
    assert_eq!((pool.joints.get(), left.len(), refused), (4, 4, 0));
}

#[test]
fn a_place_turns_anchors_and_axes_and_a_record_tells_how_the_joint_lies() {
    // The rail points upwards once it is turned, so the slider falls to its lower limit and hangs there.
    let (joints, _) = joints(&compile(
        r#"Scenario(steps: 120, world: (sleep: false),
        prefabs: { "rail": [
            Body(name: "slider", shape: Circle(radius: 0.1), mass: 3, position: (1, 0)),
            Prismatic(b: "slider", at: (1, 0), axis: (2, 0), limits: (-0.5, 0.5)),
        ] },
        bodies: [
            Place(prefab: "rail", position: (10, 0), angle: "pi / 2"),
            Body(name: "disc", shape: Circle(radius: 1), position: (0.25, 0), angle: 2),
            Revolute(b: "disc", at: (0, 0), at_b: (0.25, 0), angle: -0.5),
        ])"#,
    ));
    let [(_, rail), (_, hinge)] = &joints[..] else {
        panic!("{joints:?}");
    };
    assert_eq!(
        (rail.kind.name(), hinge.kind.name()),
        ("Prismatic", "Revolute")
    );
    assert!((rail.anchors[0] - Vec2::new(10.0, 1.0)).length() < 1e-5);
    assert!(
        (rail.travel + 0.5).abs() < 0.005 && (rail.force - 30.0).abs() < 0.3,
        "{rail:?}"
    );
    assert!(
        hinge.gap < 0.005 && (hinge.angle + 0.5).abs() < 1e-4,
        "{hinge:?}"
    );
}

#[test]
fn a_motor_action_changes_only_what_it_gives() {
    // The disc's inertia is 2, so a torque of 2 gains it 1 rad/s each second, and one of 8 gains 4.
    assert_passes(
        r#"Scenario(steps: 180, world: (gravity: (0, 0)),
        bodies: [Body(name: "disc", shape: Circle(radius: 1), mass: 4), Revolute(name: "axle", b: "disc", at: (0, 0))],
        actions: [
            At(step: 0, action: Motor(on: "axle", speed: 9, max: 2)),
            At(step: 60, action: Motor(on: "axle", max: 8)),
            At(step: 120, action: Motor(on: "axle", speed: -9)),
        ],
        expect: [(of: "disc", measure: Spin, min: 4.99, max: 5.01, when: Step(120)), (of: "disc", measure: Spin, min: 0.99, max: 1.01)])"#,
    );
}

#[test]
fn joints_that_cannot_be() {
    let balls =
        r#"Grid(count: 2, columns: 2, spacing: 3, body: (name: "ball", shape: Circle(radius: 1)))"#;
    assert_refused(
        &format!(
            r#"Scenario(steps: 1, bodies: [{balls}, @, Body(name: "late", shape: Circle(radius: 1))])"#
        ),
        &[
            (r#"Weld(a: "ball[1]", b: ^"ball", at: (0, 0))"#, "to itself"),
            (r#"Weld(b: ^"ball[2]", at: (0, 0))"#, "never has a member 2"),
            (
                r#"Weld(b: ^"ball[-3]", at: (0, 0))"#,
                "never has a member -3",
            ),
            (r#"Weld(b: ^"bal", at: (0, 0))"#, "did you mean `ball`?"),
            (
                r#"Weld(b: ^"late", at: (0, 0))"#,
                "put the joint after its bodies",
            ),
            (r#"Weld(b: ^"ball[0..2]", at: (0, 0))"#, "not a range"),
            (
                r#"Weld(name: ^"ball", b: "ball", at: (0, 0))"#,
                "both for bodies and for joints",
            ),
            (r#"^Weld(a: "ball", at: (0, 0))"#, "missing field `b`"),
            (
                r#"Wheel(b: "ball", at: (0, 0), axis: ^(0, 0))"#,
                "no direction",
            ),
            (
                r#"Revolute(b: "ball", at: (0, 0), limits: ^(1, -1))"#,
                "wrong order",
            ),
            (
                r#"Revolute(b: "ball", at: (0, 0), motor: (speed: 1, max: ^-1))"#,
                "0 or more",
            ),
            (
                r#"Rope(b: "ball", from: (0, 0), to: (1, 0), ^motor: (max: 1))"#,
                "unknown field",
            ),
        ],
    );
    assert_refused(
        &format!(
            r#"Scenario(steps: 1, bodies: [{balls}, Weld(name: "weld", b: "ball", at: (0, 0))], @)"#
        ),
        &[
            (
                r#"actions: [At(step: 0, action: Motor(on: ^"weld", max: 1))]"#,
                "cannot have a motor",
            ),
            (
                r#"actions: [At(step: 0, action: Motor(on: ^"ball", max: 1))]"#,
                "needs joints",
            ),
            (
                r#"actions: [At(step: 0, action: Set(on: ^"weld", spin: 1))]"#,
                "needs bodies",
            ),
            (
                r#"actions: [At(step: 0, action: Spawn(Weld(a: "ball", b: ^"ball[-1]", at: (0, 0))))]"#,
                "to itself",
            ),
            (
                r#"actions: [At(step: 0, action: Spawn(Weld(b: ^"weld", at: (0, 0))))]"#,
                "needs bodies",
            ),
            (
                r#"expect: [(of: ^"weld", measure: X, max: 1)]"#,
                "needs bodies",
            ),
            (
                r#"expect: [(of: ^"ball", measure: JointGap, max: 1)]"#,
                "needs joints",
            ),
        ],
    );
}

#[test]
fn a_local_joint_and_a_rotation_follow_their_place() {
    // The arm points up in the prefab, and so left in the world. Its near end is on the rail.
    assert_passes(
        r#"Scenario(steps: 1, world: (gravity: (0, 0)),
        prefabs: { "arm": [
            Body(name: "arm", shape: Box(width: 2, height: 0.2), position: (3, 1), rotation: (0, 1)),
            Prismatic(name: "rail", b: "arm", local: true, at: (1, 0), at_b: (-1, 0), axis: (1, 0), reference: (0, 1)),
        ] },
        bodies: [Place(prefab: "arm", position: (10, 0), angle: 1.5707963)],
        expect: [
            (of: "arm", measure: X, min: 8.999, max: 9.001),
            (of: "rail", measure: JointGap, max: 0.001, when: Step(0)),
            (of: "rail", measure: JointTravel, min: 1.999, max: 2.001, when: Step(0)),
            (of: "rail", measure: JointAngle, min: -0.001, max: 0.001, when: Step(0)),
        ])"#,
    );
}

#[test]
fn local_and_placed_ways_of_writing_do_not_mix() {
    assert_refused(
        r#"Scenario(steps: 1, bodies: [Body(name: "b", shape: Circle(radius: 1)), @])"#,
        &[
            (
                "Body(shape: Circle(radius: 1), angle: 1, ^rotation: (1, 0))",
                "not both",
            ),
            (
                "Body(shape: Circle(radius: 1), rotation: ^(1, 1))",
                "add up to 1",
            ),
            (
                r#"Weld(b: "b", at: (0, 0), ^reference: (1, 0))"#,
                "needs `local: true`",
            ),
            (r#"^Weld(b: "b", local: true, at: (0, 0))"#, "`at_b`"),
            (
                r#"^Rope(b: "b", local: true, from: (0, 0), to: (0, 0))"#,
                "`length`",
            ),
            (
                r#"Revolute(b: "b", local: true, at: (0, 0), at_b: (0, 0), ^angle: 1)"#,
                "no `angle`",
            ),
        ],
    );
}

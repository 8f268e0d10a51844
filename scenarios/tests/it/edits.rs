//! Bodies that change what they are, walk, or lose their joints.

use physlab_scenarios::engine::BodyKind;
use physlab_scenarios::fuzz::FAMILIES;
use physlab_scenarios::{Player, known_answers};

use crate::support::*;

/// The text with one more item at the start of a list, or field at the start of `world`.
fn with(text: &str, name: &str, [open, close]: [char; 2], item: &str) -> String {
    let start = format!("\n    {name}: {open}");
    match text.contains(&start) {
        true => text.replacen(&start, &format!("{start}{item}, "), 1),
        false => text.replacen("Scenario(", &format!("Scenario({start}{item}{close},"), 1),
    }
}

#[test]
fn a_rollback_a_reload_and_a_fixed_pool_change_nothing() {
    let features = ["surfaces", "edits", "walking", "tuning", "joints", "events"];
    let known = known_answers::ALL
        .iter()
        .filter(|it| features.contains(&it.feature));
    let families = ["belts", "rollers", "shifters", "roamers", "snaps", "drags"];
    let families = FAMILIES.iter().filter(|it| families.contains(&it.name));
    let random = families.flat_map(|family| (0..3).map(|seed| family.scene(seed).text()));
    let mut problems = Vec::new();
    for text in known.map(|it| it.text.to_owned()).chain(random) {
        let summary = |text: &str| {
            let run = play(&compile(text));
            format!("{:?}", (run.hash, run.outcomes, run.events, run.refusals))
        };
        let plain = summary(&text);
        // After the scene's own actions, so that an edit is the last thing before the saving.
        let last = |action: &str| {
            let text = with(
                &text,
                "actions",
                ['[', ']'],
                "At(step: 0, action: ReadPoses)",
            );
            let end = text
                .find("],\n    expect")
                .filter(|_| !text.starts_with("Scenario(\n    actions"));
            let end = end.unwrap_or_else(|| text.find("],").unwrap());
            let comma = if text[..end].trim_end().ends_with(',') {
                ""
            } else {
                ","
            };
            format!(
                "{}{comma} Every(steps: 5, action: {action}){}",
                &text[..end],
                &text[end..]
            )
        };
        for (what, other) in [
            ("rollback", last("Rollback(steps: 3)")),
            ("reload", last("Reload")),
            (
                "pool",
                with(&text, "world", ['(', ')'], "capacity: Fixed(bodies: 100)"),
            ),
        ] {
            if summary(&other) != plain {
                problems.push(format!("the {what} changes {other}"));
            }
        }
    }
    assert_none(problems);
}

#[test]
fn the_player_tells_what_a_body_is_now_and_forgets_that_with_the_body() {
    let scenario = compile(
        r#"Scenario(steps: 3, bodies: [Body(name: "b", shapes: [(shape: Circle(radius: 1), sensor: true)])], actions: [
            At(step: 0, action: Set(on: "b", shape: Circle(radius: 2), kind: Static, enabled: false, gravity_scale: 3)),
            At(step: 1, action: Churn(on: "b", count: 1)),
        ])"#,
    );
    let mut player = Player::new(&scenario.program, world(&scenario.program)).unwrap();
    player.step(None).unwrap();
    let body = player.bodies().next().unwrap();
    let makeup = body.makeup;
    assert_eq!(
        (makeup.kind, makeup.enabled, makeup.sensor),
        (BodyKind::Static, false, true)
    );
    assert_eq!(
        (
            body.shape.radius(),
            body.compound.is_none(),
            body.gravity_scale
        ),
        (Some(2.0), true, 3.0)
    );
    player.step(None).unwrap();
    let body = player.bodies().next().unwrap();
    assert_eq!(
        (body.makeup.kind, body.makeup.enabled),
        (BodyKind::Dynamic, true)
    );
    assert!(body.compound.is_some());
}

#[test]
fn overlaps_follow_shapes_kinds_and_disabled_bodies() {
    assert_passes(
        r#"Scenario(steps: 5, world: (gravity: (0, 0), push_speed: 0), bodies: [
            Body(name: "wall", kind: Static, shape: Box(width: 2, height: 9), position: (2, 0)),
            Body(name: "b", shape: Circle(radius: 0.5)),
        ], actions: [
            At(step: 1, action: Set(on: "b", shape: Circle(radius: 1.25))),
            At(step: 2, action: Set(on: "wall", enabled: false)),
            At(step: 3, action: Set(on: "wall", enabled: true)),
            At(step: 4, action: Set(on: "b", kind: Static)),
        ], expect: [
            (measure: Overlap, max: 0, when: Step(1)),
            (measure: Overlap, min: 0.24, max: 0.26, when: Step(2)),
            (measure: Overlap, max: 0, when: Step(3)),
            (measure: Overlap, min: 0.24, max: 0.26, when: Step(4)),
            (measure: Overlap, max: 0),
        ])"#,
    );
}

#[test]
fn what_a_set_does_not_name_stays() {
    assert_passes(
        r#"Scenario(steps: 60, world: (gravity: (0, 0)), bodies: [
            Body(kind: Static, shape: Box(width: 2, height: 50), position: (3, 0)),
            Body(name: "bouncy", velocity: (4, 0), shapes: [(shape: Circle(radius: 0.5), restitution: 1)]),
            Body(name: "ghost", velocity: (4, 0), position: (9, 5), shape: Circle(radius: 0.5)),
            Body(name: "ghost", velocity: (4, 0), position: (0, 5), mask: 2, shape: Circle(radius: 0.5)),
            Body(name: "damped", velocity: (0, 1), position: (0, 10), linear_damping: 1, shape: Circle(radius: 0.5)),
        ], actions: [
            At(step: 0, action: Set(on: "bouncy", friction: 0)),
            At(step: 0, action: Set(on: "ghost[1]", shape: Outline([(0, 0), (1, 0), (0, 1)]))),
            At(step: 0, action: Set(on: "damped", kind: Kinematic)),
            At(step: 0, action: Set(on: "damped", kind: Dynamic)),
        ], expect: [
            (of: "bouncy", measure: Vx, min: -4.05, max: -3.95),
            (of: "ghost", measure: Vx, min: 4, max: 4),
            (of: "damped", measure: Vy, min: 0.36, max: 0.38),
        ])"#,
    );
}

#[test]
fn shapes_that_do_not_fit_a_fixed_pool_are_refused() {
    assert_passes(
        r#"Scenario(steps: 1, world: (capacity: Fixed(bodies: 1, pieces: 1)), bodies: [Body(name: "b", shape: Box(width: 1, height: 1))],
            actions: [At(step: 0, action: Set(on: "b", shapes: [(shape: Circle(radius: 1)), (shape: Circle(radius: 2))]))],
            expect: [(measure: Refused, min: 1, max: 1), (of: "b", measure: Mass, min: 1, max: 1)])"#,
    );
}

#[test]
fn a_joint_that_breaks_is_reported_once() {
    let scene = known_answers::ALL
        .iter()
        .find(|it| it.name == "joint-breaks");
    let scenario = compile(scene.unwrap().text);
    let mut player = Player::new(&scenario.program, world(&scenario.program)).unwrap();
    let mut broken = Vec::new();
    while !player.is_finished() {
        player.step(None).unwrap();
        broken.extend(
            player
                .broken_joints()
                .iter()
                .map(|it| [it.joint, it.b].map(|it| scenario.describe(it))),
        );
    }
    assert_eq!(broken, [["weak[0]", "dropped[0]"]]);
    assert_eq!(player.joint_count(), 1);
}

#[test]
fn a_welded_beam_sags_without_exact_joints() {
    let scene = known_answers::ALL
        .iter()
        .find(|it| it.name == "welded-beam");
    let text = with(
        scene.unwrap().text,
        "world",
        ['(', ')'],
        "exact_joints: false",
    );
    assert!(play(&compile(&text)).failure_count > 0);
}

#[test]
fn an_action_that_suits_no_member_is_a_mistake() {
    assert_refused(
        r#"Scenario(steps: 9, bodies: [
            Body(name: "ball", shape: Circle(radius: 1)), Body(name: "ball", shape: Circle(radius: 1), friction: 0),
            Body(name: "rail", kind: Static, shape: Chain(points: [(0, 0), (1, 0)])),
            Body(name: "line", kind: Static, shape: Segment(from: (0, 0), to: (1, 0))),
            Weld(name: "weld", b: "ball", at: (0, 0)),
        ], actions: [At(step: 0, action: @)])"#,
        &[
            (
                r#"Walk(on: ^"ball", velocity: (1, 0))"#,
                "only a kinematic body",
            ),
            (
                r#"Walk(on: "ball", velocity: (1, 0), max_slope: ^45)"#,
                "radians",
            ),
            (r#"Aim(on: ^"weld", to: (1, 0))"#, "only a `Target`"),
            (r#"Set(on: "rail", kind: ^Dynamic)"#, "no chain"),
            (r#"Set(on: "line", kind: ^Dynamic)"#, "a `mass`"),
            (
                r#"Set(on: "ball", friction: 1, shape: ^Chain(points: [(0, 0), (1, 0)]))"#,
                "dynamic body",
            ),
            (
                r#"Set(on: "ball", shape: ^Outline([(0, 0), (1, 0), (0, 1)]))"#,
                "differ in material",
            ),
            (r#"Set(on: "ball", ^rounding: 1)"#, "needs a `shape`"),
            (r#"Set(on: "ball", friction: ^-1)"#, "0 or more"),
            (r#"Spawn(^Apart(b: "ball"))"#, "missing field `a`"),
            (
                r#"Spawn(Target(b: "ball", at: (0, 0), max: 1, spring: (^target: 1)))"#,
                "unknown field",
            ),
        ],
    );
}

#[test]
fn walks_come_after_the_other_actions_and_add_up() {
    let run = play(&compile(
        r#"Scenario(steps: 60, bodies: [
            Body(name: "lift", kind: Kinematic, shape: Chain(points: [(-5, 0), (5, 0)])),
            Body(name: "hero", kind: Kinematic, shape: Circle(radius: 0.3), position: (0, 0.305)),
        ], actions: [
            Every(steps: 1, action: Walk(on: "hero", velocity: (3, 0))),
            Every(steps: 1, action: Walk(on: "hero", velocity: (-1, -5))),
            At(step: 30, action: Set(on: "lift", velocity: (0, 6))),
        ], expect: [
            (of: "hero", measure: X, min: 1.99, max: 2.01),
            (of: "hero", measure: Y, min: 3.3, max: 3.31),
            (of: "hero", measure: Vx, min: 1.99, max: 2.01),
        ])"#,
    ));
    assert_eq!(run.failure_count, 0, "{:?}", run.outcomes);
}

/// Friction takes up to 6 N of the pull.
#[test]
fn a_target_keeps_awake_only_what_it_can_move() {
    let pull = |max: f32, sleep: bool| {
        let run = play(&compile(&format!(
            r#"Scenario(steps: 300, world: (sleep: {sleep}), bodies: [
                Body(kind: Static, shape: Box(width: 100, height: 1), position: (0, -0.5)),
                Body(name: "c", shape: Box(width: 1, height: 1), position: (0, 0.5)),
                Target(name: "t", b: "c", at: (0, 0.5), max: {max}),
            ], actions: [At(step: 0, action: Aim(on: "t", to: (100, 0.5)))])"#
        )));
        run.bodies[1].1
    };
    let (moved, held) = (pull(6.03, true), pull(5.9, true));
    assert!(moved.center.x > 0.3 && moved.center == pull(6.03, false).center);
    assert!(held.center.x < 0.01 && !held.awake);
}

//! Negative indices and ranges name the members that the manual says, and a check says who failed it.

use physlab_scenarios::{Depth, Observer, Player};

use crate::support::*;

const ROW: &str =
    r#"Grid(count: 10, columns: 10, spacing: 3, body: (name: "g", shape: Circle(radius: 1)))"#;

fn with_a_row(rest: &str) -> String {
    format!("Scenario(world: (gravity: (0, 0)), bodies: [{ROW}], {rest})")
}

/// The indices of the members that are left, and how many actions were refused.
fn survivors(actions: &[&str]) -> (Vec<u32>, u32) {
    let actions = actions
        .iter()
        .map(|action| format!("At(step: 0, action: {action}),"));
    let run = play(&compile(&with_a_row(&format!(
        "steps: 1, actions: [{}]",
        String::from_iter(actions)
    ))));
    let mut indices: Vec<_> = run.bodies.iter().map(|(label, _)| label.index).collect();
    indices.sort_unstable();
    (indices, run.refusals.actions)
}

#[test]
fn ranges_leave_out_their_end_and_count_back_from_the_last_made() {
    for (index, left) in [
        ("2..8", &[0, 1, 8, 9][..]),
        ("..7", &[7, 8, 9]),
        ("1 + 2..", &[0, 1, 2]),
        ("-7..", &[0, 1, 2]),
        ("1..-1", &[0, 9]),
        ("-9..-2", &[0, 8, 9]),
        ("-2", &[0, 1, 2, 3, 4, 5, 6, 7, 9]),
    ] {
        assert_eq!(
            survivors(&[&format!("Remove(\"g[{index}]\")")]),
            (left.to_vec(), 0),
            "{index}"
        );
    }
    // The member made last stays the last once it is removed, until another is made.
    let (last, spawn) = (
        "Remove(\"g[-1]\")",
        "Spawn(Body(name: \"g\", shape: Circle(radius: 1)))",
    );
    let actions = [
        "Remove(\"g[..8]\")",
        last,
        last,
        spawn,
        spawn,
        last,
        "Remove(\"g[2..4]\")",
    ];
    assert_eq!(survivors(&actions), (vec![8, 10], 2));
}

#[test]
fn churn_keeps_to_its_range() {
    for pick in ["Random", "Oldest"] {
        let churn = format!("Churn(on: \"g[2..8]\", count: 5, pick: {pick})");
        let left = survivors(&["Remove(\"g[4]\")", &churn]);
        assert_eq!(left, (vec![0, 1, 8, 9, 10, 11, 12, 13, 14], 0));
    }
}

#[test]
fn a_negative_index_is_resolved_each_time_in_memory_that_does_not_grow() {
    let scenario = compile(&with_a_row(
        r#"steps: 500, actions: [
            Every(steps: 1, action: Churn(on: "g", count: 3)),
            Every(steps: 1, action: Set(on: "g[-1]", spin: 2)),
        ],
        expect: [(of: "g[-1]", measure: Spin, min: 2, max: 2, when: Always), (of: "g[0..]", measure: Alive, min: 10, max: 10, when: Always)]"#,
    ));
    let mut player = Player::new(&scenario.program, world(&scenario.program)).unwrap();
    let mut observer = Observer::new(&mut player).unwrap();
    let bytes = player.memory();
    while !player.is_finished() {
        player.step(None).unwrap();
        observer.observe(&mut player, Depth::Checks, &mut |_| {});
    }
    assert!(observer.outcomes().iter().all(|outcome| outcome.passed));
    assert_eq!(player.memory(), bytes);
}

#[test]
fn an_event_counts_once_for_each_target_that_it_involves() {
    // Five discs in a row touch in four pairs.
    assert_passes(
        r#"Scenario(steps: 2, world: (gravity: (0, 0)),
        bodies: [Grid(count: 5, columns: 5, spacing: 2, body: (name: "g", shape: Circle(radius: 1)))],
        expect: [
            (of: "g", measure: TouchBegins, min: 4, max: 4), (of: "g", measure: TouchEnds, max: 0),
            (of: "g[0]", measure: TouchBegins, min: 1, max: 1), (of: "g[1]", measure: TouchBegins, min: 2, max: 2),
            (of: "g[1..3]", measure: TouchBegins, min: 3, max: 3), (of: "g[-1]", measure: TouchBegins, min: 1, max: 1),
        ])"#,
    );
}

#[test]
fn indices_that_cannot_be() {
    assert_refused(
        &with_a_row("steps: 1, actions: [At(step: 0, action: Remove(@))]"),
        &[
            (r#"^"g[-11]""#, "never has a member -11"),
            (r#"^"g[5..11]""#, "never has a member 10"),
            (r#"^"g[5..2]""#, "backwards"),
            (r#"^"g[-3..0]""#, "leave the end out"),
            (r#"^"g[1 / 2]""#, "not the index"),
            (r#""g[1..2 * ^$n]""#, "unknown parameter"),
        ],
    );
}

#[test]
fn a_check_names_its_worst_member_and_the_step_at_which_it_first_failed() {
    let scenario = compile(
        r#"Scenario(steps: 60, bodies: [
            Body(name: "floor", kind: Static, shape: Box(width: 8, height: 1), position: (0, -0.5)),
            Grid(count: 3, columns: 3, spacing: 3, body: (name: "boxes", shape: Box(width: 1, height: 1), position: (0, 0.5))),
            Body(name: "sunk", shape: Circle(radius: 0.5), position: (-3, 0.2)),
        ], expect: [
            (of: "boxes", measure: Y, min: -0.7, when: Always),
            (of: "boxes", measure: X, min: -1),
            (measure: Penetration, max: 0.1, when: Always),
            (measure: Bodies, max: 1, when: Step(7)),
        ])"#,
    );
    let run = play(&scenario);
    let seen = run.outcomes.iter().map(|detail| {
        let member = detail.member.map(|member| scenario.describe_member(member));
        (member.unwrap_or_default(), detail.first_failed)
    });
    // The third box starts past the floor's edge, and has fallen 1.2 m after 0.49 s.
    let expected = [
        ("boxes[2]", Some(30)),
        ("boxes[0]", None),
        ("floor[0] & sunk[0]", Some(1)),
        ("", Some(7)),
    ];
    assert_eq!(
        Vec::from_iter(seen),
        expected.map(|(name, step)| (name.to_owned(), step))
    );
    assert_eq!((run.outcomes[0].step, run.failure_count), (60, 3));
}

/// At a cost of checks times steps, this would be 10¹⁰ visits.
#[test]
fn a_check_for_each_of_100_000_steps_is_made_in_its_step() {
    let run = play(&compile(
        r#"Scenario(steps: 100000, expect: [Repeat(count: 100000, index: "i", each: [
            (measure: Bodies, min: "$i % 2", when: Step("100000 - $i")),
        ])])"#,
    ));
    assert_eq!(run.failure_count, 50_000);
    assert!(
        run.outcomes
            .iter()
            .map(|outcome| outcome.step)
            .eq((1..=100_000).rev())
    );
}

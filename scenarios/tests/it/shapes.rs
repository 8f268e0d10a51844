//! Bodies of several shapes, the new body fields, and queries are read as the manual says.

use physlab_scenarios::engine::{Capacity, Vec2};
use physlab_scenarios::{Depth, Observer, Player};

use crate::support::*;

#[test]
fn a_part_takes_the_bodys_material_unless_it_has_its_own() {
    let scenario = compile(
        "Scenario(steps: 1, bodies: [Body(density: 2, friction: 0.1, restitution: 0.3, layer: 4, mask: 5, sensor: true, shapes: [
            (shape: Box(width: 1, height: 1)),
            (shape: Box(width: 1, height: 1), position: (3, 0), density: 4, friction: 0.9, restitution: 0, layer: 8, mask: 9, sensor: false),
        ])])",
    );
    let parts = scenario.program.compound(0).unwrap().parts().iter();
    let seen = parts.map(|p| {
        (
            p.density,
            p.friction,
            p.restitution,
            p.filter.layer,
            p.filter.mask,
            p.sensor,
        )
    });
    assert_eq!(
        Vec::from_iter(seen),
        [(2.0, 0.1, 0.3, 4, 5, true), (4.0, 0.9, 0.0, 8, 9, false)]
    );
    let body = play(&scenario).bodies[0].1;
    assert!((body.mass - 6.0).abs() < 1e-5 && (body.center.x - 2.0).abs() < 1e-5);
}

#[test]
fn a_body_without_shapes_has_the_mass_that_it_is_given_and_falls_by_its_gravity_scale() {
    // Under half the gravity, Euler's error of g t h / 2 is 1 cm, and the loss of m g² t h / 2 is 0.1 J.
    assert_passes(
        r#"Scenario(steps: 60, bodies: [Body(name: "b", shapes: [], mass: 2, inertia: 4, center: (3, 0), angle: 1, gravity_scale: 0.5)],
        actions: [At(step: 0, action: Impulse(on: "b", angular: 4))],
        expect: [
            (of: "b", measure: Spin, min: 0.999, max: 1.001), (of: "b", measure: Vy, min: -5.001, max: -4.999),
            (of: "b", measure: FallError, min: 0.009, max: 0.012), (measure: EnergyGain, min: 1.89, max: 1.9),
        ])"#,
    );
}

#[test]
fn a_fixed_pool_has_room_for_the_pieces_that_the_file_needs_and_churn_remakes_them() {
    let text = r#"Scenario(steps: 9, world: (capacity: Fixed(bodies: 9)), bodies: [
            Pyramid(rows: 2, body: (name: "g", shapes: [(shape: Circle(radius: 1)), (shape: Box(width: 2, height: 2), position: (2, 0))])),
        ],
        actions: [Every(steps: 2, action: Churn(on: "g", count: 2))],
        expect: [(measure: Refused, max: 0), (of: "g", measure: Mass, min: 7.14, max: 7.15), (of: "g[1]", measure: X, min: 2, max: 2, when: Step(0))])"#;
    let Capacity::Fixed(pool) = compile(text).program.settings().capacity else {
        panic!("the pool is fixed");
    };
    assert_eq!((pool.pieces, pool.shapes), (6, 2));
    assert_passes(text);
    let short = play(&compile(&text.replace("bodies: 9", "bodies: 9, pieces: 5")));
    assert_eq!((short.refusals.bodies, short.bodies.len()), (1, 2));
}

#[test]
fn shapes_that_cannot_be() {
    assert_refused(
        "Scenario(steps: 1, bodies: [@])",
        &[
            ("Body(shape: Circle(radius: 1), ^shapes: [])", "not both"),
            ("^Body(shapes: [])", "no mass"),
            ("^Body(shapes: [], mass: 1)", "`inertia`"),
            (
                "^Body(shapes: [(shape: Circle(radius: 1), density: 0)])",
                "no mass",
            ),
            (
                "Body(shapes: [^Circle(radius: 1)])",
                "write `(shape: Circle(…))`",
            ),
            (
                "Body(shapes: [(shape: Circle(radius: 1), ^mass: 1)])",
                "unknown field",
            ),
            (
                "Body(shape: Circle(radius: 1), rounding: ^0.1)",
                "only a box or a polygon",
            ),
            (
                "Body(shape: Circle(radius: 1), inertia: ^0)",
                "fixed_rotation",
            ),
            (
                "Body(shape: Circle(radius: 1), collision_group: ^0.5)",
                "whole number",
            ),
            (
                "Body(shape: ^Capsule(from: (0, 0), to: (0, 0), radius: 1))",
                "use `Circle`",
            ),
            (
                "Body(shape: ^Chain(points: [(0, 0), (1, 0)]))",
                "kind: Static",
            ),
            (
                "Body(kind: Static, shape: ^Chain(points: [(0, 0)]))",
                "2 distinct points",
            ),
            (
                "Body(shapes: [(shape: Circle(radius: 1)), (shape: ^Outline([(0, 0), (2, 2), (2, 0), (0, 3)]))])",
                "crosses",
            ),
            (
                "^Grid(count: 9000000, columns: 9, spacing: 1, body: (shapes: [Repeat(count: 2, each: [(shape: Circle(radius: 1))])]))",
                "too many pieces",
            ),
        ],
    );
}

#[test]
fn casts_are_measured_and_recorded_by_step() {
    let scenario = compile(
        r#"Scenario(steps: 4, world: (gravity: (0, 0)), bodies: [
            Body(name: "wall", kind: Static, shape: Box(width: 2, height: 9), position: (11, 0)),
            Grid(count: 2, columns: 1, spacing: 2, body: (name: "guards", shape: Circle(radius: 0.5))),
        ], actions: [
            At(step: 0, action: Set(on: "guards[1]", position: (4, 2))),
            Every(steps: 1, until: 2, action: Cast(name: "wall", on: "guards", from: (1, 0), to: (9, 0))),
            At(step: 2, action: Remove("guards")),
            At(step: 2, action: Cast(name: "wall", on: "guards", from: (0, 0), to: (1, 0))),
        ], expect: [
            (of: "wall", measure: Hits, min: 2, max: 2),
            (of: "wall", measure: HitDistance, min: 4),
            (of: "wall", measure: HitDistance, max: 9),
            (of: "wall", measure: HitDistance, max: 9, when: Step(0)),
            (measure: Refused, min: 1, max: 1),
        ])"#,
    );
    let run = play(&scenario);
    let values: Vec<_> = run
        .outcomes
        .iter()
        .map(|o| format!("{:.3} {}", o.value, o.passed))
        .collect();
    assert_eq!(
        values,
        [
            "2.000 true",
            "5.000 true",
            "8.000 true",
            "NaN false",
            "1.000 true"
        ]
    );
    assert_eq!(
        scenario.describe_member(run.outcomes[1].member.unwrap()),
        "guards[1]"
    );

    let mut player = Player::new(&scenario.program, world(&scenario.program)).unwrap();
    let mut observer = Observer::new(&mut player).unwrap();
    for expected in [2, 2, 0] {
        player.step(None).unwrap();
        observer.observe(&mut player, Depth::Checks, &mut |_| {});
        assert_eq!(player.casts().len(), expected);
        if let [miss, hit] = player.casts() {
            assert_eq!(
                (miss.fraction, scenario.query_name(hit.query)),
                (None, "wall")
            );
            assert_eq!(
                (hit.from, hit.to),
                (Vec2::new(5.0, 2.0), Vec2::new(13.0, 2.0))
            );
            assert!((hit.fraction.unwrap() - 0.625).abs() < 1e-5);
        }
    }
}

#[test]
fn queries_that_cannot_be() {
    assert_refused(
        r#"Scenario(steps: 1, actions: [At(step: 0, action: Overlap(name: "area", shape: Circle(radius: 1))), @)"#,
        &[
            (
                "At(step: 0, action: Cast(from: (1, 1), to: ^(1, 1)))]",
                "no length",
            ),
            (
                "At(step: 0, action: Overlap(shape: ^Outline([(0, 0), (1, 0), (0, 1)])))]",
                "convex",
            ),
            (
                r#"], expect: [(of: ^"aera", measure: Hits, min: 1)]"#,
                "did you mean `area`?",
            ),
            (
                r#"], expect: [(of: ^"area", measure: HitDistance, min: 1)]"#,
                "needs a `Cast`",
            ),
        ],
    );
}

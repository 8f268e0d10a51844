//! Joined bodies that continuous collision stops.

use physlab_engine::BodyKind;

use super::*;

#[test]
fn a_link_that_continuous_collision_stops_is_not_torn_from_its_chain() {
    for (solver, bullet) in [(SOFT, false), (SOFT, true), (IMPULSE, false)] {
        let mut world = world_with(solver, weightless());
        world.set_continuous(true).unwrap();
        let post = body(Shape::rectangle(0.2, 0.1).unwrap(), 2.5, 0.2);
        world.insert(&of_kind(BodyKind::Static, post)).unwrap();
        let (mut links, mut joints) = (Vec::new(), Vec::new());
        for x in (0..5u8).map(f32::from) {
            let mut def = moving(0.0, 30.0, link(x));
            def.bullet = bullet;
            let (link, hinge) = (
                world.insert(&def).unwrap(),
                JointDef::new(JointKind::Revolute),
            );
            joints.extend(
                links
                    .last()
                    .map(|&last| join(&mut world, Some(last), link, Vec2::new(x, 0.0), hinge)),
            );
            links.push(link);
        }
        world.step().unwrap();
        // The middle link meets the post after 0.1 m of the step's 0.5.
        assert_near(state(&world, links[2]).center.y, 0.1, 0.02, solver);
        for hinge in joints {
            assert_near(joint(&world, hinge).measures.gap, 0.0, 0.05, solver);
        }
    }
}

/// A ball at 30 m/s meets a wall after 0.1 m, and another, which is tied to it, passes the wall's end.
/// Returns how far that one has gone in the step, of 0.5 m.
fn way_of_a_neighbour(kilograms: f32, rope: f32) -> f32 {
    let mut world = World::new(weightless()).unwrap();
    world
        .insert(&of_kind(BodyKind::Static, block(0.0, 1.1)))
        .unwrap();
    let [stopped, other] = [(1.0, 0.0), (kilograms, 2.0)].map(|(mass, x)| {
        world
            .insert(&moving(0.0, 30.0, weighing(mass, ball(x, 0.0))))
            .unwrap()
    });
    world
        .insert_joint(
            Some(stopped),
            other,
            &JointDef::new(JointKind::Rope { length: rope }),
        )
        .unwrap();
    world.step().unwrap();
    assert_near(
        state(&world, stopped).center.y,
        0.1,
        0.02,
        "the stopped ball",
    );
    state(&world, other).center.y
}

#[test]
fn a_stopped_body_holds_back_neither_a_far_heavier_one_nor_one_on_a_slack_rope() {
    assert!(way_of_a_neighbour(1.0, 2.0) < 0.15);
    assert_near(way_of_a_neighbour(1000.0, 2.0), 0.5, 1e-4, "heavy");
    assert_near(way_of_a_neighbour(1.0, 3.0), 0.5, 1e-4, "slack");
}

//! What an event tells of how two bodies met.

use physlab_engine::{BodyDef, BodyKind, Event, EventKind, Vec2, World};

use crate::support::parts::{add, shapeless, slab};
use crate::support::scene::*;

fn first_touch(world: &mut World) -> Event {
    let begins = (0..200).find_map(|_| {
        world.step().unwrap();
        world.events().first().copied()
    });
    begins
        .filter(|event| event.kind == EventKind::TouchBegin)
        .unwrap()
}

/// The bodies lie along the x axis, and the first is on the left.
fn assert_meets(defs: [BodyDef; 2], x: f32, speed: f32) {
    let mut world = World::new(weightless()).unwrap();
    let left = defs.map(|def| world.insert(&def).unwrap())[0];
    let event = first_touch(&mut world);
    let (impact, sign) = (event.impact, if event.a == left { 1.0 } else { -1.0 });
    assert_near(impact.speed, speed, 1e-4, defs);
    assert_near(
        (impact.normal - Vec2::new(sign, 0.0)).length(),
        0.0,
        1e-4,
        defs,
    );
    // A touch begins up to 2 cm early, which the slowest of these pairs closes in 0.04 s.
    assert_near((impact.point - Vec2::new(x, 0.0)).length(), 0.0, 0.05, defs);
}

#[test]
fn bodies_of_every_kind_meet_at_their_closing_speed() {
    for shape in [ball, block] {
        for other in [ball, block] {
            let comes = moving(1.0, 0.0, shape(-2.0, 0.0));
            assert_meets([comes, moving(-1.0, 0.0, other(2.0, 0.0))], 0.0, 2.0);
            assert_meets(
                [comes, of_kind(BodyKind::Static, other(0.0, 0.0))],
                -0.5,
                1.0,
            );
            let flees = moving(0.5, 0.0, of_kind(BodyKind::Kinematic, other(0.0, 0.0)));
            assert_meets([comes, flees], 0.5, 0.5);
        }
    }
}

#[test]
fn a_table_reports_the_leg_that_lands_harder() {
    for spin in [-0.5, 0.5] {
        let mut world = World::new(weightless()).unwrap();
        world.insert(&floor(10.0)).unwrap();
        let mut def = moving(0.0, -1.0, shapeless(BodyKind::Dynamic, 0.0, 0.51));
        def.spin = spin;
        add(
            &mut world,
            &def,
            [-1.0, 1.0].map(|x| slab(0.2, 1.0, x, 0.0)),
        );
        let impact = first_touch(&mut world).impact;
        assert_eq!(world.events().len(), 1);
        assert_near(impact.speed, 1.0 + 0.5 * 1.1, 1e-3, "at its outer corner");
        assert_near(impact.point.x, -2.0 * spin, 0.01, "under that leg");
    }
}

//! What a game asks of single bodies as it runs.

use physlab_engine::{BodyError, BodyKind, Mass, Settings, Shape, Vec2, World};

use crate::support::parts::points;
use crate::support::scene::{
    assert_near, ball, block, body, floor, moving, run, state, weightless,
};

fn on_a_floor() -> World {
    let mut world = World::new(Settings::default()).unwrap();
    world.insert(&floor(100.0)).unwrap();
    world
}

#[test]
fn nothing_turns_a_body_of_fixed_rotation() {
    let mut world = on_a_floor();
    let mut def = moving(
        8.0,
        0.0,
        body(Shape::rectangle(0.2, 2.0).unwrap(), 0.0, 1.0),
    );
    (def.fixed_rotation, def.spin) = (true, 3.0);
    let player = world.insert(&def).unwrap();
    world.set_spin(player, 1.0).unwrap();
    world.set_mass(player, 70.0).unwrap();
    world.apply_impulse(player, Vec2::ZERO, 5.0).unwrap();
    run(&mut world, 60);
    assert_eq!(state(&world, player).pose.rotation.sin, 0.0);
    assert_near(
        state(&world, player).velocity.x,
        8.0 - 0.6 * 10.0,
        0.05,
        "friction",
    );
}

#[test]
fn each_body_falls_by_its_share_of_the_present_gravity() {
    let mut world = World::new(Settings::default()).unwrap();
    let scales = [1.0, 0.0, 0.5, -2.0, 1.0, 1.0, 3.0, 1.0, 0.25, 1.0];
    let handles = scales.map(|scale| {
        let mut def = ball(3.0 * world.len() as f32, 0.0);
        def.gravity_scale = scale;
        world.insert(&def).unwrap()
    });
    world.remove(handles[0]).unwrap();
    run(&mut world, 15);
    world.set_gravity(Vec2::new(0.0, -2.0)).unwrap();
    run(&mut world, 15);
    for (handle, scale) in handles.into_iter().zip(scales).skip(1) {
        assert_near(state(&world, handle).velocity.y, -3.0 * scale, 1e-4, scale);
    }
}

#[test]
fn a_collision_group_overrules_the_filters() {
    for (groups, mask, meet) in [
        ([-1, -1], 1, false),
        ([-1, -2], 1, true),
        ([3, 3], 0, true),
        ([3, 4], 0, false),
    ] {
        let mut world = World::new(weightless()).unwrap();
        for (group, x) in groups.into_iter().zip([0.0, 0.9]) {
            let mut def = ball(x, 0.0);
            (def.collision_group, def.filter.mask) = (group, mask);
            world.insert(&def).unwrap();
        }
        world.step().unwrap();
        assert_eq!(world.contact_count(), usize::from(meet), "{groups:?}");
    }
}

#[test]
fn a_body_made_asleep_hangs_until_it_is_hit_or_gravity_changes() {
    let mut world = World::new(Settings::default()).unwrap();
    let [hit, spared] = [0.0, 5.0].map(|x| {
        let mut def = block(x, 3.0);
        def.asleep = true;
        world.insert(&def).unwrap()
    });
    world.insert(&ball(0.0, 5.0)).unwrap();
    run(&mut world, 60);
    assert!(state(&world, hit).pose.position.y < 2.0);
    assert_eq!(state(&world, spared).pose.position.y, 3.0);
    world.set_gravity(Vec2::new(0.0, 6.0)).unwrap();
    run(&mut world, 10);
    assert_near(state(&world, spared).velocity.y, 1.0, 1e-4, "speed");
}

#[test]
fn a_push_at_a_point_turns_a_body_by_its_moment() {
    let mut world = World::new(weightless()).unwrap();
    let [struck, pushed] = [0.0, 5.0].map(|x| world.insert(&block(x, 0.0)).unwrap());
    world
        .apply_impulse_at(struck, Vec2::new(0.0, 1.0), Vec2::new(0.5, 0.0))
        .unwrap();
    world
        .apply_force_at(pushed, Vec2::new(0.0, 60.0), Vec2::new(5.5, 0.0))
        .unwrap();
    world.step().unwrap();
    for handle in [struck, pushed] {
        assert_near(state(&world, handle).velocity.y, 1.0, 1e-5, "speed");
        assert_near(state(&world, handle).spin, 0.5 * 6.0, 1e-4, "spin");
    }
}

#[test]
fn a_new_friction_or_damping_counts_at_once() {
    let mut world = on_a_floor();
    let slider = world.insert(&moving(9.0, 0.0, block(0.0, 0.5))).unwrap();
    run(&mut world, 30);
    world.set_material(slider, 0.0, 0.0).unwrap();
    run(&mut world, 30);
    assert_near(state(&world, slider).velocity.x, 6.0, 0.05, "on ice");
    world.set_damping(slider, 2.0, 0.0).unwrap();
    run(&mut world, 30);
    assert_near(
        state(&world, slider).velocity.x,
        6.0 / std::f32::consts::E,
        0.05,
        "damped",
    );
    assert_eq!(
        world.set_material(slider, -1.0, 0.0),
        Err(BodyError::OutOfRange)
    );
}

#[test]
fn a_body_changes_its_kind_where_it_is() {
    let mut world = on_a_floor();
    let wedge = Shape::polygon(&points(&[(0.0, 0.0), (3.0, 0.0), (0.0, 3.0)])).unwrap();
    let lifted = world.insert(&body(wedge, 0.0, 2.0)).unwrap();
    for kind in [BodyKind::Kinematic, BodyKind::Static] {
        world.set_kind(lifted, kind, Mass::Density(1.0)).unwrap();
        run(&mut world, 60);
        assert_eq!(state(&world, lifted).pose.position, Vec2::new(0.0, 2.0));
    }
    assert_eq!(
        world.set_kind(lifted, BodyKind::Dynamic, Mass::Total(0.0)),
        Err(BodyError::NoMass)
    );
    world
        .set_kind(lifted, BodyKind::Dynamic, Mass::Density(2.0))
        .unwrap();
    run(&mut world, 120);
    assert_near(state(&world, lifted).mass, 9.0, 1e-4, "mass");
    assert_near(state(&world, lifted).center.y, 1.0, 0.01, "at rest");
}

#[test]
fn the_contacts_of_a_body_balance_its_weight() {
    let mut world = on_a_floor();
    let [low, ..] =
        [(0.0, 0.5), (0.0, 1.5), (4.0, 0.5)].map(|(x, y)| world.insert(&block(x, y)).unwrap());
    run(&mut world, 25);
    let lifts = world.contacts_of(low).map(|contact| {
        let impulse: f32 = contact.points().iter().map(|point| point.impulse).sum();
        impulse * contact.normal.y * if contact.b == low { 1.0 } else { -1.0 }
    });
    let lifts: Vec<f32> = lifts.collect();
    assert_eq!(lifts.len(), 2);
    assert_near(lifts.iter().sum(), 10.0 / 60.0, 0.005, "weight");
    world.remove(low).unwrap();
    assert_eq!(world.contacts_of(low).count(), 0);
}

#[test]
fn the_hash_tells_worlds_apart_by_one_bit() {
    let hash = |speed: f32| {
        let mut world = on_a_floor();
        world.insert(&moving(speed, 0.0, ball(0.0, 2.0))).unwrap();
        world.hash()
    };
    assert_eq!(hash(1.0), hash(1.0));
    assert_ne!(hash(1.0), hash(1.0f32.next_up()));
}

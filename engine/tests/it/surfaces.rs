//! Running surfaces, rolling resistance and the settings of contacts, against mechanics.

use physlab_engine::{
    BodyDef, BodyKind, JointDef, JointKind, Mass, Rotation, Settings, SetupError, Solver, Vec2,
    World,
};

use crate::support::parts::{add, shapeless, slab};
use crate::support::scene::*;

fn world_with(solver: Solver) -> World {
    World::new(settings(|it| it.solver = solver)).unwrap()
}

fn running(speed: f32, def: BodyDef) -> BodyDef {
    BodyDef {
        surface_speed: speed,
        ..def
    }
}

/// A disc of radius 0.5 on the floor, which rolls at this speed.
fn wheel(x: f32, speed: f32, rolling_resistance: f32) -> BodyDef {
    BodyDef {
        spin: -2.0 * speed,
        rolling_resistance,
        ..moving(speed, 0.0, ball(x, 0.5))
    }
}

#[test]
fn a_body_is_carried_at_the_sum_of_the_speeds_however_slow() {
    for solver in SOLVERS {
        for (belt, own) in [(2.0, 0.0), (0.0, -1.0), (2.0, 0.5), (-0.01, 0.0)] {
            let mut world = world_with(solver);
            world.insert(&running(belt, floor(40.0))).unwrap();
            let body = world.insert(&running(own, block(0.0, 0.5))).unwrap();
            run(&mut world, 180);
            assert_near(
                state(&world, body).velocity.x,
                belt + own,
                0.002,
                (solver, belt, own),
            );
        }
    }
}

#[test]
fn a_belt_on_a_free_body_keeps_the_momentum() {
    let mut world = world_with(SOFT);
    world
        .insert(&BodyDef {
            friction: 0.0,
            ..floor(40.0)
        })
        .unwrap();
    let mut deck = slab(6.0, 0.5, 0.0, 0.0);
    deck.surface_speed = 1.0;
    let sled = add(&mut world, &shapeless(BodyKind::Dynamic, 0.0, 0.25), [deck]);
    let load = world.insert(&block(-1.0, 1.0)).unwrap();
    run(&mut world, 60);
    assert_near(state(&world, load).velocity.x, 0.75, 0.005, "1 kg");
    assert_near(state(&world, sled).velocity.x, -0.25, 0.005, "3 kg");
}

#[test]
fn a_belt_wakes_its_load_and_lets_it_sleep_against_a_wall() {
    let mut world = world_with(SOFT);
    let belt = world.insert(&floor(10.0)).unwrap();
    world
        .insert(&of_kind(BodyKind::Static, block(3.0, 0.5)))
        .unwrap();
    let body = world.insert(&block(0.0, 0.5)).unwrap();
    run(&mut world, 60);
    world.set_surface(belt, 1.0, 0.0).unwrap();
    run(&mut world, 240);
    assert_near(state(&world, body).center.x, 2.0, 0.01, "at the wall");
    assert_eq!(world.awake_count(), 0);
    assert_eq!(world.body_def(belt).unwrap().surface_speed, 1.0);
}

#[test]
fn a_disc_slows_by_two_thirds_of_its_resistance_times_gravity() {
    for solver in SOLVERS {
        // On ground that moves, it does so against that ground.
        for ground in [0.0, 3.0] {
            let mut world = world_with(solver);
            world
                .insert(&moving(
                    ground,
                    0.0,
                    of_kind(BodyKind::Kinematic, floor(200.0)),
                ))
                .unwrap();
            let disc = world
                .insert(&moving(4.0 + ground, 0.0, wheel(0.0, 4.0, 0.1)))
                .unwrap();
            run(&mut world, 180);
            assert_near(state(&world, disc).velocity.x - ground, 2.0, 0.02, solver);
        }
    }
}

#[test]
fn a_disc_stays_on_a_slope_whose_tangent_is_below_its_resistance() {
    for (tangent, speed) in [
        (0.15f32, 0.0),
        (0.3, 2.0 / 3.0 * 10.0 * (0.3 - 0.2) / 1.044),
    ] {
        let gravity = Rotation::from_angle(tangent.atan()).apply(Vec2::new(0.0, -10.0));
        let mut world =
            World::new(settings(|it| (it.gravity, it.sleep) = (gravity, false))).unwrap();
        world.insert(&floor(40.0)).unwrap();
        let disc = world.insert(&wheel(0.0, 0.0, 0.2)).unwrap();
        run(&mut world, 60);
        assert_near(state(&world, disc).velocity.x, speed, 0.01, tangent);
    }
}

/// Such a cart is solved exactly. The torque of its hinges is none, so the whole weight is slowed.
#[test]
fn a_heavy_cart_on_light_wheels_feels_both() {
    for (belt, resistance, speed) in [(0.0, 0.1, 2.0), (-1.0, 0.1, 1.0)] {
        let mut world = world_with(SOFT);
        world.insert(&running(belt, floor(200.0))).unwrap();
        let mut chassis = moving(4.0 + belt, 0.0, block(0.0, 0.8));
        chassis.mass = Mass::Total(1000.0);
        let chassis = world.insert(&chassis).unwrap();
        for x in [-1.5, 1.5] {
            let wheel = world
                .insert(&moving(4.0 + belt, 0.0, wheel(x, 4.0, resistance)))
                .unwrap();
            join(
                &mut world,
                Some(chassis),
                wheel,
                Vec2::new(x, 0.5),
                JointDef::new(JointKind::Revolute),
            );
        }
        run(&mut world, 120);
        assert_near(state(&world, chassis).velocity.x, speed, 0.05, belt);
        run(&mut world, 180);
        assert_near(
            state(&world, chassis).velocity.x,
            belt,
            0.002,
            "it has stopped rolling",
        );
    }
}

#[test]
fn a_soft_contact_sinks_as_its_spring_says() {
    let mut world = World::new(settings(|it| (it.contact_hz, it.sleep) = (2.0, false))).unwrap();
    world.insert(&floor(4.0)).unwrap();
    let ball = world.insert(&ball(0.0, 0.5)).unwrap();
    run(&mut world, 600);
    // Against the ground it is twice as stiff.
    let omega = std::f32::consts::TAU * 4.0;
    assert_near(
        0.5 - state(&world, ball).center.y,
        10.0 / (omega * omega),
        0.002,
        "depth",
    );
}

#[test]
fn an_overlap_is_left_no_faster_than_the_push_speed() {
    let mut settings = weightless();
    settings.push_speed = 0.25;
    let mut world = World::new(settings).unwrap();
    world.insert(&floor(4.0)).unwrap();
    let ball = world.insert(&ball(0.0, 0.1)).unwrap();
    run(&mut world, 60);
    assert_near(state(&world, ball).center.y, 0.35, 0.02, "after a second");
}

#[test]
fn a_body_sleeps_below_the_sleep_speed() {
    for (sleep_speed, awake) in [(0.25, 1), (0.35, 0)] {
        let mut settings = weightless();
        settings.sleep_speed = sleep_speed;
        let mut world = World::new(settings).unwrap();
        world.insert(&moving(0.3, 0.0, ball(0.0, 0.0))).unwrap();
        run(&mut world, 60);
        assert_eq!(world.awake_count(), awake);
    }
}

#[test]
fn a_bad_setting_is_named() {
    let refused = |change: fn(&mut Settings), name| {
        assert_eq!(settings(change).validate(), Err(SetupError::Invalid(name)));
    };
    refused(|it| it.contact_hz = 0.0, "contact_hz");
    refused(|it| it.contact_damping = -1.0, "contact_damping");
    refused(|it| it.push_speed = f32::NAN, "push_speed");
    refused(|it| it.sleep_speed = f32::INFINITY, "sleep_speed");
}

#[test]
fn a_belt_takes_along_what_is_made_asleep_on_it_but_not_over_it() {
    let sleeper = |x, y| BodyDef {
        asleep: true,
        ..block(x, y)
    };
    for order in [[0, 1, 2], [2, 1, 0]] {
        let defs = [
            running(2.0, floor(40.0)),
            sleeper(0.0, 0.5),
            sleeper(-5.0, 0.6),
        ];
        let mut world = World::new(Settings::default()).unwrap();
        let load = order.map(|index| world.insert(&defs[index]).unwrap())[1];
        run(&mut world, 120);
        assert_near(state(&world, load).velocity.x, 2.0, 0.01, order);
        assert_eq!(world.awake_count(), 1);
    }
}

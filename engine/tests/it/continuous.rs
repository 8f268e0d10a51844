//! Fast bodies stay on their side of walls, and lose nothing where they hit none.

use physlab_engine::{
    BodyDef, BodyKind, Compound, EventKind, Figure, Handle, Mass, Part, Platform, Settings, Shape,
    Vec2, World,
};

use crate::support::digest::{assert_same_run, step_and_digest};
use crate::support::heap::{allocations, alone};
use crate::support::playground::{Playground, ample, any_shape, assorted};
use crate::support::property::{check, seeds, solvers};
use crate::support::random::Random;
use crate::support::scene::*;

fn wall(kind: BodyKind, x: f32) -> BodyDef {
    of_kind(kind, body(Shape::rectangle(0.05, 8.0).unwrap(), x, 0.0))
}

fn shot(speed: f32, bullet: bool) -> BodyDef {
    let mut def = moving(speed, 0.0, body(Shape::circle(0.05).unwrap(), 0.0, 0.0));
    def.bullet = bullet;
    def
}

fn add_chain(world: &mut World, points: &[(f32, f32)], closed: bool) -> Handle {
    let points = points.iter().map(|&(x, y)| Vec2::new(x, y)).collect();
    let chain = Part::new(Figure::Chain {
        points,
        closed,
        two_sided: false,
    });
    let def = of_kind(BodyKind::Static, BodyDef::without_shape());
    world
        .insert_compound(&def, &Compound::new(vec![chain]).unwrap())
        .unwrap()
}

#[test]
fn no_body_with_an_area_leaves_a_room_of_segments_however_fast() {
    check(12, (seeds(), solvers()), |(seed, solver)| {
        let mut world = World::new(settings(|settings| settings.solver = solver)).unwrap();
        let mut random = Random::new(seed);
        add_chain(
            &mut world,
            &[(-5.0, -5.0), (5.0, -5.0), (5.0, 5.0), (-5.0, 5.0)],
            true,
        );
        let mut handles = Vec::new();
        while handles.len() < 12 {
            let mut def = body(any_shape(&mut random), 0.0, 0.0);
            if def.shape.area() == 0.0 {
                continue;
            }
            let speed = random.pick(&[30.0, 100.0, 600.0]);
            (def.velocity, def.spin) = (random.point(speed), random.between(-40.0, 40.0));
            (def.restitution, def.mass) = (random.pick(&[0.0, 0.8]), Mass::Total(1.0));
            (def.collision_group, def.bullet) = (-1, random.one_in(3));
            let mut part = Part::new(Figure::Convex(def.shape));
            part.pose = random.pose(0.3);
            let compound = Compound::new(vec![Part::new(Figure::Convex(def.shape)), part]).unwrap();
            handles.push(match random.one_in(4) {
                true => world.insert_compound(&def, &compound).unwrap(),
                false => world.insert(&def).unwrap(),
            });
        }
        for step in 0..90 {
            world.step().unwrap();
            for &handle in &handles {
                let Vec2 { x, y } = state(&world, handle).center;
                assert!(
                    x.abs() < 5.01 && y.abs() < 5.01,
                    "{handle:?} at ({x}, {y}), step {step}"
                );
            }
        }
    });
}

#[test]
fn a_body_stops_at_a_wall_with_its_velocity_and_bounces_in_the_next_step() {
    for (on, expected) in [(true, 2.925), (false, 5.0)] {
        let mut world = World::new(weightless()).unwrap();
        world.set_continuous(on).unwrap();
        world.insert(&wall(BodyKind::Static, 3.0)).unwrap();
        let mut def = shot(300.0, false);
        def.restitution = 1.0;
        let ball = world.insert(&def).unwrap();
        world.step().unwrap();
        assert_near(state(&world, ball).center.x, expected, 0.011, on);
        assert_eq!(state(&world, ball).velocity.x, 300.0);
        world.step().unwrap();
        let speed = if on { -300.0 } else { 300.0 };
        assert_near(state(&world, ball).velocity.x, speed, 3.0, on);
    }
}

#[test]
fn the_end_of_a_long_plank_is_stopped_by_a_thin_post() {
    let mut world = World::new(weightless()).unwrap();
    world
        .insert(&of_kind(
            BodyKind::Static,
            body(Shape::circle(0.05).unwrap(), 3.0, 3.5),
        ))
        .unwrap();
    let plank = world
        .insert(&moving(300.0, 0.0, wall(BodyKind::Dynamic, 0.0)))
        .unwrap();
    world.step().unwrap();
    assert_near(state(&world, plank).center.x, 2.925, 0.011, "the plank");
}

#[test]
fn sliding_over_tiles_and_rising_through_a_platform_lose_no_time() {
    let mut world = World::new(Settings::default()).unwrap();
    for x in -2..70i8 {
        world
            .insert(&of_kind(BodyKind::Static, block(x.into(), -0.5)))
            .unwrap();
    }
    add_chain(&mut world, &[(-30.0, 3.0), (-10.0, 3.0)], false);
    let handles = [
        moving(60.0, 0.0, block(0.0, 0.5)),
        moving(60.0, 0.0, ball(3.0, 0.5)),
        moving(0.0, 100.0, ball(-20.0, 0.0)),
    ]
    .map(|mut def| {
        def.friction = 0.0;
        world.insert(&def).unwrap()
    });
    run(&mut world, 60);
    let [block, ball, jumper] = handles.map(|handle| state(&world, handle).center);
    assert_near(block.x, 60.0, 0.01, "the block");
    assert_near(ball.x, 63.0, 0.01, "the ball");
    assert_near(jumper.y, 100.0 - 5.0, 0.05, "the jumper");
}

#[test]
fn only_a_bullet_is_stopped_by_a_moving_body_even_one_that_comes_to_meet_it() {
    for kind in [BodyKind::Dynamic, BodyKind::Kinematic] {
        for (x, speed) in [(2.0, 0.0), (2.0, -60.0), (0.5, -60.0), (2.0, 60.0)] {
            for bullet in [false, true] {
                let mut world = World::new(weightless()).unwrap();
                let mut def = moving(speed, 0.0, wall(kind, x));
                def.asleep = speed == 0.0;
                let [wall, shot] =
                    [def, shot(240.0, bullet)].map(|def| world.insert(&def).unwrap());
                run(&mut world, 10);
                let passed = state(&world, shot).center.x > state(&world, wall).center.x;
                assert_eq!(passed, !bullet, "{kind:?} at {x} with {speed} m/s");
            }
        }
    }
}

#[test]
fn a_sensor_is_reported_once_whether_it_is_crossed_or_entered_and_not_behind_a_wall() {
    for kind in [BodyKind::Static, BodyKind::Kinematic] {
        let mut world = World::new(weightless()).unwrap();
        // The shot is at 4 m after one step, and stopped at 9 m in the third.
        let sensors = [2.0, 4.0, 10.0].map(|x| world.insert(&sensor(wall(kind, x))).unwrap());
        world.insert(&wall(BodyKind::Static, 9.0)).unwrap();
        let shot = world
            .insert(&shot(240.0, kind != BodyKind::Static))
            .unwrap();
        let mut log = Vec::new();
        for step in 1..6 {
            world.step().unwrap();
            let events = world
                .events()
                .iter()
                .filter(|event| sensors.contains(&event.a));
            log.extend(events.map(|event| (step, event.kind, event.a, event.b)));
        }
        let expected = [
            (1, EventKind::SensorBegin, sensors[0], shot),
            (1, EventKind::SensorEnd, sensors[0], shot),
            (2, EventKind::SensorBegin, sensors[1], shot),
            (3, EventKind::SensorEnd, sensors[1], shot),
        ];
        assert_eq!(log, expected, "{kind:?}");
    }
}

/// Every step is followed by an edit, and by a save and a load if `reloads`.
fn trace(settings: Settings, platform: Platform, seed: u64, reloads: bool) -> Vec<u64> {
    let mut playground = Playground::new(settings, platform, seed, 60);
    let mut sensed = std::collections::BTreeSet::new();
    let step = |round: usize| {
        let digest = step_and_digest(&mut playground.world);
        for event in playground.world.events() {
            match event.kind {
                EventKind::SensorBegin => assert!(sensed.insert((event.a, event.b))),
                EventKind::SensorEnd => assert!(sensed.remove(&(event.a, event.b))),
                _ => {}
            }
        }
        playground.edit();
        let world = &mut playground.world;
        if reloads {
            let bytes = world.save();
            let loaded = [World::load(&bytes, platform), world.load_like(&bytes)];
            let loaded = loaded.into_iter().nth(round % 2).unwrap().unwrap();
            assert!(loaded.save() == bytes && loaded.settings() == world.settings());
            *world = loaded;
        }
        digest
    };
    (0..50).map(step).collect()
}

#[test]
fn every_feature_has_the_same_bits_on_every_platform_and_across_snapshots() {
    check(3, seeds(), |seed| {
        let expected = trace(Settings::default(), plainest(), seed, false);
        for (index, (platform, broadphase)) in assorted().enumerate() {
            let mut settings = settings(|settings| settings.broadphase = broadphase);
            if index >= 3 {
                settings.capacity = ample();
            }
            let found = trace(settings, platform, seed, index % 2 == 1);
            assert_same_run(&expected, &found, (platform, broadphase));
        }
    });
}

#[test]
fn many_bullets_in_a_fixed_world_allocate_nothing_and_crossings_beyond_its_room_are_refused() {
    alone(|| {
        for (contacts, events, refused) in [(200, 100, 0), (20, 0, 50)] {
            let mut settings = weightless();
            settings.capacity = fixed(60, contacts);
            let mut world = World::new(settings).unwrap();
            world.insert(&sensor(wall(BodyKind::Static, 2.0))).unwrap();
            let plank = world.insert(&wall(BodyKind::Kinematic, 3.0)).unwrap();
            for index in 0..50u8 {
                let mut def = shot(240.0, true);
                def.position.y = 0.15 * f32::from(index) - 3.7;
                world.insert(&def).unwrap();
            }
            let step = || assert_eq!(world.step().unwrap().refused_contacts, refused);
            assert_eq!(allocations(step), 0);
            assert_eq!(world.events().len(), events);
            let mut others = world.handles().filter(|&handle| handle != plank);
            assert!(others.all(|handle| state(&world, handle).center.x < 3.0));
        }
    });
}

#[test]
fn a_ball_that_is_put_back_gains_no_height() {
    for start in (0..20u8).map(|index| 3.0 + 0.37 * f32::from(index)) {
        let mut world = World::new(Settings::default()).unwrap();
        add_chain(&mut world, &[(-1.0, 0.0), (1.0, 0.0)], false);
        let mut def = body(Shape::circle(0.05).unwrap(), 0.0, start);
        def.restitution = 1.0;
        let ball = world.insert(&def).unwrap();
        for _ in 0..900 {
            world.step().unwrap();
            let height = state(&world, ball).center.y;
            assert!(
                (0.0..1.02 * start).contains(&height),
                "{height} from {start}"
            );
        }
    }
}

#[test]
fn a_fast_sensor_reports_the_walls_that_it_crosses_and_is_not_stopped() {
    for kind in [BodyKind::Kinematic, BodyKind::Dynamic] {
        let mut world = World::new(weightless()).unwrap();
        let walls = [1.0, 3.0].map(|x| world.insert(&wall(BodyKind::Static, x)).unwrap());
        let probe = world
            .insert(&sensor(of_kind(kind, shot(240.0, false))))
            .unwrap();
        world.step().unwrap();
        let events = world
            .events()
            .iter()
            .map(|event| (event.kind, event.a, event.b));
        let expected = walls.map(|wall| {
            [EventKind::SensorBegin, EventKind::SensorEnd].map(|kind| (kind, probe, wall))
        });
        assert_eq!(Vec::from_iter(events), expected.concat());
        assert_near(state(&world, probe).center.x, 4.0, 1e-4, kind);
    }
}

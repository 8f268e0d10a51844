//! A one-sided chain holds what comes from its front, and nothing else.

use physlab_engine::{BodyDef, BodyKind, Figure, Handle, Part, Settings, Shape, Vec2, World};

use crate::support::parts::{add, chain, points, shapeless, slab};
use crate::support::scene::*;

/// A level, frictionless line from x = -4 to 4, in that many segments.
fn ledge(y: f32, segments: u8) -> Part {
    let corner = |index: u8| (8.0 * f32::from(index) / f32::from(segments) - 4.0, y);
    let line = chain(
        points(&Vec::from_iter((0..=segments).map(corner))),
        false,
        false,
    );
    Part {
        friction: 0.0,
        ..line
    }
}

/// Figures that cannot turn, 1.6 m tall about their origin: a box, and a wide head on narrow legs.
fn figure(world: &mut World, is_compound: bool, mut def: BodyDef) -> Handle {
    def.fixed_rotation = true;
    if is_compound {
        let mut foot = Part::new(Figure::Convex(Shape::circle(0.2).unwrap()));
        foot.pose.position.y = -0.6;
        add(
            world,
            &def,
            [slab(1.0, 0.6, 0.0, 0.5), slab(0.2, 0.8, 0.0, -0.2), foot],
        )
    } else {
        def.shape = Shape::rectangle(0.6, 1.6).unwrap();
        world.insert(&def).unwrap()
    }
}

#[test]
fn a_jump_ends_on_the_ledge_just_if_the_feet_clear_it() {
    // The floor is a chain of the same body, and holds the figure while its head is in the ledge.
    for (height, segments) in [(2.0, 1), (2.0, 80), (1.2, 7)] {
        for (is_compound, share) in [false, true]
            .into_iter()
            .flat_map(|is| [0.5, 0.8, 0.95, 1.05, 2.0].map(|share| (is, share)))
        {
            let mut world = World::new(Settings::default()).unwrap();
            add(
                &mut world,
                &shapeless(BodyKind::Static, 0.0, 0.0),
                [ledge(0.0, segments), ledge(height, segments)],
            );
            let speed = (2.0f32 * 10.0 * share * height).sqrt();
            let jumper = figure(
                &mut world,
                is_compound,
                moving(1.0, speed, shapeless(BodyKind::Dynamic, -1.0, 0.8)),
            );
            run(&mut world, 150);
            let (jumper, context) = (
                state(&world, jumper),
                (height, segments, is_compound, share),
            );
            assert_near(
                jumper.pose.position.y,
                if share > 1.0 { height + 0.8 } else { 0.8 },
                0.005,
                context,
            );
            assert_near(jumper.velocity.x, 1.0, 1e-3, context);
        }
    }
}

#[test]
fn what_falls_on_it_is_held_however_deep_it_gets_in_one_step() {
    for segments in [1, 80] {
        for start in (0..10u8).map(|index| 1.0 + 0.03 * f32::from(index)) {
            let mut world = World::new(Settings::default()).unwrap();
            world.set_continuous(false).unwrap();
            add(
                &mut world,
                &shapeless(BodyKind::Static, 0.0, 0.0),
                [ledge(0.0, segments)],
            );
            // A third of a metre in a step: up to two thirds of it are behind the line when they meet.
            let bodies = [ball(-2.0, start), block(2.0, start)].map(|mut def| {
                def.shape = match def.shape.radius() {
                    Some(_) => Shape::circle(0.25),
                    None => Shape::rectangle(0.5, 0.5),
                }
                .unwrap();
                (def.friction, def.fixed_rotation) = (0.0, true);
                world.insert(&moving(1.0, -20.0, def)).unwrap()
            });
            run(&mut world, 60);
            for body in bodies {
                assert_near(
                    state(&world, body).center.y,
                    0.25,
                    0.005,
                    (segments, start, body),
                );
            }
        }
    }
}

#[test]
fn a_free_end_lets_pass_what_comes_from_the_side_at_any_speed() {
    for (is_compound, speed) in [(false, 2.0), (false, 60.0), (true, 2.0), (true, 60.0)] {
        for height in [-0.7, -0.3, 0.0, 0.4, 0.75] {
            let mut world = World::new(weightless()).unwrap();
            add(
                &mut world,
                &shapeless(BodyKind::Static, 0.0, 0.0),
                [ledge(0.0, 4)],
            );
            let runner = figure(
                &mut world,
                is_compound,
                moving(speed, 0.0, shapeless(BodyKind::Dynamic, -5.0, height)),
            );
            run(&mut world, 120);
            let missed = state(&world, runner).pose.position - Vec2::new(2.0 * speed - 5.0, height);
            assert!(
                missed.length() < 0.01,
                "{is_compound} {speed} {height}: {missed:?}"
            );
        }
    }
}

#[test]
fn it_holds_a_falling_body_whose_pose_is_set_in_every_step() {
    for height in [2.0, 2.3, 2.6, 3.0, 5.0] {
        let mut world = World::new(Settings::default()).unwrap();
        add(
            &mut world,
            &shapeless(BodyKind::Static, 0.0, 0.0),
            [ledge(0.0, 3)],
        );
        let player = body(Shape::rectangle(0.6, 1.8).unwrap(), 0.0, height);
        let player = world.insert(&player).unwrap();
        for _ in 0..120 {
            world.set_pose(player, state(&world, player).pose).unwrap();
            world.step().unwrap();
        }
        assert_near(state(&world, player).center.y, 0.9, 0.01, height);
    }
}

#[test]
fn a_thin_capsule_goes_up_a_ramp_at_any_speed() {
    let capsule = Shape::capsule(Vec2::new(-0.3, 0.0), Vec2::new(0.3, 0.0), 0.03).unwrap();
    for (speed, two_sided) in [(4.0, false), (8.0, false), (8.0, true), (20.0, false)] {
        for start in (0..14).map(|index| -1.0 - 0.01 * index as f32) {
            let mut world = World::new(Settings::default()).unwrap();
            let ramp = chain(
                points(&[(-30.0, 0.0), (0.0, 0.0), (30.0, 17.0)]),
                false,
                two_sided,
            );
            add(&mut world, &shapeless(BodyKind::Static, 0.0, 0.0), [ramp]);
            let slider = moving(speed, 0.0, body(capsule, start, 0.03));
            let slider = world.insert(&slider).unwrap();
            for _ in 0..40 {
                world.step().unwrap();
                let center = state(&world, slider).center;
                assert!(
                    center.y > 0.0 && center.y > center.x * 17.0 / 30.0,
                    "{speed} {start}"
                );
            }
        }
    }
}

#[test]
fn what_grazes_a_convex_corner_stays_out_of_the_ground() {
    let ball = Shape::circle(0.5).unwrap();
    for shape in [ball, Shape::rectangle(1.0, 1.0).unwrap()] {
        for (speed, lap) in [(6.0, 0.03), (12.0, 0.06), (20.0, 0.06)] {
            for start in (0..10u8).map(|index| 0.6 + 0.03 * f32::from(index)) {
                let mut world = World::new(weightless()).unwrap();
                let cliff = points(&[(-9.0, 0.0), (0.0, 0.0), (0.0, -30.0)]);
                let ground = shapeless(BodyKind::Static, 0.0, 0.0);
                add(&mut world, &ground, [chain(cliff, false, false)]);
                let faller = moving(0.0, -speed, body(shape, 0.5 - lap, start));
                let faller = world.insert(&faller).unwrap();
                run(&mut world, 60);
                // On top or beside it, the centre is at least half the width away.
                let Vec2 { x, y } = state(&world, faller).center;
                let distance = x.clamp(0.0, 9.0).hypot(y.clamp(0.0, 9.0));
                assert!(distance > 0.495, "{shape:?} {speed} {start}: {x} {y}");
            }
        }
    }
}

#[test]
fn a_ball_whose_underside_stays_behind_an_arch_flies_freely() {
    let arch = (-20..=20i8).map(|index| 0.25 * f32::from(index));
    let arch = Vec::from_iter(arch.map(|x| (x, -0.08 * x * x)));
    for start in (0..25u8).map(|index| 0.01 * f32::from(index) - 3.0) {
        let mut world = World::new(Settings::default()).unwrap();
        let ground = shapeless(BodyKind::Static, 0.0, 0.0);
        add(&mut world, &ground, [chain(points(&arch), false, false)]);
        // After half a second it is at its highest, where it is 8 cm short of clearing the crown.
        let jumper = moving(6.0, 5.0, ball(start, 0.42 - 1.25));
        let jumper = world.insert(&jumper).unwrap();
        run(&mut world, 60);
        let missed = state(&world, jumper).velocity - Vec2::new(6.0, -5.0);
        assert!(missed.length() < 1e-3, "{start}: {missed:?}");
    }
}

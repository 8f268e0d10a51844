//! What rigid bodies do at any size, tilt and speed, under both solvers.

use physlab_engine::{BodyKind, Handle, Mass, Rotation, Settings, Shape, Solver, Vec2, World};
use proptest::prelude::*;

use crate::support::property::check;
use crate::support::scene::*;

/// Runs a property under each solver, in a world that never sleeps.
fn under_both_solvers<S: Strategy>(
    cases: u32,
    settings: Settings,
    values: S,
    test: impl Fn(World, S::Value),
) {
    for solver in SOLVERS {
        let mut settings = settings;
        (settings.solver, settings.sleep) = (solver, false);
        check(cases, (Just(solver), &values), |(_, value): (Solver, _)| {
            test(World::new(settings).unwrap(), value)
        });
    }
}

/// Builds a column on a slope, and returns how far its top moves in 15 s, in cubes.
fn sway(mut world: World, cubes: u8, size: f32, tilt: f32) -> f32 {
    let rotation = Rotation::from_angle(tilt);
    let mut add = |kind, side: f32, height: f32| {
        let mut def = of_kind(kind, body(Shape::rectangle(side, side).unwrap(), 0.0, 0.0));
        (def.position, def.rotation, def.friction) =
            (rotation.apply(Vec2::new(0.0, height)), rotation, 1.5);
        world.insert(&def).unwrap()
    };
    add(BodyKind::Static, 40.0 * size, -20.0 * size);
    let column: Vec<Handle> = (0..cubes)
        .map(|row| add(BodyKind::Dynamic, size, size * (f32::from(row) + 0.5)))
        .collect();
    run(&mut world, 900);
    let top = state(&world, column[column.len() - 1]).center;
    top.dot(rotation.apply(Vec2::new(1.0, 0.0))).abs() / size
}

/// A rigid column falls when its centre is past the edge of its base.
fn critical_tilt(cubes: u8) -> f32 {
    (1.0 / f32::from(cubes)).atan()
}

/// As many of each magnitude.
fn sizes(least: f32, most: f32) -> impl Strategy<Value = f32> {
    prop_oneof![1 => Just(least), 4 => (least.ln()..most.ln()).prop_map(f32::exp)]
}

#[test]
fn a_column_stands_at_half_its_critical_tilt() {
    let cubes = prop_oneof![1 => Just(15), 3 => 2..=15u8];
    let columns = (cubes, sizes(0.5, 10.0), prop_oneof![Just(0.5), Just(-0.5)]);
    under_both_solvers(
        30,
        Settings::default(),
        columns,
        |world, (cubes, size, share): (_, _, f32)| {
            // A column that stands may still sway, but one that falls goes as far as it is tall.
            assert!(
                sway(world, cubes, size, share * critical_tilt(cubes)) < 0.25 * f32::from(cubes)
            );
        },
    );
}

#[test]
fn a_column_falls_past_its_critical_tilt() {
    under_both_solvers(
        12,
        Settings::default(),
        (2..=15u8, sizes(0.5, 5.0)),
        |world, (cubes, size)| {
            assert!(sway(world, cubes, size, 1.1 * critical_tilt(cubes)) > 0.5 * f32::from(cubes));
        },
    );
}

#[test]
fn five_cubes_of_any_size_stand_level() {
    under_both_solvers(20, Settings::default(), sizes(0.01, 10.0), |world, size| {
        assert!(sway(world, 5, size, 0.0) < 0.3);
    });
}

#[test]
fn a_ball_on_a_pile_of_planks_feels_a_small_tilt() {
    let scenes = (1..4u8, 0.004..0.03f32, sizes(0.2, 5.0));
    under_both_solvers(
        8,
        Settings::default(),
        scenes,
        |mut world, (planks, tilt, density)| {
            let slab = |y| body(Shape::rectangle(18.0, 0.4).unwrap(), 0.0, y);
            let table = world
                .insert(&of_kind(BodyKind::Kinematic, slab(0.0)))
                .unwrap();
            for plank in 1..=planks {
                world.insert(&slab(0.4 * f32::from(plank))).unwrap();
            }
            let mut def = ball(0.0, 0.4 * f32::from(planks) + 0.7);
            def.mass = Mass::Density(density);
            let ball = world.insert(&def).unwrap();
            world.set_spin(table, -tilt).unwrap();
            run(&mut world, 60);
            world.set_spin(table, 0.0).unwrap();
            run(&mut world, 60);
            let before = state(&world, ball).velocity.x;
            run(&mut world, 180);
            // A disc rolls at two thirds of g sin a.
            let expected = 3.0 * 2.0 / 3.0 * 10.0 * tilt;
            assert_near(
                state(&world, ball).velocity.x - before,
                expected,
                0.1 * expected,
                "gain",
            );
        },
    );
}

#[test]
fn an_elastic_ball_keeps_its_energy() {
    let drops = (0.5..6.0f32, 0.3..1.0f32, 0.5..2.0f32);
    under_both_solvers(
        12,
        Settings::default(),
        drops,
        |mut world, (height, radius, gravity_scale)| {
            world.insert(&floor(10.0)).unwrap();
            let mut def = body(Shape::circle(radius).unwrap(), 0.0, height + radius);
            (def.restitution, def.gravity_scale) = (1.0, gravity_scale);
            let ball = world.insert(&def).unwrap();
            run(&mut world, 1200);
            let heights = (0..240).map(|_| {
                world.step().unwrap();
                state(&world, ball).center.y - radius
            });
            assert_near(
                heights.max_by(f32::total_cmp).unwrap(),
                height,
                0.05 * height,
                "height",
            );
        },
    );
}

#[test]
fn a_spinning_body_that_clears_a_surface_is_not_touched() {
    let bodies = (
        0.2..2.0f32,
        0.2..2.0f32,
        -25.0..25.0f32,
        0.002..0.02f32,
        any::<bool>(),
    );
    under_both_solvers(
        40,
        weightless(),
        bodies,
        |mut world, (width, height, spin, room, is_static)| {
            let mut def = body(Shape::rectangle(width, height).unwrap(), 0.0, 0.0);
            (def.position.y, def.spin) = (0.5 * Vec2::new(width, height).length() + room, spin);
            // It goes first, so that it is body A against a dynamic floor, and B against a static one.
            let spinner = world.insert(&def).unwrap();
            let kind = if is_static {
                BodyKind::Static
            } else {
                BodyKind::Dynamic
            };
            world.insert(&of_kind(kind, floor(10.0))).unwrap();
            run(&mut world, 120);
            let after = state(&world, spinner);
            assert_eq!((after.spin, after.velocity), (spin, Vec2::ZERO));
        },
    );
}

#[test]
fn a_ball_that_misses_a_corner_is_not_touched_and_one_that_clips_it_is() {
    let throws = (0.05..0.5f32, 0.5..3.0f32, 0.0..0.05f32, any::<bool>());
    under_both_solvers(
        30,
        weightless(),
        throws,
        |mut world, (radius, speed, lead, misses)| {
            world
                .insert(&of_kind(BodyKind::Static, block(-0.5, -0.5)))
                .unwrap();
            let x = radius + if misses { 0.002 } else { -0.01 };
            let def = moving(
                0.0,
                -speed,
                body(Shape::circle(radius).unwrap(), x, radius + lead),
            );
            let ball = world.insert(&def).unwrap();
            run(&mut world, 120);
            assert_eq!(state(&world, ball).velocity == def.velocity, misses);
        },
    );
}

#[test]
fn a_thin_post_stands_on_a_slope_below_its_critical_one() {
    under_both_solvers(
        10,
        Settings::default(),
        (0.03..0.3f32, 1.0..3.0f32),
        |mut world, (width, height)| {
            let rotation = Rotation::from_angle(0.6 * width / height);
            let defs = [
                floor(10.0),
                body(Shape::rectangle(width, height).unwrap(), 0.0, 0.5 * height),
            ];
            let [_, post] = defs.map(|mut def| {
                (def.position, def.rotation) = (rotation.apply(def.position), rotation);
                world.insert(&def).unwrap()
            });
            run(&mut world, 900);
            assert_near(
                state(&world, post).pose.rotation.angle(),
                rotation.angle(),
                0.01,
                "angle",
            );
        },
    );
}

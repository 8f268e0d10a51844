//! Motion against the closed forms of mechanics.

use std::f32::consts::PI;

use physlab_engine::{BodyKind, Layout, Mass, Settings, Shape, Solver, Vec2, World};

use crate::support::property::{check, seeds, solvers};
use crate::support::random::Random;
use crate::support::scene::*;

fn weightless_with(solver: Solver) -> World {
    let mut settings = weightless();
    settings.solver = solver;
    settings.sleep = false;
    World::new(settings).unwrap()
}

/// Momentum, angular momentum about the origin, and kinetic energy.
fn totals(world: &World) -> (Vec2, f32, f32) {
    let bodies = world.handles().map(|handle| state(world, handle));
    bodies.fold((Vec2::ZERO, 0.0, 0.0), |(linear, angular, energy), body| {
        let momentum = body.velocity * body.mass;
        let spin = body.inertia * body.spin;
        (
            linear + momentum,
            angular + body.center.cross(momentum) + spin,
            energy + 0.5 * (momentum.dot(body.velocity) + spin * body.spin),
        )
    })
}

#[test]
fn a_collapsing_cloud_keeps_its_momentum_and_gains_no_energy() {
    check(8, (seeds(), solvers()), |(seed, solver)| {
        let mut world = weightless_with(solver);
        let mut random = Random::new(seed);
        for index in 0..49 {
            let at = Vec2::new((index % 7 - 3) as f32, (index / 7 - 3) as f32) * 2.0;
            let mut def = body(random.solid(), at.x, at.y);
            def.velocity = random.point(0.5) + Vec2::new(0.3 - 0.2 * at.y, 0.2 * at.x) - at * 0.5;
            def.mass = Mass::Density(random.between(0.5, 4.0));
            def.restitution = random.pick(&[0.0, 0.5]);
            world.insert(&def).unwrap();
        }
        let (linear, angular, energy) = totals(&world);
        let mut events = 0;
        for _ in 0..240 {
            world.step().unwrap();
            events += world.events().len();
        }
        assert!(events > 50);
        let after = totals(&world);
        assert_near(
            (after.0 - linear).length(),
            0.0,
            1e-3 * linear.length(),
            (seed, solver),
        );
        // Contact arms are held fixed through a step, so this one is kept only to first order.
        assert_near(after.1, angular, 0.02 * angular.abs(), (seed, solver));
        assert!(after.2 < energy, "seed {seed}");
    });
}

#[test]
fn a_head_on_collision_follows_newtons_law_of_restitution() {
    for solver in SOLVERS {
        for (restitution, speed, expected) in [
            (0.0, 4.0, 0.0),
            (0.5, 4.0, 0.5),
            (1.0, 4.0, 1.0),
            (1.0, 0.8, 0.0),
        ] {
            let mut world = weightless_with(solver);
            let mut light = moving(speed, 0.0, ball(-1.0 - speed / 2.0, 0.0));
            let mut heavy = ball(0.0, 0.0);
            (light.mass, heavy.mass) = (Mass::Total(1.0), Mass::Total(3.0));
            light.restitution = restitution;
            let [light, heavy] = [light, heavy].map(|def| world.insert(&def).unwrap());
            run(&mut world, 60);
            // The slow one is under the bounce threshold of 1 m/s.
            let context = (solver, restitution, speed);
            let velocity = |handle| state(&world, handle).velocity.x;
            assert_near(
                velocity(light),
                speed * (1.0 - 3.0 * expected) / 4.0,
                0.05,
                context,
            );
            assert_near(
                velocity(heavy),
                speed * (1.0 + expected) / 4.0,
                0.05,
                context,
            );
        }
    }
}

#[test]
fn a_sliding_box_stops_where_coulomb_says() {
    for solver in SOLVERS {
        let mut world = World::new(settings(|settings| settings.solver = solver)).unwrap();
        let (mut ground, mut slider) = (floor(40.0), moving(4.0, 0.0, block(0.0, 0.5)));
        (ground.friction, slider.friction) = (0.8, 0.2);
        world.insert(&ground).unwrap();
        let slider = world.insert(&slider).unwrap();
        run(&mut world, 120);
        // v² / (2 µ g), with µ the geometric mean, 0.4.
        assert_near(state(&world, slider).pose.position.x, 2.0, 0.06, solver);
    }
}

#[test]
fn mass_and_inertia_come_from_the_shape() {
    let corner = [Vec2::ZERO, Vec2::new(3.0, 0.0), Vec2::new(0.0, 3.0)];
    let rod = Shape::segment(Vec2::ZERO, Vec2::new(0.0, 6.0));
    let cases = [
        (
            Shape::circle(2.0),
            Mass::Density(2.0),
            8.0 * PI,
            16.0 * PI,
            Vec2::ZERO,
        ),
        (
            Shape::rectangle(3.0, 4.0),
            Mass::Density(1.0),
            12.0,
            25.0,
            Vec2::ZERO,
        ),
        (
            Shape::polygon(&corner),
            Mass::Density(2.0),
            9.0,
            9.0,
            Vec2::new(1.0, 1.0),
        ),
        (rod, Mass::Total(2.0), 2.0, 6.0, Vec2::new(0.0, 3.0)),
    ];
    for (shape, given, mass, inertia, center) in cases {
        let mut world = World::new(Settings::default()).unwrap();
        let mut def = body(shape.unwrap(), 0.0, 0.0);
        def.mass = given;
        let handle = world.insert(&def).unwrap();
        let made = state(&world, handle);
        assert_near(made.mass, mass, 1e-4, def.shape);
        assert_near(made.inertia, inertia, 1e-4, def.shape);
        assert_near((made.center - center).length(), 0.0, 1e-5, def.shape);
        world.set_mass(handle, 3.0 * mass).unwrap();
        assert_near(
            state(&world, handle).inertia,
            3.0 * inertia,
            1e-3,
            def.shape,
        );
    }
}

#[test]
fn a_body_spins_about_its_centre_of_mass() {
    let mut world = weightless_with(SOFT);
    let corner = [Vec2::ZERO, Vec2::new(3.0, 0.0), Vec2::new(0.0, 3.0)];
    let mut def = body(Shape::polygon(&corner).unwrap(), 0.0, 0.0);
    def.spin = PI;
    let handle = world.insert(&def).unwrap();
    run(&mut world, 60);
    let turned = state(&world, handle);
    assert_near(
        (turned.center - Vec2::new(1.0, 1.0)).length(),
        0.0,
        1e-5,
        "centre",
    );
    assert_near(
        (turned.pose.position - Vec2::new(2.0, 2.0)).length(),
        0.0,
        0.01,
        "origin",
    );
}

#[test]
fn forces_add_up_for_one_step_and_impulses_act_at_once() {
    for (layout, solver) in Layout::ALL
        .into_iter()
        .flat_map(|l| SOLVERS.map(|solver| (l, solver)))
    {
        let mut settings = weightless();
        settings.solver = solver;
        let mut world = world_in(layout, settings);
        let [pushed, struck] = [0.0, 9.0].map(|y| world.insert(&block(0.0, y)).unwrap());
        world
            .apply_force(pushed, Vec2::new(20.0, 0.0), 4.0)
            .unwrap();
        world
            .apply_force(pushed, Vec2::new(40.0, 0.0), 6.0)
            .unwrap();
        world
            .apply_impulse(struck, Vec2::new(1.0, 0.0), 1.0 / 6.0)
            .unwrap();
        assert_near(state(&world, struck).velocity.x, 1.0, 1e-6, "at once");
        run(&mut world, 10);
        for handle in [pushed, struck] {
            assert_near(
                state(&world, handle).velocity.x,
                1.0,
                1e-5,
                (layout.name(), solver),
            );
            assert_near(
                state(&world, handle).spin,
                1.0,
                1e-5,
                (layout.name(), solver),
            );
        }
    }
}

#[test]
fn each_substep_divides_the_velocity_by_the_damping() {
    for (solver, substeps) in [(SOFT, 4), (Solver::Soft { substeps: 1 }, 1), (IMPULSE, 1)] {
        // The second body slides on a frictionless floor, so it goes through the contact solver.
        let mut world = World::new(settings(|settings| settings.solver = solver)).unwrap();
        world.insert(&floor(40.0)).unwrap();
        let handles = [ball(0.0, 50.0), ball(0.0, 0.5)].map(|mut def| {
            (def.linear_damping, def.angular_damping, def.friction) = (2.0, 0.5, 0.0);
            def.spin = 3.0;
            world.insert(&moving(5.0, 0.0, def)).unwrap()
        });
        run(&mut world, 60);
        let left = |damping: f32| (1.0 + damping / (60 * substeps) as f32).powi(-60 * substeps);
        for handle in handles {
            assert_near(
                state(&world, handle).velocity.x,
                5.0 * left(2.0),
                1e-3,
                solver,
            );
            assert_near(state(&world, handle).spin, 3.0 * left(0.5), 1e-3, solver);
        }
    }
}

#[test]
fn static_and_kinematic_bodies_ignore_gravity_pushes_and_blows() {
    for solver in SOLVERS {
        let mut world = World::new(settings(|settings| settings.solver = solver)).unwrap();
        let still = world
            .insert(&of_kind(BodyKind::Static, block(0.0, 0.0)))
            .unwrap();
        let driven = moving(0.25, 0.0, of_kind(BodyKind::Kinematic, block(5.0, 0.0)));
        let driven = world.insert(&driven).unwrap();
        for (handle, x) in [(still, 0.0), (driven, 5.0)] {
            world
                .insert(&moving(0.0, -9.0, ball(x + 0.2, 1.5)))
                .unwrap();
            world.set_mass(handle, 1.0).unwrap();
            world
                .apply_force(handle, Vec2::new(50.0, 0.0), 5.0)
                .unwrap();
            world
                .apply_impulse(handle, Vec2::new(5.0, 0.0), 5.0)
                .unwrap();
        }
        run(&mut world, 60);
        assert_eq!(state(&world, still).pose.position, Vec2::ZERO);
        let driven = state(&world, driven);
        assert_eq!((driven.velocity, driven.spin), (Vec2::new(0.25, 0.0), 0.0));
        assert_near(driven.pose.position.x, 5.25, 1e-3, solver);
    }
}

#[test]
fn interpolation_runs_from_the_previous_pose_to_the_current_one() {
    for layout in Layout::ALL {
        let mut world = world_in(layout, weightless());
        let mut def = moving(6.0, 0.0, block(0.0, 0.0));
        def.spin = 6.0;
        let handle = world.insert(&def).unwrap();
        run(&mut world, 2);
        for alpha in [0.0, 0.25, 1.0] {
            let pose = world.interpolated_pose(handle, alpha).unwrap();
            assert_near(pose.position.x, 0.1 + 0.1 * alpha, 1e-5, layout.name());
            assert_near(
                pose.rotation.angle(),
                0.1 + 0.1 * alpha,
                1e-3,
                layout.name(),
            );
            assert_near(
                pose.rotation.apply(Vec2::new(1.0, 0.0)).length(),
                1.0,
                1e-5,
                alpha,
            );
        }
    }
}

#[test]
fn a_pyramid_of_twenty_rows_stands_under_the_impulse_solver() {
    let mut settings = settings(|settings| settings.solver = IMPULSE);
    settings.sleep = false;
    let mut world = World::new(settings).unwrap();
    world.insert(&floor(400.0)).unwrap();
    let places = (0..20)
        .flat_map(|row| (row..20).map(move |at| (at as f32 - 0.5 * row as f32, 0.5 + row as f32)));
    let boxes: Vec<_> = places
        .map(|(x, y)| (world.insert(&block(x, y)).unwrap(), Vec2::new(x, y)))
        .collect();
    run(&mut world, 600);
    for (handle, start) in boxes {
        assert_near(
            (state(&world, handle).pose.position - start).length(),
            0.0,
            0.3,
            start,
        );
    }
}

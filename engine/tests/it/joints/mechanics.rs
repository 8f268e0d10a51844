//! Forces, periods and speeds.

use std::f32::consts::TAU;

use physlab_engine::{BodyKind, Motor, Spring};

use super::*;

fn restless() -> Settings {
    settings(|settings| settings.sleep = false)
}

#[test]
fn every_kind_carries_the_weight_below_it() {
    let down = Vec2::new(0.0, -3.0);
    for solver in SOLVERS {
        for (kind, limits) in [
            (JointKind::Revolute, None),
            (JointKind::Weld, None),
            (
                JointKind::Prismatic {
                    axis: Vec2::new(2.0, 0.0),
                },
                None,
            ),
            (JointKind::Prismatic { axis: down }, Some((-1.0, 0.0))),
            (
                JointKind::Wheel {
                    axis: Vec2::new(-1.0, 0.0),
                },
                None,
            ),
            (JointKind::Wheel { axis: -down }, Some((0.0, 1.0))),
            (JointKind::Distance { length: 1.0 }, None),
            (JointKind::Rope { length: 1.0 }, None),
        ] {
            let mut world = world_with(solver, restless());
            let [top, low] = [(2.0, -1.0), (3.0, -3.0)]
                .map(|(mass, y)| world.insert(&weighing(mass, ball(0.0, y))).unwrap());
            let mut def = JointDef::new(kind);
            def.limits = limits;
            let gap = if matches!(kind, JointKind::Distance { .. } | JointKind::Rope { .. }) {
                1.0
            } else {
                0.0
            };
            (def.anchor_a, def.anchor_b) = (Vec2::new(0.0, -0.5), Vec2::new(0.0, 1.5 - gap));
            let lower = world.insert_joint(Some(top), low, &def).unwrap();
            let upper = tether(
                &mut world,
                top,
                JointDef::new(JointKind::Distance { length: 1.0 }),
            );
            run(&mut world, 120);
            for (handle, weight) in [(upper, 50.0), (lower, 30.0)] {
                let found = joint(&world, handle);
                assert_near(
                    (found.force - Vec2::new(0.0, weight)).length(),
                    0.0,
                    0.3,
                    (solver, kind),
                );
                assert_near(found.measures.gap, 0.0, 0.002, (solver, kind));
            }
        }
    }
}

#[test]
fn a_weld_or_a_strong_brake_holds_an_arm_level_with_the_torque_of_its_weight() {
    let mut brake = JointDef::new(JointKind::Revolute);
    brake.motor = Some(Motor {
        speed: 0.0,
        max: 6.0,
    });
    for solver in SOLVERS {
        for def in [JointDef::new(JointKind::Weld), brake] {
            let mut world = world_with(solver, restless());
            let arm = world.insert(&link(0.0)).unwrap();
            let handle = join(&mut world, None, arm, Vec2::ZERO, def);
            run(&mut world, 600);
            let found = joint(&world, handle);
            assert_near(found.torque, 5.0, 0.05, (solver, def));
            assert_near(found.measures.angle, 0.0, 0.002, (solver, def));
        }
    }
}

#[test]
fn a_hinged_rod_swings_with_the_period_of_a_physical_pendulum() {
    // The shape's origin is at the hinge, half a metre from its centre of mass.
    let corners =
        [(-0.05, 0.0), (0.05, 0.0), (0.05, -1.0), (-0.05, -1.0)].map(|(x, y)| Vec2::new(x, y));
    let period = TAU * ((1.01 / 12.0 + 0.25) / (10.0 * 0.5f32)).sqrt();
    for solver in SOLVERS {
        let mut world = world_with(solver, restless());
        let mut def = body(Shape::polygon(&corners).unwrap(), 0.0, 0.0);
        def.rotation = physlab_engine::Rotation::from_angle(0.1);
        let rod = world.insert(&def).unwrap();
        let hinge = tether(&mut world, rod, JointDef::new(JointKind::Revolute));
        for _ in 0..300 {
            world.step().unwrap();
            let expected = 0.1 * (TAU * world.steps() as f32 / 60.0 / period).cos();
            assert_near(
                joint(&world, hinge).measures.angle,
                expected,
                0.005,
                (solver, world.steps()),
            );
        }
    }
}

#[test]
fn a_weak_motor_accelerates_by_force_over_mass_from_either_side() {
    let motor = Some(Motor {
        speed: 100.0,
        max: 2.0,
    });
    let axis = Vec2::new(3.0, 4.0);
    // A disc of 4 kg and 0.5 m has an inertia of 0.5.
    for (kind, spin, speed) in [
        (JointKind::Revolute, 4.0, 0.0),
        (JointKind::Wheel { axis }, 4.0, 0.0),
        (JointKind::Prismatic { axis }, 0.0, 0.5),
    ] {
        for (solver, sign) in SOLVERS
            .into_iter()
            .flat_map(|solver| [(solver, 1.0), (solver, -1.0)])
        {
            let mut world = world_with(solver, weightless());
            let post = world
                .insert(&of_kind(BodyKind::Static, ball(0.0, 0.0)))
                .unwrap();
            let disc = world.insert(&weighing(4.0, ball(0.0, 0.0))).unwrap();
            let mut def = JointDef::new(kind);
            def.motor = motor;
            let (a, b) = if sign > 0.0 {
                (post, disc)
            } else {
                (disc, post)
            };
            world.insert_joint(Some(a), b, &def).unwrap();
            run(&mut world, 60);
            let disc = state(&world, disc);
            assert_near(disc.spin, sign * spin, 0.01, (solver, kind));
            assert_near(
                (disc.velocity - axis * (0.2 * sign * speed)).length(),
                0.0,
                0.01,
                (solver, kind),
            );
        }
    }
}

#[test]
fn a_spring_sags_by_gravity_over_its_angular_frequency_squared() {
    let axis = Vec2::new(0.0, -1.0);
    for solver in SOLVERS {
        for (kind, target) in [
            (JointKind::Prismatic { axis }, 1.0),
            (JointKind::Wheel { axis }, 1.0),
            (JointKind::Distance { length: 0.75 }, 0.25),
        ] {
            let mut world = world_with(solver, restless());
            let load = world.insert(&weighing(7.0, ball(0.0, -1.0))).unwrap();
            let mut def = JointDef::new(kind);
            def.spring = Some(Spring {
                hz: 1.0,
                damping: 1.0,
                target,
            });
            let spring = tether(&mut world, load, def);
            run(&mut world, 180);
            let found = joint(&world, spring).measures;
            assert_near(
                found.travel,
                1.0 + 10.0 / (TAU * TAU),
                0.002,
                (solver, kind),
            );
            assert_near(found.gap, 0.0, 1e-4, (solver, kind));
        }
    }
}

#[test]
fn a_bead_on_a_turning_rail_flies_out_as_the_hyperbolic_cosine() {
    for solver in SOLVERS {
        for kind in [
            JointKind::Prismatic {
                axis: Vec2::new(1.0, 0.0),
            },
            JointKind::Wheel {
                axis: Vec2::new(1.0, 0.0),
            },
        ] {
            let mut world = world_with(solver, weightless());
            let [mut rail, mut bead] = [
                of_kind(BodyKind::Kinematic, ball(0.0, 0.0)),
                moving(0.0, 1.0, ball(1.0, 0.0)),
            ];
            (rail.spin, bead.spin) = (1.0, 1.0);
            let [rail, bead] = [rail, bead].map(|def| world.insert(&def).unwrap());
            let slide = world
                .insert_joint(Some(rail), bead, &JointDef::new(kind))
                .unwrap();
            run(&mut world, 120);
            let found = joint(&world, slide).measures;
            assert_near(found.travel, 2.0f32.cosh(), 0.1, (solver, kind));
            assert_near(found.gap, 0.0, 0.001, (solver, kind));
            assert_near(found.angle, 0.0, 0.001, (solver, kind));
        }
    }
}

#[test]
fn a_whirled_chain_holds_together_and_gains_no_energy() {
    for solver in SOLVERS {
        let mut world = world_with(solver, weightless());
        let (links, joints) = chain(&mut world, 4, |_| {});
        for &link in &links {
            world
                .set_velocity(link, Vec2::new(0.0, 6.0 * state(&world, link).center.x))
                .unwrap();
            world.set_spin(link, 6.0).unwrap();
        }
        let before = energy(&world);
        for _ in 0..300 {
            world.step().unwrap();
            assert!(energy(&world) < 1.01 * before, "{solver:?}");
            assert!(
                joints
                    .iter()
                    .all(|&hinge| joint(&world, hinge).measures.gap < 0.03),
                "{solver:?}"
            );
        }
        // Nothing turns it about its pin, so it keeps most of its speed. `Impulse` takes longer strides.
        assert!(
            solver == IMPULSE || energy(&world) > 0.9 * before,
            "{}",
            energy(&world) / before
        );
    }
}

/// Its tension would turn a link further in one substep than the link was out of line, so a warm start
/// that is not exact makes it shake.
#[test]
fn a_taut_chain_of_light_links_hangs_without_shaking() {
    let mut world = world_with(SOFT, restless());
    let mut last = None;
    for index in 0..8u8 {
        let (top, mass) = (-f32::from(index), if index == 7 { 600.0 } else { 1.0 });
        let mut def = weighing(mass, body(Shape::circle(0.4).unwrap(), 0.0, top - 0.5));
        def.spin = 0.1;
        let link = world.insert(&def).unwrap();
        join(
            &mut world,
            last.replace(link),
            link,
            Vec2::new(0.0, top),
            JointDef::new(JointKind::Revolute),
        );
    }
    for _ in 0..600 {
        world.step().unwrap();
        assert!(
            world
                .handles()
                .all(|link| state(&world, link).spin.abs() < 1.0),
            "{}",
            world.steps()
        );
    }
}

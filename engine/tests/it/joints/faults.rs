//! Faults that other engines have had.

use std::f32::consts::PI;

use physlab_engine::{BodyKind, Motor, Pose, Rotation, Spring};

use super::*;
use crate::support::ledger::touching;

#[test]
fn a_spring_settles_on_any_target() {
    for solver in SOLVERS {
        for target in [0.75 * PI, -0.75 * PI, 0.25 * PI, 3.1] {
            let mut world = world_with(solver, weightless());
            let spring = Spring {
                hz: 4.0,
                damping: 1.5,
                target,
            };
            let (links, joints) = chain(&mut world, 1, |def| def.spring = Some(spring));
            run(&mut world, 180);
            assert_near(
                joint(&world, joints[0]).measures.angle,
                target,
                0.02,
                solver,
            );
            assert_near(state(&world, links[0]).spin, 0.0, 0.05, solver);
        }
    }
}

#[test]
fn a_rope_is_not_overrun() {
    for solver in SOLVERS {
        for velocity in [Vec2::new(0.0, -40.0), Vec2::new(12.0, -12.0), Vec2::ZERO] {
            let mut world = world_with(solver, Settings::default());
            let ball = world
                .insert(&moving(velocity.x, velocity.y, ball(0.0, -1.0)))
                .unwrap();
            tether(
                &mut world,
                ball,
                JointDef::new(JointKind::Rope { length: 4.0 }),
            );
            let farthest = (0..120).map(|_| {
                world.step().unwrap();
                state(&world, ball).center.length()
            });
            assert_near(
                farthest.max_by(f32::total_cmp).unwrap(),
                4.0,
                0.01,
                (solver, velocity),
            );
        }
    }
}

#[test]
fn a_bent_pole_of_locked_hinges_straightens_quickly() {
    // It sways first, and longer under `Impulse`, whose steps are longer.
    for (solver, steps) in [(SOFT, 60), (IMPULSE, 150)] {
        let mut world = world_with(solver, weightless());
        let (links, joints) = chain(&mut world, 3, |def| def.limits = Some((0.0, 0.0)));
        let mut end = Vec2::ZERO;
        for (&link, index) in links.iter().zip(1u8..) {
            let rotation = Rotation::from_angle(0.2 * f32::from(index));
            let half = rotation.apply(Vec2::new(0.5, 0.0));
            world
                .set_pose(
                    link,
                    Pose {
                        position: end + half,
                        rotation,
                    },
                )
                .unwrap();
            end = end + half + half;
        }
        run(&mut world, steps);
        for _ in 0..60 {
            world.step().unwrap();
            for &hinge in &joints {
                assert_near(
                    joint(&world, hinge).measures.angle,
                    0.0,
                    0.01,
                    (solver, world.steps()),
                );
            }
        }
    }
}

#[test]
fn a_limit_adds_no_energy_and_no_angular_momentum() {
    let momentum = |world: &World| -> f32 {
        let bodies = world.handles().map(|handle| state(world, handle));
        bodies
            .map(|body| body.inertia * body.spin + body.mass * body.center.cross(body.velocity))
            .sum()
    };
    for solver in SOLVERS {
        let mut world = world_with(solver, weightless());
        let mut second = moving(0.0, 2.0, link(0.0));
        second.spin = 4.0;
        let [a, b] = [link(-1.0), second].map(|def| world.insert(&def).unwrap());
        let mut def = JointDef::new(JointKind::Revolute);
        def.limits = Some((-0.5, 0.5));
        let hinge = join(&mut world, Some(a), b, Vec2::ZERO, def);
        let (energy_before, momentum_before, mut angles) =
            (energy(&world), momentum(&world), Vec::new());
        for _ in 0..600 {
            world.step().unwrap();
            assert!(energy(&world) < 1.01 * energy_before, "{solver:?}");
            angles.push(joint(&world, hinge).measures.angle);
        }
        assert_near(
            angles.into_iter().max_by(f32::total_cmp).unwrap(),
            0.5,
            0.01,
            solver,
        );
        // `Impulse` corrects positions but not velocities, which loses a little in each step.
        let kept = momentum(&world) / momentum_before;
        assert!(
            kept < 1.001 && (kept > 0.98 || solver == IMPULSE),
            "{solver:?}: {kept}"
        );
    }
}

#[test]
fn bodies_meet_again_when_their_joint_goes_or_lets_them() {
    for broadphase in BROAD_PHASES {
        for removed in [true, false] {
            let mut world =
                World::new(settings(|settings| settings.broadphase = broadphase)).unwrap();
            let [ground, cube] =
                [floor(10.0), block(0.0, 0.5)].map(|def| world.insert(&def).unwrap());
            run(&mut world, 2);
            assert_eq!(touching(&world).len(), 1);
            let weld = JointDef::new(JointKind::Weld);
            let welds =
                [0.0, 0.3].map(|x| join(&mut world, Some(ground), cube, Vec2::new(x, 0.0), weld));
            run(&mut world, 60);
            assert!(touching(&world).is_empty() && world.awake_count() == 0);

            world.remove_joint(welds[0]).unwrap();
            run(&mut world, 2);
            assert!(
                touching(&world).is_empty(),
                "the other joint still keeps them apart"
            );
            let mut def = joint(&world, welds[1]).def;
            def.collide = true;
            if removed {
                world.remove_joint(welds[1])
            } else {
                world.set_joint(welds[1], &def)
            }
            .unwrap();
            run(&mut world, 30);
            assert_eq!(touching(&world).len(), 1, "{broadphase:?}");
            assert_near(state(&world, cube).center.y, 0.5, 0.01, broadphase);
        }
    }
}

#[test]
fn a_limit_holds_near_half_a_turn_and_beyond() {
    for solver in SOLVERS {
        for (limits, speed, stop) in [
            ((-3.13, 3.13), 40.0, 3.13),
            ((-PI, PI), -40.0, -PI),
            ((-0.1, 4.0), 8.0, 4.0),
            ((-20.0, 20.0), -30.0, -20.0),
        ] {
            let mut world = world_with(solver, weightless());
            let wheel = world.insert(&weighing(1.0, ball(0.0, 0.0))).unwrap();
            let mut def = JointDef::new(JointKind::Revolute);
            (def.limits, def.motor) = (Some(limits), Some(Motor { speed, max: 100.0 }));
            tether(&mut world, wheel, def);
            let mut turned = 0.0;
            for _ in 0..120 {
                world.step().unwrap();
                let body = state(&world, wheel);
                let [from, to] = [body.previous_pose, body.pose]
                    .map(|pose| pose.rotation.apply(Vec2::new(1.0, 0.0)));
                turned += Rotation {
                    cos: from.dot(to),
                    sin: from.cross(to),
                }
                .angle();
            }
            assert_near(turned, stop, 0.02, (solver, limits));
        }
    }
}

#[test]
fn a_closed_loop_and_joints_that_contradict_each_other_stay_finite() {
    for solver in SOLVERS {
        let mut world = world_with(solver, Settings::default());
        let (links, _) = chain(&mut world, 4, |_| {});
        // The chain is 4 m long, and its end is also held 1 m beyond its reach.
        let mut far = JointDef::new(JointKind::Revolute);
        (far.anchor_a, far.anchor_b) = (Vec2::new(5.0, 0.0), Vec2::new(0.5, 0.0));
        tether(&mut world, links[3], far);
        world
            .insert_joint(Some(links[0]), links[3], &JointDef::new(JointKind::Weld))
            .unwrap();
        tether(
            &mut world,
            links[1],
            JointDef::new(JointKind::Distance { length: 0.0 }),
        );
        let mut motor = JointDef::new(JointKind::Wheel {
            axis: Vec2::new(0.0, 1.0),
        });
        motor.motor = Some(Motor {
            speed: 3.0,
            max: 1e30,
        });
        tether(&mut world, links[2], motor);
        run(&mut world, 1200);
        for link in links {
            assert!(state(&world, link).center.length() < 10.0, "{solver:?}");
        }
    }
}

/// The hub is so light that iteration spins it by more than a substep can follow, and its joints start cold.
#[test]
fn a_fast_rotor_with_hinged_blades_gains_no_energy() {
    for (blades, spin) in [(4u8, 80.0), (8, 60.0), (24, 60.0)] {
        let mut world = World::new(weightless()).unwrap();
        let mut hub = weighing(0.1, body(Shape::circle(0.1).unwrap(), 0.0, 0.0));
        (hub.spin, hub.filter.mask) = (spin, 0);
        let axle = world.insert(&hub).unwrap();
        tether(&mut world, axle, JointDef::new(JointKind::Revolute));
        for index in 0..blades {
            let rotation = Rotation::from_angle(2.0 * PI * f32::from(index) / f32::from(blades));
            let blade = BodyDef {
                shape: Shape::rectangle(2.0, 0.1).unwrap(),
                position: rotation.apply(Vec2::new(1.1, 0.0)),
                rotation,
                velocity: rotation.apply(Vec2::new(0.0, 1.1 * spin)),
                ..weighing(2.0, hub)
            };
            let (blade, root) = (
                world.insert(&blade).unwrap(),
                rotation.apply(Vec2::new(0.1, 0.0)),
            );
            join(
                &mut world,
                Some(axle),
                blade,
                root,
                JointDef::new(JointKind::Revolute),
            );
        }
        let start = energy(&world);
        for step in 0..120 {
            world.step().unwrap();
            assert!(
                energy(&world) < 1.01 * start,
                "{blades} blades, step {step}"
            );
        }
    }
}

#[test]
fn a_load_on_short_ropes_swings_no_higher_for_being_carried_along() {
    for speed in [0.0, -10.0, -30.0, 30.0] {
        let mut world = World::new(Settings::default()).unwrap();
        let bead = |x, kilograms| {
            let mut def = moving(
                speed,
                0.0,
                weighing(kilograms, body(Shape::circle(0.02).unwrap(), x, 0.0)),
            );
            def.filter.mask = 0;
            def
        };
        let carrier = BodyDef {
            kind: BodyKind::Kinematic,
            ..bead(0.0, 1.0)
        };
        let beads = [carrier, bead(0.05, 1.0), bead(0.1, 1.0), bead(0.15, 1000.0)]
            .map(|def| world.insert(&def).unwrap());
        for ends in beads.windows(2) {
            let rope = JointDef::new(JointKind::Rope { length: 0.05 });
            world.insert_joint(Some(ends[0]), ends[1], &rope).unwrap();
        }
        for _ in 0..200 {
            world.step().unwrap();
            assert!(state(&world, beads[3]).center.y < 0.005, "at {speed} m/s");
        }
    }
}

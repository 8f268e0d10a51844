//! Targets, joints that break, and joints that only keep bodies apart.

use physlab_engine::{JointError, Spring};

use super::*;

#[test]
fn a_target_is_a_spring_in_every_direction() {
    for solver in SOLVERS {
        let mut world = world_with(solver, Settings::default());
        let ball = world
            .insert(&weighing(7.0, moving(3.0, 0.0, ball(0.0, 0.0))))
            .unwrap();
        let mut def = JointDef::new(JointKind::Target { max: 1e4 });
        def.spring = Some(Spring {
            hz: 1.0,
            damping: 1.0,
            target: 0.0,
        });
        let hand = tether(&mut world, ball, def);
        world.set_joint_target(hand, Vec2::new(2.0, 1.0)).unwrap();
        for _ in 0..240 {
            world.set_awake(ball, true).unwrap();
            world.step().unwrap();
        }
        let (center, sag) = (
            state(&world, ball).center,
            10.0 / std::f32::consts::TAU.powi(2),
        );
        assert_near(
            (center - Vec2::new(2.0, 1.0 - sag)).length(),
            0.0,
            0.002,
            solver,
        );
        assert_near(joint(&world, hand).force.y, 70.0, 0.1, solver);
    }
}

#[test]
fn a_target_pulls_with_no_more_than_its_limit() {
    // With the load, the structure is solved exactly.
    for (solver, load) in [(SOFT, 1.0), (IMPULSE, 1.0), (SOFT, 999.0)] {
        let mut world = world_with(solver, weightless());
        let [grip, rest] =
            [1.0, load].map(|mass| world.insert(&weighing(mass, ball(0.0, 0.0))).unwrap());
        join(
            &mut world,
            Some(grip),
            rest,
            Vec2::ZERO,
            JointDef::new(JointKind::Weld),
        );
        let hand = tether(
            &mut world,
            grip,
            JointDef::new(JointKind::Target {
                max: 5.0 * (1.0 + load),
            }),
        );
        world
            .set_joint_target(hand, Vec2::new(300.0, -400.0))
            .unwrap();
        run(&mut world, 60);
        let velocity = state(&world, rest).velocity;
        assert_near(
            (velocity - Vec2::new(3.0, -4.0)).length(),
            0.0,
            0.05,
            (solver, load),
        );
    }
}

#[test]
fn a_weld_breaks_under_more_than_its_force_or_its_torque() {
    // A link of 1 kg bears 10 N, and 5 N·m about its end.
    let never = f32::INFINITY;
    for (force, torque, breaks) in [(12.0, 6.0, false), (8.0, never, true), (never, 4.0, true)] {
        let mut world = world_with(SOFT, Settings::default());
        let link = world.insert(&link(0.0)).unwrap();
        let mut def = JointDef::new(JointKind::Weld);
        (def.break_force, def.break_torque) = (force, torque);
        let weld = join(&mut world, None, link, Vec2::ZERO, def);
        let broken: Vec<_> = (0..30)
            .flat_map(|_| {
                world.step().unwrap();
                world.broken_joints().to_vec()
            })
            .collect();
        assert_eq!(
            (broken.len(), world.contains_joint(weld)),
            (usize::from(breaks), !breaks)
        );
        assert_eq!(state(&world, link).center.y < -1.0, breaks);
        for it in broken {
            assert_eq!((it.joint, it.a, it.b), (weld, None, link));
            assert!(it.force.length() > force || it.torque > torque);
        }
    }
}

#[test]
fn bodies_that_are_kept_apart_move_as_if_each_were_alone() {
    let start = |apart: bool| {
        let mut world = world_with(SOFT, Settings::default());
        world.insert(&floor(200.0)).unwrap();
        let gun = world.insert(&block(0.0, 0.5)).unwrap();
        let mut shot = moving(30.0, 0.0, ball(-2.0, 0.5));
        (shot.bullet, shot.filter.layer) = (true, 2);
        let shot = world.insert(&shot).unwrap();
        if apart {
            world
                .insert_joint(Some(gun), shot, &JointDef::new(JointKind::Apart))
                .unwrap();
        } else {
            world
                .set_filter(gun, physlab_engine::Filter { layer: 1, mask: 1 })
                .unwrap();
        }
        run(&mut world, 90);
        [gun, shot].map(|body| (state(&world, body).center, state(&world, body).awake))
    };
    assert_eq!(start(true), start(false));
    assert_eq!(start(true).map(|it| it.1), [false, true]);
}

#[test]
fn bad_limits_of_force_are_refused() {
    let target = |max| JointDef::new(JointKind::Target { max });
    let defs = [
        target(-1.0),
        target(f32::NAN),
        JointDef {
            spring: None,
            ..target(1.0)
        },
        JointDef {
            break_force: -1.0,
            ..target(1.0)
        },
        JointDef {
            break_torque: f32::NAN,
            ..target(1.0)
        },
    ];
    use JointError::{NotFinite, OutOfRange, Unsupported};
    assert_eq!(
        defs.map(|def| def.validate()),
        [OutOfRange, NotFinite, Unsupported, OutOfRange, NotFinite].map(Err)
    );
}

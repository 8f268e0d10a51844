//! Making, refusing, removing and sleeping.

use physlab_engine::{
    BodyKind, Capacity, JointCapacity, JointError, Limits, Motor, Rotation, Spring,
};

use super::*;
use crate::support::heap::{allocations, alone};

#[test]
fn a_bad_joint_is_refused_and_changes_nothing() {
    use JointError::*;
    let changed = |kind, change: fn(&mut JointDef)| {
        let mut def = JointDef::new(kind);
        change(&mut def);
        def
    };
    const SPRING: Spring = Spring {
        hz: 1.0,
        damping: 0.0,
        target: 0.0,
    };
    let (hinge, rod) = (JointKind::Revolute, JointKind::Distance { length: 1.0 });
    let mut world = World::new(Settings::default()).unwrap();
    let [a, b, gone] = [0.0, 2.0, 4.0].map(|x| world.insert(&ball(x, 0.0)).unwrap());
    world.remove(gone).unwrap();
    let good = JointDef::new(hinge);
    let handle = world.insert_joint(Some(a), b, &good).unwrap();
    for (def, error) in [
        (
            JointDef::new(JointKind::Wheel { axis: Vec2::ZERO }),
            ZeroAxis,
        ),
        (JointDef::new(JointKind::Rope { length: -1.0 }), OutOfRange),
        (
            JointDef::new(JointKind::Rope {
                length: f32::INFINITY,
            }),
            NotFinite,
        ),
        (changed(hinge, |def| def.anchor_b.y = f32::NAN), NotFinite),
        (
            changed(hinge, |def| def.limits = Some((1.0, -1.0))),
            LimitOrder,
        ),
        (
            changed(hinge, |def| def.reference = Rotation { cos: 0.0, sin: 0.0 }),
            OutOfRange,
        ),
        (
            changed(hinge, |def| {
                def.motor = Some(Motor {
                    speed: 1.0,
                    max: -1.0,
                })
            }),
            OutOfRange,
        ),
        (
            changed(hinge, |def| {
                def.spring = Some(Spring { hz: -1.0, ..SPRING })
            }),
            OutOfRange,
        ),
        (
            changed(rod, |def| def.limits = Some((0.0, 1.0))),
            Unsupported,
        ),
        (
            changed(JointKind::Weld, |def| def.spring = Some(SPRING)),
            Unsupported,
        ),
    ] {
        assert_eq!(world.insert_joint(Some(a), b, &def), Err(error));
        assert_eq!(world.set_joint(handle, &def), Err(error));
    }
    assert_eq!(world.insert_joint(Some(b), b, &good), Err(SameBody));
    assert_eq!(world.insert_joint(Some(gone), b, &good), Err(StaleBody));
    assert_eq!(world.insert_joint(None, gone, &good), Err(StaleBody));
    assert_eq!((world.joint_count(), joint(&world, handle).def), (1, good));
}

#[test]
fn a_joint_goes_with_either_body_and_its_handle_never_resolves_again() {
    let mut world = World::new(Settings::default()).unwrap();
    let (links, joints) = chain(&mut world, 4, |_| {});
    world.remove(links[1]).unwrap();
    assert!(world.joints().eq([joints[0], joints[3]]));
    let (_, later) = chain(&mut world, 2, |_| {});
    assert!(
        later.iter().all(|joint| joint.to_bits() >> 32 < 4),
        "slots are reused"
    );
    for dead in [joints[1], joints[2], JointHandle::from_bits(u64::MAX)] {
        assert!(!world.contains_joint(dead) && world.joint(dead).is_none());
        assert_eq!(world.set_joint_motor(dead, None), Err(JointError::Stale));
        assert_eq!(world.remove_joint(dead), Err(JointError::Stale));
    }
    world.clear();
    assert_eq!(world.joint_count(), 0);
}

#[test]
fn joined_bodies_sleep_and_wake_together() {
    let mut world = World::new(weightless()).unwrap();
    let (links, joints) = chain(&mut world, 3, |_| {});
    let wakers: [&dyn Fn(&mut World); 4] = [
        &|world| world.set_spin(links[2], 0.0).unwrap(),
        &|world| {
            world
                .set_joint_limits(joints[0], Some((-1.0, 1.0)))
                .unwrap()
        },
        &|world| {
            world
                .set_joint_motor(
                    joints[1],
                    Some(Motor {
                        speed: 0.0,
                        max: 1.0,
                    }),
                )
                .unwrap()
        },
        &|world| world.remove_joint(joints[1]).unwrap(),
    ];
    for wake in wakers {
        run(&mut world, 48);
        assert_eq!(world.awake_count(), 0);
        wake(&mut world);
        assert_eq!(world.awake_count(), 3);
    }
}

#[test]
fn setting_a_joint_to_what_it_is_wakes_nothing() {
    let mut world = World::new(weightless()).unwrap();
    let (limits, motor) = (
        Some((-1.0, 1.0)),
        Some(Motor {
            speed: 0.0,
            max: 1.0,
        }),
    );
    let (_, joints) = chain(&mut world, 2, |def| {
        (def.limits, def.motor) = (limits, motor)
    });
    for _ in 0..48 {
        world.set_joint_limits(joints[0], limits).unwrap();
        world.set_joint_motor(joints[0], motor).unwrap();
        world.set_joint_spring(joints[1], None).unwrap();
        world.step().unwrap();
    }
    assert_eq!(world.awake_count(), 0);
}

#[test]
fn a_new_joint_wakes_sleepers_only_if_it_would_move_them() {
    let mut world = World::new(weightless()).unwrap();
    let [a, b] = [0.0, 3.0].map(|x| world.insert(&ball(x, 0.0)).unwrap());
    run(&mut world, 48);
    for (length, awake) in [(3.0, 0), (2.0, 2)] {
        world
            .insert_joint(Some(a), b, &JointDef::new(JointKind::Rope { length }))
            .unwrap();
        assert_eq!(world.awake_count(), awake);
    }
}

#[test]
fn a_slow_motor_keeps_its_body_awake_until_it_stalls() {
    let mut world = World::new(weightless()).unwrap();
    let motor = Some(Motor {
        speed: 0.01,
        max: 1.0,
    });
    let (_, joints) = chain(&mut world, 1, |def| {
        (def.motor, def.limits) = (motor, Some((-1.0, 0.03)))
    });
    run(&mut world, 120);
    assert_near(
        joint(&world, joints[0]).measures.angle,
        0.02,
        0.001,
        "angle",
    );
    run(&mut world, 120);
    assert_eq!(world.awake_count(), 0);
}

#[test]
fn a_kinematic_body_wakes_and_tows_what_is_joined_to_it() {
    let mut world = World::new(weightless()).unwrap();
    let tug = world
        .insert(&of_kind(BodyKind::Kinematic, ball(0.0, 0.0)))
        .unwrap();
    let barge = world.insert(&ball(-3.0, 0.0)).unwrap();
    let idle = tether(&mut world, tug, JointDef::new(JointKind::Weld));
    world
        .insert_joint(
            Some(tug),
            barge,
            &JointDef::new(JointKind::Rope { length: 3.0 }),
        )
        .unwrap();
    run(&mut world, 48);
    assert_eq!(world.awake_count(), 0);
    world.set_velocity(tug, Vec2::new(0.02, 0.0)).unwrap();
    run(&mut world, 300);
    assert_near(state(&world, barge).center.x, -2.9, 0.002, "towed");
    assert_eq!(joint(&world, idle).force, Vec2::ZERO);
}

#[test]
fn a_fixed_world_refuses_a_joint_beyond_its_pool_and_never_grows() {
    let mut limits = Limits::new(8);
    let world_of = |limits| {
        World::new(settings(|settings| {
            settings.capacity = Capacity::Fixed(limits)
        }))
        .unwrap()
    };
    let weld = JointDef::new(JointKind::Weld);
    let mut without = world_of(limits);
    let body = without.insert(&ball(0.0, 0.0)).unwrap();
    assert_eq!(
        without.insert_joint(None, body, &weld),
        Err(JointError::Full)
    );

    limits.joints = JointCapacity::new(6);
    let mut world = world_of(limits);
    let memory = world.memory();
    assert!(memory > without.memory());
    let (links, joints) = chain(&mut world, 6, |_| {});
    assert_eq!(
        world.insert_joint(None, links[3], &weld),
        Err(JointError::Full)
    );
    world.remove_joint(joints[5]).unwrap();
    world.insert_joint(None, links[3], &weld).unwrap();
    world.set_joint(joints[0], &weld).unwrap();
    run(&mut world, 10);
    assert_eq!(world.memory(), memory);
}

#[test]
fn a_fixed_world_makes_solves_and_removes_joints_without_allocating() {
    alone(|| {
        let mut limits = Limits::new(31);
        limits.joints = JointCapacity::new(30);
        let mut world = World::new(settings(|settings| {
            settings.capacity = Capacity::Fixed(limits)
        }))
        .unwrap();
        let [hub, spokes @ ..]: [Handle; 31] =
            std::array::from_fn(|x| world.insert(&ball(2.0 * x as f32, 0.0)).unwrap());
        let kinds = [
            JointKind::Revolute,
            JointKind::Weld,
            JointKind::Rope { length: 1.0 },
        ];
        let count = allocations(|| {
            for (spoke, kind) in spokes.into_iter().zip(kinds.into_iter().cycle()) {
                join(
                    &mut world,
                    Some(hub),
                    spoke,
                    Vec2::ZERO,
                    JointDef::new(kind),
                );
                world.step().unwrap();
            }
            world.remove(hub).unwrap();
            world.step().unwrap();
        });
        assert_eq!((count, world.joint_count()), (0, 0));
    });
}

#[test]
fn a_body_keeps_its_joints_when_its_kind_changes() {
    let mut world = World::new(Settings::default()).unwrap();
    let (links, joints) = chain(&mut world, 3, |_| {});
    for kind in [BodyKind::Static, BodyKind::Dynamic, BodyKind::Kinematic] {
        world.set_kind(links[1], kind, Mass::Total(2.0)).unwrap();
        world.set_velocity(links[1], Vec2::ZERO).unwrap();
        world.set_spin(links[1], 0.0).unwrap();
        let before = state(&world, links[1]).center;
        run(&mut world, 30);
        let moved = (state(&world, links[1]).center - before).length();
        assert_eq!(moved > 0.1, kind == BodyKind::Dynamic, "{kind:?}");
        for &hinge in &joints {
            assert_near(joint(&world, hinge).measures.gap, 0.0, 0.01, kind);
        }
    }
}

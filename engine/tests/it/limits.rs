//! Bad values and full pools are errors that say so, and that harm nothing.

use physlab_engine::{
    BodyDef, BodyError, BodyKind, BroadPhase, Layout, Mass, Platform, Pose, Rotation, Settings,
    Shape, ShapeError, Solver, StepError, Vec2, World,
};

use crate::support::digest::digest;
use crate::support::heap::{alone, peak};
use crate::support::ledger::Ledger;
use crate::support::scene::*;

const NOT_FINITE: [f32; 3] = [f32::NAN, f32::INFINITY, f32::NEG_INFINITY];

#[test]
fn a_body_with_any_non_finite_field_is_refused() {
    let fields: [fn(&mut BodyDef, f32); 13] = [
        |def, bad| def.position.x = bad,
        |def, bad| def.position.y = bad,
        |def, bad| def.rotation.cos = bad,
        |def, bad| def.rotation.sin = bad,
        |def, bad| def.velocity.x = bad,
        |def, bad| def.velocity.y = bad,
        |def, bad| def.spin = bad,
        |def, bad| def.mass = Mass::Density(bad),
        |def, bad| def.mass = Mass::Total(bad),
        |def, bad| def.friction = bad,
        |def, bad| def.restitution = bad,
        |def, bad| def.linear_damping = bad,
        |def, bad| def.angular_damping = bad,
    ];
    let mut world = World::new(Settings::default()).unwrap();
    for (field, spoil) in fields.into_iter().enumerate() {
        for bad in NOT_FINITE {
            let mut def = block(0.0, 0.0);
            spoil(&mut def, bad);
            assert_eq!(
                world.insert(&def),
                Err(BodyError::NotFinite),
                "field {field}: {bad}"
            );
        }
    }
    assert_eq!(world.len(), 0);
}

#[test]
fn a_body_that_physics_cannot_move_is_refused() {
    let changes: [fn(&mut BodyDef); 9] = [
        |def| def.mass = Mass::Density(0.0),
        |def| def.mass = Mass::Total(-1.0),
        |def| def.mass = Mass::Total(1e-44),
        |def| def.friction = -0.1,
        |def| def.restitution = -0.1,
        |def| def.linear_damping = -1.0,
        |def| def.rotation = Rotation { cos: 0.0, sin: 0.0 },
        |def| def.shape = Shape::segment(Vec2::ZERO, Vec2::new(1.0, 0.0)).unwrap(),
        |def| (def.shape, def.mass) = (Shape::circle(100.0).unwrap(), Mass::Density(1e38)),
    ];
    let mut world = World::new(Settings::default()).unwrap();
    for (index, change) in changes.into_iter().enumerate() {
        let mut def = block(0.0, 0.0);
        change(&mut def);
        assert!(
            def.validate().is_err() && world.insert(&def).is_err(),
            "change {index}"
        );
    }
}

#[test]
fn a_non_finite_change_is_refused_whole() {
    for kind in [BodyKind::Dynamic, BodyKind::Kinematic, BodyKind::Static] {
        let [mut world, mut untouched] = [(); 2].map(|()| World::new(Settings::default()).unwrap());
        let handle = world.insert(&of_kind(kind, block(0.0, 0.0))).unwrap();
        untouched.insert(&of_kind(kind, block(0.0, 0.0))).unwrap();
        for bad in NOT_FINITE {
            let (good, spoilt) = (Vec2::new(1.0, 1.0), Vec2::new(1.0, bad));
            let results = [
                world.set_pose(
                    handle,
                    Pose {
                        position: spoilt,
                        rotation: Rotation::IDENTITY,
                    },
                ),
                world.set_pose(
                    handle,
                    Pose {
                        position: good,
                        rotation: Rotation { cos: bad, sin: 0.0 },
                    },
                ),
                world.set_velocity(handle, spoilt),
                world.set_spin(handle, bad),
                world.set_mass(handle, bad),
                world.apply_force(handle, spoilt, 1.0),
                world.apply_force(handle, good, bad),
                world.apply_impulse(handle, spoilt, 1.0),
                world.apply_impulse(handle, good, bad),
            ];
            assert_eq!(results, [Err(BodyError::NotFinite); 9], "{kind:?} {bad}");
        }
        run(&mut world, 2);
        run(&mut untouched, 2);
        assert_eq!(digest(&world), digest(&untouched));
    }
}

#[test]
fn bad_shapes_are_refused_with_their_cause() {
    let polygon = |points: &[(f32, f32)]| {
        Shape::polygon(
            &points
                .iter()
                .map(|&(x, y)| Vec2::new(x, y))
                .collect::<Vec<_>>(),
        )
    };
    let star = [
        (0.0, 1.0),
        (0.59, -0.81),
        (-0.95, 0.31),
        (0.95, 0.31),
        (-0.59, -0.81),
    ];
    let nine: Vec<_> = (0..9).map(|at| (at as f32, (at * at) as f32)).collect();
    let cases = [
        (Shape::circle(f32::NAN), ShapeError::NotFinite),
        (Shape::circle(0.0), ShapeError::NotPositive),
        (Shape::rectangle(1.0, f32::INFINITY), ShapeError::NotFinite),
        (Shape::rectangle(-1.0, -1.0), ShapeError::NotPositive),
        (polygon(&[(0.0, 0.0), (1.0, 0.0)]), ShapeError::VertexCount),
        (polygon(&nine), ShapeError::VertexCount),
        (
            polygon(&[(0.0, 0.0), (1.0, 1.0), (2.0, 2.0)]),
            ShapeError::NoArea,
        ),
        (
            polygon(&[(0.0, 0.0), (2.0, 0.0), (0.5, 0.5), (0.0, 2.0)]),
            ShapeError::NotConvex,
        ),
        (polygon(&star), ShapeError::NotConvex),
    ];
    for (index, (shape, cause)) in cases.into_iter().enumerate() {
        assert_eq!(shape, Err(cause), "case {index}");
    }
    assert!(Shape::segment(Vec2::ZERO, Vec2::ZERO).is_err());
}

#[test]
fn bad_settings_are_refused() {
    let changes: [fn(&mut Settings); 8] = [
        |settings| settings.gravity.y = f32::NAN,
        |settings| settings.hz = 0.0,
        |settings| settings.hz = f32::INFINITY,
        |settings| settings.contact_margin = -0.1,
        |settings| settings.contact_margin = f32::NAN,
        |settings| settings.bounce_threshold = f32::NAN,
        |settings| settings.solver = Solver::Soft { substeps: 0 },
        |settings| {
            settings.solver = Solver::Impulse {
                velocity_iterations: 0,
                position_iterations: 3,
            }
        },
    ];
    for (index, change) in changes.into_iter().enumerate() {
        assert!(World::new(settings(change)).is_err(), "change {index}");
    }
}

#[test]
fn an_overflow_in_a_step_is_reported_with_its_body_and_step() {
    for (layout, simd) in Layout::ALL
        .into_iter()
        .flat_map(|l| widths().map(move |s| (l, s)))
    {
        for (broadphase, solver) in [
            (BroadPhase::Tree, SOFT),
            (BroadPhase::Rebuild, IMPULSE),
            (BroadPhase::Off, SOFT),
        ] {
            for (force, torque) in [(3e38, 0.0), (0.0, 3e38)] {
                let mut settings = settings(|settings| settings.broadphase = broadphase);
                settings.solver = solver;
                let mut world = World::with_platform(settings, platform(layout, simd, 1)).unwrap();
                let handles: Vec<_> = (0..21)
                    .map(|x| world.insert(&ball(3.0 * x as f32, 0.0)).unwrap())
                    .collect();
                run(&mut world, 4);
                world.set_mass(handles[13], 1e-6).unwrap();
                world
                    .apply_force(handles[13], Vec2::new(force, 0.0), torque)
                    .unwrap();
                let expected = StepError::NotFinite {
                    body: handles[13],
                    step: 5,
                };
                assert_eq!(
                    world.step().err(),
                    Some(expected),
                    "{} {simd:?} {broadphase:?}",
                    layout.name()
                );

                // Without the culprit the world goes on.
                world.remove(handles[13]).unwrap();
                run(&mut world, 3);
            }
        }
    }
}

#[test]
fn bodies_absurdly_far_away_do_not_disturb_the_rest() {
    for broadphase in BROAD_PHASES {
        let mut world = World::new(settings(|settings| settings.broadphase = broadphase)).unwrap();
        world.insert(&floor(10.0)).unwrap();
        let resting = world.insert(&block(0.0, 0.5)).unwrap();
        for (x, y) in [(1e9, 0.0), (-1e18, 1e18), (1e30, -1e30)] {
            world.insert(&moving(x, y, ball(x, y))).unwrap();
        }
        run(&mut world, 60);
        assert_near(
            state(&world, resting).pose.position.y,
            0.5,
            0.01,
            broadphase,
        );
    }
}

#[test]
fn a_hundred_thousand_bodies_at_one_point_stop_the_step_before_the_memory_is_taken() {
    alone(|| {
        for (broadphase, threads) in BROAD_PHASES.into_iter().zip([1, 1, 2]) {
            let mut platform = Platform::new(Layout::SOA);
            platform.threads = threads;
            let settings = settings(|settings| settings.broadphase = broadphase);
            let mut world = World::with_platform(settings, platform).unwrap();
            for _ in 0..100_000 {
                world.insert(&ball(0.0, 0.0)).unwrap();
            }
            // Their 5,000 million pairs would take 40 GB at 8 bytes each.
            let bytes = peak(|| assert_eq!(world.step().err(), Some(StepError::TooCrowded)));
            assert!(bytes < 1 << 30, "{broadphase:?} took {bytes} bytes");
            world.clear();
            add_heap(&mut world, 10, 1);
            run(&mut world, 5);
        }
    });
}

#[test]
fn a_full_pool_refuses_a_body_of_any_kind_until_one_is_removed() {
    for layout in Layout::ALL {
        let mut world = world_in(
            layout,
            settings(|settings| settings.capacity = fixed(5, 20)),
        );
        let mut handles = add_heap(&mut world, 4, 1);
        for kind in [BodyKind::Static, BodyKind::Dynamic, BodyKind::Kinematic].repeat(9) {
            let late = of_kind(kind, ball(20.0, 0.0));
            assert_eq!(world.insert(&late), Err(BodyError::Full));
            world.remove(handles.remove(0)).unwrap();
            handles.push(world.insert(&late).unwrap());
            assert_eq!(world.len(), 5);
        }
    }
}

#[test]
fn a_refused_contact_is_counted_and_tried_again() {
    for broadphase in BROAD_PHASES {
        let mut settings = weightless();
        (settings.capacity, settings.broadphase) = (fixed(8, 4), broadphase);
        let mut world = World::new(settings).unwrap();
        let ground = world.insert(&floor(40.0)).unwrap();
        for x in 0..6 {
            world.insert(&block(2.0 * x as f32, 0.5)).unwrap();
        }
        let mut ledger = Ledger::default();
        for _ in 0..3 {
            assert_eq!(world.step().unwrap().refused_contacts, 2, "{broadphase:?}");
            ledger.record(&world);
        }
        for (a, b) in ledger.touches.iter().take(2) {
            world.remove(if *a == ground { *b } else { *a }).unwrap();
        }
        assert_eq!(world.step().unwrap().refused_contacts, 0);
        ledger.record(&world);
        assert_eq!(ledger.touches.len(), 4);
    }
}

#[test]
fn a_pool_with_room_for_exactly_the_touching_pairs_refuses_none() {
    // The bounds of diagonal neighbours overlap too, but those balls are 0.41 m apart.
    let mut settings = weightless();
    settings.capacity = fixed(25, 40);
    let mut world = World::new(settings).unwrap();
    for index in 0..25 {
        world
            .insert(&ball((index % 5) as f32, (index / 5) as f32))
            .unwrap();
    }
    assert_eq!(world.step().unwrap().refused_contacts, 0);
    assert_eq!(world.contact_count(), 40);
}

#[test]
fn room_that_no_machine_has_is_an_error() {
    let mut world = World::new(Settings::default()).unwrap();
    assert!(world.reserve(usize::MAX, 0).is_err() && world.reserve(0, usize::MAX / 2).is_err());
    world.insert(&ball(0.0, 0.0)).unwrap();
    run(&mut world, 1);
}

#[test]
fn the_largest_friction_is_only_a_large_friction() {
    let mut world = World::new(Settings::default()).unwrap();
    for mut def in [floor(10.0), block(0.0, 0.51)] {
        def.friction = f32::MAX;
        world.insert(&def).unwrap();
    }
    run(&mut world, 30);
    assert_eq!(world.contact_count(), 1);
}

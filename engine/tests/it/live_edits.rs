//! Edits that keep a body's handle: its shapes, whether it is enabled or awake, and its gravity.

use physlab_engine::{
    BodyDef, BodyError, BodyKind, Compound, EventKind, JointDef, JointKind, Mass, QueryFilter,
    Settings, Shape, Vec2, World,
};

use crate::support::digest::{assert_same_run, digest, step_and_digest};
use crate::support::game::edit_as_a_game;
use crate::support::heap::{allocations, alone};
use crate::support::parts::{chain, points, slab};
use crate::support::playground::{Playground, ample, assorted};
use crate::support::property::{check, seeds};
use crate::support::scene::*;

fn world() -> World {
    World::new(Settings::default()).unwrap()
}

#[test]
fn a_disabled_body_keeps_its_state_and_goes_on_from_there() {
    for sleep in [true, false] {
        let start = || {
            let mut world = World::new(settings(|it| it.sleep = sleep)).unwrap();
            let ball = world.insert(&moving(3.0, 4.0, ball(0.0, 0.0))).unwrap();
            run(&mut world, 10);
            (world, ball)
        };
        let ((mut paused, ball), (mut plain, _)) = (start(), start());
        paused.set_enabled(ball, false).unwrap();
        paused
            .apply_force(ball, Vec2::new(100.0, 0.0), 0.0)
            .unwrap();
        paused.set_gravity(Vec2::ZERO).unwrap();
        run(&mut paused, 50);
        let center = state(&paused, ball).center;
        let from = center - Vec2::new(2.0, 0.0);
        assert_eq!(paused.cast_ray(from, center, QueryFilter::default()), None);
        assert!(!paused.body_def(ball).unwrap().enabled && paused.awake_count() == 0);
        paused.set_gravity(plain.settings().gravity).unwrap();
        paused.set_enabled(ball, true).unwrap();
        assert!(
            paused
                .cast_ray(from, center, QueryFilter::default())
                .is_some()
        );
        run(&mut paused, 20);
        run(&mut plain, 20);
        assert_eq!(state(&paused, ball), state(&plain, ball));
    }
}

#[test]
fn what_rests_on_or_hangs_from_a_disabled_body_falls() {
    for kind in [BodyKind::Static, BodyKind::Kinematic] {
        let mut world = world();
        let shelf = world.insert(&of_kind(kind, floor(4.0))).unwrap();
        let [above, below] = [0.5, -3.0].map(|y| world.insert(&block(0.0, y)).unwrap());
        let hinge = JointDef::new(JointKind::Revolute);
        let hinge = join(&mut world, Some(shelf), below, Vec2::new(0.0, -2.0), hinge);
        run(&mut world, 90);
        assert_eq!(world.awake_count(), 0);
        world.set_enabled(shelf, false).unwrap();
        run(&mut world, 1);
        assert_eq!(world.events()[0].kind, EventKind::TouchEnd);
        run(&mut world, 29);
        for body in [above, below] {
            assert_near(state(&world, body).velocity.y, -5.0, 0.01, kind);
        }
        world.set_enabled(shelf, true).unwrap();
        run(&mut world, 120);
        assert!(world.joint(hinge).unwrap().measures.gap < 0.01);
    }
}

#[test]
fn a_stack_is_put_to_sleep_and_woken_as_a_whole_unless_a_lift_moves_it() {
    let mut world = world();
    let lift = world
        .insert(&of_kind(BodyKind::Kinematic, floor(4.0)))
        .unwrap();
    let stack = [0.5, 1.5].map(|y| world.insert(&moving(1.0, 0.0, block(0.0, y))).unwrap());
    run(&mut world, 1);
    world.set_awake(stack[1], false).unwrap();
    let before = stack.map(|body| state(&world, body));
    assert!(
        before
            .iter()
            .all(|it| !it.awake && it.velocity == Vec2::ZERO)
    );
    run(&mut world, 10);
    assert_eq!(stack.map(|body| state(&world, body)), before);
    world.set_awake(stack[0], true).unwrap();
    assert!(state(&world, stack[1]).awake);
    world.set_velocity(lift, Vec2::new(0.0, 1.0)).unwrap();
    world.set_awake(stack[1], false).unwrap();
    run(&mut world, 60);
    assert_near(state(&world, stack[1]).center.y, 2.5, 0.02, "lifted");
}

#[test]
fn a_sleeper_rises_once_its_gravity_is_reversed() {
    let mut world = world();
    world.insert(&floor(4.0)).unwrap();
    let [first, second] = [-1.0, 1.0].map(|x| world.insert(&block(x, 0.5)).unwrap());
    run(&mut world, 60);
    world.set_gravity_scale(first, -0.5).unwrap();
    run(&mut world, 60);
    assert_near(state(&world, first).velocity.y, 5.0, 0.05, "rises");
    assert!(!state(&world, second).awake && state(&world, second).gravity_scale == 1.0);
}

#[test]
fn new_shapes_keep_the_density_the_motion_and_the_joints() {
    let mut world = World::new(weightless()).unwrap();
    let mut def = block(0.0, 0.0);
    (def.mass, def.spin, def.friction, def.user) = (Mass::Density(3.0), 2.0, 0.25, 7);
    let body = world.insert(&def).unwrap();
    let hinge = world
        .insert_joint(None, body, &JointDef::new(JointKind::Revolute))
        .unwrap();

    let mut parts = [slab(1.0, 1.0, 1.0, 0.0), slab(1.0, 1.0, 2.0, 0.0)];
    (parts[0].friction, parts[1].density) = (0.125, 3.0);
    world
        .set_compound(body, &Compound::new(parts.into()).unwrap())
        .unwrap();
    let now = state(&world, body);
    assert_eq!(
        (now.mass, now.center, now.user),
        (6.0, Vec2::new(1.75, 0.0), 7)
    );
    assert_eq!((now.velocity, now.spin), (Vec2::new(0.0, 3.5), 2.0));
    run(&mut world, 30);
    assert!(world.joint(hinge).unwrap().measures.gap < 0.001);
    assert_near(
        state(&world, body).pose.rotation.angle(),
        1.0,
        0.02,
        "turned",
    );

    let disc = Shape::circle(2.0).unwrap();
    world.set_shape(body, &disc).unwrap();
    let (now, mass) = (state(&world, body), 3.0 * 4.0 * std::f32::consts::PI);
    assert_near(now.mass, mass, 1e-4, "mass");
    assert_near(now.inertia, 2.0 * mass, 1e-3, "inertia");
    assert_near(
        now.velocity.length(),
        0.0,
        0.02,
        "the hinge is at its centre",
    );
    assert_eq!((world.shape(body), world.parts(body)), (Some(disc), None));
    assert_eq!(world.body_def(body).unwrap().friction, 0.125);
}

#[test]
fn a_sleeper_follows_ground_that_is_made_thinner() {
    let mut world = world();
    let ground = world.insert(&floor(4.0)).unwrap();
    let body = world.insert(&block(0.0, 0.5)).unwrap();
    run(&mut world, 60);
    world
        .set_shape(ground, &Shape::rectangle(4.0, 0.2).unwrap())
        .unwrap();
    run(&mut world, 60);
    assert_near(state(&world, body).center.y, 0.1, 0.005, "rests");
}

#[test]
fn a_refused_edit_changes_nothing() {
    let mut world = World::new(settings(|it| it.capacity = fixed(2, 8))).unwrap();
    world.insert(&floor(4.0)).unwrap();
    let body = world.insert(&block(0.0, 0.5)).unwrap();
    run(&mut world, 60);
    let before = world.save();
    let ledge = Compound::new([chain(points(&[(0.0, 0.0), (1.0, 0.0)]), false, false)].into());
    let solid = Compound::new([slab(1.0, 1.0, 0.0, 0.0)].into()).unwrap();
    let outcomes = [
        world.set_gravity_scale(body, f32::NAN),
        world.set_surface(body, f32::INFINITY, 0.0),
        world.set_surface(body, 1.0, -0.1),
        world.set_shape(body, &BodyDef::without_shape().shape),
        world.set_compound(body, &ledge.unwrap()),
        world.set_compound(body, &solid),
        world.set_shape(body, &Shape::circle(1.0).unwrap()),
    ];
    use BodyError::{Full, NotFinite, OutOfRange};
    assert_eq!(
        outcomes,
        [
            NotFinite, NotFinite, OutOfRange, OutOfRange, OutOfRange, Full, Full
        ]
        .map(Err)
    );
    assert!(world.save() == before);
}

fn frame(playground: &mut Playground) -> u64 {
    for _ in 0..playground.random.below(4) {
        let bodies = [playground.any_body(), playground.any_body()];
        edit_as_a_game(&mut playground.world, &mut playground.random, bodies);
        if playground.random.one_in(4) {
            playground.edit();
        }
    }
    let world = &mut playground.world;
    let disabled = |world: &World| -> Vec<_> {
        let bodies = world.handles().map(|body| (body, state(world, body)));
        bodies.filter(|it| !it.1.enabled).collect()
    };
    let (before, digest) = (disabled(world), step_and_digest(world));
    assert_eq!(disabled(world), before);
    assert!(
        before
            .iter()
            .all(|it| !it.1.awake && world.contacts_of(it.0).count() == 0)
    );
    digest
}

#[test]
fn random_edits_give_the_same_bits_on_every_platform_and_through_snapshots() {
    check(4, seeds(), |seed| {
        let mut common = settings(|it| it.sleep = seed % 3 > 0);
        (common.contact_hz, common.sleep_speed) = (20.0, 0.1);
        common.solver = SOLVERS[seed as usize % 2];
        let (mut model, mut open) = (
            Playground::new(common, plainest(), seed, 40),
            std::collections::BTreeSet::new(),
        );
        let expected = [(); 120].map(|()| {
            let digest = frame(&mut model);
            for event in model.world.events() {
                let is_sensor = matches!(event.kind, EventKind::SensorBegin | EventKind::SensorEnd);
                let pair = (is_sensor, event.a, event.b);
                assert!(match event.kind {
                    EventKind::TouchBegin | EventKind::SensorBegin => open.insert(pair),
                    EventKind::TouchEnd | EventKind::SensorEnd => open.remove(&pair),
                });
            }
            digest
        });
        for (index, (platform, broadphase)) in assorted().enumerate() {
            common.broadphase = broadphase;
            if index == 3 {
                common.capacity = ample();
            }
            let mut other = Playground::new(common, platform, seed, 40);
            let found = [(); 120].map(|()| {
                let loaded = World::load(&other.world.save(), platform).unwrap();
                assert_eq!(digest(&loaded), digest(&other.world));
                if index % 2 == 0 {
                    other.world = loaded;
                }
                frame(&mut other)
            });
            assert_same_run(&expected, &found, (platform, broadphase));
        }
    });
}

#[test]
fn a_fixed_world_makes_them_without_allocating() {
    alone(|| {
        for sleep in [true, false] {
            let mut world =
                World::new(settings(|it| (it.capacity, it.sleep) = (ample(), sleep))).unwrap();
            let bodies = add_heap(&mut world, 20, 1);
            let table = Compound::new([slab(1.0, 0.2, 0.0, 0.2), slab(0.2, 0.4, 0.0, -0.1)].into())
                .unwrap();
            let mut hook = JointDef::new(JointKind::Target { max: 100.0 });
            hook.break_force = 1.0;
            let count = allocations(|| {
                for &body in &bodies {
                    world.set_enabled(body, false).unwrap();
                    world.set_compound(body, &table).unwrap();
                    world.set_surface(body, 1.0, 0.1).unwrap();
                    world.set_gravity_scale(body, 2.0).unwrap();
                    run(&mut world, 1);
                    world.set_enabled(body, true).unwrap();
                    world.set_awake(body, false).unwrap();
                    world.insert_joint(None, body, &hook).unwrap();
                    run(&mut world, 1);
                    assert_eq!(world.broken_joints().len(), 1);
                }
            });
            assert_eq!(count, 0);
        }
    });
}

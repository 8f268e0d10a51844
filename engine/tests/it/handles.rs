//! A handle reaches its own body or nothing.

use physlab_engine::{
    BodyError, BodyKind, Filter, Handle, Layout, Pose, Rotation, Settings, Vec2, World,
};

use crate::support::handle_model::slot;
use crate::support::random::Random;
use crate::support::scene::*;

const KINDS: [BodyKind; 3] = [BodyKind::Dynamic, BodyKind::Kinematic, BodyKind::Static];

#[track_caller]
fn assert_dead(world: &mut World, handle: Handle) {
    assert!(!world.contains(handle));
    assert!(world.body(handle).is_none() && world.shape(handle).is_none());
    assert!(world.interpolated_pose(handle, 0.5).is_none());
    let push = Vec2::new(1.0, 1.0);
    let results = [
        world.set_pose(
            handle,
            Pose {
                position: push,
                rotation: Rotation::IDENTITY,
            },
        ),
        world.set_velocity(handle, push),
        world.set_spin(handle, 1.0),
        world.set_mass(handle, 1.0),
        world.set_filter(handle, Filter { layer: 2, mask: 2 }),
        world.set_user(handle, 1),
        world.apply_force(handle, push, 1.0),
        world.apply_impulse(handle, push, 1.0),
        world.remove(handle),
    ];
    assert_eq!(results, [Err(BodyError::Stale); 9]);
}

#[test]
fn removing_a_middle_body_kills_its_handle_and_leaves_the_rest_as_they_were() {
    for (layout, kind) in Layout::ALL
        .into_iter()
        .flat_map(|l| KINDS.map(|kind| (l, kind)))
    {
        let mut world = world_in(layout, weightless());
        let speed = |index: usize| {
            if kind == BodyKind::Static {
                0.0
            } else {
                1.0 + index as f32
            }
        };
        let handles: Vec<Handle> = (0..19)
            .map(|index| {
                let mut def = moving(0.0, speed(index), ball(3.0 * index as f32, 0.0));
                def.user = index as u64;
                world.insert(&of_kind(kind, def)).unwrap()
            })
            .collect();
        world.remove(handles[9]).unwrap();
        assert_dead(&mut world, handles[9]);
        assert_eq!(world.len(), 18);

        // The body that filled the hole, like every other, moves exactly once a step.
        run(&mut world, 60);
        for (index, &handle) in handles.iter().enumerate().filter(|(index, _)| *index != 9) {
            let body = state(&world, handle);
            assert_eq!(
                (body.user, body.pose.position.x),
                (index as u64, 3.0 * index as f32)
            );
            assert_near(
                body.pose.position.y,
                speed(index),
                1e-3,
                (layout.name(), kind),
            );
        }
    }
}

#[test]
fn no_first_handle_resolves_after_ten_thousand_rounds() {
    for layout in Layout::ALL {
        let mut world = world_in(layout, weightless());
        let spawn = |world: &mut World, place: usize, kind| {
            world
                .insert(&of_kind(kind, ball(3.0 * place as f32, 0.0)))
                .unwrap()
        };
        let first: Vec<Handle> = (0..16)
            .map(|at| spawn(&mut world, at, KINDS[at % 3]))
            .collect();
        let mut living = first.clone();
        let mut random = Random::new(1);
        for round in 0..10_000 {
            let place = if round < 16 { round } else { random.below(16) };
            world.remove(living[place]).unwrap();
            living[place] = spawn(&mut world, place, random.pick(&KINDS));
            assert!(!world.contains(first[place]));
            if round % 50 == 0 {
                world.step().unwrap();
            }
        }
        first
            .into_iter()
            .for_each(|handle| assert_dead(&mut world, handle));
        for (place, handle) in living.into_iter().enumerate() {
            assert!(slot(handle) < 16, "slots are reused");
            assert_eq!(state(&world, handle).pose.position.x, 3.0 * place as f32);
        }
    }
}

#[test]
fn one_slot_outlives_a_sixteen_bit_generation() {
    let mut world = World::new(settings(|settings| settings.capacity = fixed(1, 1))).unwrap();
    let first = world.insert(&ball(0.0, 0.0)).unwrap();
    let mut latest = first;
    for _ in 0..140_000 {
        world.remove(latest).unwrap();
        latest = world.insert(&ball(0.0, 0.0)).unwrap();
        assert!(!world.contains(first));
    }
}

#[test]
fn a_handle_survives_its_bits_and_made_up_bits_resolve_to_nothing() {
    let mut world = World::new(Settings::default()).unwrap();
    let [kept, removed] = [0.0, 3.0].map(|x| world.insert(&ball(x, 0.0)).unwrap());
    world.remove(removed).unwrap();
    assert_eq!(Handle::from_bits(kept.to_bits()), kept);
    // The next generations of a free slot belong to no body yet.
    let near = (0..4).flat_map(|ahead| [removed.to_bits() + ahead, kept.to_bits() + ahead + 1]);
    for bits in near.chain([u64::MAX, 2 << 32, 1 << 63, u32::MAX.into()]) {
        assert_dead(&mut world, Handle::from_bits(bits));
    }
    assert!(world.contains(kept));
}

#[test]
fn clearing_kills_every_handle_and_leaves_nothing_to_collide_with() {
    for (layout, mut world) in a_world_in_each_layout() {
        add_heap(&mut world, 30, 1);
        run(&mut world, 200);
        let old: Vec<Handle> = world.handles().collect();
        world.clear();
        assert_eq!(
            (world.len(), world.awake_count(), world.contact_count()),
            (0, 0, 0)
        );
        assert_eq!(world.penetration(), 0.0);

        let new: Vec<Handle> = (-20..20)
            .map(|x| world.insert(&ball(2.0 * x as f32, 0.5)).unwrap())
            .collect();
        old.into_iter()
            .for_each(|handle| assert_dead(&mut world, handle));
        run(&mut world, 60);
        for handle in new {
            assert_near(state(&world, handle).velocity.y, -10.0, 1e-3, layout.name());
        }
    }
}

#[test]
fn a_new_body_inherits_nothing_from_the_last_one_in_its_slot() {
    for layout in Layout::ALL {
        let mut world = world_in(layout, weightless());
        let old = world.insert(&moving(3.0, 0.0, block(0.0, 0.0))).unwrap();
        world.step().unwrap();
        world
            .apply_force(old, Vec2::new(100.0, 0.0), 100.0)
            .unwrap();
        world.remove(old).unwrap();
        let new = world.insert(&block(5.0, 0.0)).unwrap();
        assert_eq!(state(&world, new).previous_pose, state(&world, new).pose);
        world.step().unwrap();
        let body = state(&world, new);
        assert_eq!(
            (body.velocity, body.spin),
            (Vec2::ZERO, 0.0),
            "{}",
            layout.name()
        );
    }
}

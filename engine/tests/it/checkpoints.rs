//! A restored world is the world that was saved, whatever happened in between.

use physlab_engine::{
    BodyKind, Checkpoint, CheckpointError, Compound, Figure, Handle, JointDef, JointKind, Layout,
    Part, Platform, Settings, Shape, Vec2, World,
};

use crate::support::digest::{Digest, assert_same_run, digest_the_rest, step_and_digest};
use crate::support::heap::{allocations, alone};
use crate::support::playground::{Playground, ample, assorted};
use crate::support::property::{check, seeds};
use crate::support::random::Random;
use crate::support::scene::*;

/// Some edits, of which there are none in many frames, and a step. Digests all that can be read.
fn frame(playground: &mut Playground, joins: bool) -> u64 {
    for _ in 0..playground.random.pick(&[0, 0, 1, 5]) {
        playground.edit();
    }
    let (a, b) = (playground.any_body(), playground.any_body());
    let (world, random) = (&mut playground.world, &mut playground.random);
    if joins && a != b && random.one_in(3) {
        let kind = random.pick(&[JointKind::Rope { length: 9.0 }, JointKind::Revolute]);
        let ends = [a, b].map(|body| state(world, body).pose);
        let mut def = JointDef::new(kind);
        (def.anchor_a, def.anchor_b) = (ends[0].position, ends[0].position);
        world
            .insert_joint(Some(a), b, &def.localized(ends[0], ends[1], 0.0))
            .unwrap();
    }
    if let Some(payload) = world.payload_mut(a) {
        payload.fill(random.bits() as u8);
    }
    let digest = Digest(step_and_digest(world));
    digest_the_rest(world, random, digest)
}

fn playground(settings: Settings, mut platform: Platform, seed: u64) -> Playground {
    platform.payload = 5;
    let mut playground = Playground::new(settings, platform, seed, 6);
    playground.world.set_continuous(true).unwrap();
    playground
}

/// Goes off on another course, on which every pool grows, and comes back.
fn detour(playground: &mut Playground, checkpoint: &mut Checkpoint, seed: u64) {
    let (bytes, pieces) = (playground.world.save(), playground.pieces.clone());
    let random = std::mem::replace(&mut playground.random, Random::new(seed));
    playground.world.checkpoint(checkpoint).unwrap();
    if playground.random.one_in(4) {
        (0..seed % 50).for_each(|_| playground.add());
        playground.world.set_gravity(Vec2::new(1.0, -3.0)).unwrap();
    }
    for _ in 0..playground.random.below(4) {
        frame(playground, true);
    }
    if playground.random.one_in(10) {
        playground.world.clear();
    }
    playground.world.restore(checkpoint).unwrap();
    assert!(playground.world.save() == bytes, "detour {seed}");
    (playground.pieces, playground.random) = (pieces, random);
}

#[test]
fn a_detour_before_every_frame_changes_nothing() {
    check(3, seeds(), |seed| {
        let mut straight = playground(Settings::default(), plainest(), seed);
        let expected: Vec<_> = (0..60).map(|now| frame(&mut straight, now > 20)).collect();
        for (index, (platform, broadphase)) in assorted().enumerate() {
            let mut settings = settings(|settings| settings.broadphase = broadphase);
            if index == 3 {
                settings.capacity = ample();
            }
            let (mut playground, mut checkpoint) =
                (playground(settings, platform, seed), Checkpoint::new());
            let play = |now| {
                detour(&mut playground, &mut checkpoint, now + 60 * index as u64);
                frame(&mut playground, now > 20)
            };
            assert_same_run(
                &expected,
                &(0..60).map(play).collect::<Vec<_>>(),
                (platform, broadphase),
            );
        }
    });
}

#[test]
fn checkpoints_can_be_restored_in_any_order() {
    let mut playground = playground(Settings::default(), Platform::default(), 11);
    let mut moments = Vec::new();
    for now in 0..60 {
        let (mut checkpoint, pieces) = (Checkpoint::new(), playground.pieces.clone());
        playground.world.checkpoint(&mut checkpoint).unwrap();
        playground.random = Random::new(now);
        moments.push((checkpoint, pieces, frame(&mut playground, now > 20)));
    }
    for now in (0..120).map(|turn| turn * 23 % 60) {
        let (checkpoint, pieces, next) = &moments[now];
        playground.world.restore(checkpoint).unwrap();
        (playground.pieces, playground.random) = (pieces.clone(), Random::new(now as u64));
        assert_eq!(frame(&mut playground, now > 20), *next, "frame {now}");
    }
}

#[test]
fn a_world_that_threads_share_comes_back_too() {
    let mut world = World::with_platform(
        Settings::default(),
        platform(Layout::SOA, widths().last().unwrap(), 2),
    )
    .unwrap();
    add_heap(&mut world, 3000, 1);
    run(&mut world, 5);
    let mut checkpoint = Checkpoint::new();
    world.checkpoint(&mut checkpoint).unwrap();
    let [first, second] = [(); 2].map(|()| {
        world.restore(&checkpoint).unwrap();
        run(&mut world, 20);
        world.hash()
    });
    assert_eq!(first, second);
}

#[test]
fn only_a_checkpoint_of_the_same_world_is_restored() {
    let [mut world, mut other] = [(); 2].map(|()| World::new(Settings::default()).unwrap());
    let mut checkpoint = Checkpoint::new();
    assert_eq!(world.restore(&checkpoint), Err(CheckpointError::Empty));
    world.checkpoint(&mut checkpoint).unwrap();
    assert_eq!(other.restore(&checkpoint), Err(CheckpointError::OtherWorld));
    let handle: Handle = other.insert(&ball(0.0, 0.0)).unwrap();
    other.checkpoint(&mut checkpoint).unwrap();
    assert_eq!(world.restore(&checkpoint), Err(CheckpointError::OtherWorld));
    other.remove(handle).unwrap();
    other.restore(&checkpoint).unwrap();
    assert!(other.contains(handle));
}

#[test]
fn a_world_in_the_memory_of_a_dead_one_refuses_its_checkpoints() {
    let mut orphans = Vec::new();
    for _ in 0..50 {
        let mut world = World::new(Settings::default()).unwrap();
        // These come and go, so that the addresses of checkpoints recur too.
        world.checkpoint(&mut Checkpoint::new()).unwrap();
        for orphan in &orphans {
            assert_eq!(world.restore(orphan), Err(CheckpointError::OtherWorld));
        }
        let mut checkpoint = Checkpoint::new();
        world.checkpoint(&mut checkpoint).unwrap();
        let mut moved = Box::new(world);
        moved.restore(&checkpoint).unwrap();
        orphans.push(checkpoint);
    }
}

#[test]
fn a_checkpoint_keeps_nothing_of_the_world_that_used_it_before() {
    let mut checkpoint = Checkpoint::new();
    for size in [1.0, 2.0] {
        let mut world = World::new(Settings::default()).unwrap();
        world.insert(&floor(size)).unwrap();
        let snapshot = world.save();
        world.checkpoint(&mut checkpoint).unwrap();
        world.clear();
        world.restore(&checkpoint).unwrap();
        assert!(world.save() == snapshot);
    }
}

#[test]
fn a_reused_checkpoint_knows_that_a_static_body_has_been_joined() {
    let [straight, fresh, reused] = [None, Some(false), Some(true)].map(|reuse| {
        let mut world = World::new(Settings::default()).unwrap();
        let post = of_kind(BodyKind::Static, block(0.0, 0.0));
        let [post, door] = [post, block(0.5, 0.0)].map(|def| world.insert(&def).unwrap());
        let mut checkpoint = Checkpoint::new();
        if reuse == Some(true) {
            world.checkpoint(&mut checkpoint).unwrap();
        }
        let mut hinge = JointDef::new(JointKind::Revolute);
        hinge.anchor_b = Vec2::new(-0.5, 0.0);
        world.insert_joint(Some(post), door, &hinge).unwrap();
        if reuse.is_some() {
            world.checkpoint(&mut checkpoint).unwrap();
            world.set_user(post, 0).unwrap();
            world.restore(&checkpoint).unwrap();
        }
        run(&mut world, 30);
        assert_eq!(world.contact_count(), 0, "{reuse:?}");
        world.hash()
    });
    assert_eq!([fresh, reused], [straight; 2]);
}

#[test]
fn an_edge_that_was_covered_on_a_detour_is_solid_again() {
    let row = |places: &[f32]| {
        let parts = places.iter().map(|&x| {
            let mut part = Part::new(Figure::Convex(Shape::rectangle(1.0, 1.0).unwrap()));
            part.pose.position.x = x;
            part
        });
        Compound::new(parts.collect()).unwrap()
    };
    for kind in [BodyKind::Static, BodyKind::Kinematic] {
        let (mut world, def) = (
            World::new(weightless()).unwrap(),
            of_kind(kind, block(0.0, 0.0)),
        );
        let wall = match kind {
            BodyKind::Static => world.insert(&def),
            _ => world.insert_compound(&def, &row(&[0.0])),
        };
        let visitor = world.insert(&moving(-1.0, 0.0, block(1.0, 0.0))).unwrap();
        let mut checkpoint = Checkpoint::new();
        world.checkpoint(&mut checkpoint).unwrap();
        if kind != BodyKind::Static {
            world.remove(wall.unwrap()).unwrap();
        }
        (world.insert_compound(&def, &row(&[-1.0, 0.0, 1.0]))).unwrap();
        run(&mut world, 2);
        world.restore(&checkpoint).unwrap();
        run(&mut world, 30);
        assert_near(state(&world, visitor).pose.position.x, 1.0, 0.02, kind);
    }
}

#[test]
fn a_fixed_world_allocates_for_its_first_checkpoint_alone() {
    alone(|| {
        let settings = settings(|settings| settings.capacity = ample());
        let (mut playground, mut checkpoint) = (
            playground(settings, Platform::default(), 5),
            Checkpoint::new(),
        );
        playground.world.checkpoint(&mut checkpoint).unwrap();
        for _ in 0..30 {
            (0..4).for_each(|_| playground.add());
            frame(&mut playground, true);
            let world = &mut playground.world;
            let taken = allocations(|| {
                world.checkpoint(&mut checkpoint).unwrap();
                run(world, 2);
                world.restore(&checkpoint).unwrap();
            });
            assert_eq!(taken, 0);
        }
        assert!(checkpoint.memory() < playground.world.memory());
    });
}

//! A world that is saved and restored at random, against one that only replays what is left of its past.

use physlab_engine::{
    BodyKind, Checkpoint, Handle, JointDef, JointKind, Mass, Motor, Platform, Settings, Spring,
    World,
};

use crate::support::digest::{Digest, assert_same_run, digest_the_rest, digest_with_events};
use crate::support::game::edit_as_a_game;
use crate::support::playground::{Playground, ample, assorted};
use crate::support::property::{check, seeds};
use crate::support::random::Random;
use crate::support::scene::*;

/// Enough for the pools of bodies, shapes and pieces to have several pages each.
const BODIES: usize = 70;

/// The seeds of the calls that have led to a world, and what could be read after each.
#[derive(Clone, Default)]
struct Past {
    seeds: Vec<u64>,
    readings: Vec<u64>,
}

/// Joins two bodies, where there are any that touch: the joint may then end their contact.
fn join_two(world: &mut World, random: &mut Random, any: [Handle; 2]) {
    let mut pairs: Vec<_> = world.contacts().map(|it| [it.a, it.b]).collect();
    pairs.push(any);
    pairs.sort();
    let [a, b] = random.pick(&pairs);
    if a == b {
        return;
    }
    let ends = [a, b].map(|body| state(world, body).pose);
    let mut def = JointDef::new(random.pick(&[JointKind::Revolute, JointKind::Weld]));
    (def.anchor_a, def.anchor_b) = (ends[1].position, ends[1].position);
    def.collide = random.one_in(4);
    let def = def.localized(ends[0], ends[1], 0.0);
    world.insert_joint(Some(a), b, &def).unwrap();
}

/// Returns whether the world took the edit, which depends on the joint's kind.
fn edit_a_joint(world: &mut World, random: &mut Random) -> bool {
    let joints: Vec<_> = world.joints().collect();
    if joints.is_empty() {
        return false;
    }
    let (joint, amount) = (random.pick(&joints), random.between(0.5, 3.0));
    let mut def = world.joint(joint).unwrap().def;
    def.collide ^= true;
    let motor = Motor {
        speed: amount,
        max: 5.0,
    };
    let spring = Spring {
        hz: amount,
        damping: 0.5,
        target: 0.0,
    };
    let outcome = match random.below(5) {
        0 => world.remove_joint(joint),
        1 => world.set_joint(joint, &def),
        2 => world.set_joint_motor(joint, Some(motor)),
        3 => world.set_joint_spring(joint, Some(spring)),
        _ => world.set_joint_limits(joint, Some((-amount, amount))),
    };
    outcome.is_ok()
}

/// Makes the one call that a seed stands for, and digests all that can then be read.
fn call(playground: &mut Playground, seed: u64) -> u64 {
    playground.random = Random::new(seed);
    let (body, other) = (playground.any_body(), playground.any_body());
    let (world, random) = (&mut playground.world, &mut playground.random);
    let (vector, amount) = (random.point(5.0), random.between(0.5, 3.0));
    let kind = random.pick(&[BodyKind::Static, BodyKind::Kinematic, BodyKind::Dynamic]);
    let mut digest = Digest::new();
    match random.below(40) {
        0 => world.set_velocity(body, vector).unwrap(),
        1 => world.set_spin(body, amount).unwrap(),
        2 => world.set_mass(body, amount).unwrap(),
        3 => world.set_damping(body, amount, amount).unwrap(),
        4 => world.apply_impulse(body, vector, amount).unwrap(),
        5 => world.set_gravity(vector).unwrap(),
        6 => world.set_continuous(random.one_in(2)).unwrap(),
        7 => (world.payload_mut(body).unwrap_or_default()).fill(seed as u8),
        8 => world.reserve(random.below(99), random.below(99)).unwrap(),
        9 => world.prepare_ground(),
        // A one-sided chain refuses to be dynamic.
        10..12 => digest.word(
            world
                .set_kind(body, kind, Mass::Total(amount))
                .is_ok()
                .into(),
        ),
        12..15 => join_two(world, random, [body, other]),
        15..17 => digest.word(edit_a_joint(world, random).into()),
        17 if random.one_in(4) => {
            world.clear();
            playground.pieces.clear();
            (0..BODIES).for_each(|_| playground.add());
        }
        17..24 => playground.edit(),
        24..30 => edit_as_a_game(world, random, [body, other]),
        _ => run(world, 1),
    }
    let (world, random) = (&mut playground.world, &mut playground.random);
    digest.word(digest_with_events(world));
    digest_the_rest(world, random, digest)
}

#[test]
fn a_world_that_rolls_back_equals_one_that_replays() {
    let platforms: Vec<_> = assorted().collect();
    check(24, seeds(), |seed| {
        let mut random = Random::new(seed);
        let (platform, broadphase) = random.pick(&platforms);
        let mut settings = Settings::default();
        settings.broadphase = broadphase;
        if random.one_in(4) {
            settings.capacity = ample();
        }
        let start = || {
            let mut platform: Platform = platform;
            platform.payload = 3;
            Playground::new(settings, platform, seed, BODIES)
        };
        let (mut played, mut past) = (start(), Past::default());
        let mut checkpoints = [(); 3].map(|()| (Checkpoint::new(), None));
        for turn in 1..=150 {
            let (checkpoint, moment) = &mut checkpoints[random.below(3)];
            match (random.below(4), &moment) {
                (0, _) => {
                    played.world.checkpoint(checkpoint).unwrap();
                    *moment = Some((past.clone(), played.pieces.clone(), played.world.save()));
                }
                (1, Some((then, pieces, snapshot))) => {
                    played.world.restore(checkpoint).unwrap();
                    assert!(played.world.save() == *snapshot, "turn {turn}");
                    (past, played.pieces) = (then.clone(), pieces.clone());
                }
                _ => {
                    past.seeds.push(random.bits());
                    past.readings
                        .push(call(&mut played, past.seeds[past.readings.len()]));
                }
            }
            if turn % 15 == 0 {
                let mut model = start();
                let replay = past.seeds.iter().map(|&seed| call(&mut model, seed));
                assert_same_run(&replay.collect::<Vec<_>>(), &past.readings, turn);
                assert!(model.world.save() == played.world.save(), "turn {turn}");
            }
        }
    });
}

//! Each broad phase against a test of all pairs.

use physlab_engine::{
    BodyDef, BodyKind, BodyState, BroadPhase, Handle, Part, Platform, Rotation, Shape, Vec2, World,
};

use crate::support::calls::random_filter;
use crate::support::digest::{assert_same_run, step_and_digest};
use crate::support::distance::Placed;
use crate::support::ledger::{Ledger, Pairs, pair, touching};
use crate::support::parts::{add, shapeless, slab};
use crate::support::playground::Playground;
use crate::support::property::{check, seeds};
use crate::support::random::Random;
use crate::support::scene::*;

/// Pairs this near the margin may fall on either side of it.
const DOUBT: f32 = 0.002;

fn filters_match(a: &BodyState, b: &BodyState) -> bool {
    a.filter.layer & b.filter.mask != 0 && b.filter.layer & a.filter.mask != 0
}

/// Steps once, and holds that the touches and overlaps are those of the poses before the step.
fn step_against_all_pairs(world: &mut World, ledger: &mut Ledger, context: impl std::fmt::Debug) {
    let margin = world.settings().contact_margin;
    let bodies: Vec<(Handle, BodyState, Placed)> = world
        .handles()
        .map(|handle| (handle, state(world, handle), Placed::of(world, handle)))
        .collect();
    world.step().unwrap();
    ledger.record(world);

    // Where static shapes meet, a contact on an inner edge gives way to the neighbour's.
    let is_seam = |ground: &Handle, placed: &Placed, visitor: &Handle| {
        state(world, *ground).kind == BodyKind::Static
            && bodies.iter().any(|(neighbour, state, other)| {
                state.kind == BodyKind::Static
                    && ledger.touches.contains(&pair(*neighbour, *visitor))
                    && placed.distance(other) < DOUBT
            })
    };
    for (index, (a, state_a, placed_a)) in bodies.iter().enumerate() {
        for (b, state_b, placed_b) in &bodies[..index] {
            let near = filters_match(state_a, state_b) && !placed_a.is_far_from(placed_b, 0.1);
            let distance = if near {
                placed_a.distance(placed_b)
            } else {
                f32::INFINITY
            };
            let context = (&context, a, b, distance, state_a, state_b);

            let pushes = !state_a.sensor
                && !state_b.sensor
                && [state_a.kind, state_b.kind].contains(&BodyKind::Dynamic);
            let touches = ledger.touches.contains(&pair(*a, *b));
            let excused =
                pushes && !touches && near && (is_seam(a, placed_a, b) || is_seam(b, placed_b, a));
            if !pushes || ((distance - margin).abs() > DOUBT && !excused) {
                assert_eq!(touches, pushes && distance < margin, "touch: {context:?}");
            }
            for (key, sensor, visitor) in
                [((*a, *b), state_a, state_b), ((*b, *a), state_b, state_a)]
            {
                let senses = sensor.sensor && [sensor.kind, visitor.kind] != [BodyKind::Static; 2];
                if !visitor.sensor && (!senses || !(-DOUBT..margin + DOUBT).contains(&distance)) {
                    let overlaps = ledger.overlaps.contains(&key);
                    assert_eq!(overlaps, senses && distance < 0.0, "sensor: {context:?}");
                }
            }
        }
    }
}

/// A world whose step is so short that bodies move only when the test moves them.
fn still_world(broadphase: BroadPhase) -> World {
    let mut settings = weightless();
    settings.hz = 10_000.0;
    settings.broadphase = broadphase;
    World::new(settings).unwrap()
}

#[test]
fn every_pair_is_found_as_bodies_come_go_and_jump() {
    use BodyKind::{Dynamic, Kinematic, Static};
    let play = |seed, broadphase| {
        let mut world = still_world(broadphase);
        let (mut random, mut ledger) = (Random::new(seed), Ledger::default());
        let mut handles = Vec::new();
        for step in 0..10 {
            while handles.len() < 120 {
                let at = random.point(8.0);
                let mut def = body(random.shape(), at.x, at.y);
                def.kind = random.pick(&[Dynamic, Dynamic, Dynamic, Static, Kinematic]);
                def.rotation = random.rotation();
                def.sensor = random.one_in(10);
                handles.push(world.insert(&def).unwrap());
            }
            step_against_all_pairs(&mut world, &mut ledger, (seed, broadphase, step));
            for _ in 0..12 {
                world
                    .remove(handles.swap_remove(random.below(handles.len())))
                    .unwrap();
                world
                    .set_pose(random.pick(&handles), random.pose(8.0))
                    .unwrap();
                world
                    .set_filter(random.pick(&handles), random_filter(&mut random))
                    .unwrap();
            }
        }
        assert!(ledger.touches_ended > 50 && ledger.overlaps_ended > 5);
    };
    for broadphase in BROAD_PHASES {
        check(2, seeds(), |seed| play(seed, broadphase));
    }
}

#[test]
fn every_pair_is_found_among_bodies_of_very_different_sizes() {
    for broadphase in BROAD_PHASES {
        let mut world = still_world(broadphase);
        let mut random = Random::new(1);
        for _ in 0..300 {
            let size = random.pick(&[0.05, 0.2, 0.2, 1.0, 1.0, 1.0, 1.0, 5.0, 30.0]);
            let shapes = [Shape::circle(size / 2.0), Shape::rectangle(size, 0.1)];
            // Two clusters, far apart, so that no one grid spans both finely.
            let at = random.point(15.0) + Vec2::new(random.pick(&[-900.0, 700.0]), 0.0);
            let mut def = body(shapes[random.below(2)].unwrap(), at.x, at.y);
            def.rotation = random.rotation();
            world.insert(&def).unwrap();
        }
        step_against_all_pairs(&mut world, &mut Ledger::default(), broadphase);
        assert!(world.contact_count() > 300);
    }
}

#[test]
fn one_huge_body_touches_exactly_the_small_ones_on_its_edge() {
    for broadphase in BROAD_PHASES {
        for kind in [BodyKind::Dynamic, BodyKind::Kinematic, BodyKind::Static] {
            let mut world = still_world(broadphase);
            let slab = body(Shape::rectangle(4000.0, 2000.0).unwrap(), 0.0, -1000.0);
            let huge = world.insert(&of_kind(kind, slab)).unwrap();
            let mut expected = Pairs::new();
            for index in 0..4000 {
                let (column, row) = ((index % 200) as f32, (index / 200) as f32);
                let small = world.insert(&ball(1.5 * column, 0.5 + 1.5 * row)).unwrap();
                expected.extend((row == 0.0).then_some(pair(huge, small)));
            }
            run(&mut world, 2);
            assert_eq!(touching(&world), expected, "{broadphase:?} {kind:?}");
        }
    }
}

#[test]
fn a_body_that_creeps_or_flies_meets_its_neighbour_in_time() {
    for broadphase in BROAD_PHASES {
        for speed in [0.2, 1.0, 7.0, 25.0] {
            for kind in [BodyKind::Dynamic, BodyKind::Static] {
                let mut settings = weightless();
                settings.broadphase = broadphase;
                let mut world = World::new(settings).unwrap();
                let mover = world
                    .insert(&moving(speed, 0.0, ball(-1.0 - speed, 0.0)))
                    .unwrap();
                let target = world.insert(&of_kind(kind, block(0.0, 0.0))).unwrap();
                while world.contact_count() == 0 {
                    let gap = Placed::of(&world, mover).distance(&Placed::of(&world, target));
                    world.step().unwrap();
                    let late = world.contact_count() == 0 && gap < 0.02 - DOUBT;
                    assert!(
                        !late && world.steps() < 70,
                        "{broadphase:?} at {speed} m/s: {gap}"
                    );
                }
            }
        }
    }
}

#[test]
fn with_the_broad_phase_off_nothing_collides() {
    let mut world = World::new(settings(|settings| settings.broadphase = BroadPhase::Off)).unwrap();
    world.insert(&floor(10.0)).unwrap();
    let balls = [0.0, 0.1].map(|x| world.insert(&ball(x, 0.5)).unwrap());
    for _ in 0..60 {
        world.step().unwrap();
        assert!(world.events().is_empty() && world.contact_count() == 0);
    }
    balls
        .into_iter()
        .for_each(|ball| assert_near(state(&world, ball).velocity.y, -10.0, 1e-3, ball));
}

#[test]
fn small_bodies_find_thin_ones_that_all_lie_one_way() {
    for (broadphase, (width, height)) in BROAD_PHASES
        .into_iter()
        .flat_map(|method| [(method, (0.1, 3.0)), (method, (3.0, 0.1))])
    {
        let mut world = still_world(broadphase);
        let (mut random, mut ledger) = (Random::new(5), Ledger::default());
        for shape in [Shape::rectangle(width, height), Shape::circle(0.4)] {
            for _ in 0..80 {
                let at = random.point(8.0);
                world.insert(&body(shape.unwrap(), at.x, at.y)).unwrap();
            }
        }
        step_against_all_pairs(&mut world, &mut ledger, (broadphase, width));
    }
}

/// So many bodies overlap that the grid holds the compounds' pieces.
#[test]
fn the_methods_agree_on_a_crush_of_compounds_and_plain_bodies() {
    check(4, seeds(), |seed| {
        let [expected, others @ ..] = BROAD_PHASES.map(|broadphase| {
            let settings = settings(|settings| settings.broadphase = broadphase);
            let mut playground = Playground::new(settings, Platform::default(), seed, 200);
            // With a rotation that is a little short, its box ends below its surface.
            let ground = body(Shape::rectangle(400.0, 400.0).unwrap(), 0.0, -198.0);
            let mut ground = of_kind(BodyKind::Static, ground);
            ground.rotation.cos = 0.9996;
            playground.world.insert(&ground).unwrap();
            let step = |_| {
                playground.edit();
                step_and_digest(&mut playground.world)
            };
            (0..30).map(step).collect::<Vec<_>>()
        });
        for found in others {
            assert_same_run(&expected, &found, seed);
        }
    });
}

/// Steps a grid in which slanted rods overlap in vain. It must not take what `fill` adds for too great a crowd.
fn step_beside_rods(fill: impl FnOnce(&mut World, &mut Random)) {
    let mut world = still_world(BroadPhase::Rebuild);
    for index in 0..16_000 {
        let mut rod = body(
            Shape::rectangle(3.0, 0.05).unwrap(),
            0.5 * index as f32,
            -500.0,
        );
        rod.rotation = Rotation::from_angle(0.8);
        world.insert(&rod).unwrap();
    }
    fill(&mut world, &mut Random::new(1));
    run(&mut world, 2);
}

#[test]
fn compounds_that_pass_through_each_other_may_lie_in_one_spot() {
    for (collision_group, mask) in [(-1, u32::MAX), (0, 0), (0, 2)] {
        step_beside_rods(|world, _| {
            let (mut def, mut part) = (
                shapeless(BodyKind::Dynamic, 0.0, 0.0),
                slab(2.0, 2.0, 0.0, 0.0),
            );
            (def.collision_group, part.filter.mask) = (collision_group, mask);
            for _ in 0..900 {
                add(world, &def, vec![part.clone(); 8]);
            }
        });
    }
}

#[test]
fn the_pieces_of_one_compound_may_all_overlap() {
    step_beside_rods(|world, _| {
        for index in 0..170 {
            let def = shapeless(BodyKind::Dynamic, 5.0 * index as f32, 0.0);
            add(world, &def, vec![slab(1.0, 1.0, 0.0, 0.0); 500]);
        }
    });
}

#[test]
fn a_piece_asks_a_large_compound_only_for_what_is_near_itself() {
    let lattice = |side: usize, pitch: f32| -> Vec<Part> {
        let at = |index: usize| pitch * index as f32;
        (0..side * side)
            .map(|index| slab(0.05, 0.05, at(index % side), at(index / side)))
            .collect()
    };
    step_beside_rods(|world, random| {
        add(
            world,
            &shapeless(BodyKind::Kinematic, 0.0, 0.0),
            lattice(100, 1.0),
        );
        for _ in 0..60 {
            let Vec2 { x, y } = random.point(2.0);
            add(
                world,
                &shapeless(BodyKind::Dynamic, 3.0 + x, 3.0 + y),
                lattice(7, 15.5),
            );
        }
    });
}

/// A ball rests one radius above the top of a floor, however its rotation was rounded.
#[test]
fn a_rotation_that_is_slightly_off_unit_length_does_not_scale_a_shape() {
    for length in [0.9996, 1.0004] {
        let mut world = World::new(Default::default()).unwrap();
        let mut floor = BodyDef::new(Shape::rectangle(400.0, 400.0).unwrap());
        (floor.kind, floor.position.y, floor.rotation.cos) = (BodyKind::Static, -200.0, length);
        world.insert(&floor).unwrap();
        let mut ball = BodyDef::new(Shape::circle(0.5).unwrap());
        ball.position.y = 0.7;
        let ball = world.insert(&ball).unwrap();
        for _ in 0..120 {
            world.step().unwrap();
        }
        let height = state(&world, ball).pose.position.y;
        assert!((height - 0.5).abs() < 0.005, "{length}: {height}");
    }
}

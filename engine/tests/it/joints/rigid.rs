//! Structures that iteration alone would not hold.

use physlab_engine::{BodyKind, Layout, Platform, Rotation};

use super::*;
use crate::support::random::Random;

fn widest_gap(world: &World) -> f32 {
    world
        .joints()
        .map(|handle| joint(world, handle).measures.gap)
        .max_by(f32::total_cmp)
        .unwrap()
}

/// A chain of links of 1 kg along the x axis, with a ball at its end.
fn crane(world: &mut World, links: u8, kilograms: f32) -> Handle {
    let (chain, end) = (chain(world, links, |_| {}).0, f32::from(links));
    let load = world
        .insert(&weighing(kilograms, ball(end + 0.5, 0.0)))
        .unwrap();
    join(
        world,
        chain.last().copied(),
        load,
        Vec2::new(end, 0.0),
        JointDef::new(JointKind::Revolute),
    );
    load
}

#[test]
fn each_weld_of_a_level_beam_bears_what_statics_says() {
    for solver in SOLVERS {
        let mut world = world_with(solver, Settings::default());
        let (planks, welds) = chain(&mut world, 20, |def| def.kind = JointKind::Weld);
        run(&mut world, 60);
        assert_near(state(&world, planks[19]).center.y, 0.0, 0.005, solver);
        assert_eq!(world.awake_count(), 0);
        for (weld, beyond) in welds.into_iter().zip((1..=20u8).rev().map(f32::from)) {
            let found = joint(&world, weld);
            assert_near(found.force.y / (10.0 * beyond), 1.0, 0.01, (solver, beyond));
            assert_near(
                found.torque / (5.0 * beyond * beyond),
                1.0,
                0.01,
                (solver, beyond),
            );
        }
    }
}

#[test]
fn a_world_without_exact_joints_stays_so_through_a_snapshot_and_lets_a_beam_sag() {
    let mut world = World::new(Settings::default()).unwrap();
    world.set_exact_joints(false);
    let mut world = World::load(&world.save(), Platform::default()).unwrap();
    assert!(!world.has_exact_joints());
    let (planks, _) = chain(&mut world, 20, |def| def.kind = JointKind::Weld);
    run(&mut world, 60);
    assert!(state(&world, planks[19]).center.y < -0.1);
}

#[test]
fn a_load_of_any_weight_swings_up_again_and_stretches_nothing() {
    for kilograms in [100.0, 1000.0, 10_000.0] {
        let mut world = World::new(Settings::default()).unwrap();
        let load = crane(&mut world, 8, kilograms);
        // What it has to spend, from level to the bottom.
        let (before, fall, mut highest) = (energy(&world), 10.0 * kilograms * 8.5, f32::MIN);
        for _ in 0..300 {
            world.step().unwrap();
            assert!(
                widest_gap(&world) < 0.02,
                "{kilograms}: {}",
                widest_gap(&world)
            );
            assert!(energy(&world) < before + 0.01 * fall, "{kilograms}");
            let center = state(&world, load).center;
            if center.x < 0.0 && center.y > highest {
                highest = center.y;
            }
        }
        assert!(highest > -0.1 * 8.5, "{kilograms}: {highest}");
    }
}

#[test]
fn a_welded_rotor_and_a_whirled_load_keep_their_speed() {
    for (is_welded, spin) in [(true, 5.0), (true, 20.0), (false, 3.0), (false, 10.0)] {
        let mut world = World::new(weightless()).unwrap();
        if is_welded {
            let (_, joints) = chain(&mut world, 6, |def| def.kind = JointKind::Weld);
            world.remove_joint(joints[0]).unwrap();
        } else {
            crane(&mut world, 4, 500.0);
        }
        for body in world.handles().collect::<Vec<_>>() {
            let radius = state(&world, body).center.x - if is_welded { 3.0 } else { 0.0 };
            world
                .set_velocity(body, Vec2::new(0.0, spin * radius))
                .unwrap();
            world.set_spin(body, spin).unwrap();
        }
        let before = energy(&world);
        run(&mut world, 300);
        assert_near(energy(&world) / before, 0.98, 0.03, (is_welded, spin));
    }
}

#[test]
fn a_heavy_body_stands_on_light_feet() {
    let mut world = World::new(Settings::default()).unwrap();
    world.insert(&floor(20.0)).unwrap();
    let hull = world
        .insert(&weighing(
            1000.0,
            body(Shape::rectangle(4.0, 1.0).unwrap(), 0.0, 2.5),
        ))
        .unwrap();
    for x in [-1.5, 1.5] {
        let foot = world.insert(&weighing(1.0, ball(x, 1.5))).unwrap();
        join(
            &mut world,
            Some(hull),
            foot,
            Vec2::new(x, 1.5),
            JointDef::new(JointKind::Revolute),
        );
    }
    run(&mut world, 120);
    assert_near(state(&world, hull).center.y, 1.5, 0.005, "the hull");
    assert_eq!(world.awake_count(), 0);
}

#[test]
fn a_light_deck_bears_any_number_of_crates() {
    for crates in [3u8, 12, 40] {
        let mut world = World::new(Settings::default()).unwrap();
        let (_, welds) = chain(&mut world, 4, |def| def.kind = JointKind::Weld);
        let width = 4.0 / f32::from(crates);
        for index in (0..crates).map(f32::from) {
            let shape = Shape::rectangle(0.7 * width, 0.1).unwrap();
            world
                .insert(&weighing(20.0, body(shape, width * (index + 0.5), 0.1)))
                .unwrap();
        }
        run(&mut world, 90);
        assert_eq!(world.awake_count(), 0, "{crates}");
        assert_near(
            joint(&world, welds[0]).force.y / (40.0 + 200.0 * f32::from(crates)),
            1.0,
            0.02,
            crates,
        );
    }
}

#[test]
fn a_long_truss_of_rods_does_not_sag() {
    let mut world = World::new(Settings::default()).unwrap();
    let place = |index: usize| Vec2::new(index as f32, (index % 2) as f32 * 1.5);
    let nodes: Vec<_> = (0..49)
        .map(|index| {
            let def = body(Shape::circle(0.1).unwrap(), place(index).x, place(index).y);
            world
                .insert(&weighing(if index == 24 { 200.0 } else { 1.0 }, def))
                .unwrap()
        })
        .collect();
    for (from, to) in (0..49)
        .flat_map(|from| [(from, from + 1), (from, from + 2)])
        .filter(|it| it.1 < 49)
    {
        let length = (place(to) - place(from)).length();
        world
            .insert_joint(
                Some(nodes[from]),
                nodes[to],
                &JointDef::new(JointKind::Distance { length }),
            )
            .unwrap();
    }
    for end in [0, 48] {
        join(
            &mut world,
            None,
            nodes[end],
            place(end),
            JointDef::new(JointKind::Revolute),
        );
    }
    run(&mut world, 120);
    assert_near(state(&world, nodes[24]).center.y, 0.0, 0.05, "mid-span");
    assert_eq!(world.awake_count(), 0);
}

/// It could bear its weight only under a boundless tension, so it must give a little.
#[test]
fn a_bridge_that_is_built_straight_comes_to_rest() {
    let mut world = World::new(Settings::default()).unwrap();
    let (planks, _) = chain(&mut world, 40, |_| {});
    join(
        &mut world,
        None,
        planks[39],
        Vec2::new(40.0, 0.0),
        JointDef::new(JointKind::Revolute),
    );
    run(&mut world, 900);
    assert_eq!(world.awake_count(), 0);
    assert_near(
        state(&world, planks[20]).center.y,
        0.0,
        0.02 * 40.0,
        "mid-span",
    );
}

#[test]
fn blades_that_lean_on_their_limits_come_to_rest() {
    for blades in 3..=6u8 {
        let mut world = World::new(Settings::default()).unwrap();
        let hub = world
            .insert(&body(Shape::circle(0.25).unwrap(), 0.0, 0.0))
            .unwrap();
        tether(&mut world, hub, JointDef::new(JointKind::Revolute));
        for blade in 0..blades {
            let turn =
                Rotation::from_angle(std::f32::consts::TAU * f32::from(blade) / f32::from(blades));
            let mut def = BodyDef::new(Shape::rectangle(2.0, 0.2).unwrap());
            (def.position, def.rotation) = (turn.apply(Vec2::new(1.25, 0.0)), turn);
            (def.linear_damping, def.collision_group) = (2.0, -1);
            let (blade, mut hinge) = (
                world.insert(&def).unwrap(),
                JointDef::new(JointKind::Revolute),
            );
            hinge.limits = Some((-0.3, 0.3));
            join(
                &mut world,
                Some(hub),
                blade,
                turn.apply(Vec2::new(0.25, 0.0)),
                hinge,
            );
        }
        run(&mut world, 900);
        assert_eq!(world.awake_count(), 0, "{blades}");
    }
}

#[test]
fn a_rod_or_a_rope_of_any_length_adds_no_energy() {
    for length in [0.0, 1e-6, 1e-4, 1e-3, 1e-2] {
        for kind in [JointKind::Distance { length }, JointKind::Rope { length }] {
            let mut world = World::new(Settings::default()).unwrap();
            let (rod, mut def) = (world.insert(&link(length)).unwrap(), JointDef::new(kind));
            def.anchor_b = Vec2::new(-0.5, 0.0);
            tether(&mut world, rod, def);
            for _ in 0..600 {
                world.step().unwrap();
                // It has 5 J to spend.
                assert!(
                    energy(&world) < 0.1 && widest_gap(&world) < 0.005,
                    "{kind:?}: {}",
                    energy(&world)
                );
            }
        }
    }
}

/// A block is half inside a wall or a free block, with a tail of links that point away from that.
/// Returns the step in which the overlap falls below 5 cm, and the greatest speed in the end.
fn leave_overlap(kind: BodyKind, tail: u8, kilograms: f32) -> (u64, f32) {
    let mut world =
        World::new(settings(|it| (it.gravity, it.sleep) = (Vec2::ZERO, false))).unwrap();
    let [other, own] =
        [of_kind(kind, block(-1.0, 0.0)), block(-0.5, 0.0)].map(|def| world.insert(&def).unwrap());
    let mut last = own;
    for x in (0..tail).map(f32::from) {
        let link = world.insert(&weighing(kilograms, link(x))).unwrap();
        join(
            &mut world,
            Some(last),
            link,
            Vec2::new(x, 0.0),
            JointDef::new(JointKind::Revolute),
        );
        last = link;
    }
    while state(&world, own).center.x - state(&world, other).center.x < 0.95 && world.steps() < 200
    {
        world.step().unwrap();
    }
    let steps = world.steps();
    run(&mut world, 60);
    (
        steps,
        world
            .handles()
            .map(|body| state(&world, body).velocity.length())
            .max_by(f32::total_cmp)
            .unwrap(),
    )
}

#[test]
fn joined_bodies_leave_an_overlap_as_fast_as_free_ones_and_gain_no_speed() {
    for kind in [BodyKind::Static, BodyKind::Dynamic] {
        let (free, _) = leave_overlap(kind, 0, 1.0);
        for (tail, kilograms) in [(1, 1.0), (4, 0.5), (2, 10.0), (3, 300.0)] {
            let (steps, speed) = leave_overlap(kind, tail, kilograms);
            // Anything slower than 5 cm/s counts as still.
            assert!(
                steps <= free + 2 && speed <= 0.051,
                "{kind:?} {tail} {kilograms}: {steps} for {free}, {speed} m/s"
            );
        }
    }
}

#[test]
fn joints_that_contradict_each_other_throw_nothing() {
    for seed in 0..40 {
        let (mut random, solver) = (Random::new(seed), SOLVERS[seed as usize % 2]);
        let mut world = world_with(solver, Settings::default());
        let bodies = [0.1, 1.0, 30.0].map(|mass| {
            world
                .insert(&weighing(mass, body(random.solid(), 0.0, 0.0)))
                .unwrap()
        });
        for index in 0..7 {
            let (axis, length) = (random.point(1.0), random.between(0.0, 1.0));
            let mut def = JointDef::new(random.pick(&[
                JointKind::Revolute,
                JointKind::Weld,
                JointKind::Prismatic { axis },
                JointKind::Distance { length },
            ]));
            def.limits = matches!(def.kind, JointKind::Prismatic { .. }).then_some((-1.0, 1.0));
            (def.anchor_a, def.anchor_b) = (random.point(2.0), random.point(2.0));
            world
                .insert_joint(
                    (index < 5).then_some(bodies[(index + 1) % 3]),
                    bodies[index % 3],
                    &def,
                )
                .unwrap();
        }
        run(&mut world, 200);
        // No body is more than three joints of 7 m from the world, and a fall from there gives 29 m/s.
        let speeds = bodies.map(|body| state(&world, body).velocity.length());
        assert!(
            speeds.iter().all(|&speed| speed < 29.0),
            "{seed}: {speeds:?}"
        );
    }
}

/// A heavy ball swings through a light cart and a heap, which takes every way into the exact solver.
#[test]
fn an_exact_solve_has_the_same_bits_everywhere_and_through_snapshots() {
    let play = |platform: Platform, reloads: bool| {
        let mut world = World::with_platform(Settings::default(), platform).unwrap();
        world
            .insert(&of_kind(
                BodyKind::Static,
                body(Shape::rectangle(40.0, 1.0).unwrap(), 0.0, -5.7),
            ))
            .unwrap();
        crane(&mut world, 4, 500.0);
        for x in [-3.0, -1.2, 0.5] {
            let [a, b] = [-4.7, -3.7].map(|y| world.insert(&block(x, y - 0.2)).unwrap());
            join(
                &mut world,
                Some(a),
                b,
                Vec2::new(x, -4.4),
                JointDef::new(JointKind::Revolute),
            );
            world.insert(&ball(x, -3.0)).unwrap();
        }
        (0..150)
            .map(|_| {
                world.step().unwrap();
                if reloads {
                    world = World::load(&world.save(), platform).unwrap();
                }
                (
                    world.hash(),
                    world
                        .joints()
                        .map(|handle| joint(&world, handle).force)
                        .collect::<Vec<_>>(),
                )
            })
            .collect::<Vec<_>>()
    };
    let expected = play(plainest(), false);
    for (index, layout) in Layout::ALL.into_iter().enumerate() {
        let simd = widths().nth(index % widths().count()).unwrap();
        assert!(
            play(platform(layout, simd, 1 + index % 2), index % 3 != 0) == expected,
            "{layout:?}"
        );
    }
}

//! Stacks that rigid bodies would keep standing, and ones that they would not.

use crate::support::random::Random;
use physlab_engine::{BodyKind, Handle, Mass, Settings, Shape, Vec2, World};

use crate::support::scene::*;

/// Unit cubes on a floor that never sleep, each row shifted by `lean(row)`.
fn wall(rows: u8, columns: u8, lean: impl Fn(u8) -> f32) -> (World, Vec<(Handle, Vec2)>) {
    wall_in(
        settings(|settings| settings.sleep = false),
        rows,
        columns,
        lean,
    )
}

fn wall_in(
    settings: Settings,
    rows: u8,
    columns: u8,
    lean: impl Fn(u8) -> f32,
) -> (World, Vec<(Handle, Vec2)>) {
    let mut world = World::new(settings).unwrap();
    world.insert(&floor(200.0)).unwrap();
    let cells = (0..rows).flat_map(|row| (0..columns).map(move |column| (row, column)));
    let defs =
        cells.map(|(row, column)| block(f32::from(column) + lean(row), 0.5 + f32::from(row)));
    let cubes = defs
        .map(|def| (world.insert(&def).unwrap(), def.position))
        .collect();
    (world, cubes)
}

fn widest_shift(world: &World, cubes: &[(Handle, Vec2)]) -> f32 {
    let shifts = cubes
        .iter()
        .map(|&(cube, start)| (state(world, cube).center.x - start.x).abs());
    shifts.max_by(f32::total_cmp).unwrap()
}

#[test]
fn tall_columns_and_flush_walls_stand() {
    for (rows, columns, zigzag) in [(40, 1, 0.0), (25, 1, 0.04), (25, 10, 0.0)] {
        let (mut world, cubes) = wall(rows, columns, |row| zigzag * f32::from(row % 2));
        run(&mut world, 900);
        // A column falls once its top is about a cube's width out.
        let shift = widest_shift(&world, &cubes);
        assert!(shift < 0.3, "{rows} × {columns}: {shift}");
    }
}

#[test]
fn a_leaning_column_falls_just_when_its_weight_is_past_the_edge() {
    // The five cubes above the lowest have their centre of mass three shifts from its middle.
    for (shift, falls) in [(0.14, false), (0.18, true)] {
        let (mut world, cubes) = wall(6, 1, |row| shift * f32::from(row));
        run(&mut world, 600);
        assert_eq!(widest_shift(&world, &cubes) > 1.0, falls, "{shift}");
    }
}

/// Nothing resists its rolling, so it stays only because it falls asleep.
#[test]
fn a_ball_stays_on_a_level_column_however_heavy() {
    for (rows, density) in [(8, 1.0), (1, 100.0)] {
        let (mut world, _) = wall_in(Settings::default(), rows, 1, |_| 0.0);
        let mut def = ball(0.0, f32::from(rows) + 0.5);
        def.mass = Mass::Density(density);
        let top = [(world.insert(&def).unwrap(), def.position)];
        run(&mut world, 1800);
        assert!(widest_shift(&world, &top) < 0.05, "{rows}");
    }
}

#[test]
fn a_ball_rolls_off_a_seesaw_that_it_tips() {
    let mut world = World::new(Settings::default()).unwrap();
    let pivot = of_kind(BodyKind::Static, ball(0.0, -0.6));
    let plank = body(Shape::rectangle(6.0, 0.2).unwrap(), 0.0, 0.0);
    let [_, _, rider] = [pivot, plank, ball(1.0, 0.6)].map(|def| world.insert(&def).unwrap());
    run(&mut world, 120);
    let rider = state(&world, rider);
    assert!(rider.center.x > 1.5 && rider.spin < -1.0, "{rider:?}");
}

/// Whether a stack of equal slabs still has its top one up after 15 s.
fn stands(middles: &[f32], width: f32, height: f32) -> bool {
    let mut world = World::new(settings(|settings| settings.sleep = false)).unwrap();
    world.insert(&floor(200.0)).unwrap();
    let slab = |(row, &x): (u8, _)| {
        body(
            Shape::rectangle(width, height).unwrap(),
            x,
            height * (f32::from(row) + 0.5),
        )
    };
    let slabs = (0..).zip(middles).map(slab);
    let top = slabs.map(|def| world.insert(&def).unwrap()).last().unwrap();
    run(&mut world, 900);
    state(&world, top).center.y > 0.8 * height * (middles.len() as f32 - 0.5)
}

#[test]
fn a_random_stack_stands_just_if_the_weight_above_each_face_is_over_that_face() {
    let (mut random, mut verdicts) = (Random::new(1), [0; 2]);
    while verdicts.iter().any(|&count| count < 15) {
        let (count, width) = (3 + random.below(16), random.between(0.5, 2.0));
        let (lean, mut x) = (random.between(-1.2, 1.2) / count as f32, 0.0);
        let mut next = || {
            x += (lean + random.between(-0.08, 0.08)) * width;
            x
        };
        let middles: Vec<f32> = (0..count).map(|_| next()).collect();
        // The least distance, in widths, from a load's centre to an end of the face that bears it.
        let room = |row: usize| {
            let center = middles[row..].iter().sum::<f32>() / (count - row) as f32;
            let ends = [middles[row], middles[row.saturating_sub(1)]];
            ends.map(|middle| 0.5 - (center - middle).abs() / width)
                .into_iter()
                .min_by(f32::total_cmp)
                .unwrap()
        };
        let room = (0..count).map(room).min_by(f32::total_cmp).unwrap();
        if !(-0.05..0.15).contains(&room) {
            assert_eq!(
                stands(&middles, width, width * random.between(0.3, 1.0)),
                room > 0.0,
                "{middles:?} of {width}"
            );
            verdicts[usize::from(room > 0.0)] += 1;
        }
    }
}

//! Stacks that rigid bodies would keep standing, and ones that they would not.

use physlab_engine::{BodyKind, Handle, Mass, Settings, Shape, Vec2, World};

use crate::support::scene::*;

/// Unit cubes on a floor that never sleep, each row shifted by `lean(row)`.
fn wall(rows: u8, columns: u8, lean: impl Fn(u8) -> f32) -> (World, Vec<(Handle, Vec2)>) {
    let mut world = World::new(settings(|settings| settings.sleep = false)).unwrap();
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

#[test]
fn a_ball_stays_on_a_level_column_however_heavy() {
    for (rows, density) in [(8, 1.0), (1, 100.0)] {
        let (mut world, _) = wall(rows, 1, |_| 0.0);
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

//! A face across a seam in flat ground stands and bounces as on one slab, and each side bears its share.

use physlab_engine::{
    BodyDef, BodyKind, Handle, Layout, Mass, Rotation, Shape, Solver, Vec2, World,
};

use crate::support::digest::{assert_same_run, step_and_digest};
use crate::support::scene::{
    SOFT, SOLVERS, assert_near, block, body, floor, moving, of_kind, plainest, platform, run,
    settings, state, widths,
};

fn tile(x: f32, top: f32) -> BodyDef {
    of_kind(BodyKind::Static, block(x, top - 0.5))
}

fn world_of(solver: Solver, ground: &[BodyDef]) -> (World, Vec<Handle>) {
    let awake = settings(|settings| (settings.solver, settings.sleep) = (solver, false));
    let mut world = World::new(awake).unwrap();
    let handles = ground
        .iter()
        .map(|def| world.insert(def).unwrap())
        .collect();
    (world, handles)
}

/// The normal force and the friction with which a tile acts on what lies on it, in newtons.
fn forces(world: &World, tile: Handle) -> [f32; 2] {
    let contact = world.contacts().find(|contact| contact.a == tile).unwrap();
    let load: f32 = contact.points().iter().map(|point| point.impulse).sum();
    [load, contact.friction_impulse].map(|impulse| impulse * world.settings().hz)
}

#[test]
fn a_box_bounces_across_a_seam_as_on_a_slab() {
    for solver in SOLVERS {
        for x in [-0.4, -0.1, 0.0, 0.3] {
            let [cut, whole] =
                [&[tile(-0.5, 0.0), tile(0.5, 0.0)][..], &[floor(2.0)]].map(|ground| {
                    let mut world = world_of(solver, ground).0;
                    let mut def = moving(0.0, -3.0, block(x, 0.6));
                    def.restitution = 0.8;
                    let handle = world.insert(&def).unwrap();
                    run(&mut world, 20);
                    state(&world, handle)
                });
            assert!(whole.pose.position.y > 0.7, "it has bounced");
            assert_near(
                (cut.velocity - whole.velocity).length(),
                0.0,
                1e-4,
                (solver, x),
            );
            assert_near(cut.spin, whole.spin, 1e-4, (solver, x));
        }
    }
}

#[test]
fn the_tiles_under_a_box_balance_its_weight_and_its_moment() {
    for solver in SOLVERS {
        for x in [-0.3, 0.0, 0.45] {
            let (mut world, tiles) = world_of(solver, &[tile(-0.5, 0.0), tile(0.5, 0.0)]);
            let handle = world.insert(&block(x, 0.5)).unwrap();
            let (mass, push) = (state(&world, handle).mass, 2.0);
            for _ in 0..120 {
                world
                    .apply_force(handle, Vec2::new(push, 0.0), 0.0)
                    .unwrap();
                world.step().unwrap();
            }
            let [left, right] = [tiles[0], tiles[1]].map(|tile| forces(&world, tile));
            let weight = -mass * world.settings().gravity.y;
            assert_near(left[0] + right[0], weight, 0.01, (solver, x));
            assert_near(left[1] + right[1], push, 0.01, (solver, x));
            // The corners are as far to each side of the centre as the floor is below it.
            assert_near(right[0] - left[0], push, 0.02, (solver, x));
            assert_near(left[1] / left[0], right[1] / right[0], 1e-3, (solver, x));
        }
    }
}

#[test]
fn each_tile_under_a_plank_bears_some_of_it() {
    let ground: Vec<_> = (-2..=2i8).map(|x| tile(x.into(), 0.0)).collect();
    let (mut world, tiles) = world_of(SOFT, &ground);
    let plank = body(Shape::rectangle(4.6, 0.5).unwrap(), 0.0, 0.25);
    let plank = world.insert(&plank).unwrap();
    run(&mut world, 120);
    let weight = -state(&world, plank).mass * world.settings().gravity.y;
    let loads: Vec<_> = tiles.iter().map(|&tile| forces(&world, tile)[0]).collect();
    assert_near(loads.iter().sum(), weight, 0.01, &loads);
    assert!(loads.iter().all(|&load| load > 0.0), "{loads:?}");
}

#[test]
fn ice_beside_rough_ground_gives_no_grip() {
    for solver in SOLVERS {
        for ice in 0..2 {
            let mut ground = [tile(-0.5, 0.0), tile(0.5, 0.0)];
            ground[ice].friction = 0.0;
            let (mut world, tiles) = world_of(solver, &ground);
            world.insert(&moving(1.0, 0.0, block(-0.1, 0.5))).unwrap();
            run(&mut world, 5);
            assert_eq!(forces(&world, tiles[ice])[1], 0.0);
            assert!(forces(&world, tiles[1 - ice])[1] > 0.0);
        }
    }
}

/// Blocks then hold rows that are joined beside rows that are not.
#[test]
fn joined_rows_give_the_same_bits_in_every_width() {
    let play = |platform| {
        let mut world = World::with_platform(settings(|_| {}), platform).unwrap();
        for x in -60..60i8 {
            world.insert(&tile(x.into(), 0.0)).unwrap();
        }
        for index in (0..20u8).map(f32::from) {
            let shape = Shape::rectangle(if index < 2.0 { 9.5 } else { 1.0 }, 1.0).unwrap();
            let x = if index < 2.0 {
                12.0 * index - 45.0
            } else {
                2.3 * index - 20.0
            };
            let mut def = moving(0.3 * index, 0.0, body(shape, x, 0.8));
            def.rotation = Rotation::from_angle(0.004 * index);
            def.restitution = 0.3 * (index % 2.0);
            world.insert(&def).unwrap();
        }
        (0..120)
            .map(|_| step_and_digest(&mut world))
            .collect::<Vec<_>>()
    };
    let expected = play(plainest());
    for simd in widths() {
        assert_same_run(&expected, &play(platform(Layout::SOA, simd, 1)), simd);
    }
}

/// The scene is its own mirror image, so nothing favours either side.
#[test]
fn a_loaded_plank_centred_on_three_tiles_stays_as_level_as_on_a_slab() {
    let three = [-1.0, 0.0, 1.0].map(|x| tile(x, 0.0));
    for solver in SOLVERS {
        let [cut, whole] = [&three[..], &[floor(3.0)]].map(|ground| {
            let mut world = world_of(solver, ground).0;
            let mut plank = body(Shape::rectangle(2.0, 0.2).unwrap(), 0.0, 0.1);
            let mut load = body(Shape::rectangle(0.9, 1.0).unwrap(), 0.0, 0.7);
            (plank.mass, load.mass) = (Mass::Total(1.0), Mass::Total(100.0));
            let plank = world.insert(&plank).unwrap();
            world.insert(&load).unwrap();
            run(&mut world, 240);
            state(&world, plank).pose.rotation.angle()
        });
        assert_near(cut, whole, 1e-3, solver);
    }
}

#[test]
fn a_beam_that_overhangs_a_low_step_bears_only_on_the_upper_side() {
    for solver in SOLVERS {
        let side = |x, top: f32| body(Shape::rectangle(40.0, 1.0).unwrap(), x, top - 0.5);
        let ground = [side(-20.0, 0.0), side(20.0, -0.006)];
        let (mut world, sides) = world_of(solver, &ground.map(|it| of_kind(BodyKind::Static, it)));
        world.insert(&side(-4.0, 1.0)).unwrap();
        run(&mut world, 120);
        assert_eq!(forces(&world, sides[1])[0], 0.0, "{solver:?}");
    }
}

//! However the ground is cut up, it is as smooth and as tight as if it were one piece.

use physlab_engine::{
    BodyKind, Figure, Filter, Part, Pose, Rotation, Settings, Shape, Solver, Vec2, World,
};
use proptest::prelude::*;

use crate::support::digest::{assert_same_run, step_and_digest};
use crate::support::parts::{add, chain, points, shapeless, slab};
use crate::support::property::{check, seeds, solvers};
use crate::support::random::Random;
use crate::support::scene::{assert_near, block, body, moving, of_kind, run, settings, state};

/// How the shapes of the ground are given to the world.
#[derive(Clone, Copy, Debug)]
enum Built {
    Bodies,
    Compound(BodyKind),
}

fn ways_to_build() -> impl Strategy<Value = Built> {
    prop_oneof![
        Just(Built::Bodies),
        Just(Built::Compound(BodyKind::Static)),
        Just(Built::Compound(BodyKind::Kinematic))
    ]
}

fn world_of(solver: Solver, built: Built, shapes: &[Shape]) -> World {
    let mut world = World::new(settings(|settings| settings.solver = solver)).unwrap();
    match built {
        Built::Bodies => {
            for &shape in shapes {
                world
                    .insert(&of_kind(BodyKind::Static, body(shape, 0.0, 0.0)))
                    .unwrap();
            }
        }
        Built::Compound(kind) => {
            let parts: Vec<_> = shapes
                .iter()
                .map(|&shape| Part::new(Figure::Convex(shape)))
                .collect();
            add(&mut world, &shapeless(kind, 0.0, 0.0), parts);
        }
    }
    world
}

/// A slab from x = -8 to 8 with its top at y = 0, cut along random lines. Some pieces are doubled,
/// some of those at the top are only their top edge, and some shapes are buried up to their tips.
fn cut_floor(random: &mut Random) -> Vec<Shape> {
    let mut pieces = vec![points(&[
        (-8.0, -1.0),
        (8.0, -1.0),
        (8.0, 0.0),
        (-8.0, 0.0),
    ])];
    for _ in 0..10 {
        let through = Vec2::new(random.between(-4.0, 4.0), random.pick(&[0.0, 0.0, -0.3]));
        let along = Rotation::from_angle(random.between(0.1, 3.04)).apply(Vec2::new(1.0, 0.0));
        let halves =
            |piece: &Vec<Vec2>| [along, -along].map(|along| left_of(piece, through, along));
        pieces = pieces
            .iter()
            .flat_map(|piece| match halves(piece) {
                halves
                    if halves
                        .iter()
                        .all(|half| Shape::polygon(half).is_ok_and(|half| half.area() > 1e-3)) =>
                {
                    halves.to_vec()
                }
                _ => vec![piece.clone()],
            })
            .collect();
    }
    let mut shapes = Vec::new();
    for piece in pieces {
        let top: Vec<Vec2> = piece
            .iter()
            .copied()
            .filter(|point| point.y == 0.0)
            .collect();
        let shape = match (random.between(0.0, 1.0) < 0.2, &top[..]) {
            (true, &[from, to]) => Shape::segment(from, to),
            _ => Shape::polygon(&piece),
        };
        shapes.extend(vec![shape.unwrap(); random.pick(&[1, 1, 1, 2])]);
    }
    for x in [random.between(-3.0, 3.0), random.between(-3.0, 3.0)] {
        shapes
            .push(Shape::polygon(&points(&[(x, 0.0), (x - 0.4, -0.3), (x + 0.2, -0.5)])).unwrap());
    }
    shapes
}

/// The part of a convex polygon to the left of a line.
fn left_of(polygon: &[Vec2], through: Vec2, along: Vec2) -> Vec<Vec2> {
    let side = |point: Vec2| along.cross(point - through);
    let mut kept = Vec::new();
    for (&from, &to) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
        kept.extend((side(from) >= 0.0).then_some(from));
        if side(from) * side(to) < 0.0 {
            kept.push(from + (to - from) * (side(from) / (side(from) - side(to))));
        }
    }
    kept
}

#[test]
fn a_flat_floor_slows_no_frictionless_body_however_it_is_cut() {
    let capsule =
        |x: f32, y: f32| Shape::capsule(Vec2::new(-x, -y), Vec2::new(x, y), 0.3 - y).unwrap();
    let sliders = [
        Shape::rectangle(1.0, 0.6).unwrap(),
        Shape::rectangle(0.8, 0.4).unwrap().rounded(0.1).unwrap(),
        Shape::circle(0.3).unwrap(),
        Shape::polygon(&points(&[(-0.7, -0.3), (0.7, -0.3), (0.1, 0.2)])).unwrap(),
        capsule(0.4, 0.0),
        capsule(0.0, 0.1),
    ];
    check(
        150,
        (
            seeds(),
            solvers(),
            ways_to_build(),
            0..sliders.len(),
            0.5f32..12.0,
            any::<bool>(),
        ),
        |(seed, solver, built, slider, speed, leftwards): (_, _, _, usize, f32, _)| {
            let mut world = world_of(solver, built, &cut_floor(&mut Random::new(seed)));
            let way: f32 = if leftwards { -1.0 } else { 1.0 };
            let mut def = moving(way * speed, 0.0, body(sliders[slider], -4.0 * way, 0.3));
            (def.friction, def.fixed_rotation) = (0.0, slider == 5);
            let slider = world.insert(&def).unwrap();
            for step in 0..((480.0 / speed) as usize).min(240) {
                world.step().unwrap();
                let slider = state(&world, slider);
                assert_near(slider.velocity.x, way * speed, 0.01 * speed, step);
                assert_near(slider.pose.position.y, 0.3, 0.005, step);
            }
        },
    );
}

/// A closed, star-shaped room, and its walls as segments, as mitred pieces or as overlapping slabs.
fn room(random: &mut Random, style: usize) -> (Vec<Vec2>, Vec<Shape>) {
    let count = random.pick(&[4, 5, 7, 12, 20]);
    let corners: Vec<Vec2> = (0..count)
        .map(|corner| {
            let angle =
                std::f32::consts::TAU * (corner as f32 + random.between(-0.2, 0.2)) / count as f32;
            Rotation::from_angle(angle).apply(Vec2::new(random.between(2.5, 3.6), 0.0))
        })
        .collect();
    let walls = corners
        .iter()
        .zip(corners.iter().cycle().skip(1))
        .map(|(&from, &to)| {
            let along = (to - from) * (0.05 / (to - from).length());
            let out = Vec2::new(along.y, -along.x);
            match style {
                0 => Shape::segment(from, to),
                1 => Shape::polygon(&[from, from * 1.2, to * 1.2, to]),
                _ => Shape::polygon(&[
                    from - along,
                    from - along + out * 4.0,
                    to + along + out * 4.0,
                    to + along,
                ]),
            }
            .unwrap()
        });
    (corners.clone(), walls.collect())
}

/// How far a point is outside a polygon; 0 inside.
fn outside(polygon: &[Vec2], point: Vec2) -> f32 {
    let edges = || polygon.iter().zip(polygon.iter().cycle().skip(1));
    let crossings = edges().filter(|&(a, b)| {
        (a.y > point.y) != (b.y > point.y)
            && point.x < a.x + (b.x - a.x) * (point.y - a.y) / (b.y - a.y)
    });
    let distances = edges().map(|(&a, &b)| {
        (point - a - (b - a) * ((point - a).dot(b - a) / (b - a).dot(b - a)).clamp(0.0, 1.0))
            .length()
    });
    if crossings.count() % 2 == 1 {
        0.0
    } else {
        distances.min_by(f32::total_cmp).unwrap()
    }
}

#[test]
fn no_slow_body_leaves_a_closed_room_or_sinks_into_its_walls() {
    let shapes = [
        Shape::rectangle(1.3, 0.16).unwrap(),
        Shape::rectangle(0.6, 0.6).unwrap(),
        Shape::circle(0.2).unwrap(),
        Shape::polygon(&points(&[(-0.4, -0.15), (0.8, 0.0), (-0.4, 0.15)])).unwrap(),
        Shape::capsule(Vec2::new(-0.5, 0.0), Vec2::new(0.5, 0.0), 0.1).unwrap(),
    ];
    check(
        150,
        (
            seeds(),
            solvers(),
            ways_to_build(),
            0..3usize,
            0..shapes.len(),
        ),
        |(seed, solver, built, style, shape)| {
            let (mut random, shape) = (Random::new(seed), shapes[shape]);
            let (corners, walls) = room(&mut random, style);
            let mut world = world_of(solver, built, &walls);
            let mut def = body(shape, 0.0, 0.0);
            // Gravity of 10 m/s² against this damping is 1 m/s at most, which is within the contact margin.
            (
                def.rotation,
                def.friction,
                def.linear_damping,
                def.angular_damping,
            ) = (random.rotation(), random.pick(&[0.0, 0.6]), 10.0, 10.0);
            let prisoner = world.insert(&def).unwrap();
            for step in 0..600 {
                if step % 200 == 0 {
                    let corner = random.pick(&corners) + random.point(0.3);
                    world
                        .set_gravity(corner * (10.0 / corner.length()))
                        .unwrap();
                }
                world.step().unwrap();
                let pose = state(&world, prisoner).pose;
                for &point in shape.vertices().iter().chain([&Vec2::ZERO]) {
                    assert_near(outside(&corners, pose.apply(point)), 0.0, 0.02, step);
                }
                assert_near(world.penetration(), 0.0, 0.03, step);
            }
        },
    );
}

fn tiles(world: &mut World, filter: impl Fn(usize) -> Filter) -> Vec<physlab_engine::Handle> {
    let tile = |x: usize| {
        let mut def = of_kind(BodyKind::Static, block(x as f32, -0.5));
        def.filter = filter(x);
        def
    };
    (0..8).map(|x| world.insert(&tile(x)).unwrap()).collect()
}

#[test]
fn the_side_of_a_tile_is_a_wall_once_its_neighbour_is_gone_or_is_not_met() {
    for removed in [true, false] {
        let mut world = World::new(settings(|settings| settings.gravity = Vec2::ZERO)).unwrap();
        let layer = |x| if x < 4 && !removed { 2 } else { 1 };
        let tiles = tiles(&mut world, |x| Filter {
            layer: layer(x),
            mask: u32::MAX,
        });
        // Something on top makes the tiles work out their seams first.
        world.insert(&block(3.5, 0.5)).unwrap();
        run(&mut world, 2);
        if removed {
            tiles[..4]
                .iter()
                .for_each(|&tile| world.remove(tile).unwrap());
        }
        let mut def = moving(
            1.0,
            0.0,
            body(Shape::rectangle(0.5, 0.5).unwrap(), 2.5, -0.5),
        );
        def.filter.mask = 1;
        let mover = world.insert(&def).unwrap();
        run(&mut world, 48);
        assert_near(state(&world, mover).pose.position.x, 3.25, 0.01, removed);
    }
}

#[test]
fn a_tile_that_is_moved_into_a_gap_closes_the_seams_beside_it() {
    let mut world = World::new(settings(|_| {})).unwrap();
    let tiles = tiles(&mut world, |_| Filter::default());
    let at = |y| Pose {
        position: Vec2::new(3.0, y),
        ..Pose::default()
    };
    world.set_pose(tiles[3], at(-9.0)).unwrap();
    let resting = world.insert(&block(4.0, 0.5)).unwrap();
    run(&mut world, 2);
    world.remove(resting).unwrap();
    world.set_pose(tiles[3], at(-0.5)).unwrap();
    let mut def = moving(3.0, 0.0, block(0.0, 0.5));
    def.friction = 0.0;
    let slider = world.insert(&def).unwrap();
    run(&mut world, 120);
    assert_near(state(&world, slider).velocity.x, 3.0, 0.01, "speed");
}

#[test]
fn a_body_of_flush_pieces_slides_over_a_corner_without_catching() {
    let mut world = World::new(settings(|_| {})).unwrap();
    for x in [-1.0, 1.0] {
        let mut post = of_kind(
            BodyKind::Static,
            body(Shape::rectangle(0.2, 1.0).unwrap(), x, -0.5),
        );
        post.friction = 0.0;
        world.insert(&post).unwrap();
    }
    let planks: Vec<_> = (-10..10)
        .map(|x| slab(0.5, 0.5, 0.5 * x as f32 + 0.25, 0.25))
        .collect();
    let beam = add(
        &mut world,
        &moving(1.0, 0.0, shapeless(BodyKind::Dynamic, -0.8, 0.0)),
        planks,
    );
    run(&mut world, 90);
    assert_near(state(&world, beam).velocity.x, 1.0, 0.01, "speed");
}

#[test]
fn a_body_of_thin_pieces_rests_on_a_post_that_is_narrower_than_they_are_long() {
    // A tray, whose mitred walls put the inner corners nearer to the post than the outer ones.
    let [bottom, left, right] = [
        [(-1.0, 0.0), (1.0, 0.0), (0.8, 0.2), (-0.8, 0.2)],
        [(-1.0, 0.0), (-0.8, 0.2), (-0.8, 1.0), (-1.0, 1.0)],
        [(1.0, 0.0), (1.0, 1.0), (0.8, 1.0), (0.8, 0.2)],
    ]
    .map(|corners| Shape::polygon(&points(&corners)).unwrap());
    for width in [0.3, 0.6, 1.0, 1.4] {
        let mut world = World::new(Settings::default()).unwrap();
        let post = body(Shape::rectangle(width, 1.0).unwrap(), 0.0, -0.5);
        world.insert(&of_kind(BodyKind::Static, post)).unwrap();
        let parts = [bottom, left, right].map(|shape| Part::new(Figure::Convex(shape)));
        let tray = add(&mut world, &shapeless(BodyKind::Dynamic, 0.0, 0.0), parts);
        for _ in 0..60 {
            world.step().unwrap();
            assert_near(state(&world, tray).pose.position.y, 0.0, 0.002, width);
        }
    }
}

#[test]
fn a_chain_is_solid_from_its_left_only_unless_it_is_two_sided() {
    for (leftwards, two_sided, holds) in [
        (false, false, true),
        (true, false, false),
        (true, true, true),
    ] {
        let mut world = World::new(settings(|_| {})).unwrap();
        let mut line = points(&[(-3.0, 0.0), (0.1, 0.0), (3.0, 0.0)]);
        if leftwards {
            line.reverse();
        }
        add(
            &mut world,
            &shapeless(BodyKind::Static, 0.0, 0.0),
            [chain(line, false, two_sided)],
        );
        let falling = world.insert(&block(0.0, 0.6)).unwrap();
        run(&mut world, 90);
        let height = state(&world, falling).pose.position.y;
        assert!(
            if holds {
                (height - 0.5).abs() < 0.01
            } else {
                height < -5.0
            },
            "{height}"
        );
    }
}

#[test]
fn thousands_of_static_boxes_on_one_spot_bear_a_body() {
    let mut world = World::new(settings(|_| {})).unwrap();
    for _ in 0..3000 {
        world
            .insert(&of_kind(BodyKind::Static, block(0.0, -0.5)))
            .unwrap();
    }
    let top = world.insert(&block(0.2, 0.5)).unwrap();
    run(&mut world, 10);
    assert_near(state(&world, top).pose.position.y, 0.5, 0.005, "height");
}

#[test]
fn a_lintel_of_any_size_rests_on_a_lap_of_a_centimetre() {
    for size in [0.5, 5.0, 100.0] {
        let mut world = World::new(settings(|_| {})).unwrap();
        for side in [-1.0, 1.0] {
            let ledge = body(
                Shape::rectangle(size, size).unwrap(),
                side * (1.5 * size - 0.01),
                -0.5 * size,
            );
            world.insert(&of_kind(BodyKind::Static, ledge)).unwrap();
        }
        let lintel = world
            .insert(&body(
                Shape::rectangle(2.0 * size, size).unwrap(),
                0.0,
                0.5 * size,
            ))
            .unwrap();
        run(&mut world, 60);
        assert_near(
            state(&world, lintel).pose.position.y,
            0.5 * size,
            0.005,
            size,
        );
    }
}

#[test]
fn a_body_that_jumps_up_through_the_end_of_a_chain_keeps_its_speed() {
    for start in [3.6, 3.8, 4.0, 4.2] {
        let mut world = World::new(settings(|settings| settings.gravity.y = -20.0)).unwrap();
        add(
            &mut world,
            &shapeless(BodyKind::Static, 0.0, 0.0),
            [chain(points(&[(4.5, 2.0), (10.0, 2.0)]), false, false)],
        );
        let capsule = Shape::capsule(Vec2::new(0.0, -0.4), Vec2::new(0.0, 0.4), 0.3).unwrap();
        let mut def = moving(4.0, 10.0, body(capsule, start, 0.7));
        (def.friction, def.fixed_rotation) = (0.0, true);
        let player = world.insert(&def).unwrap();
        run(&mut world, 60);
        assert_near(state(&world, player).velocity.x, 4.0, 1e-3, start);
        assert_near(state(&world, player).pose.position.y, 2.7, 0.01, start);
    }
}

#[test]
fn preparing_the_ground_changes_no_result() {
    check(
        20,
        (seeds(), solvers(), ways_to_build()),
        |(seed, solver, built)| {
            let [lazy, prepared] = [false, true].map(|prepares| {
                let floor = cut_floor(&mut Random::new(seed));
                let mut world = world_of(solver, built, &floor);
                world.insert(&moving(8.0, 0.0, block(-6.0, 0.5))).unwrap();
                if prepares {
                    world.prepare_ground();
                }
                Vec::from_iter((0..90).map(|_| step_and_digest(&mut world)))
            });
            assert_same_run(&lazy, &prepared, built);
        },
    );
}

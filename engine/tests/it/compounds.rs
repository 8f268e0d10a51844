//! Bodies of several shapes, outlines and rounded shapes.

use physlab_engine::{
    BodyError, BodyKind, Capacity, Compound, EventKind, Figure, Filter, Handle, Layout, Limits,
    Mass, Part, Platform, Rotation, Settings, Shape, ShapeError, Vec2, World,
};

use crate::support::digest::{assert_same_run, step_and_digest};
use crate::support::heap::{allocations, alone};
use crate::support::parts::{add, chain, part, points, shapeless, slab};
use crate::support::playground::any_shape;
use crate::support::property::{check, seeds, solvers};
use crate::support::random::Random;
use crate::support::scene::{
    BROAD_PHASES, assert_near, ball, block, body, floor, moving, of_kind, plainest, platform, run,
    settings, state, weightless, widths,
};

fn outline(points: Vec<Vec2>) -> Result<Compound, ShapeError> {
    Compound::new(vec![Part::new(Figure::Outline(points))]).map_err(|refusal| refusal.error)
}

fn star(random: &mut Random, count: usize) -> Vec<Vec2> {
    let angle = |corner| std::f32::consts::TAU * corner as f32 / count as f32;
    (0..count)
        .map(|corner| {
            Rotation::from_angle(angle(corner)).apply(Vec2::new(random.between(0.3, 1.0), 0.0))
        })
        .collect()
}

#[test]
fn the_pieces_of_an_outline_have_its_area_and_its_centroid() {
    check(200, (seeds(), 3..60usize), |(seed, count)| {
        let mut random = Random::new(seed);
        let mut corners = star(&mut random, count);
        let edges = || corners.iter().zip(corners.iter().cycle().skip(1));
        let area: f32 = edges().map(|(a, &b)| 0.5 * a.cross(b)).sum();
        let centroid = edges().fold(Vec2::ZERO, |sum, (&a, &b)| {
            sum + (a + b) * (a.cross(b) / (6.0 * area))
        });
        if random.pick(&[true, false]) {
            corners.reverse();
        }
        corners.extend(random.pick(&[None, Some(corners[0])]));
        let found = outline(corners)
            .unwrap()
            .mass(&shapeless(BodyKind::Dynamic, 0.0, 0.0))
            .unwrap();
        assert_near(found.mass, area, 1e-4, "area");
        assert_near((found.center - centroid).length(), 0.0, 1e-4, "centroid");
    });
}

#[test]
fn a_comb_of_twenty_thousand_points_on_a_grid_is_cut_whole() {
    let tooth = |x: f32| [(x, 1.0), (x, 3.0), (x + 1.0, 3.0), (x + 1.0, 1.0)];
    let mut corners: Vec<_> = (0..5000)
        .flat_map(|index| tooth(2.0 * index as f32))
        .collect();
    corners.extend([(9999.0, 0.0), (0.0, 0.0)]);
    let pieces = outline(points(&corners)).unwrap();
    let area: f64 = pieces
        .pieces()
        .iter()
        .map(|piece| f64::from(piece.shape.area()))
        .sum();
    assert!((area - 19_999.0).abs() < 0.5, "{area}");
}

#[test]
fn outlines_that_are_no_simple_polygon_are_refused() {
    for (corners, error) in [
        (
            &[(0.0, 0.0), (1.0, 1.0), (1.0, 0.0), (0.0, 1.0)][..],
            ShapeError::NotSimple,
        ),
        (
            &[(0.0, 0.0), (2.0, 0.0), (2.0, 2.0), (1.0, 0.0), (0.0, 2.0)],
            ShapeError::NotSimple,
        ),
        (&[(0.0, 0.0), (1.0, 0.0), (2.0, 0.0)], ShapeError::NoArea),
        (
            &[(0.0, 0.0), (1.0, 0.0), (1.0, 0.0), (0.0, 0.0)],
            ShapeError::TooFewPoints,
        ),
        (
            &[(0.0, 0.0), (f32::NAN, 0.0), (1.0, 1.0)],
            ShapeError::NotFinite,
        ),
    ] {
        assert_eq!(outline(points(corners)), Err(error));
    }
}

#[test]
fn masses_add_up_by_the_parallel_axis_theorem_unless_they_are_given() {
    let mut head = slab(1.0, 2.0, 2.5, 0.0);
    head.density = 3.0;
    let mut world = World::new(weightless()).unwrap();
    let mut def = shapeless(BodyKind::Dynamic, 1.0, 0.0);
    let hammer = add(&mut world, &def, [slab(4.0, 0.5, 0.0, 0.0), head]);
    let hammer = state(&world, hammer);
    assert_near(hammer.mass, 8.0, 1e-5, "mass");
    assert_near(hammer.center.x, 2.875, 1e-5, "centre");
    assert_near(
        hammer.inertia,
        2.0 * 16.25 / 12.0 + 6.0 * 5.0 / 12.0 + 1.5 * 6.25,
        1e-4,
        "inertia",
    );

    assert_eq!(
        world.insert_compound(&def, &Compound::default()),
        Err(BodyError::NoMass)
    );
    (def.mass, def.center, def.inertia) = (Mass::Total(2.0), Some(Vec2::new(0.0, 1.0)), Some(5.0));
    let point = add(&mut world, &def, []);
    world.apply_impulse(point, Vec2::ZERO, 10.0).unwrap();
    assert_eq!(
        (state(&world, point).center, state(&world, point).spin),
        (Vec2::new(1.0, 1.0), 2.0)
    );
}

#[test]
fn each_part_has_its_own_friction_filter_and_sensor() {
    let mut world = World::new(Settings::default()).unwrap();
    let mut parts = [-10.0, 0.0, 10.0, 20.0].map(|x| slab(10.0, 1.0, x, -0.5));
    (parts[0].friction, parts[2].filter.mask, parts[3].sensor) = (0.0, 0, true);
    let ground = add(&mut world, &shapeless(BodyKind::Static, 0.0, 0.0), parts);
    let [on_ice, on_rock, unmet, sensed] =
        [-10.0, 0.0, 10.0, 20.0].map(|x| world.insert(&moving(1.0, 0.0, block(x, 0.5))).unwrap());
    let mut sensor_events = Vec::new();
    for _ in 0..60 {
        world.step().unwrap();
        let events = world
            .events()
            .iter()
            .filter(|event| matches!(event.kind, EventKind::SensorBegin | EventKind::SensorEnd));
        sensor_events.extend(events.map(|event| (event.kind, event.a, event.b)));
    }
    assert_near(state(&world, on_ice).velocity.x, 1.0, 1e-3, "ice");
    assert_near(state(&world, on_rock).velocity.x, 0.0, 1e-3, "rock");
    assert_near(state(&world, unmet).velocity.y, -10.0, 1e-3, "filter");
    assert_eq!(
        sensor_events,
        [EventKind::SensorBegin, EventKind::SensorEnd].map(|kind| (kind, ground, sensed))
    );
}

#[test]
fn rounded_shapes_and_circles_off_centre_rest_at_their_radius() {
    let capsule = Shape::capsule(Vec2::new(-0.5, 0.0), Vec2::new(0.5, 0.0), 0.25).unwrap();
    let cushion = Shape::rectangle(1.0, 0.3).unwrap().rounded(0.1).unwrap();
    let wheels = [-0.4, 0.4].map(|x| part(Shape::circle(0.15).unwrap(), x, -0.1));
    for support in [
        floor(9.0).shape,
        Shape::rectangle(9.0, 0.6).unwrap().rounded(0.2).unwrap(),
    ] {
        let mut world = World::new(Settings::default()).unwrap();
        world
            .insert(&of_kind(BodyKind::Static, body(support, 0.0, -0.5)))
            .unwrap();
        let bodies = [
            world.insert(&body(capsule, -2.0, 0.3)).unwrap(),
            world.insert(&body(cushion, 0.0, 0.3)).unwrap(),
            add(
                &mut world,
                &shapeless(BodyKind::Dynamic, 2.0, 0.3),
                wheels.clone(),
            ),
        ];
        run(&mut world, 60);
        for handle in bodies {
            assert_near(state(&world, handle).pose.position.y, 0.25, 0.002, handle);
            assert!(!state(&world, handle).awake);
        }
    }
}

#[test]
fn two_capsules_are_as_far_apart_as_their_lines_less_their_radii() {
    check(500, seeds(), |seed| {
        let mut random = Random::new(seed);
        let lines = [0; 2].map(|_| [random.point(1.0), random.point(1.0)]);
        let samples = |[from, to]: [Vec2; 2]| {
            (0..=200).map(move |index| from + (to - from) * (index as f32 / 200.0))
        };
        let to_line = |point: Vec2, [from, to]: [Vec2; 2]| {
            (point
                - from
                - (to - from)
                    * ((point - from).dot(to - from) / (to - from).dot(to - from)).clamp(0.0, 1.0))
            .length()
        };
        let distance = samples(lines[0])
            .map(|point| to_line(point, lines[1]))
            .min_by(f32::total_cmp)
            .unwrap();
        if distance < 0.05 {
            return;
        }
        for (gap, touches) in [(0.01, true), (0.03, false)] {
            let mut world = World::new(weightless()).unwrap();
            for [from, to] in lines {
                world
                    .insert(&body(
                        Shape::capsule(from, to, 0.5 * (distance - gap)).unwrap(),
                        0.0,
                        0.0,
                    ))
                    .unwrap();
            }
            world.step().unwrap();
            assert_eq!(world.contact_count(), usize::from(touches));
            for contact in world.contacts() {
                let least = contact
                    .points()
                    .iter()
                    .map(|point| point.separation)
                    .min_by(f32::total_cmp);
                assert_near(least.unwrap(), gap, 2e-3, "gap");
            }
        }
    });
}

#[test]
fn a_disc_that_is_one_piece_of_a_body_rolls_as_a_plain_one_does() {
    let mut world =
        World::new(settings(|settings| settings.gravity = Vec2::new(3.0, -9.0))).unwrap();
    world.insert(&floor(100.0)).unwrap();
    let disc = add(
        &mut world,
        &shapeless(BodyKind::Dynamic, -1.0, -1.5),
        [part(ball(0.0, 0.0).shape, 1.0, 2.0)],
    );
    run(&mut world, 120);
    assert_near(
        state(&world, disc).velocity.x,
        2.0 / 3.0 * 3.0 * 2.0,
        0.02,
        "speed",
    );
}

/// Makes, changes and removes compounds at random in a bowl, and digests every step.
fn play(seed: u64, settings: Settings, platform: Platform, reloads: bool) -> Vec<u64> {
    let (mut random, mut world) = (
        Random::new(seed),
        World::with_platform(settings, platform).unwrap(),
    );
    let bowl = (-8..=8)
        .map(|x| Vec2::new(0.5 * x as f32, 0.05 * (x * x) as f32 - 1.0))
        .collect();
    add(
        &mut world,
        &shapeless(BodyKind::Static, 0.0, 0.0),
        [chain(bowl, false, false), slab(12.0, 1.0, 0.0, -1.5)],
    );
    let (mut living, mut open): (Vec<Handle>, Vec<_>) = Default::default();
    let mut trace = Vec::new();
    for step in 0..200 {
        match (step < 130).then(|| random.pick(&[0, 0, 1, 1, 2, 3, 4, 5, 6, 6, 6])) {
            Some(choice @ 0..2) if living.len() < 16 => {
                let kind = random.pick(&[
                    BodyKind::Dynamic,
                    BodyKind::Dynamic,
                    BodyKind::Dynamic,
                    BodyKind::Kinematic,
                    BodyKind::Static,
                ]);
                let mut def = shapeless(kind, random.between(-2.0, 2.0), random.between(0.0, 2.0));
                (def.fixed_rotation, def.asleep) = (
                    random.pick(&[false, false, true]),
                    random.pick(&[false, false, true]),
                );
                (def.gravity_scale, def.collision_group) =
                    (random.pick(&[1.0, 1.0, 0.5]), random.pick(&[0, 0, -1, 1]));
                let mut parts = vec![
                    Part::new(Figure::Outline(star(&mut random, 7))),
                    part(random.solid().rounded(0.05).unwrap(), 0.6, 0.0),
                ];
                parts[1].sensor = random.pick(&[false, false, true]);
                def.shape = Shape::capsule(Vec2::ZERO, Vec2::new(0.5, 0.2), 0.2).unwrap();
                living.push(if choice == 0 {
                    add(&mut world, &def, parts)
                } else {
                    world.insert(&def).unwrap()
                });
            }
            Some(2) if living.len() > 6 => world
                .remove(living.swap_remove(step % living.len()))
                .unwrap(),
            Some(3) if !living.is_empty() => {
                let filter = Filter {
                    layer: 1,
                    mask: random.pick(&[0, 1, 1]),
                };
                world.set_filter(random.pick(&living), filter).unwrap();
            }
            Some(4) if !living.is_empty() => {
                let kind = random.pick(&[
                    BodyKind::Dynamic,
                    BodyKind::Dynamic,
                    BodyKind::Kinematic,
                    BodyKind::Static,
                ]);
                world
                    .set_kind(random.pick(&living), kind, Mass::Density(1.0))
                    .unwrap();
            }
            Some(5) if !living.is_empty() => {
                world.set_material(random.pick(&living), 0.3, 0.2).unwrap()
            }
            _ => {}
        }
        if reloads && step % 9 == 0 {
            world = World::load(&world.save(), platform).unwrap();
        }
        trace.push(step_and_digest(&mut world));
        // Each pair of bodies begins once before it ends, however many of its pieces meet.
        for event in world.events() {
            let pair = (
                matches!(event.kind, EventKind::TouchBegin | EventKind::TouchEnd),
                event.a,
                event.b,
            );
            let begins = matches!(event.kind, EventKind::TouchBegin | EventKind::SensorBegin);
            assert_ne!(open.contains(&pair), begins, "{event:?}");
            open.retain(|&other| other != pair);
            open.extend(begins.then_some(pair));
        }
        let touching: std::collections::BTreeSet<_> = world
            .contacts()
            .map(|contact| (true, contact.a, contact.b))
            .collect();
        assert_eq!(
            touching,
            open.iter().copied().filter(|pair| pair.0).collect()
        );
        assert_eq!(touching.len(), world.contact_count());
    }
    trace
}

fn roomy() -> Capacity {
    let mut limits = Limits::new(20);
    (limits.contacts, limits.pieces, limits.shapes) = (2000, 200, 200);
    Capacity::Fixed(limits)
}

#[test]
fn compounds_give_the_same_bits_on_every_platform_and_across_a_reload() {
    check(4, (seeds(), solvers()), |(seed, solver)| {
        let plain = settings(|settings| settings.solver = solver);
        let expected = play(seed, plain, plainest(), false);
        let widths: Vec<_> = widths().collect();
        for (index, layout) in Layout::ALL.into_iter().enumerate() {
            let mut settings = plain;
            (settings.broadphase, settings.capacity) = (
                BROAD_PHASES[index % 3],
                [Capacity::Grow, roomy()][index % 2],
            );
            let platform = platform(layout, widths[index % widths.len()], 1 + index % 2);
            assert_same_run(
                &expected,
                &play(seed, settings, platform, index >= 3),
                (settings, platform),
            );
        }
    });
}

#[test]
fn a_fixed_world_takes_and_refuses_compounds_without_allocating() {
    alone(|| {
        let mut limits = Limits::new(8);
        (limits.pieces, limits.shapes) = (6, 3);
        let mut world = World::new(settings(|settings| {
            settings.capacity = Capacity::Fixed(limits)
        }))
        .unwrap();
        let compound = |widths: &[f32]| {
            Compound::new(
                widths
                    .iter()
                    .map(|&width| slab(width, 0.5, 0.0, 0.0))
                    .collect(),
            )
            .unwrap()
        };
        let (table, varied) = (compound(&[1.0; 3]), compound(&[2.0, 3.0]));
        let mut def = shapeless(BodyKind::Dynamic, 0.0, 0.3);
        (def.gravity_scale, def.collision_group) = (2.0, -1);
        let allocated = allocations(|| {
            world.insert(&floor(9.0)).unwrap();
            let first = world.insert_compound(&def, &table).unwrap();
            assert_eq!(
                world.insert_compound(&def, &varied),
                Err(BodyError::Full),
                "shapes"
            );
            world.insert_compound(&def, &table).unwrap();
            assert_eq!(
                world.insert_compound(&def, &table),
                Err(BodyError::Full),
                "pieces"
            );
            run(&mut world, 20);
            world.remove(first).unwrap();
            world.insert_compound(&def, &table).unwrap();
            world
                .insert(&ball(3.0, 0.5))
                .expect("the refused compound gave back its shape");
            run(&mut world, 20);
        });
        assert_eq!((allocated, world.contact_count()), (0, 3));
    });
}

/// A heap that is dense enough to fill vectors with curved shapes, and for the grid to place pieces.
fn play_heap(seed: u64, settings: Settings, platform: Platform) -> Vec<u64> {
    let mut world = World::with_platform(settings, platform).unwrap();
    let mut random = Random::new(seed);
    world.insert(&floor(40.0)).unwrap();
    for index in 0..80u8 {
        let parts = (0..random.pick(&[1, 2, 3, 10])).map(|_| {
            let mut part = Part::new(Figure::Convex(any_shape(&mut random)));
            part.pose = random.pose(0.5);
            part
        });
        let (x, y) = (f32::from(index % 10), f32::from(index / 10));
        let mut def = shapeless(BodyKind::Dynamic, 1.5 * x - 7.0, 1.5 * y + 1.0);
        (def.mass, def.inertia) = (Mass::Total(1.0), Some(0.3));
        let disc = Part::new(Figure::Convex(Shape::circle(0.2).unwrap()));
        add(&mut world, &def, Vec::from_iter(parts.chain([disc])));
    }
    let digests = (0..40).map(|_| step_and_digest(&mut world)).collect();
    assert!(world.contacts().count() > 100);
    digests
}

#[test]
fn a_heap_of_compounds_has_the_same_bits_in_every_width_and_broad_phase() {
    check(3, (seeds(), solvers()), |(seed, solver)| {
        let mut settings = settings(|settings| settings.solver = solver);
        settings.broadphase = BROAD_PHASES[0];
        let expected = play_heap(seed, settings, plainest());
        for (simd, broadphase) in widths().flat_map(|simd| BROAD_PHASES.map(|it| (simd, it))) {
            settings.broadphase = broadphase;
            let found = play_heap(seed, settings, platform(Layout::HYBRID, simd, 1));
            assert_same_run(&expected, &found, (simd, broadphase));
        }
    });
}

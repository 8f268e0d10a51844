//! Contacts against a brute-force distance, for every pair of shapes.

use std::cell::Cell;

use physlab_engine::{BodyKind, Pose, Rotation, Shape, Vec2, World};

use crate::support::distance::Placed;
use crate::support::property::{check, seeds, solvers};
use crate::support::random::Random;
use crate::support::scene::*;

const MARGIN: f32 = 0.02;
/// An engine may keep to one reference face while another is better by this much.
const SLOP: f32 = 0.005;

/// Slides `b` in along `direction` until it is `distance` from `a`.
fn approach(a: &Placed, b: &Shape, mut pose: Pose, direction: Vec2, distance: f32) -> Option<Pose> {
    pose.position += direction * 3.0;
    for _ in 0..60 {
        let excess = a.distance(&Placed::new(b, pose)) - distance;
        if excess < 1e-4 {
            return Some(pose);
        }
        pose.position -= direction * excess;
    }
    None
}

/// Makes two bodies `distance` apart and checks their contact. Returns whether they touch.
fn check_pair(seed: u64, distance: f32) -> Option<bool> {
    let mut random = Random::new(seed);
    let (shape_a, shape_b) = (random.shape(), random.shape());
    let mut pose_a = random.pose(20.0);
    let mut pose_b = Pose {
        position: pose_a.position,
        rotation: random.rotation(),
    };
    if random.one_in(4) {
        // Parallel faces, as in a stack.
        (pose_a.rotation, pose_b.rotation) = (Rotation::IDENTITY, Rotation::IDENTITY);
    }
    let direction = random.rotation().apply(Vec2::new(1.0, 0.0));
    let pose_b = approach(
        &Placed::new(&shape_a, pose_a),
        &shape_b,
        pose_b,
        direction,
        distance,
    )?;

    // A step this short moves nothing by a measurable amount.
    let mut settings = weightless();
    settings.hz = 10_000.0;
    let mut world = World::new(settings).unwrap();
    let kind = random.pick(&[BodyKind::Dynamic, BodyKind::Kinematic, BodyKind::Static]);
    let mut bodies = [
        (shape_a, pose_a, kind),
        (shape_b, pose_b, BodyKind::Dynamic),
    ];
    bodies.rotate_left(random.below(2));
    for (shape, pose, kind) in bodies {
        let mut def = of_kind(kind, body(shape, pose.position.x, pose.position.y));
        def.rotation = pose.rotation;
        world.insert(&def).unwrap();
    }
    world.step().unwrap();

    let Some(contact) = world.contacts().next() else {
        return Some(false);
    };
    let (a, b) = (Placed::of(&world, contact.a), Placed::of(&world, contact.b));
    let distance = a.distance(&b);
    let context = (seed, bodies, &contact);
    assert_near(contact.normal.length(), 1.0, 1e-4, context);
    assert_near(
        a.gap_along(&b, contact.normal),
        distance,
        SLOP,
        ("normal", context),
    );
    let separations = contact.points().iter().map(|point| point.separation);
    let least = separations
        .min_by(f32::total_cmp)
        .expect("a contact has a point");
    assert_near(least, distance, SLOP, ("separation", context));
    assert_near(
        world.penetration(),
        if least < 0.0 { -least } else { 0.0 },
        1e-5,
        context,
    );
    for point in contact.points() {
        // A point lies in the gap, or in the overlap, that its separation measures.
        let at = Placed::point(point.position);
        let reach = point.separation.abs() + SLOP;
        assert!(
            a.distance(&at) <= reach && b.distance(&at) <= reach,
            "point: {context:?}"
        );
    }
    Some(true)
}

/// Tries `count` pairs between two distances, all of which must touch, or not.
fn check_pairs(count: u32, nearest: f32, farthest: f32, touch: bool) {
    let tried = Cell::new(0);
    check(count, (seeds(), nearest..farthest), |(seed, distance)| {
        if let Some(touches) = check_pair(seed, distance) {
            tried.set(tried.get() + 1);
            assert_eq!(touches, touch);
        }
    });
    assert!(tried.get() > count / 2);
}

#[test]
fn overlapping_shapes_touch_at_their_depth() {
    check_pairs(1500, -0.04, 0.0, true);
}

#[test]
fn shapes_within_the_margin_touch_at_their_distance() {
    check_pairs(1500, 0.0, MARGIN - 0.001, true);
}

#[test]
fn shapes_beyond_the_margin_do_not_touch() {
    check_pairs(1500, MARGIN + 0.001, 0.1, false);
}

#[test]
fn a_box_rests_on_its_two_corners_which_carry_its_weight() {
    for solver in SOLVERS {
        let mut settings = settings(|settings| settings.solver = solver);
        settings.sleep = false;
        let mut world = World::new(settings).unwrap();
        world.insert(&floor(10.0)).unwrap();
        world.insert(&block(2.0, 0.5)).unwrap();
        run(&mut world, 60);
        let contact = world.contacts().next().unwrap();
        let mut points = contact.points().to_vec();
        points.sort_by(|a, b| a.position.x.total_cmp(&b.position.x));
        assert_eq!(points.len(), 2);
        for (point, x) in points.iter().zip([1.5, 2.5]) {
            assert_near(point.position.x, x, 0.01, solver);
            assert_near(point.position.y, 0.0, 0.01, solver);
            // Half of m g dt.
            assert_near(point.impulse, 0.5 * 10.0 / 60.0, 0.005, solver);
        }
    }
}

#[test]
fn the_margin_is_the_one_in_the_settings() {
    for (margin, gap, contacts) in [
        (0.3, 0.29, 1),
        (0.3, 0.31, 0),
        (0.0, 0.005, 0),
        (0.0, -0.005, 1),
    ] {
        for (def, broadphase) in [ball, block].into_iter().zip(BROAD_PHASES) {
            let mut settings = weightless();
            settings.contact_margin = margin;
            settings.broadphase = broadphase;
            let mut world = World::new(settings).unwrap();
            world.insert(&def(0.0, 0.0)).unwrap();
            world.insert(&def(1.0 + gap, 0.0)).unwrap();
            world.step().unwrap();
            assert_eq!(
                world.contact_count(),
                contacts,
                "margin {margin}, gap {gap}"
            );
        }
    }
}

#[test]
fn any_two_solids_made_at_one_point_come_apart() {
    check(60, (seeds(), solvers()), |(seed, solver)| {
        let mut random = Random::new(seed);
        let mut settings = weightless();
        settings.solver = solver;
        let mut world = World::new(settings).unwrap();
        let first = random.solid();
        let second = if random.one_in(2) {
            first
        } else {
            random.solid()
        };
        let [a, b] = [first, second].map(|shape| world.insert(&body(shape, 0.0, 0.0)).unwrap());
        run(&mut world, 180);
        let distance = Placed::of(&world, a).distance(&Placed::of(&world, b));
        assert!(distance > -0.02, "{distance}");
    });
}

#[test]
fn the_penetration_of_a_moving_heap_is_the_true_one() {
    let mut world = World::new(settings(|settings| settings.sleep = false)).unwrap();
    add_heap(&mut world, 60, 9);
    run(&mut world, 120);
    for _ in 0..10 {
        run(&mut world, 20);
        let depth = |a, b| -Placed::of(&world, a).distance(&Placed::of(&world, b));
        let depths = world.contacts().map(|contact| depth(contact.a, contact.b));
        let deepest = depths.chain([0.0]).max_by(f32::total_cmp).unwrap();
        assert_near(world.penetration(), deepest, SLOP, world.steps());
    }
}

#[test]
fn a_polygon_has_no_straight_corner_however_it_is_turned() {
    let mut random = Random::new(1);
    let corners = [
        (-4.0, 0.0),
        (-1.0, 0.0),
        (1.0, 0.0),
        (4.0, 0.0),
        (4.0, 1.0),
        (4.0, 2.0),
        (-4.0, 2.0),
    ];
    for _ in 0..200 {
        let pose = random.pose(3.0);
        let mut points = corners.map(|(x, y)| pose.apply(Vec2::new(x, y)));
        points.rotate_left(random.below(corners.len()));
        let shape = Shape::polygon(&points).unwrap();
        assert_eq!(shape.vertices().len(), 4, "{points:?}");
        assert_near(shape.area(), 16.0, 1e-4, points);
    }
}

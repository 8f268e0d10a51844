//! Outlines are cut into few convex pieces that cover them exactly, or refused if not simple.

use physlab_engine::{Compound, Figure, Part, Rotation, Shape, ShapeError, Vec2};

use crate::support::property::{check, seeds};
use crate::support::random::Random;

fn cut(points: &[Vec2]) -> Result<Vec<Shape>, ShapeError> {
    let compound = Compound::new(vec![Part::new(Figure::Outline(points.to_vec()))]);
    let compound = compound.map_err(|refusal| refusal.error)?;
    Ok(compound.pieces().iter().map(|piece| piece.shape).collect())
}

fn at(x: impl Into<f64>, y: impl Into<f64>) -> Vec2 {
    Vec2::new(x.into() as f32, y.into() as f32)
}

fn turn(a: Vec2, b: Vec2, c: Vec2) -> f64 {
    let [a, b, c] = [a, b, c].map(|point| (f64::from(point.x), f64::from(point.y)));
    (b.0 - a.0) * (c.1 - a.1) - (b.1 - a.1) * (c.0 - a.0)
}

fn sides(points: &[Vec2]) -> impl Iterator<Item = (Vec2, Vec2)> {
    (0..points.len()).map(|side| (points[side], points[(side + 1) % points.len()]))
}

fn area(points: &[Vec2]) -> f64 {
    let doubled: f64 = sides(points).map(|(a, b)| turn(points[0], a, b)).sum();
    doubled.abs() / 2.0
}

fn contains(points: &[Vec2], point: Vec2) -> bool {
    let crossed = sides(points).filter(|&(a, b)| {
        (a.y > point.y) != (b.y > point.y) && (turn(a, b, point) > 0.0) == (b.y > a.y)
    });
    crossed.count() % 2 == 1
}

/// Tries every pair of sides. It is exact on a small grid.
fn is_simple(points: &[Vec2]) -> bool {
    let sides: Vec<_> = sides(points).collect();
    let is_on = |(a, b): (Vec2, Vec2), p: Vec2| turn(a, b, p) == 0.0 && (a - p).dot(b - p) <= 0.0;
    let parts = |(a, b), (c, d)| turn(a, b, c) * turn(a, b, d) < 0.0;
    (0..sides.len()).all(|i| {
        (0..sides.len()).filter(|&j| j != i).all(|j| {
            let is_next = (i + 1) % sides.len() == j;
            let crosses = parts(sides[i], sides[j]) && parts(sides[j], sides[i]);
            !crosses && (is_next || !is_on(sides[i], sides[j].0))
        })
    })
}

/// The pieces are convex and have the outline's area, and each of `probes` points inside it is in
/// just one of them.
fn assert_covered(points: &[Vec2], probes: usize, random: &mut Random) -> Vec<Shape> {
    let pieces = cut(points).unwrap_or_else(|error| panic!("{error}: {points:?}"));
    for corners in pieces.iter().map(Shape::vertices) {
        let is_convex = |(a, b)| {
            (corners.iter()).all(|&point| point == a || point == b || turn(a, b, point) > 0.0)
        };
        assert!(sides(corners).all(is_convex), "{corners:?}");
    }
    let total: f64 = pieces.iter().map(|piece| area(piece.vertices())).sum();
    assert!((total / area(points) - 1.0).abs() < 1e-5, "{points:?}");
    for _ in 0..probes {
        let [a, b, c] = [(); 3].map(|()| random.pick(points));
        let probe = a + (b - a) * random.between(0.0, 1.0) + (c - b) * random.between(0.0, 0.5);
        let probe = probe + random.point(0.1);
        let holders = (pieces.iter()).filter(|piece| contains(piece.vertices(), probe));
        let expected = usize::from(contains(points, probe));
        assert_eq!(holders.count(), expected, "{probe:?} in {points:?}");
    }
    pieces
}

fn comb(teeth: u32) -> Vec<Vec2> {
    let tooth = |y: u32| [at(0, y), at(100, y), at(100, y + 1), at(0, y + 1)];
    let teeth_points = (0..teeth).flat_map(|index| tooth(2 * index));
    teeth_points
        .chain([at(-5, 2 * teeth - 1), at(-5, 0)])
        .collect()
}

/// A band that winds outwards, with twelve points a turn on each of its banks.
fn spiral(count: u32) -> Vec<Vec2> {
    let bank = |step: u32, offset: f32| {
        let rotation = Rotation::from_angle((step % 12) as f32 * std::f32::consts::TAU / 12.0);
        rotation.apply(Vec2::new(2.0 + step as f32 / 12.0 + offset, 0.0))
    };
    let inner = (0..count).rev().map(|step| bank(step, 0.0));
    (0..count)
        .map(|step| bank(step, 0.5))
        .chain(inner)
        .collect()
}

/// A corridor on a grid, whose floor and ceiling go up and down in steps.
fn blocky(columns: u32, random: &mut Random) -> Vec<Vec2> {
    let mut bank = |sign: f32| -> Vec<Vec2> {
        let column = |x| {
            let y = sign * (1 + random.below(5)) as f32;
            [at(x, y), at(x + 1, y)]
        };
        (0..columns).flat_map(column).collect()
    };
    let (floor, ceiling) = (bank(-1.0), bank(1.0));
    floor.into_iter().chain(ceiling.into_iter().rev()).collect()
}

/// Swaps the axes, mirrors, turns and reverses, each by chance.
fn placed(mut points: Vec<Vec2>, random: &mut Random) -> Vec<Vec2> {
    let (swaps, mirror) = (random.one_in(2), random.pick(&[1.0, -1.0]));
    let rotations = [Rotation::IDENTITY, random.rotation()];
    let rotation = random.pick(&rotations);
    for point in &mut points {
        let Vec2 { x, y } = *point;
        *point = rotation.apply(if swaps { at(y, x) } else { at(x, y) } * mirror);
    }
    if random.one_in(2) {
        points.reverse();
    }
    points
}

#[test]
fn an_outline_on_a_small_grid_is_covered_if_it_is_simple_and_else_refused() {
    check(300, (seeds(), 3..9usize), |(seed, size)| {
        // Each point that keeps it simple stays, so it grows ever more tangled.
        let mut random = Random::new(seed);
        let mut points = vec![at(0, 0), at(1, 0), at(0, 1)];
        for _ in 0..60 {
            let [x, y] = [(); 2].map(|()| random.below(size) as i32 - 2);
            let mut tried = points.clone();
            tried.insert(random.below(points.len()), at(x, y));
            if sides(&tried).any(|(a, b)| a == b) {
                continue;
            } else if is_simple(&tried) {
                assert_covered(&tried, 8, &mut random);
                points = tried;
            } else {
                let flat = (tried.iter()).all(|&point| turn(tried[0], tried[1], point) == 0.0);
                assert!(
                    flat || cut(&tried) == Err(ShapeError::NotSimple),
                    "{tried:?}"
                );
            }
        }
    });
}

#[test]
fn random_points_are_refused_just_if_their_sides_meet() {
    check(5000, (seeds(), 4..12usize), |(seed, count)| {
        let mut random = Random::new(seed);
        let mut coordinate = || random.below(7) as i32 - 3;
        let points: Vec<_> = (0..count).map(|_| at(coordinate(), coordinate())).collect();
        if sides(&points).all(|(a, b)| a != b) {
            assert_eq!(cut(&points).is_ok(), is_simple(&points), "{points:?}");
        }
    });
}

#[test]
fn combs_spirals_and_blocky_levels_are_covered_in_any_direction() {
    check(100, (seeds(), 2..40u32), |(seed, size)| {
        let mut random = Random::new(seed);
        for points in [comb(size), spiral(size), blocky(size, &mut random)] {
            assert_covered(&placed(points, &mut random), 40, &mut random);
        }
    });
}

#[test]
fn a_comb_is_cut_into_its_teeth_and_its_back() {
    let pieces = assert_covered(&comb(2000), 20, &mut Random::new(1));
    assert!(pieces.len() <= 2000 + 1, "{}", pieces.len());
}

#[test]
fn a_convex_outline_of_up_to_eight_corners_stays_whole() {
    check(100, seeds(), |seed| {
        let shape = Random::new(seed).solid();
        if shape.radius().is_none() {
            assert_eq!(cut(shape.vertices()).unwrap().len(), 1);
        }
    });
}

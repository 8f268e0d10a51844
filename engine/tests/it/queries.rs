//! Casts and overlaps find what brute force in `f64` finds, with an index or without.

use physlab_engine::{
    BodyKind, BroadPhase, Compound, Figure, Handle, Hit, Part, Platform, Pose, QueryFilter,
    Settings, Shape, Vec2, World,
};

use crate::support::distance::Placed;
use crate::support::heap::{allocations, alone};
use crate::support::parts::{add, points, shapeless};
use crate::support::playground::{Known, Playground, ample, any_shape, assorted, compose};
use crate::support::property::{check, seeds};
use crate::support::scene::*;

/// In metres: nearer than this, the engine and the model may each be right.
const CLOSE: f32 = 1e-4;

/// A ray if it has no shape.
#[derive(Clone, Copy, Debug)]
struct Query {
    shape: Option<Shape>,
    from: Pose,
    to: Vec2,
    filter: QueryFilter,
}

impl Query {
    fn random(playground: &mut Playground) -> Self {
        let (from, to, body) = (playground.pose(), playground.pose(), playground.any_body());
        let random = &mut playground.random;
        let mut filter = QueryFilter::new(random.pick(&[u32::MAX, u32::MAX, 1, 2]));
        (filter.sensors, filter.exclude) = (random.one_in(4), Some(body));
        Self {
            shape: random.one_in(2).then(|| any_shape(random)),
            from,
            to: to.position,
            filter,
        }
    }

    fn cast(&self, world: &World) -> Option<Hit> {
        match &self.shape {
            Some(shape) => world.cast_shape(shape, self.from, self.to, self.filter),
            None => world.cast_ray(self.from.position, self.to, self.filter),
        }
    }

    fn overlap(&self, world: &World) -> (usize, [Option<Handle>; 64]) {
        let mut found = [None; 64];
        let count = |shape| world.overlap(&shape, self.from, self.filter, &mut found);
        (self.shape.map_or(0, count), found)
    }

    fn at(&self, fraction: f32) -> Placed {
        let position = self.from.position + (self.to - self.from.position) * fraction;
        let pose = Pose {
            position,
            ..self.from
        };
        (self.shape).map_or(Placed::point(position), |shape| Placed::new(&shape, pose))
    }

    /// The pieces that it sees, in the world.
    fn visible(&self, playground: &Playground) -> Vec<(Handle, usize, Known)> {
        let mut visible = Vec::new();
        for (&handle, pieces) in &playground.pieces {
            for (index, &(mut piece)) in pieces.iter().enumerate() {
                piece.pose = compose(state(&playground.world, handle).pose, piece.pose);
                if (piece.filter.layer & self.filter.mask != 0 && piece.filter.mask != 0)
                    && (self.filter.sensors || !piece.sensor)
                    && self.filter.exclude != Some(handle)
                {
                    visible.push((handle, index, piece));
                }
            }
        }
        visible
    }

    fn is_behind(&self, piece: &Known) -> bool {
        let center = self
            .from
            .apply(self.shape.map_or(Vec2::ZERO, |shape| shape.centroid()));
        let end = |index: usize| piece.pose.apply(piece.shape.vertices()[index]);
        piece.one_sided && (end(1) - end(0)).cross(center - end(0)) < 0.0
    }

    /// Whether it comes to touch a shape before that fraction. The distance is convex in it.
    fn meets_before(&self, target: &Placed, mut high: f32) -> bool {
        let (mut low, length) = (0.0, (self.to - self.from.position).length());
        while high > low {
            let ends = [2.0 * low + high, low + 2.0 * high].map(|sum| sum / 3.0);
            let [first, second] = ends.map(|fraction| target.distance(&self.at(fraction)));
            if first < 0.1 * CLOSE {
                return true;
            } else if first > (high - low) * length + 0.1 * CLOSE || high - low < 1e-7 {
                break;
            }
            (low, high) = if first < second {
                (low, ends[1])
            } else {
                (ends[0], high)
            };
        }
        false
    }

    /// Returns whether it hit.
    fn check_cast(&self, playground: &Playground) -> bool {
        let (hit, length) = (
            self.cast(&playground.world),
            (self.to - self.from.position).length(),
        );
        let clear_until = hit.map_or(1.0, |hit| hit.fraction) - 20.0 * CLOSE / length;
        let mut is_explained = hit.is_none();
        for (handle, index, piece) in self.visible(playground) {
            let target = Placed::new(&piece.shape, piece.pose);
            if self.is_behind(&piece) || target.distance(&self.at(0.0)) < 0.0 {
                continue;
            }
            assert!(
                !self.meets_before(&target, clear_until),
                "{self:?} passed {handle:?}"
            );
            if let Some(hit) = hit.filter(|hit| (hit.body, hit.piece) == (handle, index)) {
                let (there, point) = (self.at(hit.fraction), Placed::point(hit.point));
                assert_near(hit.normal.length(), 1.0, 1e-4, hit);
                assert_near(target.distance(&there), 0.0, CLOSE, (self, hit));
                assert_near(
                    target.gap_along(&there, hit.normal),
                    0.0,
                    10.0 * CLOSE,
                    (self, hit),
                );
                assert_near(target.distance(&point), 0.0, CLOSE, (self, hit));
                assert_near(there.distance(&point), 0.0, CLOSE, (self, hit));
                is_explained = true;
            }
        }
        assert!(is_explained, "{self:?} must not see {hit:?}");
        hit.is_some()
    }

    /// All hits are what the nearest would be, were each body alone; and any hit is one of those.
    fn check_all(&self, playground: &Playground) {
        let (
            world,
            Self {
                from, to, filter, ..
            },
        ) = (&playground.world, *self);
        let all = |found: &mut [Option<Hit>]| match &self.shape {
            Some(shape) => world.cast_shape_all(shape, from, to, filter, found),
            None => world.cast_ray_all(from.position, to, filter, found),
        };
        let any = match &self.shape {
            Some(shape) => world.cast_shape_any(shape, from, to, filter),
            None => world.cast_ray_any(from.position, to, filter),
        };
        let (mut found, mut few) = ([None; 64], [None; 2]);
        let count = all(&mut found);
        assert_eq!((all(&mut few), &few[..]), (count, &found[..2]));
        assert_eq!((any, found[0]), (count > 0, self.cast(world)));
        let hits: Vec<Hit> = found.into_iter().flatten().collect();
        assert!(hits.len() == count && hits.is_sorted_by_key(|hit| (hit.fraction, hit.body)));
        let margin = 20.0 * CLOSE / (to - from.position).length();
        let visible = self.visible(playground);
        let is_in =
            |piece: &Known| Placed::new(&piece.shape, piece.pose).distance(&self.at(0.0)) < 0.0;
        for (handle, index, piece) in &visible {
            let (target, mut own) = (
                Placed::new(&piece.shape, piece.pose),
                hits.iter().filter(|hit| hit.body == *handle),
            );
            let hit = own.next();
            assert!(own.next().is_none());
            if let Some(hit) = hit.filter(|hit| hit.piece == *index) {
                assert_near(
                    target.distance(&self.at(hit.fraction)),
                    0.0,
                    CLOSE,
                    (self, hit),
                );
            }
            if !self.is_behind(piece)
                && !visible
                    .iter()
                    .any(|(body, _, piece)| body == handle && is_in(piece))
            {
                let clear_until = hit.map_or(1.0, |hit| hit.fraction) - margin;
                assert!(
                    !self.meets_before(&target, clear_until),
                    "{self:?} passed {handle:?}"
                );
            }
        }
        assert!(hits.iter().all(|hit| {
            visible
                .iter()
                .any(|it| (it.0, it.1) == (hit.body, hit.piece))
        }));
    }

    fn check_distances(&self, playground: &Playground) {
        let (world, own, mut least) = (&playground.world, self.at(0.0), f32::INFINITY);
        let mut lowest = None;
        for (handle, _, piece) in self.visible(playground) {
            let target = Placed::new(&piece.shape, piece.pose);
            let distance = target.distance(&own);
            least = if distance < least { distance } else { least };
            lowest = lowest.or((distance <= 0.0).then_some(handle));
            let Some(shape) = self.shape else { continue };
            let found = shape.distance(self.from, &piece.shape, piece.pose).unwrap();
            assert_near(found.distance, distance, CLOSE, self);
            assert_near(
                own.gap_along(&target, found.normal),
                distance,
                10.0 * CLOSE,
                self,
            );
            assert_eq!(found.points.is_some(), found.distance >= 0.0);
            for (point, on) in found.points.into_iter().flatten().zip([&own, &target]) {
                assert_near(on.distance(&Placed::point(point)), 0.0, 10.0 * CLOSE, self);
            }
        }
        let Some(shape) = self.shape else {
            return assert_eq!(world.body_at(self.from.position, self.filter), lowest);
        };
        for within in [0.3, f32::INFINITY] {
            let found = world.nearest_body(&shape, self.from, within, self.filter);
            assert_eq!(found.is_some(), least < within);
            assert!(found.is_none_or(|(_, found)| (found.distance - least).abs() < CLOSE));
        }
    }

    fn check_overlap(&self, playground: &Playground) {
        let (visible, own) = (self.visible(playground).into_iter(), self.at(0.0));
        let mut expected: Vec<_> = visible
            .filter(|(.., piece)| Placed::new(&piece.shape, piece.pose).distance(&own) <= 0.0)
            .map(|(handle, ..)| handle)
            .collect();
        expected.dedup();
        let (count, found) = self.overlap(&playground.world);
        assert_eq!(found.into_iter().flatten().collect::<Vec<_>>(), expected);
        assert_eq!(count, expected.len());
    }
}

fn with_broad_phase(broadphase: BroadPhase) -> Settings {
    settings(|settings| settings.broadphase = broadphase)
}

#[test]
fn queries_see_every_edit_and_find_what_brute_force_finds() {
    for broadphase in [BroadPhase::Tree, BroadPhase::Rebuild, BroadPhase::Off] {
        check(2, seeds(), |seed| {
            let settings = with_broad_phase(broadphase);
            let (mut playground, mut hits) = (Playground::new(settings, plainest(), seed, 25), 0);
            for round in 0..60 {
                // An index that outlived a step or an edit would be wrong.
                playground.world.expect_queries(1000);
                match round % 3 {
                    0 => run(&mut playground.world, 1),
                    1 => playground.edit(),
                    _ => {}
                }
                let query = Query::random(&mut playground);
                hits += usize::from(query.check_cast(&playground));
                query.check_all(&playground);
                query.check_distances(&playground);
                if query.shape.is_some() {
                    query.check_overlap(&playground);
                }
            }
            assert!((15..60).contains(&hits), "{hits} hits");
        });
    }
}

#[test]
fn no_index_layout_width_or_broad_phase_changes_an_answer() {
    let answers = |settings, platform, announced| {
        let mut playground = Playground::new(settings, platform, 7, 150);
        let mut answers = Vec::new();
        for _ in 0..20 {
            playground.edit();
            run(&mut playground.world, 1);
            playground.world.expect_queries(announced);
            for _ in 0..20 {
                let query = Query::random(&mut playground);
                answers.push((
                    query.cast(&playground.world),
                    query.overlap(&playground.world),
                ));
            }
        }
        (answers, playground.world.memory())
    };
    let (expected, without_index) = answers(Settings::default(), plainest(), 0);
    assert!(answers(Settings::default(), plainest(), 1000).1 > without_index + 4000);
    for (platform, broadphase) in assorted() {
        for announced in [0, 1000] {
            let found = answers(with_broad_phase(broadphase), platform, announced);
            assert!(found.0 == expected, "{platform:?}, {announced}");
        }
    }
}

#[test]
fn of_bodies_that_are_met_at_once_the_lowest_is_the_hit() {
    use BodyKind::{Dynamic, Static};
    for kinds in [[Dynamic, Static, Static], [Static, Dynamic, Static]] {
        let mut world = World::new(weightless()).unwrap();
        let handles = kinds.map(|kind| world.insert(&of_kind(kind, block(5.5, 0.0))).unwrap());
        for announced in [0, 1000] {
            world.expect_queries(announced);
            let hit = world.cast_ray(Vec2::ZERO, Vec2::new(10.0, 0.0), QueryFilter::default());
            let hit = hit.unwrap();
            assert_eq!((hit.body, hit.fraction), (handles[0], 0.5));
            assert_eq!(
                (hit.point, hit.normal),
                (Vec2::new(5.0, 0.0), Vec2::new(-1.0, 0.0))
            );
        }
    }
}

#[test]
fn no_ray_slips_through_a_corner_of_a_chain_and_no_box_past_its_twin() {
    let mut world = World::new(weightless()).unwrap();
    let points: Vec<_> = (0..40u8)
        .map(|x| Vec2::new(0.37 * f32::from(x), 0.01 * f32::from(x % 7)))
        .collect();
    let chain = Figure::Chain {
        points: points.clone(),
        closed: false,
        two_sided: false,
    };
    let ground = Compound::new(vec![Part::new(chain)]).unwrap();
    world
        .insert_compound(&of_kind(BodyKind::Static, block(0.0, 0.0)), &ground)
        .unwrap();
    for &corner in &points[1..39] {
        let (above, filter) = (Vec2::new(0.3, 2.1), QueryFilter::default());
        assert!(
            world
                .cast_ray(corner + above, corner - above, filter)
                .is_some()
        );
        assert!(
            world
                .cast_ray(corner - above, corner + above, filter)
                .is_none()
        );
    }
    let mut playground = Playground::new(weightless(), plainest(), 1, 0);
    for _ in 0..100 {
        let (mut twin, pose) = (block(0.0, 20.0), playground.pose());
        twin.rotation = pose.rotation;
        let handle = playground.world.insert(&twin).unwrap();
        let position = twin.position + pose.rotation.apply(Vec2::new(5.0, 0.0));
        let from = Pose { position, ..pose };
        let hit =
            (playground.world).cast_shape(&twin.shape, from, twin.position, QueryFilter::default());
        assert_near(hit.unwrap().fraction, 0.8, 1e-5, "4 m of 5");
        playground.world.remove(handle).unwrap();
    }
}

#[test]
fn a_short_list_holds_the_lowest_handles_and_the_count_is_of_all() {
    let mut world = World::new(weightless()).unwrap();
    let handles: Vec<_> = (0..50u8)
        .map(|index| world.insert(&ball(f32::from(index * 5 % 49), 0.0)).ok())
        .collect();
    world.expect_queries(1000);
    let area = Shape::rectangle(200.0, 1.0).unwrap();
    for room in [0, 1, 7, 50] {
        let mut found = vec![None; room];
        let count = world.overlap(&area, Pose::default(), QueryFilter::default(), &mut found);
        assert_eq!((count, &found[..]), (50, &handles[..room]));
    }
}

#[test]
fn a_query_that_makes_no_sense_finds_nothing() {
    let playground = Playground::new(Settings::default(), plainest(), 1, 30);
    let (world, filter) = (&playground.world, QueryFilter::default());
    let (shape, above) = (Shape::circle(50.0).unwrap(), Vec2::new(0.0, 60.0));
    assert_eq!(world.cast_ray(above, above, filter), None);
    for bad in [f32::NAN, f32::INFINITY, -f32::MAX] {
        let (position, mut pose) = (Vec2::new(0.0, bad), Pose::default());
        assert_eq!(world.cast_ray(above, position, filter), None);
        assert_eq!(world.cast_ray(position, above, filter), None);
        pose.position = position;
        assert_eq!(world.overlap(&shape, pose, filter, &mut []), 0);
        (pose.position, pose.rotation.cos) = (above, bad * 2.0);
        assert_eq!(world.cast_shape(&shape, pose, -above, filter), None);
    }
}

#[test]
fn a_fixed_world_answers_and_indexes_without_allocating() {
    alone(|| {
        let settings = settings(|settings| settings.capacity = ample());
        let mut playground = Playground::new(settings, Platform::default(), 3, 5);
        playground.world.expect_queries(0);
        (0..120).for_each(|_| playground.add());
        let queries: Vec<_> = (0..50).map(|_| Query::random(&mut playground)).collect();
        let world = &mut playground.world;
        let mut found = 0;
        let taken = allocations(|| {
            for announced in [0, 1000, 1000] {
                world.step().unwrap();
                world.expect_queries(announced);
                for query in &queries {
                    found += query.cast(world).iter().count() + query.overlap(world).0;
                }
            }
        });
        assert!(taken == 0 && found > 100, "{taken} allocations");
    });
}

#[test]
fn a_cast_from_inside_an_outline_passes_its_cuts_and_meets_its_outside_again() {
    let corners = [
        (0.0, 0.0),
        (9.0, 0.0),
        (9.0, 4.0),
        (7.0, 4.0),
        (7.0, 1.0),
        (5.0, 2.0),
        (2.0, 1.0),
        (2.0, 4.0),
        (0.0, 4.0),
    ];
    let cup = Part::new(Figure::Outline(points(&corners)));
    let mut world = World::new(Settings::default()).unwrap();
    add(&mut world, &shapeless(BodyKind::Static, 0.0, 0.0), [cup]);
    let (ball, filter) = (Shape::circle(0.1).unwrap(), QueryFilter::default());
    // Through the base, and from one arm across to the other.
    for (y, wall) in [(0.5, None), (3.0, Some(7.0))] {
        let (position, to) = (Vec2::new(1.0, y), Vec2::new(12.0, y));
        let from = Pose {
            position,
            ..Pose::default()
        };
        for hit in [
            world.cast_ray(position, to, filter),
            world.cast_shape(&ball, from, to, filter),
        ] {
            assert_eq!(hit.map(|hit| (hit.point.x * 1e3).round() / 1e3), wall);
        }
    }
}

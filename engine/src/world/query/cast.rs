//! Rays, and shapes that move in a straight line.

use super::lowest::Lowest;
use super::{Hit, QueryFilter};
use crate::base::lanes::Lanes;
use crate::base::math::{Aabb, Pose, Vec2};
use crate::bodies::{Bodies, Collider};
use crate::geometry::cast::{self, Convex, Impact};
use crate::geometry::{Hull, Shape};
use crate::world::World;
use crate::world::target::Target;

impl World {
    /// The first shape that the line from `from` to `to` meets.
    ///
    /// It passes through shapes that it starts in, however they are cut into pieces, and through the back of a one-sided chain. A ray
    /// of no length, or with a number that is not finite, meets nothing.
    pub fn cast_ray(&self, from: Vec2, to: Vec2, filter: QueryFilter) -> Option<Hit> {
        self.ray(from, to, filter)?.nearest()
    }

    /// Whether [`cast_ray`](Self::cast_ray) would meet anything. It stops at the first that it finds.
    pub fn cast_ray_any(&self, from: Vec2, to: Vec2, filter: QueryFilter) -> bool {
        self.ray(from, to, filter).is_some_and(|cast| cast.any())
    }

    /// Counts the bodies on a ray's way, and lists as many as fit in `found`, each with its first hit:
    /// the nearest, in order, with `None` after them. The rules are those of [`cast_ray`](Self::cast_ray).
    ///
    /// ```
    /// use physlab_engine::{BodyDef, QueryFilter, Settings, Shape, Vec2, World};
    ///
    /// let mut world = World::new(Settings::default())?;
    /// let mut ball = BodyDef::new(Shape::circle(1.0)?);
    /// for x in [9.0, 3.0, 6.0] {
    ///     ball.position.x = x;
    ///     world.insert(&ball)?;
    /// }
    /// let (to, mut found) = (Vec2::new(10.0, 0.0), [None; 2]);
    /// assert_eq!(world.cast_ray_all(Vec2::ZERO, to, QueryFilter::default(), &mut found), 3);
    /// assert_eq!(found.map(|hit| hit.unwrap().point.x), [2.0, 5.0]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn cast_ray_all(
        &self,
        from: Vec2,
        to: Vec2,
        filter: QueryFilter,
        found: &mut [Option<Hit>],
    ) -> usize {
        found.fill(None);
        self.ray(from, to, filter).map_or(0, |cast| cast.all(found))
    }

    /// The first shape that `shape` meets as its origin moves to `to`, without turning. The rules
    /// are those of [`cast_ray`](Self::cast_ray).
    pub fn cast_shape(
        &self,
        shape: &Shape,
        from: Pose,
        to: Vec2,
        filter: QueryFilter,
    ) -> Option<Hit> {
        self.moving(&Hull::new(shape), from, to, filter)?.nearest()
    }

    /// [`cast_ray_any`](Self::cast_ray_any) for a shape.
    pub fn cast_shape_any(&self, shape: &Shape, from: Pose, to: Vec2, filter: QueryFilter) -> bool {
        (self.moving(&Hull::new(shape), from, to, filter)).is_some_and(|cast| cast.any())
    }

    /// [`cast_ray_all`](Self::cast_ray_all) for a shape.
    pub fn cast_shape_all(
        &self,
        shape: &Shape,
        from: Pose,
        to: Vec2,
        filter: QueryFilter,
        found: &mut [Option<Hit>],
    ) -> usize {
        found.fill(None);
        (self.moving(&Hull::new(shape), from, to, filter)).map_or(0, |cast| cast.all(found))
    }

    #[inline(always)]
    fn ray(
        &self,
        from: Vec2,
        to: Vec2,
        filter: QueryFilter,
    ) -> Option<Cast<'_, impl Test<bool>, impl Test<Option<Impact>>>> {
        let travel = to - from;
        is_valid(from, travel).then(|| Cast {
            world: self,
            start: Aabb::at(from),
            center: from,
            travel,
            filter,
            starts_in: move |target: &Hull, pose: Pose| target.is_near(pose.undo(from), 0.0),
            meet: move |target: &Hull, pose: Pose| {
                cast::ray(target, pose.undo(from), pose.rotation.undo(travel))
            },
        })
    }

    #[inline(always)]
    fn moving(
        &self,
        hull: &Hull,
        from: Pose,
        to: Vec2,
        filter: QueryFilter,
    ) -> Option<Cast<'_, impl Test<bool>, impl Test<Option<Impact>>>> {
        let (center, travel) = (from.apply(hull.shape.centroid()), to - from.position);
        is_valid(center, travel).then(|| Cast {
            world: self,
            start: hull.shape.bounds_at(from),
            center,
            travel,
            filter,
            starts_in: move |target: &Hull, pose: Pose| {
                Convex::of(target).overlaps(&Convex::new(hull, pose.sees(from)))
            },
            meet: move |target: &Hull, pose: Pose| {
                let moving = Convex::new(hull, pose.sees(from));
                let target = Convex::of(target);
                cast::convex(&target, &moving, pose.rotation.undo(travel))
            },
        })
    }
}

fn is_valid(center: Vec2, travel: Vec2) -> bool {
    let squared = travel.dot(travel);
    squared > 0.0 && squared.is_finite() && center.is_finite()
}

/// Takes a shape with a pose, and answers in that shape's coordinates.
trait Test<T>: Fn(&Hull, Pose) -> T {}
impl<T, F: Fn(&Hull, Pose) -> T> Test<T> for F {}

struct Cast<'a, S, M> {
    world: &'a World,
    start: Aabb,
    center: Vec2,
    travel: Vec2,
    filter: QueryFilter,
    starts_in: S,
    meet: M,
}

impl<S: Test<bool>, M: Test<Option<Impact>>> Cast<'_, S, M> {
    fn nearest(&self) -> Option<Hit> {
        let mut first = None;
        self.world
            .each_target(&self.start, self.travel, &self.filter, |target, enters| {
                keep_nearer(&mut first, self.hit(target, enters));
                first.map_or(1.0, |hit| hit.fraction)
            });
        first
    }

    fn any(&self) -> bool {
        let mut any = false;
        self.world
            .each_target(&self.start, self.travel, &self.filter, |target, enters| {
                any = any || self.hit(target, enters).is_some();
                if any { -1.0 } else { 1.0 }
            });
        any
    }

    fn all(&self, found: &mut [Option<Hit>]) -> usize {
        let Self {
            world,
            start,
            travel,
            filter,
            ..
        } = self;
        let (bodies, area) = (&world.bodies, start.union(&start.shifted(*travel)));
        // Numbers that are not negative ascend as their bits do.
        let mut lowest = Lowest::new(found, |hit| (hit.fraction.to_bits(), hit.body));
        let is_met = |target: &Target| self.hit(target, 0.0).is_some();
        world.each_body(start, *travel, filter, is_met, |target, enters| {
            let (mut first, enters) = (None, if target.is_piece() { 0.0 } else { enters });
            bodies.colliders_in(
                Collider::whole(target.collider.place),
                &area,
                &mut |collider| {
                    let piece = Target::new(bodies, collider);
                    if piece.is_seen(filter) {
                        keep_nearer(&mut first, self.hit(&piece, enters));
                    }
                    true
                },
            );
            first.into_iter().for_each(|hit| lowest.offer(hit));
        });
        lowest.sort()
    }

    #[inline(always)]
    fn hit(&self, target: &Target, enters: f32) -> Option<Hit> {
        let bodies = &self.world.bodies;
        let impact = (self.meet)(target.hull(bodies), target.pose)?;
        let is_hidden = target.turns_its_back(bodies, self.center)
            || is_inner_cut(
                bodies,
                target,
                &impact,
                &self.filter,
                &self.start,
                &self.starts_in,
            );
        (!is_hidden).then(|| Hit {
            body: target.body,
            piece: bodies.piece_index(target.collider) as usize,
            // Rounding must not put it before its box, for which a tie would be passed over.
            fraction: impact.fraction.greater(enters),
            point: target.pose.apply(impact.point),
            normal: target.pose.rotation.apply(impact.normal),
        })
    }
}

#[inline(always)]
fn keep_nearer(first: &mut Option<Hit>, hit: Option<Hit>) {
    let order = |hit: Hit| (hit.fraction, hit.body, hit.piece);
    if hit.is_some_and(|hit| first.is_none_or(|first| order(hit) < order(first))) {
        *first = hit;
    }
}

/// Whether a cast that starts inside a body has met one of its pieces where another covers that.
fn is_inner_cut(
    bodies: &Bodies,
    target: &Target,
    impact: &Impact,
    filter: &QueryFilter,
    start: &Aabb,
    starts_in: &dyn Fn(&Hull, Pose) -> bool,
) -> bool {
    let body = Collider::whole(target.collider.place);
    let any_other = |area: &Aabb, test: &dyn Fn(&Hull, Pose) -> bool| {
        !bodies.colliders_in(body, area, &mut |collider| {
            let other = Target::new(bodies, collider);
            collider == target.collider
                || !(other.is_seen(filter) && test(other.hull(bodies), other.pose))
        })
    };
    let outside = target
        .pose
        .apply(impact.point + impact.normal * bodies.flush);
    let covers = |hull: &Hull, pose: Pose| hull.is_near(pose.undo(outside), 0.0);
    body != target.collider && any_other(start, starts_in) && any_other(&Aabb::at(outside), &covers)
}

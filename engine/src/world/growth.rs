//! Keeping a body that grows in front of the one-sided chains that hold it.

use super::World;
use crate::base::lanes::Lanes;
use crate::base::math::{Aabb, Pose, Vec2};
use crate::bodies::{BodyKind, Collider, Filter, Place, flag};
use crate::collision::one_sided::{FRONT, skin};
use crate::contacts::Links;
use crate::geometry::cast::{self, Convex, Gap};
use crate::geometry::{Hull, Shape};

/// A hollow takes a few lifts, from each of its sides in turn.
const MOST_LIFTS: usize = 64;
/// The cosine beyond which two lifts undo each other, as in a pit that is too narrow.
const OPPOSED: f32 = -0.8;
/// Each such lift also goes this share of the body's new size towards the pit's mouth.
const CLIMB: f32 = 0.1;

/// How many times its own size it may be put aside.
const RINGS: u8 = 8;

impl World {
    /// Where a body must go with these solid shapes to stay in front of the one-sided chains that it is in
    /// front of, unless it can stay. A chain lets go of what is deep in it, so it would not push the body out.
    pub(super) fn clear_of_chains<'a>(
        &self,
        place: Place,
        shapes: impl Iterator<Item = (&'a Shape, Pose, Filter)> + Clone,
    ) -> Option<Pose> {
        let (bodies, tag) = (&self.bodies, self.bodies.tag(place));
        if !cfg!(feature = "compounds") || !(tag.kind == BodyKind::Dynamic || tag.has(flag::WALKER))
        {
            return None;
        }
        let start = bodies.origin(place, bodies.pose(place));
        let size = bodies.extent(place).radius;
        // Where a solid is in the way of the shortest lift, it tries again from places around.
        let rings = (1..=RINGS).flat_map(|ring| {
            let turn = |way: &Vec2| Some((*way + way.left()) * core::f32::consts::FRAC_1_SQRT_2);
            core::iter::successors(Some(Vec2::new(0.0, f32::from(ring) * size)), turn).take(8)
        });
        // Between a moving chain and the level, it is the moving one that lets go.
        let lift_from = |from| {
            (self.lift(place, shapes.clone(), from, |_| true))
                .or_else(|| self.lift(place, shapes.clone(), from, Place::is_static))
        };
        let is_open = |&lift: &Vec2| lift == Vec2::ZERO || self.is_open(place, lift);
        let shortest = lift_from(Vec2::ZERO);
        // A body can leave a solid later, but not a chain that it has sunk into.
        let lift = (shortest.into_iter().chain(rings.filter_map(lift_from)))
            .find(is_open)
            .or(shortest)?;
        (lift != Vec2::ZERO).then(|| Pose {
            position: start.position + lift,
            ..start
        })
    }

    /// Whether a body's middle can go that way without entering the level.
    fn is_open(&self, place: Place, way: Vec2) -> bool {
        let (bodies, mut is_open) = (&self.bodies, true);
        let middle = bodies.bounds(place).middle();
        self.traverse(&Aabb::at(middle), way, None, |other, _| {
            if other.place.is_static()
                && !bodies.is_sensor(other)
                && bodies.are_allowed(Collider::whole(place), other)
                && !bodies.is_behind(other, bodies.shape_pose(other).undo(middle))
            {
                is_open &=
                    cast::convex(&self.convex(other), &Convex::circle(middle, 0.0), way).is_none();
            }
            1.0
        });
        is_open
    }

    /// A move that begins with `from` and clears the chains of the bodies that count, if there is room for it.
    fn lift<'a>(
        &self,
        place: Place,
        shapes: impl Iterator<Item = (&'a Shape, Pose, Filter)> + Clone,
        from: Vec2,
        counts: fn(Place) -> bool,
    ) -> Option<Vec2> {
        let (bodies, tag) = (&self.bodies, self.bodies.tag(place));
        let start = bodies.origin(place, bodies.pose(place));
        let (mut pose, mut last, mut size) = (start, Vec2::ZERO, 0.0);
        pose.position += from;
        // The sides' normals add up to the way out. Between upright walls alone, that is up.
        let mut mouth = -self.settings.gravity.direction().unwrap_or_default().0;
        for _ in 0..MOST_LIFTS {
            // The segment that it was nearest to comes first, since that is what it stood on.
            let mut first = None;
            for (shape, local, filter) in shapes.clone() {
                let (hull, at) = (Hull::new(shape), pose.carry(local));
                let new = Convex::new(&hull, at);
                let own = Some(bodies.slots.handle(tag.slot));
                size = hull.radius.greater(size);
                self.traverse(&shape.bounds_at(at), Vec2::ZERO, own, |other, _| {
                    if bodies.is_one_sided(other)
                        && counts(other.place)
                        && !bodies.is_sensor(other)
                        && filter.meets(bodies.filter_of(other))
                        && self.convex(other).gap(&new).distance < -0.5 * skin(&hull)
                        && let Some(Gap {
                            point,
                            normal,
                            distance,
                        }) = self.gap_in_front(other, place)
                    {
                        let Vec2 { x, y } = normal * -new.height_over(point, normal);
                        let rank = (distance, -normal.dot(Vec2::new(x, y)), x, y);
                        first = first.filter(|&first| first < rank).or(Some(rank));
                    }
                    1.0
                });
            }
            let Some((_, _, x, y)) = first else {
                return Some(pose.position - start.position);
            };
            let lift = Vec2::new(x, y);
            let (normal, _) = lift.direction().unwrap_or_default();
            pose.position += lift;
            if normal.dot(last) < OPPOSED {
                let outwards = normal.left().dot(mouth);
                pose.position += normal.left() * (CLIMB * size).copysign(outwards);
            }
            (last, mouth) = (normal, mouth + normal);
        }
        None
    }

    /// From a one-sided segment to the nearest of a body's shapes, if the body is on its solid side.
    fn gap_in_front(&self, segment: Collider, place: Place) -> Option<Gap> {
        let (bodies, line, mut nearest) = (&self.bodies, self.convex(segment), None::<(Gap, f32)>);
        bodies.each_shape(place, &mut |own| {
            let gap = line.gap(&self.convex(own));
            let is_solid = !bodies.is_sensor(own) && bodies.are_allowed(own, segment);
            if is_solid && nearest.is_none_or(|(it, _)| gap.distance < it.distance) {
                nearest = Some((gap, skin(bodies.hull_of(own))));
            }
            true
        });
        let (gap, skin) = nearest?;
        // Under a load it may have sunk deeper, and then its contact tells.
        let graph = &self.contacts.graph;
        let mut links = Links::of(bodies, bodies.tag(place).slot);
        let mut held =
            core::iter::from_fn(|| links.next(graph)).map(|(id, _)| graph.colliders(bodies, id)[0]);
        let (pose, hull) = (bodies.shape_pose(segment), bodies.hull_of(segment));
        let is_in_front = gap.normal.dot(pose.rotation.apply(hull.normals[FRONT])) > 0.0;
        // Where they overlap, the gap's own point may be off the segment.
        let point = gap.normal * -line.height_over(Vec2::ZERO, -gap.normal);
        (is_in_front && (gap.distance >= -skin || held.any(|it| it == segment)))
            .then_some(Gap { point, ..gap })
    }

    pub(super) fn convex(&self, shape: Collider) -> Convex {
        Convex::new(self.bodies.hull_of(shape), self.bodies.shape_pose(shape))
    }
}

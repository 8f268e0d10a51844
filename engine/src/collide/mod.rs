//! The narrow phase: whether two bodies touch, and where.

mod circle;
mod polygon;
mod seams;

use crate::bodies::{Bodies, Hull, Place};
use crate::contacts::Kind;
use crate::lanes::Lanes;
use crate::{BodyKind, Pose, Vec2};

/// Where two shapes touch, in the coordinates of shape A.
#[derive(Clone, Copy)]
struct Manifold {
    /// From A to B.
    normal: Vec2,
    /// On B's surface, each with its separation. Two are ordered along the tangent.
    points: [(Vec2, f32); 2],
    /// The edges that gave it. While they stay the same, the points keep their impulses.
    features: u8,
    /// How far B may move against A before the manifold must be made anew.
    slack: f32,
    /// Whether two corners only just meet, as diagonal neighbours in a wall do. They touch, but no
    /// normal is right for them, and any would wedge the wall apart, so they bear no load yet.
    grazing: bool,
}

/// The separation of a point that is not there. It is too far away ever to be pushed.
pub(crate) const ABSENT: f32 = 1e12;

impl Manifold {
    fn single(normal: Vec2, point: Vec2, separation: f32, slack: f32) -> Self {
        Self {
            normal,
            points: [(point, separation), (point, ABSENT)],
            features: u8::MAX,
            grazing: false,
            slack,
        }
    }

    fn within(self, margin: f32) -> Option<Self> {
        (self.points[0].1.lesser(self.points[1].1) <= margin).then_some(self)
    }

    /// The points on A's surface that are within the margin.
    fn on_a(&self, margin: f32) -> impl Iterator<Item = Vec2> {
        let near = self
            .points
            .iter()
            .filter(move |(_, separation)| *separation <= margin);
        near.map(|&(point, separation)| point - self.normal * separation)
    }
}

/// `b` is the pose of shape B in the coordinates of shape A.
fn manifold(hull_a: &Hull, hull_b: &Hull, b: Pose, margin: f32) -> Option<Manifold> {
    match (hull_a.shape.radius(), hull_b.shape.radius()) {
        (None, None) => polygon::against_polygon(hull_a, hull_b, b, margin),
        (None, Some(radius)) => circle::against_polygon(hull_a, b.position, radius, margin),
        (Some(radius_a), Some(radius_b)) => {
            circle::against_circle(radius_a, b.position, radius_b).within(margin)
        }
        (Some(radius), None) => {
            let seen = circle::against_polygon(hull_b, b.undo(Vec2::ZERO), radius, margin)?;
            let (point, separation) = seen.points[0];
            let on_b = b.apply(point - seen.normal * separation);
            Some(Manifold::single(
                -b.rotation.apply(seen.normal),
                on_b,
                separation,
                0.0,
            ))
        }
    }
}

/// A manifold fixed to its bodies, which the solver reuses while they barely move against each
/// other. The separation of a point is `normal · point − reach − offset`, with the point carried
/// from B's frame to A's.
#[derive(Clone, Copy)]
pub(crate) struct Patch {
    /// In A's frame.
    pub normal: Vec2,
    /// The radius if B is a circle, whose point is then its centre, so that it may roll.
    pub reach: f32,
    /// Each in B's frame, with its offset.
    pub points: [(Vec2, f32); 2],
    /// B as A saw it then.
    pub reference: Pose,
    /// Turns a change of rotation into a distance.
    pub lever: f32,
    pub slack: f32,
    pub features: u8,
}

impl Patch {
    /// The numbers as a row stores them, from `field::PATCH` on.
    pub fn numbers(&self) -> [f32; 16] {
        let [(p, p_offset), (q, q_offset)] = self.points;
        let [x, y, cos, sin] = self.reference.quad();
        let Vec2 {
            x: normal_x,
            y: normal_y,
        } = self.normal;
        [
            normal_x,
            normal_y,
            self.reach,
            p.x,
            p.y,
            p_offset,
            q.x,
            q.y,
            q_offset,
            x,
            y,
            cos,
            sin,
            self.lever,
            self.slack,
            self.features.into(),
        ]
    }
}

/// The kind of contact that two bodies would have, and which of them is A. Neither depends on
/// the order given, or on where the bodies lie in their tables.
pub(crate) fn roles(bodies: &Bodies, a: Place, b: Place) -> (Kind, [Place; 2]) {
    let rank = |place| {
        let tag = bodies.tag(place);
        let traits = u64::from(!tag.sensor) << 3 | (tag.kind as u64) << 1 | u64::from(tag.round);
        traits << 32 | u64::from(tag.slot)
    };
    let places = if rank(a) < rank(b) { [a, b] } else { [b, a] };
    let first = bodies.tag(places[0]);
    let kind = match first.kind {
        _ if first.sensor => Kind::Sensor,
        BodyKind::Dynamic if first.round => Kind::Round,
        BodyKind::Dynamic => Kind::Pair,
        _ => Kind::Anchored,
    };
    (kind, places)
}

/// The one test that makes and keeps a contact.
pub(crate) fn touching(bodies: &Bodies, kind: Kind, [a, b]: [Place; 2]) -> bool {
    match kind {
        Kind::Round => {
            // The arithmetic of the kernel that drops such a contact, so that the two agree.
            let distance = (bodies.pose(b).position - bodies.pose(a).position).length();
            distance - (bodies.hull(a).radius + bodies.hull(b).radius) <= bodies.margin
        }
        Kind::Sensor => Meeting::of(bodies, a, b).overlaps(),
        Kind::Pair | Kind::Anchored => Meeting::of(bodies, a, b).solid_manifold().is_some(),
    }
}

/// The patch of two solid bodies, if they touch.
pub(crate) fn patch(bodies: &Bodies, [a, b]: [Place; 2]) -> Option<Patch> {
    let meeting = Meeting::of(bodies, a, b);
    let manifold = meeting.solid_manifold()?;
    let radius = meeting.hulls[1].shape.radius();
    let points = manifold.points.map(|(point, separation)| {
        let separation = if manifold.grazing {
            separation.greater(0.5 * bodies.margin)
        } else {
            separation
        };
        let from_a = point - meeting.centers[0];
        let local = if radius.is_some() {
            Vec2::ZERO
        } else {
            meeting.centered.undo(from_a)
        };
        (local, manifold.normal.dot(from_a) - separation)
    });
    Some(Patch {
        normal: manifold.normal,
        reach: radius.unwrap_or(0.0),
        points,
        reference: meeting.centered,
        lever: if radius.is_some() {
            0.0
        } else {
            meeting.hulls[1].radius
        },
        slack: manifold.slack,
        features: manifold.features,
    })
}

/// The normal, and the midpoints with their separations, of two solid bodies however far apart.
pub(crate) fn nearest(bodies: &Bodies, [a, b]: [Place; 2]) -> (Vec2, [(Vec2, f32); 2]) {
    let meeting = Meeting::of(bodies, a, b);
    let found = meeting.solid_manifold().or_else(|| {
        // A contact that has moved onto an inner edge overlaps nothing that is in the open.
        let mut manifold = meeting.manifold(f32::INFINITY)?;
        manifold
            .points
            .iter_mut()
            .for_each(|point| point.1 = point.1.greater(0.0));
        Some(manifold)
    });
    let Manifold { normal, points, .. } =
        found.unwrap_or(Manifold::single(Vec2::ZERO, Vec2::ZERO, f32::NAN, 0.0));
    let pose = bodies.origin(a, bodies.pose(a));
    (
        pose.rotation.apply(normal),
        points.map(|(point, gap)| (pose.apply(point - normal * (0.5 * gap)), gap)),
    )
}

/// Two bodies, seen from A.
struct Meeting<'a> {
    bodies: &'a Bodies,
    places: [Place; 2],
    hulls: [&'a Hull; 2],
    centers: [Vec2; 2],
    /// B's centre in the frame of A's centre.
    centered: Pose,
}

impl<'a> Meeting<'a> {
    fn of(bodies: &'a Bodies, a: Place, b: Place) -> Self {
        let (hulls, centers) = (
            [bodies.hull(a), bodies.hull(b)],
            [bodies.center(a), bodies.center(b)],
        );
        Self {
            bodies,
            places: [a, b],
            hulls,
            centers,
            centered: bodies.pose(a).sees(bodies.pose(b)),
        }
    }

    /// Shape B in the coordinates of shape A.
    fn shape_b(&self) -> Pose {
        let origin = self.centered.moved_to(-self.centers[1]);
        Pose {
            position: origin.position + self.centers[0],
            ..origin
        }
    }

    fn manifold(&self, margin: f32) -> Option<Manifold> {
        manifold(self.hulls[0], self.hulls[1], self.shape_b(), margin)
    }

    /// Most of what is in a sensor has its centre there, which is far cheaper to tell.
    fn overlaps(&self) -> bool {
        seams::touches(self.hulls[0], self.centered.position + self.centers[0], 0.0)
            || self.manifold(0.0).is_some()
    }

    fn solid_manifold(&self) -> Option<Manifold> {
        let manifold = self.manifold(self.bodies.margin)?;
        if self.places[0].is_static() {
            seams::smooth(self, manifold)
        } else {
            Some(manifold)
        }
    }
}

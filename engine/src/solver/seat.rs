//! Stacks. A contact is seated where a face or a ball sits on a face, under load.
//!
//! Rigid faces could not rock there, but the solvers' contacts yield a little, and up a stack those
//! small turns add to a sag. If the normals followed it, a column of more than about 14 cubes would
//! buckle under its own weight like a rubber rod. Yet they must follow a true tilt, however small, or
//! a ball would never roll off a plank. One contact cannot tell the two apart, so the sag is added
//! up from the ground, and a seated contact uses the normal that it would have without it.

use crate::base::lanes::Lanes;
use crate::base::math::Vec2;
use crate::base::memory::NONE;
use crate::bodies::layout::Group;
use crate::bodies::{Bodies, Place};
use crate::collision::Kind;
use crate::contacts::field::{self, POINTS};
use crate::contacts::{Contacts, Rows};
use crate::geometry::manifold::ABSENT;

/// The widest gap between seated faces, as a share of their manifold's slack.
const SEATED_GAP: f32 = 0.25;
/// One end of a face may lift by this many times the other's overlap through yielding alone, as a
/// stack sways. A wider gap is a true tilt.
const LIFT: f32 = 4.0;
/// How far their levers may shift, in slacks, and how far a seated ball may roll, in radii.
const SEATED_SLIDE: f32 = 2.0;
const SEATED_ROLL: f32 = 0.02;
/// A stack that has sagged by more radians than this is left to fall.
const MAX_SAG: f32 = 0.4;
/// The cosine of the steepest face that counts as bearing a body's weight.
const LEVEL: f32 = 0.5;

/// Whether a contact is seated, and how far its points may slide before its levers are renewed.
#[inline(always)]
pub(super) fn seating<V: Lanes>(
    load: V,
    separations: [V; 2],
    ball_radius: V,
    slack: V,
) -> (V::Mask, V) {
    // A ball has one point, and a slack that allows for rolling, which does move its lever.
    let ball = ball_radius.above(V::zero()) & separations[1].above(V::splat(0.5 * ABSENT));
    let slack = V::select(
        ball,
        slack.lesser(ball_radius * V::splat(SEATED_ROLL)),
        slack,
    );
    let gap = separations[0].greater(V::select(ball, V::zero(), separations[1]));
    let depth = (V::zero() - separations[0].lesser(separations[1])).greater(V::zero());
    let widest = slack * V::splat(SEATED_GAP) + depth * V::splat(LIFT);
    let slide = V::select(ball, slack, slack * V::splat(SEATED_SLIDE));
    (load.above(V::zero()) & gap.at_most(widest), slide)
}

/// A normal, turned back by a sag.
#[inline(always)]
pub(super) fn without_sag<V: Lanes>([x, y]: [V; 2], sag: V) -> [V; 2] {
    let squared = sag * sag;
    let cos = V::splat(1.0) - V::splat(0.5) * squared;
    let sin = sag - V::splat(1.0 / 6.0) * squared * sag;
    [cos * x + sin * y, cos * y - sin * x]
}

/// What an awake body sits on. These are kept in [`Group::Travel`], which is idle between solves.
#[derive(Clone, Copy)]
struct Support {
    /// The row of the dynamic body below it, or `NONE`.
    below: u32,
    /// How far it is turned against that body; with none below, its whole sag.
    turn: f32,
    /// The impulse that it gets from there, or `VISITED`.
    load: f32,
}

const VISITED: f32 = -1.0;

impl Support {
    const fn settled(sag: f32) -> Self {
        Self {
            below: NONE,
            turn: sag,
            load: 0.0,
        }
    }

    fn of(bodies: &Bodies, row: u32) -> Self {
        let [below, turn, load, _] = bodies.moving.table.get(Group::Travel, row as usize);
        // One more than the row, so that the bits are never those of a NaN.
        let below = below.to_bits().wrapping_sub(1);
        Self { below, turn, load }
    }

    fn store(self, bodies: &mut Bodies, row: u32) {
        let numbers = [
            f32::from_bits(self.below.wrapping_add(1)),
            self.turn,
            self.load,
            0.0,
        ];
        bodies
            .moving
            .table
            .set(Group::Travel, row as usize, numbers);
    }

    /// Orders a body's supports by nothing that depends on rows.
    fn rank(self, bodies: &Bodies) -> (u32, u32, u32) {
        let slot = (self.below != NONE).then(|| bodies.tag(Place(self.below)).slot);
        (
            self.load.to_bits(),
            slot.unwrap_or(NONE),
            self.turn.to_bits(),
        )
    }
}

/// Gives each seated contact its sag, and its normal without that. The rows must be refreshed.
#[inline(never)]
pub(crate) fn measure_sag(bodies: &mut Bodies, contacts: &mut Contacts, gravity: Vec2) {
    let Contacts { schedule, rows, .. } = contacts;
    let up = (-gravity).direction().map_or(Vec2::ZERO, |(up, _)| up);
    for row in 0..bodies.moving.awake as u32 {
        Support::settled(0.0).store(bodies, row);
    }
    for span in schedule
        .solid()
        .iter()
        .filter(|span| span.kind != Kind::Round)
    {
        for row in span.rows() {
            if let Some((body, support)) = support_in(rows, row, span.kind, up) {
                let best = Support::of(bodies, body);
                if support.load > best.load
                    || (support.load == best.load && support.rank(bodies) > best.rank(bodies))
                {
                    support.store(bodies, body);
                }
            }
        }
    }
    for span in schedule
        .solid()
        .iter()
        .filter(|span| span.kind == Kind::Pair)
    {
        for row in span.rows() {
            if seated_load(rows, row, rows.get(row, field::SLACK)).is_some() {
                let a = rows.word(row, field::A);
                let sag = Some(sag_of(bodies, a))
                    .filter(|sag| sag.abs() < MAX_SAG)
                    .unwrap_or(0.0);
                let local = Vec2::new(
                    rows.get(row, field::LOCAL_NORMAL_X),
                    rows.get(row, field::LOCAL_NORMAL_Y),
                );
                let normal = bodies.pose(Place(a)).rotation.apply(local);
                let [x, y] = without_sag([normal.x, normal.y], sag);
                rows.set(row, field::NORMAL_X, x);
                rows.set(row, field::NORMAL_Y, y);
                rows.set(row, field::SAG, sag);
            }
        }
    }
}

#[inline(always)]
fn seated_load(rows: &Rows, row: u32, slack: f32) -> Option<f32> {
    let get = |field| rows.get(row, field);
    let load = get(POINTS[0].impulse) + get(POINTS[1].impulse);
    let separations = [get(POINTS[0].separation), get(POINTS[1].separation)];
    seating(load, separations, get(field::BALL_RADIUS), slack)
        .0
        .then_some(load)
}

/// The body whose face a contact bears from below, if it does, and how.
#[inline(always)]
fn support_in(rows: &Rows, row: u32, kind: Kind, up: Vec2) -> Option<(u32, Support)> {
    let get = |field| rows.get(row, field);
    let width = get(POINTS[0].lever_b) - get(POINTS[1].lever_b);
    let slack = if kind == Kind::Pair {
        get(field::SLACK)
    } else {
        0.0
    };
    let load = seated_load(rows, row, slack)?;
    let [first, second] = POINTS.map(|point| get(point.separation));
    let lift = (-LIFT * first.lesser(second)).greater(0.0);
    let turn = (first.lesser(lift) - second.lesser(lift)) / width;
    let rise = up.dot(Vec2::new(get(field::NORMAL_X), get(field::NORMAL_Y)));
    let [a, b] = [field::A, field::B].map(|side| rows.word(row, side));
    let (body, below, turn) = match kind {
        Kind::Anchored if rise > LEVEL => (b, NONE, turn),
        Kind::Pair if rise > LEVEL => (b, a, turn),
        Kind::Pair if rise < -LEVEL => (a, b, -turn),
        _ => return None,
    };
    // A single point has no width, and so no turn.
    (turn.abs() < MAX_SAG).then_some((body, Support { below, turn, load }))
}

/// Adds up the turns below a body, from the ground upwards, and notes each body's sum on the way.
/// The way down is remembered by reversing its links. A ring of bodies that all bear each other
/// gives NaN, wherever it is entered.
fn sag_of(bodies: &mut Bodies, mut body: u32) -> f32 {
    let mut above = NONE;
    let mut sag = loop {
        let support = Support::of(bodies, body);
        if support.load == VISITED {
            break f32::NAN;
        } else if support.below == NONE {
            break support.turn;
        }
        let way_back = Support {
            below: above,
            load: VISITED,
            ..support
        };
        way_back.store(bodies, body);
        (above, body) = (body, support.below);
    };
    while above != NONE {
        let way_back = Support::of(bodies, above);
        sag += way_back.turn;
        Support::settled(sag).store(bodies, above);
        above = way_back.below;
    }
    sag
}

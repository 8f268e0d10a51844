//! The rows of a contact. They say what the contacts' own kernels do.
#![allow(unsafe_code)]

use super::load::{DEEP_PUSH, bearing_push, points_and_softness};
use super::row::{Body, Law, Origin, Row, Weight, both};
use super::scratch::TooLarge;
use super::{Direct, Pass};
use crate::base::lanes::Lanes;
use crate::base::math::Vec2;
use crate::base::memory::NONE;
use crate::collision::Kind;
use crate::contacts::Edge;
use crate::contacts::field::{self, POINTS, Point};
use crate::geometry::manifold::ABSENT;

use crate::solver::tuning::{Softness, Tuning};

/// A contact is this share of rigid: stiff enough for the whole weight, while in a jam the joints win.
const FIRM: f32 = 0.125;

fn needed_depth(get: impl Fn(usize) -> f32, point: &Point, softness: Softness) -> f32 {
    bearing_push(get, point, softness).lesser(DEEP_PUSH) / softness.rate
}

/// How far to part a point in this step. It leaves no rest that is too shallow to be parted in the next.
fn way_out(separation: f32, softness: Softness, tuning: &Tuning) -> f32 {
    let (depth, most) = ((-separation).greater(0.0), tuning.push_speed * tuning.step);
    if (depth - most) * softness.rate > DEEP_PUSH {
        most
    } else {
        depth
    }
}

impl Direct {
    pub(super) fn add_contact(&mut self, edge: &Edge, pass: &Pass) -> Result<(), TooLarge> {
        let (tuning, is_anchored) = (&pass.frame.tuning, edge.kind == Kind::Anchored);
        let (pushes, get) = (pass.pushes, pass.contacts.rows.reader(edge.row));
        let bodies = self.indices_of(edge.slots, [!is_anchored, true]);
        let normal = Vec2::new(get(field::NORMAL_X), get(field::NORMAL_Y));
        // Where A is not dynamic, its lever holds the speed of its surface.
        let rigid = |direction, levers: [f32; 2], field: usize, law, origin| Row {
            bodies,
            direction,
            levers,
            depths: [0.0; 2],
            bias: if is_anchored { -levers[0] } else { 0.0 },
            ground: if is_anchored { -levers[0] } else { 0.0 },
            allowance: 0.0,
            weight: Weight::Rigid(FIRM),
            push: None,
            law,
            impulse: get(field),
            is_free: get(field) > 0.0,
            origin,
        };
        let travel = |body: &Body, _| pass.sources.travels.of(body.place);
        let of_anchor = [0.0, 0.0, pass.travelled];
        let travels = both(&self.system.bodies, bodies, of_anchor, travel);
        let ((points, softness), mut count, mut load) =
            (points_and_softness(edge.kind, tuning), 0, 0.0);
        for (index, point) in (0..)
            .zip(points)
            .filter(|it| get(it.1.start_separation) < 0.5 * ABSENT)
        {
            let levers = match edge.kind {
                Kind::Round => [0.0; 2],
                _ => [get(point.lever_a), get(point.lever_b)],
            };
            let moved = |side: usize| {
                let [x, y, turn] = travels[side];
                normal.dot(Vec2::new(x, y)) + levers[side] * turn
            };
            let separation = get(point.start_separation) + (moved(1) - moved(0));
            let mut row = rigid(
                normal,
                levers,
                point.impulse,
                Law::Between(0.0, f32::INFINITY),
                Origin::Point(edge.row, index),
            );
            row.bias += separation.greater(0.0) * tuning.substep_hz;
            let push = if pass.only_parts {
                row.is_free = separation < 0.0;
                let separation = separation + needed_depth(get, point, softness);
                -way_out(separation, softness, tuning) * tuning.substep_hz
            } else {
                let rate = if pushes { softness.rate } else { 0.0 };
                (rate * (separation - separation.greater(0.0))).greater(-tuning.push_speed)
            };
            self.system.add_row(row.pushing(push))?;
            (count, load) = (count + 1, load + row.impulse);
        }

        if count == 0 {
            // It has lent its points to the leader of a run.
            return Ok(());
        }

        let mut add_friction = |direction, levers, share: f32, field: usize, back, speed: f32| {
            let origin = Origin::Field(pass.contacts.rows.address(edge.row, field), 1.0);
            let row = rigid(
                direction,
                levers,
                field,
                Law::Friction(share, count, back),
                origin,
            );
            self.system.add_row(Row {
                bias: row.bias + speed,
                is_free: row.impulse.abs() < share * load,
                ..row
            })
        };
        let tread = |field| {
            if pass.frame.has_treads() {
                get(field)
            } else {
                0.0
            }
        };
        let levers = [get(field::TANGENT_LEVER_A), get(field::TANGENT_LEVER_B)];
        add_friction(
            normal.left(),
            levers,
            get(field::FRICTION),
            field::TANGENT_IMPULSE,
            count,
            tread(field::SURFACE_SPEED),
        )?;
        if tread(field::ROLLING) > 0.0 {
            let levers = [
                if is_anchored {
                    get(field::ANCHOR_SPIN)
                } else {
                    1.0
                },
                1.0,
            ];
            add_friction(
                Vec2::ZERO,
                levers,
                get(field::ROLLING),
                field::ROLLING_IMPULSE,
                count + 1,
                0.0,
            )?;
            self.system.guess_rolling(get(field::ROLLING) * load);
        }
        Ok(())
    }

    /// Leaves a point that has been moved only the depth that its load needs, so that the contacts' push
    /// adds no speed.
    ///
    /// # Safety
    /// The contact must be in use, and no other task may run.
    pub(super) unsafe fn hide_depth(&self, row: &Row, at: u32, point: u8, pass: &Pass) {
        let (point, tuning, rows) = (
            POINTS[usize::from(point)],
            &pass.frame.tuning,
            &pass.contacts.rows,
        );
        let softness = if row.bodies[0] == NONE {
            tuning.anchored
        } else {
            tuning.pair
        };
        let moved = tuning.substep * row.solved_speed(&self.system.matrix) as f32;
        let seen = (rows.get(at, point.separation) + moved).greater(-needed_depth(
            rows.reader(at),
            &point,
            softness,
        ));
        // SAFETY: the caller's promise is the same.
        unsafe {
            *rows.address(at, point.separation) = seen;
            *rows.address(at, point.start_separation) = seen - moved;
        }
    }

    /// The contacts' push would treat a point that is pushed here as if it bore one body alone. So it is shown
    /// a point that is apart and has no mass, until the next pass.
    ///
    /// # Safety
    /// The contact must be in use, and no other task may run.
    pub(super) unsafe fn store_point(&self, row: &Row, at: u32, point: u8, pass: &Pass) {
        let (point, is_hidden) = (
            POINTS[usize::from(point)],
            pass.pushes && (row.impulse > 0.0 || row.push.is_some_and(|push| push < 0.0)),
        );
        // SAFETY: the caller's promise is the same.
        let set = |field, value| unsafe { *pass.contacts.rows.address(at, field) = value };
        set(point.impulse, row.impulse);
        set(
            point.mass,
            if is_hidden {
                0.0
            } else {
                self.system.mass(row)
            },
        );
        if is_hidden {
            set(point.separation, f32::MIN_POSITIVE);
        }
    }
}

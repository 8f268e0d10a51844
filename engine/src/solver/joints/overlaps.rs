//! Overlaps between dynamic bodies of which one is joined.
//!
//! `Soft` pushes an overlap apart and then takes the speed of that push back. But a joint passes its
//! body's share on before that, so the other body keeps some and flies off. Such an overlap is
//! therefore pushed gently, as long as no load needs more.

use crate::base::lanes::Lanes;
use crate::base::memory::NONE;
use crate::bodies::Bodies;
use crate::collision::Kind;
use crate::contacts::field::{self, POINTS, Point};
use crate::contacts::{Contacts, Links, Rows};
use crate::joints::Joints;
use crate::solver::Tuning;

/// The most speed that the push may give a joined body, in m/s.
const GENTLE_SPEED: f32 = 0.2;

/// Hides from the refreshed contacts the depth that would push too hard.
pub(crate) fn soften_overlaps(
    joints: &Joints,
    bodies: &Bodies,
    contacts: &mut Contacts,
    tuning: &Tuning,
) {
    if joints.is_empty() || contacts.graph.len == 0 {
        return;
    }
    let awake = &bodies.moving_columns().tags[..bodies.moving.awake];
    for tag in awake
        .iter()
        .filter(|tag| joints.first_link(tag.slot) != NONE)
    {
        let mut links = Links::of(bodies, tag.slot);
        while let Some((id, side)) = links.next(&contacts.graph) {
            let edge = contacts.graph.edge(id);
            let joined = edge.slots.map(|slot| joints.first_link(slot) != NONE);
            let points = match edge.kind {
                // Where both are joined, A sees to it.
                _ if side == 1 && joined[0] => continue,
                Kind::Round => &POINTS[..1],
                Kind::Pair => &POINTS,
                Kind::Anchored | Kind::Sensor => continue,
            };
            for point in points {
                soften_point(&mut contacts.rows, edge.row, point, joined, tuning);
            }
        }
    }
}

fn soften_point(rows: &mut Rows, row: u32, point: &Point, joined: [bool; 2], tuning: &Tuning) {
    let (rate, gain) = (tuning.pair.rate, tuning.pair.gain);
    let (separation, gentle_depth) = (rows.get(row, point.separation), GENTLE_SPEED / rate);
    if separation >= -gentle_depth {
        return;
    }
    let inverse_masses = [0, 1].map(|side| rows.get(row, field::INVERSE_MASS_A + side));
    let of_joined = |side: usize| {
        if joined[side] {
            inverse_masses[side]
        } else {
            0.0
        }
    };
    let share = of_joined(0).greater(of_joined(1)) / (inverse_masses[0] + inverse_masses[1]);
    // Twice the depth at which the soft contact would bear its present load.
    let load = rows.get(row, point.impulse) / rows.get(row, point.mass);
    let needed = 2.0 * load * (1.0 - gain) / (gain * rate);
    let seen = separation.greater(-(gentle_depth / share + needed));
    rows.set(row, point.separation, seen);
    rows.set(row, point.start_separation, seen);
}

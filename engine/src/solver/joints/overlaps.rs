//! Overlaps between dynamic bodies of which one is joined.
//!
//! `Soft` pushes an overlap apart and then takes the speed of that push back. But a joint passes its
//! body's share on before that, so the other body keeps some and flies off. Such an overlap is
//! therefore pushed gently, as long as no load needs more.

use crate::base::lanes::Lanes;
use crate::base::memory::NONE;
use crate::bodies::{Bodies, Place};
use crate::collision::Kind;
use crate::contacts::Contacts;
use crate::contacts::field::{self, POINTS};
use crate::joints::Joints;
use crate::solver::Tuning;

/// The most speed that the push may give a joined body, in m/s.
const GENTLE_SPEED: f32 = 0.2;

/// Hides from the refreshed contacts the depth that would push too hard.
pub(super) fn soften(joints: &Joints, bodies: &Bodies, contacts: &mut Contacts, tuning: &Tuning) {
    let Contacts { schedule, rows, .. } = contacts;
    let (rate, gain) = (tuning.pair.rate, tuning.pair.gain);
    let gentle_depth = GENTLE_SPEED / rate;
    for span in schedule
        .solid()
        .iter()
        .filter(|span| span.kind != Kind::Anchored)
    {
        for row in span.rows() {
            for point in &POINTS[..if span.kind == Kind::Round { 1 } else { 2 }] {
                let separation = rows.get(row, point.separation);
                if separation >= -gentle_depth {
                    continue;
                }
                let inverse_masses = [0, 1].map(|side| rows.get(row, field::INVERSE_MASS_A + side));
                let joined = [0, 1].map(|side| {
                    let slot = bodies.tag(Place(rows.word(row, field::A + side))).slot;
                    if joints.first_link(slot) == NONE {
                        0.0
                    } else {
                        inverse_masses[side]
                    }
                });
                let share = joined[0].greater(joined[1]) / (inverse_masses[0] + inverse_masses[1]);
                // Twice the depth at which the soft contact would bear its present load.
                let load = rows.get(row, point.impulse) / rows.get(row, point.mass);
                let needed = 2.0 * load * (1.0 - gain) / (gain * rate);
                let seen = separation.greater(-(gentle_depth / share + needed));
                rows.set(row, point.separation, seen);
                rows.set(row, point.start_separation, seen);
            }
        }
    }
}

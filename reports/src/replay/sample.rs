//! Thins a crowd to an even sample. A body is kept while its lot is at most the limit of its class.

use super::look::Role;
use super::state::BodyState;

/// In one frame, for each [`Class`]. They are counted apart so that a floor is not thinned away
/// along with the crowd that stands on it.
const MOST_BODIES: [usize; 3] = [MOST_DYNAMIC_BODIES as usize, 2_000, 20_000];
pub(crate) const MOST_DYNAMIC_BODIES: u64 = 6_000;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Class {
    Dynamic,
    Other,
    Fixed,
}

/// What decides whether a body is in the sample.
#[derive(Clone, Copy, Debug)]
pub struct Lot {
    pub class: Class,
    /// Spread evenly by the id, so that a thinned grid shows no stripes.
    pub number: u64,
}

impl Lot {
    pub fn of(body: &BodyState) -> Self {
        let class = match (body.role, body.awake) {
            (Role::Dynamic, _) => Class::Dynamic,
            (Role::Static | Role::Disabled, _) | (Role::Sensor, false) => Class::Fixed,
            _ => Class::Other,
        };
        let mix = |number: u64| (number ^ (number >> 32)).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        Self {
            class,
            number: if body.essential { 0 } else { mix(mix(body.id)) },
        }
    }

    pub fn is_within(self, limits: &[u64; 3]) -> bool {
        self.number <= limits[self.class as usize]
    }
}

/// Counts the bodies, and keeps an even sample of each class.
pub fn sample(
    limits: &mut [u64; 3],
    bodies: impl IntoIterator<Item = BodyState>,
) -> (u64, [Vec<BodyState>; 3]) {
    let mut alive = 0;
    let mut kept: [Vec<BodyState>; 3] = Default::default();
    for body in bodies {
        alive += 1;
        let (BodyState { x, y, angle, .. }, lot) = (body, Lot::of(&body));
        let class = lot.class as usize;
        if x.is_finite() && y.is_finite() && angle.is_finite() && lot.is_within(limits) {
            kept[class].push(body);
            if kept[class].len() > MOST_BODIES[class] {
                limits[class] = limits[class] / 4 * 3;
                kept[class].retain(|body| Lot::of(body).is_within(limits));
            }
        }
    }
    (alive, kept)
}

//! What a manifold holds.

use crate::base::lanes::Lanes;
use crate::base::wide_math::{WidePose, WideVec};

/// The separation of a point that is not there. It is too far away ever to be pushed.
pub(crate) const ABSENT: f32 = 1e12;
/// The edge of a shape that does not give the normal.
pub(crate) const NO_EDGE: f32 = -1.0;
/// How many numbers a manifold has.
pub(crate) const NUMBERS: usize = 13;

/// Where two shapes touch, in the coordinates of shape A, for a pair in each lane.
#[derive(Clone, Copy)]
pub(crate) struct Manifold<V> {
    /// From A to B.
    pub normal: WideVec<V>,
    /// On B's surface, each with its separation. Two are ordered along the tangent.
    pub points: [(WideVec<V>, V); 2],
    /// The edge of A, and that of B, that gives the normal. Between two corners neither does.
    pub edges: [V; 2],
    /// Names the edges that face each other. While it stays, the points keep their impulses.
    pub features: V,
    /// How far B may move against A before the manifold must be made anew.
    pub slack: V,
    /// How far B may slide without turning before a point leaves the edge of A that it is on.
    pub room: V,
}

impl<V: Lanes> Manifold<V> {
    #[inline(always)]
    pub fn single(normal: WideVec<V>, point: WideVec<V>, separation: V) -> Self {
        Self {
            normal,
            points: [(point, separation), (point, V::splat(ABSENT))],
            edges: [V::splat(NO_EDGE); 2],
            features: V::splat(u8::MAX.into()),
            slack: V::zero(),
            room: V::zero(),
        }
    }

    #[inline(always)]
    pub fn apart() -> Self {
        Self::single(WideVec::zero(), WideVec::zero(), V::splat(ABSENT))
    }

    #[inline(always)]
    pub fn separation(&self) -> V {
        self.points[0].1.lesser(self.points[1].1)
    }

    #[inline(always)]
    pub fn numbers(&self) -> [V; NUMBERS] {
        let ([(p, p_gap), (q, q_gap)], normal, [of_a, of_b]) =
            (self.points, self.normal, self.edges);
        let (features, slack, room) = (self.features, self.slack, self.room);
        [
            normal.x, normal.y, p.x, p.y, p_gap, q.x, q.y, q_gap, of_a, of_b, features, slack, room,
        ]
    }

    #[inline(always)]
    pub fn from_numbers(numbers: [V; NUMBERS]) -> Self {
        let vector = |at: usize| WideVec::new(numbers[at], numbers[at + 1]);
        Self {
            normal: vector(0),
            points: [(vector(2), numbers[4]), (vector(5), numbers[7])],
            edges: [numbers[8], numbers[9]],
            features: numbers[10],
            slack: numbers[11],
            room: numbers[12],
        }
    }

    /// Becomes another manifold in the lanes of a mask.
    #[inline(always)]
    pub fn replace(&mut self, mask: V::Mask, with: &Self) {
        if V::WIDTH == 1 {
            *self = if V::bits(mask) != 0 { *with } else { *self };
            return;
        }
        let mut numbers = self.numbers();
        for (number, other) in numbers.iter_mut().zip(with.numbers()) {
            *number = V::select(mask, other, *number);
        }
        *self = Self::from_numbers(numbers);
    }

    /// The same with A and B exchanged, given the pose of A in the coordinates of B.
    #[cfg_attr(not(target_os = "none"), inline(always))]
    pub fn flipped(&self, a: WidePose<V>) -> Self {
        let [(p, p_gap), (q, q_gap)] = self.points;
        let is_single = q_gap.above(V::splat(0.5 * ABSENT));
        let p = a.apply(p - self.normal * p_gap);
        let q = WideVec::select(is_single, p, a.apply(q - self.normal * q_gap));
        Self {
            normal: a.axis.turn(self.normal).negated(),
            points: [
                (q, V::select(is_single, p_gap, q_gap)),
                (p, V::select(is_single, q_gap, p_gap)),
            ],
            edges: [self.edges[1], self.edges[0]],
            room: V::zero(),
            ..*self
        }
    }
}

impl Manifold<f32> {
    #[inline]
    pub fn deepest(&self) -> (WideVec<f32>, f32) {
        self.points[usize::from(self.points[1].1 < self.points[0].1)]
    }
}

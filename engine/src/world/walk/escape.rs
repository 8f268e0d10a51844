//! Getting a walker out of solids: those that it starts in, and those that move into it.

use super::solids::{Kinds, Probe, Solids, UNYIELDING};
use crate::base::lanes::Lanes;
use crate::base::math::Vec2;
use crate::bodies::BodyKind;

const STATIC: Kinds = |kind| kind == BodyKind::Static;
/// A corner takes two pushes, and a heap of shapes a few more.
const MOST_PUSHES: usize = 8;
/// Rings that each are a third wider than the last reach 2,000 times the walker's thickness.
const RINGS: usize = 32;

impl Solids<'_> {
    /// A free place for a walker that has come from `from` to `at`, and whether that had to be searched
    /// for. It sets the clearance that casts from there can keep.
    pub fn free(&mut self, at: Vec2, from: (Vec2, f32)) -> (Vec2, bool) {
        let heart = from.0 + self.heart;
        let is_open = |walls: Option<Kinds>, to: Vec2| {
            let way = to - from.0;
            let is_blocked = |walls| self.cast(Probe::Point, walls, heart, way).is_some();
            way.length() < 2.0 * self.skin || !walls.is_some_and(is_blocked)
        };
        let mut strict = *self;
        strict.is_strict = true;
        // Growing under a roof must not press it through the peak of a one-sided ground.
        let is_sunk = |to: Vec2| {
            self.time == 0.0
                && (to - at).length() > self.held_depth
                && (strict.nearest(Probe::Body, STATIC, to, from))
                    .is_some_and(|it| it.distance < -self.slack())
        };
        let pushed = self
            .push_out(at, from)
            .filter(|&(to, _)| is_open(Some(STATIC), to) && !is_sunk(to));
        let search = || {
            let around = self.nearest(Probe::Point, STATIC, heart, (heart, self.time));
            let is_buried = around.is_some_and(|touch| touch.distance <= 0.0);
            // It goes through a platform only if it must, and through the level only if it is sealed in.
            let walls = [Some(UNYIELDING), Some(STATIC), None];
            // It then goes over what has caught it, and not under the ground.
            let sinks = |to: Vec2| !is_buried && (to - from.0).dot(self.up) < -self.skin;
            let may_go =
                |walls: Option<Kinds>, to| is_open(walls, to) && (walls.is_some() || !sinks(to));
            (walls.into_iter().skip(if is_buried { 2 } else { 0 }))
                .find_map(|walls| strict.search(from, &|to| may_go(walls, to)))
        };
        let (to, gap) = pushed.or_else(search).unwrap_or((from.0, self.skin));
        // In a passage that it only just fits, it still must not catch on the seams.
        self.clearance = (gap - 0.25 * self.skin)
            .greater(-2.0 * self.slack())
            .lesser(0.5 * self.skin);
        (to, pushed.is_none())
    }

    /// An overlap that is only rounding.
    pub fn slack(&self) -> f32 {
        0.02 * self.skin
    }

    /// The nearest free place that is open to it, of those around the smallest ring that has any.
    fn search(&self, from: (Vec2, f32), is_open: &dyn Fn(Vec2) -> bool) -> Option<(Vec2, f32)> {
        let up = if self.up == Vec2::ZERO {
            Vec2::new(0.0, 1.0)
        } else {
            self.up
        };
        let (mut radius, mut nearest) = (0.25 * self.thickness, None::<(Vec2, f32)>);
        let distance = |to: Vec2| (to - from.0).length();
        for _ in 0..RINGS {
            let mut way = up * radius;
            for _ in 0..8 {
                if let Some((to, gap)) = self.push_out(from.0 + way, from)
                    && nearest.is_none_or(|(best, _)| distance(to) + self.skin < distance(best))
                    && is_open(to)
                {
                    nearest = Some((to, gap));
                }
                way = (way + way.left()) * core::f32::consts::FRAC_1_SQRT_2;
            }
            if nearest.is_some_and(|(best, _)| distance(best) <= radius) {
                break;
            }
            radius *= 4.0 / 3.0;
        }
        nearest
    }

    /// Leaves the deepest solid again and again, since a hidden side of a tile is never the deepest.
    /// Returns the place, with the gap that is left, unless that is an overlap.
    fn push_out(&self, mut at: Vec2, from: (Vec2, f32)) -> Option<(Vec2, f32)> {
        let (mut last, mut pushes) = (Vec2::ZERO, 0);
        loop {
            let touch = self.nearest(Probe::Body, UNYIELDING, at, from);
            let Some(touch) = touch.filter(|touch| touch.distance < 0.8 * self.skin) else {
                return Some((at, self.skin));
            };
            if pushes >= MOST_PUSHES {
                return (touch.distance >= -self.slack()).then_some((at, touch.distance));
            }
            let (normal, depth) = (touch.normal, self.skin - touch.distance);
            let way = if normal.dot(last) >= 0.0 {
                // Along the normal it would creep down a slope.
                if self.is_level(normal) {
                    self.up
                } else {
                    normal
                }
            } else if last.cross(normal).abs() > 0.1 {
                last.left()
            } else {
                // Between two walls that face each other, the middle is the best there is.
                (at, pushes) = (at + normal * (0.5 * depth), MOST_PUSHES);
                continue;
            };
            (at, last, pushes) = (at + way * (depth / way.dot(normal)), normal, pushes + 1);
        }
    }
}

//! What a walker can stand on.

use super::solids::{ALL, Probe, Solids, Touch};
use crate::base::lanes::Lanes;
use crate::base::math::Vec2;

/// At how many places a steep face is probed for its end.
const PROBES: u8 = 8;

impl Solids<'_> {
    /// Ground is level. So is an edge under a round foot, by the surface just beyond it, and so is the
    /// side of a low kerb, which a slow walker takes many steps to climb.
    pub fn as_ground(&self, touch: Touch) -> Option<Touch> {
        let normal = touch.normal;
        if self.is_level(normal) {
            return Some(touch);
        } else if normal.dot(self.up) <= 0.0 {
            return None;
        }
        let (uphill, _) = (self.up - normal * normal.dot(self.up)).direction()?;
        let beyond = touch.point + (uphill + normal * 0.1) * self.skin;
        let normal =
            (self.level_near(beyond)).or_else(|| self.is_low(&touch)?.then_some(self.up))?;
        Some(Touch { normal, ..touch })
    }

    /// The normal of the surface next to a free point, if that is level.
    pub fn level_near(&self, point: Vec2) -> Option<Vec2> {
        let near = self.nearest(Probe::Point, ALL, point, (point, self.time))?;
        (near.distance > 0.0 && self.is_level(near.normal)).then_some(near.normal)
    }

    /// Whether a steep face ends within a step's height of its foot, if that foot is near.
    fn is_low(&self, face: &Touch) -> Option<bool> {
        let (up, height) = (self.up, self.walker.step_height + self.skin);
        let (out, _) = (face.normal - up * face.normal.dot(up)).direction()?;
        // No face that is so low and so steep is wider.
        let width = height * self.slope.cos / self.slope.sin.greater(0.01) + 2.0 * self.skin;
        let is_past = |it: &Touch| self.is_level(it.normal) || it.normal.dot(out) <= 0.0;
        // What lies below a level line, from its near end, and then what ends that line.
        let survey = |from: Vec2, way: Vec2, depth: f32| {
            let end = self.cast(Probe::Point, ALL, from, way);
            let pace = way * (end.map_or(1.0, |it| it.distance) / f32::from(PROBES));
            let below = |i| self.cast(Probe::Point, ALL, from + pace * f32::from(i), up * -depth);
            let past = (1..=PROBES).filter_map(below).chain(end).find(is_past);
            (past, end.is_none())
        };
        let start = face.point + face.normal * self.skin;
        let foot = survey(start, out * width, height + self.skin).0?;
        // Ground that rises to the face is higher there than where the probe has met it.
        let climb = match self.is_level(foot.normal) {
            true => (foot.normal.dot(out) / foot.normal.dot(up)).greater(0.0),
            false => 0.0,
        };
        let rise = (foot.point - start).dot(up) + climb * width / f32::from(PROBES) + height;
        let (top, is_clear) = survey(start + up * rise, out * -width, rise.greater(0.0));
        Some(is_clear || top.is_some())
    }
}

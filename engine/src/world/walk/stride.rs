//! One step's way of a walker: with what carries it, then by its own will.

use super::solids::{ALL, Probe, Solids, Touch};
use crate::base::lanes::Lanes;
use crate::base::math::Vec2;
use crate::bodies::BodyKind;

/// How often one move may be turned aside. What is left after that is lost.
const MOST_SLIDES: usize = 12;
/// Into how many parts the step is cut, at most, while platforms move.
const MOST_PARTS: f32 = 32.0;
/// In skins: a cast looks this much farther than it goes, so that a slow walker stops where a fast one does.
const LOOK_AHEAD: f32 = 8.0;

pub(super) struct Stride<'a> {
    pub solids: Solids<'a>,
    pub at: Vec2,
    /// The part of that by which it is put elsewhere at once, so that it flings nothing.
    pub leap: Vec2,
    pub crushed: bool,
    pub ground: Option<Touch>,
    pub wall: Option<Touch>,
    pub ceiling: Option<Touch>,
    /// A dynamic body in its way.
    pub pushed: Option<Touch>,
}

impl<'a> Stride<'a> {
    pub fn new(solids: Solids<'a>, travel: Vec2) -> Self {
        let (at, leap) = (Vec2::ZERO, Vec2::ZERO);
        let mut stride = Self {
            solids,
            at,
            leap,
            crushed: false,
            ground: None,
            wall: None,
            ceiling: None,
            pushed: None,
        };
        stride.leave_solids();
        let travel = stride.ride(travel);
        stride.go(travel);
        stride
    }

    fn leave_solids(&mut self) {
        (self.at, self.crushed) = self.solids.free(self.at, (self.at, 0.0));
        if self.at.length() > LOOK_AHEAD * self.solids.skin {
            self.leap = self.at;
        }
        // A loose body that has stopped short is given room, but presses the walker into nothing.
        let is_loose = |kind| kind == BodyKind::Dynamic;
        if let Some(touch) = self
            .solids
            .nearest(Probe::Body, is_loose, self.at, (self.at, 0.0))
            && touch.distance < -self.solids.skin
        {
            self.at = self.advance(self.at, touch.normal * -touch.distance).0;
        }
    }

    /// Takes the solids to the end of the step, and the walker with those that carry or push it.
    /// Returns its own travel, with that of a conveyor.
    fn ride(&mut self, mut travel: Vec2) -> Vec2 {
        let Solids {
            up,
            skin,
            walker,
            world,
            ..
        } = self.solids;
        self.ground = self.land(self.at, skin).map(|(_, ground)| ground);
        self.solids.drops = walker.drop_through;
        if walker.drop_through
            && self
                .ground
                .is_some_and(|it| world.bodies.is_one_sided(it.collider))
        {
            let least = self.solids.held_depth + 2.0 * skin;
            (self.ground, travel) = (None, travel - up * (travel.dot(up) + least).greater(0.0));
        }
        let mut carry = Vec2::ZERO;
        if let Some(ground) = &self.ground {
            let belt = self.solids.belt(ground) * world.tuning.step;
            travel = travel + belt - up * belt.dot(up);
            carry = self.solids.shift(ground.collider.place, ground.point);
        }
        let reach = self.at.length() + carry.length() + travel.length() + walker.step_height;
        self.solids.stray = self.solids.platform_travel(reach).greater(carry.length());
        // In each part, no solid gets so deep into the walker that the way out would be on its far side.
        let parts = 4.0 * (self.solids.stray + carry.length()) / self.solids.thickness;
        let parts = if self.solids.stray > 0.0 {
            parts.lesser(MOST_PARTS) as u8 + 1
        } else {
            0
        };
        let start = self.at;
        for part in 1..=parts {
            let from = (self.at, self.solids.time);
            self.solids.time = f32::from(part) / f32::from(parts);
            let (to, crushed) = self
                .solids
                .free(self.at + carry * (1.0 / f32::from(parts)), from);
            if crushed {
                (self.leap, self.crushed) = (self.leap + to - self.at, true);
            }
            self.at = to;
        }
        self.solids.time = 1.0;
        if let Some(ground) = &mut self.ground {
            ground.point = ground.point + self.at - start;
        }
        travel
    }

    fn go(&mut self, mut travel: Vec2) {
        let Solids {
            up,
            skin,
            slope,
            walker,
            ..
        } = self.solids;
        if up == Vec2::ZERO {
            return self.slide(travel);
        }
        let rises = travel.dot(up) > self.solids.slack();
        if self.ground.is_none() || rises {
            let (to, touch) = self.advance(self.at, travel);
            (travel, self.at, self.ground) = (travel - (to - self.at), to, None);
            if touch.is_none() && rises {
                return;
            }
        }
        let (rise, start) = (up * travel.dot(up), self.at);
        if rises {
            self.slide(rise);
            return self.cross(travel - rise);
        }
        let stood = self.ground.is_some();
        self.cross(travel - rise);
        // It keeps to the ground over a crest, down the steepest slope, and down a kerb.
        let (gone, fall) = (self.at - start, -travel.dot(up));
        let dip = gone.dot(up).greater(0.0) + gone.cross(up).abs() * slope.sin / slope.cos;
        let reach = if stood { dip + walker.step_height } else { 0.0 };
        self.ground = None;
        match self.land(self.at, fall.greater(reach) + skin) {
            Some((to, ground)) => (self.at, self.ground) = (to, Some(ground)),
            None => self.slide(rise),
        }
    }

    /// Where a move ends, a skin short of what is in its way.
    fn advance(&self, at: Vec2, travel: Vec2) -> (Vec2, Option<Touch>) {
        let Solids {
            skin, clearance, ..
        } = self.solids;
        let Some((along, length)) = travel.direction() else {
            return (at, None);
        };
        let sight = length + LOOK_AHEAD * skin;
        if let Some(touch) = self.solids.cast(Probe::Body, ALL, at, along * sight) {
            let approach = (-touch.normal.dot(along)).greater(f32::EPSILON);
            let free = touch.distance * sight - (skin - clearance) / approach;
            if free < length {
                // Rounding must not move what stands still.
                return (
                    if free > self.solids.slack() {
                        at + along * free
                    } else {
                        at
                    },
                    Some(touch),
                );
            }
        }
        (at + travel, None)
    }

    /// The place on the ground below, if that is within reach.
    fn land(&self, at: Vec2, reach: f32) -> Option<(Vec2, Touch)> {
        let (to, touch) = self.advance(at, self.solids.up * -reach);
        Some((to, self.as_ground(to, touch?)?))
    }

    /// Ground is level. So is the edge of a kerb under a round foot, by the surface just beyond it.
    fn as_ground(&self, at: Vec2, touch: Touch) -> Option<Touch> {
        let (solids, normal) = (&self.solids, touch.normal);
        let height = (touch.point - at).dot(solids.up) - solids.feet;
        if solids.is_level(normal) {
            return Some(touch);
        } else if normal.dot(solids.up) <= 0.0 || height > solids.walker.step_height {
            return None;
        }
        let (uphill, _) = (solids.up - normal * normal.dot(solids.up)).direction()?;
        let beyond = touch.point + (uphill + normal * 0.1) * solids.skin;
        let top = solids.nearest(Probe::Point, ALL, beyond, (beyond, solids.time))?;
        (top.distance > 0.0 && solids.is_level(top.normal)).then_some(Touch {
            normal: top.normal,
            ..touch
        })
    }

    fn note(&mut self, touch: Touch) {
        match self.solids.is_level(-touch.normal) {
            true => self.ceiling = Some(touch),
            false => self.wall = Some(touch),
        }
        if self.solids.kind(touch.collider) == BodyKind::Dynamic {
            self.pushed = Some(touch);
        }
    }

    /// Moves along whatever is in the way, until it lands or would turn back.
    fn slide(&mut self, travel: Vec2) {
        let mut rest = travel;
        for _ in 0..MOST_SLIDES {
            let (to, touch) = self.advance(self.at, rest);
            (rest, self.at) = (rest - (to - self.at), to);
            let Some(touch) = touch else { return };
            if travel.dot(self.solids.up) < 0.0
                && let Some(ground) = self.as_ground(to, touch)
            {
                self.ground = Some(ground);
                return;
            }
            self.note(touch);
            rest = rest - touch.normal * rest.dot(touch.normal);
            if rest.dot(travel) <= 0.0 || rest.length() < self.solids.slack() {
                return;
            }
        }
    }

    /// Moves sideways: up slopes at the same sideways speed, up kerbs, and down along overhangs.
    fn cross(&mut self, travel: Vec2) {
        let (up, mut rest) = (self.solids.up, travel);
        let Some((ahead, _)) = travel.direction() else {
            return;
        };
        for _ in 0..MOST_SLIDES {
            let (to, touch) = self.advance(self.at, rest);
            let left = (rest - (to - self.at)).dot(ahead);
            self.at = to;
            let Some(touch) = touch else { return };
            let normal = touch.normal;
            rest = ahead * left;
            if self.solids.is_level(normal) {
                rest = rest - up * (rest.dot(normal) / up.dot(normal));
                self.ground = self.ground.and(Some(touch));
            } else if let Some((to, ground)) = self.step_up(&touch, ahead, left) {
                rest = ahead * (left - (to - self.at).dot(ahead));
                (self.at, self.ground) = (to, Some(ground));
            } else {
                self.note(touch);
                rest = rest - normal * rest.dot(normal);
                if normal.dot(up) >= 0.0 {
                    return;
                }
            }
            if rest.dot(ahead) < self.solids.slack() {
                return;
            }
        }
    }

    /// Goes up, onto the kerb that is in the way, and down, if that ends on ground that is low enough.
    fn step_up(&self, kerb: &Touch, ahead: Vec2, left: f32) -> Option<(Vec2, Touch)> {
        let Solids {
            up,
            skin,
            feet,
            heart,
            walker,
            ..
        } = self.solids;
        let floor = (self.ground?.point.dot(up)).greater(self.at.dot(up) + feet - skin);
        let (lifted, _) = self.advance(
            self.at,
            up * (floor + walker.step_height + skin - feet - self.at.dot(up)),
        );
        // Far enough for a foothold however slow it is, and no farther than onto the edge.
        let onto = (kerb.point - self.at - heart).dot(ahead);
        let (over, _) = self.advance(lifted, ahead * left.lesser(onto).greater(2.0 * skin));
        let (to, ground) = self.land(over, (lifted - self.at).dot(up) + skin)?;
        // The ground may rise on from the edge.
        let rise = (kerb.point - ground.point).dot(ahead) * ground.normal.dot(ahead)
            / ground.normal.dot(up);
        let height = ground.point.dot(up) - rise - floor;
        ((to - self.at).dot(ahead) > skin && height <= walker.step_height + 0.5 * skin)
            .then_some((to, ground))
    }
}

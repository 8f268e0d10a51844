//! One step's way of a walker: with what carries it, then by its own will.

use super::solids::{ALL, Probe, Solids, Touch};
use crate::base::lanes::Lanes;
use crate::base::math::Vec2;
use crate::bodies::BodyKind;

/// How often one move may be turned aside. What is left after that is lost.
const MOST_SLIDES: u8 = 12;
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
        stride.leave_solids(travel);
        // Landing at the foot of a leaning kerb leaves it too near. Backing off must not cost it way.
        let (ahead, _) = (travel - solids.up * travel.dot(solids.up))
            .direction()
            .unwrap_or_default();
        let lost = (-stride.at.dot(ahead)).greater(0.0).lesser(solids.skin);
        let travel = stride.ride(travel + ahead * lost);
        stride.go(travel);
        // The tremor of a loose body underfoot must not keep both awake.
        if stride.at.length() < 0.1 * solids.slack() {
            stride.at = Vec2::ZERO;
        }
        stride
    }

    fn leave_solids(&mut self, travel: Vec2) {
        (self.at, self.crushed) = self.solids.free(self.at, (self.at, 0.0));
        if self.at.length() > LOOK_AHEAD * self.solids.skin {
            self.leap = self.at;
        }
        // A loose body that has stopped short is given room, or the walker would squeeze it. One that only
        // leans on a walker who stands still does not move it.
        let (Solids { skin, up, .. }, is_loose) = (self.solids, |kind| kind == BodyKind::Dynamic);
        if let Some(touch) = self
            .solids
            .nearest(Probe::Body, is_loose, self.at, (self.at, 0.0))
        {
            let presses = travel.dot(touch.normal) < 0.0 || travel.dot(up) > 0.0;
            if touch.distance < if presses { 0.0 } else { -skin } {
                self.at = self
                    .advance(self.at, touch.normal * (skin - touch.distance))
                    .0;
            }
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
        self.ground = self.underfoot();
        self.solids.drops = walker.drop_through;
        if walker.drop_through
            && self
                .ground
                .is_some_and(|it| world.bodies.is_one_sided(it.collider))
        {
            let least = 2.0 * (self.solids.held_depth + skin);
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
            return self.cross(travel - rise, false);
        }
        let stood = self.ground.is_some();
        self.cross(travel - rise, true);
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
        Some((to, self.solids.as_ground(touch?)?))
    }

    /// What it stands on. The cast is long, since it only grazes the side of a kerb.
    fn underfoot(&self) -> Option<Touch> {
        let reach = 0.25 * self.solids.thickness + self.solids.walker.step_height;
        let (to, ground) = self.land(self.at, reach)?;
        ((to - self.at).length() <= self.solids.skin).then_some(ground)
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
        for round in 0..MOST_SLIDES {
            let (to, touch) = self.advance(self.at, rest);
            (rest, self.at) = (rest - (to - self.at), to);
            let Some(touch) = touch else { return };
            if travel.dot(self.solids.up) < 0.0
                && let Some(ground) = self.solids.as_ground(touch)
            {
                self.ground = Some(ground);
                return;
            }
            self.note(touch);
            rest = veer(
                rest - touch.normal * rest.dot(touch.normal),
                touch.normal,
                round,
            );
            if rest.dot(travel) <= 0.0 || rest.length() < self.solids.slack() {
                return;
            }
        }
    }

    /// Moves sideways: up slopes at the same sideways speed, up kerbs, and down along overhangs.
    fn cross(&mut self, travel: Vec2, may_step: bool) {
        let (up, mut rest) = (self.solids.up, travel);
        let Some((ahead, _)) = travel.direction() else {
            return;
        };
        for round in 0..MOST_SLIDES {
            let (to, touch) = self.advance(self.at, rest);
            let left = (rest - (to - self.at)).dot(ahead);
            self.at = to;
            let Some(touch) = touch else { return };
            let normal = touch.normal;
            rest = ahead * left;
            if self.solids.is_level(normal) {
                rest = veer(rest - up * (rest.dot(normal) / up.dot(normal)), up, round);
                self.ground = self.ground.and(Some(touch));
            } else if may_step && let Some((to, ground)) = self.step_up(&touch, ahead, left) {
                rest = ahead * (left - (to - self.at).dot(ahead));
                (self.at, self.ground) = (to, Some(ground));
            } else {
                self.note(touch);
                rest = veer(rest - normal * rest.dot(normal), normal, round);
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
        // A kerb's height counts from where the ground, going on as it does, would meet it.
        let level_at_kerb = |ground: &Touch| {
            let tilt = ground.normal.dot(ahead) / ground.normal.dot(up);
            ground.point.dot(up) - (kerb.point - ground.point).dot(ahead) * tilt
        };
        let sole = self.at.dot(up) + feet - skin;
        let floor = match self.ground {
            Some(_) => (self.underfoot()).map_or(sole, |it| level_at_kerb(&it).greater(sole)),
            None => level_at_kerb(&self.land(self.at, walker.step_height)?.1),
        };
        let lift = (floor - sole + walker.step_height).greater(0.0);
        let (lifted, _) = self.advance(self.at, up * lift);
        let step = |length: f32| {
            let (over, _) = self.advance(lifted, ahead * length);
            let (to, ground) = self.land(over, (lifted - self.at).dot(up) + skin)?;
            // On an edge, the normal is that of the foot, and says nothing of how the ground goes on.
            let normal = self
                .solids
                .level_near(ground.point + (up + ahead * 0.5) * skin);
            let top = Touch {
                normal: normal.unwrap_or(up),
                ..ground
            };
            let height = level_at_kerb(&top).lesser(top.point.dot(up)) - floor;
            let gets_on = (to - self.at).dot(ahead) > skin.lesser(0.5 * length);
            (gets_on && height <= walker.step_height + 0.5 * skin).then_some((to, ground))
        };
        // No farther than onto the edge. Only for its first foothold may a slow walker outrun its speed.
        let length = left.lesser((kerb.point - self.at - heart).dot(ahead));
        let gains = |(to, _): &(Vec2, Touch)| (*to - self.at).dot(up) > self.solids.slack();
        (step(length).filter(gains)).or_else(|| step(length.greater(2.0 * skin)))
    }
}

/// Turns a slide a little more outwards in each round, or rounding could have it graze one corner for ever.
fn veer(travel: Vec2, outwards: Vec2, round: u8) -> Vec2 {
    travel + outwards * (1e-3 * f32::from(round) * travel.length())
}

//! Random trees and loops of every kind of joint.
//!
//! A joint's points are given in the world, so each holds at the start wherever its bodies lie.

use std::f64::consts::{PI, TAU};

use super::joined::{KEPT_APART, at, limb, swinging};
use super::loose::any_room;
use super::props::{mass_ratio, plain};
use crate::fuzz::dice::Dice;
use crate::fuzz::model::{Body, Form, Joint, Scene, length, polar};
use crate::fuzz::room::{Point, Room};
use crate::fuzz::rule::Rule;
use crate::fuzz::write::{number, point};

/// The most that a slider travels either way, and the most slack in a rope, in metres.
const PLAY: f64 = 0.4;
/// How far from its middle a linkage can stretch, in metres.
const REACH: f64 = 7.0;

/// What a linkage's joints may have besides limits and brakes.
#[derive(Clone, Copy, PartialEq)]
enum Power {
    None,
    Springs,
    SpringsAndMotors,
}

/// Builds one linkage, whose bodies are the first of the scene.
struct Linkage<'a> {
    scene: Scene,
    dice: &'a mut Dice,
    middle: Point,
    /// How far from the middle its bodies may start.
    extent: f64,
    /// The lightest body has 1 kg, and the heaviest at most this.
    heaviest: f64,
    power: Power,
}

fn distance(from: Point, to: Point) -> f64 {
    length((to.0 - from.0, to.1 - from.1))
}

impl<'a> Linkage<'a> {
    fn new(dice: &'a mut Dice, mut scene: Scene, middle: Point, extent: f64) -> Self {
        let power = dice.pick(&[
            Power::None,
            Power::None,
            Power::Springs,
            Power::SpringsAndMotors,
        ]);
        // The books leave out a spring's energy, so what it gives back would count as a rise.
        if power != Power::None {
            scene.drive();
        }
        // A heavy body that is nearly balanced on a hinge may rightly creep for minutes.
        scene.rules.retain(|&rule| rule != Rule::Sleeps);
        Self {
            heaviest: mass_ratio(dice),
            scene,
            dice,
            middle,
            extent,
            power,
        }
    }

    /// In a room so large that it reaches no wall, even if all its mass is at one end.
    fn in_the_open(dice: &'a mut Dice) -> Self {
        let half = 2.0 * REACH + 2.0;
        let room = Room {
            height: 2.0 * half,
            ..Room::slab(half)
        };
        Self::new(dice, swinging(room), (0.0, half), REACH)
    }

    fn add(&mut self, body: Body) -> usize {
        let between = self.dice.spread(1.0, self.heaviest);
        let mass = match self.scene.bodies.len() {
            // So that both ends of the range are in the scene.
            1 if self.scene.bodies[0].mass() < self.heaviest.sqrt() => self.heaviest,
            1 => 1.0,
            0 => self.dice.pick(&[1.0, self.heaviest]),
            _ => self.dice.pick(&[1.0, between, between, self.heaviest]),
        };
        self.scene.add(body.weighing(mass))
    }

    fn part(&mut self) -> Body {
        let size = self.dice.between(0.3, 1.2);
        let form = match self.dice.count(0, 3) {
            0 => Form::Circle(0.4 * size),
            1 => Form::Capsule(0.7 * size, self.dice.between(0.06, 0.15)),
            _ => Form::Box(size, self.dice.between(0.12, 0.5)),
        };
        Body {
            angle: self.dice.within(PI),
            ..Body::new(form, self.middle)
        }
    }

    /// From a body's centre to an anchor, which is mostly off it.
    fn arm(&mut self, reach: f64) -> f64 {
        match self.dice.one_in(5) {
            true => 0.0,
            false => reach * self.dice.between(0.2, 1.0),
        }
    }

    fn anchor_on(&mut self, body: usize) -> Point {
        let (center, reach) = (self.scene.bodies[body].at, self.scene.bodies[body].reach());
        polar(center, self.arm(reach), self.dice.within(PI))
    }

    fn any_body(&mut self) -> usize {
        self.dice.count(0, self.scene.bodies.len() as u32 - 1) as usize
    }

    fn spring(&mut self) -> String {
        let (hz, damping) = (self.dice.spread(1.0, 15.0), self.dice.between(0.1, 1.0));
        format!(", spring: (hz: {}, damping: {damping})", number(hz))
    }

    /// Limits around 0, which may start at one end or lock the joint.
    fn limits(&mut self, most: f64) -> String {
        let (low, high) = (
            -self.dice.between(0.05, most),
            self.dice.between(0.05, most),
        );
        let wide = (low, high);
        let limits = [wide, wide, wide, (0.0, high), (low, 0.0), (0.0, 0.0)];
        format!(", limits: {}", point(self.dice.pick(&limits)))
    }

    /// A brake, a motor or nothing. Its strength is around what `b` weighs, at a metre if it turns.
    fn motor(&mut self, b: usize, fastest: f64) -> String {
        let speed = match self.dice.count(0, 3) {
            0 => 0.0,
            1 | 2 if self.power == Power::SpringsAndMotors => self.dice.within(fastest),
            _ => return String::new(),
        };
        let max = self.scene.bodies[b].mass() * self.dice.spread(0.3, 30.0);
        format!(", motor: (speed: {}, max: {})", number(speed), number(max))
    }

    /// A joint of any kind that has one point. A `Wheel` always has a spring.
    fn pin(&mut self, a: Option<usize>, b: usize, anchor: Point) {
        let kinds = ["Revolute", "Revolute", "Prismatic", "Weld", "Wheel"];
        let has_springs = self.power != Power::None;
        let kind = self.dice.pick(&kinds[..if has_springs { 5 } else { 4 }]);
        self.pin_with(kind, a, b, anchor);
    }

    fn pin_with(&mut self, kind: &'static str, a: Option<usize>, b: usize, anchor: Point) {
        let mut fields = at(anchor);
        if matches!(kind, "Prismatic" | "Wheel") {
            let axis = polar((0.0, 0.0), 1.0, self.dice.within(PI));
            fields += &format!(", axis: {}{}", point(axis), self.limits(PLAY));
        } else if kind == "Revolute" && self.dice.one_in(2) {
            fields += &self.limits(1.5);
        }
        if kind != "Weld" {
            if kind == "Wheel" || (self.power != Power::None && self.dice.one_in(2)) {
                fields += &self.spring();
            }
            fields += &self.motor(b, if kind == "Prismatic" { 1.0 } else { 4.0 });
        }
        self.scene.join(kind, a, b, fields);
    }

    /// A rod, a taut rope or a slack one.
    fn tie(&mut self, a: Option<usize>, b: usize, from: Point, to: Point) {
        let kind = self.dice.pick(&["Distance", "Rope"]);
        let mut fields = format!("from: {}, to: {}", point(from), point(to));
        if kind == "Rope" && self.dice.one_in(2) {
            let slack = self.dice.spread(0.01, PLAY);
            fields += &format!(", length: {}", number(distance(from, to) + slack));
        }
        self.scene.join(kind, a, b, fields);
    }

    /// Joins a new body to a point, if it then lies within `leash` of it however it moves.
    /// Returns how much of the leash is left.
    fn branch(&mut self, parent: Option<usize>, from: Point, leash: f64) -> Option<f64> {
        let span = match self.dice.count(0, 5) {
            0 => self.dice.spread(0.005, 0.1),
            1 => self.dice.between(0.1, 1.2),
            _ => 0.0,
        };
        let (mut body, heading) = (self.part(), self.dice.within(PI));
        let (to, arm) = (polar(from, span, heading), self.arm(body.reach()));
        body.at = polar(to, arm, heading + self.dice.within(1.0));
        let left = leash - span - arm - PLAY;
        if left < 0.0 || distance(self.middle, body.at) + body.reach() > self.extent {
            return None;
        }
        let body = self.add(body);
        match span > 0.0 {
            true => self.tie(parent, body, from, to),
            false => self.pin(parent, body, from),
        }
        Some(left)
    }

    fn tree(&mut self, is_held: bool) {
        let mut leashes = Vec::new();
        if is_held {
            leashes.extend(self.branch(None, self.middle, REACH));
        } else {
            let root = self.part();
            self.add(root);
            leashes.push(REACH);
        }
        for _ in 0..self.dice.count(2, 10) {
            let any = self.any_body();
            let parent = self.dice.pick(&[any, leashes.len() - 1]);
            let from = self.anchor_on(parent);
            let leash = leashes[parent] - distance(self.scene.bodies[parent].at, from);
            leashes.extend(self.branch(Some(parent), from, leash));
        }
    }

    fn bar(&mut self, from: Point, to: Point) -> usize {
        let (span, angle) = (
            distance(from, to),
            libm::atan2(to.1 - from.1, to.0 - from.0),
        );
        let form = Form::Box(span.max(0.2), self.dice.between(0.12, 0.25));
        self.add(limb(form, from, span, angle))
    }

    /// Bars around the middle, mostly hinged, and held at up to `holds` of their corners.
    fn ring(&mut self, holds: u32) {
        let (bars, radius) = (self.dice.count(3, 8), self.dice.between(0.8, 1.8));
        let corner = |index| {
            let turn = (f64::from(index) + self.dice.within(0.25)) / f64::from(bars);
            polar(self.middle, radius, TAU * turn)
        };
        let corners: Vec<_> = (0..bars).map(corner).collect();
        let next = |index: usize| (index + 1) % corners.len();
        for (index, &from) in corners.iter().enumerate() {
            self.bar(from, corners[next(index)]);
        }
        for index in 0..corners.len() {
            let (a, b) = (Some(index), next(index));
            match self.dice.one_in(3) {
                true => self.pin(a, b, corners[b]),
                false => self.pin_with("Revolute", a, b, corners[b]),
            }
        }
        for hold in 0..holds as usize {
            let index = hold * corners.len() / holds as usize;
            self.pin_with("Revolute", None, index, corners[index]);
        }
    }

    /// Closes a loop between two bodies, or between one and the world.
    fn brace(&mut self, may_hold: bool) {
        let (b, count) = (self.any_body(), self.scene.bodies.len());
        let other = (b + self.dice.count(1, count as u32 - 1) as usize) % count;
        let a = (!may_hold || self.dice.one_in(2)).then_some(other);
        let to = self.anchor_on(b);
        let from = match a {
            Some(a) => self.anchor_on(a),
            None => polar(to, self.dice.between(0.3, 1.5), self.dice.within(PI)),
        };
        match self.dice.count(0, 4) {
            0 | 1 => self.tie(a, b, from, to),
            // Only here, where other joints bear the load, can a soft rod not stretch without end.
            2 if self.power != Power::None => {
                let ends = format!("from: {}, to: {}", point(from), point(to));
                let spring = self.spring();
                self.scene.join("Distance", a, b, ends + &spring);
            }
            _ => {
                let bar = self.bar(from, to);
                self.pin(a, bar, from);
                self.pin(Some(bar), b, to);
            }
        }
    }

    fn loops(&mut self, is_held: bool) {
        if self.dice.one_in(3) {
            let holds = self.dice.count(1, 3);
            self.ring(if is_held { holds } else { 0 });
        } else {
            self.tree(is_held);
            for _ in 0..self.dice.count(1, 3) {
                self.brace(is_held);
            }
        }
    }

    /// Moves it as one body, which no joint resists: with this velocity at its centre of mass.
    fn launch(&mut self, velocity: Point, spin: f64) {
        let bodies = &mut self.scene.bodies;
        let sum = |of: fn(&Body) -> f64| bodies.iter().map(|it| it.mass() * of(it)).sum::<f64>();
        let mass = sum(|_| 1.0);
        let center = (sum(|it| it.at.0) / mass, sum(|it| it.at.1) / mass);
        for body in bodies {
            let (x, y) = (body.at.0 - center.0, body.at.1 - center.1);
            (body.velocity, body.spin) = ((velocity.0 - spin * y, velocity.1 + spin * x), spin);
        }
    }
}

/// A linkage that hangs from the world, or whirls without gravity, and meets nothing.
fn untouched(dice: &mut Dice, build: fn(&mut Linkage, bool)) -> Scene {
    let (is_held, is_lively) = (!dice.one_in(3), dice.one_in(2));
    let spin = dice.sign() * dice.between(1.0, 4.0);
    let mut linkage = Linkage::in_the_open(dice);
    build(&mut linkage, is_held);
    if !is_held {
        linkage.launch((0.0, 0.0), spin);
        linkage.scene.world.push("gravity: (0, 0)");
    }
    let mut scene = linkage.scene;
    if is_lively {
        // Strong damping would hide a gain of energy.
        (scene.damping, scene.ticks) = ((0.2, 0.2), scene.ticks / 2);
    } else if !is_held && linkage.power == Power::None {
        // Nothing pulls at it, so it cannot creep.
        scene.rules.push(Rule::Sleeps);
    }
    (scene.bodies.iter_mut()).for_each(|body| body.fields.push(KEPT_APART));
    scene
}

pub fn trees(dice: &mut Dice) -> Scene {
    untouched(dice, |linkage, is_held| linkage.tree(is_held))
}

pub fn loops(dice: &mut Dice) -> Scene {
    untouched(dice, |linkage, is_held| linkage.loops(is_held))
}

/// Its parts meet each other too, but for those that might start in overlap.
pub fn wrecks(dice: &mut Dice) -> Scene {
    let scene = Scene::damped(any_room(dice));
    let (velocity, spin) = ((dice.within(5.0), dice.within(2.0)), dice.within(2.0));
    let mut linkage = Linkage::new(dice, scene, (0.0, 6.3), 3.0);
    match linkage.dice.one_in(2) {
        true => linkage.tree(false),
        false => linkage.loops(false),
    }
    linkage.launch(velocity, spin);
    let (mut scene, heaviest) = (linkage.scene, linkage.heaviest);
    for own in 0..scene.bodies.len() {
        let is_crowded = (0..scene.bodies.len()).any(|other| {
            let (a, b) = (&scene.bodies[own], &scene.bodies[other]);
            let joins =
                |it: &Joint| [(Some(own), other), (Some(other), own)].contains(&(it.a, it.b));
            other != own
                && distance(a.at, b.at) < a.reach() + b.reach()
                && !scene.joints.iter().any(joins)
        });
        (scene.bodies[own].fields).extend(is_crowded.then_some(KEPT_APART));
    }
    for _ in 0..dice.count(0, 3) {
        let size = dice.between(0.4, 1.2);
        let body = plain(dice, size).weighing(dice.spread(1.0, heaviest));
        scene.scatter(dice, body, 4.0, (0.0, 1.0));
    }
    scene
}

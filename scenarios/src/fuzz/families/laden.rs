//! Heavy loads on joined parts of 1 kg each.

use std::f64::consts::{FRAC_PI_2, PI};

use super::joined::{KEPT_APART, at, limb, swinging};
use super::props::{mass_ratio, plain};
use crate::fuzz::dice::Dice;
use crate::fuzz::model::{Body, Edit, Form, Scene, polar};
use crate::fuzz::room::{Ground, Point, Room};
use crate::fuzz::write::{number, point};

/// The default, in m/s².
const GRAVITY: f64 = 10.0;

#[derive(Clone, Copy, PartialEq)]
enum Line {
    Chain,
    /// Balls between ropes.
    Rope,
    Beam,
}

fn rope(from: Point, to: Point, length: f64) -> String {
    let (from, to) = (point(from), point(to));
    format!("from: {from}, to: {to}, length: {}", number(length))
}

/// At its longest the line keeps the load clear of the room.
pub fn cranes(dice: &mut Dice) -> Scene {
    let mut scene = swinging(Room {
        height: 18.0,
        ..Room::slab(9.0)
    });
    let line = dice.pick(&[Line::Chain, Line::Chain, Line::Rope, Line::Beam]);
    let links = dice.count(2, 12);
    let span = dice.between(0.25, 0.7).min(5.0 / f64::from(links));
    // A line that is folded drops its load. One that is straight swings it.
    let (heading, mut fold) = match line != Line::Beam && dice.one_in(2) {
        true => (dice.within(0.3) - FRAC_PI_2, dice.between(0.5, 1.3)),
        false => (dice.between(-PI, 0.0), 0.0),
    };
    let (mut root, mut parent) = ((0.0, 9.0), None);
    for _ in 0..links {
        let (angle, end) = (heading + fold, polar(root, span, heading + fold));
        let link = match line {
            Line::Rope => Body::new(Form::Circle(0.08), end),
            _ => limb(Form::Box(span, 0.12), root, span, angle),
        };
        let link = scene.add(link.weighing(1.0));
        match line {
            Line::Chain => scene.join("Revolute", parent, link, at(root)),
            Line::Beam => scene.join("Weld", parent, link, at(root)),
            Line::Rope => {
                let ends = format!("from: {}, to: {}", point(root), point(end));
                scene.join("Rope", parent, link, ends);
            }
        }
        (parent, root, fold) = (Some(link), end, -fold);
    }
    let size = dice.between(0.5, 1.2);
    let load = plain(dice, size).weighing(mass_ratio(dice));
    let drop = dice.pick(&[0.0, 1.0]) * dice.between(0.1, 0.8);
    let hook = polar(root, drop, heading);
    let load = scene.add(Body {
        at: polar(hook, 0.5 * size, heading),
        angle: heading,
        ..load
    });
    if drop > 0.0 {
        let length = drop + dice.between(0.01, 0.8);
        scene.join("Rope", parent, load, rope(root, hook, length));
    } else {
        let kind = if line == Line::Beam {
            "Weld"
        } else {
            "Revolute"
        };
        scene.join(kind, parent, load, at(hook));
    }
    (scene.bodies.iter_mut()).for_each(|body| body.fields.push(KEPT_APART));
    scene
}

/// Its wheels stand on `place`. It ends with brakes that could each bear its weight, so it comes to rest.
fn truck(scene: &mut Scene, dice: &mut Dice, place: Point, may_drive: bool) {
    let (span, radius) = (dice.between(2.0, 3.0), dice.between(0.25, 0.38));
    let (mass, y) = (mass_ratio(dice), place.1 + radius);
    let axles = dice.pick(&[&[-0.4, 0.4][..], &[-0.4, 0.0, 0.4]]);
    let brake = (mass + axles.len() as f64) * GRAVITY * radius;
    let (is_sprung, is_driven) = (dice.one_in(2), may_drive && dice.one_in(2));
    if is_sprung || is_driven {
        scene.drive();
    }
    let onwards = -place.0.signum();
    let (speed, torque) = match is_driven {
        true => (
            -onwards * dice.between(5.0, 20.0),
            brake * dice.between(0.1, 0.3),
        ),
        false => (0.0, brake),
    };
    let motor = format!("motor: (speed: {}, max: {})", number(speed), number(torque));
    let (velocity, hz) = (
        (onwards * dice.between(0.0, 4.0), 0.0),
        dice.spread(3.0, 15.0),
    );
    let chassis = scene.add(Body {
        velocity,
        ..Body::new(Form::Box(span, 0.5), (place.0, y + 0.45)).weighing(mass)
    });
    for axle in axles {
        let hub = (place.0 + axle * span, y);
        let wheel = scene.add(Body {
            velocity,
            friction: 0.9,
            ..Body::new(Form::Circle(radius), hub).weighing(1.0)
        });
        let fields = format!("{}, {motor}", at(hub));
        if is_sprung {
            let spring = format!("spring: (hz: {}, damping: 0.7)", number(hz));
            let fields = format!("{fields}, axis: (0, 1), limits: (-0.15, 0.15), {spring}");
            scene.join("Wheel", Some(chassis), wheel, fields);
        } else {
            scene.join("Revolute", Some(chassis), wheel, fields);
        }
        if let Some(joint) = scene.joints.last_mut().filter(|_| is_driven) {
            let fields = format!("speed: 0, max: {}", number(brake));
            joint.edits.push(Edit::Change(240, "Motor", fields));
        }
    }
}

/// It hangs in a V from this height, since a straight one could bear a load only by stretching.
fn bridge(scene: &mut Scene, dice: &mut Dice, height: f64) {
    let (half, span) = (dice.count(3, 5), dice.between(0.8, 1.1));
    let dip = dice.between(0.2, 0.4);
    let (mut root, mut parent) = ((-span * f64::from(half), height), None);
    for index in 0..2 * half {
        let angle = if index < half { -dip } else { dip };
        let plank = scene.add(limb(Form::Box(span, 0.2), root, span, angle).weighing(1.0));
        scene.join("Revolute", parent, plank, at(root));
        (parent, root) = (Some(plank), polar(root, span, angle));
    }
    scene.join("Revolute", None, scene.bodies.len() - 1, at(root));
}

pub fn trucks(dice: &mut Dice) -> Scene {
    if dice.one_in(2) {
        let ground = dice.pick(&Ground::ALL);
        let mut scene = Scene::damped(Room::hilly(dice, 0.4, ground));
        let x = 4.5 * dice.sign();
        let y = scene.room.top(x, 2.0) + dice.between(0.05, 1.5);
        truck(&mut scene, dice, (x, y), true);
        return scene;
    }
    let (mut scene, height) = (swinging(Room::slab(7.0)), 4.0);
    bridge(&mut scene, dice, height);
    let (x, y) = (dice.within(1.0), height + dice.between(0.15, 1.0));
    if dice.one_in(2) {
        truck(&mut scene, dice, (x, y), false);
    } else {
        let size = dice.between(0.7, 1.5);
        let load = plain(dice, size).weighing(mass_ratio(dice));
        scene.add(Body {
            at: (x, y + load.reach()),
            angle: dice.within(PI),
            ..load
        });
    }
    scene
}

//! Scenes of joints.

use std::f64::consts::{FRAC_PI_2, PI, TAU};

use super::loose::any_room;
use super::props::{convex, plain, thrown};
use crate::fuzz::dice::Dice;
use crate::fuzz::model::{Body, Edit, Form, Scene, polar};
use crate::fuzz::room::{Ground, Point, Room};
use crate::fuzz::write::{number, point};

/// The field of bodies that do not meet each other.
pub const KEPT_APART: &str = "collision_group: -1";

/// A swing loses its speed at half the rate of its damping, so it needs more than a heap does.
pub fn swinging(room: Room) -> Scene {
    let mut scene = Scene::damped(room);
    scene.damping = (1.5, 2.0);
    scene
}

/// A body that lies along x in its own coordinates, and reaches `span` from `root` at this angle.
pub fn limb(form: Form, root: Point, span: f64, angle: f64) -> Body {
    Body {
        angle,
        ..Body::new(form, polar(root, 0.5 * span, angle))
    }
}

pub fn at(anchor: Point) -> String {
    format!("at: {}", point(anchor))
}

fn drop_load(scene: &mut Scene, dice: &mut Dice, x: f64, y: f64) {
    let size = dice.between(0.4, 1.0);
    let load = convex(dice, size);
    let mut load = thrown(dice, load, 1.0);
    load.at = (x, y + dice.between(0.0, 2.0));
    scene.add(load);
}

pub fn ragdolls(dice: &mut Dice) -> Scene {
    let mut scene = swinging(any_room(dice));
    let (scale, tilt) = (dice.between(0.8, 1.5), dice.within(PI));
    let hips = (dice.within(2.0), dice.between(5.5, 7.0));
    let (up, neck) = (tilt + FRAC_PI_2, polar(hips, 0.6 * scale, tilt + FRAC_PI_2));
    let torso = scene.add(limb(
        Form::Capsule(0.45 * scale, 0.12 * scale),
        hips,
        0.6 * scale,
        up,
    ));
    let head = scene.add(limb(Form::Circle(0.12 * scale), neck, 0.3 * scale, up));
    scene.join(
        "Revolute",
        Some(torso),
        head,
        format!("{}, limits: (-0.5, 0.5)", at(neck)),
    );
    for (root, spread, span) in [(neck, 1.6, 0.3), (hips, 2.6, 0.42)] {
        for side in [-1.0, 1.0] {
            let (mut parent, mut root, span) = (torso, root, span * scale);
            for limits in ["(-1, 1)", "(-1.5, 0.1)"] {
                let (form, angle) = (Form::Capsule(0.6 * span, 0.06 * scale), up + side * spread);
                let part = scene.add(limb(form, polar(root, 0.05 * scale, angle), span, angle));
                scene.join(
                    "Revolute",
                    Some(parent),
                    part,
                    format!("{}, limits: {limits}", at(root)),
                );
                (parent, root) = (part, polar(root, span + 0.05 * scale, angle));
            }
        }
    }
    let velocity = (dice.within(8.0), dice.within(4.0));
    for body in &mut scene.bodies {
        body.velocity = velocity;
        body.fields.push(KEPT_APART);
    }
    scene
}

pub fn cars(dice: &mut Dice) -> Scene {
    let ground = dice.pick(&Ground::ALL);
    let mut scene = Scene::damped(Room::hilly(dice, 0.4, ground));
    scene.drive();
    let (span, radius, side) = (dice.between(1.6, 2.6), dice.between(0.3, 0.45), dice.sign());
    let (x, speed) = (-4.5 * side, -side * dice.between(5.0, 25.0));
    let y = scene.room.top(x, 2.0) + radius + 0.1;
    let chassis = scene.add(Body::new(Form::Box(span, 0.4), (x, y + 0.4)));
    let hz = number(dice.between(3.0, 6.0));
    for end in [-0.4, 0.4] {
        let hub = (x + end * span, y);
        let wheel = scene.add(Body {
            friction: 0.9,
            ..Body::new(Form::Circle(radius), hub)
        });
        let spring = format!("axis: (0, 1), spring: (hz: {hz}, damping: 0.7), limits: (-0.2, 0.2)");
        let motor = format!("motor: (speed: {}, max: 4)", number(speed));
        scene.join(
            "Wheel",
            Some(chassis),
            wheel,
            format!("{}, {spring}, {motor}", at(hub)),
        );
    }
    for joint in &mut scene.joints {
        joint
            .edits
            .push(Edit::Change(240, "Motor", "speed: 0".to_owned()));
    }
    for lane in 0..dice.count(0, 2) {
        drop_load(&mut scene, dice, side * 2.0 * f64::from(lane), 4.0);
    }
    scene
}

pub fn hubs(dice: &mut Dice) -> Scene {
    let mut scene = swinging(Room::slab(6.0));
    let (center, radius) = ((0.0, dice.between(4.0, 6.0)), dice.between(0.1, 0.3));
    let hub = scene.add(Body::new(Form::Circle(radius), center));
    if dice.one_in(2) {
        scene.join("Revolute", None, hub, at(center));
    }
    let (blades, turn) = (dice.count(2, 5), dice.within(PI));
    let (span, depth) = (dice.between(1.0, 3.0), dice.between(0.1, 0.4));
    let (kind, limits) = dice.pick(&[
        ("Weld", ""),
        ("Weld", ""),
        ("Revolute", ", limits: (-0.3, 0.3)"),
    ]);
    for index in 0..blades {
        let angle = turn + TAU * f64::from(index) / f64::from(blades);
        let root = polar(center, radius, angle);
        let mut blade = limb(Form::Box(span, depth), root, span, angle);
        blade.fields.push(KEPT_APART);
        let blade = scene.add(blade);
        scene.join(kind, Some(hub), blade, at(root) + limits);
    }
    scene.bodies[1].velocity = (dice.within(2.0), dice.within(2.0));
    scene
}

pub fn zero_length(dice: &mut Dice) -> Scene {
    let mut scene = swinging(Room::slab(6.0));
    let (mut root, mut parent, heading) = ((0.0, 7.0), None, dice.between(-PI, 0.0));
    for _ in 0..dice.count(1, 4) {
        let (span, angle) = (dice.between(0.5, 1.3), heading + dice.within(0.3));
        let link = scene.add(limb(
            Form::Box(0.9 * span, dice.between(0.1, 0.3)),
            root,
            span,
            angle,
        ));
        let ends = format!("from: {0}, to: {0}, length: 0", point(root));
        scene.join(dice.pick(&["Distance", "Rope"]), parent, link, ends);
        (parent, root) = (Some(link), polar(root, span, angle));
    }
    scene
}

pub fn pendulums(dice: &mut Dice) -> Scene {
    let mut scene = swinging(Room::slab(7.0));
    let (mut root, mut parent, angle) = ((0.0, 8.0), None, dice.between(-PI, 0.0));
    for _ in 0..dice.count(1, 6) {
        let span = dice.between(0.4, 0.7);
        let link = scene.add(limb(Form::Box(span, 0.15), root, span, angle));
        scene.join("Revolute", parent, link, at(root));
        (parent, root) = (Some(link), polar(root, span, angle));
    }
    let (size, end) = (
        dice.between(0.4, 0.8),
        polar(root, dice.between(0.7, 1.5), angle),
    );
    let mut weight = plain(dice, size);
    (weight.at, weight.density) = (end, dice.between(1.0, 4.0));
    let weight = scene.add(weight);
    let ends = format!("from: {}, to: {}", point(root), point(end));
    scene.join(dice.pick(&["Distance", "Rope"]), parent, weight, ends);
    scene
}

/// It is built hanging in a V, since a straight bridge could bear a load only by stretching.
pub fn bridges(dice: &mut Dice) -> Scene {
    let mut scene = swinging(Room::slab(7.0));
    let (half, span, dip) = (
        dice.count(2, 4),
        dice.between(0.7, 1.2),
        dice.between(0.2, 0.4),
    );
    let (mut root, mut parent) = ((-span * f64::from(half), 4.0), None);
    for index in 0..2 * half {
        let angle = if index < half { -dip } else { dip };
        let plank = scene.add(Body {
            density: 2.0,
            ..limb(Form::Box(span, 0.2), root, span, angle)
        });
        scene.join("Revolute", parent, plank, at(root));
        (parent, root) = (Some(plank), polar(root, span, angle));
    }
    scene.join("Revolute", None, scene.bodies.len() - 1, at(root));
    for lane in [0.0, -1.5, 1.5].into_iter().take(dice.count(1, 3) as usize) {
        drop_load(&mut scene, dice, lane, 5.0);
    }
    scene
}

/// At the bottom of its travel a piston is still above all that can lie under it.
pub fn sliders(dice: &mut Dice) -> Scene {
    let mut scene = Scene::damped(Room::slab(6.0));
    for x in [-2.5, 2.5] {
        let (anchor, span) = ((x, 4.0), dice.between(1.0, 2.5));
        let piston = scene.add(Body::new(Form::Box(span, 0.3), anchor));
        let (axis, travel) = (
            point((dice.within(1.0), 1.0)),
            number(dice.between(0.2, 1.0)),
        );
        let brake = dice.pick(&["", ", motor: (speed: 0, max: 5)"]);
        let fields = format!(
            "{}, axis: {axis}, limits: (-{travel}, {travel}){brake}",
            at(anchor)
        );
        scene.join("Prismatic", None, piston, fields);
        let x = x + dice.within(0.5 * span);
        drop_load(&mut scene, dice, x, 5.2);
    }
    scene
}

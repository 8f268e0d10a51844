//! Scenes of running surfaces, bodies that change, probes, and joints that drag or break.

use super::loose::{any_room, either};
use super::props::{concave, convex, plain, thrown};
use crate::fuzz::dice::Dice;
use crate::fuzz::model::{Body, Claim, Edit, Form, Scene};
use crate::fuzz::room::Room;
use crate::fuzz::write::{number, point, shape};

pub fn belts(dice: &mut Dice) -> Scene {
    let mut scene = Scene::undamped(Room::slab(7.0), 8);
    scene.drive();
    for (x, y) in [(-2.0, 2.0), (2.0, 4.5)] {
        let mut belt = Body::fixed(Form::Capsule(4.0, 0.2), (x, y));
        belt.angle = dice.within(0.2);
        belt.fields.push(dice.pick(&[
            "surface_speed: -3",
            "surface_speed: 0.5",
            "surface_speed: 2",
        ]));
        let speed = format!("surface_speed: {}", number(dice.within(4.0)));
        belt.edits
            .push(Edit::Change(dice.count(60, 300), "Set", speed));
        scene.add(belt);
    }
    for lane in [-3.0, -1.5, 0.5, 2.0, 3.5] {
        let size = dice.between(0.3, 0.9);
        let cargo = convex(dice, size);
        let at = (lane, dice.between(6.0, 7.5));
        scene.add(Body {
            at,
            ..thrown(dice, cargo, 0.5)
        });
    }
    scene
}

pub fn rollers(dice: &mut Dice) -> Scene {
    let room = any_room(dice);
    let mut scene = either(dice, room);
    let round = |dice: &mut Dice, size: f64| {
        let forms = [
            Form::Circle(0.5 * size),
            Form::Capsule(0.4 * size, 0.3 * size),
        ];
        let mut body = Body::new(forms[usize::from(dice.one_in(4))].clone(), (0.0, 0.0));
        let resistances = [
            "rolling_resistance: 0.02",
            "rolling_resistance: 0.1",
            "rolling_resistance: 1",
        ];
        body.fields.push(dice.pick(&resistances));
        body
    };
    scene.throw(dice, round, (2, 7), (0.3, 1.5));
    scene
}

/// No contact is so soft, or pushes so slowly, that the rules on overlaps would not hold.
pub fn tunings(dice: &mut Dice) -> Scene {
    let room = any_room(dice);
    let mut scene = either(dice, room);
    scene.world.extend([
        dice.pick(&["contact_hz: 20", "contact_hz: 25", "contact_hz: 120"]),
        dice.pick(&[
            "contact_damping: 1",
            "contact_damping: 5",
            "contact_damping: 15",
        ]),
        dice.pick(&["push_speed: 1", "push_speed: 10"]),
        dice.pick(&["sleep_speed: 0.05", "sleep_speed: 0.2"]),
    ]);
    scene.throw(dice, convex, (2, 6), (0.4, 1.2));
    scene
}

/// One edit a second, which may be undone half a second later. A body that grows, or that was
/// switched off, is moved under the lid, which is out of the others' reach.
pub fn shifters(dice: &mut Dice) -> Scene {
    let mut scene = Scene::damped(any_room(dice));
    scene.drive();
    scene.room.height = 12.0;
    scene.throw(dice, convex, (3, 6), (0.6, 1.2));
    for tick in (1..=dice.count(4, 6)).map(|second| 60 * second) {
        let target = dice.count(1, scene.bodies.len() as u32) as usize - 1;
        let Body { parts, edits, .. } = &mut scene.bodies[target];
        let aloft = format!(
            "position: {}, velocity: (0, 0)",
            point((dice.within(4.0), 9.5))
        );
        let (change, undo) = match dice.count(0, 7) {
            0..=2
                if edits.is_empty()
                    && let Form::Box(width, height) = parts[0].0 =>
            {
                (shape(&Form::Box(0.8 * width, 0.6 * height)), None)
            }
            0..=2 => {
                let (make, size) = (dice.pick(&[convex, concave]), dice.between(0.6, 1.2));
                (format!("{}, {aloft}", shapes(&make(dice, size))), None)
            }
            3 => ("kind: Static".into(), Some("kind: Dynamic".into())),
            4 => (
                "kind: Kinematic, velocity: (0, 0), spin: 0".into(),
                Some("kind: Dynamic".into()),
            ),
            5 => (
                "enabled: false".into(),
                Some(format!("enabled: true, {aloft}")),
            ),
            6 => ("awake: false".into(), Some("awake: true".into())),
            _ => {
                let [scale, friction, restitution] = [(0.7, 1.5), (0.2, 1.0), (0.0, 0.4)]
                    .map(|(low, high)| number(dice.between(low, high)));
                (
                    format!(
                        "gravity_scale: {scale}, friction: {friction}, restitution: {restitution}"
                    ),
                    None,
                )
            }
        };
        edits.push(Edit::Change(tick, "Set", change));
        edits.extend(undo.map(|undo| Edit::Change(tick + 30, "Set", undo)));
    }
    scene
}

fn shapes(body: &Body) -> String {
    match &body.parts[..] {
        [(form, _)] => shape(form),
        parts => {
            let part =
                |(form, at): &(Form, _)| format!("({}, position: {})", shape(form), point(*at));
            format!(
                "shapes: [{}]",
                Vec::from_iter(parts.iter().map(part)).join(", ")
            )
        }
    }
}

/// Each body has a lane to itself, and its ray goes up through a plank to the lid.
pub fn probes(dice: &mut Dice) -> Scene {
    let mut scene = Scene::undamped(Room::slab(6.0), 2);
    for lane in 0..dice.count(1, 3) {
        let (x, tilt) = (3.0 * f64::from(lane) - 3.0, dice.within(1.0));
        let plank = Body::fixed(Form::Box(2.0, 0.2), (x, 8.0));
        let plank = scene.add(Body {
            angle: tilt,
            ..plank
        });
        let (size, fall) = (dice.between(0.3, 1.0), dice.between(0.5, 5.0));
        let form =
            [Form::Circle(0.5 * size), Form::Box(size, size)][dice.count(0, 1) as usize].clone();
        let mut body = Body::new(form, (x, fall + 0.5 * size));
        let radius = number(dice.pick(&[0.0, 0.1]));
        let ray =
            format!("name: \"ray{lane}\", from: (0, 0), to: (0, 20), radius: {radius}, all: true");
        body.edits.push(Edit::Change(0, "Cast", ray));
        body.claims = vec![
            Claim::Strikes((20.0 * fall).sqrt()),
            Claim::Sees(lane, libm::sin(tilt)),
        ];
        body.needs = Some(plank);
        scene.add(body);
    }
    scene
}

/// The links meet each other, so that none is inside another when their joint goes.
pub fn snaps(dice: &mut Dice) -> Scene {
    let mut scene = Scene::undamped(any_room(dice), 5);
    let (links, is_welded) = (dice.count(2, 5), dice.one_in(2));
    let (mut last, mut from) = (None, (-2.0, 7.5));
    for link in 0..links {
        let size = dice.between(0.3, 0.5);
        let at = (from.0 + 0.8, from.1);
        let body = Body {
            at,
            ..plain(dice, size)
        }
        .weighing(dice.between(1.0, 4.0));
        let b = scene.add(body);
        let (kind, place, strength) = match is_welded {
            true => ("Weld", format!("at: {}", point(from)), "break_torque"),
            false => (
                "Distance",
                format!("from: {}, to: {}", point(from), point(at)),
                "break_force",
            ),
        };
        let strength = format!(", {strength}: {}", number(dice.between(10.0, 150.0)));
        let strength = if link == 0 { "" } else { &strength };
        scene.join(kind, last, b, format!("{place}, collide: true{strength}"));
        (last, from) = (Some(b), at);
    }
    scene
}

/// The hand is no stronger than a few times its body's weight, and so crushes nothing.
pub fn drags(dice: &mut Dice) -> Scene {
    let mut scene = Scene::undamped(any_room(dice), 6);
    scene.drive();
    scene.throw(dice, plain, (3, 6), (0.5, 1.2));
    let (at, weight) = (scene.bodies[0].at, 10.0 * scene.bodies[0].mass());
    let grip = point((at.0 + dice.within(0.1), at.1 + dice.within(0.1)));
    let most = number(weight * dice.between(0.5, 3.0));
    scene.join("Target", None, 0, format!("at: {grip}, max: {most}"));
    for second in 0..5 {
        let to = point((dice.within(5.0), dice.between(0.0, 5.0)));
        scene.joints[0]
            .edits
            .push(Edit::Change(60 * second, "Aim", format!("to: {to}")));
    }
    scene.join("Apart", Some(0), 1, String::new());
    scene
}

//! Scenes in which a game moves and changes bodies.

use physlab_engine::BodyKind;

use super::loose::any_room;
use super::props::{convex, thrown};
use crate::fuzz::dice::Dice;
use crate::fuzz::model::{Body, Edit, Form, Scene};
use crate::fuzz::room::Room;
use crate::fuzz::write::{number, point};

/// The mover stays 2.5 m from the room, which is more than all the cargo end to end: it crushes nothing.
pub fn lifts(dice: &mut Dice) -> Scene {
    let mut scene = Scene::damped(Room::slab(7.0));
    scene.room.height = 14.0;
    scene.drive();
    let mut mover = Body::new(Form::Box(4.0, dice.between(0.2, 0.5)), (0.0, 5.0));
    mover.kind = BodyKind::Kinematic;
    let set = |tick, fields| Edit::Change(tick, "Set", fields);
    if dice.one_in(3) {
        mover.spin = dice.sign() * dice.between(0.5, 4.0);
        // It stops level, after whole half turns, since a ball would creep down a slight tilt.
        let ticks = (60.0 * std::f64::consts::PI / mover.spin.abs()).round() as u32;
        mover.edits.push(set(ticks, "spin: 0, angle: 0".to_owned()));
    } else {
        mover.velocity = (dice.within(2.0), dice.within(2.0));
        let back = (-mover.velocity.0, -mover.velocity.1);
        for (tick, velocity) in [(60, back), (180, mover.velocity), (240, (0.0, 0.0))] {
            mover
                .edits
                .push(set(tick, format!("velocity: {}", point(velocity))));
        }
    }
    scene.add(mover);
    for lane in [-1.2, 0.0, 1.2] {
        let size = dice.between(0.3, 0.55);
        let cargo = convex(dice, size);
        let mut cargo = thrown(dice, cargo, 0.5);
        cargo.at = (lane, dice.between(5.8, 7.0));
        scene.add(cargo);
    }
    scene
}

/// One edit a second. Bodies appear under the lid, which is out of the others' reach.
pub fn edits(dice: &mut Dice) -> Scene {
    let mut scene = Scene::damped(any_room(dice));
    scene.drive();
    scene.room.height = 12.0;
    scene.throw(dice, convex, (3, 6), (0.4, 1.2));
    let mut living: Vec<_> = (0..scene.bodies.len()).collect();
    for tick in (2..=dice.count(4, 7)).map(|second| 60 * second) {
        let (target, aloft) = (dice.pick(&living), (dice.within(4.0), 9.5));
        let change = |action, fields| Edit::Change(tick, action, fields);
        let edit = match dice.count(0, 5) {
            0 if living.len() > 2 && target != 0 => {
                living.retain(|&other| other != target);
                Edit::Remove(tick)
            }
            1 => change(
                "Set",
                format!("position: {}, velocity: (0, 0)", point(aloft)),
            ),
            2 => change(
                "Set",
                format!("velocity: {}", point((dice.within(5.0), dice.within(5.0)))),
            ),
            3 => change("Set", format!("mass: {}", number(dice.between(0.3, 3.0)))),
            4 => change(
                "Impulse",
                format!("impulse: {}", point((dice.within(0.1), 0.1))),
            ),
            _ => {
                let size = dice.between(0.4, 1.2);
                let mut body = convex(dice, size);
                (body.at, body.born) = (aloft, tick);
                scene.add(body);
                continue;
            }
        };
        scene.bodies[target].edits.push(edit);
    }
    scene
}

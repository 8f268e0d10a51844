//! Bodies that are thrown into a room, and left to themselves.

use std::f64::consts::PI;

use super::props::{self, convex, plain, thrown};
use crate::fuzz::dice::Dice;
use crate::fuzz::model::{Body, Form, Scene, polar};
use crate::fuzz::room::{Ground, Room};
use crate::fuzz::rule::Rule;

/// Half of the scenes come to rest. The others have no damping, which would hide a gain of energy.
pub fn either(dice: &mut Dice, room: Room) -> Scene {
    match dice.one_in(2) {
        true => Scene::damped(room),
        false => Scene::undamped(room, 6),
    }
}

fn heap(dice: &mut Dice, room: Room) -> Scene {
    let mut scene = either(dice, room);
    scene.throw(dice, convex, (1, 8), (0.3, 1.5));
    scene
}

fn chain(dice: &mut Dice) -> Ground {
    dice.pick(&[Ground::Chain, Ground::Chain, Ground::TwoSidedChain])
}

/// Any floor, of any ground.
pub fn any_room(dice: &mut Dice) -> Room {
    let ground = dice.pick(&Ground::ALL);
    match dice.count(0, 3) {
        0 => Room::slab(6.0),
        1 => Room::level(dice, 6.0, ground),
        2 => Room::blocky(dice, ground),
        _ => Room::hilly(dice, 0.8, ground),
    }
}

pub fn crates(dice: &mut Dice) -> Scene {
    let mut scene = Scene::damped(Room::slab(4.0));
    scene.throw(dice, plain, (3, 10), (0.3, 1.5));
    scene
}

pub fn tiles(dice: &mut Dice) -> Scene {
    let room = match dice.one_in(2) {
        true => Room::level(dice, 5.0, Ground::Tiles),
        false => Room::blocky(dice, Ground::Tiles),
    };
    heap(dice, room)
}

pub fn outline(dice: &mut Dice) -> Scene {
    let room = Room::blocky(dice, Ground::Outline);
    heap(dice, room)
}

pub fn hills(dice: &mut Dice) -> Scene {
    let ground = dice.pick(&Ground::ALL);
    let room = Room::hilly(dice, 0.8, ground);
    heap(dice, room)
}

pub fn concave(dice: &mut Dice) -> Scene {
    let room = Room::slab(dice.pick(&[5.0, 20.0, 50.0]));
    let mut scene = either(dice, room);
    scene.throw(dice, props::concave, (1, 5), (0.8, 2.0));
    scene
}

pub fn concave_on_chains(dice: &mut Dice) -> Scene {
    let ground = chain(dice);
    let room = match dice.count(0, 3) {
        0 => Room::new(Room::slab(20.0).floor, ground),
        1 => Room::level(dice, 5.0, ground),
        2 => Room::blocky(dice, ground),
        _ => Room::hilly(dice, 0.8, ground),
    };
    let mut scene = either(dice, room);
    scene.throw(dice, props::concave, (1, 5), (0.8, 2.0));
    scene
}

pub fn planks(dice: &mut Dice) -> Scene {
    let ground = chain(dice);
    let room = match dice.count(0, 2) {
        0 => Room::blocky(dice, ground),
        1 => Room::ramps(dice, ground),
        _ => Room::hilly(dice, 1.5, ground),
    };
    let mut scene = either(dice, room);
    for _ in 0..dice.count(1, 4) {
        let form = Form::Box(dice.between(1.5, 4.0), dice.between(0.1, 0.3));
        let plank = thrown(dice, Body::new(form, (0.0, 0.0)), 2.0);
        scene.scatter(dice, plank, 4.0, (0.0, 1.0));
    }
    scene
}

pub fn bouncy(dice: &mut Dice) -> Scene {
    let mut scene = Scene::undamped(any_room(dice), 8);
    scene.throw(dice, convex, (1, 5), (0.3, 1.2));
    for body in &mut scene.bodies {
        body.restitution = dice.between(0.5, 0.95);
    }
    scene
}

/// They pass through each other, since `continuous` promises nothing between two fast bodies.
pub fn fast(dice: &mut Dice) -> Scene {
    let mut scene = Scene::damped(any_room(dice));
    scene.world.push("continuous: true");
    scene.throw(dice, convex, (2, 5), (0.2, 1.2));
    for body in &mut scene.bodies {
        body.velocity = polar((0.0, 0.0), dice.between(20.0, 40.0), dice.within(PI));
        body.restitution = dice.pick(&[0.0, 0.0, 0.3]);
        body.fields.push("layer: 2, mask: 1");
    }
    scene
}

pub fn bullets(dice: &mut Dice) -> Scene {
    let mut scene = Scene::damped(Room::slab(7.0));
    scene.world.push("continuous: true");
    let (size, side) = (dice.between(0.15, 0.3), dice.sign());
    let mut bullet = convex(dice, size);
    bullet.at = (-6.0 * side, dice.between(0.4, 2.0));
    bullet.velocity = (side * dice.between(20.0, 40.0), dice.within(2.0));
    bullet.density = dice.between(1.0, 5.0);
    bullet.fields.push("bullet: true");
    scene.add(bullet);
    for _ in 0..dice.count(2, 6) {
        let size = dice.between(0.6, 1.5);
        let target = convex(dice, size);
        let target = thrown(dice, target, 0.0);
        scene.scatter(dice, target, 3.0, (0.0, 1.0));
    }
    scene
}

pub fn pebbles(dice: &mut Dice) -> Scene {
    let ground = dice.pick(&Ground::ALL);
    let mut scene = Scene::damped(Room::level(dice, 1.0, ground));
    scene.throw(dice, convex, (5, 12), (0.1, 0.25));
    scene
}

pub fn boulders(dice: &mut Dice) -> Scene {
    let mut scene = Scene::damped(any_room(dice));
    scene.room.height = 14.0;
    scene.throw(dice, convex, (1, 3), (2.0, 4.0));
    scene.throw(dice, plain, (1, 3), (0.8, 1.5));
    scene
}

pub fn masses(dice: &mut Dice) -> Scene {
    let mut scene = Scene::damped(Room::slab(2.0));
    scene.throw(dice, convex, (3, 7), (0.7, 1.1));
    for body in &mut scene.bodies {
        body.density = dice.pick(&[100.0, 300.0, 1000.0, 3000.0]);
    }
    scene
}

/// A rink is so long that nothing reaches a wall.
pub fn rink(mut room: Room) -> Scene {
    let inner = room.floor.len() - 1;
    (room.floor[0].0, room.floor[inner].0) = (-80.0, 80.0);
    room.friction = 0.0;
    let mut scene = Scene::undamped(room, 4);
    scene.rules.push(Rule::Momentum);
    // Falling asleep takes away what little momentum a slow body has.
    scene.world.push("sleep: false");
    scene
}

fn skating(dice: &mut Dice, room: Room) -> Scene {
    let mut scene = rink(room);
    let make = dice.pick(&[convex, props::concave]);
    scene.throw(dice, make, (1, 3), (0.6, 1.8));
    scene.bodies.iter_mut().for_each(|body| body.friction = 0.0);
    scene
}

/// The two kinds of ground that every engine means to be smooth.
pub fn ice(dice: &mut Dice) -> Scene {
    let room = match dice.one_in(2) {
        true => Room::slab(8.0),
        false => Room::level(dice, 8.0, Ground::Chain),
    };
    skating(dice, room)
}

pub fn ice_with_seams(dice: &mut Dice) -> Scene {
    let ground = dice.pick(&[Ground::Tiles, Ground::Compound, Ground::Segments]);
    let room = Room::level(dice, 8.0, ground);
    skating(dice, room)
}

pub fn platforms(dice: &mut Dice) -> Scene {
    let mut scene = Scene::damped(Room::slab(6.0));
    for lane in 0..dice.count(1, 3) {
        let (width, height) = (dice.between(0.4, 0.8), dice.between(1.0, 1.8));
        let mut figure = props::figure(dice, width, height);
        let x = [0.0, -3.0, 3.0][lane as usize] + dice.within(1.0);
        let is_jumping = dice.one_in(2);
        figure.at = (x, if is_jumping { 0.5 * height } else { 8.0 });
        let climb = if is_jumping {
            dice.between(4.0, 12.0)
        } else {
            0.0
        };
        figure.velocity = (dice.within(4.0), climb);
        scene.add(figure);
    }
    for storey in 1..=3 {
        let width = dice.between(2.0, 5.0);
        let at = (
            dice.within(3.0),
            2.0 * f64::from(storey) + dice.between(0.0, 0.5),
        );
        scene.add(Body::fixed(props::platform(dice, width), at));
    }
    scene
}

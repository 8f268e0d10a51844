//! A kinematic figure that walks through a level.

use std::f64::consts::FRAC_PI_2;

use physlab_engine::BodyKind;

use crate::fuzz::dice::Dice;
use crate::fuzz::model::{Body, Claim, Edit, Form, Scene};
use crate::fuzz::room::{Ground, Room};
use crate::fuzz::rule::Rule;
use crate::fuzz::write::point;

/// A scene whose one body is a walker of this width, a little above the floor at `x`.
fn with_walker(dice: &mut Dice, room: Room, seconds: u32, width: f64, x: f64) -> Scene {
    let mut scene = Scene::undamped(room, seconds);
    scene.rules = vec![
        Rule::Finishes,
        Rule::Contained,
        Rule::KeepsOut,
        Rule::Arrives,
    ];
    let height = dice.between(1.2, 1.8);
    let (form, angle) = match dice.count(0, 4) {
        0 => (Form::Circle(0.5 * width), 0.0),
        1 => (Form::Box(width, height), 0.0),
        2 => (Form::Rounded(width - 0.2, height - 0.2, 0.1), 0.0),
        _ => (Form::Capsule(height - width, 0.5 * width), FRAC_PI_2),
    };
    let y = scene.room.top(x, width) + 0.5 * height + dice.between(0.05, 0.5);
    scene.add(Body {
        kind: BodyKind::Kinematic,
        angle,
        ..Body::new(form, (x, y))
    });
    scene
}

/// Steps of up to 22 cm, some bevelled, with a metre of level ground on each side, and slopes of up to 0.7 radians.
fn walkable(dice: &mut Dice, ground: Ground) -> Room {
    let (mut x, mut y) = (-5.0, 1.5);
    let mut floor = vec![(-6.0, y), (x, y)];
    while x < 3.0 {
        let is_step = dice.one_in(2);
        let run = if is_step { 1.0 } else { dice.between(0.3, 1.5) };
        let rise = if is_step {
            dice.between(0.02, 0.22)
        } else {
            run * dice.between(0.0, 0.84)
        };
        let rise = rise * dice.sign();
        let next = if (0.2..3.5).contains(&(y + rise)) {
            y + rise
        } else {
            y - rise
        };
        if is_step {
            x += 1.0;
            let bevel = dice.pick(&[0.0, 0.0, 0.1, 0.5]) * rise.abs();
            floor.extend([(x - bevel, y), (x, next)]);
        }
        (x, y) = (x + run, next);
        floor.push((x, y));
    }
    floor.push((6.0, y));
    Room::new(floor, ground)
}

/// It has time for more than twice the way from wall to wall.
pub fn walkers(dice: &mut Dice) -> Scene {
    let (ground, way, width) = (dice.pick(&Ground::ALL), dice.sign(), dice.between(0.5, 0.9));
    let room = walkable(dice, ground);
    let speed = dice.between(1.0, 8.0);
    let mut scene = with_walker(dice, room, (30.0 / speed).ceil() as u32, width, -5.5 * way);
    let velocity = point((speed * way, -dice.between(1.0, 10.0)));
    let (wall, walker) = (6.0 - 0.5 * width, &mut scene.bodies[0]);
    walker
        .edits
        .push(Edit::Walk(0, scene.ticks, format!("velocity: {velocity}")));
    let middle = way * (wall - 0.02);
    walker
        .claims
        .push(Claim::WalksTo(middle - 0.03, middle + 0.03));
    scene
}

/// At last it rises and flies to a wall, which it cannot if it has stuck.
pub fn roamers(dice: &mut Dice) -> Scene {
    let ground = dice.pick(&Ground::ALL);
    let room = match dice.count(0, 2) {
        0 => Room::blocky(dice, ground),
        1 => Room::ramps(dice, ground),
        _ => Room::hilly(dice, 2.5, ground),
    };
    let (width, x, side) = (dice.between(0.4, 1.0), dice.within(4.0), room.half_width());
    let mut scene = with_walker(dice, room, 10, width, x);
    let mut velocities: Vec<_> = (0..12)
        .map(|_| {
            let fastest = dice.pick(&[3.0, 10.0, 40.0]);
            (dice.within(fastest), dice.between(-fastest, 0.3 * fastest))
        })
        .collect();
    let way = dice.sign();
    velocities.extend([(0.0, 8.0); 4]);
    velocities.extend([(8.0 * way, 0.0); 4]);
    let walker = &mut scene.bodies[0];
    for (velocity, leg) in velocities.into_iter().zip(0..) {
        walker.edits.push(Edit::Walk(
            30 * leg,
            30 * leg + 30,
            format!("velocity: {}", point(velocity)),
        ));
    }
    let middle = way * (side - 0.5 * width - 0.02);
    walker
        .claims
        .push(Claim::WalksTo(middle - 0.03, middle + 0.03));
    scene
}

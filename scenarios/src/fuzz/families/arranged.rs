//! Scenes that are arranged so that statics says what some of their bodies must do.

use physlab_engine::BodyKind;

use super::loose::rink;
use super::props::{self, convex, plain, thrown};
use crate::fuzz::dice::Dice;
use crate::fuzz::model::{Body, Claim, Edit, Form, Scene, polar};
use crate::fuzz::room::{Ground, Point, Room};

fn claiming(claim: Claim, needs: Option<usize>, body: Body) -> Body {
    Body {
        claims: vec![claim],
        needs,
        ..body
    }
}

/// The platform spans the rink, so nothing can push the figure sideways. What a figure does whose
/// feet only just reach it is left open.
pub fn jumps(dice: &mut Dice) -> Scene {
    let mut scene = rink(Room::slab(8.0));
    let (width, height) = (dice.between(0.4, 0.8), dice.between(1.0, 1.8));
    let (level, apex) = (dice.between(2.0, 3.0), dice.between(1.0, 5.0));
    let platform = scene.add(Body::fixed(props::platform(dice, 60.0), (0.0, level)));
    let mut figure = props::figure(dice, width, height);
    figure.at = (dice.within(10.0), 0.5 * height);
    figure.velocity = (dice.within(4.0), (20.0 * apex).sqrt());
    figure.friction = 0.0;
    scene.add(match apex > level + 0.3 {
        true => claiming(Claim::EndsAbove(level), Some(platform), figure),
        false => figure,
    });
    scene
}

/// Round feet come down with their lowest point on the platform, and flat soles with 10 cm at least.
pub fn ledges(dice: &mut Dice) -> Scene {
    let mut scene = Scene::damped(Room::slab(6.0));
    for x in [-3.0, 3.0] {
        let (span, y) = (dice.between(2.0, 4.0), dice.between(2.0, 4.0));
        let ledge = scene.add(match dice.count(0, 3) {
            0 => Body::fixed(Form::Box(span, 0.4), (x, y - 0.2)),
            _ => Body::fixed(props::platform(dice, span), (x, y)),
        });
        let (width, height) = (dice.between(0.4, 0.8), dice.between(1.0, 1.8));
        let mut figure = props::figure(dice, width, height);
        let is_foot = |(form, at): &(Form, Point)| matches!(form, Form::Circle(_)) && at.1 < 0.0;
        let farthest = match figure.parts.iter().any(is_foot) {
            true => -0.02,
            false => 0.5 * width - 0.1,
        };
        let offset = dice.sign() * (0.5 * span + dice.between(-0.3, farthest));
        figure.at = (x + offset, y + 0.5 * height + dice.between(0.0, 1.5));
        scene.add(claiming(Claim::EndsAbove(y), Some(ledge), figure));
    }
    scene
}

/// The common centre of mass is beyond the support, so the plank tips and the ball rolls off it.
pub fn seesaws(dice: &mut Dice) -> Scene {
    let mut scene = Scene::undamped(Room::slab(8.0), 10);
    let support = dice.between(0.08, 0.3);
    let height = support * dice.between(1.0, 3.0);
    let (span, depth) = (dice.between(3.0, 5.0), dice.between(0.1, 0.2));
    let mut post = Body::new(Form::Box(support, height), (0.0, 0.5 * height));
    // A slender post that is loose would fall over, and might leave the plank level.
    match height <= 2.0 * support {
        true => post.density = dice.between(2.0, 10.0),
        false => post.kind = BodyKind::Static,
    }
    let post = scene.add(post);
    let plank = scene.add(Body {
        needs: Some(post),
        ..Body::new(Form::Box(span, depth), (0.0, height + 0.5 * depth))
    });
    let center = 0.5 * support + dice.between(0.03, 0.3);
    let (radius, arm) = (dice.between(0.15, 0.4), center + dice.between(0.1, 0.9));
    let mass = span * depth * center / (arm - center);
    let at = (dice.sign() * arm, height + depth + radius);
    let ball = Body {
        density: mass / (std::f64::consts::PI * radius * radius),
        ..Body::new(Form::Circle(radius), at)
    };
    let on_the_floor = Claim::EndsBelow(radius + 0.5 * depth);
    scene.add(claiming(on_the_floor, Some(plank), ball));
    scene
}

/// Each box's middle is well inside every box below it, so any lower part stands by itself.
pub fn columns(dice: &mut Dice) -> Scene {
    let ground = dice.pick(&Ground::ALL);
    let mut scene = Scene::damped(Room::level(dice, 3.0, ground));
    let (x, mut y, mut below) = (dice.within(1.0), 0.0, None);
    for _ in 0..dice.count(3, 9) {
        let (width, height) = (dice.between(0.8, 1.4), dice.between(0.3, 1.0));
        let body = Body {
            density: dice.between(0.5, 2.0),
            ..Body::new(
                Form::Box(width, height),
                (x + dice.within(0.1), y + 0.5 * height),
            )
        };
        below = Some(scene.add(claiming(Claim::Stands, below, body)));
        y += height;
    }
    scene
}

/// The harmonic stack, at a share of its limit. Planks that are taken from its top leave it safer.
pub fn overhangs(dice: &mut Dice) -> Scene {
    let mut scene = Scene::damped(Room::slab(6.0));
    let (span, depth) = (dice.between(1.0, 3.0), dice.between(0.15, 0.4));
    let (count, share, side) = (dice.count(1, 5), dice.between(0.5, 0.9), dice.sign());
    let mut below = scene.add(Body::fixed(Form::Box(4.0, 2.0), (-2.0 * side, 1.0)));
    let mut edge = 0.0;
    for level in 0..count {
        edge += share * 0.5 * span / f64::from(count - level);
        let at = (
            side * (edge - 0.5 * span),
            2.0 + depth * (f64::from(level) + 0.5),
        );
        let plank = Body::new(Form::Box(span, depth), at);
        below = scene.add(claiming(Claim::Stands, Some(below), plank));
    }
    scene
}

/// The friction is at least a quarter more than the slope needs, and no box is tall enough to tip.
pub fn slopes(dice: &mut Dice) -> Scene {
    let slope = dice.between(0.1, 0.6);
    let floor = (0..=4).map(|index| 2.0 * f64::from(index));
    let floor = floor.map(|run| (run - 4.0, slope * run)).collect();
    let mut scene = Scene::damped(Room::new(floor, dice.pick(&Ground::ALL)));
    scene.room.friction = slope * dice.between(1.25, 2.0);
    let angle = libm::atan(slope);
    for lane in [-2.0, 0.0, 2.0] {
        let (x, width) = (lane + dice.within(0.3), dice.between(0.4, 1.1));
        let height = width * dice.between(0.3, 1.0);
        let up = angle + std::f64::consts::FRAC_PI_2;
        let at = polar((x, slope * (x + 4.0)), 0.5 * height + 0.001, up);
        let body = Body {
            angle,
            friction: scene.room.friction,
            ..Body::new(Form::Box(width, height), at)
        };
        scene.add(claiming(Claim::Stands, None, body));
    }
    scene
}

/// The piles are lower than the shelf is high, so however they land they end below it.
pub fn sleepers(dice: &mut Dice) -> Scene {
    let mut scene = Scene::damped(Room::slab(6.0));
    let mut shelf = Body::fixed(Form::Box(8.0, 0.4), (0.0, 3.8));
    shelf.edits.push(Edit::Remove(dice.count(90, 180)));
    let shelf = scene.add(shelf);
    for lane in [-2.5, 0.0, 2.5] {
        let mut y = 4.0;
        for _ in 0..dice.count(1, 3) {
            let side = dice.between(0.5, 1.0);
            let body = Body::new(
                Form::Box(side, side),
                (lane + dice.within(0.05), y + 0.5 * side),
            );
            scene.add(claiming(Claim::EndsBelow(3.5), Some(shelf), body));
            y += side;
        }
    }
    scene
}

/// The sensor spans the room, below where the bodies start and above where they can lie.
pub fn sensors(dice: &mut Dice) -> Scene {
    let ground = dice.pick(&Ground::ALL);
    let mut scene = Scene::damped(Room::level(dice, 5.0, ground));
    let mut band = Body::fixed(Form::Box(10.0, dice.between(0.2, 1.0)), (0.0, 4.0));
    band.fields.push("sensor: true");
    let band = scene.add(band);
    for lane in 0..dice.count(2, 4) {
        let (size, make) = (
            dice.between(0.3, 0.8),
            dice.pick(&[plain, convex, props::concave]),
        );
        let body = make(dice, size);
        let mut body = thrown(dice, body, 3.0);
        body.at = (2.2 * f64::from(lane) - 3.3, dice.between(6.0, 8.0));
        scene.add(claiming(Claim::CrossesSensor, Some(band), body));
    }
    scene
}

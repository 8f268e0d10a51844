//! Makes a failing scene smaller, without making it one in which the rule need not hold.

use physlab_engine::{BodyKind, World};

use super::model::{Body, Edit, Form, Scene, TICKS_A_SECOND};
use super::room::{Ground, Room};
use super::rule::Rule;
use crate::observe::observer::Observer;
use crate::play::player::Player;
use crate::read::{Overrides, ScenarioFile};

/// The most scenes that one shrinking plays.
const MOST_PLAYS: u32 = 200;
/// What is kept after the first failure, so that a replay shows what comes of it.
const AFTERMATH_TICKS: u32 = 15;

/// Lists scenes that are each a little simpler in one respect.
type Simplify = fn(&Scene, Rule) -> Vec<Scene>;

/// Those that gain most come first.
const SIMPLIFICATIONS: [Simplify; 7] = [
    fewer_bodies,
    fewer_joints,
    shorter,
    plainer_room,
    fewer_edits,
    simpler_shapes,
    rounder_numbers,
];

impl Scene {
    /// A scene, as small as 200 plays can find, that breaks `rule` as this one does, and checks no other.
    ///
    /// `play` gives the step at which a scene first breaks the rule, if it does.
    pub fn shrink(&self, rule: Rule, mut play: impl FnMut(&Scene) -> Option<u32>) -> Scene {
        let mut best = self.clone();
        best.rules = vec![rule];
        let mut plays = 0;
        let mut attempt = |mut scene: Scene| {
            if plays == MOST_PLAYS || !scene.is_sound() {
                return None;
            }
            plays += 1;
            let tick = (play(&scene)? * TICKS_A_SECOND).div_ceil(scene.hz);
            if !rule.needs_time() {
                scene.end_at(scene.ticks.min(tick + AFTERMATH_TICKS));
            }
            Some(scene)
        };
        best = attempt(best.clone()).unwrap_or(best);
        loop {
            let before = best.clone();
            for simplify in SIMPLIFICATIONS {
                // Those that were just tried in vain are not tried again in this round.
                let mut tried = 0;
                while let Some((skipped, simpler)) = (simplify(&best, rule).into_iter().skip(tried))
                    .enumerate()
                    .find_map(|(skipped, scene)| Some((skipped, attempt(scene)?)))
                {
                    (tried, best) = (tried + skipped, simpler);
                }
            }
            if best == before {
                return best;
            }
        }
    }

    /// Whether it is a valid scenario whose bodies start apart and in the room, and one of them stays.
    pub fn is_sound(&self) -> bool {
        let free = || {
            self.bodies
                .iter()
                .filter(|it| it.kind == BodyKind::Dynamic || it.walks())
        };
        let is_removal = |edit: &Edit| matches!(edit, Edit::Remove(_));
        free().any(|body| body.born == 0 && !body.edits.iter().any(is_removal))
            && free().all(|body| self.room.contains(body.at))
            && self.starts_apart() == Some(true)
    }

    fn starts_apart(&self) -> Option<bool> {
        // Numbers are written to a millimetre, so two that rest on each other may overlap by that.
        let text = self.text_with(&["(measure: Overlap, max: 0.002, when: Step(0))".to_owned()]);
        let file = ScenarioFile::parse("scene.ron", text.as_bytes()).ok()?;
        let program = file.resolve(&Overrides::default()).ok()?.program;
        let mut player = Player::new(&program, World::new(*program.settings()).ok()?).ok()?;
        Some(Observer::new(&mut player).ok()?.failure_count() == 0)
    }

    fn end_at(&mut self, tick: u32) {
        self.ticks = tick;
        while let Some(unborn) = self.bodies.iter().position(|body| body.born >= tick) {
            self.remove(unborn);
        }
    }

    /// Also removes its joints, and the claims of the bodies that need it.
    fn remove(&mut self, gone: usize) {
        let mut unsupported = vec![gone];
        for (index, body) in self.bodies.iter_mut().enumerate() {
            if body.needs.is_some_and(|other| unsupported.contains(&other)) {
                unsupported.push(index);
                (body.claims, body.needs) = (Vec::new(), None);
            }
        }
        self.bodies.remove(gone);
        (self.joints).retain(|joint| joint.a != Some(gone) && joint.b != gone);
        let ends = (self.joints.iter_mut()).flat_map(|it| it.a.iter_mut().chain([&mut it.b]));
        let needed = self.bodies.iter_mut().flat_map(|body| &mut body.needs);
        ends.chain(needed)
            .for_each(|it| *it -= usize::from(*it > gone));
    }

    fn with(&self, change: impl FnOnce(&mut Self)) -> Self {
        let mut scene = self.clone();
        change(&mut scene);
        scene
    }

    /// The scenes in which one body is replaced by one of its `variants`, which are told whether
    /// it is joined. A kinematic body is left alone, since another path might crush something.
    fn vary_bodies(&self, rule: Rule, variants: fn(&Body, bool) -> Vec<Body>) -> Vec<Self> {
        let mut scenes = Vec::new();
        for (index, body) in self.bodies.iter().enumerate() {
            if body.kind != BodyKind::Kinematic && !rule.needs_arrangement() {
                let is_joined = (self.joints.iter()).any(|it| it.a == Some(index) || it.b == index);
                let others = variants(body, is_joined).into_iter();
                let others = others.filter(|other| other != body);
                scenes.extend(others.map(|other| self.with(|it| it.bodies[index] = other)));
            }
        }
        scenes
    }
}

fn fewer_bodies(scene: &Scene, _: Rule) -> Vec<Scene> {
    let without = |index| scene.with(|it| it.remove(index));
    (0..scene.bodies.len()).rev().map(without).collect()
}

fn fewer_joints(scene: &Scene, _: Rule) -> Vec<Scene> {
    let without = |index| scene.with(|it| drop(it.joints.remove(index)));
    (0..scene.joints.len()).rev().map(without).collect()
}

/// For the rules that do not tell when they were first broken.
fn shorter(scene: &Scene, rule: Rule) -> Vec<Scene> {
    let is_untimed = matches!(rule, Rule::Finishes | Rule::Energy);
    let ends = [scene.ticks / 2, scene.ticks * 3 / 4].into_iter();
    let ends = ends.filter(|&end| is_untimed && end >= AFTERMATH_TICKS);
    ends.map(|end| scene.with(|it| it.end_at(end))).collect()
}

fn plainer_room(scene: &Scene, rule: Rule) -> Vec<Scene> {
    let room = &scene.room;
    let with_floor = |floor| Room {
        floor,
        ..room.clone()
    };
    let mut rooms = Vec::new();
    if room.is_level() || !rule.needs_arrangement() {
        let level = with_floor(Room::slab(room.half_width()).floor);
        let slab = Room {
            ground: Ground::Tiles,
            ..level.clone()
        };
        rooms.extend([slab, level]);
    }
    // Walls that are part of the ground are no bodies to be saved.
    let has_own_walls = !matches!(room.ground, Ground::Chain | Ground::TwoSidedChain);
    if has_own_walls && !rule.needs_walls() {
        rooms.push(Room {
            is_closed: false,
            ..room.clone()
        });
    }
    // Taking a corner out makes a new slope, on which a body may rightly slide or roll on.
    if room.is_level() || !(rule.needs_arrangement() || rule == Rule::Sleeps) {
        let without = |corner| [&room.floor[..corner], &room.floor[corner + 1..]].concat();
        rooms.extend((1..room.floor.len() - 1).map(without).map(with_floor));
    }
    rooms.retain(|other| other != room);
    let furnish = |room| scene.with(|it| it.room = room);
    rooms.into_iter().map(furnish).collect()
}

fn fewer_edits(scene: &Scene, rule: Rule) -> Vec<Scene> {
    scene.vary_bodies(rule, |body, _| {
        let without = |index| changed(body, |it| drop(it.edits.remove(index)));
        (0..body.edits.len()).map(without).collect()
    })
}

fn changed(body: &Body, change: impl FnOnce(&mut Body)) -> Body {
    let mut body = body.clone();
    change(&mut body);
    body
}

fn simpler_shapes(scene: &Scene, rule: Rule) -> Vec<Scene> {
    scene.vary_bodies(rule, |body, _| {
        let side = tenths(body.reach()).max(0.1);
        let square = vec![(Form::Box(side, side), (0.0, 0.0))];
        let mut bodies = Vec::new();
        let is_plain = matches!(body.parts[..], [(Form::Box(..) | Form::Circle(_), _)]);
        if body.kind == BodyKind::Dynamic && !is_plain {
            bodies.push(changed(body, |it| it.parts = square));
        }
        // What is left of a body may not cover its origin, which `contained` follows.
        for index in (0..body.parts.len()).filter(|_| body.parts.len() > 1) {
            let rest = changed(body, |it| drop(it.parts.remove(index)));
            bodies.push(changed(&rest, |it| {
                let (x, y) = it.parts[0].1;
                (it.parts.iter_mut()).for_each(|(_, at)| *at = (at.0 - x, at.1 - y));
            }));
        }
        bodies
    })
}

fn tenths(value: f64) -> f64 {
    (value * 10.0).round() / 10.0
}

fn rounder_numbers(scene: &Scene, rule: Rule) -> Vec<Scene> {
    let undamped = scene.with(|it| it.damping = (0.0, 0.0));
    // Without damping a scene may lose next to nothing, and then any rise would break `energy`.
    let needs_damping = rule.needs_time() || rule == Rule::Energy;
    let undamped = Some(undamped).filter(|it| it != scene && !needs_damping);
    let rounder = scene.vary_bodies(rule, |body, is_joined| {
        let whole = |(x, y): (f64, f64)| (x.round(), y.round());
        let mut bodies = vec![
            changed(body, |it| (it.velocity, it.spin) = ((0.0, 0.0), 0.0)),
            changed(body, |it| {
                (it.velocity, it.spin) = (whole(it.velocity), it.spin.round())
            }),
            changed(body, |it| (it.density, it.restitution) = (1.0, 0.0)),
            // Ice must stay ice.
            changed(body, |it| {
                it.friction = if it.friction > 0.0 { 0.6 } else { 0.0 }
            }),
            changed(body, |it| {
                for (form, _) in &mut it.parts {
                    match form {
                        Form::Circle(radius) => *radius = tenths(*radius),
                        Form::Box(width, height) => {
                            (*width, *height) = (tenths(*width), tenths(*height))
                        }
                        _ => {}
                    }
                }
            }),
        ];
        // A joint's points are given in the world, so its bodies stay where they are.
        if !is_joined {
            bodies.push(changed(body, |it| it.angle = 0.0));
            bodies.push(changed(body, |it| {
                (it.at, it.angle) = ((tenths(it.at.0), tenths(it.at.1)), tenths(it.angle));
            }));
        }
        bodies
    });
    undamped.into_iter().chain(rounder).collect()
}

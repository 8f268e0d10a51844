//! Writes a scene as a scenario.

use std::iter::successors;

use physlab_engine::{BodyKind, Solver};

use super::model::{Body, Claim, Edit, Form, Scene, TICKS_A_SECOND};
use super::room::{Ground, Point, Room, THICKNESS};
use super::rule::Rule;

/// To a thousandth, and never "-0".
pub(super) fn number(value: f64) -> String {
    ((value * 1000.0).round() / 1000.0 + 0.0).to_string()
}

pub(super) fn point((x, y): Point) -> String {
    format!("({}, {})", number(x), number(y))
}

fn points(all: &[Point]) -> String {
    let all: Vec<_> = all.iter().copied().map(point).collect();
    format!("[{}]", all.join(", "))
}

pub(super) fn shape(form: &Form) -> String {
    let rectangle = |w, h| format!("shape: Box(width: {}, height: {})", number(w), number(h));
    match form {
        Form::Circle(radius) => format!("shape: Circle(radius: {})", number(*radius)),
        Form::Box(width, height) => rectangle(*width, *height),
        Form::Rounded(width, height, radius) => {
            format!(
                "{}, rounding: {}",
                rectangle(*width, *height),
                number(*radius)
            )
        }
        Form::Capsule(span, radius) => {
            let [from, to] = [-0.5, 0.5].map(|end| point((end * span, 0.0)));
            let radius = number(*radius);
            format!("shape: Capsule(from: {from}, to: {to}, radius: {radius})")
        }
        Form::Polygon(corners) => format!("shape: Polygon({})", points(corners)),
        Form::Outline(corners) => format!("shape: Outline({})", points(corners)),
        Form::Segment(from, to) => {
            format!("shape: Segment(from: {}, to: {})", point(*from), point(*to))
        }
        Form::Chain {
            points: corners,
            closed,
            two_sided,
        } => {
            let closed = if *closed { ", closed: true" } else { "" };
            let sides = if *two_sided { ", two_sided: true" } else { "" };
            format!("shape: Chain(points: {}{closed}{sides})", points(corners))
        }
    }
}

fn entry(group: &str, body: &Body, damping: (f64, f64)) -> String {
    let mut fields = vec![format!("name: \"{group}\"")];
    let is_dynamic = body.kind == BodyKind::Dynamic;
    fields.extend((!is_dynamic).then(|| format!("kind: {:?}", body.kind)));
    fields.push(match &body.parts[..] {
        [(form, (0.0, 0.0))] => shape(form),
        parts => {
            let part = |(form, at): &(Form, Point)| {
                format!("            ({}, position: {}),\n", shape(form), point(*at))
            };
            format!(
                "shapes: [\n{}        ]",
                String::from_iter(parts.iter().map(part))
            )
        }
    });
    for (name, value) in [("position", body.at), ("velocity", body.velocity)] {
        fields.extend((value != (0.0, 0.0)).then(|| format!("{name}: {}", point(value))));
    }
    let damping = if is_dynamic { damping } else { (0.0, 0.0) };
    for (name, value, default) in [
        ("angle", body.angle, 0.0),
        ("spin", body.spin, 0.0),
        ("density", body.density, 1.0),
        ("friction", body.friction, 0.6),
        ("restitution", body.restitution, 0.0),
        ("linear_damping", damping.0, 0.0),
        ("angular_damping", damping.1, 0.0),
    ] {
        fields.extend((value != default).then(|| format!("{name}: {}", number(value))));
    }
    fields.extend(body.fields.iter().map(|&field| field.to_owned()));
    format!("Body({})", fields.join(", "))
}

/// The static bodies that make the room.
fn room_bodies(room: &Room) -> Vec<Body> {
    let (side, top, origin) = (room.half_width(), room.height, (0.0, 0.0));
    let (outer, bottom) = (side + THICKNESS, -THICKNESS);
    let block = |(x0, y0): Point, (x1, y1): Point| {
        (
            Form::Box(x1 - x0, y1 - y0),
            (0.5 * (x0 + x1), 0.5 * (y0 + y1)),
        )
    };
    let stretches = room.floor.windows(2).map(|ends| (ends[0], ends[1]));
    let tiles = stretches.clone().filter(|(from, to)| from.0 < to.0);
    let tiles = tiles.map(|(from, to)| match from.1 == to.1 {
        true => block((from.0, bottom), to),
        false => (
            Form::Polygon(vec![(from.0, bottom), (to.0, bottom), to, from]),
            origin,
        ),
    });
    let mut around = vec![
        block((-outer, top), (outer, top + THICKNESS)),
        block((-outer, bottom), (-side, top)),
        block((side, bottom), (outer, top)),
    ];
    let fixed = |(form, at)| Body::fixed(form, at);
    let mut corners = room.floor.clone();
    let mut bodies: Vec<_> = match room.ground {
        Ground::Tiles => tiles.map(fixed).collect(),
        Ground::Compound => vec![Body {
            kind: BodyKind::Static,
            ..Body::compound(tiles.collect(), origin)
        }],
        Ground::Segments => {
            let segments = stretches.map(|(from, to)| (Form::Segment(from, to), origin));
            segments.map(fixed).collect()
        }
        Ground::Outline => {
            corners.extend([(side, top), (outer, top), (outer, bottom)]);
            corners.extend([(-outer, bottom), (-outer, top), (-side, top)]);
            around.truncate(1);
            vec![Body::fixed(Form::Outline(corners), origin)]
        }
        Ground::Chain | Ground::TwoSidedChain => {
            corners.extend([(side, top), (-side, top)]);
            around.clear();
            let chain = Form::Chain {
                points: corners,
                closed: true,
                two_sided: room.ground == Ground::TwoSidedChain,
            };
            vec![Body::fixed(chain, origin)]
        }
    };
    bodies.extend(around.into_iter().filter(|_| room.is_closed).map(fixed));
    bodies.iter_mut().for_each(|it| it.friction = room.friction);
    bodies
}

fn group(body: &Body) -> &'static str {
    match body.kind {
        BodyKind::Dynamic => "body",
        BodyKind::Kinematic if body.walks() => "body",
        BodyKind::Kinematic => "mover",
        BodyKind::Static => "fixture",
    }
}

fn between(measure: &str, low: f64, high: f64) -> String {
    format!("{measure}, min: {}, max: {}", number(low), number(high))
}

fn list(name: &str, items: &[String]) -> String {
    let lines = String::from_iter(items.iter().map(|item| format!("        {item},\n")));
    match items {
        [] => String::new(),
        _ => format!("    {name}: [\n{lines}    ],\n"),
    }
}

impl Scene {
    /// The scenario, whose `expect` holds the scene's rules.
    pub fn text(&self) -> String {
        let checks = self.checks().into_iter().map(|(_, check)| check);
        self.text_with(&checks.collect::<Vec<_>>())
    }

    /// The rule of each of the scenario's checks, in file order.
    pub fn rules_of_checks(&self) -> Vec<Rule> {
        self.checks().into_iter().map(|(rule, _)| rule).collect()
    }

    /// How many bodies it makes, the room's among them.
    pub fn body_count(&self) -> usize {
        room_bodies(&self.room).len() + self.bodies.len()
    }

    /// How many steps it has.
    pub fn steps(&self) -> u32 {
        self.step_at(self.ticks)
    }

    fn step_at(&self, tick: u32) -> u32 {
        (tick * self.hz).div_ceil(TICKS_A_SECOND)
    }

    pub(super) fn text_with(&self, checks: &[String]) -> String {
        let mut world: Vec<_> = self.world.iter().map(|&field| field.to_owned()).collect();
        world.extend((self.hz != TICKS_A_SECOND).then(|| format!("hz: {}", self.hz)));
        world.extend(self.solver.map(|solver| match solver {
            Solver::Soft { substeps } => format!("solver: Soft(substeps: {substeps})"),
            Solver::Impulse {
                velocity_iterations: velocity,
                position_iterations: position,
            } => format!(
                "solver: Impulse(velocity_iterations: {velocity}, position_iterations: {position})"
            ),
        }));
        let world = match world.is_empty() {
            true => String::new(),
            false => format!("    world: ({}),\n", world.join(", ")),
        };
        format!(
            "Scenario(\n    name: {:?},\n    about: {:?},\n    steps: {},\n{world}{}{}{})\n",
            self.name,
            self.about,
            self.steps(),
            list("bodies", &self.entries()),
            list("actions", &self.actions()),
            list("expect", checks),
        )
    }

    /// What the scenario calls a body, in quotes.
    fn member(&self, index: usize) -> String {
        let own = group(&self.bodies[index]);
        let earlier = self.bodies[..index].iter().filter(|it| group(it) == own);
        format!("\"{own}[{}]\"", earlier.count())
    }

    fn entries(&self) -> Vec<String> {
        let room = room_bodies(&self.room);
        let room = room.iter().map(|body| entry("room", body, self.damping));
        let opening = self.bodies.iter().filter(|body| body.born == 0);
        let bodies = opening.map(|body| entry(group(body), body, self.damping));
        let joints = self.joints.iter().map(|joint| {
            let a = joint.a.map(|a| format!("a: {}, ", self.member(a)));
            let (a, b) = (a.unwrap_or_default(), self.member(joint.b));
            format!(
                "{}(name: \"joint\", {a}b: {b}, {})",
                joint.kind, joint.fields
            )
        });
        room.chain(bodies).chain(joints).collect()
    }

    fn actions(&self) -> Vec<String> {
        let once = |tick, action| {
            (
                tick,
                format!("At(step: {}, action: {action})", self.step_at(tick)),
            )
        };
        let action = |on: &str, edit: &Edit| match edit {
            Edit::Remove(tick) => once(*tick, format!("Remove({on})")),
            Edit::Change(tick, name, fields) => once(*tick, format!("{name}(on: {on}, {fields})")),
            Edit::Walk(tick, end, fields) => {
                let [from, until] = [*tick, *end].map(|tick| self.step_at(tick));
                let walk = format!("Walk(on: {on}, {fields})");
                (
                    *tick,
                    format!("Every(steps: 1, from: {from}, until: {until}, action: {walk})"),
                )
            }
        };
        let mut actions = Vec::new();
        for (index, body) in self.bodies.iter().enumerate() {
            let spawn = || format!("Spawn({})", entry(group(body), body, self.damping));
            actions.extend((body.born > 0).then(|| once(body.born, spawn())));
            actions.extend(body.edits.iter().map(|it| action(&self.member(index), it)));
        }
        for (index, joint) in self.joints.iter().enumerate() {
            let on = format!("\"joint[{index}]\"");
            actions.extend(joint.edits.iter().map(|edit| action(&on, edit)));
        }
        actions.retain(|&(tick, _)| self.step_at(tick) < self.steps());
        actions.sort_by_key(|&(tick, _)| tick);
        actions.into_iter().map(|(_, action)| action).collect()
    }

    /// `docs/fuzzing.md` gives the reason for each bound.
    fn checks(&self) -> Vec<(Rule, String)> {
        let (side, top) = (number(self.room.half_width()), number(self.room.height));
        let mut checks = vec![
            (
                Rule::Contained,
                format!("of: \"body\", measure: X, min: -{side}, max: {side}, when: Always"),
            ),
            (
                Rule::Contained,
                format!("of: \"body\", measure: Y, min: 0, max: {top}, when: Always"),
            ),
        ];
        let general = [
            (
                Rule::DeepOverlap,
                "measure: Overlap, max: 0.3, when: Always",
            ),
            (
                Rule::JointGap,
                "of: \"joint\", measure: JointGap, max: 0.1, when: Always",
            ),
            (Rule::KeepsOut, "measure: Overlap, max: 0.01, when: Always"),
            (Rule::Energy, "measure: EnergyRise, max: 0.03"),
            (
                Rule::Momentum,
                "measure: MomentumChange, min: -0.05, max: 0.05, when: Always",
            ),
            (
                Rule::LongOverlap,
                "measure: OverlapTime, max: 1, when: Always",
            ),
            (Rule::FinalOverlap, "measure: Overlap, max: 0.02"),
            (Rule::Sleeps, "of: \"body\", measure: Awake, max: 0"),
        ];
        checks.extend(general.map(|(rule, check)| (rule, check.to_owned())));
        let mut of_casts = Vec::new();
        for (index, body) in self.bodies.iter().enumerate() {
            let mut claim = |rule, check: &str| {
                checks.push((
                    rule,
                    format!("of: {}, measure: {check}", self.member(index)),
                ));
            };
            for own in &body.claims {
                match *own {
                    Claim::Stands => {
                        // Each contact under it may also sink by an engine's slop.
                        let supports = successors(body.needs, |&below| self.bodies[below].needs);
                        let most = number(0.05 + 0.005 * supports.count() as f64);
                        claim(Rule::Stands, &format!("Drift, max: {most}, when: Always"));
                    }
                    Claim::EndsAbove(y) => claim(Rule::Lands, &format!("Y, min: {}", number(y))),
                    Claim::EndsBelow(y) => claim(Rule::Falls, &format!("Y, max: {}", number(y))),
                    Claim::WalksTo(low, high) => claim(Rule::Arrives, &between("X", low, high)),
                    // An engine may see the impact a step or two early or late.
                    Claim::Strikes(speed) => {
                        let slack = 20.0 / f64::from(self.hz);
                        claim(
                            Rule::Reports,
                            &between("ImpactSpeed", speed - slack, speed + slack),
                        );
                    }
                    Claim::Sees(lane, x) => {
                        let both = [
                            between("Hits", 2.0, 2.0),
                            between("HitNormalX", x - 0.01, x + 0.01),
                        ];
                        of_casts.extend(both.map(|check| {
                            (
                                Rule::Reports,
                                format!("of: \"ray{lane}\", measure: {check}"),
                            )
                        }));
                    }
                    Claim::CrossesSensor => {
                        claim(Rule::Senses, "SensorBegins, min: 1");
                        claim(Rule::Senses, "SensorEnds, min: 1");
                    }
                }
            }
        }
        checks.extend(of_casts);
        // A measure of each joint fails once there is none.
        let has_lasting_joint = self.joints.iter().any(|it| !it.fields.contains("break_"));
        let has_subject = |rule: Rule| rule != Rule::JointGap || has_lasting_joint;
        checks.retain(|&(rule, _)| self.rules.contains(&rule) && has_subject(rule));
        checks.sort_by_key(|&(rule, _)| rule);
        let bracketed = |(rule, check)| (rule, format!("({check})"));
        checks.into_iter().map(bracketed).collect()
    }
}

//! A random scene, in a form that can be made smaller.

use physlab_engine::{BodyKind, Solver};

use super::room::{Point, Room};
use super::rule::Rule;

/// Times in a scene are counted in sixtieths of a second, whatever its step.
pub(super) const TICKS_A_SECOND: u32 = 60;

/// One random scene, with the rules that hold in it.
#[derive(Clone, Debug, PartialEq)]
pub struct Scene {
    /// The scenario's `name`.
    pub name: String,
    /// The scenario's `about`.
    pub about: String,
    /// In place of a scenario's default solver.
    pub solver: Option<Solver>,
    /// Steps a second. The scene lasts as long at any rate.
    pub hz: u32,
    /// The rules that are checked. Taking one away is safe; one that is added may not hold.
    pub rules: Vec<Rule>,
    pub(super) ticks: u32,
    pub(super) room: Room,
    /// Those that are spawned come last, in order of birth.
    pub(super) bodies: Vec<Body>,
    pub(super) joints: Vec<Joint>,
    /// The linear and the angular damping of every dynamic body.
    pub(super) damping: (f64, f64),
    /// Further fields of `world`.
    pub(super) world: Vec<&'static str>,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Form {
    Circle(f64),
    Box(f64, f64),
    /// A box of this width and height, and the radius that is added around it.
    Rounded(f64, f64, f64),
    /// The length between the centres, along x, and the radius.
    Capsule(f64, f64),
    Polygon(Vec<Point>),
    Outline(Vec<Point>),
    Segment(Point, Point),
    Chain {
        points: Vec<Point>,
        closed: bool,
        two_sided: bool,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Body {
    pub kind: BodyKind,
    /// Each with its place on the body.
    pub parts: Vec<(Form, Point)>,
    pub at: Point,
    pub angle: f64,
    pub velocity: Point,
    pub spin: f64,
    pub density: f64,
    pub friction: f64,
    pub restitution: f64,
    /// Further fields, as a scenario writes them.
    pub fields: Vec<&'static str>,
    /// The tick at which it is spawned, or 0.
    pub born: u32,
    pub edits: Vec<Edit>,
    pub claims: Vec<Claim>,
    /// The body without which its claims do not hold.
    pub needs: Option<usize>,
}

/// An action on one body or joint.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Edit {
    Remove(u32),
    /// The tick, the action's name, and its fields but for `on`.
    Change(u32, &'static str, String),
    /// From one tick up to another, with these fields.
    Walk(u32, u32, String),
}

/// What follows for one body from how the scene is arranged.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Claim {
    Stands,
    EndsAbove(f64),
    EndsBelow(f64),
    CrossesSensor,
    /// Its x ends within these bounds.
    WalksTo(f64, f64),
    /// The speed of its hardest impact.
    Strikes(f64),
    /// The cast of this lane hits two bodies, the first where the normal has this x.
    Sees(u32, f64),
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Joint {
    pub kind: &'static str,
    pub a: Option<usize>,
    pub b: usize,
    /// Its fields but for the name and the bodies, as a scenario writes them.
    pub fields: String,
    pub edits: Vec<Edit>,
}

pub(super) fn length((x, y): Point) -> f64 {
    (x * x + y * y).sqrt()
}

/// The point at this distance and angle from `origin`.
pub(super) fn polar(origin: Point, distance: f64, angle: f64) -> Point {
    let (sin, cos) = libm::sincos(angle);
    (origin.0 + distance * cos, origin.1 + distance * sin)
}

impl Form {
    /// The radius of a circle about its origin that holds it.
    pub fn reach(&self) -> f64 {
        match self {
            Self::Circle(radius) => *radius,
            Self::Box(width, height) => 0.5 * length((*width, *height)),
            Self::Rounded(width, height, radius) => 0.5 * length((*width, *height)) + radius,
            Self::Capsule(span, radius) => 0.5 * span + radius,
            Self::Segment(from, to) => length(*from).max(length(*to)),
            Self::Polygon(points) | Self::Outline(points) | Self::Chain { points, .. } => {
                points.iter().copied().map(length).fold(0.0, f64::max)
            }
        }
    }
}

impl Body {
    pub fn new(form: Form, at: Point) -> Self {
        Self::compound(vec![(form, (0.0, 0.0))], at)
    }

    pub fn compound(parts: Vec<(Form, Point)>, at: Point) -> Self {
        Self {
            kind: BodyKind::Dynamic,
            parts,
            at,
            angle: 0.0,
            velocity: (0.0, 0.0),
            spin: 0.0,
            density: 1.0,
            friction: 0.6,
            restitution: 0.0,
            fields: Vec::new(),
            born: 0,
            edits: Vec::new(),
            claims: Vec::new(),
            needs: None,
        }
    }

    pub fn fixed(form: Form, at: Point) -> Self {
        Self {
            kind: BodyKind::Static,
            ..Self::new(form, at)
        }
    }

    pub fn walks(&self) -> bool {
        self.edits.iter().any(|edit| matches!(edit, Edit::Walk(..)))
    }

    pub fn reach(&self) -> f64 {
        let reaches = self
            .parts
            .iter()
            .map(|(form, at)| length(*at) + form.reach());
        reaches.fold(0.0, f64::max)
    }
}

impl Scene {
    /// A scene of 15 s that is damped enough to come to rest in half of that.
    pub(super) fn damped(room: Room) -> Self {
        let mut scene = Self::undamped(room, 15);
        scene.damping = (0.5, 2.0);
        scene.rules.extend([Rule::FinalOverlap, Rule::Sleeps]);
        scene
    }

    /// A scene that may still be moving at its end.
    pub(super) fn undamped(room: Room, seconds: u32) -> Self {
        let unsettled = [
            Rule::KeepsOut,
            Rule::Momentum,
            Rule::FinalOverlap,
            Rule::Sleeps,
        ];
        let rules = Rule::ALL.iter().filter(|rule| !unsettled.contains(rule));
        Self {
            name: String::new(),
            about: String::new(),
            solver: None,
            hz: TICKS_A_SECOND,
            rules: rules.copied().collect(),
            ticks: seconds * TICKS_A_SECOND,
            room,
            bodies: Vec::new(),
            joints: Vec::new(),
            damping: (0.0, 0.0),
            world: Vec::new(),
        }
    }

    /// Says that a motor, a spring, a kinematic body or an edit puts energy in.
    pub(super) fn drive(&mut self) {
        self.rules.retain(|&rule| rule != Rule::Energy);
    }

    pub(super) fn add(&mut self, body: Body) -> usize {
        self.bodies.push(body);
        self.bodies.len() - 1
    }

    pub(super) fn join(&mut self, kind: &'static str, a: Option<usize>, b: usize, fields: String) {
        self.joints.push(Joint {
            kind,
            a,
            b,
            fields,
            edits: Vec::new(),
        });
    }
}

//! A captured world, in the terms of physlab's engine.

use std::fmt;

use physlab_scenarios::engine::{BodyDef, JointDef, Part, Settings, Vec2};

/// Something of the world that the scenario lacks, or has only roughly.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Loss {
    /// What it is, in the plural, and what became of it.
    pub what: &'static str,
    /// How many there are.
    pub count: usize,
}

impl fmt::Display for Loss {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.what, self.count)
    }
}

pub const CONTACTS: &str = "contacts, whose impulses start anew";
pub const INVALID_BODIES: &str =
    "bodies with numbers that are not finite or out of range, left out";
pub const LOOSE_JOINTS: &str = "joints of a body that is left out, left out";

#[derive(Default)]
pub struct Losses(pub Vec<Loss>);

impl Losses {
    /// `count` may be whether there is one.
    pub fn add(&mut self, what: &'static str, count: impl Into<usize>) {
        match (
            count.into(),
            self.0.iter_mut().find(|loss| loss.what == what),
        ) {
            (0, _) => {}
            (count, Some(known)) => known.count += count,
            (count, None) => self.0.push(Loss { what, count }),
        }
    }
}

pub struct Scene {
    pub engine: &'static str,
    /// What the engine does not tell, so that it cannot be counted.
    pub unread: &'static str,
    pub settings: Settings,
    pub continuous: bool,
    pub bodies: Vec<Body>,
    pub joints: Vec<Joint>,
    pub losses: Losses,
}

pub struct Body {
    pub name: Option<String>,
    pub def: BodyDef,
    /// In place of the definition's one shape.
    pub parts: Option<Vec<Part>>,
    pub load: Load,
}

/// What the game has applied to a body.
pub struct Load {
    pub force: Vec2,
    pub torque: f32,
    /// Whether it acts in every step, and not only in the next.
    pub lasts: bool,
}

pub struct Joint {
    /// Places in [`Scene::bodies`].
    pub a: Option<usize>,
    pub b: usize,
    pub def: JointDef,
}

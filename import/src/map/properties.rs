//! The classes and custom properties that games use to describe a body. The editors define none.

use physlab_scenarios::engine::{BodyDef, BodyKind, Mass};

use super::model::{Properties, Tags};
use super::names::{Role, SLOPES, is_in, plain, role, words};
use crate::level::Material;
use crate::losses::Losses;
use crate::tree::finite;

/// What is said of a thing, over what is said of its layer, its tile and so on.
#[derive(Clone, Debug)]
pub struct Traits {
    pub mark: Mark,
    pub one_way: bool,
    /// Its class is just `platform`, which is one-way in some games.
    pub is_platform: bool,
    pub is_slope: bool,
    pub material: Material,
    pub body: BodyDef,
}

/// What a thing says of being solid.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark {
    None,
    /// It says that it is.
    Solid,
    /// It is a wall, say, or has a body's properties.
    Implied,
    /// It is a ladder, say.
    Passable,
    /// It is decoration, which may still have shapes, as a barrel does.
    Scenery,
    NotSolid,
}

impl Mark {
    /// Whether the thing is solid, given whether its layer and its own shapes would make it so.
    pub fn is_solid(self, by_layer: bool, by_shapes: bool) -> bool {
        match self {
            Self::None => by_layer || by_shapes,
            Self::Scenery => by_shapes,
            Self::Solid | Self::Implied => true,
            Self::Passable | Self::NotSolid => false,
        }
    }
}

impl Default for Traits {
    fn default() -> Self {
        Self {
            mark: Mark::None,
            one_way: false,
            is_platform: false,
            is_slope: false,
            material: Material::default(),
            body: BodyDef {
                kind: BodyKind::Static,
                ..BodyDef::without_shape()
            },
        }
    }
}

impl Traits {
    /// These traits, changed by a thing's classes and properties. Properties that mean nothing here
    /// are counted in `losses`.
    pub fn with(&self, tags: &Tags, losses: &mut Losses) -> Self {
        let mut traits = self.clone();
        for class in &tags.classes {
            traits.classify(class);
        }
        traits.with_properties(&tags.properties, losses)
    }

    pub fn with_properties(mut self, properties: &Properties, losses: &mut Losses) -> Self {
        let mut denied = false;
        for (name, value) in properties {
            let before = std::mem::replace(&mut self.mark, Mark::None);
            match self.set(name, value) {
                Some(true) => {}
                Some(false) => {
                    losses.dropped(
                        1,
                        format!("values of the property {name:?} that it cannot have"),
                    );
                }
                None => losses.dropped(1, format!("properties named {name:?}")),
            }
            denied |= self.mark == Mark::NotSolid;
            let said = std::mem::replace(&mut self.mark, before);
            self.note(said);
        }
        if denied {
            self.mark = Mark::NotSolid;
        }
        self
    }

    /// Takes what a class, or a name that serves as one, says. Returns whether it says anything.
    pub fn classify(&mut self, class: &str) -> bool {
        let role = role(class);
        self.one_way |= role == Role::OneWay;
        self.is_platform |= is_platform(class);
        self.is_slope |= words(class).iter().any(|word| is_in(SLOPES, word));
        let mark = match (role, kind(class)) {
            (_, Some(kind)) => {
                self.body.kind = kind;
                Mark::Implied
            }
            (Role::Solid, _) => Mark::Solid,
            (Role::OneWay | Role::Obstacle, _) => Mark::Implied,
            (Role::NotSolid, _) => Mark::NotSolid,
            (Role::Passable, _) => Mark::Passable,
            (Role::Scenery, _) => Mark::Scenery,
            (Role::Plain | Role::Floor | Role::Foreground, _) => Mark::None,
        };
        self.note(mark);
        mark != Mark::None
    }

    /// The later mark wins, unless it only hints at what the earlier one states.
    pub fn note(&mut self, mark: Mark) {
        match (self.mark, mark) {
            (_, Mark::None) | (Mark::Solid, Mark::Implied | Mark::Passable | Mark::Scenery) => {}
            _ => self.mark = mark,
        }
    }

    /// `None` for a name that is not known, and `Some(false)` for a value that does not suit it.
    fn set(&mut self, name: &str, value: &str) -> Option<bool> {
        fn put<T>(field: &mut T, value: Option<T>) -> bool {
            value.map(|value| *field = value).is_some()
        }
        let (material, body) = (&mut self.material, &mut self.body);
        let (number, flag) = (number(value), flag(value));
        let float = number.map(|number| number as f32);
        let size = float.filter(|number| *number >= 0.0);
        let weight = size.filter(|number| *number > 0.0);
        let whole = number.filter(|number| number.fract() == 0.0);
        let bits = whole.map(|number| number as i64 as u32);
        let moves = |moves| if moves { BodyKind::Dynamic } else { body.kind };
        let key = plain(name);
        let valid = match key.strip_prefix("is").unwrap_or(&key) {
            "solid" | "collides" | "collide" | "collidable" | "collision" | "collider"
            | "collisions" | "hascollision" | "cancollide" | "blocked" | "blocking"
            | "impassable" | "obstacle" | "wall" => {
                let mark = flag.map(|solid| if solid { Mark::Solid } else { Mark::NotSolid });
                return Some(put(&mut self.mark, mark) || self.classify(value));
            }
            "passable" => {
                let mark = flag.map(|open| if open { Mark::NotSolid } else { Mark::Solid });
                return Some(put(&mut self.mark, mark));
            }
            // Seen from the side, what is walkable is the ground, so `true` tells nothing.
            "walkable" => {
                let mark = flag.map(|open| if open { Mark::None } else { Mark::Solid });
                return Some(put(&mut self.mark, mark));
            }
            "type" | "kind" | "class" | "collisiontype" | "platform" | "platformtype" => {
                return self.classify(value).then_some(true);
            }
            "bodytype" | "rigidbody" => put(&mut body.kind, kind(value)),
            "dynamic" => {
                let kind = flag.map(moves);
                put(&mut body.kind, kind)
            }
            "density" => put(&mut material.density, size),
            "friction" => put(&mut material.friction, size),
            "restitution" | "bounce" | "bounciness" => put(&mut material.restitution, size),
            "sensor" => put(&mut material.sensor, flag),
            "categorybits" => put(&mut material.filter.layer, bits),
            "maskbits" => put(&mut material.filter.mask, bits),
            "groupindex" => put(&mut body.collision_group, whole.map(|number| number as i32)),
            "mass" => put(&mut body.mass, weight.map(Mass::Total)),
            "lineardamping" => put(&mut body.linear_damping, size),
            "angulardamping" => put(&mut body.angular_damping, size),
            "gravityscale" => put(&mut body.gravity_scale, float),
            "fixedrotation" => put(&mut body.fixed_rotation, flag),
            "bullet" => put(&mut body.bullet, flag),
            _ if role(name) == Role::OneWay => {
                let upwards = matches!(&*plain(value), "up" | "top").then_some(true);
                let valid = put(&mut self.one_way, flag.or(upwards));
                if !(valid && self.one_way) {
                    return Some(valid);
                }
                true
            }
            _ => return None,
        };
        // Whatever has a body's properties is a body, unless a flag says otherwise.
        if valid && (flag != Some(false) || number.is_some()) {
            self.mark = Mark::Implied;
        }
        Some(valid)
    }
}

pub fn is_platform(class: &str) -> bool {
    is_in("platform", &plain(class))
}

fn number(value: &str) -> Option<f64> {
    match value.trim().strip_prefix("0x") {
        Some(digits) => u32::from_str_radix(digits, 16).ok().map(f64::from),
        None => finite(value),
    }
}

/// Before properties had types, one with no value served as a flag.
fn flag(value: &str) -> Option<bool> {
    match &*value.trim().to_lowercase() {
        "true" | "yes" | "" => Some(true),
        "false" | "no" => Some(false),
        _ => number(value).map(|number| number != 0.0),
    }
}

fn kind(value: &str) -> Option<BodyKind> {
    match plain(value).trim_end_matches("body") {
        "static" | "fixed" => Some(BodyKind::Static),
        "kinematic" => Some(BodyKind::Kinematic),
        "dynamic" => Some(BodyKind::Dynamic),
        _ => None,
    }
}

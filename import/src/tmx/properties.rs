//! The custom properties that games use to describe a body. Tiled itself defines none.

use std::collections::BTreeSet;

use physlab_scenarios::engine::{BodyKind, Mass};
use tiled::{Properties, PropertyValue};

use crate::level::{Body, Material};
use crate::losses::Losses;

/// What the properties of a thing say, over those of its layer, its tile and so on.
#[derive(Clone, Debug)]
pub struct Traits {
    /// Whether it is marked as solid, or as not solid.
    pub solid: Option<bool>,
    pub material: Material,
    /// All of the body but its name, place and parts.
    pub body: Body,
}

impl Default for Traits {
    fn default() -> Self {
        Self {
            solid: None,
            material: Material::default(),
            body: Body::new("", BodyKind::Static, &mut Losses::default()),
        }
    }
}

/// In lower case and without separators, so that `bodyType`, `body_type` and `Body Type` agree.
pub fn plain(name: &str) -> String {
    let letters = name.chars().filter(|letter| letter.is_alphanumeric());
    letters.flat_map(char::to_lowercase).collect()
}

/// Whether the name of a layer or a class says that it is solid.
pub fn says_solid(name: &str) -> bool {
    let name = plain(name);
    ["collision", "collider", "collidable", "solid"]
        .iter()
        .any(|word| {
            let before = name.split_once(word).map(|(before, _)| before);
            before.is_some_and(|before| !["no", "non", "not"].iter().any(|no| before.ends_with(no)))
        })
}

impl Traits {
    /// These traits, changed by a thing's class and properties. Those that mean nothing here are
    /// counted in `losses`.
    pub fn with(&self, class: &str, properties: &Properties, losses: &mut Losses) -> Self {
        let mut traits = self.clone();
        if says_solid(class) {
            traits.solid = Some(true);
        }
        let mut denied = false;
        let mut unused = BTreeSet::new();
        for (name, value) in flattened(properties) {
            match traits.set(&plain(name), value, &mut denied) {
                Some(true) => {}
                Some(false) => losses.dropped(
                    1,
                    format!("values of the property {name:?} that it cannot have"),
                ),
                None => drop(unused.insert(name)),
            }
        }
        for name in unused {
            losses.dropped(1, format!("properties named {name:?}"));
        }
        if denied {
            traits.solid = Some(false);
        }
        traits
    }

    /// `None` for a name that is not known, and `Some(false)` for a value that does not suit it.
    fn set(&mut self, name: &str, value: &PropertyValue, denied: &mut bool) -> Option<bool> {
        fn put<T>(field: &mut T, value: Option<T>) -> bool {
            value.map(|value| *field = value).is_some()
        }
        let (material, body) = (&mut self.material, &mut self.body.def);
        let float = number(value).map(|number| number as f32);
        let size = float.filter(|number| *number >= 0.0);
        let weight = size.filter(|number| *number > 0.0);
        let whole = number(value).filter(|number| number.fract() == 0.0);
        let bits = whole.map(|number| number as i64 as u32);
        let valid = match name {
            "solid" | "collides" | "collide" | "collidable" | "collision" | "collider" => {
                *denied |= flag(value) == Some(false);
                flag(value).is_some()
            }
            "bodytype" => put(&mut body.kind, kind(value)),
            "density" => put(&mut material.density, size),
            "friction" => put(&mut material.friction, size),
            "restitution" | "bounce" | "bounciness" => put(&mut material.restitution, size),
            "sensor" | "issensor" => put(&mut material.sensor, flag(value)),
            "categorybits" => put(&mut material.filter.layer, bits),
            "maskbits" => put(&mut material.filter.mask, bits),
            "groupindex" => put(&mut body.collision_group, whole.map(|number| number as i32)),
            "mass" => put(&mut body.mass, weight.map(Mass::Total)),
            "lineardamping" => put(&mut body.linear_damping, size),
            "angulardamping" => put(&mut body.angular_damping, size),
            "gravityscale" => put(&mut body.gravity_scale, float),
            "fixedrotation" | "isfixedrotation" => put(&mut body.fixed_rotation, flag(value)),
            "bullet" | "isbullet" => put(&mut body.bullet, flag(value)),
            _ => return None,
        };
        // Whatever has a body's properties is a body, unless a flag says otherwise.
        if valid && (flag(value) != Some(false) || number(value).is_some()) {
            self.solid = Some(true);
        }
        Some(valid)
    }
}

/// In order of name, with the members of a class in its place.
fn flattened(properties: &Properties) -> Vec<(&str, &PropertyValue)> {
    let mut sorted: Vec<_> = properties.iter().collect();
    sorted.sort_by_key(|(name, _)| *name);
    let mut all = Vec::new();
    for (name, value) in sorted {
        match value {
            PropertyValue::ClassValue { properties, .. } if !properties.is_empty() => {
                all.extend(flattened(properties))
            }
            _ => all.push((name.as_str(), value)),
        }
    }
    all
}

/// Older versions of Tiled save every value as text.
fn number(value: &PropertyValue) -> Option<f64> {
    let number = match value {
        PropertyValue::FloatValue(number) => f64::from(*number),
        PropertyValue::IntValue(number) => f64::from(*number),
        PropertyValue::StringValue(text) => match text.trim().strip_prefix("0x") {
            Some(digits) => u32::from_str_radix(digits, 16).ok()?.into(),
            None => text.trim().parse().ok()?,
        },
        _ => return None,
    };
    (number as f32).is_finite().then_some(number)
}

fn flag(value: &PropertyValue) -> Option<bool> {
    match value {
        PropertyValue::BoolValue(flag) => Some(*flag),
        PropertyValue::StringValue(text) if number(value).is_none() => plain(text).parse().ok(),
        _ => number(value).map(|number| number != 0.0),
    }
}

fn kind(value: &PropertyValue) -> Option<BodyKind> {
    let PropertyValue::StringValue(text) = value else {
        return None;
    };
    match plain(text).trim_end_matches("body") {
        "static" | "fixed" => Some(BodyKind::Static),
        "kinematic" => Some(BodyKind::Kinematic),
        "dynamic" => Some(BodyKind::Dynamic),
        _ => None,
    }
}

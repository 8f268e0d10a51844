//! Reads a joint.

use physlab_engine::{JointDef, JointKind, Motor, Spring, Vec2};

use super::Compiler;
use super::names::Kind;
use super::placement::Placement;
use crate::play::joints::takes_a_motor;
use crate::program::JointEntry;
use crate::read::text::diagnostic::Checked;
use crate::read::text::values::{Fields, Item};

const WHEEL_SPRING: Spring = Spring {
    hz: 1.0,
    damping: 0.7,
    target: 0.0,
};

macro_rules! fields_and {
    ($($field:literal)*) => { &["name", "a", "b", $($field,)* "collide"] };
}

impl<'a> Compiler<'a> {
    pub fn joint(&mut self, item: Item<'a>, placement: Placement) -> Checked<()> {
        let fields = item.fields(match item.name() {
            "Revolute" => fields_and!("at" "at_b" "angle" "limits" "spring" "motor"),
            "Prismatic" | "Wheel" => fields_and!("at" "at_b" "axis" "limits" "spring" "motor"),
            "Distance" => fields_and!("from" "to" "length" "spring"),
            "Rope" => fields_and!("from" "to" "length"),
            _ => fields_and!("at" "at_b"),
        })?;
        let in_opening = self.opening_bodies.is_some();
        let a = fields.optional("a", |a| self.names.joint_body(a, in_opening))?;
        let b = self.names.joint_body(fields.need("b")?, in_opening)?;
        if a.is_some_and(|a| a.member == b.member) {
            let hint = "a bare name is the latest member, and `[-2]` the one before it";
            return Err(fields
                .need("b")?
                .mistake("this joins a body to itself")
                .hint(hint));
        }
        let def = definition(fields, placement)?;
        let group = self.names.define(fields.get("name"), Kind::Joints)?;
        if takes_a_motor(def.kind) {
            self.motorised.insert(group);
        }
        self.program.joints.push(JointEntry {
            group,
            after: self.program.entries.len() as u32,
            a: a.map(|a| a.range),
            b: b.range,
            def,
            angle: fields.optional("angle", Item::float)?.unwrap_or(0.0),
        });
        self.joint_sites.push(item.site());
        Ok(())
    }
}

/// With its anchors and its axis in the world.
fn definition(fields: Fields, placement: Placement) -> Checked<JointDef> {
    let item = fields.owner;
    let point = |name| placement.point(fields.need(name)?);
    let (from, to) = match item.name() {
        "Distance" | "Rope" => (point("from")?, point("to")?),
        _ if fields.get("at_b").is_some() => (point("at")?, point("at_b")?),
        _ => point("at").map(|at| (at, at))?,
    };
    let axis = || match placement.direction(fields.need("axis")?)? {
        Vec2::ZERO => Err((fields
            .need("axis")?
            .mistake("the axis is zero, and so has no direction"))
        .hint("`(1, 0)` is rightwards, and `(0, 1)` upwards")),
        axis => Ok(axis),
    };
    let length = || {
        Ok(fields
            .optional("length", Item::not_negative)?
            .unwrap_or((to - from).length()))
    };
    let mut def = JointDef::new(match item.name() {
        "Revolute" => JointKind::Revolute,
        "Prismatic" => JointKind::Prismatic { axis: axis()? },
        "Wheel" => JointKind::Wheel { axis: axis()? },
        "Distance" => JointKind::Distance { length: length()? },
        "Rope" => JointKind::Rope { length: length()? },
        _ => JointKind::Weld,
    });
    (def.anchor_a, def.anchor_b) = (from, to);
    let default_spring = (item.name() == "Wheel").then_some(WHEEL_SPRING);
    def.spring =
        (fields.optional("spring", |item| spring(item, default_spring))?).or(default_spring);
    def.limits = fields.optional("limits", limits)?;
    def.motor = fields.optional("motor", motor)?;
    fields.update("collide", &mut def.collide, Item::flag)?;
    def.validate()
        .map_err(|error| item.mistake_in_whole(format!("invalid joint: {error}")))?;
    Ok(def)
}

fn limits(item: Item) -> Checked<(f32, f32)> {
    match item.pair("(low, high)")?.map(|limit| limit as f32) {
        [low, high] if low > high => Err(item
            .mistake(format!(
                "the limits are in the wrong order: {low} is above {high}"
            ))
            .hint("write `(low, high)`")),
        [low, high] => Ok((low, high)),
    }
}

fn spring(item: Item, default: Option<Spring>) -> Checked<Spring> {
    let fields = item.record("Spring", &["hz", "damping", "target"])?;
    let amount = |name, default: Option<f32>| match default {
        Some(default) if fields.get(name).is_none() => Ok(default),
        _ => fields.need(name)?.not_negative(),
    };
    Ok(Spring {
        hz: amount("hz", default.map(|spring| spring.hz))?,
        damping: amount("damping", default.map(|spring| spring.damping))?,
        target: fields.optional("target", Item::float)?.unwrap_or(0.0),
    })
}

fn motor(item: Item) -> Checked<Motor> {
    let fields = item.record("Motor", &["speed", "max"])?;
    Ok(Motor {
        speed: fields.optional("speed", Item::float)?.unwrap_or(0.0),
        max: fields.need("max")?.not_negative()?,
    })
}

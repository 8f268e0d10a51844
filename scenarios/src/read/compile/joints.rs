//! Reads a joint.

use physlab_engine::{JointDef, JointKind, Motor, Spring, Vec2};

use super::compiler::Compiler;
use super::names::Kind;
use super::placement::Placement;
use super::shapes::cosine_and_sine;
use crate::adapter::JointType;
use crate::program::JointEntry;
use crate::read::text::diagnostic::Checked;
use crate::read::text::values::{Fields, Item};

const WHEEL_SPRING: Spring = Spring {
    hz: 1.0,
    damping: 0.7,
    target: 0.0,
};

macro_rules! fields_and {
    ($($field:literal)*) => { &["name", "a", "b", $($field,)* "collide", "local", "reference", "break_force", "break_torque"] };
}

impl<'a> Compiler<'a> {
    pub fn joint(&mut self, item: Item<'a>, placement: Placement) -> Checked<()> {
        let mut types = JointType::ALL.iter().copied();
        let joint =
            (types.find(|joint| joint.name() == item.name())).expect("the name was checked");
        let fields = item.fields(match joint {
            JointType::Revolute => fields_and!("at" "at_b" "angle" "limits" "spring" "motor"),
            JointType::Prismatic | JointType::Wheel => {
                fields_and!("at" "at_b" "axis" "limits" "spring" "motor")
            }
            JointType::Distance => fields_and!("from" "to" "length" "spring"),
            JointType::Rope => fields_and!("from" "to" "length"),
            JointType::Weld => fields_and!("at" "at_b"),
            JointType::Target => fields_and!("at" "at_b" "spring" "max"),
            JointType::Apart => &["name", "a", "b"],
        })?;
        if joint == JointType::Apart {
            fields.need("a")?;
        }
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
        let is_local = fields.optional("local", Item::flag)? == Some(true);
        let (def, angle) = match is_local {
            true => (local_definition(joint, fields, placement)?, None),
            false => {
                if let Some(reference) = fields.get("reference") {
                    return Err(
                        reference.mistake_at(reference.node.key, "`reference` needs `local: true`")
                    );
                }
                let angle = fields.optional("angle", Item::float)?.unwrap_or(0.0);
                (definition(joint, fields, [placement; 2])?, Some(angle))
            }
        };
        let group = self.names.define(fields.get("name"), Kind::Joints)?;
        if joint.takes_a_motor() {
            self.motorised.insert(group);
        } else if joint == JointType::Target {
            self.aimable.insert(group);
        }
        self.program.joints.push(JointEntry {
            group,
            after: self.program.entries.len() as u32,
            a: a.map(|a| a.range),
            b: b.range,
            def,
            angle,
        });
        self.joint_sites.push(item.site());
        Ok(())
    }
}

/// With its anchors and its axis in the bodies' coordinates.
fn local_definition(joint: JointType, fields: Fields, placement: Placement) -> Checked<JointDef> {
    if let Some(angle) = fields.get("angle") {
        let mistake = angle.mistake_at(angle.node.key, "a `local` joint takes no `angle`");
        return Err(mistake.hint("give `reference: (cosine, sine)`"));
    }
    // Points of two different bodies say nothing about each other.
    match joint {
        JointType::Distance | JointType::Rope => fields.need("length")?,
        _ => fields.need("at_b")?,
    };
    // The world's coordinates are the prefab's.
    let of_a = fields.get("a").map_or(placement, |_| Placement::default());
    let mut def = definition(joint, fields, [of_a, Placement::default()])?;
    def.reference = of_a.turn(
        fields
            .optional("reference", cosine_and_sine)?
            .unwrap_or_default(),
    );
    Ok(def)
}

/// The placements are those of what is given of `a`, and of `b`.
fn definition(joint: JointType, fields: Fields, [of_a, of_b]: [Placement; 2]) -> Checked<JointDef> {
    let item = fields.owner;
    let point = |placement: Placement, name| placement.point(fields.need(name)?);
    let (from, to) = match joint {
        JointType::Distance | JointType::Rope => (point(of_a, "from")?, point(of_b, "to")?),
        JointType::Apart => (Vec2::ZERO, Vec2::ZERO),
        JointType::Revolute
        | JointType::Prismatic
        | JointType::Wheel
        | JointType::Weld
        | JointType::Target => {
            let at = point(of_a, "at")?;
            (
                at,
                fields.get("at_b").map_or(Ok(at), |_| point(of_b, "at_b"))?,
            )
        }
    };
    let axis = || match of_a.direction(fields.need("axis")?)? {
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
    let mut def = JointDef::new(match joint {
        JointType::Revolute => JointKind::Revolute,
        JointType::Prismatic => JointKind::Prismatic { axis: axis()? },
        JointType::Wheel => JointKind::Wheel { axis: axis()? },
        JointType::Distance => JointKind::Distance { length: length()? },
        JointType::Rope => JointKind::Rope { length: length()? },
        JointType::Weld => JointKind::Weld,
        JointType::Target => JointKind::Target {
            max: fields.need("max")?.not_negative()?,
        },
        JointType::Apart => JointKind::Apart,
    });
    (def.anchor_a, def.anchor_b) = (from, to);
    let default_spring = (joint == JointType::Wheel)
        .then_some(WHEEL_SPRING)
        .or(def.spring);
    def.spring =
        (fields.optional("spring", |item| spring(item, default_spring))?).or(default_spring);
    if let Some(target) = fields.get("spring").filter(|_| joint == JointType::Target) {
        target.record("Spring", &["hz", "damping"])?;
    }
    def.limits = fields.optional("limits", limits)?;
    def.motor = fields.optional("motor", motor)?;
    fields.update("collide", &mut def.collide, Item::flag)?;
    fields.update("break_force", &mut def.break_force, Item::not_negative)?;
    fields.update("break_torque", &mut def.break_torque, Item::not_negative)?;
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

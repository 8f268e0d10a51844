//! Reads the fields of one body.

use std::collections::hash_map;

use physlab_engine::{BodyDef, BodyError, BodyKind, Compound, Figure, Mass, Part, Rotation};

use super::compiler::Compiler;
use super::entries::SINGLE;
use super::names::Kind;
use super::placement::Placement;
use super::shapes;
use crate::program::Entry;
use crate::read::text::diagnostic::Checked;
use crate::read::text::values::{Fields, Item};
use crate::wire::Wire;

const FIELDS: &[&str] = &[
    "name",
    "kind",
    "shape",
    "shapes",
    "position",
    "angle",
    "rotation",
    "velocity",
    "spin",
    "density",
    "mass",
    "center",
    "inertia",
    "rounding",
    "friction",
    "restitution",
    "surface_speed",
    "rolling_resistance",
    "linear_damping",
    "angular_damping",
    "layer",
    "mask",
    "collision_group",
    "sensor",
    "fixed_rotation",
    "gravity_scale",
    "asleep",
    "enabled",
    "bullet",
    "extra_iterations",
];

impl<'a> Compiler<'a> {
    /// Also returns how the body is turned in its prefab.
    pub fn body(&mut self, item: Item<'a>, placement: Placement) -> Checked<(Entry, Rotation)> {
        let fields = item.record("Body", FIELDS)?;
        let figure = shapes::only_figure(fields)?;
        let mut body = BodyDef::without_shape();
        let angle = fields.optional("angle", Item::wide_float)?;
        let exact = shapes::exact_rotation(fields)?;
        let rotation = |placement: Placement| {
            exact.map_or_else(|| placement.rotation(angle), |exact| placement.turn(exact))
        };
        (body.position, body.rotation) = (placement.origin(), rotation(placement));
        fields.update("position", &mut body.position, |item| placement.point(item))?;
        fields.update("velocity", &mut body.velocity, |item| {
            placement.direction(item)
        })?;
        properties(fields, &mut body)?;
        if let Some(bullet) = fields
            .get("bullet")
            .filter(|_| body.bullet && !self.program.continuous)
        {
            body.bullet = false;
            self.warnings.add(bullet, |place| {
                format!("`bullet` on {place} does nothing under `continuous: false`")
            });
        }
        let compound = match figure {
            Some(Figure::Convex(shape)) if body.center.is_none() && body.inertia.is_none() => {
                body.shape = shape;
                check_plain(fields, &body)?;
                None
            }
            figure => Some(self.compound(fields, figure, &mut body)?),
        };
        let entry = Entry {
            group: self.names.define(fields.get("name"), Kind::Bodies)?,
            pattern: SINGLE,
            compound,
            body,
        };
        Ok((entry, rotation(Placement::default())))
    }

    /// Reads `shapes`, or makes one part of `only`, and returns the compound's place.
    fn compound(
        &mut self,
        fields: Fields<'a>,
        only: Option<Figure>,
        body: &mut BodyDef,
    ) -> Checked<u32> {
        let mut default = shapes::material_of(body);
        if let Mass::Density(density) = &mut body.mass {
            default.density = std::mem::replace(density, 1.0);
        }
        let (parts, items) = shapes::parts(fields, only, default)?;
        let chain = parts
            .iter()
            .position(|part| matches!(part.figure, Figure::Chain { .. }));
        if let Some(chain) = chain.filter(|_| body.kind == BodyKind::Dynamic) {
            let mistake = items[chain].mistake_in_whole("a chain cannot be on a dynamic body");
            return Err(mistake.hint("make the body `kind: Static`, or use an `Outline`"));
        }
        let place = self.compound_of(parts, &items)?;
        match self.program.compounds[place as usize].mass(body) {
            Ok(_) => Ok(place),
            Err(BodyError::NoMass) => Err((fields.owner)
                .mistake_in_whole("the shapes of this dynamic body give it no mass or no inertia")
                .hint("give it a `mass` and an `inertia`, or make it `kind: Static`")),
            Err(error) => Err(fields.owner.mistake_in_whole(invalid(error))),
        }
    }

    /// The place of the compound of these parts.
    pub fn compound_of(&mut self, parts: Vec<Part>, items: &[Item]) -> Checked<u32> {
        let compounds = &mut self.program.compounds;
        Ok(match self.compound_places.entry(parts.to_bytes()) {
            hash_map::Entry::Occupied(known) => *known.get(),
            hash_map::Entry::Vacant(new) => {
                let compound = Compound::new(parts);
                compounds.push(compound.map_err(|e| shapes::mistake(items[e.part], e.error))?);
                *new.insert(compounds.len() as u32 - 1)
            }
        })
    }
}

/// Reads what neither the body's shapes nor a `Place` bear on.
fn properties(fields: Fields, body: &mut BodyDef) -> Checked<()> {
    fields.update("kind", &mut body.kind, kind)?;
    fields.update("spin", &mut body.spin, Item::float)?;
    let mut own = shapes::material_of(body);
    shapes::material(fields, &mut own)?;
    (body.friction, body.restitution) = (own.friction, own.restitution);
    (body.surface_speed, body.rolling_resistance) = (own.surface_speed, own.rolling_resistance);
    (body.filter, body.sensor) = (own.filter, own.sensor);
    fields.update(
        "linear_damping",
        &mut body.linear_damping,
        Item::not_negative,
    )?;
    fields.update(
        "angular_damping",
        &mut body.angular_damping,
        Item::not_negative,
    )?;
    fields.update("collision_group", &mut body.collision_group, Item::signed)?;
    fields.update("fixed_rotation", &mut body.fixed_rotation, Item::flag)?;
    fields.update("gravity_scale", &mut body.gravity_scale, Item::float)?;
    fields.update("asleep", &mut body.asleep, Item::flag)?;
    fields.update("enabled", &mut body.enabled, Item::flag)?;
    fields.update("bullet", &mut body.bullet, Item::flag)?;
    fields.update("extra_iterations", &mut body.extra_iterations, |item| {
        item.byte(0)
    })?;
    mass(fields, body)
}

pub fn kind(item: Item) -> Checked<BodyKind> {
    let kinds = [BodyKind::Static, BodyKind::Kinematic, BodyKind::Dynamic];
    item.keyword("kind", &["Static", "Kinematic", "Dynamic"], &kinds)
}

/// Reads `density`, `mass`, `center` and `inertia`, which mean nothing unless the body is dynamic.
fn mass(fields: Fields, body: &mut BodyDef) -> Checked<()> {
    let (item, wrap): (_, fn(f32) -> Mass) = match (fields.get("density"), fields.get("mass")) {
        (density, None) => (density, Mass::Density),
        (None, mass) => (mass, Mass::Total),
        (Some(_), Some(mass)) => {
            return Err(
                mass.mistake_at(mass.node.key, "a body takes `density` or `mass`, not both")
            );
        }
    };
    let amount = item.map(Item::not_negative).transpose()?;
    let center = fields.optional("center", Item::vector)?;
    let inertia = fields.optional("inertia", Item::not_negative)?;
    if body.kind != BodyKind::Dynamic {
        // It is kept for a `Set` that makes the body dynamic.
        body.mass = amount
            .filter(|amount| amount.is_normal())
            .map_or(body.mass, wrap);
        return Ok(());
    }
    body.mass = amount.map_or(body.mass, wrap);
    (body.center, body.inertia) = (center, inertia);
    // The items of `shapes` may have densities of their own.
    let is_default = body.mass == Mass::Density(0.0) && fields.get("shapes").is_some();
    if let Some(item) = item.filter(|_| amount == Some(0.0) && !is_default) {
        let message = format!("a dynamic body has no mass when `{}` is 0", item.what);
        return Err(item
            .mistake(message)
            .hint("make it positive, or make the body `kind: Static`"));
    } else if inertia == Some(0.0) && !body.fixed_rotation {
        let hint = "for a body that cannot turn, use `fixed_rotation: true`";
        return Err(fields.need("inertia")?.must_be("positive").hint(hint));
    }
    Ok(())
}

fn check_plain(fields: Fields, body: &BodyDef) -> Checked<()> {
    let (shape, by_density) = (fields.need("shape")?, matches!(body.mass, Mass::Density(_)));
    if shape.name() == "Segment" && by_density && body.kind == BodyKind::Dynamic {
        let mistake = shape.mistake("a dynamic segment has no area, and so no mass");
        return Err(mistake.hint("give it a `mass`, or make it `kind: Static`"));
    }
    body.validate()
        .map_err(|error| fields.owner.mistake_in_whole(invalid(error)))
}

/// Every number was finite when it was read, so one that is not has overflowed since.
fn invalid(error: BodyError) -> String {
    match error {
        BodyError::NotFinite => {
            "the body's mass, inertia or position overflows a 32-bit float".into()
        }
        _ => format!("invalid body: {error}"),
    }
}

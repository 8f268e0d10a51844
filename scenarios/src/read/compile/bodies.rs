//! Reads the fields of one body.

use physlab_engine::{BodyDef, BodyKind, Mass, Rotation, ShapeError, Vec2};

use super::names::Names;
use super::patterns::SINGLE;
use crate::program::encode::KINDS;
use crate::program::{Entry, ShapeSpec};
use crate::read::text::diagnostic::{Checked, Mistake};
use crate::read::text::values::{Fields, Item};

const BODY_FIELDS: &[&str] = &[
    "name",
    "kind",
    "shape",
    "position",
    "angle",
    "velocity",
    "spin",
    "density",
    "mass",
    "friction",
    "restitution",
    "linear_damping",
    "angular_damping",
    "layer",
    "mask",
    "sensor",
    "extra_iterations",
];

pub fn body<'a>(item: Item<'a>, names: &mut Names<'a>) -> Checked<Entry> {
    let fields = item.record("Body", BODY_FIELDS)?;
    let shape = fields.need("shape")?;
    let spec = spec(shape)?;
    let invalid = |error| shape_mistake(shape, &spec, error);
    let mut body = BodyDef::new(spec.shape().map_err(invalid)?);
    fields.update("kind", &mut body.kind, |item| {
        item.keyword("kind", &["Static", "Kinematic", "Dynamic"], &KINDS)
    })?;
    fields.update("position", &mut body.position, Item::vector)?;
    fields.update("angle", &mut body.rotation, rotation)?;
    fields.update("velocity", &mut body.velocity, Item::vector)?;
    fields.update("spin", &mut body.spin, Item::float)?;
    fields.update("friction", &mut body.friction, Item::not_negative)?;
    fields.update("restitution", &mut body.restitution, Item::not_negative)?;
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
    fields.update("layer", &mut body.filter.layer, Item::bits)?;
    fields.update("mask", &mut body.filter.mask, Item::bits)?;
    fields.update("sensor", &mut body.sensor, Item::flag)?;
    fields.update("extra_iterations", &mut body.extra_iterations, |item| {
        item.byte(0)
    })?;
    if let Some(mass) = mass(fields, body.kind)? {
        body.mass = mass;
    }
    let weighs_nothing = matches!(
        (&spec, body.mass),
        (ShapeSpec::Segment(..), Mass::Density(_))
    );
    if weighs_nothing && body.kind == BodyKind::Dynamic {
        let mistake = shape.mistake("a dynamic segment has no area, and so no mass");
        return Err(mistake.hint("give it a `mass`, or make it `kind: Static`"));
    }
    let invalid = |error| Mistake::new(item.node.head(), format!("invalid body: {error}"));
    body.validate().map_err(invalid)?;
    Ok(Entry {
        group: names.define(fields.optional("name", Item::text)?.unwrap_or("")),
        pattern: SINGLE,
        spec,
        body,
    })
}

pub fn rotation(item: Item) -> Checked<Rotation> {
    item.float().map(Rotation::from_angle)
}

fn mass(fields: Fields, kind: BodyKind) -> Checked<Option<Mass>> {
    let (item, wrap): (_, fn(f32) -> Mass) = match (fields.get("density"), fields.get("mass")) {
        (None, None) => return Ok(None),
        (Some(density), None) => (density, Mass::Density),
        (None, Some(mass)) => (mass, Mass::Total),
        (Some(_), Some(mass)) => {
            return Err(Mistake::new(
                mass.node.key,
                "a body takes `density` or `mass`, not both",
            ));
        }
    };
    let amount = item.not_negative()?;
    match kind {
        BodyKind::Dynamic if amount > 0.0 => Ok(Some(wrap(amount))),
        BodyKind::Dynamic => Err(item
            .mistake(format!(
                "a dynamic body has no mass when `{}` is 0",
                item.what
            ))
            .hint("make it positive, or make the body `kind: Static`")),
        _ => Ok(None),
    }
}

fn spec(item: Item) -> Checked<ShapeSpec> {
    let names = ["Circle", "Box", "Segment", "Polygon"];
    Ok(match item.variant("shape", &names)? {
        "Circle" => ShapeSpec::Circle(item.fields(&["radius"])?.need("radius")?.positive()?),
        "Box" => {
            let fields = item.fields(&["width", "height"])?;
            let width = fields.need("width")?.positive()?;
            ShapeSpec::Box(Vec2::new(width, fields.need("height")?.positive()?))
        }
        "Segment" => {
            let fields = item.fields(&["from", "to"])?;
            ShapeSpec::Segment(fields.need("from")?.vector()?, fields.need("to")?.vector()?)
        }
        _ => {
            let points = item.inner("Polygon([(x, y), …])")?.list()?.into_iter();
            ShapeSpec::Polygon(points.map(Item::vector).collect::<Checked<_>>()?)
        }
    })
}

fn shape_mistake(item: Item, spec: &ShapeSpec, error: ShapeError) -> Mistake {
    match (spec, error) {
        (ShapeSpec::Polygon(points), ShapeError::VertexCount) => item.mistake(format!(
            "a polygon takes 3 to 8 points, and this one has {}",
            points.len()
        )),
        (ShapeSpec::Polygon(_), ShapeError::NoArea) => item
            .mistake("the polygon has no area")
            .hint("its points are collinear; for a line, use `Segment`"),
        (ShapeSpec::Polygon(_), ShapeError::NotConvex) => item
            .mistake("the polygon is not convex")
            .hint("list each corner once, in order round the edge, with no dents"),
        (ShapeSpec::Segment(from, to), _) if from == to => {
            item.mistake("the segment has no length")
        }
        _ => item.mistake(format!("invalid shape: {error}")),
    }
}

//! Reads shapes, and the parts of a compound body.

use physlab_engine::{BodyDef, Figure, Part, Pose, Rotation, Shape, ShapeError, Vec2};

use crate::read::text::diagnostic::{Checked, Mistake};
use crate::read::text::values::{Fields, Item};

const NAMES: &[&str] = &[
    "Circle", "Box", "Segment", "Polygon", "Capsule", "Chain", "Outline",
];
const PART_FIELDS: &[&str] = &[
    "shape",
    "position",
    "angle",
    "rotation",
    "rounding",
    "density",
    "friction",
    "restitution",
    "surface_speed",
    "rolling_resistance",
    "layer",
    "mask",
    "sensor",
];

/// Reads the `shape` and the `rounding` among these fields. A box or a polygon without a `rounding`
/// gets `inherited`.
pub fn figure(fields: Fields, inherited: f32) -> Checked<Figure> {
    let item = fields.need("shape")?;
    let name = item.variant("shape", NAMES)?;
    let rounding = match (name, fields.get("rounding")) {
        ("Box" | "Polygon", Some(rounding)) => rounding.not_negative()?,
        ("Box" | "Polygon", None) => inherited,
        (_, Some(rounding)) if rounding.not_negative()? > 0.0 => {
            let mistake = rounding.mistake("only a box or a polygon can be rounded");
            return Err(mistake.hint("a rounded segment is a `Capsule`"));
        }
        _ => 0.0,
    };
    let ends = |fields: Fields| Ok((fields.need("from")?.vector()?, fields.need("to")?.vector()?));
    let shape = match name {
        "Circle" => Shape::circle(item.fields(&["radius"])?.need("radius")?.positive()?),
        "Box" => {
            let fields = item.fields(&["width", "height"])?;
            let width = fields.need("width")?.positive()?;
            Shape::rectangle(width, fields.need("height")?.positive()?)
        }
        "Segment" => match ends(item.fields(&["from", "to"])?)? {
            (from, to) if from == to => return Err(item.mistake("the segment has no length")),
            (from, to) => Shape::segment(from, to),
        },
        "Capsule" => {
            let fields = item.fields(&["from", "to", "radius"])?;
            let (from, to): (Vec2, Vec2) = ends(fields)?;
            if from == to {
                return Err(item
                    .mistake("the capsule has no length")
                    .hint("use `Circle`"));
            }
            Shape::capsule(from, to, fields.need("radius")?.positive()?)
        }
        "Polygon" => match points(item.inner("Polygon([(x, y), …])")?)? {
            points if (3..=8).contains(&points.len()) => Shape::polygon(&points),
            points => {
                let count = points.len();
                let message = format!("a polygon takes 3 to 8 points, and this one has {count}");
                return Err(item
                    .mistake(message)
                    .hint("an `Outline` takes any number from 3"));
            }
        },
        "Outline" => return points(item.inner("Outline([(x, y), …])")?).map(Figure::Outline),
        _ => {
            let fields = item.fields(&["points", "closed", "two_sided"])?;
            return Ok(Figure::Chain {
                points: points(fields.need("points")?)?,
                closed: fields.optional("closed", Item::flag)?.unwrap_or(false),
                two_sided: fields.optional("two_sided", Item::flag)?.unwrap_or(false),
            });
        }
    };
    let rounded = shape.and_then(|shape| match rounding > 0.0 {
        true => shape.rounded(rounding),
        false => Ok(shape),
    });
    rounded
        .map(Figure::Convex)
        .map_err(|error| mistake(item, error))
}

fn points(list: Item) -> Checked<Vec<Vec2>> {
    let mut points = Vec::new();
    list.each(&mut |point| point.vector().map(|point| points.push(point)))?;
    Ok(points)
}

/// Reads an item of `shapes`. `body` has the body's own material, which is the default.
fn part<'a>(item: Item<'a>, body: &Part, rounding: f32) -> Checked<(Part, Item<'a>)> {
    if NAMES.contains(&item.name()) {
        let mistake =
            item.mistake_in_whole("an item of `shapes` is a shape with its place and material");
        return Err(mistake.hint(format!("write `(shape: {}(…))`", item.name())));
    }
    let fields = item.record("Shape", PART_FIELDS)?;
    let mut part = body.clone();
    (part.figure, part.pose) = (figure(fields, rounding)?, pose(fields)?);
    fields.update("density", &mut part.density, Item::not_negative)?;
    material(fields, &mut part)?;
    Ok((part, fields.need("shape")?))
}

/// Reads the fields that a body and a part of one have in common.
pub fn material(fields: Fields, part: &mut Part) -> Checked<()> {
    fields.update("friction", &mut part.friction, Item::not_negative)?;
    fields.update("restitution", &mut part.restitution, Item::not_negative)?;
    fields.update("surface_speed", &mut part.surface_speed, Item::float)?;
    fields.update(
        "rolling_resistance",
        &mut part.rolling_resistance,
        Item::not_negative,
    )?;
    fields.update("layer", &mut part.filter.layer, Item::bits)?;
    fields.update("mask", &mut part.filter.mask, Item::bits)?;
    fields.update("sensor", &mut part.sensor, Item::flag)
}

/// A part of no figure yet, with the material of a body.
pub fn material_of(body: &BodyDef) -> Part {
    let mut part = Part::new(Figure::Outline(Vec::new()));
    (part.friction, part.restitution) = (body.friction, body.restitution);
    (part.surface_speed, part.rolling_resistance) = (body.surface_speed, body.rolling_resistance);
    (part.filter, part.sensor) = (body.filter, body.sensor);
    part
}

/// Reads `shape`, or gives `None` if there are `shapes` in its place.
pub fn only_figure(fields: Fields) -> Checked<Option<Figure>> {
    match (fields.get("shape"), fields.get("shapes")) {
        (Some(_), Some(shapes)) => Err(fields.owner.mistake_at(
            shapes.node.key,
            "a body takes `shape` or `shapes`, not both",
        )),
        (None, Some(_)) => Ok(None),
        _ => figure(fields, 0.0).map(Some),
    }
}

/// Reads `shapes`, or makes one part of `only`. Each part comes with the item of its shape.
pub fn parts<'a>(
    fields: Fields<'a>,
    only: Option<Figure>,
    mut default: Part,
) -> Checked<(Vec<Part>, Vec<Item<'a>>)> {
    if let Some(figure) = only {
        default.figure = figure;
        return Ok((vec![default], vec![fields.need("shape")?]));
    }
    let rounding = fields
        .optional("rounding", Item::not_negative)?
        .unwrap_or(0.0);
    let items = fields.list("shapes")?.into_iter();
    items.map(|item| part(item, &default, rounding)).collect()
}

/// Reads `position`, and `angle` or `rotation`.
pub fn pose(fields: Fields) -> Checked<Pose> {
    Ok(Pose {
        position: fields
            .optional("position", Item::vector)?
            .unwrap_or_default(),
        rotation: match exact_rotation(fields)? {
            Some(exact) => exact,
            None => fields.optional("angle", rotation)?.unwrap_or_default(),
        },
    })
}

/// Reads `rotation`, which stands in place of `angle`.
pub fn exact_rotation(fields: Fields) -> Checked<Option<Rotation>> {
    match (fields.get("angle"), fields.get("rotation")) {
        (Some(_), Some(item)) => {
            Err(item.mistake_at(item.node.key, "give `angle` or `rotation`, not both"))
        }
        (_, item) => item.map(cosine_and_sine).transpose(),
    }
}

/// It keeps every bit, so it is checked as the engine checks it, and not scaled.
pub fn cosine_and_sine(item: Item) -> Checked<Rotation> {
    let [cos, sin] = item.pair("(cosine, sine)")?.map(|number| number as f32);
    match (cos * cos + sin * sin - 1.0).abs() < 1e-3 {
        true => Ok(Rotation { cos, sin }),
        false => Err(item.must_be("a cosine and a sine, whose squares add up to 1")),
    }
}

pub fn rotation(item: Item) -> Checked<Rotation> {
    item.float().map(Rotation::from_angle)
}

/// Says why the engine refuses the shape that `item` writes.
pub fn mistake(item: Item, error: ShapeError) -> Mistake {
    match (item.name(), error) {
        ("Polygon" | "Outline", ShapeError::NoArea) => item
            .mistake(format!("the {} has no area", item.name().to_lowercase()))
            .hint("its points are collinear; for a line, use `Segment`"),
        ("Polygon", ShapeError::NotConvex) => item
            .mistake("the polygon is not convex")
            .hint("list each corner once, in order round the edge; for dents, use `Outline`"),
        // Every number was finite when it was read.
        (_, ShapeError::NotFinite) => item
            .mistake("the shape is too large: its area or its inertia overflows a 32-bit float")
            .hint("sizes are in metres"),
        (
            "Circle" | "Box" | "Segment" | "Capsule",
            ShapeError::NotPositive | ShapeError::NoArea | ShapeError::NotConvex,
        ) => item
            .mistake("the shape is too small for a 32-bit float")
            .hint("sizes are in metres"),
        _ => item.mistake(format!("invalid shape: {error}")),
    }
}

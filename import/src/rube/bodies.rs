//! Bodies, with their fixtures and their mass.

use glam::{DVec2, dvec2};
use physlab_scenarios::engine::{BodyKind, Filter, Mass};

use super::filters::Filters;
use super::json;
use crate::error::Problem;
use crate::geometry::{self, as_written, measure};
use crate::level::{Body, Material, Part};
use crate::limits::{self, Tally};
use crate::losses::{CUSTOM_PROPERTIES, Losses};
use crate::shapes::{self, Shape};

/// A saved mass within this share of the computed one was computed too, and is not written.
const SAME_MASS: f64 = 1e-3;

pub fn convert(
    saved: &json::Body,
    world_sleeps: bool,
    filters: &Filters,
    points: &mut Tally,
    losses: &mut Losses,
) -> Result<Body, Problem> {
    let kind = match saved.kind.0 {
        0 => BodyKind::Static,
        1 => BodyKind::Kinematic,
        2 => BodyKind::Dynamic,
        other => {
            return Err(Problem::Malformed(format!(
                "has the type {other}, which is not 0, 1 or 2"
            )));
        }
    };
    let name = if saved.name.is_empty() {
        "body"
    } else {
        &saved.name
    };
    let mut body = Body::new(name, kind, losses);
    body.position = saved.position.point();
    body.def.enabled = saved.active != Some(false);
    body.angle = saved.angle.wide();
    let fixtures = saved.fixture.as_deref().unwrap_or_default();
    for fixture in fixtures {
        for part in parts(fixture, filters, kind == BodyKind::Dynamic, losses)? {
            points.add(part.shape.point_count())?;
            body.parts.push(part);
        }
    }
    body.def.collision_group = filters.collision_group(fixtures, losses);
    losses.dropped(saved.custom_properties.len(), CUSTOM_PROPERTIES);
    if kind != BodyKind::Static {
        body.def.velocity = as_written(saved.linear_velocity.point());
        body.def.spin = measure(saved.angular_velocity.wide());
    }
    if kind == BodyKind::Dynamic {
        body.def.linear_damping = saved.linear_damping.0;
        body.def.angular_damping = saved.angular_damping.0;
        body.def.gravity_scale = saved.gravity_scale.map_or(1.0, |scale| scale.0);
        body.def.fixed_rotation = saved.fixed_rotation;
        body.def.bullet = saved.bullet;
        let restless = saved.allow_sleep == Some(false);
        body.def.asleep = world_sleeps && !saved.awake && !restless;
        losses.approximated(
            usize::from(world_sleeps && restless),
            "bodies that never sleep, by ones that may",
        );
        weigh(&mut body, saved, losses);
    }
    Ok(body)
}

fn parts(
    fixture: &json::Fixture,
    filters: &Filters,
    dynamic: bool,
    losses: &mut Losses,
) -> Result<Vec<Part>, Problem> {
    let mut position = DVec2::ZERO;
    let shapes = if let Some(circle) = &fixture.circle {
        position = circle.center.point();
        Vec::from_iter(shapes::sized(
            Shape::Circle {
                radius: circle.radius.wide(),
            },
            losses,
        ))
    } else if let Some(edge) = &fixture.edge {
        shapes::line(
            &[edge.vertex1.point(), edge.vertex2.point()],
            false,
            dynamic,
            losses,
        )
    } else if let Some(path) = fixture.closed_chain.as_ref().or(fixture.chain.as_ref()) {
        shapes::line(
            &vertices(path)?,
            fixture.closed_chain.is_some(),
            dynamic,
            losses,
        )
    } else if let Some(path) = &fixture.polygon {
        // Box2D takes the hull of whatever points it is given.
        let hull = geometry::hull(&vertices(path)?);
        limits::check(hull.len(), &limits::SHAPE_POINTS)?;
        shapes::polygon(&hull, dynamic, losses)
    } else {
        losses.dropped(1, "fixtures without a shape");
        Vec::new()
    };
    losses.dropped(fixture.custom_properties.len(), CUSTOM_PROPERTIES);
    let material = Material {
        density: fixture.density.0,
        friction: fixture.friction.0,
        restitution: fixture.restitution.0,
        filter: Filter {
            layer: filters.layer(fixture),
            mask: filters.mask(fixture),
        },
        sensor: fixture.sensor,
    };
    let mut parts: Vec<Part> = (shapes.into_iter())
        .map(|shape| Part::new(shape, position, material))
        .collect();
    if let Some(first) = parts.first_mut() {
        first.name.clone_from(&fixture.name);
    }
    Ok(parts)
}

fn vertices(path: &json::Path) -> Result<Vec<DVec2>, Problem> {
    let json::Vertices { x, y } = &path.vertices;
    if x.len() != y.len() {
        let (x, y) = (x.len(), y.len());
        return Err(Problem::Malformed(format!(
            "has a fixture with {x} values of x and {y} of y"
        )));
    }
    Ok(x.iter()
        .zip(y)
        .map(|(x, y)| dvec2(x.wide(), y.wide()))
        .collect())
}

/// A mass, its centre, and its inertia about the body's origin, as Box2D 2 keeps them.
#[derive(Clone, Copy, Default)]
struct MassData {
    mass: f64,
    center: DVec2,
    inertia: f64,
}

impl MassData {
    fn of(parts: &[Part]) -> Self {
        let mut sum = Self::default();
        for part in parts {
            // A polygon of many points weighs what the triangles of its fan do.
            let pieces = match &part.shape {
                Shape::Outline(points) => (points[1..].windows(2))
                    .map(|pair| Shape::Polygon(vec![points[0], pair[0], pair[1]]))
                    .collect(),
                shape => vec![shape.clone()],
            };
            for shape in pieces.iter().filter_map(Shape::convex) {
                let mass = f64::from(part.material.density) * f64::from(shape.area());
                let center =
                    part.position + dvec2(shape.centroid().x.into(), shape.centroid().y.into());
                sum.mass += mass;
                sum.center += center * mass;
                sum.inertia += mass * (f64::from(shape.inertia_per_mass()) + center.dot(center));
            }
        }
        if sum.mass > 0.0 {
            sum.center *= 1.0 / sum.mass;
        }
        sum
    }

    fn central_inertia(&self) -> f64 {
        self.inertia - self.mass * self.center.dot(self.center)
    }

    /// Whether `other` differs by no more than rounding. Its inertia is not compared unless it `turns`.
    fn matches(&self, other: &Self, turns: bool) -> bool {
        let near = |a: f64, b: f64| (a - b).abs() <= SAME_MASS * a;
        let radius = (self.central_inertia() / self.mass).sqrt();
        near(self.mass, other.mass)
            && (self.center - other.center).length() <= SAME_MASS * radius
            && (!turns || near(self.central_inertia(), other.central_inertia()))
    }
}

/// Gives the body the mass that Box2D 2 would, and says it only where the shapes do not.
fn weigh(body: &mut Body, saved: &json::Body, losses: &mut Losses) {
    let computed = MassData::of(&body.parts);
    // b2dJson always sets the saved mass, and reads one that is missing as zero.
    losses.dropped(
        usize::from(saved.mass.is_none() && computed.mass > 0.0),
        "densities of bodies without `massData-mass`, which weigh 1 kg as in b2dJson",
    );
    let mut wanted = MassData {
        mass: saved.mass.unwrap_or_default().wide(),
        center: saved.center.point(),
        inertia: saved.inertia.wide(),
    };
    if wanted.mass <= 0.0 {
        wanted.mass = 1.0;
    }
    // Nothing can turn a body without inertia.
    body.def.fixed_rotation |= wanted.inertia <= 0.0;
    if computed.mass > 0.0 && computed.matches(&wanted, !body.def.fixed_rotation) {
        return;
    }
    let mut inertia = wanted.central_inertia();
    if inertia <= 0.0 {
        // Any value will do for a body that does not turn.
        inertia = wanted.mass;
        losses.approximated(
            usize::from(!body.def.fixed_rotation),
            "bodies whose inertia is impossible for their centre of mass, by a ring's of radius 1 m",
        );
    }
    body.def.mass = Mass::Total(wanted.mass as f32);
    body.def.center = Some(as_written(wanted.center));
    body.def.inertia = Some(inertia as f32);
}

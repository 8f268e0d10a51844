//! Gathers a map's bodies into a level.

use glam::{DAffine2, DVec2, dvec2};
use physlab_scenarios::engine::{BodyDef, BodyKind, Mass};

use super::model::Map;
use crate::error::Problem;
use crate::geometry::{self, as_written};
use crate::level::{Body, Level, Material, Part};
use crate::limits::{self, Tally};

pub struct Builder {
    /// From the picture's pixels to metres.
    pub to_world: DAffine2,
    pub level: Level,
    pub tile_shapes: Tally,
    points: Tally,
}

impl Builder {
    pub fn new(map: &Map, pixels_per_metre: f64) -> Self {
        let scale = 1.0 / pixels_per_metre;
        Self {
            to_world: DAffine2::from_scale(dvec2(scale, -scale))
                * DAffine2::from_translation(dvec2(0.0, -map.height)),
            level: Level {
                tile: Some(map.grid.size.min_element() * scale),
                ..Level::default()
            },
            tile_shapes: Tally::new(limits::TILE_SHAPES),
            points: Tally::new(limits::POINTS),
        }
    }

    /// Adds a body of `parts`, which are placed in the world. Without any it adds nothing.
    pub fn add(&mut self, name: &str, def: &BodyDef, mut parts: Vec<Part>) -> Result<(), Problem> {
        let Some([low, high]) = geometry::bounds(parts.iter().map(|part| part.position)) else {
            return Ok(());
        };
        let losses = &mut self.level.losses;
        let mut body = Body {
            def: *def,
            position: (low + high) * 0.5,
            ..Body::new(
                if name.is_empty() { "level" } else { name },
                def.kind,
                losses,
            )
        };
        for part in &mut parts {
            self.points.add(part.shape.point_count())?;
            part.position -= body.position;
        }
        if let [part] = &mut parts[..] {
            body.angle = std::mem::take(&mut part.angle);
            part.position = DVec2::ZERO;
        }
        let weighs = |part: &Part| part.shape.has_area() && part.material.density > 0.0;
        if body.def.kind != BodyKind::Dynamic {
            body.def.mass = Mass::Density(Material::default().density);
        } else if matches!(body.def.mass, Mass::Density(_)) && !parts.iter().any(weighs) {
            losses.approximated(1, "dynamic bodies of no mass, by ones of 1 kg");
            body.def.mass = Mass::Total(1.0);
        }
        // Lines give a body no centre and no inertia, so it gets those of a rod that spans them.
        if let Mass::Total(mass) = body.def.mass
            && parts.len() > 1
            && !parts.iter().any(|part| part.shape.has_area())
        {
            let points = |part: &Part| {
                let position = part.position;
                part.shape
                    .boundary()
                    .0
                    .into_iter()
                    .map(move |point| position + point)
            };
            let [low, high] = geometry::bounds(parts.iter().flat_map(points)).unwrap_or_default();
            body.def.center = Some(as_written(low.midpoint(high)));
            body.def.inertia = Some((f64::from(mass) * low.distance_squared(high) / 12.0) as f32);
        }
        // An engine without continuous collision would ignore a bullet.
        if body.def.bullet {
            self.level.continuous = Some(true);
        }
        body.parts = parts;
        self.level.bodies.push(body);
        Ok(())
    }
}

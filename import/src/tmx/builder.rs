//! Gathers a map's bodies into a level.

use physlab_scenarios::engine::BodyKind;

use super::grid::Grid;
use super::properties::Traits;
use crate::Problem;
use crate::geometry::{self, Affine, ZERO};
use crate::level::{Body, Level, Part, group_name};
use crate::limits::{self, Tally};

pub struct Builder<'a> {
    pub grid: Grid<'a>,
    /// From the picture's pixels to metres.
    pub to_world: Affine,
    pub level: Level,
    pub tile_shapes: Tally,
    points: Tally,
}

impl<'a> Builder<'a> {
    pub fn new(grid: Grid<'a>, pixels_per_metre: f64) -> Self {
        let scale = 1.0 / pixels_per_metre;
        Self {
            to_world: Affine::scale(scale, -scale)
                * Affine::shift(geometry::point(0.0, -grid.height())),
            level: Level {
                unit: grid.size.x.min(grid.size.y) * scale,
                ..Level::default()
            },
            grid,
            tile_shapes: Tally::new(limits::TILE_SHAPES),
            points: Tally::new(limits::POINTS),
        }
    }

    /// Adds a body of `parts`, which are placed in the world. Without any it adds nothing.
    pub fn add(
        &mut self,
        name: &str,
        traits: &Traits,
        mut parts: Vec<Part>,
    ) -> Result<(), Problem> {
        let Some([low, high]) = geometry::bounds(parts.iter().map(|part| part.position)) else {
            return Ok(());
        };
        let losses = &mut self.level.losses;
        let mut body = Body {
            name: group_name(if name.is_empty() { "level" } else { name }, losses),
            position: (low + high) * 0.5,
            ..traits.body.clone()
        };
        for part in &mut parts {
            self.points.add(part.shape.point_count())?;
            part.position = part.position - body.position;
        }
        if let [part] = &mut parts[..] {
            body.angle = std::mem::take(&mut part.angle);
            part.position = ZERO;
        }
        let weighs = |part: &Part| part.shape.has_area() && part.material.density > 0.0;
        if body.kind != BodyKind::Dynamic {
            body.mass = None;
        } else if body.mass.is_none() && !parts.iter().any(weighs) {
            losses.approximated(1, "dynamic bodies of no mass, by ones of 1 kg");
            body.mass = Some(1.0);
        }
        // Lines give a body no centre and no inertia, so it gets those of a rod that spans them.
        if let Some(mass) = body
            .mass
            .filter(|_| parts.len() > 1 && !parts.iter().any(|part| part.shape.has_area()))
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
            body.center = Some((low + high) * 0.5);
            body.inertia = Some(mass * (high - low).dot(high - low) / 12.0);
        }
        // A bullet is swept only in a world with continuous collision.
        self.level.continuous |= body.bullet;
        body.parts = parts;
        self.level.bodies.push(body);
        Ok(())
    }
}

//! Joins the upright boxes and the one-way platforms of neighbouring tiles, which keeps a scenario
//! short and its shape the same.

use std::collections::HashMap;

use glam::{DVec2, dvec2};

use crate::level::{Material, Part};
use crate::shapes::Shape;

/// Edges are compared as whole numbers of this length, in metres.
const GRAIN: f64 = 1e-6;

#[derive(Default)]
pub struct Merger {
    /// What boxes must share to be joined: a material and a collision group.
    kinds: Vec<(Material, i32)>,
    kind_of: HashMap<[u32; 6], usize>,
    boxes: Vec<Span>,
    /// Each with its kind, and its points in the world.
    platforms: Vec<(usize, Vec<DVec2>)>,
}

#[derive(Clone, Copy)]
struct Span {
    kind: usize,
    low: [i64; 2],
    high: [i64; 2],
}

impl Merger {
    /// Takes the part if it can be joined. Sensors stay apart, since each reports for itself.
    pub fn offer(&mut self, part: &Part, group: i32) -> bool {
        if part.angle != 0.0 || part.material.sensor {
            return false;
        }
        let kind = self.kind(part.material, group);
        match &part.shape {
            Shape::Box { size } => {
                let [low, high] = [-0.5, 0.5].map(|side| grains(part.position + size * side));
                self.boxes.push(Span { kind, low, high });
            }
            Shape::OneWay(points) => {
                let points = points.iter().map(|point| part.position + point);
                self.platforms.push((kind, points.collect()));
            }
            _ => return false,
        }
        true
    }

    fn kind(&mut self, material: Material, group: i32) -> usize {
        let Material {
            density,
            friction,
            restitution,
            filter,
            sensor: _,
        } = material;
        let [density, friction, restitution] = [density, friction, restitution].map(f32::to_bits);
        let key = [
            density,
            friction,
            restitution,
            filter.layer,
            filter.mask,
            group as u32,
        ];
        *self.kind_of.entry(key).or_insert_with(|| {
            self.kinds.push((material, group));
            self.kinds.len() - 1
        })
    }

    /// The joined parts, each with its collision group.
    pub fn finish(mut self) -> impl Iterator<Item = (Part, i32)> {
        let (blocks, platforms) = (self.blocks(), self.platforms());
        (blocks.into_iter().chain(platforms)).map(move |(kind, shape, position)| {
            let (material, group) = self.kinds[kind];
            (Part::new(shape, position, material), group)
        })
    }

    /// Joins each platform to the one that ends where it starts.
    fn platforms(&mut self) -> Vec<(usize, Shape, DVec2)> {
        self.platforms.sort_by_key(|(_, points)| grains(points[0]));
        let mut lines: Vec<(usize, Vec<DVec2>)> = Vec::new();
        let mut ends = HashMap::new();
        for (kind, points) in self.platforms.drain(..) {
            let index = ends.remove(&(kind, grains(points[0]))).unwrap_or_else(|| {
                lines.push((kind, vec![points[0]]));
                lines.len() - 1
            });
            let line = &mut lines[index].1;
            for &next in &points[1..] {
                if matches!(line[..], [.., a, b] if (b - a).angle_to(next - b).abs() < GRAIN) {
                    line.pop();
                }
                line.push(next);
            }
            ends.insert((kind, grains(line[line.len() - 1])), index);
        }
        let placed = |(kind, line): (usize, Vec<DVec2>)| {
            let points = line.iter().map(|point| point - line[0]).collect();
            (kind, Shape::OneWay(points), line[0])
        };
        lines.into_iter().map(placed).collect()
    }

    /// Joins boxes into rows, and then equal rows into blocks.
    fn blocks(&mut self) -> Vec<(usize, Shape, DVec2)> {
        for (along, across) in [(0, 1), (1, 0)] {
            let lane = |span: &Span| (span.kind, span.low[across], span.high[across]);
            self.boxes
                .sort_unstable_by_key(|span| (lane(span), span.low[along]));
            self.boxes.dedup_by(|next, kept| {
                // Rounding may have put two edges that meet a grain apart.
                let joins = lane(next) == lane(kept)
                    && next.low[along] <= kept.high[along].saturating_add(1);
                if joins {
                    kept.high[along] = kept.high[along].max(next.high[along]);
                }
                joins
            });
        }
        let block = |span: &Span| {
            let [low, high] = [span.low, span.high].map(|[x, y]| dvec2(x as f64, y as f64) * GRAIN);
            (
                span.kind,
                Shape::Box { size: high - low },
                (low + high) * 0.5,
            )
        };
        self.boxes.iter().map(block).collect()
    }
}

fn grains(point: DVec2) -> [i64; 2] {
    point
        .to_array()
        .map(|metres| (metres / GRAIN).round() as i64)
}

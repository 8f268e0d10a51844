//! Joins the upright boxes of neighbouring tiles, which keeps a scenario short and its shape the same.

use std::collections::HashMap;

use glam::dvec2;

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
}

#[derive(Clone, Copy)]
struct Span {
    kind: usize,
    low: [i64; 2],
    high: [i64; 2],
}

impl Merger {
    /// Takes the part if it is an upright box. Sensors stay apart, since each reports for itself.
    pub fn offer(&mut self, part: &Part, group: i32) -> bool {
        let Material {
            density,
            friction,
            restitution,
            filter,
            sensor,
        } = part.material;
        let size = match part.shape {
            Shape::Box { size } if part.angle == 0.0 && !sensor => size,
            _ => return false,
        };
        let [density, friction, restitution] = [density, friction, restitution].map(f32::to_bits);
        let key = [
            density,
            friction,
            restitution,
            filter.layer,
            filter.mask,
            group as u32,
        ];
        let kind = *self.kind_of.entry(key).or_insert_with(|| {
            self.kinds.push((part.material, group));
            self.kinds.len() - 1
        });
        let [low, high] = [-0.5, 0.5].map(|side| {
            let corner = part.position + size * side;
            [corner.x, corner.y].map(|metres| (metres / GRAIN).round() as i64)
        });
        self.boxes.push(Span { kind, low, high });
        true
    }

    /// Joins boxes into rows, and then equal rows into blocks.
    pub fn finish(mut self) -> impl Iterator<Item = (Part, i32)> {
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
        self.boxes.into_iter().map(move |span| {
            let [low, high] = [span.low, span.high].map(|[x, y]| dvec2(x as f64, y as f64) * GRAIN);
            let (material, group) = self.kinds[span.kind];
            (
                Part::new(
                    Shape::Box { size: high - low },
                    (low + high) * 0.5,
                    material,
                ),
                group,
            )
        })
    }
}

//! Stops a scene that piles so many bodies on one spot that a peer would take all the memory.
//!
//! Neither peer has a limit on contacts, and neither can be interrupted within a step.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;

use physlab_scenarios::engine::{BodyDef, BodyKind, Rotation, Shape, Vec2};
use physlab_scenarios::{Change, EngineError};

/// These make five million pairs, and a peer keeps some hundreds of bytes for each.
const MOST_AT_ONE_POINT: usize = 3200;

/// The moving bodies that were placed since the last step.
#[derive(Default)]
pub(crate) struct CrowdingCheck {
    places: Vec<Vec2>,
    /// The width of the smallest body so far: bodies in one cell this wide all but overlap.
    cell: Option<f32>,
}

impl CrowdingCheck {
    /// `shape` is the body's, or the first of its several.
    pub fn inserted(&mut self, body: &BodyDef, shape: &Shape) {
        if body.kind != BodyKind::Static {
            let (min, max) = shape.bounds(Rotation::IDENTITY);
            let width = (max.x - min.x).max(max.y - min.y);
            self.cell = Some(self.cell.map_or(width, |cell| cell.min(width)));
            self.places.push(body.position);
        }
    }

    pub fn changed(&mut self, change: Change) {
        if let Change::Pose { position, .. } = change {
            self.places.extend(position);
        }
    }

    /// Call it before a step. It keeps no large buffer, which would count as the peer's memory.
    pub fn check(&mut self) -> Result<(), EngineError> {
        if self.places.len() <= MOST_AT_ONE_POINT {
            self.places.clear();
            return Ok(());
        }
        let places = core::mem::take(&mut self.places);
        let Some(cell) = self.cell else { return Ok(()) };
        let mut cells = BTreeMap::new();
        let mut pairs = 0;
        for place in places {
            // A chip has no `floor`.
            let key = [place.x, place.y].map(|along| (along < 0.0, (along / cell) as i128));
            let neighbours = cells.entry(key).or_insert(0u64);
            pairs += *neighbours;
            *neighbours += 1;
        }
        if pairs > (MOST_AT_ONE_POINT as u64).pow(2) / 2 {
            Err(EngineError::TooCrowded)
        } else {
            Ok(())
        }
    }
}

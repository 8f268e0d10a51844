//! The most that a level may have. `docs/limits.md` states them.

use crate::error::Problem;

pub struct Limit {
    pub most: usize,
    pub what: &'static str,
}

const fn limit(most: usize, what: &'static str) -> Limit {
    Limit { most, what }
}

/// Of a level with the files that it needs. A template or a class counts each time that it is used.
pub const BYTES: Limit = limit(64 << 20, "bytes, with its tilesets and templates");
pub const ELEMENTS: Limit = limit(1 << 21, "XML elements or JSON objects in one file");
pub const NESTING: Limit = limit(64, "levels of nesting");
/// A map may use a template, whose tileset uses a template, and so on, or in a circle.
pub const OPEN_FILES: Limit = limit(8, "tilesets and templates that use each other in a chain");
pub const CELLS: Limit = limit(1 << 24, "cells in its tile layers");
pub const TILES: Limit = limit(1 << 18, "tiles in its tilesets");
pub const TILESETS: Limit = limit(256, "tilesets");
/// Before neighbours are merged.
pub const TILE_SHAPES: Limit = limit(1 << 22, "shapes on placed tiles");
pub const SHAPE_POINTS: Limit = limit(4096, "points in one polygon");
/// A shape without points counts as one.
pub const POINTS: Limit = limit(1 << 20, "points in all its shapes");
pub const SCENARIO_BYTES: Limit = limit(
    physlab_scenarios::limits::FILE_BYTES,
    "bytes in the scenario that it would make",
);

pub fn check(count: usize, limit: &Limit) -> Result<(), Problem> {
    if count > limit.most {
        return Err(Problem::OverLimit {
            what: limit.what,
            most: limit.most,
        });
    }
    Ok(())
}

/// A running count that is held to a limit.
pub struct Tally {
    count: usize,
    limit: Limit,
}

impl Tally {
    pub fn new(limit: Limit) -> Self {
        Self { count: 0, limit }
    }

    pub fn add(&mut self, count: usize) -> Result<(), Problem> {
        self.count = self.count.saturating_add(count);
        check(self.count, &self.limit)
    }
}

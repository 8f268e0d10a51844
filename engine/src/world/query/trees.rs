//! Which moving bodies lie in a query's way.
//!
//! The broad phase keeps trees of the static shapes and of the sleepers, but nothing of the awake
//! bodies that is current between steps. A few queries look at each of those, and for many it pays to
//! build a tree. Either way a body is visited just if the sweep enters its own box, so no result depends on the way.

use crate::base::error::OutOfMemory;
use crate::base::math::Aabb;
use crate::bodies::{Bodies, Place, bounds_of, number};
use crate::geometry::cast::{Sweep, Visit};
use crate::world::World;
use crate::world::index::HAS_INDEX;

/// Building a tree costs about as much as looking at each of its boxes this many times.
const SCANS_IN_A_BUILD: usize = 32;

impl World {
    /// Says that `count` queries follow. It changes no result.
    ///
    /// Without it each query looks at the box of every awake body. Once enough queries have been
    /// announced since the bodies last moved, this builds an index, and they take logarithmic time.
    /// In a fixed world only the first call allocates. On a microcontroller it does nothing.
    #[cfg(feature = "queries")]
    pub fn expect_queries(&mut self, count: usize) {
        // Queries are right without an index, so a lack of memory is no error.
        let _ = self.prepare_index(count);
        self.tidy_ground();
    }

    pub(in crate::world) fn prepare_index(&mut self, count: usize) -> Result<(), OutOfMemory> {
        if !HAS_INDEX {
            return Ok(());
        }
        let (has_moved, is_on) = (self.has_moved(), self.finder.is_on());
        let (bodies, index) = (&self.bodies, &mut self.index);
        if has_moved {
            (index.is_built, index.queries, index.steps) = (false, 0, self.steps);
            self.finder.moved = false;
        }
        if self.settings.limits().is_some() {
            index.tree.reserve_total(bodies.moving.capacity)?;
        }
        index.queries = index.queries.saturating_add(count);
        if !index.is_built && index.queries >= SCANS_IN_A_BUILD {
            index.tree.reserve_total(if is_on {
                bodies.moving.awake
            } else {
                bodies.moving.len
            })?;
            index.tree.fill(|add| each_box(bodies, is_on, add));
            index.is_built = true;
        }
        Ok(())
    }

    fn has_moved(&self) -> bool {
        self.finder.moved || self.index.steps != self.steps
    }

    /// Visits the awake bodies, by slot. Returns the limit that the last visit left.
    pub(in crate::world) fn sweep_awake(&self, sweep: &Sweep, mut limit: f32, visit: Visit) -> f32 {
        if HAS_INDEX && self.index.is_built && !self.has_moved() {
            return self.index.tree.sweep(sweep, limit, visit);
        }
        each_box(&self.bodies, self.finder.is_on(), |slot, bounds| {
            if let Some(enters) = sweep.enters(bounds, limit) {
                limit = visit(slot, enters);
            }
        });
        limit
    }

    /// The same for the sleepers.
    pub(in crate::world) fn sweep_sleepers(
        &self,
        sweep: &Sweep,
        mut limit: f32,
        visit: Visit,
    ) -> f32 {
        let bodies = &self.bodies;
        if !bodies.has_sleepers() {
            return limit;
        }
        // That tree's boxes are padded, and it may hold awake bodies too.
        (self.finder.moving_tree()).sweep(sweep, limit, &mut |slot, _| {
            let place = bodies.slots.place(slot);
            if !bodies.is_awake(place)
                && let Some(enters) = sweep.enters(bodies.bounds(place), limit)
            {
                limit = visit(slot, enters);
            }
            limit
        })
    }
}

/// Visits the slots and boxes of the awake bodies. Without a broad phase a step keeps no boxes, and the
/// sleepers, which are in no tree then, count as awake.
#[inline]
fn each_box(bodies: &Bodies, is_on: bool, mut visit: impl FnMut(u32, &Aabb)) {
    let columns = bodies.moving_columns();
    if is_on {
        let awake = columns
            .tags
            .iter()
            .zip(&columns.bounds[..bodies.moving.awake]);
        return awake.for_each(|(tag, bounds)| visit(tag.slot, bounds));
    }
    for row in 0..bodies.moving.len {
        let extent = core::array::from_fn(|at| bodies.moving.numbers[number::EXTENT + at][row]);
        let bounds = bounds_of(
            bodies.pose(Place::moving(row)).quad(),
            extent,
            0.5 * bodies.margin,
        );
        visit(columns.tags[row].slot, &Aabb::from_quad(bounds));
    }
}

//! Which shapes lie in a query's way.
//!
//! The broad phase keeps trees of the static shapes and of the sleepers, but nothing of the awake
//! bodies that is current between steps. A few queries look at each of those. For many queries it
//! pays to build a wide tree of them, and in time one of the static shapes too. Either way a shape is
//! visited just if the sweep enters its own box, so no result depends on the way.

use crate::base::error::OutOfMemory;
use crate::base::math::Aabb;
use crate::base::memory::Pool;
use crate::bodies::{Bodies, Place, bounds_of, number};
use crate::geometry::cast::{Names, Sweep, Visit, WideTree};
use crate::world::World;
use crate::world::index::{HAS_WIDE_TREES, Indexed, Set};
use crate::world::target::Target;

/// Building a tree costs about as much as looking at each of its boxes this many times.
const SCANS_IN_A_BUILD: usize = 32;
/// A query saves about as much over the broad phase's tree as it costs to sort in this many boxes.
const BOXES_IN_A_DESCENT: usize = 4;

impl World {
    /// Says that `count` queries follow. It changes no result.
    ///
    /// Without it each query looks at the box of every awake body. Once enough queries have been
    /// announced since the bodies last moved, this builds an index, and they take logarithmic time.
    /// In a fixed world only the first call allocates. On a microcontroller it does nothing.
    #[cfg(feature = "queries")]
    pub fn expect_queries(&mut self, count: usize) {
        for set in [Set::Awake, Set::Static] {
            // Queries are right without an index, so a lack of memory is no error.
            let _ = self.prepare_index(set, count);
        }
        let _ = self.prepare_targets();
    }

    fn prepare_targets(&mut self) -> Result<(), OutOfMemory> {
        let (bodies, is_on) = (&self.bodies, HAS_WIDE_TREES && self.finder.is_on());
        let Some(indexed) = self.index.0.get_mut(Set::Static as usize).filter(|_| is_on) else {
            return Ok(());
        };
        let (len, room) = bodies.statics.tree.size();
        if self.settings.limits().is_some() {
            indexed.targets.reserve_total(room)?;
        }
        if indexed.is_built && indexed.targets.is_empty() {
            indexed.targets.reserve_total(len)?;
            let colliders = indexed.tree.items().map(|id| bodies.collider(id));
            indexed
                .targets
                .extend(colliders.map(|collider| Target::new(bodies, collider)));
        }
        Ok(())
    }

    pub(in crate::world) fn prepare_index(
        &mut self,
        set: Set,
        count: usize,
    ) -> Result<(), OutOfMemory> {
        if !HAS_WIDE_TREES {
            return Ok(());
        }
        self.index.0.reserve_total(2)?;
        self.index.0.resize_with(2, Indexed::default);
        let (has_changed, is_on) = (self.has_changed(set), self.finder.is_on());
        let (bodies, indexed) = (&self.bodies, &mut self.index.0[set as usize]);
        if has_changed {
            (indexed.is_built, indexed.queries, indexed.steps) = (false, 0, self.steps);
            indexed.targets.clear();
            self.finder.moved[set as usize] = false;
        }
        if indexed.is_built {
            return Ok(());
        }
        let (len, room) = match set {
            Set::Awake if is_on => (bodies.moving.awake, bodies.moving.capacity),
            Set::Awake => (bodies.moving.len, bodies.moving.capacity),
            Set::Static if is_on => bodies.statics.tree.size(),
            Set::Static => (bodies.statics.len(), bodies.statics.capacity),
        };
        let in_tree = set == Set::Static && is_on;
        if self.settings.limits().is_some() {
            indexed.tree.reserve_total(room)?;
        }
        indexed.queries = indexed.queries.saturating_add(count);
        if indexed.queries >= SCANS_IN_A_BUILD.max(usize::from(in_tree) * len / BOXES_IN_A_DESCENT)
        {
            indexed.tree.reserve_total(len)?;
            indexed.tree.build(|add| match in_tree {
                true => each_leaf(bodies, add),
                false => boxes(bodies, set, is_on).for_each(|(slot, bounds)| add(slot, &bounds)),
            });
            indexed.is_built = true;
        }
        Ok(())
    }

    fn has_changed(&self, set: Set) -> bool {
        let has_stepped = self.index.0[set as usize].steps != self.steps;
        self.finder.moved[set as usize] || (set == Set::Awake && has_stepped)
    }

    fn current_index(&self, set: Set) -> Option<&Indexed> {
        let indexed = self.index.0.get(set as usize).filter(|_| HAS_WIDE_TREES)?;
        (indexed.is_built && !self.has_changed(set)).then_some(indexed)
    }

    /// A wide tree of the static shapes, and their targets by position.
    pub(super) fn static_targets(&self) -> Option<(&WideTree, &[Target])> {
        let Indexed { tree, targets, .. } = self.current_index(Set::Static)?;
        (!targets.is_empty()).then_some((tree, targets))
    }

    /// Visits the colliders of a set, by id: whole bodies, or the pieces of static ones. Returns the
    /// limit that the last visit left.
    pub(in crate::world) fn sweep(
        &self,
        set: Set,
        sweep: &Sweep,
        mut limit: f32,
        visit: Visit,
    ) -> f32 {
        let bodies = &self.bodies;
        if let Some(Indexed { tree, .. }) = self.current_index(set) {
            return tree.sweep(self.platform.simd, Names::Items, sweep, limit, visit);
        } else if set == Set::Static && self.finder.is_on() {
            return bodies.statics.tree.sweep(sweep, limit, visit);
        }
        boxes(bodies, set, self.finder.is_on()).for_each(|(slot, bounds)| {
            if let Some(enters) = sweep.enters(&bounds, limit) {
                limit = visit(slot, enters);
            }
        });
        limit
    }

    /// Whether the box of any static shape overlaps some bounds. It needs a broad phase.
    #[inline]
    pub(in crate::world) fn has_ground_in(&self, bounds: &Aabb) -> bool {
        let mut any = false;
        let mut note = |_| {
            any = true;
            false
        };
        match self.index.statics(self.finder.moved) {
            Some(wide) => wide.query(self.platform.simd, bounds, &mut note),
            None => _ = self.bodies.statics.tree.query(bounds, &mut note),
        }
        any
    }

    /// The same as `sweep` for the sleepers.
    pub(in crate::world) fn sweep_sleepers(
        &self,
        sweep: &Sweep,
        mut limit: f32,
        visit: Visit,
    ) -> f32 {
        let bodies = &self.bodies;
        if bodies.moving.awake == bodies.moving.len {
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

fn each_leaf(bodies: &Bodies, visit: &mut dyn FnMut(u32, &Aabb)) {
    bodies
        .statics
        .tree
        .query(&Aabb::default().padded(f32::INFINITY), &mut |id| {
            visit(id, bodies.proposed_bounds(bodies.collider(id)));
            true
        });
}

/// The slots and boxes of a set's bodies. Without a broad phase a step keeps no boxes, and the
/// sleepers, which are in no tree then, count as awake.
fn boxes(bodies: &Bodies, set: Set, is_on: bool) -> impl Iterator<Item = (u32, Aabb)> {
    let (rows, slots) = match set {
        Set::Awake if is_on => (bodies.moving.awake, 0),
        Set::Awake => (bodies.moving.len, 0),
        Set::Static => (0, bodies.slots.all.len()),
    };
    let statics = bodies.slots.all[..slots].iter().map(|slot| slot.place);
    let statics = statics.filter(|&place| place != Place::NOWHERE && place.is_static());
    let places = (0..rows).map(Place::moving).chain(statics);
    places.map(move |place| {
        let bounds = match is_on || place.is_static() {
            true => *bodies.bounds(place),
            false => {
                let extent = core::array::from_fn(|at| {
                    bodies.moving.numbers[number::EXTENT + at][place.row()]
                });
                Aabb::from_quad(bounds_of(
                    bodies.pose(place).quad(),
                    extent,
                    0.5 * bodies.margin,
                ))
            }
        };
        (bodies.tag(place).slot, bounds)
    })
}

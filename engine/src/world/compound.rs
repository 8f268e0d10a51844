//! Adding a body of several shapes.

use super::World;
use super::insert::{Form, center_of};
use crate::base::error::{BodyError, OutOfMemory};
use crate::base::handle::Handle;
use crate::base::lanes::Lanes;
use crate::base::math::{Aabb, Vec2};
use crate::base::memory::{NONE, grown};
use crate::bodies::{
    Bodies, BodyDef, BodyKind, Compound, Filter, Spread, StoredPiece, Summary, flag,
};
use crate::geometry::Extent;
use crate::settings::MAX_ITEMS;

impl World {
    /// Adds a body with a copy of a compound's shapes. The parts have their own
    /// materials, filters and sensors, so those of `def` are not used, nor is its shape.
    pub fn insert_compound(
        &mut self,
        def: &BodyDef,
        compound: &Compound,
    ) -> Result<Handle, BodyError> {
        compound.mass(def)?;
        let spread = compound.spread(def);
        let form = Form::new(
            def,
            flag::COMPOUND,
            spread.weighted_area,
            spread.inertia_per_mass,
        )?;
        let center = center_of(def, spread.center)?;
        self.make_room(def, true)?;
        self.make_room_for_pieces(compound.pieces().len(), def.kind == BodyKind::Static)?;
        self.acquire_hulls(compound)?;
        let place = self.add_row(def, form, center, None);
        let slot = self.bodies.tag(place).slot;
        self.store_compound(compound, spread, slot);
        self.bodies.refit(place, center);
        Ok(self.introduce(place, def.asleep))
    }

    /// Gives a body the pieces of a compound, whose hulls have been acquired.
    pub(super) fn store_compound(&mut self, compound: &Compound, spread: Spread, slot: u32) {
        let root = self.store_pieces(compound, compound.order(), slot);
        self.bodies.pieces.summaries[slot as usize] = Summary {
            spread,
            root,
            ..Summary::default()
        };
        self.summarize(slot);
    }

    /// Makes room for that many pieces in all, of which so many may be static.
    pub(super) fn reserve_pieces(
        &mut self,
        slots: usize,
        pieces: usize,
        of_statics: usize,
    ) -> Result<(), OutOfMemory> {
        if of_statics > self.bodies.statics.piece_capacity {
            let statics = &mut *self.bodies.statics;
            statics.tree.reserve_total(statics.capacity + of_statics)?;
            statics.piece_capacity = of_statics;
        }
        self.contacts.expect_pieces()?;
        self.bodies.pieces.summaries.lengthen(slots)?;
        self.bodies.pieces.grow(pieces)
    }

    /// Sees that one more compound fits, with that many pieces.
    pub(super) fn make_room_for_pieces(
        &mut self,
        count: usize,
        is_static: bool,
    ) -> Result<(), BodyError> {
        let Bodies { pieces, slots, .. } = &mut self.bodies;
        let needed = pieces.len + count;
        let most = self
            .settings
            .limits()
            .map_or(MAX_ITEMS, |limits| limits.pieces) as usize;
        if needed.max(1) > most {
            return Err(BodyError::Full);
        }
        if self.settings.limits().is_none() {
            let enough = |capacity, needed| {
                if needed > capacity {
                    grown(capacity, needed)
                } else {
                    capacity
                }
            };
            let slots = enough(pieces.summaries.len(), slots.all.len() + 1);
            let capacity = enough(pieces.capacity(), needed);
            self.reserve_pieces(slots, capacity, if is_static { needed } else { 0 })?;
        }

        Ok(())
    }

    /// Acquires the hull of every piece, or of none.
    pub(super) fn acquire_hulls(&mut self, compound: &Compound) -> Result<(), BodyError> {
        let pieces = compound.pieces();
        for (done, piece) in pieces.iter().enumerate() {
            if let Err(error) = self.acquire_hull(&piece.shape) {
                let hulls = &mut self.bodies.hulls;
                for piece in &pieces[..done] {
                    hulls
                        .find(&piece.shape)
                        .into_iter()
                        .for_each(|hull| hulls.release(hull));
                }
                return Err(error);
            }
        }
        Ok(())
    }

    /// Stores a part of a compound's tree, and returns its top.
    fn store_pieces(&mut self, compound: &Compound, order: &[u64], slot: u32) -> u32 {
        let (lower, rest) = order.split_at(order.len() / 2);
        let Some((&middle, upper)) = rest.split_first() else {
            return NONE;
        };
        let (index, node) = (middle as u32, self.bodies.pieces.first_free());
        self.bodies.pieces.occupy(node);
        let piece = &compound.pieces()[index as usize];
        let part = &compound.parts()[piece.part];
        self.bodies.pieces.all[node as usize] = StoredPiece {
            hull: self.bodies.hulls.find(&piece.shape).unwrap_or(NONE),
            pose: piece.pose,
            slot,
            index,
            filter: part.filter,
            friction: part.friction,
            restitution: part.restitution,
            tread: part.tread().unwrap_or_default(),
            sensor: part.sensor,
            one_sided: piece.one_sided,
            children: [lower, upper].map(|half| self.store_pieces(compound, half, slot)),
            ..Default::default()
        };
        node
    }

    /// Works out all that follows from a compound's stored pieces: their bounds, and the body's
    /// extent, filter and whether it senses.
    pub(super) fn summarize(&mut self, slot: u32) {
        let bodies = &mut self.bodies;
        let (root, place) = (bodies.pieces.summary(slot).root, bodies.slots.place(slot));
        let all = fit_bounds(bodies, root).unwrap_or_default();
        let (middle, mut radius, mut count, mut harmless_depth) =
            (all.middle(), 0.0, 0, f32::INFINITY);
        let (mut filter, mut sensor) = (Filter { layer: 0, mask: 0 }, false);
        bodies.each_piece(slot, &mut |bodies, collider| {
            let piece = &bodies.pieces.all[collider.piece as usize];
            let shape = &bodies.hull_of(collider).shape;
            for &vertex in shape.vertices().iter().chain([&shape.centroid()]) {
                radius = ((piece.pose.apply(vertex) - middle).length() + shape.any_radius())
                    .greater(radius);
            }
            (filter.layer, filter.mask) = (
                filter.layer | piece.filter.layer,
                filter.mask | piece.filter.mask,
            );
            sensor |= piece.sensor;
            count += 1;
            harmless_depth = bodies
                .hull_of(collider)
                .harmless_depth()
                .lesser(harmless_depth);
        });
        let half = Vec2::new(all.width(), all.height()) * 0.5;
        let summary = &mut bodies.pieces.summaries[slot as usize];
        summary.count = count;
        summary.extent = Extent {
            middle,
            half,
            radius,
            harmless_depth,
        };
        bodies.set_filter(place, filter);
        bodies.tag_mut(place).sensor = sensor;
    }
}

/// Fills in the bounds of the pieces from `node` down, and returns the tight box around them.
fn fit_bounds(bodies: &mut Bodies, node: u32) -> Option<Aabb> {
    let piece = *bodies.pieces.all.get(node as usize)?;
    let own = bodies.hulls.get(piece.hull).shape.bounds_at(piece.pose);
    let below = piece.children.map(|child| fit_bounds(bodies, child));
    let all = below
        .iter()
        .flatten()
        .fold(own, |all, bounds| all.union(bounds));
    let [bounds, subtree] = [own, all].map(|tight| tight.padded(0.5 * bodies.margin));
    bodies.pieces.all[node as usize] = StoredPiece {
        bounds,
        subtree,
        leaf: NONE,
        ..piece
    };
    Some(all)
}

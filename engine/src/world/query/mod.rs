//! Casts and overlaps. They only read the world, so several threads may ask at once.

#[cfg(feature = "queries")]
mod cast;
#[cfg(feature = "queries")]
mod overlap;
mod trees;
mod types;

use super::World;
use super::index::Set;
use super::target::Target;
use crate::base::math::{Aabb, Vec2};
use crate::geometry::cast::{Names, Sweep};
pub use types::{Hit, QueryFilter};

impl World {
    /// Visits the shapes that a filter sees and a moving box may meet, each with the fraction at which
    /// it may. `visit` returns the fraction beyond which it wants no more.
    fn each_target(
        &self,
        start: &Aabb,
        travel: Vec2,
        filter: &QueryFilter,
        mut visit: impl FnMut(&Target, f32) -> f32,
    ) {
        let (bodies, sweep) = (&self.bodies, &Sweep::new(start, travel));
        let mut limit = 1.0;
        let mut offer = |target: &Target, enters| {
            if target.is_seen(filter) {
                limit = visit(target, enters);
            }
            limit
        };
        // The static shapes come first, since a wall most often cuts a cast short.
        let indexed = self.static_targets().map(|(tree, targets)| {
            let visit = &mut |item, enters| offer(&targets[item as usize], enters);
            tree.sweep(self.platform.simd, Names::Positions, sweep, 1.0, visit)
        });
        let area = start.union(&start.shifted(travel));
        let mut limit = indexed.unwrap_or(1.0);
        let visit = &mut |id, enters| {
            if filter
                .exclude
                .is_none_or(|body| body.slot != id || !self.contains(body))
            {
                bodies.colliders_in(bodies.collider(id), &area, &mut |collider| {
                    limit = offer(&Target::new(bodies, collider), enters);
                    true
                });
            }
            limit
        };
        let limit = indexed.unwrap_or_else(|| self.sweep(Set::Static, sweep, 1.0, visit));
        let limit = self.sweep(Set::Awake, sweep, limit, visit);
        self.sweep_sleepers(sweep, limit, visit);
    }
}

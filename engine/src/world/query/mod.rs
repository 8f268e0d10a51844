//! Casts and overlaps. They only read the world, so several threads may ask at once.

mod cast;
mod index;
mod overlap;
mod target;
mod types;

use super::World;
use crate::Vec2;
use crate::base::math::Aabb;
use crate::bodies::Collider;
use crate::geometry::cast::{Names, Sweep};
pub(super) use index::{Index, Set};
use target::Target;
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

    /// Whether a point in a collider's coordinates is on the side from which that is not solid.
    pub(super) fn is_behind(&self, collider: Collider, point: Vec2) -> bool {
        self.bodies.is_one_sided(collider) && {
            let hull = self.bodies.hull_of(collider);
            hull.normals[1].dot(point - hull.shape.vertices()[0]) < 0.0
        }
    }
}

//! Casts and overlaps. They only read the world, so several threads may ask at once.

mod cast;
mod index;
mod overlap;
mod types;

use super::World;
use crate::bodies::Collider;
use crate::geometry::cast::{Sweep, Visit};
pub(super) use index::{Index, Set};
pub use types::{Hit, QueryFilter};

impl World {
    /// The static shapes come first, since a wall most often cuts a cast short.
    fn sweep_all(&self, sweep: &Sweep, visit: Visit) {
        let limit = self.sweep(Set::Static, sweep, 1.0, visit);
        let limit = self.sweep(Set::Awake, sweep, limit, visit);
        self.sweep_sleepers(sweep, limit, visit);
    }

    fn sees(&self, query: QueryFilter, collider: Collider) -> bool {
        let bodies = &self.bodies;
        let (filter, slot) = (bodies.filter_of(collider), bodies.tag(collider.place).slot);
        let is_it = |body: crate::Handle| body.slot == slot && self.contains(body);
        (filter.layer & query.mask != 0 && filter.mask != 0)
            && (query.sensors || !bodies.is_sensor(collider))
            && !query.exclude.is_some_and(is_it)
    }
}

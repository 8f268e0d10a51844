//! Casts and overlaps. They only read the world, so several threads may ask at once.

#[cfg(feature = "queries")]
mod cast;
#[cfg(feature = "queries")]
mod distance;
#[cfg(feature = "queries")]
mod lowest;
#[cfg(feature = "queries")]
mod overlap;
mod trees;
mod types;

use super::World;
use super::target::Target;
use crate::base::handle::Handle;
use crate::base::math::{Aabb, Vec2};
use crate::bodies::{Collider, Place};
use crate::geometry::cast::Sweep;
#[cfg(feature = "queries")]
pub use distance::Separation;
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
        let mut limit = 1.0;
        self.traverse(start, travel, filter.exclude, |collider, enters| {
            let target = &Target::new(&self.bodies, collider);
            if target.is_seen(filter) {
                limit = visit(target, enters);
            }
            limit
        });
    }

    /// The same for the shapes that pass a test, but only one of each body.
    fn each_body(
        &self,
        start: &Aabb,
        travel: Vec2,
        filter: &QueryFilter,
        test: impl Fn(&Target) -> bool,
        mut visit: impl FnMut(&Target, f32),
    ) {
        let (bodies, area) = (&self.bodies, start.union(&start.shifted(travel)));
        // Of a compound's pieces, the first that its own tree finds speaks for all.
        let mut speaker = Collider::whole(Place::NOWHERE);
        let counts = |target: &Target| target.is_seen(filter) && test(target);
        self.traverse(start, travel, filter.exclude, |own, enters| {
            if speaker.place == own.place && speaker != own {
                return 1.0;
            }
            let target = &Target::new(bodies, own);
            if speaker != own && counts(target) {
                speaker = own;
                if target.is_piece() {
                    bodies.colliders_in(Collider::whole(own.place), &area, &mut |collider| {
                        speaker = collider;
                        !counts(&Target::new(bodies, collider))
                    });
                }
            }
            if speaker == own {
                visit(target, enters);
            }
            1.0
        });
    }

    /// The one traversal: `each_target` without a filter. It may pass over the body `needless`.
    pub(super) fn traverse(
        &self,
        start: &Aabb,
        travel: Vec2,
        needless: Option<Handle>,
        mut offer: impl FnMut(Collider, f32) -> f32,
    ) {
        let (bodies, sweep) = (&self.bodies, &Sweep::new(start, travel));
        let area = start.union(&start.shifted(travel));
        let mut limit = 1.0;
        let visit = &mut |id, enters| {
            if needless.is_none_or(|body| body.slot != id || !self.contains(body)) {
                bodies.colliders_in(bodies.collider(id), &area, &mut |collider| {
                    limit = offer(collider, enters);
                    true
                });
            }
            limit
        };
        // The static shapes come first, since a wall most often cuts a cast short.
        let limit = bodies.statics.tree.sweep(sweep, 1.0, visit);
        let limit = self.sweep_awake(sweep, limit, visit);
        self.sweep_sleepers(sweep, limit, visit);
    }
}

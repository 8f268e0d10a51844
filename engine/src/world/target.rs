//! All that a query asks of one convex shape, in one place.

use super::query::QueryFilter;
use crate::base::handle::Handle;
use crate::base::math::{Pose, Vec2};
use crate::bodies::{Bodies, Collider};
use crate::geometry::Hull;

#[derive(Clone, Copy)]
pub(super) struct Target {
    pub collider: Collider,
    pub body: Handle,
    /// In the world.
    pub pose: Pose,
    hull: u32,
    /// 0 if its mask is, or if the body is disabled.
    layer: u32,
    sensor: bool,
    one_sided: bool,
}

impl Target {
    #[cfg_attr(not(target_os = "none"), inline(always))]
    pub fn new(bodies: &Bodies, collider: Collider) -> Self {
        let (tag, filter) = (bodies.tag(collider.place), bodies.filter_of(collider));
        Self {
            collider,
            body: bodies.slots.handle(tag.slot),
            pose: bodies.shape_pose(collider),
            hull: bodies.piece(collider).map_or(tag.hull, |piece| piece.hull),
            layer: if filter.mask == 0 || !tag.is_enabled() {
                0
            } else {
                filter.layer
            },
            sensor: bodies.is_sensor(collider),
            one_sided: bodies.is_one_sided(collider),
        }
    }

    pub fn hull<'a>(&self, bodies: &'a Bodies) -> &'a Hull {
        bodies.hulls.get(self.hull)
    }

    pub fn is_piece(&self) -> bool {
        self.collider != Collider::whole(self.collider.place)
    }

    pub fn is_seen(&self, by: &QueryFilter) -> bool {
        self.layer & by.mask != 0 && (by.sensors || !self.sensor) && by.exclude != Some(self.body)
    }

    /// Whether it is not solid from a point of the world.
    pub fn turns_its_back(&self, bodies: &Bodies, point: Vec2) -> bool {
        self.one_sided && bodies.is_behind(self.collider, self.pose.undo(point))
    }
}

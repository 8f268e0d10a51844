//! The bodies that a shape overlaps.

use super::QueryFilter;
use crate::bodies::{Collider, Place};
use crate::geometry::Hull;
use crate::geometry::cast::{Convex, Sweep};
use crate::{Handle, Pose, Shape, Vec2, World};

impl World {
    /// Counts the bodies that a shape overlaps or touches, and lists as many as fit in `found`: the
    /// lowest handles, in order, with `None` after them. An empty slice only counts.
    ///
    /// A pose that is not finite overlaps nothing.
    pub fn overlap(
        &self,
        shape: &Shape,
        pose: Pose,
        filter: QueryFilter,
        found: &mut [Option<Handle>],
    ) -> usize {
        found.fill(None);
        if !pose.quad().iter().all(|number| number.is_finite()) {
            return 0;
        }
        let (bodies, hull, area) = (&self.bodies, Hull::new(shape), shape.bounds_at(pose));
        let first_overlap_in = |collider| {
            let mut first = None;
            bodies.colliders_in(collider, &area, &mut |collider| {
                let overlaps = self.sees(filter, collider) && {
                    let own = Convex::new(&hull, bodies.shape_pose(collider).sees(pose));
                    Convex::new(bodies.hull_of(collider), Pose::default()).overlaps(&own)
                };
                first = overlaps.then_some(collider);
                !overlaps
            });
            first
        };
        let mut lowest = Lowest { found, count: 0 };
        let mut speaker = (Place::NOWHERE, None);
        self.sweep_all(&Sweep::new(&area, Vec2::ZERO), &mut |id, _| {
            let (collider, mut counts) = (bodies.collider(id), false);
            let whole = Collider::whole(collider.place);
            if first_overlap_in(collider).is_some() {
                // A static body is visited piece by piece, and one of them speaks for all.
                if collider != whole && speaker.0 != collider.place {
                    speaker = (collider.place, first_overlap_in(whole));
                }
                counts = collider == whole || speaker.1 == Some(collider);
            }
            if counts {
                lowest.offer(bodies.slots.handle(bodies.tag(collider.place).slot));
            }
            1.0
        });
        lowest.sort()
    }
}

/// Keeps the lowest handles that it is offered. Once `found` is full it is a heap, highest first.
struct Lowest<'a> {
    found: &'a mut [Option<Handle>],
    count: usize,
}

impl Lowest<'_> {
    fn offer(&mut self, handle: Handle) {
        if let Some(vacant) = self.found.get_mut(self.count) {
            *vacant = Some(handle);
        } else if !self.found.is_empty() {
            if self.count == self.found.len() {
                make_heap(self.found);
            }
            self.found[0] = self.found[0].min(Some(handle));
            sift_down(self.found, 0);
        }
        self.count += 1;
    }

    /// Returns how many were offered.
    fn sort(self) -> usize {
        let kept = self.count.min(self.found.len());
        let heap = &mut self.found[..kept];
        make_heap(heap);
        for last in (1..kept).rev() {
            heap.swap(0, last);
            sift_down(&mut heap[..last], 0);
        }
        self.count
    }
}

fn make_heap(items: &mut [Option<Handle>]) {
    (0..items.len() / 2)
        .rev()
        .for_each(|parent| sift_down(items, parent));
}

fn sift_down(heap: &mut [Option<Handle>], mut parent: usize) {
    while let Some(left) = heap.get(2 * parent + 1) {
        let is_right = heap.get(2 * parent + 2).is_some_and(|right| right > left);
        let child = 2 * parent + 1 + usize::from(is_right);
        if heap[child] <= heap[parent] {
            break;
        }
        heap.swap(parent, child);
        parent = child;
    }
}

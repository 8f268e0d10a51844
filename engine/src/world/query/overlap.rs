//! The bodies that a shape overlaps.

use super::QueryFilter;
use crate::base::handle::Handle;
use crate::base::math::{Pose, Vec2};
use crate::bodies::{Collider, Place};
use crate::geometry::cast::Convex;
use crate::geometry::{Hull, Shape};
use crate::world::World;
use crate::world::target::Target;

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
        let overlaps = |target: &Target| {
            let own = Convex::new(&hull, target.pose.sees(pose));
            Convex::new(target.hull(bodies), Pose::default()).overlaps(&own)
        };
        // Of a compound's pieces, the first that its own tree finds speaks for all.
        let mut speaker = Collider::whole(Place::NOWHERE);
        let mut speaks = |own: Collider| {
            if speaker.place != own.place {
                bodies.colliders_in(Collider::whole(own.place), &area, &mut |collider| {
                    let target = Target::new(bodies, collider);
                    let is_first = target.is_seen(&filter) && overlaps(&target);
                    speaker = if is_first { collider } else { speaker };
                    !is_first
                });
            }
            speaker == own
        };
        let mut lowest = Lowest { found, count: 0 };
        self.each_target(&area, Vec2::ZERO, &filter, |target, _| {
            let is_plain = target.collider == Collider::whole(target.collider.place);
            if overlaps(target) && (is_plain || speaks(target.collider)) {
                lowest.offer(target.body);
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

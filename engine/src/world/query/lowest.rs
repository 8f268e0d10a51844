//! The first few of a query's answers, in order, whatever the order in which they are found.

/// Keeps the items with the lowest keys. Once `found` is full it is a heap, highest first.
pub(super) struct Lowest<'a, T, K> {
    found: &'a mut [Option<T>],
    key: fn(T) -> K,
    count: usize,
}

impl<'a, T: Copy, K: Ord> Lowest<'a, T, K> {
    pub fn new(found: &'a mut [Option<T>], key: fn(T) -> K) -> Self {
        found.fill(None);
        Self {
            found,
            key,
            count: 0,
        }
    }

    pub fn offer(&mut self, item: T) {
        let room = self.found.len();
        if self.count < room {
            self.found[self.count] = Some(item);
        } else if room > 0 {
            if self.count == room {
                self.make_heap(room);
            }
            if Some((self.key)(item)) < self.key_at(0) {
                self.found[0] = Some(item);
                self.sift_down(0, room);
            }
        }
        self.count += 1;
    }

    /// Returns how many were offered.
    pub fn sort(mut self) -> usize {
        let kept = self.count.min(self.found.len());
        self.make_heap(kept);
        for last in (1..kept).rev() {
            self.found.swap(0, last);
            self.sift_down(0, last);
        }
        self.count
    }

    fn key_at(&self, index: usize) -> Option<K> {
        self.found[index].map(self.key)
    }

    fn make_heap(&mut self, len: usize) {
        (0..len / 2)
            .rev()
            .for_each(|parent| self.sift_down(parent, len));
    }

    fn sift_down(&mut self, mut parent: usize, len: usize) {
        while 2 * parent + 1 < len {
            let left = 2 * parent + 1;
            let child =
                left + usize::from(left + 1 < len && self.key_at(left + 1) > self.key_at(left));
            if self.key_at(child) <= self.key_at(parent) {
                break;
            }
            self.found.swap(parent, child);
            parent = child;
        }
    }
}

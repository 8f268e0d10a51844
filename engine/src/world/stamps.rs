//! Which parts of a world have changed since a checkpoint.

use crate::bodies::Place;
use core::sync::atomic::AtomicUsize;
use core::sync::atomic::Ordering::Relaxed;

/// A level is mostly static bodies and their shapes, which seldom change. So they are parts of their
/// own, which are copied only if they have.
#[derive(Clone, Copy)]
pub(super) enum Part {
    Statics,
    Shapes,
    Rest,
}

pub(super) const PARTS: [Part; 3] = [Part::Statics, Part::Shapes, Part::Rest];

/// Numbers that name a world, and each of its parts as it is now. 0 names nothing.
#[derive(Clone, Copy, Default)]
pub(super) struct Stamps {
    pub world: usize,
    pub parts: [usize; PARTS.len()],
}

impl Stamps {
    /// Hears that a body has been added or removed, or that its place, shapes or material have been
    /// edited.
    pub fn note_edit(&mut self, place: Place) {
        self.parts[Part::Shapes as usize] = 0;
        if place.is_static() {
            self.parts[Part::Statics as usize] = 0;
        }
    }
}

pub(super) fn new_stamp() -> usize {
    static NEXT: AtomicUsize = AtomicUsize::new(1);
    #[cfg(target_has_atomic = "ptr")]
    return NEXT.fetch_add(1, Relaxed);
    // A Cortex-M0 can only load and store.
    #[cfg(not(target_has_atomic = "ptr"))]
    {
        let stamp = NEXT.load(Relaxed);
        NEXT.store(stamp.wrapping_add(1), Relaxed);
        stamp
    }
}

//! Follows a peer's pairs of shapes, to give the events of pairs of bodies. None of this is timed.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;

use physlab_scenarios::EventMerger;
use physlab_scenarios::engine::{EventKind, Handle};

/// The peer's own name for a pair of shapes.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum ShapePair {
    Touch(Handle, Handle),
    /// The sensor, and its visitor.
    Sensor(Handle, Handle),
}

#[derive(Default)]
pub(crate) struct Events {
    /// The bodies of each pair that has begun: by its end, its shapes may be gone.
    open: BTreeMap<ShapePair, [Handle; 2]>,
    pub merged: EventMerger,
}

impl Events {
    pub fn begin(&mut self, pair: ShapePair, [a, b]: [Handle; 2]) {
        let kind = match pair {
            ShapePair::Touch(..) => EventKind::TouchBegin,
            ShapePair::Sensor(..) => EventKind::SensorBegin,
        };
        if self.open.insert(pair, [a, b]).is_none() {
            self.merged.add(kind, a, b);
        }
    }

    /// Does nothing if the pair has not begun.
    pub fn end(&mut self, pair: ShapePair) {
        let kind = match pair {
            ShapePair::Touch(..) => EventKind::TouchEnd,
            ShapePair::Sensor(..) => EventKind::SensorEnd,
        };
        if let Some([a, b]) = self.open.remove(&pair) {
            self.merged.add(kind, a, b);
        }
    }

    pub fn open_pairs(&self) -> Vec<ShapePair> {
        self.open.keys().copied().collect()
    }
}

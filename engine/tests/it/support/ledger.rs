//! Book-keeping of events: which touches and sensor overlaps have begun and not yet ended.

use std::collections::BTreeSet;

use physlab_engine::{EventKind, Handle, World};

pub type Pairs = BTreeSet<(Handle, Handle)>;

pub fn pair(a: Handle, b: Handle) -> (Handle, Handle) {
    (a.min(b), a.max(b))
}

pub fn touching(world: &World) -> Pairs {
    let pairs: Pairs = world
        .contacts()
        .map(|contact| pair(contact.a, contact.b))
        .collect();
    assert_eq!(
        pairs.len(),
        world.contacts().count(),
        "a contact is listed twice"
    );
    assert_eq!(pairs.len(), world.contact_count());
    pairs
}

#[derive(Default)]
pub struct Ledger {
    pub touches: Pairs,
    /// The sensor comes first.
    pub overlaps: Pairs,
    pub touches_ended: usize,
    pub overlaps_ended: usize,
}

impl Ledger {
    /// Enters the events of the last step, and holds that what is open is what touches.
    pub fn record(&mut self, world: &World) {
        for event in world.events() {
            let balanced = match event.kind {
                EventKind::TouchBegin => self.touches.insert(pair(event.a, event.b)),
                EventKind::SensorBegin => self.overlaps.insert((event.a, event.b)),
                EventKind::TouchEnd => self.touches.remove(&pair(event.a, event.b)),
                EventKind::SensorEnd => self.overlaps.remove(&(event.a, event.b)),
            };
            assert!(balanced, "step {}: {event:?} is out of turn", world.steps());
            self.touches_ended += usize::from(event.kind == EventKind::TouchEnd);
            self.overlaps_ended += usize::from(event.kind == EventKind::SensorEnd);
        }
        assert_eq!(self.touches, touching(world), "step {}", world.steps());
        for &(sensor, visitor) in &self.overlaps {
            assert!(world.body(sensor).is_some_and(|body| body.sensor));
            assert!(world.contains(visitor));
        }
    }
}

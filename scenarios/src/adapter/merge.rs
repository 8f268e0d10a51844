//! Turns events of pairs of shapes into events of pairs of bodies.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;

use physlab_engine::{EventKind, Handle};

/// For an adapter whose engine reports each pair of shapes, where [`Engine::events`] is of bodies.
///
/// [`Engine::events`]: super::Engine::events
#[derive(Clone, Debug, Default)]
pub struct EventMerger {
    /// How many pairs of shapes meet.
    meeting: BTreeMap<Pair, u32>,
    pending: BTreeMap<Pair, Tally>,
    last_step: Vec<(EventKind, Handle, Handle)>,
    impacts: Vec<(Handle, Handle, f32)>,
}

/// Whether the first body is a sensor, and the two bodies.
type Pair = (bool, Handle, Handle);

#[derive(Clone, Copy, Debug, Default)]
struct Tally {
    begins: u32,
    ends: u32,
    speed: f32,
}

impl EventMerger {
    /// Takes an event of a shape of `a` and a shape of `b`. Their order within a step does not matter.
    pub fn add(&mut self, kind: EventKind, a: Handle, b: Handle) {
        let pair = match kind {
            EventKind::SensorBegin | EventKind::SensorEnd => (true, a, b),
            _ => (false, a.min(b), a.max(b)),
        };
        let tally = self.pending.entry(pair).or_default();
        match kind {
            EventKind::TouchBegin | EventKind::SensorBegin => tally.begins += 1,
            _ => tally.ends += 1,
        }
    }

    /// Takes the speed at which two shapes were closing as they began to touch, after that event.
    pub fn add_impact(&mut self, a: Handle, b: Handle, speed: f32) {
        if let Some(tally) = self.pending.get_mut(&(false, a.min(b), a.max(b)))
            && speed > tally.speed
        {
            tally.speed = speed;
        }
    }

    /// Makes what was added since the last call the events that [`visit`](Self::visit) gives.
    pub fn finish_step(&mut self) {
        self.last_step.clear();
        self.impacts.clear();
        for (
            pair,
            Tally {
                begins,
                ends,
                speed,
            },
        ) in core::mem::take(&mut self.pending)
        {
            let (is_sensor, a, b) = pair;
            let (begin, end) = match is_sensor {
                true => (EventKind::SensorBegin, EventKind::SensorEnd),
                false => (EventKind::TouchBegin, EventKind::TouchEnd),
            };
            let before = self.meeting.remove(&pair).unwrap_or(0);
            if before == 0 && begins > 0 {
                self.last_step.push((begin, a, b));
                self.impacts.extend((!is_sensor).then_some((a, b, speed)));
            }
            match (before + begins).saturating_sub(ends) {
                0 => self.last_step.push((end, a, b)),
                after => drop(self.meeting.insert(pair, after)),
            }
        }
    }

    /// Visits the last step's impacts, as [`Engine::impacts`](super::Engine::impacts) does.
    pub fn visit_impacts(&self, visit: &mut dyn FnMut(Handle, Handle, f32)) {
        for &(a, b, speed) in &self.impacts {
            visit(a, b, speed);
        }
    }

    /// Visits the last step's events, as [`Engine::events`](super::Engine::events) does.
    pub fn visit(&self, visit: &mut dyn FnMut(EventKind, Handle, Handle)) {
        for &(kind, a, b) in &self.last_step {
            visit(kind, a, b);
        }
    }
}

#[cfg(test)]
mod tests {
    use physlab_engine::EventKind::{SensorBegin, SensorEnd, TouchBegin, TouchEnd};

    use super::*;

    #[test]
    fn two_bodies_touch_from_their_first_pair_of_shapes_to_their_last() {
        let [a, b] = [1, 2].map(Handle::from_bits);
        let steps: [(&[_], &[_]); 5] = [
            (
                &[(TouchBegin, b, a), (TouchBegin, a, b)],
                &[(TouchBegin, a, b)],
            ),
            (&[(TouchEnd, a, b)], &[]),
            (&[(TouchEnd, a, b), (TouchBegin, a, b)], &[]),
            (&[(TouchEnd, b, a)], &[(TouchEnd, a, b)]),
            (
                &[(SensorEnd, b, a), (SensorBegin, b, a)],
                &[(SensorBegin, b, a), (SensorEnd, b, a)],
            ),
        ];
        let mut merger = EventMerger::default();
        for (of_shapes, of_bodies) in steps {
            for &(kind, first, second) in of_shapes {
                merger.add(kind, first, second);
            }
            merger.finish_step();
            let mut seen = Vec::new();
            merger.visit(&mut |kind, first, second| seen.push((kind, first, second)));
            assert_eq!(seen, of_bodies);
        }
    }
}

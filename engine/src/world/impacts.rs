//! Fills in how the bodies of each new touch have met.

use super::World;
use crate::base::event::{EventKind, Impact};
use crate::base::lanes::Lanes;
use crate::base::math::Vec2;
use crate::bodies::layout::Group;
use crate::bodies::{Place, flag};
use crate::collision::{Kind, key};
use crate::contacts::{Edge, Links, field};

impl World {
    /// The events from `first` on must be this step's begins, and their rows must have been refreshed.
    pub(super) fn describe_impacts(&mut self, first: usize) {
        for index in first..self.contacts.events.len() {
            let event = self.contacts.events[index];
            if event.kind == EventKind::TouchBegin {
                let graph = &self.contacts.graph;
                self.contacts.events[index].impact =
                    match graph.find(key(event.a.slot, event.b.slot)) {
                        Some(id) => self.impact_of(graph.edge(id)),
                        None => self.hardest_impact([event.a.slot, event.b.slot]),
                    };
            }
        }
    }

    /// Of the contacts that two bodies have begun at once. Each body's list has them all, so the shorter will do.
    fn hardest_impact(&self, slots: [u32; 2]) -> Impact {
        let (graph, mut hardest) = (&self.contacts.graph, None);
        let mut lists = slots.map(|slot| Links::of(&self.bodies, slot));
        while let [Some(first), Some(second)] = lists.each_mut().map(|links| links.next(graph)) {
            for (id, _) in [first, second] {
                let edge = graph.edge(id);
                if edge.kind == Kind::Sensor || !edge.slots.iter().all(|slot| slots.contains(slot))
                {
                    continue;
                }
                let mut impact = self.impact_of(edge);
                if edge.slots != slots {
                    impact.normal = -impact.normal;
                }
                // The key breaks a tie, since the order of a list follows no rule.
                let rank = (impact.speed, graph.key(id));
                if hardest.is_none_or(|(best, _)| rank > best) {
                    hardest = Some((rank, impact));
                }
            }
        }
        hardest.map_or(Impact::default(), |(_, impact)| impact)
    }

    fn impact_of(&self, edge: &Edge) -> Impact {
        let (bodies, rows, row) = (&self.bodies, &self.contacts.rows, edge.row);
        let [a, b] = [field::A, field::B].map(|side| Place(rows.word(row, side)));
        let normal = rows.vector(row, field::NORMAL_X);
        // Where A is not dynamic, its levers hold its speed.
        let [x_a, y_a, spin_a, _] = match edge.kind {
            Kind::Anchored => [0.0, 0.0, 1.0, 0.0],
            _ => bodies.group(Group::Velocity, a),
        };
        let [x_b, y_b, spin_b, _] = bodies.group(Group::Velocity, b);
        let closing = normal.dot(Vec2::new(x_a - x_b, y_a - y_b));
        let (mut speed, mut lever) = (closing, 0.0);
        if edge.kind != Kind::Round {
            let [first, second] = field::POINTS.map(|point| {
                let (of_a, of_b) = (rows.get(row, point.lever_a), rows.get(row, point.lever_b));
                (
                    rows.get(row, point.separation),
                    closing + spin_a * of_a - spin_b * of_b,
                    of_b,
                )
            });
            (speed, lever) = match second.0 - first.0 {
                step if step > bodies.margin => (first.1, first.2),
                step if step < -bodies.margin => (second.1, second.2),
                _ => (first.1.greater(second.1), 0.5 * (first.2 + second.2)),
            };
        }
        if !a.is_static() && bodies.tag(a).has(flag::WALKER) {
            // See `note_approach`.
            let [x, y, ..] = bodies.group(Group::Force, a);
            speed = speed.greater(normal.dot(Vec2::new(x, y)));
        }
        Impact {
            point: bodies.pose(b).position + normal * rows.get(row, field::TANGENT_LEVER_B)
                - normal.left() * lever,
            normal,
            speed: speed.greater(0.0),
        }
    }
}

//! All that an engine's author writes: `Adapter` makes a world, and `Engine` plays in it.

use std::collections::BTreeSet;

use physlab::engine::{
    BodyDef, BodyKind, BroadPhase, EventKind, Handle, Mass, Pose, Profiler, Rotation, Settings,
    Solver,
};
use physlab::scenarios::EngineError::{self, Unsupported};
use physlab::scenarios::{Change, Engine, Motion, Touch, TouchPoint};
use physlab::{Adapter, Setup};

use crate::engine::{Marble, Table};

pub struct Marbles {
    table: Table,
    settings: Settings,
    substeps: u8,
    /// By slot: how many bodies have been removed from it.
    generations: Vec<u32>,
    free: Vec<usize>,
    /// The pairs that touched in the step before the last, and in the last. A timed run keeps none.
    touching: Option<[BTreeSet<[Handle; 2]>; 2]>,
}

impl Adapter for Marbles {
    const NAME: &'static str = "marbles";

    fn create(setup: &Setup) -> Result<Self, EngineError> {
        // `Unsupported` skips the case, and its reason is shown.
        let Solver::Soft { substeps } = setup.settings.solver else {
            return Err(Unsupported("it has only a substepping solver"));
        };
        if setup.threads > 1 {
            return Err(Unsupported("it has no threads"));
        }
        Ok(Self {
            table: Table::default(),
            settings: *setup.settings,
            substeps,
            generations: Vec::new(),
            free: Vec::new(),
            touching: setup.observed.then(Default::default),
        })
    }
}

impl Marbles {
    fn handle(&self, slot: usize) -> Handle {
        Handle::from_bits((slot as u64) << 32 | u64::from(self.generations[slot]))
    }
}

fn slot(body: Handle) -> usize {
    (body.to_bits() >> 32) as usize
}

impl Engine for Marbles {
    fn insert(&mut self, body: &BodyDef) -> Result<Handle, EngineError> {
        let radius = body
            .shape
            .radius()
            .ok_or(Unsupported("it has only circles"))?;
        let extras = [body.spin, body.restitution, body.linear_damping];
        if extras != [0.0; 3] || body.sensor || body.filter != BodyDef::new(body.shape).filter {
            return Err(Unsupported(
                "it has no spin, bounce, damping, sensors or filters",
            ));
        }
        let inverse_mass = match (body.kind, body.mass) {
            (BodyKind::Dynamic, Mass::Density(density)) => (density * body.shape.area()).recip(),
            (BodyKind::Dynamic, Mass::Total(mass)) => mass.recip(),
            _ => 0.0,
        };
        let slot = self.free.pop().unwrap_or_else(|| {
            self.table.slots.push(None);
            self.generations.push(0);
            self.generations.len() - 1
        });
        let (position, velocity) = (body.position, body.velocity);
        self.table.slots[slot] = Some(Marble {
            position,
            velocity,
            radius,
            inverse_mass,
        });
        Ok(self.handle(slot))
    }

    fn remove(&mut self, body: Handle) -> Result<(), EngineError> {
        self.table.slots[slot(body)] = None;
        self.generations[slot(body)] += 1;
        self.free.push(slot(body));
        Ok(())
    }

    fn contains(&self, body: Handle) -> bool {
        self.table
            .slots
            .get(slot(body))
            .is_some_and(Option::is_some)
            && self.handle(slot(body)) == body
    }

    fn change(&mut self, body: Handle, change: Change) -> Result<(), EngineError> {
        match (&mut self.table.slots[slot(body)], change) {
            (Some(marble), Change::Velocity(velocity)) => marble.velocity = velocity,
            _ => return Err(Unsupported("it can change only a velocity")),
        }
        Ok(())
    }

    fn step(&mut self, _: Option<&mut dyn Profiler>) -> Result<u32, EngineError> {
        let Settings {
            gravity,
            hz,
            broadphase,
            contact_margin,
            ..
        } = self.settings;
        let margin = (broadphase != BroadPhase::Off).then_some(contact_margin);
        for _ in 0..self.substeps {
            self.table
                .substep((hz * f32::from(self.substeps)).recip(), gravity, margin);
        }
        if let Some([_, before]) = self.touching.take() {
            let now = self
                .table
                .hits
                .iter()
                .map(|hit| hit.slots.map(|slot| self.handle(slot)));
            self.touching = Some([before, now.collect()]);
        }
        Ok(0)
    }

    fn body(&self, body: Handle) -> Option<Motion> {
        let marble = self
            .contains(body)
            .then(|| self.table.slots[slot(body)])??;
        let dynamic = marble.inverse_mass > 0.0;
        Some(Motion {
            pose: Pose {
                position: marble.position,
                rotation: Rotation::IDENTITY,
            },
            center: marble.position,
            velocity: marble.velocity,
            spin: 0.0,
            mass: if dynamic {
                marble.inverse_mass.recip()
            } else {
                0.0
            },
            inertia: 0.0,
            awake: dynamic,
        })
    }

    fn events(&self, visit: &mut dyn FnMut(EventKind, Handle, Handle)) {
        if let Some([before, now]) = &self.touching {
            before
                .difference(now)
                .for_each(|&[a, b]| visit(EventKind::TouchEnd, a, b));
            now.difference(before)
                .for_each(|&[a, b]| visit(EventKind::TouchBegin, a, b));
        }
    }

    fn contacts(&self, visit: &mut dyn FnMut(&Touch)) {
        for hit in &self.table.hits {
            let [a, b] = hit.slots.map(|slot| self.handle(slot));
            let impulse = hit.impulse * f32::from(self.substeps);
            let point = TouchPoint {
                position: hit.point,
                separation: hit.gap,
                impulse,
            };
            visit(&Touch {
                a,
                b,
                normal: hit.normal,
                friction_impulse: 0.0,
                points: [Some(point), None],
            });
        }
    }
}

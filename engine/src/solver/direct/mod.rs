//! Solves a structure's joints and contacts all at once, where iteration would not hold it.
//!
//! It follows the joints' iteration in a pass and solves the same rows anew, so the contacts' iteration,
//! which comes last, finds them solved. Errors of position are taken out by a second solve, which moves
//! the bodies and can only slow them. A structure that is only deep in an overlap gets just that one.
#![allow(unsafe_code)]

mod choice;
mod contacts;
mod joints;
mod load;
mod matrix;
mod row;
mod scratch;
mod system;
mod turning;

use super::joints::Sources;
use super::kernels::Frame;
use crate::base::error::OutOfMemory;
use crate::collision::Kind;

use crate::base::memory::{Column, NONE, Pool, grown};
use crate::base::sort;
use crate::contacts::{Contacts, Links};
use crate::joints::{Joints, Structure};
use crate::settings::Limits;
use alloc::vec::Vec;
pub(super) use choice::Choice;
use row::{Body, Law, Origin};
use scratch::{Scratch, TooLarge};
use system::System;

/// Scratch space.
#[derive(Default)]
pub(crate) struct Direct {
    /// See [`Choice::make`].
    chosen: Vec<u64>,
    system: System,
    /// By slot: a body's index in the system, if the body there has that slot.
    indices: Column<u32>,
    /// The ids of the system's contacts, in the order of their keys.
    contacts: Scratch<u64>,
    /// The first and the count of the chosen structures whose bodies and contacts those are. They stay
    /// good for the step.
    listed: [u32; 2],
}

/// One pass, as the direct solver sees it.
#[derive(Clone, Copy)]
pub(super) struct Pass<'a> {
    pub frame: &'a Frame<'a>,
    pub contacts: &'a Contacts,
    pub sources: &'a Sources<'a>,
    /// Whether it is `Soft`'s push, which parts overlaps.
    pub pushes: bool,
    /// The seconds for which the bodies have travelled in this step.
    pub travelled: f32,
    /// Whether it ends a substep. If not, the bodies travel next.
    pub is_last: bool,
    /// Whether it only moves the bodies out of deep overlaps, for the whole step at once.
    pub only_parts: bool,
}

impl Direct {
    /// Makes room for that many structures and slots of bodies. The rest grows as it is used.
    pub fn reserve(&mut self, structures: usize, slots: usize) -> Result<(), OutOfMemory> {
        self.chosen.reserve_total(structures)?;
        if slots > self.indices.len() {
            self.indices.lengthen(grown(self.indices.len(), slots))?;
        }
        Ok(())
    }

    /// Makes all the room that a fixed world will have.
    pub fn fix(&mut self, limits: &Limits, slots: usize) -> Result<(), OutOfMemory> {
        let joints = limits.joints.get() as usize;
        let contacts = (limits.contacts as usize).min(8 * joints + 32);
        self.reserve(joints, slots)?;
        self.contacts.fix(contacts)?;
        self.system.fix(
            (limits.moving as usize)
                .min(slots)
                .min(2 * joints + contacts),
            joints,
            contacts,
        )
    }

    pub fn bytes(&self) -> usize {
        self.chosen.bytes() + self.system.bytes() + self.indices.bytes() + self.contacts.bytes()
    }

    pub(super) fn has_work(&self) -> bool {
        !self.chosen.is_empty()
    }

    /// Chooses the structures for this step.
    pub(super) fn choose(&mut self, joints: &mut Joints, choice: Choice) {
        self.listed = [0; 2];
        choice.make(joints, &mut self.chosen);
    }

    /// # Safety
    /// The frame, the contacts and the joints must be those of `choose`, and nothing else may use them
    /// until this returns.
    pub(super) unsafe fn run(&mut self, joints: &mut Joints, pass: Pass) {
        let chosen = core::mem::take(&mut self.chosen);
        for together in chosen.chunk_by(|a, b| a >> 32 == b >> 32) {
            // SAFETY: the caller's promise is the same.
            if together.len() > 1 && unsafe { self.solve(joints, together, pass) }.is_ok() {
                continue;
            }
            for alone in together.chunks(1) {
                let index = alone[0] as u32 as usize;
                if joints.structures.all[index].has_failed {
                    continue;
                }
                // SAFETY: as above.
                if unsafe { self.solve(joints, alone, pass) }.is_err() {
                    // With other contacts it may yet succeed, but not if its joints alone are too dense.
                    joints.structures.all[index].has_failed = self.contacts.is_empty();
                }
            }
        }
        self.chosen = chosen;
    }

    /// Changes nothing if it fails.
    ///
    /// # Safety
    /// As for `run`.
    unsafe fn solve(
        &mut self,
        joints: &Joints,
        chosen: &[u64],
        mut pass: Pass,
    ) -> Result<(), TooLarge> {
        pass.only_parts = !chosen.iter().any(|&key| structure(joints, key).is_exact());
        if pass.only_parts && pass.travelled > 0.0 {
            return Ok(());
        }
        let listed = [chosen[0] as u32, chosen.len() as u32];
        if core::mem::take(&mut self.listed) != listed {
            self.list(joints, chosen, &pass)?;
        }
        self.listed = listed;
        self.build(joints, chosen, &pass)?;
        let time = pass.frame.tuning.substep;
        if !pass.only_parts {
            if pass.is_last {
                self.system.damp_changes();
                self.system.solve(time, false)?;
            } else {
                let angle = self.system.allow_for_steady_turn(time);
                self.system.solve(time, true)?;
                if !self.system.is_steady(angle) {
                    self.build(joints, chosen, &pass)?;
                    self.system.solve(time, true)?;
                }
            }
            // SAFETY: the caller's promise is the same.
            unsafe { self.store(&pass) };
        }
        if self.system.solve_pushes(time)? {
            // SAFETY: as above.
            unsafe { self.store_pushes(&pass) };
        }
        Ok(())
    }

    fn build(&mut self, joints: &Joints, chosen: &[u64], pass: &Pass) -> Result<(), TooLarge> {
        let (free, velocities) = (&pass.sources.free, &pass.sources.velocities);
        for body in self.system.bodies.iter_mut() {
            body.start(free.of(body.place), velocities.of(body.place));
        }
        self.system.rows.clear();
        self.system.matrix.clear();
        for structure in chosen.iter().map(|&key| structure(joints, key)) {
            for &slot in joints.structures.joints_of(structure) {
                self.add_joint(joints, slot, structure.gyration, pass)?;
            }
        }
        (0..self.contacts.len()).try_for_each(|index| {
            self.add_contact(pass.contacts.graph.edge(self.contacts[index] as u32), pass)
        })
    }

    /// Lists the system's contacts, and its bodies so that each is next to an earlier one.
    fn list(&mut self, joints: &Joints, chosen: &[u64], pass: &Pass) -> Result<(), TooLarge> {
        self.system.bodies.clear();
        self.contacts.clear();
        for &key in chosen {
            for &slot in joints.structures.joints_of(structure(joints, key)) {
                for body in joints.all[slot as usize].dynamic_bodies() {
                    self.add_body(body, pass)?;
                }
            }
        }
        if !structure(joints, chosen[0]).takes_contacts() {
            return Ok(());
        }
        let graph = &pass.contacts.graph;
        for body in self.system.bodies.iter() {
            let mut links = Links::of(pass.frame.bodies, body.slot);
            while let Some((id, side)) = links.next(graph) {
                let edge = graph.edge(id);
                let is_taken = match self.has(edge.slots[1 - side]) {
                    // One between two of its own bodies is taken from B.
                    true => side == 1 && edge.kind != Kind::Sensor,
                    false => load::bears_on(pass.contacts, edge, side),
                };
                if is_taken {
                    self.contacts.push(graph.key(id))?;
                }
            }
        }
        sort(&mut self.contacts);
        for index in 0..self.contacts.len() {
            let id = graph.find(self.contacts[index]).ok_or(TooLarge)?;
            let edge = graph.edge(id);
            self.contacts[index] = id.into();
            for side in edge.kind.pushed_sides() {
                self.add_body(edge.slots[side], pass)?;
            }
        }
        Ok(())
    }

    fn has(&self, slot: u32) -> bool {
        let index = self.indices[slot as usize] as usize;
        (self.system.bodies.get(index)).is_some_and(|body| body.slot == slot)
    }

    fn add_body(&mut self, slot: u32, pass: &Pass) -> Result<(), TooLarge> {
        if !self.has(slot) {
            let body = Body::new(pass.frame.bodies, slot);
            self.indices[slot as usize] = self.system.bodies.push(body)?;
        }
        Ok(())
    }

    #[inline]
    fn indices_of(&self, slots: [u32; 2], dynamic: [bool; 2]) -> [u32; 2] {
        let index = |side: usize| match dynamic[side] {
            true => self.indices[slots[side] as usize],
            false => NONE,
        };
        [index(0), index(1)]
    }

    /// # Safety
    /// As for `run`.
    unsafe fn store(&self, pass: &Pass) {
        // A damper's impulse is not stored, or iteration would take it back from a light body and leave it
        // what the other rows had set against it. So the next warm start must not repeat it either.
        let keep = |body: &Body, [x, y, turn]: [f32; 3]| {
            let (linear, angular) = (body.response.inverse_mass, body.response.inverse_inertia);
            let change = [linear * x, linear * y, angular * turn];
            // SAFETY: the body is awake, and the caller vouches for the rest.
            unsafe { pass.sources.free.add(body.place, 1.0, change) };
        };
        for (index, body) in self.system.bodies.iter().enumerate() {
            let mut velocity = self.system.velocity(index);
            if body.response.inverse_inertia == 0.0 {
                velocity[2] = body.velocity[2];
            }
            // SAFETY: the body is awake, and the caller vouches for the rest.
            unsafe { pass.sources.velocities.set(body.place, velocity) };
            if body.damper > 0.0 {
                let impulse = body.damper * (body.steady_spin - velocity[2]);
                keep(body, [0.0, 0.0, impulse]);
            }
        }
        for row in self.system.rows.iter() {
            let is_damper = matches!(row.law, Law::Sway(..));
            for side in (0..2).filter(|_| is_damper) {
                if let Some(body) = self.system.bodies.get(row.bodies[side] as usize) {
                    let part = row.parts()[side];
                    keep(body, part.map(|share| share as f32 * row.impulse));
                }
            }
            // SAFETY: the row is in use, and the caller vouches for the rest.
            unsafe {
                match row.origin {
                    Origin::Field(field, _) if is_damper => *field = 0.0,
                    Origin::Field(field, scale) => *field = row.impulse * scale,
                    Origin::Point(at, point) => self.store_point(row, at, point, pass),
                }
            }
        }
    }

    /// # Safety
    /// As for `run`.
    unsafe fn store_pushes(&self, pass: &Pass) {
        let (sources, time) = (pass.sources, pass.frame.tuning.substep);
        let real = match pass.only_parts {
            true => 0.0,
            false => (self.system).braking_share(|body| sources.velocities.of(body.place)),
        };
        for (index, body) in self.system.bodies.iter().enumerate() {
            let (place, push) = (body.place, self.system.velocity(index));
            // No row stores the real share, so the next warm start must not repeat it.
            // SAFETY: the body is awake, and the caller vouches for the rest.
            unsafe {
                sources.travels.add(place, time * (1.0 - real), push);
                sources.velocities.add(place, real, push);
                sources.free.add(place, real, push);
            }
        }
        for row in self.system.rows.iter().filter(|_| pass.only_parts) {
            if let Origin::Point(at, point) = row.origin {
                // SAFETY: the row is in use, and the caller vouches for the rest.
                unsafe { self.hide_depth(row, at, point, pass) };
            }
        }
    }
}

fn structure(joints: &Joints, key: u64) -> &Structure {
    &joints.structures.all[key as u32 as usize]
}

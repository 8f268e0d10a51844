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
mod scratch;
mod system;
mod turning;

use super::joints::Source;
use super::kernels::Frame;
use crate::base::error::OutOfMemory;
use crate::collision::Kind;

use crate::base::memory::{Column, NONE, Pool, grown};
use crate::base::sort;
use crate::bodies::layout::Group;
use crate::contacts::{Contacts, Links};
use crate::joints::{Joints, place_of};
use crate::settings::Limits;
use alloc::vec::Vec;
pub(super) use choice::Choice;
use scratch::{Scratch, TooLarge};
use system::{Body, Law, Origin, System};

/// Scratch space.
#[derive(Default)]
pub(crate) struct Direct {
    /// See [`Choice::make`].
    chosen: Vec<u64>,
    system: System,
    /// By slot: a body's index in the system, if the body there has that slot.
    indices: Column<u32>,
    keys: Scratch<u64>,
}

/// One pass, as the direct solver sees it.
#[derive(Clone, Copy)]
pub(super) struct Pass<'a> {
    pub frame: &'a Frame<'a>,
    pub contacts: &'a Contacts,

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
        self.keys.fix(contacts)?;
        self.system.fix(
            (limits.moving as usize)
                .min(slots)
                .min(2 * joints + contacts),
            joints,
            contacts,
        )
    }

    pub fn bytes(&self) -> usize {
        self.chosen.bytes() + self.system.bytes() + self.indices.bytes() + self.keys.bytes()
    }

    pub(super) fn has_work(&self) -> bool {
        !self.chosen.is_empty()
    }

    /// Chooses the structures for this step.
    pub(super) fn choose(&mut self, joints: &mut Joints, choice: Choice) {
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
                    joints.structures.all[index].has_failed = self.keys.is_empty();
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
        joints: &mut Joints,
        chosen: &[u64],

        mut pass: Pass,
    ) -> Result<(), TooLarge> {
        pass.only_parts = !chosen
            .iter()
            .any(|&key| joints.structures.all[key as u32 as usize].is_exact());
        if pass.only_parts && pass.travelled > 0.0 {
            return Ok(());
        }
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
            unsafe { self.store(joints, &pass) };
        }
        if self.system.solve_pushes(time)? {
            // SAFETY: as above.
            unsafe { self.store_pushes(&pass) };
        }
        Ok(())
    }

    fn build(&mut self, joints: &Joints, chosen: &[u64], pass: &Pass) -> Result<(), TooLarge> {
        self.system.clear();
        self.keys.clear();
        for structure in chosen
            .iter()
            .map(|&key| &joints.structures.all[key as u32 as usize])
        {
            for &slot in joints.structures.joints_of(structure) {
                self.add_joint(joints, slot, structure.gyration, pass)?;
            }
        }
        if !joints.structures.all[chosen[0] as u32 as usize].takes_contacts() {
            return Ok(());
        }
        let graph = &pass.contacts.graph;
        for body in self.system.bodies.iter() {
            let mut links = Links::of(pass.frame.bodies, body.slot);
            while let Some((id, side)) = links.next(graph) {
                let edge = graph.edge(id);
                let is_taken = match self.find(edge.slots[1 - side]) {
                    // One between two of its own bodies is taken from B.
                    Some(_) => side == 1 && edge.kind != Kind::Sensor,
                    None => load::bears_on(pass.contacts, edge, side),
                };
                if is_taken {
                    self.keys.push(graph.key(id))?;
                }
            }
        }
        sort(&mut self.keys);
        for index in 0..self.keys.len() {
            if let Some(id) = graph.find(self.keys[index]) {
                self.add_contact(graph.edge(id), pass)?;
            }
        }
        Ok(())
    }

    fn find(&self, slot: u32) -> Option<u32> {
        let index = self.indices[slot as usize];
        (self.system.bodies.get(index as usize)?.slot == slot).then_some(index)
    }

    /// The indices of two bodies, which it adds if they are dynamic and new.
    fn add_bodies(
        &mut self,
        slots: [u32; 2],
        dynamic: [bool; 2],
        pass: &Pass,
    ) -> Result<[u32; 2], TooLarge> {
        let mut indices = [NONE; 2];
        for side in (0..2).filter(|&side| dynamic[side]) {
            let slot = slots[side];
            if self.find(slot).is_none() {
                let (bodies, place) = (pass.frame.bodies, place_of(pass.frame.bodies, slot));
                let velocities = [Group::FREE_VELOCITY, Group::Velocity].map(|group| {
                    let [x, y, spin, _] = bodies.group(group, place);
                    [x, y, spin]
                });
                self.indices[slot as usize] = self.system.add_body(
                    slot,
                    bodies.response(place),
                    bodies.pose(place).position,
                    velocities,
                )?;
            }
            indices[side] = self.indices[slot as usize];
        }
        Ok(indices)
    }

    /// # Safety
    /// As for `run`.
    unsafe fn store(&self, joints: &mut Joints, pass: &Pass) {
        let bodies = pass.frame.bodies;
        let [velocities, free] =
            [Group::Velocity, Group::FREE_VELOCITY].map(|group| Source::new(bodies, group));
        // A damper's impulse is not stored, or iteration would take it back from a light body and leave it
        // what the other rows had set against it. So the next warm start must not repeat it either.
        let keep = |body: &Body, impulse: [f32; 3]| {
            let (place, response) = (place_of(bodies, body.slot), body.response);
            let ([x, y, spin], linear) = (free.of(place), response.inverse_mass);
            let kept = [
                x + linear * impulse[0],
                y + linear * impulse[1],
                spin + response.inverse_inertia * impulse[2],
            ];
            // SAFETY: the body is awake, and the caller vouches for the rest.
            unsafe { free.set(place, kept) };
        };
        for (index, body) in self.system.bodies.iter().enumerate() {
            let (place, mut velocity) = (place_of(bodies, body.slot), self.system.velocity(index));
            if body.response.inverse_inertia == 0.0 {
                velocity[2] = velocities.of(place)[2];
            }
            // SAFETY: the body is awake, and the caller vouches for the rest.
            unsafe { velocities.set(place, velocity) };
            if body.damper > 0.0 {
                keep(
                    body,
                    [0.0, 0.0, body.damper * (body.steady_spin - velocity[2])],
                );
            }
        }
        for row in self.system.rows.iter() {
            match row.origin {
                Origin::Joint(slot, field) if matches!(row.law, Law::Sway(..)) => {
                    for (body, part) in row.bodies.into_iter().zip(row.parts()) {
                        if let Some(body) = self.system.bodies.get(body as usize) {
                            keep(body, part.map(|share| share as f32 * row.impulse));
                        }
                    }
                    let (rows, at) = joints.row_mut(slot);
                    rows.set(at, field.into(), 0.0);
                }
                Origin::Joint(slot, field) => {
                    let (rows, at) = joints.row_mut(slot);
                    rows.set(at, field.into(), row.impulse * self.response(row.bodies));
                }
                // SAFETY: the row is in use, and the caller vouches for the rest.
                Origin::Point(at, point) => unsafe { self.store_point(row, at, point, pass) },
                // SAFETY: as above.
                Origin::Friction(at, field) => unsafe {
                    *pass.contacts.rows.address(at, field.into()) = row.impulse;
                },
            }
        }
    }

    /// # Safety
    /// As for `run`.
    unsafe fn store_pushes(&self, pass: &Pass) {
        let (bodies, time) = (pass.frame.bodies, pass.frame.tuning.substep);
        let [travels, velocities, free] = [Group::Travel, Group::Velocity, Group::FREE_VELOCITY]
            .map(|group| Source::new(bodies, group));
        let real = match pass.only_parts {
            true => 0.0,
            false => (self.system).braking_share(|slot| velocities.of(place_of(bodies, slot))),
        };
        for (index, body) in self.system.bodies.iter().enumerate() {
            let (place, push) = (place_of(bodies, body.slot), self.system.velocity(index));
            // No row stores the real share, so the next warm start must not repeat it.
            for (to, factor) in [
                (&travels, time * (1.0 - real)),
                (&velocities, real),
                (&free, real),
            ] {
                let old = to.of(place);
                // SAFETY: the body is awake, and the caller vouches for the rest.
                unsafe { to.set(place, [0, 1, 2].map(|axis| old[axis] + factor * push[axis])) };
            }
        }
        for row in self.system.rows.iter().filter(|_| pass.only_parts) {
            if let Origin::Point(at, point) = row.origin {
                // SAFETY: the row is in use, and the caller vouches for the rest.
                unsafe { self.hide_depth(row, at, point, pass) };
            }
        }
    }

    /// The sum of two bodies' inverse masses, by which a joint's stored impulses are scaled.
    fn response(&self, bodies: [u32; 2]) -> f32 {
        let [a, b] = bodies.map(|index| {
            self.system
                .bodies
                .get(index as usize)
                .map_or(0.0, |it| it.response.inverse_mass)
        });
        a + b
    }
}

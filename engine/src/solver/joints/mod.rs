//! The joints' kernels, and the one object through which the rest of the engine reaches joints.
//!
//! Only making a joint, or room for one, makes that object. A program that does neither links none
//! of the code behind it.
#![allow(unsafe_code)]

mod frames;
mod overlaps;
mod row;
mod solve;
mod sweep;
mod vector;

use super::Tuning;
use super::kernels::Frame;
use crate::base::memory::NONE;
use crate::base::workers::Workers;
use crate::bodies::{Bodies, Place};
use crate::contacts::Contacts;
use crate::joints::Joints;
use alloc::boxed::Box;
pub(crate) use sweep::JointPass;

/// What has happened to a body.
#[derive(Clone, Copy)]
pub(crate) enum BodyChange {
    /// Its mass, inertia or centre.
    Mass,
    Kind,
    /// It has woken or fallen asleep, with all its island.
    SleepState,
    /// It is about to be removed.
    Removal,
}

/// The body at the other end of a joint.
pub(crate) struct Neighbour {
    pub slot: u32,
    /// Whether both are dynamic, and so of one island.
    pub in_island: bool,
    /// Whether a motor is moving the joint.
    pub driven: bool,
}

pub(super) trait JointSet: Send + Sync {
    fn joints(&self) -> &Joints;
    fn joints_mut(&mut self) -> &mut Joints;
    fn next_neighbour(&self, body: u32, link: &mut Option<u32>) -> Option<Neighbour>;
    fn follow(&mut self, bodies: &Bodies, row: usize);
    fn update(&mut self, bodies: &mut Bodies, body: u32, change: BodyChange);
    fn forget_impulses(&mut self);
    fn rewind(&mut self);
    fn soften_overlaps(&self, bodies: &Bodies, contacts: &mut Contacts, tuning: &Tuning);
    fn bytes(&self) -> usize;
    /// Makes the schedule. Returns how many threads it will keep busy, which is 0 if no joint is awake.
    fn plan(&mut self, bodies: &Bodies, workers: &Workers) -> usize;

    /// # Safety
    /// `plan` must have come after the last change. The frame must be of the same bodies, and
    /// nothing else may use them until this returns.
    unsafe fn run(&mut self, frame: &Frame, workers: &mut Workers, pass: JointPass);
}

impl JointSet for Joints {
    fn joints(&self) -> &Joints {
        self
    }

    fn joints_mut(&mut self) -> &mut Joints {
        self
    }

    fn next_neighbour(&self, body: u32, link: &mut Option<u32>) -> Option<Neighbour> {
        let (slot, side) = self.next(link.get_or_insert_with(|| self.first_link(body)))?;
        let joint = &self.all[slot as usize];
        let other = joint.bodies[1 - side];
        Some(Neighbour {
            // The world is no body, so a joint to it leads back.
            slot: if other == NONE { body } else { other },
            in_island: joint.class.dynamic == [true; 2],
            driven: self.is_driving(slot),
        })
    }

    fn follow(&mut self, bodies: &Bodies, row: usize) {
        let place = Place::moving(row);
        Joints::follow(self, bodies.tag(place).slot, place);
    }

    fn update(&mut self, bodies: &mut Bodies, body: u32, change: BodyChange) {
        match change {
            BodyChange::Mass => self.update_mass(bodies, body),
            BodyChange::Kind => self.update_kind(bodies, body),
            BodyChange::SleepState => self.update_sleep_state(bodies, body),
            BodyChange::Removal => self.remove_of(bodies, body),
        }
    }

    fn forget_impulses(&mut self) {
        Joints::forget_impulses(self);
    }

    fn rewind(&mut self) {
        self.slots.rewind();
    }

    fn soften_overlaps(&self, bodies: &Bodies, contacts: &mut Contacts, tuning: &Tuning) {
        if self.len() > 0 {
            overlaps::soften(self, bodies, contacts, tuning);
        }
    }

    fn bytes(&self) -> usize {
        Joints::bytes(self)
    }

    fn plan(&mut self, bodies: &Bodies, workers: &Workers) -> usize {
        Joints::plan(self, bodies);
        let largest = self.schedule.colours().map(<[_]>::len).max().unwrap_or(0);
        workers
            .parts(largest, sweep::LEAST_SPANS)
            .min(self.schedule.len())
    }

    unsafe fn run(&mut self, frame: &Frame, workers: &mut Workers, pass: JointPass) {
        // SAFETY: the caller's promise, and the joints are borrowed uniquely.
        unsafe { sweep::run(self, frame, workers, pass) }
    }
}

/// A world's joints, if it has ever had any.
#[derive(Default)]
pub(crate) struct AnyJoints(pub(super) Option<Box<dyn JointSet>>);

impl AnyJoints {
    pub fn get(&self) -> Option<&Joints> {
        self.0.as_deref().map(JointSet::joints)
    }

    pub fn get_mut(&mut self) -> Option<&mut Joints> {
        self.0.as_deref_mut().map(JointSet::joints_mut)
    }

    /// The call that links the joints' code.
    pub fn get_or_make(&mut self, substep: f32) -> &mut Joints {
        self.0
            .get_or_insert_with(|| Box::new(Joints::new(substep)))
            .joints_mut()
    }

    /// Walks a body's joints. `link` starts as `None`.
    #[inline]
    pub fn next_neighbour(&self, body: u32, link: &mut Option<u32>) -> Option<Neighbour> {
        self.0.as_ref()?.next_neighbour(body, link)
    }

    /// Hears that a body has come to this row of its table.
    #[inline]
    pub fn follow(&mut self, bodies: &Bodies, row: usize) {
        if let Some(joints) = &mut self.0 {
            joints.follow(bodies, row);
        }
    }

    #[inline]
    pub fn update(&mut self, bodies: &mut Bodies, body: u32, change: BodyChange) {
        if let Some(joints) = &mut self.0 {
            joints.update(bodies, body, change);
        }
    }

    pub fn forget_impulses(&mut self) {
        if let Some(joints) = &mut self.0 {
            joints.forget_impulses();
        }
    }

    /// Follows the contacts' refresh, under `Soft`.
    #[inline]
    pub fn soften_overlaps(&self, bodies: &Bodies, contacts: &mut Contacts, tuning: &Tuning) {
        if let Some(joints) = &self.0 {
            joints.soften_overlaps(bodies, contacts, tuning);
        }
    }

    /// Orders the free slots as those of a new world. There must be no joint.
    pub fn rewind(&mut self) {
        if let Some(joints) = &mut self.0 {
            joints.rewind();
        }
    }

    pub fn bytes(&self) -> usize {
        self.0.as_ref().map_or(0, |joints| joints.bytes())
    }
}

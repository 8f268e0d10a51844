//! The player's own record of which joints live, and which bodies they join.

use alloc::vec::Vec;

use physlab_engine::{Handle, JointDef, JointHandle};

use super::room::{cover, heap_bytes, with_room};
use super::roster::{Label, NONE, Origin, Roster, slot_of};
use crate::adapter::{Engine, EngineError, Feature};
use crate::program::Program;
use crate::wire::wire_structs;

/// A joint that has broken.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BreakRecord {
    /// The step that broke it, from 1.
    pub step: u32,
    /// What the scenario called it.
    pub joint: Label,
    /// Its second body.
    pub b: Label,
}

wire_structs! { BreakRecord in "joints" { step, joint, b } }

pub(crate) struct Joints<'p> {
    /// It knows a joint by a body's handle of the same bits.
    pub roster: Roster<'p>,
    /// By the joint's slot.
    pub(super) joints: Vec<Joint>,
    /// By a body's slot: the first of the ends that are on it.
    first_ends: Vec<u32>,
    /// By group: how many bodies were refused since one was last made.
    pub refused_bodies: Vec<u32>,
    /// Those of the latest step.
    pub(super) broken: Vec<BreakRecord>,
}

#[derive(Clone, Copy)]
pub(super) struct Joint {
    /// In its bodies' coordinates.
    pub def: JointDef,
    pub ends: [End; 2],
}

/// A link in the list of a body's joints. Its number is twice the joint's slot, plus 1 for `b`.
#[derive(Clone, Copy)]
pub(super) struct End {
    /// A slot, or `NONE` for the world.
    pub body: u32,
    previous: u32,
    next: u32,
}

pub(crate) fn joint_handle(handle: Handle) -> JointHandle {
    JointHandle::from_bits(handle.to_bits())
}

impl<'p> Joints<'p> {
    pub fn new(program: &'p Program) -> Result<Self, EngineError> {
        let mut refused_bodies = with_room(program.group_peaks.len())?;
        refused_bodies.resize(program.group_peaks.len(), 0);
        let can_break = program.features.contains(Feature::BreakableJoints);
        Ok(Self {
            roster: Roster::new(program, true)?,
            joints: with_room(program.peak_joints as usize)?,
            first_ends: with_room(program.peak_bodies as usize)?,
            refused_bodies,
            broken: with_room(usize::from(can_break) * program.peak_joints as usize)?,
        })
    }

    fn end(&mut self, end: u32) -> Option<&mut End> {
        let joint = self.joints.get_mut(end as usize / 2)?;
        Some(&mut joint.ends[end as usize % 2])
    }

    pub fn add(
        &mut self,
        handle: Handle,
        group: u32,
        def: JointDef,
        bodies: [u32; 2],
    ) -> Result<(), EngineError> {
        self.roster.add(handle, group, Origin::default())?;
        let slot = slot_of(handle);
        let ends = bodies.map(|body| End {
            body,
            previous: NONE,
            next: NONE,
        });
        let mut joint = Joint { def, ends };
        for (end, number) in joint.ends.iter_mut().zip(2 * slot..) {
            if end.body != NONE {
                cover(&mut self.first_ends, end.body as usize, NONE)?;
                end.next = core::mem::replace(&mut self.first_ends[end.body as usize], number);
                if let Some(next) = self.end(end.next) {
                    next.previous = number;
                }
            }
        }
        cover(&mut self.joints, slot as usize, joint)?;
        self.joints[slot as usize] = joint;
        Ok(())
    }

    pub fn forget(&mut self, slot: u32) {
        self.roster.remove(slot);
        for End {
            body,
            previous,
            next,
        } in self.joints[slot as usize].ends
        {
            if let Some(end) = self.end(previous) {
                end.next = next;
            } else if let Some(first) = self.first_ends.get_mut(body as usize) {
                *first = next;
            }
            if let Some(end) = self.end(next) {
                end.previous = previous;
            }
        }
    }

    /// Forgets the joints that the engine's last step has broken.
    #[inline(never)]
    pub fn forget_broken(&mut self, engine: &impl Engine, bodies: &Roster, step: u32) {
        self.broken.clear();
        engine.broken_joints(&mut |joint| {
            let handle = Handle::from_bits(joint.to_bits());
            if let Some(joint) = self.roster.label(handle) {
                let b = bodies
                    .member(self.joints[slot_of(handle) as usize].ends[1].body)
                    .label;
                self.broken.push(BreakRecord { step, joint, b });
                self.forget(slot_of(handle));
            }
        });
    }

    pub fn on_body_asked(&mut self, group: u32, was_made: bool) {
        let refused = &mut self.refused_bodies[group as usize];
        *refused = if was_made {
            0
        } else {
            refused.saturating_add(1)
        };
    }

    /// Forgets the body's joints, which the engine has removed with it.
    #[inline(never)]
    pub fn on_body_removed(&mut self, body: u32) {
        while let Some(&end) = self.first_ends.get(body as usize)
            && end != NONE
        {
            self.forget(end / 2);
        }
    }

    pub fn memory(&self) -> usize {
        size_of::<Self>()
            + self.roster.memory()
            + heap_bytes(&self.joints)
            + heap_bytes(&self.first_ends)
            + heap_bytes(&self.refused_bodies)
            + heap_bytes(&self.broken)
    }
}

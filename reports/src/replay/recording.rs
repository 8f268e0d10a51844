//! A replay, unpacked.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::look::Appearance;
use super::rows::{Cast, Contact, Joint, Pose};

#[derive(Clone, Debug, Default)]
pub(crate) struct Recording {
    pub hz: f32,
    pub quantum: f64,
    pub appearances: Vec<Appearance>,
    /// For each body that ever appears, its index in `appearances`. One that changes its shape or its
    /// role is here once for each.
    pub bodies: Vec<u32>,
    /// For each body, its number in its group. Empty, and the velocities 0, if they are not known.
    pub members: Vec<u32>,
    pub joint_groups: Vec<JointGroup>,
    pub frames: Vec<Frame>,
}

/// The joints of one name and one kind.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct JointGroup {
    pub name: String,
    pub kind: String,
}

/// The world after a step. Poses are in order of `body`.
#[derive(Clone, Debug, Default)]
pub(crate) struct Frame {
    pub step: u64,
    /// Bodies in the world, which is more than the frame holds when the scene was thinned.
    pub alive: u64,
    pub moving: Vec<Pose>,
    /// The static bodies, shared with the frame before unless they have changed.
    pub fixed: Arc<Vec<Pose>>,
    /// None if they were not recorded at this step.
    pub contacts: Option<Vec<Contact>>,
    pub joints: Vec<Joint>,
    pub casts: Vec<Cast>,
}

impl Frame {
    pub fn poses(&self) -> impl Iterator<Item = &Pose> {
        self.fixed.iter().chain(&self.moving)
    }

    /// The memory that it takes of its own, counted in poses.
    pub fn weight(&self, before: Option<&Self>) -> usize {
        let shared = before.is_some_and(|before| Arc::ptr_eq(&before.fixed, &self.fixed));
        // Shared bodies take no memory, but each frame takes the time to look at them.
        let fixed = self.fixed.len() / if shared { 8 } else { 1 };
        // Contacts count only in a crush. Otherwise all engines get their frames at the same steps.
        let contacts = self.contacts.as_ref().map_or(0, Vec::len) / 4;
        fixed + self.moving.len().max(contacts) + self.joints.len() + self.casts.len()
    }
}

impl Recording {
    pub fn appearance(&self, body: u32) -> &Appearance {
        &self.appearances[self.bodies[body as usize] as usize]
    }

    /// The frame of this step, or else the first after it, or else the last.
    pub fn frame_at(&self, step: u64) -> Option<&Frame> {
        let later = self.frames.iter().find(|frame| frame.step >= step);
        later.or(self.frames.last())
    }
}

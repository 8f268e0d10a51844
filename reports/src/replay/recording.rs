//! A replay, unpacked, and how it is made smaller.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::look::Appearance;
use super::rows::{Cast, Contact, Joint, Pose};
use super::stored::Replay;

/// With fewer frames than this, motion is worth more than contacts.
const FRAMES_WITH_CONTACTS: usize = 40;

#[derive(Clone, Debug, Default)]
pub(crate) struct Recording {
    pub hz: f32,
    pub quantum: f64,
    pub appearances: Vec<Appearance>,
    /// For each body that ever appears, its index in `appearances`.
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
        let contacts = self.contacts.as_ref().map_or(0, Vec::len) / 2;
        fixed + self.moving.len() + contacts + self.joints.len() + self.casts.len()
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

    /// Packs it into about `bytes`, unless `fewest` frames take more. The first frame, the last and
    /// the `pinned` ones stay whole.
    pub fn shrink(&mut self, bytes: usize, fewest: usize, pinned: impl Fn(u64) -> bool) -> Replay {
        let mut has_contacts = self.frames.iter().any(|frame| frame.contacts.is_some());
        // Frames that are farther apart differ more, so each guess falls a little short.
        for _ in 0..5 {
            let replay = Replay::pack(self);
            let frames = self.frames.len();
            let affordable = frames * bytes / replay.frame_bytes().max(1);
            if affordable >= frames {
                return replay;
            }
            if affordable < FRAMES_WITH_CONTACTS && std::mem::take(&mut has_contacts) {
                let inner = self.frames.iter_mut().take(frames - 1).skip(1);
                inner
                    .filter(|frame| !pinned(frame.step))
                    .for_each(|frame| frame.contacts = None);
            } else if frames <= fewest {
                return replay;
            } else {
                self.keep_frames((affordable * 9 / 10).max(fewest), &pinned);
            }
        }
        Replay::pack(self)
    }

    /// Drops frames evenly until `wanted` are left, beside the `pinned` ones.
    pub fn keep_frames(&mut self, wanted: usize, pinned: impl Fn(u64) -> bool) {
        let (frames, wanted) = (self.frames.len(), wanted.max(2));
        if wanted >= frames {
            return;
        }
        let mut keep = vec![false; frames];
        for place in 0..wanted {
            keep[place * (frames - 1) / (wanted - 1)] = true;
        }
        let mut keep = keep.into_iter();
        // A cast may be made only once, so the next frame shows those of a frame that is dropped.
        let mut casts = Vec::new();
        self.frames.retain_mut(|frame| {
            let kept = keep.next() == Some(true) || pinned(frame.step);
            if !frame.casts.is_empty() {
                casts = std::mem::take(&mut frame.casts);
            }
            if kept {
                frame.casts = std::mem::take(&mut casts);
            }
            kept
        });
    }
}

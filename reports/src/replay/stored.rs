//! A replay as JSON. Each of a frame's tables is a text of [`table`].

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::format1;
use super::look::{Appearance, is_default};
use super::recording::{Frame, JointGroup, Recording};
use super::rows::{MOST_BODIES_WITH_CONTACTS, Packed, Units};
use super::table::{self, Row};

const VERSION: u32 = 3;
/// More than any recorder makes. Rows that do not change take no text, so a short file could
/// otherwise unpack to any size.
const MOST_ROWS: usize = 8_000_000;

/// Why a stored replay cannot be used.
#[derive(Debug, thiserror::Error)]
pub enum ReplayError {
    #[error("the replay has format version {0}, and this physlab reads up to {VERSION}")]
    Newer(u32),
    /// It contradicts itself or is cut short.
    #[error("the replay is damaged")]
    Damaged,
}

/// The fields are those of [`Recording`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Stored {
    version: u32,
    hz: f32,
    /// Positions are whole multiples of this many metres.
    quantum: f64,
    #[serde(rename = "costumes")]
    appearances: Vec<Appearance>,
    bodies: Vec<u32>,
    #[serde(default, skip_serializing_if = "is_default")]
    members: Vec<u32>,
    #[serde(default, skip_serializing_if = "is_default")]
    joint_groups: Vec<JointGroup>,
    frames: Vec<PackedFrame>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct PackedFrame {
    step: u64,
    alive: u64,
    /// Those that move; in format 1, all.
    poses: String,
    #[serde(default, skip_serializing_if = "is_default")]
    fixed: String,
    /// The changes since the last frame that has them.
    #[serde(default, skip_serializing_if = "is_default")]
    contacts: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    joints: String,
    #[serde(default, skip_serializing_if = "is_default")]
    casts: String,
}

/// The state of a scene's bodies at some of its steps. Reading one checks all of it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Stored", into = "Stored")]
pub struct Replay(Stored);

/// The rows of one table in the latest frame.
#[derive(Default)]
struct Latest(Vec<Row>);

impl Latest {
    fn write(&mut self, things: &[impl Packed], units: &Units) -> String {
        let mut rows: Vec<Row> = things.iter().map(|thing| thing.pack(units)).collect();
        rows.sort_by_key(|(key, _)| *key);
        rows.dedup_by_key(|(key, _)| *key);
        rows.truncate(rows.partition_point(|(key, _)| *key < table::LARGEST as u64));
        let text = table::encode(&self.0, &rows);
        self.0 = rows;
        text
    }

    fn read<T: Packed>(&mut self, text: &str, units: &Units, room: &mut usize) -> Option<Vec<T>> {
        self.0 = table::decode(&self.0, text)?;
        *room = room.checked_sub(self.0.len())?;
        (self.0.iter())
            .map(|(key, numbers)| T::unpack(*key, *numbers, units))
            .collect()
    }
}

impl Replay {
    /// The steps that have a frame, in order.
    pub fn steps(&self) -> impl Iterator<Item = u64> {
        self.0.frames.iter().map(|frame| frame.step)
    }

    pub(crate) fn unpack(&self) -> Recording {
        self.0
            .unpack()
            .expect("a replay is checked when it is made")
    }

    /// Packs the recording, leaving out the bodies that no frame shows.
    pub(crate) fn pack(recording: &Recording) -> Self {
        let mut shown = vec![false; recording.bodies.len()];
        for (index, frame) in recording.frames.iter().enumerate() {
            let fixed = frame.fixed.iter().take(if repeats_fixed(recording, index) {
                0
            } else {
                usize::MAX
            });
            fixed
                .chain(&frame.moving)
                .for_each(|pose| shown[pose.body as usize] = true);
        }
        let of_shown = |all: &[u32]| -> Vec<u32> {
            (all.iter().zip(&shown))
                .filter_map(|(value, shown)| shown.then_some(*value))
                .collect()
        };
        let bodies = of_shown(&recording.bodies);
        let count_before = |count: &mut u32, shown: &bool| {
            Some(std::mem::replace(count, *count + u32::from(*shown)))
        };
        let units = Units {
            quantum: recording.quantum,
            bodies: bodies.len(),
            joint_groups: recording.joint_groups.len(),
            places: &shown.iter().scan(0, count_before).collect::<Vec<_>>(),
        };
        let [mut moving, mut fixed, mut contacts, mut joints, mut casts]: [Latest; 5] =
            Default::default();
        let frames = recording
            .frames
            .iter()
            .enumerate()
            .map(|(index, frame)| PackedFrame {
                step: frame.step,
                alive: frame.alive,
                poses: moving.write(&frame.moving, &units),
                fixed: match repeats_fixed(recording, index) {
                    true => String::new(),
                    false => fixed.write(&frame.fixed, &units),
                },
                contacts: (frame.contacts.as_ref())
                    .filter(|_| units.bodies <= MOST_BODIES_WITH_CONTACTS)
                    .map(|pairs| contacts.write(pairs, &units)),
                joints: joints.write(&frame.joints, &units),
                casts: casts.write(&frame.casts, &units),
            });
        Self(Stored {
            version: VERSION,
            hz: recording.hz,
            quantum: recording.quantum,
            appearances: recording.appearances.clone(),
            frames: frames.collect(),
            bodies,
            members: of_shown(&recording.members),
            joint_groups: recording.joint_groups.clone(),
        })
    }

    /// About the size of what having fewer frames would make smaller.
    pub(crate) fn frame_bytes(&self) -> usize {
        const FRAME: usize = 60;
        const BODY: usize = 7;
        let texts = |frame: &PackedFrame| {
            let tables = [&frame.poses, &frame.fixed, &frame.joints, &frame.casts];
            tables
                .into_iter()
                .chain(&frame.contacts)
                .map(String::len)
                .sum::<usize>()
        };
        BODY * self.0.bodies.len()
            + (self.0.frames.iter())
                .map(|frame| FRAME + texts(frame))
                .sum::<usize>()
    }
}

fn repeats_fixed(recording: &Recording, index: usize) -> bool {
    index > 0
        && Arc::ptr_eq(
            &recording.frames[index - 1].fixed,
            &recording.frames[index].fixed,
        )
}

impl Stored {
    fn unpack(&self) -> Option<Recording> {
        let sound = self.quantum.is_normal()
            && self.quantum > 0.0
            && self.frames.is_sorted_by(|a, b| a.step < b.step)
            && [0, self.bodies.len()].contains(&self.members.len())
            && (self.bodies.iter())
                .all(|&appearance| (appearance as usize) < self.appearances.len());
        if !sound {
            return None;
        }
        let mut recording = Recording {
            hz: self.hz,
            quantum: self.quantum,
            appearances: self.appearances.clone(),
            bodies: self.bodies.clone(),
            members: self.members.clone(),
            joint_groups: self.joint_groups.clone(),
            frames: Vec::new(),
        };
        recording.frames = match self.version {
            2..=VERSION => self.frames()?,
            _ => {
                let frames = self
                    .frames
                    .iter()
                    .map(|frame| (frame.step, frame.alive, frame.poses.as_str()));
                format1::frames(&recording, frames)?
            }
        };
        Some(recording)
    }

    fn frames(&self) -> Option<Vec<Frame>> {
        let units = &Units {
            quantum: self.quantum,
            bodies: self.bodies.len(),
            joint_groups: self.joint_groups.len(),
            places: &[],
        };
        let [mut moving, mut fixed, mut contacts, mut joints, mut casts]: [Latest; 5] =
            Default::default();
        let (mut frames, mut room) = (Vec::<Frame>::new(), MOST_ROWS);
        for packed in &self.frames {
            let frame = Frame {
                step: packed.step,
                alive: packed.alive,
                moving: moving.read(&packed.poses, units, &mut room)?,
                fixed: match frames.last() {
                    Some(before) if packed.fixed.is_empty() => Arc::clone(&before.fixed),
                    _ => Arc::new(fixed.read(&packed.fixed, units, &mut room)?),
                },
                contacts: match &packed.contacts {
                    Some(text) => Some(contacts.read(text, units, &mut room)?),
                    None => None,
                },
                joints: joints.read(&packed.joints, units, &mut room)?,
                casts: casts.read(&packed.casts, units, &mut room)?,
            };
            frames.push(frame);
        }
        Some(frames)
    }
}

impl TryFrom<Stored> for Replay {
    type Error = ReplayError;

    fn try_from(stored: Stored) -> Result<Self, ReplayError> {
        if stored.version > VERSION {
            return Err(ReplayError::Newer(stored.version));
        }
        stored.unpack().ok_or(ReplayError::Damaged)?;
        Ok(Self(stored))
    }
}

impl From<Replay> for Stored {
    fn from(replay: Replay) -> Self {
        replay.0
    }
}

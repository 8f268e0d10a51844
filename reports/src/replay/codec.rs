//! Packs poses into text.
//!
//! A frame lists its bodies in order of index, as four numbers each: twice the count of indices
//! skipped, plus one if asleep; then the change in x, y and angle since that body's last frame.
//! A number is zigzag-coded and written five bits to a character, low bits first, so a body at
//! rest costs four characters. `render/replay.js` holds the other decoder.

use std::f64::consts::TAU;

use super::{Appearance, PackedFrame, Replay, Stored, VERSION};

/// The first 32 end a number, and the other 32 continue it. None needs escaping in JSON or HTML.
const DIGITS: &[u8; 64] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";
const ANGLE_STEPS: f64 = 1024.0;
/// Keeps every sum exact in a browser's doubles.
const FARTHEST: f64 = (1u64 << 44) as f64;
const LONGEST_NUMBER: u32 = 10;

/// A replay, unpacked.
#[derive(Clone, Debug)]
pub(crate) struct Recording {
    pub hz: f32,
    pub quantum: f64,
    pub appearances: Vec<Appearance>,
    pub bodies: Vec<u32>,
    pub frames: Vec<Frame>,
}

/// One frame, with its poses in order of `body`.
#[derive(Clone, Debug)]
pub(crate) struct Frame {
    pub step: u64,
    pub alive: u64,
    pub poses: Vec<Pose>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Pose {
    pub body: usize,
    pub x: f64,
    pub y: f64,
    pub angle: f64,
    pub awake: bool,
}

impl Recording {
    pub fn appearance(&self, pose: &Pose) -> &Appearance {
        &self.appearances[self.bodies[pose.body] as usize]
    }

    pub fn pose_count(&self) -> usize {
        self.frames.iter().map(|frame| frame.poses.len()).sum()
    }

    /// Drops frames evenly until about `budget` poses or `fewest` frames are left. The first, the
    /// last and the `pinned` ones stay.
    pub fn drop_frames(&mut self, budget: usize, fewest: usize, pinned: impl Fn(u64) -> bool) {
        let frames = self.frames.len();
        let wanted = (frames * budget / self.pose_count().max(1))
            .max(fewest)
            .max(2);
        if wanted >= frames {
            return;
        }
        let mut keep = vec![false; frames];
        for place in 0..wanted {
            keep[place * (frames - 1) / (wanted - 1)] = true;
        }
        let mut keep = keep.into_iter();
        self.frames
            .retain(|frame| keep.next() == Some(true) || pinned(frame.step));
    }

    /// Packs the recording, leaving out the bodies that no frame shows.
    pub fn encode(&self) -> Replay {
        let mut shown = vec![false; self.bodies.len()];
        for pose in self.frames.iter().flat_map(|frame| &frame.poses) {
            shown[pose.body] = true;
        }
        let mut bodies = Vec::new();
        let mut new_index = Vec::with_capacity(shown.len());
        for (&appearance, shown) in self.bodies.iter().zip(shown) {
            new_index.push(bodies.len());
            bodies.extend(shown.then_some(appearance));
        }

        let mut last = vec![[0; 3]; bodies.len()];
        let frames = self.frames.iter().map(|frame| {
            let mut poses = String::new();
            let mut next = 0;
            for pose in &frame.poses {
                let body = new_index[pose.body];
                push(
                    &mut poses,
                    2 * (body - next) as i64 + i64::from(!pose.awake),
                );
                next = body + 1;
                let now = [
                    pose.x / self.quantum,
                    pose.y / self.quantum,
                    pose.angle / TAU * ANGLE_STEPS,
                ];
                for (now, last) in now.into_iter().zip(&mut last[body]) {
                    let now = now.round().clamp(-FARTHEST, FARTHEST) as i64;
                    push(&mut poses, now - *last);
                    *last = now;
                }
            }
            PackedFrame {
                step: frame.step,
                alive: frame.alive,
                poses,
            }
        });
        Replay(Stored {
            version: VERSION,
            hz: self.hz,
            quantum: self.quantum,
            appearances: self.appearances.clone(),
            frames: frames.collect(),
            bodies,
        })
    }
}

pub(super) fn decode(stored: &Stored) -> Option<Recording> {
    let sound = stored.quantum.is_normal()
        && stored.quantum > 0.0
        && stored.frames.is_sorted_by(|a, b| a.step < b.step)
        && stored
            .bodies
            .iter()
            .all(|&appearance| (appearance as usize) < stored.appearances.len());
    if !sound {
        return None;
    }
    let mut values = [None; 256];
    for (value, &digit) in (0u8..).zip(DIGITS) {
        values[usize::from(digit)] = Some(value);
    }
    let mut last = vec![[0i64; 3]; stored.bodies.len()];
    let mut frames = Vec::with_capacity(stored.frames.len());
    for packed in &stored.frames {
        let mut digits = packed.poses.bytes().map(|digit| values[usize::from(digit)]);
        let mut poses = Vec::new();
        let mut next = 0usize;
        while digits.len() > 0 {
            let head = usize::try_from(pop(&mut digits)?).ok()?;
            let body = next.checked_add(head / 2)?;
            let place = last.get_mut(body)?;
            next = body + 1;
            for value in place.iter_mut() {
                *value = value.checked_add(pop(&mut digits)?)?;
            }
            poses.push(Pose {
                body,
                x: place[0] as f64 * stored.quantum,
                y: place[1] as f64 * stored.quantum,
                angle: place[2] as f64 / ANGLE_STEPS * TAU,
                awake: head % 2 == 0,
            });
        }
        frames.push(Frame {
            step: packed.step,
            alive: packed.alive,
            poses,
        });
    }
    Some(Recording {
        hz: stored.hz,
        quantum: stored.quantum,
        appearances: stored.appearances.clone(),
        bodies: stored.bodies.clone(),
        frames,
    })
}

fn push(text: &mut String, number: i64) {
    let mut bits = ((number << 1) ^ (number >> 63)) as u64;
    while bits >= 32 {
        text.push(char::from(DIGITS[32 + (bits % 32) as usize]));
        bits /= 32;
    }
    text.push(char::from(DIGITS[bits as usize]));
}

fn pop(digits: &mut impl Iterator<Item = Option<u8>>) -> Option<i64> {
    let mut bits = 0;
    for place in 0..LONGEST_NUMBER {
        let digit = digits.next()??;
        bits |= i64::from(digit % 32) << (5 * place);
        if digit < 32 {
            return Some((bits >> 1) ^ -(bits & 1));
        }
    }
    None
}

//! Reads the frames of format 1, which has poses alone.
//!
//! A frame lists all its bodies in order of index, as four numbers each: twice the count of indices
//! skipped, plus one if asleep; then the change in x, y and angle since that body's last frame.

use std::f64::consts::TAU;
use std::sync::Arc;

use super::look::Role;
use super::recording::{Frame, Recording};
use super::rows::Pose;
use super::table::pop;

const ANGLE_UNIT: f64 = TAU / 1024.0;

/// Each stored frame is a step, the count of living bodies, and the text of the poses.
pub fn frames<'a>(
    recording: &Recording,
    stored: impl Iterator<Item = (u64, u64, &'a str)>,
) -> Option<Vec<Frame>> {
    let mut last = vec![[0i64; 3]; recording.bodies.len()];
    let mut frames = Vec::new();
    for (step, alive, text) in stored {
        let mut digits = text.bytes();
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
                body: body.try_into().ok()?,
                x: place[0] as f64 * recording.quantum,
                y: place[1] as f64 * recording.quantum,
                angle: place[2] as f64 * ANGLE_UNIT,
                awake: head % 2 == 0,
                ..Pose::default()
            });
        }
        let (fixed, moving) = (poses.into_iter())
            .partition(|pose| recording.appearance(pose.body).role == Role::Static);
        frames.push(Frame {
            step,
            alive,
            moving,
            fixed: Arc::new(fixed),
            ..Frame::default()
        });
    }
    Some(frames)
}

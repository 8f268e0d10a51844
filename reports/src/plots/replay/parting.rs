//! Finds where two replays of one scene part, as far as the eye can tell.
//!
//! Hashes would not do: two engines differ in their bits from the first step.

use std::collections::HashMap;
use std::f64::consts::{PI, TAU};

use serde::Serialize;

use crate::replay::{Frame, Pose, Recording};
use crate::words::{self, Quantity};

/// A body has parted once it is this share of its own thickness from its twin.
const SHARE: f64 = 0.1;
/// In quanta. A smaller distance may be the rounding of the two poses.
const LEAST: f64 = 4.0;

#[derive(Debug, Serialize)]
pub struct Parting {
    /// The first step that both replays have at which they are apart.
    pub step: u64,
    /// The body that is then farthest from its twin for its size, as in `boxes[3]`.
    pub body: String,
    /// Says all of it, as in `at step 61: boxes[3] is 104 mm apart`.
    pub text: String,
}

/// Whether the two have the same steps, and name their bodies, as format 1 does not.
pub fn are_comparable(ours: &Recording, theirs: &Recording) -> bool {
    ours.hz == theirs.hz && !ours.members.is_empty() && !theirs.members.is_empty()
}

/// The two must be [comparable](are_comparable).
pub fn find(ours: &Recording, theirs: &Recording) -> Option<Parting> {
    // A body that changes its shape or its role has several numbers.
    let mut twins: HashMap<_, Vec<u32>> = HashMap::new();
    for body in 0..theirs.bodies.len() as u32 {
        twins.entry(identity(theirs, body)).or_default().push(body);
    }
    let twins =
        Vec::from_iter((0..ours.bodies.len() as u32).map(|body| twins.get(&identity(ours, body))));
    let sides: Vec<[f64; 2]> = (ours.appearances.iter())
        .map(|appearance| {
            let [low, high] = appearance.outline.bounds(0.0);
            [high[0] - low[0], high[1] - low[1]]
        })
        .collect();
    let least = LEAST * ours.quantum.max(theirs.quantum);
    // How far a body is from its twin, in metres and as a multiple of what counts.
    let apart = |pose: &Pose, other: &Frame| {
        let place = |twin| {
            other
                .moving
                .binary_search_by_key(twin, |pose| pose.body)
                .ok()
        };
        let twin = &other.moving[twins[pose.body as usize]?.iter().find_map(place)?];
        let [width, height] = sides[ours.bodies[pose.body as usize] as usize];
        let turn = ((pose.angle - twin.angle + PI).rem_euclid(TAU) - PI).abs();
        let shift = (pose.x - twin.x).hypot(pose.y - twin.y);
        let metres = shift.max(turn * width.max(height) / 2.0);
        let times = metres / (SHARE * width.min(height)).max(least);
        (times > 1.0).then_some((times, pose.body, (shift >= metres).then_some(shift), turn))
    };

    let mut together = None;
    for frame in &ours.frames {
        let Some(other) = (theirs.frame_at(frame.step)).filter(|it| it.step == frame.step) else {
            continue;
        };
        let parted = frame.moving.iter().filter_map(|pose| apart(pose, other));
        let Some((_, body, shift, turn)) = parted.max_by(|a, b| a.0.total_cmp(&b.0)) else {
            together = Some(frame.step);
            continue;
        };
        let (group, member) = identity(ours, body);
        let (body, step) = (format!("{group}[{member}]"), words::count(frame.step));
        let when = match together.filter(|before| before + 1 < frame.step) {
            Some(before) => format!("between steps {} and {step}", words::count(before)),
            None => format!("at step {step}"),
        };
        let distance = match shift {
            Some(metres) => Quantity::Length.show(metres),
            None => format!("{}°", words::figure(turn.to_degrees())),
        };
        return Some(Parting {
            step: frame.step,
            text: format!("{when}: {body} is {distance} apart"),
            body,
        });
    }
    None
}

fn identity(recording: &Recording, body: u32) -> (&str, u32) {
    let name = &recording.appearance(body).name;
    (name, recording.members[body as usize])
}

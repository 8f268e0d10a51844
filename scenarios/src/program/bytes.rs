//! A program as bytes, to send to a device.

use alloc::vec::Vec;

use super::{
    Action, Batch, Check, Entry, JointEntry, MemberRange, Pattern, Pick, Probe, Program, Query,
    StoredEdit, Subject, Target, Timed,
};
use crate::random::mix;
use crate::wire::{DecodeError, Wire, wire_enums, wire_structs};

wire_structs! {
    Batch { entries, joints }
    Check { of, measure, min, max, step }
    Entry { group, pattern, compound, body }
    JointEntry { group, after, a, b, def, angle }
    MemberRange { group, of_joints, from, to }
    Pattern { first, stride, cells, columns, spacing, jitter, rows, pitch, turn }
    Program {
        steps, seed, settings, features, continuous, inexact_joints, peak_bodies, peak_joints,
        peak_casts, group_peaks, named_members, ranges, compounds, entries, joints, opening,
        query_names, queries, edits, actions, checks
    }
    Query { name, on, mask, probe }
    Timed { from, period, until, action }
}

wire_enums! {
    Action {
        Spawn(batch),
        Remove(target),
        Churn { on, count, pick },
        Change { on, change, counted },
        ReadPoses,
        Reload,
        RemoveJoints(target),
        Motor { on, speed, max },
        Query(query),
        Rollback { ahead },
        Edit { on, edit, counted },
        Walk { on, walk },
        Aim { on, to },
    }
    Pick { Random, Oldest }
    Probe { Cast { from, to, radius, all }, Overlap { shape, pose } }
    StoredEdit {
        Shapes(entry),
        Kind(kind, mass),
        Enabled(on),
        Awake(on),
        GravityScale(scale),
        Friction(friction),
        Restitution(restitution),
        SurfaceSpeed(speed),
        RollingResistance(resistance),
    }
    Subject { World, Bodies(target), Joints(target), Query(name) }
    Target { Group(group), Member(named), Range(range) }
}

fn checksum(bytes: &[u8]) -> [u8; 4] {
    let sum = (bytes.iter()).fold(1, |sum, &byte| mix(sum ^ u32::from(byte)));
    sum.to_le_bytes()
}

fn has<T>(list: &[T], place: u32) -> bool {
    (place as usize) < list.len()
}

impl Program {
    /// The program as bytes, which [`Program::decode`] of the same release reads on any target.
    pub fn encode(&self) -> Vec<u8> {
        let mut bytes = self.to_bytes();
        bytes.extend(checksum(&bytes));
        bytes
    }

    /// Reads the bytes of [`Program::encode`]. Never panics, whatever they hold.
    pub fn decode(bytes: &[u8]) -> Result<Self, DecodeError> {
        let (summed, _) = (bytes.split_last_chunk())
            .filter(|&(summed, sum)| *sum == checksum(summed))
            .ok_or(DecodeError::Damaged)?;
        match Self::from_bytes(summed)? {
            (program, []) if program.is_sound() => Ok(program),
            _ => Err(DecodeError::Damaged),
        }
    }

    /// Whether nothing in it would let the player index out of bounds or divide by zero.
    fn is_sound(&self) -> bool {
        let (groups, most) = (&self.group_peaks, self.peak_bodies.max(self.peak_joints));
        groups.iter().all(|&peak| peak <= most)
            && self.query_names as usize <= self.queries.len()
            && (self.named_members.iter()).all(|&(group, _)| has(groups, group))
            && self.ranges.iter().all(|range| has(groups, range.group))
            && self.entries.iter().all(|entry| self.is_sound_entry(entry))
            && self.joints.iter().all(|joint| self.is_sound_joint(joint))
            && self.queries.iter().all(|query| self.is_sound_query(query))
            && self.edits.iter().all(
                |&edit| !matches!(edit, StoredEdit::Shapes(entry) if !has(&self.entries, entry)),
            )
            && self.actions.iter().all(|timed| self.is_sound_action(timed))
            && self.checks.iter().all(|check| self.has_subject(check.of))
            && self.has_batch(self.opening)
    }

    fn is_sound_entry(&self, entry: &Entry) -> bool {
        has(&self.group_peaks, entry.group)
            && (entry.compound).is_none_or(|compound| has(&self.compounds, compound))
            && entry.pattern.stride > 0
            && entry.pattern.columns > 0
            && entry.pattern.rows < u16::MAX.into()
    }

    fn is_sound_joint(&self, joint: &JointEntry) -> bool {
        has(&self.group_peaks, joint.group)
            && joint.a.is_none_or(|a| has(&self.ranges, a))
            && has(&self.ranges, joint.b)
    }

    fn is_sound_query(&self, query: &Query) -> bool {
        query.name < self.query_names && query.on.is_none_or(|on| self.has_target(on))
    }

    fn is_sound_action(&self, timed: &Timed) -> bool {
        let is_within = match timed.action {
            Action::Spawn(batch) => self.has_batch(batch),
            Action::Remove(on)
            | Action::RemoveJoints(on)
            | Action::Churn { on, .. }
            | Action::Change { on, .. }
            | Action::Walk { on, .. }
            | Action::Aim { on, .. }
            | Action::Motor { on, .. } => self.has_target(on),
            Action::Edit { on, edit, .. } => has(&self.edits, edit) && self.has_target(on),
            Action::Query(query) => has(&self.queries, query),
            Action::ReadPoses | Action::Reload | Action::Rollback { .. } => true,
        };
        is_within && timed.period > 0
    }

    fn has_subject(&self, subject: Subject) -> bool {
        match subject {
            Subject::World => true,
            Subject::Bodies(target) | Subject::Joints(target) => self.has_target(target),
            Subject::Query(name) => name < self.query_names,
        }
    }

    fn has_target(&self, target: Target) -> bool {
        match target {
            Target::Group(group) => has(&self.group_peaks, group),
            Target::Member(named) => has(&self.named_members, named),
            Target::Range(range) => has(&self.ranges, range),
        }
    }

    fn has_batch(&self, Batch { entries, joints }: Batch) -> bool {
        entries[1] as usize <= self.entries.len() && joints[1] as usize <= self.joints.len()
    }
}

//! Finds what a failed check blames.

use serde::Serialize;

use crate::replay::Recording;
use crate::run::{Case, CheckRow};
use crate::words::check_name;

const MOST_FAILURES: usize = 6;

#[derive(Debug, Serialize)]
pub struct Failure {
    /// Tells it from the scenario's other checks, and is the same in every case.
    pub check: String,
    pub name: String,
    /// At which the culprit is out of bounds.
    pub step: u64,
    /// The name of what it blames: a member, a pair or a whole group.
    pub culprit: String,
    pub bodies: Vec<u32>,
    /// The index of a group of joints, and the member's number in it.
    pub joint: Option<[u32; 2]>,
    /// A drift is seen only against where the bodies began.
    pub is_drift: bool,
}

pub fn failed(case: &Case) -> impl Iterator<Item = &CheckRow> {
    (case.checks.iter().filter(|check| !check.passed)).take(MOST_FAILURES)
}

/// The step to show, and the member that was out of bounds then: the first to fail. Where the run
/// does not name that one, it is the worst, at the step at which it was.
fn moment(check: &CheckRow) -> (Option<u64>, &str) {
    match check.first_member.is_empty() && !check.member.is_empty() {
        true => (check.step, &check.member),
        false => (check.first_failed.or(check.step), &check.first_member),
    }
}

pub fn step_of(check: &CheckRow, end: u64) -> u64 {
    moment(check).0.unwrap_or(end)
}

impl Failure {
    pub fn new(check: &CheckRow, step: u64, recording: &Recording) -> Self {
        let (_, member) = moment(check);
        let mut culprit = if member.is_empty() { &check.of } else { member };
        if recording.members.is_empty() {
            // A replay of format 1 knows only groups.
            culprit = check
                .of
                .rsplit_once('[')
                .map_or(&check.of, |(group, _)| group);
        }
        let members: Vec<Vec<u32>> = (recording.appearances.iter())
            .map(|appearance| members_in(culprit, &appearance.name))
            .collect();
        let is_blamed = |&body: &u32| {
            let numbers = &members[recording.bodies[body as usize] as usize];
            let is_member = (recording.members.get(body as usize))
                .is_some_and(|member| numbers.contains(member));
            is_member || (!culprit.is_empty() && recording.appearance(body).name == culprit)
        };
        // Unnamed bodies and unnamed joints are spelt alike.
        let of_joints = check.measure.starts_with("Joint");
        let joint = (0..)
            .zip(&recording.joint_groups)
            .filter(|_| of_joints)
            .find_map(|(group, joints)| {
                let member = *members_in(culprit, &joints.name).first()?;
                let mut all = recording.frames.iter().flat_map(|frame| &frame.joints);
                all.any(|joint| (joint.group, joint.member) == (group, member))
                    .then_some([group, member])
            });
        Self {
            check: format!(
                "{} {} {:?} {:?}",
                check_name(check),
                check.when,
                check.min,
                check.max
            ),
            name: check_name(check),
            step,
            culprit: culprit.to_owned(),
            bodies: (0..recording.bodies.len() as u32)
                .filter(|body| !of_joints && is_blamed(body))
                .collect(),
            joint,
            is_drift: check.measure == "Drift",
        }
    }
}

/// The members of `group` that `text` names, as in `boxes[3]` or `floor[0] & boxes[3]`. The name
/// of a group may hold any character, so the text is matched against it and not split.
fn members_in(text: &str, group: &str) -> Vec<u32> {
    let first = (text
        .strip_prefix(group)
        .and_then(|rest| rest.strip_prefix('[')))
    .and_then(|rest| rest.split_once(']'))
    .filter(|(_, rest)| rest.is_empty() || rest.starts_with(" & "))
    .map(|(number, _)| number);
    let second = (text
        .strip_suffix(']')
        .and_then(|rest| rest.rsplit_once('[')))
    .filter(|(before, _)| {
        before
            .strip_suffix(group)
            .is_some_and(|before| before.ends_with("] & "))
    })
    .map(|(_, number)| number);
    [first, second]
        .into_iter()
        .flatten()
        .filter_map(|number| number.parse().ok())
        .collect()
}

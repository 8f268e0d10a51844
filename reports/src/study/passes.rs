//! How each phase goes over the bodies, and so how many of a layout's cache lines it fetches.
//!
//! This restates the engine's `solver/passes.rs` and kernels, for a step without forces or bounces.

use super::layouts::Group::{Mass, Pose, Previous, Travel, Velocity};
use super::layouts::{Access, COLLIDE, FREE_FALL, Group, LINE, Map, SOLVE};
use super::sweep;
use crate::run::{Case, RunInfo};

/// How a phase reaches the memory that a layout arranges.
pub(crate) enum Walk {
    /// Over all awake bodies in order: each pass, and how often it is made in a step.
    InOrder(Vec<(Access, u8)>),
    /// To the two bodies of each contact or joint, wherever they lie.
    Gathered(Access),
    /// Seldom: it works on data that all layouts store alike.
    Seldom,
}

/// What a phase fetches for each body, if no cache holds it from before.
pub(crate) struct Fetch {
    /// In a step. For a [`Walk::Gathered`], in each visit while neighbours are visited in turn.
    pub lines: f64,
    /// For a [`Walk::Gathered`], the lines of a visit that shares none with another.
    pub alone: Option<usize>,
    /// The share of the bytes in [`lines`](Self::lines) that the phase needs.
    pub needed: f64,
}

impl Walk {
    /// In most steps of the case. `None` for a peer, and for a phase that has nothing to do.
    pub fn of(case: &Case, phase: &str) -> Option<Self> {
        if sweep::is_peer(case) {
            return None;
        }
        let contacts = || case.steps.iter().filter_map(|row| row.contacts);
        let touches = 2 * contacts().filter(|count| *count > 0).count() > contacts().count();
        let solves = touches || case.steps.iter().any(|row| row.joint_gap.is_some());
        let substeps = case.summary.solver.strip_prefix("soft:");
        let substeps = substeps.and_then(|count| count.parse::<u8>().ok());
        Some(match (phase, substeps) {
            ("pairs" | "sleep", _) => Self::Seldom,
            ("bounds", _) => Self::InOrder(vec![(access("bounds", &[Pose, Previous]), 1)]),
            ("collide", _) if touches => Self::Gathered(COLLIDE),
            ("solve", Some(_)) if solves => Self::Gathered(SOLVE),
            // Nearly all of the passes of `Impulse` are on velocities alone.
            ("solve", None) if solves => Self::Gathered(access("solve", &[Velocity])),
            ("integrate", _) if !solves => Self::InOrder(vec![(FREE_FALL, 1)]),
            // Threads that share the contacts count most of these passes as `solve`.
            ("integrate", _) if case.summary.threads == 1 => {
                Self::InOrder(substepping(substeps.unwrap_or(1)))
            }
            _ => return None,
        })
    }

    /// The groups that it reads or writes, in the manual's order.
    pub fn groups(&self) -> Vec<Group> {
        let has = |group: &Group| match self {
            Self::InOrder(passes) => passes.iter().any(|(pass, _)| pass.groups.contains(group)),
            Self::Gathered(access) => access.groups.contains(group),
            Self::Seldom => false,
        };
        [Velocity, Travel, Pose, Mass, Previous]
            .into_iter()
            .filter(has)
            .collect()
    }

    /// In the layout of this case.
    pub fn fetch(&self, info: &RunInfo, case: &Case) -> Option<Fetch> {
        let map = Map::of_case(info, case)?;
        let (passes, alone) = match self {
            Self::InOrder(passes) => (&passes[..], None),
            Self::Gathered(access) => (&[(*access, 1)][..], Some(map.lines_of_one_body(*access))),
            Self::Seldom => return None,
        };
        let sum = |bytes: fn(&Map, Access) -> usize| {
            let each = passes
                .iter()
                .map(|&(pass, times)| bytes(&map, pass) * usize::from(times));
            each.sum::<usize>() as f64
        };
        let fetched = sum(Map::fetched_bytes);
        (fetched > 0.0).then(|| Fetch {
            lines: fetched / (LINE * 4) as f64,
            alone,
            needed: sum(Map::used_bytes) / fetched,
        })
    }
}

fn access(phase: &'static str, groups: &'static [Group]) -> Access {
    Access { phase, groups }
}

/// The passes `Start`, `Advance`, `Restart` and `Finish`. Between substeps, the place of the previous
/// pose holds a velocity.
fn substepping(substeps: u8) -> Vec<(Access, u8)> {
    let pass = |groups, times| (access("integrate", groups), times);
    vec![
        pass(&[Velocity, Travel, Mass, Previous], 1),
        pass(&[Velocity, Travel], substeps),
        pass(&[Velocity, Mass, Previous], substeps.saturating_sub(1)),
        pass(&[Velocity, Travel, Pose, Previous], 1),
    ]
}

//! Holds a scenario to the limits, and gives each pool the size that the run can use.

use std::collections::{HashMap, HashSet};

use physlab_engine::{Capacity, JointCapacity, Limits, Shape};

use super::census::{Census, Made, Maker, total};
use super::compiler::Compiler;
use super::settings::GivenPools;
use crate::limits::{BODIES, BODIES_MADE, JOINTS, PIECES};
use crate::program::{Action, Probe, Program, Query, StoredEdit, Target};
use crate::read::text::diagnostic::Checked;
use crate::read::text::values::{Site, grouped};
use crate::wire::Wire;

impl Compiler<'_> {
    pub fn size_pools(&mut self, census: &Census, given: GivenPools) -> Checked<()> {
        let bodies = self.peak_bodies(census)?;
        let at_most = |count: u64, pool: Option<u32>| count.min(pool.map_or(u64::MAX, u64::from));
        let joints = at_most(total(census.joint_peaks.iter().copied()), given.joints);
        let of_joints = |maker: &Maker| u64::from(maker.made == Made::Joints);
        let joints = within(census, joints, JOINTS, "joints alive at once", of_joints)?;
        let (rekinded, new_pieces) = self.room_for_edits(census);
        let pieces = at_most(
            census.peak_pieces(bodies).saturating_add(new_pieces),
            given.pieces,
        );
        let of_pieces = |maker: &Maker| u64::from(maker.pieces);
        let pieces = within(
            census,
            pieces,
            PIECES,
            "pieces of shapes alive at once",
            of_pieces,
        )?;

        let program = &mut self.program;
        (program.peak_bodies, program.peak_joints) = (bodies, joints);
        let peaks = census.body_peaks.iter().zip(&census.joint_peaks);
        program.group_peaks = peaks
            .map(|(&b, &j)| b.min(bodies.into()).max(j.min(joints.into())) as u32)
            .collect();
        self.program.peak_casts = self.peak_casts();
        if let Capacity::Fixed(pool) = self.program.settings.capacity {
            self.program.settings.capacity =
                Capacity::Fixed(trimmed(&self.program, census, pool, pieces, rekinded));
        }
        Ok(())
    }

    /// Upper bounds on the bodies that have changed their kind, and on the pieces that were set, at once.
    fn room_for_edits(&self, census: &Census) -> (u64, u64) {
        // By group, for kinds and for pieces: what all its edits come to, and the most for one body.
        let mut needs = HashMap::<_, [(u64, u64); 2]>::new();
        for timed in self.program.actions.iter() {
            let Action::Edit { on, edit, .. } = timed.action else {
                continue;
            };
            let pieces = |entry| {
                self.program
                    .compound(entry)
                    .map_or(0, |it| it.pieces().len().max(1))
            };
            let (which, each) = match self.program.edits[edit as usize] {
                StoredEdit::Kind(..) => (0, 1),
                StoredEdit::Shapes(entry) => (1, pieces(entry) as u64),
                _ => continue,
            };
            let (sum, most) = &mut needs.entry(self.names.group_of(on)).or_default()[which];
            let members = if matches!(on, Target::Member(_)) {
                1
            } else {
                u64::MAX
            };
            (*sum, *most) = (
                sum.saturating_add(each.saturating_mul(members)),
                each.max(*most),
            );
        }
        let room = |which: usize| {
            total(needs.iter().map(|(&group, need)| {
                let (sum, most) = need[which];
                sum.min(most.saturating_mul(census.body_peaks[group as usize]))
            }))
        };
        (room(0), room(1))
    }

    /// An upper bound on the bodies that live at once, if the run is within their limits.
    pub fn peak_bodies(&self, census: &Census) -> Checked<u32> {
        let peak =
            total(census.body_peaks.iter().copied()).min(match self.program.settings.capacity {
                Capacity::Fixed(pool) => pool.bodies.into(),
                _ => u64::MAX,
            });
        let of_bodies =
            |maker: &Maker| u64::from(matches!(maker.made, Made::Statics | Made::Moving));
        let peak = within(census, peak, BODIES, "bodies alive at once", of_bodies)?;
        let what = match self.program.joints.is_empty() {
            true => "bodies made in one run",
            false => "bodies and joints made in one run",
        };
        within(
            census,
            total(census.made().into_iter()),
            BODIES_MADE,
            what,
            |_| 1,
        )?;
        Ok(peak)
    }

    /// An upper bound: every repeated cast, and the single ones of the step that has most.
    fn peak_casts(&self) -> u32 {
        let program = &self.program;
        let (mut repeated, mut by_step) = (0u32, HashMap::new());
        for timed in program.actions.iter() {
            let Action::Query(query) = timed.action else {
                continue;
            };
            if let Query {
                on,
                probe: Probe::Cast { .. },
                ..
            } = program.queries[query as usize]
            {
                let sum = match timed.until - timed.from > timed.period {
                    true => &mut repeated,
                    false => by_step.entry(timed.from).or_default(),
                };
                *sum = sum.saturating_add(match on {
                    None | Some(Target::Member(_)) => 1,
                    Some(on) => program.group_peaks[self.names.group_of(on) as usize],
                });
            }
        }
        repeated.saturating_add(by_step.into_values().max().unwrap_or(0))
    }
}

/// Refuses a count past its limit, at the line that adds most to it. `weight` is how many of what is
/// counted each body or joint of a maker stands for.
fn within(
    census: &Census,
    count: u64,
    limit: u32,
    what: &str,
    weight: impl Fn(&Maker) -> u64,
) -> Checked<u32> {
    if count <= limit.into() {
        return Ok(count as u32);
    }
    let (site, hint) = match census
        .makers()
        .max_by_key(|maker| maker.total().saturating_mul(weight(maker)))
    {
        Some(maker) => {
            let each = grouped(u64::from(maker.count) * weight(maker));
            match maker.times() {
                1 => (maker.site, format!("this makes {each}")),
                times => (
                    maker.site,
                    format!("this makes {each}, {} times over", grouped(times)),
                ),
            }
        }
        None => (Site::default(), String::new()),
    };
    let (count, limit) = (grouped(count), grouped(limit));
    Err(site
        .mistake(format!(
            "too many {what}: {count}, and the limit is {limit}"
        ))
        .hint(hint))
}

/// Lowers the parts of a fixed pool to what the run can use, so that none is dead memory.
fn trimmed(
    program: &Program,
    census: &Census,
    mut pool: Limits,
    pieces: u32,
    rekinded: u64,
) -> Limits {
    let most = |made| {
        census
            .peak_of(made)
            .saturating_add(rekinded)
            .min(pool.bodies.into()) as u32
    };
    (pool.moving, pool.statics) = (most(Made::Moving), most(Made::Statics));
    pool.pieces = pieces;
    if !program.joints.is_empty() {
        pool.joints = JointCapacity::new(program.peak_joints);
    }
    let plain = program
        .entries
        .iter()
        .filter(|entry| entry.compound.is_none());
    let cut = program
        .compounds
        .iter()
        .flat_map(|compound| compound.pieces());
    let shapes = (plain.map(|entry| &entry.body.shape)).chain(cut.map(|piece| &piece.shape));
    let distinct = shapes.map(Shape::to_bytes).collect::<HashSet<_>>().len();
    // A body takes its new shapes before it gives up the old.
    let in_passing = program.edits.iter().map(|&edit| match edit {
        StoredEdit::Shapes(entry) => program.compound(entry).map_or(1, |it| it.pieces().len()),
        _ => 0,
    });
    pool.shapes =
        (distinct as u32).min(pool.bodies + pieces + in_passing.max().unwrap_or(0) as u32);
    pool
}

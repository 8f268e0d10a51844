//! The untimed pass on the host: hashes, measures, events, checks and the replay.

use physlab_reports::Hash;
use physlab_reports::words::count;
use physlab_scenarios::{Depth, Engine, Member, Observer, Player};

use super::replay::HostRecorder;
use crate::base::error::CaseError;
use crate::base::interrupt;
use crate::plan::{Case, MOST_ROWS, Record};
use crate::runner::worker::whereabouts;
use crate::runner::{Detail, Notes, rows};

/// Above this many bodies the output is thinned, unless it is asked for in full.
const THIN_ABOVE_BODIES: u32 = 100_000;
/// About how many rows of `bodies.csv` a thinned case keeps.
const THINNED_BODY_ROWS: u32 = 10_000;

struct Pass<'a, E> {
    case: &'a Case,
    detail: Detail,
    player: Player<'a, E>,
    observer: Observer,
    recorder: Option<HostRecorder>,
    /// How many checks have failed, and for each check whom it blamed when it first did. The
    /// observer keeps only the worst, since a device has little memory.
    failures: usize,
    first_members: Vec<Option<Member>>,
}

/// Plays the case to its end. What was seen before an error is in `record` too.
pub fn play<'a, E: Engine>(
    mut player: Player<'a, E>,
    case: &'a Case,
    detail: Detail,
    record: &mut Record,
    notes: &mut Notes,
) -> Result<(), CaseError> {
    let observer =
        Observer::new(&mut player).map_err(|error| rows::case_error(&case.scenario, error))?;
    let recorder = detail
        .replay
        .then(|| HostRecorder::new(&case.scenario, detail.view));
    let mut pass = Pass {
        case,
        detail,
        player,
        failures: 0,
        first_members: vec![None; observer.outcomes().len()],
        observer,
        recorder,
    };
    let played = pass.steps(record, notes);
    if played.is_ok() && pass.player.lacks_continuous() {
        notes.general(rows::not_continuous(&case.axes.engine));
    }
    match &played {
        Ok(()) => pass.final_state(record, notes),
        Err(CaseError::Diverged(_) | CaseError::OutOfMemory(_) | CaseError::Broken(_)) => {}
        Err(_) => {
            *record = case.record();
            return played;
        }
    }
    record.checks = rows::checks(
        &case.scenario,
        pass.observer.outcomes(),
        &pass.first_members,
    );
    record.replay = pass.recorder.map(HostRecorder::finish);
    rows::note_refusals(notes, pass.player.refusals());
    played
}

impl<E: Engine> Pass<'_, E> {
    /// 1 for everything under `--full`, else the stride that leaves at most `kept` of `total`.
    fn stride(&self, total: u32, kept: u32) -> u32 {
        if self.detail.full {
            1
        } else {
            total.div_ceil(kept).max(1)
        }
    }

    fn steps(&mut self, record: &mut Record, notes: &mut Notes) -> Result<(), CaseError> {
        let (scenario, last) = (&*self.case.scenario, self.case.steps());
        let row_stride = self.stride(last, MOST_ROWS);
        let most_events = if self.detail.full {
            usize::MAX
        } else {
            MOST_ROWS as usize
        };
        let (mut lost_events, mut thinned) = (0, false);
        record.summary.bodies = self.player.body_count().into();
        self.look(true);
        for step in 1..=last {
            interrupt::check()?;
            whereabouts::note_step(step);
            (self.player.step(None)).map_err(|error| rows::case_error(scenario, error))?;
            if self.detail.only_checks {
                (self.observer).observe(&mut self.player, Depth::Checks, &mut |_| {});
                continue;
            }
            let bodies = self.player.body_count();
            record.summary.bodies = record.summary.bodies.max(bodies.into());
            let is_due = |stride| step % stride == 0 || step == 1 || step == last;
            let measured = is_due(row_stride * self.stride(bodies, THIN_ABOVE_BODIES));
            thinned |= !measured;
            let depth = if measured { Depth::Full } else { Depth::Checks };
            let seen = self
                .observer
                .observe(&mut self.player, depth, &mut |event| {
                    if record.events.len() < most_events {
                        record.events.push(rows::event(scenario, &event));
                    } else {
                        lost_events += 1;
                    }
                });
            for joint in self.player.broken_joints() {
                if record.events.len() < most_events {
                    record.events.push(rows::broken(scenario, joint));
                } else {
                    lost_events += 1;
                }
            }
            if is_due(row_stride) {
                let mut row = rows::step(&seen);
                let gap = measured.then(|| self.player.joint_gap());
                row.joint_gap = gap.flatten().map(rows::widen);
                record.steps.push(row);
            }
            self.look(measured);
        }
        if thinned {
            notes.warn("the measures in steps.csv are thinned (--full takes them at every step)");
        }
        if lost_events > 0 {
            let lost = count(lost_events);
            notes.warn(format!(
                "events.csv lacks the last {lost} events (--full writes them)"
            ));
        }
        Ok(())
    }

    /// Notes who has just broken a check, and shows the step to the recorder.
    fn look(&mut self, measured: bool) {
        let before = std::mem::replace(&mut self.failures, self.observer.failure_count());
        let mut culprits = None;
        if before < self.failures {
            let step = Some(self.player.steps_done());
            for (outcome, first) in self.observer.outcomes().iter().zip(&mut self.first_members) {
                if outcome.first_failed == step {
                    *first = outcome.member;
                }
            }
            culprits = Some(&self.first_members[..]);
        }
        if let Some(recorder) = &mut self.recorder {
            recorder.watch(&self.case.scenario, &self.player, culprits, measured);
        }
    }

    fn final_state(&self, record: &mut Record, notes: &mut Notes) {
        let (scenario, player) = (&*self.case.scenario, &self.player);
        record.summary.hash = Some(Hash(player.hash()));
        let stride = match player.body_count() {
            ..=THIN_ABOVE_BODIES => 1,
            // An odd stride does not keep to a few columns of a grid.
            bodies => self.stride(bodies, THINNED_BODY_ROWS) | 1,
        };
        let bodies = player.bodies().step_by(stride as usize);
        record.bodies = bodies
            .map(|body| rows::body(scenario, body.label, &body.motion))
            .collect();
        if stride > 1 {
            notes.warn(format!(
                "bodies.csv is thinned to one body in {stride} (--full writes all)"
            ));
        }
        let joints = player.joints();
        record.joints = joints.map(|joint| rows::joint(scenario, &joint)).collect();
        if self.detail.contacts {
            let mut touches = Vec::new();
            player.contacts(&mut |a, b, touch| touches.push(([a, b], *touch)));
            record.contacts = rows::contacts(scenario, player.steps_done(), touches);
        }
    }
}

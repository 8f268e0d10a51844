//! How one engine did on one scene.

use physlab_engine::Capacity;
use physlab_reports::{self as reports, CheckRow};
use physlab_scenarios::known_answers::KnownAnswer;

use crate::base::error::Exit;
use crate::output::failures::fault;
use crate::plan::{Case, OWN_ENGINE};
use crate::sweep::Finished;

#[derive(Clone, Copy, PartialEq)]
pub enum Status {
    Ok,
    /// A check failed, or the scene broke off.
    Failed,
    Unsupported,
}

impl Status {
    pub fn name(self) -> &'static str {
        match self {
            Self::Ok => "ok",
            Self::Failed => "failed",
            Self::Unsupported => "unsupported",
        }
    }
}

pub struct Verdict<'a> {
    pub scene: &'a KnownAnswer,
    pub case: &'a Case,
    pub status: Status,
    /// Why it is unsupported or broke off. Otherwise empty.
    pub reason: String,
    pub failed_checks: Vec<CheckRow>,
    pub is_accepted: bool,
    /// Whether the engine crashed, hung or gave up, which no scene excuses.
    pub is_broken: bool,
}

impl<'a> Verdict<'a> {
    pub fn of(
        scene: &'a KnownAnswer,
        case: &'a Case,
        played: &Finished,
        is_accepted: bool,
    ) -> Self {
        let record = &played.record;
        let mut failed_checks = record.checks.clone();
        failed_checks.retain(|check| !check.passed && record.summary.status.ran());
        let note = &*record.summary.note;
        let (status, reason) = match record.summary.status {
            reports::Status::Ok => (Status::Ok, ""),
            reports::Status::Skipped => (Status::Unsupported, note),
            reports::Status::Failed if ignores_capacity(case, &failed_checks) => {
                failed_checks.clear();
                (Status::Unsupported, "it has no fixed pools")
            }
            reports::Status::Failed => (Status::Failed, ""),
            _ => (Status::Failed, note),
        };
        Self {
            scene,
            case,
            status,
            reason: reason.to_owned(),
            failed_checks,
            is_accepted,
            is_broken: played.exit == Exit::Machine,
        }
    }

    pub fn engine(&self) -> &str {
        &self.case.axes.engine
    }

    /// Whether it is a failure that sets the exit status.
    pub fn counts(&self) -> bool {
        self.status == Status::Failed && !self.is_accepted && !self.is_unsolved()
    }

    /// Whether a failure here is excused, since every engine has it.
    pub fn is_unsolved(&self) -> bool {
        self.scene.is_unsolved && !self.is_broken
    }

    /// What went wrong, with the right and the found values.
    pub fn faults(&self) -> Vec<String> {
        let reason = (!self.reason.is_empty()).then(|| self.reason.clone());
        reason
            .into_iter()
            .chain(self.failed_checks.iter().map(fault))
            .collect()
    }
}

/// An adapter may ignore `capacity`, and then refuses nothing where a pool would be full.
fn ignores_capacity(case: &Case, failed: &[CheckRow]) -> bool {
    case.axes.engine != OWN_ENGINE
        && case.program().settings().capacity != Capacity::Grow
        && failed
            .iter()
            .any(|check| check.measure == "Refused" && check.value == Some(0.0))
}

//! Turns what a player and its observer report, on any target, into rows of the tables.

use physlab_engine::{EventKind, SetupError};
use physlab_reports::words::counted;
use physlab_reports::{BodyRow, CheckRow, ContactRow, EventRow, Hash, JointRow, StepRow};
use physlab_scenarios::{
    BreakRecord, CheckStatus, EngineError, EventRecord, JointRecord, Label, Member, Motion,
    Outcome, PlayError, Refusals, Scenario, StepRecord, Touch,
};

use super::Notes;
use crate::base::error::CaseError;

/// The `f64` with the fewest digits that reads back as this `f32`, so that 0.035 stays 0.035.
pub fn widen(value: f32) -> f64 {
    format!("{value:e}").parse().unwrap_or(value.into())
}

/// A step without its costs.
pub fn step(record: &StepRecord) -> StepRow {
    let mut row = StepRow::default();
    row.step = record.step.into();
    row.contacts = Some(record.contacts.into());
    if let Some(measures) = &record.measures {
        row.awake = Some(measures.awake.into());
        row.drift = Some(widen(measures.drift));
        row.fall_error = Some(widen(measures.fall_error));
        row.penetration = Some(widen(measures.penetration));
        row.energy = Some(widen(measures.energy));
        row.hash = Some(Hash(measures.hash));
    }
    row
}

pub fn body(scenario: &Scenario, label: Label, motion: &Motion) -> BodyRow {
    let mut row = BodyRow::default();
    row.name = scenario.group_name(label.group).to_owned();
    row.index = label.index.into();
    (row.x, row.y) = (motion.pose.position.x, motion.pose.position.y);
    row.angle = motion.pose.rotation.angle();
    (row.vx, row.vy) = (motion.velocity.x, motion.velocity.y);
    row.spin = motion.spin;
    row.awake = motion.awake;
    row
}

pub fn joint(scenario: &Scenario, joint: &JointRecord) -> JointRow {
    let mut row = JointRow::default();
    row.name = scenario.group_name(joint.label.group).to_owned();
    row.index = joint.label.index.into();
    row.kind = joint.kind.name().to_owned();
    row.a = joint.a.map(|a| scenario.describe(a)).unwrap_or_default();
    row.b = scenario.describe(joint.b);
    (row.gap, row.angle) = (joint.gap, joint.angle);
    (row.travel, row.force) = (joint.travel, joint.force);
    row
}

pub fn event(scenario: &Scenario, event: &EventRecord) -> EventRow {
    let mut row = EventRow::default();
    row.step = event.step.into();
    row.event = match event.kind {
        EventKind::TouchBegin => "touch_begin",
        EventKind::TouchEnd => "touch_end",
        EventKind::SensorBegin => "sensor_begin",
        EventKind::SensorEnd => "sensor_end",
    }
    .to_owned();
    row.a = scenario.describe(event.a);
    row.b = scenario.describe(event.b);
    row
}

pub fn broken(scenario: &Scenario, broken: &BreakRecord) -> EventRow {
    let mut row = EventRow::default();
    (row.step, row.event) = (broken.step.into(), "joint_break".to_owned());
    (row.a, row.b) = (scenario.describe(broken.joint), scenario.describe(broken.b));
    row
}

/// A row for each point of the contacts that were read after `step`.
pub fn contacts(
    scenario: &Scenario,
    step: u32,
    mut touches: Vec<([Label; 2], Touch)>,
) -> Vec<ContactRow> {
    // The engine's own order depends on its width and its threads.
    touches.sort_by_key(|(_, touch)| (touch.a, touch.b));
    let mut rows = Vec::new();
    for ([a, b], touch) in touches {
        for (number, point) in (0..).zip(touch.points.iter().flatten()) {
            let mut row = ContactRow::default();
            row.step = step.into();
            (row.a, row.b) = (scenario.describe(a), scenario.describe(b));
            row.point = number;
            (row.x, row.y) = (point.position.x, point.position.y);
            (row.normal_x, row.normal_y) = (touch.normal.x, touch.normal.y);
            row.separation = point.separation;
            row.impulse = point.impulse;
            row.friction_impulse = touch.friction_impulse;
            rows.push(row);
        }
    }
    rows
}

/// The checks that were evaluated, in file order. `first_members` has, for an outcome's index, its
/// member at the step at which it first failed.
pub fn checks(
    scenario: &Scenario,
    outcomes: &[Outcome],
    first_members: &[Option<Member>],
) -> Vec<CheckRow> {
    let rows = scenario.checks.iter().filter_map(|check| {
        let CheckStatus::Active(index) = check.status else {
            return None;
        };
        let outcome = outcomes.get(index).filter(|outcome| outcome.evaluated)?;
        let mut row = CheckRow::default();
        row.of = check.of.clone();
        row.measure = check.measure.to_owned();
        row.when = check.when.to_string();
        (row.min, row.max) = (check.min.map(widen), check.max.map(widen));
        row.value = (!outcome.value.is_nan()).then(|| widen(outcome.value));
        row.step = Some(outcome.step.into());
        row.passed = outcome.passed;
        let member = outcome.member.map(|it| scenario.describe_member(it));
        row.member = member.unwrap_or_default();
        row.first_failed = outcome.first_failed.map(u64::from);
        let first = first_members.get(index).copied().flatten();
        row.first_member = (first.map(|it| scenario.describe_member(it))).unwrap_or_default();
        Some(row)
    });
    rows.collect()
}

/// Notes each kind of thing that was refused.
pub fn note_refusals(notes: &mut Notes, refusals: Refusals) {
    let kinds = [
        (
            refusals.bodies,
            "body",
            "that did not fit the fixed capacity",
        ),
        (
            refusals.contacts,
            "contact",
            "that did not fit the fixed capacity",
        ),
        (refusals.actions, "action", "on removed bodies"),
        (
            refusals.joints,
            "joint",
            "that did not fit the fixed capacity, or lacked a body",
        ),
    ];
    for (number, noun, why) in kinds {
        if number > 0 {
            notes.warn(format!("refused {} {why}", counted(number as usize, noun)));
        }
    }
}

/// What it means for a case that its player stopped.
pub fn case_error(scenario: &Scenario, error: PlayError) -> CaseError {
    match (error.cause, error.body) {
        (EngineError::Unsupported(reason), _) => CaseError::Skipped(reason.to_owned()),
        (EngineError::NotFinite(_), Some(body)) => CaseError::Diverged(format!(
            "the state of body {} is not finite in step {}",
            scenario.describe(body),
            error.step
        )),
        (EngineError::NotFinite(_), None) => CaseError::Diverged(error.to_string()),
        (EngineError::OutOfMemory, _) => CaseError::OutOfMemory(error.to_string()),
        _ => CaseError::Broken(error.to_string()),
    }
}

pub fn not_continuous(engine: &str) -> String {
    format!("{engine} has no continuous collision, so fast bodies may pass through thin walls")
}

/// What it means for a case that its world could not be made.
pub fn setup_error(cause: SetupError) -> CaseError {
    no_world(cause, cause == SetupError::OutOfMemory)
}

pub fn no_world(cause: impl std::fmt::Display, out_of_memory: bool) -> CaseError {
    let text = format!("the world could not be made: {cause}");
    if out_of_memory {
        CaseError::OutOfMemory(text)
    } else {
        CaseError::Broken(text)
    }
}

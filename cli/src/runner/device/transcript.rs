//! Turns a device's replies into the rows that the host would have written.

use physlab_device::{Body, Reply};
use physlab_engine::Phase;
use physlab_reports::replay::Recorder;
use physlab_reports::{EventRow, JointRow, StepRow};
use physlab_scenarios::{Label, Outcome, Refusals, Touch};

use crate::plan::{Case, Record};
use crate::runner::host::replay;
use crate::runner::{Detail, rows};

pub struct Transcript<'a> {
    case: &'a Case,
    steps: Vec<StepRow>,
    most_bodies: u32,
    events: Vec<EventRow>,
    outcomes: Vec<Outcome>,
    joints: Vec<JointRow>,
    pub refusals: Refusals,
    touches: Vec<([Label; 2], Touch)>,
    /// The latest frame: its step, and its bodies so far.
    frame: Option<(u32, Vec<Body>)>,
    recorder: Option<Recorder>,
}

impl<'a> Transcript<'a> {
    pub fn new(case: &'a Case, detail: Detail) -> Self {
        Self {
            case,
            steps: Vec::new(),
            most_bodies: 0,
            events: Vec::new(),
            outcomes: Vec::new(),
            joints: Vec::new(),
            refusals: Refusals::default(),
            touches: Vec::new(),
            frame: None,
            recorder: detail.replay.then(|| replay::recorder(&case.scenario)),
        }
    }

    pub fn add(&mut self, reply: Reply) {
        match reply {
            Reply::Step {
                record,
                bodies,
                phases,
                joint_gap,
            } => {
                let mut row = rows::step(&record);
                row.phases = phases.map(|cost| cost as f64).to_vec();
                row.joint_gap = joint_gap.map(rows::widen);
                self.steps.push(row);
                self.most_bodies = self.most_bodies.max(bodies);
            }
            Reply::Event(event) => self.events.push(rows::event(&self.case.scenario, &event)),
            Reply::Broken(joint) => self.events.push(rows::broken(&self.case.scenario, &joint)),
            Reply::Frame(step) => {
                self.record_frame();
                self.frame = Some((step, Vec::new()));
            }
            Reply::Body(body) => self
                .frame
                .iter_mut()
                .for_each(|(_, bodies)| bodies.push(body)),
            Reply::Joint(joint) => self.joints.push(rows::joint(&self.case.scenario, &joint)),
            Reply::Contact { a, b, touch } => self.touches.push(([a, b], touch)),
            Reply::Refused(refusals) => self.refusals = refusals,
            Reply::Check(outcome) => self.outcomes.push(outcome),
            Reply::Cost(_) | Reply::Reason(_) | Reply::Stopped(_) | Reply::Done(_) => {}
        }
    }

    /// Moves what has come into `record`. A run that broke off has no final state.
    pub fn fill(mut self, record: &mut Record, finished: bool) {
        let scenario = &self.case.scenario;
        if finished {
            self.record_frame();
            let bodies = self.frame.iter().flat_map(|(_, bodies)| bodies);
            record.bodies = bodies
                .map(|body| rows::body(scenario, body.label, &body.motion))
                .collect();
            record.contacts = rows::contacts(scenario, self.case.steps(), self.touches);
            record.joints = self.joints;
            record.summary.hash = self.steps.last().and_then(|row| row.hash);
        }
        if !self.steps.is_empty() {
            record.phases = Phase::ALL.map(|phase| phase.name().to_owned()).to_vec();
            record.replay = self.recorder.map(Recorder::finish);
        }
        record.summary.bodies = record.summary.bodies.max(self.most_bodies.into());
        record.checks = rows::checks(scenario, &self.outcomes, &[]);
        (record.steps, record.events) = (self.steps, self.events);
    }

    fn record_frame(&mut self) {
        let (Some(recorder), Some((step, bodies))) = (&mut self.recorder, &self.frame) else {
            return;
        };
        replay::record_frame(recorder, &self.case.scenario, *step, &[], || {
            (bodies.iter()).map(|body| (body.label, body.handle, body.motion, body.makeup))
        });
    }
}

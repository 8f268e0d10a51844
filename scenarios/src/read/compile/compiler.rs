//! The state that the readers of a scenario's parts share.

use std::collections::{HashMap, HashSet};

use super::names::{Names, QueryNames};
use super::warnings::Warnings;
use crate::limits::STEPS;
use crate::program::Program;
use crate::random::mix;
use crate::read::scenario::Overrides;
use crate::read::text::diagnostic::Checked;
use crate::read::text::values::{Fields, Item, Site, grouped};

/// A scenario in the making.
pub struct Compiler<'a> {
    pub program: Program,
    /// The length as the file has it. The program has that of the run.
    pub file_steps: u32,
    pub names: Names<'a>,
    pub query_names: QueryNames<'a>,
    pub warnings: Warnings<'a>,
    /// Where each of the program's entries, joints and actions is written.
    pub entry_sites: Vec<Site>,
    pub joint_sites: Vec<Site>,
    pub action_sites: Vec<Site>,
    /// By a compound's encoding: its place in the program, so that equal ones are kept once.
    pub compound_places: HashMap<Vec<u8>, u32>,
    /// The groups that have a joint which can take a motor.
    pub motorised: HashSet<u32>,
    /// Those that have a `Target`.
    pub aimable: HashSet<u32>,
    /// While the opening scene is read: how many bodies it has so far.
    pub opening_bodies: Option<u64>,
}

impl<'a> Compiler<'a> {
    pub fn new(fields: Fields<'a>, overrides: &Overrides, seed: u64) -> Checked<Self> {
        let steps = fields.need("steps")?;
        let file_steps = steps.whole(1..=STEPS)?;
        if let Some(wanted) = overrides
            .steps
            .filter(|wanted| !(1..=STEPS).contains(wanted))
        {
            let message = format!("a run takes from 1 step to the limit of {}", grouped(STEPS));
            let hint = format!("{} were asked for in place of this", grouped(wanted));
            return Err(steps.mistake(message).hint(hint));
        }
        // The player's generator has 32 bits, so the seed's high half is folded into the low.
        let seed = seed as u32 ^ mix((seed >> 32) as u32);
        Ok(Self {
            program: Program {
                steps: overrides.steps.unwrap_or(file_steps),
                seed,
                ..Program::default()
            },
            file_steps,
            names: Names::new(),
            query_names: QueryNames::default(),
            warnings: Warnings::new(steps.context.files),
            entry_sites: Vec::new(),
            joint_sites: Vec::new(),
            action_sites: Vec::new(),
            compound_places: HashMap::new(),
            motorised: HashSet::new(),
            aimable: HashSet::new(),
            opening_bodies: None,
        })
    }

    /// Reads the step of a check or an action, which the file's own run must reach.
    pub fn step_within_run(&self, item: Item, what: &str) -> Checked<u32> {
        let (step, steps) = (item.bits()?, self.file_steps);
        if step > steps {
            let message = format!("this {what} never runs: step {step} is past the end");
            return Err(item.mistake(message).hint(format!("`steps` is {steps}")));
        }
        Ok(step)
    }

    pub fn warn_of_cut(&mut self, count: usize, what: &str) {
        if count > 0 {
            let (steps, plural) = (self.program.steps, if count == 1 { "" } else { "s" });
            self.warnings.list.push(format!(
                "skipped {count} {what}{plural}, since the run has {steps} steps in place of {}",
                self.file_steps
            ));
        }
    }
}

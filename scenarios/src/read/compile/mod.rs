//! Validates a parsed scenario and builds its program.

mod actions;
mod bodies;
mod census;
mod entries;
mod expect;
mod features;
pub mod header;
mod joints;
mod names;
mod placement;
mod pools;
mod queries;
mod settings;
mod shapes;
mod warnings;

use std::collections::{HashMap, HashSet};

use physlab_engine::Settings;

use self::census::Census;
use self::header::{Header, joined, top_fields};
use self::names::Names;
use self::queries::QueryNames;
use self::settings::GivenPools;
use self::warnings::Warnings;
use super::scenario::{Overrides, Scenario};
use crate::adapter::Feature;
use crate::limits::STEPS;
use crate::program::{Action, Program, Subject};
use crate::random::mix;
use crate::read::text::context::Context;
use crate::read::text::diagnostic::{Checked, Diagnostic};
use crate::read::text::files::Files;
use crate::read::text::size;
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
    compound_places: HashMap<Vec<u8>, u32>,
    /// The groups that have a joint which can take a motor.
    motorised: HashSet<u32>,
    /// While the opening scene is read: how many bodies it has so far.
    opening_bodies: Option<u64>,
}

pub fn compile(
    files: &Files,
    header: &Header,
    overrides: &Overrides,
) -> Result<Scenario, Diagnostic> {
    let given: HashMap<_, _> = overrides
        .params
        .iter()
        .map(|(name, value)| (name, value))
        .collect();
    let params: Vec<_> = (header.params.iter())
        .map(|(name, default)| (name.clone(), **given.get(name).unwrap_or(&default)))
        .collect();
    let bare = Context::new(files);
    let mut context = Context::new(files);
    context
        .params
        .extend(params.iter().map(|(name, value)| (name.as_str(), *value)));
    for (key, entries) in joined(&bare, "prefabs", "prefab").map_err(|m| bare.diagnostic(m))? {
        context
            .prefabs
            .extend(key.text().map(|name| (name, entries.node)));
    }
    build(&context, overrides, &params).map_err(|mistake| context.diagnostic(mistake))
}

fn build(context: &Context, overrides: &Overrides, params: &[(String, f64)]) -> Checked<Scenario> {
    let fields = top_fields(&context.files.all[0].root, context)?;
    let seed = overrides
        .seed
        .or(fields.optional("seed", Item::long)?)
        .unwrap_or(1);
    context.seed.set(seed);
    let mut compiler = Compiler::new(fields, overrides, seed)?;
    let given_pools = settings::read(fields, overrides, &mut compiler.program)?;
    size::check(
        ["bodies", "actions", "expect"]
            .into_iter()
            .filter_map(|list| fields.get(list)),
    )?;

    compiler.read_opening(fields.get("bodies"))?;
    compiler.read_actions(&fields.list("actions")?)?;
    let checks = compiler.read_checks(&fields.list("expect")?)?;
    compiler.finish(given_pools)?;
    let owned = |names: &[&str]| names.iter().map(|&name| name.to_owned()).collect();
    Ok(Scenario {
        checks,
        seed,
        params: params.to_vec(),
        group_names: owned(&compiler.names.list),
        query_names: owned(&compiler.query_names.list),
        warnings: compiler.warnings.list,
        program: compiler.program,
    })
}

impl<'a> Compiler<'a> {
    fn new(fields: Fields<'a>, overrides: &Overrides, seed: u64) -> Checked<Self> {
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
            program: Program::new(
                overrides.steps.unwrap_or(file_steps),
                seed,
                Settings::default(),
            ),
            file_steps,
            names: Names::new(),
            query_names: QueryNames::default(),
            warnings: Warnings::new(steps.context.files),
            entry_sites: Vec::new(),
            joint_sites: Vec::new(),
            action_sites: Vec::new(),
            compound_places: HashMap::new(),
            motorised: HashSet::new(),
            opening_bodies: None,
        })
    }

    /// Works out what depends on the whole file: counts, pools and features.
    fn finish(&mut self, given_pools: GivenPools) -> Checked<()> {
        let steps = self.program.steps;
        let census = Census::take(self, steps);
        self.size_pools(&census, given_pools)?;
        // A member that only a longer run makes is no mistake in the file.
        let made = match steps < self.file_steps {
            true => Census::take(self, self.file_steps).made(),
            false => census.made(),
        };
        self.names.check_members(&made)?;
        self.settle_names();
        self.program.features = features::used(&self.program);
        Ok(())
    }

    pub fn is_continuous(&self) -> bool {
        self.program.features.contains(Feature::Continuous)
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

    fn settle_names(&mut self) {
        let program = &mut self.program;
        let of_actions = (program.actions.iter_mut()).filter_map(|timed| match &mut timed.action {
            Action::Remove(on)
            | Action::RemoveJoints(on)
            | Action::Churn { on, .. }
            | Action::Change { on, .. }
            | Action::Motor { on, .. } => Some(on),
            _ => None,
        });
        let of_queries = program
            .queries
            .iter_mut()
            .filter_map(|query| query.on.as_mut());
        let of_checks = program
            .checks
            .iter_mut()
            .filter_map(|check| match &mut check.of {
                Subject::Bodies(of) | Subject::Joints(of) => Some(of),
                _ => None,
            });
        program.named_members = self
            .names
            .settle(of_actions.chain(of_queries).chain(of_checks));
        program.ranges = std::mem::take(&mut self.names.ranges);
        program.query_names = self.query_names.list.len() as u32;
    }
}

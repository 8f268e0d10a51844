//! Validates a parsed scenario and builds its program.

mod actions;
mod bodies;
mod census;
mod compiler;
mod edits;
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

use std::collections::HashMap;

use physlab_engine::BroadPhase;

use self::census::Census;
use self::compiler::Compiler;
use self::header::{Header, joined, top_fields};
use self::settings::GivenPools;
use super::scenario::{Overrides, Scenario};
use crate::adapter::Feature;
use crate::optional::IfActions;
use crate::program::{Action, Subject};
use crate::read::text::context::Context;
use crate::read::text::diagnostic::{Checked, Diagnostic};
use crate::read::text::files::Files;
use crate::read::text::size;
use crate::read::text::values::Item;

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

fn build<'a>(
    context: &'a Context<'a>,
    overrides: &Overrides,
    params: &[(String, f64)],
) -> Checked<Scenario> {
    let fields = top_fields(&context.files.all[0].root, context)?;
    let seed = overrides
        .seed
        .or(fields.optional("seed", Item::long)?)
        .unwrap_or(1);
    context.seed.set(seed);
    let mut compiler = Compiler::new(fields, overrides, seed)?;
    let given_pools = settings::read(context, overrides, &mut compiler)?;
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

impl Compiler<'_> {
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
        // Where nothing collides, the default would only cost time and flash.
        self.program.continuous &= self.program.settings.broadphase != BroadPhase::Off
            || self.program.features.contains(Feature::Continuous);
        Ok(())
    }

    fn settle_names(&mut self) {
        let program = &mut self.program;
        let of_actions = (program.actions.iter_mut()).filter_map(|timed| match &mut timed.action {
            Action::Remove(on)
            | Action::RemoveJoints(on)
            | Action::Churn { on, .. }
            | Action::Change { on, .. }
            | Action::Edit { on, .. }
            | Action::Walk { on, .. }
            | Action::Aim { on, .. }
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
        program.ranges = IfActions::new(|| std::mem::take(&mut self.names.ranges));
        program.query_names = self.query_names.list.len() as u32;
    }
}

//! Validates a parsed scenario and builds its program.

mod actions;
mod bodies;
mod census;
mod expect;
mod names;
mod patterns;
mod settings;

use std::collections::{HashMap, HashSet};

use physlab_engine::Capacity;

use self::census::Census;
use self::names::Names;
use super::scenario::{Overrides, Scenario};
use crate::limits::STEPS;
use crate::program::{Action, Check, Entry, Program, Timed};
use crate::random::mix;
use crate::read::text::diagnostic::{Checked, Span, quote};
use crate::read::text::syntax::{Node, Value};
use crate::read::text::values::{Context, Fields, Item, grouped};

const FIELDS: &[&str] = &[
    "name", "about", "params", "steps", "seed", "world", "bodies", "actions", "expect",
];

/// The part of a scenario that no parameter can change.
#[derive(Clone, Debug)]
pub struct Header {
    pub name: String,
    pub about: String,
    pub params: Vec<(String, f64)>,
}

impl Header {
    pub fn read(text: &str, root: &Node, stem: &str) -> Checked<Self> {
        let params = HashMap::new();
        let context = Context { text, params };
        let fields = top_fields(root, &context)?;
        let name = fields.optional("name", |item| match item.text()? {
            blank if blank.trim().is_empty() => Err(item.mistake("the scenario's name is empty")),
            name => Ok(name),
        })?;
        Ok(Self {
            name: name.unwrap_or(stem).to_owned(),
            about: fields
                .optional("about", Item::text)?
                .unwrap_or("")
                .to_owned(),
            params: fields.optional("params", read_params)?.unwrap_or_default(),
        })
    }
}

fn top_fields<'a>(node: &'a Node, context: &'a Context<'a>) -> Checked<Fields<'a>> {
    let root = Item {
        node,
        what: "Scenario",
        context,
    };
    match node.value {
        Value::Form { .. } => root.record("Scenario", FIELDS),
        _ => Err(root
            .mistake("this is not a scenario")
            .hint("expected `Scenario(steps: …)`")),
    }
}

fn read_params(item: Item) -> Checked<Vec<(String, f64)>> {
    let mut seen = HashSet::new();
    let read = |(key, value): (Item, Item)| {
        let name = key.text()?;
        if name.is_empty() || name.starts_with('$') || name.contains('=') {
            let message = "a parameter's name cannot be empty, start with `$`, or hold `=`";
            return Err(key.mistake(message));
        } else if !seen.insert(name.to_owned()) {
            return Err(key.mistake(format!("parameter {} is given twice", quote(name))));
        } else if !matches!(value.node.value, Value::Number(_)) {
            return Err(value.must_be("a plain number"));
        }
        Ok((name.to_owned(), value.number()?))
    };
    item.map()?.into_iter().map(read).collect()
}

/// A scenario in the making.
pub struct Compiler<'a> {
    /// As the file has it.
    pub file_steps: u32,
    /// As it will run.
    pub steps: u32,
    pub names: Names<'a>,
    pub entries: Vec<Entry>,
    pub entry_spans: Vec<Span>,
    pub actions: Vec<Timed>,
    pub action_spans: Vec<Span>,
    pub checks: Vec<Check>,
    pub warnings: Vec<String>,
    /// An offset and its line, from which the next line number is counted on.
    counted_lines: (usize, usize),
}

pub fn compile(
    text: &str,
    root: &Node,
    header: &Header,
    overrides: &Overrides,
) -> Checked<Scenario> {
    let mut params = header.params.clone();
    for (name, value) in &mut params {
        if let Some((_, new)) = overrides.params.iter().rfind(|(other, _)| other == name) {
            *value = *new;
        }
    }
    let by_name = params.iter().map(|(name, value)| (name.as_str(), *value));
    let context = Context {
        text,
        params: by_name.collect(),
    };
    let fields = top_fields(root, &context)?;

    let mut compiler = Compiler::new(fields.need("steps")?, overrides.steps)?;
    let seed = fields.optional("seed", seed)?.unwrap_or(1);
    let mut settings = fields
        .optional("world", settings::read)?
        .unwrap_or_default();
    settings.solver = overrides.solver.unwrap_or(settings.solver);
    settings.broadphase = overrides.broadphase.unwrap_or(settings.broadphase);
    for entry in fields.list("bodies")? {
        compiler.read_entry(entry)?;
    }
    let opening_entries = compiler.entries.len();
    compiler.read_actions(&fields.list("actions")?)?;
    let checks = compiler.read_checks(&fields.list("expect")?)?;

    let census = Census::take(&compiler, opening_entries, compiler.steps);
    let peak_bodies = match &mut settings.capacity {
        Capacity::Fixed(pool) => {
            census.trim(&compiler, pool);
            census.peak_bodies(Some(pool.bodies))?
        }
        _ => census.peak_bodies(None)?,
    };
    // A member that only a longer run makes is no mistake in the file.
    let longest = compiler.steps.max(compiler.file_steps);
    let made = Census::take(&compiler, opening_entries, longest).made();
    compiler.names.check_members(&made)?;

    let capped = |&peak: &u64| peak.min(peak_bodies.into()) as u32;
    let program = Program {
        steps: compiler.steps,
        seed,
        settings,
        peak_bodies,
        group_peaks: census.peaks.iter().map(capped).collect(),
        pins: compiler.settle_pins(),
        entries: compiler.entries,
        opening_entries: opening_entries as u32,
        actions: compiler.actions,
        checks: compiler.checks,
    };
    Ok(Scenario {
        program,
        checks,
        warnings: compiler.warnings,
        group_names: compiler
            .names
            .groups
            .iter()
            .map(|&name| name.into())
            .collect(),
        params,
    })
}

/// Takes any 64-bit seed, and folds its high half into the low.
fn seed(item: Item) -> Checked<u32> {
    let number = item.number()?;
    if number.fract() != 0.0 || !(0.0..=u64::MAX as f64).contains(&number) {
        return Err(item.must_be("a whole number, 0 or more, of 64 bits at most"));
    }
    // A float has only 53 of the bits, so a literal is read again as an integer.
    let literal = ron::from_str(item.node.span.of(item.context.text));
    let seed: u64 = literal.unwrap_or(number as u64);
    Ok(seed as u32 ^ mix((seed >> 32) as u32))
}

impl<'a> Compiler<'a> {
    fn new(steps: Item, wanted: Option<u32>) -> Checked<Self> {
        let file_steps = steps.whole(1..=STEPS)?;
        if let Some(wanted) = wanted.filter(|wanted| !(1..=STEPS).contains(wanted)) {
            let message = format!("a run takes from 1 step to the limit of {}", grouped(STEPS));
            let hint = format!("{} were asked for in place of this", grouped(wanted));
            return Err(steps.mistake(message).hint(hint));
        }
        Ok(Self {
            file_steps,
            steps: wanted.unwrap_or(file_steps),
            names: Names::new(),
            entries: Vec::new(),
            entry_spans: Vec::new(),
            actions: Vec::new(),
            action_spans: Vec::new(),
            checks: Vec::new(),
            warnings: Vec::new(),
            counted_lines: (0, 1),
        })
    }

    pub fn read_entry(&mut self, item: Item<'a>) -> Checked<()> {
        self.entries
            .extend(patterns::entries(item, &mut self.names)?);
        self.entry_spans.resize(self.entries.len(), item.node.span);
        Ok(())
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
            let (steps, plural) = (self.steps, if count == 1 { "" } else { "s" });
            self.warnings.push(format!(
                "skipped {count} {what}{plural}, since the run has {steps} steps in place of {}",
                self.file_steps
            ));
        }
    }

    /// The item's line. Items are asked for in file order.
    pub fn line_of(&mut self, item: Item) -> usize {
        let (from, line) = self.counted_lines;
        let to = item.node.span.start as usize;
        self.counted_lines = (to, line + item.context.text[from..to].matches('\n').count());
        self.counted_lines.1
    }

    fn settle_pins(&mut self) -> Vec<(u32, u32)> {
        let of_actions = self
            .actions
            .iter_mut()
            .filter_map(|timed| match &mut timed.action {
                Action::Remove(on) | Action::Churn { on, .. } | Action::Change { on, .. } => {
                    Some(on)
                }
                _ => None,
            });
        let of_checks = self.checks.iter_mut().map(|check| &mut check.of);
        self.names.settle(of_actions.chain(of_checks))
    }
}

//! `physlab list` and `physlab show`.

use std::io::IsTerminal;

use clap::Args;
use physlab_engine::Layout;
use physlab_scenarios::{ScenarioFile, builtin};
use serde_json::{Value, json};

use crate::base::error::{Error, Exit};
use crate::base::terminal::{Colour, Terminal};
use crate::base::text::columns;
use crate::output::json;
use crate::plan::{sources, spell_params};
use crate::runner::Engines;

/// List the built-in scenarios, group by group
#[derive(Debug, Args)]
pub struct ListArgs {}

/// Print a built-in scenario or layout, to copy and edit
#[derive(Debug, Args)]
#[command(
    after_help = "Examples:\n  physlab show pyramid > mine.ron\n  physlab show hybrid > my-layout.ron"
)]
pub struct ShowArgs {
    /// A name from `physlab list`, or aos, soa, hybrid or aosoa
    name: String,
}

pub fn list(_: &ListArgs, _: &Engines, terminal: Terminal) -> Result<Exit, Error> {
    let files = builtin::GROUPS
        .iter()
        .flat_map(|group| group.builtins.iter().map(|it| (group.name, it.file())));
    let files: Vec<_> = files.collect();
    // The group is a column and no heading, so that each line starts with a scenario's name.
    let row = |(group, file): &(&str, ScenarioFile)| {
        vec![
            Colour::Bold.paint(file.name()),
            (*group).to_owned(),
            spell_params(file.params()).join(" "),
            file.about().to_owned(),
        ]
    };
    let text = || {
        let lines = columns(&files.iter().map(row).collect::<Vec<_>>());
        lines
            .lines()
            .map(|line| format!("{}\n", line.trim_start()))
            .collect()
    };
    let object = |(group, file): &(&str, ScenarioFile)| {
        let mut described = describe(file);
        described["group"] = (*group).into();
        described
    };
    terminal
        .loud()
        .result(text, || files.iter().map(object).collect())?;
    // A script that reads the list gets nothing beside it.
    if !terminal.json && std::io::stdout().is_terminal() {
        let groups = builtin::GROUPS
            .iter()
            .map(|group| vec![group.name.to_owned(), group.about.to_owned()]);
        let groups = columns(&groups.collect::<Vec<_>>());
        terminal.say(format!(
            "\nA group's name stands for all its scenarios:\n{}",
            groups.trim_end()
        ));
    }
    Ok(Exit::Held)
}

pub fn show(args: &ShowArgs, _: &Engines, terminal: Terminal) -> Result<Exit, Error> {
    let mut layouts = Layout::ALL.into_iter();
    if let Some(layout) = layouts.find(|layout| layout.name().eq_ignore_ascii_case(&args.name)) {
        return show_layout(layout, terminal);
    }
    let builtin = sources::builtin(&args.name)?;
    let json = || {
        let mut described = describe(&builtin.file());
        described["text"] = builtin.text.into();
        described
    };
    terminal.loud().result(|| builtin.text.to_owned(), json)?;
    Ok(Exit::Held)
}

fn show_layout(layout: Layout, terminal: Terminal) -> Result<Exit, Error> {
    let name = layout.name();
    let declaration = layout.declaration().ok_or_else(|| {
        Error::Usage(format!("`{name}` has no declaration, since it gives each body a block of its own; start from `aos`"))
    })?;
    let text = format!("{}\n", declaration.to_string().trim_end());
    (terminal.loud()).result(|| text.clone(), || json!({ "name": name, "text": text }))?;
    Ok(Exit::Held)
}

fn describe(file: &ScenarioFile) -> Value {
    let params = json::params(file.params().to_vec());
    json!({ "name": file.name(), "about": file.about(), "params": params })
}

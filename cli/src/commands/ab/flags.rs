//! The flags of `run` that make just one case of a scenario, in any build.

use clap::parser::ValueSource;
use clap::{Args, CommandFactory};

use crate::args::{Cli, SweepArgs};
use crate::axes::Target;
use crate::case::Case;

/// The flags that take lists, of which a case has one value each.
const AXES: [&str; 10] = [
    "layout",
    "simd",
    "threads",
    "engine",
    "target",
    "solver",
    "broadphase",
    "payload",
    "cache",
    "set",
];

pub fn of(case: &Case) -> Vec<String> {
    let axes = case
        .axes
        .id_parts()
        .into_iter()
        .filter(|part| !part.starts_with("engine="));
    let mut flags: Vec<String> = axes
        .map(|part| {
            if part.contains('=') {
                format!("--{part}")
            } else {
                format!("--layout={part}")
            }
        })
        .collect();
    // Each lab has its own default engine.
    flags.push(format!("--engine={}", case.axes.engine));
    flags.extend(
        case.scenario
            .params
            .iter()
            .map(|(name, value)| format!("--set={name}={value}")),
    );
    let applies = |flag: &String| case.axes.target != Target::Host || flag.starts_with("--steps=");
    flags.extend(settings().into_iter().filter(applies));
    flags
}

/// The sweep's other flags, `--steps` and those for devices, as they were typed.
fn settings() -> Vec<String> {
    let matches = Cli::command().try_get_matches().unwrap_or_default();
    let Some((_, given)) = matches.subcommand() else {
        return Vec::new();
    };
    let mut flags = Vec::new();
    for argument in SweepArgs::augment_args(clap::Command::new("")).get_arguments() {
        let id = argument.get_id().as_str();
        let typed = given.value_source(id) == Some(ValueSource::CommandLine);
        let Some(long) = argument.get_long().filter(|_| typed && !AXES.contains(&id)) else {
            continue;
        };
        if argument.get_action().takes_values() {
            let values = given.get_raw(id).into_iter().flatten();
            flags.extend(values.map(|value| format!("--{long}={}", value.display())));
        } else {
            flags.push(format!("--{long}"));
        }
    }
    flags
}

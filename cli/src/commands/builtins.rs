//! `physlab list` and `physlab show`.

use physlab_scenarios::{ScenarioFile, builtin};
use serde_json::{Value, json};

use crate::case::spell_params;
use crate::error::{Error, Exit};
use crate::terminal::{Colour, Terminal};
use crate::{json, sources, table};

pub fn list(terminal: Terminal) -> Result<Exit, Error> {
    let files: Vec<_> = builtin::ALL.iter().map(|builtin| builtin.file()).collect();
    let row = |file: &ScenarioFile| {
        let params = spell_params(file.params()).join(" ");
        vec![
            Colour::Bold.paint(file.name()),
            params,
            file.about().to_owned(),
        ]
    };
    let text = || {
        let lines = table::columns(&files.iter().map(row).collect::<Vec<_>>());
        lines
            .lines()
            .map(|line| format!("{}\n", line.trim_start()))
            .collect()
    };
    terminal
        .loud()
        .result(text, || files.iter().map(describe).collect())?;
    Ok(Exit::Held)
}

pub fn show(name: &str, terminal: Terminal) -> Result<Exit, Error> {
    let builtin = sources::builtin(name)?;
    let json = || {
        let mut described = describe(&builtin.file());
        described["text"] = builtin.text.into();
        described
    };
    terminal.loud().result(|| builtin.text.to_owned(), json)?;
    Ok(Exit::Held)
}

fn describe(file: &ScenarioFile) -> Value {
    let params = json::params(file.params().to_vec());
    json!({ "name": file.name(), "about": file.about(), "params": params })
}

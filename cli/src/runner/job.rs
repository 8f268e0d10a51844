//! A case on its way to another process.

use std::sync::Arc;

use clap::Parser;
use physlab_scenarios::ScenarioFile;
use serde::{Deserialize, Serialize};

use super::SweepArgs;
use crate::base::error::Error;
use crate::plan::declared::LayoutText;
use crate::plan::{self, Backends, Case, Target};

/// A scenario, and the flags of `run` that make one case of it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Job {
    name: String,
    text: String,
    flags: Vec<String>,
    /// The declared layout that the flags name.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    layout: Option<LayoutText>,
}

#[derive(Parser)]
#[command(no_binary_name = true)]
struct Flags {
    #[command(flatten)]
    sweep: SweepArgs,
}

impl Job {
    /// It holds this build's text, so that an edited built-in is the same work for any build.
    pub fn new(case: &Case, sweep: &SweepArgs) -> Self {
        Self {
            name: case.file.name().to_owned(),
            text: case.file.standalone().into_owned(),
            flags: sweep.flags_for(case),
            layout: case.layout_text(),
        }
    }

    /// Puts the path of a library in place of its engine's name.
    pub fn locate(&mut self, name: &str, path: &str) {
        let by_name = format!("--engine={name}");
        let named = self.flags.iter_mut().filter(|flag| **flag == by_name);
        named.for_each(|flag| *flag = format!("--engine={path}"));
    }

    /// The first `steps` steps of the case, to be played by the process that gets it, whatever its target.
    pub fn on_host(case: &Case, steps: u32) -> Self {
        let (mut case, mut sweep) = (case.clone(), SweepArgs::default());
        case.axes.target = Target::Host;
        sweep.axes.steps = Some(steps);
        Self::new(&case, &sweep)
    }

    /// The case, and what `backends` makes to play it.
    pub fn load<B: Backends>(
        self,
        backends: impl FnOnce(&SweepArgs) -> Result<B, Error>,
    ) -> Result<(Case, B), String> {
        self.layout.map(LayoutText::declare).transpose()?;
        let Flags { sweep } = Flags::try_parse_from(self.flags).map_err(first_line)?;
        let file = ScenarioFile::parse(&format!("{}.ron", self.name), self.text.as_bytes());
        let files = [Arc::new(file.map_err(first_line)?)];
        let backends = backends(&sweep).map_err(first_line)?;
        let cases = plan::cases(&files, &sweep.axes, &backends).map_err(first_line)?;
        let count = cases.len();
        let [case] = <[Case; 1]>::try_from(cases)
            .map_err(|_| format!("the flags make {count} cases in this build, not one"))?;
        Ok((case, backends))
    }
}

fn first_line(error: impl ToString) -> String {
    let text = error.to_string();
    let line = text.lines().next().unwrap_or_default();
    line.trim_start_matches("error: ").to_owned()
}

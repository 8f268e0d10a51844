//! The entry point, and the engines that it offers.

use std::ffi::OsString;
use std::process::ExitCode;

use clap::Parser;

use crate::adapter::Adapter;
use crate::args::{Cli, SweepArgs};
use crate::axes::OWN_ENGINE;
use crate::error::{Error, Exit};
use crate::runner::Runner;
use crate::terminal::{self, Terminal};
use crate::{commands, host};

/// The `physlab` command, with the engines that `--engine` can name.
pub struct Lab {
    engines: Vec<Offer>,
}

struct Offer {
    name: String,
    is_peer: bool,
    runner: fn() -> Box<dyn Runner>,
}

impl Lab {
    /// The lab as the `physlab` binary has it.
    pub fn new() -> Self {
        let engines = Vec::new();
        let lab = Self { engines }.offer(OWN_ENGINE, false, host::own_runner);
        #[cfg(feature = "peers-base")]
        let lab = lab
            .with_peer::<physlab_peers::Box2d>()
            .with_peer::<physlab_peers::Rapier>();
        lab
    }

    /// Adds the engine under study. It becomes the default of `--engine`, and a check that it fails
    /// sets the exit status.
    pub fn with_engine<E: Adapter>(self) -> Self {
        self.offer(E::NAME, false, host::adapter_runner::<E>)
    }

    /// Adds an engine to compare with. A check that it fails is only shown.
    pub fn with_peer<E: Adapter>(self) -> Self {
        self.offer(E::NAME, true, host::adapter_runner::<E>)
    }

    /// Runs the command that the process was given.
    #[must_use = "this is the exit status"]
    pub fn main(&self) -> ExitCode {
        self.main_with(std::env::args_os())
    }

    /// Runs this command line, whose first word is the program's name.
    #[must_use = "this is the exit status"]
    pub fn main_with(&self, arguments: impl IntoIterator<Item = OsString>) -> ExitCode {
        ExitCode::from(self.execute(arguments.into_iter()) as u8)
    }

    fn execute(&self, arguments: impl Iterator<Item = OsString>) -> Exit {
        let outcome = match Cli::try_parse_from(arguments) {
            Ok(Cli {
                command,
                quiet,
                json,
            }) => commands::run(&command, self, Terminal { quiet, json }),
            Err(message) => show_usage(&message),
        };
        outcome.unwrap_or_else(|error| {
            terminal::report(&error);
            error.exit()
        })
    }

    fn offer(mut self, name: &str, is_peer: bool, runner: fn() -> Box<dyn Runner>) -> Self {
        let name = name.to_lowercase();
        assert!(
            self.engines.is_empty() || name != OWN_ENGINE,
            "an adapter needs a name of its own"
        );
        self.engines.retain(|offer| offer.name != name);
        self.engines.push(Offer {
            name,
            is_peer,
            runner,
        });
        self
    }

    fn find(&self, engine: &str) -> Option<&Offer> {
        self.engines.iter().find(|offer| offer.name == engine)
    }

    pub(crate) fn engine_names(&self) -> impl Iterator<Item = &str> {
        self.engines.iter().map(|offer| offer.name.as_str())
    }

    /// The engines that the sweep names, or else the one under study.
    pub(crate) fn engines_of(&self, sweep: &SweepArgs) -> Vec<String> {
        let studied = self.engines.iter().rfind(|offer| !offer.is_peer);
        crate::plan::or_default(&sweep.engine, studied.map(|offer| offer.name.clone()))
    }

    pub(crate) fn is_peer(&self, engine: &str) -> bool {
        self.find(engine).is_some_and(|offer| offer.is_peer)
    }

    pub(crate) fn host_runner(&self, engine: &str) -> Option<Box<dyn Runner>> {
        self.find(engine).map(|offer| (offer.runner)())
    }
}

impl Default for Lab {
    fn default() -> Self {
        Self::new()
    }
}

/// Prints what clap has to say. An error may quote the user, so it goes out as plain text.
fn show_usage(message: &clap::Error) -> Result<Exit, Error> {
    let text = message.render();
    if message.use_stderr() {
        terminal::to_stderr(&terminal::plain_lines(&text.to_string()));
        return Ok(Exit::Usage);
    }
    if terminal::wants_colour(&std::io::stdout()) {
        terminal::print(&text.ansi().to_string())?;
    } else {
        terminal::print(&text.to_string())?;
    }
    Ok(Exit::Held)
}

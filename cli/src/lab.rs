//! The entry point, and the engines that it offers.

use std::ffi::OsString;
use std::process::ExitCode;

use clap::Parser;

use crate::base::error::{Error, Exit};
use crate::base::stdout::Reservation;
use crate::base::terminal::{self, Terminal};
use crate::commands::Cli;
use crate::runner::{Adapter, Engines};

/// The `physlab` command, with the engines that `--engine` can name.
pub struct Lab {
    engines: Engines,
}

impl Lab {
    /// The lab as the `physlab` binary has it.
    pub fn new() -> Self {
        Self {
            engines: Engines::built_in(),
        }
    }

    /// Adds the engine under study. It becomes the default of `--engine`, and a check that it fails
    /// sets the exit status.
    pub fn with_engine<E: Adapter>(self) -> Self {
        Self {
            engines: self.engines.with::<E>(false),
        }
    }

    /// Adds an engine to compare with. A check that it fails is only shown.
    pub fn with_peer<E: Adapter>(self) -> Self {
        Self {
            engines: self.engines.with::<E>(true),
        }
    }

    /// Runs the command that the process was given.
    #[must_use = "this is the exit status"]
    pub fn main(&self) -> ExitCode {
        self.main_with(std::env::args_os())
    }

    /// Runs this command line, whose first word is the program's name.
    ///
    /// For a library, `ab` and valgrind, the lab starts this program again as a worker. There this
    /// call serves the lab, whatever its arguments.
    #[must_use = "this is the exit status"]
    pub fn main_with(&self, arguments: impl IntoIterator<Item = OsString>) -> ExitCode {
        let command = std::env::args_os().nth(1).unwrap_or_default();
        let exit = match command == "ab-worker" || command == "count-worker" {
            true => self.execute(std::env::args_os()),
            false => self.execute(arguments.into_iter()),
        };
        ExitCode::from(exit as u8)
    }

    fn execute(&self, arguments: impl Iterator<Item = OsString>) -> Exit {
        let outcome = match Cli::try_parse_from(arguments) {
            Ok(Cli {
                command,
                quiet,
                json,
            }) => {
                // An engine may print. If the streams cannot be parted, the result is still wanted.
                let _reserved = json.then(Reservation::new);
                command.run(&self.engines, Terminal { quiet, json })
            }
            Err(message) => show_usage(&message),
        };
        outcome.unwrap_or_else(|error| {
            terminal::report(&error);
            error.exit()
        })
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

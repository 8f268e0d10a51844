//! `physlab ab`: the regression gate on two builds, which take turns so that noise hits both.

mod args;
mod duel;
mod libraries;
mod observation;
mod session;

use physlab_reports::compare::{CompareError, compare};
use physlab_reports::{Baseline, draw_compared, write_report};

pub use self::args::AbArgs;
use super::run::{NOTHING_RAN, all_skipped};
use crate::base::error::{Error, Exit};
use crate::base::interrupt;
use crate::base::terminal::{self, Terminal};
use crate::output::{folder, verdict};
use crate::plan::{self, sources, values};
use crate::runner::worker::Build;
use crate::runner::{Engines, Runners};
use session::Session;

pub fn run(args: &AbArgs, engines: &Engines, terminal: Terminal) -> Result<Exit, Error> {
    let scenarios = sources::load(&args.scenarios)?;
    let runners = Runners::new(engines, &args.sweep)?;
    let cases = plan::cases(&scenarios, &args.sweep.axes, &runners)?;
    let options = args.gate.options("all");
    let known = |name: &&String| {
        cases
            .iter()
            .any(|case| case.id == **name || case.file.name() == *name)
    };
    if let Some(name) = options.accept.iter().find(|name| !known(name)) {
        return Err(Error::Usage(
            CompareError::UnknownCase { name: name.clone() }.to_string(),
        ));
    }
    let libraries = libraries::of_builds(&args.base_exe, &args.sweep)?;
    if !values::has_library_ending(&args.base_exe) {
        Build::check(&args.base_exe, args.sweep.timeout)?;
    }
    let exports = args
        .gate
        .exports(args.folder.out.as_deref().as_slice(), terminal)?;
    let out = args.folder.out.clone().map_or_else(folder::fresh, Ok)?;

    interrupt::watch();
    let mut session = Session::open(args, libraries, &out, &cases)?;
    let played = session.play(&cases, &options, terminal);
    let [base, new] = session.close()?;
    Baseline::record_paired(&out, &options)?;
    let mut exit = played?;
    let unfit = all_skipped(&new);

    let comparison = compare(&base, &new, &options).map_err(|error| {
        if unfit {
            Error::Machine(NOTHING_RAN.to_owned())
        } else {
            Error::Usage(error.to_string())
        }
    })?;
    let verdict = verdict::conclude(&comparison, &new, &exports, terminal)?;
    if unfit {
        terminal::error(NOTHING_RAN);
        exit = Exit::Machine;
    }
    let drawn = draw_compared(&new, &comparison);
    write_report(&out, drawn.iter().map(|file| (&file.path, &file.text)))?;
    terminal.say(format!("\nreport: {}", out.join("report.html").display()));
    Ok(exit.max(verdict))
}

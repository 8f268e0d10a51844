//! `physlab capture`.

use std::path::PathBuf;

use clap::Args;

use crate::base::error::{Error, Exit};
use crate::base::terminal::Terminal;
use crate::output::file::write_new;
use crate::runner::Engines;

const EXAMPLE: &str = "\
Example:
  physlab capture src
Then include physlab_capture.h in the game, and call between two steps:
  physlab_capture(world, 1.0f / 60.0f, 4, \"game.ron\");
A game on Rapier or on physlab's engine calls the crate physlab-capture instead.";

/// Write physlab_capture.h, with which a game on Box2D 3 saves its world as a scenario
#[derive(Debug, Args)]
#[command(after_help = EXAMPLE)]
pub struct CaptureArgs {
    /// The folder to write it to [default: the current one]
    folder: Option<PathBuf>,
}

pub fn run(args: &CaptureArgs, _: &Engines, terminal: Terminal) -> Result<Exit, Error> {
    let folder = args.folder.clone().unwrap_or_default();
    let header = (
        folder.join("physlab_capture.h"),
        physlab_capture::BOX2D_HEADER,
    );
    write_new(vec![header], terminal)
}

//! `physlab adapter`.

use std::path::{Path, PathBuf};

use clap::Args;

use crate::base::error::{Error, Exit};
use crate::base::terminal::Terminal;
use crate::output::file::write_new;
use crate::runner::{Engines, library};

const EXAMPLE: &str = "\
Example:
  physlab adapter mine.c && cc -O2 -shared -fPIC mine.c -o libmine.so -lm
  physlab conform --engine ./libmine.so";

/// Write physlab.h, and an adapter in C to start from
#[derive(Debug, Args)]
#[command(after_help = EXAMPLE)]
pub struct AdapterArgs {
    /// The C file to write; physlab.h goes beside it [default: write only physlab.h, here]
    file: Option<PathBuf>,
}

pub fn run(args: &AdapterArgs, _: &Engines, terminal: Terminal) -> Result<Exit, Error> {
    let header = args
        .file
        .as_deref()
        .unwrap_or(Path::new(""))
        .with_file_name("physlab.h");
    let mut files = vec![(header, library::HEADER)];
    if let Some(file) = &args.file {
        if file.extension().is_none_or(|extension| extension != "c") {
            return Err(Error::Usage(format!(
                "`{}` does not end in `.c`",
                file.display()
            )));
        }
        files.push((file.clone(), library::STARTER));
    }
    write_new(files, terminal)
}

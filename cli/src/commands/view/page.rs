//! The page's file.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use physlab_reports::{View, safe_file_name, write_atomically};

use super::ViewArgs;
use crate::base::error::Error;
use crate::base::terminal;

pub struct Page {
    pub path: PathBuf,
    /// Under `--watch`, the script beside it that tells an open page when to load itself again.
    pub version_script: PathBuf,
}

impl Page {
    /// Refuses a place where the page would replace somebody's work.
    pub fn new(args: &ViewArgs) -> Result<Self, Error> {
        let stem = args
            .scenario
            .file_stem()
            .unwrap_or_default()
            .to_string_lossy();
        let default = || Path::new("physlab-out").join(safe_file_name(&stem) + ".html");
        let path = args.out.clone().unwrap_or_else(default);
        let version_script = path.with_added_extension("watch.js");
        for path in [Some(&path), args.watch.then_some(&version_script)]
            .into_iter()
            .flatten()
        {
            let fault = match path.canonicalize() {
                Err(_) => continue,
                Ok(found) if !found.is_file() => "is not a file; give --out the name of one",
                Ok(found)
                    if args
                        .scenario
                        .canonicalize()
                        .is_ok_and(|scenario| scenario == found) =>
                {
                    "is the scenario; give --out another name"
                }
                Ok(found) if args.force || is_ours(&found) => continue,
                Ok(_) => {
                    "was not written by `physlab view`; give --out another name, or replace it with --force"
                }
            };
            return Err(Error::Usage(format!("`{}` {fault}", path.display())));
        }
        Ok(Self {
            path,
            version_script,
        })
    }

    pub fn write(&self, view: &View) -> Result<(), Error> {
        write_atomically(&self.path, view.draw().as_bytes())?;
        if let Some((_, version)) = &view.watched {
            write_atomically(
                &self.version_script,
                View::version_script(*version).as_bytes(),
            )?;
        }
        Ok(())
    }

    /// The page is there even if no browser is, so that is only a warning.
    pub fn open(&self) {
        let opened = std::path::absolute(&self.path).and_then(open::that_detached);
        if let Err(cause) = opened {
            terminal::warn(format!(
                "cannot start a browser ({cause}); open `{}` in one",
                self.path.display()
            ));
        }
    }
}

fn is_ours(path: &Path) -> bool {
    let mut opening = Vec::new();
    let read = File::open(path).and_then(|file| file.take(256).read_to_end(&mut opening));
    read.is_ok() && (opening.is_empty() || View::has_drawn(&opening))
}

//! The layout file and the report, which replace only what `tune` wrote and nobody has edited.

use std::fs::File;
use std::io::{ErrorKind, Read};
use std::path::{Path, PathBuf};

use physlab_engine::Declaration;
use physlab_reports::tuning::Tuning;
use physlab_reports::{Hash, write_atomically};
use physlab_scenarios::LayoutFile;

use super::space::{self, Space};
use crate::base::error::Error;
use crate::base::terminal::plain;
use crate::output::file::refuse_to_replace;
use crate::plan::{declared, sources};

/// What stands around the last line of each file, which holds a hash of the rest.
const RON_COMMENT: [&str; 2] = ["// ", ""];
const HTML_COMMENT: [&str; 2] = ["<!-- ", " -->"];
/// Far more than either file has.
const MOST_BYTES: u64 = 16 << 20;
const COMMENT_WIDTH: usize = 100;

pub struct Files<'a> {
    pub layout: PathBuf,
    pub report: PathBuf,
    inputs: &'a [PathBuf],
    force: bool,
}

impl<'a> Files<'a> {
    /// Refuses at once whatever would keep the result from being written, or from being run.
    pub fn new(out: &Path, inputs: &'a [PathBuf], force: bool) -> Result<Self, Error> {
        let refused = |why: &str| Error::Usage(format!("--out {}: {why}", out.display()));
        let label = out
            .to_str()
            .filter(|it| !it.contains(',') && it.trim() == *it);
        let label = label.ok_or_else(|| {
            refused("--layout could not name it; use no comma, and no blank at its ends")
        })?;
        if !sources::is_ron(out) || label.ends_with(std::path::is_separator) {
            return Err(refused("a layout is a file whose name ends in .ron"));
        }
        let file = LayoutFile::parse(label, Declaration::new().to_string().as_bytes());
        declared::add(file.map_err(|mistake| refused(mistake.message()))?)
            .map_err(|why| refused(&why))?;
        let files = Self {
            layout: out.to_owned(),
            report: out.with_extension("html"),
            inputs,
            force,
        };
        files.check(&files.layout, RON_COMMENT)?;
        files.check(&files.report, HTML_COMMENT)?;
        try_place(&files.report)
            .map_err(|cause| refused(&format!("cannot write there: {cause}")))?;
        Ok(files)
    }

    fn check(&self, path: &Path, comment: [&str; 2]) -> Result<(), Error> {
        if path.is_symlink() {
            return Err(Error::Usage(format!(
                "`{}` is a link; give --out another name",
                path.display()
            )));
        }
        // Every input is held against it before `--force` is.
        for input in self.inputs {
            refuse_to_replace(path, (input, "a scenario"), || None)?;
        }
        let foreign = || {
            (!self.force && !is_own(path, comment))
                .then_some("was not written by `tune`, or has been edited")
        };
        refuse_to_replace(path, (Path::new(""), ""), foreign)
    }

    /// Checks each place again, since a search is long.
    pub fn write(&self, layout: &str, report: &str) -> Result<(), Error> {
        for (path, text, comment) in [
            (&self.layout, layout, RON_COMMENT),
            (&self.report, report, HTML_COMMENT),
        ] {
            self.check(path, comment)?;
            write_atomically(path, sealed(text, comment).as_bytes())?;
        }
        Ok(())
    }
}

/// Makes and removes a file with as long a name, in the nearest folder that exists.
fn try_place(path: &Path) -> std::io::Result<()> {
    let path = std::path::absolute(path)?;
    let is_missing = |it: &&Path| {
        it.symlink_metadata()
            .is_err_and(|cause| cause.kind() == ErrorKind::NotFound)
    };
    let folder = path.ancestors().skip(1).find(|it| !is_missing(it));
    let mut trial = tempfile::Builder::new();
    let made = trial
        .prefix(path.file_name().unwrap_or_default())
        .tempfile_in(folder.unwrap_or(&path));
    // The error's own text would name the trial file.
    made.map(drop).map_err(|cause| cause.kind().into())
}

fn sealed(text: &str, [open, close]: [&str; 2]) -> String {
    format!(
        "{text}{open}Written by physlab tune: {}{close}\n",
        Hash::of_text(text)
    )
}

fn is_own(path: &Path, comment: [&str; 2]) -> bool {
    let mut text = String::new();
    let read = File::open(path).and_then(|file| file.take(MOST_BYTES).read_to_string(&mut text));
    let text = text.replace("\r\n", "\n");
    let end = text.trim_end().rfind('\n').map_or(0, |at| at + 1);
    read.is_ok() && sealed(&text[..end], comment) == text
}

/// The declaration, with what the search found in comments.
pub fn layout_text(tuning: &Tuning, space: &Space, declaration: &Declaration) -> String {
    let subject = format!("Tuned for {}.", tuning.subject());
    let paragraphs = [subject, tuning.headline() + " " + &tuning.detail()];
    let mut text: String = paragraphs
        .iter()
        .chain(&tuning.notes)
        .map(|it| comment(it))
        .collect();
    let about = declaration.arrays().map(|(groups, block)| {
        match groups.iter().all(|it| space.idle.contains(it)) {
            true => " // read by no step".to_owned(),
            false => format!(" // {}", space::shape(block)),
        }
    });
    // The declaration has a line for each array, between its first and its last.
    let remarks = [String::new()]
        .into_iter()
        .chain(about)
        .chain([String::new()]);
    for (line, remark) in declaration.to_string().lines().zip(remarks) {
        text += &format!("{line}{remark}\n");
    }
    text
}

/// No line break in a scenario's name can end it.
fn comment(paragraph: &str) -> String {
    let mut lines = vec![String::from("//")];
    for word in plain(paragraph).split(' ') {
        match lines
            .last_mut()
            .filter(|line| line.len() + word.len() < COMMENT_WIDTH)
        {
            Some(line) => *line += &format!(" {word}"),
            None => lines.push(format!("// {word}")),
        }
    }
    lines.join("\n") + "\n"
}

//! From a file to a program: `text` decodes and parses, and `compile` validates.

mod compile;
mod layout;
mod scenario;
mod text;

use std::borrow::Cow;
use std::path::Path;

pub use layout::LayoutFile;
pub use scenario::{CheckInfo, CheckStatus, Overrides, Scenario, When};
pub use text::diagnostic::{Diagnostic, suggest};

use compile::header::Header;
use text::context::Context;
use text::files::Files;
use text::source;

/// A parsed scenario file, with those that it includes.
/// [`resolve`](Self::resolve) validates it for one set of parameters.
#[derive(Clone, Debug)]
pub struct ScenarioFile {
    label: String,
    files: Files,
    header: Header,
}

impl ScenarioFile {
    /// Reads and parses a file.
    pub fn open(path: &Path) -> Result<Self, Diagnostic> {
        let (label, bytes) = source::open(path)?;
        Self::parse(&label, &bytes)
    }

    /// Parses UTF-8, or UTF-16 with a byte-order mark, with any line ends. `label` is the file's
    /// path: errors show it, included files are read from beside it, and its stem names a scenario
    /// that has no `name`.
    pub fn parse(label: &str, bytes: &[u8]) -> Result<Self, Diagnostic> {
        let files = Files::load(label, bytes)?;
        let stem = Path::new(label).file_stem().unwrap_or_default();
        let header = Header::read(&Context::new(&files), &stem.to_string_lossy());
        Ok(Self {
            label: label.to_owned(),
            header: header.map_err(|mistake| files.diagnostic(mistake))?,
            files,
        })
    }

    /// Validates the whole file under these overrides, and compiles it.
    pub fn resolve(&self, overrides: &Overrides) -> Result<Scenario, Diagnostic> {
        compile::compile(&self.files, &self.header, overrides)
    }

    /// The scenario's `name`, or else the file's stem.
    pub fn name(&self) -> &str {
        &self.header.name
    }

    /// The scenario's `about` line.
    pub fn about(&self) -> &str {
        &self.header.about
    }

    /// The parameters with their defaults, in file order, those of included files last.
    pub fn params(&self) -> &[(String, f64)] {
        &self.header.params
    }

    /// The path that errors show.
    pub fn label(&self) -> &str {
        &self.label
    }

    /// The source as UTF-8, with no byte-order mark, and a line feed at the end of every line.
    pub fn text(&self) -> &str {
        self.files.own_text()
    }

    /// A source that needs no other file: [`text`](Self::text), with whatever it includes written
    /// into its field `included`. Store or send this one.
    pub fn standalone(&self) -> Cow<'_, str> {
        self.files.standalone()
    }

    /// The other files that were read for it.
    pub fn included_paths(&self) -> impl Iterator<Item = &Path> {
        let from_disk = self.files.all.iter().filter(|file| file.from_disk);
        from_disk.map(|file| file.label.as_path())
    }
}

//! From a file to a program: `text` decodes and parses, and `compile` validates.

mod compile;
mod layout;
mod scenario;
mod text;

use std::path::Path;

pub use layout::LayoutFile;
pub use scenario::{CheckInfo, CheckStatus, Overrides, Scenario, When};
pub use text::diagnostic::{Diagnostic, suggest};

use compile::Header;
use text::source;
use text::syntax::{self, Node};

/// A parsed scenario file. [`resolve`](Self::resolve) validates it for one set of parameters.
#[derive(Clone, Debug)]
pub struct ScenarioFile {
    label: String,
    text: String,
    root: Node,
    header: Header,
}

impl ScenarioFile {
    /// Reads and parses a file.
    pub fn open(path: &Path) -> Result<Self, Diagnostic> {
        let label = path.display().to_string();
        let bytes = source::read(path).map_err(|error| {
            Diagnostic::unplaced(&label, format!("cannot read the file: {error}"))
        })?;
        Self::parse(&label, &bytes)
    }

    /// Parses UTF-8, UTF-16 or UTF-32 with any line ends. `label` is the file's path: errors show
    /// it, and its stem names a scenario that has no `name`.
    pub fn parse(label: &str, bytes: &[u8]) -> Result<Self, Diagnostic> {
        let text = source::decode(label, bytes)?;
        let place = |mistake| Diagnostic::new(label, &text, mistake);
        let root = syntax::parse(&text).map_err(place)?;
        let stem = Path::new(label).file_stem().unwrap_or_default();
        let header = Header::read(&text, &root, &stem.to_string_lossy()).map_err(place)?;
        Ok(Self {
            label: label.to_owned(),
            text,
            root,
            header,
        })
    }

    /// Validates the whole file under these overrides, and compiles it.
    pub fn resolve(&self, overrides: &Overrides) -> Result<Scenario, Diagnostic> {
        compile::compile(&self.text, &self.root, &self.header, overrides)
            .map_err(|mistake| Diagnostic::new(&self.label, &self.text, mistake))
    }

    /// The scenario's `name`, or else the file's stem.
    pub fn name(&self) -> &str {
        &self.header.name
    }

    /// The scenario's `about` line.
    pub fn about(&self) -> &str {
        &self.header.about
    }

    /// The parameters with their defaults, in file order.
    pub fn params(&self) -> &[(String, f64)] {
        &self.header.params
    }

    /// The path that errors show.
    pub fn label(&self) -> &str {
        &self.label
    }

    /// The source as UTF-8, with no byte-order mark, and a line feed at the end of every line.
    pub fn text(&self) -> &str {
        &self.text
    }
}

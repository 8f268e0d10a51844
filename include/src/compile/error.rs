//! Why C sources could not be built.

use std::io;
use std::path::{Path, PathBuf};

/// Why C sources could not be built.
#[derive(Debug, thiserror::Error)]
#[expect(missing_docs, reason = "each variant's message documents it")]
pub enum CompileError {
    #[error("{}: {source}", path.display())]
    File { path: PathBuf, source: io::Error },
    #[error("{} holds no file that ends in `.c`", .0.display())]
    NoSources(PathBuf),
    #[error("{}:{line}: `{text}` is several arguments; give each a line of its own", path.display())]
    SeveralArguments {
        path: PathBuf,
        line: usize,
        text: String,
    },
    #[error("{what} is not installed; on Debian or Ubuntu run `apt install {packages}`")]
    NotInstalled {
        what: String,
        packages: &'static str,
    },
    #[error("{program} failed:\n{log}")]
    Failed { program: String, log: String },
    #[error("interrupted")]
    Cancelled,
}

impl CompileError {
    /// The error for a failure with this file.
    pub fn file(path: &Path) -> impl FnOnce(io::Error) -> Self {
        |source| Self::File {
            path: path.to_owned(),
            source,
        }
    }
}

//! Compiles an engine's C sources, for the host or for a chip, and keeps the result.

mod compiler;
mod error;
mod sources;

use std::env;
use std::path::PathBuf;

pub use self::compiler::{Build, Compiler};
pub use self::error::CompileError;
pub use self::sources::Sources;

/// physlab's part of the user's cache folder.
pub fn cache_folder() -> Option<PathBuf> {
    let absolute = |name| {
        env::var_os(name)
            .map(PathBuf::from)
            .filter(|path| path.is_absolute())
    };
    let in_home = if cfg!(target_os = "macos") {
        "Library/Caches"
    } else {
        ".cache"
    };
    let base = absolute("XDG_CACHE_HOME")
        .or_else(|| absolute("LOCALAPPDATA"))
        .or_else(|| Some(env::home_dir()?.join(in_home)));
    Some(base?.join("physlab"))
}

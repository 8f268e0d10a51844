//! The one file that a command makes from another.

use std::path::Path;

use crate::base::error::Error;

/// Refuses an `out` that is no file, is the input, or holds what `foreign` says is somebody's work.
pub fn refuse_to_replace(
    out: &Path,
    (input, input_name): (&Path, &str),
    foreign: impl FnOnce() -> Option<&'static str>,
) -> Result<(), Error> {
    let fault = if !out.exists() {
        return Ok(());
    } else if !out.is_file() {
        "is not a file; give --out the name of one".to_owned()
    } else if out.canonicalize().ok() == input.canonicalize().ok() {
        format!("is {input_name}; give --out another name")
    } else if let Some(why) = foreign() {
        format!("{why}; give --out another name, or replace it with --force")
    } else {
        return Ok(());
    };
    Err(Error::Usage(format!("`{}` {fault}", out.display())))
}

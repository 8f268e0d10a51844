//! Reads a file of a run folder as text.

use std::path::Path;

use crate::error::ReadError;

pub(crate) fn read_text(path: &Path) -> Result<String, ReadError> {
    let bytes = std::fs::read(path).map_err(|cause| ReadError::Io {
        path: path.to_owned(),
        cause,
    })?;
    physlab_text::decode(&bytes)
        .map_err(|error| ReadError::malformed(path, format!("it is cut off, or {error}")))
}

//! Reads a file as text.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use crate::error::Problem;
use crate::limits;

pub fn read(path: &Path) -> Result<String, Problem> {
    let size = size(path).map_err(Problem::Unreadable)?;
    limits::check(size, &limits::BYTES)?;
    let mut bytes = Vec::with_capacity(size);
    File::open(path)
        .and_then(|file| file.take(size as u64).read_to_end(&mut bytes))
        .map_err(Problem::Unreadable)?;
    let text = physlab_text::decode(&bytes).map_err(|_| Problem::NotText)?;
    Ok(physlab_text::with_line_feeds(&text))
}

/// The size of a plain file. Anything else is refused, since opening a pipe could wait for ever.
fn size(path: &Path) -> io::Result<usize> {
    let metadata = path.metadata()?;
    if !metadata.is_file() {
        return Err(io::Error::other("it is not a file"));
    }
    Ok(metadata.len().try_into().unwrap_or(usize::MAX))
}

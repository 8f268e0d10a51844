//! Turns a file's bytes into clean text, however an editor saved it.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use physlab_text::with_line_feeds;

use super::diagnostic::{Diagnostic, Mistake, Span};
use crate::limits::FILE_BYTES;

/// Reads one byte past the limit at most, so that a huge or endless file is refused at once.
pub fn read(path: &Path) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let mut file = File::open(path)?.take(FILE_BYTES as u64 + 1);
    file.read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// As [`read`], for the file that the user named. Also gives the path as errors show it.
pub fn open(path: &Path) -> Result<(String, Vec<u8>), Diagnostic> {
    let label = path.display().to_string();
    let unreadable = |error| Diagnostic::unplaced(&label, format!("cannot read the file: {error}"));
    let bytes = read(path).map_err(unreadable)?;
    Ok((label, bytes))
}

pub fn decode(label: &str, bytes: &[u8]) -> Result<String, Diagnostic> {
    if bytes.len() > FILE_BYTES {
        let message = format!(
            "the file is larger than the limit of {} MiB; `Grid` and `Pyramid` make many bodies in one line",
            FILE_BYTES >> 20
        );
        return Err(Diagnostic::unplaced(label, message));
    }
    let mut text = physlab_text::decode(bytes)
        .map(|text| with_line_feeds(&text))
        .map_err(|error| {
            let before = with_line_feeds(&error.before);
            let message = "the file is not UTF-8 text, nor UTF-16 with a byte-order mark";
            let mistake = Mistake::new(Span::at(before.len()), message).hint("save it as UTF-8");
            Diagnostic::new(label, &format!("{before}\u{fffd}"), mistake)
        })?;
    if !text.ends_with('\n') {
        text.push('\n');
    }
    Ok(text)
}

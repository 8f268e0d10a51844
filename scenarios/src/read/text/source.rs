//! Turns a file's bytes into clean text, however an editor saved it.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use super::diagnostic::{Diagnostic, Mistake, Span};
use crate::limits::FILE_BYTES;

/// Reads one byte past the limit at most, so that a huge or endless file is refused at once.
pub fn read(path: &Path) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let mut file = File::open(path)?.take(FILE_BYTES as u64 + 1);
    file.read_to_end(&mut bytes)?;
    Ok(bytes)
}

pub fn decode(label: &str, bytes: &[u8]) -> Result<String, Diagnostic> {
    if bytes.len() > FILE_BYTES {
        let message = format!(
            "the file is larger than the limit of {} MiB; `Grid` and `Pyramid` make many bodies in one line",
            FILE_BYTES >> 20
        );
        return Err(Diagnostic::unplaced(label, message));
    }
    // Without a byte-order mark, the zeros of the first character tell: a scenario starts in ASCII.
    let (encoding, characters) = match bytes {
        [0xff, 0xfe, 0, 0, ..] | [1..=0x7f, 0, 0, 0, ..] => {
            ("UTF-32", utf32(bytes, u32::from_le_bytes))
        }
        [0, 0, 0xfe, 0xff, ..] | [0, 0, 0, 1..=0x7f, ..] => {
            ("UTF-32", utf32(bytes, u32::from_be_bytes))
        }
        [0xff, 0xfe, ..] | [1..=0x7f, 0, ..] => ("UTF-16", utf16(bytes, u16::from_le_bytes)),
        [0xfe, 0xff, ..] | [0, 1..=0x7f, ..] => ("UTF-16", utf16(bytes, u16::from_be_bytes)),
        _ => ("UTF-8", utf8(bytes)),
    };
    let mut text = tidy(&characters.text);
    if let Some(offset) = characters.first_invalid {
        let start = tidy(&characters.text[..offset]).len();
        let mistake = Mistake::new(Span::at(start), format!("the file is not valid {encoding}"));
        let mistake = mistake.hint("save it as UTF-8");
        return Err(Diagnostic::new(label, &text, mistake));
    }
    if !text.ends_with('\n') {
        text.push('\n');
    }
    Ok(text)
}

fn tidy(text: &str) -> String {
    let text = text.trim_start_matches('\u{feff}');
    text.replace("\r\n", "\n").replace('\r', "\n")
}

#[derive(Default)]
struct Characters {
    text: String,
    first_invalid: Option<usize>,
}

impl FromIterator<Option<char>> for Characters {
    fn from_iter<I: IntoIterator<Item = Option<char>>>(characters: I) -> Self {
        let mut all = Self::default();
        for character in characters {
            if character.is_none() {
                all.first_invalid.get_or_insert(all.text.len());
            }
            all.text
                .push(character.unwrap_or(char::REPLACEMENT_CHARACTER));
        }
        all
    }
}

fn utf8(bytes: &[u8]) -> Characters {
    Characters {
        text: String::from_utf8_lossy(bytes).into_owned(),
        first_invalid: str::from_utf8(bytes).err().map(|error| error.valid_up_to()),
    }
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Characters {
    let (units, cut_off) = bytes.as_chunks();
    let characters = char::decode_utf16(units.iter().copied().map(unit)).map(Result::ok);
    characters.chain(cut_off.first().map(|_| None)).collect()
}

fn utf32(bytes: &[u8], unit: fn([u8; 4]) -> u32) -> Characters {
    let (units, cut_off) = bytes.as_chunks();
    let characters = units.iter().copied().map(unit).map(char::from_u32);
    characters.chain(cut_off.first().map(|_| None)).collect()
}

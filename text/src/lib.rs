//! Turns the bytes of every file that physlab reads into text. It is internal to physlab.

/// Bytes that are neither UTF-8, nor UTF-16 with a byte-order mark.
#[derive(Debug, thiserror::Error)]
#[error("it is not UTF-8 text, nor UTF-16 with a byte-order mark: save it as UTF-8")]
pub struct NotText {
    /// The text up to the first character that cannot be read, which says where that is.
    pub before: String,
}

/// The text, without its byte-order mark.
pub fn decode(bytes: &[u8]) -> Result<String, NotText> {
    let (text, encoding, malformed) = encoding_rs::UTF_8.decode(bytes);
    // A program that took the mark for a character has saved it behind its own.
    let text = text.trim_start_matches('\u{feff}');
    // UTF-32 and unmarked UTF-16 may decode without an error, but no file of ours opens with a NUL.
    // One further on can be a user's own, in a name.
    let before = if text.chars().take(2).any(|character| character == '\0') {
        ""
    } else if malformed && encoding == encoding_rs::UTF_8 {
        // The file may hold replacement characters of its own.
        let valid = bytes.utf8_chunks().next().map_or("", |chunk| chunk.valid());
        valid.trim_start_matches('\u{feff}')
    } else if malformed {
        &text[..text.find(char::REPLACEMENT_CHARACTER).unwrap_or(0)]
    } else {
        return Ok(text.to_owned());
    };
    Err(NotText {
        before: before.to_owned(),
    })
}

/// The text with a line feed for each line end, whichever system saved it.
pub fn with_line_feeds(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}

//! How much room a text takes in a chart.

use crate::words;

pub(super) const TEXT: f64 = 26.0;
pub(super) const SMALL_TEXT: f64 = 23.0;

/// The width of the widest of these labels.
pub(super) fn widest(labels: impl IntoIterator<Item = impl AsRef<str>>) -> i32 {
    let widths = labels.into_iter().map(|text| width_of(text.as_ref(), TEXT));
    widths.max().unwrap_or(0)
}

/// About how wide `text` is at most. The reader's font is not known, so this allows for DejaVu Sans,
/// the widest that a system is likely to put in Helvetica's place.
pub(super) fn width_of(text: &str, size: f64) -> i32 {
    let ems = text.chars().map(|letter| match letter {
        'i' | 'j' | 'l' | '\'' => 0.28,
        ' ' | '.' | ',' | ':' | ';' | '/' | '·' => 0.34,
        't' | 'f' | 'r' | '-' | '(' | ')' | '[' | ']' | '!' => 0.41,
        'c' | 's' | 'z' | '_' | '"' => 0.56,
        'm' | 'M' | 'W' => 1.0,
        'w' | '<' | '>' | '=' | '+' | '&' | '#' | '×' | '÷' | 'A'..='Z' => 0.84,
        'a'..='z' | '0'..='9' | 'µ' => 0.64,
        _ => 1.0,
    });
    (ems.sum::<f64>() * size) as i32
}

/// `text`, cut until it fits in `room`.
pub(super) fn fit_text(text: &str, size: f64, room: i32) -> String {
    let cuts = (2..=90).rev().map(|letters| words::clip(text, letters));
    let mut fitting = cuts.filter(|cut| width_of(cut, size) <= room);
    fitting.next().unwrap_or_default()
}

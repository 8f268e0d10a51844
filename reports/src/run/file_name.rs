//! The names under which a run keeps its scenarios, replays and plots.

use crate::table::Hash;

/// A file name for any text: harmless on every file system, and distinct for distinct texts.
pub fn safe_file_name(text: &str) -> String {
    const LONGEST: usize = 80;
    let keep = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '-' || c == '_';
    let plain: String = text
        .chars()
        .map(|c| {
            Some(c.to_ascii_lowercase())
                .filter(|&c| keep(c))
                .unwrap_or('_')
        })
        .take(LONGEST)
        .collect();
    let stem = plain.trim_end_matches(|c: char| c.is_ascii_digit());
    let windows_device = matches!(stem, "con" | "prn" | "aux" | "nul" | "com" | "lpt");
    if plain == text && !windows_device && !plain.is_empty() && !plain.starts_with('-') {
        plain
    } else {
        format!("{}.{}", plain.trim_start_matches('-'), Hash::of_text(text))
            .trim_start_matches('.')
            .to_owned()
    }
}

//! Lays text out for a terminal.

use std::collections::HashMap;
use std::hash::Hash;

use physlab_reports::words;

use super::terminal::plain;

/// Each distinct message once, in order, with the ids of its cases in a few words.
pub fn by_message<'a, M: Clone + Eq + Hash>(
    messages: impl Iterator<Item = (M, &'a str)>,
) -> Vec<(M, String)> {
    let mut places = HashMap::new();
    let mut groups: Vec<(M, Vec<&str>)> = Vec::new();
    for (message, id) in messages {
        let place = *places.entry(message.clone()).or_insert(groups.len());
        if place == groups.len() {
            groups.push((message, Vec::new()));
        }
        groups[place].1.push(id);
    }
    groups
        .into_iter()
        .map(|(message, ids)| (message, plain(&words::list(ids, 1))))
        .collect()
}

/// Indented lines with their cells in columns. The cells must already be safe for a terminal.
pub fn columns(rows: &[Vec<String>]) -> String {
    let mut widths = vec![0; rows.iter().map(Vec::len).max().unwrap_or(0)];
    for row in rows {
        for (width, cell) in widths.iter_mut().zip(row) {
            *width = console::measure_text_width(cell).max(*width);
        }
    }
    let line = |row: &Vec<String>| {
        let cells = row.iter().zip(&widths);
        let cells = cells
            .map(|(cell, width)| console::pad_str(cell, *width, console::Alignment::Left, None));
        format!("  {}\n", cells.collect::<Vec<_>>().join("   ").trim_end())
    };
    rows.iter().map(line).collect()
}

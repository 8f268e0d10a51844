//! Lays text out for a terminal.

use std::hash::Hash;

use indexmap::IndexMap;
use physlab_reports::words;

use super::terminal::plain;

/// Each distinct message once, in order, with the ids of its cases in a few words.
pub fn by_message<'a, M: Eq + Hash>(
    messages: impl Iterator<Item = (M, &'a str)>,
) -> Vec<(M, String)> {
    let groups = groups(messages).into_iter();
    let listed = groups.map(|(message, ids)| (message, plain(&words::list(ids, 1))));
    listed.collect()
}

/// The values of each key, with the keys in the order in which they first come.
pub fn groups<K: Eq + Hash, V>(pairs: impl Iterator<Item = (K, V)>) -> IndexMap<K, Vec<V>> {
    let mut groups = IndexMap::<K, Vec<V>>::new();
    for (key, value) in pairs {
        groups.entry(key).or_default().push(value);
    }
    groups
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

/// The first row is the heading. The cells must already be escaped.
pub fn markdown_table(mut rows: Vec<Vec<String>>) -> String {
    rows.insert(1, vec!["---".to_owned(); rows[0].len()]);
    let line = |row: &Vec<String>| format!("| {} |\n", row.join(" | "));
    rows.iter().map(line).collect()
}

//! Warnings about what a file asks for in vain.

use std::collections::HashSet;

use crate::read::text::files::Files;
use crate::read::text::values::Item;

pub struct Warnings<'a> {
    pub list: Vec<String>,
    files: &'a Files,
    /// Where each line of the text starts, once a warning has needed it.
    line_starts: Vec<u32>,
    /// Where the items start that were warned of. One in a `Repeat` is read many times.
    warned: HashSet<u32>,
}

impl<'a> Warnings<'a> {
    pub fn new(files: &'a Files) -> Self {
        Self {
            list: Vec::new(),
            files,
            line_starts: Vec::new(),
            warned: HashSet::new(),
        }
    }

    /// Warns once of an item. `words` is given its place, such as "line 3".
    pub fn add(&mut self, item: Item, words: impl FnOnce(&str) -> String) {
        let span = item.node.span;
        if !self.warned.insert(span.start) {
            return;
        }
        if self.line_starts.is_empty() {
            let ends = self
                .files
                .text
                .match_indices('\n')
                .map(|(at, _)| at as u32 + 1);
            self.line_starts = std::iter::once(0).chain(ends).collect();
        }
        let lines_to = |offset| self.line_starts.partition_point(|&start| start <= offset);
        let (file, start) = self.files.file_of(span);
        let line = lines_to(span.start) - lines_to(start as u32) + 1;
        self.list.push(words(&match start {
            0 => format!("line {line}"),
            _ => format!("line {line} of {:?}", file.label),
        }));
    }
}

//! What a runner has to say about a case, beyond its figures.

use serde::{Deserialize, Serialize};

/// How gravely a note is told.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Severity {
    /// Something is missing from the results, or may mislead.
    Warning,
    /// No cause for worry, so `--quiet` leaves it out.
    Remark,
    /// A remark that holds for most cases of an engine, so a sweep tells it once.
    General,
}

/// The notes of one case, in the order in which they were made.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Notes(Vec<(Severity, String)>);

impl Notes {
    pub fn warn(&mut self, text: impl Into<String>) {
        self.0.push((Severity::Warning, text.into()));
    }

    pub fn remark(&mut self, text: impl Into<String>) {
        self.0.push((Severity::Remark, text.into()));
    }

    pub fn general(&mut self, text: impl Into<String>) {
        self.0.push((Severity::General, text.into()));
    }

    /// For a case that stopped, whose reason they would only bury.
    pub fn drop_general(&mut self) {
        self.0
            .retain(|(severity, _)| *severity != Severity::General);
    }

    pub fn append(&mut self, more: Self) {
        self.0.extend(more.0);
    }

    pub fn texts(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|(_, text)| text.as_str())
    }

    /// Those of one severity, as one line.
    pub fn line(&self, severity: Severity) -> String {
        let notes = self.0.iter().filter(|(own, _)| *own == severity);
        let texts: Vec<_> = notes.map(|(_, text)| text.as_str()).collect();
        texts.join("; ")
    }
}

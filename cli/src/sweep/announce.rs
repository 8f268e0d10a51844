//! Tells the notes of finished cases on the terminal, each as gravely as it deserves.

use physlab_reports::Status;
use physlab_reports::words::list;

use super::Finished;
use crate::base::terminal::{self, Terminal};
use crate::base::text::by_message;
use crate::runner::Severity;

/// Remembers which errors and general notes one sweep has told already.
#[derive(Default)]
pub struct Announcer {
    errors: Vec<ToldError>,
    general: Vec<String>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum Message {
    Error(String),
    Skipped(String),
    Note(Severity, String),
}

struct ToldError {
    text: String,
    first_cases: String,
    later_cases: Vec<String>,
}

impl Announcer {
    /// Prints each distinct note of a batch once, with the cases that have it.
    pub fn tell(&mut self, batch: &[Finished], terminal: Terminal) {
        let mut fresh = Vec::new();
        for Finished { record, notes, .. } in batch {
            let (id, note) = (&*record.id, &record.summary.note);
            match record.summary.status {
                Status::Error => match self.errors.iter_mut().find(|told| told.text == *note) {
                    Some(told) => told.later_cases.push(id.to_owned()),
                    None => fresh.push((Message::Error(note.clone()), id)),
                },
                Status::Skipped => fresh.push((Message::Skipped(note.clone()), id)),
                _ => {
                    for severity in [Severity::Warning, Severity::Remark, Severity::General] {
                        let line = Some(notes.line(severity)).filter(|line| !line.is_empty());
                        fresh.extend(line.map(|line| (Message::Note(severity, line), id)));
                    }
                }
            }
        }
        for (message, cases) in by_message(fresh.into_iter()) {
            match message {
                Message::Error(text) => {
                    terminal::error(format!("{cases}: {text}"));
                    self.errors.push(ToldError {
                        text,
                        first_cases: cases,
                        later_cases: Vec::new(),
                    });
                }
                Message::Skipped(why) => terminal::warn(format!("{cases}: skipped: {why}")),
                Message::Note(Severity::Warning, text) => {
                    terminal::warn(format!("{cases}: {text}"))
                }
                Message::Note(Severity::Remark, text) => {
                    terminal.say(format!("note: {cases}: {text}"))
                }
                Message::Note(Severity::General, text) if self.general.contains(&text) => {}
                Message::Note(Severity::General, text) => {
                    terminal.say(format!("note: {text}"));
                    self.general.push(text);
                }
            }
        }
    }

    /// Names the cases that met an error already told, as all do when a device is missing.
    pub fn tell_repeats(self) {
        for told in self.errors {
            if !told.later_cases.is_empty() {
                let later = list(told.later_cases.iter().map(String::as_str), 1);
                terminal::error(format!("{later}: the same error as {}", told.first_cases));
            }
        }
    }
}

//! Tells the notes of finished cases on the terminal, each as gravely as it deserves.

use physlab_reports::Status;
use physlab_reports::words::list;

use crate::case::Record;
use crate::table::by_message;
use crate::terminal::{self, Terminal};

/// Opens the last part of a note, and the only one that is no cause for worry.
const GROWTH: &str = "a pool grew in";

/// The note for a world whose memory grew in these steps, if there are any.
pub fn growth(steps: &[u32]) -> Option<String> {
    let when = match steps {
        [] => return None,
        [only] => format!("step {only}"),
        [.., last] => format!("{} steps up to step {last}", steps.len()),
    };
    Some(format!(
        "{GROWTH} {when}, as `capacity: Grow` allows (`Fixed` reserves the room in advance)"
    ))
}

/// The notes of one sweep.
#[derive(Default)]
pub struct Notes {
    errors: Vec<ToldError>,
}

struct ToldError {
    text: String,
    first_cases: String,
    later_cases: Vec<String>,
}

impl Notes {
    /// Prints each distinct note of a batch once, with the cases that have it.
    pub fn tell(&mut self, records: &[Record], terminal: Terminal) {
        let mut fresh = Vec::new();
        for record in records {
            let (status, note) = (record.summary.status, &record.summary.note);
            match self.errors.iter_mut().find(|told| told.text == *note) {
                Some(told) => told.later_cases.push(record.id.clone()),
                None if note.is_empty() => {}
                None => fresh.push(((status, note), &*record.id)),
            }
        }
        for ((status, note), cases) in by_message(fresh.into_iter()) {
            match status {
                Status::Error => {
                    terminal::error(format!("{cases}: {note}"));
                    self.errors.push(ToldError {
                        text: note.clone(),
                        first_cases: cases,
                        later_cases: Vec::new(),
                    });
                }
                Status::Skipped => terminal::warn(format!("{cases}: skipped: {note}")),
                _ => tell_of_finished(&cases, note, terminal),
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

fn tell_of_finished(cases: &str, note: &str, terminal: Terminal) {
    let (worries, growth) = note.split_at(note.find(GROWTH).unwrap_or(note.len()));
    if !worries.is_empty() {
        terminal::warn(format!("{cases}: {}", worries.trim_end_matches("; ")));
    }
    if !growth.is_empty() {
        terminal.say(format!("note: {cases}: {growth}"));
    }
}

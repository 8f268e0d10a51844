//! Everything that reaches the terminal: results on standard output, the rest on standard error.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::sync::{Mutex, PoisonError};

use indicatif::{ProgressBar, ProgressStyle};

use super::error::Error;

/// The bar on show, which every message must step around.
static BAR: Mutex<Option<ProgressBar>> = Mutex::new(None);

/// What `--quiet` and `--json` asked for.
#[derive(Clone, Copy, Debug, Default)]
pub struct Terminal {
    pub quiet: bool,
    pub json: bool,
}

impl Terminal {
    /// For work that a command does on the side.
    pub const QUIET: Self = Self {
        quiet: true,
        json: false,
    };

    /// Prints a command's result: as JSON under `--json`, else as text unless under `--quiet`.
    ///
    /// The text may hold colours, so the user's words in it must have gone through [`plain`].
    pub fn result(
        self,
        text: impl FnOnce() -> String,
        json: impl FnOnce() -> serde_json::Value,
    ) -> Result<(), Error> {
        match self {
            Self { json: true, .. } => print(&json_text(&json())),
            Self { quiet: true, .. } => Ok(()),
            _ => print(&text()),
        }
    }

    /// The same without `--quiet`, for a command that does nothing but print.
    pub fn loud(self) -> Self {
        Self {
            quiet: false,
            ..self
        }
    }

    /// Says what is going on, unless under `--quiet`.
    pub fn say(self, message: impl Display) {
        if !self.quiet {
            to_stderr(&format!("{}\n", plain_lines(&message.to_string())));
        }
    }

    /// A bar of `length` units, drawn only on a terminal and only when it is advanced.
    pub fn progress(self, length: u64) -> Progress {
        let bar = if self.quiet {
            ProgressBar::hidden()
        } else {
            ProgressBar::new(length)
        };
        let style = ProgressStyle::with_template("{bar:24} {percent:>3}% {elapsed:>3} {wide_msg}");
        bar.set_style(style.expect("the template is valid"));
        set_bar(Some(bar.clone()));
        Progress(bar)
    }
}

/// A progress bar, which is cleared when it is dropped.
pub struct Progress(ProgressBar);

impl Progress {
    /// Shows what is about to be done.
    pub fn show(&self, label: &str) {
        self.0.set_message(plain(label));
    }

    pub fn advance(&self, units: u64) {
        self.0.inc(units);
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.0.finish_and_clear();
        set_bar(None);
    }
}

fn set_bar(bar: Option<ProgressBar>) {
    *BAR.lock().unwrap_or_else(PoisonError::into_inner) = bar;
}

/// Writes to standard output. A reader that has gone away is no error: it has what it wanted.
pub fn print(text: &str) -> Result<(), Error> {
    match super::stdout::write(text) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(Error::Machine(format!(
            "cannot write to standard output: {error}"
        ))),
        _ => Ok(()),
    }
}

/// Warns on standard error, also under `--quiet`.
pub fn warn(message: impl Display) {
    labelled("warning", Colour::Yellow, &message.to_string());
}

/// Reports an error on standard error.
pub fn error(message: impl Display) {
    labelled("error", Colour::Red, &message.to_string());
}

/// Reports why a command stops.
pub fn report(cause: &Error) {
    let Error::Scenario(mistakes) = cause else {
        return error(cause);
    };
    for mistake in mistakes {
        let drawn = mistake.render(wants_colour(&io::stderr()));
        to_stderr(&format!("{}\n\n", drawn.trim_end()));
    }
}

fn labelled(label: &str, colour: Colour, message: &str) {
    let label = colour.apply(label, wants_colour(&io::stderr()));
    to_stderr(&format!("{label}: {}\n", plain_lines(message)));
}

/// Writes text that is already safe for a terminal to standard error.
pub fn to_stderr(text: &str) {
    // There is nowhere left to report that standard error has failed.
    let write = || drop(io::stderr().write_all(text.as_bytes()));
    match &*BAR.lock().unwrap_or_else(PoisonError::into_inner) {
        Some(bar) => bar.suspend(write),
        None => write(),
    }
}

#[derive(Clone, Copy)]
pub enum Colour {
    Bold = 1,
    Red = 31,
    Green = 32,
    Yellow = 33,
}

impl Colour {
    /// `text` in this colour if standard output takes colours.
    pub fn paint(self, text: &str) -> String {
        self.apply(text, wants_colour(&io::stdout()))
    }

    fn apply(self, text: &str, enabled: bool) -> String {
        if enabled {
            format!("\x1b[{}m{text}\x1b[0m", self as u8)
        } else {
            text.to_owned()
        }
    }
}

/// Colours go to terminals only, or anywhere under `CLICOLOR_FORCE`, and nowhere under `NO_COLOR`.
pub fn wants_colour(stream: &impl IsTerminal) -> bool {
    let value = |name| std::env::var_os(name).filter(|value| !value.is_empty());
    let forced = value("CLICOLOR_FORCE").is_some_and(|value| value != "0");
    let capable = stream.is_terminal() && value("TERM").is_none_or(|term| term != "dumb");
    value("NO_COLOR").is_none() && (forced || capable)
}

/// Whether a terminal would act on this character instead of showing it.
fn steers(character: char) -> bool {
    let reorders = matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    character.is_control() || reorders
}

/// A user's text on one line, with whatever would steer a terminal written out as an escape.
pub fn plain(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for character in text.chars() {
        if steers(character) {
            shown.extend(character.escape_default());
        } else {
            shown.push(character);
        }
    }
    shown
}

/// Like [`plain`], but line breaks stay.
pub fn plain_lines(text: &str) -> String {
    text.split('\n').map(plain).collect::<Vec<_>>().join("\n")
}

/// JSON with an escape for every character that would steer a terminal, not only those JSON demands.
fn json_text(value: &serde_json::Value) -> String {
    let mut text = String::new();
    for character in format!("{value:#}\n").chars() {
        if steers(character) && character != '\n' {
            text.push_str(&format!("\\u{:04x}", u32::from(character)));
        } else {
            text.push(character);
        }
    }
    text
}

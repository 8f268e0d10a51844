//! Errors that show their place in the file.

use std::fmt;
use std::ops::Range;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

/// The most characters of a line on each side of the mistake. The renderer trims a line by its width,
/// but would print a long mark of wide characters whole, and any number that have no width.
const MOST_SHOWN: usize = 140;

/// Byte offsets into the source.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

impl Span {
    pub fn new(start: usize, end: usize) -> Self {
        Self {
            start: start as u32,
            end: end as u32,
        }
    }

    pub fn at(offset: usize) -> Self {
        Self::new(offset, offset)
    }

    pub fn of(self, text: &str) -> &str {
        &text[self.start as usize..self.end as usize]
    }
}

/// The way to a value, through `Repeat`s, prefabs and included files. The `Context` keeps them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Scope(pub u32);

impl Scope {
    pub const TOP: Self = Self(0);
}

/// What is wrong and where, before it is tied to a file.
#[derive(Debug)]
pub struct Mistake {
    pub span: Span,
    pub scope: Scope,
    pub message: String,
    pub hint: String,
}

pub type Checked<T> = Result<T, Mistake>;

impl Mistake {
    pub fn new(span: Span, message: impl Into<String>) -> Self {
        Self {
            span,
            scope: Scope::TOP,
            message: message.into(),
            hint: String::new(),
        }
    }

    pub fn hint(mut self, hint: impl Into<String>) -> Self {
        self.hint = hint.into();
        self
    }

    /// Gives it the way there, unless it has one.
    pub fn within(mut self, scope: Scope) -> Self {
        if self.scope == Scope::TOP {
            self.scope = scope;
        }
        self
    }

    /// A word that is not among the `known` ones: suggests the nearest, or else lists them.
    pub fn unknown(span: Span, what: &str, word: &str, known: &[&str]) -> Self {
        let hint = match suggest(word, known.iter().copied()) {
            Some(near) if near.to_lowercase() == word.to_lowercase() => {
                format!("upper and lower case matter: did you mean {}?", quote(near))
            }
            Some(near) => format!("did you mean {}?", quote(near)),
            None if known.is_empty() => format!("the file has no {what} at all"),
            None => format!("expected {}", one_of(known)),
        };
        Self::new(span, format!("unknown {what} {}", quote(word))).hint(hint)
    }
}

/// A word in backticks, cut short if it is very long.
pub fn quote(word: &str) -> String {
    format!("`{}`", first_of(word, 60))
}

pub fn one_of(words: &[&str]) -> String {
    const MOST: usize = 24;
    let quoted: Vec<String> = words.iter().take(MOST).map(|word| quote(word)).collect();
    match quoted.split_last() {
        _ if words.len() > MOST => format!("{}, …", quoted.join(", ")),
        Some((last, rest)) if !rest.is_empty() => format!("{} or {last}", rest.join(", ")),
        _ => quoted.concat(),
    }
}

/// The candidate that `word` is most likely a slip for, if any is near enough.
pub fn suggest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let word = word.to_lowercase();
    let length = word.chars().count();
    let tolerance = (length / 3).max(1);
    let distance = |candidate: &str| {
        // The distance is quadratic in the length, and nobody mistypes a page of text.
        if length > 100 || candidate.len() > 400 {
            return None;
        }
        let candidate = candidate.to_lowercase();
        let edits = strsim::osa_distance(&word, &candidate);
        let shortened = length >= 3 && candidate.contains(&word);
        ((edits <= tolerance && edits < length) || shortened).then_some(edits)
    };
    let near = candidates.into_iter();
    near.filter_map(|candidate| Some((distance(candidate)?, candidate)))
        .min_by_key(|&(edits, _)| edits)
        .map(|(_, candidate)| candidate)
}

/// Why a scenario was refused. It displays as the cause, `FILE:LINE:COLUMN`, the source line with
/// the place marked, a suggestion, and the way there through `Repeat`s, prefabs and included
/// files. Control characters in the user's text are made visible.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    file: String,
    message: String,
    place: Option<Box<Place>>,
    /// Innermost first.
    way: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct Place {
    line: usize,
    /// That line, and the bytes of it that are at fault.
    text: String,
    marked: Range<usize>,
    hint: String,
}

impl Diagnostic {
    /// How many steps of a way are worth showing.
    pub(crate) const MOST_STEPS: usize = 40;

    pub(crate) fn unplaced(file: &str, message: String) -> Self {
        Self {
            file: printable(file),
            message: printable(&message),
            place: None,
            way: Vec::new(),
        }
    }

    /// Adds a step to the way there.
    pub(crate) fn via(mut self, step: &str) -> Self {
        self.way.push(printable(step));
        self
    }

    pub(crate) fn new(file: &str, text: &str, mistake: Mistake) -> Self {
        // A mistake at the end of the file is shown after its last word, not on an empty line.
        let text = text.trim_end_matches([' ', '\t', '\n']);
        let start = text.floor_char_boundary(mistake.span.start as usize);
        let line_start = text[..start].rfind('\n').map_or(0, |offset| offset + 1);
        let line_end = text[start..].find('\n').map_or(text.len(), |n| start + n);
        let end = text.floor_char_boundary((mistake.span.end as usize).clamp(start, line_end));
        let before = printable(&last_of(&text[line_start..start]));
        let marked = printable(&first_of(&text[start..end], MOST_SHOWN / 2));
        let after = printable(&first_of(&text[end..line_end], MOST_SHOWN));
        let mut diagnostic = Self::unplaced(file, mistake.message);
        diagnostic.place = Some(Box::new(Place {
            line: text[..start].matches('\n').count() + 1,
            marked: before.len()..before.len() + marked.len(),
            text: before + &marked + &after,
            hint: printable(&mistake.hint),
        }));
        diagnostic
    }

    /// The file at fault, which may be an included one.
    pub fn file(&self) -> &str {
        &self.file
    }

    /// The cause, in one line.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// The line and the column in characters, both from 1, unless the whole file is at fault.
    pub fn position(&self) -> Option<(usize, usize)> {
        let place = self.place.as_ref()?;
        let before = &place.text[..place.marked.start];
        Some((place.line, before.chars().count() + 1))
    }

    /// The whole report, without a final newline, and with ANSI colours if asked.
    pub fn render(&self, color: bool) -> String {
        let Self { file, message, .. } = self;
        let report = match &self.place {
            None => Group::with_title(Level::ERROR.primary_title(format!("{file}: {message}"))),
            Some(place) => {
                let hint = Some(&place.hint).filter(|hint| !hint.is_empty());
                let mark = AnnotationKind::Primary.span(place.marked.clone());
                let snippet = Snippet::source(&place.text)
                    .path(file)
                    .line_start(place.line)
                    .annotation(mark.label(hint.cloned()));
                Level::ERROR.primary_title(message).element(snippet)
            }
        };
        let way = self.way.iter().map(|step| Level::NOTE.message(step));
        let renderer = match color {
            true => Renderer::styled(),
            false => Renderer::plain(),
        };
        renderer.render(&[report.elements(way)])
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.render(false))
    }
}

impl std::error::Error for Diagnostic {}

fn first_of(text: &str, count: usize) -> String {
    match text.char_indices().nth(count) {
        Some((cut, _)) => format!("{}…", &text[..cut]),
        None => text.to_owned(),
    }
}

/// Blanks stand for the characters that are cut, since the renderer counts the column itself.
fn last_of(text: &str) -> String {
    let cut = text.chars().count().saturating_sub(MOST_SHOWN);
    " ".repeat(cut) + &String::from_iter(text.chars().skip(cut))
}

/// Whether a character steers a terminal, reorders a line, or cannot be seen.
pub fn is_hidden(character: char) -> bool {
    character.is_control()
        || matches!(character, '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2060}'..='\u{2069}' | '\u{feff}')
}

/// Puts one visible character for each hidden one, so that columns stay. The renderer does this too,
/// but not to all: it would pass on U+009B, which starts a terminal's command.
fn printable(text: &str) -> String {
    let is_shown = |character| character == '\t' || !is_hidden(character);
    text.replace(|character| !is_shown(character), "\u{fffd}")
}

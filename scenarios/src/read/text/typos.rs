//! Says what a person most likely did wrong, where `ron` says what its parser expected.

use ron::error::{Error, SpannedError};

use super::diagnostic::{Mistake, Span, is_hidden, quote};
use super::syntax::{FUNCTIONS, Walker, is_in_name, too_deep};

/// Where the parser stopped, in bytes.
pub fn offset(text: &str, error: &SpannedError) -> usize {
    let end = error.span.end;
    let lines_before = text.split_inclusive('\n').take(end.line.saturating_sub(1));
    let line_start: usize = lines_before.map(str::len).sum();
    let mut columns = text[line_start..].char_indices();
    let column = columns.nth(end.col.saturating_sub(1));
    column.map_or(text.len(), |(offset, _)| line_start + offset)
}

pub fn explain(text: &str, error: &SpannedError) -> Mistake {
    let offset = offset(text, error);
    let survey = Survey::up_to(text, offset);
    let here = survey.here;
    let last = |word: &str| {
        let start = text[..offset].rfind(word);
        start.map_or(here, |start| Span::new(start, start + word.len()))
    };
    match &error.code {
        Error::ExceededRecursionLimit => too_deep(here),
        Error::NoSuchExtension(name) => {
            let known = [
                "implicit_some",
                "unwrap_variant_newtypes",
                "unwrap_newtypes",
            ];
            Mistake::unknown(last(name), "extension", name, &known)
        }
        Error::ExpectedAttribute => Mistake::new(last("#"), "`#` starts only `#![enable(…)]`")
            .hint("for a comment, use `//`"),
        Error::UnclosedBlockComment => {
            Mistake::new(last("/*"), "this comment is never closed").hint("end it with `*/`")
        }
        Error::InvalidEscape(_) => Mistake::new(Span::at(offset), "invalid escape in a string")
            .hint("write a backslash as `\\\\`"),
        code => (survey.unclosed_string())
            .or_else(|| survey.decimal_comma())
            .or_else(|| survey.arithmetic())
            .or_else(|| survey.braces_for_fields())
            .or_else(|| survey.wrong_character())
            .or_else(|| survey.wrong_bracket())
            .unwrap_or_else(|| survey.as_parsed(code)),
    }
}

/// What the text holds up to where the parser gave up.
struct Survey<'a> {
    text: &'a str,
    /// The character that the parser stopped at.
    here: Span,
    /// The end of the token before it.
    previous_end: usize,
    open_brackets: Vec<usize>,
    /// A string that has no end, or the last one, if it runs over a line end.
    runaway_string: Option<usize>,
}

impl<'a> Survey<'a> {
    fn up_to(text: &'a str, offset: usize) -> Self {
        let mut walker = Walker::new(text);
        let (mut open_brackets, mut runaway_string, mut previous_end) = (Vec::new(), None, 0);
        walker.skip_blank();
        while walker.at < offset {
            let start = walker.at;
            let first = walker.rest().as_bytes()[0];
            if first == b'"' {
                let closed = walker.literal().is_some();
                runaway_string =
                    (!closed || text[start..walker.at].contains('\n')).then_some(start);
                if !closed {
                    break;
                }
            } else {
                match first {
                    b'(' | b'[' | b'{' => open_brackets.push(start),
                    b')' | b']' | b'}' => drop(open_brackets.pop()),
                    _ => {}
                }
                walker.skip_character();
            }
            previous_end = walker.at;
            walker.skip_blank();
        }
        let start = walker.at;
        walker.skip_character();
        Self {
            text,
            here: Span::new(start, walker.at),
            previous_end,
            open_brackets,
            runaway_string,
        }
    }

    fn unclosed_string(&self) -> Option<Mistake> {
        let start = self.runaway_string?;
        let line = self.text[start..].lines().next()?;
        let hint = match line.contains(['“', '”']) {
            true => "a curly quote does not end it: use the straight quote `\"`",
            false => "end it with `\"`",
        };
        let span = Span::new(start, start + line.len());
        Some(Mistake::new(span, "this string is not closed").hint(hint))
    }

    fn decimal_comma(&self) -> Option<Mistake> {
        let is_digit = |c: char| c.is_ascii_digit();
        // In a struct the parser stops before the decimals, and in a map after them.
        let before = self.text[..self.here.start as usize].trim_end_matches(is_digit);
        let after = &self.text[before.len()..];
        let whole = before.strip_suffix(',').filter(|s| s.ends_with(is_digit))?;
        let rest = whole.trim_end_matches(is_digit);
        // A number that has its point already is whole, and the comma ends it.
        if rest.ends_with('.') {
            return None;
        }
        let start = rest.strip_suffix('-').unwrap_or(rest).len();
        let end = self.text.len()
            - after
                .strip_prefix(is_digit)?
                .trim_start_matches(is_digit)
                .len();
        Some(decimal_comma(self.text, Span::new(start, end)))
    }

    /// Finds an expression that lacks its quotes, such as `3.14/2` or `2 * $n`.
    fn arithmetic(&self) -> Option<Mistake> {
        let here = self.here.start as usize;
        let is_part = |c: char| is_in_name(c) || " \t.$+-*/%".contains(c);
        let mut start = self.text[..here].trim_end_matches(is_part).len();
        // The parser takes `sin(` for the start of a form, and stops inside it or after it.
        let mut depth = 0;
        while let Some(before) = self.text[..start].strip_suffix(['(', ')']) {
            let outer = before.trim_end_matches(is_part).len();
            if self.text[..start].ends_with(')') {
                depth += 1;
            } else if depth > 0 {
                depth -= 1;
            } else if !FUNCTIONS.iter().any(|(name, _)| before.ends_with(name)) {
                break;
            }
            start = outer;
        }
        let mut depth = 0;
        let length = self.text[start..].find(|c: char| {
            depth += i32::from(c == '(') - i32::from(c == ')');
            depth < 0 || !(is_part(c) || "()".contains(c) || (c == ',' && depth > 0))
        })?;
        let run = &self.text[start..start + length];
        let run = run.split("//").next()?.split("/*").next()?.trim_end();
        let (end, written) = (start + run.len(), run.trim_start());
        // Two numbers with only a sign between them are as likely to lack a comma.
        let has_operator = written.contains(['*', '/', '%'])
            || [" + ", " - "].iter().any(|sign| written.contains(sign))
            || (written.get(1..)?.contains(['+', '-']) && !written.contains([' ', 'e', 'E']));
        let is_whole = written.starts_with(|c: char| is_in_name(c) || "$-(.".contains(c))
            && written.ends_with(|c: char| is_in_name(c) || c == ')');
        (has_operator && is_whole && here <= end + 1).then(|| {
            Mistake::new(
                Span::new(end - written.len(), end),
                "arithmetic needs quotes",
            )
            .hint(format!("write {}", quote(&format!("\"{written}\""))))
        })
    }

    /// Finds `Scenario { … }`, as Rust would write it.
    fn braces_for_fields(&self) -> Option<Mistake> {
        let before = &self.text[..self.previous_end];
        let name = &before[before.trim_end_matches(is_in_name).len()..];
        (self.here.of(self.text) == "{" && name.starts_with(char::is_uppercase)).then(|| {
            Mistake::new(self.here, "fields go in round brackets, not in braces")
                .hint(format!("write {}", quote(&format!("{name}(…)"))))
        })
    }

    fn wrong_character(&self) -> Option<Mistake> {
        let character = self.here.of(self.text).chars().next();
        // The parser takes `'` for the start of a character, and stops two further on.
        let before = &self.text[..self.here.start as usize];
        if let Some((start, '\'')) = before.char_indices().nth_back(1) {
            let mistake = Mistake::new(Span::new(start, start + 1), "single quotes around text");
            return Some(mistake.hint("use the straight double quote `\"`"));
        }
        let (message, hint) = match character? {
            '“' | '”' | '„' | '‘' | '’' | '«' | '»' => (
                "curly quote, as a word processor writes it",
                "use the straight quote `\"`",
            ),
            '−' | '–' | '—' => ("typographic dash in place of a minus sign", "use `-`"),
            '=' => ("`=` in place of a colon", "write `name: value`"),
            ';' if self.open_brackets.is_empty() => ("`;` after the last bracket", "remove it"),
            ';' => ("`;` in place of a comma", "use `,`"),
            '#' => ("`#` does not start a comment", "use `//`"),
            '$' => ("a parameter without quotes", "write it as `\"$name\"`"),
            hidden if is_hidden(hidden) || hidden.is_whitespace() => {
                let code = u32::from(hidden);
                let message = match hidden {
                    '\u{a0}' | '\u{202f}' => format!("no-break space (U+{code:04X})"),
                    _ => format!("invisible character U+{code:04X}"),
                };
                return Some(
                    Mistake::new(self.here, message).hint("delete it, or use a plain space"),
                );
            }
            _ => return None,
        };
        Some(Mistake::new(self.here, message).hint(hint))
    }

    fn wrong_bracket(&self) -> Option<Mistake> {
        let found = self.here.of(self.text);
        let &start = self.open_brackets.last()?;
        let span = Span::new(start, start + 1);
        let open = span.of(self.text);
        let close = match open {
            "(" => ")",
            "[" => "]",
            _ => "}",
        };
        if found.is_empty() {
            let message = format!("the file ends before this `{open}` is closed");
            return Some(Mistake::new(span, message).hint(format!("a `{close}` is missing")));
        }
        (found != close && ")]}".contains(found)).then(|| {
            let line = self.text[..start].matches('\n').count() + 1;
            Mistake::new(self.here, format!("expected `{close}`, found `{found}`"))
                .hint(format!("the `{open}` on line {line} is still open"))
        })
    }

    fn as_parsed(&self, code: &Error) -> Mistake {
        let found = quote(self.here.of(self.text));
        let gap = Span::at(self.previous_end);
        let before = &self.text[..self.previous_end];
        let stem = before.trim_end_matches(|c: char| c.is_alphanumeric() || c == '_');
        let word = Span::new(stem.len(), before.len());
        let opens_brackets = stem.trim_end().ends_with('(');
        let no_colon = || {
            let message = format!(
                "expected `:` and a value after {}",
                quote(word.of(self.text))
            );
            Mistake::new(word, message).hint("write `name: value`, or start a comment with `//`")
        };
        match code {
            Error::TrailingCharacters => {
                Mistake::new(self.here, "text after the end of the scenario")
                    .hint("a file holds one `Scenario(…)`; is there a `)` too many before this?")
            }
            Error::ExpectedMapColon if word.start < word.end => no_colon(),
            Error::ExpectedMapColon => Mistake::new(gap, "expected `:` and a value"),
            Error::ExpectedComma
                if opens_brackets && word.of(self.text).starts_with(char::is_lowercase) =>
            {
                no_colon()
            }
            Error::ExpectedFloat
            | Error::ExpectedInteger
            | Error::FloatUnderscore
            | Error::InvalidIntegerDigit { .. } => Mistake::new(self.here, "invalid number"),
            Error::ExpectedIdentifier | Error::SuggestRawIdentifier(_) => {
                Mistake::new(self.here, format!("expected a field name, found {found}"))
            }
            Error::UnexpectedChar(_) => {
                Mistake::new(self.here, format!("expected a value, found {found}"))
            }
            Error::ExpectedComma
            | Error::ExpectedArrayEnd
            | Error::ExpectedMapEnd
            | Error::ExpectedOptionEnd
            | Error::ExpectedStructLikeEnd => {
                let hint = match self.here.of(self.text) {
                    ":" if before.ends_with('"') => "a field's name takes no quotes",
                    ":" => "fields go in round brackets; is a bracket missing before this one?",
                    _ if self.previous_end == self.here.start as usize => {
                        "a number takes no unit, and text needs quotes"
                    }
                    _ => "add a comma",
                };
                Mistake::new(gap, format!("expected a comma before {found}")).hint(hint)
            }
            other => Mistake::new(self.here, format!("not valid RON: {other}")),
        }
    }
}

pub fn decimal_comma(text: &str, span: Span) -> Mistake {
    let number = span.of(text);
    let hint = match number.rsplit(',').next().map(str::len) {
        Some(3) if !number.starts_with('0') => format!(
            "write {}, or {} if it separates thousands",
            quote(&number.replace(',', ".")),
            quote(&number.replace(',', ""))
        ),
        _ => format!("did you mean {}?", quote(&number.replace(',', "."))),
    };
    Mistake::new(span, "decimal comma: a number needs a decimal point").hint(hint)
}

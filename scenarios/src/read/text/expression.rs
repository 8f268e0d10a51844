//! Works out an expression such as `"1.4 * $i - cos(pi / 6)"`.
//!
//! It uses IEEE arithmetic and the `libm` crate alone, so every machine gets the same bits.

use std::ops::Range;

use super::diagnostic::{Checked, Mistake, Span, quote};
use super::syntax::{FUNCTIONS, is_in_name, too_deep};
use super::values::Item;
use crate::limits::NESTING;

impl Item<'_> {
    /// The value of the expression in `part` of this item's text.
    pub fn evaluate(self, part: Range<usize>) -> Checked<f64> {
        let text = &self.text()?[..part.end];
        let whole = &text[part.start..];
        let named = |name: &str| self.context.value(self.scope, name);
        // A parameter's name may hold characters that an expression would take for operators.
        let exact = |text: &str| text.strip_prefix('$').and_then(named);
        if let Some(value) = exact(whole).or_else(|| exact(whole.trim())) {
            return Ok(value);
        }
        let mut parser = Parser {
            item: self,
            text,
            at: part.start,
            depth: 0,
            draws: (part.start as u64) << 32,
        };
        let value = parser.sum().and_then(|value| parser.end().map(|()| value));
        value.map_err(|mistake| self.misspelt_name(whole.trim()).unwrap_or(mistake))
    }

    /// The mistake in a text that was meant as one name, and not as an expression.
    fn misspelt_name(self, text: &str) -> Option<Mistake> {
        let known = self.context.names(self.scope);
        let Some(name) = text.strip_prefix('$') else {
            let hint = format!("did you mean {}?", quote(&format!("\"${text}\"")));
            return (known.contains(&text)).then(|| self.must_be("a number").hint(hint));
        };
        let is_plain = |name: &str| name.chars().all(is_in_name);
        let near = super::diagnostic::suggest(name, known.iter().copied());
        (is_plain(name) || near.is_some_and(|near| !is_plain(near) && !name.contains(near)))
            .then(|| self.unknown_param(self.node.span, name))
    }

    /// Where `part` of this item's text is written. With an escape in it, the whole is marked.
    pub fn span_of(self, part: Range<usize>) -> Span {
        let (written, start) = (self.node.span.of(self.context.text), self.node.span.start);
        let inside = written.strip_prefix('"').and_then(|s| s.strip_suffix('"'));
        match inside.is_some() && inside == self.text().ok() {
            true => Span::new(
                start as usize + 1 + part.start,
                start as usize + 1 + part.end,
            ),
            false => self.node.span,
        }
    }
}

struct Parser<'a> {
    item: Item<'a>,
    text: &'a str,
    at: usize,
    depth: usize,
    /// Tells one call of `random` from the others in the item.
    draws: u64,
}

impl<'a> Parser<'a> {
    fn mistake(&self, part: Range<usize>, message: impl Into<String>) -> Mistake {
        Mistake::new(self.item.span_of(part), message).within(self.item.scope)
    }

    /// The next character that is not blank.
    fn peek(&mut self) -> Option<char> {
        self.run(char::is_whitespace);
        self.text[self.at..].chars().next()
    }

    fn take(&mut self, wanted: char) -> bool {
        let found = self.peek() == Some(wanted);
        self.at += usize::from(found);
        found
    }

    fn run(&mut self, belongs: impl Fn(char) -> bool) -> &'a str {
        let rest = &self.text[self.at..];
        let run = &rest[..rest.find(|c| !belongs(c)).unwrap_or(rest.len())];
        self.at += run.len();
        run
    }

    fn unexpected(&mut self, expected: &str) -> Mistake {
        let Some(found) = self.peek() else {
            let message = format!("the expression ends where {expected} should follow");
            return self.mistake(self.at..self.at, message);
        };
        let part = self.at..self.at + found.len_utf8();
        let message = format!(
            "expected {expected}, found {}",
            quote(&self.text[part.clone()])
        );
        self.mistake(part, message).hint(match found {
            ',' => "a number needs a decimal point, not a comma",
            '^' => "there is no power: multiply, or use `sqrt`",
            '−' | '–' | '—' => "use `-` for a minus",
            '×' | '·' => "use `*` to multiply",
            _ => "the operators are `+`, `-`, `*`, `/` and `%`",
        })
    }

    fn end(&mut self) -> Checked<()> {
        match self.peek() {
            None => Ok(()),
            Some(_) => Err(self.unexpected("an operator")),
        }
    }

    /// Refuses a value that is not finite where it arises, since `min` or `max` would hide it.
    fn finite(&self, start: usize, value: f64, why: &str) -> Checked<f64> {
        match value.is_finite() {
            true => Ok(value),
            false => Err(self.mistake(start..self.at, format!("{why}: a number must be finite"))),
        }
    }

    fn sum(&mut self) -> Checked<f64> {
        self.peek();
        let start = self.at;
        let mut value = self.product()?;
        loop {
            value = match () {
                _ if self.take('+') => value + self.product()?,
                _ if self.take('-') => value - self.product()?,
                _ => return Ok(value),
            };
            self.finite(start, value, "this overflows")?;
        }
    }

    fn product(&mut self) -> Checked<f64> {
        self.peek();
        let start = self.at;
        let mut value = self.signed()?;
        while let Some(operator @ ('*' | '/' | '%')) = self.peek() {
            self.at += 1;
            let right = self.signed()?;
            value = match operator {
                '*' => value * right,
                '/' => value / right,
                _ => libm::fmod(value, right),
            };
            let why = match right == 0.0 {
                true => "this divides by zero",
                false => "this overflows",
            };
            self.finite(start, value, why)?;
        }
        Ok(value)
    }

    fn signed(&mut self) -> Checked<f64> {
        let mut sign = 1.0;
        while let Some(mark @ ('-' | '+')) = self.peek() {
            self.at += 1;
            sign = if mark == '-' { -sign } else { sign };
        }
        Ok(sign * self.operand()?)
    }

    fn operand(&mut self) -> Checked<f64> {
        let (first, start) = (self.peek(), self.at);
        match first {
            Some('(') => match self.arguments()? {
                (1, [value, _]) => Ok(value),
                _ => Err(self
                    .mistake(start..self.at, "these brackets must hold one value")
                    .hint("a number needs a decimal point; a pair is `(\"x\", \"y\")`")),
            },
            Some('$') => {
                self.at += 1;
                let name = self.run(is_in_name);
                let unknown = || (self.item).unknown_param(self.item.span_of(start..self.at), name);
                let value = self.item.context.value(self.item.scope, name);
                self.finite(start, value.ok_or_else(unknown)?, "this is not a number")
            }
            Some('0'..='9' | '.') => self.number(),
            Some(letter) if is_in_name(letter) => self.word(),
            _ => Err(self.unexpected("a number")),
        }
    }

    fn number(&mut self) -> Checked<f64> {
        let start = self.at;
        let word = self.run(|c| is_in_name(c) || c == '.');
        let radix = [("0x", 16), ("0o", 8), ("0b", 2)]
            .into_iter()
            .find(|(prefix, _)| word.starts_with(prefix));
        if radix.is_none() && word.ends_with(['e', 'E']) && (self.take('-') || self.take('+')) {
            self.run(is_in_name);
        }
        let written = &self.text[start..self.at];
        let digits = || written.replace('_', "");
        let value = match radix {
            Some((_, radix)) => (u64::from_str_radix(&digits()[2..], radix).ok()).map(|n| n as f64),
            None => written.parse().or_else(|_| digits().parse()).ok(),
        };
        let invalid = || {
            let mistake = self.mistake(start..self.at, "invalid number");
            mistake.hint("a number takes no unit, and a product needs its `*`")
        };
        self.finite(start, value.ok_or_else(invalid)?, "this overflows")
    }

    fn word(&mut self) -> Checked<f64> {
        let start = self.at;
        let name = self.run(is_in_name);
        if name == "pi" {
            return Ok(std::f64::consts::PI);
        }
        let part = start..self.at;
        let Some((_, wanted)) = FUNCTIONS.iter().find(|(other, _)| *other == name) else {
            return Err(self.unknown_word(part));
        };
        let arguments = match self.peek() {
            Some('(') => self.arguments()?,
            _ => (0, [0.0; 2]),
        };
        if arguments.0 != wanted.len() {
            let message = match wanted.len() {
                1 => format!("`{name}` takes one value"),
                _ => format!("`{name}` takes two values"),
            };
            let hint = format!("write `{name}({})`", wanted.join(", "));
            return Err(self.mistake(part, message).hint(hint));
        }
        let [a, b] = arguments.1;
        let value = match name {
            "sin" => libm::sin(a),
            "cos" => libm::cos(a),
            "sqrt" => return self.finite(start, a.sqrt(), "this is the root of a negative number"),
            "abs" => a.abs(),
            "floor" => a.floor(),
            // `f64::min` may give either zero for 0 and -0.
            "min" => {
                if b < a {
                    b
                } else {
                    a
                }
            }
            "max" => {
                if b > a {
                    b
                } else {
                    a
                }
            }
            _ => {
                let Item {
                    context,
                    scope,
                    node,
                    ..
                } = self.item;
                self.draws += 1;
                a + (b - a) * context.random(scope, node, self.draws)
            }
        };
        self.finite(start, value, "this overflows")
    }

    fn unknown_word(&self, part: Range<usize>) -> Mistake {
        let (name, Item { context, scope, .. }) = (&self.text[part.clone()], self.item);
        let known: Vec<_> = FUNCTIONS
            .iter()
            .map(|(name, _)| *name)
            .chain(["pi"])
            .collect();
        let mistake = Mistake::unknown(self.item.span_of(part), "word", name, &known).within(scope);
        match context.value(scope, name) {
            Some(_) => mistake.hint(format!("did you mean {}?", quote(&format!("${name}")))),
            None => mistake,
        }
    }

    /// Reads `(a, b, …)`, and returns how many there are, with the first two.
    fn arguments(&mut self) -> Checked<(usize, [f64; 2])> {
        let open = self.at..self.at + 1;
        if self.depth == NESTING {
            return Err(too_deep(self.item.span_of(open)).within(self.item.scope));
        }
        (self.at, self.depth) = (self.at + 1, self.depth + 1);
        let (mut count, mut values) = (0, [0.0; 2]);
        while count == 0 || self.take(',') {
            let value = self.sum()?;
            if let Some(kept) = values.get_mut(count) {
                *kept = value;
            }
            count += 1;
        }
        self.depth -= 1;
        match self.peek() {
            _ if self.take(')') => Ok((count, values)),
            None => Err(self.mistake(open, "this `(` is never closed")),
            Some(_) => Err(self.unexpected("an operator or `)`")),
        }
    }
}

//! A tree of RON values that remember where they were written, and the walk that makes it.

use serde::Deserialize;

use super::diagnostic::{Checked, Mistake, Span};
use crate::limits::NESTING;

#[derive(Clone, Debug)]
pub struct Node {
    pub span: Span,
    /// The field name in front of the value; empty if there is none.
    pub key: Span,
    pub value: Value,
}

#[derive(Clone, Debug)]
pub enum Value {
    Number(f64),
    Text(Box<str>),
    Flag(bool),
    /// `Name`, `Name(…)` or `(…)`. The name is the first `name_length` bytes of the node.
    Form {
        name_length: u32,
        items: Box<[Node]>,
    },
    List(Box<[Node]>),
    /// Keys and values by turns.
    Map(Box<[Node]>),
    /// Valid RON that no scenario has a use for, such as a character.
    Other,
}

impl Node {
    /// The name of a form; empty for anything else.
    pub fn name(&self) -> Span {
        let length = match self.value {
            Value::Form { name_length, .. } => name_length,
            _ => 0,
        };
        Span {
            start: self.span.start,
            end: self.span.start + length,
        }
    }

    /// What to mark for a mistake in the node as a whole.
    pub fn head(&self) -> Span {
        Some(self.name())
            .filter(|name| name.end > name.start)
            .unwrap_or(self.span)
    }

    /// What is between its brackets.
    pub fn children(&self) -> &[Self] {
        match &self.value {
            Value::Form { items, .. } | Value::List(items) | Value::Map(items) => items,
            _ => &[],
        }
    }

    /// The field of this name, unless it is left out or `None`.
    pub fn field(&self, text: &str, name: &str) -> Option<&Self> {
        let is_named = |node: &&Self| {
            let Span { start, end } = node.key;
            (end - start) as usize == name.len() && node.key.of(text) == name
        };
        let field = self.children().iter().find(is_named)?;
        (field.span.of(text) != "None").then_some(field)
    }

    /// Moves every span, for a text that is put behind another.
    pub fn shift(&mut self, by: u32) {
        for span in [&mut self.span, &mut self.key] {
            (span.start, span.end) = (span.start + by, span.end + by);
        }
        if let Value::Form { items, .. } | Value::List(items) | Value::Map(items) = &mut self.value
        {
            items.iter_mut().for_each(|item| item.shift(by));
        }
    }

    pub fn has_key(&self) -> bool {
        self.key.end > self.key.start
    }
}

/// The name of each function of an expression, and how it is called.
pub const FUNCTIONS: [(&str, &[&str]); 8] = [
    ("sin", &["x"]),
    ("cos", &["x"]),
    ("sqrt", &["x"]),
    ("abs", &["x"]),
    ("floor", &["x"]),
    ("min", &["a", "b"]),
    ("max", &["a", "b"]),
    ("random", &["low", "high"]),
];

pub fn is_in_name(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

pub const TOO_DEEP: &str = "brackets nest deeper than the limit";

pub fn too_deep(span: Span) -> Mistake {
    Mistake::new(span, format!("{TOO_DEEP} of {NESTING}"))
}

pub struct Walker<'a> {
    pub text: &'a str,
    pub at: usize,
    /// Whether all that it has passed is beyond doubt valid.
    pub is_plain: bool,
}

impl<'a> Walker<'a> {
    pub fn new(text: &'a str) -> Self {
        Self {
            text,
            at: 0,
            is_plain: true,
        }
    }

    pub fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    pub fn skip_character(&mut self) {
        self.at += self.rest().chars().next().map_or(0, char::len_utf8);
    }

    fn take(&mut self, token: &str) -> bool {
        let found = self.rest().starts_with(token);
        if found {
            self.at += token.len();
        }
        found
    }

    /// Skips white space and comments.
    pub fn skip_blank(&mut self) {
        let is_blank = |c| {
            matches!(
                c,
                '\t'..='\r' | ' ' | '\u{85}' | '\u{200e}' | '\u{200f}' | '\u{2028}' | '\u{2029}'
            )
        };
        loop {
            self.at = self.text.len() - self.rest().trim_start_matches(is_blank).len();
            if self.take("//") {
                self.at += self.rest().find('\n').unwrap_or(self.rest().len());
            } else if self.take("/*") {
                self.is_plain = false;
                let mut depth = 1;
                while depth > 0 && !self.rest().is_empty() {
                    if self.take("/*") {
                        depth += 1;
                    } else if self.take("*/") {
                        depth -= 1;
                    } else {
                        self.skip_character();
                    }
                }
            } else {
                return;
            }
        }
    }

    pub fn skip_attribute(&mut self) {
        while !self.rest().is_empty() && !self.take("]") {
            if self.literal().is_none() {
                self.skip_character();
            }
            self.skip_blank();
        }
        self.skip_blank();
    }

    /// Reads a string, a number, or another value without brackets.
    pub fn literal(&mut self) -> Option<Value> {
        let rest = self.rest();
        let starts = |prefixes: &[&str]| prefixes.iter().any(|prefix| rest.starts_with(prefix));
        let is_literal = match rest.chars().next()? {
            '"' | '\'' | '0'..='9' | '+' | '-' | '.' => true,
            'r' | 'b' => starts(&["r\"", "r#\"", "r##", "b\"", "b'", "br\"", "br#"]),
            _ => false,
        };
        is_literal.then(|| self.scalar())?
    }

    fn scalar(&mut self) -> Option<Value> {
        // Most of a large file is plain decimals, which need no parser of their own.
        let start = self.at;
        let word = self.word();
        if let Ok(number) = word.parse() {
            let is_digits = |part: &str| {
                (1..=18).contains(&part.len()) && part.bytes().all(|b| b.is_ascii_digit())
            };
            self.is_plain &= word
                .strip_prefix('-')
                .unwrap_or(word)
                .split('.')
                .all(is_digits);
            return Some(Value::Number(number));
        }
        self.at = start;
        // Nor does a string without escapes.
        if let Some(inside) = self.rest().strip_prefix('"')
            && let Some(end) = inside.find(['"', '\\'])
            && inside[end..].starts_with('"')
        {
            self.at += end + 2;
            return Some(Value::Text(inside[..end].into()));
        }
        self.is_plain &= matches!(word, "true" | "false");
        let mut reader = ron::Deserializer::from_str(self.rest()).ok()?;
        let value = match ron::Value::deserialize(&mut reader).ok()? {
            ron::Value::Number(number) => Value::Number(number.into_f64()),
            ron::Value::String(text) => Value::Text(text.into()),
            ron::Value::Bool(flag) => Value::Flag(flag),
            _ => Value::Other,
        };
        self.at = self.text.len() - reader.remainder().len();
        Some(value)
    }

    fn word(&mut self) -> &'a str {
        let rest = self.rest();
        let ends = |c: char| {
            let bracket = matches!(c, '(' | ')' | '[' | ']' | '{' | '}');
            bracket || matches!(c, ',' | ':' | '/' | '"' | '\'') || c.is_whitespace()
        };
        let word = &rest[..rest.find(ends).unwrap_or(rest.len())];
        self.at += word.len();
        word
    }

    pub fn node(&mut self, depth: usize) -> Checked<Node> {
        let start = self.at;
        let value = if let Some(literal) = self.literal() {
            literal
        } else if self.take("[") {
            Value::List(self.items("]", depth)?)
        } else if self.take("{") {
            Value::Map(self.items("}", depth)?)
        } else {
            self.form(depth)?
        };
        if self.at == start {
            return Err(Mistake::new(Span::at(start), "expected a value"));
        }
        let node = Node {
            span: Span::new(start, self.at),
            key: Span::default(),
            value,
        };
        Ok(self.unwrap(node))
    }

    fn form(&mut self, depth: usize) -> Checked<Value> {
        let start = self.at;
        let name = self.word();
        let end = self.at;
        self.is_plain &= name.bytes().all(|b| b.is_ascii_alphabetic() || b == b'_')
            && !["Some", "None", "inf", "NaN"]
                .iter()
                .any(|word| name.starts_with(word));
        self.skip_blank();
        let items = if self.take("(") {
            self.is_plain &= !name.starts_with(|c: char| !c.is_ascii_uppercase());
            self.items(")", depth)?
        } else if matches!(name, "true" | "false" | "inf" | "NaN") {
            self.at = start;
            return Ok(self.scalar().unwrap_or(Value::Other));
        } else {
            self.at = end;
            Box::default()
        };
        let name_length = name.len() as u32;
        Ok(Value::Form { name_length, items })
    }

    /// Drops an explicit `Some(…)`, and the inner brackets of `Body((…))`.
    fn unwrap(&self, mut node: Node) -> Node {
        let is_some = node.name().of(self.text) == "Some";
        let Value::Form { name_length, items } = &mut node.value else {
            return node;
        };
        if let [only] = &mut **items
            && !only.has_key()
        {
            if is_some {
                let value = std::mem::replace(&mut only.value, Value::Other);
                return Node { value, ..*only };
            }
            if let Value::Form {
                name_length: 0,
                items: inner,
            } = &mut only.value
                && inner.first().is_some_and(Node::has_key)
            {
                *items = std::mem::take(inner);
            }
        } else if is_some {
            *name_length = 0;
        }
        node
    }

    fn items(&mut self, close: &str, depth: usize) -> Checked<Box<[Node]>> {
        if depth == NESTING {
            return Err(too_deep(Span::new(self.at - 1, self.at)));
        }
        let mut items = Vec::new();
        let mut key = Span::default();
        loop {
            self.skip_blank();
            if self.take(close) {
                let has_keys = items.first().is_some_and(Node::has_key);
                self.is_plain &= key == Span::default()
                    && (close != "}" || items.len() % 2 == 0)
                    && items.iter().all(|item| item.has_key() == has_keys);
                return Ok(items.into());
            }
            let mut node = self.node(depth + 1)?;
            self.skip_blank();
            let has_colon = self.take(":");
            if has_colon && close == ")" {
                let is_name = node.name() == node.span
                    && node.span.of(self.text).starts_with(char::is_lowercase);
                self.is_plain &= is_name && key == Span::default();
                key = node.span;
            } else {
                let is_map_key = close == "}" && items.len() % 2 == 0;
                let has_comma = self.take(",");
                self.is_plain &= match is_map_key {
                    true => has_colon && !has_comma && matches!(node.value, Value::Text(_)),
                    false => !has_colon && (has_comma || self.rest().starts_with(close)),
                };
                node.key = std::mem::take(&mut key);
                items.push(node);
            }
        }
    }
}

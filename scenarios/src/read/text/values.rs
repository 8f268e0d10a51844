//! Reads typed values out of the tree, and says what is wrong with one that does not fit.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::ops::RangeInclusive;

use physlab_engine::Vec2;

use super::diagnostic::{Checked, Mistake, Span, one_of, quote};
use super::syntax::{Node, Value};
use super::typos::decimal_comma;

/// What values are read against.
pub struct Context<'a> {
    pub text: &'a str,
    pub params: HashMap<&'a str, f64>,
}

/// A node, and what to call it in a message.
#[derive(Clone, Copy)]
pub struct Item<'a> {
    pub node: &'a Node,
    pub what: &'a str,
    pub context: &'a Context<'a>,
}

/// The fields of a form, all known and none repeated.
#[derive(Clone, Copy)]
pub struct Fields<'a> {
    owner: Item<'a>,
    items: &'a [Node],
}

impl<'a> Fields<'a> {
    pub fn get(self, name: &'a str) -> Option<Item<'a>> {
        let text = self.owner.context.text;
        let node = self.items.iter().find(|node| node.key.of(text) == name)?;
        (node.span.of(text) != "None").then(|| self.owner.child(node, name))
    }

    pub fn need(self, name: &'a str) -> Checked<Item<'a>> {
        let missing = || {
            let mistake = Mistake::new(self.owner.node.head(), format!("missing field `{name}`"));
            mistake.hint(format!("add `{name}: …`"))
        };
        self.get(name).ok_or_else(missing)
    }

    pub fn optional<T>(
        self,
        name: &'a str,
        read: impl FnOnce(Item<'a>) -> Checked<T>,
    ) -> Checked<Option<T>> {
        self.get(name).map(read).transpose()
    }

    /// Overwrites a default with the field, if it is there.
    pub fn update<T>(
        self,
        name: &'a str,
        value: &mut T,
        read: impl FnOnce(Item<'a>) -> Checked<T>,
    ) -> Checked<()> {
        if let Some(new) = self.optional(name, read)? {
            *value = new;
        }
        Ok(())
    }

    /// The items of a list field that may be left out.
    pub fn list(self, name: &'a str) -> Checked<Vec<Item<'a>>> {
        Ok(self.optional(name, Item::list)?.unwrap_or_default())
    }
}

impl<'a> Item<'a> {
    fn child(self, node: &'a Node, what: &'a str) -> Self {
        Self { node, what, ..self }
    }

    pub fn mistake(self, message: impl Into<String>) -> Mistake {
        Mistake::new(self.node.span, message)
    }

    /// For a value of the wrong type, or out of range.
    pub fn must_be(self, expected: &str) -> Mistake {
        let mistake = self.mistake(format!("{} must be {expected}", quote(self.what)));
        let param = self.param_name();
        match param.and_then(|name| Some((name, self.context.params.get(name)?))) {
            Some((name, value)) => mistake.hint(format!("{} is {value} here", quote(name))),
            None => mistake,
        }
    }

    fn name(self) -> &'a str {
        self.node.name().of(self.context.text)
    }

    fn param_name(self) -> Option<&'a str> {
        match &self.node.value {
            Value::Text(text) => text.strip_prefix('$'),
            _ => None,
        }
    }

    pub fn param(self, name: &str) -> Checked<f64> {
        self.context.params.get(name).copied().ok_or_else(|| {
            let mut known: Vec<&str> = self.context.params.keys().copied().collect();
            known.sort_unstable();
            let mistake = Mistake::unknown(self.node.span, "parameter", name, &known);
            match known.is_empty() {
                true => mistake.hint(format!("define it: `params: {{ {name:?}: 1 }}`")),
                false => mistake,
            }
        })
    }

    pub fn number(self) -> Checked<f64> {
        let number = match (&self.node.value, self.param_name()) {
            (_, Some(name)) => self.param(name)?,
            (Value::Number(number), _) => *number,
            (Value::Text(text), _) if text.parse::<f64>().is_ok() => {
                return Err(self.must_be("a number").hint("remove the quotes"));
            }
            (Value::Text(text), _) if self.context.params.contains_key(&**text) => {
                let hint = format!("did you mean {}?", quote(&format!("\"${text}\"")));
                return Err(self.must_be("a number").hint(hint));
            }
            _ => return Err(self.must_be("a number, or a parameter as `\"$name\"`")),
        };
        match number.is_finite() {
            true => Ok(number),
            false => Err(self.must_be("a finite number")),
        }
    }

    pub fn float(self) -> Checked<f32> {
        let float = self.number()? as f32;
        match float.is_finite() {
            true => Ok(float),
            false => Err(self.must_be("finite as a 32-bit float: within ±3.4e38")),
        }
    }

    fn float_that(self, holds: fn(f32) -> bool, expected: &str) -> Checked<f32> {
        let float = Some(self.float()?).filter(|&float| holds(float));
        float.ok_or_else(|| self.must_be(expected))
    }

    pub fn positive(self) -> Checked<f32> {
        self.float_that(|float| float > 0.0, "positive")
    }

    pub fn not_negative(self) -> Checked<f32> {
        self.float_that(|float| float >= 0.0, "0 or more")
    }

    pub fn whole(self, range: RangeInclusive<u32>) -> Checked<u32> {
        let number = self.number()?;
        let (least, most) = range.into_inner();
        if number > f64::from(most) {
            Err(self.must_be(&format!("at most {}, which is its limit", grouped(most))))
        } else if number < f64::from(least) || number.fract() != 0.0 {
            Err(self.must_be(&format!("a whole number, {least} or more")))
        } else {
            Ok(number as u32)
        }
    }

    pub fn bits(self) -> Checked<u32> {
        self.whole(0..=u32::MAX)
    }

    pub fn byte(self, least: u8) -> Checked<u8> {
        Ok(self.whole(least.into()..=u8::MAX.into())? as u8)
    }

    pub fn flag(self) -> Checked<bool> {
        match self.node.value {
            Value::Flag(flag) => Ok(flag),
            _ if self.name().is_empty() => Err(self.must_be("`true` or `false`")),
            _ => Err(Mistake::unknown(
                self.node.span,
                "value",
                self.name(),
                &["true", "false"],
            )),
        }
    }

    pub fn text(self) -> Checked<&'a str> {
        match &self.node.value {
            Value::Text(text) => Ok(text),
            _ => Err(self.must_be("text in double quotes")),
        }
    }

    pub fn vector(self) -> Checked<Vec2> {
        match self.unnamed_items() {
            Some([x, y]) if self.name().is_empty() => Ok(Vec2::new(
                self.child(x, self.what).float()?,
                self.child(y, self.what).float()?,
            )),
            items => Err((items.and_then(|items| self.split_number(items)))
                .unwrap_or_else(|| self.must_be("a pair of numbers: `(x, y)`"))),
        }
    }

    fn unnamed_items(self) -> Option<&'a [Node]> {
        match &self.node.value {
            Value::Form { items, .. } if !items.iter().any(Node::has_key) => Some(items),
            _ => None,
        }
    }

    /// Finds the `0,5` in a tuple that has too many items.
    fn split_number(self, items: &[Node]) -> Option<Mistake> {
        let text = self.context.text;
        let is_digits = |s: &str| s.bytes().all(|b| b.is_ascii_digit());
        // Of four items, each two are one number.
        let pairs = items
            .windows(2)
            .step_by(if items.len() == 4 { 2 } else { 1 });
        let splits = pairs
            .map(|pair| (pair[0].span, pair[1].span))
            .filter(|(left, right)| {
                left.end + 1 == right.start
                    && is_digits(left.of(text).trim_start_matches('-'))
                    && is_digits(right.of(text))
            });
        // In `0,9,81` either comma could be it. Decimals seldom end in 0, and are the longer part.
        let (left, right) = splits.min_by_key(|(_, right)| {
            let decimals = right.of(text);
            (decimals.ends_with('0'), Reverse(decimals.len()))
        })?;
        let end = right.end;
        Some(decimal_comma(text, Span { end, ..left }))
    }

    /// The one value of a form such as `Step(5)`. `example` shows the form at its best.
    pub fn inner(self, example: &str) -> Checked<Self> {
        match self.unnamed_items() {
            Some([only]) => Ok(self.child(only, self.name())),
            _ => Err(self
                .mistake(format!("{} takes one value", quote(self.name())))
                .hint(format!("write `{example}`"))),
        }
    }

    pub fn list(self) -> Checked<Vec<Self>> {
        match &self.node.value {
            Value::List(items) => Ok(items.iter().map(|n| self.child(n, self.what)).collect()),
            _ => Err(self.must_be("a list in square brackets: `[…]`")),
        }
    }

    /// The keys and values of a map from names to numbers.
    pub fn map(self) -> Checked<Vec<(Self, Self)>> {
        let Value::Map(items) = &self.node.value else {
            return Err(self.must_be("a map in braces: `{ \"name\": 1 }`"));
        };
        let pair = |[key, value]: &'a [Node; 2]| {
            let key = self.child(key, self.what);
            let unquoted = |_| key.mistake("a parameter's name must be in double quotes");
            Ok((key, self.child(value, key.text().map_err(unquoted)?)))
        };
        items.as_chunks().0.iter().map(pair).collect()
    }

    /// Which of `names` the form is. `kind` is what they have in common, such as "shape".
    pub fn variant(self, kind: &str, names: &[&'static str]) -> Checked<&'static str> {
        match (
            names.iter().find(|&&name| name == self.name()),
            &self.node.value,
        ) {
            (Some(name), _) => Ok(name),
            (None, Value::Text(text)) if names.contains(&&**text) => {
                let message = format!("a {kind} is written without quotes");
                Err(self
                    .mistake(message)
                    .hint(format!("did you mean `{text}`?")))
            }
            _ if self.name().is_empty() => Err(self.mistake(format!("expected {}", one_of(names)))),
            _ => Err(Mistake::unknown(self.node.name(), kind, self.name(), names)),
        }
    }

    /// The value that goes with a keyword, which takes no fields.
    pub fn keyword<T: Copy>(self, kind: &str, names: &[&'static str], values: &[T]) -> Checked<T> {
        let name = self.variant(kind, names)?;
        self.fields(&[])?;
        Ok(values[names.iter().take_while(|&&other| other != name).count()])
    }

    /// The fields of a form that may leave out its `name`.
    pub fn record(self, name: &'static str, known: &[&str]) -> Checked<Fields<'a>> {
        if !self.name().is_empty() {
            self.variant("keyword", &[name])?;
        }
        self.fields(known)
    }

    pub fn fields(self, known: &[&str]) -> Checked<Fields<'a>> {
        let Value::Form { items, .. } = &self.node.value else {
            return Err(self.must_be("fields in round brackets: `(name: value, …)`"));
        };
        for (place, item) in items.iter().enumerate() {
            let key = item.key.of(self.context.text);
            if known.is_empty() {
                let message = format!("{} takes nothing in brackets", quote(self.name()));
                return Err(Mistake::new(item.span, message));
            } else if key.is_empty() {
                let mistake = Mistake::new(item.span, "this value needs a field name in front");
                return Err(mistake.hint(format!("expected {}", one_of(known))));
            } else if !known.contains(&key) {
                return Err(Mistake::unknown(item.key, "field", key, known));
            } else if (items[..place].iter()).any(|other| other.key.of(self.context.text) == key) {
                return Err(Mistake::new(
                    item.key,
                    format!("field `{key}` is given twice"),
                ));
            }
        }
        Ok(Fields { owner: self, items })
    }
}

/// A count with its thousands apart.
pub fn grouped(count: impl Into<u64>) -> String {
    match count.into() {
        small @ ..1000 => small.to_string(),
        large => format!("{},{:03}", grouped(large / 1000), large % 1000),
    }
}

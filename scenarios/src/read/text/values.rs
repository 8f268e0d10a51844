//! Reads typed values out of the tree, and says what is wrong with one that does not fit.

use std::cmp::Reverse;
use std::ops::RangeInclusive;

use physlab_engine::Vec2;

use super::context::Context;
use super::diagnostic::{Checked, Mistake, Scope, Span, one_of, quote};
use super::syntax::{Node, Value};
use super::typos::decimal_comma;

/// A node, and what to call it in a message.
#[derive(Clone, Copy)]
pub struct Item<'a> {
    pub node: &'a Node,
    pub what: &'a str,
    pub context: &'a Context<'a>,
    pub scope: Scope,
}

/// Where an item is, kept for a mistake that shows only later.
#[derive(Clone, Copy, Default)]
pub struct Site {
    pub span: Span,
    pub scope: Scope,
}

impl Site {
    pub fn mistake(self, message: impl Into<String>) -> Mistake {
        Mistake::new(self.span, message).within(self.scope)
    }
}

/// The fields of a form, all known and none repeated.
#[derive(Clone, Copy)]
pub struct Fields<'a> {
    pub owner: Item<'a>,
}

impl<'a> Fields<'a> {
    pub fn get(self, name: &'a str) -> Option<Item<'a>> {
        let node = self.owner.node.field(self.owner.context.text, name)?;
        Some(self.owner.child(node, name))
    }

    pub fn need(self, name: &'a str) -> Checked<Item<'a>> {
        let missing = || {
            let mistake = self
                .owner
                .mistake_in_whole(format!("missing field `{name}`"));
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
    /// A node at the top of a file.
    pub fn top(node: &'a Node, what: &'a str, context: &'a Context<'a>) -> Self {
        Self {
            node,
            what,
            context,
            scope: Scope::TOP,
        }
    }

    pub fn child(self, node: &'a Node, what: &'a str) -> Self {
        Self { node, what, ..self }
    }

    pub fn mistake(self, message: impl Into<String>) -> Mistake {
        self.mistake_at(self.node.span, message)
    }

    pub fn site(self) -> Site {
        Site {
            span: self.node.span,
            scope: self.scope,
        }
    }

    /// Marks only the form's name.
    pub fn mistake_in_whole(self, message: impl Into<String>) -> Mistake {
        self.mistake_at(self.node.head(), message)
    }

    pub fn mistake_at(self, span: Span, message: impl Into<String>) -> Mistake {
        Mistake::new(span, message).within(self.scope)
    }

    /// For a value of the wrong type, or out of range.
    pub fn must_be(self, expected: &str) -> Mistake {
        self.mistake(format!("{} must be {expected}", quote(self.what)))
    }

    /// For a number out of range: says what an expression came to.
    fn must_lie(self, expected: &str, value: f64) -> Mistake {
        let Value::Text(text) = &self.node.value else {
            return self.must_be(expected);
        };
        let name = text.strip_prefix('$');
        let name = name.filter(|name| self.context.value(self.scope, name).is_some());
        let hint = format!("{} is {value} here", quote(name.unwrap_or(text)));
        self.must_be(expected).hint(hint)
    }

    pub fn name(self) -> &'a str {
        self.node.name().of(self.context.text)
    }

    pub fn param(self, name: &str) -> Checked<f64> {
        let value = self.context.value(self.scope, name);
        value.ok_or_else(|| self.unknown_param(self.node.span, name))
    }

    pub fn unknown_param(self, span: Span, name: &str) -> Mistake {
        let known = self.context.names(self.scope);
        let mistake = Mistake::unknown(span, "parameter", name, &known).within(self.scope);
        match known.is_empty() {
            true => mistake.hint(format!("define it: `params: {{ {name:?}: 1 }}`")),
            false => mistake,
        }
    }

    /// The name that a key of `params` or `with` defines.
    pub fn param_key(self) -> Checked<&'a str> {
        let name = self.text()?;
        if name.is_empty() || name.starts_with('$') || name.contains('=') {
            let message = "a parameter's name cannot be empty, start with `$`, or hold `=`";
            return Err(self.mistake(message));
        }
        Ok(name)
    }

    pub fn number(self) -> Checked<f64> {
        let number = match &self.node.value {
            Value::Number(number) => *number,
            Value::Text(text) => self.evaluate(0..text.len())?,
            _ => return Err(self.must_be("a number, or an expression such as `\"2 * $name\"`")),
        };
        match number.is_finite() {
            true => Ok(number),
            false => Err(self.must_lie("a finite number", number)),
        }
    }

    pub fn float(self) -> Checked<f32> {
        self.wide_float().map(|number| number as f32)
    }

    /// A number that fits an `f32`, not yet rounded to one.
    pub fn wide_float(self) -> Checked<f64> {
        let number = self.number()?;
        match (number as f32).is_finite() {
            true => Ok(number),
            false => Err(self.must_lie("finite as a 32-bit float: within ±3.4e38", number)),
        }
    }

    fn float_that(self, holds: fn(f32) -> bool, expected: &str) -> Checked<f32> {
        let number = self.wide_float()?;
        let float = Some(number as f32).filter(|&float| holds(float));
        float.ok_or_else(|| self.must_lie(expected, number))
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
            Err(self.must_lie(
                &format!("at most {}, which is its limit", grouped(most)),
                number,
            ))
        } else if number < f64::from(least) || number.fract() != 0.0 {
            Err(self.must_lie(&format!("a whole number, {least} or more"), number))
        } else {
            Ok(number as u32)
        }
    }

    pub fn signed(self) -> Checked<i32> {
        let number = self.number()?;
        match f64::from(number as i32) == number {
            true => Ok(number as i32),
            false => Err(self.must_lie("a whole number within ±2,147,483,647", number)),
        }
    }

    /// Any whole number of 64 bits.
    pub fn long(self) -> Checked<u64> {
        let number = self.number()?;
        if number.fract() != 0.0 || !(0.0..=u64::MAX as f64).contains(&number) {
            return Err(self.must_lie("a whole number, 0 or more, of 64 bits at most", number));
        }
        // A float has only 53 of the bits, so a literal is read again as an integer.
        Ok(ron::from_str(self.node.span.of(self.context.text)).unwrap_or(number as u64))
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
        let [x, y] = self.pair("(x, y)")?;
        Ok(Vec2::new(x as f32, y as f32))
    }

    /// Two numbers that each fit an `f32`. `form` names them.
    pub fn pair(self, form: &str) -> Checked<[f64; 2]> {
        match self.unnamed_items() {
            Some([x, y]) if self.name().is_empty() => Ok([
                self.child(x, self.what).wide_float()?,
                self.child(y, self.what).wide_float()?,
            ]),
            items => Err((items.and_then(|items| self.split_number(items)))
                .unwrap_or_else(|| self.must_be(&format!("a pair of numbers: `{form}`")))),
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

    /// The keys and values of a map from names.
    pub fn map(self) -> Checked<Vec<(Self, Self)>> {
        let Value::Map(items) = &self.node.value else {
            return Err(self.must_be("a map in braces: `{ \"name\": 1 }`"));
        };
        let pair = |[key, value]: &'a [Node; 2]| {
            let key = self.child(key, self.what);
            let unquoted = |_| key.mistake("a name in a map must be in double quotes");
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
            _ => {
                Err(Mistake::unknown(self.node.name(), kind, self.name(), names).within(self.scope))
            }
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
                return Err(self.mistake_at(item.span, message));
            } else if key.is_empty() {
                let mistake = self.mistake_at(item.span, "this value needs a field name in front");
                return Err(mistake.hint(format!("expected {}", one_of(known))));
            } else if !known.contains(&key) {
                return Err(Mistake::unknown(item.key, "field", key, known).within(self.scope));
            } else if (items[..place].iter()).any(|other| other.key.of(self.context.text) == key) {
                return Err(self.mistake_at(item.key, format!("field `{key}` is given twice")));
            }
        }
        Ok(Fields { owner: self })
    }
}

/// A count with its thousands apart.
pub fn grouped(count: impl Into<u64>) -> String {
    match count.into() {
        small @ ..1000 => small.to_string(),
        large => format!("{},{:03}", grouped(large / 1000), large % 1000),
    }
}

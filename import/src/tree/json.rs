//! JSON, with the comments that b2dJson writes.

use std::fmt;
use std::io::{BufReader, Read};

use serde::de::{self, DeserializeOwned, DeserializeSeed, MapAccess, SeqAccess, Visitor};
use serde_json::de::IoRead;

use super::element::Element;
use crate::error::Problem;
use crate::limits::{self, Tally};

pub fn parse(text: &str) -> Result<Element, Problem> {
    let mut walk = Walk {
        elements: Tally::new(limits::ELEMENTS),
        depth: 0,
        problem: None,
    };
    let mut json = deserializer(text);
    let root = (&mut walk)
        .deserialize(&mut json)
        .and_then(|root| json.end().map(|()| root));
    match root {
        Ok(Value::Nested(root)) => Ok(root),
        Ok(_) => Ok(Element::default()),
        Err(error) => Err(walk.problem.unwrap_or_else(|| problem(text, &error))),
    }
}

/// Into a type of the caller's, once `parse` has taken the text.
pub fn typed<T: DeserializeOwned>(text: &str) -> Result<T, Problem> {
    T::deserialize(&mut deserializer(text)).map_err(|error| problem(text, &error))
}

fn deserializer(text: &str) -> serde_json::Deserializer<IoRead<impl Read>> {
    let json = json_comments::StripComments::new(text.as_bytes());
    serde_json::Deserializer::from_reader(BufReader::new(json))
}

fn problem(text: &str, error: &serde_json::Error) -> Problem {
    // The only error that the comment filter has is an end inside a string or a comment.
    let stops_short = error.is_syntax() && !text.trim_end().ends_with('}');
    if error.is_eof() || error.is_io() || stops_short {
        return Problem::CutOff;
    }
    Problem::Malformed(error.to_string())
}

enum Value {
    Null,
    Plain(String),
    Nested(Element),
}

struct Walk {
    elements: Tally,
    depth: usize,
    /// Why it was stopped, which serde's errors could carry only as text.
    problem: Option<Problem>,
}

impl Walk {
    fn check<E: de::Error>(&mut self, result: Result<(), Problem>) -> Result<(), E> {
        self.problem = result.err();
        self.problem
            .as_ref()
            .map_or(Ok(()), |problem| Err(E::custom(problem)))
    }

    fn enter<E: de::Error>(&mut self) -> Result<Element, E> {
        self.depth += 1;
        self.check(limits::check(self.depth, &limits::NESTING))?;
        Ok(Element::default())
    }

    fn leave<E: de::Error>(&mut self, element: Element) -> Result<Value, E> {
        self.depth -= 1;
        let counted = self.elements.add(1);
        self.check(counted.and(element.check_attributes()))?;
        Ok(Value::Nested(element))
    }
}

impl<'de> DeserializeSeed<'de> for &mut Walk {
    type Value = Value;

    fn deserialize<D: de::Deserializer<'de>>(self, json: D) -> Result<Value, D::Error> {
        json.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for &mut Walk {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("JSON")
    }

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_bool<E>(self, value: bool) -> Result<Value, E> {
        Ok(Value::Plain(value.to_string()))
    }

    fn visit_i64<E>(self, value: i64) -> Result<Value, E> {
        Ok(Value::Plain(value.to_string()))
    }

    fn visit_u64<E>(self, value: u64) -> Result<Value, E> {
        Ok(Value::Plain(value.to_string()))
    }

    fn visit_f64<E>(self, value: f64) -> Result<Value, E> {
        // In full, `1e300` would take sixty times the room that it has in the file.
        let is_short = value == 0.0 || (1e-6..1e10).contains(&value.abs());
        Ok(Value::Plain(if is_short {
            value.to_string()
        } else {
            format!("{value:e}")
        }))
    }

    fn visit_str<E>(self, value: &str) -> Result<Value, E> {
        Ok(Value::Plain(value.to_owned()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Value, A::Error> {
        let mut list = self.enter()?;
        while let Some(item) = items.next_element_seed(&mut *self)? {
            match item {
                Value::Null => list.content += "null,",
                Value::Plain(text) => list.content.extend([&text, ","]),
                Value::Nested(child) => list.children.push(child),
            }
        }
        if !list.children.is_empty() {
            return self.leave(list);
        }
        self.depth -= 1;
        list.content.pop();
        Ok(Value::Plain(list.content))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Value, A::Error> {
        let mut object = self.enter()?;
        while let Some(name) = entries.next_key::<String>()? {
            match entries.next_value_seed(&mut *self)? {
                Value::Null => {}
                Value::Plain(text) => object.attributes.push((name, text)),
                Value::Nested(child) => object.children.push(Element { name, ..child }),
            }
        }
        self.leave(object)
    }
}

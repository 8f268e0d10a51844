//! Reads the part of a scenario that no parameter can change.

use std::collections::HashSet;

use crate::read::text::context::Context;
use crate::read::text::diagnostic::{Checked, quote};
use crate::read::text::files::INCLUDED;
use crate::read::text::syntax::{Node, Value};
use crate::read::text::values::{Fields, Item};

const FIELDS: &[&str] = &[
    "name", "about", "params", "steps", "seed", "world", "prefabs", "bodies", "actions", "expect",
    INCLUDED,
];

#[derive(Clone, Debug)]
pub struct Header {
    pub name: String,
    pub about: String,
    /// The file's own, then those that only included files have.
    pub params: Vec<(String, f64)>,
}

impl Header {
    pub fn read(context: &Context, stem: &str) -> Checked<Self> {
        let fields = top_fields(&context.files.all[0].root, context)?;
        let name = fields.optional("name", |item| match item.text()? {
            blank if blank.trim().is_empty() => Err(item.mistake("the scenario's name is empty")),
            name => Ok(name),
        })?;
        let mut params = Vec::new();
        for (key, value) in joined(context, "params", "parameter")? {
            params.push((key.param_key()?.to_owned(), default_value(value)?));
        }
        for (_, text) in joined(context, INCLUDED, "file")? {
            text.text()?;
        }
        Ok(Self {
            name: name.unwrap_or(stem).to_owned(),
            about: fields
                .optional("about", Item::text)?
                .unwrap_or("")
                .to_owned(),
            params,
        })
    }
}

pub fn top_fields<'a>(node: &'a Node, context: &'a Context<'a>) -> Checked<Fields<'a>> {
    let root = Item::top(node, "Scenario", context);
    match node.value {
        Value::Form { .. } => root.record("Scenario", FIELDS),
        _ => Err(root
            .mistake("this is not a scenario")
            .hint("expected `Scenario(steps: …)`")),
    }
}

/// The keys and values of a top-level map in all the files. The first file to give a key wins.
pub fn joined<'a>(
    context: &'a Context<'a>,
    field: &'static str,
    what: &str,
) -> Checked<Vec<(Item<'a>, Item<'a>)>> {
    let (mut pairs, mut taken) = (Vec::new(), HashSet::new());
    for file in &context.files.all {
        let mut seen = HashSet::new();
        let map = top_fields(&file.root, context)?.optional(field, Item::map)?;
        for (key, value) in map.unwrap_or_default() {
            let name = key.text()?;
            if !seen.insert(name) {
                return Err(key.mistake(format!("{what} {} is given twice", quote(name))));
            } else if taken.insert(name) {
                pairs.push((key, value));
            }
        }
    }
    Ok(pairs)
}

fn default_value(value: Item) -> Checked<f64> {
    match &value.node.value {
        Value::Text(text) if text.contains('$') || text.contains("random") => Err(value
            .must_be("a constant")
            .hint("a parameter's own value cannot use a `$name` or `random`")),
        _ => value.number(),
    }
}

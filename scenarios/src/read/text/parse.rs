//! Parses a text into a tree.
//!
//! The `ron` crate judges the syntax and reads the literals, but gives no positions for what it
//! accepts. So a lenient walk over the brackets finds them. Judging takes five times as long as the
//! rest of reading, and is left out when the walk has met nothing but the plainest RON.

use ron::Options;
use ron::extensions::Extensions;
use serde::de::IgnoredAny;

use super::diagnostic::{Checked, Mistake, Span};
use super::syntax::{Node, TOO_DEEP, Walker};
use super::typos;

pub fn parse(text: &str) -> Checked<Node> {
    let mut walker = Walker::new(text);
    walker.skip_blank();
    if walker.rest().is_empty() && !text.contains("/*") {
        let empty = Mistake::new(Span::at(0), "the file is empty");
        return Err(empty.hint(
            "the least scenario is `Scenario(steps: 60)`, and `physlab show soa` prints a layout",
        ));
    }
    while walker.rest().starts_with('#') {
        walker.skip_attribute();
        walker.is_plain = false;
    }
    let tree = walker.node(0);
    if tree.is_ok() {
        walker.skip_blank();
        if walker.is_plain && walker.rest().is_empty() {
            return tree;
        }
    }
    // The parser looks ahead at every level, so it is shown nothing past the nesting limit.
    let too_deep = tree
        .as_ref()
        .is_err_and(|m| m.message.starts_with(TOO_DEEP));
    let shown = if too_deep { &text[..walker.at] } else { text };
    let verdict = Options::default()
        .with_default_extension(Extensions::UNWRAP_VARIANT_NEWTYPES)
        .from_str::<IgnoredAny>(shown);
    match verdict {
        Err(error) if !too_deep || typos::offset(shown, &error) < shown.len() => {
            Err(typos::explain(text, &error))
        }
        _ => tree,
    }
}

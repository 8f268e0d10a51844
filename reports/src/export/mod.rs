//! Results in the formats that other tools read.

mod junit;
mod markdown;
mod trackers;

pub use junit::junit;
pub use markdown::markdown;
pub use trackers::{bencher, github_action_benchmark};
pub use {junit::escape as escape_xml, markdown::escape as escape_markdown};

/// Text on one line, with an escape for each character that XML forbids or that steers a display.
fn visible(text: &str) -> impl Iterator<Item = char> {
    text.chars().flat_map(|c| {
        let hidden = crate::words::is_hidden(c);
        let escape = hidden.then(|| c.escape_default());
        escape.into_iter().flatten().chain((!hidden).then_some(c))
    })
}

//! The report, drawn from made-up runs whose answers are known.

#[cfg(all(feature = "browser-test", unix))]
mod browser;
#[cfg(all(feature = "browser-test", unix))]
mod chromium;
mod clarity;
mod devices;
mod findings;
mod odd_runs;
mod pages;
#[cfg(all(feature = "browser-test", unix))]
mod replay_player;
mod replay_scenes;
mod replays;
mod runs;
#[cfg(all(feature = "browser-test", unix))]
mod screen;
mod truth;
#[cfg(all(feature = "browser-test", unix))]
mod viewer;
mod why;

use physlab_reports::{Drawn, Run, draw};

fn file<'a>(drawn: &'a [Drawn], path: &str) -> &'a str {
    let found = drawn.iter().find(|file| file.path == path);
    let paths: Vec<&String> = drawn.iter().map(|file| &file.path).collect();
    &found
        .unwrap_or_else(|| panic!("{path} is not among {paths:?}"))
        .text
}

fn markdown(run: &Run) -> String {
    file(&draw(run, None), "report.md").to_owned()
}

/// The texts of a plot, which must be well-formed XML.
fn texts(svg: &str) -> Vec<String> {
    let document = roxmltree::Document::parse(svg).unwrap();
    let texts = document
        .descendants()
        .filter(|node| node.has_tag_name("text"));
    texts
        .map(|node| node.text().unwrap_or_default().trim().to_owned())
        .collect()
}

#[track_caller]
fn assert_lacks(text: &str, words: &str) {
    assert!(!text.contains(words), "`{words}` is in: {text}");
}

//! The replay's player, and the page of `physlab view` that is all player.

use std::time::SystemTime;

use super::head::{self, OPENING, POLICY};
use crate::plots::replay::Player;
use crate::run::Case;
use crate::table::Status;
use crate::words::{self, escape_markup as escape};

pub(super) const STYLE: &str = include_str!("player.css");
/// Starts a player beside each [`data`] element of the page.
pub(super) const SCRIPT: &str = concat!(
    "\"use strict\";\n",
    include_str!("unpack.js"),
    include_str!("camera.js"),
    include_str!("figure.js"),
    include_str!("touches.js"),
    include_str!("facts.js"),
    include_str!("pane.js"),
    include_str!("gestures.js"),
    include_str!("controls.js"),
    include_str!("player.js"),
);
/// The frames of all of a view's replays together.
const VIEW_BYTES: usize = 12_000_000;
/// Of one case's failed checks, the page lists so many.
const MOST_FAILURES: usize = 20;
const GENERATOR: &str = "<meta name=\"generator\" content=\"physlab view\">\n";

/// The element that holds a player's data. The player takes the place of the picture beside it.
pub(super) fn data(player: &Player) -> String {
    let json = serde_json::to_string(player).expect("a player holds only text and numbers");
    // A `<` can only be inside a string, where this keeps a name from ending the element.
    let json = json.replace('<', "\\u003c");
    format!("<script type=\"application/json\" class=\"replay\">{json}</script>\n")
}

/// A page that is all replay.
#[derive(Clone, Debug, Default)]
pub struct View {
    /// Its heading.
    pub title: String,
    /// A line beside the heading.
    pub about: String,
    /// The cases to show side by side, each with the label above it.
    pub cases: Vec<(String, Case)>,
    /// What the terminal was warned of, beside the cases' failed checks.
    pub warnings: Vec<String>,
    /// What is wrong with the scenario's file. Any cases are then those of an earlier version.
    pub error: Option<String>,
    /// Makes the page load itself again when a script beside it names another version: the name
    /// of that script's file, and this page's version. See [`View::version_script`].
    pub watched: Option<(String, u64)>,
}

impl View {
    /// The page, as HTML.
    pub fn draw(&self) -> String {
        let cases: Vec<(String, &Case)> = (self.cases.iter())
            .map(|(label, case)| (label.clone(), case))
            .collect();
        let player = Player::new(&cases, VIEW_BYTES).map(|mut player| {
            if !player.has_failures() {
                player.start = 0;
            }
            format!(
                "<figure>\n<noscript>The replay needs JavaScript.</noscript>\n{}</figure>\n",
                data(&player)
            )
        });
        let error = (self.error.iter()).map(|error| {
            let lines: Vec<String> = error.lines().map(escape).collect();
            format!(
                "<pre class=\"error\" role=\"alert\">{}</pre>\n",
                lines.join("\n")
            )
        });
        let stopped = cases.iter().filter_map(|(label, case)| {
            let what = match case.summary.status {
                Status::Skipped => "was skipped",
                Status::Error => "broke off",
                _ => return None,
            };
            let who = if label.is_empty() { "The run" } else { label };
            Some(format!(
                "<p class=\"stopped\">{}</p>\n",
                escape(&format!("{who} {what}: {}", case.summary.note))
            ))
        });
        let notices: String = error.chain(stopped).chain(self.remarks()).collect();
        let (policy, watch) = match &self.watched {
            None => (POLICY.to_owned(), String::new()),
            Some((file, version)) => (
                POLICY.replace("script-src", "script-src 'self' file:"),
                format!(
                    "<script data-file=\"{}\" data-version=\"{version}\">\n{}</script>\n",
                    escape(file),
                    include_str!("watch.js")
                ),
            ),
        };
        let style = [STYLE, include_str!("view.css")].concat();
        format!(
            "{OPENING}{GENERATOR}{head}<body class=\"view\">\n<header><h1>{title}</h1> <span>{about}</span></header>\n\
             {notices}{player}<script>\n{SCRIPT}</script>\n{watch}</body>\n</html>\n",
            title = escape(&self.title),
            about = escape(&self.about),
            head = head::rest(&policy, &self.title, &style),
            player = player.unwrap_or_default(),
        )
    }

    /// The failed checks with their values, and the warnings.
    fn remarks(&self) -> Option<String> {
        let item = |class, text: &str| format!("<li class=\"{class}\">{}</li>\n", escape(text));
        let mut items = String::new();
        for (label, case) in &self.cases {
            let failed = case.checks.iter().filter(|check| !check.passed);
            for text in failed.take(MOST_FAILURES).map(words::check_failure) {
                let colon = if label.is_empty() { "" } else { ": " };
                items += &item("failed", &format!("{label}{colon}{text}"));
            }
        }
        items.extend(self.warnings.iter().map(|text| item("warning", text)));
        (!items.is_empty()).then(|| format!("<ul class=\"remarks\">\n{items}</ul>\n"))
    }

    /// The text of the script that tells a watching page which version is the latest. The page takes
    /// the watcher for stopped once the script is gone, or once the time `now` in it is ten seconds old.
    pub fn version_script(version: u64, now: SystemTime) -> String {
        let since = now.duration_since(SystemTime::UNIX_EPOCH);
        let milliseconds = since.unwrap_or_default().as_millis();
        format!("physlabVersion(\"{version}\", {milliseconds});\n")
    }

    /// Whether a file that starts with these bytes is a page or a script of a view.
    pub fn has_drawn(opening: &[u8]) -> bool {
        [&format!("{OPENING}{GENERATOR}"), "physlabVersion(\""]
            .iter()
            .any(|ours| opening.starts_with(ours.as_bytes()))
    }
}

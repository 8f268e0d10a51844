//! Which checks a case broke or mended, and what was edited when it changed.

use super::reading::Reading;
use crate::run::{CheckRow, RunInfo, ScenarioCopy};
use crate::table::Status;
use crate::words::{self, check_name, counted};

/// Of a line that was edited, so many letters are quoted.
const QUOTED: usize = 80;
/// How many of them stand before the first that differs.
const LEAD_IN: usize = 30;

/// A measure, and its change in words.
type Told = (&'static str, String);

/// A change of status, or else of the checks that fail.
pub(super) fn outcome(old: &Reading, new: &Reading) -> Option<Told> {
    let lacks = |reading: &Reading, check: &CheckRow| {
        let is_same = |it: &CheckRow| check_name(it) == check_name(check) && it.when == check.when;
        !reading.failed.iter().any(is_same)
    };
    let broken = new.failed.iter().filter(|check| lacks(old, check));
    let mut texts = failures(new, broken);
    let mended = old.failed.iter().filter(|check| lacks(new, check));
    let mended = words::list(mended.map(check_name), 3);
    if new.summary.status.ran() && !mended.is_empty() {
        texts.push(format!("no longer failing: {mended}"));
    }
    let [before, after] = [old, new].map(|reading| reading.summary.status.name());
    if before != after {
        texts.insert(0, format!("from {before} to {after}"));
        return Some(("status", texts.join("; ")));
    }
    (new.summary.status.ran() && !texts.is_empty()).then(|| ("checks", texts.join("; ")))
}

/// The first few of these checks with their values, or the note of a case that no check explains.
pub(crate) fn failures<'a>(
    reading: &Reading,
    checks: impl Iterator<Item = &'a CheckRow>,
) -> Vec<String> {
    let checks: Vec<&CheckRow> = checks.collect();
    let mut texts: Vec<String> = (checks.iter().take(3))
        .map(|check| words::check_failure(check))
        .collect();
    texts.extend((checks.len() > 3).then(|| counted(checks.len() - 3, "more check")));
    let (status, note) = (reading.summary.status, &reading.summary.note);
    let is_explained = status == Status::Ok || (status.ran() && !reading.failed.is_empty());
    if !is_explained && !note.is_empty() {
        texts.push(words::clip(note.trim_end_matches('.'), 200));
    }
    texts
}

/// What a run was made from.
pub(super) struct Sources {
    /// Of physlab: its version, commit, profile and compiler.
    build: String,
    scenarios: Vec<ScenarioCopy>,
}

impl Sources {
    pub fn of(info: &RunInfo) -> Self {
        let mut build = vec![
            info.version.as_str(),
            &info.commit,
            &info.profile,
            &info.compiler,
        ];
        build.retain(|part| !part.is_empty());
        Self {
            build: build.join(" "),
            scenarios: info.scenarios.clone(),
        }
    }

    /// What was edited since `old`, of all that bears on this scenario.
    pub fn edits_since(&self, old: &Self, scenario: &str) -> Vec<Told> {
        let mut edits = Vec::new();
        let [before, after] =
            [old, self].map(|run| run.scenarios.iter().find(|it| it.name == scenario));
        if let Some((before, after)) = before.zip(after).filter(|(a, b)| a.hash != b.hash) {
            edits.push(("scenario", edit(&before.text, &after.text)));
        }
        if old.build != self.build {
            edits.push(("build", format!("from {} to {}", old.build, self.build)));
        }
        edits
    }
}

/// Where two texts first differ, and how far the difference reaches.
fn edit(old: &str, new: &str) -> String {
    if old.is_empty() || new.is_empty() {
        return "edited, but a saved copy is gone".to_owned();
    }
    let [old, new] = [old, new].map(|text| text.trim_end().lines().collect::<Vec<_>>());
    let head = old.iter().zip(&new).take_while(|(a, b)| a == b).count();
    let (old, new) = (&old[head..], &new[head..]);
    let tails = old.iter().rev().zip(new.iter().rev());
    let tail = tails.take_while(|(a, b)| a == b).count();
    let (old, new) = (&old[..old.len() - tail], &new[..new.len() - tail]);
    let quote = |line: &str, same: usize| {
        let skipped = same.saturating_sub(LEAD_IN);
        let rest: String = line.trim().chars().skip(skipped).collect();
        let dots = if skipped > 0 { "…" } else { "" };
        format!("`{dots}{}`", words::clip(&rest, QUOTED))
    };
    let what = match (old.first(), new.first()) {
        (Some(old), Some(new)) => {
            let letters = old.trim().chars().zip(new.trim().chars());
            let same = letters.take_while(|(a, b)| a == b).count();
            format!("{} became {}", quote(old, same), quote(new, same))
        }
        (Some(old), None) => format!("{} was removed", quote(old, 0)),
        (None, Some(new)) => format!("{} was added", quote(new, 0)),
        (None, None) => return "edited".to_owned(),
    };
    match old.len().max(new.len()) {
        1 => format!("line {}: {what}", head + 1),
        lines => format!("line {}: {what}, and more within {lines} lines", head + 1),
    }
}

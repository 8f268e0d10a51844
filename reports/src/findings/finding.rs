//! One statement about a run.

use serde::Serialize;

use crate::run::Case;
use crate::words;

/// How a statement bears on the reader, gravest first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Tone {
    Bad,
    Caution,
    Good,
    #[default]
    Plain,
}

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Finding {
    pub tone: Tone,
    /// One sentence that can stand alone.
    pub headline: String,
    pub detail: String,
    /// The scenario in which to look for more.
    pub scenario: Option<String>,
}

impl Finding {
    pub fn new(tone: Tone, headline: impl Into<String>, detail: impl Into<String>) -> Self {
        let detail = detail.into().trim().to_owned();
        Self {
            tone,
            headline: headline.into(),
            detail,
            scenario: None,
        }
    }

    pub fn about(self, scenario: &str) -> Self {
        Self {
            scenario: Some(scenario.to_owned()),
            ..self
        }
    }
}

pub(super) fn ids(cases: &[&Case]) -> String {
    words::list(cases.iter().map(|case| case.id.as_str()), 2)
}

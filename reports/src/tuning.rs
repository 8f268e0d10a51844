//! The result of `physlab tune`, and the sentences that the terminal, the layout's file and the report share.

use serde::Serialize;

use crate::stats::Estimate;
use crate::table::Unit;
use crate::words;

/// How a search ended.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    /// In fresh samples, every built-in surely cost more than the challenger and its margin.
    Win,
    /// One of them did not.
    NoClearWin,
    /// The budget ended before a challenger could be confirmed.
    #[default]
    TooShort,
    /// The user stopped it before that.
    Interrupted,
}

impl Verdict {
    pub fn is_confirmed(self) -> bool {
        matches!(self, Self::Win | Self::NoClearWin)
    }
}

/// One layout in one stage of the search.
#[derive(Clone, Debug, Serialize)]
pub struct Entry {
    pub name: String,
    pub arrays: String,
    pub is_built_in: bool,
    pub samples: usize,
    /// The median cost of a step; over several scenarios, of their geometric mean.
    pub step: f64,
    /// Over the anchor in the race, and over the challenger in the confirmation.
    pub ratio: Estimate,
}

/// What one choice in the written layout is worth.
#[derive(Clone, Debug, Serialize)]
pub struct Worth {
    pub choice: String,
    pub instead: String,
    /// The cost with `instead`, over the written layout's.
    pub ratio: Estimate,
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct Tuning {
    /// Each with its parameters and axes, as in a case's id.
    pub scenarios: Vec<String>,
    #[serde(skip)]
    pub unit: Unit,
    /// Whether the costs are counts, which one sample gives.
    pub is_exact: bool,
    pub budget: f64,
    pub seconds: f64,
    pub verdict: Verdict,
    /// As a share of the challenger's cost.
    pub margin: f64,
    /// The names of layouts.
    pub written: String,
    pub best_built_in: String,
    pub challenger: Option<String>,
    pub anchor: String,
    /// The groups that no step reads.
    pub idle: Vec<String>,
    /// The best first.
    pub ranking: Vec<Entry>,
    pub confirmation: Vec<Entry>,
    /// In the confirmation, the best built-in's cost over the challenger's.
    pub by_scenario: Vec<Estimate>,
    pub choices: Vec<Worth>,
    pub notes: Vec<String>,
    /// Layouts that gave other bits than the rest.
    pub faults: Vec<String>,
}

/// `1.20× (1.15–1.26)`, or the ratio alone if it has no interval.
pub fn with_interval(ratio: Estimate) -> String {
    let value = words::times(ratio.value);
    match ratio.low < ratio.high && ratio.high.is_finite() {
        true => format!(
            "{value} ({}–{})",
            words::ratio(ratio.low),
            words::ratio(ratio.high)
        ),
        false => value,
    }
}

impl Tuning {
    /// The scenarios in a few words.
    pub fn subject(&self) -> String {
        words::list(self.scenarios.iter().map(|it| words::clip(it, 100)), 3)
    }

    pub fn headline(&self) -> String {
        let (written, best) = (&self.written, &self.best_built_in);
        match self.verdict {
            Verdict::Win => format!("{written} beats every built-in layout."),
            Verdict::NoClearWin => format!("Nothing clearly beats the built-in {best}."),
            Verdict::TooShort => format!(
                "The budget was too short to confirm anything: {best} is the best built-in so far."
            ),
            Verdict::Interrupted => {
                format!("Interrupted: {written} is the best so far, and is unconfirmed.")
            }
        }
    }

    pub fn detail(&self) -> String {
        let (written, best) = (&self.written, &self.best_built_in);
        let challenger = self.challenger.as_deref().unwrap_or_default();
        let margin = format!("{:.0}%", self.margin * 100.0);
        let of_best = self.confirmation.iter().find(|it| it.name == *best);
        let costs = of_best.map_or(String::new(), |it| with_interval(it.ratio));
        let mut text = match self.verdict {
            Verdict::Win => format!("The best of them, {best}, costs {costs} as much."),
            Verdict::NoClearWin => format!(
                "It costs {costs} as much as the best other candidate, {challenger}, and a win needs every built-in to be surely {margin} behind."
            ),
            Verdict::TooShort => "Give a larger --budget, or fewer --steps.".to_owned(),
            Verdict::Interrupted => {
                "It was not measured again, so it may only have been lucky.".to_owned()
            }
        };
        if self.challenger.as_ref() != Some(written) {
            text += &match written == best {
                true => format!(" The file declares {written}."),
                false => format!(
                    " No file can declare {best}, so this one has the best built-in that can be declared, {written}."
                ),
            };
        }
        text
    }
}

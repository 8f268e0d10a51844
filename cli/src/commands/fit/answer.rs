//! What `fit` found, in words and as JSON.

use physlab_reports::words::Quantity;
use serde_json::{Value, json};

use super::budget::Budget;
use super::search::{Bracket, Limit, Trial};
use crate::base::terminal::plain;
use crate::base::text::columns;
use crate::plan::Case;

pub struct Answer {
    pub name: String,
    pub budget: Budget,
    pub bracket: Bracket,
}

/// The case's id without the parameter that varies.
pub fn name(case: &Case, varied: &str) -> String {
    let parts = case
        .id
        .split('/')
        .filter(|part| part.split_once('=').is_none_or(|(name, _)| name != varied));
    parts.collect::<Vec<_>>().join("/")
}

fn limit_name(bracket: &Bracket) -> &'static str {
    match bracket.fails {
        Some((_, Limit::Time(_))) => "time",
        Some((_, Limit::Ram(_))) => "RAM",
        Some((_, Limit::Flash(_))) => "flash",
        Some((_, Limit::Capacity)) => "capacity",
        Some((_, Limit::Checks(_))) => "checks",
        Some((_, Limit::Scenario(_))) => "scenario",
        None => "--up-to",
    }
}

fn reason(limit: &Limit, budget: Budget) -> String {
    match limit {
        Limit::Time(worst) => format!(
            "its worst step takes {}",
            Quantity::Cost(budget.unit).show(*worst)
        ),
        Limit::Ram(why) | Limit::Flash(why) | Limit::Scenario(why) => why.clone(),
        Limit::Checks(check) => format!("its check on {check} fails"),
        Limit::Capacity => "the scenario's fixed capacity refuses bodies or contacts".to_owned(),
    }
}

/// How far down the values were seen to fit.
fn checked(values: &[u32]) -> String {
    match *values {
        [] => "-".to_owned(),
        [only] => format!("only {only}"),
        [high, .., low] if (high - low) as usize + 1 == values.len() => {
            format!("every value from {low} to {high}")
        }
        [high, .., low] => format!("{} values from {low} to {high}", values.len()),
    }
}

pub fn verdict(trial: &Trial, budget: Budget) -> String {
    match trial {
        Ok(worst) => format!("fits: {}", reason(&Limit::Time(*worst), budget)),
        Err(limit) => format!("does not fit: {}", reason(limit, budget)),
    }
}

pub fn table(answers: &[Answer], varied: &str) -> String {
    if answers.is_empty() {
        return String::new();
    }
    let mut rows = vec![
        ["case", varied, "worst step", "checked", "limit"]
            .map(plain)
            .to_vec(),
    ];
    for Answer {
        name,
        budget,
        bracket,
    } in answers
    {
        let beyond = bracket
            .fails
            .iter()
            .map(|(value, limit)| format!(" (at {value}, {})", reason(limit, *budget)));
        rows.push(vec![
            plain(name),
            match bracket.fits {
                Some((value, _)) if budget.is_optimistic => format!("at most {value}"),
                Some((value, _)) => value.to_string(),
                None => "none".to_owned(),
            },
            Quantity::Cost(budget.unit).show_or_dash(bracket.fits.map(|(_, worst)| worst)),
            checked(&bracket.checked),
            limit_name(bracket).to_owned() + &plain(&beyond.collect::<String>()),
        ]);
    }
    columns(&rows)
}

pub fn json(answers: &[Answer], varied: &str) -> Value {
    let cases = answers.iter().map(
        |Answer {
             name,
             budget,
             bracket,
         }| {
            json!({
                "case": name,
                "unit": budget.unit.name(),
                "budget": budget.amount,
                "value": bracket.fits.map(|(value, _)| value),
                "upper_bound": budget.is_optimistic,
                "checked_from": bracket.checked.last(),
                "checked_values": bracket.checked.len(),
                "step_max": bracket.fits.map(|(_, worst)| worst),
                "limit": limit_name(bracket).trim_start_matches('-').to_lowercase(),
                "first_too_large": bracket.fails.as_ref().map(|(value, _)| value),
                "reason": bracket.fails.as_ref().map(|(_, limit)| reason(limit, *budget)),
            })
        },
    );
    json!({ "vary": varied, "cases": cases.collect::<Vec<_>>() })
}

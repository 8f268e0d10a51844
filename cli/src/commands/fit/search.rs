//! Finds the largest whole number that fits, by doubling and then halving the gap. Since a smaller
//! value can cost more, it then checks the values below.

use std::collections::BTreeMap;

/// What stands in the way of a value.
#[derive(Clone, Debug, PartialEq)]
pub enum Limit {
    /// The worst step costs this much.
    Time(f64),
    /// What it needs, and what there is.
    Ram(String),
    Flash(String),
    /// The scenario's fixed capacity refuses bodies or contacts.
    Capacity,
    /// This check of the scenario fails.
    Checks(String),
    /// The scenario does not accept the value.
    Scenario(String),
}

/// The worst step of a value that fits, or why the value does not.
pub type Trial = Result<f64, Limit>;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Bracket {
    /// The answer, with its worst step.
    pub fits: Option<(u32, f64)>,
    /// The smallest larger value seen not to fit. `None` if the search reached its ceiling.
    pub fails: Option<(u32, Limit)>,
    /// The values that were seen to fit on the way down from the answer, which is the first.
    pub checked: Vec<u32>,
}

/// How closely to look.
#[derive(Clone, Copy, Debug)]
pub struct Precision {
    /// Values closer than this share of their size count as neighbours.
    pub tolerance: f64,
    /// How many neighbours below the answer must fit too.
    pub values_below: u32,
}

/// Searches from 1 to `ceiling`, starting at `start`. No value is attempted twice.
pub fn search<E>(
    start: u32,
    ceiling: u32,
    precision: Precision,
    mut attempt: impl FnMut(u32) -> Result<Trial, E>,
) -> Result<Bracket, E> {
    let mut trials = BTreeMap::<u32, Trial>::new();
    let mut attempt = |value| {
        if let Some(trial) = trials.get(&value) {
            return Ok(trial.clone());
        }
        let trial = attempt(value)?;
        trials.insert(value, trial.clone());
        Ok(trial)
    };
    let edge = bisect(start, ceiling, precision.tolerance, &mut attempt)?;
    check_below(edge, precision, attempt)
}

/// Walks down from the answer, and starts anew below each value that does not fit.
fn check_below<E>(
    mut bracket: Bracket,
    precision: Precision,
    mut attempt: impl FnMut(u32) -> Result<Trial, E>,
) -> Result<Bracket, E> {
    let Some((mut value, _)) = bracket.fits else {
        return Ok(bracket);
    };
    bracket.checked = vec![value];
    let stride = ((precision.tolerance * f64::from(value)) as u32).max(1);
    // Checks that fail for all small values only say that the scene is not meant to be so small.
    let mut failed_check = None;
    let mut remaining = precision.values_below;
    while remaining > 0 && value > stride {
        value -= stride;
        match attempt(value)? {
            Ok(_) if bracket.fits.is_some() && failed_check.is_none() => {
                bracket.checked.push(value);
                remaining -= 1;
            }
            Ok(worst) => {
                bracket = Bracket {
                    fits: Some((value, worst)),
                    fails: failed_check.take().or(bracket.fails),
                    checked: vec![value],
                };
                remaining = precision.values_below;
            }
            Err(Limit::Scenario(_)) => {
                remaining -= u32::from(failed_check.is_none() && bracket.fits.is_some())
            }
            Err(limit @ Limit::Checks(_)) => failed_check = Some((value, limit)),
            Err(limit) => {
                failed_check = None;
                bracket = Bracket {
                    fails: Some((value, limit)),
                    ..Bracket::default()
                };
            }
        }
    }
    Ok(bracket)
}

/// Narrows the gap between a value that fits and one that does not, to 1 or to `tolerance` of them.
fn bisect<E>(
    start: u32,
    ceiling: u32,
    tolerance: f64,
    mut attempt: impl FnMut(u32) -> Result<Trial, E>,
) -> Result<Bracket, E> {
    let mut bracket = Bracket::default();
    let (mut low, mut value) = (0, start.clamp(1, ceiling));
    loop {
        match attempt(value)? {
            Ok(worst) => (low, bracket.fits) = (value, Some((value, worst))),
            // On the way down, a value that the scenario refuses is too small and not too large.
            Err(Limit::Scenario(_)) if bracket.fits.is_none() && bracket.fails.is_some() => {
                low = value
            }
            Err(limit) => bracket.fails = Some((value, limit)),
        }
        value = match bracket.fails {
            None if low < ceiling => low.saturating_mul(2).min(ceiling),
            Some((high, _)) if f64::from(high - low) > (tolerance * f64::from(low)).max(1.0) => {
                low.midpoint(high)
            }
            _ => return Ok(bracket),
        };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn run(
        start: u32,
        ceiling: u32,
        tolerance: f64,
        model: impl Fn(u32) -> Trial,
    ) -> (Bracket, usize) {
        let precision = Precision {
            tolerance,
            values_below: 8,
        };
        let mut tried = Vec::new();
        let bracket = search(start, ceiling, precision, |value| {
            assert!(
                (1..=ceiling).contains(&value) && !tried.contains(&value),
                "{value} after {tried:?}"
            );
            tried.push(value);
            Ok::<_, ()>(model(value))
        });
        (bracket.unwrap(), tried.len())
    }

    fn up_to(most: u32) -> impl Fn(u32) -> Trial {
        move |value| {
            if value <= most {
                Ok(value.into())
            } else {
                Err(Limit::Time(value.into()))
            }
        }
    }

    #[test]
    fn the_exact_edge_is_found_from_any_start() {
        for start in [0, 1, 30, 5000] {
            for most in (0..70).chain([999_999]) {
                let (bracket, trials) = run(start, u32::MAX, 0.0, up_to(most));
                assert_eq!(bracket.fits, (most > 0).then_some((most, most.into())));
                assert_eq!(
                    bracket.fails,
                    Some((most + 1, Limit::Time((most + 1).into())))
                );
                assert!(trials <= 41 + 8);
            }
        }
    }

    #[test]
    fn the_limit_named_is_the_one_next_to_the_answer() {
        let (bracket, _) = run(30, 1000, 0.0, |value| {
            if value > 50 {
                Err(Limit::Ram(String::new()))
            } else {
                up_to(40)(value)
            }
        });
        assert_eq!(bracket.fails, Some((41, Limit::Time(41.0))));
    }

    #[test]
    fn a_search_that_meets_no_limit_ends_at_its_ceiling() {
        assert_eq!(
            run(30, 100, 0.0, up_to(100)).0,
            Bracket {
                fits: Some((100, 100.0)),
                fails: None,
                checked: (92..=100).rev().collect(),
            }
        );
    }

    #[test]
    fn values_too_small_for_the_scenario_do_not_hide_the_answer() {
        let model = |value| {
            if value < 20 {
                Err(Limit::Scenario(String::new()))
            } else {
                up_to(21)(value)
            }
        };
        assert_eq!(run(30, 100, 0.0, model).0.fits, Some((21, 21.0)));
    }

    #[test]
    fn a_costly_value_below_the_edge_lowers_the_answer() {
        let model = |value| match value {
            25 | 31 | 32 => Err(Limit::Time(99.0)),
            _ => up_to(33)(value),
        };
        let (bracket, _) = run(33, 100, 0.0, model);
        assert_eq!(bracket.fits, Some((24, 24.0)));
        assert_eq!(bracket.fails, Some((25, Limit::Time(99.0))));
        assert_eq!(bracket.checked, (16..=24).rev().collect::<Vec<_>>());
    }

    #[test]
    fn failed_checks_lower_the_answer_unless_they_fail_for_all_small_values() {
        let answer = |failing: &[u32]| {
            let model = |value| match failing.contains(&value) {
                true => Err(Limit::Checks(String::new())),
                false => up_to(6)(value),
            };
            run(6, 100, 0.0, model).0.checked
        };
        assert_eq!(answer(&[4]), [3, 2, 1]);
        assert_eq!(answer(&[1, 2]), [6, 5, 4, 3]);
        assert_eq!(answer(&[1, 2, 3, 4, 5, 6]), [0u32; 0]);
    }

    #[test]
    fn a_tolerance_saves_trials() {
        let (bracket, trials) = run(1 << 19, u32::MAX, 0.01, up_to(999_999));
        assert!((990_000..1_000_000).contains(&bracket.fits.unwrap().0) && trials < 10 + 8);
    }
}

//! Finds the largest whole number that fits, by doubling and then halving the gap.

/// What stands in the way of a value.
#[derive(Clone, Debug, PartialEq)]
pub enum Limit {
    /// The worst step costs this much.
    Time(f64),
    /// What it needs, and what there is.
    Ram(String),
    /// The scenario's fixed capacity refuses bodies or contacts.
    Capacity,
    /// The scenario does not accept the value.
    Scenario(String),
}

/// The worst step of a value that fits, or why the value does not.
pub type Trial = Result<f64, Limit>;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Bracket {
    /// The largest value seen to fit, with its worst step.
    pub fits: Option<(u32, f64)>,
    /// The smallest larger value seen not to. `None` if the search reached its ceiling.
    pub fails: Option<(u32, Limit)>,
}

/// Searches from 1 to `ceiling`, starting at `start`, until the gap is 1 or at most `tolerance` of
/// the answer. It takes for granted that a larger value never costs less.
pub fn search<E>(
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
        let mut tried = Vec::new();
        let bracket = search(start, ceiling, tolerance, |value| {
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
                assert!(trials <= 41);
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
                fails: None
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
    fn a_tolerance_saves_trials() {
        let (bracket, trials) = run(1 << 19, u32::MAX, 0.01, up_to(999_999));
        assert!((990_000..1_000_000).contains(&bracket.fits.unwrap().0) && trials < 10);
    }
}

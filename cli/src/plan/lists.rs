//! Lists of numbers, with their ranges: the values of `--set` and `--seed`.

use physlab_reports::words::count;

pub(super) const MAX_CASES: u64 = 100_000;

/// What one word of `--layout` or `--simd` stands for: `all` is several values.
#[derive(Clone, Debug)]
pub struct Expanded<T>(pub Vec<T>);

/// A parser for a whole number within bounds.
pub fn between<T: TryFrom<u64>>(
    least: u64,
    most: u64,
) -> impl Fn(&str) -> Result<T, String> + Clone {
    move |text| {
        (text.trim().replace('_', "").parse().ok())
            .filter(|number| (least..=most).contains(number))
            .and_then(|number| T::try_from(number).ok())
            .ok_or_else(|| format!("expected a whole number from {least} to {most}"))
    }
}

/// One `--set NAME=V1,V2`.
#[derive(Clone, Debug, PartialEq)]
pub struct Assignment {
    pub name: String,
    pub values: Vec<f64>,
}

pub fn assignment(text: &str) -> Result<Assignment, String> {
    let (name, list) = text
        .split_once('=')
        .filter(|(name, _)| !name.trim().is_empty())
        .ok_or("expected NAME=VALUE, NAME=V1,V2 or a range, as in `count=100,1000` or `count=10..50+10`")?;
    let mut values = Vec::new();
    for item in list.split(',') {
        match item.split_once("..") {
            Some((first, rest)) => values.extend(range(first, rest)?.take(MAX_CASES as usize + 1)),
            None => values.push(number(item)?),
        }
        if values.len() as u64 > MAX_CASES {
            return Err(too_many());
        }
    }
    Ok(Assignment {
        name: name.trim().to_owned(),
        values,
    })
}

/// One item of `--seed`: a seed, or a range of them.
pub fn seeds(text: &str) -> Result<Expanded<u64>, String> {
    let (first, last) = text.split_once("..").unwrap_or((text, text));
    let seed = between::<u64>(0, u64::MAX);
    let (first, last) = (seed(first)?, seed(last)?);
    match last.checked_sub(first) {
        None => Err(BACKWARDS.to_owned()),
        Some(MAX_CASES..) => Err(too_many()),
        Some(_) => Ok(Expanded((first..=last).collect())),
    }
}

const BACKWARDS: &str = "a range starts at its smaller end";

fn too_many() -> String {
    format!(
        "that is more than the {} cases that a sweep may have",
        count(MAX_CASES)
    )
}

fn number(text: &str) -> Result<f64, String> {
    let text = text.trim();
    let digits = text.strip_prefix('-').unwrap_or(text).as_bytes();
    if matches!(digits, [b'0', b'0'..=b'9', ..]) {
        // `1,000` would otherwise run as the two values 1 and 0.
        return Err(format!(
            "`{text}` has a leading zero: a comma separates values, so write 1000 and 0.05"
        ));
    }
    let value = text.replace('_', "").parse::<f64>().ok();
    // Adding zero makes -0 the same value, and so the same case, as 0.
    (value
        .filter(|value| value.is_finite())
        .map(|value| value + 0.0))
    .ok_or_else(|| format!("`{text}` is not a finite number"))
}

/// The values from `first` up to the number that `rest` starts with, by its `+STEP` or `*FACTOR`.
fn range(first: &str, rest: &str) -> Result<impl Iterator<Item = f64>, String> {
    if rest.starts_with(['.', '=']) {
        return Err(
            "write a range as `1..5`, which includes both ends, and a fraction as `0.5`".to_owned(),
        );
    }
    // The sign of an exponent, as in `1e+3`, starts no step.
    let mut marks = rest.match_indices(['+', '*']);
    let (last, mark, by) = match marks.find(|(at, _)| !rest[..*at].ends_with(['e', 'E'])) {
        Some((at, mark)) => (&rest[..at], mark, &rest[at + 1..]),
        None => (rest, "+", "1"),
    };
    let (first, last, by, is_factor) = (number(first)?, number(last)?, number(by)?, mark == "*");
    if last < first {
        return Err(BACKWARDS.to_owned());
    } else if is_factor && (first <= 0.0 || by <= 1.0) {
        return Err("a range by a factor starts above 0, and its factor is above 1".to_owned());
    } else if by <= 0.0 {
        return Err("the step of a range is above 0".to_owned());
    }
    // Rounding takes off what binary fractions add, so that 0.1 + 0.2 is 0.3, in ids and at the end.
    let places = decimal_places(first).max(decimal_places(by));
    let values = (0..).map(move |index| {
        let text = match is_factor {
            true => format!("{:.13e}", first * by.powf(index.into())),
            false => format!("{:.places$}", first + by * f64::from(index)),
        };
        text.parse::<f64>().expect("it was a number") + 0.0
    });
    Ok(values.take_while(move |value| *value <= last))
}

fn decimal_places(value: f64) -> usize {
    let text = value.to_string();
    text.split_once('.')
        .map_or(0, |(_, fraction)| fraction.len())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ranges_include_both_ends_and_give_the_numbers_that_a_person_would_write() {
        for (range, list) in [
            ("10..50+10", "10,20,30,40,50"),
            ("10..10000*10", "10,100,1000,10000"),
            ("-1..2", "-1,0,1,2"),
            ("7, 1 .. 10 + 4, 3..3", "7,1,5,9,3"),
            ("-0.3..0.3+0.1", "-0.3,-0.2,-0.1,0,0.1,0.2,0.3"),
            ("0.001..1*10", "0.001,0.01,0.1,1"),
            ("1..1.21*1.1", "1,1.1,1.21"),
            ("1e+2..3e+2+1e+2", "100,200,300"),
        ] {
            let [range, list] = [range, list].map(|text| assignment(&format!("n={text}")).unwrap());
            assert_eq!(range, list);
        }
        assert_eq!(seeds("3..5").unwrap().0, [3, 4, 5]);
    }

    #[test]
    fn a_range_that_is_empty_endless_or_huge_is_refused() {
        for (range, cause) in [
            ("5..1", "smaller end"),
            ("1..5+0", "above 0"),
            ("0..5*2", "starts above 0"),
            ("1..5*1", "above 1"),
            ("1..", "not a finite number"),
            ("1...5", "both ends"),
            ("1..1e15", "100,000"),
            ("1e20..2e20", "100,000"),
        ] {
            let error = assignment(&format!("n={range}")).unwrap_err();
            assert!(error.contains(cause), "{range}: {error}");
        }
        assert!(seeds("0..18446744073709551615").is_err() && seeds("-1").is_err());
    }
}

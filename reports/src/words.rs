//! Numbers, units and lists as a reader sees them.
//!
//! Shared with the command line, so that a figure reads alike in both.

use crate::run::CheckRow;
use crate::table::Unit;

/// Stands for a figure that is not there.
pub const NOTHING: &str = "–";

/// What a number measures, which decides its unit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quantity {
    Cost(Unit),
    Length,
    Energy,
    Bytes,
    BytesPerSecond,
    Percent,
    Number,
    /// A number that is always whole.
    Count,
}

impl Quantity {
    /// Its units with their sizes, smallest first.
    fn units(self) -> Vec<(f64, &'static str)> {
        const KIB: f64 = 1024.0;
        let units: &[(f64, &str)] = match self {
            Self::Cost(Unit::Ns) => &[(1.0, "ns"), (1e3, "µs"), (1e6, "ms"), (1e9, "s")],
            Self::Cost(unit) => &[(1.0, unit.name())],
            Self::Length => &[(1e-6, "µm"), (1e-3, "mm"), (1.0, "m"), (1e3, "km")],
            Self::Energy => &[
                (1e-6, "µJ"),
                (1e-3, "mJ"),
                (1.0, "J"),
                (1e3, "kJ"),
                (1e6, "MJ"),
            ],
            Self::Bytes => &[
                (1.0, "B"),
                (KIB, "KiB"),
                (KIB * KIB, "MiB"),
                (KIB * KIB * KIB, "GiB"),
            ],
            Self::BytesPerSecond => &[(1e9, "GB/s")],
            Self::Percent => &[(1.0, "%")],
            Self::Number | Self::Count => &[(1.0, "")],
        };
        units.to_vec()
    }

    /// The size and name of the largest unit of which `value` is at least one.
    pub fn unit_for(self, value: f64) -> (f64, &'static str) {
        let units = self.units();
        // Zero is written in the plain unit.
        let value = if value == 0.0 { 1.0 } else { value };
        // Just under a unit, rounding would otherwise write "1,000 µs".
        let fitting = units.iter().rfind(|(size, _)| value.abs() >= size * 0.9995);
        *fitting.unwrap_or(&units[0])
    }

    /// Three significant digits and a unit, as in `12.4 µs`.
    pub fn show(self, value: f64) -> String {
        let whole = matches!(
            self,
            Self::Bytes | Self::Cost(Unit::Cycles | Unit::Instructions)
        );
        self.write(value, |number| {
            if whole && number.fract() == 0.0 {
                exact(number)
            } else {
                figure(number)
            }
        })
    }

    /// As [`show`](Self::show), without trailing zeros.
    pub(crate) fn show_short(self, value: f64) -> String {
        self.write(value, short)
    }

    pub fn show_or_dash(self, value: Option<f64>) -> String {
        value.map_or_else(|| NOTHING.to_owned(), |value| self.show(value))
    }

    /// Both ends in the unit of the upper one, as in `12.1 – 12.9 µs`.
    pub(crate) fn show_range(self, low: f64, high: f64) -> String {
        format!(
            "{} – {}",
            figure(low / self.unit_for(high).0),
            self.show(high)
        )
    }

    fn write(self, value: f64, digits: impl Fn(f64) -> String) -> String {
        match self.unit_for(value) {
            _ if !value.is_finite() => figure(value),
            (size, unit @ ("" | "%")) => format!("{}{unit}", digits(value / size)),
            (size, unit) => format!("{} {unit}", digits(value / size)),
        }
    }
}

/// Whether a [`Quantity`] writes this word after a number.
pub(crate) fn is_unit(word: &str) -> bool {
    use Quantity::{Bytes, BytesPerSecond, Cost, Energy, Length};
    let units = [Cost(Unit::Ns), Length, Energy, Bytes, BytesPerSecond].map(Quantity::units);
    units.iter().flatten().any(|(_, name)| *name == word)
}

/// Three significant digits, or every digit before the point if there are more.
pub fn figure(value: f64) -> String {
    let size = value.abs();
    let digits = match size {
        _ if value.is_nan() => return "NaN".to_owned(),
        f64::INFINITY => "∞".to_owned(),
        0.0 => "0".to_owned(),
        99.95..1e12 => count(size.round() as u64),
        1e-4..99.95 => format!(
            "{size:.*}",
            (2.0 - (size * 1.0005).log10().floor()) as usize
        ),
        _ => format!("{size:.2e}"),
    };
    signed(value, digits)
}

fn signed(value: f64, digits: String) -> String {
    let sign = if value < 0.0 { "−" } else { "" };
    format!("{sign}{digits}")
}

/// As few letters as a tick can have: `0.5`, `200`, `10k`, `1.5M`.
pub fn short(value: f64) -> String {
    let (size, suffix) = match value.abs() {
        1e9..1e12 => (1e9, "G"),
        1e6..1e9 => (1e6, "M"),
        1e3..1e6 => (1e3, "k"),
        _ => (1.0, ""),
    };
    let text = figure(value / size);
    let (digits, exponent) = text.split_at(text.find('e').unwrap_or(text.len()));
    let digits = if digits.contains('.') {
        digits.trim_end_matches('0').trim_end_matches('.')
    } else {
        digits
    };
    format!("{digits}{exponent}{suffix}")
}

/// Every digit that the value has. Most values here began as `f32`, whose widening adds noise.
pub fn exact(value: f64) -> String {
    let size = value.abs();
    let digits = match size {
        _ if !value.is_finite() => return figure(value),
        0.0..1e15 if size.fract() == 0.0 => count(size as u64),
        1e-6..1e15 if f64::from(size as f32) == size => (size as f32).to_string(),
        1e-6..1e15 => size.to_string(),
        _ if f64::from(size as f32) == size => format!("{:e}", size as f32),
        _ => format!("{size:e}"),
    };
    signed(value, digits)
}

/// With commas between the thousands.
pub fn count(number: u64) -> String {
    match number {
        ..1000 => number.to_string(),
        _ => format!("{},{:03}", count(number / 1000), number % 1000),
    }
}

/// `1 case`, `2 cases`, `2 bodies`.
pub fn counted(number: usize, noun: &str) -> String {
    let number_text = count(number as u64);
    match noun.strip_suffix('y') {
        _ if number == 1 => format!("1 {noun}"),
        Some(stem) => format!("{number_text} {stem}ies"),
        None => format!("{number_text} {noun}s"),
    }
}

/// A ratio, as in `2.50×`.
pub fn times(value: f64) -> String {
    format!("{}×", ratio(value))
}

/// A ratio, with a further digit where it would otherwise read as 1.
pub fn ratio(value: f64) -> String {
    if value > 1.0 && value < 1.005 {
        format!("{value:.3}")
    } else {
        figure(value)
    }
}

/// A share of 1, as in `44%`.
pub(crate) fn percent(share: f64) -> String {
    format!("{:.0}%", share * 100.0)
}

/// A ratio as a change, as in `+12.0%`.
pub fn change(ratio: f64) -> String {
    match (ratio - 1.0) * 100.0 {
        percent if !percent.is_finite() => figure(percent),
        -0.05..0.05 => "0.0%".to_owned(),
        percent => format!("{percent:+.1}%").replace('-', "−"),
    }
}

/// `a`, `a and b`, `a, b and c`; past `most` items, the rest are only counted.
pub fn list(items: impl IntoIterator<Item = impl Into<String>>, most: usize) -> String {
    let mut items: Vec<String> = items.into_iter().map(Into::into).collect();
    if items.len() > most + 1 {
        let rest = items.split_off(most).len();
        items.push(format!("{} more", count(rest as u64)));
    }
    match items.split_last() {
        Some((last, others)) if !others.is_empty() => format!("{} and {last}", others.join(", ")),
        _ => items.concat(),
    }
}

/// Whether a character would break a line, reorder its neighbours or be refused in XML.
pub(crate) fn is_hidden(letter: char) -> bool {
    letter.is_control()
        || matches!(letter, '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}' | '\u{FFFE}' | '\u{FFFF}')
}

/// `text` on one line, with a mark for each other hidden character.
pub(crate) fn printable(text: &str) -> String {
    let line = text.replace(['\n', '\r', '\t', '\u{2028}', '\u{2029}'], " ");
    line.replace(is_hidden, "\u{FFFD}")
}

/// `text` as HTML or XML, for an element's content or a quoted attribute.
pub(crate) fn escape_markup(text: &str) -> String {
    let text = printable(text).replace('&', "&amp;");
    text.replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace('"', "&quot;")
}

/// At most `letters` of `text`, with an ellipsis if that is not all.
pub(crate) fn clip(text: &str, letters: usize) -> String {
    match text.chars().nth(letters) {
        None => text.to_owned(),
        Some(_) => text.chars().take(letters - 1).chain(['…']).collect(),
    }
}

/// `Drift of stack`
pub fn check_name(check: &CheckRow) -> String {
    if check.of.is_empty() {
        check.measure.clone()
    } else {
        format!("{} of {}", check.measure, check.of)
    }
}

/// `at most 0.035`
pub fn check_bounds(check: &CheckRow) -> String {
    match (check.min.map(exact), check.max.map(exact)) {
        (Some(min), Some(max)) if min == max => format!("exactly {min}"),
        (Some(min), Some(max)) => format!("from {min} to {max}"),
        (Some(min), None) => format!("at least {min}"),
        (None, Some(max)) => format!("at most {max}"),
        (None, None) => "a number".to_owned(),
    }
}

/// The check's value, with as many digits as it takes to tell it from a bound.
pub fn check_value(check: &CheckRow) -> String {
    let Some(value) = check.value else {
        return "no value".to_owned();
    };
    let rounded = figure(value);
    let like_a_bound = [check.min, check.max]
        .into_iter()
        .flatten()
        .any(|bound| figure(bound) == rounded);
    if like_a_bound || value.fract() == 0.0 {
        exact(value)
    } else {
        rounded
    }
}

/// `at step 3, in balls[1]`, if the check first failed before it had its worst value.
pub fn first_failure(check: &CheckRow) -> Option<String> {
    let step = count(
        check
            .first_failed
            .filter(|step| Some(*step) != check.step)?,
    );
    Some(match &check.first_member {
        member if member.is_empty() || *member == check.member => format!("at step {step}"),
        member => format!("at step {step}, in {member}"),
    })
}

/// `Drift of stack failed: it is 0.5 for stack[3], and must be at most 0.035`
pub fn check_failure(check: &CheckRow) -> String {
    let (name, bounds) = (check_name(check), check_bounds(check));
    let mut value = check_value(check);
    if !check.member.is_empty() {
        value += &format!(" for {}", check.member);
    }
    format!("{name} failed: it is {value}, and must be {bounds}")
}

/// Seconds since 1970 as `2026-03-01 14:05 UTC`.
pub(crate) fn date(seconds: u64) -> String {
    let date = (seconds.try_into().ok()).and_then(chrono::DateTime::from_timestamp_secs);
    date.map_or(NOTHING.to_owned(), |date| {
        date.format("%Y-%m-%d %H:%M UTC").to_string()
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn figures_have_three_digits_and_the_unit_that_suits() {
        let time = Quantity::Cost(Unit::Ns);
        assert_eq!(time.show(12_440.0), "12.4 µs");
        assert_eq!(time.show(999_900.0), "1.00 ms");
        assert_eq!(time.show(0.4249), "0.425 ns");
        assert_eq!(time.show(f64::NAN), "NaN");
        assert_eq!(
            Quantity::Cost(Unit::Instructions).show(1_234_567.4),
            "1,234,567 instructions"
        );
        assert_eq!(Quantity::Bytes.show(32_768.0), "32 KiB");
        assert_eq!(Quantity::Length.show(-0.035), "−35.0 mm");
    }

    #[test]
    fn a_bound_is_written_as_it_was_typed() {
        assert_eq!(exact(f64::from(0.035f32)), "0.035");
        assert_eq!(exact(-50.01), "−50.01");
        assert_eq!(exact(5_000_000.0), "5,000,000");
    }

    #[test]
    fn dates_know_leap_years() {
        assert_eq!(date(0), "1970-01-01 00:00 UTC");
        assert_eq!(date(951_782_400 + 3_660), "2000-02-29 01:01 UTC");
        assert_eq!(date(4_107_542_400), "2100-03-01 00:00 UTC");
    }
}

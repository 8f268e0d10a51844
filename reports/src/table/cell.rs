//! How each type of value is spelt in a cell.

use strum::VariantArray;

use super::number::{self, Decimal};
use super::{Hash, Status, Unit};

pub(crate) trait Cell: Sized {
    const NUMERIC: bool = false;

    fn write(&self) -> String;

    /// The error says what is wrong with the text.
    fn read(text: &str, decimal: Decimal) -> Result<Self, String>;
}

/// Whether a spreadsheet could take the text for a formula, or it starts with the guard against that.
fn needs_guard(text: &str) -> bool {
    text.starts_with(['\t', '\r', '\n'])
        || text.trim_start().starts_with(['=', '+', '-', '@', '\''])
}

/// Changes each part of `text` that follows a place where a spreadsheet may start a cell.
///
/// Quoting the text would not do: to one that splits on semicolons or tabs, a quote after a comma
/// is in the middle of a cell, and means nothing.
fn map_later_parts(text: &str, change: fn(&str) -> String) -> String {
    let mut parts = text.split_inclusive([';', '\t', '\r', '\n']);
    let first = parts.next().unwrap_or_default().to_owned();
    parts.fold(first, |text, part| text + &change(part))
}

fn part_needs_guard(part: &str) -> bool {
    part.trim_start()
        .starts_with(['=', '+', '-', '@', '\'', '"'])
}

fn guard(text: &str, needs: fn(&str) -> bool) -> String {
    if needs(text) {
        format!("'{text}")
    } else {
        text.to_owned()
    }
}

fn unguard(text: &str, needs: fn(&str) -> bool) -> String {
    let guarded = text.strip_prefix('\'').filter(|rest| needs(rest));
    guarded.unwrap_or(text).to_owned()
}

impl Cell for String {
    fn write(&self) -> String {
        map_later_parts(&guard(self, needs_guard), |part| {
            guard(part, part_needs_guard)
        })
    }

    fn read(text: &str, _: Decimal) -> Result<Self, String> {
        let text = map_later_parts(text, |part| unguard(part, part_needs_guard));
        Ok(unguard(&text, needs_guard))
    }
}

/// Refuses a cost that reads as NaN or infinity, of which no statistic means anything.
pub(super) fn check_cost(text: &str, decimal: Decimal) -> Result<(), String> {
    match Option::<f64>::read(text, decimal)? {
        Some(cost) if !cost.is_finite() => Err(expected("a finite cost", text)),
        _ => Ok(()),
    }
}

impl<T: Cell> Cell for Option<T> {
    const NUMERIC: bool = T::NUMERIC;

    fn write(&self) -> String {
        self.as_ref().map(T::write).unwrap_or_default()
    }

    fn read(text: &str, decimal: Decimal) -> Result<Self, String> {
        if text.trim().is_empty() {
            Ok(None)
        } else {
            T::read(text, decimal).map(Some)
        }
    }
}

macro_rules! float_cell {
    ($float:ty) => {
        impl Cell for $float {
            const NUMERIC: bool = true;

            fn write(&self) -> String {
                if *self == Self::NEG_INFINITY {
                    // To a spreadsheet, a bare `-inf` is a formula.
                    return "'-inf".to_owned();
                }
                // `Debug` gives the fewest digits that read back to the same bits.
                let text = format!("{self:?}");
                text.strip_suffix(".0").unwrap_or(&text).to_owned()
            }

            fn read(text: &str, decimal: Decimal) -> Result<Self, String> {
                let plain = number::plain(text, decimal)?;
                plain.parse().map_err(|_| expected("a number", text))
            }
        }
    };
}
float_cell!(f32);
float_cell!(f64);

impl Cell for u64 {
    const NUMERIC: bool = true;

    fn write(&self) -> String {
        self.to_string()
    }

    fn read(text: &str, decimal: Decimal) -> Result<Self, String> {
        const EXACT: f64 = (1_u64 << 53) as f64;
        let plain = number::plain(text, decimal)?;
        let formatted = || {
            let value: f64 = plain.parse().ok()?;
            (value.fract() == 0.0 && (0.0..EXACT).contains(&value)).then_some(value as u64)
        };
        let value = plain.parse().ok().or_else(formatted);
        value.ok_or_else(|| expected("a whole number", text))
    }
}

impl Cell for bool {
    fn write(&self) -> String {
        self.to_string()
    }

    fn read(text: &str, _: Decimal) -> Result<Self, String> {
        // Spreadsheets translate these two words.
        match text.trim().to_lowercase().as_str() {
            "true" | "1" | "yes" | "wahr" | "vrai" | "verdadero" | "verdadeiro" | "vero"
            | "waar" => Ok(true),
            "false" | "0" | "no" | "falsch" | "faux" | "falso" | "onwaar" => Ok(false),
            _ => Err(expected("`true` or `false`", text)),
        }
    }
}

impl Cell for Hash {
    fn write(&self) -> String {
        self.to_string()
    }

    fn read(text: &str, _: Decimal) -> Result<Self, String> {
        Self::parse(text.trim()).ok_or_else(|| expected("`h` and 16 hex digits", text))
    }
}

macro_rules! word_cell {
    ($word:ty) => {
        impl Cell for $word {
            fn write(&self) -> String {
                self.name().to_owned()
            }

            fn read(text: &str, _: Decimal) -> Result<Self, String> {
                let mut words = Self::VARIANTS.iter().copied();
                let found = words.find(|word| word.name().eq_ignore_ascii_case(text.trim()));
                found.ok_or_else(|| {
                    let names = Vec::from_iter(Self::VARIANTS.iter().map(|word| word.name()));
                    expected(&format!("one of {}", names.join(", ")), text)
                })
            }
        }
    };
}
word_cell!(Status);
word_cell!(Unit);

fn expected(what: &str, text: &str) -> String {
    if text.trim().is_empty() {
        format!("expected {what}, found an empty cell")
    } else {
        format!("expected {what}, found `{}`", text.escape_debug())
    }
}

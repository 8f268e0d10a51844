//! Axes: their ranges, ticks and units.

use std::iter::zip;
use std::ops::Range;

use plotters::coord::ranged1d::{KeyPointHint, NoDefaultFormatting, Ranged, ValueFormatter};

use super::text::widest;
use crate::table::Unit;
use crate::words::{self, Quantity};

const MOST_TICKS: usize = 7;
/// The least width of a level axis, and the most letters of a name under it.
const ROOM: i32 = 720;
const NAME_LETTERS: usize = 12;

/// What an axis shows.
#[derive(Clone, Debug)]
pub(crate) struct Measure {
    pub name: String,
    pub quantity: Quantity,
    /// Whether values that are all positive and far apart get a logarithmic axis.
    pub may_be_log: bool,
    /// What the values 1, 2, … are called, if they only number things.
    pub names: Vec<String>,
}

impl Measure {
    pub fn linear(name: impl Into<String>, quantity: Quantity) -> Self {
        Self {
            name: name.into(),
            quantity,
            may_be_log: false,
            names: Vec::new(),
        }
    }

    pub fn named<'a>(name: &str, names: impl Iterator<Item = &'a str>) -> Self {
        Self {
            names: names.map(str::to_owned).collect(),
            ..Self::linear(name, Quantity::Count)
        }
    }

    /// The names, cut to fit an axis. A start that they all share goes first, since it tells none apart.
    pub fn short_names(&self) -> Vec<String> {
        // Of a path, the end tells most.
        let end = |name: &String| {
            let end = name.rsplit(['/', '\\']).find(|part| !part.is_empty());
            words::printable(end.unwrap_or(name)).chars().collect()
        };
        let names: Vec<Vec<char>> = self.names.iter().map(end).collect();
        let unlike = names.windows(2).filter(|pair| pair[0] != pair[1]);
        let shared = unlike
            .map(|pair| zip(&pair[0], &pair[1]).take_while(|(a, b)| a == b).count())
            .min();
        let short = |name: &Vec<char>| {
            // The ellipsis takes the place of a letter.
            let excess = (name.len() + 1).saturating_sub(NAME_LETTERS);
            let rest: String = match excess.min(shared.unwrap_or(0)) {
                0 | 1 => name.iter().collect(),
                cut => ['…'].iter().chain(&name[cut..]).collect(),
            };
            words::clip(&rest, NAME_LETTERS)
        };
        names.iter().map(short).collect()
    }

    pub fn log_if_wide(name: impl Into<String>, quantity: Quantity) -> Self {
        Self {
            may_be_log: true,
            ..Self::linear(name, quantity)
        }
    }
}

/// Whether a value can go on an axis. Far beyond any physical figure, ranges overflow.
pub(super) fn plottable(value: f64) -> bool {
    value.abs() < 1e100
}

/// A finite range that is never empty, with its ticks.
#[derive(Clone, Debug)]
pub(super) struct Scale {
    low: f64,
    high: f64,
    log: bool,
    ticks: Vec<f64>,
    /// One for each tick.
    labels: Vec<String>,
    pub title: String,
}

impl Scale {
    /// A scale that holds all the plottable `values`, and zero too unless it is logarithmic.
    pub fn fit(measure: &Measure, values: impl IntoIterator<Item = f64>) -> Self {
        if !measure.names.is_empty() {
            return Self::of_names(measure);
        }
        let values = values.into_iter().filter(|value| plottable(*value));
        let (least, most) = values.fold((f64::MAX, f64::MIN), |(least, most), value| {
            (least.min(value), most.max(value))
        });
        let log = measure.may_be_log && least > 1e-100 && most >= 15.0 * least;
        let (low, high) = (least.min(0.0), most.max(0.0));
        let (unit, unit_name) = measure.quantity.unit_for(if log {
            least.sqrt() * most.sqrt()
        } else {
            high.max(-low)
        });
        let (low, high, ticks) = if log {
            log_ticks(least / unit, most / unit)
        } else {
            let whole = measure.quantity == Quantity::Count;
            linear_ticks(low / unit, high / unit, if whole { 1.0 } else { 0.0 })
        };
        let remarks: Vec<&str> = [unit_name, if log { "log scale" } else { "" }]
            .into_iter()
            .filter(|remark| !remark.is_empty())
            .collect();
        let name = words::clip(&measure.name, 28);
        // A unit such as KiB or ms has a prefix already, and `1.2k` would be a second.
        let is_counted = matches!(
            measure.quantity,
            Quantity::Number | Quantity::Count | Quantity::Cost(Unit::Cycles | Unit::Instructions)
        );
        let label = |tick: &f64| match is_counted || tick.abs() < 1e3 {
            true => words::short(*tick),
            false if tick.abs() < 1e7 => words::figure(*tick),
            false => format!("{tick:.1e}").replace('-', "−"),
        };
        Self {
            low: low * unit,
            high: high * unit,
            log,
            labels: ticks.iter().map(label).collect(),
            ticks: ticks.into_iter().map(|tick| tick * unit).collect(),
            title: if remarks.is_empty() {
                name
            } else {
                format!("{name} ({})", remarks.join(", "))
            },
        }
    }

    /// As many of the names as fit side by side, each in the middle of its stretch of the axis.
    fn of_names(measure: &Measure) -> Self {
        let names = measure.short_names();
        let stride = names
            .len()
            .div_ceil((ROOM / (widest(&names) + 12)) as usize);
        let places = (0..names.len() / stride).map(|stretch| stretch * stride + stride / 2);
        Self {
            low: 0.5,
            high: names.len() as f64 + 0.5,
            log: false,
            ticks: places.clone().map(|place| (place + 1) as f64).collect(),
            labels: places.map(|place| names[place].clone()).collect(),
            title: measure.name.clone(),
        }
    }

    /// An axis from 0 to 1 with nothing on it.
    pub fn blank() -> Self {
        Self {
            low: 0.0,
            high: 1.0,
            log: false,
            ticks: Vec::new(),
            labels: Vec::new(),
            title: String::new(),
        }
    }

    pub fn holds(&self, value: f64) -> bool {
        (self.low..=self.high).contains(&value)
    }

    pub fn labels(&self) -> &[String] {
        &self.labels
    }
}

/// Ticks at multiples of 1, 2 or 5, from at or below `low` to at or above `high`.
fn linear_ticks(low: f64, high: f64, finest: f64) -> (f64, f64, Vec<f64>) {
    let high = if high - low < 1e-100 { 1.0 } else { high };
    let rough = ((high - low) / (MOST_TICKS - 1) as f64).max(finest);
    let decade = 10f64.powf(rough.log10().floor());
    let steps = [1.0, 2.0, 5.0].map(|factor| factor * decade);
    let step = steps
        .into_iter()
        .find(|step| *step >= rough * 0.999)
        .unwrap_or(10.0 * decade);
    // A sliver below zero, such as rounding leaves, does not earn a whole tick.
    let (first, last) = ((low / step + 0.02).floor(), (high / step - 0.02).ceil());
    let ticks = (first as i32..=last as i32).map(|tick| f64::from(tick) * step);
    (
        (first * step).min(low),
        (last * step).max(high),
        ticks.collect(),
    )
}

/// Ticks at powers of ten, and between them while there is room.
fn log_ticks(least: f64, most: f64) -> (f64, f64, Vec<f64>) {
    let margin = (most / least).powf(0.05);
    let (low, high) = (least / margin, most * margin);
    let decades = low.log10().floor() as i32..=high.log10().ceil() as i32;
    let ticks_at = |factors: &[f64]| -> Vec<f64> {
        let decades = decades.clone().map(|decade| 10f64.powi(decade));
        decades
            .flat_map(|decade| factors.iter().map(move |factor| factor * decade))
            .filter(|tick| (low..=high).contains(tick))
            .collect()
    };
    let ticks = [&[1.0, 2.0, 5.0][..], &[1.0, 3.0]]
        .into_iter()
        .map(ticks_at)
        .find(|ticks| ticks.len() <= MOST_TICKS)
        .unwrap_or_else(|| {
            let powers = ticks_at(&[1.0]);
            let stride = powers.len().div_ceil(MOST_TICKS + 1).max(1);
            powers.into_iter().step_by(stride).collect()
        });
    (low, high, ticks)
}

impl Ranged for Scale {
    type FormatOption = NoDefaultFormatting;
    type ValueType = f64;

    /// Values beyond the range are drawn at its ends.
    fn map(&self, value: &f64, (from, to): (i32, i32)) -> i32 {
        let warp = |value: f64| if self.log { value.ln() } else { value };
        let (low, high) = (warp(self.low), warp(self.high));
        let share = (warp(value.clamp(self.low, self.high)) - low) / (high - low);
        from + (share * f64::from(to - from)).round() as i32
    }

    fn key_points<Hint: KeyPointHint>(&self, hint: Hint) -> Vec<f64> {
        if hint.weight().allow_light_points() {
            Vec::new()
        } else {
            self.ticks.clone()
        }
    }

    fn range(&self) -> Range<f64> {
        self.low..self.high
    }
}

impl ValueFormatter<f64> for Scale {
    fn format_ext(&self, value: &f64) -> String {
        let place = self.ticks.iter().position(|tick| tick == value);
        place.map_or_else(String::new, |place| self.labels[place].clone())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_values_give_a_finite_range_with_a_few_ticks() {
        let odd = [
            0.0,
            -0.0,
            1.0,
            -3.0,
            1e-320,
            1e-99,
            9e99,
            -9e99,
            f64::MAX,
            f64::INFINITY,
            f64::NAN,
        ];
        for quantity in [Quantity::Number, Quantity::Length, Quantity::Bytes] {
            for (a, b) in odd.iter().flat_map(|a| odd.iter().map(move |b| (*a, *b))) {
                let scale = Scale::fit(&Measure::log_if_wide("x", quantity), [a, b]);
                assert!(scale.low.is_finite() && scale.high.is_finite(), "{a} {b}");
                assert!(scale.low < scale.high, "{a} {b}");
                assert!(
                    (2..=10).contains(&scale.ticks.len()),
                    "{a} {b}: {:?}",
                    scale.ticks
                );
            }
        }
    }

    #[test]
    fn a_tick_has_no_prefix_where_its_unit_has_one() {
        let labels = |quantity, most| Scale::fit(&Measure::linear("x", quantity), [most]).labels;
        assert_eq!(labels(Quantity::Bytes, 1023.0 * 1024.0)[5], "1,000");
        assert_eq!(labels(Quantity::Count, 1100.0)[6], "1.2k");
    }

    #[test]
    fn long_names_keep_what_tells_them_apart() {
        let short = |names: [&str; 2]| Measure::named("run", names.into_iter()).short_names();
        assert_eq!(
            short(["nightly-2026-12-09", "out/nightly-2026-12-10"]),
            ["…-2026-12-09", "…-2026-12-10"]
        );
        assert_eq!(
            short(["büild-number-7-of-the-main-branch", "büild-number-8"]),
            ["…7-of-the-m…", "…ld-number-8"]
        );
        assert_eq!(
            short(["release-1.10", "release-1.9"]),
            ["release-1.10", "release-1.9"]
        );
        assert_eq!(short(["0123456789abcdef"; 2]), ["0123456789a…"; 2]);
    }

    #[test]
    fn a_linear_axis_starts_at_zero_and_names_its_unit() {
        let scale = Scale::fit(&Measure::linear("drift", Quantity::Length), [0.028, 0.029]);
        assert_eq!(scale.title, "drift (mm)");
        assert_eq!(scale.labels(), ["0", "5", "10", "15", "20", "25", "30"]);
    }
}

//! Takes the machine's changing speed out of a line of costs, by the reference work's times.

use super::reading::Reading;
use crate::stats;

/// Bounds how much of a real change can be put down to a small change of the machine at the same run.
const MOST_SENSITIVE: f64 = 1.5;

/// How many times as slow as in the median run the machine made the case in each.
/// `None` unless every run has timed the reference work, and compiled it alike.
pub(super) fn paces(series: &[(usize, &Reading)]) -> Option<Vec<f64>> {
    let point = |(_, it): &(usize, &Reading)| {
        let is_alike = it.compiled == series[0].1.compiled;
        let reference = it.summary.reference.filter(|time| is_alike && *time > 0.0);
        Some([reference?.ln(), it.cost?.ln()])
    };
    let points: Vec<_> = series.iter().map(point).collect::<Option<_>>()?;
    let references: Vec<_> = points.iter().map(|[reference, _]| *reference).collect();
    let (usual, power) = (stats::median(&references)?, sensitivity(&points));
    let pace = |reference: &f64| (power * (reference - usual)).exp();
    Some(references.iter().map(pace).collect())
}

/// A cost of each reading, as it would be at the machine's usual pace where the [`paces`] are known.
pub(super) fn at_usual_pace(
    series: &[(usize, &Reading)],
    cost: fn(&Reading) -> Option<f64>,
) -> Vec<f64> {
    let paces = paces(series).unwrap_or_else(|| vec![1.0; series.len()]);
    let paced = |((_, it), pace): (&(usize, &Reading), f64)| cost(it).unwrap_or(f64::NAN) / pace;
    series.iter().zip(paces).map(paced).collect()
}

/// The slope of the cost's logarithm against the reference's, since a neighbour does not slow all code alike.
///
/// It is fitted by least absolute deviations to the differences between successive runs, of which
/// a change of the build spoils only one.
fn sensitivity(points: &[[f64; 2]]) -> f64 {
    let moves = points
        .windows(2)
        .map(|it| [0, 1].map(|axis| it[1][axis] - it[0][axis]));
    let slopes = moves
        .filter(|[across, _]| *across != 0.0)
        .map(|[across, up]| (up / across, across.abs()));
    stats::weighted_median(slopes).map_or(1.0, |slope| slope.clamp(0.0, MOST_SENSITIVE))
}

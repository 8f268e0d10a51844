//! How the cost changes along a parameter, and where it jumps.

use super::contest::Contest;
use super::gap::{Gap, REMEDY, Standing};
use super::{Finding, Tone};
use crate::run::{Cache, Case};
use crate::study::Study;
use crate::study::sweep::{self, Axis, Slice};
use crate::words::{self, Quantity, times};

/// A smaller rise between neighbouring values is not called a jump.
const JUMP: f64 = 1.25;

pub(crate) fn cost_per_body(case: &Case) -> Option<f64> {
    sweep::cost(case)
        .filter(|_| case.summary.bodies > 0)
        .map(|cost| cost / case.summary.bodies as f64)
}

/// One case of a curve.
#[derive(Clone, Copy)]
pub(crate) struct CurvePoint<'a> {
    pub case: &'a Case,
    pub value: f64,
    pub per_body: f64,
}

/// The sets of two or more cases that differ in this parameter alone, each in order of its value.
pub(crate) fn curves<'a>(slice: &Slice<'a>, param: &str) -> Vec<Vec<CurvePoint<'a>>> {
    let point = |case| {
        Some(CurvePoint {
            case,
            value: sweep::param(case, param)?,
            per_body: cost_per_body(case)?,
        })
    };
    let curve = |cases: Vec<&'a Case>| {
        let mut points: Vec<CurvePoint> = cases.into_iter().filter_map(point).collect();
        points.sort_by(|a, b| a.value.total_cmp(&b.value));
        points
    };
    slice
        .split(&[Axis::Param(param)])
        .into_iter()
        .map(curve)
        .filter(|points| points.len() > 1)
        .collect()
}

/// Whether the parameter changes the number of bodies, as a damping or a mass does not.
pub(crate) fn is_size(slice: &Slice, param: &str) -> bool {
    let grows = |cases: &Vec<&Case>| {
        let first = cases[0].summary.bodies;
        cases.iter().any(|case| case.summary.bodies != first)
    };
    slice.split(&[Axis::Param(param)]).iter().any(grows)
}

/// The curve of the slice's lead, or else any.
pub(crate) fn leading<'c, 'a>(
    curves: &'c [Vec<CurvePoint<'a>>],
    slice: &Slice,
) -> Option<&'c [CurvePoint<'a>]> {
    let lead = slice.lead();
    let has_lead =
        |curve: &&Vec<CurvePoint>| curve.iter().any(|point| std::ptr::eq(point.case, lead));
    Some(curves.iter().find(has_lead).or(curves.first())?)
}

pub(crate) fn cache_name(cache: &Cache) -> String {
    format!(
        "L{} ({})",
        cache.level,
        Quantity::Bytes.show(cache.bytes as f64)
    )
}

struct Rise<'a> {
    from: CurvePoint<'a>,
    to: CurvePoint<'a>,
    gap: Gap,
}

pub(super) fn findings(study: &Study, slice: &Slice) -> Vec<Finding> {
    slice
        .params()
        .into_iter()
        .filter_map(|param| match is_size(slice, param) {
            true => jump(study, slice, param),
            false => effect(study, slice, param),
        })
        .collect()
}

/// What a parameter that is no size does to the cost of a step.
fn effect(study: &Study, slice: &Slice, param: &str) -> Option<Finding> {
    let curves = curves(slice, param);
    let curve = leading(&curves, slice)?;
    let contest = Contest::among(curve.iter().map(|point| point.case))?;
    let (cheapest, axis) = (contest.winner, [Axis::Param(param)]);
    let who = slice.label_on(cheapest, &slice.axes_but(&axis));
    let place = format!(" with {who}{}", study.place(cheapest));
    let (costliest, _) = *contest.others.last()?;
    let [from, to] = [cheapest, costliest].map(|case| sweep::label(case, &axis));
    let mut detail = format!(
        "A step takes from {} at {from} to {} at {to}.",
        sweep::show_cost(cheapest),
        sweep::show_cost(costliest),
    );
    let headline = match contest.others.iter().rfind(|(_, gap)| gap.is_clear()) {
        Some((case, gap)) => format!(
            "A step costs {}{} as much at {} as at {from}{place}.",
            times(gap.0.value),
            gap.interval(),
            sweep::label(case, &axis),
        ),
        None if contest.those(Standing::TooNoisy).is_empty() => {
            format!("{param} makes no clear difference to the cost of a step{place}.")
        }
        None => {
            detail += &format!(" {REMEDY}");
            format!("The times are too noisy to tell what {param} does to the cost{place}.")
        }
    };
    Some(Finding::new(Tone::Plain, headline, detail))
}

/// Where the cost for each body jumps along a size.
fn jump(study: &Study, slice: &Slice, param: &str) -> Option<Finding> {
    let curves = curves(slice, param);
    let comparisons = curves.iter().map(|curve| curve.len() - 1).sum();
    let pairs = curves.iter().flat_map(|curve| curve.windows(2));
    let mut rises: Vec<Rise> = pairs
        .filter(|pair| pair[1].per_body >= JUMP * pair[0].per_body)
        .map(|pair| {
            let (from, to) = (pair[0], pair[1]);
            let Gap(mut ratio) = Gap::between(from.case, to.case, comparisons);
            let growth = to.case.summary.bodies as f64 / from.case.summary.bodies as f64;
            for end in [&mut ratio.value, &mut ratio.low, &mut ratio.high] {
                *end /= growth;
            }
            Rise {
                from,
                to,
                gap: Gap(ratio),
            }
        })
        .collect();
    rises.sort_by(|a, b| {
        (b.gap.is_clear().cmp(&a.gap.is_clear())).then(b.gap.0.value.total_cmp(&a.gap.0.value))
    });

    let rest = slice.axes_but(&[Axis::Param(param)]);
    let show = |cost| Quantity::Cost(slice.unit()).show(cost);
    let place = study.place(slice.first());
    let span = |rise: &Rise| {
        format!(
            "between {param}={} and {}",
            words::exact(rise.from.value),
            words::exact(rise.to.value)
        )
    };
    let Some(worst) = rises.first() else {
        let curve = leading(&curves, slice)?;
        let (first, last) = (curve[0], curve[curve.len() - 1]);
        let detail = format!(
            "It never rises by a quarter from one value to the next. With {}, it goes from {} at {} to {} at {}.",
            slice.label_on(first.case, &rest),
            show(first.per_body),
            words::exact(first.value),
            show(last.per_body),
            words::exact(last.value),
        );
        return Some(Finding::new(
            Tone::Plain,
            format!("The cost for each body has no jump along {param}{place}."),
            detail,
        ));
    };

    let (who, ratio) = (
        slice.label_on(worst.from.case, &rest),
        times(worst.gap.0.value),
    );
    let mut detail = format!(
        "It goes from {} to {}.",
        show(worst.from.per_body),
        show(worst.to.per_body)
    );
    if !worst.gap.is_clear() {
        let doubt = if worst.gap.is_bounded() {
            "the times are too noisy to be sure"
        } else {
            "one sample cannot tell that from noise"
        };
        let headline = format!(
            "The cost for each body rises {ratio} {} with {who}{place}, but {doubt}.",
            span(worst)
        );
        return Some(Finding::new(Tone::Plain, headline, detail));
    }
    if let Some((before, after)) = worst
        .from
        .case
        .summary
        .bytes
        .zip(worst.to.case.summary.bytes)
    {
        let crossed = study
            .caches(worst.to.case)
            .iter()
            .filter(|cache| (before..after).contains(&cache.bytes));
        let crossed = words::list(crossed.map(cache_name), 3);
        if !crossed.is_empty() {
            let [before, after] = [before, after].map(|bytes| Quantity::Bytes.show(bytes as f64));
            detail += &format!(
                " There the world grows from {before} to {after}, past the size of {crossed}."
            );
        }
    }
    let named = |rise: &Rise| {
        let place = match (rise.from.value, rise.to.value) == (worst.from.value, worst.to.value) {
            true => "at the same place".to_owned(),
            false => span(rise),
        };
        let who = slice.label_on(rise.from.case, &rest);
        format!("{who} ({} {place})", times(rise.gap.0.value))
    };
    let others = |is_clear| {
        let those = rises[1..]
            .iter()
            .filter(|rise| rise.gap.is_clear() == is_clear);
        words::list(those.map(named), if rest.len() > 1 { 2 } else { 4 })
    };
    let (clear, doubtful) = (others(true), others(false));
    if !clear.is_empty() {
        detail += &format!(" It also jumps with {clear}.");
    }
    if !doubtful.is_empty() {
        detail += &format!(
            " It rises with {doubtful} too, but among {comparisons} comparisons that could be noise."
        );
    }
    if rises.len() == 1 && comparisons > 1 {
        detail += " Nothing else rises by a quarter.";
    }
    let headline = format!(
        "The cost for each body jumps {ratio} {} with {who}{place}.",
        span(worst)
    );
    Some(Finding::new(Tone::Plain, headline, detail))
}

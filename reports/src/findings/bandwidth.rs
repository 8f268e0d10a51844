//! How near the memory's limit bare integration runs.

use super::{Finding, Tone, scaling};
use crate::run::{Cache, Case};
use crate::study::Study;
use crate::study::layouts::{FREE_FALL, Map};
use crate::study::sweep::{self, Axis, Slice};
use crate::table::Unit;
use crate::words::{self, Quantity};

/// Velocity, pose, inverse mass and damping.
const BYTES_READ: u32 = 12 + 16 + 4 + 8;
/// Velocity, pose and previous pose.
const BYTES_WRITTEN: u32 = 12 + 16 + 16;
/// What integration must move for each body and step.
pub(crate) const BYTES_A_BODY: f64 = (BYTES_READ + BYTES_WRITTEN) as f64;

pub(crate) fn method() -> String {
    format!(
        "Integration must move {BYTES_A_BODY} bytes for each awake body and step: {BYTES_READ} read (velocity 12, \
         pose 16, inverse mass 4, damping 8) and {BYTES_WRITTEN} written (velocity 12, pose 16, previous pose 16)."
    )
}

/// The memory traffic of a case that only integrates.
pub(crate) struct Traffic<'a> {
    pub case: &'a Case,
    /// In bytes a second.
    pub rate: f64,
    pub limit: f64,
    /// The bytes of the cache lines that a step fetches, which depend on the layout.
    pub span: f64,
    /// The smallest cache that could hold them, so that memory would not limit it.
    pub cache: Option<&'a Cache>,
}

impl<'a> Traffic<'a> {
    /// The limit is that of one core, so only a case on one thread is held against it.
    pub fn of(study: &Study<'a>, case: &'a Case) -> Option<Self> {
        let summary = &case.summary;
        if sweep::collides(case)
            || sweep::is_peer(case)
            || summary.unit != Unit::Ns
            || summary.threads > 1
        {
            return None;
        }
        let limit = study
            .run
            .machine_of(case)
            .bandwidth
            .filter(|limit| limit.is_normal() && *limit > 0.0)?;
        let awake: Vec<f64> = case
            .steps
            .iter()
            .filter_map(|row| Some(row.awake? as f64))
            .collect();
        let moving = match awake.len() {
            0 => summary.bodies as f64,
            steps => awake.iter().sum::<f64>() / steps as f64,
        };
        let rate = moving * BYTES_A_BODY / sweep::cost(case)? * 1e9;
        let span = match Map::of_case(&study.run.info, case) {
            Some(map) => moving * map.fetched_bytes(FREE_FALL) as f64,
            None => summary.bytes? as f64,
        };
        let cache = study
            .caches(case)
            .iter()
            .find(|cache| span <= cache.bytes as f64);
        (moving > 0.0).then_some(Self {
            case,
            rate,
            limit,
            span,
            cache,
        })
    }

    /// `80%`. Nothing can take more than all.
    pub fn share(&self) -> String {
        match self.rate / self.limit {
            share if share > 1.0 => "the limit".to_owned(),
            share => format!("{:.0}%", share * 100.0),
        }
    }
}

/// The traffic of each layout in the largest scene, fastest first, and the slice that they are.
pub(crate) fn by_layout<'a>(
    study: &Study<'a>,
    slice: &Slice<'a>,
) -> Option<(Slice<'a>, Vec<Traffic<'a>>)> {
    let measured = slice.filter(|case| Traffic::of(study, case).is_some())?;
    let layouts = measured.hold(&measured.axes_but(&[Axis::Design]));
    let traffic = sweep::ranked(layouts.cases())
        .into_iter()
        .filter_map(|case| Traffic::of(study, case));
    let traffic = traffic.collect();
    Some((layouts, traffic))
}

pub(super) fn finding(study: &Study, slice: &Slice) -> Option<Finding> {
    let (layouts, traffic) = by_layout(study, slice)?;
    let place = study.place(traffic.first()?.case);
    let (cached, streamed): (Vec<_>, Vec<_>) = traffic.iter().partition(|it| it.cache.is_some());
    let fits = cached.iter().filter_map(|traffic| {
        let (span, layout) = (
            Quantity::Bytes.show(traffic.span),
            sweep::design(traffic.case),
        );
        let cache = scaling::cache_name(traffic.cache?);
        Some(format!("{span} in {layout}, which fits {cache}"))
    });
    let fits = fits.collect::<Vec<_>>().join("; ");
    let mut detail = layouts.caveat_in(slice);
    let Some((best, others)) = streamed.split_first() else {
        let headline = format!("This scene is too small to test the memory bandwidth{place}.");
        detail += &format!("A step spans {fits}.");
        return Some(Finding::new(Tone::Plain, headline, detail));
    };

    let [rate, limit] = [best.rate, best.limit].map(|rate| Quantity::BytesPerSecond.show(rate));
    let headline = format!(
        "{} runs at {} of the memory bandwidth{place}: {rate} against a measured {limit}.",
        sweep::design(best.case),
        best.share(),
    );
    if best.rate > best.limit {
        detail += "It passes that figure because caches serve part of it, or because the machine was \
                   busier when the bandwidth was measured. ";
    }
    if !others.is_empty() {
        let shares = others
            .iter()
            .map(|other| format!("{} at {}", sweep::design(other.case), other.share()));
        detail += &format!("Then come {}. ", words::list(shares, 6));
    }
    if !cached.is_empty() {
        detail += &format!("Memory does not limit the rest: a step spans {fits}.");
    }
    Some(Finding::new(Tone::Plain, headline, detail))
}

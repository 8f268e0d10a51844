//! How near the memory's limit bare integration runs.

use super::{Finding, Tone, scaling};
use crate::study::Study;
use crate::study::sweep::{self, Axis, Slice};
use crate::words::{self, Quantity};
use crate::{Cache, Case, Unit};

/// Velocity, pose, inverse mass and damping.
const BYTES_READ: u32 = 12 + 16 + 4 + 8;
/// Velocity, pose and previous pose.
const BYTES_WRITTEN: u32 = 12 + 16 + 16;
/// What integration must move for each body and step.
pub(crate) const BYTES_A_BODY: f64 = (BYTES_READ + BYTES_WRITTEN) as f64;
/// The distinct bytes among them, which is the least that a cache must hold.
const BYTES_TOUCHED: f64 = (BYTES_READ + 16) as f64;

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
    /// The smallest cache that could hold all the bytes, so that memory would not limit it.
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
        let cache = scaling::caches(study, case)
            .iter()
            .find(|cache| moving * BYTES_TOUCHED <= cache.bytes as f64);
        (moving > 0.0).then_some(Self {
            case,
            rate,
            limit,
            cache,
        })
    }

    pub fn share(&self) -> String {
        format!(
            "{}%",
            words::count((self.rate / self.limit * 100.0).round() as u64)
        )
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
    let (best, others) = traffic.split_first()?;
    let [rate, limit] = [best.rate, best.limit].map(|rate| Quantity::BytesPerSecond.show(rate));
    let headline = format!(
        "{} runs at {} of the memory bandwidth{}: {rate} against a measured {limit}.",
        sweep::design(best.case),
        best.share(),
        study.place(best.case),
    );
    let mut detail = layouts.caveat_in(slice);
    if !others.is_empty() {
        let shares = others
            .iter()
            .map(|other| format!("{} at {}", sweep::design(other.case), other.share()));
        detail += &format!("Then come {}. ", words::list(shares, 6));
    }
    if let Some(cache) = best.cache {
        detail += &format!(
            "The bytes that a step needs fit in {}, so memory is not the limit here and 100% can be passed.",
            scaling::cache_name(cache),
        );
    } else if best.rate > best.limit {
        detail += "The bandwidth is measured once, before the run, and moves with the machine's load: \
                   read a share above 100% as at the limit.";
    }
    Some(Finding::new(Tone::Plain, headline, detail))
}

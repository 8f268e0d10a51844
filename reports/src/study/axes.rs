//! The ways in which cases of one scenario on one target can differ.

use std::collections::{BTreeSet, HashMap, HashSet};

use crate::run::{Case, EngineKind, Summary};
use crate::table::Unit;
use crate::words;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Axis<'a> {
    /// The layout, or the engine if it is a peer.
    Design,
    Simd,
    Solver,
    Threads,
    Broadphase,
    Payload,
    Cache,
    Steps,
    Seed,
    /// One of the scenario's parameters. It has no row in [`AXES`].
    Param(&'a str),
}

/// What moving along an axis changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Effect {
    /// Only how the result is computed, so a program would choose the cheapest value.
    Method,
    /// The conditions under which the same result is computed.
    Conditions,
    /// The result.
    Result,
}

/// All that the report knows of one axis.
pub(crate) struct AxisRow {
    pub axis: Axis<'static>,
    pub noun: &'static str,
    pub effect: Effect,
    /// Whether physlab and a peer must be alike in it to be compared.
    pub binds_peers: bool,
    /// Whether its value is worth stating when every case has it.
    pub is_notable: fn(&Summary) -> bool,
    value: fn(&Case) -> Option<String>,
}

/// The most telling first: a plot with too many cases holds the last ones fixed.
pub(crate) const AXES: &[AxisRow] = &[
    AxisRow {
        axis: Axis::Design,
        noun: "layout",
        effect: Effect::Method,
        binds_peers: false,
        is_notable: |_| false,
        value: |case| Some(design(case)),
    },
    AxisRow {
        axis: Axis::Simd,
        noun: "SIMD width",
        effect: Effect::Method,
        binds_peers: false,
        is_notable: |_| true,
        value: |case| (!is_peer(case)).then(|| case.summary.simd.clone()),
    },
    AxisRow {
        axis: Axis::Solver,
        noun: "solver setting",
        effect: Effect::Result,
        binds_peers: true,
        is_notable: |_| true,
        value: |case| Some(case.summary.solver.clone()),
    },
    AxisRow {
        axis: Axis::Threads,
        noun: "thread count",
        effect: Effect::Method,
        binds_peers: true,
        is_notable: |_| true,
        value: |case| Some(words::counted(case.summary.threads as usize, "thread")),
    },
    AxisRow {
        axis: Axis::Broadphase,
        noun: "broad phase",
        effect: Effect::Method,
        binds_peers: false,
        is_notable: |summary| summary.broadphase != "auto",
        value: |case| match collides(case) {
            false => Some("collisions off".to_owned()),
            true if is_peer(case) => None,
            true => Some(format!("{} broad phase", case.summary.broadphase)),
        },
    },
    AxisRow {
        axis: Axis::Payload,
        noun: "payload",
        effect: Effect::Conditions,
        binds_peers: false,
        is_notable: |summary| summary.payload > 0,
        value: |case| match case.summary.payload {
            0 if is_peer(case) => None,
            bytes => Some(format!("{bytes} B payload")),
        },
    },
    AxisRow {
        axis: Axis::Cache,
        noun: "cache state",
        effect: Effect::Conditions,
        binds_peers: true,
        is_notable: |summary| summary.cache == "cold",
        value: |case| Some(format!("{} cache", case.summary.cache)),
    },
    AxisRow {
        axis: Axis::Steps,
        noun: "length",
        effect: Effect::Result,
        binds_peers: true,
        is_notable: |_| true,
        value: |case| Some(words::counted(case.summary.steps as usize, "step")),
    },
    AxisRow {
        axis: Axis::Seed,
        noun: "seed",
        effect: Effect::Result,
        binds_peers: true,
        is_notable: |_| false,
        value: |case| Some(format!("seed {}", case.summary.seed?)),
    },
];

impl Axis<'_> {
    fn row(self) -> Option<&'static AxisRow> {
        AXES.iter().find(|row| row.axis == self)
    }

    pub fn effect(self) -> Effect {
        self.row().map_or(Effect::Result, |row| row.effect)
    }

    pub fn binds_peers(self) -> bool {
        self.row().is_none_or(|row| row.binds_peers)
    }

    /// The case's value, in words that explain themselves. `None` where a peer has no such choice.
    pub fn value(self, case: &Case) -> Option<String> {
        match self {
            Self::Param(name) => Some(format!("{name}={}", words::exact(param(case, name)?))),
            _ => (self.row()?.value)(case),
        }
    }

    /// Whether nothing on this axis tells the two apart.
    pub fn matches(self, a: &Case, b: &Case) -> bool {
        self.value(a).zip(self.value(b)).is_none_or(|(a, b)| a == b)
    }
}

pub(crate) fn is_peer(case: &Case) -> bool {
    case.summary.engine_kind() != EngineKind::Own
}

pub(crate) fn collides(case: &Case) -> bool {
    case.summary.collides()
}

pub(crate) fn design(case: &Case) -> String {
    let summary = &case.summary;
    match (is_peer(case), summary.layout.is_empty()) {
        (_, true) => summary.engine.clone(),
        (true, false) => format!("{} {}", summary.engine, summary.layout),
        (false, false) => summary.layout.clone(),
    }
}

/// Whether the case ran on a microcontroller, real or emulated.
pub(crate) fn is_on_device(case: &Case) -> bool {
    // A case that was skipped has no unit of its own.
    let Summary { target, unit, .. } = &case.summary;
    (*unit != Unit::Ns || target.contains(':')) && !case.summary.is_counted()
}

pub(crate) fn param(case: &Case, name: &str) -> Option<f64> {
    let mut pairs = case.summary.params.split(' ');
    let value = |pair: &str| pair.strip_prefix(name)?.strip_prefix('=')?.parse().ok();
    pairs
        .find_map(value)
        .filter(|value: &f64| value.is_finite())
}

/// The parameters that do not have one value in all of these cases, sorted by name.
pub(crate) fn varying_params<'a>(cases: &[&'a Case]) -> BTreeSet<&'a str> {
    let (mut spellings, mut firsts) = (HashSet::new(), HashMap::new());
    let distinct = cases
        .iter()
        .filter(|case| spellings.insert(&case.summary.params));
    distinct
        .flat_map(|case| case.summary.param_values())
        .filter(|&(name, value)| value.is_finite() && *firsts.entry(name).or_insert(value) != value)
        .map(|(name, _)| name)
        .collect()
}

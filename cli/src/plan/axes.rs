//! The axes of a sweep, as one table.
//!
//! A new axis is a flag in [`AxisArgs`], a field in [`Axes`], and a row here.

use itertools::Itertools;
use physlab_engine::Layout;
use physlab_reports::Summary;
use physlab_reports::words::counted;
use serde_json::Value;

use super::args::AxisArgs;
use super::case::{Case, Record, spell_params};
use super::point::{Axes, Cache, OWN_ENGINE, Target, broadphase_name, solver_name};

const DEFAULT_LAYOUTS: [Layout; 3] = [Layout::AOS, Layout::SOA, Layout::HYBRID];

pub struct Axis {
    /// The flag, the key in an id, and the column of `summary.csv`.
    pub name: &'static str,
    /// Its place among the sweep's loops, from 0 for the outermost.
    depth: u8,
    /// A copy of the point for each value that the flags give.
    vary: fn(&AxisArgs, &Axes) -> Vec<Axes>,
    /// The point's value as the flag takes it, unless it is the default.
    chosen: fn(&Axes) -> Option<String>,
    /// Writes the case's value into its row of `summary.csv`.
    pub save: fn(&Case, &mut Summary),
    /// Reads it back.
    pub saved: fn(&Summary) -> Value,
    /// The words for a value in a table's heading, if it is worth any.
    pub heading: fn(&str) -> Option<String>,
}

/// In the order of an id. Saved baselines hold ids, so a new axis goes last.
pub const AXES: &[Axis] = &[
    Axis {
        name: "layout",
        depth: 9,
        vary: |args, point| {
            let given = args.layout.iter().flat_map(|word| &word.0);
            let default = DEFAULT_LAYOUTS.iter().filter(|_| args.layout.is_empty());
            each(point, given.chain(default), |axes, value| {
                axes.layout = Some(value)
            })
        },
        chosen: |axes| axes.layout.map(|layout| layout.name().to_owned()),
        save: |case, row| row.layout = case.axes.layout.map_or("", |it| it.name()).to_owned(),
        saved: |row| row.layout.as_str().into(),
        heading: |_| None,
    },
    Axis {
        name: "engine",
        depth: 2,
        vary: |args, point| each(point, &args.engine, |axes, value| axes.engine = value),
        chosen: |axes| (axes.engine != OWN_ENGINE).then(|| axes.engine.clone()),
        save: |case, row| row.engine = case.axes.engine.clone(),
        saved: |row| row.engine.as_str().into(),
        heading: |engine| (engine != OWN_ENGINE).then(|| engine.to_owned()),
    },
    Axis {
        name: "target",
        depth: 1,
        vary: |args, point| each(point, &args.target, |axes, value| axes.target = value),
        chosen: |axes| (axes.target != Target::Host).then(|| axes.target.to_string()),
        save: |case, row| row.target = case.axes.target.to_string(),
        saved: |row| row.target.as_str().into(),
        heading: |target| (target != "host").then(|| target.to_owned()),
    },
    Axis {
        name: "simd",
        depth: 8,
        vary: |args, point| {
            let widths = args.simd.iter().flat_map(|word| &word.0);
            each(point, widths, |axes, value| axes.simd = value)
        },
        chosen: |axes| axes.simd.map(|simd| simd.name().to_owned()),
        save: |case, row| row.simd = case.axes.simd.map_or("", |it| it.name()).to_owned(),
        saved: |row| row.simd.as_str().into(),
        heading: |simd| (!simd.is_empty()).then(|| simd.to_owned()),
    },
    Axis {
        name: "threads",
        depth: 7,
        vary: |args, point| each(point, &args.threads, |axes, value| axes.threads = value),
        chosen: |axes| (axes.threads != 1).then(|| axes.threads.to_string()),
        save: |case, row| row.threads = case.axes.threads as u64,
        saved: |row| row.threads.into(),
        heading: |threads| Some(counted(threads.parse().ok()?, "thread")),
    },
    Axis {
        name: "solver",
        depth: 3,
        vary: |args, point| each(point, &args.solver, |axes, value| axes.solver = Some(value)),
        chosen: |axes| axes.solver.map(solver_name),
        save: |case, row| row.solver = solver_name(case.program().settings().solver),
        saved: |row| row.solver.as_str().into(),
        heading: |_| None,
    },
    Axis {
        name: "broadphase",
        depth: 4,
        vary: |args, point| {
            each(point, &args.broadphase, |axes, value| {
                axes.broadphase = Some(value)
            })
        },
        chosen: |axes| axes.broadphase.map(|it| broadphase_name(it).to_owned()),
        save: |case, row| {
            row.broadphase = broadphase_name(case.program().settings().broadphase).to_owned();
        },
        saved: |row| row.broadphase.as_str().into(),
        heading: |_| None,
    },
    Axis {
        name: "payload",
        depth: 6,
        vary: |args, point| each(point, &args.payload, |axes, value| axes.payload = value),
        chosen: |axes| (axes.payload != 0).then(|| axes.payload.to_string()),
        save: |case, row| row.payload = case.axes.payload as u64,
        saved: |row| row.payload.into(),
        heading: |bytes| (bytes != "0").then(|| format!("{bytes} B payload")),
    },
    Axis {
        name: "cache",
        depth: 5,
        vary: |args, point| each(point, &args.cache, |axes, value| axes.cache = value),
        chosen: |axes| (axes.cache != Cache::Warm).then(|| axes.cache.name().to_owned()),
        save: |case, row| row.cache = case.axes.cache.name().to_owned(),
        saved: |row| row.cache.as_str().into(),
        heading: |cache| (cache == "cold").then(|| "cold cache".to_owned()),
    },
    Axis {
        name: "seed",
        depth: 0,
        vary: |args, point| {
            let seeds = args.seed.iter().flat_map(|word| &word.0);
            each(point, seeds, |axes, value| axes.seed = Some(value))
        },
        chosen: |axes| axes.seed.map(|seed| seed.to_string()),
        save: |case, row| row.seed = Some(case.scenario.seed),
        saved: |row| row.seed.into(),
        heading: |_| None,
    },
];

/// A copy of `point` for each value, or the point itself if there is none.
fn each<'a, V: Clone + 'a>(
    point: &Axes,
    values: impl IntoIterator<Item = &'a V>,
    set: fn(&mut Axes, V),
) -> Vec<Axes> {
    let with = |value: &V| {
        let mut point = point.clone();
        set(&mut point, value.clone());
        point
    };
    let points: Vec<_> = values.into_iter().map(with).collect();
    if points.is_empty() {
        vec![point.clone()]
    } else {
        points
    }
}

impl Axis {
    /// The layout is what physlab compares: ids give its value alone, and tables always show it.
    pub fn is_layout(&self) -> bool {
        self.name == "layout"
    }

    /// A saved value, as text.
    pub fn shown(&self, row: &Summary) -> String {
        match (self.saved)(row) {
            Value::String(text) => text,
            Value::Null => String::new(),
            number => number.to_string(),
        }
    }
}

impl Case {
    /// A record with what is known before the case is played.
    pub fn record(&self) -> Record {
        let mut record = Record::default();
        record.id = self.id.clone();
        let summary = &mut record.summary;
        summary.scenario = self.file.name().to_owned();
        summary.params = spell_params(&self.scenario.params).join(" ");
        AXES.iter().for_each(|axis| (axis.save)(self, summary));
        summary.bodies = self.program().initial_bodies().into();
        summary.hz = Some(self.program().settings().hz.into());
        summary.steps = self.steps().into();
        record
    }
}

impl AxisArgs {
    /// How many points the flags give, without making them.
    pub(super) fn point_count(&self) -> u64 {
        let lengths = AXES
            .iter()
            .map(|axis| (axis.vary)(self, &Axes::default()).len() as u64);
        lengths.fold(1, u64::saturating_mul)
    }

    /// The first flag that has several values, but for `--layout`.
    pub fn first_list(&self) -> Option<String> {
        let is_list =
            |axis: &&Axis| !axis.is_layout() && (axis.vary)(self, &Axes::default()).len() > 1;
        let values = self
            .set
            .iter()
            .flat_map(|it| it.values.iter().map(|_| &it.name));
        let param = || Some(format!("set {}", values.duplicates().next()?));
        AXES.iter()
            .find(is_list)
            .map(|axis| axis.name.to_owned())
            .or_else(param)
    }

    /// The product of the axes.
    pub(super) fn points(&self) -> Vec<Axes> {
        let mut loops: Vec<_> = AXES.iter().collect();
        loops.sort_by_key(|axis| axis.depth);
        loops
            .into_iter()
            .fold(vec![Axes::default()], |points, axis| {
                points
                    .iter()
                    .flat_map(|point| (axis.vary)(self, point))
                    .collect()
            })
    }
}

impl Axes {
    /// The layout, then `axis=value` for each axis that is not at its default.
    pub fn id_parts(&self) -> Vec<String> {
        let part = |(axis, value): (&Axis, String)| match axis.is_layout() {
            true => value,
            false => format!("{}={value}", axis.name),
        };
        self.chosen().map(part).collect()
    }

    /// The flags that give this point alone, in any build.
    pub fn flags(&self) -> Vec<String> {
        let flag = |(axis, value): (&Axis, String)| format!("--{}={value}", axis.name);
        // Each lab has its own default engine, so physlab's is named too.
        let own = (self.engine == OWN_ENGINE).then(|| format!("--engine={OWN_ENGINE}"));
        self.chosen().map(flag).chain(own).collect()
    }

    fn chosen(&self) -> impl Iterator<Item = (&'static Axis, String)> {
        AXES.iter()
            .filter_map(|axis| Some((axis, (axis.chosen)(self)?)))
    }
}

//! Parsers for the values of flags. All of them ignore case and the blanks around a value.

use std::ffi::OsStr;
use std::time::Duration;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use physlab_engine::{BroadPhase, Layout, Simd, Solver};
use physlab_reports::Shard;
use physlab_scenarios::{Diagnostic, LayoutFile};

use super::device::Device;
pub use super::lists::{Assignment, Expanded, assignment, between, seeds};
use super::point::{BROADPHASES, Cache, Target, broadphase_name};
use super::{declared, sources};

/// A parser for one of a few names, which `--help` and shell completions list.
#[derive(Clone)]
pub struct OneOf<T>(Vec<(&'static str, T)>);

impl<T: Clone + Send + Sync + 'static> TypedValueParser for OneOf<T> {
    type Value = T;

    fn parse_ref(
        &self,
        command: &clap::Command,
        arg: Option<&clap::Arg>,
        value: &OsStr,
    ) -> Result<T, clap::Error> {
        let word = value.to_string_lossy().trim().to_lowercase();
        let names = PossibleValuesParser::new(self.0.iter().map(|(name, _)| *name));
        let word = names.parse_ref(command, arg, word.as_ref())?;
        let found = self.0.iter().find(|(name, _)| *name == word);
        Ok(found.expect("clap took it for one of the names").1.clone())
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        Some(Box::new(
            self.0.iter().map(|(name, _)| PossibleValue::new(name)),
        ))
    }
}

pub fn layouts() -> OneOf<Expanded<Layout>> {
    let each = Layout::ALL.map(|layout| (layout.name(), Expanded(vec![layout])));
    let all = ("all", Expanded(Layout::ALL.to_vec()));
    OneOf(each.into_iter().chain([all]).collect())
}

/// A parser for what [`layouts`] takes, or the path of a file that declares a layout.
#[derive(Clone)]
pub struct LayoutOrFile(pub OneOf<Expanded<Layout>>);

impl TypedValueParser for LayoutOrFile {
    type Value = Expanded<Layout>;

    fn parse_ref(
        &self,
        command: &clap::Command,
        arg: Option<&clap::Arg>,
        value: &OsStr,
    ) -> Result<Self::Value, clap::Error> {
        let text = value.to_string_lossy();
        if let Some(layout) = declared::named(&text) {
            return Ok(Expanded(vec![layout]));
        }
        if !sources::is_ron(text.trim().as_ref()) {
            return self.0.parse_ref(command, arg, value);
        }
        // clap puts its own `error: ` in front.
        let drawn = |mistake: Diagnostic| mistake.render(false).replacen("error: ", "", 1);
        let open = move |path: &str| {
            let file = LayoutFile::open(path.trim().as_ref()).map_err(drawn)?;
            declared::add(file).map(|layout| Expanded(vec![layout]))
        };
        open.parse_ref(command, arg, value)
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        self.0.possible_values()
    }
}

pub fn widths() -> OneOf<Expanded<Option<Simd>>> {
    let available = Simd::ALL.into_iter().filter(|simd| simd.is_available());
    let mut names = vec![("auto", Expanded(vec![None]))];
    names.extend(Simd::ALL.map(|simd| (simd.name(), Expanded(vec![Some(simd)]))));
    names.push(("all", Expanded(available.map(Some).collect())));
    OneOf(names)
}

pub fn broadphases() -> OneOf<BroadPhase> {
    OneOf(BROADPHASES.map(|b| (broadphase_name(b), b)).to_vec())
}

pub fn caches() -> OneOf<Cache> {
    OneOf([Cache::Warm, Cache::Cold].map(|c| (c.name(), c)).to_vec())
}

pub fn engine(text: &str) -> Result<String, String> {
    Ok(match text.trim() {
        path if is_library(path) => path.to_owned(),
        name => name.to_lowercase(),
    })
}

/// Whether a value of `--engine` is a path: of a shared library, or of C sources that make one.
pub fn is_library(engine: &str) -> bool {
    engine.contains(std::path::is_separator)
        || engine.ends_with(".c")
        || has_library_ending(engine.as_ref())
}

/// `libmine.so`, and also `libmine.so.2`.
pub fn has_library_ending(path: &std::path::Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    (name.split('.').skip(1)).any(|ending| matches!(ending, "so" | "dylib" | "dll"))
}

pub fn target(text: &str) -> Result<Target, String> {
    let text = text.trim().to_lowercase();
    match text.split_once(':') {
        None if text == "host" => Ok(Target::Host),
        None if text == "valgrind" => Ok(Target::Valgrind),
        Some(("qemu", machine)) => Device::emulated(machine).map(Target::Qemu),
        Some(("probe", chip)) => Device::probed(chip).map(Target::Probe),
        _ => Err("expected `host`, `valgrind`, `qemu:CHIP[@MHZ]` or `probe:CHIP[@MHZ]`".to_owned()),
    }
}

pub fn solver(text: &str) -> Result<Solver, String> {
    let count = |text: &str, least: u8, what: &str| {
        let count = text.parse().ok().filter(|count| *count >= least);
        count.ok_or_else(|| format!("{what} must be a whole number from {least} to 255"))
    };
    let text = text.trim().to_lowercase();
    match text.split(':').collect::<Vec<_>>()[..] {
        ["soft", substeps] => Ok(Solver::Soft {
            substeps: count(substeps, 1, "substeps")?,
        }),
        ["impulse", velocity, position] => Ok(Solver::Impulse {
            velocity_iterations: count(velocity, 1, "velocity iterations")?,
            position_iterations: count(position, 0, "position iterations")?,
        }),
        _ => Err(
            "expected `soft:SUBSTEPS` or `impulse:VELOCITY:POSITION`, as in `soft:4` or `impulse:8:3`"
                .to_owned(),
        ),
    }
}

pub fn shard(text: &str) -> Result<Shard, String> {
    let number = |text: &str| text.trim().parse::<u32>().ok();
    text.split_once('/')
        .and_then(|(index, count)| number(index).zip(number(count)))
        .filter(|(index, count)| (1..=*count).contains(index))
        .map(|(index, count)| Shard { index, count })
        .ok_or_else(|| "expected PART/PARTS with PART from 1 to PARTS, as in `2/8`".to_owned())
}

pub fn seconds(text: &str) -> Result<Duration, String> {
    let seconds = text.trim().trim_end_matches('s').parse().ok();
    let time = seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    time.filter(|time| !time.is_zero())
        .ok_or_else(|| "expected a number of seconds above zero, and below 1e19".to_owned())
}

pub fn label(text: &str) -> Result<String, String> {
    match text.trim() {
        "" => Err("a label cannot be empty".to_owned()),
        label => Ok(label.to_owned()),
    }
}

/// A percentage, as a fraction.
pub fn percent(text: &str) -> Result<f64, String> {
    match text.trim().trim_end_matches('%').trim_end().parse::<f64>() {
        Ok(percent) if percent.is_finite() && percent >= 0.0 => Ok(percent / 100.0),
        _ => Err("expected a percentage of zero or more, as in `5` or `2.5%`".to_owned()),
    }
}

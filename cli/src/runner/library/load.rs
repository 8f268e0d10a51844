//! Opens a library, and makes sure that it has all that it says it has.

use std::collections::BTreeSet;
use std::error::Error as _;
use std::ffi::{CStr, c_char};
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use physlab_abi as abi;
use physlab_scenarios::{Feature, Features};

use super::{convert, symbols};
use crate::base::error::Error;
use crate::plan::OWN_ENGINE;
use crate::runner::worker::whereabouts::Call;

const LONGEST_NAME: usize = 32;

/// A loaded engine. It is never unloaded, since it may have started threads.
pub struct Library {
    pub name: &'static str,
    pub simd: &'static str,
    pub warning: Option<&'static str>,
    pub(super) features: Features,
    pub(super) core: symbols::Core,
    pub(super) reserve: Option<symbols::Reserve>,
    pub(super) finish_setup: Option<symbols::FinishSetup>,
    pub(super) phases: Option<symbols::Phases>,
    pub(super) memory: Option<symbols::Memory>,
    pub(super) reload: Option<symbols::Reload>,
    pub(super) rollback: Option<symbols::Rollback>,
    pub(super) casts: Option<symbols::Casts>,
    pub(super) overlaps: Option<symbols::Overlaps>,
    pub(super) cast_details: Option<symbols::CastDetails>,
    pub(super) impacts: Option<symbols::Impacts>,
    pub(super) walking: Option<symbols::Walking>,
    pub(super) targets: Option<symbols::Targets>,
    pub(super) breaking: Option<symbols::Breaking>,
    pub(super) joints: Option<symbols::Joints>,
}

impl Library {
    pub fn load(path: &Path) -> Result<&'static Self, Error> {
        let _inside = Call::named("while it was being loaded").enter();
        // SAFETY: the user has named this file as one that implements the header.
        let library = unsafe { Self::open(path) };
        let refuse = |fault| {
            Error::Usage(format!(
                "cannot use `{}` as an engine: {fault}",
                path.display()
            ))
        };
        Ok(Box::leak(Box::new(library.map_err(refuse)?)))
    }

    /// # Safety
    ///
    /// The library's code is sound, and its `physlab_` symbols are what the header declares.
    unsafe fn open(path: &Path) -> Result<Self, String> {
        // A bare name would be looked for on the system's library path, and not here.
        let path = path.canonicalize().map_err(|cause| cause.to_string())?;
        // SAFETY: the caller's promise.
        unsafe {
            let file = Box::leak(Box::new(open_file(&path)?));
            let version = symbols::Version::find(file).map_err(lacks)?.version.enter()();
            if !(1..=abi::VERSION).contains(&version) {
                return Err(format!(
                    "`physlab_version` gives {version}, and this physlab has version {} of physlab.h; \
                     build it with the header that `physlab adapter` writes",
                    abi::VERSION
                ));
            }
            let core = symbols::Core::find(file).map_err(lacks)?;
            let mut engine = abi::Engine::default();
            core.describe.enter()(&mut engine);
            let features = (Features::ALL.iter())
                .filter(|feature| engine.features & convert::feature(*feature) != 0)
                .fold(Features::NONE, Features::with);
            let only = |feature| Features::NONE.with(feature);
            Ok(Self {
                name: checked_name(text(engine.name))?,
                simd: text(engine.simd).unwrap_or_default(),
                warning: text(engine.warning),
                features,
                core,
                reserve: symbols::Reserve::find(file).ok(),
                finish_setup: symbols::FinishSetup::find(file).ok(),
                phases: symbols::Phases::find(file).ok(),
                memory: symbols::Memory::find(file).ok(),
                reload: symbols::Reload::find(file).ok(),
                rollback: needed(
                    features,
                    only(Feature::Rollback),
                    symbols::Rollback::find(file),
                )?,
                casts: needed(features, only(Feature::Casts), symbols::Casts::find(file))?,
                overlaps: needed(
                    features,
                    only(Feature::Overlaps),
                    symbols::Overlaps::find(file),
                )?,
                cast_details: needed(
                    features,
                    only(Feature::CastDetails),
                    symbols::CastDetails::find(file),
                )?,
                impacts: needed(
                    features,
                    only(Feature::Impacts),
                    symbols::Impacts::find(file),
                )?,
                walking: needed(
                    features,
                    only(Feature::Walking),
                    symbols::Walking::find(file),
                )?,
                targets: needed(
                    features,
                    only(Feature::TargetJoints),
                    symbols::Targets::find(file),
                )?,
                breaking: needed(
                    features,
                    only(Feature::BreakableJoints),
                    symbols::Breaking::find(file),
                )?,
                joints: needed(features, Features::JOINTS, symbols::Joints::find(file))?,
            })
        }
    }
}

/// # Safety
///
/// What the library runs as it is loaded is sound.
unsafe fn open_file(path: &Path) -> Result<libloading::Library, String> {
    // Bound at once, so that a function that it calls and nothing defines is named now, and ends no run.
    #[cfg(unix)]
    // SAFETY: the caller's promise.
    let file = unsafe {
        use libloading::os::unix::{Library, RTLD_LOCAL, RTLD_NOW};
        Library::open(Some(path), RTLD_NOW | RTLD_LOCAL).map(Into::into)
    };
    #[cfg(not(unix))]
    // SAFETY: the caller's promise.
    let file = unsafe { libloading::Library::new(path) };
    file.map_err(|error| error.source().unwrap_or(&error).to_string())
}

fn lacks(symbols: Vec<&str>) -> String {
    format!("it does not export `{}`", symbols.join("`, `"))
}

/// The functions that serve the features `served`, if the library claims any of those.
fn needed<T>(
    claimed: Features,
    served: Features,
    found: Result<T, Vec<&str>>,
) -> Result<Option<T>, String> {
    let Some(feature) = served.iter().find(|feature| claimed.contains(*feature)) else {
        return Ok(None);
    };
    let fault = |missing| {
        format!(
            "its features include {}, but {}",
            feature.name(),
            lacks(missing)
        )
    };
    found.map(Some).map_err(fault)
}

/// The name goes into case ids and flags.
fn checked_name(name: Option<&'static str>) -> Result<&'static str, String> {
    let name = name.unwrap_or_default();
    let allowed = |letter| matches!(letter, 'a'..='z' | '0'..='9' | '-' | '_');
    if (1..=LONGEST_NAME).contains(&name.len()) && name.chars().all(allowed) && name != OWN_ENGINE {
        return Ok(name);
    }
    Err(format!(
        "`physlab_describe` names it `{name}`; a name is 1 to {LONGEST_NAME} of a-z, 0-9, `-` and `_`, and not `{OWN_ENGINE}`"
    ))
}

/// A library's text, kept for good as an [`EngineError`](physlab_scenarios::EngineError) needs.
///
/// # Safety
///
/// `pointer` is null, or points to a C string.
pub(super) unsafe fn text(pointer: *const c_char) -> Option<&'static str> {
    static KEPT: Mutex<BTreeSet<&str>> = Mutex::new(BTreeSet::new());
    // SAFETY: the caller's promise.
    let text = (!pointer.is_null())
        .then(|| unsafe { CStr::from_ptr(pointer) })?
        .to_string_lossy();
    let mut kept = KEPT.lock().unwrap_or_else(PoisonError::into_inner);
    if !kept.contains(&*text) {
        kept.insert(text.to_string().leak());
    }
    kept.get(&*text).copied()
}

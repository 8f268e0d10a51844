//! Opens a library, and makes sure that it has all that it says it has.

use std::collections::BTreeSet;
use std::error::Error as _;
use std::ffi::{CStr, c_char};
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use physlab_scenarios::{Feature, Features};

use super::abi;
use crate::base::error::Error;
use crate::plan::OWN_ENGINE;

const LONGEST_NAME: usize = 32;

/// A loaded engine. It is never unloaded, since it may have started threads.
pub struct Library {
    pub name: &'static str,
    pub(super) simd: &'static str,
    pub(super) warning: Option<&'static str>,
    pub(super) features: Features,
    pub(super) core: abi::Core,
    pub(super) reserve: Option<abi::Reserve>,
    pub(super) finish_setup: Option<abi::FinishSetup>,
    pub(super) memory: Option<abi::Memory>,
    pub(super) reload: Option<abi::Reload>,
    pub(super) rollback: Option<abi::Rollback>,
    pub(super) casts: Option<abi::Casts>,
    pub(super) overlaps: Option<abi::Overlaps>,
    pub(super) joints: Option<abi::Joints>,
}

impl Library {
    pub fn load(path: &Path) -> Result<&'static Self, Error> {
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
            let version = (abi::Version::find(file).map_err(lacks)?.version)();
            if !(1..=abi::VERSION).contains(&version) {
                return Err(format!(
                    "`physlab_version` gives {version}, and this physlab has version {} of physlab.h; \
                     build it with the header that `physlab adapter` writes",
                    abi::VERSION
                ));
            }
            let core = abi::Core::find(file).map_err(lacks)?;
            let mut engine = abi::Engine::default();
            (core.describe)(&mut engine);
            let bits = abi::FEATURES.into_iter().enumerate();
            let features = bits
                .filter(|(bit, _)| engine.features >> bit & 1 == 1)
                .fold(Features::NONE, |all, (_, feature)| all.with(feature));
            let only = |feature| Features::NONE.with(feature);
            Ok(Self {
                name: checked_name(text(engine.name))?,
                simd: text(engine.simd).unwrap_or_default(),
                warning: text(engine.warning),
                features,
                core,
                reserve: abi::Reserve::find(file).ok(),
                finish_setup: abi::FinishSetup::find(file).ok(),
                memory: abi::Memory::find(file).ok(),
                reload: abi::Reload::find(file).ok(),
                rollback: needed(features, only(Feature::Rollback), abi::Rollback::find(file))?,
                casts: needed(features, only(Feature::Casts), abi::Casts::find(file))?,
                overlaps: needed(features, only(Feature::Overlaps), abi::Overlaps::find(file))?,
                joints: needed(features, Features::JOINTS, abi::Joints::find(file))?,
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

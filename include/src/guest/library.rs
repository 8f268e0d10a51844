//! An engine's description and functions, once it is sure that it has all that it says it has.

use alloc::string::ToString;
use alloc::vec::Vec;
use core::ffi::{CStr, c_char};
use core::fmt;

use physlab_scenarios::{Feature, Features};

use super::convert;
use super::symbols::{self, Found, Linker};
use crate as abi;

/// A loaded engine. It is never unloaded, since it may have started threads.
pub struct Library {
    /// What it calls itself.
    pub name: &'static str,
    /// The instructions that it says it was built for.
    pub simd: &'static str,
    /// What it wants a reader of its times to know.
    pub warning: Option<&'static str>,
    pub(super) note_work: fn(),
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

/// Why an engine does not fit the header.
#[derive(Debug)]
pub enum Unfit {
    /// It was built with this version, which is unknown here.
    Version(u32),
    /// It lacks these functions, which every engine needs, or else this feature of it does.
    Lacks(Vec<&'static str>, Option<Feature>),
}

impl fmt::Display for Unfit {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Version(version) => write!(
                out,
                "`physlab_version` gives {version}, and this physlab has version {} of physlab.h; \
                 build it with the header that `physlab adapter` writes",
                abi::VERSION
            ),
            Self::Lacks(functions, feature) => {
                if let Some(feature) = feature {
                    write!(out, "its features include {}, but ", feature.name())?;
                }
                write!(out, "it does not export `{}`", functions.join("`, `"))
            }
        }
    }
}

impl core::error::Error for Unfit {}

impl Library {
    /// Has the engine whose functions `file` finds describe itself.
    pub fn link<L: Linker>(file: &L) -> Result<Self, Unfit> {
        let lacks = |functions| Unfit::Lacks(functions, None);
        // SAFETY: the linker's promise.
        unsafe {
            let version = symbols::Version::find(file).map_err(lacks)?.version.enter()();
            if !(1..=abi::VERSION).contains(&version) {
                return Err(Unfit::Version(version));
            }
            let core = symbols::Core::find(file).map_err(lacks)?;
            let mut engine = abi::Engine::default();
            core.describe.enter()(&mut engine);
            let features = (Features::ALL.iter())
                .filter(|feature| engine.features & convert::feature(*feature) != 0)
                .fold(Features::NONE, Features::with);
            let only = |feature| Features::NONE.with(feature);
            Ok(Self {
                name: text(engine.name).unwrap_or_default(),
                note_work: L::note_work,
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

/// The functions that serve the features `served`, if the library claims any of those.
fn needed<T>(claimed: Features, served: Features, found: Found<T>) -> Result<Option<T>, Unfit> {
    let Some(feature) = served.iter().find(|feature| claimed.contains(*feature)) else {
        return Ok(None);
    };
    (found.map(Some)).map_err(|functions| Unfit::Lacks(functions, Some(feature)))
}

/// A library's text, kept for good as an [`EngineError`](physlab_scenarios::EngineError) needs.
///
/// # Safety
///
/// `pointer` is null, or points to a C string.
pub(super) unsafe fn text(pointer: *const c_char) -> Option<&'static str> {
    // SAFETY: the caller's promise.
    let text = (!pointer.is_null())
        .then(|| unsafe { CStr::from_ptr(pointer) })?
        .to_string_lossy();
    Some(keep(&text))
}

/// A host may be given one reason many times.
#[cfg(feature = "std")]
fn keep(text: &str) -> &'static str {
    use std::collections::BTreeSet;
    use std::sync::{Mutex, PoisonError};

    static KEPT: Mutex<BTreeSet<&str>> = Mutex::new(BTreeSet::new());
    let mut kept = KEPT.lock().unwrap_or_else(PoisonError::into_inner);
    kept.get(text).copied().unwrap_or_else(|| {
        let text = &*text.to_string().leak();
        kept.insert(text);
        text
    })
}

/// A chip is reset after each case.
#[cfg(not(feature = "std"))]
fn keep(text: &str) -> &'static str {
    text.to_string().leak()
}

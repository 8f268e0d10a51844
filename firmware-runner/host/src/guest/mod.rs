//! Another engine than physlab's, compiled for a chip.

mod box2d;
mod toolchain;

use std::fs;
use std::path::{Path, PathBuf};

use object::{Object, ObjectSection, SectionKind};
use physlab_abi::compile::{Build, Sources};

use self::toolchain::Toolchain;
use crate::error::DeviceError;

/// An engine in C.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Guest {
    /// Box2D, through the adapter that the host has.
    Box2d,
    /// Sources that implement `physlab.h`.
    Sources(Sources),
}

/// A guest with all that it uses of the C library, as one object file for an image to link.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct CompiledGuest {
    pub(crate) build: Build,
    pub(crate) libgcc: PathBuf,
    /// Box2D's declarations in Rust, if it is Box2D.
    pub(crate) bindings: Option<String>,
    /// The first values of its statics, which lie among the lab's.
    pub(crate) data_bytes: u64,
    /// The flash and the RAM that it cannot do with less than.
    pub least_bytes: (u64, u64),
}

impl CompiledGuest {
    /// Its compiler and flags.
    pub fn build(&self) -> &Build {
        &self.build
    }
}

impl Guest {
    /// [`CompiledGuest::least_bytes`], where that is known before compiling.
    pub fn least_bytes(&self) -> Option<(u64, u64)> {
        (*self == Self::Box2d).then_some(box2d::LEAST_BYTES)
    }

    /// `cache` keeps the result. If it is not there yet, `building` is called first.
    pub(crate) fn compile(
        &self,
        rust_target: &str,
        cache: &Path,
        is_cancelled: fn() -> bool,
        building: impl FnOnce(),
    ) -> Result<CompiledGuest, DeviceError> {
        let toolchain = Toolchain::find(rust_target, is_cancelled)?;
        let (build, bindings) = match self {
            Self::Sources(sources) => (toolchain.build(sources, "", cache, building)?, None),
            Self::Box2d => {
                let (sources, bindings) = box2d::fetch(cache)?;
                (
                    toolchain.build(&sources, "b2*", cache, building)?,
                    Some(bindings),
                )
            }
        };
        let bytes = fs::read(&build.path).map_err(DeviceError::file(&build.path))?;
        let file = object::File::parse(&*bytes).map_err(|error| DeviceError::BadImage {
            path: build.path.clone(),
            reason: error.to_string(),
        })?;
        let size = |kinds: &[SectionKind]| -> u64 {
            let sections = file.sections().filter(|it| kinds.contains(&it.kind()));
            sections.map(|section| section.size()).sum()
        };
        let data_bytes = size(&[SectionKind::Data]);
        // The last link still shortens calls and merges what is alike.
        let code = size(&[SectionKind::Text, SectionKind::ReadOnlyData]) / 2;
        let statics = data_bytes + size(&[SectionKind::UninitializedData]);
        Ok(CompiledGuest {
            data_bytes,
            least_bytes: self.least_bytes().unwrap_or((code + data_bytes, statics)),
            libgcc: toolchain.libgcc()?,
            build,
            bindings,
        })
    }
}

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
}

impl CompiledGuest {
    /// The compiler, its version and its flags.
    pub fn command(&self) -> &str {
        &self.build.command
    }
}

impl Guest {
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
        let data = file.sections().filter(|it| it.kind() == SectionKind::Data);
        Ok(CompiledGuest {
            data_bytes: data.map(|section| section.size()).sum(),

            libgcc: toolchain.libgcc()?,
            build,
            bindings,
        })
    }
}

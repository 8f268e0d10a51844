//! Firmware images: what goes into one, and what the host must know of a built one.

mod cache;
mod project;

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::{fmt, fs};

use object::read::elf::{ElfFile32, ProgramHeader};
use object::{Architecture, LittleEndian, Object, ObjectSection, ObjectSymbol};
use physlab_engine::Layout;
use physlab_firmware::protocol::MAILBOX_SYMBOL;

pub use cache::ImageCache;
pub(crate) use project::SOURCES_HASH;

use crate::{Chip, DeviceError, MemoryPlan};

/// The Rust targets that an image can be built for.
pub const RUST_TARGETS: [&str; 7] = [
    "thumbv6m-none-eabi",
    "thumbv7m-none-eabi",
    "thumbv7em-none-eabi",
    "thumbv7em-none-eabihf",
    "thumbv8m.base-none-eabi",
    "thumbv8m.main-none-eabi",
    "thumbv8m.main-none-eabihf",
];

/// All that decides what an image is.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Recipe {
    chip: String,
    memory: MemoryPlan,
    rust_target: String,
    layouts: Vec<Layout>,
    snapshots: bool,
    panic_messages: bool,
}

impl Recipe {
    /// An image that holds `layouts`. With one layout, its size is what a product would pay.
    pub fn new(chip: &Chip, memory: MemoryPlan, rust_target: &str, layouts: &[Layout]) -> Self {
        Self {
            chip: chip.name().to_owned(),
            memory,
            rust_target: rust_target.to_owned(),
            layouts: layouts.to_vec(),
            snapshots: false,
            panic_messages: false,
        }
    }

    /// Whether the image also holds the code for snapshots, which `Reload` needs.
    pub fn with_snapshots(mut self, snapshots: bool) -> Self {
        if snapshots {
            self.memory.make_room_for_snapshots();
        }
        Self { snapshots, ..self }
    }

    /// Writes the image's whole cargo project into `folder`, for a user to change and build. Unlike a
    /// stock image, it reports the messages of panics.
    pub fn write_project(&self, folder: &Path) -> Result<(), DeviceError> {
        project::write(
            &Self {
                panic_messages: true,
                ..self.clone()
            },
            folder,
        )
    }

    /// Where in its project a release build leaves the image.
    pub fn built_path(&self) -> PathBuf {
        ["target", &self.rust_target, "release", "image"]
            .iter()
            .collect()
    }
}

impl fmt::Display for Recipe {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let layouts = self.layouts.iter().map(|layout| layout.name());
        let parts: Vec<_> = layouts
            .chain(self.snapshots.then_some("snapshots"))
            .collect();
        write!(
            out,
            "firmware for the {} ({}, {})",
            self.chip,
            self.rust_target,
            parts.join(", ")
        )
    }
}

/// A linked firmware image.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Image {
    path: PathBuf,
    pub(crate) elf: Vec<u8>,
    pub(crate) mailbox: u32,
    pub(crate) vector_table: u32,
    pub(crate) stack: Range<u32>,
    flash_bytes: u32,
    compiler: Option<String>,
}

impl Image {
    /// Reads an ELF file that was linked with `physlab-firmware`.
    pub fn read(path: &Path) -> Result<Self, DeviceError> {
        let bad = |reason: &str| DeviceError::BadImage {
            path: path.to_owned(),
            reason: reason.to_owned(),
        };
        let elf = fs::read(path).map_err(|error| bad(&error.to_string()))?;
        let file = ElfFile32::<LittleEndian>::parse(&*elf)
            .ok()
            .filter(|file| file.architecture() == Architecture::Arm)
            .ok_or_else(|| bad("it is not an ELF file for a 32-bit Arm chip"))?;
        let symbol = |name| match file.symbol_by_name(name) {
            Some(symbol) => Ok(symbol.address() as u32),
            None => Err(bad(&format!(
                "it has no symbol {name}, so it is stripped or is other firmware"
            ))),
        };
        let (mailbox, stack) = (
            symbol(MAILBOX_SYMBOL)?,
            symbol("_stack_end")?..symbol("_stack_start")?,
        );
        let vector_table = file
            .section_by_name(".vector_table")
            .ok_or_else(|| bad("it has no vector table"))?;
        let vector_table = vector_table.address() as u32;
        let flash_bytes = (file.elf_program_headers().iter())
            .filter(|segment| segment.p_type(LittleEndian) == object::elf::PT_LOAD)
            .fold(0u32, |bytes, segment| {
                bytes.saturating_add(segment.p_filesz(LittleEndian))
            });
        let comments = file
            .section_by_name(".comment")
            .and_then(|section| section.data().ok());
        let compiler = String::from_utf8_lossy(comments.unwrap_or_default())
            .split('\0')
            .find_map(|comment| Some(format!("rustc {}", comment.strip_prefix("rustc version ")?)));
        Ok(Self {
            path: path.to_owned(),
            elf,
            mailbox,
            vector_table,
            stack,
            flash_bytes,
            compiler,
        })
    }

    /// Where the ELF file is.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The compiler that built it, as `rustc --version` puts it.
    pub fn compiler(&self) -> Option<&str> {
        self.compiler.as_deref()
    }

    /// The bytes that are loaded into the chip: code, constants and the first values of statics.
    pub fn flash_bytes(&self) -> u32 {
        self.flash_bytes
    }
}

//! Firmware images: what goes into one, and what the host must know of a built one.

mod cache;
mod layouts;
mod project;

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::{fmt, fs};

use object::read::elf::{ElfFile32, ProgramHeader};
use object::{LittleEndian, Object, ObjectSection, ObjectSymbol};
use physlab_engine::Layout;
use physlab_firmware::protocol::{MAILBOX_SYMBOL, OPTIONAL_PARTS};
use physlab_scenarios::{Features, Program};

pub use cache::ImageCache;
pub(crate) use project::SOURCES_HASH;

use crate::arch::Architecture;
use crate::chip::Setup;
use crate::{Chip, DeviceError, MemoryPlan, memory};

/// All that decides what an image is.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Recipe {
    chip: String,
    /// The emulated board that the image is for, if that is not the chip.
    stand_in: Option<&'static str>,
    setup: Option<&'static Setup>,
    instruction_bus_offset: u32,
    memory: MemoryPlan,
    rust_target: String,
    layouts: Vec<Layout>,
    /// Names from [`OPTIONAL_PARTS`].
    parts: Vec<&'static str>,
    snapshots: bool,
    scripts: bool,
    /// The user builds it, and may turn on more parts.
    is_users: bool,
}

impl Recipe {
    /// An image that holds `layouts`. With one layout, its size is what a product would pay.
    pub fn new(chip: &Chip, memory: MemoryPlan, rust_target: &str, layouts: &[Layout]) -> Self {
        Self {
            chip: chip.name().to_owned(),
            stand_in: None,
            setup: Setup::of(chip.name(), chip.architecture()),
            instruction_bus_offset: memory::instruction_bus_offset(chip),
            memory,
            rust_target: rust_target.to_owned(),
            layouts: layouts.to_vec(),
            parts: Vec::new(),
            snapshots: false,
            scripts: true,
            is_users: false,
        }
    }

    /// A stand-in has none of the chip's own registers and buses.
    pub(crate) fn on_stand_in(self, machine: &'static str) -> Self {
        Self {
            stand_in: Some(machine),
            setup: None,
            instruction_bus_offset: 0,
            ..self
        }
    }

    /// Where the image lies, with the room that its options need.
    pub fn memory(&self) -> &MemoryPlan {
        &self.memory
    }

    /// The Rust target that the image is built for.
    pub fn rust_target(&self) -> &str {
        &self.rust_target
    }

    /// Whether the image also holds the code for snapshots, which `Reload` needs.
    pub fn with_snapshots(mut self, snapshots: bool) -> Self {
        if snapshots {
            self.memory.make_room_for_snapshots();
        }
        Self { snapshots, ..self }
    }

    /// The image also holds those of the [`OPTIONAL_PARTS`] that `features` need, and no others.
    pub fn with_features(mut self, features: Features) -> Self {
        let needed = OPTIONAL_PARTS
            .iter()
            .filter(|(_, of)| of.intersects(features));
        self.parts = needed.map(|&(name, _)| name).collect();
        if !self.parts.is_empty() {
            self.memory.make_room_for_optional_parts();
        }
        self
    }

    /// The image holds what `program` needs, and no more.
    pub fn for_program(self, program: &Program) -> Self {
        Self {
            scripts: program.is_scripted(),
            ..(self.with_features(program.features())).with_snapshots(program.reloads())
        }
    }

    /// Writes the image's whole cargo project into `folder`, for a user to change and build. Unlike a
    /// stock image, it reports the messages of panics.
    pub fn write_project(&self, folder: &Path) -> Result<(), DeviceError> {
        project::write(
            &Self {
                is_users: true,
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
            .chain(self.parts.iter().copied())
            .chain(self.snapshots.then_some("snapshots"))
            .chain((!self.scripts).then_some("no actions"))
            .collect();
        let board = self.stand_in.map(|machine| format!(" on {machine}"));
        write!(
            out,
            "firmware for the {}{} ({}, {})",
            self.chip,
            board.unwrap_or_default(),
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
    pub(crate) architecture: Architecture,
    /// A Cortex-M's vector table, or a RISC-V's first instruction.
    pub(crate) start: u32,
    /// Where instructions lie.
    pub(crate) code: Vec<Range<u32>>,
    static_bytes: u32,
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
        let not_elf = || bad("it is not an ELF file for a 32-bit Arm or RISC-V chip");
        let file = ElfFile32::<LittleEndian>::parse(&*elf).map_err(|_| not_elf())?;
        let architecture = match file.architecture() {
            object::Architecture::Arm => Architecture::CortexM,
            object::Architecture::Riscv32 => Architecture::RiscV,
            _ => return Err(not_elf()),
        };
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
        let start = match architecture {
            Architecture::CortexM => file
                .section_by_name(".vector_table")
                .ok_or_else(|| bad("it has no vector table"))?
                .address(),
            Architecture::RiscV => file.entry(),
        } as u32;
        let code = (file.sections())
            .filter(|section| section.kind() == object::SectionKind::Text)
            .map(|section| section.address() as u32..(section.address() + section.size()) as u32)
            .collect();
        let static_bytes = symbol("__sheap")?.saturating_sub(symbol("__sdata")?);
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
            architecture,
            start,
            code,
            static_bytes,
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

    /// The RAM that its statics take, beside the stack and the heap.
    pub fn static_bytes(&self) -> u32 {
        self.static_bytes
    }
}

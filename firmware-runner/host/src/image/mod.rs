//! Firmware images: what goes into one, and what the host must know of a built one.

mod cache;
mod guest;
mod layouts;
mod project;
mod recipe;

use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf};

use object::read::elf::{ElfFile32, ProgramHeader};
use object::{LittleEndian, Object, ObjectSection, ObjectSymbol};
use physlab_firmware::protocol::{MAILBOX_SYMBOL, Mailbox, Totals};

pub use cache::ImageCache;
pub(crate) use project::SOURCES_HASH;
pub use recipe::Recipe;

use crate::arch::Architecture;
use crate::error::DeviceError;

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
    guest_flash_bytes: Option<u32>,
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
        let section = |name| file.section_by_name(name).map_or(0, |it| it.size() as u32);
        let guest_flash_bytes = (symbol("_guest_data_bytes").ok())
            .map(|data| section(".guest.text") + section(".guest.rodata") + data);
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
            guest_flash_bytes,
        })
    }

    /// Where the ELF file is.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The flash of a guest engine with its C library, if it plays one.
    pub fn guest_flash_bytes(&self) -> Option<u32> {
        self.guest_flash_bytes
    }

    /// The name of the function that holds this address.
    pub fn function_at(&self, address: u32) -> Option<&str> {
        let file = ElfFile32::<LittleEndian>::parse(&*self.elf).ok()?;
        let mut functions = file
            .symbols()
            .filter(|it| it.kind() == object::SymbolKind::Text);
        // The lowest bit of a Thumb function's address is set.
        let offset = |start: u64| u64::from(address).wrapping_sub(start & !1);
        functions
            .find(|it| offset(it.address()) < it.size())?
            .name()
            .ok()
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

    /// The RAM that a firmware without the player would need for the play that `timed` is of.
    pub fn engine_ram_bytes(&self, timed: &Totals) -> u64 {
        let statics = self
            .static_bytes
            .saturating_sub(size_of::<Mailbox>() as u32);
        let heap = timed.heap_end.saturating_sub(timed.lab_heap_bytes);
        [statics, heap, timed.engine_stack_bytes]
            .map(u64::from)
            .iter()
            .sum()
    }
}

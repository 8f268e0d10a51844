//! Where an image lies in a chip's memory.

use std::ops::Range;

use probe_rs::config::MemoryRegion;

use crate::arch::Architecture;
use crate::chip::Chip;
use crate::chip::banks::{boot_flash, merged, size};
use crate::emulator::StandIn;
use crate::error::DeviceError;

const KIB: u32 = 1024;
/// The RAM here is on at reset and close to the core; a larger one may be neither.
const ARCHITECTURAL_SRAM: u32 = 0x2000_0000;
/// The mailbox, and a heap for a body or two.
const MIN_DATA: u32 = 3 * KIB;
const MIN_STACK: u32 = 5 * KIB;
const MIN_RAM: u32 = MIN_DATA + MIN_STACK;
/// A loaded world passes through the stack several times over.
const SNAPSHOT_STACK: u32 = 9 * KIB;
/// The most RAM that is set aside for a plain image, and for one with optional parts.
const MAX_CODE_IN_RAM: u32 = 176 * KIB;
const MAX_LARGE_CODE_IN_RAM: u32 = 256 * KIB;
/// A stand-in has twice the chip's RAM and this much more: enough for the player and its program,
/// and to say how much a scene lacks, while one that grows without end still stops soon.
const SPARE_RAM: u32 = 128 * KIB;
const FROM_RAM_GIVEN: &str = "`--from-ram` was given";
const NO_FLASH: &str = "probe-rs knows no flash that it boots from";
/// Enough for the longest vector table, that of Armv8-M.
const VECTOR_TABLE_ALIGNMENT: u32 = 2 * KIB;

/// Chips whose flash needs more than a vector table and code, by the start of their names.
/// The first match holds. Their images run from RAM, and their flash is left alone.
const SPECIAL_FLASH: &[(&[&str], &str)] = &[
    (
        &[
            "RP2", "MIMXRT", "STM32N6", "MEC1", "SF32", "S32K3", "MCIMX", "HPM",
        ],
        "its flash needs a boot block",
    ),
    (
        &["CY8C", "PSC3", "PSE8"],
        "its flash needs a vendor's boot image",
    ),
    (
        &["CC13", "CC2", "TLE98"],
        "its flash needs a configuration block",
    ),
    (
        &["S32K1", "R7FA"],
        "its flash holds security settings where code would lie",
    ),
    (&["LPC8", "LPC54"], "its vector table needs a checksum"),
    (
        &["esp32", "fe310", "earlgrey"],
        "its flash needs a boot loader",
    ),
    (
        &["nRF53", "nRF54", "nRF91"],
        "it locks itself unless the firmware in its flash opens it at each boot",
    ),
];
/// Chips that fetch instructions from their RAM at addresses this much above those of data.
const INSTRUCTION_BUS: &[(&str, u32)] = &[("esp32c2", 0x006E_0000), ("esp32c3", 0x0070_0000)];
/// The registry gives the most that each of these chips' RAM banks can be, not what it is.
const FUSED_RAM: &[&str] = &["MIMXRT10", "MIMXRT11"];

/// The division of a chip's memory between code, stack and heap.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct MemoryPlan {
    /// Code and constants.
    pub code: Range<u32>,
    /// The stack. It lies lowest in RAM, so that an overflow runs into no data.
    pub stack: Range<u32>,
    /// Statics, then the heap.
    pub data: Range<u32>,
    /// Why the code lies in RAM, if it does.
    pub runs_from_ram: Option<&'static str>,
}

impl MemoryPlan {
    /// For an image that is only measured.
    pub(crate) const AMPLE: Self = Self {
        code: 0..4096 * KIB,
        stack: ARCHITECTURAL_SRAM..ARCHITECTURAL_SRAM + 8 * KIB,
        data: ARCHITECTURAL_SRAM + 8 * KIB..ARCHITECTURAL_SRAM + 4096 * KIB,
        runs_from_ram: None,
    };

    /// Plans for `chip`, with the code in flash unless `from_ram` is set or the flash cannot be used.
    pub fn new(chip: &Chip, from_ram: bool) -> Result<Self, DeviceError> {
        if FUSED_RAM.iter().any(|start| chip.name().starts_with(start)) {
            return Err(unsupported(
                chip,
                "its flash needs a boot block, and fuses divide its RAM in a way that probe-rs does \
                 not record; start an image of your own with `physlab firmware --project`, and \
                 correct its `memory.x`",
            ));
        }
        Self::draft(chip, from_ram)
    }

    /// The same for a user to correct, so also where the registry may be wrong about the RAM.
    pub fn draft(chip: &Chip, from_ram: bool) -> Result<Self, DeviceError> {
        let is_one_of = |starts: &[&str]| starts.iter().any(|start| chip.name().starts_with(start));
        let flash = match SPECIAL_FLASH.iter().find(|(starts, _)| is_one_of(starts)) {
            Some(&(_, reason)) => Err(reason),
            None if from_ram => Err(FROM_RAM_GIVEN),
            None => boot_flash(chip.target()).ok_or(NO_FLASH),
        };
        let ram = ram_runs(chip).max_by_key(|run| (run.contains(&ARCHITECTURAL_SRAM), size(run)));
        Self::divide(chip, flash, ram)
    }

    /// Plans in the memory of `stand_in`, with more room than `chip` has, so that the player takes none
    /// of the engine's. Whether the engine fits the chip is for the caller to judge.
    pub(crate) fn on_stand_in(
        chip: &Chip,
        from_ram: bool,
        stand_in: &StandIn,
    ) -> Result<Self, DeviceError> {
        let (flash, spare) = match from_ram {
            true => (Err(FROM_RAM_GIVEN), SPARE_RAM + MAX_LARGE_CODE_IN_RAM),
            false => (Ok(stand_in.code.clone()), SPARE_RAM),
        };
        let ram = largest_ram(chip).map(|own| {
            let bytes = own.saturating_mul(2).saturating_add(spare);
            stand_in.ram.start..stand_in.ram.start + bytes.min(size(&stand_in.ram))
        });
        Self::divide(chip, flash, ram)
    }

    /// `flash` is the room for code, or why there is none.
    fn divide(
        chip: &Chip,
        flash: Result<Range<u32>, &'static str>,
        ram: Option<Range<u32>>,
    ) -> Result<Self, DeviceError> {
        let unsupported = |reason: &str| unsupported(chip, reason);
        let mut ram = ram.ok_or_else(|| unsupported("probe-rs lists no RAM for it"))?;
        let runs_from_ram = flash.clone().err();
        let code = flash.unwrap_or_else(|_| {
            let start = code_start(&ram, MAX_CODE_IN_RAM.min(size(&ram) / 8 * 7));
            start..std::mem::replace(&mut ram.end, start)
        });
        if size(&ram) < MIN_RAM {
            return Err(unsupported(&match runs_from_ram {
                Some(reason) => format!("{reason}, and the firmware does not fit in its RAM"),
                None => format!("the firmware does not fit in less than {MIN_RAM} bytes of RAM"),
            }));
        }
        let stack_top = ram.start
            + if size(&ram) < 64 * KIB {
                (6 * KIB).min(size(&ram) - MIN_DATA)
            } else {
                8 * KIB
            };
        Ok(Self {
            code,
            stack: ram.start..stack_top,
            data: stack_top..ram.end,
            runs_from_ram,
        })
    }

    /// Lengthens the stack for loading a snapshot, as far as that leaves a heap.
    pub(crate) fn make_room_for_snapshots(&mut self) {
        let most = self.data.end - MIN_DATA;
        self.stack.end = (self.stack.start + SNAPSHOT_STACK).min(most);
        self.data.start = self.stack.end;
    }

    /// Gives code that runs from RAM more of it, as far as that leaves a quarter.
    pub(crate) fn make_room_for_optional_parts(&mut self) {
        if self.runs_from_ram.is_some() {
            let ram = self.stack.start..self.code.end;
            let start = code_start(&ram, MAX_LARGE_CODE_IN_RAM.min(size(&ram) / 4 * 3));
            self.code.start = self.code.start.min(start);
            self.data.end = self.code.start;
        }
    }

    /// The plan as the `memory.x` that the runtime's linker script reads. Instructions are fetched
    /// `bus_offset` above the address at which data is read.
    pub(crate) fn linker_script(&self, architecture: Architecture, bus_offset: u32) -> String {
        let region = |name: &str, range: &Range<u32>| {
            format!(
                "  {name} : ORIGIN = {:#010x}, LENGTH = {}\n",
                range.start,
                size(range)
            )
        };
        // The instruction bus reads only whole words, so constants need a part of their own.
        let (code, constants) = if bus_offset == 0 {
            (region("FLASH", &self.code), "FLASH")
        } else {
            let split = self.code.end - size(&self.code) / 16;
            let fetched = self.code.start + bus_offset..split + bus_offset;
            let constants = region("CONSTANTS", &(split..self.code.end));
            (region("FLASH", &fetched) + &constants, "CONSTANTS")
        };
        let (stack, data) = (region("STACK", &self.stack), region("RAM", &self.data));
        let mut script = format!(
            "MEMORY\n{{\n{code}{stack}{data}}}\n\n\
             /* The stack lies below all data. The heap is what statics leave of RAM. */\n\
             _stack_end = ORIGIN(STACK);\n\
             _stack_start = ORIGIN(STACK) + LENGTH(STACK);\n\
             _heap_end = ORIGIN(RAM) + LENGTH(RAM);\n",
        );
        if architecture == Architecture::RiscV {
            let aliases = [
                ("TEXT", "FLASH"),
                ("RODATA", constants),
                ("STACK", "STACK"),
                ("DATA", "RAM"),
                ("BSS", "RAM"),
                ("HEAP", "RAM"),
            ];
            script.push('\n');
            script
                .extend(aliases.map(|(of, to)| format!("REGION_ALIAS(\"REGION_{of}\", {to});\n")));
            script.push_str("\nSECTIONS { /DISCARD/ : { *(.eh_frame) } }\n");
        }
        script
    }
}

/// Where code starts that takes the top of `ram`, and `bytes` at most.
fn code_start(ram: &Range<u32>, bytes: u32) -> u32 {
    (ram.end - bytes)
        .next_multiple_of(VECTOR_TABLE_ALIGNMENT)
        .min(ram.end)
}

/// How far above a word of `chip`'s RAM the core fetches that word as an instruction.
pub(crate) fn instruction_bus_offset(chip: &Chip) -> u32 {
    let found = INSTRUCTION_BUS
        .iter()
        .find(|(name, _)| chip.name() == *name);
    found.map_or(0, |&(_, offset)| offset)
}

fn unsupported(chip: &Chip, reason: &str) -> DeviceError {
    DeviceError::Unsupported {
        chip: chip.name().to_owned(),
        reason: reason.to_owned(),
    }
}

/// The size of the largest stretch of RAM, which is what one heap can use.
pub(crate) fn largest_ram(chip: &Chip) -> Option<u32> {
    ram_runs(chip).map(|run| size(&run)).max()
}

/// Each stretch of RAM that can hold data.
fn ram_runs(chip: &Chip) -> impl Iterator<Item = Range<u32>> {
    let target = chip.target();
    let banks = (target.memory_map.iter())
        .filter_map(MemoryRegion::as_ram_region)
        .filter(|bank| bank.accessible_by(&target.cores[0].name) && bank.is_writable());
    let mut runs = merged(banks.map(|bank| &bank.range));
    if instruction_bus_offset(chip) != 0 {
        runs.truncate(1);
    }
    let aligned = |run: Range<u32>| run.start.next_multiple_of(8)..run.end & !7;
    runs.into_iter().map(aligned).filter(|run| !run.is_empty())
}

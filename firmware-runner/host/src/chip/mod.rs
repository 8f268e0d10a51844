//! Chips, as probe-rs's registry describes them.

pub(crate) mod banks;
mod cores;
mod setup;

use std::sync::{LazyLock, Once};

use probe_rs::config::{Chip as RegistryChip, Registry, RegistryError};
use probe_rs::flashing::FlashAlgorithm;
use probe_rs::probe::WireProtocol;
use probe_rs::{CoreType, Target};

pub(crate) use self::setup::Setup;
use crate::arch::{self, Architecture, RV32IMAC, RV32IMAFC, RV32IMC};
use crate::error::DeviceError;

/// Names offered for one that is unknown or ambiguous.
const MAX_CANDIDATES: usize = 12;
/// A shared start shorter than this is a coincidence.
const MIN_SHARED_PREFIX: usize = 4;

/// The caches of chips that run code from a serial flash, by the start of their names.
const FLASH_CACHES: &[(&str, u32)] = &[
    ("RP2", 16 << 10),
    ("esp32c2", 16 << 10),
    ("esp32c3", 16 << 10),
];
/// They address it with 24 bits. The registry counts the mirrors of those addresses too.
const MAX_SERIAL_FLASH: u32 = 1 << 24;

pub(crate) static REGISTRY: LazyLock<Registry> = LazyLock::new(|| {
    register_vendors();
    Registry::from_builtin_families()
});

/// Adds Espressif's chips and its USB probe to probe-rs.
pub(crate) fn register_vendors() {
    static REGISTERED: Once = Once::new();
    REGISTERED.call_once(probe_rs_espressif::register_plugin);
}

/// A Cortex-M or 32-bit RISC-V chip. Firmware runs on its first core.
#[derive(Debug, Clone)]
pub struct Chip {
    target: Target,
    architecture: Architecture,
}

impl Chip {
    /// Finds a chip by its name, or by the start of the name of only one chip.
    pub fn named(name: &str) -> Result<Self, DeviceError> {
        let target = match REGISTRY.get_target_by_name(name) {
            Ok(target) => target,
            Err(RegistryError::ChipNotUnique(..)) => Self::same_chip_in_several_packages(name)?,
            // Data sheets write ESP32-C3 for the registry's esp32c3.
            Err(_) if name.to_lowercase().starts_with("esp32-") => {
                return Self::named(&name.replace('-', ""));
            }
            Err(_) => {
                return Err(DeviceError::UnknownChip {
                    name: name.to_owned(),
                    similar: similar(name),
                });
            }
        };
        match Architecture::of_core(target.cores[0].core_type) {
            Ok(architecture) => Ok(Self {
                target,
                architecture,
            }),
            Err(core) => Err(DeviceError::Unsupported {
                chip: target.name,
                reason: format!("it is {core}, not a Cortex-M or a 32-bit RISC-V"),
            }),
        }
    }

    fn same_chip_in_several_packages(name: &str) -> Result<Target, DeviceError> {
        let mut chips = starting_with(name);
        // `NAME_…` beside `NAME` is the same chip, set up in another way than it leaves the factory.
        let names: Vec<_> = chips.iter().map(|chip| chip.name.clone()).collect();
        chips.retain(|chip| {
            let stem = chip.name.split_once('_').map(|(stem, _)| stem);
            !names.iter().any(|name| Some(name.as_str()) == stem)
        });
        let is_alike = |chip: &&RegistryChip| {
            let core = |chip: &RegistryChip| chip.cores[0].core_type;
            chip.memory_map == chips[0].memory_map && core(chip) == core(chips[0])
        };
        // Other families tell their chips apart by more than the package.
        if (chips.len() == 1
            || name.to_uppercase().starts_with("CH32") && chips.iter().all(is_alike))
            && let Some(first) = chips.first()
            && let Ok(target) = REGISTRY.get_target_by_name(&first.name)
        {
            return Ok(target);
        }
        let mut candidates: Vec<_> = chips.iter().map(|chip| chip.name.clone()).collect();
        let more = candidates.len().saturating_sub(MAX_CANDIDATES);
        candidates.truncate(MAX_CANDIDATES);
        Err(DeviceError::AmbiguousChip {
            name: name.to_owned(),
            candidates,
            more,
        })
    }

    /// The registry's name for it.
    pub fn name(&self) -> &str {
        &self.target.name
    }

    /// The Rust target for its core. The registry does not say whether there is an FPU.
    ///
    /// Nor does it tell Armv8-M's baseline from its mainline; code for the baseline runs on both.
    pub fn rust_target(&self, has_fpu: bool) -> &'static str {
        match (self.target.cores[0].core_type, has_fpu) {
            (CoreType::Riscv, true) => RV32IMAFC,
            (CoreType::Riscv, false) => match self.known_rust_target() {
                None | Some(RV32IMC) => RV32IMC,
                Some(_) => RV32IMAC,
            },
            (CoreType::Armv8m, true) => "thumbv8m.main-none-eabihf",
            (CoreType::Armv8m, false) => "thumbv8m.base-none-eabi",
            // The registry lists a few Cortex-M4F chips as plain Armv7-M.
            (CoreType::Armv7m | CoreType::Armv7em, true) => "thumbv7em-none-eabihf",
            (CoreType::Armv7em, false) => "thumbv7em-none-eabi",
            (CoreType::Armv7m, false) => "thumbv7m-none-eabi",
            _ => "thumbv6m-none-eabi",
        }
    }

    fn core(&self) -> Option<cores::Core> {
        match self.target.cores[0].core_type {
            CoreType::Armv6m => Some(cores::M0),
            _ => cores::of(self.name(), self.architecture),
        }
    }

    /// The Rust target of a well-known chip, with its FPU if it has one.
    pub fn known_rust_target(&self) -> Option<&'static str> {
        Some(self.core()?.rust_target)
    }

    /// Whether its core is known to start at most one instruction in a cycle, so that a count of
    /// instructions gives a least time.
    pub fn is_single_issue(&self) -> bool {
        self.core().is_some_and(|core| !core.is_superscalar)
    }

    /// Refuses a Rust target with instructions that the chip is known to lack.
    pub fn check_rust_target(&self, rust_target: &str) -> Result<(), DeviceError> {
        let most = self.known_rust_target().unwrap_or(self.rust_target(true));
        // They are listed from the fewest instructions to the most.
        let rank = |name| arch::rust_targets().position(|known| known == name);
        if Architecture::of_rust_target(rust_target) == self.architecture
            && rank(rust_target) <= rank(most)
        {
            return Ok(());
        }
        Err(DeviceError::WrongRustTarget {
            chip: self.name().to_owned(),
            given: rust_target.to_owned(),
            own: most,
        })
    }

    /// The size of its flash, or the most that it can address if that is a chip of its own.
    pub fn flash_bytes(&self) -> Option<u32> {
        let listed = banks::flash_bytes(&self.target)?;
        Some(
            self.flash_cache_bytes()
                .map_or(listed, |_| listed.min(MAX_SERIAL_FLASH)),
        )
    }

    /// The size of the cache through which it runs code, if its flash is known to be a serial one.
    pub fn flash_cache_bytes(&self) -> Option<u32> {
        let found = (FLASH_CACHES.iter()).find(|(start, _)| self.name().starts_with(start));
        found.map(|&(_, bytes)| bytes)
    }

    /// Whether it starts its Arm cores, although these are its RISC-V ones.
    pub(crate) fn boots_other_cores(&self) -> bool {
        self.architecture == Architecture::RiscV && self.name().starts_with("RP2")
    }

    pub(crate) fn architecture(&self) -> Architecture {
        self.architecture
    }

    /// The wire of its debug port. The RP2350 has only SWD, for its RISC-V cores too.
    pub(crate) fn wire_protocol(&self) -> WireProtocol {
        match self.architecture {
            Architecture::RiscV if !self.boots_other_cores() => WireProtocol::Jtag,
            _ => WireProtocol::Swd,
        }
    }

    pub(crate) fn target(&self) -> &Target {
        &self.target
    }

    /// Where boot flash starts, and the algorithm that probe-rs will program it with.
    pub(crate) fn flash_algorithm(&self) -> Option<(u32, FlashAlgorithm)> {
        let start = banks::boot_flash(&self.target)?.start;
        let raw = self.target.flash_algorithms.iter().find(|algorithm| {
            algorithm.default
                && algorithm
                    .flash_properties
                    .address_range
                    .contains(&start.into())
        })?;
        let core = &self.target.cores[0].name;
        Some((
            start,
            FlashAlgorithm::assemble_from_raw_with_core(raw, core, &self.target).ok()?,
        ))
    }
}

fn starting_with(prefix: &str) -> Vec<&'static RegistryChip> {
    let starts = |name: &String| {
        name.get(..prefix.len())
            .is_some_and(|start| start.eq_ignore_ascii_case(prefix))
    };
    let chips = REGISTRY
        .families()
        .iter()
        .flat_map(|family| &family.variants);
    chips
        .filter(|chip| chip.package_variants().any(starts))
        .collect()
}

/// The chips that share the longest start with `name`: part numbers go wrong at the end.
fn similar(name: &str) -> Vec<String> {
    let prefixes = (MIN_SHARED_PREFIX..=name.len().min(32))
        .rev()
        .filter_map(|end| name.get(..end));
    let chips = prefixes
        .map(starting_with)
        .find(|chips| !chips.is_empty())
        .unwrap_or_default();
    let names = chips.iter().map(|chip| chip.name.clone());
    names.take(MAX_CANDIDATES).collect()
}

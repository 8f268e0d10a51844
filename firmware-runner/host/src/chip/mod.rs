//! Chips, as probe-rs's registry describes them.

use std::sync::LazyLock;

use probe_rs::config::{Registry, RegistryError};
use probe_rs::flashing::FlashAlgorithm;
use probe_rs::{CoreType, Target};

use crate::{DeviceError, memory};

/// Names offered for one that is unknown or ambiguous.
const MAX_CANDIDATES: usize = 12;
/// A shared start shorter than this is a coincidence.
const MIN_SHARED_PREFIX: usize = 4;

pub(crate) static REGISTRY: LazyLock<Registry> = LazyLock::new(Registry::from_builtin_families);

/// A Cortex-M chip. Firmware runs on its first core.
#[derive(Debug, Clone)]
pub struct Chip {
    target: Target,
}

impl Chip {
    /// Finds a chip by its name, or by the start of the name of only one chip.
    pub fn named(name: &str) -> Result<Self, DeviceError> {
        let target = match REGISTRY.get_target_by_name(name) {
            Ok(target) => target,
            Err(RegistryError::ChipNotUnique(..)) => Self::same_chip_in_several_packages(name)?,
            Err(_) => {
                return Err(DeviceError::UnknownChip {
                    name: name.to_owned(),
                    similar: similar(name),
                });
            }
        };
        if !target
            .cores
            .first()
            .is_some_and(|core| core.core_type.is_cortex_m())
        {
            return Err(DeviceError::Unsupported {
                chip: target.name,
                reason: "it is not a Cortex-M".into(),
            });
        }
        Ok(Self { target })
    }

    fn same_chip_in_several_packages(name: &str) -> Result<Target, DeviceError> {
        let mut candidates = starting_with(name);
        if let [only] = &candidates[..]
            && let Ok(target) = REGISTRY.get_target_by_name(only)
        {
            return Ok(target);
        }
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
            (CoreType::Armv8m, true) => "thumbv8m.main-none-eabihf",
            (CoreType::Armv8m, false) => "thumbv8m.base-none-eabi",
            // The registry lists a few Cortex-M4F chips as plain Armv7-M.
            (CoreType::Armv7m | CoreType::Armv7em, true) => "thumbv7em-none-eabihf",
            (CoreType::Armv7em, false) => "thumbv7em-none-eabi",
            (CoreType::Armv7m, false) => "thumbv7m-none-eabi",
            _ => "thumbv6m-none-eabi",
        }
    }

    pub(crate) fn target(&self) -> &Target {
        &self.target
    }

    /// Where boot flash starts, and the algorithm that probe-rs will program it with.
    pub(crate) fn flash_algorithm(&self) -> Option<(u32, FlashAlgorithm)> {
        let start = memory::boot_flash(&self.target)?.start;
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

fn starting_with(prefix: &str) -> Vec<String> {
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
        .map(|chip| chip.name.clone())
        .collect()
}

/// The chips that share the longest start with `name`: part numbers go wrong at the end.
fn similar(name: &str) -> Vec<String> {
    let prefixes = (MIN_SHARED_PREFIX..=name.len().min(32))
        .rev()
        .filter_map(|end| name.get(..end));
    let mut names = prefixes
        .map(starting_with)
        .find(|names| !names.is_empty())
        .unwrap_or_default();
    names.truncate(MAX_CANDIDATES);
    names
}

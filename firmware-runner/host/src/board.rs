//! A chip, and whether it is real.

use physlab_engine::Layout;
use probe_rs::Target;
use probe_rs::architecture::arm::ArmError;

use crate::chip::Chip;
use crate::emulator::{Emulator, Faults, Machine, StandIn};
use crate::error::DeviceError;
use crate::image::Recipe;
use crate::memory::{self, MemoryPlan};

/// A chip behind a probe, or an emulated one.
#[derive(Debug, Clone)]
pub struct Board {
    chip: Chip,
    rust_target: Option<&'static str>,
    pub(crate) emulator: Option<Emulator>,
    /// What probe-rs attaches to: the chip, or the board that stands in for it.
    pub(crate) target: Target,
    pub(crate) faults: Faults,
}

impl Board {
    /// A real chip behind a probe.
    pub fn probed(chip: &str) -> Result<Self, DeviceError> {
        Ok(Self::new(Chip::named(chip)?, None))
    }

    /// One of QEMU's machines, or a chip whose core is known. See [`Board::emulated_as`].
    pub fn emulated(machine: &str) -> Result<Self, DeviceError> {
        Self::emulated_as(machine, None)
    }

    /// One of QEMU's machines, or any chip of the registry.
    ///
    /// A chip that QEMU lacks gets a stand-in: a board with its instruction set and ample memory.
    /// `rust_target` is that instruction set, and is needed
    /// only if it is not known whether the chip has an FPU.
    pub fn emulated_as(name: &str, rust_target: Option<&'static str>) -> Result<Self, DeviceError> {
        let chip = match Machine::named(name) {
            Ok(machine) => Chip::named(machine.chip)?,
            Err(no_machine) => Chip::named(name).map_err(|error| match error {
                DeviceError::UnknownChip { similar, .. } if similar.is_empty() => no_machine,
                error => error,
            })?,
        };
        let rust_target = rust_target.or(chip.known_rust_target()).ok_or_else(|| {
            let [without, with] = [false, true].map(|has_fpu| chip.rust_target(has_fpu));
            let chip = chip.name().to_owned();
            DeviceError::UnknownFpu {
                chip,
                with,
                without,
            }
        })?;
        chip.check_rust_target(rust_target)?;
        let is_its_chip = |machine: &&Machine| chip.name().starts_with(machine.chip);
        let emulator = match Machine::ALL.iter().find(is_its_chip) {
            Some(&machine) => Emulator::Machine(machine),
            None => Emulator::StandIn(StandIn::for_rust_target(rust_target)),
        };
        Ok(Self {
            rust_target: Some(rust_target),
            ..Self::new(chip, Some(emulator))
        })
    }

    /// The same chip on a stand-in, unless it is on one or its instruction set is not known.
    pub fn on_stand_in(&self, rust_target: Option<&'static str>) -> Option<Self> {
        let rust_target = rust_target.or(self.chip.known_rust_target())?;
        let emulator = Emulator::StandIn(StandIn::for_rust_target(rust_target));
        self.stand_in().is_none().then(|| Self {
            rust_target: Some(rust_target),
            ..Self::new(self.chip.clone(), Some(emulator))
        })
    }

    fn new(chip: Chip, emulator: Option<Emulator>) -> Self {
        let target = match emulator {
            Some(Emulator::StandIn(stand_in)) => stand_in.target(),
            _ => chip.target().clone(),
        };
        Self {
            chip,
            rust_target: None,
            emulator,
            target,
            faults: Faults::default(),
        }
    }

    /// Its chip.
    pub fn chip(&self) -> &Chip {
        &self.chip
    }

    /// The RAM that a product on its chip has for a heap and a stack: the largest bank.
    pub fn ram_bytes(&self) -> u32 {
        memory::largest_ram(&self.chip).unwrap_or(0)
    }

    /// What it means that attaching to it gave `error`.
    pub(crate) fn attach_error(&self, error: probe_rs::Error) -> DeviceError {
        match error {
            probe_rs::Error::MissingPermissions(_)
            | probe_rs::Error::Arm(ArmError::MissingPermissions(_)) => DeviceError::Locked {
                chip: self.chip.name().to_owned(),
            },
            error if self.chip.boots_other_cores() && !self.is_emulated() => {
                DeviceError::ArmCoresRun(error)
            }
            error => DeviceError::Attach(error),
        }
    }

    /// Whether costs are in instructions, and not in cycles.
    pub fn is_emulated(&self) -> bool {
        self.emulator.is_some()
    }

    /// The instruction set that is emulated. A real chip is asked whether it has an FPU.
    pub fn rust_target(&self) -> Option<&'static str> {
        self.rust_target
    }

    /// QEMU's name for the board that stands in for the chip, if QEMU lacks the chip itself.
    pub fn stand_in(&self) -> Option<&'static str> {
        match self.emulator? {
            Emulator::StandIn(stand_in) => Some(stand_in.machine),
            Emulator::Machine(_) => None,
        }
    }

    /// Where a stock image lies on this board.
    pub fn memory_plan(&self, from_ram: bool) -> Result<MemoryPlan, DeviceError> {
        match self.emulator {
            Some(Emulator::StandIn(stand_in)) => {
                MemoryPlan::on_stand_in(&self.chip, from_ram, stand_in)
            }
            _ => MemoryPlan::new(&self.chip, from_ram),
        }
    }

    /// A stock image for this board. `memory` comes from [`Board::memory_plan`].
    pub fn recipe(&self, memory: MemoryPlan, rust_target: &str, layouts: &[Layout]) -> Recipe {
        let recipe = Recipe::new(&self.chip, memory, rust_target, layouts);
        match self.stand_in() {
            Some(machine) => recipe.on_stand_in(machine),
            None => recipe,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Board;

    #[test]
    fn only_the_rp2350s_risc_v_cores_get_the_hint_to_switch_to_them() {
        let has_hint = |board: Board| {
            let error = board.attach_error(probe_rs::Error::Timeout);
            error.to_string().contains("picotool reboot -u -c riscv")
        };
        assert!(has_hint(Board::probed("RP2350_riscv").unwrap()));
        assert!(!has_hint(Board::emulated("RP2350_riscv").unwrap()));
        assert!(!has_hint(Board::probed("RP2350").unwrap()));
        assert!(!has_hint(Board::probed("esp32c3").unwrap()));
    }
}

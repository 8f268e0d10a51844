//! What the engine needs of a chip, set against what the chip has.

use physlab_device::Board;
use physlab_engine::{BroadPhase, Capacity};
use physlab_reports::words::count;
use physlab_scenarios::{Feature, Program};

use crate::base::error::CaseError;
use crate::plan::{Case, OWN_ENGINE};

// Each of these is well below what any layout takes on any instruction set, and a test keeps it so.
const LEAST_FLASH: u64 = 40 << 10;
/// What some parts add to that.
const LEAST_FLASH_OF_PARTS: [(&str, u64); 3] = [
    ("compounds", 13 << 10),
    ("continuous", 13 << 10),
    ("joints", 40 << 10),
];
/// The stack, and an empty world.
const LEAST_RAM: u64 = 3 << 10;
const LEAST_RAM_OF_MOVING_BODY: u64 = 128;
const LEAST_RAM_OF_STATIC_BODY: u64 = 96;
const LEAST_RAM_OF_CONTACT: u64 = 192;

/// In bytes, without the lab's player.
#[derive(Clone, Copy, Debug)]
pub struct Needs {
    pub flash: u64,
    pub ram: u64,
    /// Whether the true figures may be larger.
    pub is_bound: bool,
}

impl Needs {
    /// What physlab's own engine cannot do with less than, known with no build.
    pub fn least(program: &Program, payload: usize) -> Self {
        let features = program.wanted_features();
        let is_used = |part| features.iter().any(|feature| feature.part() == Some(part));
        let parts = LEAST_FLASH_OF_PARTS
            .iter()
            .filter(|(part, _)| is_used(*part));
        let settings = program.settings();
        let ((moving, statics), contacts) = match settings.capacity {
            Capacity::Grow => (program.opening_bodies(), 0),
            Capacity::Fixed(limits) => (
                (
                    limits.moving.min(limits.bodies),
                    limits.statics.min(limits.bodies),
                ),
                limits.contacts * u32::from(settings.broadphase != BroadPhase::Off),
            ),
        };
        Self {
            flash: LEAST_FLASH + parts.map(|(_, bytes)| bytes).sum::<u64>(),
            ram: LEAST_RAM
                + u64::from(moving) * (LEAST_RAM_OF_MOVING_BODY + payload as u64)
                + u64::from(statics) * LEAST_RAM_OF_STATIC_BODY
                + u64::from(contacts) * LEAST_RAM_OF_CONTACT,
            is_bound: true,
        }
    }

    /// Refuses `case` if the chip has too little.
    pub fn check(self, board: &Board, case: &Case) -> Result<(), CaseError> {
        let ram = u64::from(board.ram_bytes());
        let (lacks_flash, lacks_ram, there) = match board.chip().flash_bytes().map(u64::from) {
            Some(flash) => (
                self.flash > flash,
                self.ram > ram,
                format!("{} and {}", count(flash), count(ram)),
            ),
            None => (
                false,
                self.flash + self.ram > ram,
                format!("{} of RAM for both", count(ram)),
            ),
        };
        let (error, lacking): (fn(String) -> CaseError, _) = match (lacks_flash, lacks_ram) {
            (false, false) => return Ok(()),
            (false, true) => (CaseError::TooBig, "RAM"),
            (true, false) => (CaseError::NoFlash, "flash"),
            (true, true) => (CaseError::NoFlash, "flash and RAM"),
        };
        let sweeps = (case.program().wanted_features()).contains(Feature::Continuous);
        let remedy = match lacks_flash && sweeps && case.axes.engine == OWN_ENGINE {
            true => "; `continuous: false` makes it smaller",
            false => "",
        };
        Err(error(format!(
            "too little {lacking}: the engine needs {}{} bytes of flash and {} of RAM, and the {} has {there}{remedy}",
            if self.is_bound { "at least " } else { "" },
            count(self.flash),
            count(self.ram),
            board.chip().name(),
        )))
    }
}

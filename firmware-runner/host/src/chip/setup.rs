//! What an image must do at each boot of some chips, before it serves the host.

use self::Register::{Csr, Half, Word};
use crate::arch::Architecture::{self, CortexM, RiscV};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Register {
    /// At an address.
    Word(u32),
    Half(u32),
    /// A RISC-V control and status register.
    Csr(u16),
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Setup {
    /// The starts of the chips' names.
    chips: &'static str,
    architecture: Architecture,
    purpose: &'static str,
    writes: &'static [(Register, u32)],
    /// A counter of cycles, if the chip lacks the architecture's.
    counter: Option<Register>,
}

const fn stop_watchdog(chips: &'static str, writes: &'static [(Register, u32)]) -> Setup {
    Setup {
        chips,
        architecture: CortexM,
        purpose: "Stops the watchdog, which runs from reset.",
        writes,
        counter: None,
    }
}

const SAM_WATCHDOG_OFF: u32 = 1 << 15;

const SETUPS: &[Setup] = &[
    Setup {
        chips: "nRF52",
        architecture: CortexM,
        purpose: "Keeps the debug port open. Without this, a recent chip is locked from its next power-up.",
        writes: &[(Word(0x4000_0558), 0x5A)],
        counter: None,
    },
    stop_watchdog("ATSAM3U", &[(Word(0x400E_1254), SAM_WATCHDOG_OFF)]),
    stop_watchdog("ATSAM3X", &[(Word(0x400E_1A54), SAM_WATCHDOG_OFF)]),
    stop_watchdog(
        "ATSAM4N ATSAM4S ATSAMG5",
        &[(Word(0x400E_1454), SAM_WATCHDOG_OFF)],
    ),
    stop_watchdog(
        "ATSAM4E ATSAME7 ATSAMV7",
        &[(Word(0x400E_1854), SAM_WATCHDOG_OFF)],
    ),
    stop_watchdog("MSP432P", &[(Half(0x4000_480C), 0x5A80)]),
    stop_watchdog(
        "S32K1",
        &[
            (Word(0x4005_2004), 0xD928_C520),
            (Word(0x4005_2008), 0xFFFF),
            (Word(0x4005_2000), 0x2120),
        ],
    ),
    Setup {
        chips: "esp32c2 esp32c3 esp32c6 esp32h2",
        architecture: RiscV,
        purpose: "Has the performance counter count cycles. The core has no `mcycle`.",
        writes: &[(Csr(0x7E0), 1), (Csr(0x7E1), 1)],
        counter: Some(Csr(0x7E2)),
    },
    Setup {
        chips: "CH32L1 CH32V2 CH32V3 CH32X0",
        architecture: RiscV,
        purpose: "Has the system timer count up on the core's clock. The core has no `mcycle`.",
        writes: &[(Word(0xE000_F000), 0b101)],
        counter: Some(Word(0xE000_F008)),
    },
    Setup {
        chips: "RP235 GD32VF",
        architecture: RiscV,
        purpose: "Clears `mcountinhibit`, so that `mcycle` counts.",
        writes: &[(Csr(0x320), 0)],
        counter: None,
    },
];

impl Setup {
    pub fn of(chip: &str, architecture: Architecture) -> Option<&'static Self> {
        // A longer name, for a core with the standard counter.
        if chip.starts_with("esp32c61") {
            return None;
        }
        SETUPS.iter().find(|setup| {
            setup.architecture == architecture
                && setup.chips.split(' ').any(|start| chip.starts_with(start))
        })
    }

    /// The first statements of `main`.
    pub fn statements(&self) -> String {
        let write = |&(register, value): &(Register, u32)| {
            let statement = match register {
                Word(at) => format!("({at:#010x}_usize as *mut u32).write_volatile({value:#x})"),
                Half(at) => format!("({at:#010x}_usize as *mut u16).write_volatile({value:#x})"),
                Csr(number) => format!("core::arch::asm!(\"csrwi {number:#x}, {value}\")"),
            };
            format!("    unsafe {{ {statement} }};\n")
        };
        let writes: String = self.writes.iter().map(write).collect();
        format!("    // {}\n{writes}\n", self.purpose)
    }

    /// A closure that reads the chip's own counter.
    pub fn counter(&self) -> Option<String> {
        let read = match self.counter? {
            Word(at) | Half(at) => format!("({at:#010x}_usize as *const u32).read_volatile()"),
            Csr(number) => format!(
                "let cycles: u32; core::arch::asm!(\"csrr {{}}, {number:#x}\", out(reg) cycles); cycles"
            ),
        };
        Some(format!("|| unsafe {{ {read} }}"))
    }
}

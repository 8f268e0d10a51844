//! The cores of well-known chips. probe-rs's registry gives only the architecture, and not always
//! the right one.

use crate::arch::{Architecture, RV32IMAC, RV32IMAFC, RV32IMC};

#[derive(Debug, Clone, Copy)]
pub(super) struct Core {
    /// The Rust target that uses all of it, its FPU included.
    pub rust_target: &'static str,
    /// Whether it can start two instructions in a cycle.
    pub is_superscalar: bool,
}

const fn scalar(rust_target: &'static str) -> Core {
    Core {
        rust_target,
        is_superscalar: false,
    }
}

const fn superscalar(rust_target: &'static str) -> Core {
    Core {
        rust_target,
        is_superscalar: true,
    }
}

pub(super) const M0: Core = scalar("thumbv6m-none-eabi");
const M3: Core = scalar("thumbv7m-none-eabi");
const M4: Core = scalar("thumbv7em-none-eabi");
const M4F: Core = scalar("thumbv7em-none-eabihf");
const M7F: Core = superscalar("thumbv7em-none-eabihf");
const M33F: Core = scalar("thumbv8m.main-none-eabihf");
const M55F_OR_M85F: Core = superscalar("thumbv8m.main-none-eabihf");

/// By the start of the chips' names. The first match of the right architecture holds.
const KNOWN: &[(Core, &str)] = &[
    (M3, "STM32F1 STM32F2 STM32L1 ATSAM3 CH32F1 LPC13 LPC17"),
    (
        M33F,
        "STM32H5 STM32L5 STM32U3 STM32U5 STM32WBA nRF5340 nRF54L nRF91 RP235 LPC55 MCXN \
         MIMXRT5 MIMXRT6 EFR32BG2 EFR32MG2 R7FA4M2 R7FA4M3 R7FA6M4 R7FA6M5",
    ),
    (
        M4,
        "STM32WL nRF5280 nRF5281 nRF5282 ATSAM4L ATSAM4N ATSAM4S",
    ),
    (
        M4F,
        "STM32F3 STM32F4 STM32G4 STM32L4 STM32WB nRF5283 nRF5284 ATSAM4E ATSAMD5 ATSAME5 ATSAMG5 \
         GD32F4 LPC546 MAX3266 MSP432 R7FA4M1 R7FA6M1 R7FA6M2 R7FA6M3 S32K14 TM4C XMC4",
    ),
    (M7F, "STM32F7 STM32H7 ATSAME7 ATSAMV7 MIMXRT1 S32K3"),
    (M55F_OR_M85F, "STM32N6 R7FA8"),
    (scalar(RV32IMC), "esp32c2 esp32c3 earlgrey"),
    (
        scalar(RV32IMAC),
        "esp32c5 esp32c6 esp32h2 RP235 CH32L1 CH32V1 CH32V2 CH32X0 GD32VF fe310",
    ),
    (scalar(RV32IMAFC), "esp32p4 CH32V3 HPM53"),
];

pub(super) fn of(chip: &str, architecture: Architecture) -> Option<Core> {
    let found = KNOWN.iter().find(|(core, starts)| {
        Architecture::of_rust_target(core.rust_target) == architecture
            && starts.split(' ').any(|start| chip.starts_with(start))
    });
    found.map(|&(core, _)| core)
}

//! Names and memory maps. The expected addresses are those of the data sheets.

use physlab_device::{Board, Chip, DeviceError, MemoryPlan};
use probe_rs::CoreType;
use probe_rs::config::{MemoryRegion, Registry};

const KIB: u32 = 1024;
const SRAM: u32 = 0x2000_0000;

fn plan(name: &str) -> Result<MemoryPlan, DeviceError> {
    MemoryPlan::new(&Chip::named(name)?, false)
}

fn refusal(name: &str) -> String {
    plan(name).unwrap_err().to_string()
}

#[test]
fn adjacent_banks_are_joined_and_core_coupled_ram_is_passed_over() {
    for (name, flash, flash_kib, ram_kib) in [
        ("STM32F405RG", 0x0800_0000, 1024, 128),
        ("stm32f103c8", 0x0800_0000, 64, 20),
        ("STM32H743ZI", 0x0800_0000, 2048, 128),
        ("nRF52840", 0, 1024, 256),
        ("nRF51822_xxAA", 0, 256, 16),
    ] {
        let plan = plan(name).unwrap();
        assert_eq!(plan.code, flash..flash + flash_kib * KIB, "{name}");
        assert_eq!(
            plan.stack.start..plan.data.end,
            SRAM..SRAM + ram_kib * KIB,
            "{name}"
        );
    }
}

#[test]
fn chips_that_need_a_boot_block_run_from_ram_or_are_refused() {
    for name in ["RP2040", "RP235x", "STM32N657", "MIMXRT595S"] {
        let plan = plan(name).unwrap();
        assert!(plan.runs_from_ram.unwrap().contains("boot block"), "{name}");
        assert_eq!(plan.code.start, plan.data.end, "{name}");
    }
    assert_eq!(plan("RP2040").unwrap().code.end, SRAM + 264 * KIB);
    assert!(refusal("MIMXRT1060").contains("boot block"));
    assert!(refusal("LPC802M001JDH16").contains("checksum"));
}

#[test]
fn every_chip_in_the_registry_gets_a_sound_plan_or_a_reason() {
    let registry = Registry::from_builtin_families();
    let (mut planned, mut refused) = (0, 0);
    // Chips of a family that have the same memory get the same plan, and a look-up is slow.
    for family in registry.families() {
        let mut seen = Vec::new();
        for chip in family
            .variants
            .iter()
            .filter(|chip| matches!(chip.cores[0].core_type, core if core.is_cortex_m() || core == CoreType::Riscv))
        {
            if seen.contains(&&chip.memory_map) {
                continue;
            }
            seen.push(&chip.memory_map);
            let name = &chip.name;
            let plan = match plan(name) {
                Ok(plan) => plan,
                Err(DeviceError::Unsupported { .. }) => {
                    refused += 1;
                    continue;
                }
                Err(error) => panic!("{name}: {error}"),
            };
            let lies_in = |range: &std::ops::Range<u32>, is_kind: fn(&MemoryRegion) -> bool| {
                let addresses = range
                    .clone()
                    .step_by(256 * KIB as usize)
                    .chain([range.end - 1]);
                addresses.map(u64::from).all(|at| {
                    chip.memory_map
                        .iter()
                        .any(|it| is_kind(it) && it.contains(at))
                })
            };
            let code_kind = if plan.runs_from_ram.is_some() {
                MemoryRegion::is_ram
            } else {
                MemoryRegion::is_nvm
            };
            assert!(lies_in(&plan.code, code_kind), "{name}: {plan:x?}");
            assert!(
                lies_in(&(plan.stack.start..plan.data.end), MemoryRegion::is_ram),
                "{name}: {plan:x?}"
            );
            assert!(
                plan.stack.end % 8 == 0 && plan.code.start % 1024 == 0,
                "{name}: {plan:x?}"
            );
            planned += 1;
        }
    }
    assert!(
        planned > 4 * refused,
        "{planned} planned, {refused} refused"
    );
}

#[test]
fn an_ambiguous_name_lists_its_candidates() {
    let message = refusal("STM32F405");
    assert!(
        message.contains("STM32F405RG") && message.contains("STM32F405VG"),
        "{message}"
    );
}

#[test]
fn an_unknown_name_gets_the_nearest_ones() {
    assert!(refusal("STM32F405QQ").contains("STM32F405RG"));
    for name in ["toaster", "ünïcode"] {
        assert!(refusal(name).contains("STM32F405RG"), "{name}");
    }
}

#[test]
fn other_architectures_are_refused() {
    assert!(refusal("esp32s3").contains("an Xtensa"));
    assert!(refusal("FU740-C000").contains("64-bit"));
}

#[test]
fn a_chip_that_could_lock_itself_keeps_its_flash() {
    for name in ["nRF5340_xxAA", "nRF54L15", "nRF9161"] {
        assert!(plan(name).unwrap().runs_from_ram.unwrap().contains("locks"));
    }
}

#[test]
fn a_stand_in_has_the_chips_instruction_set_and_room_for_the_player_too() {
    for (name, rust_target, flash_kib, ram_kib) in [
        ("RP2040", "thumbv6m-none-eabi", 16 * 1024, 264),
        ("STM32F103C8", "thumbv7m-none-eabi", 64, 20),
        ("nRF52810", "thumbv7em-none-eabi", 192, 24),
        ("STM32H743ZI", "thumbv7em-none-eabihf", 2048, 512),
        ("RP2350", "thumbv8m.main-none-eabihf", 16 * 1024, 520),
        ("esp32c3", "riscv32imc-unknown-none-elf", 16 * 1024, 384),
        ("CH32V307", "riscv32imafc-unknown-none-elf", 480, 64),
    ] {
        let board = Board::emulated(name).unwrap();
        let plan = board.memory_plan(false).unwrap();
        assert_eq!(board.rust_target(), Some(rust_target), "{name}");
        assert_eq!(board.ram_bytes(), ram_kib * KIB, "{name}");
        assert_eq!(board.chip().flash_bytes(), Some(flash_kib * KIB), "{name}");
        assert!(plan.data.len() as u32 >= (ram_kib + 64) * KIB, "{name}");
        assert!(plan.code.len() as u32 > 2048 * KIB, "{name}");
        assert!(
            board.stand_in().is_some() && plan.runs_from_ram.is_none(),
            "{name}"
        );
    }
}

#[test]
fn a_machine_that_probe_rs_does_not_know_gets_the_list_of_those_it_does() {
    let message = Board::emulated("mps2-an386").unwrap_err().to_string();
    assert!(
        message.contains("qemu:netduinoplus2") && message.contains("qemu:microbit"),
        "{message}"
    );
}

#[test]
fn the_rust_target_follows_the_core_and_its_fpu() {
    for (name, has_fpu, expected) in [
        ("RP2040", false, "thumbv6m-none-eabi"),
        ("STM32F103C8", false, "thumbv7m-none-eabi"),
        ("STM32F405RG", false, "thumbv7em-none-eabi"),
        ("STM32F405RG", true, "thumbv7em-none-eabihf"),
        ("STM32U575AG", true, "thumbv8m.main-none-eabihf"),
    ] {
        assert_eq!(Chip::named(name).unwrap().rust_target(has_fpu), expected);
    }
}

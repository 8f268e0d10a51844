//! What is said before any chip is reached. None of this needs QEMU or a Rust target.

use std::fs;

use super::M4F;
use crate::support::{Desk, Said, has};

#[test]
fn a_bad_target_or_flag_is_refused_before_anything_runs() {
    let desk = Desk::new();
    fs::write(desk.path("notes.txt"), "not an image").unwrap();
    for (flags, words) in [
        ("--target host,probe:STM32F405", "STM32F405RG"),
        ("--target probe:toaster", "knows no chip"),
        ("--target probe:MIMXRT1060", "boot block"),
        ("--target qemu:mps2-an386", M4F),
        ("--target probe:RP2040,probe:STM32F405RG", "one probe"),
        ("--target probe:RP2040 --probe stlink", "VID:PID"),
        ("--target qemu:microbit --timeout 0", "above zero"),
        (
            "--target qemu:microbit --rust-target x86_64-unknown-none",
            "thumbv6m-none-eabi",
        ),
        (
            "--target qemu:microbit --firmware notes.txt",
            "not an ELF file",
        ),
        ("--firmware notes.txt", "--target"),
        ("--target qemu:esp32s3", "Xtensa"),
        ("--target qemu:RP2041", "RP2040"),
        (
            "--target qemu:LPC54102J256BD64",
            "--rust-target thumbv7em-none-eabihf",
        ),
        (
            "--target qemu:RP2040 --rust-target thumbv7m-none-eabi",
            "cannot run code for",
        ),
        ("--target qemu:RP2040@fast", "in MHz"),
        ("--target qemu:RP2040@133,qemu:rp2040@200", "two clocks"),
        (
            "--target qemu:RP2040 --firmware notes.txt",
            "only stands in",
        ),
    ] {
        desk.expect(2, &format!("run small-level --out out {flags}"))
            .saying(words);
        assert!(!desk.path("out").exists(), "{flags}");
    }
    desk.expect(2, "firmware --chip STM32F405")
        .saying("STM32F405VG");
}

#[test]
fn axes_that_mean_nothing_on_a_chip_do_not_repeat_its_cases() {
    let line = "run small-level --target probe:STM32F405RG --layout soa --simd all --threads 1,2 --cache warm,cold --dry-run";
    assert_eq!(
        Desk::new().ok(line).out,
        "small-level/soa/target=probe:STM32F405RG\n"
    );
}

#[test]
fn a_missing_qemu_gets_its_remedy_and_the_host_cases_are_kept() {
    let desk = Desk::new();
    desk.ball("steps: 5");
    let mut command = desk.command(&format!(
        "run ball.ron --layout aos --target host,{M4F} --out out"
    ));
    Said::by(command.env("PATH", desk.path("nowhere")), 3).saying("apt install qemu-system-arm");
    assert_eq!(desk.summary("status"), ["ok", "error"]);
}

#[test]
fn a_project_is_written_only_into_an_empty_folder() {
    let desk = Desk::new();
    desk.ok("firmware --chip nRF52840 --layout soa,heap-shuffled --project mine");
    let main = desk.path("mine/src/main.rs");
    assert!(
        fs::read_to_string(&main)
            .unwrap()
            .contains("[Layout::HEAP_SHUFFLED, Layout::SOA]")
    );
    fs::write(&main, "my work").unwrap();
    desk.expect(2, "firmware --chip nRF52840 --project mine")
        .saying("not an empty folder");
    assert_eq!(fs::read_to_string(&main).unwrap(), "my work");
}

#[test]
fn every_spelling_of_a_chip_gives_one_id_and_the_clock_is_no_part_of_it() {
    let targets = "qemu:rp2040@133,qemu:RP2040@133MHz,qemu:ESP32-C3,qemu:NRF52840,qemu:rp2350";
    let ids = Desk::new()
        .ok(&format!(
            "run small-level --layout aos --target {targets} --dry-run"
        ))
        .out;
    assert_eq!(
        ids.replace("small-level/aos/target=qemu:", ""),
        "RP2040\nesp32c3\nnRF52840\nRP2350\n"
    );
}

#[test]
fn a_budget_in_time_needs_a_clock_and_a_core_that_runs_one_instruction_a_cycle() {
    for target in [M4F, "qemu:STM32H743ZI@480"] {
        Desk::new()
            .expect(
                2,
                &format!("fit pile --vary count --within 2ms --target {target}"),
            )
            .saying("--within 250000instructions");
    }
}

#[test]
fn a_project_does_what_its_chip_needs_at_boot() {
    let desk = Desk::new();
    for (chip, code) in [
        (
            "nRF52840",
            "(0x40000558_usize as *mut u32).write_volatile(0x5a)",
        ),
        (
            "ATSAM3X8E",
            "(0x400e1a54_usize as *mut u32).write_volatile(0x8000)",
        ),
        (
            "ATSAME70Q21",
            "(0x400e1854_usize as *mut u32).write_volatile(0x8000)",
        ),
        (
            "MSP432P401R",
            "(0x4000480c_usize as *mut u16).write_volatile(0x5a80)",
        ),
        ("esp32c3", "csrr {}, 0x7e2"),
    ] {
        desk.ok(&format!("firmware --chip {chip} --project {chip}"));
        has(&desk.read(&format!("{chip}/src/main.rs")), code);
    }
    // Code is fetched through the instruction bus, and the rest read through the data bus.
    let memory = desk.read("esp32c3/memory.x");
    has(&memory, "FLASH : ORIGIN = 0x403b4000");
    has(&memory, "STACK : ORIGIN = 0x3fc80000");
}

//! What is said before any chip is reached. None of this needs QEMU or a Rust target.

use std::fs;

use super::M4F;
use crate::support::{Desk, Said};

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
        ("--target qemu:microbit --timeout 0", "above 0"),
        (
            "--target qemu:microbit --rust-target x86_64-unknown-none",
            "thumbv6m-none-eabi",
        ),
        (
            "--target qemu:microbit --firmware notes.txt",
            "not an ELF file",
        ),
        ("--firmware notes.txt", "--target"),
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
fn an_emulator_takes_no_budget_in_time() {
    let line = format!("fit pile --vary count --within 2ms --clock-mhz 168 --target {M4F}");
    Desk::new()
        .expect(2, &line)
        .saying("--within 250000instructions");
}

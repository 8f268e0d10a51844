//! Building images with no chip attached.

use std::fs;

use crate::support::{Desk, Said};

#[test]
#[ignore = "needs QEMU and the chips' Rust targets: run ci/test"]
fn an_image_links_for_each_kind_of_chip() {
    let desk = Desk::new();
    for (chip, rust_target, in_ram) in [
        ("STM32H743ZI", "thumbv7em-none-eabi", false),
        ("nRF52840", "thumbv7em-none-eabi", false),
        ("RP2040", "thumbv6m-none-eabi", true),
    ] {
        let built = desk.ok(&format!("firmware --chip {chip} --json")).json();
        assert_eq!(
            (
                built["rust_target"].as_str(),
                built["runs_from_ram"].as_bool()
            ),
            (Some(rust_target), Some(in_ram))
        );
        assert!(
            fs::read(built["image"].as_str().unwrap())
                .unwrap()
                .starts_with(b"\x7fELF")
        );
        assert!(
            (20_000..=136 * 1024).contains(&built["flash_bytes"].as_u64().unwrap()),
            "{built}"
        );
    }
}

#[test]
#[ignore = "needs QEMU and the chips' Rust targets: run ci/test"]
fn the_largest_images_fit_136_kib() {
    let desk = Desk::new();
    for image in [
        "nRF52840 --layout soa",
        "STM32F405RG --layout soa --snapshots --rust-target thumbv7em-none-eabihf",
    ] {
        let built = desk.ok(&format!("firmware --chip {image} --json")).json();
        let bytes = built["flash_bytes"].as_u64().unwrap();
        assert!(bytes <= 136 * 1024, "{image}: {bytes}");
    }
}

#[test]
#[ignore = "needs QEMU and the chips' Rust targets: run ci/test"]
fn an_image_links_for_a_risc_v_chip_with_two_buses_and_a_counter_of_its_own() {
    let built = Desk::new().ok("firmware --chip esp32c3 --json").json();
    assert_eq!(built["rust_target"], "riscv32imc-unknown-none-elf");
    assert_eq!(built["runs_from_ram"], true);
    // The entry point is a word of the ELF header. It must lie on the instruction bus.
    let elf = fs::read(built["image"].as_str().unwrap()).unwrap();
    let entry = u32::from_le_bytes(elf[24..28].try_into().unwrap());
    assert!((0x4038_0000..0x403E_0000).contains(&entry), "{entry:#x}");
}

#[test]
fn a_chip_without_a_stock_image_gets_a_project() {
    let desk = Desk::new();
    desk.refuses("firmware --chip MIMXRT1060", &["--project", "memory.x"]);
    desk.ok("firmware --chip MIMXRT1060 --project mine");
    assert!(desk.path("mine/memory.x").is_file());
}

#[test]
#[ignore = "needs QEMU and the chips' Rust targets: run ci/test"]
fn an_image_too_big_for_the_flash_says_so_with_both_sizes() {
    Desk::new()
        .expect(3, "firmware --chip STM32F103C6")
        .saying("does not fit")
        .saying("32768 bytes of flash");
}

#[test]
#[ignore = "needs QEMU and the chips' Rust targets: run ci/test"]
fn a_missing_rust_target_gets_its_remedy() {
    let desk = Desk::new();
    let mut command = desk.command("firmware --chip STM32U575AG");
    // An empty sysroot lacks the target, whatever this machine has installed.
    command.env(
        "CARGO_ENCODED_RUSTFLAGS",
        format!("--sysroot={}", desk.path("empty").display()),
    );
    Said::by(&mut command, 3).saying("rustup target add thumbv8m.base-none-eabi");
}

#[test]
fn a_missing_compiler_gets_its_remedy() {
    let desk = Desk::new();
    let mut command = desk.command("firmware --chip RP2040");
    Said::by(
        command
            .env("PATH", desk.path("nowhere"))
            .env_remove("RUSTC"),
        3,
    )
    .saying("rustup.rs");
}

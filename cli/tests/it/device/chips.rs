//! Chips of each architecture, on the boards that stand in for them.

use std::fs;
use std::path::Path;

use super::sweeps::assert_same_as_host;
use crate::support::{Desk, has, number};

#[test]
#[ignore = "needs QEMU and the chips' Rust targets: run ci/test"]
fn three_chips_are_set_side_by_side_with_their_least_times() {
    let desk = Desk::new();
    let chips = "qemu:STM32F405RG@168,qemu:RP2040@133,qemu:esp32c3@160";
    let said = desk.ok(&format!(
        "run small-level --steps 60 --layout aos --target host,{chips} --out out"
    ));
    let rows = desk.rows("out/summary.csv");
    for (target, rust_target, mhz, ram_kib) in [
        ("qemu:STM32F405RG", "thumbv7em-none-eabihf", 168.0, 128.0),
        ("qemu:RP2040", "thumbv6m-none-eabi", 133.0, 264.0),
        ("qemu:esp32c3", "riscv32imc-unknown-none-elf", 160.0, 384.0),
    ] {
        let row = rows.iter().find(|row| row["target"] == target).unwrap();
        assert!(
            row["status"] == "ok" && row["hash"] == rows[0]["hash"],
            "{row:?}"
        );
        assert_eq!(row["rust_target"], rust_target);
        assert_eq!(number(row, "clock_mhz"), mhz);
        assert_eq!(number(row, "ram_bytes"), ram_kib * 1024.0);
        let share = number(row, "step_max") / (mhz * 1e6) * 60.0;
        has(&said.out, &format!("{:.1}% of a frame", share * 100.0));
    }
    has(&said.out, "at least");
    has(&said.out, " of 16 MiB");
    has(
        &desk.read("out/report.md"),
        "may fit, but for misses of its 16 KiB cache",
    );
    said.saying("stands in for the RP2040")
        .saying("a cache of 16 KiB");
}

#[test]
#[ignore = "needs QEMU and the chips' Rust targets: run ci/test"]
fn armv8m_and_risc_v_with_an_fpu_have_the_hosts_bits_with_joints() {
    let scenario = r#"Scenario(steps: 90,
        bodies: [
            Body(kind: Static, shape: Box(width: 20, height: 1), position: (0, -2.5)),
            Repeat(count: 3, index: "i", each: [Body(name: "link", shape: Box(width: 1, height: 0.2), position: ("$i + 0.5", 0))]),
            Revolute(b: "link[0]", at: (0, 0)),
            Repeat(count: 2, index: "i", each: [Revolute(a: "link[$i]", b: "link[$i + 1]", at: ("$i + 1", 0))]),
        ])"#;
    for target in ["qemu:RP2350", "qemu:CH32V307"] {
        let desk = Desk::new();
        desk.write("chain.ron", scenario);
        assert_same_as_host(&desk, target, "chain.ron --layout aos");
    }
}

#[test]
#[ignore = "needs QEMU and the chips' Rust targets: run ci/test"]
fn ten_boxes_fit_a_chip_with_64_kib_of_flash_and_20_of_ram() {
    let desk = Desk::new();
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../ci/ten-boxes.ron");
    fs::copy(path, desk.path("ten-boxes.ron")).unwrap();
    assert_same_as_host(&desk, "qemu:STM32F103C8", "ten-boxes.ron --layout aos");
    let rows = desk.rows("out/summary.csv");
    let row = rows.iter().find(|row| row["target"] != "host").unwrap();
    assert!(
        number(row, "engine_flash_bytes") <= 65_536.0
            && number(row, "engine_ram_bytes") <= 20_480.0,
        "{row:?}"
    );
    has(&desk.read("out/report.md"), "saves flash");
}

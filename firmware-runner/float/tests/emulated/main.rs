//! The routines as a chip links and calls them, assembly included, against this machine's FPU.

mod digest;
mod pairs;

use std::path::Path;
use std::process::Command;
use std::sync::LazyLock;
use std::{env, fs};

static EXPECTED: LazyLock<String> = LazyLock::new(|| format!("{:?}", digest::digests()));

fn assert_same_as_the_fpu(target: &str, start: u32, qemu: &str) {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("float-{target}"));
    fs::create_dir_all(&folder).unwrap();
    fs::write(folder.join("expected"), &*EXPECTED).unwrap();
    let script = format!(
        "SECTIONS {{ .text {start} : {{ KEEP(*(.start)) *(.text*) *(.rodata* .srodata*) }}
                     /DISCARD/ : {{ *(.ARM.exidx* .eh_frame*) }} }}"
    );
    fs::write(folder.join("link.x"), script).unwrap();
    // `ci/setup-devices` sets this if it had to build the target's library itself.
    let flags = format!("CARGO_TARGET_{}_RUSTFLAGS", target.to_uppercase()).replace('-', "_");
    let flags = env::var(flags).unwrap_or_default();
    for (source, options) in [
        ("src/lib.rs", "--crate-name physlab_float --crate-type lib"),
        (
            "tests/emulated/chip.rs",
            "--extern physlab_float -L . -C link-arg=-Tlink.x -C link-arg=--entry=main",
        ),
    ] {
        let built = Command::new("rustc")
            .args(["--edition", "2024", "-O", "--target", target])
            .args(flags.split_whitespace().chain(options.split(' ')))
            .arg(root.join(source))
            .env("EXPECTED", folder.join("expected"))
            .current_dir(&folder)
            .output()
            .unwrap();
        let log = String::from_utf8_lossy(&built.stderr);
        assert!(built.status.success(), "{log}");
    }
    let mut words = qemu.split(' ');
    let ran = Command::new(words.next().unwrap())
        .args(words)
        .args("-kernel chip -display none -serial none -monitor none -nic none".split(' '))
        .current_dir(&folder)
        .output()
        .expect("QEMU is installed; see ci/setup-devices");
    let wrong = (10..)
        .zip(digest::OPERATORS)
        .find(|&(status, _)| ran.status.code() == Some(status));
    assert!(ran.status.success(), "wrong: {wrong:?}; {ran:?}");
}

const ARM: &str = "qemu-system-arm -M mps2-an385 -semihosting";

#[test]
#[ignore = "needs QEMU and the chips' Rust targets: run ci/test"]
fn armv6m_has_the_fpus_bits() {
    assert_same_as_the_fpu("thumbv6m-none-eabi", 0, ARM);
}

#[test]
#[ignore = "needs QEMU and the chips' Rust targets: run ci/test"]
fn armv7m_has_the_fpus_bits() {
    assert_same_as_the_fpu("thumbv7m-none-eabi", 0, ARM);
}

#[test]
#[ignore = "needs QEMU and the chips' Rust targets: run ci/test"]
fn risc_v_has_the_fpus_bits() {
    let qemu = "qemu-system-riscv32 -M virt -bios none";
    assert_same_as_the_fpu("riscv32imc-unknown-none-elf", 0x8000_0000, qemu);
}

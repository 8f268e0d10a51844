//! What can go wrong, each with its cause and, where there is one, its remedy.

use std::error::Error;
use std::fmt::Display;
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use physlab_abi::compile::CompileError;

const HARD_FAULT: u32 = 3;

/// Why a device could not be found, prepared or run.
#[derive(Debug, thiserror::Error)]
#[expect(missing_docs, reason = "each variant's message documents it")]
pub enum DeviceError {
    #[error("probe-rs knows no chip `{name}`; {}", chip_hint(similar))]
    UnknownChip { name: String, similar: Vec<String> },
    #[error("`{name}` could be several chips; name one of {}{}", list(candidates), and_more(*more))]
    AmbiguousChip {
        name: String,
        candidates: Vec<String>,
        more: usize,
    },
    #[error(
        "`{name}` is neither a chip that probe-rs knows, such as qemu:RP2040 or qemu:esp32c3, nor one of {}",
        list(known.iter().map(|machine| format!("qemu:{machine}")))
    )]
    UnknownMachine {
        name: String,
        known: Vec<&'static str>,
    },
    #[error("there is no stock image for the {chip}: {reason}")]
    Unsupported { chip: String, reason: String },
    #[error(
        "expected VID:PID[:SERIAL], with the ids in hexadecimal, as `physlab devices` shows them"
    )]
    BadSelector,
    #[error("{} cannot be used as firmware: {reason}", path.display())]
    BadImage { path: PathBuf, reason: String },

    #[error(
        "no debug probe was found; plug one in, or emulate a board with `--target qemu:netduinoplus2`"
    )]
    NoProbe,
    #[error("no probe matches `--probe`; these are plugged in: {}", list(attached))]
    NoMatchingProbe { attached: Vec<String> },
    #[error(
        "several probes are plugged in; choose one with `--probe`: {}",
        list(attached)
    )]
    SeveralProbes { attached: Vec<String> },
    #[error(
        "you have no permission to open the probe {probe}; install the udev rules from \
         https://probe.rs/docs/getting-started/probe-setup/ and plug it in again"
    )]
    NoPermission { probe: String },
    #[error(
        "qemu-system-arm is not installed; on Debian or Ubuntu run `apt install qemu-system-arm`, \
         and on macOS `brew install qemu`"
    )]
    NoQemu,
    #[error("the emulator did not start: {cause}")]
    Emulator { cause: String },
    #[error(
        "could not attach to the chip: {}; check its power and wiring, or try a lower `--speed` \
         or `--connect-under-reset`",
        root_cause(.0)
    )]
    Attach(probe_rs::Error),
    #[error(
        "could not attach to the chip: {}; an RP2350 boots its Arm cores, and a probe cannot switch \
         it: hold BOOTSEL while you plug it in, run `picotool reboot -u -c riscv`, and try again",
        root_cause(.0)
    )]
    ArmCoresRun(probe_rs::Error),

    #[error(
        "building firmware needs cargo and rustc, which are not on the PATH; see https://rustup.rs"
    )]
    NoCargo,
    #[error(
        "the Rust target {rust_target} is not installed; run `rustup target add {rust_target}`"
    )]
    NoRustTarget { rust_target: String },
    #[error("there is no folder to cache firmware in; set XDG_CACHE_HOME")]
    NoCacheFolder,
    #[error("{}: {source}", path.display())]
    File { path: PathBuf, source: io::Error },
    #[error("the firmware did not build:\n{log}")]
    Build { log: String },
    #[error(
        "the image does not fit the {chip}: it needs {needed} bytes, and there are {available} bytes of {}",
        runs_from_ram.map_or("flash".into(), |reason| format!("RAM for code, which runs from there because {reason}"))
    )]
    ImageTooBig {
        chip: String,
        needed: u32,
        available: u32,
        runs_from_ram: Option<&'static str>,
    },

    #[error("could not load the image into the chip: {}", root_cause(.0.as_ref()))]
    Load(Box<dyn Error + Send + Sync>),
    #[error("no image has been loaded")]
    NotLoaded,
    #[error(
        "the image was built from the sources of another physlab; make its project again with \
         `physlab firmware --project`"
    )]
    OtherSources,
    #[error("the image does not hold this layout")]
    NoSuchLayout,
    #[error(
        "no counter on this chip counts, so nothing can be measured; \
         an image of your own can supply one with `Firmware::with_counter`"
    )]
    NoCounter,
    #[error("it needs at least {needed} bytes of RAM for its heap, and the chip has {available}")]
    OutOfMemory { needed: u32, available: u32 },
    #[error("the firmware panicked: {message}")]
    Panic { message: String },
    #[error("the firmware took {} at address {pc:#010x}", exception_name(*exception))]
    Fault { exception: u32, pc: u32 },
    #[error("stack overflow: the firmware used all {bytes} bytes of its stack")]
    StackOverflow { bytes: u32 },
    #[error("the core locked up: it faulted while handling a fault")]
    LockedUp,
    #[error(
        "the firmware hung: it was silent for {timeout:?}, and is at address {pc:#010x}; if it is \
         only slow, raise `--timeout`"
    )]
    Hang { timeout: Duration, pc: u32 },
    #[error(
        "the chip restarted in the middle of a case; look for a watchdog or a weak power supply"
    )]
    Restarted,
    #[error("the firmware and the host misunderstood each other: {0}")]
    Protocol(&'static str),
    #[error("the connection to the chip was lost: {}", root_cause(.0))]
    ConnectionLost(#[from] probe_rs::Error),
    #[error("interrupted")]
    Cancelled,

    #[error(
        "probe-rs does not say whether the {chip} has an FPU; give `--rust-target {with}` if it has, \
         and `--rust-target {without}` if not"
    )]
    UnknownFpu {
        chip: String,
        with: &'static str,
        without: &'static str,
    },
    #[error("the {chip} cannot run code for {given}; it takes `--rust-target {own}`")]
    WrongRustTarget {
        chip: String,
        given: String,
        own: &'static str,
    },
    #[error(
        "qemu-system-riscv32 is not installed; on Debian or Ubuntu run `apt install qemu-system-misc`, \
         and on macOS `brew install qemu`"
    )]
    NoRiscVQemu,
    #[error(
        "the {chip} is locked, as many leave the factory; `--allow-erase-all` unlocks it by erasing \
         all its flash, for good"
    )]
    Locked { chip: String },
    #[error(
        "the image never started{}; check that the chip boots from flash (its BOOT0 pin or boot bit), \
         power a chip that was blank off and on, or use `--from-ram`",
        pc.map(|pc| format!(", and the core is outside it, at address {pc:#010x}")).unwrap_or_default()
    )]
    NotStarted { pc: Option<u32> },
    #[error(
        "the image was built without {}; see `--features` and `--snapshots` of `physlab firmware`",
        list(lacking)
    )]
    NoFeatures { lacking: Vec<&'static str> },
    #[error("the firmware trapped on {} at address {pc:#010x}", trap_name(*cause))]
    Trap { cause: u32, pc: u32 },

    #[error(transparent)]
    Compile(CompileError),
    #[error("cargo could not fetch Box2D's sources, which are in the crate boxdd-sys:\n{log}")]
    NoBox2d { log: String },
    #[error("{words}")]
    Guest { words: String },
}

impl From<CompileError> for DeviceError {
    fn from(error: CompileError) -> Self {
        match error {
            CompileError::Cancelled => Self::Cancelled,
            error => Self::Compile(error),
        }
    }
}

impl DeviceError {
    pub(crate) fn file(path: &Path) -> impl FnOnce(io::Error) -> Self {
        |source| Self::File {
            path: path.to_owned(),
            source,
        }
    }
}

fn list(items: impl IntoIterator<Item: Display>) -> String {
    items
        .into_iter()
        .map(|item| item.to_string())
        .collect::<Vec<_>>()
        .join(", ")
}

fn and_more(count: usize) -> String {
    if count == 0 {
        String::new()
    } else {
        format!(" and {count} more")
    }
}

fn chip_hint(similar: &[String]) -> String {
    match similar {
        [] => {
            "names look like STM32F405RG or nRF52840_xxAA, and https://probe.rs/targets lists them"
                .into()
        }
        _ => format!("the nearest names are {}", list(similar)),
    }
}

/// probe-rs's outer errors say only which layer failed. The innermost has the cause.
fn root_cause(error: &(dyn Error + 'static)) -> String {
    let innermost = std::iter::successors(Some(error), |&error| error.source()).last();
    innermost
        .unwrap_or(error)
        .to_string()
        .trim_end_matches('.')
        .to_owned()
}

fn exception_name(number: u32) -> String {
    match number {
        HARD_FAULT => "a HardFault".into(),
        _ => format!("exception {number}, which has no handler,"),
    }
}

fn trap_name(cause: u32) -> String {
    match cause {
        0 | 1 => "a bad jump".into(),
        2 => "an illegal instruction".into(),
        4 | 5 => "a bad load".into(),
        6 | 7 => "a bad store".into(),
        _ => format!("cause {cause:#x}"),
    }
}

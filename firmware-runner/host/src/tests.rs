//! The faults of real boards, acted out by the virtual probe on an emulated STM32F405.

use std::time::Duration;

use physlab_engine::Layout;

use crate::emulator::Faults;
use crate::{Board, Chip, Connection, Device, DeviceError, ImageCache};

/// The emulated STM32F405's SysTick has 5.376 ticks an instruction, and the acted DWT this many.
const DWT_TICKS_PER_INSTRUCTION: f64 = 32.0;

fn board(faults: Faults) -> Board {
    let mut board = Board::emulated("netduinoplus2").unwrap();
    board.faults = faults;
    board
}

fn loaded(board: &Board, connection: Connection) -> Result<Device, DeviceError> {
    // The folder that cargo gives the other tests, so that they share the image.
    let program = std::env::current_exe().unwrap();
    let folder = program.ancestors().nth(3).unwrap();
    let cache = ImageCache::at(folder.join("tmp/cache/physlab/firmware"));
    let rust_target = board.rust_target().unwrap();
    let recipe = board.recipe(board.memory_plan(false)?, rust_target, &[Layout::AOS]);
    let image = cache.get(&recipe, || {})?;
    let mut device = Device::attach(board, connection)?;
    device.load(&image, || {})?;
    Ok(device)
}

fn assert_counts_right(device: &mut Device) {
    let [short, long] = [1, 1001].map(|rounds| device.spin(rounds).unwrap());
    assert_eq!(long - short, 2000);
}

#[test]
#[ignore = "needs QEMU and the chips' Rust targets: run ci/test"]
fn a_locked_chip_is_erased_only_with_permission() {
    let mut board = board(Faults {
        locked: true,
        ..Faults::default()
    });
    let nordic = Chip::named("nRF52840").unwrap();
    board.target.debug_sequence = nordic.target().debug_sequence.clone();
    let refusal = loaded(&board, Connection::default()).err().unwrap();
    let message = refusal.to_string();
    assert!(
        message.contains("locked") && message.contains("--allow-erase-all"),
        "{message}"
    );
    let connection = Connection {
        allow_erase_all: true,
        ..Connection::default()
    };
    assert_counts_right(&mut loaded(&board, connection).unwrap());
}

#[test]
#[ignore = "needs QEMU and the chips' Rust targets: run ci/test"]
fn an_image_that_never_starts_is_not_taken_for_a_stack_overflow() {
    let board = board(Faults {
        never_starts: true,
        ..Faults::default()
    });
    // No timeout could end this wait.
    let connection = Connection {
        timeout: Duration::MAX,
        ..Connection::default()
    };
    let error = loaded(&board, connection).unwrap().spin(1).unwrap_err();
    assert!(
        matches!(error, DeviceError::NotStarted { pc: Some(_) }),
        "{error}"
    );
}

#[test]
#[ignore = "needs QEMU and the chips' Rust targets: run ci/test"]
fn a_reset_that_fails_is_tried_again_but_not_for_ever() {
    let failing = |tries_per_reset| {
        let faults = Faults {
            tries_per_reset,
            ..Faults::default()
        };
        loaded(&board(faults), Connection::default())
    };
    assert_counts_right(&mut failing(2).unwrap());
    let message = failing(1000).err().unwrap().to_string();
    assert!(message.contains("did not reset"), "{message}");
}

#[test]
#[ignore = "needs QEMU and the chips' Rust targets: run ci/test"]
fn the_dwt_is_preferred_and_may_wrap_within_a_measurement() {
    // The calibration loop takes 64 million ticks, so the counter wraps in the middle of it.
    let board = board(Faults {
        dwt_start: Some(30_000_000u32.wrapping_neg()),
        ..Faults::default()
    });
    let mut device = loaded(&board, Connection::default()).unwrap();
    assert_counts_right(&mut device);
    assert_eq!(
        device.ticks_per_instruction,
        Some(DWT_TICKS_PER_INSTRUCTION)
    );
}

#[test]
#[ignore = "needs QEMU and the chips' Rust targets: run ci/test"]
fn a_slow_link_changes_no_count() {
    let board = board(Faults {
        latency: Duration::from_micros(500),
        ..Faults::default()
    });
    assert_counts_right(&mut loaded(&board, Connection::default()).unwrap());
}

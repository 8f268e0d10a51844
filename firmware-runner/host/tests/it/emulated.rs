//! Real probe-rs sessions with emulated chips. Whole sweeps are tested through the command line.

use std::path::Path;

use physlab_device::{Board, Connection, Device, Image, ImageCache, MemoryPlan, Recipe};
use physlab_engine::Layout;

/// The command line's tests use the same folder, and so the same images.
fn cache() -> ImageCache {
    ImageCache::at(Path::new(env!("CARGO_TARGET_TMPDIR")).join("cache/physlab/firmware"))
}

fn attach(machine: &str, connection: Connection) -> (Device, Recipe, Image) {
    let board = Board::emulated(machine).unwrap();
    let mut device = Device::attach(&board, connection).unwrap();
    let rust_target = board.chip().rust_target(device.has_fpu().unwrap());
    let memory = MemoryPlan::new(board.chip(), false).unwrap();
    let recipe = Recipe::new(board.chip(), memory, rust_target, &[Layout::AOS]);
    let image = cache().get(&recipe, || {}).unwrap();
    (device, recipe, image)
}

#[test]
#[ignore = "needs QEMU and the chips' Rust targets: run ci/test"]
fn only_the_cortex_m4f_says_that_it_has_an_fpu() {
    for (machine, expected) in [
        ("netduinoplus2", true),
        ("netduino2", false),
        ("microbit", false),
    ] {
        let mut device =
            Device::attach(&Board::emulated(machine).unwrap(), Connection::default()).unwrap();
        assert_eq!(device.has_fpu().unwrap(), expected, "{machine}");
    }
}

#[test]
#[ignore = "needs QEMU and the chips' Rust targets: run ci/test"]
fn a_loop_costs_its_instructions_also_across_wraps_of_the_counter() {
    for machine in ["netduinoplus2", "microbit"] {
        let (mut device, _, image) = attach(machine, Connection::default());
        device.load(&image, || {}).unwrap();
        let once = device.spin(1).unwrap();
        assert!(
            (2..=12).contains(&once),
            "{machine}: the timer's own cost shows in {once}"
        );
        for rounds in [2, 1000, 123_457] {
            assert_eq!(
                device.spin(rounds).unwrap() - once,
                2 * u64::from(rounds - 1),
                "{machine}"
            );
        }
        // Five wraps or more, each of which runs a handler of a few instructions.
        let long = device.spin(12_000_000).unwrap();
        assert!(long.abs_diff(24_000_000) < 200, "{machine}: {long}");
    }
}

#[test]
#[ignore = "needs QEMU and the chips' Rust targets: run ci/test"]
fn an_image_is_built_once_and_flashed_once() {
    let connection = Connection {
        under_reset: true,
        speed_khz: Some(1000),
        ..Connection::default()
    };
    let (mut device, recipe, image) = attach("netduinoplus2", connection);
    assert_eq!(
        cache()
            .get(&recipe, || panic!("it was built again"))
            .unwrap(),
        image
    );
    let mut flashes = 0;
    for _ in 0..2 {
        device.load(&image, || flashes += 1).unwrap();
        device.spin(1).unwrap();
    }
    assert_eq!(flashes, 1);
}

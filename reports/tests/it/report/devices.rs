//! What the report says of chips.

use physlab_reports::{Case, Status, Unit};

use super::runs::*;
use super::{assert_lacks, markdown};
use crate::samples::assert_says;

#[test]
fn a_stock_board_gives_estimates() {
    let mut board = on_device("soa", Unit::Cycles, 5_000.0);
    let report = markdown(&run(vec![board.clone()]));
    assert_says(
        &report,
        "At 100 MHz the worst step is about 100 µs. The stock image",
    );
    assert_says(&report, "| about 50.0 µs | about 100 µs |");

    board.summary.stock_clock = Some(false);
    let report = markdown(&run(vec![board]));
    assert_says(&report, "the worst step is 100 µs.");
    assert_lacks(&report, "stock image");
}

/// At 100 MHz and 50 Hz, a frame is two million cycles.
fn emulated(chip: &str, layout: &str, worst: f64) -> Case {
    let mut case = on_device(layout, Unit::Instructions, worst / 2.0);
    case.id += chip;
    let summary = &mut case.summary;
    (summary.target, summary.hz) = (format!("qemu:{chip}"), Some(50.0));
    (summary.heap_bytes, summary.stack_bytes) = (Some(30 << 10), Some(3 << 10));
    (summary.static_bytes, summary.ram_bytes) = (Some(1 << 10), Some(128 << 10));
    (summary.flash_bytes, summary.flash_limit) = (Some(90 << 10), Some(1 << 20));
    (summary.engine_ram_bytes, summary.engine_flash_bytes) = (Some(25 << 10), Some(70 << 10));
    case
}

#[test]
fn chips_are_set_against_the_frame_the_ram_and_the_flash() {
    let mut tiny = emulated("tiny", "soa", 0.0);
    (tiny.summary.status, tiny.summary.unit) = (Status::Skipped, Unit::Ns);
    (tiny.summary.step_max, tiny.summary.note) = (None, "it needs 34 KiB".into());
    (tiny.summary.engine_ram_bytes, tiny.summary.ram_bytes) = (Some(34 << 10), Some(16 << 10));
    let mut dual = emulated("dual", "soa", 1e5);
    dual.summary.clock_mhz = None;
    let report = markdown(&run(vec![
        emulated("slow", "soa", 3e6),
        emulated("quick", "soa", 2.5e6),
        emulated("quick", "aos", 5e5),
        tiny,
        dual,
    ]));
    assert_says(
        &report,
        "At 50 Hz, the worst step may fit the frame on qemu:quick; the worst step overruns the frame on qemu:slow; \
         there is no time to set against the frame on qemu:dual; the scene does not run on qemu:tiny.",
    );
    assert_says(
        &report,
        "| qemu:quick at 100 MHz | may fit | at least 5.00 ms | 25.0% | 25 KiB of 128 KiB | 70 KiB of 1 MiB | aos |",
    );
    assert_says(&report, "| **too slow** | at least 30.0 ms | 150% |");
    assert_says(&report, "did not run: it needs 34 KiB");
    assert_says(
        &report,
        "| qemu:dual | fits in memory | 100,000 instructions |",
    );
}

#[test]
fn a_verdict_names_a_small_cache_the_labs_share_and_figures_that_include_it() {
    let [mut cached, mut board, mut old] =
        ["cached", "board", "old"].map(|it| emulated(it, "aos", 5e5));
    cached.summary.flash_cache_bytes = Some(16 << 10);
    (board.summary.status, board.summary.step_max) = (Status::Skipped, None);
    (old.summary.engine_ram_bytes, old.summary.engine_flash_bytes) = (None, None);
    let report = markdown(&run(vec![cached, board, old]));
    for words in [
        "| may fit, but for misses of its 16 KiB cache |",
        "On qemu:cached a product runs its code from a serial flash",
        "the engine fits in memory on qemu:board, but the lab's player does not",
        "| 34 KiB of 128 KiB, with the lab | 90 KiB of 1 MiB, with the lab |",
    ] {
        assert_says(&report, words);
    }
}

//! What the engine needs of a chip, apart from the lab's player.

use super::M4F;
use crate::support::{Desk, Said, has, number};

const BALL: &str = r#"Body(name: "ball", shape: Circle(radius: 0.5))"#;
/// A scene of boxes has the least engine.
const BOX: &str = r#"Body(name: "box", shape: Box(width: 1, height: 1))"#;

/// The whole numbers in a note.
pub fn sizes(note: &str) -> Vec<f64> {
    let words = note.split([' ', ';']).map(|word| word.replace(',', ""));
    words.filter_map(|word| word.parse().ok()).collect()
}

/// Runs with no compiler and no emulator to be found, and gives the notes.
pub fn refusals(desk: &Desk, sweep: &str, target: &str) -> Vec<String> {
    let mut command = desk.command(&format!(
        "run {sweep} --layout aos --target {target} --out out --force"
    ));
    Said::by(
        command
            .env("PATH", desk.path("nowhere"))
            .env_remove("RUSTC"),
        3,
    );
    assert!(desk.summary("status").iter().all(|it| it == "skipped"));
    desk.summary("note")
}

#[test]
fn a_scene_that_clearly_cannot_fit_is_refused_before_any_build() {
    let desk = Desk::new();
    let pyramid = "pyramid --set rows=30";
    for target in ["qemu:STM32F103C8", "probe:STM32F103C8"] {
        let note = &refusals(&desk, pyramid, target)[0];
        has(note, "RAM: the engine needs at least");
        let sizes = sizes(note);
        assert!(
            matches!(sizes[..], [_, ram, 65_536.0, 20_480.0] if ram > 20_480.0),
            "{note}"
        );
    }
    desk.ball("steps: 5");
    let note = &refusals(&desk, "ball.ron", "qemu:STM32F103C6")[0];
    has(note, "too little flash:");
    has(note, "`continuous: false` makes it smaller");
}

#[test]
#[ignore = "needs QEMU and the chips' Rust targets: run ci/test"]
fn the_bound_that_refuses_early_is_below_what_builds_need() {
    let desk = Desk::new();
    let grid = |kind| {
        format!(
            "Grid(count: 200, columns: 10, spacing: 3, body: (kind: {kind}, shape: Box(width: 1, height: 1)))"
        )
    };
    let bare = "continuous: false, sleep: false";
    let no_pairs = format!("{bare}, broadphase: Off");
    let pool = format!("{bare}, capacity: Fixed(bodies: 1, contacts: 200)");
    let scenes = [
        (no_pairs.as_str(), BOX.to_owned()),
        (&no_pairs, grid("Dynamic")),
        (&no_pairs, grid("Static")),
        (&pool, BOX.to_owned()),
        ("continuous: true", BALL.to_owned()),
        (
            "continuous: true",
            "Body(shape: Circle(radius: 0.5), inertia: 2)".to_owned(),
        ),
        (bare, format!(r#"{BALL}, Revolute(b: "ball", at: (0, 1))"#)),
    ];
    for (index, (world, bodies)) in scenes.iter().enumerate() {
        let text = format!("Scenario(steps: 2, world: ({world}), bodies: [{bodies}])");
        desk.write(&format!("scenes/{index}.ron"), text);
    }
    let bounds = refusals(&desk, "scenes", "qemu:STM32F103C6");
    // Thumb-2 with an FPU is the densest code.
    desk.ok(&format!(
        "run scenes --layout aos --target {M4F} --out out --force"
    ));
    let rows = desk.rows("out/summary.csv");
    assert_eq!((rows.len(), bounds.len()), (scenes.len(), scenes.len()));
    for (row, bound) in rows.iter().zip(bounds) {
        let needs = ["engine_flash_bytes", "engine_ram_bytes"].map(|it| number(row, it));
        for (least, needed) in sizes(&bound).into_iter().zip(needs) {
            assert!(least <= 0.95 * needed, "{bound}, against {row:?}");
        }
        assert!(needs[0] < number(row, "flash_bytes"), "{row:?}");
    }
}

#[test]
#[ignore = "needs QEMU and the chips' Rust targets: run ci/test"]
fn what_the_lab_holds_does_not_count_against_an_emulated_chip() {
    let desk = Desk::new();
    // Checks are the lab's alone, and this many take more than the chip's 16 KiB.
    for (name, checks) in [("few", 1), ("many", 600)] {
        let checks = r#"(of: "ball", measure: Y, max: 1),"#.repeat(checks);
        let text = format!("Scenario(steps: 5, bodies: [{BALL}], expect: [{checks}])");
        desk.write(&format!("{name}.ron"), text);
    }
    let said = desk.ok("run few.ron many.ron --layout aos --target qemu:microbit --out out");
    assert_eq!(desk.summary("status"), ["ok"; 2]);
    let rows = desk.rows("out/summary.csv");
    assert!(number(&rows[1], "heap_bytes") > number(&rows[1], "ram_bytes"));
    let [few, many] = [0, 1].map(|index| number(&rows[index], "engine_ram_bytes"));
    assert!((many / few - 1.0).abs() < 0.05, "{few} and {many}");
    assert!(few > number(&rows[0], "bytes") + number(&rows[0], "engine_stack_bytes"));

    let report = desk.read("out/report.md");
    for room in [" of 16 KiB", " of 256 KiB"] {
        let before = said.out.split(room).next().unwrap();
        let needed = before.rsplit("  ").next().unwrap().trim();
        has(&report, &format!("{needed}{room}"));
    }
}

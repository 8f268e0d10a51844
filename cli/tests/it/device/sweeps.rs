//! Stock images on emulated boards.

use std::fs;

use super::M4F;
use super::needs::sizes;
use crate::support::{Desk, Row, Said, number};

const PHASES: [&str; 6] = ["bounds", "pairs", "collide", "solve", "integrate", "sleep"];
const KIB: f64 = 1024.0;

/// Runs on the host and on `target`. All that is not a cost must be the same, row for row.
pub fn assert_same_as_host(desk: &Desk, target: &str, sweep: &str) -> Said {
    let said = desk.ok(&format!(
        "run {sweep} --target host,{target} --samples 1 --contacts --out out"
    ));
    assert!(
        desk.summary("status").iter().all(|status| status == "ok"),
        "{}",
        said.err
    );
    for table in [
        "steps.csv",
        "bodies.csv",
        "events.csv",
        "checks.csv",
        "contacts.csv",
        "joints.csv",
    ] {
        if table == "joints.csv" && !desk.path("out/joints.csv").exists() {
            continue;
        }
        let (mut device, mut host) = (Vec::new(), Vec::new());
        for mut row in desk.rows(&format!("out/{table}")) {
            row.retain(|column, _| column != "time" && !PHASES.contains(&column.as_str()));
            let case = row.remove("case").unwrap();
            let side = if case.contains(target) {
                &mut device
            } else {
                &mut host
            };
            side.push((case.replace(&format!("/target={target}"), ""), row));
        }
        device.sort_by(|a, b| a.0.cmp(&b.0));
        host.sort_by(|a, b| a.0.cmp(&b.0));
        assert_eq!(device.len(), host.len(), "{table}");
        assert_eq!(
            device
                .iter()
                .zip(&host)
                .find(|(device, host)| device != host),
            None,
            "{table}"
        );
        assert!(!host.is_empty() || table == "checks.csv", "{table}");
    }
    said
}

/// Writes `bare.ron`: the built-in `pyramid`, for the barest firmware.
fn write_bare_pyramid(desk: &Desk) {
    let pyramid = desk.ok("show pyramid").out;
    let bare = pyramid.replace("world: (", "world: (continuous: false, ");
    assert_ne!(pyramid, bare);
    desk.write("bare.ron", bare);
}

fn cheapest(desk: &Desk, scenario: &str) -> Row {
    let rows = desk
        .rows("out/summary.csv")
        .into_iter()
        .filter(|row| row["scenario"] == scenario);
    rows.min_by(|a, b| number(a, "step_median").total_cmp(&number(b, "step_median")))
        .unwrap()
}

#[test]
#[ignore = "needs QEMU and the chips' Rust targets: run ci/test"]
fn the_cortex_m4f_has_the_hosts_bits_after_a_thousand_steps() {
    let desk = Desk::new();
    let said = assert_same_as_host(&desk, M4F, "small-level pyramid --set rows=8 --steps 1000");
    assert_eq!(desk.rows("out/steps.csv").len(), 12 * 1000);
    assert_eq!(
        said.err.matches("overwriting the flash").count(),
        6,
        "once for each layout, with and without continuous collision"
    );
}

#[test]
#[ignore = "needs QEMU and the chips' Rust targets: run ci/test"]
fn the_cortex_m0_has_the_hosts_bits_after_a_thousand_steps() {
    assert_same_as_host(
        &Desk::new(),
        "qemu:microbit",
        "pyramid --set rows=3 --steps 1000 --layout aos",
    );
}

#[test]
#[ignore = "needs QEMU and the chips' Rust targets: run ci/test"]
fn solvers_broad_phases_and_snapshots_work_as_on_the_host() {
    let desk = Desk::new();
    let pile = desk.ok("show pile").out;
    let reloading = pile.replace(
        "expect: [",
        "actions: [Every(steps: 7, action: Reload)], expect: [",
    );
    assert_ne!(pile, reloading);
    fs::write(desk.path("pile.ron"), reloading).unwrap();
    let axes = "--solver soft:2,impulse:4:2 --broadphase tree,rebuild --layout soa --payload 8";
    assert_same_as_host(
        &desk,
        M4F,
        &format!("pile.ron --set count=12 --steps 60 {axes}"),
    );
}

#[test]
#[ignore = "needs QEMU and the chips' Rust targets: run ci/test"]
fn the_smallest_chip_has_the_stack_to_reload() {
    let desk = Desk::new();
    let text = "Scenario(steps: 5, bodies: [Body(shape: Circle(radius: 1))], actions: [At(step: 2, action: Reload)])";
    fs::write(desk.path("reload.ron"), text).unwrap();
    desk.ok("run reload.ron --layout aos --target host,qemu:microbit --out out");
    assert_eq!(desk.summary("status"), ["ok"; 2]);
}

#[test]
#[ignore = "needs QEMU and the chips' Rust targets: run ci/test"]
fn an_image_runs_from_ram_without_touching_the_flash() {
    let desk = Desk::new();
    write_bare_pyramid(&desk);
    let said = assert_same_as_host(
        &desk,
        M4F,
        "bare.ron --set rows=3 --steps 30 --layout aos --from-ram",
    );
    assert!(!said.err.contains("overwriting"));
}

#[test]
#[ignore = "needs QEMU and the chips' Rust targets: run ci/test"]
fn every_physics_case_that_fits_passes() {
    let desk = Desk::new();
    let names = "asleep-in-sensor bounce-gains-nothing bounce-height clockwise-polygon disc-rolls \
        heavy-on-light kinematic-wakes masked-crowd mass-changed one-slot-reused pool-full \
        removal-ends-touch removed-twice same-centre seams slope-holds support-removed";
    for scene in physlab::scenarios::known_answers::ALL {
        if names.split(' ').any(|name| name == scene.name) {
            desk.write(&format!("cases/{}.ron", scene.name), scene.text);
        }
    }
    desk.ok(&format!(
        "run cases --layout hybrid --target {M4F} --out out"
    ));
    let summary = desk.rows("out/summary.csv");
    assert_eq!(summary.len(), names.split(' ').count());
    // Only the pool of 128 bodies and 512 contacts is too big for 128 KiB.
    let not_run = summary.iter().filter(|row| row["status"] != "ok");
    assert_eq!(
        not_run.map(|row| &row["scenario"]).collect::<Vec<_>>(),
        ["pool-full"]
    );
}

#[test]
#[ignore = "needs QEMU and the chips' Rust targets: run ci/test"]
fn costs_and_sizes_are_within_their_budgets() {
    let desk = Desk::new();
    write_bare_pyramid(&desk);
    desk.ok(&format!(
        "run small-level bare.ron --set rows=10 --target {M4F} --out out"
    ));
    let (level, pyramid) = (cheapest(&desk, "small-level"), cheapest(&desk, "bare"));
    assert!(
        number(&level, "step_median") <= 40_000.0 && number(&level, "bytes") <= 34.0 * KIB,
        "{level:?}"
    );
    assert!(number(&pyramid, "step_median") <= 290_000.0, "{pyramid:?}");
    assert!(number(&level, "flash_bytes") <= 80.0 * KIB, "{level:?}");
    assert_eq!(level["step_allocations"], "0");
    assert!(number(&pyramid, "step_allocations") > 0.0, "its pools grow");
    for row in desk.rows("out/summary.csv") {
        let [world, heap, stack, ram] =
            ["bytes", "heap_bytes", "stack_bytes", "ram_bytes"].map(|it| number(&row, it));
        assert!(
            0.0 < world && world < heap && 0.0 < stack && heap + stack < ram && ram == 128.0 * KIB,
            "{row:?}"
        );
        // The pyramid has enough bodies for its image to hold the grid.
        let most = if row["scenario"] == "bare" {
            96.0
        } else {
            88.0
        };
        assert!(number(&row, "flash_bytes") <= most * KIB, "{row:?}");
        assert!(
            number(&row, "step_max") >= number(&row, "step_median"),
            "{row:?}"
        );
    }
}

#[test]
#[ignore = "needs QEMU and the chips' Rust targets: run ci/test"]
fn two_runs_count_the_same_instructions_and_the_phases_add_up() {
    let [first, second] = ["", "--samples 2"].map(|flags| {
        let desk = Desk::new();
        let said = desk.ok(&format!(
            "run small-level --steps 100 --layout aos --target {M4F} --out out {flags}"
        ));
        assert!(
            !said.out.contains("µs") && !said.out.contains(" ms"),
            "{}",
            said.out
        );
        assert_eq!(
            (desk.summary("unit"), desk.summary("clock_mhz")),
            (vec!["instructions".into()], vec![String::new()])
        );
        desk.rows("out/steps.csv")
    });
    assert_eq!(first, second);
    for step in first {
        let (whole, parts) = (
            number(&step, "time"),
            PHASES.map(|phase| number(&step, phase)).iter().sum::<f64>(),
        );
        assert!((parts / whole - 1.0).abs() < 0.05, "{step:?}");
    }
}

#[test]
#[ignore = "needs QEMU and the chips' Rust targets: run ci/test"]
fn a_long_run_needs_no_more_ram_than_a_short_one() {
    let desk = Desk::new();
    desk.ball(r#"params: { "steps": 1 }, steps: "$steps""#);
    desk.ok(&format!(
        "run ball.ron --set steps=200,4000 --layout aos --target {M4F} --out out"
    ));
    let heap = desk.summary("heap_bytes");
    assert_eq!(
        (desk.rows("out/steps.csv").len(), &heap[0]),
        (4200, &heap[1])
    );
}

#[test]
#[ignore = "needs QEMU and the chips' Rust targets: run ci/test"]
fn a_failed_check_fails_the_run() {
    let desk = Desk::new();
    desk.ball(r#"steps: 60, expect: [(of: "ball", measure: Y, min: 0)]"#);
    desk.expect(
        1,
        &format!("run ball.ron --layout aos --target {M4F} --out out"),
    );
    assert_eq!(desk.summary("status"), ["failed"]);
}

#[test]
#[ignore = "needs QEMU and the chips' Rust targets: run ci/test"]
fn a_case_too_big_is_skipped_with_both_sizes_and_the_sweep_goes_on() {
    let desk = Desk::new();
    let line = "run pyramid --steps 5 --layout aos --target qemu:microbit --out out --force --set";
    desk.ok(&format!("{line} rows=12,2"));
    assert_eq!(desk.summary("status"), ["skipped", "ok"]);
    let note = &desk.summary("note")[0];
    // 78 bodies have at least 24 bytes of pose and velocity each, and 200 contacts far more.
    assert!(
        matches!(sizes(note)[..], [flash, ram, 262_144.0, 16_384.0] if flash < 262_144.0 && ram > 16_384.0),
        "{note}"
    );
    desk.expect(3, &format!("{line} rows=12"))
        .saying("no case could run");
}

#[test]
#[ignore = "needs QEMU and the chips' Rust targets: run ci/test"]
fn fit_gives_a_value_that_run_shows_to_be_safe() {
    let desk = Desk::new();
    let sweep = format!("pile --steps 40 --layout aos --target {M4F}@120");
    let said = desk.ok(&format!("fit {sweep} --vary count --within 500us --json"));
    let answer = &said.json()["cases"][0];
    said.saying("upper bound");
    let count = answer["value"].as_u64().unwrap();
    assert!(
        answer["limit"] == "time" && answer["budget"] == 60_000.0,
        "{answer}"
    );
    assert!(
        answer["upper_bound"] == true && answer["checked_from"] == 1,
        "{answer}"
    );
    desk.ok(&format!(
        "run {sweep} --set count=1..{} --out out",
        count + 1
    ));
    let mut rows = desk.rows("out/summary.csv");
    rows.sort_by_key(|row| number(row, "bodies") as u64);
    let worst: Vec<_> = rows.iter().map(|row| number(row, "step_max")).collect();
    let [below @ .., at, above] = &worst[..] else {
        panic!("{worst:?}");
    };
    assert!(
        below.iter().chain([at]).all(|&cost| cost <= 60_000.0) && *above > 60_000.0,
        "{worst:?}"
    );
    assert_eq!(answer["step_max"], *at);
}

#[test]
#[ignore = "needs QEMU and the chips' Rust targets: run ci/test"]
fn fit_says_when_ram_is_the_limit() {
    let line = "fit pyramid --vary rows --within 1e9instructions --steps 5 --layout aos --target qemu:microbit --json";
    let answer = &Desk::new().ok(line).json()["cases"][0];
    assert_eq!(answer["limit"], "ram");
    assert!(
        (3..12).contains(&answer["value"].as_u64().unwrap()),
        "{answer}"
    );
}

#[test]
#[ignore = "needs QEMU and the chips' Rust targets: run ci/test"]
fn devices_lists_the_boards_that_can_be_emulated() {
    let listing = Desk::new().ok("devices").out;
    assert!(
        listing.contains(M4F) && listing.contains("nRF51822"),
        "{listing}"
    );
}

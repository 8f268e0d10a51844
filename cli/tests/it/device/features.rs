//! The optional parts of an image. One image with all of them plays every scene here.

use std::fs;
use std::path::Path;

use super::M4F;
use super::sweeps::assert_same_as_host;
use crate::support::{Desk, has};

const IMAGE: &str = "firmware --chip STM32F405RG --rust-target thumbv7em-none-eabihf";
const IMAGE_WITH_EVERYTHING: &str = "--features all --snapshots";

/// Modules and types of the engine, as they stand in the names of symbols.
const PARTS: [&str; 6] = [
    "6joints",
    "8Compound",
    "7rounded",
    "5query",
    "10continuous",
    "10checkpoint",
];

/// Copies a stock image for the M4F into `image.elf`, and gives its size.
fn fetch_image(desk: &Desk, flags: &str) -> u64 {
    let built = desk.ok(&format!("{IMAGE} {flags} --json")).json();
    fs::copy(built["image"].as_str().unwrap(), desk.path("image.elf")).unwrap();
    built["flash_bytes"].as_u64().unwrap()
}

fn assert_same_with_everything_linked(desk: &Desk, scenario: &str) {
    fetch_image(desk, IMAGE_WITH_EVERYTHING);
    let sweep = format!("{scenario} --layout aos --firmware image.elf");
    assert_same_as_host(desk, M4F, &sweep);
}

#[test]
#[ignore = "needs QEMU and the chips' Rust targets: run ci/test"]
fn the_platformer_has_the_hosts_bits() {
    assert_same_with_everything_linked(&Desk::new(), "platformer");
}

#[test]
#[ignore = "needs QEMU and the chips' Rust targets: run ci/test"]
fn a_cart_crosses_a_bridge_with_the_hosts_bits() {
    let desk = Desk::new();
    let cart = Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("../scenarios/known-answers/joints/cart-crosses-bridge.ron");
    fs::copy(cart, desk.path("cart.ron")).unwrap();
    assert_same_with_everything_linked(&desk, "cart.ron");
    assert_eq!(desk.rows("out/joints.csv").len(), 2 * 15);
}

#[test]
#[ignore = "needs QEMU and the chips' Rust targets: run ci/test"]
fn a_rollback_of_30_bodies_has_the_hosts_bits() {
    let desk = Desk::new();
    let scenario = r#"Scenario(steps: 60, world: (capacity: Fixed(bodies: 31, contacts: 64)),
        bodies: [
            Body(kind: Static, shape: Box(width: 40, height: 1), position: (0, -0.5)),
            Grid(count: 30, columns: 10, spacing: 1.3, jitter: 0.1, body: (name: "boxes", shape: Box(width: 1, height: 1), position: (-6, 0.8))),
        ],
        actions: [Every(steps: 1, action: Rollback(steps: 4))])"#;
    desk.write("ahead.ron", scenario);
    assert_same_with_everything_linked(&desk, "ahead.ron");
}

#[test]
#[ignore = "needs QEMU and the chips' Rust targets: run ci/test"]
fn an_image_with_everything_fits_308_kib() {
    let bytes = fetch_image(&Desk::new(), IMAGE_WITH_EVERYTHING);
    assert!(bytes <= 308 * 1024, "{bytes}");
}

#[test]
#[ignore = "needs QEMU and the chips' Rust targets: run ci/test"]
fn a_plain_image_links_no_optional_part_and_skips_a_scene_that_needs_one() {
    let desk = Desk::new();
    let linked = |flags| {
        fetch_image(&desk, flags);
        let elf = fs::read(desk.path("image.elf")).unwrap();
        let symbols = String::from_utf8_lossy(&elf);
        PARTS.map(|part| symbols.contains(part))
    };
    assert_eq!(linked(IMAGE_WITH_EVERYTHING), PARTS.map(|_| true));
    assert_eq!(linked(""), PARTS.map(|_| false));
    desk.ball("steps: 5");
    let line = format!("run ball.ron --layout aos --target {M4F} --firmware image.elf --out ball");
    desk.ok(&line)
        .saying("the image has no continuous collision");
    let line = format!("run platformer --layout aos --target {M4F} --firmware image.elf --out out");
    desk.expect(3, &line);
    has(&desk.summary("note")[0], "built without capsules");
}

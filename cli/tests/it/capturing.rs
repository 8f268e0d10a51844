//! `physlab capture`, and the way from a capture to a gate.

use crate::support::Desk;

#[test]
fn it_writes_the_header_and_replaces_no_file() {
    let desk = Desk::new();
    for _ in 0..2 {
        desk.ok("capture src");
    }
    assert_eq!(
        desk.read("src/physlab_capture.h"),
        physlab_capture::BOX2D_HEADER
    );
    desk.write("physlab_capture.h", "mine");
    desk.refuses("capture", &["already exists"]);
    assert_eq!(desk.read("physlab_capture.h"), "mine");
}

#[test]
#[cfg(unix)]
fn the_manual_takes_a_capture_to_a_gate() {
    use crate::manual::{commands, read, shell};
    use physlab_engine::{BodyDef, Settings, Shape, Vec2, World};

    // In the usual gravity the ball would fall past the manual's check.
    let mut settings = Settings::default();
    settings.gravity = Vec2::new(0.0, -1.6);
    let mut world = World::new(settings).unwrap();
    world
        .insert(&BodyDef::new(Shape::circle(0.5).unwrap()))
        .unwrap();
    let desk = Desk::new();
    desk.write(
        "game.ron",
        physlab_capture::from_physlab(&world, |_| None)
            .unwrap()
            .scenario,
    );
    let page = read("docs/capturing.md");
    let (_, bench) = page.split_once("In `bench.ron`:\n\n```text\n").unwrap();
    desk.write("bench.ron", bench.split("```").next().unwrap());
    for mut line in commands("docs/capturing.md") {
        if !cfg!(feature = "peers") {
            line = line.replace(",box2d,rapier", "");
        }
        if line.starts_with("physlab run") {
            line += " --samples 1";
        }
        shell(&desk, &line);
    }
    assert!(desk.distinct("new/summary.csv", "status").iter().eq(["ok"]));
}

//! `physlab_capture.h` in `game.c`, linked with the Box2D that the lab has.
#![cfg(unix)]

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::sync::LazyLock;

use physlab_peers::Box2d;
use physlab_scenarios::Player;

use super::trace::*;
use crate::play::setup;

const STRICT: [&str; 5] = ["-Wall", "-Wextra", "-Wshadow", "-pedantic", "-Werror"];

fn succeed(command: &mut Command) -> Output {
    let output = command.output().unwrap();
    assert!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
    output
}

fn folder() -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join("capture")
}

/// `boxdd-sys` tells a dependent neither where its headers are, nor its library.
fn box2d() -> (PathBuf, PathBuf) {
    let arguments = [
        "metadata",
        "--format-version=1",
        "--locked",
        "--filter-platform=host-tuple",
    ];
    let metadata = succeed(Command::new(env!("CARGO")).args(arguments)).stdout;
    let metadata: serde_json::Value = serde_json::from_slice(&metadata).unwrap();
    let mut packages = metadata["packages"].as_array().unwrap().iter();
    let manifest = &packages.find(|it| it["name"] == "boxdd-sys").unwrap()["manifest_path"];
    let headers = Path::new(manifest.as_str().unwrap()).with_file_name("third-party/box2d/include");
    let builds = fs::read_dir(std::env::current_exe().unwrap().with_file_name("../build")).unwrap();
    let libraries = builds.map(|build| build.unwrap().path().join("out/libbox2d.a"));
    let dated = libraries.filter_map(|path| Some((path.metadata().ok()?.modified().ok()?, path)));
    (headers, dated.max().unwrap().1)
}

static GAME: LazyLock<PathBuf> = LazyLock::new(|| {
    let (folder, (headers, library)) = (folder(), box2d());
    fs::create_dir_all(&folder).unwrap();
    fs::write(
        folder.join("physlab_capture.h"),
        physlab_capture::BOX2D_HEADER,
    )
    .unwrap();
    fs::write(folder.join("game.c"), include_str!("game.c")).unwrap();
    let compiler = |name| {
        let mut command = Command::new(name);
        command
            .current_dir(&folder)
            .args(STRICT)
            .arg("-isystem")
            .arg(&headers)
            .arg("game.c");
        command
    };
    succeed(compiler("c++").arg("-fsyntax-only"));
    succeed(
        compiler("cc")
            .arg(library)
            .args(["-std=c99", "-lm", "-lpthread", "-o", "game"]),
    );
    folder.join("game")
});

struct Game {
    scenario: String,
    report: String,
    states: Vec<State>,
}

fn game(scene: &str, steps: u32) -> Game {
    let file = folder().join(format!("{scene}-{steps}.ron"));
    let output = succeed(
        Command::new(&*GAME)
            .args([scene, &steps.to_string()])
            .arg(&file),
    );
    let printed = String::from_utf8(output.stdout).unwrap();
    let numbers = Vec::from_iter(printed.split_whitespace().map(|it| it.parse().unwrap()));
    Game {
        scenario: fs::read_to_string(file).unwrap(),
        report: String::from_utf8(output.stderr).unwrap(),
        states: numbers.as_chunks().0.into(),
    }
}

#[test]
fn every_shape_and_joint_follows_the_game() {
    for (steps, tolerance) in [(0, FROM_THE_START), (10, FROM_MID_RUN)] {
        let game = game("all", steps);
        let mut losses = game
            .report
            .lines()
            .filter(|line| !line.starts_with("contacts"));
        assert_eq!(
            losses.next(),
            Some("categories, numbered anew from bit 0: 2")
        );
        assert_eq!(losses.next(), None);
        assert_follows(&played::<Box2d>(&game.scenario), &game.states, tolerance);
    }
}

#[test]
fn a_game_in_pixels_is_the_same_game_in_metres() {
    let (pixels, metres) = (game("pixels", 0), game("metres", 0));
    assert!(pixels.report.contains("turned into metres"));
    // To scale by a power of two rounds nothing.
    let body = |game: &Game| game.scenario.split_once("Scenario(").unwrap().1.to_owned();
    assert_eq!(body(&pixels), body(&metres));
}

#[test]
fn sleepers_sleep_until_they_are_struck() {
    let game = game("sleepers", 60);
    let played = played::<Box2d>(&game.scenario);
    assert_sleepers_wake(&played, &game.states);
}

#[test]
fn names_stay_text_and_what_is_lost_is_told() {
    let game = game("oddities", 0);
    let losses = [
        "names that are not UTF-8, with U+FFFD for each stray byte: 1",
        "dynamic bodies without mass, as kinematic: 1",
        "locks on rotation, as an endless inertia: 1",
        "soft welds, as rigid: 2",
        "motor joints without a linear spring, as joints that hold nothing: 1",
        "joints' thresholds for events, as the loads that break them: 1",
        "bodies that were not found, being disabled or meeting nothing, left out: 1",
    ];
    assert_eq!(Vec::from_iter(game.report.lines()), losses);
    let listed = game
        .scenario
        .lines()
        .filter_map(|line| line.strip_prefix("// - "));
    assert_eq!(Vec::from_iter(listed), losses);

    assert!(
        game.scenario
            .contains("position: (-7, 3), fixed_rotation: true")
    );

    for carried in [
        "surface_speed: 1, rolling_resistance: 0.25",
        "enabled: false",
        "break_force: 50",
        "spring: (hz: 4, damping: 0.5), max: 30",
    ] {
        assert!(game.scenario.contains(carried), "{carried}");
    }

    let scenario = read(&game.scenario);
    let player = Player::new(&scenario.program, Box2d::new(setup(&scenario)).unwrap()).unwrap();
    let names = [
        "static",
        "a",
        "a[0]",
        "a[ 0]",
        "\"),\n\\\r$x",
        "é🙂",
        "\u{fffd}\u{fffd} \u{fffd}",
        "kinematic",
    ];
    let name = |label: physlab_scenarios::Label| scenario.group_name(label.group);
    let ends = player
        .joints()
        .map(|joint| [name(joint.a.unwrap()), name(joint.b)]);
    assert_eq!(
        Vec::from_iter(ends.take(7)),
        Vec::from_iter(names.windows(2))
    );
}

#[test]
fn a_file_that_cannot_be_written_is_told() {
    let mut game = Command::new(&*GAME);
    let output = game
        .args(["all", "0"])
        .arg(folder().join("none/game.ron"))
        .output()
        .unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(output.stderr.starts_with(b"cannot write "));
}

//! Seeded fuzzing of the reader, the decoder and the player. `PHYSLAB_FUZZ_ROUNDS=1000000` runs longer.

use std::collections::BTreeMap;
use std::{env, fs, panic};

use physlab_scenarios::engine::{BroadPhase, EventKind, Layout, Platform, World};
use physlab_scenarios::{
    DecodeError, Depth, Observer, Overrides, Player, Program, ScenarioFile, builtin,
};

use crate::support::*;

/// Runs a round for each seed, and returns the share of them that got as far as playing.
fn rounds(divisor: u64, round: impl Fn(&mut Dice) -> bool + panic::RefUnwindSafe) -> f64 {
    let count = env::var("PHYSLAB_FUZZ_ROUNDS").map_or(4000, |n| n.parse().unwrap()) / divisor;
    let played = (0..count).filter(|&seed| {
        panic::catch_unwind(|| round(&mut Dice::new(seed)))
            .unwrap_or_else(|_| panic!("seed {seed}"))
    });
    played.count() as f64 / count as f64
}

fn corpus() -> Vec<String> {
    let paths = files_in("tests/cases/refused");
    let known = physlab_scenarios::known_answers::ALL.iter();
    let builtins = builtin::ALL.iter().filter(|builtin| !is_large(builtin));
    (paths.iter().map(|path| fs::read_to_string(path).unwrap()))
        .chain(known.map(|scene| scene.text.to_owned()))
        .chain(builtins.map(|builtin| builtin.text.to_owned()))
        .chain([builtin::starter("a")])
        .collect()
}

/// Plays the start of a program. An error is fine; a panic or a hang is not.
fn play_a_little(program: &Program) -> bool {
    let Ok(world) = World::new(*program.settings()) else {
        return false;
    };
    let Ok(mut player) = Player::new(program, world) else {
        return false;
    };
    let mut observer = Observer::new(&mut player).unwrap();
    while player.steps_done() < program.steps().min(4) && player.step(None).is_ok() {
        observer.observe(&mut player, Depth::Full, &mut |_| {});
    }
    true
}

const NUMBERS: &[&str] = &[
    "0",
    "1",
    "2",
    "-1",
    "-0.0",
    "0.5",
    "255",
    "1e-45",
    "1e-20",
    "1e-6",
    "1e9",
    "-1e19",
    "3e38",
    "-3e38",
    "NaN",
    "4294967296",
    "\"$count\"",
    "\"$i - 1\"",
    "\"random(-2, 2)\"",
    "\"1 / (2 % 1)\"",
    "\"min(1e30, é\"",
];
const TOKENS: &[&str] = &[
    "(",
    ")",
    "[",
    "]",
    "{",
    "}",
    ",",
    ":",
    "\"",
    "'",
    "\\",
    "/*",
    "*/",
    "//",
    "\r",
    "#![",
    "Some(",
    "None",
    "r#",
    "r\"",
    "b'",
    "..",
    "é",
    "“",
    "\0",
    "\u{feff}",
    "\u{2028}",
    "[0]",
    "$",
    "Static",
    "true",
    "sensor: true,",
    "mass: 1,",
    "center: (1, 0),",
    "rounding: 0.1,",
    "[-1]",
    "[1..]",
    " * ",
    "Repeat(count: 3, each: []),",
    "Place(prefab: \"cart\"),",
    "Include(\"no-such-file.ron\"),",
];

fn mutate(dice: &mut Dice, text: &mut String, corpus: &[String]) {
    let at = text.floor_char_boundary(dice.below(text.len() + 1));
    let in_number = |c: char| c.is_ascii_digit() || c == '.';
    match dice.below(8) {
        0 => text.insert_str(at, dice.pick::<&str>(TOKENS)),
        1 => text.replace_range(at..text.floor_char_boundary(at + dice.below(12)), ""),
        2 => {
            let lines: Vec<_> = dice.pick(corpus).split_inclusive('\n').collect();
            text.insert_str(
                text[..at].rfind('\n').map_or(0, |n| n + 1),
                dice.pick::<&str>(&lines),
            );
        }
        _ => {
            let start = text[at..].find(in_number).map_or(at, |n| at + n);
            let end = text.len() - text[start..].trim_start_matches(in_number).len();
            text.replace_range(start..end, dice.pick::<&str>(NUMBERS));
        }
    }
}

#[test]
fn mangled_files_are_refused_or_played() {
    let corpus = corpus();
    let played = rounds(1, |dice| {
        let mut text = dice.pick(&corpus).clone();
        for _ in 0..=dice.below(3) {
            mutate(dice, &mut text, &corpus);
        }
        let mut bytes = text.into_bytes();
        if dice.below(20) == 0 {
            bytes.truncate(dice.below(bytes.len()));
            bytes.insert(dice.below(bytes.len() + 1), dice.below(256) as u8);
        }
        let file = ScenarioFile::parse("fuzz.ron", &bytes);
        // A block comment makes the reader ask the `ron` crate, which it does not for plain files.
        let judged = ScenarioFile::parse("fuzz.ron", &[&bytes[..], b"\n/**/"].concat());
        assert!(judged.is_ok() || file.is_err(), "{judged:?}");
        match file.and_then(|file| file.resolve(&Overrides::default())) {
            Ok(scenario) => {
                let bytes = scenario.program.encode();
                assert_eq!(Program::decode(&bytes).unwrap().encode(), bytes);
                scenario.program.peak_bodies() <= 400
                    && !is_long(&bytes)
                    && play_a_little(&scenario.program)
            }
            Err(error) => {
                assert!(error.position().is_some() && error.to_string().lines().count() >= 4);
                false
            }
        }
    });
    assert!(played > 0.1, "only {played} of the files were played");
}

/// Whether the program holds a count too large to play in a test.
fn is_long(bytes: &[u8]) -> bool {
    let text = format!("{:?}", Program::decode(bytes).unwrap());
    let above = |field: &str, most: u64| {
        text.split(field).skip(1).any(|rest| {
            let digits = rest.split(|c: char| !c.is_ascii_digit()).next().unwrap();
            digits.parse().is_ok_and(|count: u64| count > most)
        })
    };
    [
        "count: ",
        "cells: ",
        " bodies: ",
        "contacts: ",
        "moving: ",
        "statics: ",
        "shapes: ",
        "pieces: ",
        "joints: ",
        "ahead: ",
    ]
    .iter()
    .any(|field| above(field, 2000))
        || above("rows: ", 30)
}

/// The encoding's checksum, written again, so that changed bytes get past it to the decoder.
fn seal(bytes: &mut Vec<u8>) {
    let sum = bytes.iter().fold(1u32, |sum, &byte| {
        let mut bits = sum ^ u32::from(byte);
        bits = (bits ^ (bits >> 16)).wrapping_mul(0x7feb_352d);
        bits = (bits ^ (bits >> 15)).wrapping_mul(0x846c_a68b);
        bits ^ (bits >> 16)
    });
    bytes.extend(sum.to_le_bytes());
}

#[test]
fn mangled_programs_are_refused_or_played() {
    let scenes = (0..40).map(|seed| compile(&random_scene(&mut Dice::new(seed), "Grow")));
    let programs: Vec<_> = scenes.map(|scenario| scenario.program.encode()).collect();
    let played = rounds(2, |dice| {
        let mut bytes = dice.pick(&programs).clone();
        bytes.truncate(bytes.len() - 4);
        for _ in 0..=dice.below(3) {
            let at = dice.below(bytes.len());
            match dice.below(8) {
                0 => bytes.insert(at, dice.below(256) as u8),
                1 => drop(bytes.remove(at)),
                2 | 3 => bytes[at] = dice.below(256) as u8,
                _ => bytes[at] ^= 1 << dice.below(7),
            }
        }
        seal(&mut bytes);
        Program::decode(&bytes).is_ok_and(|program| {
            program.peak_bodies() <= 2000 && !is_long(&bytes) && play_a_little(&program)
        })
    });
    assert!(played > 0.05, "only {played} of the programs were played");
}

#[test]
fn a_damaged_program_is_refused() {
    let bytes = compile(&random_scene(&mut Dice::new(1), "Grow"))
        .program
        .encode();
    for at in 0..bytes.len() {
        assert_eq!(
            Program::decode(&bytes[..at]).unwrap_err(),
            DecodeError::Damaged
        );
        let mut changed = bytes.clone();
        changed[at] ^= 2;
        assert_eq!(Program::decode(&changed).unwrap_err(), DecodeError::Damaged);
    }
}

fn random_body(dice: &mut Dice, name: &str) -> String {
    let shape = dice.pick(&[
        "Circle(radius: 0.4)",
        "Box(width: 1, height: 0.6)",
        "Polygon([(0, 0), (1, 0), (0.2, 0.9)])",
        "Segment(from: (-1, 0), to: (1, 0))",
        "Capsule(from: (0, 0), to: (0.5, 0.2), radius: 0.2)",
        "Box(width: 0.6, height: 0.4), rounding: 0.1",
        "Outline([(0, 0), (1, 0), (1, 0.3), (0.3, 0.3), (0.3, 0.8), (0, 0.8)])",
    ]);
    let traits = dice.pick(&[
        "",
        "",
        "",
        "restitution: 0.7",
        "kind: Static",
        "kind: Kinematic, spin: 1",
        "kind: Kinematic",
        "sensor: true",
        "kind: Static, sensor: true",
        "layer: 2, mask: 3",
        "linear_damping: 3, angular_damping: 2",
        "extra_iterations: 3",
        "fixed_rotation: true, gravity_scale: 0.5",
        "collision_group: -1, asleep: true",
        "center: (0.1, 0), inertia: 0.3",
    ]);
    let (x, y) = (dice.below(8), dice.below(4));
    format!("(name: {name:?}, shape: {shape}, mass: 1, position: ({x}, {y}.4), {traits})")
}

fn random_grid(dice: &mut Dice, name: &str) -> String {
    let (count, body) = (1 + dice.below(5), random_body(dice, name));
    format!("Grid(count: {count}, columns: 3, spacing: 1.1, jitter: 0.1, body: {body})")
}

fn random_joint(dice: &mut Dice) -> String {
    let joint = dice.pick(&[
        "Revolute(at: (3, 2), limits: (-1, 1), motor: (speed: 1, max: 5)",
        "Prismatic(at: (3, 2), axis: (1, 1), spring: (hz: 2, damping: 0.5)",
        "Wheel(at: (3, 2), axis: (0, 1), collide: true",
        "Distance(from: (2, 2), to: (4, 2)",
        "Rope(from: (2, 2), to: (4, 2), length: 3",
        "Weld(at: (3, 2)",
    ]);
    let a = dice.pick(&["", "a: \"a\",", "a: \"b[0]\","]);
    format!("{joint}, {a} b: {:?})", dice.pick(&["c", "d[0]"]))
}

/// A small scene that uses the whole language, and ends by removing every body.
fn random_scene(dice: &mut Dice, capacity: &str) -> String {
    let names = ["a", "b", "c", "d"];
    let mut bodies = names.map(|name| random_grid(dice, name)).join(",");
    if dice.below(2) == 0 {
        bodies += &format!(", {}", random_joint(dice));
    }
    let mut actions = String::new();
    for _ in 0..dice.below(9) {
        let name = *dice.pick(&names);
        let on = format!("\"{name}{}\"", dice.pick(&["", "", "[0]", "[-1]", "[0..]"]));
        let action = match dice.below(15) {
            0 | 1 => format!("Spawn({})", random_grid(dice, name)),
            2 => format!("Remove({on})"),
            3 => format!(
                "Churn(on: {on}, count: 2, pick: {})",
                dice.pick(&["Random", "Oldest"])
            ),
            4 => format!("Force(on: {on}, force: (30, 5), torque: 2)"),
            5 => format!("Impulse(on: {on}, impulse: (0, 2))"),
            6 => format!("Set(on: {on}, position: (3, 1), angle: 1)"),
            7 => format!(
                "Set(on: {on}, layer: {}, mask: {})",
                dice.below(4),
                dice.below(4)
            ),
            8 => format!("Set(on: {on}, mass: 5)"),
            9 => format!("Set(on: {on}, velocity: (1, 0), spin: 0)"),
            10 => format!("Spawn({})", random_joint(dice)),
            11 => format!("Cast(name: \"ray\", on: {on}, from: (0, 0), to: (3, -2), radius: 0.1)"),
            12 => "Overlap(shape: Circle(radius: 2), position: (3, 1))".to_owned(),
            13 => "Rollback(steps: 2)".to_owned(),
            _ => "ReadPoses".to_owned(),
        };
        let (period, from) = (15 + dice.below(150), dice.below(120));
        actions += &format!("Every(steps: {period}, from: {from}, until: 149, action: {action}),");
    }
    let ending = names
        .map(|name| format!("At(step: 149, action: Remove({name:?}))"))
        .join(",");
    let solver = dice.pick(&["Soft(substeps: 4)", "Soft(substeps: 1)", "Impulse()"]);
    format!(
        "Scenario(steps: 150, world: (solver: {solver}, capacity: {capacity}),
            bodies: [Body(kind: Static, shape: Box(width: 30, height: 2), position: (0, -1)), {bodies}],
            actions: [{actions} {ending}],
            expect: [(measure: StaleHits, max: 0, when: Always), (of: \"a[0]\", measure: TouchEnds, min: 0)])"
    )
}

#[test]
fn random_scenes_pair_their_events_and_agree_however_they_are_run() {
    rounds(25, |dice| {
        let text = random_scene(dice, "Grow");
        let scenario = compile(&text);
        let run = play(&scenario);
        assert_none(failures(&text, &scenario, &run));
        let mut open = BTreeMap::new();
        for event in &run.events {
            let sensor = matches!(event.kind, EventKind::SensorBegin | EventKind::SensorEnd);
            let begins = matches!(event.kind, EventKind::SensorBegin | EventKind::TouchBegin);
            let was_open = open
                .insert((sensor, event.a, event.b), begins)
                .unwrap_or(false);
            assert_ne!(was_open, begins, "{event:?} in {text}");
        }
        assert!(
            open.values().all(|open| !open),
            "a touch never ended in {text}"
        );

        let hash = |text: &str, broadphase, layout| {
            let shortened = overrides(|o| (o.steps, o.broadphase) = (Some(149), Some(broadphase)));
            hash_on(
                &compile_with(text, &shortened).program,
                Platform::new(layout),
            )
        };
        let expected = hash(&text, BroadPhase::Auto, Layout::HYBRID);
        let reloading = text.replace(
            ")],\n            expect",
            "), Every(steps: 7, action: Reload)], expect",
        );
        let pool = format!(
            "Fixed(bodies: {}, contacts: 4000)",
            scenario.program.peak_bodies()
        );
        for (how, other) in [
            ("reloading", reloading),
            ("fixed", text.replace("Grow", &pool)),
        ] {
            assert_ne!(other, text);
            let broadphase = *dice.pick(&[BroadPhase::Tree, BroadPhase::Rebuild]);
            let found = hash(&other, broadphase, *dice.pick(&Layout::ALL));
            assert_eq!(found, expected, "{how} under {broadphase:?}: {text}");
        }
        true
    });
}

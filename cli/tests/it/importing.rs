//! `physlab import`.

use crate::support::{Desk, has};

pub const CAVE: &str = include_str!("../../../import/tests/fixtures/cave.tmx");
const TOWER: &str = include_str!("../../../import/tests/fixtures/tower.ldtk");

const MOON: &str = r#"{"gravity": {"x": 0, "y": -1.6}, "stepsPerSecond": 30, "body": [
    {"name": "rock", "type": 2, "awake": true, "position": 0,
     "fixture": [{"density": 1, "circle": {"center": 0, "radius": 0.5}}]}]}"#;

fn desk() -> Desk {
    let desk = Desk::new();
    desk.write("maps/cave.tmx", CAVE);
    desk
}

#[test]
fn it_says_what_it_took_and_what_it_lost() {
    let desk = desk();
    let said = desk.ok("import maps/cave.tmx");
    has(&said.out, "took from the layer \"Collision\": 2 objects\n");
    has(
        &said.err,
        "warning: approximated ellipses, by polygons of 16 points: 1\n",
    );
    has(&desk.ok("check cave.ron").out, "cave.ron: ok");

    let json = desk
        .ok("import maps/cave.tmx --layer Collision --pixels-per-metre 8 --out few/two.ron --json")
        .json();
    assert_eq!(json["file"], "few/two.ron");
    assert_eq!(
        json["losses"][0]["what"],
        "layers from which nothing was taken (\"rock\", \"Spawns\")"
    );
    assert_eq!(json["losses"][0]["count"], 2);
    // The boulder's middle is at (84, 104) in a map 128 pixels high.
    has(&desk.read("few/two.ron"), "position: (10.5, 3)");
}

#[test]
fn it_replaces_only_what_it_wrote_itself() {
    let desk = desk();
    desk.ok("import maps/cave.tmx --out cave.ron");
    desk.ok("import maps/cave.tmx --out cave.ron --layer rock");
    desk.write(
        "cave.ron",
        desk.read("cave.ron").replace("steps: 600", "steps: 6"),
    );
    for out in ["cave.ron", "rest.ron"] {
        desk.refuses(&format!("import maps/cave.tmx --out {out}"), &["--force"]);
    }
    desk.refuses(
        "import maps/cave.tmx --out maps/../maps/cave.tmx --force",
        &["is the file to import"],
    );
    desk.refuses(
        "import maps/cave.tmx --out maps --force",
        &["is not a file"],
    );
    desk.ok("import maps/cave.tmx --out cave.ron --force");
    has(&desk.read("cave.ron"), "steps: 600");
}

#[test]
fn a_level_of_a_project_is_chosen_by_name() {
    let desk = desk();
    desk.write("tower.ldtk", TOWER);
    has(
        &desk.ok("import tower.ldtk").out,
        "the level \"Hall\", the first of 2; --level NAME",
    );
    has(
        &desk.ok("import tower.ldtk --level Roof --out roof.ron").out,
        "the level \"Roof\"\n",
    );
    desk.refuses("import tower.ldtk --level Roof", &["another file or level"]);
    desk.refuses("import tower.ldtk --level Cellar", &["\"Hall\", \"Roof\""]);
    desk.refuses("import maps/cave.tmx --level Hall", &["leave out --level"]);
}

#[test]
fn it_replaces_only_what_came_from_the_same_source() {
    let desk = desk();
    desk.write("other/cave.tmx", CAVE);
    desk.write("other/cave.json", MOON);
    desk.ok("import maps/cave.tmx");
    let first = desk.read("cave.ron");
    has(&first, "// Source: \"maps/cave.tmx\"\n");
    for other in ["other/cave.json", "other/cave.tmx"] {
        desk.refuses(&format!("import {other}"), &["another file", "--force"]);
        assert_eq!(desk.read("cave.ron"), first);
    }
    desk.write("cave.ron", first.replace('\n', "\r\n"));
    desk.ok("import other/../maps/cave.tmx --out maps/../cave.ron");
    assert_eq!(desk.read("cave.ron"), first);
    desk.ok("import other/cave.json --force");
    desk.refuses("import maps/cave.tmx", &["another file"]);
}

#[test]
fn an_included_level_keeps_its_gravity() {
    let desk = Desk::new();
    desk.write("moon.json", MOON);
    desk.ok("import moon.json");
    desk.write(
        "game.ron",
        r#"Scenario(steps: 15, bodies: [Include("moon.ron")],
            expect: [(of: "rock", measure: Vy, min: -0.81, max: -0.79)])"#,
    );
    desk.ok("run game.ron --layout soa --samples 1");
}

#[test]
fn bad_input_writes_nothing() {
    let desk = desk();
    desk.write("cave.tmj", r#"{"tilewidth": 16}"#);
    desk.refuses("import cave.tmj", &["cannot import cave.tmj", ".tmx map"]);
    desk.refuses("import gone.tmx", &["gone.tmx"]);
    desk.refuses("import maps", &["not a file"]);
    desk.refuses(
        "import maps/cave.tmx --layer Rock",
        &["\"rock\", \"Collision\", \"Spawns\""],
    );
    for scale in ["0", "-16", "NaN", "inf"] {
        desk.refuses(
            &format!("import maps/cave.tmx --pixels-per-metre {scale}"),
            &["above 0"],
        );
    }
}

#[test]
#[cfg(unix)]
fn the_manual_takes_a_map_to_a_report() {
    use crate::manual::{commands, read, shell};

    let desk = Desk::new();
    desk.write("cave.tmx", CAVE);
    desk.write("tower.ldtk", TOWER);
    desk.write(
        "cave.tmj",
        include_str!("../../../import/tests/fixtures/cave.tmj"),
    );
    desk.write(
        "cart.json",
        include_str!("../../../import/tests/fixtures/cart.json"),
    );
    let page = read("docs/importing.md");
    let (_, game) = page.split_once("In `game.ron`:\n\n```text\n").unwrap();
    desk.write("game.ron", game.split("```").next().unwrap());
    let engines: &[&str] = if cfg!(feature = "peers") {
        &["box2d", "physlab", "rapier"]
    } else {
        &["physlab"]
    };
    for line in commands("docs/importing.md") {
        // A build without the peers still follows every other step.
        let line = if cfg!(feature = "peers") {
            line
        } else {
            line.replace(",box2d,rapier", "")
        };
        let quickly = if line.starts_with("physlab run") {
            " --samples 1"
        } else {
            ""
        };
        shell(&desk, &(line + quickly));
    }
    assert!(
        desk.distinct("compared/summary.csv", "engine")
            .iter()
            .eq(engines)
    );
    assert!(
        desk.distinct("compared/summary.csv", "status")
            .iter()
            .eq(["ok"])
    );
    let report = desk.read("compared/report.html");
    assert_eq!(report.matches("class=\"replay\"").count(), 1);
    assert_eq!(report.matches("\"costumes\":").count(), engines.len());
    // On every engine the crates are still in the cave, whose walls are a metre thick.
    let bodies = desk.rows("compared/bodies.csv");
    let crates: Vec<_> = bodies
        .iter()
        .filter(|body| body["name"] == "crates")
        .collect();
    assert!(crates.len() >= 10 * engines.len());
    for body in crates {
        let [x, y] = ["x", "y"].map(|column| crate::support::number(body, column));
        assert!(
            (1.0..11.0).contains(&x) && (1.0..7.0).contains(&y),
            "{body:?}"
        );
    }
}

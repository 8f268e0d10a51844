use std::fs;

use physlab_import::{Error, Imported, Options, import};
use physlab_scenarios::engine::{Pose, QueryFilter, Shape, Vec2, World};
use physlab_scenarios::{Motion, Overrides, Player, Scenario, ScenarioFile};

pub const CAVE: &str = include_str!("../fixtures/cave.tmx");
pub const CAVE_JSON: &str = include_str!("../fixtures/cave.tmj");
pub const TOWER: &str = include_str!("../fixtures/tower.ldtk");
pub const CART: &str = include_str!("../fixtures/cart.json");

/// Tiles of 10 pixels. The first is full, the second has a block in the right half of its top
/// fifth, and the third has no shape.
pub const TILESET: &str = r#"name="t" tilewidth="10" tileheight="10" tilecount="3" columns="3">
    <image source="missing.png" width="30" height="10"/>
    <tile id="0"><objectgroup><object x="0" y="0" width="10" height="10"/></objectgroup></tile>
    <tile id="1"><objectgroup><object x="5" y="0" width="5" height="2"/></objectgroup></tile>
    </tileset>"#;

/// A map of 10 by 10 such tiles, so the pixel (x, y) is at (x / 10, 10 − y / 10) in metres.
pub fn map(layers: &str) -> String {
    format!(
        r#"<map version="1.10" orientation="orthogonal" width="10" height="10" tilewidth="10" tileheight="10">
        <tileset firstgid="1" {TILESET}{layers}</map>"#
    )
}

pub fn collision(objects: &str) -> String {
    map(&format!(
        r#"<objectgroup name="Collision">{objects}</objectgroup>"#
    ))
}

/// A tile layer in the map's top left corner.
pub fn tiles(name: &str, width: usize, gids: &[u32]) -> String {
    let height = gids.len() / width;
    let gids: Vec<String> = gids.iter().map(u32::to_string).collect();
    let data = gids.join(",");
    format!(
        r#"<layer name="{name}" width="{width}" height="{height}"><data encoding="csv">{data}</data></layer>"#
    )
}

/// Imports the first of the files.
pub fn import_files(files: &[(&str, &[u8])], options: &Options) -> Result<Imported, Error> {
    let folder = tempfile::tempdir().unwrap();
    for (name, contents) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
    }
    import(&folder.path().join(files[0].0), options)
}

/// Imports the first of the files, with no options.
#[track_caller]
pub fn imported_with(files: &[(&str, &str)]) -> Imported {
    let files = Vec::from_iter(files.iter().map(|(name, text)| (*name, text.as_bytes())));
    import_files(&files, &Options::default()).unwrap_or_else(|error| panic!("{error}"))
}

pub fn try_import(text: &str) -> Result<Imported, Error> {
    import_files(&[("level", text.as_bytes())], &Options::default())
}

#[track_caller]
pub fn imported(text: &str) -> Imported {
    try_import(text).unwrap_or_else(|error| panic!("{error}"))
}

#[track_caller]
pub fn has(text: &str, words: &str) {
    assert!(text.contains(words), "no `{words}` in:\n{text}");
}

#[track_caller]
pub fn near(value: f32, expected: f32, tolerance: f32) {
    assert!(
        (value - expected).abs() <= tolerance,
        "{value} is not {expected} ± {tolerance}"
    );
}

pub fn losses(imported: &Imported) -> Vec<String> {
    imported.losses.iter().map(ToString::to_string).collect()
}

/// With this many crates, if it has any.
pub fn resolve(text: &str, crates: u32) -> Scenario {
    let file = ScenarioFile::parse("level.ron", text.as_bytes()).unwrap();
    let mut overrides = Overrides::default();
    overrides.params.extend(
        file.params()
            .iter()
            .map(|(name, _)| (name.clone(), crates.into())),
    );
    file.resolve(&overrides)
        .unwrap_or_else(|mistake| panic!("{mistake}"))
}

pub fn play(scenario: &Scenario, steps: u32) -> Player<'_, World> {
    let world = World::new(*scenario.program.settings()).unwrap();
    let mut player = Player::new(&scenario.program, world).unwrap();
    (0..steps).for_each(|_| player.step(None).unwrap());
    player
}

/// The members of a group after so many steps.
pub fn group(scenario: &Scenario, name: &str, steps: u32) -> Vec<Motion> {
    let player = play(scenario, steps);
    let members = player
        .bodies()
        .filter(|body| scenario.group_name(body.label.group) == name);
    members.map(|body| body.motion).collect()
}

/// Asks the engine whether there is something at each point, in metres.
#[track_caller]
pub fn assert_solid(imported: &Imported, solid: &[(f32, f32)], empty: &[(f32, f32)]) {
    let scenario = resolve(&imported.scenario, 0);
    let player = play(&scenario, 0);
    let dot = Shape::circle(0.005).unwrap();
    for (points, expected) in [(solid, true), (empty, false)] {
        for &(x, y) in points {
            let pose = Pose {
                position: Vec2::new(x, y),
                ..Pose::default()
            };
            let found = player
                .engine()
                .overlap(&dot, pose, QueryFilter::default(), &mut [])
                > 0;
            assert_eq!(found, expected, "at ({x}, {y}) in\n{}", imported.scenario);
        }
    }
}

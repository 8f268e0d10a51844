//! LDtk's values, entities and levels.

use physlab_import::{Error, Imported, Options};
use serde_json::{Value, json};

use crate::support::*;

fn tower() -> Value {
    serde_json::from_str(TOWER).unwrap()
}

fn level(name: &str, files: &[(&str, &Value)]) -> Result<Imported, Error> {
    let mut options = Options::default();
    options.level = Some(name.to_owned());
    let texts = Vec::from_iter(files.iter().map(|(name, json)| (*name, json.to_string())));
    import_files(
        &Vec::from_iter(texts.iter().map(|(name, text)| (*name, text.as_bytes()))),
        &options,
    )
}

#[test]
fn values_are_solid_unless_their_names_say_otherwise() {
    let hall = imported(TOWER);
    let (stone, unnamed, gate) = ((0.5, 4.5), (7.5, 1.5), (7.4, 3.1));
    let (ladder, oil, hero, under_platform) = ((1.5, 2.5), (2.5, 1.5), (3.5, 1.5), (5.5, 2.5));
    assert_solid(
        &hall,
        &[stone, unnamed, gate],
        &[ladder, oil, hero, under_platform, (7.6, 3.1)],
    );
    has(
        &hall.summary.join("\n"),
        r#"solid because it is an IntGrid layer: "Rooms""#,
    );
    has(
        &losses(&hall).join("\n"),
        r#"that are "ladder", which is not solid: 3"#,
    );
}

#[test]
fn an_entity_hangs_on_its_pivot_and_its_fields_are_properties() {
    let scenario = resolve(&imported(TOWER).scenario, 0);
    let start = group(&scenario, "Crate", 0)[0];
    near(start.pose.position.x, 5.0, 1e-6);
    near(start.pose.position.y, 4.25, 1e-6);
    near(start.mass, 2.5, 1e-6);
    near(group(&scenario, "Crate", 90)[0].pose.position.y, 3.25, 0.02);
}

#[test]
fn a_level_is_the_same_in_a_file_of_its_own_or_in_one_of_several_worlds() {
    let roof = level("Roof", &[("t.ldtk", &tower())]).unwrap();
    // It is a cell and a half high, and its layer is half a cell to the right.
    assert_solid(
        &roof,
        &[(0.6, 0.4), (2.4, -0.4)],
        &[(0.4, 0.4), (1.0, 0.6), (2.6, 0.0)],
    );

    let mut project = tower();
    let stub =
        json!({ "identifier": "Roof", "externalRelPath": "t/Roof.ldtkl", "layerInstances": null });
    let file = std::mem::replace(&mut project["levels"][1], stub);
    let apart = level("Roof", &[("t.ldtk", &project), ("t/Roof.ldtkl", &file)]);
    assert_eq!(apart.unwrap().scenario, roof.scenario);
    has(
        &level("Roof", &[("t.ldtk", &project)])
            .unwrap_err()
            .to_string(),
        "Roof.ldtkl: ",
    );

    let mut project = tower();
    let [mut hall, roof] = [0, 1].map(|index| project["levels"][index].take());
    hall["identifier"] = "Roof".into();
    project["levels"] = json!([]);
    project["worlds"] =
        json!([{ "identifier": "A", "levels": [hall] }, { "identifier": "B", "levels": [roof] }]);
    assert_solid(
        &level("B/Roof", &[("t.ldtk", &project)]).unwrap(),
        &[(0.6, 0.4)],
        &[(0.5, 4.5)],
    );
    has(
        &level("Hall", &[("t.ldtk", &project)])
            .unwrap_err()
            .to_string(),
        r#""A/Roof", "B/Roof""#,
    );
}

#[test]
fn the_oldest_projects_count_values_from_zero() {
    let mut project = tower();
    project["defs"]["layers"][1]["intGridValues"] =
        json!([{ "identifier": "stone" }, { "identifier": "water" }]);
    let layer = &mut project["levels"][1]["layerInstances"][0];
    layer["intGridCsv"] = Value::Null;
    layer["intGrid"] = json!([{ "coordId": 3, "v": 0 }, { "coordId": 4, "v": 1 }]);
    assert_solid(
        &level("Roof", &[("t.ldtk", &project)]).unwrap(),
        &[(1.0, 0.0)],
        &[(2.0, 0.0)],
    );
}

#[test]
fn tiles_go_by_their_tags() {
    let mut project = tower();
    project["defs"]["tilesets"] =
        json!([{ "uid": 9, "enumTags": [{ "enumValueId": "Solid", "tileIds": [0, 7] }] }]);
    project["levels"][1]["layerInstances"] = json!([{
        "__identifier": "Tiles", "__type": "Tiles", "__cWid": 6, "__cHei": 3, "__gridSize": 8, "__tilesetDefUid": 9,
        "gridTiles": [{ "px": [0, 16], "t": 0 }, { "px": [8, 16], "t": 1 }, { "px": [16, 16], "t": 7 }] }]);
    assert_solid(
        &level("Roof", &[("t.ldtk", &project)]).unwrap(),
        &[(0.5, 0.5), (2.5, 0.5)],
        &[(1.5, 0.5)],
    );
}

#[test]
fn a_layer_that_lacks_a_value_is_refused() {
    let error = try_import(&TOWER.replace("1, 2, 3, 0,", "1, 2, 3,")).unwrap_err();
    has(
        &error.to_string(),
        r#"in "Rooms": its values are damaged (it should have 40"#,
    );
}

#[test]
fn an_early_list_of_values_that_marks_empty_cells_with_minus_one_is_read() {
    let level = imported(
        r#"{"defs": {"layers": []}, "levels": [{"identifier": "A", "pxWid": 24, "pxHei": 8,
        "layerInstances": [{"__identifier": "IntGrid", "__type": "IntGrid", "__cWid": 3,
        "__cHei": 1, "__gridSize": 8, "intGridCsv": [0, -1, 1],
        "intGrid": [{"coordId": 0, "v": 0}, {"coordId": 2, "v": 1}]}]}]}"#,
    );
    assert_solid(&level, &[(0.5, 0.5), (2.5, 0.5)], &[(1.5, 0.5)]);
}

//! A property counts wherever Tiled lets it be set, or else is warned of.

use crate::support::*;

const ON_SHAPE: &str = include_str!("../fixtures/cases/body-type-on-shape.tmx");
const ON_TILESET: &str = include_str!("../fixtures/cases/properties-on-tileset.tmx");
const OF_CLASS: &str = include_str!("../fixtures/cases/class-from-project.tmx");
const PROJECT: &str = include_str!("../fixtures/cases/game.tiled-project");

fn mass(level: &physlab_import::Imported, name: &str) -> f32 {
    group(&resolve(&level.scenario, 0), name, 0)[0].mass
}

#[test]
fn a_shape_on_a_tile_speaks_for_the_body() {
    let level = imported(ON_SHAPE);
    near(mass(&level, "box"), 5.0, 1e-6);
    has(&level.scenario, "collision_group: -1");
    assert_eq!(losses(&level), [""; 0]);

    let second = r#"<object width="8" height="8"><properties><property name="mass" value="2"/></properties></object></objectgroup></tile>"#;
    let level = imported(&ON_SHAPE.replace("</objectgroup></tile>", second));
    near(mass(&level, "box"), 7.0, 1e-5);
    has(
        &losses(&level).concat(),
        "tiles whose shapes differ on their body",
    );

    let own = r#"height="32"><properties><property name="bodyType" value="static"/></properties></object></objectgroup></map>"#;
    let level = imported(&ON_SHAPE.replace(r#"height="32"/></objectgroup></map>"#, own));
    assert_eq!(mass(&level, "box"), 0.0);
}

#[test]
fn a_map_a_tileset_and_a_tile_s_object_group_give_defaults() {
    let level = imported(ON_TILESET);
    has(&level.scenario, "friction: 0, restitution: 0.9");
    assert_solid(&level, &[(0.3, 0.5), (4.2, 0.5)], &[(0.2, 0.5)]);

    let of_map = r#"<properties><property name="restitution" value="0.25"/><property name="gravity" value="900"/></properties>"#;
    let level = imported(&map(&(of_map.to_owned() + &tiles("level", 2, &[1, 3]))));
    has(&level.scenario, "restitution: 0.25");
    assert_solid(&level, &[(0.5, 9.5)], &[(1.5, 9.5)]);
    has(&losses(&level).concat(), r#"properties named "gravity""#);
}

#[test]
fn a_class_has_the_defaults_of_its_project() {
    let level = imported_with(&[("maps/a.tmx", OF_CLASS), ("game.tiled-project", PROJECT)]);
    near(mass(&level, "Crate"), 1.0, 1e-6);
    has(&level.summary.concat(), r#"from "game.tiled-project""#);

    let older = r#"<objecttypes><objecttype name="Crate"><property name="bodyType" default="dynamic"/></objecttype></objecttypes>"#;
    near(
        mass(
            &imported_with(&[("a.tmx", OF_CLASS), ("objecttypes.xml", older)]),
            "Crate",
        ),
        1.0,
        1e-6,
    );

    let alone = imported(OF_CLASS);
    assert_eq!(mass(&alone, "Crate"), 0.0);
    has(&alone.summary.concat(), "no .tiled-project");
}

#[test]
fn members_may_be_classes_and_enums() {
    let project = r#"{"propertyTypes": [
        {"name": "Kind", "type": "enum", "storageType": "int", "values": ["static", "dynamic"]},
        {"name": "Body", "type": "class", "members": [
            {"name": "bodyType", "type": "int", "propertyType": "Kind", "value": 1}, {"name": "density", "type": "float", "value": 2}]},
        {"name": "Crate", "type": "class", "members": [{"name": "body", "type": "class", "propertyType": "Body", "value": {"density": 3}}]}]}"#;
    let with = |map: &str| imported_with(&[("a.tmx", map), ("a.tiled-project", project)]);
    near(mass(&with(OF_CLASS), "Crate"), 3.0, 1e-6);
    let crate_with = |properties: &str| {
        let body = format!(
            r#"height="32"><properties><property name="body" type="class" propertytype="Body">
            <properties>{properties}</properties></property></properties></object></objectgroup>"#
        );
        mass(
            &with(&OF_CLASS.replace(r#"height="32"/></objectgroup>"#, &body)),
            "Crate",
        )
    };
    near(
        crate_with(r#"<property name="density" value="4"/>"#),
        4.0,
        1e-6,
    );
    near(
        crate_with(r#"<property name="friction" value="1"/>"#),
        3.0,
        1e-6,
    );

    let circle = project.replace(r#""propertyType": "Body""#, r#""propertyType": "Crate""#);
    let files = [
        ("a.tmx", OF_CLASS.as_bytes()),
        ("a.tiled-project", circle.as_bytes()),
    ];
    has(
        &import_files(&files, &Default::default())
            .unwrap_err()
            .to_string(),
        "levels of nesting",
    );
}

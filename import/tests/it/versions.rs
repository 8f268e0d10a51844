//! A map is the same in XML and in JSON, whichever version of Tiled saved it.

use serde_json::json;

use crate::support::*;

#[test]
fn what_does_not_bear_on_physics_may_be_missing() {
    let level = imported(include_str!("../fixtures/cases/image-without-size.tmx"));
    assert_solid(&level, &[(2.0, 0.06)], &[]);

    let plain = map(&tiles("ground", 2, &[0, 1]));
    let old = map(
        r#"<layer name="ground" width="2" height="1"><data><tile/> <tile gid="1"/></data></layer>"#,
    )
    .replace(r#" tilecount="3" columns="3""#, "")
    .replace(
        r#" width="30" height="10"/>"#,
        r#"/><wangsets><wangset name="w"/></wangsets>"#,
    );
    let old = format!(r#"<?xml version="1.0"?><!DOCTYPE map SYSTEM "map.dtd">{old}"#);
    assert_eq!(imported(&old).scenario, imported(&plain).scenario);
}

#[test]
fn json_gives_the_same_scenario() {
    assert_eq!(imported(CAVE_JSON).scenario, imported(CAVE).scenario);
}

#[test]
fn json_before_version_1_2_has_objects_for_lists() {
    let old = json!({
        "version": 1, "width": 10, "height": 10, "tilewidth": 10, "tileheight": 10, "properties": {},
        "tilesets": [{ "firstgid": 1, "tilewidth": 10, "tileheight": 10, "image": "t.png",
            "tileproperties": { "1": { "friction": "0.125" }, "2": { "collides": true } },
            "tiles": { "1": { "objectgroup": { "objects": [{ "x": 5, "y": 0, "width": 5, "height": 2 }] } } } }],
        "layers": [{ "type": "tilelayer", "name": "a", "width": 3, "height": 1, "data": [1, 2, 3], "properties": { "bounce": "0.5" } }],
    });
    let level = imported(&old.to_string());
    assert_solid(
        &level,
        &[(1.75, 9.9), (2.5, 9.5)],
        &[(0.5, 9.5), (1.5, 9.5)],
    );
    has(&level.scenario, "friction: 0.125, restitution: 0.5");
}

#[test]
fn a_map_may_use_tilesets_and_templates_of_either_syntax() {
    let xml_tileset = format!("<tileset {TILESET}");
    let json_tileset =
        json!({ "type": "tileset", "tilewidth": 10, "tileheight": 10, "tilecount": 3, "tiles": [
        { "id": 1, "objectgroup": { "objects": [{ "x": 5, "y": 0, "width": 5, "height": 2 }] } }] })
        .to_string();
    let xml_template = r#"<template><tileset firstgid="1" source="../t.tsj"/><object name="b" gid="2" width="20" height="10">
        <properties><property name="body" type="class"><properties><property name="bodyType" value="dynamic"/></properties></property></properties></object></template>"#;
    let json_template =
        json!({ "type": "template", "tileset": { "firstgid": 1, "source": "../t.tsx" }, "object": {
        "name": "b", "gid": 2, "width": 20, "height": 10,
        "properties": [{ "name": "body", "type": "class", "value": { "bodyType": "dynamic" } }] } })
        .to_string();
    let xml = r#"<map infinite="1" tilewidth="10" tileheight="10"><tileset firstgid="5" source="t.tsx"/><group offsetx="10">
        <layer name="a"><data encoding="csv"><chunk x="-2" y="1" width="2" height="1">0,6</chunk></data></layer>
        <objectgroup name="b"><object template="p/b.tx" x="50" y="-20"/></objectgroup></group></map>"#;
    // The chunk is the numbers 0 and 6, packed by the `zstd` command.
    let json = json!({ "infinite": true, "tilewidth": 10, "tileheight": 10, "tilesets": [{ "firstgid": 5, "source": "t.tsj" }],
        "layers": [{ "type": "group", "offsetx": 10, "layers": [
            { "type": "tilelayer", "name": "a", "encoding": "base64", "compression": "zstd", "startx": -2, "starty": 1,
              "chunks": [{ "x": -2, "y": 1, "width": 2, "height": 1, "data": "KLUv/QRYQQAAAAAAAAYAAAAAS6rT" }] },
            { "type": "objectgroup", "name": "b", "objects": [{ "template": "p/b.tj", "x": 50, "y": -20 }] }] }] }).to_string();
    let [from_xml, from_json] = [xml, &json].map(|map| {
        imported_with(&[
            ("level", map),
            ("t.tsx", &xml_tileset),
            ("t.tsj", &json_tileset),
            ("p/b.tx", xml_template),
            ("p/b.tj", &json_template),
        ])
    });
    assert_eq!(from_json.scenario, from_xml.scenario);
    assert_solid(
        &from_json,
        &[(0.75, -1.1), (7.5, 2.9)],
        &[(0.25, -1.1), (6.5, 2.9)],
    );
    near(
        group(&resolve(&from_json.scenario, 0), "b", 0)[0].mass,
        0.2,
        1e-6,
    );
}

#[test]
fn a_hexagon_is_turned_about_its_middle() {
    let text = include_str!("../fixtures/cases/turned-hexagon.tmx");
    // The cell's middle is (2, 0.5), and its bar lies 0.375 m above that until it is turned clockwise.
    let bar = |degrees: f32| {
        let (sin, cos) = degrees.to_radians().sin_cos();
        (2.0 + 0.375 * sin, 0.5 + 0.375 * cos)
    };
    for (flags, degrees) in [(1, 120.0), (2, 60.0), (3, 180.0)] {
        let level = imported(&text.replace("268435457", &(flags << 28 | 1).to_string()));
        assert_solid(&level, &[bar(degrees)], &[bar(degrees + 180.0)]);
        assert_eq!(losses(&level), [""; 0]);
    }
}

#[test]
fn an_oblique_grid_is_sheared() {
    let square =
        r#"<objectgroup name="solid"><object x="0" y="10" width="10" height="10"/></objectgroup>"#;
    for layer in [&tiles("solid", 1, &[0, 3]), square] {
        let level = imported(&map(layer).replace(r#""orthogonal""#, r#""oblique" skewx="5""#));
        assert_solid(
            &level,
            &[(0.6, 8.95), (1.9, 8.05)],
            &[(0.9, 8.05), (1.6, 8.95)],
        );
    }
}

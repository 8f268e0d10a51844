//! With no flags, the layers that a game has as solid are taken, and the reason is given.

use crate::support::*;

/// The layers that something is taken from.
fn taken(text: &str) -> Vec<String> {
    let name = |line: &String| {
        Some(
            line.strip_prefix("took from the layer \"")?
                .split('"')
                .next()?
                .to_owned(),
        )
    };
    imported(text).summary.iter().filter_map(name).collect()
}

fn boxes(name: &str) -> String {
    format!(r#"<objectgroup name="{name}"><object y="90" width="10" height="10"/></objectgroup>"#)
}

#[test]
fn a_name_is_read_by_its_words() {
    let text = include_str!("../fixtures/cases/layer-names.tmx");
    assert_eq!(
        taken(text),
        ["collision", "Volcano Collision", "Cannon colliders"]
    );
    let solid = [
        "wallcollisions",
        "SolidTiles",
        "solids",
        "Ground",
        "Walls 2",
        "moving_platforms",
        "GroundLayer",
        "Physics",
        "Cloud platforms",
    ];
    let others = [
        "NoCollision",
        "non-solid",
        "uncollidable",
        "Solidarity",
        "Playground",
        "Platform Locations",
        "Wall lamps",
        "Background walls",
        "BGWalls",
        "Camera boundaries",
        "Ladders",
        "killing_floor",
    ];
    let layers: String = solid
        .iter()
        .chain(&others)
        .map(|name| boxes(name))
        .collect();
    assert_eq!(taken(&map(&layers)), solid);
}

#[test]
fn ground_is_solid_unless_another_layer_has_its_shapes() {
    let ground =
        tiles("Ground", 2, &[3, 3]) + &tiles("Platforms", 1, &[3]) + &tiles("Trees", 1, &[3]);
    let said = imported(&map(&ground)).summary.join("\n");
    has(
        &said,
        r#"solid because it is named as ground, walls or the like: "Ground", "Platforms""#,
    );
    has(&said, "--layer NAME");
    assert_eq!(
        taken(&map(&(ground.clone() + &boxes("Collision")))),
        ["Collision"]
    );
    assert_eq!(
        taken(&map(&(ground + &boxes("ground")))),
        ["Platforms", "ground"]
    );
}

#[test]
fn a_floor_that_is_seen_from_above_is_not_solid() {
    let walls = tiles("Walls", 3, &[3, 3, 3, 3, 0, 3, 3, 3, 3]);
    for floor in [
        tiles("Ground", 10, &[3; 100]),
        tiles("Floor", 2, &[0, 0, 0, 3]),
    ] {
        let text = map(&(floor + &walls));
        assert_eq!(taken(&text), ["Walls"]);
        has(&imported(&text).summary.concat(), "seen from above");
    }
    assert_eq!(
        taken(&map(&(tiles("Floor", 4, &[0, 0, 0, 3]) + &walls))),
        ["Floor", "Walls"]
    );
    has(
        &try_import(&map(&tiles("Ground", 10, &[3; 100])))
            .unwrap_err()
            .to_string(),
        "--layer",
    );
}

#[test]
fn scenery_is_solid_only_where_nothing_else_is() {
    let [back, middle, front] =
        ["Background", "Level", "Foreground"].map(|name| tiles(name, 1, &[1]));
    let all = map(&format!("{back}{middle}{front}"));
    assert_eq!(taken(&all), ["Level"]);
    has(
        &imported(&all).summary.concat(),
        r#"not solid because it is named as scenery: "Background", "Foreground""#,
    );
    assert_eq!(taken(&map(&format!("{back}{front}"))), ["Foreground"]);
    assert_eq!(taken(&map(&back)), ["Background"]);
    assert_eq!(
        taken(&map(
            &(tiles("Sky", 1, &[3]) + &tiles("Tile Layer 1", 1, &[3]))
        )),
        ["Tile Layer 1"]
    );
}

#[test]
fn a_few_slopes_do_not_make_the_rest_of_the_ground_decoration() {
    let solid = [(0.5, 9.5), (2.75, 9.9)];
    assert_solid(
        &imported(&map(&tiles("Ground", 3, &[3, 3, 2]))),
        &solid,
        &[(2.5, 9.5)],
    );
    assert_solid(
        &imported(&map(&tiles("Ground", 3, &[1, 3, 2]))),
        &solid,
        &[(1.5, 9.5)],
    );
}

#[test]
fn an_object_goes_by_its_class() {
    let object = |x: u32, class: &str| {
        format!(r#"<object type="{class}" x="{x}" y="90" width="10" height="10"/>"#)
    };
    let things = format!(
        "<objectgroup>{}{}{}</objectgroup>",
        object(0, "wall"),
        object(10, "ground"),
        object(20, "door")
    );
    let solids = format!(
        r#"<objectgroup name="Solids">{}{}</objectgroup>"#,
        object(30, "ladder"),
        object(40, "door")
    );
    assert_solid(
        &imported(&map(&(things + &solids))),
        &[(0.5, 0.5), (1.5, 0.5), (4.5, 0.5)],
        &[(2.5, 0.5), (3.5, 0.5)],
    );
}

#[test]
fn decoration_is_solid_if_it_has_shapes() {
    let text = map(&tiles("Ground", 4, &[1, 3, 3, 3])).replace(
        r#"<tile id="0">"#,
        r#"<tile id="2" type="decor"/><tile id="0" type="decor">"#,
    );
    assert_solid(&imported(&text), &[(0.5, 9.5)], &[(1.5, 9.5)]);
}

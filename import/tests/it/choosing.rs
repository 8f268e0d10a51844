//! What is taken from a map, what it is made of, and what is dropped into it.

use physlab_import::{Options, is_unedited};

use crate::support::*;

fn square(x: u32, properties: &str) -> String {
    format!(
        r#"<object x="{x}" y="90" width="10" height="10"><properties>{properties}</properties></object>"#
    )
}

fn with_layers(
    text: &str,
    layers: &[&str],
) -> Result<physlab_import::Imported, physlab_import::Error> {
    let mut options = Options::default();
    options.layers = layers.iter().map(|name| name.to_string()).collect();
    import_files(&[("level.tmx", text.as_bytes())], &options)
}

#[test]
fn only_what_is_plainly_solid_is_taken_unless_layers_are_named() {
    let layers = [
        format!(
            r#"<objectgroup name="Colliders" visible="0">{}{}</objectgroup>"#,
            square(0, ""),
            square(10, r#"<property name="solid" type="bool" value="false"/>"#)
        ),
        format!(
            r#"<objectgroup name="things">{}{}</objectgroup>"#,
            square(20, r#"<property name="Body Type" value="StaticBody"/>"#),
            square(30, "")
        ),
        format!(
            r#"<group name="art"><objectgroup name="no collision">{}</objectgroup></group>"#,
            square(40, "")
        ),
        tiles("ground", 2, &[1, 3]),
        tiles("far", 3, &[0, 0, 1]).replace("<layer ", r#"<layer parallaxx="0.5" "#),
        tiles("walls", 4, &[0, 0, 0, 3]),
    ];
    let text = map(&layers.concat());
    let level = imported(&text);
    let left = [
        (1.5, 0.5),
        (3.5, 0.5),
        (4.5, 0.5),
        (1.5, 9.5),
        (2.5, 9.5),
        (3.5, 9.5),
    ];
    assert_solid(&level, &[(0.5, 0.5), (2.5, 0.5), (0.5, 9.5)], &left);
    has(
        &level.summary.join("\n"),
        "took from the layer \"things\": 1 object\n",
    );
    let told = losses(&level).join("\n");
    has(
        &told,
        r#"dropped layers from which nothing was taken ("no collision", "far", "walls"): 3"#,
    );
    has(
        &told,
        r#"dropped tiles of the layer "ground" that are not marked as solid: 1"#,
    );

    let named = with_layers(&text, &["things", "art", "walls"]).unwrap();
    assert_solid(
        &named,
        &[(2.5, 0.5), (3.5, 0.5), (4.5, 0.5), (3.5, 9.5)],
        &[(0.5, 0.5), (0.5, 9.5)],
    );
    has(
        &with_layers(&text, &["wall"]).unwrap_err().to_string(),
        r#"no layer "wall". Its layers are "Colliders", "things", "art""#,
    );
    has(
        &try_import(&map(&(tiles("a", 1, &[3]) + &tiles("b", 1, &[3]))))
            .unwrap_err()
            .to_string(),
        r#"with --layer. Its layers are "a", "b""#,
    );
}

#[test]
fn an_object_s_properties_win_over_its_template_s_and_its_layer_s() {
    let template = r#"<template><tileset firstgid="1" source="../t.tsx"/><object name="block" gid="3" width="20" height="10"><properties>
        <property name="bodyType" value="dynamic"/><property name="density" type="float" value="2"/>
        <property name="tint" type="color" value=""/></properties></object></template>"#;
    let text = map(
        r#"<objectgroup name="game"><properties><property name="gravity_scale" value="0.5"/><property name="density" value="9"/></properties>
           <object template="parts/block.tx" x="0" y="50"/>
           <object template="parts/block.tx" x="50" y="50"><properties><property name="coins" type="int" value="3"/>
             <property name="friction" value="lots"/>
             <property name="physics" type="class"><properties><property name="density" type="int" value="5"/></properties></property>
           </properties></object></objectgroup>"#,
    );
    let tileset = format!("<tileset {TILESET}");
    let files = [
        ("level.tmx", &*text),
        ("parts/block.tx", template),
        ("t.tsx", &tileset),
    ];
    let level = import_files(
        &files.map(|(name, text)| (name, text.as_bytes())),
        &Options::default(),
    )
    .unwrap();
    let blocks = group(&resolve(&level.scenario, 0), "block", 60);
    near(blocks[0].mass, 4.0, 1e-4);
    near(blocks[1].mass, 10.0, 1e-4);
    near(blocks[1].velocity.y, -5.0, 1e-3);
    let expected = [
        r#"dropped properties named "coins": 1"#,
        r#"dropped values of the property "friction" that it cannot have: 1"#,
    ];
    assert_eq!(losses(&level), expected);
    assert!(
        !level.scenario.contains("count"),
        "something moves, so no crates are needed"
    );
}

#[test]
fn crates_start_clear_of_the_level_and_fill_a_cave_before_its_roof() {
    let level = imported(CAVE);
    for count in [0, 1, 20, 300] {
        let scenario = resolve(&level.scenario, count);
        let crates = group(&scenario, "crates", 0);
        assert_eq!(crates.len(), count as usize);
        let corners = |(x, y): (f32, f32)| {
            [-0.29, 0.0, 0.29]
                .into_iter()
                .flat_map(move |dx| [(x + dx, y - 0.29), (x + dx, y + 0.29)])
        };
        let places = crates
            .iter()
            .map(|body| (body.pose.position.x, body.pose.position.y));
        assert_solid(&level, &[], &places.flat_map(corners).collect::<Vec<_>>());
        assert_eq!(play(&scenario, 1).engine().contact_count(), 0);
    }
    for body in group(&resolve(&level.scenario, 20), "crates", 300) {
        let position = body.pose.position;
        assert!(
            (1.0..11.0).contains(&position.x) && (1.0..7.0).contains(&position.y),
            "{position:?}"
        );
    }
}

#[test]
fn names_stay_text() {
    let name = "$count\"), Body(\\ // */ \n\u{1b}[31m é";
    let escaped = name.replace('"', "&quot;").replace('\n', "&#10;");
    let text = map(&format!(
        r#"<objectgroup name="solid {escaped}"><object name="{escaped}" width="10" height="10"/><object name="$count" x="30" width="10" height="10"/></objectgroup>"#
    ));
    let level = imported(&text);
    let scenario = resolve(&level.scenario, 0);
    assert_eq!(play(&scenario, 0).body_count(), 2);
    assert_eq!(group(&scenario, &name.replace('[', "("), 0).len(), 1);
    assert_eq!(group(&scenario, "$count", 0).len(), 1);
    assert!(!level.scenario.contains('\u{1b}') && !level.summary.concat().contains('\u{1b}'));
}

#[test]
fn a_file_gives_the_same_scenario_however_it_is_saved() {
    for text in [CAVE, CART, CAVE_JSON, TOWER] {
        let utf16: Vec<u8> = format!("\u{feff}{text}")
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect();
        for saved in [
            format!("\u{feff}{}", text.replace('\n', "\r\n")).into_bytes(),
            text.replace('\n', "\r").into_bytes(),
            utf16,
        ] {
            let level = import_files(&[("level", &saved)], &Options::default()).unwrap();
            assert_eq!(level.scenario, imported(text).scenario);
        }
    }
    let with_points = CART
        .replace("\"type\": 2", "\"type\": 2.0")
        .replace("\"bodyA\": 1", "\"bodyA\": 1.0");
    assert_eq!(imported(&with_points).scenario, imported(CART).scenario);
}

#[test]
fn an_edit_of_the_scenario_is_noticed() {
    let scenario = imported(CAVE).scenario;
    assert!(
        is_unedited(scenario.as_bytes()) && is_unedited(scenario.replace('\n', "\r\n").as_bytes())
    );
    assert!(
        !is_unedited(scenario.replace("steps: 600", "steps: 60").as_bytes())
            && !is_unedited(b"Scenario(steps: 1)")
    );
}

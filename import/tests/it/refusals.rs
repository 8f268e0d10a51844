//! A file that cannot be imported gets a message, and never a panic or a long wait.

use physlab_import::{Options, Problem};

use crate::support::*;

#[track_caller]
fn refused(text: &str, words: &str) {
    has(&try_import(text).unwrap_err().to_string(), words);
}

#[test]
fn other_formats_are_named_with_the_remedy() {
    refused(
        r#"{"type": "tileset", "tilewidth": 16}"#,
        "give the .tmx map",
    );
    refused(
        r#"{"identifier": "Top", "layerInstances": []}"#,
        r#"give the .ldtk file, with --level "Top""#,
    );
    refused(r#"{"metaworld": {}}"#, "export the scene as JSON");
    refused(&format!("<tileset {TILESET}"), "give the .tmx map");
    for text in [
        r#"{"name": "package"}"#,
        "[1, 2]",
        "<svg/>",
        "Scenario(steps: 1)",
    ] {
        refused(text, "neither a Tiled map nor a R.U.B.E. scene");
    }
    let layer = tiles("solid", 1, &[1]);
    refused(
        &map(&layer.replace("\"csv\"", r#""base64" compression="lz4""#)),
        "stored as base64 lz4; in Tiled's Map Properties",
    );
    refused(
        &map(&layer).replace("orthogonal", "round"),
        r#"`orientation` is "round""#,
    );
    refused(
        &map(r#"<tileset firstgid="9" source="gone.tsx"/>"#),
        "gone.tsx: No such file",
    );
    refused(
        &collision(r#"<object template="gone.tx"/>"#),
        "put that file there",
    );
    let binary = import_files(&[("level.tmx", b"\x89PNG\xff")], &Options::default());
    assert!(matches!(binary.unwrap_err().problem, Problem::NotText));
}

#[test]
fn a_file_that_is_cut_off_anywhere_is_refused_as_such() {
    for text in [CAVE, CART, CAVE_JSON, TOWER].map(str::trim_end) {
        for length in (0..text.len()).step_by(7) {
            let error = try_import(&text[..length]).unwrap_err();
            assert!(
                matches!(error.problem, Problem::CutOff),
                "at {length}: {error}"
            );
        }
    }
}

#[test]
fn utf16_without_its_mark_is_refused_with_the_remedy() {
    for text in [CAVE, CART] {
        let bytes = Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes));
        let error = import_files(&[("level", &bytes)], &Default::default()).unwrap_err();
        assert!(error.to_string().ends_with("save it as UTF-8"), "{error}");
    }
}

#[test]
fn a_damaged_file_says_where() {
    refused(
        &CAVE.replace("1,2147483650,", "1,"),
        "line 13: a layer's tile data is damaged (it should have 96 tiles)",
    );
    refused(
        &CART.replace("\"bodyB\": 3", "\"bodyB\": 4"),
        "joint 1 joins body 4, but the scene has 4 bodies",
    );
    refused(
        &CART.replace("[2, 0, 0]", "[2, 0]"),
        "body 0 has a fixture with 3 values of x and 2 of y",
    );
    refused(
        &CART.replace("3ECCCCCD", "7FC00000"),
        "finite numbers x and y at line 15",
    );
    refused(
        &CART.replace("\"friction\": 0.9", "\"friction\": -1"),
        "no scenario may have",
    );
}

#[test]
fn a_small_file_cannot_ask_for_much() {
    let over = |text: &str, what: &str| {
        let error = try_import(text).unwrap_err();
        assert!(
            matches!(error.problem, Problem::OverLimit { .. }),
            "{error}"
        );
        has(&error.to_string(), what);
    };
    over(
        &map(&("<group>".repeat(100_000) + &"</group>".repeat(100_000))),
        "64 levels of nesting",
    );
    over(
        &map(r#"<layer width="100000" height="100000"><data encoding="csv">1</data></layer>"#),
        "cells",
    );
    over(
        &map("").replace("tilecount=\"3\"", "tilecount=\"200000000\""),
        "tiles in its tilesets",
    );
    over(
        &collision(&format!(
            r#"<object><polygon points="{}0,0"/></object>"#,
            "1,1 ".repeat(4096)
        )),
        "points in one polygon",
    );

    let deep = format!(r#""layers": [{}"#, r#"{"layers": ["#.repeat(100));
    over(
        &CAVE_JSON.replace(r#""layers": ["#, &deep),
        "64 levels of nesting",
    );
    over(
        &TOWER.replace(r#""levels": ["#, &deep),
        "64 levels of nesting",
    );
    over(
        &CAVE_JSON.replace(r#""width": 12"#, r#""width": 12000000"#),
        "cells",
    );
    over(
        &TOWER.replace(r#""__cWid": 8"#, r#""__cWid": 8000000"#),
        "cells",
    );

    let with_template = |objects: usize, template: &str| {
        let text = collision(&r#"<object template="t.tx"/>"#.repeat(objects));
        let files = [
            ("level.tmx", text.as_bytes()),
            ("t.tx", template.as_bytes()),
        ];
        import_files(&files, &Options::default())
            .unwrap_err()
            .to_string()
    };
    has(
        &with_template(1, r#"<template><object template="./t.tx"/></template>"#),
        "use each other in a chain",
    );
    has(
        &with_template(
            100,
            &format!("<template><object/></template>{}", " ".repeat(1 << 20)),
        ),
        "bytes, with its tilesets and templates",
    );
    assert!(
        try_import(&format!(
            "{{\"body\": [{{\"position\": {}",
            "[".repeat(100_000)
        ))
        .is_err()
    );
}

#[test]
fn a_changed_file_is_imported_or_refused() {
    let mut random = fastrand::Rng::with_seed(15);
    let numbers = [
        "0",
        "-1",
        "1e-30",
        "1e30",
        "3e38",
        "0.004",
        "4294967295",
        "268435456",
        "NaN",
        "inf",
        "",
        "7",
        "\"",
        "<",
        "{",
    ];
    let mut outcomes = [0; 2];
    for round in 0..1200 {
        let mut text = [CAVE, CART, CAVE_JSON, TOWER][round % 4].to_owned();
        for _ in 0..random.usize(1..3) {
            let is_number = |c: char| c.is_ascii_digit() || c == '.';
            let from = random.usize(..text.len());
            let start = text[from..]
                .find(is_number)
                .map_or(from, |offset| from + offset);
            let length = text[start..].find(|c| !is_number(c)).unwrap_or(0);
            match random.u8(..5) {
                0 => text.replace_range(from..(from + random.usize(..40)).min(text.len()), ""),
                _ => text.replace_range(
                    start..start + length,
                    numbers[random.usize(..numbers.len())],
                ),
            }
        }
        let result = std::panic::catch_unwind(|| try_import(&text).is_ok());
        outcomes[usize::from(result.unwrap_or_else(|_| panic!("{text}")))] += 1;
    }
    assert!(outcomes.iter().all(|count| *count > 100), "{outcomes:?}");
}

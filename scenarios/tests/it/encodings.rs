//! However a file was saved or spelt, it is the same scenario.

use physlab_scenarios::{Overrides, ScenarioFile};

const CLEAN: &str = r#"// Größe: 箱 🎱
Scenario(
    about: "Größe",
    params: { "höhe": 2 },
    steps: 10,
    world: (gravity: (0, -9), capacity: Fixed(bodies: 8, contacts: 9)),
    bodies: [
        Body(name: "箱 🎱", shape: Polygon([(0, 0), (1, 0), (0, 1)]), position: (0, "$höhe")),
    ],
    actions: [
        Every(steps: 2, until: 9, action: Force(on: "箱 🎱[0]", force: (1, 0.5))),
    ],
    expect: [
        (of: "箱 🎱", measure: Y, max: 3, when: Step(4), only_if: { "höhe": 2 }),
    ],
) // the end
"#;

fn meaning(bytes: &[u8]) -> (Vec<u8>, String) {
    let file = ScenarioFile::parse("my scenes/a b.ron", bytes).unwrap_or_else(|e| panic!("{e}"));
    let scenario = (file.resolve(&Overrides::default())).unwrap_or_else(|e| panic!("{e}"));
    assert_eq!((file.name(), file.about()), ("a b", "Größe"));
    assert_eq!(scenario.group_name(1), "箱 🎱");
    (scenario.program.encode(), file.text().to_owned())
}

/// UTF-8 without a byte-order mark and with one, and UTF-16 in both orders.
fn encodings(text: &str) -> [Vec<u8>; 4] {
    let marked = format!("\u{feff}{text}");
    [
        text.as_bytes().to_vec(),
        marked.as_bytes().to_vec(),
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
    ]
}

#[test]
fn encodings_marks_and_line_ends_give_the_clean_text() {
    let clean = meaning(CLEAN.as_bytes());
    for line_end in ["\n", "\r\n", "\r"] {
        for body in [CLEAN, CLEAN.trim_end()] {
            for bytes in encodings(&body.replace('\n', line_end)) {
                assert_eq!(meaning(&bytes), clean);
            }
        }
    }
}

#[test]
fn other_spellings_give_the_same_program() {
    let clean = meaning(CLEAN.as_bytes()).0;
    for (plain, other) in [
        ("    ", "\t"),
        ("Scenario(", "#![enable(implicit_some)]\nScenario("),
        (
            "// Größe",
            "#![enable(implicit_some, unwrap_variant_newtypes)] /* ] */ #![enable(unwrap_newtypes)] //",
        ),
        ("Scenario(", "("),
        (
            "Scenario(",
            "Scenario /* a /* nested */ comment */ ( // \"\n",
        ),
        ("world: (", "world: World("),
        ("max: 3", "max: Some(3), min: None"),
        ("max: 3", "max: Some( 3.0 , )"),
        ("max: 3", "max : +3e0"),
        ("steps: 10", "steps: 0xA"),
        ("steps: 10", "steps: 1_0.0"),
        ("0.5", ".5"),
        ("contacts: 9", "contacts: Some(9)"),
        ("until: 9", "until: Some(9)"),
        ("(1, 0.5)", "Some((1, 0.5))"),
        ("(1, 0.5)", "Some(1, 0.5)"),
        ("\"$höhe\"", "Some(\"$h\\u{f6}he\")"),
        ("name: \"箱 🎱\"", "name: Some(r#\"箱 🎱\"#)"),
        ("Step(4)", "Some(Step(4))"),
        (
            "only_if: { \"höhe\": 2 }",
            "only_if: Some({ \"höhe\": 2.0, })",
        ),
        (
            "(gravity: (0, -9), capacity: Fixed(bodies: 8, contacts: 9))",
            "Some((gravity: (0, -9), capacity: Fixed((bodies: 8, contacts: 9))))",
        ),
    ] {
        assert!(CLEAN.contains(plain));
        assert_eq!(
            meaning(CLEAN.replace(plain, other).as_bytes()).0,
            clean,
            "{other}"
        );
    }
}

#[test]
fn a_mistake_is_at_the_same_place_in_every_encoding() {
    let text = format!(
        "\u{feff}{}",
        CLEAN.replace("shape", "shap").replace('\n', "\r")
    );
    for bytes in encodings(&text) {
        let file = ScenarioFile::parse("a.ron", &bytes).unwrap();
        let error = file.resolve(&Overrides::default()).unwrap_err();
        assert_eq!(error.position(), Some((8, 27)));
    }
}

#[test]
fn another_encoding_is_refused_at_its_first_odd_byte() {
    let unmarked: Vec<u8> = CLEAN.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let utf32 = "\u{feff}Scenario(steps: 1)".chars().map(u32::from);
    let utf32: Vec<u8> = utf32.flat_map(u32::to_le_bytes).collect();
    for (bytes, position) in [
        (&b"Scenario(\r\nabout: \"caf\xe9\")"[..], (2, 12)),
        (b"\xff\xfeS\0c", (1, 2)),
        (&unmarked, (1, 1)),
        (&utf32, (1, 1)),
    ] {
        let error = ScenarioFile::parse("a.ron", bytes).unwrap_err();
        assert_eq!(error.position(), Some(position));
        assert!(error.to_string().ends_with("save it as UTF-8"), "{error}");
    }
}

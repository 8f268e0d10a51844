//! `Repeat`, prefabs and `Include` stand for what they would be written out as.

use std::fs;
use std::path::{Path, PathBuf};

use physlab_scenarios::engine::Vec2;
use physlab_scenarios::{Overrides, ScenarioFile};

use crate::support::*;

#[test]
fn repeat_works_in_every_list() {
    let short = r#"Scenario(steps: 5,
        bodies: [
            Repeat(count: 0, each: [Body(shape: Circle(radius: 9))]),
            Repeat(count: 2, index: "i", each: [Repeat(count: "$i + 1", index: "j", each: [
                Body(name: "b", shape: Circle(radius: 1), position: ("$i", "$j")),
            ])]),
            Body(shapes: [Repeat(count: 2, index: "i", each: [
                (shape: Polygon([(0, -1), Repeat(count: 2, index: "i", each: [("$i", 0)])]), angle: "$i"),
            ])]),
            Grid(count: 4, columns: 4, spacing: 3, body: [Repeat(count: 2, index: "i", each: [(shape: Circle(radius: "$i + 1"))])]),
        ],
        actions: [Repeat(count: 2, index: "i", each: [At(step: "$i", action: Remove("b[2 - $i]"))])],
        expect: [Repeat(count: 2, index: "i", each: [(of: "b[$i]", measure: X, max: "$i", when: Step("$i"))])])"#;
    let long = r#"Scenario(steps: 5,
        bodies: [
            Body(name: "b", shape: Circle(radius: 1)),
            Body(name: "b", shape: Circle(radius: 1), position: (1, 0)),
            Body(name: "b", shape: Circle(radius: 1), position: (1, 1)),
            Body(shapes: [(shape: Polygon([(0, -1), (0, 0), (1, 0)]), angle: 0), (shape: Polygon([(0, -1), (0, 0), (1, 0)]), angle: 1)]),
            Grid(count: 4, columns: 4, spacing: 3, body: [(shape: Circle(radius: 1)), (shape: Circle(radius: 2))]),
        ],
        actions: [At(step: 0, action: Remove("b[2]")), At(step: 1, action: Remove("b[1]"))],
        expect: [(of: "b[0]", measure: X, max: 0, when: Step(0)), (of: "b[1]", measure: X, max: 1, when: Step(1))])"#;
    let (short, long) = (compile(short), compile(long));
    assert_eq!(short.program.encode(), long.program.encode());
    assert_eq!(short.checks, long.checks);
}

#[test]
fn places_move_and_turn_all_that_they_make_and_nest() {
    let run = play(&compile(
        r#"Scenario(steps: 1, params: { "v": 99 }, world: (gravity: (0, 0), broadphase: Off, hz: 1e6),
        prefabs: {
            "inner": [
                Body(shape: Circle(radius: 1), position: (1, 0), angle: 0.5, velocity: ("$v", 0)),
                Grid(count: 2, columns: 2, spacing: 3, body: (shape: Circle(radius: 1))),
                Pyramid(rows: 2, body: (shape: Box(width: 4, height: 1))),
            ],
            "outer": [Place(prefab: "inner", position: (0, 2), angle: "pi", with: { "v": "$v + 1" })],
        },
        bodies: [Place(prefab: "outer", position: (10, 20), angle: "-pi / 2", with: { "v": 2 })])"#,
    ));
    // The inner origin is at (12, 20). Its x points up, and its y leftwards.
    let expected = [
        (12., 21.),
        (12., 20.),
        (12., 23.),
        (12., 18.),
        (12., 22.),
        (11., 20.),
    ];
    assert_eq!(run.bodies.len(), expected.len());
    for ((_, body), (x, y)) in run.bodies.iter().zip(expected) {
        assert!(
            (body.pose.position - Vec2::new(x, y)).length() < 1e-4,
            "{body:?}"
        );
    }
    let first = run.bodies[0].1;
    assert!((first.velocity - Vec2::new(0.0, 3.0)).length() < 1e-5);
    assert!((first.pose.rotation.angle() - (0.5 + std::f32::consts::FRAC_PI_2)).abs() < 1e-5);
}

#[test]
fn a_mistake_in_a_prefab_is_shown_there_with_the_way() {
    let error = refusal(
        "Scenario(steps: 1, prefabs: {
  \"ball\": [Body(shape: Circle(radius: \"$size\"))],
}, bodies: [Repeat(count: 9, index: \"i\", each: [
  Place(prefab: \"ball\", with: { \"size\": \"3 - $i\" }),
])])",
    );
    let expected = "\
error: `radius` must be positive
 --> a.ron:2:39
  |
2 |   \"ball\": [Body(shape: Circle(radius: \"$size\"))],
  |                                       ^^^^^^^ `size` is 0 here
  |
  = note: in the prefab `ball`, placed at a.ron:4:3
  = note: where `i` is 3, in the `Repeat` at a.ron:3:13";
    assert_eq!(error.to_string(), expected);
}

#[test]
fn repeats_and_places_that_cannot_be() {
    assert_refused(
        r#"Scenario(steps: 1, prefabs: { "dot": [Body(name: "b", shape: Circle(radius: 1))] }, @)"#,
        &[
            (r#"bodies: [Place(prefab: ^"dots")]"#, "did you mean `dot`?"),
            (
                r#"bodies: [Place(prefab: "dot", with: { "a": 1, ^"a": 2 })]"#,
                "twice",
            ),
            (r#"bodies: [Repeat(count: ^-1, each: [])]"#, "0 or more"),
            (
                r#"bodies: [Repeat(count: 1, index: ^"$i", each: [])]"#,
                "letters",
            ),
            (
                r#"bodies: [Repeat(count: 0, each: ^Place(prefab: "dot"))]"#,
                "a list",
            ),
            (r#"bodies: [Include(^level)]"#, "a path in double quotes"),
            (
                r#"bodies: [Repeat(count: 1, index: "i", each: []), Repeat(count: ^"$i", each: [])]"#,
                "unknown parameter",
            ),
            (
                r#"bodies: [Place(prefab: "dot")], expect: [Repeat(count: 2, index: "i", each: [(of: ^"b[$i]", measure: X, max: 1)])]"#,
                "where `i` is 1",
            ),
        ],
    );
    assert_refused(
        r#"Scenario(steps: 1, prefabs: { @ }, bodies: [Place(prefab: "a")])"#,
        &[
            (r#""a": [Place(prefab: ^"a")]"#, "places itself"),
            (
                r#""a": [Place(prefab: "b")], "b": [Place(prefab: ^"a")]"#,
                "prefab `b`, placed at",
            ),
            (r#""a": [], ^"a": []"#, "twice"),
        ],
    );
}

#[test]
fn what_multiplies_past_a_limit_is_refused_before_its_memory_is_taken() {
    let ball = "Body(shape: Circle(radius: 1))";
    let nested = |count: &str, each: &str| {
        (0..3).fold(each.to_owned(), |each, _| {
            format!("Repeat(count: {count}, index: \"i\", each: [{each}])")
        })
    };
    let doubling = |level| {
        format!(
            r#""{level}": [Place(prefab: "{0}"), Place(prefab: "{0}")],"#,
            level + 1
        )
    };
    let prefabs: String = (0..30).map(doubling).collect();
    let grid = "Grid(count: 100000, columns: 9, spacing: 1, body: (shape: Circle(radius: 1)))";
    let wordy = format!(
        "Body(name: {:?}, shape: Circle(radius: 1))",
        "x".repeat(10_000)
    );
    for (bodies, words) in [
        (nested("1000", ball), "limit is 4,000,000"),
        (nested("1000", ""), "limit is 4,000,000"),
        (nested("\"1000 + $i\"", ball), "limit is 4,000,000"),
        (
            format!(
                "Body(kind: Static, shape: Chain(points: [{}]))",
                nested("999", "(0, 0)")
            ),
            "limit is 4,000,000",
        ),
        ("Place(prefab: \"0\")".to_owned(), "limit is 4,000,000"),
        (
            "Place(prefab: \"row\"), Place(prefab: \"row\", with: { \"i\": 3000 })".to_owned(),
            "limit is 4,000,000",
        ),
        (nested("100", &wordy), "limit of 512 MiB"),
        (nested("100", grid), "limit is 16,777,216"),
    ] {
        let text = format!(
            r#"Scenario(steps: 1, params: {{ "i": 0 }}, prefabs: {{ {prefabs} "30": [{ball}],
                "row": [Repeat(count: "$i", each: [Repeat(count: 3000, each: [{ball}])])] }}, bodies: [{bodies}])"#
        );
        let (error, bytes) = crate::memory::bytes_taken_by(|| refusal(&text));
        assert!(error.message().contains(words), "{error}");
        assert!(bytes < 5_000_000, "{bytes} bytes for {error}");
    }
}

/// A fresh folder with these files in it.
fn folder(name: &str, files: &[(&str, &str)]) -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("include-{name}"));
    let _ = fs::remove_dir_all(&folder);
    for (path, text) in files {
        let path = folder.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    folder
}

#[test]
fn an_included_file_gives_its_bodies_and_loses_on_params_and_prefabs() {
    let main = r#"Scenario(steps: 1, params: { "x": 5 },
        prefabs: { "mark": [Body(shape: Circle(radius: 1), position: (0, 7))] },
        bodies: [Include("levels/one.ron"), Place(prefab: "room", position: (100, 0))],
    )"#;
    let one = "\u{feff}Scenario(about: r##\"\"#\"##, steps: 99, params: { \"x\": 1, \"y\": 2 },\r
        prefabs: { \"mark\": [], \"room\": [Include(\"../parts.ron\")] },\r
        bodies: [Body(shape: Circle(radius: \"random(1, 2)\"), position: (\"$x\", \"$y\")), Place(prefab: \"mark\")],\r
        expect: [(measure: Bodies, max: 0)])";
    let parts = "(bodies: [Body(shape: Circle(radius: 1), position: (1, 1))])";
    let folder = folder(
        "joins",
        &[
            ("main.ron", main),
            ("levels/one.ron", one),
            ("parts.ron", parts),
        ],
    );
    let file = ScenarioFile::open(&folder.join("main.ron")).unwrap();
    assert_eq!(file.params(), [("x".into(), 5.0), ("y".into(), 2.0)]);
    assert_eq!(
        file.included_paths().filter(|path| path.is_file()).count(),
        2
    );
    let scenario = file.resolve(&Overrides::default()).unwrap();
    let positions = definitions(&scenario, |body| (body.position.x, body.position.y));
    assert_eq!(positions, [(5.0, 2.0), (0.0, 7.0), (101.0, 1.0)]);
    assert!(scenario.checks.is_empty());

    fs::remove_dir_all(folder).unwrap();
    for label in ["copy.ron", "parts.ron"] {
        let copy = ScenarioFile::parse(label, file.standalone().as_bytes()).unwrap();
        let program = copy.resolve(&Overrides::default()).unwrap().program;
        assert_eq!(program.encode(), scenario.program.encode());
        assert_eq!(copy.standalone(), file.standalone());
    }
}

#[test]
fn a_mistake_in_an_included_file_is_shown_there_with_the_way() {
    let includes = |path| format!("Scenario(steps: 1, bodies: [\nInclude({path:?})])");
    for (level, place, words) in [
        (
            "(bodies: [\n\nBody(shape: Circle(radius: -1))])",
            "level.ron:3:28",
            "positive",
        ),
        (
            "(bodies: [\n\nBody(shape: ]",
            "level.ron:3:13",
            "expected `)`",
        ),
        (
            &includes("./main.ron"),
            "level.ron:2:9",
            "`main.ron` includes itself",
        ),
        (&includes("gone.ron"), "level.ron:2:9", "cannot read"),
    ] {
        let folder = folder(
            "wrong",
            &[("main.ron", &includes("level.ron")), ("level.ron", level)],
        );
        let file = ScenarioFile::open(&folder.join("main.ron"));
        let error = file
            .and_then(|file| file.resolve(&Overrides::default()))
            .unwrap_err();
        let report = error.to_string();
        assert!(error.file().ends_with("level.ron"), "{report}");
        assert!(report.contains(place) && report.contains(words), "{report}");
        let way = report.lines().last().unwrap();
        assert!(
            way.contains("included at") && way.contains("main.ron:2:"),
            "{report}"
        );
    }
}

/// A scenario with this `world` that includes files with those.
fn with_worlds(own: &str, included: &[&str]) -> physlab_scenarios::Scenario {
    let numbered = || included.iter().enumerate();
    let includes = String::from_iter(numbered().map(|(n, _)| format!("Include(\"{n}.ron\"),")));
    let texts = String::from_iter(numbered().map(|(n, text)| format!("\"{n}.ron\": {text:?},")));
    compile(&format!(
        "Scenario(steps: 1, world: ({own}), bodies: [{includes}], included: {{ {texts} }})"
    ))
}

#[test]
fn an_included_world_gives_the_defaults_field_by_field() {
    let moon = "(world: (gravity: (0, -1.6), hz: 120, continuous: false))";
    let scenario = with_worlds(
        "hz: 30",
        &[
            moon,
            "(bodies: [])",
            "(world: (gravity: (0, \"-3.2 / 2\")))",
        ],
    );
    let same = with_worlds("gravity: (0, -1.6), hz: 30, continuous: false", &[]);
    assert_eq!(scenario.program.encode(), same.program.encode());
    assert_eq!(scenario.program.settings().gravity.y, -1.6);
    assert_eq!(scenario.warnings, [""; 0]);

    // The file in the middle has settled its own rate, and passes the gravity on.
    let middle = format!(
        r#"(world: (hz: 30), bodies: [Include("moon.ron")], included: {{ "moon.ron": {moon:?} }})"#
    );
    let nested = with_worlds("", &[&middle]);
    assert_eq!(nested.program.encode(), same.program.encode());
    assert_eq!(nested.warnings, [""; 0]);
}

#[test]
fn included_worlds_that_differ_are_warned_of_and_leave_the_default() {
    let files = [
        "(world: (hz: 120, sleep: false))",
        "(world: (hz: 30))",
        "(world: (hz: 120))",
    ];
    let scenario = with_worlds("", &files);
    let settings = scenario.program.settings();
    assert_eq!((settings.hz, settings.sleep), (60.0, false));
    let [warning] = &scenario.warnings[..] else {
        panic!("{:?}", scenario.warnings)
    };
    assert!(
        ["`hz`", "0.ron", "1.ron"]
            .iter()
            .all(|word| warning.contains(word)),
        "{warning}"
    );
    assert_eq!(with_worlds("hz: 50", &files).warnings, [""; 0]);
}

//! Every mistake is refused with its place, its cause, and a suggestion where there is one.

use std::path::Path;

use physlab_scenarios::{Overrides, ScenarioFile, limits};

use crate::support::*;

#[test]
fn every_refused_case_is_refused_on_its_line_for_its_reason() {
    let expected = [
        ("check-never-runs", 7, "never runs"),
        ("collinear-polygon", 5, "has no area"),
        ("concave-polygon", 5, "not convex"),
        ("decimal-comma", 5, "decimal comma"),
        ("misspelt-field", 5, "did you mean `friction`?"),
        ("not-a-number", 5, "finite"),
        ("too-many-bodies", 5, "the limit is 16,777,216"),
        ("unknown-name", 7, "did you mean `ball`?"),
        ("unknown-param", 5, "unknown parameter `count`"),
        ("zero-density", 5, "has no mass"),
    ];
    let paths = files_in("tests/cases/refused");
    assert_eq!(paths.len(), expected.len());
    for (path, (name, line, words)) in paths.iter().zip(expected) {
        let file = ScenarioFile::open(path);
        let error = file.and_then(|file| file.resolve(&Overrides::default()));
        let report = error.unwrap_err().to_string();
        assert!(
            report.contains(&format!("{name}.ron:{line}:")) && report.contains(words),
            "{report}"
        );
    }
}

#[test]
fn a_report_marks_its_place_under_tabs_and_wide_characters() {
    let error = refusal("Scenario(steps: 1, bodies: [\n\tBody(name: \"箱\", frction: 0.2),\n])");
    let expected = "\
error: unknown field `frction`
 --> a.ron:2:18
  |
2 |     Body(name: \"箱\", frction: 0.2),
  |                      ^^^^^^^ did you mean `friction`?";
    assert_eq!(error.to_string(), expected);
    assert!(error.render(true).contains("\x1b[91m^^^^^^^"));
}

#[test]
fn a_users_text_cannot_steer_or_flood_the_terminal() {
    let padding = " ".repeat(100_000);
    let report = refusal(&format!(
        "Scenario(steps: 1,{padding}actions: [At(step: 0, action: Remove(\"\x1b[2J\u{9b}\u{202e}\\n\"))]{padding})"
    ))
    .to_string();
    assert!(report.len() < 1000 && report.lines().count() == 5);
    assert!(
        !report.contains(['\x1b', '\u{9b}', '\u{202e}']),
        "{report:?}"
    );
}

#[test]
fn a_line_of_any_length_and_characters_gives_a_short_report_at_the_right_column() {
    for filler in [
        "x", " ", "\t", "箱", "🎱", "\u{301}", "\u{200d}", "\u{9b}", "a箱\t",
    ] {
        for count in [0, 1, 30, 69, 70, 131, 140, 141, 5000] {
            let long = filler.repeat(count);
            for (before, marked, after) in [
                (&*long, "", ""),
                ("", &*long, ""),
                ("", "", &*long),
                (&*long, &*long, &*long),
            ] {
                let start = format!("Scenario(about: \"{before}\", steps: ");
                let error = refusal(&format!("{start}[\"{marked}\"]) // {after}"));
                let (report, column) = (error.to_string(), start.chars().count() + 1);
                assert_eq!(error.position(), Some((1, column)));
                assert!(report.contains(&format!("a.ron:1:{column}\n")), "{report}");
                assert!(report.contains(": [") && report.contains('^'), "{report}");
                assert!(
                    report.chars().count() < 1000,
                    "{filler:?} {count}\n{report}"
                );
            }
        }
    }
}

#[test]
fn slips_of_syntax() {
    assert_refused(
        "@",
        &[
            ("^", "empty"),
            ("^ \n// nothing\n", "empty"),
            ("^{\"steps\": 1}", "not a scenario"),
            (
                "^scenario(steps: 1)",
                "case matter: did you mean `Scenario`?",
            ),
            ("Scenario ^{ steps: 1 }", "write `Scenario(…)`"),
            ("Scenario(steps: 1)^;", "`;` after the last bracket"),
            ("^Scenario()", "missing field `steps`"),
            (
                "Scenario(steps: 1, bodies: ^[\n",
                "ends before this `[` is closed",
            ),
            ("Scenario(steps: 1)\n^Scenario(steps: 2)", "after the end"),
            ("Scenario(steps: 1) ^/* note", "comment is never closed"),
            ("^# note\nScenario(steps: 1)", "use `//`"),
            (
                "#![enable(^implicit_sum)] Scenario(steps: 1)",
                "did you mean `implicit_some`?",
            ),
        ],
    );
    assert_refused(
        "Scenario(\n    steps: 10,\n    @,\n    name: \"x\",\n)",
        &[
            ("about: ^“a”", "curly quote"),
            ("about: ^\"a”", "curly quote"),
            ("about: ^\"a", "not closed"),
            ("about: ^'abc'", "single quotes"),
            ("seed: 1^\n    about: \"\"", "add a comma"),
            ("^seed 1", "expected `:` and a value after `seed`"),
            ("world: (^hz 1)", "expected `:` and a value after `hz`"),
            ("world: (\"hz\"^: 1)", "takes no quotes"),
            ("world: (hz: 0, ^5)", "expected a field name"),
            ("seed: ^1.2.3", "invalid number"),
            ("params: {\"n\": ^0,5}", "did you mean `0.5`?"),
            ("seed ^= 1", "`=` in place of a colon"),
            ("seed: 1^; about: \"\"", "`;` in place of a comma"),
            ("seed:^\u{a0}1", "U+00A0"),
            ("seed: ^$n", "without quotes"),
            ("seed: ^2 * 3", "write `\"2 * 3\"`"),
            ("world: (hz: ^3.14/2)", "write `\"3.14/2\"`"),
            ("world: (hz: ^pi / 2, sleep: true)", "write `\"pi / 2\"`"),
            ("world: (hz: ^2 * (3 + $n))", "write `\"2 * (3 + $n)\"`"),
            (
                "world: (gravity: (^sin(1) * 2, 3))",
                "write `\"sin(1) * 2\"`",
            ),
            ("world: (gravity: (0, ^1 - 2))", "write `\"1 - 2\"`"),
            ("world: (gravity: (0^ -10))", "add a comma"),
            ("world: (solver: Soft ^{ substeps: 1 })", "write `Soft(…)`"),
            ("seed: ^10,000", "`10000` if it separates thousands"),
            ("world: (hz: ^59,94)", "did you mean `59.94`?"),
            ("world: (gravity: (0, ^-9,81))", "did you mean `-9.81`?"),
            ("world: (gravity: (0,^-9,81))", "did you mean `-9.81`?"),
            ("world: (gravity: (0,^9,81))", "did you mean `9.81`?"),
            ("world: (gravity: (^0,5,-10))", "did you mean `0.5`?"),
            ("world: (gravity: (^1,5,10))", "did you mean `1.5`?"),
            ("world: (gravity: (^1,5,22,5))", "did you mean `1.5`?"),
            ("world: (gravity: ^(0,-9,-8))", "a pair of numbers"),
            ("world: (hz: ^-0,5)", "did you mean `-0.5`?"),
            ("world: (hz: 1.5,^3)", "expected a field name"),
            ("world: (gravity: (0, ^−10))", "minus sign"),
            ("world: (hz: 60^Hz)", "no unit"),
            ("bodies: [Body(shape: Circle(radius: 1)^]", "expected `)`"),
            ("^steps: 3", "given twice"),
            ("^Seed: 3", "did you mean `seed`?"),
            ("^colour: 3", "expected `name`, `about`"),
            ("world: (sleep: ^False)", "did you mean `false`?"),
            ("world: (sleep: ^1)", "`true` or `false`"),
            ("world: (broadphase: ^tree)", "did you mean `Tree`?"),
            ("world: (broadphase: ^\"Tree\")", "without quotes"),
            ("world: (solver: Soft(^4))", "expected `substeps`"),
            ("world: (solver: Soft(substeps: ^0))", "1 or more"),
            ("world: (hz: ^0)", "positive"),
            ("world: (gravity: ^-10)", "a pair"),
            (
                "world: (capacity: ^Fixed(contacts: 1))",
                "missing field `bodies`",
            ),
            ("bodies: ^Body(shape: Circle(radius: 1))", "a list"),
            ("params: {^n: 1}", "in double quotes"),
            ("params: {\"n\": 1, ^\"n\": 2}", "given twice"),
            ("params: {\"n\": ^inf}", "finite"),
            (
                "params: {\"rows\": 1}, seed: ^\"$row\"",
                "did you mean `rows`?",
            ),
            (
                "params: {\"rows\": 1}, seed: ^\"rows\"",
                "did you mean `\"$rows\"`?",
            ),
            ("params: {\"n\": 2.5}, seed: ^\"$n\"", "`n` is 2.5 here"),
        ],
    );
}

#[test]
fn bodies_that_cannot_be() {
    assert_refused(
        "Scenario(steps: 10, bodies: [Body(@)])",
        &[
            ("shape: ^circle(radius: 1)", "did you mean `Circle`?"),
            ("shape: Circle(radius: ^-1)", "positive"),
            ("shape: Circle(radius: ^1e39)", "32-bit"),
            ("shape: ^Circle(radius: 1e30)", "too large"),
            ("shape: ^Box(width: 4e10, height: 1e9)", "too large"),
            ("shape: ^Box(width: 1e-30, height: 1e-30)", "too small"),
            ("shape: ^Box(width: 1)", "missing field `height`"),
            ("shape: ^Polygon([])", "3 to 8 points"),
            (
                "shape: ^Polygon((0, 0), (1, 0), (0, 1))",
                "write `Polygon([(x, y), …])`",
            ),
            (
                "shape: ^Polygon([(0, 0), (2, 2), (2, 0), (0, 3)])",
                "not convex",
            ),
            ("shape: ^Segment(from: (1, 1), to: (1, 1))", "no length"),
            (
                "shape: ^Segment(from: (0, 0), to: (1, 1))",
                "give it a `mass`",
            ),
            ("shape: Circle(radius: 1), density: 1, ^mass: 1", "not both"),
            ("shape: Circle(radius: 1), mass: ^0", "no mass"),
            ("shape: Circle(radius: 1), friction: ^-0.1", "0 or more"),
            (
                "shape: Circle(radius: 1), kind: ^Statik",
                "did you mean `Static`?",
            ),
            (
                "shape: Circle(radius: 1), ^pos: (0, 0)",
                "did you mean `position`?",
            ),
            ("shape: Circle(radius: 1), mask: ^-1", "whole number"),
            ("shape: Circle(radius: 1), name: ^ball", "double quotes"),
        ],
    );
}

#[test]
fn actions_and_checks_that_cannot_work() {
    assert_refused(
        r#"Scenario(steps: 10, params: { "n": 1 }, bodies: [Body(name: "ball", shape: Circle(radius: 1))], @)"#,
        &[
            ("actions: [At(step: ^11, action: Reload)]", "never runs"),
            ("actions: [Every(steps: ^0, action: Reload)]", "1 or more"),
            ("actions: [^Reload]", "expected `At` or `Every`"),
            (
                "actions: [At(step: 1, action: Remove(^\"Ball\"))]",
                "did you mean `ball`?",
            ),
            (
                "actions: [At(step: 1, action: Remove(^\"ball[1]\"))]",
                "never has a member 1",
            ),
            (
                "actions: [At(step: 1, action: Remove(^\"ball[0.5]\"))]",
                "not the index",
            ),
            (
                "actions: [At(step: 1, action: ^Set(on: \"ball\"))]",
                "changes nothing",
            ),
            (
                "actions: [At(step: 1, action: Set(on: \"ball\", mass: ^0))]",
                "positive",
            ),
            ("expect: [^(of: \"ball\", measure: X)]", "no bound"),
            (
                "expect: [(of: \"ball\", measure: X, min: ^2, max: 1)]",
                "no value can pass",
            ),
            ("expect: [(of: \"ball\", measure: X, max: ^NaN)]", "finite"),
            (
                "expect: [(of: \"ball\", measure: ^VX, max: 1)]",
                "did you mean `Vx`?",
            ),
            ("expect: [(measure: ^X, max: 1)]", "add `of"),
            (
                "expect: [(of: ^\"ball\", measure: Bodies, max: 1)]",
                "whole world",
            ),
            (
                "expect: [(measure: Bodies, max: 1, only_if: { ^\"m\": 1 })]",
                "unknown parameter",
            ),
        ],
    );
}

#[test]
fn limits_hold_against_what_multiplies() {
    let ball = "(name: \"b\", shape: Circle(radius: 1))";
    let grid = |count: u32| format!("Grid(count: {count}, columns: 99, spacing: 2, body: {ball})");
    let spawn = format!("Every(steps: 1, action: Spawn({}))", grid(1000));
    let marked_spawn = spawn.replace("Grid", "^Grid");
    let remove = "Every(steps: 1000, from: 1000, action: Remove(\"b\"))";
    assert_refused(
        "Scenario(steps: 2000000, @)",
        &[
            (
                &format!("bodies: [Pyramid(rows: ^5793, body: {ball})]"),
                "asks for 16,782,321",
            ),
            (
                &format!("bodies: [Pyramid(rows: ^1e300, body: {ball})]"),
                "too many bodies",
            ),
            (
                &format!(
                    "bodies: [Pyramid(rows: 5000, count: ^2, columns: 1, spacing: 1, body: {ball})]"
                ),
                "too many bodies",
            ),
            (
                &format!("bodies: [{}, ^{}]", grid(8_000_000), grid(9_000_000)),
                "17,000,000",
            ),
            (
                &format!("bodies: [^Grid(count: 9, columns: 9, spacing: 1e38, body: {ball})]"),
                "too far",
            ),
            (
                &format!("actions: [{marked_spawn}]"),
                "alive at once: 2,000,000,000",
            ),
            (
                &format!("actions: [{remove}, {marked_spawn}]"),
                "made in one run",
            ),
            (
                &format!(
                    "bodies: [Body{ball}], actions: [Every(steps: 1, action: Reload), Every(steps: 1, action: ^Churn(on: \"b\", count: 999))]"
                ),
                "made in one run",
            ),
            ("world: (capacity: Fixed(bodies: ^16777217))", "limit"),
            (
                "world: (capacity: Fixed(bodies: 1, contacts: ^4000000000))",
                "limit",
            ),
        ],
    );
    assert_refused(
        "Scenario(steps: @)",
        &[("^10000001", "limit"), ("^0", "1 or more")],
    );

    let peak = |text: String| compile(&text).program.peak_bodies();
    assert_eq!(
        peak(format!(
            "Scenario(steps: 900000, actions: [{remove}, {spawn}])"
        )),
        1_000_000
    );
    assert_eq!(
        peak(format!(
            "Scenario(steps: 900000, world: (capacity: Fixed(bodies: 50)), actions: [{spawn}])"
        )),
        50
    );

    let file = ScenarioFile::parse(
        "a.ron",
        format!("Scenario(steps: 10, actions: [{spawn}])").as_bytes(),
    )
    .unwrap();
    for steps in [0, 100_000, u32::MAX] {
        let error = file
            .resolve(&overrides(|o| o.steps = Some(steps)))
            .unwrap_err();
        assert!(error.message().contains("limit"), "{error}");
    }
}

#[test]
fn size_and_nesting_have_limits() {
    for depth in [limits::NESTING + 1, 1_000_000] {
        for (open, close) in [("[", "]"), ("Some(", ")"), ("(a:", ")"), ("{1:", "}")] {
            let error = refusal(&format!("{}1{}", open.repeat(depth), close.repeat(depth)));
            assert!(error.message().contains("nest deeper"), "{error}");
        }
    }
    let error = refusal(&" ".repeat(limits::FILE_BYTES + 1));
    assert!(error.message().contains("limit of 16 MiB"));
    let error = ScenarioFile::open(Path::new("no such file.ron")).unwrap_err();
    assert!(
        error
            .to_string()
            .starts_with("error: no such file.ron: cannot read")
    );
}

#[test]
fn a_mass_that_any_member_cannot_take_is_refused_before_the_run() {
    let frame = r#"Scenario(steps: 3, actions: [
        At(step: 2, action: Set(@)),
        At(step: 1, action: Spawn(Grid(count: 3, columns: 3, spacing: 300, body: [
            (name: "balls", shape: Circle(radius: 1)),
            (name: "balls", shape: Circle(radius: 0.01)),
            (name: "balls", shape: Circle(radius: 100)),
        ]))),
    ], bodies: [Body(name: "wall", kind: Static, shape: Circle(radius: 100))])"#;
    // A disc's inertia is m r² / 2, so the last two suit all but the smallest and the largest ball.
    assert_refused(
        frame,
        &[
            (r#"on: "balls[0]", spin: 1, mass: ^1e-44"#, "too small"),
            (r#"on: "balls", mass: ^1e-35"#, "too small"),
            (r#"on: "balls", mass: ^1e36"#, "too large"),
        ],
    );
    for usable in [r#"on: "balls", mass: 1e-30"#, r#"on: "wall", mass: 1e36"#] {
        compile(&frame.replace('@', usable));
    }
}

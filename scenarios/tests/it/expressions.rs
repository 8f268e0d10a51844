//! Expressions have the values that arithmetic gives them, and their mistakes are shown inside them.

use std::f64::consts::PI;

use crate::support::*;

/// The value of an expression, as the bound of a check.
fn value(expression: &str) -> f32 {
    let text = format!(
        r#"Scenario(steps: 1, params: {{ "n": 7, "half-width": 0.25, "half": 3, "größe": 2, "turn": "2 * pi" }},
        expect: [(measure: Bodies, max: {expression:?})])"#
    );
    compile(&text).checks[0].max.unwrap()
}

#[test]
fn operators_and_functions_follow_arithmetic() {
    for (expression, expected) in [
        ("60", 60.0),
        ("1 + 2 * 3 - 4 / 8", 6.5),
        ("(1 + 2) * 3", 9.0),
        ("10 - 4 - 3", 3.0),
        ("24 / 4 / 2", 3.0),
        ("2 * 7 % 4", 2.0),
        ("-7 % 4", -3.0),
        ("-$n * -2 - -1", 15.0),
        ("1e-3 + 2E+1 + .5 + 1_000", 1020.501),
        ("0xff - 0b11", 252.0),
        ("sin(pi / 6) + cos(pi)", -0.5),
        ("sqrt(16) + abs(-2) + floor(-0.5)", 5.0),
        ("min(3, max($n, 9) - 8)", 1.0),
        ("random(4, 4)", 4.0),
        ("$half-width", 0.25),
        ("$half-1", 2.0),
        (" $größe*$turn ", 4.0 * PI),
        // In an `f32` the sum would have lost the 1.
        ("1e9 + 1 - 1e9", 1.0),
    ] {
        assert_eq!(value(expression), expected as f32, "{expression}");
    }
}

fn scattered(head: &str, count: u32) -> String {
    format!(
        r#"Scenario({head} steps: 1, prefabs: {{ "dot": [Body(shape: Circle(radius: 1), position: ("random(2, 6)", "random(0, 1) - random(0, 1)"))] }},
        bodies: [Place(prefab: "dot"), Place(prefab: "dot"), Repeat(count: {count}, each: [Place(prefab: "dot")])])"#
    )
}

#[test]
fn random_fills_its_range_afresh_in_each_call_round_and_placing() {
    let mut drawn = definitions(&compile(&scattered("", 3998)), |body| body.position);
    let mut quarters = [0; 4];
    drawn
        .iter()
        .for_each(|at| quarters[(at.x - 2.0) as usize] += 1);
    // Each is 1,000 with a standard deviation of 27.
    assert!(
        quarters.iter().all(|n| (880..1120).contains(n)),
        "{quarters:?}"
    );
    // The difference of two independent draws has a variance of 1/6.
    let variance = drawn.iter().map(|at| at.y * at.y).sum::<f32>() / 4000.0;
    assert!((variance - 1.0 / 6.0).abs() < 0.015, "{variance}");
    drawn.sort_by(|a, b| a.x.total_cmp(&b.x));
    drawn.dedup();
    assert_eq!(drawn.len(), 4000);
}

#[test]
fn random_follows_the_seed_and_not_comments_or_later_rounds() {
    let draws = |head, count, seed| {
        let scenario = compile_with(&scattered(head, count), &overrides(|o| o.seed = seed));
        (
            scenario.seed,
            definitions(&scenario, |body| body.position)[..5].to_vec(),
        )
    };
    let first = draws("", 3, None);
    assert_eq!(
        first,
        draws("about: \"random(…)\", /* a note */\n", 50, None)
    );
    assert_eq!(first, draws("seed: 9,", 3, Some(1)));
    assert_eq!(draws("seed: 9,", 3, None), draws("", 3, Some(9)));
    assert_ne!(first.1, draws("", 3, Some(2)).1);
}

#[test]
fn a_mistake_is_shown_at_its_place_in_the_expression() {
    let deep = format!("{}^(1{}", "(".repeat(32), ")".repeat(33));
    assert_refused(
        r#"Scenario(steps: 1, params: { "rows": 2 }, world: (hz: "@"))"#,
        &[
            ("2 * ^$row + 1", "did you mean `rows`?"),
            ("2 * ^rows", "did you mean `$rows`?"),
            ("1 + ^sine(1)", "did you mean `sin`?"),
            ("^min(1)", "write `min(a, b)`"),
            ("^sqrt 4", "takes one value"),
            ("1 +^", "ends where a number should follow"),
            ("^", "ends where a number should follow"),
            ("2 * ^(1 + 2", "never closed"),
            ("1 + 2^)", "expected an operator"),
            ("0^,5", "decimal point"),
            ("^2pi", "a product needs its `*`"),
            ("3 ^$rows", "expected an operator"),
            ("min(1, ^1 / ($rows - 2))", "divides by zero"),
            ("1 + ^sqrt(-1)", "negative"),
            ("^1e200 * 1e200", "overflows"),
            (&deep, "nest deeper"),
        ],
    );
    assert_refused(
        r#"Scenario(params: { "half-width": 3 }, @)"#,
        &[
            ("steps: ^\"7 / 2\"", "`7 / 2` is 3.5 here"),
            ("steps: ^\"$half-widht\"", "did you mean `half-width`?"),
        ],
    );
    assert_refused(
        "Scenario(steps: 1, params: { @ })",
        &[(r#""a": 1, "b": ^"2 * $a""#, "a constant")],
    );
}

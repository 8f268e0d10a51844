//! `physlab fit` on the host. The budgets are so far from any real cost that no timing decides a test.

use serde_json::{Value, json};

use crate::support::Desk;

/// The value found, and what limited it.
fn fit(desk: &Desk, exit: i32, line: &str) -> Value {
    let answer = &desk
        .expect(exit, &format!("fit {line} --layout soa --json"))
        .json()["cases"][0];
    json!([answer["value"], answer["limit"]])
}

#[test]
fn an_ample_budget_reaches_the_ceiling() {
    let found = fit(
        &Desk::new(),
        0,
        "drop.ron --vary count --within 1000s --up-to 70",
    );
    assert_eq!(found, json!([70, "up-to"]));
}

#[test]
fn a_budget_that_nothing_meets_is_a_failure() {
    assert_eq!(
        fit(&Desk::new(), 1, "drop.ron --vary count --within 0.001ns"),
        json!([null, "time"])
    );
}

#[test]
fn bodies_that_a_fixed_pool_refuses_have_not_fitted() {
    let desk = Desk::new();
    desk.write(
        "pool.ron",
        desk.read("drop.ron").replace(
            "steps: 30,",
            "steps: 30, world: (capacity: Fixed(bodies: 21)),",
        ),
    );
    assert_eq!(
        fit(&desk, 0, "pool.ron --vary count --within 1000s"),
        json!([21, "capacity"])
    );
}

#[test]
fn a_value_whose_checks_fail_has_not_fitted() {
    let desk = Desk::new();
    let scenario = r#"Scenario(params: { "count": 2 }, steps: 1, world: (gravity: (0, 0)),
        bodies: [Grid(count: "$count", columns: 1, spacing: 2, body: (name: "balls", shape: Circle(radius: 0.5)))],
        expect: [(of: "balls", measure: Y, max: 9)])"#;
    desk.write("column.ron", scenario);
    // The balls lie at 0, 2, 4 and so on, whatever the solver.
    let line = "column.ron --vary count --within 1000s --solver impulse:1:0";
    assert_eq!(fit(&desk, 0, line), json!([5, "checks"]));
}

#[cfg(target_os = "linux")]
#[test]
fn the_hosts_memory_is_a_limit_like_any_other() {
    use crate::support::{PHYSLAB, Said};

    let desk = Desk::new();
    let pool =
        r#"Scenario(params: { "count": 3 }, steps: 1, world: (capacity: Fixed(bodies: "$count")))"#;
    desk.write("pool.ron", pool);
    // In 500,000 KiB there is room for fewer than 8,000 bodies of 64 KiB, and an empty slot is over 100 bytes.
    for (scenario, most) in [("free-fall", 8000), ("pool.ron", 5_000_000)] {
        let line = format!(
            "ulimit -v 500000; exec '{PHYSLAB}' fit {scenario} --vary count --within 1000s \
             --layout soa --payload 65536 --steps 1 --samples 1 --check-below 0 --json"
        );
        let found = Said::by(desk.program("sh").args(["-c", &line]), 0).json();
        let answer = &found["cases"][0];
        assert_eq!(answer["limit"], "ram");
        assert!((100..most).contains(&answer["value"].as_u64().unwrap()));
    }
}

#[test]
fn mistakes_are_named() {
    for (line, words) in [
        ("pile --vary cuont --within 2ms", "did you mean `count`"),
        (
            "pile --vary count --set count=3 --within 2ms",
            "both --vary and --set",
        ),
        ("pile --vary count --within 2", "with its unit"),
        ("pile --vary count --within 9cycles", "the host counts time"),
    ] {
        Desk::new().refuses(&format!("fit {line}"), &[words]);
    }
}

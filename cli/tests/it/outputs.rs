//! What a run writes and prints.

use crate::support::{DROP, Desk, Said, has, near, number};

#[test]
fn every_file_is_there_with_its_columns() {
    let desk = Desk::new();
    desk.ok("run rest.ron --out o");
    let tables = [
        (
            "summary",
            "scenario params engine layout simd threads target solver broadphase payload cache status bodies steps samples unit step_median step_low step_high step_p99 step_max bytes flash_bytes step_allocations hash note",
        ),
        ("samples", "sample step_mean"),
        (
            "steps",
            "step time bounds pairs collide solve integrate sleep contacts awake drift fall_error penetration energy hash",
        ),
        ("bodies", "name index x y angle vx vy spin awake"),
        ("events", "step event a b"),
        ("checks", "of measure when min max value passed"),
    ];
    for (table, columns) in tables {
        let file = format!("o/{table}.csv");
        let text = desk.read(&file);
        let header: Vec<_> = text.lines().next().unwrap().split(',').collect();
        assert_eq!(header[0], "case");
        assert!(
            columns.split(' ').all(|column| header.contains(&column)),
            "{header:?}"
        );
        let cases = desk.distinct(&file, "case");
        assert!(
            cases.iter().eq(["rest/aos", "rest/hybrid", "rest/soa"]),
            "{table}: {cases:?}"
        );
    }
    assert_eq!(
        desk.read("o/scenarios/rest.ron").trim_end(),
        desk.read("rest.ron")
    );
    has(&desk.read("o/report.html"), "<svg");
    has(&desk.read("o/report.md"), "rest");
    assert!(!desk.files("o/plots").is_empty());
    assert_eq!(desk.files("o/replays").len(), 1);
    assert!(!desk.path("o/contacts.csv").exists());
    let info = desk.json("o/run.json");
    has(info["compiler"].as_str().unwrap(), "rustc 1.");
    assert_eq!(info["version"], env!("CARGO_PKG_VERSION"));
    assert_eq!(info["command_line"][2], "rest.ron");
    assert_eq!(info["machine"]["arch"], std::env::consts::ARCH);
    assert_eq!(info["complete"], true);
}

#[test]
fn the_rows_hold_the_physics() {
    let desk = Desk::new();
    desk.ok("run drop.ron --layout soa --samples 1 --out o");
    // Semi-implicit Euler falls g t (t + h) / 2, with h a substep.
    let (t, h) = (0.5, 1.0 / 240.0);
    let fallen = 5.0 * t * (t + h);
    let bodies = desk.rows("o/bodies.csv");
    assert_eq!(bodies.len(), 3);
    for (index, body) in bodies.iter().enumerate() {
        assert_eq!(
            (&*body["name"], number(body, "index")),
            ("balls", index as f64)
        );
        near(number(body, "x"), 3.0 * index as f64, 1e-6);
        near(number(body, "y"), -fallen, 1e-4);
        near(number(body, "vy"), -5.0, 1e-4);
    }
    let steps = desk.rows("o/steps.csv");
    assert!(
        steps
            .iter()
            .map(|row| number(row, "step"))
            .eq((1..=30).map(f64::from))
    );
    near(number(&steps[29], "drift"), fallen, 1e-4);
    near(number(&steps[29], "fall_error"), 5.0 * t * h, 1e-4);
    assert_eq!((&*steps[29]["awake"], &*steps[29]["contacts"]), ("3", "0"));
    assert_eq!(desk.distinct("o/steps.csv", "hash").len(), 30);
    assert_eq!(desk.column("o/summary.csv", "hash"), [&*steps[29]["hash"]]);
    let check = &desk.rows("o/checks.csv")[0];
    assert_eq!(
        (&*check["min"], &*check["max"], &*check["passed"]),
        ("-5.01", "-4.99", "true")
    );
    near(number(check, "value"), -5.0, 1e-4);
}

#[test]
fn the_summary_follows_from_the_samples() {
    let desk = Desk::new();
    desk.ok("run rest.ron --layout aos --samples 7 --out o");
    let mut means: Vec<_> = desk
        .rows("o/samples.csv")
        .iter()
        .map(|row| number(row, "step_mean"))
        .collect();
    means.sort_by(f64::total_cmp);
    let summary = &desk.rows("o/summary.csv")[0];
    assert_eq!(
        (means.len(), &*summary["samples"], &*summary["unit"]),
        (7, "7", "ns")
    );
    let steps = desk.rows("o/steps.csv");
    let mean = steps.iter().map(|row| number(row, "time")).sum::<f64>() / steps.len() as f64;
    near(number(summary, "step_median"), mean, 1e-6);
    assert!(number(summary, "step_low") <= mean && mean <= number(summary, "step_high"));
    assert_eq!(desk.json("o/run.json")["estimate"], "step_by_step");
    assert!(number(summary, "step_max") >= means[6].max(number(summary, "step_p99")));
    assert!(
        desk.rows("o/steps.csv")
            .iter()
            .all(|row| number(row, "time") > 0.0)
    );
}

#[test]
fn contacts_carry_the_weight_and_events_name_the_bodies() {
    let desk = Desk::new();
    desk.ok("run rest.ron --layout soa --samples 1 --contacts --out o");
    let points = desk.rows("o/contacts.csv");
    assert_eq!(points.len(), 2);
    // Over one step the floor gives back the momentum of gravity: m g / hz.
    near(
        points.iter().map(|point| number(point, "impulse")).sum(),
        2.0 * 10.0 / 60.0,
        0.01,
    );
    for point in &points {
        near(number(point, "x").abs(), 0.5, 0.01);
        near(number(point, "normal_y").abs(), 1.0, 1e-3);
    }
    let events = desk.rows("o/events.csv");
    assert_eq!(events.len(), 1);
    assert_eq!(
        (&*events[0]["step"], &*events[0]["event"]),
        ("1", "touch_begin")
    );
    let pair = format!("{} {}", events[0]["a"], events[0]["b"]);
    has(&pair, "floor");
    has(&pair, "crate");
}

#[test]
fn a_growing_pool_is_counted_and_announced_and_a_fixed_one_allocates_nothing() {
    let desk = Desk::new();
    let spawner = |capacity| {
        format!(
            "Scenario(steps: 5, world: (capacity: {capacity}), actions: [At(step: 2, action: Spawn(
                Grid(count: 500, columns: 20, spacing: 1, body: (shape: Box(width: 1, height: 1)))))])"
        )
    };
    desk.write("grow.ron", spawner("Grow"));
    desk.write("fixed.ron", spawner("Fixed(bodies: 500)"));
    let said = desk.ok("run grow.ron --layout all --samples 1 --out grown");
    has(&said.err, "note: grow/");
    has(&said.err, "a pool grew");
    assert!(!said.err.contains("warning"), "{}", said.err);
    let quiet = desk.ok("run grow.ron --layout soa --samples 1 --out quiet --quiet");
    assert_eq!(quiet.err, "");
    has(&desk.column("quiet/summary.csv", "note")[0], "a pool grew");
    for case in desk.rows("grown/summary.csv") {
        assert!(number(&case, "step_allocations") > 0.0);
        // No layout can hold a pose and a velocity in fewer than 24 bytes.
        assert!(number(&case, "bytes") > 500.0 * 24.0);
    }
    let said = desk.ok("run fixed.ron --layout all --samples 1 --out fixed");
    assert!(!said.err.contains("warning"), "{}", said.err);
    assert_eq!(
        desk.column("fixed/summary.csv", "step_allocations"),
        ["0"; 6]
    );
}

#[test]
fn each_kind_of_refusal_warns() {
    let desk = Desk::new();
    desk.write(
        "tight.ron",
        r#"Scenario(
            steps: 3,
            world: (capacity: Fixed(bodies: 4, contacts: 1)),
            bodies: [Grid(count: 4, columns: 4, spacing: 1, body: (name: "a", shape: Circle(radius: 0.5)))],
            actions: [
                At(step: 1, action: Spawn(Body(shape: Circle(radius: 1)))),
                At(step: 2, action: Remove("a[0]")),
                At(step: 2, action: Remove("a[0]")),
            ],
        )"#,
    );
    let said = desk.ok("run tight.ron --samples 1 --quiet --out o");
    for words in [
        "refused 1 body",
        "contacts that did not fit",
        "refused 1 action",
    ] {
        has(&said.err, words);
        has(&desk.column("o/summary.csv", "note")[0], words);
    }
}

#[test]
fn a_large_world_is_thinned_unless_it_is_asked_for_in_full() {
    let desk = Desk::new();
    desk.write(
        "cloud.ron",
        DROP.replace(
            "steps: 30,",
            "steps: 4, world: (broadphase: Off, gravity: (0, -75)),",
        ),
    );
    let run = "run cloud.ron --set count=100001 --layout soa --samples 1";
    let said = desk.ok(&format!("{run} --out thin"));
    desk.ok(&format!("{run} --out full --full"));
    let lines = |file| desk.read(file).lines().count() - 1;
    assert_eq!(lines("full/bodies.csv"), 100_001);
    assert!((5_000..=10_000).contains(&lines("thin/bodies.csv")));
    has(&said.err, "thinned");
    has(&desk.column("thin/summary.csv", "note")[0], "--full");
    let mut hashes = desk.column("full/steps.csv", "hash");
    assert!(!hashes.contains(&String::new()));
    hashes[2].clear();
    assert_eq!(desk.column("thin/steps.csv", "hash"), hashes);
}

#[test]
fn the_table_goes_to_standard_output_and_each_run_gets_a_new_folder() {
    let desk = Desk::new();
    let said = desk.ok("run drop.ron --simd scalar");
    let lines: Vec<_> = said.out.lines().collect();
    assert_eq!(lines[0], "drop  3 bodies · 30 steps · scalar · 1 thread");
    let header: Vec<_> = lines[1]
        .split("  ")
        .map(str::trim)
        .filter(|cell| !cell.is_empty())
        .collect();
    assert_eq!(
        header,
        ["layout", "step", "95% interval", "vs best", "memory"]
    );
    has(lines[2], "best");
    assert_eq!(lines[5..], ["  same result in every case · 1 check passed"]);
    has(&said.err, "physlab-out/run-001/report.html");
    has(
        &desk.ok("run drop.ron").err,
        "physlab-out/run-002/report.html",
    );
    assert_eq!(
        desk.column("physlab-out/run-001/summary.csv", "samples"),
        ["10"; 3]
    );
}

#[test]
fn quiet_prints_nothing_and_json_is_the_summary() {
    let desk = Desk::new();
    let said = desk.ok("run rest.ron --quiet");
    assert_eq!((&*said.out, &*said.err), ("", ""));
    let json = desk.ok("--json run drop.ron --out o").json();
    assert_eq!(json["cases"].as_array().unwrap().len(), 3);
    for (case, row) in json["cases"]
        .as_array()
        .unwrap()
        .iter()
        .zip(desk.rows("o/summary.csv"))
    {
        assert_eq!(
            (&case["case"], &case["hash"]),
            (&row["case"].clone().into(), &row["hash"].clone().into())
        );
        assert_eq!(case["bytes"].as_f64(), Some(number(&row, "bytes")));
        assert_eq!(case["params"]["count"], 3.0);
        assert_eq!(case["checks"][0]["passed"], true);
    }
}

#[test]
fn no_color_overrides_even_forced_colour() {
    let desk = Desk::new();
    desk.write("bad.ron", "Scenario(stps: 1)");
    for (line, exit) in [
        ("run drop.ron --samples 1", 0),
        ("check bad.ron", 2),
        ("--help", 0),
    ] {
        let is_coloured = |variables: &[&str]| {
            let said = Said::by(
                desk.command(line)
                    .envs(variables.iter().map(|name| (name, "1"))),
                exit,
            );
            (said.out + &said.err).contains('\x1b')
        };
        assert!(!is_coloured(&[]), "{line}");
        assert!(is_coloured(&["CLICOLOR_FORCE"]), "{line}");
        assert!(!is_coloured(&["CLICOLOR_FORCE", "NO_COLOR"]), "{line}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn only_a_terminal_gets_a_progress_bar() {
    let desk = Desk::new();
    let line = format!("'{}' run drop.ron", crate::support::PHYSLAB);
    let mut terminal = desk.program("script");
    terminal.args(["--quiet", "--return", "--command", &line, "/dev/null"]);
    has(&Said::by(terminal.env("TERM", "xterm"), 0).out, "░");
    assert!(!desk.ok("run drop.ron").err.contains(['░', '\r']));
}

#[test]
fn a_refusal_stays_a_warning_beside_a_pool_that_grew() {
    let desk = Desk::new();
    desk.write(
        "both.ron",
        r#"Scenario(steps: 4, actions: [
            At(step: 0, action: Remove("a")),
            At(step: 1, action: Spawn(Grid(count: 99, columns: 9, spacing: 3, body: (name: "a", shape: Circle(radius: 1))))),
        ])"#,
    );
    let said = desk.ok("run both.ron --layout soa --samples 1");
    has(
        &said.err,
        "warning: both/soa: refused 1 action on removed bodies\n",
    );
    has(&said.err, "note: both/soa: a pool grew");
}

#[test]
fn an_error_that_every_case_meets_is_told_once_and_saved_for_each() {
    let desk = Desk::new();
    desk.write(
        "burst.ron",
        r#"Scenario(
            params: { "steps": 2 },
            steps: "$steps",
            bodies: [Body(name: "a", shape: Circle(radius: 1), mass: 1e-10)],
            actions: [At(step: 0, action: Impulse(on: "a", impulse: (3e38, 0)))],
        )"#,
    );
    let said = desk.expect(
        1,
        "run burst.ron --layout soa --set steps=2,3,4,5 --out out",
    );
    assert_eq!(said.err.matches("is not finite").count(), 1, "{}", said.err);
    has(
        &said.err,
        "burst/steps=3/soa and 2 more: the same error as burst/soa",
    );
    let notes = desk.column("out/summary.csv", "note");
    assert_eq!(notes.len(), 4);
    notes.iter().for_each(|note| has(note, "is not finite"));
}

#[test]
fn cases_share_rounds_and_the_json_has_their_phases_findings_and_series() {
    let desk = Desk::new();
    let said = desk
        .ok("run rest.ron --layout aos,soa --samples 4 --json --out o")
        .json();
    let rounds = desk.column("o/samples.csv", "round");
    assert_eq!(rounds[..4], rounds[4..]);
    assert_eq!(desk.distinct("o/samples.csv", "round").len(), 4);

    let case = &said["cases"][0];
    let phases = case["phases"].as_object().unwrap().values();
    let phases: f64 = phases.map(|cost| cost.as_f64().unwrap()).sum();
    assert!(phases > 0.0 && phases <= case["step_median"].as_f64().unwrap());
    let findings = said["findings"].as_array().unwrap();
    assert!(
        findings
            .iter()
            .any(|it| it["headline"] == "Every check passed." && it["tone"] == "good")
    );
    assert!(findings.iter().any(|it| it["scenario"] == "rest"));

    let history = desk.ok("history o --json --out site").json();
    assert_eq!(
        history["series"][0]["points"][0]["cost"],
        case["step_median"]
    );
    has(
        &desk.ok("history o --out site").out,
        "No change of time could be seen",
    );
}

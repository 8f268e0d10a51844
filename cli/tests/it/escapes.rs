//! What must not get past the gate. Scripts stand in for base builds that misbehave.

use physlab::engine::{BodyDef, EventKind, Handle, Profiler, World};
use physlab::scenarios::{Change, Engine, EngineError, Motion, Touch};
use physlab::{Adapter, Lab, Setup};
use serde_json::Value;

use crate::gate::desk;
use crate::support::{Desk, PHYSLAB, Said, has};

/// The ball is gone at the end, so the last hash says nothing of it.
const SWEPT: &str = r#"Scenario(steps: 120,
    bodies: [
        Body(name: "floor", kind: Static, shape: Box(width: 40, height: 1), position: (0, -0.5)),
        Body(name: "ball", shape: Circle(radius: 0.5), position: (0, 0.5), velocity: (3, 0)),
    ],
    actions: [At(step: 119, action: Remove("ball"))])"#;

/// With `mask: 1` the sensor sees the ball, which falls alike either way.
const SENSOR: &str = r#"Scenario(steps: 60, bodies: [
    Body(name: "gate", kind: Static, sensor: true, shape: Box(width: 4, height: 0.5), position: (0, -2), mask: 2),
    Body(name: "ball", shape: Circle(radius: 0.5)),
])"#;

/// One case, and no more pairs than it needs.
const QUICK: &str = "--layout soa --budget 1e-9 --gate default";
const HELLO: &str = r#"echo 'physlab-ab {"is":"hello","versions":[1]}'"#;

impl Desk {
    /// Makes `other-build` a base that hears each request as `sed` changes it.
    fn base_hearing(&self, sed: &str) {
        self.other_build(&format!(r#"sed -u '{sed}' | "$EXE" "$@""#));
    }
}

#[test]
fn the_budget_ends_no_case_before_its_time_can_fail() {
    let desk = desk();
    desk.other_build(r#""$EXE" "$@" | sed -u -E '/costs/s/[0-9][0-9.e+]*/1/g'"#);
    let line = "ab other-build drop.ron --layout aos,soa --budget 1e-9 --gate time --out o --markdown a.md";
    has(&desk.expect(1, line).out, "fails on 2 of 2 cases");
    has(&desk.read("a.md"), "a step is slower");
    has(
        &desk.read("a.md"),
        "only its first 1 steps of 40 were timed",
    );
    // With two cases, 2^n / (n + 1) must reach 40.
    assert_eq!(desk.column("o/summary.csv", "samples"), ["9", "9"]);
}

#[test]
fn a_gate_that_could_not_fail_does_not_pass() {
    let desk = desk();
    desk.ok("run drop.ron --layout soa --samples 1 --out o");
    desk.ok("compare o o");
    has(
        &desk.expect(1, "compare o o --gate time").out,
        "too few samples",
    );
    desk.refuses(
        "compare o o --gate cycles,instructions",
        &["could not fail", "`time`"],
    );
}

#[test]
fn a_base_that_crashes_exits_3_until_it_is_accepted() {
    let desk = desk();
    desk.base_hearing("/crate/Q");
    let exports = "--markdown a.md --junit a.xml --json --out o --force";
    for scenarios in ["drop.ron rest.ron", "rest.ron"] {
        let line = format!("ab other-build {scenarios} {QUICK} {exports}");
        let said = desk.expect(3, &line);
        assert_eq!(said.json()["passed"], false);
        for text in [said.out, desk.read("a.md"), desk.read("a.xml")] {
            has(&text, "the baseline broke off (the build stopped");
        }
        desk.expect(3, "compare o/base o");
        desk.ok(&format!("{line} --accept rest"));
        has(&desk.read("a.md"), "the baseline broke off");
    }
}

#[test]
fn any_step_s_hash_counts_and_ab_names_the_body() {
    let desk = desk();
    desk.write("swept.ron", SWEPT);
    desk.base_hearing("s/velocity: (3/velocity: (-3/");
    let said = desk.expect(
        1,
        &format!("ab other-build swept.ron {QUICK} --out o --markdown a.md"),
    );
    has(
        &said.out,
        "the last hash is the same, but the runs part at step 1\n",
    );
    has(&said.out, "at step 1, in body ball[0]: x is -0.0");
    has(&desk.read("a.md"), r"in body ball\[0\]: x is");
    has(
        &desk.expect(1, "compare o/base o").out,
        "in body ball[0]: x is",
    );
}

#[test]
fn compare_gives_the_command_that_names_the_body() {
    let desk = desk();
    let push = r#"actions: [At(step: 7, action: Set(on: "ball", spin: 2)), "#;
    for (out, text) in [
        ("a", SWEPT.to_owned()),
        ("b", SWEPT.replace("actions: [", push)),
    ] {
        desk.write("swept.ron", text);
        desk.ok(&format!(
            "run swept.ron --layout soa --solver soft:2 --samples 1 --out {out}"
        ));
    }
    let verdict = desk.expect(1, "compare a b --json").json();
    let findings = verdict["cases"][0]["findings"].as_array().unwrap();
    let detail = findings
        .iter()
        .find_map(|it| it["detail"].as_str())
        .unwrap();
    let (_, command) = detail.split_once(": physlab ").unwrap();
    for run in ["a", "b"] {
        Said::by(desk.command(command).current_dir(desk.path(run)), 0);
    }
    let said = desk.expect(1, "compare a/physlab-out/run-001 b/physlab-out/run-001");
    has(&said.out, "swept/soa/solver=soft:2");
    has(&said.out, "at step 8 they differ in body ball[0]: ");
}

#[test]
fn events_are_gated_by_default() {
    let desk = desk();
    desk.write("sensor.ron", SENSOR);
    desk.base_hearing("s/mask: 2/mask: 1/");
    let said = desk.expect(1, &format!("ab other-build sensor.ron {QUICK} --out o"));
    has(
        &said.out,
        "from 2 rows to 0: first, sensor_begin of gate[0] and ball[0]",
    );
    desk.expect(1, "compare o/base o");
    desk.ok("compare o/base o --gate hash,checks");
}

#[test]
fn a_base_that_hangs_exits_3_even_if_it_reads_nothing() {
    let desk = desk();
    // More than a pipe holds.
    desk.write("long.ron", format!("{SENSOR}\n// {}", "x".repeat(200_000)));
    // The loop ends with `ab`, whose pipe it writes to.
    desk.other_build(&format!("{HELLO}; while echo chatter; do sleep 0.1; done"));
    let said = desk.expect(3, &format!("ab other-build long.ron {QUICK} --timeout 3"));
    has(
        &said.out,
        "the baseline broke off (the build was silent for 3.0 s",
    );
}

#[test]
fn a_worker_that_is_stepping_sends_pulses() {
    let desk = desk();
    let load = r#"{"do":"load","version":1,"name":"a","text":"Scenario(steps: 20000)","flags":["--layout=soa"]}"#;
    let observe = r#"{"do":"observe","replay":false,"pulse_ms":1}"#;
    desk.write(
        "requests",
        format!("physlab-ab {load}\nphyslab-ab {observe}\n"),
    );
    let requests = std::fs::File::open(desk.path("requests")).unwrap();
    has(
        &Said::by(desk.command("ab-worker o").stdin(requests), 0).out,
        "physlab-pulse\n",
    );
}

#[test]
fn another_rust_target_is_not_compared() {
    let desk = desk();
    for (out, triple) in [("a", "thumbv7em-none-eabihf"), ("b", "thumbv7em-none-eabi")] {
        desk.ok(&format!(
            "run drop.ron --layout soa --samples 1 --out {out}"
        ));
        desk.change_run(out, |run| {
            run.cases[0].summary.rust_target = triple.to_owned()
        });
    }
    has(
        &desk.expect(1, "compare a b").out,
        "it was built for thumbv7em-none-eabihf",
    );
}

#[test]
#[cfg(feature = "device")]
#[ignore = "needs QEMU and the chips' Rust targets: run ci/test"]
fn a_device_s_run_records_its_rust_target() {
    let desk = desk();
    desk.ok("run drop.ron --layout aos --target qemu:netduinoplus2 --steps 2 --out o");
    assert_eq!(
        desk.column("o/summary.csv", "rust_target"),
        ["thumbv7em-none-eabihf"]
    );
}

#[test]
fn a_measure_that_is_not_finite_exits_1() {
    let desk = desk();
    desk.write(
        "fast.ron",
        "Scenario(steps: 5, bodies: [Body(shape: Circle(radius: 1), velocity: (1e30, 0))])",
    );
    let said = desk.expect(1, "run fast.ron --layout soa --out o");
    has(&said.err, "is not finite in step 1");
    assert_eq!(desk.column("o/summary.csv", "status"), ["error"]);
}

#[test]
fn the_manual_s_recipe_bisects_to_the_commit_that_changed_a_hash() {
    let page =
        std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/ci.md")).unwrap();
    let mut blocks = page
        .split("```")
        .filter_map(|block| block.strip_prefix("sh\n"));
    let recipe = blocks
        .find(|block| block.contains("git bisect run"))
        .unwrap();
    let recipe = recipe
        .replace("pyramid", "drop.ron --layout soa --budget 1e-9")
        .replace("/tmp/", "./");

    // A build is a script here. It stands for changed physics by having its base drop the ball
    // from its own height; the sixth does that, and the fourth does not compile.
    let desk = desk();
    desk.write(
        "lab",
        format!(
            r#"#!/bin/bash
        [[ $1 == ab ]] && export HEIGHT=$(<height) && exec '{PHYSLAB}' "$@"
        sed -u "s/height=1/height=$HEIGHT/" | '{PHYSLAB}' "$@""#
        ),
    );
    desk.write(
        "cargo",
        "#!/bin/sh\n[ -s height ] && mkdir -p target/release && cp lab target/release/physlab",
    );
    let history = r#"cp lab copy; mv copy lab; cp cargo copy; mv copy cargo; chmod +x lab cargo
        export PATH="$PWD:$PATH" HOME="$PWD" GIT_CONFIG_NOSYSTEM=1
        git init -q; git config user.name test; git config user.email test@example.org
        n=0; for height in 1 1 1 '' 1 2 2 2; do
            printf "$height" >height; git add height; git commit -q --allow-empty -m "commit $((++n))"
        done
        git tag v1.0 HEAD~7"#;
    let script = format!("set -e; {history}\n{recipe}");
    let said = Said::by(desk.program("bash").args(["-c", &script]), 0).out;
    has(said.split_once("is the first").unwrap().1, "commit 6");
}

/// physlab's engine, but it prints, skips short scenarios, and panics in the step of its choice.
struct Unruly {
    world: World,
    panics: bool,
}

impl Adapter for Unruly {
    const NAME: &'static str = "unruly";

    fn create(setup: &Setup) -> Result<Self, EngineError> {
        print!("making a world");
        if setup.program.steps() == 1 {
            return Err(EngineError::Unsupported("it is too short"));
        }
        let mut settings = *setup.settings;
        settings.gravity.x += (setup.threads - 1) as f32;
        let world = World::new(settings).unwrap();
        Ok(Self {
            world,
            panics: setup.program.steps() == 40,
        })
    }
}

impl Engine for Unruly {
    fn step(&mut self, profiler: Option<&mut dyn Profiler>) -> Result<u32, EngineError> {
        assert!(!self.panics, "out of luck");
        Engine::step(&mut self.world, profiler)
    }

    fn insert(&mut self, body: &BodyDef) -> Result<Handle, EngineError> {
        Engine::insert(&mut self.world, body)
    }

    fn remove(&mut self, body: Handle) -> Result<(), EngineError> {
        Engine::remove(&mut self.world, body)
    }

    fn contains(&self, body: Handle) -> bool {
        Engine::contains(&self.world, body)
    }

    fn change(&mut self, body: Handle, change: Change) -> Result<(), EngineError> {
        Engine::change(&mut self.world, body, change)
    }

    fn body(&self, body: Handle) -> Option<Motion> {
        Engine::body(&self.world, body)
    }

    fn events(&self, visit: &mut dyn FnMut(EventKind, Handle, Handle)) {
        Engine::events(&self.world, visit);
    }

    fn contacts(&self, visit: &mut dyn FnMut(&Touch)) {
        Engine::contacts(&self.world, visit);
    }
}

/// The test starts itself again as a lab with the engine, so that it has a process of its own.
#[test]
fn an_engine_that_panics_prints_or_skips_everything_is_contained() {
    const START: &str = "the lab starts\n";
    if let Ok(line) = std::env::var("UNRULY_LAB") {
        print!("{START}");
        let exit = Lab::new()
            .with_engine::<Unruly>()
            .main_with(line.split(' ').map(Into::into));
        std::process::exit((0..4).find(|code| exit == (*code).into()).unwrap().into());
    }
    let desk = desk();
    let run = |exit, arguments: &str| {
        let mut lab = desk.program(std::env::current_exe().unwrap());
        lab.args(["an_engine_that_panics_prints", "--nocapture"]);
        let line = format!("lab run {arguments} --samples 1 --json --out o --force");
        let said = Said::by(lab.env("UNRULY_LAB", line), exit);
        let result: Value = serde_json::from_str(said.out.split_once(START).unwrap().1).unwrap();
        (result["cases"].clone(), said.err)
    };

    let (cases, err) = run(3, "drop.ron rest.ron");
    assert_eq!([&cases[0]["status"], &cases[1]["status"]], ["error", "ok"]);
    assert_eq!(cases[0]["note"], "the engine panicked: out of luck");
    has(&err, "making a world");
    assert!(desk.path("o/report.html").is_file());

    has(&run(3, "rest.ron --steps 1").1, "error: no case could run");
    has(
        &run(0, "rest.ron --steps 1 --shard 1/2").1,
        "warning: no case could run",
    );
    has(
        &run(0, "drop.ron --steps 5 --threads 1,2").1,
        "should agree, but they first differ at step 1",
    );
}

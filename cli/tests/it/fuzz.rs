//! `physlab fuzz`. The rules and the shrinking have their own tests in `physlab-scenarios`.

use std::process::ExitCode;

use physlab::engine::{BodyDef, EventKind, Handle, Profiler, World};
use physlab::scenarios::fuzz::{FAMILIES, Rule};
use physlab::scenarios::{Change, Engine, EngineError, Motion, Touch};
use physlab::{Adapter, Lab, Setup};

use crate::manual::read;
use crate::support::{Desk, has};

/// Tests are built with the engine's validators, so this also runs those on every kind of scene.
#[test]
fn physlab_keeps_every_rule_in_random_scenes_of_contacts() {
    let said = Desk::new().ok("fuzz contacts --scenes 3 --no-replays");
    let families = FAMILIES.iter().filter(|family| !family.has_joints);
    has(&said.out, &format!(" 0/{} ", 3 * families.count()));
}

/// The other rules do not hold in all of them: see the table in `docs/conformance.md`.
#[test]
fn physlab_finishes_random_scenes_of_joints() {
    let others: Vec<_> = Rule::ALL[1..].iter().map(|rule| rule.name()).collect();
    let line = format!("fuzz joints --scenes 3 --without {}", others.join(","));
    let families = FAMILIES.iter().filter(|family| family.has_joints).count();
    has(&Desk::new().ok(&line).out, &format!("0/{}", 3 * families));
}

/// Ten steps a second are far too few for anything that falls.
const FAILING: &str = "fuzz crates --scenes 2 --seed 5 --hz 10 --solver soft:1";

#[test]
fn failures_are_saved_as_scenarios_that_fail_and_told_in_every_format() {
    let desk = Desk::new();
    let said = desk.expect(
        1,
        &format!("{FAILING} --out o --junit j.xml --markdown m.md"),
    );
    // Two failures in two leave a rate of at least the root of 2.5%.
    let rate = "2/2 100% (15–100)";
    for text in [&said.out, &desk.read("m.md"), &desk.read("o/report.md")] {
        has(text, rate);
    }
    has(&said.out, "crates-6 on physlab breaks `");
    has(&desk.read("j.xml"), r#"tests="2" failures="2""#);
    has(
        &desk.read("j.xml"),
        r#"classname="physlab.crates" name="crates-5""#,
    );
    assert_eq!(desk.column("o/summary.csv", "status"), ["failed"; 2]);
    assert_eq!(desk.files("o/replays").len(), 2);
    desk.expect(
        1,
        "run o/scenarios/crates-5-physlab.ron --samples 1 --layout aos",
    );
    desk.ok("report o");
    has(&desk.read("o/report.html"), r#"<td class="bad">2/2 100% "#);

    let shrunk = desk.files("o/scenarios");
    desk.expect(1, &format!("{FAILING} --out o --force --jobs 1"));
    assert!(desk.files("o/scenarios") == shrunk);
    desk.expect(1, &format!("{FAILING} --out o --force --no-shrink"));
    let printed = desk
        .ok("fuzz crates --seed 5 --hz 10 --solver soft:1 --print")
        .out;
    let scene = |text: &str| text.split_once("steps:").unwrap().1.to_owned();
    assert_eq!(
        scene(&desk.read("o/scenarios/crates-5-physlab.ron")),
        scene(&printed)
    );
}

#[test]
fn bad_usage_is_refused_before_anything_is_played() {
    let desk = Desk::new();
    desk.write("taken/notes.txt", "mine");
    for (line, words) in [
        ("sesaws", "did you mean `seesaws`"),
        ("--scenes 0", "from 1 to"),
        ("--seed 4294967295", "from 0 to"),
        ("--engine box3d", "box2d"),
        ("--solver soft", "soft:"),
        ("--without finishes", "sleeps"),
        ("--print", "one family"),
        ("--scenes 100000 --out taken", "--force"),
        ("--scenes 100000 --out drop.ron", "drop.ron"),
        ("--junit - --json", "two outputs"),
    ] {
        desk.refuses(&format!("fuzz {line}"), &[words]);
    }
}

#[test]
fn the_list_and_the_manual_have_every_family_and_rule() {
    let (list, page) = (Desk::new().ok("fuzz --list").out, read("docs/fuzzing.md"));
    let families = FAMILIES.iter().map(|family| family.name);
    for name in families.chain(Rule::ALL.iter().map(|rule| rule.name())) {
        has(&list, &format!("  {name} "));
        has(&page, &format!("`{name}`"));
    }
}

/// physlab's engine, with a validator that trips at the first contact.
struct Panicky(World);

impl Adapter for Panicky {
    const NAME: &'static str = "panicky";

    fn create(setup: &Setup) -> Result<Self, EngineError> {
        Ok(Self(World::new(*setup.settings).unwrap()))
    }
}

impl Engine for Panicky {
    fn insert(&mut self, body: &BodyDef) -> Result<Handle, EngineError> {
        Engine::insert(&mut self.0, body)
    }

    fn remove(&mut self, body: Handle) -> Result<(), EngineError> {
        Engine::remove(&mut self.0, body)
    }

    fn contains(&self, body: Handle) -> bool {
        self.0.contains(body)
    }

    fn change(&mut self, body: Handle, change: Change) -> Result<(), EngineError> {
        self.0.change(body, change)
    }

    fn step(&mut self, profiler: Option<&mut dyn Profiler>) -> Result<u32, EngineError> {
        assert!(self.0.contact_count() == 0, "a <contact> is wrong");
        Engine::step(&mut self.0, profiler)
    }

    fn body(&self, body: Handle) -> Option<Motion> {
        Engine::body(&self.0, body)
    }

    fn events(&self, _: &mut dyn FnMut(EventKind, Handle, Handle)) {}

    fn contacts(&self, _: &mut dyn FnMut(&Touch)) {}
}

#[test]
fn a_panic_is_its_scene_s_failure_and_what_is_unsupported_is_skipped() {
    let desk = Desk::new();
    let mut line = Vec::from_iter(
        "physlab fuzz crates hubs --scenes 1 -q"
            .split(' ')
            .map(Into::into),
    );
    line.extend(["--out".into(), desk.path("o").into_os_string()]);
    line.extend(["--junit".into(), desk.path("j.xml").into_os_string()]);
    let exit = Lab::new().with_engine::<Panicky>().main_with(line);
    assert_eq!(exit, ExitCode::from(3));
    let junit = desk.read("j.xml");
    has(&junit, r#"tests="2" failures="1" errors="0" skipped="1""#);
    has(
        &junit,
        "finishes: the engine panicked: a &lt;contact&gt; is wrong",
    );
    let saved = desk.read("o/scenarios/crates-1-panicky.ron");
    assert!(saved.matches("Body(").count() <= 6, "{saved}");
}

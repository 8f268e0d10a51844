//! `physlab conform`, on physlab's own engine and on an adapter with planted faults.

use std::cell::Cell;
use std::collections::BTreeSet;
use std::process::ExitCode;

use physlab::engine::{BodyDef, BodyKind, EventKind, Filter, Handle, Mass, Profiler, World};
use physlab::scenarios::{Change, Engine, EngineError, Motion, Touch, known_answers};
use physlab::{Adapter, Lab, Setup};

use crate::support::{Desk, has};

#[derive(Clone, Copy, Debug, PartialEq)]
enum Fault {
    IgnoresRestitution,
    IgnoresDamping,
    IgnoresFilters,
    IgnoresForces,
    DropsEndEvents,
    IgnoresFriction,
    IgnoresDensity,
    SolidSensors,
    NeverSleeps,
    StillKinematics,
}

thread_local!(static FAULT: Cell<Option<Fault>> = const { Cell::new(None) });

fn planted(fault: Fault) -> bool {
    FAULT.get() == Some(fault)
}

/// physlab's engine behind an adapter that has the fault in `FAULT`, and only the oldest features.
struct Faulty(World);

impl Adapter for Faulty {
    const NAME: &'static str = "faulty";

    fn create(setup: &Setup) -> Result<Self, EngineError> {
        let mut settings = *setup.settings;
        settings.sleep &= !planted(Fault::NeverSleeps);
        Ok(Self(World::new(settings).unwrap()))
    }
}

impl Engine for Faulty {
    fn insert(&mut self, body: &BodyDef) -> Result<Handle, EngineError> {
        let mut body = *body;
        match (FAULT.get(), body.mass, body.kind) {
            (Some(Fault::IgnoresRestitution), ..) => body.restitution = 0.0,
            (Some(Fault::IgnoresDamping), ..) => {
                (body.linear_damping, body.angular_damping) = (0.0, 0.0)
            }
            (Some(Fault::IgnoresFilters), ..) => body.filter = Filter::default(),
            (Some(Fault::IgnoresFriction), ..) => body.friction = 0.6,
            (Some(Fault::SolidSensors), ..) => body.sensor = false,
            (Some(Fault::IgnoresDensity), Mass::Density(_), _) => body.mass = Mass::Density(1.0),
            (Some(Fault::StillKinematics), _, BodyKind::Kinematic) => body.kind = BodyKind::Static,
            _ => {}
        }
        Engine::insert(&mut self.0, &body)
    }

    fn remove(&mut self, body: Handle) -> Result<(), EngineError> {
        Engine::remove(&mut self.0, body)
    }

    fn contains(&self, body: Handle) -> bool {
        self.0.contains(body)
    }

    fn change(&mut self, body: Handle, change: Change) -> Result<(), EngineError> {
        match change {
            Change::Force { .. } if planted(Fault::IgnoresForces) => Ok(()),
            _ => self.0.change(body, change),
        }
    }

    fn step(&mut self, profiler: Option<&mut dyn Profiler>) -> Result<u32, EngineError> {
        Engine::step(&mut self.0, profiler)
    }

    fn body(&self, body: Handle) -> Option<Motion> {
        Engine::body(&self.0, body)
    }

    fn events(&self, visit: &mut dyn FnMut(EventKind, Handle, Handle)) {
        Engine::events(&self.0, &mut |kind, a, b| {
            let is_end = matches!(kind, EventKind::TouchEnd | EventKind::SensorEnd);
            if !(is_end && planted(Fault::DropsEndEvents)) {
                visit(kind, a, b);
            }
        });
    }

    fn contacts(&self, visit: &mut dyn FnMut(&Touch)) {
        Engine::contacts(&self.0, visit);
    }
}

/// Runs `conform` on the adapter, and gives its exit status and its JUnit file.
fn conform(desk: &Desk, fault: Option<Fault>, arguments: &[&str]) -> (ExitCode, String) {
    FAULT.set(fault);
    let junit = desk.path("junit.xml");
    let words = [
        "lab",
        "conform",
        "--quiet",
        "--junit",
        junit.to_str().unwrap(),
    ];
    let words = words.iter().chain(arguments).map(Into::into);
    let exit = Lab::new().with_engine::<Faulty>().main_with(words);
    (exit, desk.read("junit.xml"))
}

fn failed_features(junit: &str) -> BTreeSet<&str> {
    let failures = junit.lines().filter(|line| line.contains("<failure"));
    failures
        .map(|line| line.split(['.', '"']).nth(2).unwrap())
        .collect()
}

#[test]
fn each_planted_fault_fails_its_own_feature_and_leaves_plain_motion_alone() {
    // The scenes of handles are slow, and none of these faults bears on them.
    let scenes = known_answers::ALL
        .iter()
        .filter(|scene| scene.feature != "handles" && !scene.is_unsolved);
    let arguments: Vec<_> = scenes
        .map(|scene| scene.name)
        .chain(["--no-replays"])
        .collect();
    let desk = Desk::new();
    assert_eq!(conform(&desk, None, &arguments).0, ExitCode::SUCCESS);
    for (fault, feature) in [
        (Fault::IgnoresRestitution, "restitution"),
        (Fault::IgnoresDamping, "damping"),
        (Fault::IgnoresFilters, "filters"),
        (Fault::IgnoresForces, "forces"),
        (Fault::DropsEndEvents, "events"),
        (Fault::IgnoresFriction, "friction"),
        (Fault::IgnoresDensity, "mass"),
        (Fault::SolidSensors, "sensors"),
        (Fault::NeverSleeps, "sleep"),
        (Fault::StillKinematics, "kinematic"),
    ] {
        let (exit, junit) = conform(&desk, Some(fault), &arguments);
        let failed = failed_features(&junit);
        assert_eq!(exit, ExitCode::from(1), "{fault:?}");
        assert!(
            failed.contains(feature) && !failed.contains("motion"),
            "{fault:?}: {failed:?}"
        );
    }
}

#[test]
fn a_failure_has_its_values_and_its_replay_and_can_be_accepted() {
    let (desk, fault) = (Desk::new(), Some(Fault::IgnoresDamping));
    let out = desk.path("out");
    let (exit, junit) = conform(
        &desk,
        fault,
        &["speed-decays", "forces", "--out", out.to_str().unwrap()],
    );
    assert_eq!(exit, ExitCode::from(1));
    has(&junit, "Vx of ball must be from 3.64 to 3.72, but is 10");
    assert_eq!(desk.column("out/summary.csv", "scenario"), ["speed-decays"]);
    assert_eq!(desk.files("out/replays").len(), 1);
    has(&desk.read("out/report.html"), "speed-decays");

    for (accepted, exit) in [
        ("damping", 0),
        ("speed-decays,spin-decays,terminal-speed", 0),
        ("speed-decays", 1),
        ("forces", 1),
    ] {
        let (status, junit) = conform(
            &desk,
            fault,
            &["damping", "--no-replays", "--accept", accepted],
        );
        assert_eq!(status, ExitCode::from(exit), "{accepted}");
        assert_eq!(junit.contains("<failure"), exit == 1, "{accepted}");
    }
}

#[test]
fn what_an_adapter_lacks_is_unsupported_and_not_failed() {
    let (exit, junit) = conform(
        &Desk::new(),
        None,
        &["reload-changes-nothing", "--no-replays"],
    );
    assert_eq!(exit, ExitCode::SUCCESS);
    has(
        &junit,
        r#"<skipped message="unsupported: it cannot save and load a world"/>"#,
    );
}

#[test]
fn physlab_passes_all_but_the_unsolved_scenes_which_are_shown() {
    let desk = Desk::new();
    let said = desk
        .ok("conform --json --no-replays --markdown table.md")
        .json();
    let cases = said["cases"].as_array().unwrap();
    assert_eq!(cases.len(), known_answers::ALL.len());
    for (case, scene) in cases.iter().zip(known_answers::ALL) {
        let status = if scene.is_unsolved { "failed" } else { "ok" };
        let found = ["name", "feature", "engine", "status"].map(|key| case[key].as_str().unwrap());
        assert_eq!(found, [scene.name, scene.feature, "physlab", status]);
        assert_eq!(
            desk.read("table.md")
                .contains(&format!("- {} (", scene.name)),
            scene.is_unsolved
        );
    }
    has(&desk.read("table.md"), "| damping | 3 ok |");
    assert!(!desk.path("physlab-out").exists());
}

#[test]
fn an_unknown_name_is_refused_before_anything_is_played() {
    let desk = Desk::new();
    desk.refuses("conform --accept frction", &["did you mean `friction`?"]);
    desk.refuses(
        "conform nothing",
        &["`nothing` is no known-answer scene", "damping"],
    );
    desk.refuses("conform --engine nobody", &["unknown engine"]);
}

//! Folders that releases wrote, which every later one must read. Never write them anew.
//!
//! Their reports are left out, since those are drawn and never read.

use std::fs;
use std::path::{Path, PathBuf};

use physlab_reports::{Hash, Run, ScenarioCopy, Status, Unit, draw};

pub fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("tests/fixtures")
        .join(name)
}

/// In the format of 51fd6f8.
pub fn run() -> Run {
    Run::read(&fixture("run-format-1")).unwrap()
}

#[test]
fn the_first_format_still_opens() {
    let run = run();
    assert!(run.info.complete && run.cases.iter().map(|case| &case.id).eq(&run.info.planned));
    let copy = &run.info.scenarios[0];
    assert_eq!(
        ScenarioCopy::new(&copy.name, &copy.about, &copy.text),
        *copy
    );

    let case = run.case("rest/aos").unwrap();
    let summary = &case.summary;
    assert_eq!((summary.status, summary.unit), (Status::Failed, Unit::Ns));
    assert_eq!(
        (summary.step_median, summary.bytes),
        (Some(2566.5), Some(5029))
    );
    assert_eq!(summary.hash, Some(Hash(0x254a_1cd5_2474_ecba)));
    assert_eq!(summary.param_values(), [("mass", 2.0)]);
    assert_eq!(
        (&*case.phases[3], case.steps[0].phases[3]),
        ("solve", 1914.0)
    );
    assert_eq!((&*case.bodies[2].name, case.bodies[2].x), ("=ball", 5.0));
    assert_eq!(
        (case.samples.len(), case.events.len(), case.contacts.len()),
        (3, 1, 2)
    );
    assert!(case.checks[0].passed && !case.checks[1].passed && case.replay.is_some());
}

#[test]
fn a_run_of_5bc2be0_opens_with_every_table_and_copy() {
    let run = Run::read(&fixture("run-5bc2be0")).unwrap();
    let info = &run.info;
    assert!(info.complete && info.commit.starts_with("5bc2be0") && info.label == "release");
    assert!(
        run.cases
            .iter()
            .map(|case| &case.id)
            .eq(["yard/soa", "yard/split"])
    );
    for copy in [&info.scenarios[0], &info.layouts[0]] {
        assert_eq!(
            ScenarioCopy::new(&copy.name, &copy.about, &copy.text),
            *copy
        );
    }
    assert_eq!(info.declarations[0].arrays.len(), 7);

    for case in &run.cases {
        let summary = &case.summary;
        assert_eq!((summary.seed, summary.hz), (Some(1), Some(60.0)));
        assert_eq!(summary.hash, Some(Hash(0x0199_43d0_5afb_8d9d)));
        assert_eq!(
            [
                case.samples.len(),
                case.steps.len(),
                case.phases.len(),
                case.bodies.len()
            ],
            [3, 8, 6, 10]
        );
        assert_eq!(
            [case.checks.len(), case.events.len(), case.contacts.len()],
            [3, 2, 2]
        );
        assert!(case.steps.iter().all(|row| row.joint_gap.is_some()));
        assert_eq!(case.checks[0].member, "weights[0]");
        let kinds = Vec::from_iter(case.joints.iter().map(|joint| joint.kind.as_str()));
        assert_eq!(
            kinds.join(" "),
            "Wheel Wheel Revolute Prismatic Distance Rope Weld"
        );
        // Each of these holds up 2 kg.
        assert!(case.joints[2..].iter().all(|joint| joint.force == 20.0));
    }
}

#[test]
fn a_replay_of_5bc2be0_keeps_its_joints_compounds_and_chains() {
    let run = Run::read(&fixture("run-5bc2be0")).unwrap();
    let file = fixture("run-5bc2be0/replays/yard_soa.hcbd01f9e542611df.json");
    let stored: serde_json::Value = serde_json::from_slice(&fs::read(file).unwrap()).unwrap();
    let drawn = draw(&run, None);
    let text = |path| &drawn.iter().find(|file| file.path == path).unwrap().text;

    // The page's replay has been unpacked and packed again, so whatever was not read is missing.
    let (_, rest) = text("report.html").split_once("class=\"replay\">").unwrap();
    let (player, _) = rest.split_once("</script>").unwrap();
    let player: serde_json::Value = serde_json::from_str(player).unwrap();
    // Of a contact the page needs only the two bodies, and the browser's tests look for their dots.
    let without_points = |mut replay: serde_json::Value| {
        replay["version"].take();
        for frame in replay["frames"].as_array_mut().unwrap() {
            frame["contacts"] = frame["contacts"].is_string().into();
        }
        replay
    };
    assert_eq!(
        without_points(player["panes"][0]["replay"].clone()),
        without_points(stored)
    );

    let picture = text("plots/yard-scene.svg");
    let joints = picture
        .lines()
        .find(|line| line.contains("stroke-width=\"7\""));
    assert_eq!(joints.unwrap().matches('M').count(), 7, "{picture}");
}

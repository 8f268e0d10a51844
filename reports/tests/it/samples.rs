//! Made-up runs for the tests.

use std::path::Path;

use physlab_reports::{
    BodyRow, Case, CheckRow, EventRow, Existing, Hash, Run, RunWriter, ScenarioCopy, StepRow, Unit,
};
use tempfile::TempDir;

/// A host case of four steps, whose ten samples lie within 1% of `cost`. Its scenario is the id up to a slash.
pub fn case(id: &str, cost: f64) -> Case {
    let mut case = Case::default();
    case.id = id.to_owned();
    case.phases = vec!["collide".to_owned(), "solve".to_owned()];
    let summary = &mut case.summary;
    summary.scenario = id.split('/').next().unwrap().to_owned();
    summary.params = "rows=20".to_owned();
    summary.engine = "physlab".to_owned();
    summary.layout = "soa".to_owned();
    summary.target = "host".to_owned();
    (summary.threads, summary.bodies, summary.steps) = (1, 211, 4);
    summary.step_max = Some(cost * 2.0);
    summary.bytes = Some(100_000);
    summary.step_allocations = Some(0);
    summary.hash = Some(Hash(4));
    set_cost(&mut case, cost);
    for step in 1..=4 {
        let mut row = StepRow::default();
        row.step = step;
        row.time = Some(cost);
        row.phases = vec![cost / 4.0, cost * 0.75];
        (row.drift, row.penetration, row.energy) = (Some(0.04), Some(0.0), Some(1000.5));
        (row.hash, row.joint_gap) = (Some(Hash(step)), Some(0.001));
        case.steps.push(row);
    }
    let mut body = BodyRow::default();
    (body.name, body.x, body.y, body.awake) = ("stack".to_owned(), -1.125, 0.1, true);
    case.bodies.push(body);
    let mut event = EventRow::default();
    (event.step, event.event, event.a) = (2, "touch_begin".to_owned(), "floor".to_owned());
    event.b = "stack[0]".to_owned();
    case.events.push(event);
    let mut check = CheckRow::default();
    (check.of, check.measure, check.when) =
        ("stack".to_owned(), "Drift".to_owned(), "End".to_owned());
    (check.max, check.value, check.passed) = (Some(0.05), Some(0.04), true);
    case.checks.push(check);
    case
}

pub fn set_cost(case: &mut Case, cost: f64) {
    let means: Vec<f64> = (0..10)
        .map(|index| cost + (f64::from(index) - 4.5) * cost / 512.0)
        .collect();
    case.set_samples(&means);
}

pub fn emulated(id: &str, instructions: f64) -> Case {
    let mut case = case(id, instructions);
    case.summary.unit = Unit::Instructions;
    case.summary.flash_bytes = Some(50_000);
    case.set_samples(&[instructions]);
    case
}

pub fn run(cases: Vec<Case>) -> Run {
    let mut run = Run::default();
    run.info.compiler = "rustc 1.95.0".to_owned();
    run.info.machine.cpu = "Test CPU".to_owned();
    run.info.complete = true;
    for case in &cases {
        run.info.planned.push(case.id.clone());
        let name = &case.summary.scenario;
        if run.info.scenario(name).is_none() {
            run.info
                .scenarios
                .push(ScenarioCopy::new(name, "", "Scenario(steps: 4)\n"));
        }
    }
    run.cases = cases;
    run
}

pub fn two_cases() -> Run {
    run(vec![
        case("pyramid/aos", 2048.0),
        case("pyramid/soa", 1024.0),
    ])
}

/// Saves the run case by case, as the command line does.
pub fn saved(run: &Run) -> TempDir {
    let folder = TempDir::new().unwrap();
    let mut writer = RunWriter::create(folder.path(), run.info.clone(), Existing::Refuse).unwrap();
    run.cases
        .iter()
        .for_each(|case| writer.add(case.clone()).unwrap());
    writer.finish().unwrap();
    folder
}

pub fn edit(path: &Path, change: impl FnOnce(&str) -> String) {
    std::fs::write(path, change(&std::fs::read_to_string(path).unwrap())).unwrap();
}

/// The message with which the folder is refused.
pub fn refusal(folder: &Path) -> String {
    Run::read(folder)
        .expect_err("the folder must be refused")
        .to_string()
}

#[track_caller]
pub fn assert_says(text: &str, words: &str) {
    assert!(text.contains(words), "`{words}` is not in: {text}");
}

pub const TABLES: [&str; 6] = [
    "summary.csv",
    "samples.csv",
    "steps.csv",
    "bodies.csv",
    "events.csv",
    "checks.csv",
];

/// `run`, to be compared with by the default rules.
pub fn baseline(run: &Run) -> physlab_reports::Baseline {
    physlab_reports::Baseline {
        run: run.clone(),
        options: Default::default(),
    }
}

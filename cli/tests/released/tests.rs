//! The lab's commands, checks and gate all work on the adapter.

use std::path::Path;
use std::process::ExitCode;

use physlab_reports::{Run, Status};

use crate::adapter::Marbles;

const LANDING: &str = r#"Scenario(
    steps: 90,
    bodies: [
        Body(kind: Static, shape: Circle(radius: 5), position: (0, -5)),
        Body(name: "ball", shape: Circle(radius: 0.5), position: (0, 2)),
    ],
    actions: [At(step: 80, action: Remove("ball"))],
    expect: [
        (of: "ball", measure: Y, min: 0.49, max: 0.51, when: Step(80)),
        (of: "ball", measure: TouchBegins, min: 1, max: 1),
        (of: "ball", measure: TouchEnds, min: 1, max: 1),
    ],
)"#;

fn lab(command: &str, paths: &[&Path]) -> ExitCode {
    let words = ["marbles", "--quiet"]
        .into_iter()
        .chain(command.split(' '))
        .map(Into::into);
    let arguments = words.chain(paths.iter().map(|path| path.as_os_str().to_owned()));
    physlab::Lab::new()
        .with_engine::<Marbles>()
        .main_with(arguments)
}

// One test, since the lab counts the allocations of the whole process.
#[test]
fn the_lab_runs_checks_and_gates_the_adapter() {
    let folder = tempfile::tempdir().unwrap();
    let [base, new, file] = ["base", "new", "landing.ron"].map(|name| folder.path().join(name));

    for out in [&base, &new] {
        let command = "run churn sparse-fall pyramid --set count=30 --samples 2 --out";
        assert_eq!(lab(command, &[out]), ExitCode::SUCCESS);
    }
    let run = Run::read(&base).unwrap();
    let summaries: Vec<_> = run.cases.iter().map(|case| &case.summary).collect();
    let statuses: Vec<_> = summaries.iter().map(|summary| summary.status).collect();
    assert_eq!(statuses, [Status::Ok, Status::Ok, Status::Skipped]);
    assert!(summaries.iter().all(|summary| summary.engine == "marbles"));
    assert!(summaries[0].bytes >= Some(30 * size_of::<crate::engine::Marble>() as u64));
    assert_eq!(summaries[2].note, "it has only circles");
    assert_eq!(lab("compare", &[&base, &new]), ExitCode::SUCCESS);

    // Unlike a peer's, a failed check of the engine under study sets the exit status.
    for (text, exit) in [
        (LANDING.to_owned(), 0),
        (LANDING.replace("max: 0.51", "max: 0.491"), 1),
    ] {
        std::fs::write(&file, text).unwrap();
        assert_eq!(
            lab("run --force --out", &[&new, &file]),
            ExitCode::from(exit)
        );
    }
}

//! A folder in the first format, which every later release must read. Never write it anew.

use std::path::Path;

use physlab_reports::{Hash, Run, ScenarioCopy, Status, Unit};

pub fn run() -> Run {
    Run::read(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/run-format-1")).unwrap()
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

//! Shards and other runs made into one.

use physlab_reports::{EngineKind, Existing, Hash, MergeError, Run, ScenarioCopy, Shard, Status};
use tempfile::TempDir;

use crate::samples::{assert_says, case, run};

fn shard(index: u32, id: &str) -> Run {
    let mut run = run(vec![case(id, 1024.0)]);
    run.info.shard = Some(Shard { index, count: 3 });
    run
}

#[test]
fn all_the_shards_in_any_order_are_the_whole_run() {
    let merged = Run::merge(vec![shard(3, "c"), shard(1, "a"), shard(2, "b")]).unwrap();
    assert_eq!(
        merged,
        run(["a", "b", "c"].map(|id| case(id, 1024.0)).into())
    );
}

#[test]
fn a_missing_or_unfinished_shard_leaves_the_run_incomplete() {
    let merged = Run::merge(vec![shard(1, "a"), shard(3, "c")]).unwrap();
    assert_eq!(merged.info.notes, ["Shards are missing: 2/3."]);
    let folder = TempDir::new().unwrap();
    merged.write(folder.path(), Existing::Refuse).unwrap();
    assert!(!Run::read(folder.path()).unwrap().info.complete);

    let mut unfinished = shard(2, "b");
    unfinished.cases.clear();
    assert!(
        !Run::merge(vec![shard(1, "a"), unfinished, shard(3, "c")])
            .unwrap()
            .info
            .complete
    );
}

#[test]
fn each_case_remembers_its_machine() {
    let mut other = shard(2, "b");
    other.info.machine.cpu = "Other CPU".to_owned();
    let folder = TempDir::new().unwrap();
    Run::merge(vec![shard(1, "a"), other])
        .unwrap()
        .write(folder.path(), Existing::Refuse)
        .unwrap();
    let merged = Run::read(folder.path()).unwrap();
    assert!(
        merged
            .cases
            .iter()
            .map(|case| &merged.machine_of(case).cpu)
            .eq(["Test CPU", "Other CPU"])
    );
    assert_says(&merged.info.notes[0], "different machines");
}

#[test]
fn a_repeated_case_shows_the_last_run_that_played_it() {
    let mut broken = run(vec![case("a", 4096.0)]);
    broken.cases[0].summary.status = Status::Error;
    let runs = vec![
        run(vec![case("a", 1024.0)]),
        run(vec![case("a", 2048.0)]),
        broken,
    ];
    let merged = Run::merge(runs).unwrap();
    assert_eq!(merged.cases, [case("a", 2048.0)]);
    assert_says(&merged.info.notes[0], "more than one run");
}

#[test]
fn one_name_for_two_things_is_refused() {
    let mut other = shard(2, "a");
    other.cases[0].summary.hash = Some(Hash(9));
    assert!(matches!(
        Run::merge(vec![shard(1, "a"), other]),
        Err(MergeError::Results { .. })
    ));
    let mut other = shard(2, "a/soa");
    other.info.scenarios[0] = ScenarioCopy::new("a", "", "edited");
    assert!(matches!(
        Run::merge(vec![shard(1, "a"), other]),
        Err(MergeError::ScenarioText { .. })
    ));
}

#[test]
fn only_cases_that_must_agree_can_disagree() {
    let mut run = run(["p/aos", "p/soa", "p/peer", "p/off", "p/impulse", "q"]
        .map(|id| case(id, 1.0))
        .into());
    (0..)
        .zip(&mut run.cases)
        .for_each(|(hash, case)| case.summary.hash = Some(Hash(hash)));
    run.cases[2].summary.engine = "box2d".to_owned();
    run.cases[3].summary.broadphase = "off".to_owned();
    run.cases[4].summary.solver = "impulse:8:3".to_owned();
    assert_eq!(
        run.disagreements(EngineKind::Own),
        [(&run.cases[0], &run.cases[1])]
    );
    assert_eq!(run.disagreements(EngineKind::Other), []);

    run.cases[0].summary.engine = "box2d".to_owned();
    run.cases[1].summary.engine = "rapier".to_owned();
    assert_eq!(run.disagreements(EngineKind::Own), []);
    let within_box2d = [(&run.cases[0], &run.cases[2])];
    assert_eq!(run.disagreements(EngineKind::Other), within_box2d);
}

//! Writing a run, and what is left when that is stopped.

use std::fs;
use std::path::Path;

use physlab_reports::{
    ContactRow, Existing, Run, RunWriter, ScenarioCopy, Status, WriteError, safe_file_name,
    write_report,
};
use tempfile::TempDir;

use crate::samples::{TABLES, assert_says, case, edit, refusal, run, saved, two_cases};

fn files_under(folder: &Path) -> Vec<String> {
    let mut names = Vec::new();
    for entry in fs::read_dir(folder).unwrap().map(Result::unwrap) {
        let name = entry.file_name().into_string().unwrap();
        if entry.path().is_dir() {
            names.extend(
                files_under(&entry.path())
                    .iter()
                    .map(|inner| format!("{name}/{inner}")),
            );
        } else {
            names.push(name);
        }
    }
    names.sort();
    names
}

#[test]
fn a_run_reads_back_as_it_was_written() {
    let mut run = two_cases();
    run.cases[0].contacts.push(ContactRow::default());
    // Another engine's phases, one of them named like a column.
    run.cases[1].phases = vec!["Narrow phase".to_owned(), "contacts".to_owned()];
    assert_eq!(Run::read(saved(&run).path()).unwrap(), run);
}

#[test]
fn joints_counters_and_layouts_read_back_and_spare_a_users_files() {
    let mut run = two_cases();
    run.info.label = "=v1".to_owned();
    (run.info.layouts).push(ScenarioCopy::new("mine", "", "Layout(arrays: [])"));
    let case = &mut run.cases[0];
    (case.summary.seed, case.steps[1].joint_gap) = (Some(u64::MAX), Some(0.25));
    (case.checks[0].member, case.checks[0].first_failed) = ("stack[3]".to_owned(), Some(2));
    case.summary.rust_target = "thumbv7m-none-eabi".to_owned();
    case.joints.push(Default::default());
    case.counters.push(Default::default());
    let folder = saved(&run);
    assert_eq!(Run::read(folder.path()).unwrap(), run);
    assert!(folder.path().join("layouts/mine.ron").is_file());

    for table in ["joints.csv", "counters.csv"] {
        let plain = saved(&two_cases());
        assert!(!plain.path().join(table).exists());
        fs::write(plain.path().join(table), "mine").unwrap();
        let written = run.write(plain.path(), Existing::Replace);
        assert!(matches!(written, Err(WriteError::Foreign { .. })));
        assert_eq!(Run::read(plain.path()).unwrap(), two_cases());
    }
}

#[test]
fn a_table_that_was_saved_again_with_a_byte_order_mark_is_still_the_runs() {
    let folder = saved(&two_cases());
    fs::remove_file(folder.path().join("run.json")).unwrap();
    let path = folder.path().join("summary.csv");
    let table = format!("\u{feff}{}", fs::read_to_string(&path).unwrap());
    fs::write(path, table).unwrap();
    two_cases().write(folder.path(), Existing::Replace).unwrap();
    assert_eq!(Run::read(folder.path()).unwrap(), two_cases());
}

#[test]
fn tables_without_rows_still_have_their_header() {
    let folder = saved(&run(Vec::new()));
    for table in TABLES {
        assert!(
            fs::read_to_string(folder.path().join(table))
                .unwrap()
                .starts_with("case,")
        );
    }
    assert_eq!(Run::read(folder.path()).unwrap().cases, []);
}

#[test]
fn floats_keep_their_bits() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut singles = vec![
        0.0,
        -0.0,
        f32::MIN_POSITIVE / 8.0,
        f32::MAX,
        f32::INFINITY,
        f32::NEG_INFINITY,
    ];
    singles.extend(
        (0..2000)
            .map(|_| f32::from_bits(random.u32(..)))
            .filter(|value| !value.is_nan()),
    );
    let doubles: Vec<f64> = (0..2000)
        .map(|_| f64::from_bits(random.u64(..)))
        .filter(|v| !v.is_nan())
        .collect();
    let mut run = run(vec![case("a", 1.0)]);
    let (body, check) = (run.cases[0].bodies.remove(0), run.cases[0].checks.remove(0));
    run.cases[0].bodies = vec![body; singles.len()];
    run.cases[0].checks = vec![check; doubles.len()];
    run.cases[0]
        .bodies
        .iter_mut()
        .zip(&singles)
        .for_each(|(body, &x)| body.x = x);
    run.cases[0]
        .checks
        .iter_mut()
        .zip(&doubles)
        .for_each(|(check, &x)| check.value = Some(x));
    run.cases[0].steps[0].energy = Some(f64::NAN);

    let read = Run::read(saved(&run).path()).unwrap().cases.remove(0);
    assert!(
        read.bodies
            .iter()
            .map(|body| body.x.to_bits())
            .eq(singles.iter().map(|x| x.to_bits()))
    );
    assert!(
        read.checks
            .iter()
            .map(|c| c.value.unwrap().to_bits())
            .eq(doubles.iter().map(|x| x.to_bits()))
    );
    assert!(read.steps[0].energy.unwrap().is_nan());
}

#[test]
fn a_users_text_is_no_formula_and_reads_back() {
    let texts = [
        "=1+1",
        "+1",
        "-x",
        "@SUM(A1)",
        "\t=1",
        " =1",
        "'quoted",
        "''=",
        "a,\"b\"\nc",
        " é ",
        "x;=1+1;",
        "x\t=1",
        "x; +1;'=2;';\t\t@A1",
        "x\n=1",
        "x;\"=1\"",
    ];
    let mut run = run(texts.iter().map(|text| case(text, 1.0)).collect());
    for case in &mut run.cases {
        case.summary.note = case.id.clone();
        case.bodies[0].name = case.id.clone();
    }
    let folder = saved(&run);
    assert_eq!(Run::read(folder.path()).unwrap(), run);
    for table in TABLES {
        let text = fs::read_to_string(folder.path().join(table)).unwrap();
        for cell in text.split([';', '\t', '\n']) {
            let start = cell.trim_start_matches([' ', '"']);
            assert!(!start.starts_with(['=', '+', '-', '@']), "{table}: {cell}");
        }
        for record in csv::Reader::from_path(folder.path().join(table))
            .unwrap()
            .records()
        {
            for cell in &record.unwrap() {
                let formula =
                    cell.trim_start().starts_with(['=', '+', '-', '@']) || cell.starts_with('\t');
                assert!(!formula || cell.parse::<f64>().is_ok(), "{table}: {cell}");
            }
        }
    }
}

#[test]
fn names_stay_inside_the_folder_and_apart() {
    let long = "x".repeat(400);
    let names = [
        "../up", "..", "a/b", "a\\b", "a_b", "A_B", "", "con", "-n", "é", "è", &long,
    ];
    let mut run = run(Vec::new());
    run.info.scenarios = names
        .iter()
        .map(|name| ScenarioCopy::new(name, "", &format!("// {name}")))
        .collect();
    let outer = TempDir::new().unwrap();
    run.write(&outer.path().join("out"), Existing::Refuse)
        .unwrap();

    assert_eq!(Run::read(&outer.path().join("out")).unwrap(), run);
    let files = files_under(outer.path());
    assert!(
        files.iter().all(|name| name.starts_with("out/")),
        "{files:?}"
    );
    assert_eq!(
        files.iter().filter(|name| name.ends_with(".ron")).count(),
        names.len()
    );
    assert_eq!(safe_file_name("free-fall"), "free-fall");
    assert_ne!(safe_file_name("a_b"), safe_file_name("A_B").to_lowercase());
}

#[test]
fn a_killed_run_keeps_its_cases_and_resumes() {
    let (whole, folder) = (two_cases(), TempDir::new().unwrap());
    let open = |existing| RunWriter::create(folder.path(), whole.info.clone(), existing).unwrap();
    let mut writer = open(Existing::Refuse);
    assert_eq!(Run::read(folder.path()).unwrap().cases, []);
    writer.add(whole.cases[1].clone()).unwrap();
    drop(writer);
    // What a kill in the middle of the next case and of the tables leaves.
    fs::create_dir(folder.path().join(".unfinished/.next.part")).unwrap();
    fs::write(folder.path().join(".steps.csv.part"), "case,st").unwrap();

    let kept = Run::read(folder.path()).unwrap();
    assert!(!kept.info.complete);
    assert_eq!(kept.cases, whole.cases[1..]);

    let mut writer = open(Existing::Resume);
    assert!(writer.has("pyramid/soa") && !writer.has("pyramid/aos"));
    writer.add(whole.cases[0].clone()).unwrap();
    assert_eq!(writer.finish().unwrap(), whole);
    assert_eq!(Run::read(folder.path()).unwrap(), whole);
    assert_eq!(
        files_under(folder.path()),
        files_under(saved(&whole).path())
    );
}

#[test]
fn resuming_runs_broken_cases_again_and_survives_another_kill() {
    let mut first = two_cases();
    first.cases[0].summary.status = Status::Error;
    let folder = saved(&first);
    let writer = RunWriter::create(folder.path(), first.info.clone(), Existing::Resume).unwrap();
    assert!(!writer.has("pyramid/aos"));
    drop(writer);
    assert_eq!(Run::read(folder.path()).unwrap().cases, first.cases[1..]);
}

#[test]
fn only_the_same_run_can_be_resumed() {
    let folder = saved(&two_cases());
    let refused = |change: fn(&mut Run), words| {
        let mut other = two_cases();
        change(&mut other);
        let error = RunWriter::create(folder.path(), other.info, Existing::Resume)
            .err()
            .unwrap();
        assert!(error.is_usage());
        assert_says(&error.to_string(), words);
    };
    refused(|run| run.info.planned.truncate(1), "other cases");
    refused(|run| run.info.commit = "abc".to_owned(), "another build");
    refused(|run| run.info.machine.cores = 64, "another machine");
    refused(
        |run| run.info.scenarios[0] = ScenarioCopy::new("pyramid", "", "edited"),
        "has changed",
    );
    assert_eq!(Run::read(folder.path()).unwrap(), two_cases());
}

#[test]
fn a_table_that_cannot_be_written_loses_no_case() {
    let (whole, folder) = (two_cases(), TempDir::new().unwrap());
    let mut writer =
        RunWriter::create(folder.path(), whole.info.clone(), Existing::Refuse).unwrap();
    whole
        .cases
        .iter()
        .for_each(|case| writer.add(case.clone()).unwrap());
    fs::create_dir(folder.path().join(".steps.csv.part")).unwrap();
    assert!(!writer.finish().unwrap_err().is_usage());
    assert_eq!(Run::read(folder.path()).unwrap().cases, whole.cases);
}

#[test]
fn a_folder_with_contents_is_refused_and_force_spares_the_users_files() {
    let folder = TempDir::new().unwrap();
    let path = folder.path();
    let own = [
        "contacts.csv",
        "notes.txt",
        "plots/mine.svg",
        "scenarios/pyramid.ron",
    ];
    for name in own {
        fs::create_dir_all(path.join(name).parent().unwrap()).unwrap();
        fs::write(path.join(name), "mine").unwrap();
    }
    for existing in [Existing::Refuse, Existing::Resume] {
        assert!(matches!(
            two_cases().write(path, existing),
            Err(WriteError::NotEmpty { .. })
        ));
    }
    assert_eq!(files_under(path), own);

    two_cases().write(path, Existing::Replace).unwrap();
    write_report(path, [("report.md", "old"), ("plots/old.svg", "old")]).unwrap();
    assert_eq!(Run::read(path).unwrap(), two_cases());
    run(vec![case("churn", 1.0)])
        .write(path, Existing::Replace)
        .unwrap();

    let mut expected = [&own[..], &TABLES, &["run.json", "scenarios/churn.ron"]].concat();
    expected.sort();
    assert_eq!(files_under(path), expected);
    assert!(
        own.iter()
            .all(|name| fs::read(path.join(name)).unwrap() == b"mine")
    );
}

#[test]
fn force_replaces_a_run_that_was_killed_before_it_listed_its_tables() {
    let (whole, folder) = (two_cases(), TempDir::new().unwrap());
    let (path, list) = (folder.path(), folder.path().join("run.json"));
    let mut writer = RunWriter::create(path, whole.info.clone(), Existing::Refuse).unwrap();
    let before = fs::read(&list).unwrap();
    writer.add(whole.cases[0].clone()).unwrap();
    drop(writer);
    fs::write(&list, before).unwrap();
    whole.write(path, Existing::Replace).unwrap();
    assert_eq!(Run::read(path).unwrap(), whole);
}

#[test]
fn a_report_replaces_the_last_one_and_stays_inside() {
    let outer = TempDir::new().unwrap();
    let path = outer.path().join("out");
    two_cases().write(&path, Existing::Refuse).unwrap();
    write_report(&path, [("plots/a.svg", "a")]).unwrap();
    write_report(&path, [("plots/b.svg", "b")]).unwrap();
    assert_eq!(files_under(&path.join("plots")), ["b.svg"]);

    fs::write(outer.path().join("keep"), "mine").unwrap();
    assert!(write_report(&path, [("plots/../../keep", "b")]).is_err());
    // That name is now listed in run.json, and must not steer the clearing either.
    two_cases().write(&path, Existing::Replace).unwrap();
    assert_eq!(fs::read(outer.path().join("keep")).unwrap(), b"mine");
}

#[test]
fn two_runs_cannot_share_a_folder() {
    let folder = TempDir::new().unwrap();
    let open = || RunWriter::create(folder.path(), two_cases().info, Existing::Replace);
    let _first = open().unwrap();
    assert!(matches!(open(), Err(WriteError::Busy { .. })));
}

#[test]
fn a_newer_format_is_refused_by_name() {
    let folder = saved(&two_cases());
    fs::write(
        folder.path().join("run.json"),
        r#"{"format": 7, "machine": "now a string"}"#,
    )
    .unwrap();
    assert_says(&refusal(folder.path()), "format version 7");
}

#[test]
fn later_fields_and_earlier_columns_are_no_obstacle() {
    let folder = saved(&two_cases());
    edit(&folder.path().join("run.json"), |text| {
        text.replacen('{', r#"{"later": [1],"#, 1)
            .replace(",clock_mhz", "")
    });
    edit(&folder.path().join("summary.csv"), |text| {
        text.replace("clock_mhz", "later")
    });
    assert_eq!(Run::read(folder.path()).unwrap(), two_cases());
}

#[test]
fn what_is_no_run_says_so() {
    let folder = TempDir::new().unwrap();
    assert_says(&refusal(folder.path()), "no run.json");
    assert_says(&refusal(&folder.path().join("absent")), "cannot read");
    let folder = saved(&two_cases());
    fs::remove_file(folder.path().join("steps.csv")).unwrap();
    assert_says(&refusal(folder.path()), "steps.csv");
}

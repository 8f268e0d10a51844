//! Each rule of the gate.

use physlab_reports::compare::{CompareError, Comparison, Gate, Options, Verdict, compare};
use physlab_reports::{Case, Hash, Run, ScenarioCopy, Status, Unit, export};

use crate::samples::{assert_says, case, emulated, run, set_cost, two_cases};

fn options(change: impl FnOnce(&mut Options)) -> Options {
    let mut options = Options::default();
    change(&mut options);
    options
}

fn with_time() -> Options {
    options(|options| options.gates.extend([Gate::Time]))
}

/// The sample run against itself after `change`.
fn after(options: &Options, change: impl FnOnce(&mut Run)) -> Comparison {
    let mut new = two_cases();
    change(&mut new);
    compare(&two_cases(), &new, options).unwrap()
}

fn failures(comparison: &Comparison) -> String {
    let findings = comparison.cases.iter().flat_map(|case| &case.findings);
    findings
        .filter(|finding| finding.fails)
        .map(|finding| format!("{}\n", finding.text))
        .collect()
}

fn make_noisy(run: &mut Run) {
    run.cases[0].set_samples(&[1500.0, 2300.0, 3500.0, 1800.0, 2900.0]);
}

fn change_bits(case: &mut Case) {
    case.summary.hash = Some(Hash(99));
    case.steps[2..]
        .iter_mut()
        .for_each(|row| row.hash = Some(Hash(99)));
}

#[test]
fn a_run_passes_against_itself() {
    let same = after(&with_time(), |_| {});
    assert!(
        same.cases
            .iter()
            .all(|case| case.verdict == Verdict::Unchanged && case.findings.is_empty())
    );
    assert!(!same.fails() && same.warnings.is_empty());
    assert_eq!(same.confidence, 0.975);
}

#[test]
fn time_is_shown_and_gated_only_on_request() {
    for (factor, verdict) in [
        (1.25, Verdict::Slower),
        (1.03, Verdict::WithinThreshold),
        (0.75, Verdict::Faster),
    ] {
        let change = |run: &mut Run| set_cost(&mut run.cases[0], 2048.0 * factor);
        let shown = after(&Options::default(), change);
        assert_eq!((shown.cases[0].verdict, shown.fails()), (verdict, false));
        assert!((shown.cases[0].cost.unwrap().ratio.value - factor).abs() < 1e-9);
        assert_eq!(
            after(&with_time(), change).fails(),
            verdict == Verdict::Slower
        );
    }
    let mut lenient = with_time();
    lenient.threshold = 0.3;
    assert!(!after(&lenient, |run| set_cost(&mut run.cases[0], 2560.0)).fails());
}

#[test]
fn too_noisy_warns_unless_it_is_to_fail() {
    let noisy = after(&with_time(), make_noisy);
    assert_eq!(
        (noisy.cases[0].verdict, noisy.fails()),
        (Verdict::TooNoisy, false)
    );
    assert_says(&noisy.warnings[0], "too noisy");
    let mut strict = with_time();
    strict.inconclusive_fails = true;
    assert!(after(&strict, make_noisy).fails());
    assert!(
        !after(
            &options(|options| options.inconclusive_fails = true),
            make_noisy
        )
        .fails()
    );
}

#[test]
fn what_is_significant_alone_may_not_be_among_many() {
    let verdict = |count: usize| {
        let mut base = run((0..count)
            .map(|index| case(&format!("s/{index}"), 1000.0))
            .collect());
        let mut new = base.clone();
        base.cases[0].set_samples(&[960.0, 1000.0, 1040.0, 980.0, 1020.0]);
        new.cases[0].set_samples(&[1030.0, 1070.0, 1110.0, 1050.0, 1090.0]);
        compare(&base, &new, &with_time()).unwrap().cases[0].verdict
    };
    assert_eq!(
        [verdict(1), verdict(100)],
        [Verdict::Slower, Verdict::TooNoisy]
    );
}

#[test]
fn samples_are_paired_only_if_they_were_taken_so() {
    let drifting: Vec<f64> = (0..20)
        .map(|index| 1000.0 + 100.0 * f64::from(index))
        .collect();
    let (mut base, mut new) = (two_cases(), two_cases());
    base.cases[0].set_samples(&drifting);
    new.cases[0].set_samples(&drifting.iter().map(|cost| cost * 1.1).collect::<Vec<_>>());
    base.info.pairing = Some(Hash(1));
    for (pairing, verdict) in [(1, Verdict::Slower), (2, Verdict::TooNoisy)] {
        new.info.pairing = Some(Hash(pairing));
        assert_eq!(
            compare(&base, &new, &with_time()).unwrap().cases[0].verdict,
            verdict
        );
    }
}

#[test]
fn each_gate_catches_its_own_regression_and_no_other_does() {
    type Regress = fn(&mut Case);
    let regressions: [(Gate, Regress, &str); 12] = [
        (
            Gate::Hash,
            |case| case.steps[1].hash = Some(Hash(99)),
            "the last hash is the same, but the runs part at step 2",
        ),
        (
            Gate::Events,
            |case| case.events[0].step = 3,
            "touch_begin of floor and stack[0] at step 2 is gone",
        ),
        (
            Gate::JointGap,
            |case| case.steps[2].joint_gap = Some(0.002),
            "peak joint gap grew from 0.0010 m to 0.0020 m",
        ),
        (
            Gate::Memory,
            |case| case.summary.bytes = Some(105_001),
            "from 100000 to 105001",
        ),
        (
            Gate::Memory,
            |case| case.summary.bytes = None,
            "no longer counted",
        ),
        (
            Gate::Allocations,
            |case| case.summary.step_allocations = Some(1),
            "from 0 to 1",
        ),
        (
            Gate::Drift,
            |case| case.steps[1].drift = Some(0.043),
            "peak drift grew from 0.0400 m to 0.0430 m",
        ),
        (
            Gate::Drift,
            |case| case.steps[1].drift = Some(f64::NAN),
            "to inf m",
        ),
        (
            Gate::Penetration,
            |case| case.steps[3].penetration = Some(0.001),
            "penetration grew",
        ),
        (
            Gate::Energy,
            |case| case.steps[3].energy = Some(1002.5),
            "energy gain grew from 0.0000 J to 2.0000 J",
        ),
        (
            Gate::Checks,
            |case| (case.checks[0].value, case.checks[0].passed) = (Some(0.06), false),
            "Drift of `stack` (End) now fails: 0.06 is above 0.05",
        ),
        (Gate::Hash, change_bits, "the runs part at step 3\n"),
    ];
    for (gate, regress, words) in regressions {
        let change = |run: &mut Run| regress(&mut run.cases[1]);
        assert_says(&failures(&after(&Options::default(), change)), words);
        let ungated = after(
            &options(|options| options.gates.retain(|&other| other != gate)),
            change,
        );
        assert!(
            !ungated.fails() && ungated.cases[1].findings.len() == 1,
            "{gate:?}"
        );
    }
}

#[test]
fn improvements_and_growth_within_threshold_or_floor_pass() {
    let comparison = after(&Options::default(), |run| {
        let [first, second] = &mut run.cases[..] else {
            unreachable!()
        };
        (first.summary.bytes, second.summary.bytes) = (Some(104_999), Some(10));
        first.steps[3].drift = Some(0.0419);
        first.steps[3].penetration = Some(1e-4);
        first.steps[3].energy = Some(1000.55);
        second.steps[3].energy = Some(900.0);
    });
    assert_eq!(failures(&comparison), "");
}

#[test]
fn a_check_that_failed_already_is_no_regression() {
    let mut failing = two_cases();
    (
        failing.cases[0].summary.status,
        failing.cases[0].checks[0].passed,
    ) = (Status::Failed, false);
    let comparison = compare(&failing, &failing, &Options::default()).unwrap();
    assert!(!comparison.fails());
    assert_says(&comparison.cases[0].findings[0].text, "as in the baseline");
}

#[test]
fn accepting_lets_through_the_named_cases_only() {
    let accept = |name: &str| options(|options| options.accept = vec![name.to_owned()]);
    let change = |run: &mut Run| run.cases.iter_mut().for_each(change_bits);
    let one = after(&accept("pyramid/aos"), change);
    assert!(one.cases[0].accepted && !one.cases[0].fails() && one.cases[1].fails());
    assert!(!after(&accept("pyramid"), change).fails());
    let slip = compare(&two_cases(), &two_cases(), &accept("pyramd"));
    assert!(matches!(slip, Err(CompareError::UnknownCase { .. })));
}

#[test]
fn a_lost_case_fails_and_a_new_one_does_not() {
    let ungated = options(|options| options.gates.clear());
    let missing = after(&ungated, |run| run.cases.truncate(1));
    assert_eq!(
        (missing.cases[1].verdict, missing.fails()),
        (Verdict::Missing, true)
    );
    for status in [Status::Skipped, Status::Error] {
        assert_says(
            &failures(&after(&ungated, |run| run.cases[0].summary.status = status)),
            status.name(),
        );
    }
    let added = after(&with_time(), |run| {
        run.cases.push(case("pyramid/heap", 9000.0))
    });
    assert_eq!(
        (added.cases[2].verdict, added.fails()),
        (Verdict::New, false)
    );

    let apart = compare(&two_cases(), &run(vec![case("churn/soa", 1.0)]), &ungated);
    assert_says(&apart.unwrap_err().to_string(), "no case in common");
}

#[test]
fn a_case_that_broke_off_fails_whatever_its_baseline_and_cannot_be_accepted() {
    let lenient = options(|options| {
        options.gates.clear();
        options.accept = vec!["pyramid".to_owned()];
    });
    let with = |status: Option<Status>| {
        let mut run = two_cases();
        match status {
            Some(status) => run.cases[1].summary.status = status,
            None => run.cases.truncate(1),
        }
        run
    };
    let broken = with(Some(Status::Error));
    for before in [
        None,
        Some(Status::Ok),
        Some(Status::Skipped),
        Some(Status::Error),
    ] {
        let comparison = compare(&with(before), &broken, &lenient).unwrap();
        let gates = comparison.cases.iter().map(|case| case.cells()[6].clone());
        assert!(gates.eq(["pass", "FAIL"]), "{before:?}");
        assert_says(&export::junit(&comparison), r#"failures="1""#);
    }
    let alone = run(broken.cases[1..].to_vec());
    assert!(compare(&alone, &alone, &lenient).unwrap().fails());
    assert!(!compare(&broken, &two_cases(), &lenient).unwrap().fails());

    let skipped = with(Some(Status::Skipped));
    let junit = export::junit(&compare(&skipped, &skipped, &lenient).unwrap());
    assert_says(&junit, r#"failures="0" errors="0" skipped="1""#);
}

#[test]
fn times_of_different_machines_are_not_compared() {
    let mut other = two_cases();
    other.info.machine.cpu = "Other CPU".to_owned();
    let shown = compare(&two_cases(), &other, &Options::default()).unwrap();
    assert_eq!(
        (shown.cases[0].verdict, shown.cases[0].cost, shown.fails()),
        (Verdict::NotCompared, None, false)
    );
    assert_says(&shown.warnings[0], "Other CPU");
    assert!(matches!(
        compare(&two_cases(), &other, &with_time()),
        Err(CompareError::OtherMachine { .. })
    ));
}

#[test]
fn other_work_under_the_same_id_is_not_compared() {
    let edit = |run: &mut Run| run.info.scenarios[0] = ScenarioCopy::new("pyramid", "", "edited");
    let commented = after(&with_time(), edit);
    assert!(!commented.fails());
    assert_says(
        &commented.warnings[0],
        "text of the scenario `pyramid` differs",
    );

    let refused = |change: &dyn Fn(&mut Run), words| {
        let comparison = after(&with_time(), change);
        assert_eq!(comparison.cases[0].cost, None);
        assert_says(&failures(&comparison), words);
    };
    refused(
        &|run| run.cases[0].summary.unit = Unit::Cycles,
        "was ns and is now cycles",
    );
    let built_for = |triple: &str| {
        let mut run = two_cases();
        run.cases[0].summary.rust_target = triple.to_owned();
        run
    };
    for (before, fails) in [
        ("", false),
        ("thumbv7em-none-eabi", false),
        ("thumbv7em-none-eabihf", true),
    ] {
        let comparison = compare(
            &built_for(before),
            &built_for("thumbv7em-none-eabi"),
            &with_time(),
        )
        .unwrap();
        assert_eq!(
            (comparison.fails(), comparison.cases[0].cost.is_none()),
            (fails, fails)
        );
    }
    refused(
        &|run| run.cases[0].summary.steps = 2,
        "had 4 steps and now has 2",
    );
    let rebuild = |run: &mut Run| {
        edit(run);
        change_bits(&mut run.cases[0]);
    };
    refused(&rebuild, "its scenario was edited");

    let windows = ScenarioCopy::new("pyramid", "", "\u{feff}Scenario(steps: 4)\r\n");
    assert!(
        after(&with_time(), |run| run.info.scenarios[0] = windows)
            .warnings
            .is_empty()
    );
}

#[test]
fn instructions_and_flash_are_gated_under_one_compiler_only() {
    let base = run(vec![emulated("level", 40_000.0)]);
    let mut new = run(vec![emulated("level", 42_001.0)]);
    new.info.machine.cpu = "Other CPU".to_owned();
    new.cases[0].summary.flash_bytes = Some(60_000);
    let found = failures(&compare(&base, &new, &Options::default()).unwrap());
    ["slower: +5.0% (exact)", "worst step", "flash"]
        .iter()
        .for_each(|words| assert_says(&found, words));

    new.info.firmware_compiler = Some("rustc 1.96.0".to_owned());
    let shown = compare(&base, &new, &Options::default()).unwrap();
    assert_eq!(
        (shown.cases[0].verdict, shown.fails()),
        (Verdict::Slower, false)
    );
    assert_says(&shown.warnings[0], "not gated");
}

#[test]
fn an_engine_in_c_is_gated_across_its_flags_and_not_across_compilers() {
    let built = |cost, engine: &str, compiler: &str, flag: &str| {
        let mut run = run(vec![emulated("level", cost)]);
        run.cases[0].summary.engine = "mine".to_owned();
        run.info.c_builds.insert(physlab_reports::CBuild {
            engine: engine.to_owned(),
            rust_target: run.cases[0].summary.rust_target.clone(),
            compiler: compiler.to_owned(),
            flags: vec![flag.to_owned()],
        });
        run
    };
    let fails = |engine, compiler, flag| {
        let base = built(40_000.0, engine, "gcc 12", "-O2");
        let new = built(44_000.0, engine, compiler, flag);
        compare(&base, &new, &Options::default()).unwrap().fails()
    };
    assert!(fails("mine", "gcc 12", "-Os"));
    assert!(!fails("mine", "gcc 13", "-O2"));
    assert!(fails("other", "gcc 13", "-O2"));
}

#[test]
fn a_boards_cycles_are_gated_above_their_floor() {
    let board = |cycles| {
        let mut run = run(vec![case("level", cycles)]);
        run.cases[0].summary.unit = Unit::Cycles;
        run
    };
    let fails = |base, new| {
        compare(&board(base), &board(new), &Options::default())
            .unwrap()
            .fails()
    };
    assert_eq!(
        [fails(10_000.0, 11_000.0), fails(100.0, 110.0)],
        [true, false]
    );
}

#[test]
fn the_order_of_events_within_a_step_is_no_change() {
    let mut base = two_cases();
    let mut other = base.cases[0].events[0].clone();
    other.a = "wall".to_owned();
    base.cases[0].events.push(other);
    let mut new = base.clone();
    let events = &mut new.cases[0].events;
    events.reverse();
    (events[0].a, events[0].b) = (events[0].b.clone(), events[0].a.clone());
    assert!(!compare(&base, &new, &Options::default()).unwrap().fails());
}

#[test]
fn the_command_that_finds_the_body_keeps_a_users_text_as_text() {
    let runs = [false, true].map(|changed| {
        let mut case = case("my pile/rows=20/soa/threads=2", 1.0);
        case.summary.engine = "it's; rm".to_owned();
        case.steps[1].hash = Some(Hash(changed.into()));
        run(vec![case])
    });
    let comparison = compare(&runs[0], &runs[1], &Options::default()).unwrap();
    assert_says(
        &comparison.cases[0].findings[0].in_full(),
        r".ron --layout=soa '--engine=it'\''s; rm' --set=rows=20 --threads=2 --steps=2 ",
    );
}

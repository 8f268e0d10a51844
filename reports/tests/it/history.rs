//! Which runs a history names.

use physlab_reports::history::{History, Line};
use physlab_reports::{Case, Hash, Run, ScenarioCopy, Status, draw_history};

use crate::samples::{assert_says, case, emulated, run};

/// `count` runs labelled `r0` and up, which are added newest first.
fn history(count: usize, mut make: impl FnMut(usize) -> Run) -> History {
    let mut history = History::default();
    for index in (0..count).rev() {
        let mut run = make(index);
        (run.info.label, run.info.started) = (format!("r{index}"), index as u64);
        history.add(&run);
    }
    history
}

fn named(history: &History) -> Vec<String> {
    let changes = history.changes(0.05).into_iter();
    changes
        .map(|it| format!("{} {}", it.label, it.measure))
        .collect()
}

/// A case whose level is off by up to 3% either way, and now and then by half as much again.
fn noisy(id: &str, cost: f64, spikes: f64, random: &mut fastrand::Rng) -> Case {
    let spike = if random.f64() < spikes { 1.5 } else { 1.0 };
    case(id, cost * spike * (0.97 + 0.06 * random.f64()))
}

#[test]
fn hashes_and_counts_are_named_at_their_very_run() {
    let changed = history(9, |index| {
        let mut case = emulated("a/aos", if index < 2 { 1e6 } else { 1e6 + 0.25 });
        case.steps[1].hash = Some(Hash((index == 4).into()));
        case.summary.bytes = Some(if index < 7 { 100 } else { 101 });
        case.summary.status = if index == 6 {
            Status::Error
        } else {
            Status::Ok
        };
        case.events[0].step = if index < 8 { 2 } else { 3 };
        run(vec![case])
    });
    let expected = [
        "r2 instructions",
        "r4 hash",
        "r5 hash",
        "r6 status",
        "r7 status",
        "r7 memory",
        "r8 events",
    ];
    assert_eq!(named(&changed), expected);
}

#[test]
fn noise_alone_is_seldom_a_change() {
    let mut random = fastrand::Rng::with_seed(1);
    let alarms = (0..100).filter(|_| {
        let cases = |_| {
            run(["a", "b", "c"]
                .map(|id| noisy(id, 1000.0, 0.1, &mut random))
                .into())
        };
        !history(20, cases).changes(0.05).is_empty()
    });
    assert!(alarms.count() <= 5);
}

#[test]
fn a_step_in_time_is_named_at_its_run_and_so_is_its_undoing() {
    let mut random = fastrand::Rng::with_seed(2);
    let mut slower = |runs: std::ops::Range<usize>| {
        named(&history(20, |index| {
            let cost = if runs.contains(&index) {
                1200.0
            } else {
                1000.0
            };
            run(vec![noisy("a", cost, 0.0, &mut random)])
        }))
    };
    for first in 3..=17 {
        assert_eq!(slower(first..20), [format!("r{first} time")]);
    }
    assert_eq!(slower(7..13), ["r7 time", "r13 time"]);
    // Too short to tell from a busy machine; above all, it is not blamed on an earlier run.
    assert_eq!(slower(18..20), [""; 0]);
    assert_eq!(slower(7..11), [""; 0]);
}

#[test]
fn runs_whose_samples_scatter_more_than_they_slowed_are_put_down_to_the_machine() {
    let busy_from_the_eleventh = history(20, |index| {
        let mut case = case("a", 1000.0);
        if index >= 10 {
            case.set_samples(&[1500.0, 3000.0, 6000.0]);
        }
        run(vec![case])
    });
    assert_eq!(named(&busy_from_the_eleventh), [""; 0]);
}

#[test]
fn the_reference_work_tells_a_slower_machine_from_a_slower_build() {
    let changes = |machine: fn(usize) -> f64, build: f64, edit: fn(&mut Run)| {
        let history = history(20, |index| {
            let build = if index < 10 { 1.0 } else { build };
            let mut case = case("a", 1000.0 * machine(index) * build);
            // The machine slows the reference work more than it does this case.
            case.summary.reference = Some(70.0 * machine(index).powf(1.4));
            let mut run = run(vec![case]);
            if index == 0 {
                edit(&mut run);
            }
            run
        });
        let found = history.changes(0.1).into_iter();
        let found = found.filter(|it| it.measure == "time");
        let percent = |[before, after]: [f64; 2]| (100.0 * (after / before - 1.0)).round();
        Vec::from_iter(found.map(|it| (it.run, percent(it.values.unwrap()))))
    };
    let slower_for_good = |index| if index < 10 { 1.0 } else { 2.0 };
    let slow_spells = |index| if index % 9 < 3 { 2.0 } else { 1.0 };
    assert_eq!(changes(slower_for_good, 1.0, |_| ()), []);
    assert_eq!(changes(slow_spells, 1.15, |_| ()), [(10, 15.0)]);

    // If one run's reference is missing or unlike the others', the times are taken as they are.
    let as_timed = [(10, 100.0)];
    let missing = |run: &mut Run| run.cases[0].summary.reference = None;
    let unlike = |run: &mut Run| run.info.compiler += "-beta";
    assert_eq!(changes(slower_for_good, 1.0, missing), as_timed);
    assert_eq!(changes(slower_for_good, 1.0, unlike), as_timed);
}

#[test]
fn times_of_different_machines_are_never_joined() {
    let on_two = |is_second: fn(usize) -> bool, slower_from| {
        named(&history(20, |index| {
            let cost = if index < slower_from { 1000.0 } else { 1500.0 };
            let mut run = run(vec![case(
                "a",
                if is_second(index) { 3000.0 } else { cost },
            )]);
            run.info.machine.cores = is_second(index).into();
            run
        }))
    };
    assert_eq!(on_two(|index| index >= 10, 20), [""; 0]);
    assert_eq!(on_two(|index| index % 2 == 1, 10), ["r10 time"]);
}

#[test]
fn the_page_draws_each_case_and_keeps_labels_as_text() {
    let mut history = History::default();
    for cost in [1.0, 2.0] {
        let mut run = run(vec![emulated("a/aos", cost), case("b/soa", cost)]);
        run.info.label = format!("<b>{cost}");
        history.add(&run);
    }
    let page = draw_history(&history, &history.changes(0.05));
    assert_eq!(page.matches("<figure").count(), 2);
    assert_says(&page, "Cases changed at &lt;b&gt;2.");
    assert!(!page.contains("<b>2"));
}

/// Of six runs, the fourth has an edit and another build, which make a check fail.
pub fn broken_by_an_edit() -> History {
    history(6, |index| {
        let mut case = case("a/soa", 1000.0);
        let hz = if index < 3 { 60 } else { 15 };
        case.steps[2].penetration = Some(0.12 / f64::from(hz));
        if index >= 3 {
            case.summary.status = Status::Failed;
            let check = &mut case.checks[0];
            (check.passed, check.value, check.member) = (false, Some(0.5), "stack[2]".into());
        }
        let mut run = run(vec![case]);
        // The comment changes in every run after it, to no effect.
        let text = format!(
            "Scenario(\n  world: (hz: {hz}), // <b>\n)\n// {}",
            index.max(3)
        );
        run.info.scenarios = vec![ScenarioCopy::new("a", "", &text)];
        run.info.commit = if index < 3 { "abc" } else { "def" }.into();
        run
    })
}

#[test]
fn a_failure_comes_with_its_check_its_size_and_the_edit_behind_it() {
    let history = broken_by_an_edit();
    let changes = history.changes(0.05);
    let told = changes
        .iter()
        .map(|it| format!("{} {}: {}", it.label, it.measure, it.text));
    let expected = [
        "r3 status: from ok to failed; Drift of stack failed: it is 0.500 for stack[2], and must be at most 0.05",
        "r3 penetration: from 2.00 mm to 8.00 mm (+300.0%)",
        "r3 scenario: line 2: `world: (hz: 60), // <b>` became `world: (hz: 15), // <b>`",
        "r3 build: from abc rustc 1.95.0 to def rustc 1.95.0",
    ];
    assert_eq!(Vec::from_iter(told), expected);

    let page = draw_history(&history, &changes);
    assert_says(&page, "a/soa now fails, and has since r3.");
    let plots =
        ["cost", "penetration", "memory"].map(|name| page.contains(&format!("\"a/soa: {name}\"")));
    assert_eq!(plots, [true, true, false]);
    // On the axis, where no change is marked.
    assert_says(&page, "\nr1\n</text>");
    assert!(!page.contains("<b>"));
}

#[test]
fn another_check_that_fails_is_a_change_though_the_status_stays() {
    let history = history(2, |index| {
        let mut case = case("a", 1000.0);
        case.summary.status = Status::Failed;
        (case.checks[0].passed, case.checks[0].measure) = (false, ["X", "Y"][index].into());
        run(vec![case])
    });
    assert_eq!(named(&history), ["r1 checks"]);
    let text = &history.changes(0.05)[0].text;
    assert!(
        text.starts_with("Y of stack failed") && text.ends_with("no longer failing: X of stack")
    );
}

#[test]
fn a_quiet_history_says_what_size_of_change_it_could_have_seen() {
    let with_step = |step: f64| {
        let wobble = |index: usize| [0.96, 1.0, 1.04, 1.02, 0.98][index * 7 % 5];
        history(20, |index| {
            run(vec![case(
                "a",
                1000.0 * wobble(index) * if index < 10 { 1.0 } else { 1.0 + step },
            )])
        })
    };
    let lines = with_step(0.0).lines();
    let least = lines[0].detectable.unwrap();
    assert_eq!(named(&with_step(1.2 * least)), ["r10 time"]);
    assert!(with_step(0.5 * least).changes(0.0).is_empty());
    assert_says(
        &Line::sensitivity(&lines),
        "could hide a change of time of up to",
    );
    let short = history(5, |_| run(vec![case("a", 1000.0)])).lines();
    assert_says(&Line::sensitivity(&short), "that takes 6 like runs");
}

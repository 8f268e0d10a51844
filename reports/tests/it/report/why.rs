//! The explanation of a gap: its phase, its cause, and the table of both.

use physlab_reports::{Cache, Case, CounterRow, DeclaredArray, DeclaredLayout, Hash, Unit};

use super::runs::{case, on_device, run};
use super::{assert_lacks, markdown};
use crate::samples::assert_says;

const PHASES: [&str; 4] = ["pairs", "solve", "integrate", "bounds"];

/// A pile whose phases take these nanoseconds.
fn timed(layout: &str, costs: [f64; 4]) -> Case {
    profiled(case("pyramid", layout, costs.iter().sum()), costs)
}

fn profiled(mut case: Case, costs: [f64; 4]) -> Case {
    (case.phases, case.summary.steps) = (PHASES.map(Into::into).to_vec(), 100);
    for row in &mut case.steps {
        (row.phases, row.contacts) = (costs.to_vec(), Some(500));
    }
    case
}

/// For each phase its instructions, its lines, and the share of their bytes that is unused.
fn counted(layout: &str, phases: [[f64; 3]; 4]) -> Case {
    let instructions = phases.map(|[instructions, ..]| instructions);
    let case = on_device(layout, Unit::Instructions, instructions.iter().sum());
    let mut case = profiled(case, instructions);
    (case.summary.target, case.summary.simd) = ("valgrind".into(), "avx2".into());
    (case.summary.hash, case.summary.clock_mhz) = (Some(Hash(4)), None);
    let counts =
        phases.map(|[instructions, lines, unused]| [instructions, lines, lines * 64.0 * unused]);
    let whole = [0, 1, 2].map(|at| counts.iter().map(|phase| phase[at]).sum());
    for (phase, [instructions, lines, unused]) in PHASES
        .into_iter()
        .zip(counts)
        .chain([(CounterRow::STEP, whole)])
    {
        let mut row = CounterRow::default();
        (row.phase, row.instructions) = (phase.into(), instructions);
        (row.l1_misses, row.unused_bytes) = (lines, Some(unused));
        case.counters.push(row);
    }
    case
}

const PAIRS: [f64; 3] = [4000.0, 100.0, 0.2];
const SOLVE: [f64; 3] = [20_000.0, 1000.0, 0.1];
const INTEGRATE: [f64; 3] = [2000.0, 200.0, 0.0];
const BOUNDS: [f64; 3] = [1000.0, 50.0, 0.0];

/// `aos` takes twice as long as `soa` to solve, with these counts, and as long for the rest.
fn slow_solve(solve: [f64; 3]) -> Vec<Case> {
    vec![
        timed("soa", [200.0, 600.0, 150.0, 50.0]),
        timed("aos", [200.0, 1200.0, 150.0, 50.0]),
        counted("soa", [PAIRS, SOLVE, INTEGRATE, BOUNDS]),
        counted(
            "aos",
            [PAIRS, solve, [2000.0, 500.0, 0.5], [1200.0, 50.0, 0.0]],
        ),
    ]
}

fn says(cases: Vec<Case>) -> String {
    markdown(&run(cases))
}

#[test]
fn the_cause_is_sought_in_the_phase_that_has_the_gap() {
    for (solve, verdict) in [
        (
            [40_000.0, 1000.0, 0.1],
            "The counts point to more instructions: there aos runs 2.00× the instructions of soa",
        ),
        (
            [20_000.0, 2500.0, 0.6],
            "The counts point to more lines: there aos runs 1.00× the instructions of soa \
             and fetches 2.50× the cache lines, of which it uses 40% against 90%.",
        ),
        (
            [30_000.0, 3000.0, 0.6],
            "The counts point to more instructions and more lines: there",
        ),
        (
            [22_000.0, 900.0, 0.1],
            "The counts show more instructions, but too few for 2.00× the time: there",
        ),
        // The lines that `aos` wastes in `integrate` cost it no time.
        (
            SOLVE,
            "The counts do not explain the gap: there aos runs 1.00× the instructions",
        ),
    ] {
        let report = says(slow_solve(solve));
        let phase = "All of the gap to aos is in the solve phase: 600 ns against 1.20 µs.";
        assert_says(&report, &format!("{phase} {verdict}"));
        assert_says(
            &report,
            "By the counts, the pairs phase does not depend on the layout.",
        );
        assert_eq!(report.matches("The caches are simulated").count(), 1);
        assert_eq!(report.matches("Phase by phase").count(), 1);
        assert_lacks(&report, "count with");
    }
}

#[test]
fn without_a_phase_the_whole_steps_are_compared() {
    let mut cases = slow_solve([20_000.0, 2050.0, 0.1]);
    cases[1].steps = cases[0].steps.clone();
    let report = says(cases.clone());
    assert_says(&report, "The profile is too noisy");
    // 2,700 lines against 1,350.
    assert_says(
        &report,
        "in a step aos runs 1.01× the instructions of soa and fetches 2.00× the cache lines (the extra mostly in solve)",
    );

    cases[1] = timed("aos", [200.0, 600.0, 150.0, 50.0]);
    let report = says(cases);
    assert_says(&report, "In a step aos runs 1.01× the instructions of soa");
    assert_lacks(&report, "The counts point");
}

#[test]
fn a_phase_that_the_loser_wins_does_not_swell_the_share_of_another() {
    let report = says(vec![
        timed("soa", [300.0, 300.0, 300.0, 300.0]),
        timed("aos", [100.0, 500.0, 480.0, 420.0]),
    ]);
    assert_says(
        &report,
        "No one phase explains the gap to aos: 40% is in the solve phase and 36% in",
    );
}

#[test]
fn a_phase_depends_on_the_layout_only_by_lines_that_take_time() {
    // Among 4,000 instructions, 3 more lines are next to nothing, and 5 are not.
    for (lines, is_alike) in [(13.0, true), (15.0, false)] {
        let pile =
            |layout, lines| counted(layout, [[4000.0, lines, 0.0], SOLVE, INTEGRATE, BOUNDS]);
        let report = says(vec![pile("soa", 10.0), pile("aos", lines)]);
        assert_eq!(
            report.contains("the solve, pairs, integrate and bounds phases do not depend"),
            is_alike
        );
    }
}

#[test]
fn counts_alone_give_the_phase_and_its_lines() {
    let report = says(slow_solve([40_000.0, 500.0, 0.1]).split_off(2));
    assert_says(
        &report,
        "There aos runs 2.00× the instructions of soa and fetches 0.500× the cache lines",
    );
    assert_says(
        &report,
        "| solve · aos | 40,000 | 500 | 90% | 1 a visit | 38% |",
    );
}

#[test]
fn a_share_is_given_only_where_the_counts_hold_it() {
    let row = "| solve · aos | 1.20 µs | 20,000 | 2,500 | 40% | 1 a visit | 38% |";
    let mut cases = slow_solve([20_000.0, 2500.0, 0.6]);
    assert_says(&says(cases.clone()), row);

    // Much of what one step fetches is still cached at the end.
    let mut short = cases.clone();
    short.iter_mut().for_each(|case| case.summary.steps = 1);
    assert_lacks(&says(short), "40%");

    // The first release recorded the unused bytes of the whole step alone.
    let phases = cases
        .iter_mut()
        .flat_map(|case| case.counters.iter_mut().take(PHASES.len()));
    phases.for_each(|row| row.unused_bytes = None);
    let report = says(cases);
    assert_says(&report, &row.replace(" 40% |", ""));
    assert_says(&report, "fetches 2.50× the cache lines.");
}

#[test]
fn what_lies_outside_the_phases_is_the_step_less_the_phases() {
    let mut cases = slow_solve(SOLVE).split_off(2);
    for (case, more) in cases.iter_mut().zip([3000.0, 30_000.0]) {
        let step = case.counters.last_mut().unwrap();
        (step.instructions, step.l1_misses) =
            (step.instructions + more, step.l1_misses + more / 10.0);
        let whole = step.instructions;
        case.set_samples(&[whole]);
        case.steps.iter_mut().for_each(|row| row.time = Some(whole));
    }
    let report = says(cases);
    assert_says(
        &report,
        "| outside the phases · aos | 30,000 | 3,000 | 100% |",
    );
    assert_says(&report, "There aos runs 10.0× the instructions of soa");
}

fn slow_integrate() -> Vec<Case> {
    let costs = [
        ("soa", 100.0),
        ("hybrid", 200.0),
        ("aosoa", 250.0),
        ("aos", 300.0),
    ];
    costs
        .map(|(layout, cost)| timed(layout, [100.0, 100.0, cost, 100.0]))
        .to_vec()
}

#[test]
fn the_lines_of_each_phase_follow_from_the_layout() {
    let report = says(slow_integrate());
    // Four substeps: Start needs 13 numbers, 4 Advances 6 each, 3 Restarts 10 each and Finish 14,
    // which is 81 numbers, or 5.06 lines. In `aos` all but the Advances reach into a second line.
    // In `hybrid` the passes take 4, 2, 3 and 4 groups of a quarter line.
    for row in [
        "| integrate · soa | 100 ns | 5.06 a step | 100% |",
        "| integrate · hybrid | 200 ns | 6.25 a step | 81% |",
        "| integrate · aos | 300 ns | 14 a step | 36% |",
        "| solve · soa | 100 ns | 0.375–6 a visit | 100% |",
        "| solve · hybrid | 100 ns | 0.5–2 a visit | 75% |",
        "| bounds · aos | 100 ns | 2 a step | 25% |",
        "| bounds · soa | 100 ns | 0.5 a step | 100% |",
    ] {
        assert_says(&report, row);
    }
    assert_says(
        &report,
        "integrate walks the awake bodies in order, 9 times in a step",
    );
    assert_says(
        &report,
        "Worked out from the layouts, the bodies of aos take 2.77× the cache lines of soa there, \
         of which it needs 36% against 100%; the instructions are not known.",
    );
    assert_says(&report, "the gap to hybrid is in");
    assert_lacks(&report, "the gap to aosoa is in");
    assert_says(&report, "The pairs phase hardly depends on the layout");
    assert_says(&report, "count with --target host,valgrind");

    // Without contacts one pass does it all, unless there are joints.
    let mut cases = slow_integrate();
    let steps = cases.iter_mut().flat_map(|case| &mut case.steps);
    steps.for_each(|row| row.contacts = Some(0));
    assert_says(
        &says(cases.clone()),
        "| integrate · aos | 300 ns | 2 a step | 44% |",
    );
    let steps = cases.iter_mut().flat_map(|case| &mut case.steps);
    steps.for_each(|row| row.joint_gap = Some(0.0));
    assert_says(
        &says(cases),
        "| integrate · aos | 300 ns | 14 a step | 36% |",
    );
}

#[test]
fn times_alone_do_not_blame_lines_that_are_cached_or_unknown() {
    let mut small = run(slow_integrate());
    small.info.machine.caches.insert(
        0,
        Cache {
            level: 1,
            bytes: 128 << 10,
        },
    );
    let report = markdown(&small);
    assert_says(&report, "The whole world fits the first cache");
    assert_lacks(&report, "Worked out from the layouts");

    let mut cases = slow_solve(SOLVE);
    cases.truncate(2);
    assert_says(
        &says(cases.clone()),
        "the layouts alone do not tell its cache lines",
    );

    cases[1] = timed("aos", [800.0, 600.0, 150.0, 50.0]);
    let report = says(cases);
    assert_says(&report, "so the cause is not known");
    assert_lacks(&report, "The pairs phase hardly");
}

#[test]
fn a_payload_pads_the_struct_that_it_shares() {
    let array = |groups: &str| {
        let mut array = DeclaredArray::default();
        (array.groups, array.block) = (groups.split(' ').map(Into::into).collect(), Some(1));
        array
    };
    let mut mine = DeclaredLayout::default();
    mine.name = "mine".into();
    mine.arrays = ["Pose Cold", "Previous", "Velocity Travel Mass Force"]
        .map(array)
        .to_vec();
    // A pose in a struct of 48 bytes, or in one of whole lines; and a quarter line for the previous pose.
    for (payload, row) in [(0, "1 a step | 50% |"), (200, "1.25 a step | 40% |")] {
        let mut run = run(["mine", "soa"]
            .map(|layout| timed(layout, [100.0; 4]))
            .to_vec());
        run.cases
            .iter_mut()
            .for_each(|case| case.summary.payload = payload);
        run.info.declarations.push(mine.clone());
        assert_says(
            &markdown(&run),
            &format!("| bounds · mine | 100 ns | {row}"),
        );
    }
}

#[test]
fn the_command_that_counts_is_the_runs_own() {
    let mut run = run(slow_integrate());
    let words = "./lab|run|my pile.ron|--out|o|--force|--layout|all|--target=host";
    run.info.command_line = words.split('|').map(Into::into).collect();
    let command = "physlab run 'my pile.ron' --layout all --target host,valgrind --steps=60";
    assert_says(&markdown(&run), command);

    run.info.command_line[1] = "ab".into();
    assert_lacks(&markdown(&run), "this counts them");
}

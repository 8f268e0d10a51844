//! Every built-in passes its checks, and gives the same bits however it is run.

use physlab_scenarios::engine::{BroadPhase, Layout, Platform, Simd, Solver};
use physlab_scenarios::{Program, builtin};

use crate::support::*;

fn small() -> impl Iterator<Item = &'static builtin::Builtin> {
    builtin::ALL.iter().filter(|builtin| !is_large(builtin))
}

fn with_reloads(text: &str) -> String {
    let reload = "Every(steps: 7, action: Reload),";
    match text.contains("actions: [") {
        true => text.replacen("actions: [", &format!("actions: [{reload}"), 1),
        false => text.replacen("expect: [", &format!("actions: [{reload}], expect: ["), 1),
    }
}

/// The reference run is observed and the others are not, so this also holds that observing changes nothing.
fn check_builtins(builtins: impl Iterator<Item = &'static builtin::Builtin>) {
    let mut problems = Vec::new();
    for builtin in builtins {
        let scenario = compile(builtin.text);
        let run = play(&scenario);
        problems.extend(failures(builtin.name, &scenario, &run));
        problems.extend(scenario.warnings.iter().cloned());
        let mut compare = |how: &str, program: &Program, layout| {
            if hash_on(program, Platform::new(layout)) != run.hash {
                problems.push(format!("{} differs {how}", builtin.name));
            }
        };
        let reloading = compile(&with_reloads(builtin.text)).program;
        assert!(reloading.reloads());
        let decoded = Program::decode(&reloading.encode()).unwrap();
        compare("when it is decoded, and reloads", &decoded, Layout::AOS);
        if scenario.program.settings().broadphase != BroadPhase::Off {
            for broadphase in [BroadPhase::Tree, BroadPhase::Rebuild] {
                let other = compile_with(
                    builtin.text,
                    &overrides(|o| o.broadphase = Some(broadphase)),
                );
                compare(
                    &format!("under {broadphase:?}"),
                    &other.program,
                    Layout::SOA,
                );
            }
        }
    }
    assert_none(problems);
}

// Two tests, so that two cores share the work.
#[test]
fn even_builtins_pass_and_agree_across_broad_phases_and_reloads() {
    check_builtins(small().step_by(2));
}

#[test]
fn odd_builtins_pass_and_agree_across_broad_phases_and_reloads() {
    check_builtins(small().skip(1).step_by(2));
}

#[test]
fn builtins_agree_across_layouts_widths_and_threads_under_both_solvers() {
    let widths: Vec<_> = Simd::ALL
        .into_iter()
        .filter(|simd| simd.is_available())
        .collect();
    let impulse = Solver::Impulse {
        velocity_iterations: 4,
        position_iterations: 2,
    };
    let mut problems = Vec::new();
    for (turn, builtin) in small().enumerate() {
        let large = compile(builtin.text).program.peak_bodies() > 1500;
        for solver in [None, Some(impulse)] {
            let steps = Some(if large { 12 } else { 90 });
            let shortened = overrides(|o| (o.steps, o.solver) = (steps, solver));
            let program = compile_with(builtin.text, &shortened).program;
            let expected = hash_on(&program, Platform::new(Layout::HYBRID));
            // Each layout meets each width and thread count on some scenes, if not on all.
            for (place, layout) in Layout::ALL.into_iter().enumerate() {
                let mut platform = Platform::new(layout);
                platform.simd = widths[(turn + place) % widths.len()];
                platform.threads = [1, 2, 1, 1, 5, 1][(turn / 3 + place) % 6];
                platform.payload = 24 * (place % 2);
                if hash_on(&program, platform) != expected {
                    problems.push(format!(
                        "{} differs on {platform:?}, {solver:?}",
                        builtin.name
                    ));
                }
            }
        }
    }
    assert_none(problems);
}

/// `ci/bench` plays them whole, and holds them to their bounds.
#[test]
fn the_large_builtins_start_alike_when_decoded_and_in_another_layout_on_two_threads() {
    for builtin in builtin::ALL.iter().filter(|&builtin| is_large(builtin)) {
        let program = compile_with(builtin.text, &overrides(|o| o.steps = Some(2))).program;
        let decoded = Program::decode(&program.encode()).unwrap();
        let mut other = Platform::new(Layout::SOA);
        other.threads = 2;
        let expected = hash_on(&program, Platform::new(Layout::HYBRID));
        assert_eq!(hash_on(&decoded, other), expected, "{}", builtin.name);
    }
}

#[test]
fn the_examples_meet_their_bounds_and_no_group_shares_a_name_with_a_builtin() {
    let examples = builtin::find_group("examples").unwrap().builtins.iter();
    assert_all_pass(examples.map(|builtin| (builtin.name.into(), builtin.text.into())));
    for group in builtin::GROUPS {
        assert_eq!(builtin::find(group.name), None);
    }
}

#[test]
fn capacity_changes_nothing_unless_something_is_refused() {
    let text = builtin::find("rain").unwrap().text;
    let fixed = text.replacen(
        "bodies: [",
        "world: (capacity: Fixed(bodies: 391)), bodies: [",
        1,
    );
    assert_eq!(assert_passes(&fixed).hash, play(&compile(text)).hash);
}

#[test]
fn every_file_of_the_builtin_folder_is_listed_and_described() {
    for path in files_in("builtin") {
        let name = path.file_stem().unwrap().to_str().unwrap();
        if name != "starter" {
            let file = builtin::find(name).expect(name).file();
            assert_eq!(file.name(), name);
            assert!(!file.about().is_empty());
        }
    }
}

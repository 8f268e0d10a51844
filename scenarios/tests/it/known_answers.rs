//! The scenes of `known-answers/`.

use std::collections::BTreeSet;

use physlab_scenarios::engine::{Layout, Platform, Simd};
use physlab_scenarios::{Overrides, known_answers};

use crate::support::*;

#[test]
fn every_solved_scene_passes_with_the_same_bits_in_every_layout_and_width() {
    let mut problems = Vec::new();
    for scene in known_answers::ALL {
        let name = scene.name;
        let scenario = scene.file().resolve(&Overrides::default()).unwrap();
        let run = play(&scenario);
        let failures = failures(name, &scenario, &run);
        if !scene.is_unsolved {
            problems.extend(failures);
        } else if failures.is_empty() {
            problems.push(format!(
                "{name} passes: take it off the unsolved in known_answers.rs"
            ));
        }
        for layout in Layout::ALL {
            for simd in Simd::ALL.into_iter().filter(|simd| simd.is_available()) {
                let mut platform = Platform::new(layout);
                platform.simd = simd;
                if hash_on(&scenario.program, platform) != run.hash {
                    problems.push(format!("{name} differs on {platform:?}"));
                }
            }
        }
    }
    assert_none(problems);
}

#[test]
fn every_file_is_listed_and_has_a_name_of_its_own_and_its_answer() {
    let features: BTreeSet<_> = known_answers::ALL
        .iter()
        .map(|scene| scene.feature)
        .collect();
    assert!(features.len() >= 15 && known_answers::ALL.len() >= 70);
    assert_eq!(files_in("known-answers").len(), features.len());
    let files = features
        .iter()
        .flat_map(|feature| files_in(&format!("known-answers/{feature}")));
    assert_eq!(files.count(), known_answers::ALL.len());
    let mut names = features;
    for scene in known_answers::ALL {
        assert!(names.insert(scene.name), "{} is taken", scene.name);
        assert!(!scene.file().about().is_empty(), "{}", scene.name);
    }
}

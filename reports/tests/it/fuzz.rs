//! Damaged run folders give an error or a run, and nothing that takes that run panics.

use std::fs;

use fastrand::Rng;
use physlab_reports::compare::{Options, compare};
use physlab_reports::{Existing, Run, export};
use tempfile::TempDir;

use crate::samples::TABLES;

const PIECES: [&str; 24] = [
    ",",
    ";",
    "\t",
    "\"",
    "\n",
    "\r",
    ".",
    "-",
    "'",
    "0",
    "",
    "NaN",
    "inf",
    "-1",
    "1e308",
    "1e-320",
    "1,234",
    "18446744073709551615",
    "\u{feff}",
    "é",
    "../",
    "null",
    "[",
    "case",
];

fn damage(bytes: &mut Vec<u8>, random: &mut Rng) {
    let start = random.usize(..=bytes.len());
    let cell = bytes[start..]
        .iter()
        .take_while(|byte| !b",\n".contains(byte))
        .count();
    let piece = random.choice(PIECES).unwrap().bytes();
    match random.u8(..8) {
        0 => bytes.truncate(start),
        1 => bytes.insert(start, random.u8(..)),
        2 => drop(bytes.splice(start..start, piece)),
        // A whole cell, so that much of the damage gets past the reader.
        _ => {
            let first = bytes[..start]
                .iter()
                .rposition(|byte| b",\n:".contains(byte));
            bytes.splice(first.map_or(0, |at| at + 1)..start + cell, piece);
        }
    }
}

/// `PHYSLAB_FUZZ_ROUNDS` makes it longer.
#[test]
fn damaged_folders_never_panic() {
    let rounds = std::env::var("PHYSLAB_FUZZ_ROUNDS").map_or(300, |rounds| rounds.parse().unwrap());
    let whole = crate::fixture::run();
    let folder = TempDir::new().unwrap();
    whole.write(folder.path(), Existing::Refuse).unwrap();
    let replay = fs::read_dir(folder.path().join("replays"))
        .unwrap()
        .next()
        .unwrap()
        .unwrap()
        .path();
    let mut paths = vec![
        replay,
        folder.path().join("run.json"),
        folder.path().join("contacts.csv"),
    ];
    paths.extend(TABLES.map(|table| folder.path().join(table)));

    let mut accepted = 0;
    for seed in 0..rounds {
        let mut random = Rng::with_seed(seed);
        let path = random.choice(&paths).unwrap();
        let original = fs::read(path).unwrap();
        let mut bytes = original.clone();
        (0..random.u8(1..3)).for_each(|_| damage(&mut bytes, &mut random));
        fs::write(path, bytes).unwrap();
        if let Ok(run) = Run::read(folder.path()) {
            accepted += 1;
            use_up(&run, &whole);
            // Drawing costs far more than all the rest.
            if accepted % 8 == 0 {
                physlab_reports::draw(&run, Some(&crate::samples::baseline(&whole)));
            }
        }
        fs::write(path, original).unwrap();
    }
    assert!(
        accepted > rounds / 20 && accepted < rounds * 9 / 10,
        "{accepted} of {rounds} were read"
    );
}

fn use_up(run: &Run, whole: &Run) {
    for (base, new) in [(run, whole), (whole, run), (run, run)] {
        if let Ok(comparison) = compare(base, new, &Options::default()) {
            export::markdown(&comparison);
            export::junit(&comparison);
        }
    }
    export::bencher(run);
    export::github_action_benchmark(run);
    drop(Run::merge(vec![run.clone(), whole.clone()]));
}

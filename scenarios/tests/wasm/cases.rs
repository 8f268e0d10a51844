//! Writes the cases of `ci/test-wasm` into a folder: each scene's program, a snapshot from half way
//! through it, and `expected`, which lists those files with the host's digests.

mod digest;

use std::path::PathBuf;
use std::{env, fs};

use physlab_scenarios::engine::Platform;
use physlab_scenarios::{Overrides, builtin, known_answers};

/// A scene is cut short at this many bodies times steps.
const MOST_WORK: u32 = 100_000;
/// One that would then have fewer steps than this is left out.
const FEWEST_STEPS: u32 = 10;

fn main() -> std::io::Result<()> {
    let folder = PathBuf::from(env::args_os().nth(1).expect("a folder to write to"));
    let answers = (known_answers::ALL.iter()).map(|it| (it.feature, it.file()));
    let builtins = builtin::ALL.iter().map(|it| ("builtin", it.file()));
    let mut expected = String::new();
    for (group, file) in answers.chain(builtins) {
        let mut overrides = Overrides::default();
        let mut program = file.resolve(&overrides).unwrap().program;
        let most_steps = MOST_WORK / program.peak_bodies().max(1);
        if most_steps < FEWEST_STEPS {
            continue;
        } else if most_steps < program.steps() {
            overrides.steps = Some(most_steps);
            program = file.resolve(&overrides).unwrap().program;
        }
        let mut snapshot = Vec::new();
        let played = digest::play(&program, Platform::default(), |player| {
            if player.steps_done() == program.steps().div_ceil(2) {
                snapshot = player.engine().save();
            }
        });
        let resumed = digest::resume(&snapshot, Platform::default());
        for (call, bytes, digest) in [
            ("play", program.encode(), played),
            ("resume", snapshot, resumed),
        ] {
            let name = format!("{group}.{}.{call}", file.name());
            fs::write(folder.join(&name), bytes)?;
            expected += &format!("{name} {call} {digest}\n");
        }
    }
    fs::write(folder.join("expected"), expected)
}

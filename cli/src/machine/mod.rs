//! Which build ran on which machine: the contents of `run.json`.

mod memory;
mod program;
#[cfg(windows)]
mod windows;

use std::time::{SystemTime, UNIX_EPOCH};

use physlab_reports::{Estimator, Machine, RunInfo};

pub use self::memory::{bandwidth, caches};
use self::program::answer;

/// What `--version` prints after the name.
pub const VERSION: &str = concat!(env!("CARGO_PKG_VERSION"), " (", env!("PHYSLAB_COMMIT"), ")");

/// Describes a run that this build starts now, on this machine.
pub fn run_info() -> RunInfo {
    let mut info = RunInfo::default();
    info.version = env!("CARGO_PKG_VERSION").to_owned();
    info.commit = env!("PHYSLAB_COMMIT").to_owned();
    info.compiler = env!("PHYSLAB_COMPILER").to_owned();
    info.profile = env!("PHYSLAB_PROFILE").to_owned();
    info.command_line = std::env::args_os()
        .map(|word| word.to_string_lossy().into_owned())
        .collect();
    info.started = (SystemTime::now().duration_since(UNIX_EPOCH)).map_or(0, |age| age.as_secs());
    info.estimate = Estimator::StepByStep;
    info.machine = machine();
    info
}

/// The commit of the repository that this process was started in, or nothing outside one.
pub fn commit_here() -> String {
    answer("git", &["rev-parse", "--short=12", "--verify", "HEAD"]).unwrap_or_default()
}

fn machine() -> Machine {
    let mut machine = Machine::default();
    machine.cpu = cpu_model().unwrap_or_else(|| "unknown".to_owned());
    machine.cores = std::thread::available_parallelism().map_or(1, |cores| cores.get() as u64);
    machine.os = std::env::consts::OS.to_owned();
    machine.arch = std::env::consts::ARCH.to_owned();
    machine.caches = caches();
    machine
}

fn cpu_model() -> Option<String> {
    match std::env::consts::OS {
        "windows" => std::env::var("PROCESSOR_IDENTIFIER").ok(),
        "macos" => answer("sysctl", &["-n", "machdep.cpu.brand_string"]),
        _ => {
            let text = std::fs::read_to_string("/proc/cpuinfo").ok()?;
            let mut fields = text.lines().filter_map(|line| line.split_once(':'));
            // Arm's kernels give a part number in place of a name.
            let (_, model) =
                fields.find(|(key, _)| matches!(key.trim(), "model name" | "CPU part"))?;
            Some(model.trim().to_owned())
        }
    }
}

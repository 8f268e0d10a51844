//! Starts this program again under Callgrind, and listens to it.

use std::io::{BufRead, BufReader, ErrorKind, Write};
use std::process::{Child, Command, Stdio};
use std::thread;
use std::time::Duration;

use physlab_reports::Hash;

use super::dumps::Tally;
use crate::base::error::CaseError;
use crate::base::interrupt;
use crate::runner::worker::whereabouts::{self, Watch};

/// Starts the line on which the counted process gives its final hash, or why it has none, as JSON.
pub const OUTCOME: &str = "physlab-counted ";

const INTERRUPT_POLL: Duration = Duration::from_millis(20);
const LINE_BYTES: u64 = 64;
/// Stand for the first and the last cache where the system does not give their sizes.
const ASSUMED_CACHES: [u64; 2] = [32 << 10, 8 << 20];
/// Callgrind adds the unused bytes of the code that leaves its cache to those of data, so none may leave.
const CODE_CACHE: u64 = 16 << 20;

const OPTIONS: &[&str] = &[
    // No `.valgrindrc` may change what is counted.
    "--command-line-only=yes",
    "--tool=callgrind",
    "--quiet",
    "--vgdb=no",
    "--instr-atstart=no",
    "--cache-sim=yes",
    "--cacheuse=yes",
    // Only functions and totals are read. This must follow `--cacheuse`, which turns it on.
    "--dump-instr=no",
    "--dump-line=no",
    "--compress-strings=no",
    "--separate-recs=1",
    // Through a pipe, since the dumps of a long case would fill a disk.
    "--combine-dumps=yes",
    "--callgrind-out-file=/dev/stderr",
];

/// Has `count-worker` play `job`, and gives its counts and its final hash. Only a library has a
/// `patience`: for how long it may be silent.
pub(super) fn count(job: String, patience: Option<Duration>) -> Result<(Tally, Hash), CaseError> {
    let mut process = Process::start(patience.is_some())?;
    let mut input = process.child.stdin.take().expect("it is piped");
    let output = process.child.stderr.take().expect("it is piped");
    // If the process is gone, what it printed says why.
    thread::spawn(move || input.write_all(job.as_bytes()));
    let listener = thread::spawn(|| Transcript::read(BufReader::new(output)));
    while !listener.is_finished() {
        thread::sleep(INTERRUPT_POLL);
        interrupt::check()?;
        if let Some((watch, patience)) = process.watch.as_mut().zip(patience)
            && watch.silence() > patience
        {
            return Err(CaseError::Hung(format!(
                "under valgrind: {}",
                watch.hung(patience)
            )));
        }
    }
    let heard = listener.join().expect("reading does not panic");
    let cause = match heard.outcome {
        Some(Ok(hash)) => return Ok((heard.tally, hash)),
        Some(Err(why)) => why,
        None => process.why_it_ended(&heard.complaints),
    };
    let cause = cause.trim_end();
    Err(CaseError::Broken(format!("under valgrind: {cause}")))
}

/// What the process and Valgrind wrote to the standard error.
#[derive(Default)]
struct Transcript {
    tally: Tally,
    outcome: Option<Result<Hash, String>>,
    /// Valgrind's first few messages.
    complaints: Vec<String>,
}

impl Transcript {
    fn read(output: impl BufRead) -> Self {
        let mut heard = Self::default();
        for line in output.split(b'\n').map_while(Result::ok) {
            let line = String::from_utf8_lossy(&line);
            let is_valgrinds = ["==", "valgrind:", "vex"]
                .iter()
                .any(|it| line.starts_with(it));
            if let Some(json) = line.strip_prefix(OUTCOME) {
                heard.outcome = serde_json::from_str(json).ok();
            } else if is_valgrinds && heard.complaints.len() < 3 {
                heard.complaints.push(line.into_owned());
            } else {
                heard.tally.read(&line);
            }
        }
        heard
    }
}

/// Ends when it is dropped.
struct Process {
    child: Child,
    watch: Option<Watch>,
}

impl Process {
    fn why_it_ended(&mut self, complaints: &[String]) -> String {
        let status = match self.child.wait() {
            Ok(status) => status,
            Err(error) => return format!("it stopped ({error})"),
        };
        let how = match self.watch.as_ref().filter(|watch| watch.has_library()) {
            Some(watch) => watch.ended(status),
            None => format!("it stopped ({status})"),
        };
        // The host has just played the same steps, so the instruction is one that only Valgrind lacks.
        #[cfg(unix)]
        if std::os::unix::process::ExitStatusExt::signal(&status) == Some(libc::SIGILL) {
            return format!(
                "{how}; valgrind cannot run some instructions, such as those of AVX-512, \
                 so build without `-march=native` or `-C target-cpu=native`"
            );
        }
        format!("{how} {}", complaints.join(" "))
    }

    fn start(has_library: bool) -> Result<Self, CaseError> {
        let exe = std::env::current_exe().map_err(|cause| {
            CaseError::Broken(format!("cannot find this program's own file: {cause}"))
        })?;
        let caches = crate::machine::caches();
        let [first, last] = match &caches[..] {
            [first, .., last] => [first.bytes, last.bytes],
            _ => ASSUMED_CACHES,
        };
        let shapes = [("I1", CODE_CACHE), ("D1", first), ("LL", last)];
        let mut command = Command::new("valgrind");
        command
            .args(OPTIONS)
            .args(shapes.map(|(name, bytes)| format!("--{name}={}", cache_shape(bytes))))
            .arg(exe)
            .arg("count-worker")
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::piped())
            .env_remove(whereabouts::VARIABLE);
        let watch = has_library.then(|| Watch::over(&mut command)).transpose();
        let watch = watch
            .map_err(|cause| CaseError::Broken(format!("cannot make a temporary file: {cause}")))?;
        command
            .spawn()
            .map(|child| Self { child, watch })
            .map_err(|cause| {
                CaseError::Broken(match cause.kind() {
                    ErrorKind::NotFound => "valgrind is not installed, or not on the PATH \
                    (on Debian and Ubuntu: `apt-get install valgrind`)"
                        .to_owned(),
                    _ => format!("cannot start valgrind: {cause}"),
                })
            })
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        if let Some(watch) = &self.watch {
            watch.kill(&mut self.child);
        }
        // These fail only if the process has ended already.
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// `SIZE,WAYS,LINE` of the largest cache within `bytes` that Callgrind takes: it needs a power of
/// two of sets, and a size under 2 GiB.
fn cache_shape(bytes: u64) -> String {
    let lines = bytes.clamp(4 << 10, 1 << 30) / LINE_BYTES;
    let sets = 1 << (lines / 8).ilog2();
    let ways = lines / sets;
    format!("{},{ways},{LINE_BYTES}", sets * ways * LINE_BYTES)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cache_of_any_size_gets_a_power_of_two_of_sets() {
        assert_eq!(cache_shape(32 << 10), "32768,8,64");
        assert_eq!(cache_shape(48 << 10), "49152,12,64");
        assert_eq!(cache_shape(33 << 20), "33554432,8,64");
    }
}

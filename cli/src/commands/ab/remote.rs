//! One of the two builds, as `ab` sees it from its end of the [protocol](super::protocol).

use std::io::{BufRead, BufReader, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use super::protocol::{self, Reply, Request, VERSION};
use crate::base::error::{CaseError, Error};
use crate::base::interrupt;

/// A program that has not greeted by then is no physlab.
const GREETING_TIME: Duration = Duration::from_secs(20);
/// How long a worker has to tidy up after its input ends.
const PARTING_TIME: Duration = Duration::from_secs(3);
const INTERRUPT_POLL: Duration = Duration::from_millis(50);

pub struct Build {
    exe: PathBuf,
    /// Where its workers save what they observe.
    pub scratch: PathBuf,
}

impl Build {
    pub fn new(exe: &Path, scratch: &Path) -> Self {
        // A bare name means a file here before it means one on the `PATH`.
        let exe = if exe.is_file() {
            Path::new(".").join(exe)
        } else {
            exe.to_owned()
        };
        Self {
            exe,
            scratch: scratch.to_owned(),
        }
    }

    /// Makes sure that `exe` is a physlab that speaks this protocol.
    pub fn check(exe: &Path) -> Result<(), Error> {
        // A worker that is only greeted writes nothing.
        match Self::new(exe, Path::new(".")).start() {
            Ok(_) => Ok(()),
            Err(CaseError::Interrupted) => Err(Error::Interrupted),
            Err(error) => Err(Error::Usage(error.to_string())),
        }
    }

    pub fn clear_scratch(&self) -> Result<(), Error> {
        match std::fs::remove_dir_all(&self.scratch) {
            Err(cause) if cause.kind() != ErrorKind::NotFound => Err(Error::Machine(format!(
                "cannot remove {}: {cause}",
                self.scratch.display()
            ))),
            _ => Ok(()),
        }
    }

    pub fn start(&self) -> Result<Worker, CaseError> {
        let exe = self.exe.display();
        let mut command = Command::new(&self.exe);
        command
            .arg("ab-worker")
            .arg(&self.scratch)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped());
        let mut child = command.spawn().map_err(|cause| {
            let hint = if self.exe.is_dir() {
                "; `physlab compare` takes folders"
            } else {
                ""
            };
            CaseError::Broken(format!("cannot start {exe}: {cause}{hint}"))
        })?;
        let output = BufReader::new(child.stdout.take().expect("it is piped"));
        let (sender, replies) = mpsc::channel();
        // A thread reads, so that waiting can end at Ctrl-C or after a time.
        thread::spawn(move || {
            let lines = output.split(b'\n').map_while(Result::ok);
            let mut replies =
                lines.filter_map(|line| protocol::decode(&String::from_utf8_lossy(&line)));
            replies.try_for_each(|reply| sender.send(reply))
        });
        let mut worker = Worker { child, replies };
        match worker.reply(Some(Instant::now() + GREETING_TIME)) {
            Ok(Reply::Hello { versions }) if versions.contains(&VERSION) => Ok(worker),
            Ok(Reply::Hello { versions }) => Err(CaseError::Broken(format!(
                "{exe} speaks versions {versions:?} of the protocol of `ab`, and this physlab version {VERSION}: \
                 run `ab` from the newer build"
            ))),
            Err(CaseError::Interrupted) => Err(CaseError::Interrupted),
            _ => Err(CaseError::Broken(format!(
                "{exe} does not answer as a physlab does"
            ))),
        }
    }
}

/// A running process of a build, which ends when this is dropped.
pub struct Worker {
    child: Child,
    replies: Receiver<Result<Reply, serde_json::Error>>,
}

impl Worker {
    /// Makes a request, and gives the costs in its reply, if there are any.
    pub fn ask(&mut self, request: &Request) -> Result<Vec<f64>, CaseError> {
        if let Some(input) = &mut self.child.stdin {
            // If the worker is gone, waiting for its reply finds out why.
            let _ = input.write_all(protocol::encode(request).as_bytes());
        }
        let wanted = match request {
            Request::Advance { steps } => *steps as usize,
            _ => 0,
        };
        match self.reply(None)? {
            Reply::Done if wanted == 0 => Ok(Vec::new()),
            Reply::Costs { ns } if wanted > 0 && ns.len() == wanted => Ok(ns),
            Reply::Skipped { why } => Err(CaseError::Skipped(why)),
            Reply::Diverged { why } => Err(CaseError::Diverged(why)),
            Reply::Broken { why } => Err(CaseError::Broken(why)),
            _ => Err(CaseError::Broken(
                "the build answered out of turn".to_owned(),
            )),
        }
    }

    fn reply(&mut self, deadline: Option<Instant>) -> Result<Reply, CaseError> {
        loop {
            let received = self.replies.recv_timeout(INTERRUPT_POLL);
            interrupt::check()?;
            let cause = match received {
                Ok(Ok(reply)) => return Ok(reply),
                Ok(Err(error)) => format!("the build's answer is not understood: {error}"),
                Err(RecvTimeoutError::Disconnected) => {
                    format!("the build stopped ({})", self.end())
                }
                Err(RecvTimeoutError::Timeout)
                    if deadline.is_none_or(|end| Instant::now() < end) =>
                {
                    continue;
                }
                Err(RecvTimeoutError::Timeout) => "the build does not answer".to_owned(),
            };
            return Err(CaseError::Broken(cause));
        }
    }

    /// Ends the process, by force if it does not go, and says how it ended.
    fn end(&mut self) -> String {
        self.child.stdin = None;
        let deadline = Instant::now() + PARTING_TIME;
        while matches!(self.child.try_wait(), Ok(None)) && Instant::now() < deadline {
            thread::sleep(Duration::from_micros(200));
        }
        // This fails only if the process has ended already.
        let _ = self.child.kill();
        self.child
            .wait()
            .map_or_else(|error| error.to_string(), |status| status.to_string())
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        self.end();
    }
}

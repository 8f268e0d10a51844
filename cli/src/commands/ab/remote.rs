//! One of the two builds, as `ab` sees it from its end of the [protocol](super::protocol).

use std::io::{self, BufRead, BufReader, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::{Duration, Instant};

use super::libraries::Libraries;
use super::protocol::{self, Reply, Request, VERSION};
use crate::base::error::{CaseError, Error};
use crate::base::interrupt;

/// A program that has not greeted by then is no physlab.
const GREETING_TIME: Duration = Duration::from_secs(20);
const DEFAULT_PATIENCE: Duration = Duration::from_secs(60);
/// How long a worker has to tidy up after its input ends.
const PARTING_TIME: Duration = Duration::from_secs(3);
const INTERRUPT_POLL: Duration = Duration::from_millis(50);

#[derive(Clone)]
pub struct Build {
    exe: PathBuf,
    pub libraries: Libraries,
    /// How long its workers may be silent.
    pub patience: Duration,
    /// Where its workers save what they observe.
    pub scratch: PathBuf,
}

impl Build {
    pub fn new(exe: &Path, scratch: &Path, timeout: Option<Duration>) -> Self {
        // A bare name means a file here before it means one on the `PATH`.
        let exe = if exe.is_file() {
            Path::new(".").join(exe)
        } else {
            exe.to_owned()
        };
        Self {
            exe,
            libraries: Libraries::default(),
            patience: timeout.unwrap_or(DEFAULT_PATIENCE),
            scratch: scratch.to_owned(),
        }
    }

    /// Makes sure that `exe` is a physlab that speaks this protocol.
    pub fn check(exe: &Path, timeout: Option<Duration>) -> Result<(), Error> {
        // A worker that is only greeted writes nothing.
        match Self::new(exe, Path::new("."), timeout).start() {
            Ok(_) => Ok(()),
            Err(CaseError::Interrupted) => Err(Error::Interrupted),
            Err(error) => Err(Error::Usage(error.to_string())),
        }
    }

    /// The same build, whose workers may be silent for at least this long.
    pub fn waiting(&self, patience: Duration) -> Self {
        Self {
            patience: self.patience.max(patience),
            ..self.clone()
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
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        let child = command.spawn().map_err(|cause| {
            let hint = if self.exe.is_dir() {
                "; `physlab compare` takes folders"
            } else {
                ""
            };
            CaseError::Broken(format!("cannot start {exe}: {cause}{hint}"))
        })?;
        let mut worker = Worker::attend(child, self.patience, self.libraries.clone());
        match worker.reply(self.patience.min(GREETING_TIME)) {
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
    libraries: Libraries,
    /// How long it may be silent.
    pub patience: Duration,
    requests: Option<Sender<String>>,
    /// `None` is a pulse.
    replies: Receiver<Option<Result<Reply, serde_json::Error>>>,
    /// Closes once all its complaints have been passed on.
    complaining: Receiver<()>,
}

impl Worker {
    /// Gives each pipe a thread, so that waiting on any of them can end at Ctrl-C or after a time.
    fn attend(mut child: Child, patience: Duration, libraries: Libraries) -> Self {
        let mut input = child.stdin.take().expect("it is piped");
        let (requests, lines) = mpsc::channel::<String>();
        thread::spawn(move || {
            lines
                .iter()
                .try_for_each(|line| input.write_all(line.as_bytes()))
        });

        let output = BufReader::new(child.stdout.take().expect("it is piped"));
        let (sender, replies) = mpsc::channel();
        thread::spawn(move || {
            let lines = output.split(b'\n').map_while(Result::ok);
            let mut replies = lines.filter_map(|line| {
                let line = String::from_utf8_lossy(&line);
                let reply = protocol::decode(&line);
                (reply.is_some() || line.contains(protocol::PULSE.trim_end())).then_some(reply)
            });
            replies.try_for_each(|reply| sender.send(reply))
        });

        // Not inherited: a hung script's own children would keep the reader of ours waiting.
        let mut errors = child.stderr.take().expect("it is piped");
        let (busy, complaining) = mpsc::channel();
        thread::spawn(move || {
            let mut chunk = [0; 4096];
            while let Ok(length @ 1..) = errors.read(&mut chunk) {
                let _ = io::stderr().write_all(&chunk[..length]);
            }
            drop(busy);
        });
        Self {
            child,
            libraries,
            patience,
            requests: Some(requests),
            replies,
            complaining,
        }
    }

    /// Makes a request, and gives the costs in its reply, if there are any.
    pub fn ask(&mut self, request: &Request) -> Result<Vec<f64>, CaseError> {
        if let Some(requests) = &self.requests {
            // If the worker is gone, waiting for its reply finds out why.
            let _ = requests.send(protocol::encode(&self.libraries.locate(request)));
        }
        let wanted = match request {
            Request::Advance { steps } => *steps as usize,
            _ => 0,
        };
        match self.reply(self.patience)? {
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

    fn reply(&mut self, patience: Duration) -> Result<Reply, CaseError> {
        let mut heard = Instant::now();
        let cause = loop {
            let received = self.replies.recv_timeout(INTERRUPT_POLL);
            interrupt::check()?;
            match received {
                Ok(Some(Ok(reply))) => return Ok(reply),
                Ok(Some(Err(error))) => {
                    break format!("the build's answer is not understood: {error}");
                }
                Ok(None) => heard = Instant::now(),
                Err(RecvTimeoutError::Disconnected) => {
                    break format!("the build stopped ({})", self.end());
                }
                Err(RecvTimeoutError::Timeout) if heard.elapsed() < patience => {}
                Err(RecvTimeoutError::Timeout) => {
                    // It would not notice the end of its input either.
                    let _ = self.child.kill();
                    break format!(
                        "the build was silent for {:.1} s; if it is only slow, give a larger --timeout",
                        patience.as_secs_f64()
                    );
                }
            }
        };
        Err(CaseError::Broken(cause))
    }

    /// Ends the process, by force if it does not go, and says how it ended.
    fn end(&mut self) -> String {
        self.requests = None;
        let deadline = Instant::now() + PARTING_TIME;
        while matches!(self.child.try_wait(), Ok(None)) && Instant::now() < deadline {
            thread::sleep(Duration::from_micros(200));
        }
        // This fails only if the process has ended already.
        let _ = self.child.kill();
        let _ = self.complaining.recv_timeout(INTERRUPT_POLL);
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

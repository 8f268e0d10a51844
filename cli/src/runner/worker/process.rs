//! A build and its running workers, as the lab sees them from its end of the [protocol](super::protocol).

use std::io::{self, BufRead, BufReader, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::{Duration, Instant};

use super::protocol::{self, Reply, Request, VERSION};
use super::whereabouts::{self, Watch};
use crate::base::error::{CaseError, Error};
use crate::base::interrupt;

/// A program that has not greeted by then is no physlab.
const GREETING_TIME: Duration = Duration::from_secs(20);
pub const DEFAULT_PATIENCE: Duration = Duration::from_secs(60);
/// How long a worker has to tidy up after its input ends.
const PARTING_TIME: Duration = Duration::from_secs(3);
const INTERRUPT_POLL: Duration = Duration::from_millis(50);

#[derive(Clone)]
pub struct Build {
    exe: PathBuf,
    /// The name of each engine that is a library, and this build's path for it.
    pub libraries: Vec<(String, String)>,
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
            libraries: Vec::new(),
            patience: timeout.unwrap_or(DEFAULT_PATIENCE),
            scratch: scratch.to_owned(),
        }
    }

    /// This program's own file.
    pub fn own_exe() -> Result<PathBuf, Error> {
        std::env::current_exe().map_err(|cause| {
            Error::Machine(format!("cannot find this program's own file: {cause}"))
        })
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
            .stderr(Stdio::piped())
            .env_remove(whereabouts::VARIABLE);
        let watch = (!self.libraries.is_empty()).then(|| Watch::over(&mut command));
        let watch = watch
            .transpose()
            .map_err(|cause| CaseError::Broken(format!("cannot make a temporary file: {cause}")))?;
        // A library's host leaves nothing running, and C buffers no lines for a terminal.
        if watch.is_some() {
            command.stderr(Stdio::inherit());
        }
        let child = command.spawn().map_err(|cause| {
            let hint = if self.exe.is_dir() {
                "; `physlab compare` takes folders"
            } else {
                ""
            };
            CaseError::Broken(format!("cannot start {exe}: {cause}{hint}"))
        })?;
        let mut worker = Worker::attend(child, self, watch);
        // A short `--timeout` is meant for the library, which is not yet loaded.
        let greeting_time = match worker.watch {
            Some(_) => GREETING_TIME,
            None => self.patience.min(GREETING_TIME),
        };
        match worker.reply(greeting_time) {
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
    libraries: Vec<(String, String)>,
    /// Only if it may host a library.
    watch: Option<Watch>,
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
    fn attend(mut child: Child, build: &Build, watch: Option<Watch>) -> Self {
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
        let mut errors = child.stderr.take();
        let (busy, complaining) = mpsc::channel();
        thread::spawn(move || {
            let mut chunk = [0; 4096];
            while let Some(Ok(length @ 1..)) = errors.as_mut().map(|it| it.read(&mut chunk)) {
                let _ = io::stderr().write_all(&chunk[..length]);
            }
            drop(busy);
        });
        Self {
            child,
            libraries: build.libraries.clone(),
            watch,
            patience: build.patience,
            requests: Some(requests),
            replies,
            complaining,
        }
    }

    /// Makes a request, and gives the costs in its reply, if there are any.
    pub fn ask(&mut self, request: &Request) -> Result<Vec<f64>, CaseError> {
        let wanted = match request {
            Request::Advance { steps } => *steps as usize,
            _ => 0,
        };
        match self.exchange(request)? {
            Reply::Done if wanted == 0 => Ok(Vec::new()),
            Reply::Costs { ns } if wanted > 0 && ns.len() == wanted => Ok(ns),
            _ => Err(Self::out_of_turn()),
        }
    }

    pub fn out_of_turn() -> CaseError {
        CaseError::Broken("the build answered out of turn".to_owned())
    }

    /// Makes a request, and gives its reply unless that tells of a failure.
    pub fn exchange(&mut self, request: &Request) -> Result<Reply, CaseError> {
        let mut request = request.clone();
        if let Request::Load { job, .. } = &mut request {
            for (name, path) in &self.libraries {
                job.locate(name, path);
            }
        }
        if let Some(requests) = &self.requests {
            // If the worker is gone, waiting for its reply finds out why.
            let _ = requests.send(protocol::encode(&request));
        }
        match self.reply(self.patience)? {
            Reply::Skipped { why } => Err(CaseError::Skipped(why)),
            Reply::Diverged { why } => Err(CaseError::Diverged(why)),
            Reply::Broken { why } => Err(CaseError::Broken(why)),
            reply => Ok(reply),
        }
    }

    fn reply(&mut self, patience: Duration) -> Result<Reply, CaseError> {
        let mut heard = Instant::now();
        let cause = loop {
            // A process that a library has started may keep the pipe open.
            let is_gone = self.watch.is_some() && !matches!(self.child.try_wait(), Ok(None));
            let received = self.replies.recv_timeout(INTERRUPT_POLL);
            interrupt::check().inspect_err(|_| self.kill_library())?;
            match received {
                Ok(Some(Ok(reply))) => return Ok(reply),
                Ok(Some(Err(error))) => {
                    break format!("the build's answer is not understood: {error}");
                }
                Ok(None) => heard = Instant::now(),
                Err(RecvTimeoutError::Timeout) if !is_gone => {
                    if let Some(cause) = self.hang(heard.elapsed(), patience) {
                        // It would not notice the end of its input either.
                        let _ = self.child.kill();
                        return Err(CaseError::Hung(cause));
                    }
                }
                Err(_) => break self.why_it_ended(),
            }
        };
        Err(CaseError::Broken(cause))
    }

    /// What to say if the worker, which has been `silent` for so long, counts as hung.
    fn hang(&mut self, silent: Duration, patience: Duration) -> Option<String> {
        if let Some(watch) = &mut self.watch {
            let patience = match watch.is_between_calls() {
                true => patience.max(DEFAULT_PATIENCE),
                false => patience,
            };
            if silent.min(watch.silence()) < patience {
                return None;
            } else if watch.has_library() {
                return Some(watch.hung(patience));
            }
        }
        (silent >= patience).then(|| {
            format!(
                "the build was silent for {:.1} s; if it is only slow, give a larger --timeout",
                patience.as_secs_f64()
            )
        })
    }

    fn why_it_ended(&mut self) -> String {
        match (self.end(), &self.watch) {
            (Ok(status), Some(watch)) if watch.has_library() => watch.ended(status),
            (Ok(status), _) => format!("the build stopped ({status})"),
            (Err(error), _) => format!("the build stopped ({error})"),
        }
    }

    /// A library's host has nothing to save, and Ctrl-C does not reach it.
    fn kill_library(&mut self) {
        if let Some(watch) = &self.watch {
            watch.kill(&mut self.child);
        }
    }

    /// Ends the process, by force if it does not go.
    fn end(&mut self) -> io::Result<ExitStatus> {
        if self.requests.take().is_some() {
            let deadline = Instant::now() + PARTING_TIME;
            while matches!(self.child.try_wait(), Ok(None)) && Instant::now() < deadline {
                thread::sleep(Duration::from_micros(200));
            }
            self.kill_library();
            // This fails only if the process has ended already.
            let _ = self.child.kill();
            let _ = self.complaining.recv_timeout(INTERRUPT_POLL);
        }
        self.child.wait()
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        let _ = self.end();
    }
}

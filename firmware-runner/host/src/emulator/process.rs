//! The QEMU process, with its GDB stub on its standard input and output: no port, and no file.

use std::io::{self, BufRead, BufReader, Read, Seek, Write};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::Duration;
use std::{fs::File, thread};

use super::error::EmulatorError;

/// A running emulator. Dropping it ends the process.
#[derive(Debug)]
pub(super) struct Qemu {
    child: Child,
    packets: Receiver<String>,
    /// A nameless file rather than a pipe, which would block QEMU once full.
    stderr: File,
}

impl Qemu {
    /// Starts the machine that `command` names, stopped at reset.
    pub(super) fn start(mut command: Command) -> io::Result<Self> {
        let stderr = tempfile::tempfile()?;
        command
            .args(["-S", "-gdb", "stdio", "-nic", "none"])
            .args(["-display", "none", "-monitor", "none", "-serial", "none"])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(stderr.try_clone()?);
        #[cfg(target_os = "linux")]
        die_with_this_thread(&mut command);

        // The reader starts the process, because it is the one thread sure to outlive it.
        let (started, start) = mpsc::channel();
        let (sender, packets) = mpsc::channel();
        thread::Builder::new().name("qemu".into()).spawn(move || {
            let mut child = command.spawn();
            let output = child.as_mut().ok().and_then(|child| child.stdout.take());
            if let (Ok(()), Some(output)) = (started.send(child), output) {
                // Whatever ends the reading, the other side sees the channel close.
                let _ = forward_packets(output, &sender);
            }
        })?;
        let child = start.recv().map_err(io::Error::other)??;
        Ok(Self {
            child,
            packets,
            stderr,
        })
    }

    pub(super) fn send(&mut self, bytes: &[u8]) -> Result<(), EmulatorError> {
        match self
            .child
            .stdin
            .as_mut()
            .map(|input| input.write_all(bytes))
        {
            Some(Ok(())) => Ok(()),
            _ => Err(self.exit_error()),
        }
    }

    /// The next packet's payload, if one comes within `timeout`.
    pub(super) fn receive(&mut self, timeout: Duration) -> Result<Option<String>, EmulatorError> {
        match self.packets.recv_timeout(timeout) {
            Ok(packet) => Ok(Some(packet)),
            Err(RecvTimeoutError::Timeout) => Ok(None),
            Err(RecvTimeoutError::Disconnected) => Err(self.exit_error()),
        }
    }

    fn exit_error(&mut self) -> EmulatorError {
        let status = self
            .kill()
            .map_or_else(|error| error.to_string(), |status| status.to_string());
        let mut text = String::new();
        // Without its output, the exit status still tells something.
        let _ = self
            .stderr
            .rewind()
            .and_then(|()| self.stderr.read_to_string(&mut text));
        if text.contains("Lockup") {
            return EmulatorError::LockedUp;
        }
        match text.lines().find(|line| !line.contains("warning:")) {
            Some(complaint) => EmulatorError::Exited(format!("{status}: {complaint}")),
            None => EmulatorError::Exited(status),
        }
    }

    fn kill(&mut self) -> io::Result<std::process::ExitStatus> {
        self.child.kill()?;
        self.child.wait()
    }
}

impl Drop for Qemu {
    fn drop(&mut self) {
        let _ = self.kill();
    }
}

/// Passes on what stands between `$` and `#`. A pipe loses nothing, so acknowledgements and
/// checksums are ignored.
fn forward_packets(output: ChildStdout, packets: &Sender<String>) -> io::Result<()> {
    let mut output = BufReader::new(output);
    loop {
        let mut payload = Vec::new();
        output.skip_until(b'$')?;
        output.read_until(b'#', &mut payload)?;
        output.read_exact(&mut [0; 2])?;
        payload.pop();
        packets
            .send(String::from_utf8_lossy(&payload).into_owned())
            .map_err(io::Error::other)?;
    }
}

/// No destructor runs when this process is killed, so the kernel is asked to end the emulator.
#[cfg(target_os = "linux")]
#[expect(unsafe_code)]
fn die_with_this_thread(command: &mut Command) {
    use rustix::process::{Signal, set_parent_process_death_signal};
    use std::os::unix::process::CommandExt;

    // SAFETY: between fork and exec the closure makes one system call, and takes no lock or memory.
    unsafe {
        command.pre_exec(|| Ok(set_parent_process_death_signal(Some(Signal::KILL))?));
    }
}

//! As much of GDB's remote protocol as the virtual probe needs.

use std::time::{Duration, Instant};

use super::error::{EmulatorError, Result};
use super::process::Qemu;
use crate::connection::Connection;

/// A poll of the status waits this long for a halt, which answers it as soon as there is one.
pub(super) const STATUS_WAIT: Duration = Duration::from_millis(20);
/// However short the user's timeout is, a busy machine may need this long to answer.
const MIN_REPLY_TIMEOUT: Duration = Duration::from_secs(3);
/// Bytes of memory a packet: QEMU takes 4,096 characters, and a byte takes two.
const CHUNK: usize = 1024;
const INTERRUPT: u8 = 3;

/// A connection to QEMU's stub. Every request first stops the machine, as the protocol demands.
#[derive(Debug)]
pub(super) struct Gdb {
    qemu: Qemu,
    running: bool,
    at_watchpoint: bool,
    timeout: Duration,
    is_cancelled: fn() -> bool,
    /// Once a reply is overdue nothing more is asked, or each request would wait as long again.
    is_frozen: bool,
}

impl Gdb {
    pub(super) fn connect(qemu: Qemu, connection: &Connection) -> Result<Self> {
        let mut gdb = Self {
            qemu,
            running: false,
            at_watchpoint: false,
            timeout: connection.timeout.max(MIN_REPLY_TIMEOUT),
            is_cancelled: connection.is_cancelled,
            is_frozen: false,
        };
        // QEMU refuses access to single registers until their description has been asked for.
        gdb.request("qXfer:features:read:target.xml:0,800")?;
        Ok(gdb)
    }

    pub(super) fn stop(&mut self) -> Result<()> {
        if self.is_frozen {
            return Err(EmulatorError::Timeout);
        }
        if std::mem::take(&mut self.running) {
            self.qemu.send(&[INTERRUPT])?;
            self.at_watchpoint = self.reply()?.contains("watch");
        }
        Ok(())
    }

    pub(super) fn resume(&mut self) -> Result<()> {
        self.send("c")?;
        self.running = true;
        Ok(())
    }

    /// Whether the machine is stopped, or stops by itself within `timeout`.
    pub(super) fn stops_within(&mut self, timeout: Duration) -> Result<bool> {
        if self.running
            && let Some(reason) = self.qemu.receive(timeout)?
        {
            (self.running, self.at_watchpoint) = (false, reason.contains("watch"));
        }
        Ok(!self.running)
    }

    pub(super) fn step(&mut self) -> Result<()> {
        self.request("s").map(drop)
    }

    pub(super) fn reset(&mut self) -> Result<()> {
        self.command(&format!("qRcmd,{}", hex::encode(b"system_reset")))
    }

    pub(super) fn set_breakpoint(&mut self, address: u32, wanted: bool) -> Result<()> {
        self.command(&format!(
            "{}1,{address:x},2",
            if wanted { 'Z' } else { 'z' }
        ))
    }

    pub(super) fn watch_reads(&mut self, address: u32) -> Result<()> {
        self.command(&format!("Z3,{address:x},4"))
    }

    /// Whether the machine stopped at a watchpoint, which is told once.
    pub(super) fn take_watchpoint_hit(&mut self) -> bool {
        std::mem::take(&mut self.at_watchpoint)
    }

    pub(super) fn read_word(&mut self, address: u32) -> Result<u32> {
        self.fetch_word(&format!("m{address:x},4"))
    }

    pub(super) fn register(&mut self, number: u32) -> Result<u32> {
        self.fetch_word(&format!("p{number:x}"))
    }

    fn fetch_word(&mut self, request: &str) -> Result<u32> {
        let bytes = self.fetch(request, 4)?;
        Ok(u32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]))
    }

    pub(super) fn set_register(&mut self, number: u32, value: u32) -> Result<()> {
        self.command(&format!("P{number:x}={}", hex::encode(value.to_le_bytes())))
    }

    pub(super) fn read(&mut self, address: u32, length: usize) -> Result<Vec<u8>> {
        let mut bytes = Vec::with_capacity(length);
        while bytes.len() < length {
            let (start, count) = (
                address as usize + bytes.len(),
                CHUNK.min(length - bytes.len()),
            );
            bytes.extend(self.fetch(&format!("m{start:x},{count:x}"), count)?);
        }
        Ok(bytes)
    }

    pub(super) fn write(&mut self, address: u32, bytes: &[u8]) -> Result<()> {
        for (start, chunk) in (address as usize..).step_by(CHUNK).zip(bytes.chunks(CHUNK)) {
            self.command(&format!(
                "M{start:x},{:x}:{}",
                chunk.len(),
                hex::encode(chunk)
            ))?;
        }
        Ok(())
    }

    fn fetch(&mut self, request: &str, length: usize) -> Result<Vec<u8>> {
        let reply = self.request(request)?;
        hex::decode(&reply)
            .ok()
            .filter(|bytes| bytes.len() == length)
            .ok_or_else(|| refused(request, reply))
    }

    fn command(&mut self, request: &str) -> Result<()> {
        match self.request(request)? {
            reply if reply == "OK" => Ok(()),
            reply => Err(refused(request, reply)),
        }
    }

    fn request(&mut self, request: &str) -> Result<String> {
        self.send(request)?;
        self.reply()
    }

    /// A new packet also acknowledges the last reply. A separate `+` could arrive after the
    /// machine has resumed, and any byte stops a running machine.
    fn send(&mut self, request: &str) -> Result<()> {
        self.stop()?;
        let checksum = request.bytes().fold(0, u8::wrapping_add);
        self.qemu
            .send(format!("${request}#{checksum:02x}").as_bytes())
    }

    fn reply(&mut self) -> Result<String> {
        let start = Instant::now();
        loop {
            let is_late = start.elapsed() > self.timeout;
            if let Some(packet) = self.qemu.receive(STATUS_WAIT)? {
                return Ok(packet);
            }
            if is_late || (self.is_cancelled)() {
                self.is_frozen = true;
                return Err(EmulatorError::Timeout);
            }
        }
    }
}

fn refused(request: &str, reply: String) -> EmulatorError {
    let without_data = request.split(':').next().unwrap_or(request);
    EmulatorError::Refused {
        request: without_data.to_owned(),
        reply,
    }
}

//! The mailbox, reached through probe-rs.

use std::mem::offset_of;
use std::thread;
use std::time::{Duration, Instant};

use physlab_firmware::protocol::{Mailbox, PIECE_BYTES, STACK_PAINT};
use probe_rs::{Core, CoreStatus, MemoryInterface};

use crate::arch::Architecture;
use crate::connection::Connection;
use crate::error::DeviceError;
use crate::image::Image;
use crate::stream::Port;

/// How long a core may take to obey an order to halt or reset.
pub(crate) const HALT_TIMEOUT: Duration = Duration::from_secs(5);
const POLL_INTERVAL: Duration = Duration::from_millis(1);
/// An image paints its stack at once. If it has not after this long, it has not started.
const START_TIMEOUT: Duration = Duration::from_secs(2);

pub(crate) struct Link<'a> {
    core: Core<'a>,
    image: &'a Image,
    connection: &'a Connection,
    /// Whether the image is known to have started.
    started: bool,
}

impl<'a> Link<'a> {
    /// `core` is halted at reset.
    pub fn new(
        mut core: Core<'a>,
        image: &'a Image,
        connection: &'a Connection,
    ) -> Result<Self, DeviceError> {
        // The last run's paint must not pass for a sign of life.
        core.write_word_32(image.stack.start.into(), !STACK_PAINT)?;
        Ok(Self {
            core,
            image,
            connection,
            started: false,
        })
    }

    fn address(&self, offset: usize) -> u64 {
        u64::from(self.image.mailbox) + offset as u64
    }

    /// probe-rs's own wait would take a lock-up for a hang, and could not be interrupted.
    fn wait_for_halt(&mut self) -> Result<(), DeviceError> {
        let (start, timeout) = (Instant::now(), self.connection.timeout);
        loop {
            if (self.connection.is_cancelled)() {
                return Err(DeviceError::Cancelled);
            }
            let waited = start.elapsed();
            match self.core.status()? {
                CoreStatus::Halted(_) => break,
                CoreStatus::LockedUp if !self.started && !self.is_painted()? => {
                    return Err(DeviceError::NotStarted { pc: None });
                }
                CoreStatus::LockedUp => return self.stack_overflow_or(DeviceError::LockedUp),
                _ if !self.started && waited > START_TIMEOUT.min(timeout) => self.check_start()?,
                _ if waited > timeout => {
                    let pc = self.core.halt(HALT_TIMEOUT)?.pc as u32;
                    return self.stack_overflow_or(DeviceError::Hang { timeout, pc });
                }
                _ => thread::sleep(POLL_INTERVAL),
            }
        }
        self.started = true;
        Ok(())
    }

    /// A core that has painted nothing and is outside the image is in the chip's boot loader.
    fn check_start(&mut self) -> Result<(), DeviceError> {
        if !self.is_painted()? {
            let pc = self.core.halt(HALT_TIMEOUT)?.pc as u32;
            if !self.image.code.iter().any(|code| code.contains(&pc)) {
                return Err(DeviceError::NotStarted { pc: Some(pc) });
            }
            self.core.run()?;
        }
        self.started = true;
        Ok(())
    }

    /// Whether the far end of the stack has its paint.
    fn is_painted(&mut self) -> Result<bool, DeviceError> {
        Ok(self.core.read_word_32(self.image.stack.start.into())? == STACK_PAINT)
    }

    /// Not every chip faults below its RAM, so an overflow can show as anything.
    fn stack_overflow_or(&mut self, symptom: DeviceError) -> Result<(), DeviceError> {
        Err(match self.is_painted() {
            Ok(false) => DeviceError::StackOverflow {
                bytes: self.stack_bytes(),
            },
            _ => symptom,
        })
    }
}

impl Port for Link<'_> {
    fn next_halt(&mut self) -> Result<(u32, Vec<u8>), DeviceError> {
        let header = self.address(offset_of!(Mailbox, state));
        // The last state must not pass for a new one. It even survives a reset.
        self.core.write_word_32(header, 0)?;
        self.core.run()?;
        self.wait_for_halt()?;

        let mut words = [0; 2];
        self.core.read_32(header, &mut words)?;
        let [state, length] = words;
        let length = PIECE_BYTES.min(length as usize);
        let mut piece = vec![0; length.next_multiple_of(4)];
        if length > 0 {
            self.core
                .read(self.address(offset_of!(Mailbox, piece)), &mut piece)?;
        }
        piece.truncate(length);
        Ok((state, piece))
    }

    fn deliver(&mut self, piece: &[u8]) -> Result<(), DeviceError> {
        // In whole words, which every probe can write.
        let mut padded = piece.to_vec();
        padded.resize(piece.len().next_multiple_of(4), 0);
        self.core
            .write(self.address(offset_of!(Mailbox, piece)), &padded)?;
        Ok(self.core.write_word_32(
            self.address(offset_of!(Mailbox, length)),
            piece.len() as u32,
        )?)
    }

    fn stack_bytes(&self) -> u32 {
        self.image.stack.len() as u32
    }

    fn architecture(&self) -> Architecture {
        self.image.architecture
    }
}

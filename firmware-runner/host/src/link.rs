//! The mailbox, reached through probe-rs.

use std::mem::offset_of;
use std::thread;
use std::time::{Duration, Instant};

use physlab_firmware::protocol::{Mailbox, PIECE_BYTES, STACK_PAINT};
use probe_rs::{Core, CoreStatus, MemoryInterface};

use crate::stream::Port;
use crate::{Connection, DeviceError, Image};

/// How long a core may take to obey an order to halt or reset.
pub(crate) const HALT_TIMEOUT: Duration = Duration::from_secs(5);
const POLL_INTERVAL: Duration = Duration::from_millis(1);

pub(crate) struct Link<'a> {
    pub core: Core<'a>,
    pub image: &'a Image,
    pub connection: &'a Connection,
}

impl Link<'_> {
    fn address(&self, offset: usize) -> u64 {
        u64::from(self.image.mailbox) + offset as u64
    }

    /// probe-rs's own wait would take a lock-up for a hang, and could not be interrupted.
    fn wait_for_halt(&mut self) -> Result<(), DeviceError> {
        let start = Instant::now();
        loop {
            if (self.connection.is_cancelled)() {
                return Err(DeviceError::Cancelled);
            }
            let late = start.elapsed() > self.connection.timeout;
            match self.core.status()? {
                CoreStatus::Halted(_) => return Ok(()),
                CoreStatus::LockedUp => return Err(self.stack_overflow_or(DeviceError::LockedUp)),
                _ if late => {
                    let pc = self.core.halt(HALT_TIMEOUT)?.pc as u32;
                    return Err(self.stack_overflow_or(DeviceError::Hang {
                        timeout: self.connection.timeout,
                        pc,
                    }));
                }
                _ => thread::sleep(POLL_INTERVAL),
            }
        }
    }

    /// Not every chip faults below its RAM, so an overflow can show as anything.
    fn stack_overflow_or(&mut self, symptom: DeviceError) -> DeviceError {
        match self.core.read_word_32(self.image.stack.start.into()) {
            Ok(lowest) if lowest != STACK_PAINT => DeviceError::StackOverflow {
                bytes: self.stack_bytes(),
            },
            _ => symptom,
        }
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
}

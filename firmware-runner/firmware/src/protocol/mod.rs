//! What the host and the firmware say to each other.
//!
//! Each side sees a stream of bytes. It passes, a piece at a time, through a [`Mailbox`] in the
//! chip's RAM, and only while the core is halted, so the probe cannot disturb a timed region.
//! After a reset the firmware sends [`Hello`], reads one [`Request`], and sends [`Reply`]s up to a
//! [`Reply::Done`]. The request ends with the first piece that is not full.
//!
//! The mailbox and the start of `Hello` never change. The rest may, since the host goes no further
//! with an image that was built from other sources.

mod messages;

pub use messages::{Body, Counter, Failure, Hello, Reply, Request, Task, Totals};

/// The ELF symbol of the [`Mailbox`].
pub const MAILBOX_SYMBOL: &str = "PHYSLAB_MAILBOX";
/// The most bytes in one piece of a stream.
pub const PIECE_BYTES: usize = 760;
/// What every word of the stack holds until it is used.
pub const STACK_PAINT: u32 = 0xCCCC_CCCC;

/// The RAM that both sides use.
#[repr(C)]
#[derive(Debug)]
pub struct Mailbox {
    /// A [`State`], written by the firmware just before it halts.
    pub state: u32,
    /// How much of `piece` is filled.
    pub length: u32,
    /// The bytes in transit.
    pub piece: [u8; PIECE_BYTES],
}

/// Why the firmware halted. The values are unlike anything that stale RAM would hold.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[repr(u32)]
pub enum State {
    /// The piece holds a [`Hello`]. In the middle of an answer, it shows that the chip was reset.
    Greeting = 0x5048_5901,
    /// The host is to put in the next piece of the request.
    Receiving,
    /// The host is to take out a piece.
    Sending,
    /// The stream is broken off, and the piece holds one [`Failure`].
    Failed,
}

impl State {
    /// The state that `word` stands for, if any.
    pub fn from_word(word: u32) -> Option<Self> {
        [Self::Greeting, Self::Receiving, Self::Sending, Self::Failed]
            .into_iter()
            .find(|&state| state as u32 == word)
    }
}

//! The firmware's end of the two byte streams.

use alloc::vec::Vec;
use core::sync::atomic::{AtomicU8, AtomicU32, Ordering::Relaxed};

use physlab_scenarios::wire::Wire;

use super::arch::halt;
use crate::protocol::{Failure, Hello, Mailbox, PIECE_BYTES, State};

/// [`Mailbox`], in cells that the probe may change behind the compiler's back.
#[repr(C)]
struct SharedMailbox {
    state: AtomicU32,
    length: AtomicU32,
    piece: [AtomicU8; PIECE_BYTES],
}

const _: () = assert!(size_of::<SharedMailbox>() == size_of::<Mailbox>());

#[unsafe(export_name = "PHYSLAB_MAILBOX")]
static MAILBOX: SharedMailbox = SharedMailbox {
    state: AtomicU32::new(0),
    length: AtomicU32::new(0),
    piece: [const { AtomicU8::new(0) }; PIECE_BYTES],
};

fn yield_to_host(state: State) {
    MAILBOX.state.store(state as u32, Relaxed);
    halt((&raw const MAILBOX).cast());
}

/// Adds a message to the stream, and waits for the host whenever the mailbox is full.
pub fn send(message: &impl Wire) {
    message.put(&mut |byte| {
        if !append(byte) {
            flush();
            append(byte);
        }
    });
}

/// Opens the stream.
pub fn send_hello(hello: &Hello) {
    send(hello);
    yield_to_host(State::Greeting);
    MAILBOX.length.store(0, Relaxed);
}

/// Has the host take what is waiting.
pub fn flush() {
    yield_to_host(State::Sending);
    MAILBOX.length.store(0, Relaxed);
}

/// Returns false if the piece is full.
pub(super) fn append(byte: u8) -> bool {
    let length = MAILBOX.length.load(Relaxed);
    let Some(cell) = MAILBOX.piece.get(length as usize) else {
        return false;
    };
    cell.store(byte, Relaxed);
    MAILBOX.length.store(length + 1, Relaxed);
    true
}

/// Reads the host's one message. Nothing may be waiting to be sent.
pub fn receive<T: Wire>() -> Option<T> {
    let mut bytes = Vec::new();
    loop {
        yield_to_host(State::Receiving);
        let piece = MAILBOX.piece.get(..MAILBOX.length.load(Relaxed) as usize)?;
        MAILBOX.length.store(0, Relaxed);
        piece.iter().for_each(|byte| bytes.push(byte.load(Relaxed)));
        if piece.len() < PIECE_BYTES {
            return T::from_bytes(&bytes).ok().map(|(message, _)| message);
        }
    }
}

/// Breaks off the stream for good.
pub fn fail(failure: Failure) -> ! {
    fail_with(failure, &mut || {})
}

/// As [`fail`]; `explain` may [`append`] to the message.
pub(super) fn fail_with(failure: Failure, explain: &mut dyn FnMut()) -> ! {
    MAILBOX.length.store(0, Relaxed);
    failure.put(&mut |byte| _ = append(byte));
    explain();
    loop {
        yield_to_host(State::Failed);
    }
}

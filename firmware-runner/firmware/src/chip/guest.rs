//! What a guest's C runtime calls.

use alloc::alloc::{Layout, alloc, dealloc};
use core::ffi::{CStr, c_char};

use super::{mailbox, stack};
use crate::protocol::Failure;

/// Breaks off the stream with these words.
pub fn give_up(words: &[u8]) -> ! {
    if stack::high_water_mark().is_none() {
        mailbox::fail(Failure::StackOverflow);
    }
    mailbox::fail_with(Failure::Guest, &mut || {
        words.iter().for_each(|&byte| _ = mailbox::append(byte));
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn physlab_lab_give_up(words: *const c_char) -> ! {
    // SAFETY: the runtime passes a string.
    give_up(unsafe { CStr::from_ptr(words) }.to_bytes())
}

fn layout(size: usize, alignment: usize) -> Layout {
    let needed = size.try_into().unwrap_or(u32::MAX);
    Layout::from_size_align(size, alignment)
        .unwrap_or_else(|_| mailbox::fail(Failure::OutOfMemory { needed }))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn physlab_lab_alloc(size: usize, alignment: usize) -> *mut u8 {
    // SAFETY: each block of the runtime has a header, so its size is not zero.
    unsafe { alloc(layout(size, alignment)) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn physlab_lab_free(block: *mut u8, size: usize, alignment: usize) {
    // SAFETY: the runtime gives back a block as it asked for it.
    unsafe { dealloc(block, layout(size, alignment)) }
}

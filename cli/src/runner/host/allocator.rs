//! The process's allocator: the system's, with counters that are off except while a meter runs.
//!
//! It is installed by the library, so an engine author's `main` has it without asking.
#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicI64, AtomicU64};

#[global_allocator]
static ALLOCATOR: Counting = Counting;

// Shared by all threads, since an engine's workers allocate too.
static COUNTING: AtomicBool = AtomicBool::new(false);
static ALLOCATIONS: AtomicU64 = AtomicU64::new(0);
static NET_BYTES: AtomicI64 = AtomicI64::new(0);

struct Counting;

/// Timed code pays one load and one predicted branch here.
#[inline]
fn count(allocations: u64, bytes: i64) {
    if COUNTING.load(Relaxed) {
        ALLOCATIONS.fetch_add(allocations, Relaxed);
        NET_BYTES.fetch_add(bytes, Relaxed);
    }
}

// SAFETY: every call goes unchanged to `System`, and counting neither allocates nor panics.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        count(1, layout.size() as i64);
        // SAFETY: the caller upholds `GlobalAlloc::alloc`'s contract.
        unsafe { System.alloc(layout) }
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        count(1, layout.size() as i64);
        // SAFETY: the caller upholds `GlobalAlloc::alloc_zeroed`'s contract.
        unsafe { System.alloc_zeroed(layout) }
    }

    unsafe fn realloc(&self, pointer: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        count(1, size as i64 - layout.size() as i64);
        // SAFETY: the block came from `System`, and the caller upholds the rest of the contract.
        unsafe { System.realloc(pointer, layout, size) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        count(0, -(layout.size() as i64));
        // SAFETY: the block came from `System` with this layout.
        unsafe { System.dealloc(pointer, layout) }
    }
}

/// What some stretches of code did to the heap.
#[derive(Clone, Copy, Debug, Default)]
pub struct Meter {
    /// Allocations, with each reallocation as one.
    pub allocations: u64,
    /// Bytes allocated less bytes freed.
    pub net_bytes: i64,
}

/// Puts the counters back off even after a panic, since counting would slow the cases that follow.
struct Restore(bool);

impl Drop for Restore {
    fn drop(&mut self) {
        COUNTING.store(self.0, Relaxed);
    }
}

impl Meter {
    /// Runs `work` and adds what it does to the heap. Calls may nest.
    pub fn around<T>(&mut self, work: impl FnOnce() -> T) -> T {
        let before = (ALLOCATIONS.load(Relaxed), NET_BYTES.load(Relaxed));
        let restore = Restore(COUNTING.swap(true, Relaxed));
        let result = work();
        drop(restore);
        self.allocations += ALLOCATIONS.load(Relaxed) - before.0;
        self.net_bytes += NET_BYTES.load(Relaxed) - before.1;
        result
    }
}

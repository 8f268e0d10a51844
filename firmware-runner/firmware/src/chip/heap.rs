//! The heap: all the RAM that statics leave, with a count of its use.

use core::alloc::{GlobalAlloc, Layout};
use core::cell::UnsafeCell;
use core::ptr::NonNull;

use linked_list_allocator::Heap;

use super::mailbox;
use crate::protocol::Failure;

unsafe extern "C" {
    static mut __sheap: u8;
    static _heap_end: u8;
}

/// How the heap has been used since reset.
#[derive(Clone, Copy)]
pub struct Usage {
    pub peak_bytes: usize,
    pub allocations: u32,
    /// The end of the highest block given out since [`mark`], and no less than what was in use.
    pub highest_end: usize,
}

/// A first-fit list, because its blocks have no header and the smallest chips need every byte.
struct Allocator(UnsafeCell<(Heap, Usage)>);

// SAFETY: there is one core, and no interrupt handler allocates.
unsafe impl Sync for Allocator {}

#[global_allocator]
static ALLOCATOR: Allocator = Allocator(UnsafeCell::new((
    Heap::empty(),
    Usage {
        peak_bytes: 0,
        allocations: 0,
        highest_end: 0,
    },
)));

fn with_heap<T>(work: impl FnOnce(&mut Heap, &mut Usage) -> T) -> T {
    // SAFETY: no caller nests this call, and no interrupt handler makes it.
    let (heap, usage) = unsafe { &mut *ALLOCATOR.0.get() };
    if heap.bottom().is_null() {
        // SAFETY: the linker script leaves this RAM to the heap, which is given it once.
        unsafe { heap.init(&raw mut __sheap, size()) };
    }
    work(heap, usage)
}

pub fn size() -> usize {
    (&raw const _heap_end) as usize - (&raw const __sheap) as usize
}

/// Gives the bytes in use, and forgets how high the heap has reached: the holes that a request has
/// left are not the engine's.
pub fn mark() -> usize {
    with_heap(|heap, usage| {
        usage.highest_end = heap.used();
        usage.highest_end
    })
}

pub fn usage() -> Usage {
    with_heap(|_, usage| *usage)
}

// SAFETY: blocks come from `Heap`, which honours their layout and never gives one out twice.
unsafe impl GlobalAlloc for Allocator {
    /// Never returns null: the host is told how much was missing, whoever asked for it.
    #[inline(never)]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        with_heap(|heap, usage| {
            let Ok(block) = heap.allocate_first_fit(layout) else {
                let taken = match heap.free() < layout.size() {
                    true => heap.used(),
                    // There is room, but in scattered holes, so the block would go on top.
                    false => usage.highest_end + layout.align(),
                };
                mailbox::fail(Failure::OutOfMemory {
                    needed: taken.saturating_add(layout.size()) as u32,
                });
            };
            let end = block.as_ptr() as usize + layout.size() - heap.bottom() as usize;
            usage.highest_end = usage.highest_end.max(end).max(heap.used());
            usage.peak_bytes = usage.peak_bytes.max(heap.used());
            usage.allocations = usage.allocations.wrapping_add(1);
            block.as_ptr()
        })
    }

    #[inline(never)]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: the caller had this block from `alloc`, with this layout.
        with_heap(|heap, _| unsafe { heap.deallocate(NonNull::new_unchecked(block), layout) });
    }
}

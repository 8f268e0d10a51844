//! Box2D's process-wide state: its hooks and its table of worlds.

use alloc::alloc::{Layout, alloc, dealloc};
use alloc::vec::Vec;
use core::ffi::{c_char, c_int, c_void};
use core::sync::atomic::{AtomicBool, Ordering::Relaxed};

use crate::ffi::*;
use physlab_scenarios::EngineError;

/// Box2D aligns every block to this, and rounds its size up to it.
const ALIGNMENT: usize = 32;

const NO_SNAPSHOT: EngineError = EngineError::Unsupported("it could not save and load this world");

/// Box2D guards neither its table of worlds nor its hooks. A chip has one thread.
fn with_table<T>(work: impl FnOnce() -> T) -> T {
    #[cfg(feature = "hosted")]
    let _table = {
        static TABLE: std::sync::Mutex<()> = std::sync::Mutex::new(());
        TABLE.lock()
    };
    work()
}

/// A Box2D world, destroyed when this is dropped.
pub(super) struct OwnedWorld {
    id: b2WorldId,
    /// Box2D counts the bytes of all worlds together.
    bytes_before: i64,
}

impl OwnedWorld {
    /// `def` comes from `b2DefaultWorldDef`, and holds no pointers.
    pub fn new(def: &b2WorldDef) -> Result<Self, EngineError> {
        static HOOKED: AtomicBool = AtomicBool::new(false);
        // SAFETY: the table is locked, and `def` is valid. The hooks are set before any world
        // exists, so every block that `free` gets comes from `allocate`.
        let (bytes_before, id) = with_table(|| unsafe {
            if !HOOKED.load(Relaxed) {
                HOOKED.store(true, Relaxed);
                b2SetAllocator(Some(allocate), Some(free));
                b2SetAssertFcn(Some(ignore_assertion));
                b2SetLogFcn(Some(discard_log));
            }
            (b2GetByteCount(), b2CreateWorld(def))
        });
        if id.index1 == 0 {
            return Err(EngineError::Rejected("it has no room for another world"));
        }
        Ok(Self { id, bytes_before })
    }

    /// Becomes a new, empty world. The old one goes first, since a chip has room for only one.
    pub fn replace(&mut self, def: &b2WorldDef) {
        // SAFETY: the table is locked, so the place of the old world is free for the new.
        self.id = with_table(|| unsafe {
            b2DestroyWorld(self.id);
            b2CreateWorld(def)
        });
    }

    pub fn id(&self) -> b2WorldId {
        self.id
    }

    /// Replaces `image` with a snapshot.
    pub fn save(&self, image: &mut Vec<u8>) -> Result<(), EngineError> {
        image.clear();
        loop {
            let room = c_int::try_from(image.capacity()).unwrap_or(c_int::MAX);
            // With no image it only measures. With one, it fills it if the snapshot fits.
            let place = if room == 0 {
                core::ptr::null_mut()
            } else {
                image.as_mut_ptr()
            };
            // SAFETY: the world lives and is between steps, and `place` has `room` bytes.
            match unsafe { b2World_Snapshot(self.id, place, room) } {
                ..=0 => return Err(NO_SNAPSHOT),
                // With room to spare, so that a world that grows is seldom saved twice.
                size if size > room => image.try_reserve(size as usize * 2)?,
                size => {
                    // SAFETY: Box2D has written that many bytes.
                    unsafe { image.set_len(size as usize) };
                    return Ok(());
                }
            }
        }
    }

    /// Goes back to a snapshot of this world. Ids stay valid.
    pub fn restore(&mut self, image: &[u8]) -> Result<(), EngineError> {
        // SAFETY: the world lives and is between steps, and `image` has the size that is passed.
        let restored = unsafe { b2World_Restore(self.id, image.as_ptr(), image.len() as c_int) };
        restored.then_some(()).ok_or(NO_SNAPSHOT)
    }

    /// The bytes that this world holds, if no other has changed in size since it was made.
    pub fn bytes(&self) -> usize {
        // SAFETY: this only reads an atomic counter.
        usize::try_from(unsafe { b2GetByteCount() } - self.bytes_before).unwrap_or(0)
    }
}

impl Drop for OwnedWorld {
    fn drop(&mut self) {
        // SAFETY: the table is locked, and this is the only owner of the world.
        with_table(|| unsafe { b2DestroyWorld(self.id) });
    }
}

fn layout(size: usize) -> Option<Layout> {
    Some(
        Layout::from_size_align(size.max(1), ALIGNMENT)
            .ok()?
            .pad_to_align(),
    )
}

/// Box2D allocates through Rust, so that the lab counts its allocations as it counts any engine's.
extern "C" fn allocate(size: usize, _alignment: c_int) -> *mut c_void {
    // SAFETY: the layout's size is not zero.
    layout(size).map_or(core::ptr::null_mut(), |layout| unsafe {
        alloc(layout).cast()
    })
}

unsafe extern "C" fn free(block: *mut c_void, size: usize) {
    if let Some(layout) = layout(size) {
        // SAFETY: Box2D gives back a block from `allocate`, with the size that it asked for.
        unsafe { dealloc(block.cast(), layout) }
    }
}

/// A build with assertions would trap on a body 100 km out; this makes it act as one without them.
extern "C" fn ignore_assertion(
    _condition: *const c_char,
    _file: *const c_char,
    _line: c_int,
) -> c_int {
    0
}

/// Box2D would print to standard output, which holds the lab's results.
extern "C" fn discard_log(_message: *const c_char) {}

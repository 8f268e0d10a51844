//! A `memmove` of a few dozen bytes, in place of the compiler's, which takes 1.5 KiB of flash.

/// Copies one `T` at a time. Volatile, or the compiler would make a call to `memmove` of the loop.
///
/// # Safety
/// As for [`core::ptr::copy`].
#[inline(always)]
unsafe fn copy<T>(to: *mut T, from: *const T, count: usize) {
    let forwards = to.addr() <= from.addr();
    for done in 0..count {
        let index = if forwards { done } else { count - 1 - done };
        // SAFETY: the caller vouches for both runs, and no item is overwritten before it is read.
        unsafe {
            to.add(index)
                .write_volatile(from.add(index).read_volatile())
        };
    }
}

#[unsafe(no_mangle)]
unsafe extern "aapcs" fn __aeabi_memmove(to: *mut u8, from: *const u8, bytes: usize) {
    // SAFETY: the caller's promise is the same, and words are used only where all is aligned.
    unsafe {
        if (to.addr() | from.addr() | bytes).is_multiple_of(4) {
            copy::<u32>(to.cast(), from.cast(), bytes / 4);
        } else {
            copy(to, from, bytes);
        }
    }
}

#[unsafe(no_mangle)]
unsafe extern "aapcs" fn __aeabi_memmove4(to: *mut u8, from: *const u8, bytes: usize) {
    // SAFETY: the caller's promise is stronger.
    unsafe { __aeabi_memmove(to, from, bytes) }
}

#[unsafe(no_mangle)]
unsafe extern "aapcs" fn __aeabi_memmove8(to: *mut u8, from: *const u8, bytes: usize) {
    // SAFETY: the caller's promise is stronger.
    unsafe { __aeabi_memmove(to, from, bytes) }
}

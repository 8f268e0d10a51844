//! Small routines that move, copy and fill memory, in place of the compiler's, which take 3 KiB of flash.

use core::arch::global_asm;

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

// Aligned runs go several words at a time, and what remains byte by byte. r0 is the destination.
global_asm!(
    r#"
.macro memory_routine names:vararg
    .irp name, \names
    .global \name
    .type \name, %function
    .thumb_func
\name:
    .endr
.endm

.section .text.__aeabi_memcpy, "ax", %progbits
@ r1 is the source, and r2 the count.
memory_routine __aeabi_memcpy
    movs r3, r0
    orrs r3, r1
    lsls r3, #30
    bne 6f
memory_routine __aeabi_memcpy4, __aeabi_memcpy8
    push {{r4, r5}}
    b 2f
1:  ldm r1!, {{r3, r4, r5}}
    stm r0!, {{r3, r4, r5}}
2:  subs r2, #12
    bhs 1b
    pop {{r4, r5}}
    adds r2, #8
    bmi 4f
3:  ldm r1!, {{r3}}
    stm r0!, {{r3}}
    subs r2, #4
    bhs 3b
4:  adds r2, #4
    b 6f
5:  ldrb r3, [r1, r2]
    strb r3, [r0, r2]
6:  subs r2, #1
    bhs 5b
    bx lr

.section .text.__aeabi_memset, "ax", %progbits
@ r1 is the count, and r2 the byte.
memory_routine __aeabi_memclr, __aeabi_memclr4, __aeabi_memclr8
    movs r2, #0
memory_routine __aeabi_memset, __aeabi_memset4, __aeabi_memset8
    lsls r3, r0, #30
    bne 4f
    uxtb r2, r2
    lsls r3, r2, #8
    orrs r2, r3
    lsls r3, r2, #16
    orrs r2, r3
    movs r3, r2
    b 2f
1:  stm r0!, {{r2, r3}}
2:  subs r1, #8
    bhs 1b
    adds r1, #8
    b 4f
3:  strb r2, [r0, r1]
4:  subs r1, #1
    bhs 3b
    bx lr
"#
);

//! Recurses without end.

#![no_std]
#![no_main]

use core::hint::black_box;

use physlab_firmware as _;

#[inline(never)]
fn descend(above: &[u32; 16]) -> u32 {
    let here = black_box(*above);
    if black_box(true) { descend(&here) + here[3] } else { 0 }
}

#[cortex_m_rt::entry]
fn main() -> ! {
    panic!("came back with {}", descend(&[1; 16]))
}

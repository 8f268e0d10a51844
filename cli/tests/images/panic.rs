//! Panics at once.

#![no_std]
#![no_main]

use physlab_firmware as _;

#[cortex_m_rt::entry]
fn main() -> ! {
    panic!("the answer is {}", core::hint::black_box(42))
}

//! Never says anything.

#![no_std]
#![no_main]

use physlab_firmware as _;

#[cortex_m_rt::entry]
fn main() -> ! {
    loop {
        core::hint::black_box(());
    }
}

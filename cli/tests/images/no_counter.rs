//! Has a counter that stands still.

#![no_std]
#![no_main]

use physlab_firmware::Firmware;

include!("sources.in");

#[cortex_m_rt::entry]
fn main() -> ! {
    Firmware::new(SOURCES, &[]).with_counter(|| 7).serve()
}

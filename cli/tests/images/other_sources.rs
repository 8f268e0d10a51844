//! Stands for an image that another version of physlab made.

#![no_std]
#![no_main]

use physlab_firmware::Firmware;

include!("sources.in");

#[cortex_m_rt::entry]
fn main() -> ! {
    Firmware::new(!SOURCES, &[]).serve()
}

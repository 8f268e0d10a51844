//! The WebAssembly module of `ci/test-wasm`. It imports nothing, and a panic in it is a trap.
#![allow(unsafe_code, reason = "exports need `no_mangle`")]

mod digest;

use std::sync::Mutex;

use physlab_scenarios::Program;
use physlab_scenarios::engine::{Layout, Platform, Settings, SetupError, Simd, World};

static INPUT: Mutex<Vec<u8>> = Mutex::new(Vec::new());

/// `hybrid` reads four numbers of a body at once and `soa` one, so they cover every way to load lanes.
fn platform(wide: bool, soa: bool) -> Platform {
    let mut platform = Platform::new(if soa { Layout::SOA } else { Layout::HYBRID });
    platform.simd = if wide { Simd::Simd128 } else { Simd::Scalar };
    platform
}

/// Where to write the `len` bytes that the next call reads.
#[unsafe(no_mangle)]
extern "C" fn input(len: usize) -> *mut u8 {
    let mut input = INPUT.lock().unwrap();
    input.resize(len, 0);
    input.as_mut_ptr()
}

#[unsafe(no_mangle)]
extern "C" fn play(wide: bool, soa: bool) -> u64 {
    let program = Program::decode(&INPUT.lock().unwrap()).unwrap();
    digest::play(&program, platform(wide, soa), |_| {})
}

#[unsafe(no_mangle)]
extern "C" fn resume(wide: bool, soa: bool) -> u64 {
    digest::resume(&INPUT.lock().unwrap(), platform(wide, soa))
}

#[unsafe(no_mangle)]
extern "C" fn is_wide_by_default() -> bool {
    Platform::default().simd == Simd::Simd128
}

#[unsafe(no_mangle)]
extern "C" fn refuses_threads() -> bool {
    let mut platform = Platform::default();
    platform.threads = 2;
    let world = World::with_platform(Settings::default(), platform);
    matches!(world, Err(SetupError::ThreadsUnavailable))
}

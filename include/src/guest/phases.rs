//! A step that tells of its phases.

use core::ffi::c_void;

use crate as abi;
use physlab_engine::{Phase, Profiler};

use super::symbols::Phases;

/// # Safety
///
/// `world` is a living world of the library that has this function.
pub unsafe fn step(
    own: &Phases,
    world: *mut abi::World,
    mut profiler: &mut dyn Profiler,
) -> abi::Result {
    let context = (&raw mut profiler).cast();
    // SAFETY: the caller's promise, and the context outlasts the call.
    let result = unsafe { own.step_in_phases.enter()(world, Some(enter), context) };
    profiler.finish();
    result
}

unsafe extern "C" fn enter(context: *mut c_void, phase: u32) {
    // SAFETY: the context is the profiler of `step`, which nothing else uses meanwhile.
    let profiler = unsafe { &mut *context.cast::<&mut dyn Profiler>() };
    match phase {
        abi::PHASE_BOUNDS => profiler.enter(Phase::Bounds),
        abi::PHASE_PAIRS => profiler.enter(Phase::Pairs),
        abi::PHASE_COLLIDE => profiler.enter(Phase::Collide),
        abi::PHASE_SOLVE => profiler.enter(Phase::Solve),
        abi::PHASE_INTEGRATE => profiler.enter(Phase::Integrate),
        abi::PHASE_SLEEP => profiler.enter(Phase::Sleep),
        _ => profiler.finish(),
    }
}

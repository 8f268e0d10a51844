//! Gives Rapier its threads.

use physlab_scenarios::EngineError;
use rapier2d::prelude as rp;

#[cfg(not(feature = "rapier-threads"))]
pub(super) fn configure(_: &mut rp::PhysicsWorld, threads: usize) -> Result<(), EngineError> {
    let reason = "it was built for one thread; `ci/bench build --rapier-threads` gives it more";
    (threads == 1)
        .then_some(())
        .ok_or(EngineError::Unsupported(reason))
}

/// Makes `world`, when stepped from this thread, run on `threads` threads.
#[cfg(feature = "rapier-threads")]
pub(super) fn configure(world: &mut rp::PhysicsWorld, threads: usize) -> Result<(), EngineError> {
    const NO_THREADS: EngineError = EngineError::Rejected("its threads could not be started");
    if threads == 1 && rayon::current_thread_index().is_none() {
        // A pool of its own would cost two thread wake-ups a step, more than a small scene's whole
        // step. So the calling thread becomes a pool of one, for good, and Rapier runs on it inline.
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(1)
            .use_current_thread()
            .build();
        std::mem::forget(pool.map_err(|_| NO_THREADS)?);
    }
    if rayon::current_thread_index().is_none() || rayon::current_num_threads() != threads {
        world
            .configure_thread_pool(threads)
            .map_err(|_| NO_THREADS)?;
    }
    Ok(())
}

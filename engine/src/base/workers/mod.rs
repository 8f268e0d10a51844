//! The threads that share a step.
//!
//! A step has about a hundred short stages, too fine for a fork and join each. So a worker spins
//! briefly on its own mailbox, and parks when the world is left alone. A stage ends when its work
//! is done, not when every worker arrives: the caller does any part that nobody has taken.
#![allow(unsafe_code)]

use crate::SetupError;
use core::ops::Range;

/// Does part `i` of a stage, and returns whether it found what the stage looks for.
pub(crate) type Job<'a> = dyn Fn(usize) -> bool + Sync + 'a;

pub(crate) struct Workers {
    #[cfg(feature = "std")]
    pool: alloc::vec::Vec<pool::Worker>,
}

impl Workers {
    #[cfg(not(feature = "std"))]
    pub fn start(threads: usize) -> Result<Self, SetupError> {
        (threads == 1)
            .then_some(Self {})
            .ok_or(SetupError::ThreadsUnavailable)
    }

    #[cfg(feature = "std")]
    pub fn start(threads: usize) -> Result<Self, SetupError> {
        let pool = (1..threads)
            .map(|part| pool::Worker::start(part, threads))
            .collect::<Result<_, _>>();
        Ok(Self {
            pool: pool.map_err(|_| SetupError::ThreadsUnavailable)?,
        })
    }

    pub fn threads(&self) -> usize {
        #[cfg(feature = "std")]
        return self.pool.len() + 1;
        #[cfg(not(feature = "std"))]
        1
    }

    /// Into how many parts to cut `items`, so that each is worth handing over.
    #[inline]
    pub fn parts(&self, items: usize, least: usize) -> usize {
        if self.threads() == 1 {
            1
        } else {
            (items / least).clamp(1, self.threads())
        }
    }

    /// Does every part, and returns whether any returned true.
    #[inline]
    pub fn run(&self, parts: usize, job: &Job) -> bool {
        #[cfg(feature = "std")]
        if parts > 1 {
            return pool::run(&self.pool[..parts - 1], job);
        }
        debug_assert_eq!(parts, 1);
        job(0)
    }

    /// The same, giving each part one of `items` to write.
    pub fn run_on<T: Send>(&self, items: &mut [T], job: &(dyn Fn(usize, &mut T) + Sync)) {
        let shared = Shared(items.as_mut_ptr());
        self.run(items.len(), &|part| {
            // SAFETY: each part runs once, and `items` stays borrowed until all have ended.
            job(part, unsafe { &mut *shared.at(part) });
            false
        });
    }
}

struct Shared<T>(*mut T);

// SAFETY: it is used only to give each thread another item.
unsafe impl<T: Send> Sync for Shared<T> {}

impl<T> Shared<T> {
    fn at(&self, index: usize) -> *mut T {
        self.0.wrapping_add(index)
    }
}

/// One of `parts` contiguous slices of `0..items`, cut at multiples of `unit`.
pub(crate) fn share(items: usize, unit: usize, part: usize, parts: usize) -> Range<usize> {
    let size = items.div_ceil(parts).next_multiple_of(unit);
    (part * size).min(items)..((part + 1) * size).min(items)
}

#[cfg(feature = "std")]
mod pool;

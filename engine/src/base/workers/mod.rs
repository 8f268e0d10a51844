//! The threads that share a step.
//!
//! A step has about a hundred short stages, too fine for a fork and join each. So a worker spins
//! briefly on its own mailbox, and parks when the world is left alone. A stage ends when its work
//! is done, not when every worker arrives: the caller does any part that nobody has taken.
#![allow(unsafe_code)]

use crate::base::error::SetupError;
use core::ops::Range;
use core::time::Duration;

/// Removing a body pulls its row out of another core's cache, which undoes the gain of sharing this
/// many bodies.
#[cfg(feature = "std")]
const BODIES_IN_A_REMOVAL: usize = 128;

/// A stage borrows the workers uniquely, since a mailbox holds one job.
#[derive(Default)]
pub(crate) struct Workers {
    #[cfg(feature = "std")]
    pool: alloc::vec::Vec<pool::Worker>,
    /// The bodies removed since the last step.
    #[cfg(feature = "std")]
    removals: usize,
    /// While a step is profiled, how long its shared stages have taken.
    #[cfg(feature = "std")]
    clock: Option<Duration>,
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
            removals: 0,
            clock: None,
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

    /// The same for a pass over the bodies, which pays less the more were removed before this step.
    #[inline]
    pub fn body_parts(&self, bodies: usize, least: usize) -> usize {
        #[cfg(feature = "std")]
        let bodies = bodies.saturating_sub(self.removals.saturating_mul(BODIES_IN_A_REMOVAL));
        self.parts(bodies, least)
    }

    pub fn count_removal(&mut self) {
        #[cfg(feature = "std")]
        {
            self.removals = self.removals.saturating_add(1);
        }
    }

    pub fn end_step(&mut self) {
        #[cfg(feature = "std")]
        {
            self.removals = 0;
        }
    }

    /// Starts or stops timing the shared stages, and gives the time that they took since the last start, if any.
    #[cfg_attr(not(feature = "std"), allow(unused_variables))]
    pub fn time_sharing(&mut self, on: bool) -> Option<Duration> {
        #[cfg(feature = "std")]
        return core::mem::replace(&mut self.clock, on.then_some(Duration::ZERO))
            .filter(|time| !time.is_zero());
        #[cfg(not(feature = "std"))]
        None
    }

    /// Does each of `0..parts` once, and returns whether any returned true. More parts than threads
    /// are a panic.
    #[inline]
    pub fn run(&mut self, parts: usize, job: &(dyn Fn(usize) -> bool + Sync)) -> bool {
        assert!(parts <= self.threads());
        #[cfg(feature = "std")]
        if parts > 1 {
            let start = self.clock.map(|_| std::time::Instant::now());
            let found = pool::run(&mut self.pool[..parts - 1], job);
            self.clock = self
                .clock
                .zip(start)
                .map(|(time, start)| time + start.elapsed());
            return found;
        }
        parts == 1 && job(0)
    }

    /// The same, giving each part one of `items` and a run of `all` to write. The runs must ascend.
    pub fn run_on<T: Send, U: Send>(
        &mut self,
        items: &mut [T],
        all: &mut [U],
        run_of: &(dyn Fn(usize) -> Range<usize> + Sync),
        job: &(dyn Fn(usize, &mut T, &mut [U]) + Sync),
    ) {
        let len = all.len();
        let shared = Shared(all.as_mut_ptr());
        let own = Shared(items.as_mut_ptr());
        self.run(items.len(), &|part| {
            let run = run_of(part);
            let before = part.checked_sub(1).map_or(0, |it| run_of(it).end);
            assert!(before <= run.start && run.start <= run.end && run.end <= len);
            // SAFETY: each index of `items` comes once, and the runs lie in `all` and do not overlap. Both stay borrowed.
            unsafe {
                job(
                    part,
                    &mut *own.at(part),
                    core::slice::from_raw_parts_mut(shared.at(run.start), run.len()),
                )
            };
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

#[cfg(all(test, feature = "std"))]
mod tests {
    use super::*;

    #[test]
    fn each_item_is_given_out_once_even_if_there_are_none() {
        let mut workers = Workers::start(3).unwrap();
        for len in 0..=3 {
            let mut items = [0; 4];
            let mut runs = [0; 6];
            workers.run_on(
                &mut items[..len],
                &mut runs,
                &|part| 2 * part..2 * part + 2,
                &|part, item, run| {
                    *item += part + 1;
                    run.fill(*item);
                },
            );
            assert_eq!(runs[..2 * len], [1, 1, 2, 2, 3, 3][..2 * len]);
            assert_eq!(items[..len], [1, 2, 3][..len]);
            assert!(items[len..].iter().all(|&item| item == 0));
        }
    }

    #[test]
    fn many_removals_keep_one_step_on_one_thread() {
        let mut workers = Workers::start(2).unwrap();
        (0..100).for_each(|_| workers.count_removal());
        assert_eq!(workers.body_parts(20_000, 8_000), 1);
        workers.end_step();
        assert_eq!(workers.body_parts(20_000, 8_000), 2);
    }
}

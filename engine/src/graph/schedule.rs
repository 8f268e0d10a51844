//! The order in which the awake rows are solved.

use super::regions::{MAX_REGIONS, Regions};
use crate::base::error::OutOfMemory;
use crate::base::memory::Pool;
use crate::base::rows::Span;
use crate::base::tape::{Checkpointed, Tape};
use crate::base::workers::Workers;
use alloc::vec::Vec;

/// Handing fewer spans than this to other threads takes longer than solving them.
const LEAST_SHARED: usize = 32;

/// The colours of each region, those of the border, the overflow, and the sensors.
pub(crate) struct Schedule<K> {
    pub spans: Vec<Span<K>>,
    pub regions: Regions,
    pub(super) region_starts: [usize; MAX_REGIONS + 1],
    pub(super) border_start: usize,
    pub(super) overflow_start: usize,
    pub(super) sensor_start: usize,
}

impl<K> Schedule<K> {
    pub fn for_threads(threads: usize) -> Self {
        Self {
            spans: Vec::new(),
            regions: Regions::for_threads(threads),
            region_starts: Default::default(),
            border_start: 0,
            overflow_start: 0,
            sensor_start: 0,
        }
    }

    pub fn reserve_total(&mut self, rows: usize) -> Result<(), OutOfMemory> {
        self.spans.reserve_total_exact(rows)
    }

    pub fn bytes(&self) -> usize {
        self.spans.bytes() + self.regions.bytes()
    }

    /// Does a job for each region, on the region's own thread if that pays or if `always`. The border
    /// and the overflow come after that. Returns whether any job returned true.
    #[inline]
    pub fn share(
        &self,
        workers: &mut Workers,
        always: bool,
        job: &(dyn Fn(usize) -> bool + Sync),
    ) -> bool {
        match self.regions.count() {
            0 => false,
            count if always || self.border_start >= LEAST_SHARED => workers.run(count, job),
            count => (0..count).fold(false, |any, region| any | job(region)),
        }
    }

    pub fn region(&self, region: usize) -> &[Span<K>] {
        &self.spans[self.region_starts[region]..self.region_starts[region + 1]]
    }

    #[inline(always)]
    pub fn border(&self) -> &[Span<K>] {
        &self.spans[self.border_start..self.overflow_start]
    }

    /// One span for each row without a colour, in key order. They are solved one at a time.
    #[inline(always)]
    pub fn overflow(&self) -> &[Span<K>] {
        &self.spans[self.overflow_start..self.sensor_start]
    }

    /// The border and the overflow.
    #[inline(always)]
    pub fn unshared(&self) -> &[Span<K>] {
        &self.spans[self.border_start..self.sensor_start]
    }

    pub fn coloured(&self) -> &[Span<K>] {
        &self.spans[..self.overflow_start]
    }

    #[inline(always)]
    pub fn solid(&self) -> &[Span<K>] {
        &self.spans[..self.sensor_start]
    }

    pub fn solid_mut(&mut self) -> &mut [Span<K>] {
        &mut self.spans[..self.sensor_start]
    }

    pub fn sensors(&self) -> &[Span<K>] {
        &self.spans[self.sensor_start..]
    }
}

impl<K: Copy> Checkpointed for Schedule<K> {
    fn copy(&mut self, tape: &mut Tape) {
        let Self {
            spans,
            regions,
            region_starts,
            border_start,
            overflow_start,
            sensor_start,
        } = self;
        tape.list(spans);
        regions.copy(tape);
        tape.value(region_starts);
        for start in [border_start, overflow_start, sensor_start] {
            tape.value(start);
        }
    }
}

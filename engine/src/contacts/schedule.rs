//! The order in which the awake rows are solved.

use super::Kind;
use super::regions::MAX_REGIONS;

use crate::base::tape::{Checkpointed, Tape};
use alloc::vec::Vec;

pub(crate) type Span = crate::base::rows::Span<Kind>;

/// The colours of each region, those of the border, the overflow, and the sensors.
#[derive(Default)]
pub(crate) struct Schedule {
    pub spans: Vec<Span>,
    pub(super) region_starts: [usize; MAX_REGIONS + 1],
    pub(super) border_start: usize,
    pub(super) overflow_start: usize,
    pub(super) sensor_start: usize,
}

impl Schedule {
    pub fn region(&self, region: usize) -> &[Span] {
        &self.spans[self.region_starts[region]..self.region_starts[region + 1]]
    }

    pub fn border(&self) -> &[Span] {
        &self.spans[self.border_start..self.overflow_start]
    }

    /// One span for each contact without a colour, in key order. They are solved one at a time.
    pub fn overflow(&self) -> &[Span] {
        &self.spans[self.overflow_start..self.sensor_start]
    }

    pub fn coloured(&self) -> &[Span] {
        &self.spans[..self.overflow_start]
    }

    pub fn solid(&self) -> &[Span] {
        &self.spans[..self.sensor_start]
    }

    pub fn sensors(&self) -> &[Span] {
        &self.spans[self.sensor_start..]
    }
}

impl Checkpointed for Schedule {
    fn copy(&mut self, tape: &mut Tape) {
        let Self {
            spans,
            region_starts,
            border_start,
            overflow_start,
            sensor_start,
        } = self;
        tape.list(spans);
        tape.value(region_starts);
        for start in [border_start, overflow_start, sensor_start] {
            tape.value(start);
        }
    }
}

//! The order in which the awake rows are solved.

use super::colour::{COLOURS, OVERFLOW_BUCKET, SENSOR_BUCKET, bucket};
use super::regions::{BORDER, MAX_REGIONS};
use super::{Contacts, Kind, field};
use crate::base::buckets::split;
use crate::base::lanes::MAX_WIDTH;
use crate::base::tape::{Checkpointed, Tape};
use alloc::vec::Vec;

/// Adjacent rows of one block.
#[derive(Clone, Copy)]
pub(crate) struct Span {
    pub block: u32,
    pub kind: Kind,
    pub first: u8,
    pub end: u8,
}

impl Span {
    pub fn rows(self) -> core::ops::Range<u32> {
        let start = self.block * MAX_WIDTH as u32;
        start + u32::from(self.first)..start + u32::from(self.end)
    }
}

/// The colours of each region, those of the border, the overflow, and the sensors.
#[derive(Default)]
pub(crate) struct Schedule {
    pub spans: Vec<Span>,
    region_starts: [usize; MAX_REGIONS + 1],
    border_start: usize,
    overflow_start: usize,
    sensor_start: usize,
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

impl Contacts {
    /// Brings the schedule up to date with the rows.
    pub fn plan(&mut self) {
        if self.regions.most() > 0 && core::mem::take(&mut self.regions.unsorted) {
            self.sort_into_zones();
        }
        if !self.rows.changed {
            return;
        }
        self.schedule.spans.clear();
        for region in 0..self.regions.count() {
            self.plan_zone(region + 1);
            self.schedule.region_starts[region + 1] = self.schedule.spans.len();
        }
        self.schedule.border_start = self.schedule.spans.len();
        self.plan_zone(BORDER);
        self.schedule.overflow_start = self.schedule.spans.len();
        self.plan_overflow();
        self.schedule.sensor_start = self.schedule.spans.len();
        self.plan_bucket(SENSOR_BUCKET, Kind::Sensor);
        self.rows.changed = false;
    }

    fn plan_zone(&mut self, zone: usize) {
        for colour in 0..COLOURS {
            for &kind in Kind::of_colour(colour) {
                self.plan_bucket(bucket(zone, colour, kind), kind);
            }
        }
    }

    /// Oldest first, which is upwards in memory for blocks that were made together.
    fn plan_bucket(&mut self, bucket: usize, kind: Kind) {
        let spans = &mut self.schedule.spans;
        let start = spans.len();
        for (block, end) in self.rows.blocks_of(bucket) {
            spans.push(Span {
                block,
                kind,
                first: 0,
                end,
            });
        }
        spans[start..].reverse();
    }

    fn plan_overflow(&mut self) {
        self.keys.clear();
        for (block, end) in self.rows.blocks_of(OVERFLOW_BUCKET) {
            for row in (Span {
                block,
                kind: Kind::Pair,
                first: 0,
                end,
            })
            .rows()
            {
                self.keys
                    .push(self.graph.key(self.rows.word(row, field::CONTACT)));
            }
        }
        super::sort(&mut self.keys);
        for id in self.keys.iter().filter_map(|&key| self.graph.find(key)) {
            let edge = self.graph.edge(id);
            let (block, lane) = split(edge.row);
            let first = lane as u8;
            self.schedule.spans.push(Span {
                block: block as u32,
                kind: edge.kind,
                first,
                end: first + 1,
            });
        }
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
            tape.count(start);
        }
    }
}

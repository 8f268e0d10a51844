//! The order in which the awake rows are solved.

use super::colour::{COLOURS, OVERFLOW_BUCKET, SENSOR_BUCKET};
use super::rows::split;
use super::{Contacts, Kind, field};
use crate::lanes::MAX_WIDTH;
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

/// The overflow, then each colour, then the sensors.
#[derive(Default)]
pub(crate) struct Schedule {
    pub spans: Vec<Span>,
    /// Where each colour starts, and where the last one ends.
    starts: [u32; COLOURS as usize + 1],
}

impl Schedule {
    /// One span for each contact without a colour, in key order. They are solved one at a time.
    pub fn overflow(&self) -> &[Span] {
        &self.spans[..self.starts[0] as usize]
    }

    pub fn coloured(&self) -> &[Span] {
        &self.spans[self.starts[0] as usize..self.solid().len()]
    }

    pub fn colours(&self) -> impl Iterator<Item = &[Span]> {
        self.starts
            .windows(2)
            .map(|ends| &self.spans[ends[0] as usize..ends[1] as usize])
    }

    pub fn solid(&self) -> &[Span] {
        &self.spans[..self.starts[COLOURS as usize] as usize]
    }

    pub fn sensors(&self) -> &[Span] {
        &self.spans[self.solid().len()..]
    }
}

impl Contacts {
    /// Brings the schedule up to date with the rows.
    pub fn plan(&mut self) {
        if !core::mem::take(&mut self.rows.changed) {
            return;
        }
        self.schedule.spans.clear();
        self.plan_overflow();
        for colour in 0..COLOURS {
            self.schedule.starts[usize::from(colour)] = self.schedule.spans.len() as u32;
            for zone in 0..self.zones.count() {
                for kind in [Kind::Round, Kind::Pair, Kind::Anchored] {
                    if kind.colours().contains(&colour) {
                        self.plan_bucket(self.zones.bucket(colour, zone, kind), kind);
                    }
                }
            }
        }
        self.schedule.starts[usize::from(COLOURS)] = self.schedule.spans.len() as u32;
        self.plan_bucket(SENSOR_BUCKET, Kind::Sensor);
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
                    .push(self.graph.edge(self.rows.word(row, field::CONTACT)).key());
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

//! Makes the schedule.

use super::colour::{COLOURS, OVERFLOW_BUCKET, SENSOR_BUCKET, bucket};
use super::regions::BORDER;
use super::{Contacts, Kind, Span, field};
use crate::base::buckets::split;
use crate::base::sort;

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
        sort(&mut self.keys);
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

//! Makes the schedule.

use super::colour::{COLOURS, OVERFLOW_BUCKET, SENSOR_BUCKET, bucket};
use super::regions::BORDER;
use super::{Contacts, Kind, Span, field};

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
        self.rows
            .schedule(SENSOR_BUCKET, Kind::Sensor, &mut self.schedule.spans);
        self.rows.changed = false;
    }

    fn plan_zone(&mut self, zone: usize) {
        for colour in 0..COLOURS {
            for &kind in Kind::of_colour(colour) {
                self.rows
                    .schedule(bucket(zone, colour, kind), kind, &mut self.schedule.spans);
            }
        }
    }

    fn plan_overflow(&mut self) {
        self.keys.clear();
        for span in self.rows.spans_of(OVERFLOW_BUCKET, ()) {
            for row in span.rows() {
                self.keys
                    .push(self.graph.key(self.rows.word(row, field::CONTACT)));
            }
        }
        sort(&mut self.keys);
        for id in self.keys.iter().filter_map(|&key| self.graph.find(key)) {
            let edge = self.graph.edge(id);
            self.schedule.spans.push(Span::single(edge.row, edge.kind));
        }
    }
}

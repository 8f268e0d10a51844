//! Keeps neighbours in the world near each other in the table, so that the border between the
//! threads' regions stays thin. Like all that concerns threads, it changes no result.

use super::World;
use crate::base::math::{Vec2, ascending_bits};
use crate::base::sort;
use crate::bodies::Place;
use crate::graph;

/// The steps between two looks at the regions.
const PERIOD: u64 = 4;
/// The least and the most steps between two sorts of the table.
const WAITS: (u64, u64) = (16, 1024);
/// The table is sorted when the border holds more than one row in this many for each cut.
const THIN_BORDER: usize = 8;

impl World {
    /// Brings the joints' schedule up to date, and now and then the threads' regions.
    pub(super) fn plan(&mut self) {
        let is_shared = self.contacts.schedule.regions.most() > 0;
        // The regions of a world without joints are cut for them too.
        if cfg!(feature = "joints") && (is_shared || !self.joints.is_empty()) {
            graph::plan(&mut *self.joints);
        }
        if is_shared && self.steps.is_multiple_of(PERIOD) {
            self.arrange();
        }
    }

    fn arrange(&mut self) {
        let (contacts, joints) = (&self.contacts.schedule, &self.joints.schedule);
        let cuts = contacts.regions.count().saturating_sub(1);
        let border = contacts.border().len() + joints.border().len();
        let waited = self.steps.wrapping_sub(self.arranger.sorted_at);
        if cuts > 0
            && border * THIN_BORDER > (contacts.coloured().len() + joints.coloured().len()) * cuts
            && waited >= self.arranger.wait
        {
            // A border that is thick again at once is not worth chasing.
            let wait = if waited < self.arranger.wait + PERIOD {
                2 * self.arranger.wait
            } else {
                0
            };
            (self.arranger.sorted_at, self.arranger.wait) =
                (self.steps, wait.clamp(WAITS.0, WAITS.1));
            self.sort_table();
        }
        if self.steps.is_multiple_of(2 * PERIOD) {
            let regions = &mut self.contacts.schedule.regions;
            regions.unsorted |= regions.untidy;
        }
        graph::balance(
            &mut self.contacts,
            &mut *self.joints,
            self.bodies.moving.awake,
        );
        self.contacts.plan();
        graph::plan(&mut *self.joints);
    }

    /// Orders the awake bodies along the axis on which those with constraints are spread widest.
    fn sort_table(&mut self) {
        let bodies = &self.bodies;
        let places = (0..bodies.moving.awake).map(Place::moving);
        let position = |place| bodies.pose(place).position;
        let touching = places
            .clone()
            .filter(|place| bodies.moving.colours[place.row()] != 0)
            .map(position);
        let (sum, count) = touching
            .clone()
            .fold((Vec2::ZERO, 0.0), |(sum, count), at| {
                (sum + at, count + 1.0)
            });
        let middle = sum * (1.0 / count);
        let wider = touching
            .map(|at| (at.x - middle.x).abs() - (at.y - middle.y).abs())
            .sum::<f32>()
            >= 0.0;
        let order = &mut self.arranger.order;
        order.clear();
        order.extend(places.map(|place| {
            let Vec2 { x, y } = position(place);
            u64::from(ascending_bits(if wider { x } else { y })) << 32
                | u64::from(bodies.tag(place).slot)
        }));
        sort(order);
        for (row, &entry) in order.iter().enumerate() {
            let own = self.bodies.slots.place(entry as u32).row();
            if own != row {
                self.bodies.swap(own, row);
            }
        }
        (0..order.len()).for_each(|row| self.follow(row));
    }
}

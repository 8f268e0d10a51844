//! Islands and sleep.
//!
//! An island is the dynamic bodies that contacts and joints connect. It sleeps and wakes as a whole, and is
//! found when needed rather than kept. A kinematic body sleeps alone, when it stands quite still.

use super::World;
use crate::base::math::Vec2;
use crate::bodies::layout::Group;
use crate::bodies::{BodyKind, Place, number};
use crate::collision::Kind;
use crate::contacts::Links;

/// The seconds for which all of an island must have been still.
const TIME_TO_SLEEP: f32 = 0.5;
/// As a share of the speed below which bodies sleep.
const TREMOR: f32 = 0.02;
/// Islands are looked for, and their rows moved, once in this many steps.
const PERIOD: u64 = 8;

impl World {
    /// Wakes a body's island. An awake body only starts its wait for sleep again.
    pub(super) fn wake(&mut self, slot: u32) {
        let place = self.bodies.slots.place(slot);
        if self.bodies.is_awake(place) {
            self.bodies.moving.numbers[number::STILL][place.row()] = 0.0;
        } else if self.bodies.has_sleepers()
            && !place.is_static()
            && self.bodies.tag(place).is_enabled()
        {
            self.wake_island(slot);
        }
    }

    /// Wakes what a body touches or is joined to and, if `wholly`, also the body itself and what it only senses.
    pub(super) fn wake_around(&mut self, slot: u32, wholly: bool) {
        if !self.settings.sleeps() {
            return;
        }
        if wholly {
            self.wake(slot);
        }
        let mut links = Links::of(&self.bodies, slot);
        while let Some((id, side)) = links.next(&self.contacts.graph) {
            let edge = self.contacts.graph.edge(id);
            if wholly || edge.kind != Kind::Sensor {
                self.wake(edge.slots[1 - side]);
            }
        }
        let mut link = self.joints.first_link(slot);
        while let Some(neighbour) = self.joints.next_neighbour(slot, &mut link) {
            self.wake(neighbour.slot);
        }
    }

    fn wake_island(&mut self, slot: u32) {
        self.island.clear();
        self.wake_body(slot);
        let mut next = 0;
        while let Some(&slot) = self.island.get(next) {
            let mut links = Links::of(&self.bodies, slot);
            while let Some((id, side)) = links.next(&self.contacts.graph) {
                let edge = self.contacts.graph.edge(id);
                let other = edge.slots[1 - side];
                if matches!(edge.kind, Kind::Round | Kind::Pair)
                    && !self.bodies.is_awake(self.bodies.slots.place(other))
                {
                    self.wake_body(other);
                }
            }
            let mut link = self.joints.first_link(slot);
            while let Some(other) = self.joints.next_neighbour(slot, &mut link) {
                if other.in_island && !self.bodies.is_awake(self.bodies.slots.place(other.slot)) {
                    self.wake_body(other.slot);
                }
            }
            next += 1;
        }
        self.update_island_sleep_state();
    }

    fn wake_body(&mut self, slot: u32) {
        let row = self.move_to_awake(slot);
        self.bodies.moving.numbers[number::STILL][row] = 0.0;
        self.island.push(slot);
    }

    pub(super) fn put_islands_to_sleep(&mut self) {
        if !self.steps.is_multiple_of(PERIOD) {
            return;
        }
        self.island.clear();
        let awake = self.bodies.moving.awake;
        let mut searched = false;
        for place in (0..awake).map(Place::moving) {
            if self.may_sleep(place) && !self.bodies.tag(place).visited {
                searched = true;
                let start = self.island.len();
                if self.collect_island::<false>(place) {
                    self.island.truncate(start);
                }
            }
        }
        if searched {
            (0..awake).for_each(|row| self.bodies.tag_mut(Place::moving(row)).visited = false);
        }
        self.stop_islands();
    }

    /// Does so with one island, however it moves.
    pub(super) fn put_to_sleep(&mut self, seed: Place) {
        self.island.clear();
        let is_restless = self.collect_island::<true>(seed);
        for &slot in &self.island {
            self.bodies.tag_mut(self.bodies.slots.place(slot)).visited = false;
        }
        if !is_restless {
            self.stop_islands();
        }
    }

    fn stop_islands(&mut self) {
        for index in 0..self.island.len() {
            let row = self.move_to_sleepers(self.island[index]);
            let table = &mut self.bodies.moving.table;
            table.set(Group::Velocity, row, [0.0; 4]);
            table.set(Group::Force, row, [0.0; 4]);
            table.set(Group::Previous, row, table.pose(row));
        }
        self.update_island_sleep_state();
    }

    /// Moves a sleeper among the awake bodies, and returns its row.
    pub(super) fn move_to_awake(&mut self, slot: u32) -> usize {
        self.exchange(slot, self.bodies.moving.awake);
        self.bodies.moving.awake += 1;
        self.bodies.moving.awake - 1
    }

    /// Moves an awake body among the sleepers, and returns its row.
    pub(super) fn move_to_sleepers(&mut self, slot: u32) -> usize {
        self.bodies.moving.awake -= 1;
        self.exchange(slot, self.bodies.moving.awake);
        self.bodies.moving.awake
    }

    fn may_sleep(&self, place: Place) -> bool {
        self.bodies.moving.numbers[number::STILL][place.row()] >= TIME_TO_SLEEP
    }

    /// Whether a body moves by more than the tremor of one that is held fast.
    fn is_creeping(&self, slot: u32) -> bool {
        let [x, y, ..] = (self.bodies).group(Group::Velocity, self.bodies.slots.place(slot));
        Vec2::new(x, y).length() > TREMOR * self.settings.sleep_speed
    }

    /// Adds a body's island to `self.island`, and returns whether anything in or against it is restless.
    /// If `FORCED`, only a kinematic body that moves is.
    fn collect_island<const FORCED: bool>(&mut self, seed: Place) -> bool {
        let (mut next, mut restless) = (self.island.len(), false);
        self.visit(seed);
        while let Some(&slot) = self.island.get(next) {
            let mut links = Links::of(&self.bodies, slot);
            while let Some((id, side)) = links.next(&self.contacts.graph) {
                let edge = self.contacts.graph.edge(id);
                if edge.kind.pushed_sides().contains(&side) {
                    restless |= !FORCED && self.contacts.is_carrying(edge.row);
                    restless |= self.reach::<FORCED>(edge.slots[1 - side]);
                }
            }
            let mut link = self.joints.first_link(slot);
            while let Some(other) = self.joints.next_neighbour(slot, &mut link) {
                if self.bodies.tag(seed).kind == BodyKind::Dynamic {
                    let is_driven = other.driven || (other.strained && self.is_creeping(slot));
                    restless |= (is_driven && !FORCED) | self.reach::<FORCED>(other.slot);
                }
            }
            next += 1;
        }
        restless
    }

    /// Takes a neighbour into the island if it belongs there. Returns whether it is restless.
    #[inline(always)]
    fn reach<const FORCED: bool>(&mut self, slot: u32) -> bool {
        let place = self.bodies.slots.place(slot);
        if !self.bodies.is_awake(place) {
            return false;
        }
        let tag = self.bodies.tag(place);
        let drowsy = match FORCED {
            true => {
                tag.kind == BodyKind::Dynamic
                    || self.bodies.group(Group::Velocity, place)[..3] == [0.0; 3]
            }
            false => self.may_sleep(place),
        };
        if drowsy && tag.kind == BodyKind::Dynamic && !tag.visited {
            self.visit(place);
        }
        !drowsy
    }

    fn visit(&mut self, place: Place) {
        let tag = self.bodies.tag_mut(place);
        tag.visited = true;
        self.island.push(tag.slot);
    }

    /// Puts a body in a row, and that row's body in its own.
    fn exchange(&mut self, slot: u32, row: usize) {
        let own = self.bodies.slots.place(slot).row();
        if own != row {
            self.bodies.swap(own, row);
            self.follow(own);
            self.follow(row);
        }
    }

    /// Tells a body's contacts and joints that it has come to this row.
    #[cfg_attr(target_os = "none", inline(never))]
    #[cfg_attr(not(target_os = "none"), inline)]
    pub(super) fn follow(&mut self, row: usize) {
        self.contacts.follow(&self.bodies, row);
        if !self.joints.is_empty() {
            self.joints.follow(&self.bodies, Place::moving(row));
        }
    }

    fn update_island_sleep_state(&mut self) {
        for &slot in &self.island {
            let place = self.bodies.slots.place(slot);
            self.contacts.update_sleep_state(&self.bodies, slot);
            self.joints.update_sleep_state(&self.bodies, slot);
            self.finder.update_sleep_state(&mut self.bodies, place);
        }
    }
}

//! The joints in the graph of constraints.

use super::{Class, Joints, Rows, field, place_of};
use crate::bodies::{Bodies, Place};
use crate::graph::colour::JOINTS;
use crate::graph::{Constraints, Schedule};
use alloc::vec::Vec;
use core::ops::Range;

impl Constraints for Joints {
    type Kind = Class;
    type Length = usize;
    const COLOURS: Range<u8> = JOINTS;
    const ID: usize = field::JOINT;

    fn kinds(_: u8) -> impl Iterator<Item = Class> {
        Class::all()
    }

    fn bucket(zone: usize, colour: u8, class: Class) -> usize {
        class.bucket(zone, colour)
    }

    fn moved_sides(class: Class) -> Range<usize> {
        usize::from(!class.dynamic[0])..1 + usize::from(class.dynamic[1])
    }

    fn pools(&self) -> &[Rows] {
        &self.pools
    }

    fn pool_of(class: Class) -> usize {
        class.family.pool()
    }

    fn parts(&mut self) -> (&mut [Rows], &mut Schedule<Class>, &mut Vec<u64>) {
        (&mut self.pools, &mut self.schedule, &mut self.keys)
    }

    fn schedule(&self) -> &Schedule<Class> {
        &self.schedule
    }

    fn count(&self) -> usize {
        self.len()
    }

    fn locate(&self, slot: u32) -> (u32, Class, u8) {
        let joint = &self.all[slot as usize];
        (self.slots.place(slot).0, joint.class, joint.colour)
    }

    fn places(&self, bodies: &Bodies, slot: u32) -> [Place; 2] {
        self.all[slot as usize]
            .bodies
            .map(|body| place_of(bodies, body))
    }

    fn key(&self, slot: u32) -> u64 {
        slot.into()
    }

    fn find(&self, key: u64) -> Option<u32> {
        Some(key as u32)
    }

    fn move_row(&mut self, slot: u32, bucket: usize) {
        let (rows, old) = self.row_mut(slot);
        self.slots.all[slot as usize].place = Place(rows.add_copy(old, bucket));
        self.remove_row(self.all[slot as usize].class.family, old);
    }
}

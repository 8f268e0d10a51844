//! A joint row as the kernels see it, and its way to its bodies.
#![allow(unsafe_code)]

use crate::base::lanes::{Lanes, MAX_WIDTH};
use crate::base::math::Pose;
use crate::base::wide_math::WideVec;
use crate::bodies::layout::{Addresses, Group, View};
use crate::bodies::{Bodies, Place};
use crate::joints::{Class, Family, field};
use core::marker::PhantomData;

/// One group of every body.
#[derive(Clone, Copy)]
pub(crate) struct Source<'a> {
    bodies: &'a Bodies,
    group: Group,
    addresses: Addresses,
}

impl<'a> Source<'a> {
    pub fn new(bodies: &'a Bodies, group: Group) -> Self {
        Self {
            bodies,
            group,
            addresses: bodies.moving.table.addresses(group),
        }
    }

    /// The three numbers of a motion.
    pub fn of(&self, place: Place) -> [f32; 3] {
        let [x, y, angular, _] = self.bodies.group(self.group, place);
        [x, y, angular]
    }

    /// # Safety
    /// The body must be a moving one, which no other thread uses.
    pub unsafe fn set(&self, place: Place, [x, y, angular]: [f32; 3]) {
        // SAFETY: the caller's promise is the same.
        unsafe {
            self.addresses
                .store(Group::Velocity, place.row(), [x, y, angular, angular])
        }
    }

    /// The pose of a body that is not dynamic, or else its velocity.
    #[inline(never)]
    fn of_fixed(&self, place: Place) -> [f32; 4] {
        match (self.group, place) {
            (Group::Pose, Place::NOWHERE) => Pose::default().quad(),
            (Group::Pose, _) => self.bodies.pose(place).quad(),
            _ if place.is_static() => [0.0; 4],
            _ => self.bodies.group(Group::Velocity, place),
        }
    }
}

/// An impulse on B, with its opposite on A, and the angular impulse about each one's centre.
#[derive(Clone, Copy)]
pub(super) struct Wrench<V> {
    pub linear: WideVec<V>,
    pub angular: [V; 2],
}

/// The velocity, or the travel, of one body.
#[derive(Clone, Copy)]
pub(super) struct Motion<V> {
    pub linear: WideVec<V>,
    pub angular: V,
}

impl<V: Lanes> Motion<V> {
    #[inline(always)]
    pub fn zero() -> Self {
        Self {
            linear: WideVec::zero(),
            angular: V::zero(),
        }
    }

    #[inline(always)]
    pub fn scaled(self, factor: f32) -> Self {
        Self {
            linear: self.linear * V::splat(factor),
            angular: self.angular * V::splat(factor),
        }
    }
}

/// `V::WIDTH` adjacent rows of one class, with the right to write them and their dynamic bodies.
#[derive(Clone, Copy)]
pub(super) struct Row<V> {
    words: *mut f32,
    pub family: Family,
    pub dynamic: [bool; 2],
    lanes: PhantomData<V>,
}

impl<V: Lanes> Row<V> {
    /// # Safety
    /// The lanes must lie in one block of this class, and name bodies of every [`Source`] that they
    /// are given. No other thread may use them, or their dynamic bodies, while the result lives.
    #[inline(always)]
    pub unsafe fn new(words: *mut f32, Class { family, dynamic }: Class) -> Self {
        Self {
            words,
            family,
            dynamic,
            lanes: PhantomData,
        }
    }

    /// The check costs nothing, since the field is a constant and the kernels branch on the family.
    #[inline(always)]
    fn at(self, field: usize) -> *mut f32 {
        assert!(field <= field::JOINT || (field < field::COUNT && self.family != Family::Hinge));
        self.words.wrapping_add(field * MAX_WIDTH)
    }

    #[inline(always)]
    pub fn get(self, field: usize) -> V {
        // SAFETY: see `new`; `at` checks that the row has the field.
        unsafe { V::load(self.at(field)) }
    }

    #[inline(always)]
    pub fn set(self, field: usize, value: V) {
        // SAFETY: as in `get`.
        unsafe { value.store(self.at(field)) }
    }

    #[inline(always)]
    pub fn vector(self, field: usize) -> WideVec<V> {
        WideVec::new(self.get(field), self.get(field + 1))
    }

    #[inline(always)]
    pub fn set_vector(self, field: usize, value: WideVec<V>) {
        self.set(field, value.x);
        self.set(field + 1, value.y);
    }

    /// A number of A and the same of B.
    #[inline(always)]
    pub fn both(self, field: usize) -> [V; 2] {
        [self.get(field), self.get(field + 1)]
    }

    #[inline(always)]
    pub fn both_vectors(self, field: usize) -> [WideVec<V>; 2] {
        [self.vector(field), self.vector(field + 2)]
    }

    #[inline(always)]
    fn place(self, side: usize, lane: usize) -> u32 {
        assert!(side < 2 && lane < V::WIDTH);
        // SAFETY: see `new`.
        unsafe { *self.at(field::PLACES + side).add(lane).cast() }
    }

    /// A group of the bodies on one side. One that is not dynamic gives its velocity for its travel.
    #[inline(always)]
    pub fn gather(self, source: &Source, group: Group, side: usize) -> [V; 4] {
        if self.dynamic[side] {
            // SAFETY: see `new`.
            return unsafe {
                source
                    .addresses
                    .gather(group, |lane| self.place(side, lane) as usize)
            };
        }
        let (mut quads, mut last) = ([[0.0; 4]; MAX_WIDTH], None);
        for (lane, quad) in quads[..V::WIDTH].iter_mut().enumerate() {
            // Empty lanes repeat the last row's body, and many joints hang from one.
            let place = Place(self.place(side, lane));
            *quad = match last {
                Some((known, numbers)) if known == place => numbers,
                _ => source.of_fixed(place),
            };
            last = Some((place, *quad));
        }
        let quads = quads.as_mut_ptr();
        // SAFETY: the array has a quad for each lane.
        unsafe { V::load_quads(|lane| quads.add(lane).cast()) }
    }

    /// From a source of velocities or of travels, which have the same shape.
    #[inline(always)]
    pub fn motion(self, source: &Source, side: usize) -> Motion<V> {
        let [x, y, angular, _] = self.gather(source, Group::Velocity, side);
        Motion {
            linear: WideVec::new(x, y),
            angular,
        }
    }

    #[inline(always)]
    pub fn set_motion(self, source: &Source, side: usize, Motion { linear, angular }: Motion<V>) {
        if self.dynamic[side] {
            let (row, fields) = (
                |lane| self.place(side, lane) as usize,
                [linear.x, linear.y, angular, angular],
            );
            // SAFETY: see `new`.
            unsafe { source.addresses.scatter(Group::Velocity, row, fields) }
        }
    }

    #[inline(always)]
    pub fn apply(self, [a, b]: &mut [Motion<V>; 2], wrench: Wrench<V>) {
        let (linear, angular) = (
            self.both(field::LINEAR_SHARES),
            self.both(field::ANGULAR_SHARES),
        );
        a.linear = a.linear - wrench.linear * linear[0];
        b.linear = b.linear + wrench.linear * linear[1];
        a.angular = a.angular - wrench.angular[0] * angular[0];
        b.angular = b.angular + wrench.angular[1] * angular[1];
    }
}

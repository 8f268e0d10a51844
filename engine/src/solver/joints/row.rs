//! A joint row as the kernels see it, and its way to its bodies.
#![allow(unsafe_code)]

use crate::base::lanes::{Lanes, MAX_WIDTH};
use crate::base::math::Pose;
use crate::base::wide_math::WideVec;
use crate::bodies::layout::{Addresses, Group, View};
use crate::bodies::{Bodies, Place};
use crate::joints::{Family, field};
use core::marker::PhantomData;

/// One group of every body.
#[derive(Clone, Copy)]
pub(crate) struct Source<'a> {
    bodies: &'a Bodies,
    addresses: Addresses,
}

/// What joints read and write of the bodies.
pub(crate) struct Sources<'a> {
    pub poses: Source<'a>,
    pub travels: Source<'a>,
    pub velocities: Source<'a>,
    pub free: Source<'a>,
}

impl<'a> Sources<'a> {
    pub fn new(bodies: &'a Bodies) -> Self {
        let source = |group| Source {
            bodies,
            addresses: bodies.moving.table.addresses(group),
        };
        Self {
            poses: source(Group::Pose),
            travels: source(Group::Travel),
            velocities: source(Group::Velocity),
            free: source(Group::FREE_VELOCITY),
        }
    }
}

impl Source<'_> {
    /// The three numbers of a motion, of which a static body and the world have none.
    #[cfg_attr(not(target_os = "none"), inline(always))]
    pub fn of(&self, place: Place) -> [f32; 3] {
        if place.0 as usize >= self.bodies.moving.len {
            return [0.0; 3];
        }
        // SAFETY: the row exists, and whoever writes it vouches that nothing else uses it.
        let [x, y, angular, _] = unsafe { self.addresses.load(Group::Velocity, place.0 as usize) };
        [x, y, angular]
    }

    /// # Safety
    /// The body must be a moving one, which no other thread uses.
    #[cfg_attr(not(target_os = "none"), inline(always))]
    pub unsafe fn set(&self, place: Place, [x, y, angular]: [f32; 3]) {
        let quad = [x, y, angular, angular];
        // SAFETY: the caller's promise is the same.
        unsafe { self.addresses.store(Group::Velocity, place.row(), quad) }
    }

    /// # Safety
    /// As for `set`.
    pub unsafe fn add(&self, place: Place, factor: f32, change: [f32; 3]) {
        let old = self.of(place);
        let new = core::array::from_fn(|axis| old[axis] + factor * change[axis]);
        // SAFETY: the caller's promise is the same.
        unsafe { self.set(place, new) }
    }

    /// The pose of a body that is not dynamic, or else its velocity.
    #[inline(never)]
    fn of_fixed(&self, group: Group, place: Place) -> [f32; 4] {
        match place {
            Place::NOWHERE if group == Group::Pose => Pose::default().quad(),
            Place::NOWHERE => [0.0; 4],
            _ => self.bodies.group(group, place),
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
    pub unsafe fn new(words: *mut f32, family: Family, dynamic: [bool; 2]) -> Self {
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
    fn places(self, side: usize) -> impl Fn(usize) -> usize + Copy {
        let places = self.at(field::PLACES + side).cast::<u32>();
        move |lane| {
            assert!(lane < V::WIDTH);
            // SAFETY: see `new`.
            unsafe { *places.add(lane) as usize }
        }
    }

    /// A group of the bodies on one side. One that is not dynamic gives its velocity for its travel.
    #[inline(always)]
    pub fn gather(self, source: &Source, group: Group, side: usize) -> [V; 4] {
        let places = self.places(side);
        if self.dynamic[side] && V::WIDTH == 1 && MAX_WIDTH > 1 && group == Group::Velocity {
            // One by one, as the last joint stored them: a wider load would wait for those stores to end.
            // SAFETY: see `new`.
            let read =
                |field| unsafe { source.addresses.at(group, field, places(0)).read_volatile() };
            return [
                V::splat(read(0)),
                V::splat(read(1)),
                V::splat(read(2)),
                V::zero(),
            ];
        }
        if self.dynamic[side] {
            // SAFETY: see `new`.
            return unsafe { source.addresses.gather(group, places) };
        }
        let common = (0..V::WIDTH).fold(u32::MAX, |bits, lane| bits & places(lane) as u32);
        if group != Group::Pose && Place(common).is_static() {
            return [V::zero(); 4];
        }
        let (mut quads, mut last) = ([[0.0; 4]; MAX_WIDTH], None);
        for (lane, quad) in quads[..V::WIDTH].iter_mut().enumerate() {
            // Empty lanes repeat the last row's body, and many joints hang from one.
            let place = Place(places(lane) as u32);
            *quad = match last {
                Some((known, numbers)) if known == place => numbers,
                _ => source.of_fixed(group, place),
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
            let (to, fields) = (source.addresses, [linear.x, linear.y, angular, angular]);
            // SAFETY: see `new`.
            unsafe { to.scatter(Group::Velocity, self.places(side), fields) }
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

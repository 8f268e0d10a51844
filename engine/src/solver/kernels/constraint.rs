//! A contact row as the kernels see it, and the arithmetic that all their passes share.

use crate::base::compact;
use crate::base::lanes::{Lanes, MAX_WIDTH};
use crate::bodies::layout::{Group, View};
use crate::collision::Kind;
use crate::contacts::Block;
use crate::contacts::field::{self, Point};
use core::marker::PhantomData;

/// Runs a block for each point of a row. A build for size would not unroll a loop, and every
/// field's offset would then be looked up as it runs.
macro_rules! each_point {
    (|$index:tt, $point:tt| $body:block) => {{
        let ($index, $point) = (0, crate::contacts::field::POINTS[0]);
        $body
        if KIND != crate::collision::Kind::Round as u8 {
            let ($index, $point) = (1, crate::contacts::field::POINTS[1]);
            $body
        }
    }};
}
pub(super) use each_point;

/// `V::WIDTH` adjacent rows of one kind, with the right to write them and their dynamic bodies.
#[derive(Clone, Copy)]
pub(super) struct Row<V, L, const KIND: u8> {
    view: L,
    words: *mut f32,
    lanes: PhantomData<V>,
}

impl<V: Lanes, L: View, const KIND: u8> Row<V, L, KIND> {
    pub const ROUND: bool = KIND == Kind::Round as u8;
    pub const ANCHORED: bool = KIND == Kind::Anchored as u8;

    /// # Safety
    /// The lanes must lie in the block and name bodies of the view, and no other thread may use
    /// them, or write those bodies, while the result lives.
    #[inline(always)]
    pub unsafe fn new(view: L, block: *mut Block, lane: usize) -> Self {
        Self {
            view,
            words: block.cast::<f32>().wrapping_add(lane),
            lanes: PhantomData,
        }
    }

    /// One of the lanes alone.
    #[inline(always)]
    pub fn lane(self, lane: usize) -> Single {
        assert!(lane < V::WIDTH);
        Single(self.words.wrapping_add(lane))
    }

    #[inline(always)]
    pub fn get(self, field: usize) -> V {
        debug_assert!(field < field::COUNT);
        // SAFETY: see `new`; every caller passes a constant of `field`.
        unsafe { V::load(self.words.add(field * MAX_WIDTH)) }
    }

    #[inline(always)]
    pub fn set(self, field: usize, value: V) {
        debug_assert!(field < field::COUNT);
        // SAFETY: as in `get`.
        unsafe { value.store(self.words.add(field * MAX_WIDTH)) }
    }

    /// A group of the dynamic bodies on one side.
    #[inline(always)]
    pub fn gather(self, group: Group, side: usize) -> [V; 4] {
        // SAFETY: see `new`.
        unsafe {
            self.view
                .gather(group, |lane| self.lane(lane).word(side) as usize)
        }
    }

    #[inline(always)]
    fn scatter(self, group: Group, side: usize, fields: [V; 4]) {
        // SAFETY: see `new`.
        unsafe {
            self.view
                .scatter(group, |lane| self.lane(lane).word(side) as usize, fields)
        }
    }
}

/// One row, of any kind and layout.
#[derive(Clone, Copy)]
pub(super) struct Single(*mut f32);

impl Single {
    /// The row that many lanes further on.
    ///
    /// # Safety
    /// That lane must be of the same `Row`.
    #[inline(always)]
    pub unsafe fn beside(self, lanes: usize) -> Self {
        Self(self.0.wrapping_add(lanes))
    }

    /// Where a field of this row lies, with those of the next lanes after it.
    #[inline(always)]
    pub fn address(self, field: usize) -> *mut f32 {
        self.0.wrapping_add(field * MAX_WIDTH)
    }

    #[inline(always)]
    pub fn word(self, field: usize) -> u32 {
        assert!(field < field::COUNT);
        // SAFETY: it is a lane of a `Row`.
        unsafe { *self.0.add(field * MAX_WIDTH).cast() }
    }
}

/// The velocity, or the travel, of a contact's bodies while impulses are applied to them.
///
/// The linear parts are followed as one speed along the normal, and written out once at the end.
pub(super) struct Motion<V, L, const KIND: u8> {
    row: Row<V, L, KIND>,
    group: Group,
    a: [V; 4],
    b: [V; 4],
    parting: V,
    pushed: V,
    /// Turns the surface speed of a body that is not dynamic into this group's unit.
    surface_time: V,
}

impl<V: Lanes, L: View, const KIND: u8> Motion<V, L, KIND> {
    const ROUND: bool = Row::<V, L, KIND>::ROUND;
    const ANCHORED: bool = Row::<V, L, KIND>::ANCHORED;

    #[inline(always)]
    pub fn velocity(row: Row<V, L, KIND>) -> Self {
        Self::gather(row, Group::Velocity, 1.0)
    }

    /// The velocity that gravity and forces alone give in a step's first substep.
    #[inline(always)]
    pub fn free(row: Row<V, L, KIND>) -> Self {
        Self::gather(row, Group::Previous, 1.0)
    }

    #[inline(always)]
    pub fn travel(row: Row<V, L, KIND>, elapsed: f32) -> Self {
        Self::gather(row, Group::Travel, elapsed)
    }

    compact! {
        #[inline(always)]
        fn gather(row: Row<V, L, KIND>, group: Group, surface_time: f32) -> Self {
            let a = if Self::ANCHORED {
                [V::zero(); 4]
            } else {
                row.gather(group, field::A)
            };
            let b = row.gather(group, field::B);
            let parting =
                (b[0] - a[0]) * row.get(field::NORMAL_X) + (b[1] - a[1]) * row.get(field::NORMAL_Y);
            // −0 is the one number whose addition the compiler may drop.
            Self {
                row,
                group,
                a,
                b,
                parting,
                pushed: V::splat(-0.0),
                surface_time: V::splat(surface_time),
            }
        }
    }

    /// The part of a relative speed that comes from turning.
    #[inline(always)]
    fn turning(&self, lever_a: usize, lever_b: usize) -> V {
        let of_a = if Self::ANCHORED {
            self.surface_time
        } else {
            self.a[2]
        };
        self.b[2] * self.row.get(lever_b) - of_a * self.row.get(lever_a)
    }

    compact! {
        #[inline(always)]
        fn twist(&mut self, lever_a: usize, lever_b: usize, impulse: V) {
            let row = self.row;
            if !Self::ANCHORED {
                self.a[2] = self.a[2] - row.get(field::INVERSE_INERTIA_A) * row.get(lever_a) * impulse;
            }
            self.b[2] = self.b[2] + row.get(field::INVERSE_INERTIA_B) * row.get(lever_b) * impulse;
        }
    }

    /// Of A, which is zero unless it is dynamic, and of B.
    #[inline(always)]
    pub fn spins(&self) -> [V; 2] {
        [self.a[2], self.b[2]]
    }

    /// The sum of the impulses along the normal so far.
    #[inline(always)]
    pub fn pushed(&self) -> V {
        self.pushed
    }

    compact! {
        /// How fast B leaves A at a point.
        #[inline(always)]
        pub fn parting(&self, point: Point) -> V {
            if Self::ROUND {
                self.parting
            } else {
                self.parting + self.turning(point.lever_a, point.lever_b)
            }
        }
    }

    compact! {
        /// How fast B slides over A. Impulses along the normal change only the turning part of it.
        #[inline(always)]
        pub fn sliding(&self) -> V {
            let (row, a, b) = (self.row, self.a, self.b);
            let linear =
                (b[1] - a[1]) * row.get(field::NORMAL_X) - (b[0] - a[0]) * row.get(field::NORMAL_Y);
            linear + self.turning(field::TANGENT_LEVER_A, field::TANGENT_LEVER_B)
        }
    }

    compact! {
        #[inline(always)]
        pub fn push(&mut self, point: Point, impulse: V) {
            self.parting = self.parting + linear_response(self.row) * impulse;
            self.pushed = self.pushed + impulse;
            if !Self::ROUND {
                self.twist(point.lever_a, point.lever_b, impulse);
            }
        }
    }

    /// The same over the running surfaces, which friction works against.
    #[inline(always)]
    pub fn slipping(&self, has_treads: bool) -> V {
        match has_treads {
            true => self.sliding() + self.row.get(field::SURFACE_SPEED),
            false => self.sliding(),
        }
    }

    /// Turns B, and A the other way, by an angular impulse.
    #[inline(always)]
    pub fn roll(&mut self, impulse: V) {
        if !Self::ANCHORED {
            self.a[2] = self.a[2] - self.row.get(field::INVERSE_INERTIA_A) * impulse;
        }
        self.b[2] = self.b[2] + self.row.get(field::INVERSE_INERTIA_B) * impulse;
    }

    /// Writes the bodies back.
    #[inline(always)]
    pub fn finish(self) {
        let x = self.row.get(field::NORMAL_X) * self.pushed;
        let y = self.row.get(field::NORMAL_Y) * self.pushed;
        self.scatter(x, y);
    }

    compact! {
        /// Applies an impulse along the tangent, and writes the bodies back.
        #[inline(always)]
        pub fn finish_with_friction(mut self, impulse: V) {
            self.twist(field::TANGENT_LEVER_A, field::TANGENT_LEVER_B, impulse);
            let (normal_x, normal_y) = (self.row.get(field::NORMAL_X), self.row.get(field::NORMAL_Y));
            let x = normal_x * self.pushed - normal_y * impulse;
            let y = normal_y * self.pushed + normal_x * impulse;
            self.scatter(x, y);
        }
    }

    compact! {
        #[inline(always)]
        fn scatter(self, x: V, y: V) {
            let Self {
                row, group, a, b, ..
            } = self;
            if !Self::ANCHORED {
                let mass = row.get(field::INVERSE_MASS_A);
                row.scatter(
                    group,
                    field::A,
                    [a[0] - mass * x, a[1] - mass * y, a[2], a[2]],
                );
            }
            let mass = row.get(field::INVERSE_MASS_B);
            row.scatter(
                group,
                field::B,
                [b[0] + mass * x, b[1] + mass * y, b[2], b[2]],
            );
        }
    }
}

/// The relative speed that a unit impulse gives, turning aside.
#[inline(always)]
pub(super) fn linear_response<V: Lanes, L: View, const KIND: u8>(row: Row<V, L, KIND>) -> V {
    let of_b = row.get(field::INVERSE_MASS_B);
    if Row::<V, L, KIND>::ANCHORED {
        of_b
    } else {
        row.get(field::INVERSE_MASS_A) + of_b
    }
}

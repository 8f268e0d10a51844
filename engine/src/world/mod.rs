//! The world: its making, its size and its pools.

mod activity;
mod arrange;
mod arranger;
mod checkpoint;
#[cfg(feature = "compounds")]
mod compound;
#[cfg(feature = "continuous")]
mod continuous;
#[cfg(feature = "queries")]
mod draw;
mod edit;
mod growth;
#[cfg(feature = "impacts")]
mod impacts;
mod index;
mod insert;
#[cfg(feature = "joints")]
mod joints;
mod kind;
mod platform;
mod query;
mod read;
mod reshape;
mod sleep;
#[cfg(feature = "snapshots")]
mod snapshot;
mod solver;
mod step;
mod target;
#[cfg(feature = "queries")]
mod walk;

use crate::base::error::{BodyError, OutOfMemory, SetupError};
use crate::base::memory::{Pool, grown};
use crate::base::workers::Workers;
use crate::bodies::Bodies;
use crate::broadphase::PairFinder;
use crate::contacts::Contacts;
use crate::joints::Joints;
use crate::settings::{Limits, MAX_ITEMS, Settings};
use crate::solver::{Direct, Tuning};
use alloc::boxed::Box;
use alloc::vec::Vec;
pub use checkpoint::Checkpoint;
pub use platform::Platform;
pub use query::{Hit, QueryFilter};
pub use read::{Contact, ContactPoint};
pub use step::StepReport;
#[cfg(feature = "queries")]
pub use {
    draw::Drawn,
    query::Separation,
    walk::{Footing, Surface, Walker},
};

/// Bodies, the contacts between them, and the means to advance them.
///
/// The same calls give the same bits on every [`Platform`] and target.
pub struct World {
    settings: Settings,
    platform: Platform,
    tuning: Tuning,
    bodies: Bodies,
    contacts: Contacts,
    /// Boxed, since a microcontroller's stack holds a few copies of a world while one is made.
    joints: Box<Joints>,
    direct: Box<Direct>,
    finder: PairFinder,
    workers: Workers,
    arranger: arranger::Arranger,
    /// Scratch lists of slots, each with room for every moving body. Runs and sweeps borrow the first.
    island: Vec<u32>,
    disturbed: Vec<u32>,
    /// How often it has been saved into a checkpoint, and the sorted addresses of their memory.
    saves: u64,
    checkpoints: Vec<usize>,
    index: index::Index,
    continuous: bool,
    steps: u64,
    /// How many of the contacts' events belong to the last step.
    delivered: usize,
    /// Whether a force has been applied since the last step.
    forces: bool,
    /// Whether any body has ever walked.
    has_walkers: bool,
    /// Whether the last step left a body that is not finite.
    not_finite: bool,
    /// The most extra iterations that any body has, and how many have them unless that is 0.
    most_extra_iterations: u8,
    bodies_with_most: u32,
}

impl World {
    /// An empty world on the default platform.
    pub fn new(settings: Settings) -> Result<Self, SetupError> {
        Self::with_platform(settings, Platform::default())
    }

    /// An empty world in a chosen layout, width and number of threads.
    pub fn with_platform(settings: Settings, platform: Platform) -> Result<Self, SetupError> {
        settings.validate()?;
        platform.validate()?;
        let tuning = Tuning::new(&settings);
        // First what can fail, so that the rest is made in its place and not copied there.
        let workers = Workers::start(platform.threads)?;
        let mut world = Self {
            settings,
            platform,
            tuning,
            bodies: Bodies::new(
                platform.layout.table(platform.payload),
                settings.contact_margin,
                tuning.step,
            ),
            contacts: Contacts::new(platform.threads),
            joints: Box::new(Joints::new(
                tuning.substep,
                tuning.substeps,
                platform.threads,
            )),
            direct: Box::default(),
            finder: PairFinder::new(&settings, platform.simd),
            workers,
            arranger: Default::default(),
            island: Vec::new(),
            disturbed: Vec::new(),
            saves: 0,
            checkpoints: Vec::new(),
            index: Default::default(),
            continuous: cfg!(feature = "continuous"),
            steps: 0,
            delivered: 0,
            forces: false,
            has_walkers: false,
            not_finite: false,
            most_extra_iterations: 0,
            bodies_with_most: 0,
        };
        world.bodies.statics.tree.set_simd(platform.simd);
        world.index.tree.set_simd(platform.simd);
        world.finder.prepare(&settings, platform.threads)?;
        if let Some(limits) = settings.limits() {
            world.reserve_fixed(&limits)?;
        }
        Ok(world)
    }

    /// The settings that it was made with.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// The platform that it runs on.
    pub fn platform(&self) -> &Platform {
        &self.platform
    }

    /// Makes room for that many more bodies at once. A fixed world has all its room already.
    pub fn reserve(&mut self, moving: usize, statics: usize) -> Result<(), BodyError> {
        if self.settings.limits().is_some() {
            return Ok(());
        }
        let bodies = &self.bodies;
        let more = moving.saturating_add(statics);
        if more > MAX_ITEMS as usize - bodies.len() {
            return Err(BodyError::Full);
        }
        let slots = bodies.slots.all.len() + more.saturating_sub(bodies.slots.free_count);
        Ok(self.reserve_total(
            slots,
            bodies.moving.len + moving,
            bodies.statics.len() + statics,
        )?)
    }

    /// The bytes of heap that the world holds, its threads' stacks aside.
    pub fn memory(&self) -> usize {
        self.bodies.bytes()
            + self.contacts.bytes()
            + self.joints.bytes()
            + size_of::<Direct>()
            + self.direct.bytes()
            + self.finder.bytes()
            + self.arranger.bytes()
            + self.index.tree.bytes()
            + self.island.bytes()
            + self.disturbed.bytes()
            + self.checkpoints.bytes()
    }

    /// Takes all the memory that a fixed world will have.
    #[inline(never)]
    fn reserve_fixed(&mut self, limits: &Limits) -> Result<(), OutOfMemory> {
        let [moving, statics] =
            [limits.moving, limits.statics].map(|most| most.min(limits.bodies) as usize);
        let (slots, pieces) = (limits.bodies as usize, limits.pieces as usize);
        #[cfg(feature = "compounds")]
        if pieces > 0 {
            self.reserve_pieces(slots, pieces, pieces)?;
        }
        self.reserve_total(slots, moving, statics)?;
        self.bodies.groups.lengthen(slots)?;
        if cfg!(feature = "surfaces") {
            self.bodies.treads.lengthen(slots)?;
        }
        self.bodies.moving.gravity_scales.lengthen(moving)?;
        self.bodies
            .hulls
            .reserve_total((limits.shapes as usize).min(slots + pieces))?;
        #[cfg(feature = "joints")]
        self.reserve_fixed_joints(limits)?;
        if self.continuous && self.finder.is_on() {
            self.prepare_index(0)?;
        }
        if self.finder.is_on() {
            // The begins and ends of one step, and the ends of removing every body after it.
            self.contacts
                .reserve_total(limits.contacts as usize, 3 * limits.contacts as usize)?;
        }
        Ok(())
    }

    /// Grows what is too small of every pool that is sized by the bodies. The tables come last,
    /// since their capacity is what says that the rest is there.
    fn reserve_total(
        &mut self,
        slots: usize,
        moving: usize,
        statics: usize,
    ) -> Result<(), OutOfMemory> {
        let enough = |capacity, needed| {
            if needed > capacity {
                grown(capacity, needed)
            } else {
                capacity
            }
        };
        let slots = enough(self.bodies.slots.all.capacity(), slots);
        let moving = enough(self.bodies.moving.capacity, moving);
        let statics = enough(self.bodies.statics.capacity, statics);
        self.finder
            .reserve_total(slots, moving, self.bodies.pieces.capacity())?;
        if self.contacts.schedule.regions.most() > 0 {
            self.contacts.schedule.regions.reserve_total(moving)?;
            self.joints.schedule.regions.reserve_total(moving)?;
            self.arranger.reserve_total(moving)?;
        }
        if self.settings.sleeps() || self.finder.is_on() {
            self.island.reserve_total(moving)?;
        }
        if self.settings.sleeps() {
            self.disturbed.reserve_total(moving)?;
        }
        self.bodies.slots.reserve_total(slots)?;
        self.bodies.grow_moving(moving)?;
        self.bodies.grow_statics(statics)
    }
}

impl core::fmt::Debug for World {
    fn fmt(&self, f: &mut core::fmt::Formatter) -> core::fmt::Result {
        let mut world = f.debug_struct("World");
        world
            .field("bodies", &self.len())
            .field("steps", &self.steps)
            .finish_non_exhaustive()
    }
}

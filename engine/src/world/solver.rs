//! Lends the world to the solver.

use super::World;
use crate::solver::Passes;
use crate::solver::kernels::Frame;

/// Without contacts, a speed takes many steps to fall from negligible to denormal.
const SNAP_PERIOD: u64 = 32;
/// Integration touches over 100 MB of this many bodies.
const UNCACHED_BODIES: usize = 2_000_000;

impl World {
    /// The schedule must be up to date.
    pub(super) fn solver(&mut self) -> Passes<'_> {
        let contacts = &self.contacts;
        assert!(!contacts.rows.changed);
        Passes {
            frame: Frame {
                bodies: &self.bodies,
                blocks: contacts.rows.blocks.raw(),
                parted: contacts.rows.parted.raw(),
                tuning: self.tuning,
                simd: self.platform.simd,
                forces: self.forces,
                snap: !contacts.schedule.solid().is_empty()
                    || self.steps.is_multiple_of(SNAP_PERIOD),
                streaming: cfg!(target_arch = "x86_64")
                    && self.bodies.moving.awake >= UNCACHED_BODIES,
                bouncy: contacts.bouncy > 0,
            },
            contacts,
            workers: &self.workers,
            solver: self.settings.solver,
            most_extra_iterations: self.most_extra_iterations,
            removals: self.removals * usize::from(self.workers.threads() > 1),
        }
    }
}

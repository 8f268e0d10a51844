//! Checkpoints: a copy of a world's pools in memory that is reused, and the way back in place.
#![allow(unsafe_code)]

use super::World;
use crate::base::error::{CheckpointError, OutOfMemory};
use crate::base::memory::Pool;
use crate::base::tape::{Checkpointed, EDITED, Recording, Tape};

/// A moment of one world, for [`World::restore`]. Keep it and save into it again: it reuses its
/// memory. Unlike a [snapshot](World::save), it cannot leave the world that it was taken of.
#[derive(Default)]
pub struct Checkpoint {
    /// The address of its world, or 0 if it is empty.
    world: usize,
    /// The static bodies seldom change, and are copied only if their stamp has.
    statics: Recording,
    statics_stamp: u64,
    rest: Recording,
}

impl Checkpoint {
    /// One that holds nothing yet, and no memory.
    pub const fn new() -> Self {
        Self {
            world: 0,
            statics: Recording::new(),
            statics_stamp: EDITED,
            rest: Recording::new(),
        }
    }

    /// The bytes of heap that it holds.
    pub fn memory(&self) -> usize {
        self.statics.bytes() + self.rest.bytes()
    }
}

impl core::fmt::Debug for Checkpoint {
    fn fmt(&self, f: &mut core::fmt::Formatter) -> core::fmt::Result {
        let mut checkpoint = f.debug_struct("Checkpoint");
        checkpoint
            .field("memory", &self.memory())
            .finish_non_exhaustive()
    }
}

#[cfg(feature = "rollback")]
impl World {
    /// Saves all of the world into a checkpoint, in place of what that held. The world goes on
    /// unchanged.
    ///
    /// It takes room for full pools, so it allocates again only after the world has grown, which a
    /// fixed one never does. If that fails, the checkpoint is left empty.
    pub fn checkpoint(&mut self, into: &mut Checkpoint) -> Result<(), CheckpointError> {
        let is_update = self.has_saved(into);
        (into.world, self.saves) = (0, self.saves + 1);
        self.save_parts(into, is_update)
            .map_err(|_| CheckpointError::OutOfMemory)?;
        into.world = self.address();
        Ok(())
    }

    fn save_parts(&mut self, into: &mut Checkpoint, is_update: bool) -> Result<(), OutOfMemory> {
        let (new, bodies) = (self.saves, &mut self.bodies);
        let stamp = match bodies.statics.stamp {
            EDITED => new,
            stamp => stamp,
        };
        if !is_update || stamp != into.statics_stamp {
            // SAFETY: the stamp is new, and nothing of the last save is kept.
            unsafe { (into.statics).save(new, false, &mut |tape| bodies.copy_statics(tape))? };
            (bodies.statics.stamp, into.statics_stamp) = (stamp, stamp);
        }
        // SAFETY: the stamp is new, and it is an update only of this world's own save.
        unsafe {
            into.rest
                .save(new, is_update, &mut |tape| self.copy(tape))?
        };
        if let Err(index) = self.checkpoints.binary_search(&into.rest.address()) {
            self.checkpoints.reserve_total(self.checkpoints.len() + 1)?;
            self.checkpoints.insert(index, into.rest.address());
        }
        Ok(())
    }

    /// Takes the world back to a checkpoint of itself, without allocating. The same calls then give
    /// the same bits again.
    ///
    /// All comes back: bodies and joints under their old handles, user values, payloads, events and
    /// the count of steps. A handle that was given out since must not be used: like the body that it
    /// named, it may be given out again.
    pub fn restore(&mut self, from: &Checkpoint) -> Result<(), CheckpointError> {
        if from.world == 0 {
            return Err(CheckpointError::Empty);
        } else if !self.has_saved(from) {
            return Err(CheckpointError::OtherWorld);
        }
        if self.bodies.statics.stamp != from.statics_stamp {
            // SAFETY: it was saved from this world's static bodies.
            unsafe { (from.statics).restore(&mut |tape| self.bodies.copy_statics(tape)) };
            self.bodies.statics.stamp = from.statics_stamp;
        }
        // SAFETY: it was saved from this world.
        unsafe { from.rest.restore(&mut |tape| self.copy(tape)) };
        self.finder.moved = true;
        Ok(())
    }

    /// Whether the last save into a checkpoint was this world's.
    ///
    /// Living worlds differ in address. One that has the address of a dead one was made while the
    /// checkpoint held its memory, so it has saved into no other at that place. A count of worlds
    /// would wrap, and some targets have no atomic addition to keep it with.
    fn has_saved(&self, checkpoint: &Checkpoint) -> bool {
        let memory = checkpoint.rest.address();
        checkpoint.world == self.address() && self.checkpoints.binary_search(&memory).is_ok()
    }

    /// Of a box that lives as long as the world, and stays where it is when the world moves.
    fn address(&self) -> usize {
        core::ptr::from_ref(&*self.joints).addr()
    }
}

impl Checkpointed for World {
    fn copy(&mut self, tape: &mut Tape) {
        let Self {
            settings,
            tuning,
            bodies,
            contacts,
            joints,
            finder,
            arranger,
            continuous,
            steps,
            delivered,
            forces,
            not_finite,
            most_extra_iterations,
            bodies_with_most,
            has_walkers: _,
            platform: _,
            workers: _,
            direct: _,
            island: _,
            disturbed: _,
            index: _,
            saves: _,
            checkpoints: _,
        } = self;
        tape.value(&mut settings.gravity);
        tape.value(tuning);
        bodies.copy(tape);
        contacts.copy(tape);
        joints.copy(tape);
        finder.copy(tape);
        arranger.copy(tape);
        tape.value(continuous);
        tape.value(steps);
        tape.value(delivered);
        tape.value(forces);
        tape.value(not_finite);
        tape.value(most_extra_iterations);
        tape.value(bodies_with_most);
    }
}

#[cfg(test)]
mod tests {
    use crate::{
        BodyDef, BodyKind, Checkpoint, Compound, Figure, Part, Pose, Settings, Shape, World,
    };

    #[test]
    fn moving_bodies_leave_the_static_ones_stamped() {
        let mut world = World::new(Settings::default()).unwrap();
        let mut def = BodyDef::new(Shape::rectangle(1.0, 1.0).unwrap());
        let compound = Compound::new([Part::new(Figure::Convex(def.shape))].into()).unwrap();
        def.kind = BodyKind::Static;
        world.insert(&def).unwrap();
        world.checkpoint(&mut Checkpoint::new()).unwrap();
        (def.kind, def.position.y, def.velocity.y) = (BodyKind::Dynamic, 3.0, -200.0);
        for body in [world.insert(&def), world.insert_compound(&def, &compound)] {
            (0..60).for_each(|_| _ = world.step().unwrap());
            world.set_pose(body.unwrap(), Pose::default()).unwrap();
            world.remove(body.unwrap()).unwrap();
        }
        assert_eq!(world.bodies.statics.stamp, world.saves);
    }
}

//! Checkpoints: a copy of a world's pools in memory that is reused, and the way back in place.
#![allow(unsafe_code)]

use super::World;
use super::stamps::{PARTS, Part, Stamps, new_stamp};
use crate::base::error::CheckpointError;
use crate::base::tape::{Checkpointed, Recording, Tape};

/// A moment of one world, for [`World::restore`]. Keep it and save into it again: it reuses its
/// memory. Unlike a [snapshot](World::save), it cannot leave the world that it was taken of.
#[derive(Default)]
pub struct Checkpoint {
    stamps: Stamps,
    parts: [Recording; PARTS.len()],
}

impl Checkpoint {
    /// One that holds nothing yet, and no memory.
    pub const fn new() -> Self {
        Self {
            stamps: Stamps {
                world: 0,
                parts: [0; PARTS.len()],
            },
            parts: [const { Recording::new() }; PARTS.len()],
        }
    }

    /// The bytes of heap that it holds.
    pub fn memory(&self) -> usize {
        self.parts.iter().map(Recording::bytes).sum()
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
        let held = core::mem::take(&mut into.stamps);
        if self.stamps.world == 0 {
            self.stamps.world = new_stamp();
        }
        for (part, recording) in PARTS.into_iter().zip(&mut into.parts) {
            let stamp = &mut self.stamps.parts[part as usize];
            if *stamp == 0 && !matches!(part, Part::Rest) {
                *stamp = new_stamp();
            }
            if *stamp == 0 || *stamp != held.parts[part as usize] {
                let list = &mut |tape: &mut Tape| self.copy_part(part, tape);
                recording
                    .reserve(list)
                    .map_err(|_| CheckpointError::OutOfMemory)?;
                recording.save(list);
            }
        }
        into.stamps = self.stamps;
        Ok(())
    }

    /// Takes the world back to a checkpoint of itself, without allocating. The same calls then give
    /// the same bits again.
    ///
    /// All comes back: bodies and joints under their old handles, user values, payloads, events and
    /// the count of steps. A handle that was given out since must not be used: like the body that it
    /// named, it may be given out again.
    pub fn restore(&mut self, from: &Checkpoint) -> Result<(), CheckpointError> {
        match from.stamps.world {
            0 => return Err(CheckpointError::Empty),
            world if world != self.stamps.world => return Err(CheckpointError::OtherWorld),
            _ => {}
        }
        for (part, recording) in PARTS.into_iter().zip(&from.parts) {
            let stamp = self.stamps.parts[part as usize];
            if stamp == 0 || stamp != from.stamps.parts[part as usize] {
                // SAFETY: it was saved from this part of this world.
                unsafe { recording.restore(&mut |tape| self.copy_part(part, tape)) };
                self.finder.moved[usize::from(matches!(part, Part::Statics))] = true;
            }
        }
        self.stamps = from.stamps;
        Ok(())
    }

    fn copy_part(&mut self, part: Part, tape: &mut Tape) {
        match part {
            Part::Statics => self.bodies.copy_statics(tape),
            Part::Shapes => self.bodies.copy_shapes(tape),
            Part::Rest => self.copy(tape),
        }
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
            platform: _,
            workers: _,
            island: _,
            disturbed: _,
            index: _,

            stamps: _,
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
    }
}

//! The sections that only some worlds have.
//!
//! A world learns of a section from the call that first uses its feature. So saving, and
//! [`World::load_like`], link the sections of no other features.

use super::words::{Reader, Result, Writer};
use crate::{Settings, World};

pub(super) type Tag = [u8; 4];

/// The optional sections, in their order in a snapshot. They follow the plain bodies, and come
/// before the contacts.
#[derive(Clone, Copy)]
pub(super) enum Rank {
    Compounds,
    Continuous,
    Joints,
}

const RANKS: usize = Rank::Joints as usize + 1;

/// The state of one feature. If `write` writes nothing, the section is left out.
pub(in crate::world) struct Section {
    pub(super) tag: Tag,
    pub(super) rank: Rank,
    pub(super) write: fn(&World, &mut Writer),
    /// Reads the first words, if they hold settings that the world must be made with.
    pub(super) read_settings: fn(&mut Settings, &mut Reader) -> Result<()>,
    /// Reads the rest.
    pub(super) read: fn(&mut World, &mut Reader) -> Result<()>,
}

/// Every optional section.
const ALL: &[&Section] = &[];

#[derive(Clone, Copy, Default)]
pub(in crate::world) struct Sections([Option<&'static Section>; RANKS]);

impl Sections {
    pub(super) fn all() -> Self {
        let mut all = Self::default();
        ALL.iter().for_each(|section| all.add(section));
        all
    }

    pub fn add(&mut self, section: &'static Section) {
        self.0[section.rank as usize] = Some(section);
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = &'static Section> {
        self.0.iter().copied().flatten()
    }
}

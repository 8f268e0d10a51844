//! The sections that only some worlds have.
//!
//! A world learns of a section from the call that first uses its feature. So saving, and
//! [`World::load_like`], link the sections of no other features.

use super::words::{Reader, Result, Writer};
use crate::geometry::Round;
use crate::{Settings, Shape, SnapshotError, World};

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

/// One word, which is 1.
pub(in crate::world) const CONTINUOUS: Section = Section {
    tag: *b"SWEP",
    rank: Rank::Continuous,
    write: |world, out| out.words(world.is_continuous().then_some(1).as_slice()),
    read_settings: |_, _| Ok(()),
    read: |world, input| (world.set_continuous(input.flag()?)).map_err(SnapshotError::Setup),
};

/// Every optional section.
const ALL: &[&Section] = &[&super::COMPOUNDS, &CONTINUOUS, &super::JOINTS];

#[derive(Clone, Copy, Default)]
pub(in crate::world) struct Sections {
    known: [Option<&'static Section>; RANKS],
    /// Rounded shapes have no section, but only a world that has met one reads them.
    pub(super) round: Option<Round>,
}

impl Sections {
    pub(super) fn all() -> Self {
        let mut all = Self {
            round: Some(Shape::rounded),
            ..Self::default()
        };
        ALL.iter().for_each(|section| all.add(section));
        all
    }

    pub fn add(&mut self, section: &'static Section) {
        self.known[section.rank as usize] = Some(section);
    }

    pub fn add_shape(&mut self, shape: &Shape) {
        self.round = self.round.or(shape.rounded_code.map(|code| code.round));
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = &'static Section> {
        self.known.iter().copied().flatten()
    }
}

//! What a user says of a layout: which groups share an array, and in blocks of what size.

use core::fmt;

/// Numbers of a moving body that are read together, and so always lie in the same array.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FieldGroup {
    /// x, y and spin.
    Velocity,
    /// How far the body has moved and turned in this step.
    Travel,
    /// x, y, cosine and sine.
    Pose,
    /// Inverse mass and inertia, and two damping factors.
    Mass,
    /// The pose before the last step.
    Previous,
    /// x, y and torque.
    Force,
    /// The material, the user value and the payload, which a step seldom reads.
    Cold,
}

const GROUPS: usize = FieldGroup::ALL.len();

impl FieldGroup {
    /// Every group.
    pub const ALL: &[Self] = &[
        Self::Velocity,
        Self::Travel,
        Self::Pose,
        Self::Mass,
        Self::Previous,
        Self::Force,
        Self::Cold,
    ];

    /// The name that a layout file uses.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Velocity => "Velocity",
            Self::Travel => "Travel",
            Self::Pose => "Pose",
            Self::Mass => "Mass",
            Self::Previous => "Previous",
            Self::Force => "Force",
            Self::Cold => "Cold",
        }
    }
}

/// How many bodies of an array lie side by side, number by number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Block {
    /// 1 gives an array of structs. A multiple of 8, up to [`Block::MOST_BODIES`], gives blocks
    /// that hold a short array for each number.
    Bodies(u32),
    /// One array for each number.
    All,
}

impl Block {
    /// The size of the largest block.
    pub const MOST_BODIES: u32 = 1 << 16;
}

/// Why an array cannot be added to a [`Declaration`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum DeclarationError {
    /// It names no group.
    NoGroups,
    /// It names a group twice, or one that an earlier array holds.
    Repeated(FieldGroup),
    /// Its block is neither 1 nor a multiple of 8 up to [`Block::MOST_BODIES`].
    BadBlock(u32),
}

/// The arrays of a [declared layout](crate::Layout::declared). The groups that none of them names
/// share one more array of structs. `Display` writes the layout's file.
///
/// ```
/// use physlab_engine::{Block, Declaration, FieldGroup::*, Layout, Platform, Settings, World};
///
/// let declaration = Declaration::new()
///     .with_array(&[Velocity, Travel], Block::Bodies(1))?
///     .with_array(&[Pose, Previous, Mass], Block::Bodies(16))?;
/// let layout = Layout::declared("mine", Box::leak(Box::new(declaration)));
/// let world = World::with_platform(Settings::default(), Platform::new(layout))?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Declaration {
    /// Array by array, and then those that are left.
    groups: [FieldGroup; GROUPS],
    /// For each of those, its array and that one's block.
    arrays: [u8; GROUPS],
    blocks: [Block; GROUPS],
}

/// The array of the groups that are left.
const REST: u8 = u8::MAX;

impl Default for Declaration {
    fn default() -> Self {
        Self::new()
    }
}

impl Declaration {
    /// Every group in one array of structs.
    pub const fn new() -> Self {
        let mut groups = [FieldGroup::Cold; GROUPS];
        groups.copy_from_slice(FieldGroup::ALL);
        Self {
            groups,
            arrays: [REST; GROUPS],
            blocks: [Block::Bodies(1); GROUPS],
        }
    }

    /// Gives some groups an array of their own, in which they lie in the order given.
    pub const fn with_array(
        mut self,
        mut groups: &[FieldGroup],
        block: Block,
    ) -> Result<Self, DeclarationError> {
        match block {
            Block::All | Block::Bodies(1) => {}
            Block::Bodies(bodies @ 1..=Block::MOST_BODIES) if bodies.is_multiple_of(8) => {}
            Block::Bodies(bodies) => return Err(DeclarationError::BadBlock(bodies)),
        }
        if groups.is_empty() {
            return Err(DeclarationError::NoGroups);
        }
        let mut next = 0;
        while next < GROUPS && self.arrays[next] != REST {
            next += 1;
        }
        let array = next as u8;
        while let [group, rest @ ..] = groups {
            let mut at = self.position(*group);
            if at < next {
                return Err(DeclarationError::Repeated(*group));
            }
            while at > next {
                self.groups.swap(at - 1, at);
                at -= 1;
            }
            (self.arrays[next], self.blocks[next]) = (array, block);
            (next, groups) = (next + 1, rest);
        }
        Ok(self)
    }

    /// Each array's groups and block, with the array of those that were left out last.
    pub fn arrays(&self) -> impl Iterator<Item = (&[FieldGroup], Block)> {
        let mut start = 0;
        self.arrays.chunk_by(u8::eq).map(move |array| {
            let first = start;
            start += array.len();
            (&self.groups[first..start], self.blocks[first])
        })
    }

    pub(super) const fn block_of(&self, group: FieldGroup) -> Block {
        self.blocks[self.position(group)]
    }

    pub(super) const fn share_array(&self, a: FieldGroup, b: FieldGroup) -> bool {
        self.arrays[self.position(a)] == self.arrays[self.position(b)]
    }

    /// Whether no other group shares a group's array.
    pub(super) const fn is_alone(&self, group: FieldGroup) -> bool {
        let at = self.position(group);
        (at == 0 || self.arrays[at - 1] != self.arrays[at])
            && (at + 1 == GROUPS || self.arrays[at + 1] != self.arrays[at])
    }

    const fn position(&self, group: FieldGroup) -> usize {
        let mut at = 0;
        while self.groups[at] as u8 != group as u8 {
            at += 1;
        }
        at
    }
}

impl fmt::Display for Declaration {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        writeln!(f, "Layout(arrays: [")?;
        for (groups, block) in self.arrays() {
            write!(f, "    (groups: {groups:?}")?;
            match block {
                Block::Bodies(1) => {}
                Block::Bodies(bodies) => write!(f, ", block: {bodies}")?,
                Block::All => write!(f, ", block: All")?,
            }
            writeln!(f, "),")?;
        }
        writeln!(f, "])")
    }
}

impl fmt::Display for DeclarationError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::NoGroups => f.write_str("an array needs at least one group"),
            Self::Repeated(group) => write!(f, "the group `{}` is named twice", group.name()),
            Self::BadBlock(bodies) => write!(
                f,
                "a block is 1, a multiple of 8 up to {}, or `All`, but not {bodies}",
                Block::MOST_BODIES
            ),
        }
    }
}

impl core::error::Error for DeclarationError {}

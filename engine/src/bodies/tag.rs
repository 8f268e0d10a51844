//! What the broad and narrow phases ask of a body, whatever its table.

use super::BodyKind;

/// The bits of [`Tag::flags`].
pub(crate) mod flag {
    /// Its one shape is a circle.
    pub const ROUND: u8 = 1;
    pub const COMPOUND: u8 = 2;
    pub const BULLET: u8 = 4;
    pub const FIXED_ROTATION: u8 = 8;
    /// It has a collision group.
    pub const GROUPED: u8 = 16;
    /// If it is not static, it lies among the sleepers, and nothing wakes it.
    pub const DISABLED: u8 = 64;
    /// A joint keeps it from meeting some body, or once did.
    pub const JOINED: u8 = 32;
    /// It is moved by `walk`, so its velocity lasts for one step only.
    pub const WALKER: u8 = 128;

    /// Those that this build can set. The compiler drops the code for the others.
    pub const BUILT: u8 = !(ROUND * !cfg!(feature = "circles") as u8)
        & !(COMPOUND * !cfg!(feature = "compounds") as u8)
        & !(DISABLED * !cfg!(feature = "sleep") as u8)
        & !(JOINED * !cfg!(feature = "joints") as u8);
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Tag {
    pub slot: u32,
    /// `NONE` for a compound.
    pub hull: u32,
    /// The body's leaf in a tree, or `NONE`.
    pub leaf: u32,
    pub kind: BodyKind,
    /// For a compound, whether any of its pieces is one.
    pub sensor: bool,
    pub flags: u8,
    /// Set only while islands are searched, or fast bodies swept.
    pub visited: bool,
}

impl Tag {
    #[inline(always)]
    pub fn has(&self, flag: u8) -> bool {
        self.flags & flag & flag::BUILT != 0
    }

    #[inline(always)]
    pub fn is_compound(&self) -> bool {
        self.has(flag::COMPOUND)
    }

    pub fn is_enabled(&self) -> bool {
        !self.has(flag::DISABLED)
    }

    pub fn is_bullet(&self) -> bool {
        self.has(flag::BULLET)
    }
}

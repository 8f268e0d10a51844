//! The numbers of a moving body.

/// Up to four numbers of a body that are read together, the hottest first.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Group {
    /// x, y and spin.
    Velocity,
    /// How far the body has moved and turned in this step so far.
    Travel,
    /// x and y of the centre, cosine and sine.
    Pose,
    /// A [`Response`](crate::bodies::Response).
    Mass,
    /// The pose before the last step.
    Previous,
    /// x, y and torque.
    Force,
    /// A [`Material`](crate::bodies::Material).
    Material,
    /// The user value, 16 bits in each number so that none is a NaN.
    User,
}

/// Every group of one body, indexed by [`Group`].
pub(crate) type Record = [[f32; 4]; Group::ALL.len()];

impl Group {
    /// During a solve: the velocity that the body would have without this substep's contacts. It
    /// borrows the place of the previous pose, which the end of the step writes anew.
    pub const FREE_VELOCITY: Self = Self::Previous;

    pub const ALL: [Self; 8] = [
        Self::Velocity,
        Self::Travel,
        Self::Pose,
        Self::Mass,
        Self::Previous,
        Self::Force,
        Self::Material,
        Self::User,
    ];
    /// A bit for each group that the kernels read.
    pub(super) const HOT: u8 = Self::Material.bit() - 1;
    /// The numbers in all groups together.
    pub(super) const SCALARS: usize = 29;

    pub const fn width(self) -> usize {
        match self {
            Self::Velocity | Self::Travel | Self::Force => 3,
            _ => 4,
        }
    }

    pub const fn bit(self) -> u8 {
        1 << self as u8
    }

    /// Whether the kernels read it.
    pub(super) const fn is_hot(self) -> bool {
        (self as usize) < Self::Material as usize
    }

    /// The numbers in the groups before this one.
    pub(super) const fn first_scalar(self) -> usize {
        [0, 3, 6, 10, 14, 18, 21, 25][self as usize]
    }
}

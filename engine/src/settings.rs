//! The physical settings of a world.

use crate::base::error::SetupError;
use crate::base::math::Vec2;

/// How contacts are resolved.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Solver {
    /// Soft contacts, solved once in each of several substeps.
    Soft {
        /// At least 1.
        substeps: u8,
    },
    /// Sequential impulses over the whole step, then position correction.
    Impulse {
        /// At least 1.
        velocity_iterations: u8,
        /// May be 0, which leaves overlaps as they are.
        position_iterations: u8,
    },
}

/// How pairs of nearby bodies are found. Apart from `Off`, all find the same contacts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BroadPhase {
    /// Switches between `Tree` and `Rebuild` by how much is moving. Up to 32 moving bodies it is `Tree`.
    Auto,
    /// A tree of padded boxes, kept up to date: best when few bodies move far.
    Tree,
    /// A grid, built anew each step: best when many do.
    Rebuild,
    /// Nothing collides.
    Off,
}

impl BroadPhase {
    /// Whether a world of that many moving bodies may come to build a grid, which is the Cargo feature `grid`.
    pub fn may_use_grid(self, moving: usize) -> bool {
        self == Self::Rebuild || (self == Self::Auto && moving > 32)
    }
}

/// Whether a world may take more memory as it runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Capacity {
    /// A full pool grows geometrically.
    Grow,
    /// All memory is taken at the start, and what does not fit is refused.
    Fixed(Limits),
}

/// The sizes of a fixed world's pools. They change no result unless something is refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Limits {
    /// Bodies of every kind.
    pub bodies: u32,
    /// Touching pairs of shapes, and sensor overlaps.
    pub contacts: u32,
    /// Dynamic and kinematic bodies.
    pub moving: u32,
    /// Static bodies.
    pub statics: u32,
    /// Distinct shapes: equal ones are stored once.
    pub shapes: u32,
    /// Joints: none, until this is set.
    pub joints: JointCapacity,
    /// The convex pieces of all compound bodies: 0 by default, and at least 1 for any compound.
    pub pieces: u32,
}

impl Limits {
    /// Room for any mix of that many bodies of one shape, with 4 contacts each. Lower the other fields to
    /// save memory.
    pub fn new(bodies: u32) -> Self {
        let contacts = bodies.saturating_mul(4);
        Self {
            bodies,
            contacts,
            moving: bodies,
            statics: bodies,
            shapes: bodies,
            joints: JointCapacity::NONE,
            pieces: 0,
        }
    }
}

/// The size of a fixed world's pool of joints.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct JointCapacity(u32);

impl JointCapacity {
    /// No room for any joint.
    pub const NONE: Self = Self(0);

    /// Room for that many joints, of any kinds.
    pub const fn new(joints: u32) -> Self {
        Self(joints)
    }

    /// The number of joints.
    pub const fn get(self) -> u32 {
        self.0
    }
}

/// More bodies or contacts than this would not fit the engine's 32-bit indices.
pub(crate) const MAX_ITEMS: u32 = 1 << 28;

/// What a world's physics depends on. Start from the default and change its fields.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Settings {
    /// In m/s²; `(0, -10)` by default.
    pub gravity: Vec2,
    /// Steps a second; 60 by default.
    pub hz: f32,
    /// `Soft` with 4 substeps by default.
    pub solver: Solver,
    /// `Auto` by default.
    pub broadphase: BroadPhase,
    /// Whether islands that have been still for half a second stop costing time; on by default.
    pub sleep: bool,
    /// Shapes nearer than this are touching; 0.02 m by default.
    pub contact_margin: f32,
    /// There is no restitution below this approach speed; 1 m/s by default.
    pub bounce_threshold: f32,
    /// How stiff contacts are under `Soft`, in Hz; 30 by default, and twice that against a body that is not
    /// dynamic. No more than an eighth of the substeps' rate takes effect.
    pub contact_hz: f32,
    /// Their damping ratio; 10 by default.
    pub contact_damping: f32,
    /// The fastest that `Soft` pushes an overlap apart; 3 m/s by default.
    pub push_speed: f32,
    /// A dynamic body counts as still while all of it is slower than about this; 0.05 m/s by default.
    pub sleep_speed: f32,
    /// `Grow` by default.
    pub capacity: Capacity,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            gravity: Vec2::new(0.0, -10.0),
            hz: 60.0,
            solver: Solver::Soft { substeps: 4 },
            broadphase: BroadPhase::Auto,
            sleep: true,
            contact_margin: 0.02,
            bounce_threshold: 1.0,
            contact_hz: 30.0,
            contact_damping: 10.0,
            push_speed: 3.0,
            sleep_speed: 0.05,
            capacity: Capacity::Grow,
        }
    }
}

impl Settings {
    /// Checks that every field is in its range.
    pub fn validate(&self) -> Result<(), SetupError> {
        let require = |holds: bool, field| holds.then_some(()).ok_or(SetupError::Invalid(field));
        let amount = |value: f32| (0.0..=f32::MAX).contains(&value);
        let (Solver::Soft { substeps: passes }
        | Solver::Impulse {
            velocity_iterations: passes,
            ..
        }) = self.solver;
        require(self.gravity.is_finite(), "gravity")?;
        require((1e-6..=1e9).contains(&self.hz), "hz")?;
        let is_soft = matches!(self.solver, Solver::Soft { .. });
        require(
            passes > 0 && (is_soft || cfg!(feature = "impulse")),
            "solver",
        )?;
        require(!self.sleep || cfg!(feature = "sleep"), "sleep")?;
        require(amount(self.contact_margin), "contact_margin")?;
        require(amount(self.bounce_threshold), "bounce_threshold")?;
        require((1e-3..=f32::MAX).contains(&self.contact_hz), "contact_hz")?;
        require(
            (0.0..=1e6).contains(&self.contact_damping),
            "contact_damping",
        )?;
        require(amount(self.push_speed), "push_speed")?;
        require(amount(self.sleep_speed), "sleep_speed")?;
        let indexable = |limits: Limits| {
            limits
                .bodies
                .max(limits.contacts)
                .max(limits.joints.get())
                .max(limits.pieces)
                <= MAX_ITEMS
        };
        require(self.limits().is_none_or(indexable), "capacity")
    }

    pub(crate) fn sleeps(&self) -> bool {
        cfg!(feature = "sleep") && self.sleep
    }

    pub(crate) fn limits(&self) -> Option<Limits> {
        match self.capacity {
            Capacity::Grow => None,
            Capacity::Fixed(limits) => Some(limits),
        }
    }
}

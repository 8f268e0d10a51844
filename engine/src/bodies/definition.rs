//! What a body is made from, and what can be read of it.

use crate::base::error::BodyError;
use crate::base::math::{Pose, Rotation, Vec2};
use crate::geometry::Shape;

/// How a body moves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum BodyKind {
    /// Never moves by itself.
    Static,
    /// Keeps the velocity that it is given, and turns about its shape's origin.
    Kinematic,
    /// Is moved by gravity, forces and contacts.
    #[default]
    Dynamic,
}

/// How heavy a dynamic body is. Its inertia follows from its shape.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mass {
    /// Kilograms for each square metre.
    Density(f32),
    /// Kilograms.
    Total(f32),
}

impl Mass {
    pub(crate) fn kilograms(self, area: f32) -> f32 {
        match self {
            Self::Density(density) => density * area,
            Self::Total(mass) => mass,
        }
    }
}

/// Two bodies meet when each one's layer has a bit in the other's mask.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Filter {
    /// The layers that the body is in.
    pub layer: u32,
    /// The layers that it meets.
    pub mask: u32,
}

impl Default for Filter {
    fn default() -> Self {
        Self {
            layer: 1,
            mask: u32::MAX,
        }
    }
}

impl Filter {
    pub(crate) fn meets(self, other: Self) -> bool {
        (self.layer & other.mask != 0) & (other.layer & self.mask != 0)
    }

    pub(crate) fn meets_nothing(self) -> bool {
        (self.layer == 0) | (self.mask == 0)
    }
}

/// The description of a new body. Start from [`BodyDef::new`] and change its fields.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BodyDef {
    /// Dynamic by default.
    pub kind: BodyKind,
    /// The body's one shape.
    pub shape: Shape,
    /// Where the shape's origin is.
    pub position: Vec2,
    /// How the shape is turned about its origin.
    pub rotation: Rotation,
    /// The velocity of the centre of mass.
    pub velocity: Vec2,
    /// Radians a second, counter-clockwise.
    pub spin: f32,
    /// A density of 1 by default.
    pub mass: Mass,
    /// 0.6 by default. A pair uses the geometric mean.
    pub friction: f32,
    /// 0 by default. A pair uses the larger one.
    pub restitution: f32,
    /// The surface runs clockwise around the shape at this speed, so a floor carries things to the right.
    /// A pair uses the sum.
    pub surface_speed: f32,
    /// Against rolling, a contact gives a torque of at most this × the larger radius × its normal force.
    /// A pair uses the larger one. The radius is that of a circle, a capsule or round corners.
    pub rolling_resistance: f32,
    /// A substep of length `h` divides the velocity by `1 + h × linear_damping`.
    pub linear_damping: f32,
    /// The same for the spin.
    pub angular_damping: f32,
    /// Which bodies it meets: all, by default.
    pub filter: Filter,
    /// A sensor reports the bodies that overlap it, unless both are static, and pushes nothing.
    pub sensor: bool,
    /// More iterations for this body's contacts, under [`Solver::Impulse`](crate::Solver).
    pub extra_iterations: u8,
    /// The caller's own value. Snapshots leave it out.
    pub user: u64,
    /// Whether nothing can turn it. Its spin is then 0, whatever it is given.
    pub fixed_rotation: bool,
    /// The share of gravity that it feels; 1 by default.
    pub gravity_scale: f32,
    /// Two bodies with the same negative number never meet, and two with the same positive one
    /// always do, whatever their filters. 0, the default, is no group.
    pub collision_group: i32,
    /// Whether it is made asleep, and so at rest. A world without sleep ignores it.
    pub asleep: bool,
    /// If not, it keeps its handle, joints and state, but does not move, touch or get found.
    pub enabled: bool,
    /// Whether continuous collision also keeps it from passing through moving bodies.
    pub bullet: bool,
    /// For a compound only: the centre of mass in the body's coordinates, in place of its shapes'.
    pub center: Option<Vec2>,
    /// For a compound only: the inertia about the centre of mass, in place of its shapes'.
    pub inertia: Option<f32>,
}

impl BodyDef {
    /// A dynamic body at rest at the origin.
    pub fn new(shape: Shape) -> Self {
        Self {
            kind: BodyKind::Dynamic,
            shape,
            position: Vec2::ZERO,
            rotation: Rotation::IDENTITY,
            velocity: Vec2::ZERO,
            spin: 0.0,
            mass: Mass::Density(1.0),
            friction: 0.6,
            restitution: 0.0,
            surface_speed: 0.0,
            rolling_resistance: 0.0,
            linear_damping: 0.0,
            angular_damping: 0.0,
            filter: Filter::default(),
            sensor: false,
            extra_iterations: 0,
            user: 0,
            fixed_rotation: false,
            gravity_scale: 1.0,
            collision_group: 0,
            asleep: false,
            enabled: true,
            bullet: false,
            center: None,
            inertia: None,
        }
    }

    /// The same for [`World::insert_compound`](crate::World::insert_compound), which takes the
    /// shapes, with their materials, filters and sensors, from the compound.
    pub fn without_shape() -> Self {
        Self::new(Shape::POINT)
    }

    /// Makes the checks of [`World::insert`](crate::World::insert) that need no world.
    pub fn validate(&self) -> Result<(), BodyError> {
        self.check_numbers()?;
        if self.center.is_some() || self.inertia.is_some() || self.shape.inertia_per_mass() == 0.0 {
            return Err(BodyError::OutOfRange);
        }
        if self.kind == BodyKind::Dynamic {
            let mass = self.mass.kilograms(self.shape.area());
            inverse_mass(mass, self.shape.inertia_per_mass(), self.fixed_rotation)?;
        }
        Ok(())
    }

    /// The checks that do not depend on the shape.
    pub(crate) fn check_numbers(&self) -> Result<(), BodyError> {
        check_pose(self.pose())?;
        let (Mass::Density(weight) | Mass::Total(weight)) = self.mass;
        let amounts = [
            weight,
            self.friction,
            self.restitution,
            self.linear_damping,
            self.angular_damping,
            self.inertia.unwrap_or(0.0),
        ];
        let center = self.center.unwrap_or_default();
        check_finite(&[
            self.velocity.x,
            self.velocity.y,
            self.spin,
            self.gravity_scale,
            center.x,
            center.y,
        ])?;
        check_amounts(&amounts)?;
        check_built(self.restitution, self.sensor, self.enabled)?;
        self.tread().map(drop)
    }

    pub(crate) fn tread(&self) -> Result<Tread, BodyError> {
        Tread::new(self.surface_speed, self.rolling_resistance)
    }

    pub(crate) fn pose(&self) -> Pose {
        Pose {
            position: self.position,
            rotation: self.rotation,
        }
    }
}

/// A body as it is now.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct BodyState {
    /// How it moves.
    pub kind: BodyKind,
    /// The pose of its shape's origin.
    pub pose: Pose,
    /// The same before the last step.
    pub previous_pose: Pose,
    /// The centre of mass; for a body that is not dynamic, the shape's origin.
    pub center: Vec2,
    /// The velocity of `center`.
    pub velocity: Vec2,
    /// Radians a second, counter-clockwise.
    pub spin: f32,
    /// Kilograms; 0 unless it is dynamic.
    pub mass: f32,
    /// About `center`; 0 unless it is dynamic and can turn.
    pub inertia: f32,
    /// Whether a step moves it. A static body is never awake.
    pub awake: bool,
    /// Whether it only reports overlaps; for a compound, whether any of its parts does.
    pub sensor: bool,
    /// Which bodies it meets; for a compound, the layers and masks of all its parts together.
    pub filter: Filter,
    /// The caller's own value.
    pub user: u64,
    /// Whether nothing can turn it.
    pub fixed_rotation: bool,
    /// The share of gravity that it feels.
    pub gravity_scale: f32,
    /// Its collision group, or 0.
    pub collision_group: i32,
    /// Whether it is a bullet.
    pub bullet: bool,
    /// Whether it takes part in the world.
    pub enabled: bool,
}

/// A shape's surface speed and rolling resistance. A build without them stores nothing.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Tread([f32; 2 * cfg!(feature = "surfaces") as usize]);

impl Tread {
    pub fn new(speed: f32, resistance: f32) -> Result<Self, BodyError> {
        if cfg!(feature = "surfaces") {
            check_finite(&[speed]).and(check_amounts(&[resistance]))?;
        } else if speed != 0.0 || resistance != 0.0 {
            return Err(BodyError::OutOfRange);
        }
        Ok(Self(core::array::from_fn(|index| {
            [speed, resistance][index] + 0.0
        })))
    }

    pub fn numbers(self) -> [f32; 2] {
        [0, 1].map(|index| self.0.get(index).copied().unwrap_or(0.0))
    }

    pub fn is_plain(self) -> bool {
        self == Self::default()
    }
}

/// Refuses what needs a Cargo feature that this build lacks.
pub(crate) fn check_built(restitution: f32, sensor: bool, enabled: bool) -> Result<(), BodyError> {
    let is_built = (cfg!(feature = "restitution") || restitution == 0.0)
        && (cfg!(feature = "sensors") || !sensor)
        && (cfg!(feature = "sleep") || enabled);
    is_built.then_some(()).ok_or(BodyError::OutOfRange)
}

#[cfg_attr(target_os = "none", inline(never))]
pub(crate) fn check_finite(values: &[f32]) -> Result<(), BodyError> {
    let finite = values.iter().all(|value| value.is_finite());
    finite.then_some(()).ok_or(BodyError::NotFinite)
}

/// Finite, and not negative.
pub(crate) fn check_amounts(amounts: &[f32]) -> Result<(), BodyError> {
    check_finite(amounts)?;
    let positive = amounts.iter().all(|&amount| amount >= 0.0);
    positive.then_some(()).ok_or(BodyError::OutOfRange)
}

pub(crate) fn check_pose(pose: Pose) -> Result<(), BodyError> {
    check_finite(&pose.quad())?;
    let axis = pose.rotation.axis();
    let unit = (axis.dot(axis) - 1.0).abs() < 1e-3;
    unit.then_some(()).ok_or(BodyError::OutOfRange)
}

/// The inverse mass and inverse inertia of a dynamic body.
pub(crate) fn inverse_mass(
    mass: f32,
    inertia_per_mass: f32,
    fixed_rotation: bool,
) -> Result<[f32; 2], BodyError> {
    let inertia = mass * inertia_per_mass;
    check_finite(&[mass, inertia])?;
    let usable = mass >= f32::MIN_POSITIVE && (fixed_rotation || inertia >= f32::MIN_POSITIVE);
    usable
        .then(|| [1.0 / mass, if fixed_rotation { 0.0 } else { 1.0 / inertia }])
        .ok_or(BodyError::NoMass)
}

//! The fields of a contact row, in the order that they lie in a block: the solver's first.
//!
//! The normal points from body A to body B, and the tangent is a quarter turn to its left. A lever
//! is the moment arm of an impulse about a body's centre. Where A is not dynamic, its levers hold the
//! speed of its surface instead.

/// The places of the two bodies.
pub const A: usize = 0;
pub const B: usize = 1;
pub const NORMAL_X: usize = 2;
pub const NORMAL_Y: usize = 3;
pub const INVERSE_MASS_A: usize = 4;
pub const INVERSE_MASS_B: usize = 5;

/// The fields of one of a contact's two points.
#[derive(Clone, Copy)]
pub struct Point {
    /// The mass that an impulse along the normal meets.
    pub mass: usize,
    /// Kept current through the substeps.
    pub separation: usize,
    /// Of one substep; it starts the next.
    pub impulse: usize,
    /// Of the whole step.
    pub total: usize,
    pub start_separation: usize,
    pub lever_a: usize,
    pub lever_b: usize,
    /// The speed at which restitution should part the point, or zero.
    pub rebound: usize,
    /// The manifold's point in B's frame, and how far along the normal A's surface is there.
    pub local_x: usize,
    pub local_y: usize,
    pub offset: usize,
}

/// A contact of two circles reads only the fields up to `RADIUS_B`.
pub const POINTS: [Point; 2] = [
    Point {
        mass: 6,
        separation: 7,
        impulse: 8,
        start_separation: 11,
        total: 12,
        lever_a: 19,
        lever_b: 20,
        rebound: 29,
        local_x: 34,
        local_y: 35,
        offset: 36,
    },
    Point {
        mass: 21,
        separation: 22,
        impulse: 23,
        lever_a: 24,
        lever_b: 25,
        start_separation: 26,
        total: 27,
        rebound: 30,
        local_x: 37,
        local_y: 38,
        offset: 39,
    },
];

pub const INVERSE_INERTIA_A: usize = 9;
pub const INVERSE_INERTIA_B: usize = 10;

/// Both points lie on one line of action for friction, so they share one constraint.
pub const FRICTION: usize = 13;
pub const TANGENT_MASS: usize = 14;
pub const TANGENT_IMPULSE: usize = 15;
pub const TANGENT_TOTAL: usize = 16;
pub const TANGENT_LEVER_A: usize = 17;
pub const TANGENT_LEVER_B: usize = 18;

/// Two circles have no levers along the normal, and keep their radii there.
pub const RADIUS_A: usize = POINTS[0].lever_a;
pub const RADIUS_B: usize = POINTS[0].lever_b;

/// Once the substeps are over: what the rounds of restitution have pushed so far.
pub const BOUNCED: usize = POINTS[0].start_separation;
/// Those of two circles come first.
pub const IMPULSES: [usize; 6] = [
    TANGENT_IMPULSE,
    TANGENT_TOTAL,
    POINTS[0].impulse,
    POINTS[0].total,
    POINTS[1].impulse,
    POINTS[1].total,
];

/// What two faces that bear on each other keep from step to step.
pub const JACOBIAN: [usize; 6] = [
    NORMAL_X,
    NORMAL_Y,
    POINTS[0].lever_a,
    POINTS[0].lever_b,
    POINTS[1].lever_a,
    POINTS[1].lever_b,
];

pub const RESTITUTION: usize = 28;

/// The cached manifold, in the order of its numbers.
pub const MANIFOLD: usize = 31;
pub const LOCAL_NORMAL_X: usize = 31;
pub const LOCAL_NORMAL_Y: usize = 32;
pub const BALL_RADIUS: usize = 33;
/// Four numbers.
pub const REFERENCE: usize = 40;
pub const TURN_RADIUS: usize = 44;
pub const SLACK: usize = 45;
pub const FEATURES: usize = 46;

/// Where A is not dynamic: what one substep of gravity and forces adds to the rebound.
pub const REBOUND_GAIN: usize = 47;

/// The sum of the impulses along the normal that the last step started from.
pub const LOAD: usize = 48;
/// The contact that owns the row.
pub const CONTACT: usize = 49;

/// The sum of the two surface speeds.
pub const SURFACE_SPEED: usize = 50;
/// The most angular impulse against rolling, for each unit of impulse along the normal.
pub const ROLLING: usize = 51;
pub const ROLLING_IMPULSE: usize = 52;
/// The spin of a body A that is not dynamic.
pub const ANCHOR_SPIN: usize = 53;

pub const COUNT: usize = if cfg!(feature = "surfaces") {
    54
} else {
    SURFACE_SPEED
};

/// Stands for [`COUNT`].
#[derive(Clone, Copy)]
pub struct Count;

impl crate::base::rows::Length for Count {
    #[inline(always)]
    fn fields(self) -> usize {
        COUNT
    }
}

/// The fields of one block of rows.
pub type Block = [crate::base::rows::Words; COUNT];

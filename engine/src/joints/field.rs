//! The fields of a joint row, in the order that they lie in a block.
//!
//! A vector takes two fields, x then y. Where both bodies have a field, B's follows A's. Impulses
//! are scaled by the sum of the two inverse masses, which makes them speeds: the kernels then need
//! no mass, and their products stay near 1 however heavy the bodies are.

/// The places of the two bodies. The world's is `Place::NOWHERE`.
pub const PLACES: usize = 0;
/// Each body's inverse mass and inverse inertia, over the sum of the inverse masses.
pub const LINEAR_SHARES: usize = 2;
pub const ANGULAR_SHARES: usize = 4;

/// From each body's centre to its anchor, and from A's anchor to B's, in the current substep.
pub const ANCHORS: usize = 6;
pub const SEPARATION: usize = 10;

/// The impulse of one substep that holds a point together.
pub const POINT_IMPULSE: usize = 12;
/// A joint on a line or a distance keeps two others there: across the axis, and on the angle.
pub const SIDE_IMPULSE: usize = 12;
pub const ANGLE_IMPULSE: usize = 13;

/// What the next substep's warm start lacks on each body's spin, because the anchors have turned.
pub const OWED_TORQUES: usize = 14;

/// The anchors when the step began, and the way from A's centre to B's then.
pub const START_ANCHORS: usize = 16;
pub const START_OFFSET: usize = 20;
/// The anchors from the centres, in the bodies' coordinates.
pub const LOCAL_ANCHORS: usize = 22;

/// The sum of the impulses on B in all of the step's substeps but the last.
pub const EARLIER_IMPULSE: usize = 26;

/// The slot of the joint that owns the row.
pub const JOINT: usize = 28;

/// A plain hinge reads nothing further, and has a shorter row.
pub const HINGE_COUNT: usize = 30;

/// The joint's angle in the current substep. Between limits it counts whole turns.
pub const ANGLE: usize = 29;
/// The impulses of one substep on the angle or the travel.
pub const SPRING_IMPULSE: usize = 30;
pub const MOTOR_IMPULSE: usize = 31;
/// Positive at the lower limit, and negative at the upper one.
pub const LIMIT_IMPULSE: usize = 32;

pub const LOW: usize = 33;
pub const HIGH: usize = 34;
pub const SPRING_TARGET: usize = 35;
/// The impulse of a substep on a unit mass, for a unit of stretch and for a unit of speed.
pub const SPRING_STIFFNESS: usize = 36;
pub const SPRING_DAMPING: usize = 37;
pub const MOTOR_SPEED: usize = 38;
pub const MAX_MOTOR_IMPULSE: usize = 39;

pub const START_ANGLE: usize = 40;
/// A cosine and a sine.
pub const REFERENCE: usize = 41;
/// The line's direction: now, when the step began, and in A's coordinates.
pub const AXIS: usize = 43;
pub const START_AXIS: usize = 45;
pub const LOCAL_AXIS: usize = 47;
/// What the next warm start lacks on the velocities, because the line has turned.
pub const OWED_IMPULSE: usize = 49;

/// As `EARLIER_IMPULSE`, for what turns B beside it.
pub const EARLIER_TWIST: usize = 51;
/// The angle or the travel when the substep began; for a target, the separation.
pub const SPRING_COORDINATE: usize = 52;

pub const COUNT: usize = 54;

/// What outlives a step. A plain hinge has only the first two.
pub const STATE: [usize; 6] = [
    POINT_IMPULSE,
    POINT_IMPULSE + 1,
    SPRING_IMPULSE,
    MOTOR_IMPULSE,
    LIMIT_IMPULSE,
    ANGLE,
];

/// What a joint's force and torque are read from, beside its state. A plain hinge has only the first two.
pub const EARLIER: [usize; 3] = [EARLIER_IMPULSE, EARLIER_IMPULSE + 1, EARLIER_TWIST];

/// A limit that is not there. It is too far away ever to be reached.
pub const NO_LIMIT: f32 = 1e12;
/// A distance below this, in metres, has no direction.
pub const SHORTEST: f32 = 1e-9;

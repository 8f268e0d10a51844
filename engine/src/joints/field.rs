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
/// A joint on a line keeps two others there: across the line, and on the angle.
pub const SIDE_IMPULSE: usize = 12;
pub const ANGLE_IMPULSE: usize = 13;

/// What the next substep's warm start lacks on each body's spin, because the anchors have turned.
pub const OWED_TORQUES: usize = 14;

/// The anchors when the step began, and the way from A's centre to B's then.
pub const START_ANCHORS: usize = 16;
pub const START_OFFSET: usize = 20;
/// The anchors from the centres, in the bodies' coordinates.
pub const LOCAL_ANCHORS: usize = 22;

/// The slot of the joint that owns the row.
pub const JOINT: usize = 26;

/// A plain hinge reads nothing further, and has a shorter row.
pub const HINGE_COUNT: usize = 28;

/// The joint's angle in the current substep. Between limits it counts whole turns.
pub const ANGLE: usize = 27;
/// The impulses of one substep on the angle or the travel.
pub const SPRING_IMPULSE: usize = 28;
pub const MOTOR_IMPULSE: usize = 29;
/// Positive at the lower limit, and negative at the upper one.
pub const LIMIT_IMPULSE: usize = 30;

pub const LOW: usize = 31;
pub const HIGH: usize = 32;
pub const SPRING_TARGET: usize = 33;
/// The impulse of a substep on a unit mass, for a unit of stretch and for a unit of speed.
pub const SPRING_STIFFNESS: usize = 34;
pub const SPRING_DAMPING: usize = 35;
pub const MOTOR_SPEED: usize = 36;
pub const MAX_MOTOR_IMPULSE: usize = 37;

pub const START_ANGLE: usize = 38;
/// A cosine and a sine.
pub const REFERENCE: usize = 39;
/// The line's direction: now, when the step began, and in A's coordinates.
pub const AXIS: usize = 41;
pub const START_AXIS: usize = 43;
pub const LOCAL_AXIS: usize = 45;
/// What the next warm start lacks on the velocities, because the line has turned.
pub const OWED_IMPULSE: usize = 47;

pub const COUNT: usize = 50;

/// What outlives a step. A plain hinge has only the first two.
pub const STATE: [usize; 6] = [
    POINT_IMPULSE,
    POINT_IMPULSE + 1,
    SPRING_IMPULSE,
    MOTOR_IMPULSE,
    LIMIT_IMPULSE,
    ANGLE,
];

/// A limit that is not there. It is too far away ever to be reached.
pub const NO_LIMIT: f32 = 1e12;

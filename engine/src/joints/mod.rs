//! Joints.

mod definition;
mod error;

pub use definition::{JointDef, JointHandle, JointKind, JointMeasures, JointState, Motor, Spring};
pub use error::JointError;

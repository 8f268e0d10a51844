//! Makes, changes and reads Box2D's joints.

use alloc::vec::Vec;
use core::f32::consts::PI;

use physlab_scenarios::EngineError;
use physlab_scenarios::engine::{JointDef, JointHandle, JointKind, Motor, Rotation, Spring, Vec2};

use super::bodies::Body;
use super::contacts::array;
use super::convert::{b2_rot, b2_transform, b2_vec, vec2};
use super::runtime::OwnedWorld;
use crate::ffi::*;
use crate::frames::joint_frames;
use crate::setup::{joint_handle, joint_slot_and_generation};

/// Box2D's angles wrap at half a turn, and its limits must keep clear of that.
const WIDEST_LIMIT: f32 = 0.99 * PI;

/// The id of a joint that was alive when this was made.
#[derive(Clone, Copy)]
pub(super) struct Joint(b2JointId);

impl Joint {
    pub fn create(
        world: &mut OwnedWorld,
        [a, b]: [Body; 2],
        joint: &JointDef,
    ) -> Result<Self, EngineError> {
        let JointDef {
            kind,
            limits,
            spring,
            motor,
            collide,
            break_force,
            break_torque,
            // These are in the frames.
            anchor_a: _,
            anchor_b: _,
            reference: _,
        } = *joint;
        let [frame_a, frame_b] = joint_frames(joint);
        let base = |default: b2JointDef| b2JointDef {
            bodyIdA: a.0,
            bodyIdB: b.0,
            localFrameA: b2_transform(frame_a),
            localFrameB: b2_transform(frame_b),
            collideConnected: collide,
            forceThreshold: break_force.min(f32::MAX),
            torqueThreshold: break_torque.min(f32::MAX),
            ..default
        };
        let (low, high) = limits.unwrap_or_default();
        let parts = |it: Spring| (it.hz, it.damping, it.target);
        let (hz, damping, target) = spring.map(parts).unwrap_or_default();
        let (speed, max) = motor.map(|it| (it.speed, it.max)).unwrap_or_default();
        let enabled = (limits.is_some(), spring.is_some(), motor.is_some());
        // SAFETY: the world and both bodies live, and each definition comes from Box2D's default.
        Ok(Self(unsafe {
            match kind {
                JointKind::Revolute => {
                    let zero = revolute_zero(low, high)?;
                    let mut def = b2DefaultRevoluteJointDef();
                    def.base = base(def.base);
                    if zero != 0.0 {
                        def.base.localFrameA.q = b2_rot(Rotation::from_angle(zero));
                    }
                    (def.enableLimit, def.enableSpring, def.enableMotor) = enabled;
                    (def.lowerAngle, def.upperAngle) = (low - zero, high - zero);
                    (def.hertz, def.dampingRatio) = (hz, damping);
                    let turn = (target - zero + PI) % (2.0 * PI);
                    def.targetAngle = if turn < 0.0 { turn + 2.0 * PI } else { turn } - PI;
                    (def.motorSpeed, def.maxMotorTorque) = (speed, max);
                    b2CreateRevoluteJoint(world.id(), &def)
                }
                JointKind::Prismatic { axis: _ } => {
                    let mut def = b2DefaultPrismaticJointDef();
                    def.base = base(def.base);
                    (def.enableLimit, def.enableSpring, def.enableMotor) = enabled;
                    (def.lowerTranslation, def.upperTranslation) = (low, high);
                    (def.hertz, def.dampingRatio, def.targetTranslation) = (hz, damping, target);
                    (def.motorSpeed, def.maxMotorForce) = (speed, max);
                    b2CreatePrismaticJoint(world.id(), &def)
                }
                JointKind::Wheel { axis: _ } => {
                    let mut def = b2DefaultWheelJointDef();
                    def.base = base(def.base);
                    // Its spring rests at a travel of 0, so the travel is counted from the target.
                    def.base.localFrameA.p = b2_vec(frame_a.apply(Vec2::new(target, 0.0)));
                    (def.enableLimit, def.enableSpring, def.enableMotor) = enabled;
                    (def.lowerTranslation, def.upperTranslation) = (low - target, high - target);
                    (def.hertz, def.dampingRatio) = (hz, damping);
                    (def.motorSpeed, def.maxMotorTorque) = (speed, max);
                    b2CreateWheelJoint(world.id(), &def)
                }
                JointKind::Distance { length } | JointKind::Rope { length } => {
                    let is_rope = matches!(kind, JointKind::Rope { .. });
                    let mut def = b2DefaultDistanceJointDef();
                    def.base = base(def.base);
                    def.length = (length + target).max(f32::MIN_POSITIVE);
                    // A rope is a spring of 0 Hz between limits.
                    (def.enableSpring, def.enableLimit) = (is_rope || spring.is_some(), is_rope);
                    (def.hertz, def.dampingRatio) = (hz, damping);
                    if is_rope {
                        (def.minLength, def.maxLength) = (0.0, length);
                    }
                    b2CreateDistanceJoint(world.id(), &def)
                }
                JointKind::Target { max } => {
                    let mut def = b2DefaultMotorJointDef();
                    def.base = base(def.base);
                    (def.linearHertz, def.linearDampingRatio) = (hz, damping);
                    def.maxSpringForce = max;
                    b2CreateMotorJoint(world.id(), &def)
                }
                JointKind::Apart => {
                    let mut def = b2DefaultFilterJointDef();
                    def.base = base(def.base);
                    b2CreateFilterJoint(world.id(), &def)
                }
                JointKind::Weld => {
                    let mut def = b2DefaultWeldJointDef();
                    def.base = base(def.base);
                    b2CreateWeldJoint(world.id(), &def)
                }
            }
        }))
    }

    pub fn resolve(world: &OwnedWorld, handle: JointHandle) -> Option<Self> {
        let (slot, generation) = joint_slot_and_generation(handle);
        let id = b2JointId {
            index1: i32::try_from(slot).ok()?.checked_add(1)?,
            world0: world.id().index1 - 1,
            generation: generation.try_into().ok()?,
        };
        // SAFETY: this accepts any id.
        unsafe { b2Joint_IsValid(id) }.then_some(Self(id))
    }

    pub fn handle(self) -> JointHandle {
        joint_handle(self.0.index1 as u32 - 1, self.0.generation.into())
    }

    pub fn destroy(self) {
        // SAFETY: the joint lives.
        unsafe { b2DestroyJoint(self.0, true) }
    }

    fn motor(self) -> Option<Motor> {
        let id = self.0;
        // SAFETY: the joint lives, and is read as the type that it has.
        unsafe {
            let kind = b2Joint_GetType(id);
            if kind == b2JointType_b2_revoluteJoint {
                b2RevoluteJoint_IsMotorEnabled(id).then(|| Motor {
                    speed: b2RevoluteJoint_GetMotorSpeed(id),
                    max: b2RevoluteJoint_GetMaxMotorTorque(id),
                })
            } else if kind == b2JointType_b2_prismaticJoint {
                b2PrismaticJoint_IsMotorEnabled(id).then(|| Motor {
                    speed: b2PrismaticJoint_GetMotorSpeed(id),
                    max: b2PrismaticJoint_GetMaxMotorForce(id),
                })
            } else if kind == b2JointType_b2_wheelJoint {
                b2WheelJoint_IsMotorEnabled(id).then(|| Motor {
                    speed: b2WheelJoint_GetMotorSpeed(id),
                    max: b2WheelJoint_GetMaxMotorTorque(id),
                })
            } else {
                None
            }
        }
    }

    pub fn set_motor(self, motor: Motor) -> Result<(), EngineError> {
        if self.motor() == Some(motor) {
            return Ok(());
        }
        let (id, Motor { speed, max }) = (self.0, motor);
        // SAFETY: the joint lives, and is changed as the type that it has.
        unsafe {
            let kind = b2Joint_GetType(id);
            if kind == b2JointType_b2_revoluteJoint {
                b2RevoluteJoint_EnableMotor(id, true);
                b2RevoluteJoint_SetMotorSpeed(id, speed);
                b2RevoluteJoint_SetMaxMotorTorque(id, max);
            } else if kind == b2JointType_b2_prismaticJoint {
                b2PrismaticJoint_EnableMotor(id, true);
                b2PrismaticJoint_SetMotorSpeed(id, speed);
                b2PrismaticJoint_SetMaxMotorForce(id, max);
            } else if kind == b2JointType_b2_wheelJoint {
                b2WheelJoint_EnableMotor(id, true);
                b2WheelJoint_SetMotorSpeed(id, speed);
                b2WheelJoint_SetMaxMotorTorque(id, max);
            } else {
                return Err(EngineError::Rejected("this kind of joint has no motor"));
            }
            b2Joint_WakeBodies(id);
        }
        Ok(())
    }

    pub fn aim(self, target: Vec2) {
        // SAFETY: the joint lives.
        unsafe {
            let frame = b2Joint_GetLocalFrameA(self.0);
            if vec2(frame.p) != target {
                b2Joint_SetLocalFrameA(
                    self.0,
                    b2Transform {
                        p: b2_vec(target),
                        ..frame
                    },
                );
                b2Joint_WakeBodies(self.0);
            }
        }
    }

    fn is_overloaded(&self) -> bool {
        // SAFETY: the joint lives.
        unsafe {
            self.force().length() > b2Joint_GetForceThreshold(self.0)
                || b2Joint_GetConstraintTorque(self.0).abs() > b2Joint_GetTorqueThreshold(self.0)
        }
    }

    /// Box2D names those that passed a threshold in any substep, also while it corrected their error.
    /// Those whose reported load is past it are removed.
    pub fn break_overloaded(world: &mut OwnedWorld) -> Vec<JointHandle> {
        // SAFETY: the array holds its count of events until the world changes.
        let joints = unsafe {
            let events = b2World_GetJointEvents(world.id());
            Vec::from_iter(
                array(events.jointEvents, events.count)
                    .iter()
                    .map(|it| Self(it.jointId))
                    .filter(Self::is_overloaded),
            )
        };
        joints.iter().for_each(|joint| joint.destroy());
        joints.into_iter().map(Self::handle).collect()
    }

    /// That of the last substep. Box2D keeps no sum over the step.
    pub fn force(self) -> Vec2 {
        // SAFETY: the joint lives, and so do its bodies.
        unsafe {
            let holds = b2Body_IsEnabled(b2Joint_GetBodyA(self.0))
                && b2Body_IsEnabled(b2Joint_GetBodyB(self.0));
            if holds {
                vec2(b2Joint_GetConstraintForce(self.0))
            } else {
                Vec2::ZERO
            }
        }
    }
}

/// The angle that Box2D must count from for these limits to be within its range.
fn revolute_zero(low: f32, high: f32) -> Result<f32, EngineError> {
    if -WIDEST_LIMIT <= low && high <= WIDEST_LIMIT {
        Ok(0.0)
    } else if high - low <= 2.0 * WIDEST_LIMIT {
        Ok(0.5 * (low + high))
    } else {
        Err(EngineError::Unsupported(
            "its hinges have no limits that are a whole turn apart",
        ))
    }
}

//! Makes, changes and removes joints.

use physlab_engine::{Handle, Motor, Pose, Vec2};

use super::joint_table::{BreakRecord, Joint, Joints, joint_handle};
use super::player::Player;
use super::roster::{Label, NONE, slot_of};
use crate::adapter::{Engine, EngineError, JointType};
use crate::program::Target;
use crate::wire::wire_structs;

/// A living joint.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct JointRecord {
    /// What the scenario calls it.
    pub label: Label,
    /// What sort of joint it is.
    pub kind: JointType,
    /// Its first body, unless `b` is joined to the world.
    pub a: Option<Label>,
    /// Its second body.
    pub b: Label,
    /// The points of `a` and of `b`, in the world.
    pub anchors: [Vec2; 2],
    /// As the measure `JointGap`.
    pub gap: f32,
    /// As `JointAngle`.
    pub angle: f32,
    /// As `JointTravel`.
    pub travel: f32,
    /// As `JointForce`; NaN if the engine does not tell.
    pub force: f32,
}

wire_structs! { JointRecord in "joints" { label, kind, a, b, anchors, gap, angle, travel, force } }

impl<E: Engine> Player<'_, E> {
    /// The living joints, in handle order.
    pub fn joints(&self) -> impl Iterator<Item = JointRecord> {
        let handles = (self.joints.get().into_iter()).flat_map(|joints| joints.roster.handles());
        handles.filter_map(|handle| self.joint(slot_of(handle)))
    }

    /// How many joints live.
    pub fn joint_count(&self) -> u32 {
        self.joints.get().map_or(0, |joints| joints.roster.living())
    }

    /// The joints that broke in the latest step.
    pub fn broken_joints(&self) -> &[BreakRecord] {
        self.joints.get().map_or(&[], |joints| &joints.broken)
    }

    pub(crate) fn joint(&self, slot: u32) -> Option<JointRecord> {
        let table = self.joints.get()?;
        let Joint { def, ends: [a, b] } = &table.joints[slot as usize];
        let measures = def.measure(self.pose_of(a.body)?, self.pose_of(b.body)?);
        let force = (self.engine).joint_force(joint_handle(table.roster.handle(slot)));
        let holds = |body| body == NONE || self.traits(body).makeup.enabled;
        Some(JointRecord {
            label: table.roster.member(slot).label,
            kind: JointType::of(def.kind),
            a: (a.body != NONE).then(|| self.roster.member(a.body).label),
            b: self.roster.member(b.body).label,
            anchors: measures.anchors,
            gap: if holds(a.body) && holds(b.body) {
                measures.gap
            } else {
                0.0
            },
            angle: measures.angle,
            travel: measures.travel,
            force: force.map_or(f32::NAN, Vec2::length),
        })
    }

    /// The pairs of bodies that a joint keeps from meeting, the lesser label first.
    #[cfg(feature = "ron")]
    pub(crate) fn pairs_kept_apart(&self) -> impl Iterator<Item = [Label; 2]> {
        let joints = self.joints.get().into_iter().flat_map(|table| {
            (table.roster.handles()).map(|handle| &table.joints[slot_of(handle) as usize])
        });
        let apart = joints.filter(|joint| !joint.def.collide && joint.ends[0].body != NONE);
        apart.map(|joint| {
            let [a, b] = joint.ends.map(|end| self.roster.member(end.body).label);
            [a.min(b), a.max(b)]
        })
    }

    fn pose_of(&self, body: u32) -> Option<Pose> {
        match body {
            NONE => Some(Pose::default()),
            _ => Some(self.engine.body(self.roster.handle(body))?.pose),
        }
    }

    /// The slot of the living body that a joint names.
    fn body_of(&self, range: u32) -> Option<u32> {
        let mut range = self.program.ranges[range as usize];
        if range.from < 0 {
            // A refused body takes no number, but a joint to it must not fall to an older one.
            let refused = self.joints.get()?.refused_bodies[range.group as usize];
            range.from = Some(range.from.saturating_add_unsigned(refused)).filter(|&i| i < 0)?;
            range.to = if range.from == -1 {
                i32::MAX
            } else {
                range.from + 1
            };
        }
        self.roster.first_in(range)
    }

    #[inline(never)]
    pub(super) fn join(&mut self, joint: u32) -> Result<(), EngineError> {
        let entry = &self.program.joints[joint as usize];
        let place = || {
            let a = entry.a.map_or(Some(NONE), |a| self.body_of(a))?;
            let b = self.body_of(entry.b).filter(|&b| b != a)?;
            let def = match entry.angle {
                Some(angle) => (entry.def).localized(self.pose_of(a)?, self.pose_of(b)?, angle),
                None => entry.def,
            };
            Some((a, b, def))
        };
        let made = place().ok_or(EngineError::Full).and_then(|(a, b, def)| {
            let first = (a != NONE).then(|| self.roster.handle(a));
            let handle = self
                .engine
                .insert_joint(first, self.roster.handle(b), &def)?;
            Ok((Handle::from_bits(handle.to_bits()), def, [a, b]))
        });
        let Some(table) = self.joints.get_mut() else {
            return Ok(());
        };
        match made {
            Ok((handle, def, bodies)) => table.add(handle, entry.group, def, bodies)?,
            Err(EngineError::Full) => self.refusals.joints = self.refusals.joints.saturating_add(1),
            Err(error) => return Err(error),
        }
        Ok(())
    }

    /// Calls `act` on each living joint of the target, and says whether there was any.
    #[inline(always)]
    fn for_joints(
        &mut self,
        target: Target,
        mut act: impl FnMut(&mut E, &mut Joints, u32) -> Result<(), EngineError>,
    ) -> Result<bool, EngineError> {
        let Some(table) = self.joints.get_mut() else {
            return Ok(false);
        };
        let mut next = table.roster.first(target);
        let found = next.is_some();
        while let Some(slot) = next {
            next = table.roster.after(target, slot);
            act(&mut self.engine, table, slot)?;
        }
        Ok(found)
    }

    pub(super) fn remove_joints(&mut self, target: Target) -> Result<bool, EngineError> {
        self.for_joints(target, |engine, table, slot| {
            engine.remove_joint(joint_handle(table.roster.handle(slot)))?;
            table.forget(slot);
            Ok(())
        })
    }

    pub(super) fn aim(&mut self, on: Target, to: Vec2) -> Result<bool, EngineError> {
        self.for_joints(on, |engine, table, slot| {
            let def = &mut table.joints[slot as usize].def;
            if JointType::of(def.kind) != JointType::Target {
                return Ok(());
            }
            def.anchor_a = to;
            engine.aim(joint_handle(table.roster.handle(slot)), to)
        })
    }

    pub(super) fn set_motors(
        &mut self,
        on: Target,
        speed: Option<f32>,
        max: Option<f32>,
    ) -> Result<bool, EngineError> {
        self.for_joints(on, |engine, table, slot| {
            let def = &mut table.joints[slot as usize].def;
            if !JointType::of(def.kind).takes_a_motor() {
                return Ok(());
            }
            let motor = def.motor.get_or_insert(Motor {
                speed: 0.0,
                max: 0.0,
            });
            (motor.speed, motor.max) = (speed.unwrap_or(motor.speed), max.unwrap_or(motor.max));
            engine.set_motor(joint_handle(table.roster.handle(slot)), *motor)
        })
    }
}

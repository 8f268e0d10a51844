//! Makes, changes and removes joints, and keeps track of which bodies they join.

use alloc::vec::Vec;

use physlab_engine::{Handle, JointDef, JointHandle, JointKind, Motor, Pose, Vec2};

use super::player::Player;
use super::room::{cover, heap_bytes, with_room};
use super::roster::{Label, NONE, Origin, Roster, slot_of};
use crate::adapter::{Engine, EngineError, Feature};
use crate::program::{Program, Target};

/// A living joint.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct JointRecord {
    /// What the scenario calls it.
    pub label: Label,
    /// One of [`KINDS`](Self::KINDS).
    pub kind: &'static str,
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

impl JointRecord {
    /// The kinds of joint, as a file names them.
    pub const KINDS: &[&str] = &["Revolute", "Prismatic", "Wheel", "Distance", "Rope", "Weld"];
}

pub(crate) struct Joints<'p> {
    /// It knows a joint by a body's handle of the same bits.
    pub roster: Roster<'p>,
    /// By the joint's slot.
    joints: Vec<Joint>,
    /// By a body's slot: the first of the ends that are on it.
    first_ends: Vec<u32>,
    /// By group: how many bodies were refused since one was last made.
    refused_bodies: Vec<u32>,
    refused: u32,
}

#[derive(Clone, Copy)]
struct Joint {
    /// In its bodies' coordinates.
    def: JointDef,
    ends: [End; 2],
}

/// A link in the list of a body's joints. Its number is twice the joint's slot, plus 1 for `b`.
#[derive(Clone, Copy)]
struct End {
    /// A slot, or `NONE` for the world.
    body: u32,
    previous: u32,
    next: u32,
}

pub(crate) fn joint_handle(handle: Handle) -> JointHandle {
    JointHandle::from_bits(handle.to_bits())
}

impl<'p> Joints<'p> {
    pub fn new(program: &'p Program) -> Result<Self, EngineError> {
        let mut refused_bodies = with_room(program.group_peaks.len())?;
        refused_bodies.resize(program.group_peaks.len(), 0);
        Ok(Self {
            roster: Roster::new(program, true)?,
            joints: with_room(program.peak_joints as usize)?,
            first_ends: with_room(program.peak_bodies as usize)?,
            refused_bodies,
            refused: 0,
        })
    }

    fn end(&mut self, end: u32) -> Option<&mut End> {
        let joint = self.joints.get_mut(end as usize / 2)?;
        Some(&mut joint.ends[end as usize % 2])
    }

    fn add(
        &mut self,
        handle: Handle,
        group: u32,
        def: JointDef,
        bodies: [u32; 2],
    ) -> Result<(), EngineError> {
        self.roster.add(handle, group, Origin::default())?;
        let slot = slot_of(handle);
        let ends = bodies.map(|body| End {
            body,
            previous: NONE,
            next: NONE,
        });
        let mut joint = Joint { def, ends };
        for (end, number) in joint.ends.iter_mut().zip(2 * slot..) {
            if end.body != NONE {
                cover(&mut self.first_ends, end.body as usize, NONE)?;
                end.next = core::mem::replace(&mut self.first_ends[end.body as usize], number);
                if let Some(next) = self.end(end.next) {
                    next.previous = number;
                }
            }
        }
        cover(&mut self.joints, slot as usize, joint)?;
        self.joints[slot as usize] = joint;
        Ok(())
    }

    fn forget(&mut self, slot: u32) {
        self.roster.remove(slot);
        for End {
            body,
            previous,
            next,
        } in self.joints[slot as usize].ends
        {
            if let Some(end) = self.end(previous) {
                end.next = next;
            } else if let Some(first) = self.first_ends.get_mut(body as usize) {
                *first = next;
            }
            if let Some(end) = self.end(next) {
                end.previous = previous;
            }
        }
    }

    pub fn on_body_asked(&mut self, group: u32, was_made: bool) {
        let refused = &mut self.refused_bodies[group as usize];
        *refused = if was_made {
            0
        } else {
            refused.saturating_add(1)
        };
    }

    /// Forgets the body's joints, which the engine has removed with it.
    #[inline(never)]
    pub fn on_body_removed(&mut self, body: u32) {
        while let Some(&end) = self.first_ends.get(body as usize)
            && end != NONE
        {
            self.forget(end / 2);
        }
    }

    pub fn memory(&self) -> usize {
        size_of::<Self>()
            + self.roster.memory()
            + heap_bytes(&self.joints)
            + heap_bytes(&self.first_ends)
            + heap_bytes(&self.refused_bodies)
    }
}

impl<'p, E: Engine> Player<'p, E> {
    /// The living joints, in handle order.
    pub fn joints(&self) -> impl Iterator<Item = JointRecord> {
        let handles = (self.joint_table().into_iter()).flat_map(|joints| joints.roster.handles());
        handles.filter_map(|handle| self.joint(slot_of(handle)))
    }

    /// How many joints live.
    pub fn joint_count(&self) -> u32 {
        self.joint_table()
            .map_or(0, |joints| joints.roster.living())
    }

    /// How many joints were not made, since they did not fit or one of their bodies was missing.
    /// Like the [`refusals`](Self::refusals), any deserve a warning.
    pub fn refused_joints(&self) -> u32 {
        self.joint_table().map_or(0, |joints| joints.refused)
    }

    // Spelt out, so that it folds to a constant however the optimiser treats loops.
    #[inline(always)]
    pub(super) fn supports_joints(&self) -> bool {
        self.engine.supports(Feature::RevoluteJoints)
            || self.engine.supports(Feature::PrismaticJoints)
            || self.engine.supports(Feature::WheelJoints)
            || self.engine.supports(Feature::DistanceJoints)
            || self.engine.supports(Feature::RopeJoints)
            || self.engine.supports(Feature::WeldJoints)
    }

    #[inline(always)]
    pub(crate) fn joint_table(&self) -> Option<&Joints<'p>> {
        self.joints.as_deref().filter(|_| self.supports_joints())
    }

    #[inline(always)]
    pub(super) fn joint_table_mut(&mut self) -> Option<&mut Joints<'p>> {
        self.joint_table()?;
        self.joints.as_deref_mut()
    }

    pub(crate) fn joint(&self, slot: u32) -> Option<JointRecord> {
        let table = self.joint_table()?;
        let Joint { def, ends: [a, b] } = &table.joints[slot as usize];
        let measures = def.measure(self.pose_of(a.body)?, self.pose_of(b.body)?);
        let force = (self.engine).joint_force(joint_handle(table.roster.handle(slot)));
        let kind = Feature::of_joint(def.kind) as usize - Feature::RevoluteJoints as usize;
        Some(JointRecord {
            label: table.roster.member(slot).label,
            kind: JointRecord::KINDS[kind],
            a: (a.body != NONE).then(|| self.roster.member(a.body).label),
            b: self.roster.member(b.body).label,
            anchors: measures.anchors,
            gap: measures.gap,
            angle: measures.angle,
            travel: measures.travel,
            force: force.map_or(f32::NAN, Vec2::length),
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
            let refused = self.joint_table()?.refused_bodies[range.group as usize];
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
            Some((
                a,
                b,
                (entry.def).localized(self.pose_of(a)?, self.pose_of(b)?, entry.angle),
            ))
        };
        let made = place().ok_or(EngineError::Full).and_then(|(a, b, def)| {
            let first = (a != NONE).then(|| self.roster.handle(a));
            let handle = self
                .engine
                .insert_joint(first, self.roster.handle(b), &def)?;
            Ok((Handle::from_bits(handle.to_bits()), def, [a, b]))
        });
        let Some(table) = self.joint_table_mut() else {
            return Ok(());
        };
        match made {
            Ok((handle, def, bodies)) => table.add(handle, entry.group, def, bodies)?,
            Err(EngineError::Full) => table.refused = table.refused.saturating_add(1),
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
        let supported = self.supports_joints();
        let Some(table) = self.joints.as_deref_mut().filter(|_| supported) else {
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

    pub(super) fn set_motors(
        &mut self,
        on: Target,
        speed: Option<f32>,
        max: Option<f32>,
    ) -> Result<bool, EngineError> {
        self.for_joints(on, |engine, table, slot| {
            let def = &mut table.joints[slot as usize].def;
            if !takes_a_motor(def.kind) {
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

pub(crate) fn takes_a_motor(kind: JointKind) -> bool {
    matches!(
        kind,
        JointKind::Revolute | JointKind::Prismatic { .. } | JointKind::Wheel { .. }
    )
}

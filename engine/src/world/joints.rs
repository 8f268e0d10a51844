//! Adding, removing, changing and reading joints.

use super::World;
use crate::base::error::OutOfMemory;
use crate::base::handle::Handle;
use crate::base::math::Vec2;
use crate::base::memory::{NONE, Pool};
use crate::bodies::Place;
use crate::joints::{
    BrokenJoint, Family, Joint, JointDef, JointError, JointHandle, JointKind, JointState, Motor,
    Spring, place_of,
};
use crate::settings::{Limits, MAX_ITEMS};

/// A joint that is made within this of where it would rest, in metres or radians, wakes no sleeper.
const AT_REST: f32 = 1e-3;

impl World {
    /// Joins body `b` to body `a`, or to the world. The contacts that the joint forbids end.
    ///
    /// It wakes both, unless neither is awake and the joint would not move them. A joint between two
    /// bodies that are not dynamic is kept, and does nothing.
    ///
    /// ```
    /// use physlab_engine::{BodyDef, JointDef, JointKind, Settings, Shape, Vec2, World};
    ///
    /// let mut world = World::new(Settings::default())?;
    /// let mut bob = BodyDef::new(Shape::circle(0.1)?);
    /// bob.position = Vec2::new(2.0, 0.0);
    /// let bob = world.insert(&bob)?;
    /// let rod = world.insert_joint(None, bob, &JointDef::new(JointKind::Distance { length: 2.0 }))?;
    ///
    /// for _ in 0..50 {
    ///     world.step()?;
    /// }
    /// assert!(world.body(bob).unwrap().center.y < -1.9);
    /// assert!(world.joint(rod).unwrap().measures.gap < 0.001);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn insert_joint(
        &mut self,
        a: Option<Handle>,
        b: Handle,
        def: &JointDef,
    ) -> Result<JointHandle, JointError> {
        def.validate()?;
        if !a.into_iter().chain([b]).all(|body| self.contains(body)) {
            return Err(JointError::StaleBody);
        } else if a == Some(b) {
            return Err(JointError::SameBody);
        }
        let ends = [a.map_or(NONE, |a| a.slot), b.slot];
        self.make_room_for_joint(def, true)?;
        let joints = &mut self.joints;
        let slot = joints.add(&mut self.bodies, ends, def, (None, None));
        let (handle, joint) = (joints.slots.handle(slot), joints.all[slot as usize]);
        if self.end_forbidden_contacts(&joint) || self.would_move(&joint) {
            self.wake_joined(&joint);
        }
        Ok(JointHandle(handle))
    }

    /// Removes a joint, and wakes its bodies. They may meet each other again.
    pub fn remove_joint(&mut self, joint: JointHandle) -> Result<(), JointError> {
        let old = *self.resolve_joint(joint)?;
        self.wake_joined(&old);
        self.joints.remove(&mut self.bodies, joint.0.slot);
        self.look_for_pairs(&old);
        Ok(())
    }

    /// Gives a joint another definition, of any kind, and wakes its bodies. The one that it has
    /// already changes nothing and wakes nothing, here and in the four methods below.
    pub fn set_joint(&mut self, joint: JointHandle, def: &JointDef) -> Result<(), JointError> {
        let old = *self.resolve_joint(joint)?;
        if *def == old.def {
            return Ok(());
        }
        def.validate()?;
        self.make_room_for_joint(def, false)?;
        self.wake_joined(&old);
        self.joints.redefine(&mut self.bodies, joint.0.slot, def);
        if def.collide != old.def.collide {
            let new = self.joints.all[joint.0.slot as usize];
            self.end_forbidden_contacts(&new);
            self.look_for_pairs(&old);
        }
        Ok(())
    }

    /// Changes a joint's motor, and wakes its bodies.
    pub fn set_joint_motor(
        &mut self,
        joint: JointHandle,
        motor: Option<Motor>,
    ) -> Result<(), JointError> {
        self.set_joint(
            joint,
            &JointDef {
                motor,
                ..self.joint_def(joint)?
            },
        )
    }

    /// Changes a joint's spring, and wakes its bodies.
    pub fn set_joint_spring(
        &mut self,
        joint: JointHandle,
        spring: Option<Spring>,
    ) -> Result<(), JointError> {
        self.set_joint(
            joint,
            &JointDef {
                spring,
                ..self.joint_def(joint)?
            },
        )
    }

    /// Changes a joint's limits, and wakes its bodies.
    pub fn set_joint_limits(
        &mut self,
        joint: JointHandle,
        limits: Option<(f32, f32)>,
    ) -> Result<(), JointError> {
        self.set_joint(
            joint,
            &JointDef {
                limits,
                ..self.joint_def(joint)?
            },
        )
    }

    /// Moves the anchor on `a`, which for a [`JointKind::Target`] is the point that it pulls towards.
    pub fn set_joint_target(
        &mut self,
        joint: JointHandle,
        anchor_a: Vec2,
    ) -> Result<(), JointError> {
        self.set_joint(
            joint,
            &JointDef {
                anchor_a,
                ..self.joint_def(joint)?
            },
        )
    }

    /// The joints that broke in the last step, in handle order.
    pub fn broken_joints(&self) -> &[BrokenJoint] {
        &self.joints.broken
    }

    /// Removes the joints that have borne more in this step than they can.
    pub(super) fn break_joints(&mut self) {
        self.joints.broken.clear();
        if self.joints.breakable == 0 || self.not_finite {
            return;
        }
        self.joints.list_broken(&self.bodies);
        for index in 0..self.joints.broken.len() {
            // Each is there, and is listed once.
            let _ = self.remove_joint(self.joints.broken[index].joint);
        }
    }

    /// A joint's state, unless it has been removed.
    pub fn joint(&self, joint: JointHandle) -> Option<JointState> {
        self.contains_joint(joint)
            .then(|| self.joints.describe(&self.bodies, joint.0.slot))
    }

    /// Whether a handle's joint is still there.
    pub fn contains_joint(&self, joint: JointHandle) -> bool {
        self.resolve_joint(joint).is_ok()
    }

    /// Every joint, in handle order.
    pub fn joints(&self) -> impl Iterator<Item = JointHandle> {
        (self.joints.living()).map(|slot| JointHandle(self.joints.slots.handle(slot)))
    }

    /// Switches the exact solve of joints on or off. It is on in a new world.
    ///
    /// Without it a step's cost is steady, which a microcontroller may need. Welded beams then sag, loaded
    /// chains stretch, and a small hub between large parts can fly apart.
    pub fn set_exact_joints(&mut self, on: bool) {
        self.joints.are_exact = on;
    }

    /// Whether joints are solved exactly where iteration would not hold them.
    pub fn has_exact_joints(&self) -> bool {
        self.joints.are_exact
    }

    /// The number of joints.
    pub fn joint_count(&self) -> usize {
        self.joints.len()
    }

    fn resolve_joint(&self, joint: JointHandle) -> Result<&Joint, JointError> {
        (self.joints.slots.resolve(joint.0)).ok_or(JointError::Stale)?;
        Ok(&self.joints.all[joint.0.slot as usize])
    }

    fn joint_def(&self, joint: JointHandle) -> Result<JointDef, JointError> {
        Ok(self.resolve_joint(joint)?.def)
    }

    pub(super) fn reserve_fixed_joints(&mut self, limits: &Limits) -> Result<(), OutOfMemory> {
        let count = limits.joints.get();
        if count == 0 {
            return Ok(());
        }
        let (count, bodies) = (count as usize, self.bodies.slots.all.capacity());
        let joints = &mut self.joints;
        joints.reserve_slots(count, bodies)?;
        joints.broken.reserve_total(count)?;
        self.direct.fix(limits, bodies)?;
        joints.reserve_rows(Family::Hinge, count)?;
        joints.reserve_rows(Family::DrivenHinge, count)?;
        let joined = &mut self.bodies.joined;
        joined.reserve_total(joined.len() + count)
    }

    /// Sees that a joint's row fits, and its slot if it needs one.
    pub(super) fn make_room_for_joint(
        &mut self,
        def: &JointDef,
        needs_slot: bool,
    ) -> Result<(), JointError> {
        let slots = &self.joints.slots;
        let slots = slots.all.len() + usize::from(needs_slot && slots.free_count == 0);
        let limits = self.settings.limits();
        if slots > limits.map_or(MAX_ITEMS, |limits| limits.joints.get()) as usize {
            return Err(JointError::Full);
        }
        if limits.is_none() {
            let bodies = self.bodies.slots.all.len();
            let joints = &mut self.joints;
            joints.reserve_slots(slots, bodies)?;
            joints.reserve_rows(Family::of(def), 1)?;
            if def.can_break() {
                joints.broken.reserve_total(joints.breakable + 1)?;
            }
            let joined = &mut self.bodies.joined;
            joined.reserve_total(joined.len() + 1)?;
        }
        Ok(())
    }

    /// Whether a new joint has a body that is awake, or would move two that are not.
    fn would_move(&self, joint: &Joint) -> bool {
        let is_awake =
            |&body: &u32| body != NONE && self.bodies.is_awake(self.bodies.slots.place(body));
        if joint.bodies.iter().any(is_awake) {
            return true;
        }
        let ([a, b], def) = (joint.poses(&self.bodies), &joint.def);
        let measures = def.measure(a, b);
        let (coordinate, turned) = match def.kind {
            JointKind::Apart => return false,
            JointKind::Target { .. } => return measures.travel > AT_REST,
            JointKind::Revolute => (measures.angle, 0.0),
            JointKind::Weld | JointKind::Prismatic { .. } => (measures.travel, measures.angle),
            JointKind::Distance { length } => (measures.travel - length, 0.0),
            JointKind::Wheel { .. } | JointKind::Rope { .. } => (measures.travel, 0.0),
        };
        let (low, high) = def.limits.unwrap_or((coordinate, coordinate));
        let stretch = def.spring.map_or(0.0, |spring| coordinate - spring.target);
        let errors = [
            measures.gap,
            turned.abs(),
            stretch.abs(),
            low - coordinate,
            coordinate - high,
        ];
        errors.iter().any(|&error| error > AT_REST)
            || def.motor.is_some_and(|motor| motor.speed != 0.0)
    }

    fn wake_joined(&mut self, joint: &Joint) {
        for body in joint.bodies.into_iter().filter(|&body| body != NONE) {
            self.wake(body);
        }
    }

    /// Ends the contacts between a joint's bodies, if it forbids them. Returns whether there were any.
    fn end_forbidden_contacts(&mut self, joint: &Joint) -> bool {
        let Some(place) = self.moving_end(joint).filter(|_| joint.separates()) else {
            return false;
        };
        // The broad phase may be keeping the pair in mind.
        self.finder.update_sleep_state(&mut self.bodies, place);
        let (slot, before) = (self.bodies.tag(place).slot, self.contacts.graph.len);
        self.contacts.drop_of(&mut self.bodies, slot, false);
        self.contacts.graph.len < before
    }

    /// Has the broad phase find two bodies that a joint no longer keeps apart.
    fn look_for_pairs(&mut self, old: &Joint) {
        if let Some(place) = self.moving_end(old).filter(|_| old.separates()) {
            self.finder.update_sleep_state(&mut self.bodies, place);
        }
    }

    /// A joint's body that is not static.
    fn moving_end(&self, joint: &Joint) -> Option<Place> {
        let places = joint.bodies.map(|body| place_of(&self.bodies, body));
        places.into_iter().rfind(|place| !place.is_static())
    }
}

//! Plays a list of calls, and checks the world against the models as it goes.

use std::collections::BTreeMap;

use physlab_engine::{
    BodyDef, BodyError, BodyKind, Handle, JointDef, JointError, JointHandle, Layout, Platform,
    Pose, Settings, Vec2, World,
};

use super::calls::{Call, Change, Target};
use super::digest::{digest, step_and_digest};
use super::handle_model::HandleModel;
use super::ledger::{Ledger, pair};
use super::scene::floor;

/// A script never has more bodies or joints than this.
pub const MOST_BODIES: usize = 48;
pub const MOST_JOINTS: usize = 24;

pub struct Script {
    pub world: World,
    pub ledger: Ledger,
    /// The digest after each step.
    pub trace: Vec<u64>,
    /// How many steps ended with a dynamic body asleep.
    pub steps_with_sleepers: usize,
    model: HandleModel,
    /// The living joints with their bodies and definitions, and all that there ever were.
    joints: BTreeMap<JointHandle, (Option<Handle>, Handle, JointDef)>,
    issued_joints: Vec<JointHandle>,
    reloads: bool,
}

impl Script {
    pub fn new(settings: Settings, platform: Platform) -> Self {
        Self {
            world: World::with_platform(settings, platform).unwrap(),
            ledger: Ledger::default(),
            trace: Vec::new(),
            steps_with_sleepers: 0,
            model: HandleModel::default(),
            joints: BTreeMap::new(),
            issued_joints: Vec::new(),
            reloads: false,
        }
    }

    /// Heeds [`Call::Reload`], and also reloads now and then while it rests.
    pub fn reloading(mut self) -> Self {
        self.reloads = true;
        self
    }

    pub fn play(mut self, calls: &[Call]) -> Self {
        self.insert(floor(40.0));
        for call in calls {
            match *call {
                Call::Insert(ref def) => self.insert(**def),
                Call::Change(target, change) => self.change(target, change),
                Call::Join(a, b, def) => {
                    self.join(a.map(|a| self.resolve(a)), self.resolve(b), def)
                }
                Call::Redefine(joint, def) => self.change_joint(joint, Some(def)),
                Call::Unjoin(joint) => self.change_joint(joint, None),
                Call::Clear => self.clear(),
                Call::Step => self.step(),
                Call::Rest(steps) => self.rest(steps),
                Call::Reload(layout) => self.reload(layout),
            }
        }
        self.step();
        self
    }

    fn rest(&mut self, steps: u8) {
        for step in 0..steps {
            if step == 40 || step == 55 {
                for &handle in self.model.living.keys() {
                    self.world.set_velocity(handle, Vec2::ZERO).unwrap();
                    self.world.set_spin(handle, 0.0).unwrap();
                }
            }
            self.step();
            if step % 7 == 6 {
                self.reload(self.world.platform().layout);
            }
        }
    }

    fn step(&mut self) {
        self.trace.push(step_and_digest(&mut self.world));
        self.ledger.record(&self.world);
        self.model.check(&self.world);
        self.check_joints();
        let mut bodies = self
            .world
            .handles()
            .filter_map(|handle| self.world.body(handle));
        let asleep = bodies.any(|body| body.kind == BodyKind::Dynamic && !body.awake);
        drop(bodies);
        self.steps_with_sleepers += usize::from(asleep);
    }

    fn reload(&mut self, layout: Layout) {
        if self.reloads {
            let mut platform = *self.world.platform();
            platform.layout = layout;
            let loaded = World::load(&self.world.save(), platform).unwrap();
            assert_eq!(
                digest(&loaded),
                digest(&self.world),
                "step {}",
                loaded.steps()
            );
            self.world = loaded;
            self.model.living.values_mut().for_each(|def| def.user = 0);
        }
    }

    fn clear(&mut self) {
        self.world.clear();
        self.model.cleared();
        self.joints.clear();
        self.insert(floor(40.0));
    }

    fn insert(&mut self, def: BodyDef) {
        if self.model.living.len() < MOST_BODIES {
            self.model.inserted(self.world.insert(&def).unwrap(), def);
        }
    }

    fn join(&mut self, a: Option<Handle>, b: Handle, mut def: JointDef) {
        if self.joints.len() == MOST_JOINTS {
            return;
        }
        let pose = |body| self.world.body(body).map(|body| body.pose);
        let poses = a.map_or(Some(Pose::default()), pose).zip(pose(b));
        if let Some((pose_a, pose_b)) = poses {
            let middle = (pose_a.position + pose_b.position) * 0.5;
            (def.anchor_a, def.anchor_b) = (middle, middle);
            def = def.localized(pose_a, pose_b, 0.0);
        }
        match self.world.insert_joint(a, b, &def) {
            Ok(joint) => {
                assert!(poses.is_some() && a != Some(b) && !self.issued_joints.contains(&joint));
                self.issued_joints.push(joint);
                self.joints.insert(joint, (a, b, def));
            }
            Err(JointError::SameBody) => assert_eq!(a, Some(b)),
            Err(error) => assert!(error == JointError::StaleBody && poses.is_none()),
        }
    }

    /// Without a definition, it removes the joint.
    fn change_joint(&mut self, target: Target, def: Option<JointDef>) {
        let living: Vec<JointHandle> = self.joints.keys().copied().collect();
        let joint = match target {
            Target::Living(index) if !living.is_empty() => *index.get(&living),
            Target::Any(index) if !living.is_empty() => *index.get(&self.issued_joints),
            _ => return,
        };
        match (self.joints.get_mut(&joint), def) {
            (None, _) => assert_eq!(self.world.remove_joint(joint), Err(JointError::Stale)),
            (Some((.., old)), Some(mut def)) => {
                (def.anchor_a, def.anchor_b, def.reference) =
                    (old.anchor_a, old.anchor_b, old.reference);
                *old = def;
                self.world.set_joint(joint, &def).unwrap();
            }
            (Some(_), None) => {
                self.joints.remove(&joint);
                self.world.remove_joint(joint).unwrap();
            }
        }
    }

    /// Holds that the joints are the model's, keep their bodies apart, and sleep as a whole.
    fn check_joints(&self) {
        assert!(self.world.joints().eq(self.joints.keys().copied()));
        for (&handle, &(a, b, def)) in &self.joints {
            let joint = self.world.joint(handle).unwrap();
            assert_eq!((joint.a, joint.b, joint.def), (a, b, def));
            let Some(a) = a else { continue };
            assert!(def.collide || !self.ledger.touches.contains(&pair(a, b)));
            let [a, b] = [a, b].map(|body| self.world.body(body).unwrap());
            assert!(a.awake == b.awake || [a.kind, b.kind] != [BodyKind::Dynamic; 2]);
        }
    }

    fn resolve(&self, target: Target) -> Handle {
        let living: Vec<Handle> = self.model.living.keys().copied().collect();
        match target {
            Target::Living(index) if !living.is_empty() => *index.get(&living),
            Target::Living(index) | Target::Any(index) => *index.get(&self.model.issued),
        }
    }

    fn change(&mut self, target: Target, change: Change) {
        let handle = self.resolve(target);
        let (world, def) = (&mut self.world, self.model.living.get_mut(&handle));
        let expected = def.as_ref().map(|_| ()).ok_or(BodyError::Stale);
        let outcome = match change {
            Change::Pose(pose) => world.set_pose(handle, pose),
            Change::Velocity(velocity) => world.set_velocity(handle, velocity),
            Change::Spin(spin) => world.set_spin(handle, spin),
            Change::Mass(mass) => world.set_mass(handle, mass),
            Change::Force(force, torque) => world.apply_force(handle, force, torque),
            Change::Impulse(linear, angular) => world.apply_impulse(handle, linear, angular),
            Change::Filter(filter) => {
                def.into_iter().for_each(|def| def.filter = filter);
                world.set_filter(handle, filter)
            }
            Change::User(user) => {
                def.into_iter().for_each(|def| def.user = user);
                world.set_user(handle, user)
            }
            Change::Reserve(moving, statics) => {
                world.reserve(moving, statics).unwrap();
                let pose = world.interpolated_pose(handle, 0.5);
                pose.map(|_| ()).ok_or(BodyError::Stale)
            }
            Change::Remove => {
                self.model.removed(handle);
                self.joints
                    .retain(|_, (a, b, _)| *a != Some(handle) && *b != handle);
                world.remove(handle)
            }
        };
        assert_eq!(outcome, expected);
    }
}

//! A library's world behind the player's trait. Its calls are sound for the reason that `world` gives.

use alloc::vec::Vec;
use core::ffi::c_void;

use crate as abi;
use physlab_engine::{
    BodyDef, Compound, EventKind, Handle, JointDef, JointHandle, Motor, Pose, Profiler,
    QueryFilter, Shape, Vec2,
};
use physlab_scenarios::{
    CastHit, Change, Checkpoint, Edit, Engine, EngineError, Feature, Motion, Touch, Walk,
};

use super::convert::{self, turn, vec2, vector};
use super::edits::{self, Form};
use super::world::{LibraryWorld, UNREADABLE, check};
use super::{phases, symbols};

/// The player asks `supports` first, and a library that lacks a feature's functions is not loaded.
fn claimed<T>(functions: &Option<T>) -> &T {
    functions.as_ref().expect("the library supports this")
}

fn count_distinct(bodies: &mut Vec<u64>) -> usize {
    bodies.sort_unstable();
    bodies.dedup();
    bodies.len()
}

impl Engine for LibraryWorld {
    fn supports(&self, feature: Feature) -> bool {
        self.library.features.contains(feature)
    }

    /// The library has had this in its settings.
    fn enable_continuous(&mut self) -> Result<(), EngineError> {
        Ok(())
    }

    fn reserve(&mut self, moving: usize, statics: usize) -> Result<(), EngineError> {
        let call = |own: &symbols::Reserve| {
            // SAFETY: as `world` says.
            check(unsafe { own.reserve.enter()(self.raw, moving, statics) })
        };
        self.library.reserve.as_ref().map_or(Ok(()), call)
    }

    fn finish_setup(&mut self) -> Result<(), EngineError> {
        // SAFETY: as `world` says.
        let call =
            |own: &symbols::FinishSetup| check(unsafe { own.finish_setup.enter()(self.raw) });
        self.library.finish_setup.as_ref().map_or(Ok(()), call)
    }

    fn insert(&mut self, body: &BodyDef) -> Result<Handle, EngineError> {
        let shapes = [convert::shape(body)];
        self.insert_body(&convert::body(body, None, &shapes)?, || {
            Form::of(&body.shape)
        })
    }

    fn insert_compound(
        &mut self,
        body: &BodyDef,
        compound: &Compound,
    ) -> Result<Handle, EngineError> {
        convert::shapes(compound, &mut self.shapes);
        self.insert_body(&convert::body(body, Some(compound), &self.shapes)?, || {
            Form::of_compound(compound)
        })
    }

    fn remove(&mut self, body: Handle) -> Result<(), EngineError> {
        if let Some(forms) = &mut self.forms {
            forms.remove(&body);
        }
        if let Some(observed) = &mut self.observed {
            observed.bodies.remove(body);
        }
        // SAFETY: as `world` says.
        check(unsafe { self.library.core.remove.enter()(self.raw, body.to_bits()) })
    }

    fn contains(&self, body: Handle) -> bool {
        self.body(body).is_some()
    }

    fn change(&mut self, body: Handle, change: Change) -> Result<(), EngineError> {
        let apply = |change| {
            // SAFETY: as `world` says.
            check(unsafe { self.library.core.apply.enter()(self.raw, body.to_bits(), &change) })
        };
        let plain = |kind, value, scalar| abi::Change {
            kind,
            vector: vector(value),
            scalar,
            ..abi::Change::default()
        };
        match change {
            Change::Force { force, torque } => apply(plain(abi::APPLY_FORCE, force, torque)),
            Change::Impulse { impulse, angular } => {
                apply(plain(abi::APPLY_IMPULSE, impulse, angular))
            }
            Change::Velocity(velocity) => apply(plain(abi::SET_VELOCITY, velocity, 0.0)),
            Change::Spin(spin) => apply(plain(abi::SET_SPIN, Vec2::ZERO, spin)),
            Change::Mass(mass) => apply(plain(abi::SET_MASS, Vec2::ZERO, mass)),
            Change::Pose { position, rotation } => {
                let old = self.body(body).ok_or(UNREADABLE)?.pose;
                apply(abi::Change {
                    rotation: turn(rotation.unwrap_or(old.rotation)),
                    ..plain(abi::SET_POSE, position.unwrap_or(old.position), 0.0)
                })
            }
            Change::Filter { layer, mask } => {
                let set = |kind, bits| {
                    apply(abi::Change {
                        kind,
                        bits,
                        ..abi::Change::default()
                    })
                };
                layer.map_or(Ok(()), |bits| set(abi::SET_LAYER, bits))?;
                mask.map_or(Ok(()), |bits| set(abi::SET_MASK, bits))
            }
        }
    }

    fn edit(&mut self, body: Handle, edit: Edit) -> Result<(), EngineError> {
        let mass = self.body(body).ok_or(UNREADABLE)?.mass;
        let form = self.forms.as_mut().and_then(|forms| forms.get_mut(&body));
        edits::translate(edit, form, mass, |change| {
            // SAFETY: as `world` says.
            check(unsafe { self.library.core.apply.enter()(self.raw, body.to_bits(), change) })
        })
    }

    fn walk(&mut self, body: Handle, walk: Walk) -> Result<(), EngineError> {
        let stride = abi::Stride {
            velocity: vector(walk.velocity),
            max_slope: walk.max_slope,
            step_height: walk.step_height,
        };
        // SAFETY: as `world` says.
        check(unsafe {
            claimed(&self.library.walking).walk.enter()(self.raw, body.to_bits(), &stride)
        })
    }

    fn step(&mut self, profiler: Option<&mut dyn Profiler>) -> Result<u32, EngineError> {
        check(match self.library.phases.as_ref().zip(profiler) {
            // SAFETY: as `world` says.
            Some((own, profiler)) => unsafe { phases::step(own, self.raw, profiler) },
            // SAFETY: as `world` says.
            None => unsafe { self.library.core.step.enter()(self.raw) },
        })?;
        if let Some(mut observed) = self.observed.take_if(|_| !self.is_ahead) {
            let usable = self.observe_step(&mut observed);
            self.observed = Some(observed);
            usable?;
        }
        Ok(0)
    }

    fn body(&self, body: Handle) -> Option<Motion> {
        let mut motion = abi::Motion::default();
        // SAFETY: as `world` says.
        let lives =
            unsafe { self.library.core.read.enter()(self.raw, body.to_bits(), &mut motion) };
        lives.then(|| convert::motion(&motion))
    }

    fn events(&self, visit: &mut dyn FnMut(EventKind, Handle, Handle)) {
        if let Some(observed) = &self.observed {
            observed.events.visit(visit);
        }
    }

    fn contacts(&self, mut visit: &mut dyn FnMut(&Touch)) {
        unsafe extern "C" fn pass_on(context: *mut c_void, contact: *const abi::Contact) {
            // SAFETY: the context is `visit`, which nothing else uses meanwhile.
            let (visit, contact) =
                unsafe { (&mut *context.cast::<&mut dyn FnMut(&Touch)>(), &*contact) };
            visit(&convert::touch(contact));
        }

        // SAFETY: as `world` says.
        unsafe {
            self.library.core.contacts.enter()(self.raw, Some(pass_on), (&raw mut visit).cast())
        }
    }

    fn cast(&self, from: Vec2, to: Vec2, radius: f32, filter: QueryFilter) -> Option<f32> {
        let cast = claimed(&self.library.casts).cast;
        let query = convert::query(filter);
        // SAFETY: as `world` says.
        let fraction = unsafe { cast.enter()(self.raw, vector(from), vector(to), radius, &query) };
        (fraction >= 0.0).then_some(fraction)
    }

    fn cast_in_detail(
        &self,
        from: Vec2,
        to: Vec2,
        radius: f32,
        filter: QueryFilter,
        all: bool,
    ) -> Option<CastHit> {
        type Hits<'a> = (&'a mut Vec<u64>, Option<(f32, Vec2)>);

        unsafe extern "C" fn keep(
            context: *mut c_void,
            body: u64,
            fraction: f32,
            normal: abi::Vec2,
        ) {
            // SAFETY: the context is `hits`, which nothing else uses meanwhile.
            let (bodies, nearest) = unsafe { &mut *context.cast::<Hits>() };
            bodies.push(body);
            *nearest = nearest
                .filter(|it| it.0 <= fraction)
                .or(Some((fraction, vec2(normal))));
        }

        let cast = claimed(&self.library.cast_details).cast_in_detail;
        let mut hits: Hits = (&mut self.found.borrow_mut(), None);
        hits.0.clear();
        let (query, context) = (convert::query(filter), (&raw mut hits).cast());
        // SAFETY: as `world` says.
        unsafe {
            cast.enter()(
                self.raw,
                vector(from),
                vector(to),
                radius,
                &query,
                all,
                Some(keep),
                context,
            )
        };
        let (found, (fraction, normal)) = (hits.0, hits.1?);
        let bodies = if all { count_distinct(found) as u32 } else { 1 };
        Some(CastHit {
            fraction,
            normal,
            bodies,
        })
    }

    fn impacts(&self, visit: &mut dyn FnMut(Handle, Handle, f32)) {
        if let Some(observed) = &self.observed {
            observed.events.visit_impacts(visit);
        }
    }

    fn overlap(&self, shape: &Shape, pose: Pose, filter: QueryFilter) -> usize {
        unsafe extern "C" fn keep(context: *mut c_void, body: u64) {
            // SAFETY: the context is `found`, which nothing else uses meanwhile.
            unsafe { &mut *context.cast::<Vec<u64>>() }.push(body);
        }

        let overlap = claimed(&self.library.overlaps).overlap;
        let found = &mut *self.found.borrow_mut();
        found.clear();
        let (shape, query) = (convert::geometry(shape, pose), convert::query(filter));
        let context = (&raw mut *found).cast();
        // SAFETY: as `world` says.
        unsafe { overlap.enter()(self.raw, &shape, &query, Some(keep), context) };
        count_distinct(found)
    }

    fn insert_joint(
        &mut self,
        a: Option<Handle>,
        b: Handle,
        joint: &JointDef,
    ) -> Result<JointHandle, EngineError> {
        let (insert, mut handle) = (claimed(&self.library.joints).insert_joint, 0);
        // SAFETY: as `world` says.
        check(unsafe { insert.enter()(self.raw, &convert::joint(a, b, joint), &mut handle) })?;
        self.joint_slots.admit(handle).map(JointHandle::from_bits)
    }

    fn remove_joint(&mut self, joint: JointHandle) -> Result<(), EngineError> {
        // SAFETY: as `world` says.
        check(unsafe {
            claimed(&self.library.joints).remove_joint.enter()(self.raw, joint.to_bits())
        })
    }

    fn contains_joint(&self, joint: JointHandle) -> bool {
        // SAFETY: as `world` says.
        unsafe { claimed(&self.library.joints).contains_joint.enter()(self.raw, joint.to_bits()) }
    }

    fn set_motor(&mut self, joint: JointHandle, motor: Motor) -> Result<(), EngineError> {
        let set_motor = claimed(&self.library.joints).set_motor;
        // SAFETY: as `world` says.
        check(unsafe { set_motor.enter()(self.raw, joint.to_bits(), motor.speed, motor.max) })
    }

    fn aim(&mut self, joint: JointHandle, target: Vec2) -> Result<(), EngineError> {
        // SAFETY: as `world` says.
        check(unsafe {
            claimed(&self.library.targets).aim.enter()(self.raw, joint.to_bits(), vector(target))
        })
    }

    fn broken_joints(&self, mut visit: &mut dyn FnMut(JointHandle)) {
        unsafe extern "C" fn pass_on(context: *mut c_void, joint: u64) {
            // SAFETY: the context is `visit`, which nothing else uses meanwhile.
            let visit = unsafe { &mut *context.cast::<&mut dyn FnMut(JointHandle)>() };
            visit(JointHandle::from_bits(joint));
        }

        if let Some(own) = &self.library.breaking {
            // SAFETY: as `world` says.
            unsafe { own.broken_joints.enter()(self.raw, Some(pass_on), (&raw mut visit).cast()) }
        }
    }

    /// The header asks only for the size, which is all that the lab reads.
    fn joint_force(&self, joint: JointHandle) -> Option<Vec2> {
        let force = claimed(&self.library.joints).joint_force;
        // SAFETY: as `world` says, and the joint lives.
        let size = || unsafe { force.enter()(self.raw, joint.to_bits()) };
        self.contains_joint(joint).then(|| Vec2::new(size(), 0.0))
    }

    fn reload(&mut self) -> Result<(), EngineError> {
        let lacking = EngineError::Unsupported("it cannot save and load a world");
        let reload = self.library.reload.as_ref().ok_or(lacking)?.reload;
        // SAFETY: as `world` says.
        check(unsafe { reload.enter()(self.raw) })
    }

    fn checkpoint(&mut self, _: &mut Checkpoint) -> Result<(), EngineError> {
        self.is_ahead = true;
        // SAFETY: as `world` says.
        check(unsafe { claimed(&self.library.rollback).checkpoint.enter()(self.raw) })
    }

    fn restore(&mut self, _: &Checkpoint) -> Result<(), EngineError> {
        self.is_ahead = false;
        // SAFETY: as `world` says.
        check(unsafe { claimed(&self.library.rollback).restore.enter()(self.raw) })
    }

    fn memory(&self) -> usize {
        // SAFETY: as `world` says.
        let call = |own: &symbols::Memory| unsafe { own.memory.enter()(self.raw) };
        self.library.memory.as_ref().map_or(0, call)
    }
}

//! The engine's world as the firmware holds it.

use alloc::boxed::Box;

use physlab_engine::{
    BodyDef, Compound, EventKind, Handle, JointDef, JointHandle, Motor, Platform, Pose, Profiler,
    QueryFilter, Settings, Shape, Vec2, World,
};
use physlab_scenarios::{
    CastHit, Change, Checkpoint, Edit, Engine, EngineError, Feature, Motion, Touch, Walk,
};

/// A world on the heap, since each move of one would take 2 KiB of stack.
///
/// It is never dropped: a reset follows each request, and the code would take flash.
pub struct BoxedWorld(&'static mut World);

impl BoxedWorld {
    #[inline(never)]
    pub fn new(settings: &Settings, platform: Platform) -> Option<Self> {
        match World::with_platform(*settings, platform) {
            Ok(world) => Some(Self(Box::leak(Box::new(world)))),
            Err(_) => None,
        }
    }
}

/// Passes each method on to the world's own implementation of [`Engine`].
macro_rules! delegate {
    ($(fn $name:ident(&$($mut:ident)? [$self:ident] $(, $argument:ident: $kind:ty)*) $(-> $result:ty)?;)*) => {$(
        fn $name(&$($mut)? $self $(, $argument: $kind)*) $(-> $result)? {
            Engine::$name(&$($mut)? *$self.0 $(, $argument)*)
        }
    )*};
}

#[deny(clippy::missing_trait_methods)]
impl Engine for BoxedWorld {
    delegate! {
        fn insert(&mut [self], body: &BodyDef) -> Result<Handle, EngineError>;
        fn remove(&mut [self], body: Handle) -> Result<(), EngineError>;
        fn contains(&[self], body: Handle) -> bool;
        fn change(&mut [self], body: Handle, change: Change) -> Result<(), EngineError>;
        fn step(&mut [self], profiler: Option<&mut dyn Profiler>) -> Result<u32, EngineError>;
        fn body(&[self], body: Handle) -> Option<Motion>;
        fn events(&[self], visit: &mut dyn FnMut(EventKind, Handle, Handle));
        fn contacts(&[self], visit: &mut dyn FnMut(&Touch));
        fn supports(&[self], feature: Feature) -> bool;
        fn reload(&mut [self]) -> Result<(), EngineError>;
        fn reserve(&mut [self], moving: usize, statics: usize) -> Result<(), EngineError>;
        fn render_pose(&[self], body: Handle) -> Option<Pose>;
        fn contact_count(&[self]) -> usize;
        fn penetration(&[self]) -> f32;
        fn memory(&[self]) -> usize;
        fn finish_setup(&mut [self]) -> Result<(), EngineError>;
        fn insert_compound(&mut [self], body: &BodyDef, shapes: &Compound) -> Result<Handle, EngineError>;
        fn enable_continuous(&mut [self]) -> Result<(), EngineError>;
        fn disable_continuous(&mut [self]);
        fn expect_queries(&mut [self], count: usize);
        fn cast(&[self], from: Vec2, to: Vec2, radius: f32, filter: QueryFilter) -> Option<f32>;
        fn overlap(&[self], shape: &Shape, pose: Pose, filter: QueryFilter) -> usize;
        fn insert_joint(&mut [self], a: Option<Handle>, b: Handle, joint: &JointDef) -> Result<JointHandle, EngineError>;
        fn remove_joint(&mut [self], joint: JointHandle) -> Result<(), EngineError>;
        fn contains_joint(&[self], joint: JointHandle) -> bool;
        fn set_motor(&mut [self], joint: JointHandle, motor: Motor) -> Result<(), EngineError>;
        fn joint_force(&[self], joint: JointHandle) -> Option<Vec2>;
        fn checkpoint(&mut [self], into: &mut Checkpoint) -> Result<(), EngineError>;
        fn restore(&mut [self], from: &Checkpoint) -> Result<(), EngineError>;
        fn edit(&mut [self], body: Handle, edit: Edit) -> Result<(), EngineError>;
        fn walk(&mut [self], body: Handle, walk: Walk) -> Result<(), EngineError>;
        fn cast_in_detail(&[self], from: Vec2, to: Vec2, radius: f32, filter: QueryFilter, all: bool) -> Option<CastHit>;
        fn impacts(&[self], visit: &mut dyn FnMut(Handle, Handle, f32));
        fn aim(&mut [self], joint: JointHandle, target: Vec2) -> Result<(), EngineError>;
        fn broken_joints(&[self], visit: &mut dyn FnMut(JointHandle));
        fn disable_exact_joints(&mut [self]);
    }
}

//! The engine's world as the firmware holds it.

use alloc::boxed::Box;

use physlab_engine::{BodyDef, EventKind, Handle, Platform, Pose, Profiler, Settings, World};
use physlab_scenarios::{Change, Engine, EngineError, Motion, Touch};

/// Saves a world and goes on from the loaded copy.
pub type Reload = fn(&mut World) -> Result<(), EngineError>;

/// A world on the heap, since each move of one would take 2 KiB of stack. Snapshots are reached
/// through a pointer, so that an image links their code only if it asks for them.
pub struct BoxedWorld {
    world: Box<World>,
    reload: Option<Reload>,
}

impl BoxedWorld {
    #[inline(never)]
    pub fn new(settings: &Settings, platform: Platform, reload: Option<Reload>) -> Option<Self> {
        match World::with_platform(*settings, platform) {
            Ok(world) => Some(Self {
                world: Box::new(world),
                reload,
            }),
            Err(_) => None,
        }
    }
}

/// Passes each method on to the world's own implementation of [`Engine`].
macro_rules! delegate {
    ($(fn $name:ident(&$($mut:ident)? [$self:ident] $(, $argument:ident: $kind:ty)*) $(-> $result:ty)?;)*) => {$(
        fn $name(&$($mut)? $self $(, $argument: $kind)*) $(-> $result)? {
            Engine::$name(&$($mut)? *$self.world $(, $argument)*)
        }
    )*};
}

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
        fn reserve(&mut [self], moving: usize, statics: usize) -> Result<(), EngineError>;
        fn render_pose(&[self], body: Handle) -> Option<Pose>;
        fn contact_count(&[self]) -> usize;
        fn penetration(&[self]) -> f32;
        fn memory(&[self]) -> usize;
    }

    fn reload(&mut self) -> Result<(), EngineError> {
        self.reload.ok_or(EngineError::Unsupported(""))?(&mut self.world)
    }
}

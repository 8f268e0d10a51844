//! The functions of the header, in the sets that a library has whole or not at all.

use core::ops::Deref;
use core::ptr::NonNull;
use core::sync::atomic::{AtomicU32, Ordering::Relaxed};

/// What finds an engine's functions.
///
/// # Safety
///
/// What it finds is the sound function that the header declares under that name, and stays there.
pub unsafe trait Linker {
    /// The function of this name, and how a call of it is noted.
    fn find(&self, name: &'static str) -> Option<(NonNull<()>, Call)>;

    /// Is told of each sign of life within one long piece of work.
    fn note_work() {}
}

/// A way into the library.
#[derive(Clone, Copy)]
pub struct Call {
    /// Where a watcher reads which call is under way.
    pub current: &'static AtomicU32,
    /// What it reads there during this one.
    pub place: u32,
}

/// While this lives, the library is in a call.
pub struct Inside(Call);

impl Call {
    /// One that nobody reads of.
    pub fn unwatched() -> Self {
        static UNWATCHED: AtomicU32 = AtomicU32::new(0);
        Self {
            current: &UNWATCHED,
            place: 0,
        }
    }

    /// Notes that it is under way.
    #[inline]
    pub fn enter(self) -> Inside {
        // A visitor may call the library again.
        let place = self.current.load(Relaxed);
        self.current.store(self.place, Relaxed);
        Inside(Self { place, ..self })
    }
}

impl Drop for Inside {
    #[inline]
    fn drop(&mut self) {
        self.0.current.store(self.0.place, Relaxed);
    }
}

/// A function of the library. It can be reached only in a way that says so to the watching lab.
#[derive(Clone, Copy)]
pub struct Function<F> {
    pointer: F,
    call: Call,
}

/// A function that is being called, for as long as this lives.
pub struct Entered<F> {
    pointer: F,
    _inside: Inside,
}

impl<F> Function<F> {
    pub fn enter(self) -> Entered<F> {
        Entered {
            pointer: self.pointer,
            _inside: self.call.enter(),
        }
    }
}

impl<F> Deref for Entered<F> {
    type Target = F;

    fn deref(&self) -> &F {
        &self.pointer
    }
}

/// The functions of a set, or the names of those that the library lacks.
pub type Found<T> = Result<T, alloc::vec::Vec<&'static str>>;

/// Declares a set of functions, each with its symbol in the header.
macro_rules! functions {
    ($($set:ident { $($name:ident: $symbol:ident,)* })*) => {
        /// The name of every function of the header.
        pub const FUNCTIONS: &[&str] = &[$($(stringify!($symbol),)*)*];

        $(pub struct $set {
            $(pub $name: Function<crate::$symbol>,)*
        }

        impl $set {
            pub fn find(linker: &impl Linker) -> Found<Self> {
                let mut missing = alloc::vec::Vec::new();
                $(let $name = linker.find(stringify!($symbol)).map(|(address, call)| Function {
                    // SAFETY: the linker's promise.
                    pointer: unsafe { core::mem::transmute::<NonNull<()>, crate::$symbol>(address) },
                    call,
                });
                missing.extend($name.is_none().then_some(stringify!($symbol)));)*
                let all = || Some(Self { $($name: $name?,)* });
                all().ok_or(missing)
            }
        })*
    };
}

functions! {
    Version { version: physlab_version, }
    Core {
        describe: physlab_describe,
        create: physlab_create,
        destroy: physlab_destroy,
        step: physlab_step,
        insert: physlab_insert,
        remove: physlab_remove,
        apply: physlab_apply,
        read: physlab_read,
        events: physlab_events,
        contacts: physlab_contacts,
    }
    Reserve { reserve: physlab_reserve, }
    FinishSetup { finish_setup: physlab_finish_setup, }
    Phases { step_in_phases: physlab_step_in_phases, }
    Memory { memory: physlab_memory, }
    Reload { reload: physlab_reload, }
    Rollback {
        checkpoint: physlab_checkpoint,
        restore: physlab_restore,
    }
    Casts { cast: physlab_cast, }
    CastDetails { cast_in_detail: physlab_cast_in_detail, }
    Impacts { impacts: physlab_impacts, }
    Walking { walk: physlab_walk, }
    Targets { aim: physlab_aim, }
    Breaking { broken_joints: physlab_broken_joints, }
    Overlaps { overlap: physlab_overlap, }
    Joints {
        insert_joint: physlab_insert_joint,
        remove_joint: physlab_remove_joint,
        contains_joint: physlab_contains_joint,
        set_motor: physlab_set_motor,
        joint_force: physlab_joint_force,
    }
}

//! The functions of the header, in the sets that a library has whole or not at all.

use std::ops::Deref;

use crate::runner::worker::whereabouts::{Call, Inside};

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

/// Declares a set of functions, each with its symbol in the header.
macro_rules! functions {
    ($($set:ident { $($name:ident: $symbol:ident,)* })*) => {$(
        pub struct $set {
            $(pub $name: Function<physlab_abi::$symbol>,)*
        }

        impl $set {
            /// The functions, or the names of those that the library lacks.
            ///
            /// # Safety
            ///
            /// A symbol of such a name is the function that the header declares.
            pub unsafe fn find(library: &'static libloading::Library) -> Result<Self, Vec<&'static str>> {
                let mut missing = Vec::new();
                $(
                    let symbol = stringify!($symbol);
                    // SAFETY: the caller's promise. The library is never unloaded.
                    let $name = unsafe { library.get(symbol.as_bytes()) }.ok();
                    missing.extend($name.is_none().then_some(symbol));
                )*
                let all = || Some(Self { $($name: Function { pointer: *$name?, call: Call::named(stringify!($symbol)) },)* });
                all().ok_or(missing)
            }
        }
    )*};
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

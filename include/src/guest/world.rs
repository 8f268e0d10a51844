//! A library's world, and the checks on what it tells.
//!
//! Every call here is sound if the library keeps to the header: `raw` is its living world, and each
//! pointer that is passed outlasts the call.

use alloc::vec::Vec;
use core::cell::RefCell;
use core::ffi::c_void;

use crate as abi;
use physlab_engine::Handle;
use physlab_scenarios::{Engine, EngineError, EventMerger, Feature, Motion, Program};

use super::convert::{self};
use super::edits::{Form, Forms};
use super::handles::{Living, SlotLimit};
use super::library::{Library, text};

pub(super) const UNREADABLE: EngineError =
    EngineError::Rejected("`physlab_read` did not find a living body");

/// A world of a [`Library`].
pub struct LibraryWorld {
    pub(super) library: &'static Library,
    pub(super) raw: *mut abi::World,
    body_slots: SlotLimit,
    pub(super) joint_slots: SlotLimit,
    /// `None` in a timed run.
    pub(super) observed: Option<Observed>,
    /// Between a checkpoint and its restoring, when steps report nothing.
    pub(super) is_ahead: bool,
    /// Only in a scenario that changes shapes or kinds.
    pub(super) forms: Option<Forms>,
    /// Memory that is used again, for a compound's shapes and for what an overlap finds.
    pub(super) shapes: Vec<abi::Shape>,
    pub(super) found: RefCell<Vec<u64>>,
}

#[derive(Default)]
pub(super) struct Observed {
    pub(super) bodies: Living,
    pub(super) events: EventMerger,
}

pub(super) fn check(result: abi::Result) -> Result<(), EngineError> {
    // SAFETY: the header makes the reason null or a string.
    let reason = || unsafe { text(result.reason) }.unwrap_or("the library gave no reason");
    match result.status {
        abi::OK => Ok(()),
        abi::UNSUPPORTED => Err(EngineError::Unsupported(reason())),
        abi::FULL => Err(EngineError::Full),
        abi::OUT_OF_MEMORY => Err(EngineError::OutOfMemory),
        _ => Err(EngineError::Rejected(reason())),
    }
}

impl LibraryWorld {
    /// An empty world for `program`. It reports events only if it is `observed`.
    pub fn create(
        library: &'static Library,
        program: &Program,
        threads: usize,
        observed: bool,
    ) -> Result<Self, EngineError> {
        let mut raw = core::ptr::null_mut();
        let settings = convert::settings(program, threads, observed, library.features);
        // SAFETY: as the module says.
        check(unsafe { library.core.create.enter()(&settings, &mut raw) })?;
        Ok(Self {
            library,
            raw,
            body_slots: SlotLimit::default(),
            joint_slots: SlotLimit::default(),
            observed: observed.then(Observed::default),
            is_ahead: false,
            forms: [Feature::ShapeEdits, Feature::KindEdits]
                .into_iter()
                .any(|it| program.features().contains(it))
                .then(Forms::new),
            shapes: Vec::new(),
            found: RefCell::default(),
        })
    }

    pub(super) fn insert_body(
        &mut self,
        body: &abi::Body,
        form: impl FnOnce() -> Form,
    ) -> Result<Handle, EngineError> {
        // A large opening scene is no hang.
        (self.library.note_work)();
        let mut handle = 0;
        // SAFETY: as the module says.
        check(unsafe { self.library.core.insert.enter()(self.raw, body, &mut handle) })?;
        let handle = Handle::from_bits(self.body_slots.admit(handle)?);
        if let Some(forms) = &mut self.forms {
            forms.insert(handle, form());
        }
        if let Some(observed) = &mut self.observed {
            observed.bodies.insert(handle)?;
            self.body(handle).ok_or(UNREADABLE)?;
        }
        Ok(handle)
    }

    /// Takes the step's events, and makes sure that what the library tells is usable.
    pub(super) fn observe_step(&self, observed: &mut Observed) -> Result<(), EngineError> {
        unsafe extern "C" fn keep(context: *mut c_void, kind: u32, a: u64, b: u64) {
            // SAFETY: the context is the list below, which nothing else uses meanwhile.
            unsafe { &mut *context.cast::<Vec<(u32, u64, u64)>>() }.push((kind, a, b));
        }

        unsafe extern "C" fn keep_impact(context: *mut c_void, a: u64, b: u64, speed: f32) {
            // SAFETY: the context is the merger, which nothing else uses meanwhile.
            let events = unsafe { &mut *context.cast::<EventMerger>() };
            events.add_impact(Handle::from_bits(a), Handle::from_bits(b), speed);
        }

        let mut events: Vec<(u32, u64, u64)> = Vec::new();
        // SAFETY: as the module says.
        unsafe { self.library.core.events.enter()(self.raw, Some(keep), (&raw mut events).cast()) };
        for (kind, a, b) in events {
            let [a, b] = [a, b].map(Handle::from_bits);
            let is_known = observed.bodies.has_slot_of(a) && observed.bodies.has_slot_of(b);
            let kind = convert::event_kind(kind).filter(|_| is_known);
            let fault = EngineError::Rejected(
                "`physlab_events` gave an unknown kind of event or an unknown body",
            );
            observed.events.add(kind.ok_or(fault)?, a, b);
        }
        if let Some(own) = &self.library.impacts {
            // SAFETY: as the module says.
            unsafe {
                own.impacts.enter()(
                    self.raw,
                    Some(keep_impact),
                    (&raw mut observed.events).cast(),
                )
            };
        }
        observed.events.finish_step();
        let mut all_live = true;
        self.contacts(&mut |touch| {
            all_live &= observed.bodies.contains(touch.a) && observed.bodies.contains(touch.b)
        });
        if !all_live {
            return Err(EngineError::Rejected(
                "`physlab_contacts` gave a body that is not alive",
            ));
        }
        observed.bodies.iter().try_for_each(|body| {
            let Motion {
                pose,
                velocity,
                spin,
                ..
            } = self.body(body).ok_or(UNREADABLE)?;
            let state = [
                pose.position.x,
                pose.position.y,
                pose.rotation.cos,
                velocity.x,
                velocity.y,
                spin,
            ];
            (state.into_iter().all(f32::is_finite))
                .then_some(())
                .ok_or(EngineError::NotFinite(body))
        })
    }
}

impl Drop for LibraryWorld {
    fn drop(&mut self) {
        // SAFETY: as the module says, and nothing uses the world again.
        unsafe { self.library.core.destroy.enter()(self.raw) }
    }
}

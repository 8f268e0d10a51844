//! The messages. Costs are in ticks of the chip's [`Counter`], less what reading it costs.

use alloc::vec::Vec;

use physlab_engine::{EventKind, Handle, Phase, Pose, Rotation, Vec2};
use physlab_scenarios::{
    EngineError, EventRecord, Label, Measures, Motion, Outcome, PlayError, Refusals, StepRecord,
    Touch, TouchPoint,
};

use super::wire::{Sink, Source, Wire, WireError, wire_enums, wire_structs};

/// The firmware's first message after a reset.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Hello {
    /// The hash of the sources that the image was built from.
    pub sources: u64,
    /// The size of the heap.
    pub heap_bytes: u32,
    /// `None` if nothing on the chip counts.
    pub counter: Option<Counter>,
}

/// What measures cost.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Counter {
    /// The cycle counter of the data watchpoint and trace unit.
    Dwt,
    /// The system timer, on the core's clock.
    SysTick,
    /// Any other: RISC-V's `mcycle`, or one that the image's author supplied.
    Custom,
}

/// What the host asks for.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Request {
    /// The [`Reply::Cost`] of a loop of two instructions.
    Spin {
        /// How often it goes round; at least once.
        rounds: u32,
    },
    /// A scenario, played in a fresh world.
    Play {
        /// The name of the world's layout.
        layout: Vec<u8>,
        /// Bytes of cold data on each body.
        payload: u32,
        /// What to report.
        task: Task,
        /// An encoded [`Program`](physlab_scenarios::Program).
        program: Vec<u8>,
    },
}

/// What to report of a scenario.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Task {
    /// The [`Reply::Cost`] of each step, with nothing else going on.
    Time {
        /// How many of the first steps to play.
        steps: u32,
    },
    /// Every step's measures, phases and events, then the checks and the bodies.
    Observe {
        /// Also the bodies at the start and each time that this many steps are done; 0 for never.
        frame_every: u32,
        /// Also the contacts of the last step.
        contacts: bool,
    },
    /// The bodies alone.
    Bodies {
        /// After this many steps.
        step: u32,
    },
}

/// One of the messages that answer a [`Request`].
#[derive(Debug, Clone, PartialEq)]
pub enum Reply {
    /// The cost of a step or of a loop.
    Cost(u64),
    /// An observed step.
    Step {
        /// Its measures.
        record: StepRecord,
        /// How many bodies live.
        bodies: u32,
        /// The cost of each [`Phase`].
        phases: [u64; Phase::ALL.len()],
    },
    /// An event of a named body.
    Event(EventRecord),
    /// The start of the list of the bodies that live after this many steps.
    Frame(u32),
    /// A body of the last frame.
    Body(Body),
    /// A touching pair.
    Contact {
        /// The first body.
        a: Label,
        /// The second body.
        b: Label,
        /// Where and how hard they touch.
        touch: Touch,
    },
    /// How the next of the program's checks fared.
    Check(Outcome),
    /// The engine ended the run early.
    Stopped(PlayError),
    /// The end of the answer.
    Done(Totals),
}

/// A living body.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Body {
    /// What the scenario calls it.
    pub label: Label,
    /// What the engine calls it.
    pub handle: Handle,
    /// Its place among the program's definitions.
    pub definition: u32,
    /// Its state.
    pub motion: Motion,
}

/// What a request came to in all.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Totals {
    /// What the world refused.
    pub refusals: Refusals,
    /// The world's peak memory, under [`Task::Observe`].
    pub world_bytes: u32,
    /// The peak of the heap, with the program and the player.
    pub heap_bytes: u32,
    /// The high-water mark of the stack.
    pub stack_bytes: u32,
    /// Heap allocations inside steps, under [`Task::Time`].
    pub step_allocations: u32,
}

/// Why the firmware cannot go on until it is reset.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Failure {
    /// The heap could not meet a request.
    OutOfMemory {
        /// The size of a heap that would have met it.
        needed: u32,
    },
    /// A panic. The rest of the piece is its message and place, if the image has them.
    Panic,
    /// An exception that has no handler.
    Fault {
        /// Its number, of which 3 is a Cortex-M's HardFault, or RISC-V's `mcause`.
        exception: u32,
        /// The address of the instruction that it interrupted.
        pc: u32,
    },
    /// The stack was used up.
    StackOverflow,
    /// The image does not hold the layout that was asked for.
    NoSuchLayout,
    /// The program reloads its world, and the image lacks the code for that.
    NoSnapshots,
    /// The request or its program could not be read, or its settings were refused.
    BadRequest,
}

wire_structs! {
    Body { label, handle, definition, motion }
    EventRecord { step, kind, a, b }
    Hello { sources, heap_bytes, counter }
    Label { group, index }
    Measures { hash, awake, drift, fall_error, penetration, energy, energy_gain }
    Motion { pose, center, velocity, spin, mass, inertia, awake }
    Outcome { value, passed, evaluated, step }
    PlayError { step, body, cause }
    Pose { position, rotation }
    Refusals { bodies, contacts, actions }
    Rotation { cos, sin }
    StepRecord { step, contacts, measures }
    Totals { refusals, world_bytes, heap_bytes, stack_bytes, step_allocations }
    Touch { a, b, normal, friction_impulse, points }
    TouchPoint { position, separation, impulse }
    Vec2 { x, y }
}

wire_enums! {
    Counter {
        0 => Dwt,
        1 => SysTick,
        2 => Custom,
    }
    EventKind {
        0 => TouchBegin,
        1 => TouchEnd,
        2 => SensorBegin,
        3 => SensorEnd,
    }
    Failure {
        0 => OutOfMemory { needed },
        1 => Panic,
        2 => Fault { exception, pc },
        3 => StackOverflow,
        4 => NoSuchLayout,
        5 => BadRequest,
        6 => NoSnapshots,
    }
    Reply {
        0 => Cost(ticks),
        1 => Step { record, bodies, phases },
        2 => Event(event),
        3 => Frame(step),
        4 => Body(body),
        5 => Contact { a, b, touch },
        6 => Check(outcome),
        7 => Stopped(error),
        8 => Done(totals),
    }
    Request {
        0 => Spin { rounds },
        1 => Play { layout, payload, task, program },
    }
    Task {
        0 => Time { steps },
        1 => Observe { frame_every, contacts },
        2 => Bodies { step },
    }
}

impl Wire for Handle {
    fn put(&self, sink: &mut Sink<'_>) {
        self.to_bits().put(sink);
    }

    fn take(source: &mut Source<'_>) -> Result<Self, WireError> {
        u64::take(source).map(Handle::from_bits)
    }
}

/// The words of an error stay behind: they live in the chip's flash, and the host has its own.
impl Wire for EngineError {
    fn put(&self, sink: &mut Sink<'_>) {
        match self {
            Self::NotFinite(body) => {
                sink(0);
                body.put(sink);
            }
            Self::Full => sink(1),
            Self::TooCrowded => sink(2),
            Self::OutOfMemory => sink(3),
            _ => sink(4),
        }
    }

    fn take(source: &mut Source<'_>) -> Result<Self, WireError> {
        match u8::take(source)? {
            0 => Handle::take(source).map(Self::NotFinite),
            1 => Ok(Self::Full),
            2 => Ok(Self::TooCrowded),
            3 => Ok(Self::OutOfMemory),
            4 => Ok(Self::Rejected("the engine refused a value")),
            _ => Err(WireError::Malformed),
        }
    }
}

//! The messages. Costs are in ticks of the chip's [`Counter`], less what reading it costs.

use alloc::vec::Vec;

use physlab_engine::{Handle, Phase};
use physlab_scenarios::wire::{wire_enums, wire_structs};
use physlab_scenarios::{
    BASICS, BreakRecord, EventRecord, Features, JointRecord, Label, Makeup, Motion, Outcome,
    PlayError, Refusals, StepRecord, Touch,
};

/// The firmware's first message after a reset.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Hello {
    /// The hash of the sources that the image was built from.
    pub sources: u64,
    /// The size of the heap.
    pub heap_bytes: u32,
    /// `None` if nothing on the chip counts.
    pub counter: Option<Counter>,
    /// The features that a program may use.
    pub features: Features,
    /// Whether a program may have actions and ranges.
    pub actions: bool,
    /// Whether a program may reload its world.
    pub snapshots: bool,
    /// Which of the [`BASICS`] a program may use.
    pub basics: [bool; BASICS.len()],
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
        /// The largest gap of a joint, if the program has any.
        joint_gap: Option<f32>,
    },
    /// An event of a named body.
    Event(EventRecord),
    /// A joint that the step has broken.
    Broken(BreakRecord),
    /// The start of the list of the bodies that live after this many steps.
    Frame(u32),
    /// A body of the last frame.
    Body(Body),
    /// A joint that lives at the end.
    Joint(JointRecord),
    /// A touching pair.
    Contact {
        /// The first body.
        a: Label,
        /// The second body.
        b: Label,
        /// Where and how hard they touch.
        touch: Touch,
    },
    /// What was refused in an observed run, even one that ended early.
    Refused(Refusals),
    /// How the next of the program's checks fared.
    Check(Outcome),
    /// A byte of the words of a guest engine, for the `Stopped` that follows.
    Reason(u8),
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
    /// What it is now.
    pub makeup: Makeup,
    /// Its state.
    pub motion: Motion,
}

/// What a request came to in all.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Totals {
    /// The world's peak memory, under [`Task::Observe`].
    pub world_bytes: u32,
    /// The peak of the heap, with the program and the player.
    pub heap_bytes: u32,
    /// The high-water mark of the stack.
    pub stack_bytes: u32,
    /// The peak of the heap from the making of the world on, with the holes between its blocks.
    pub heap_end: u32,
    /// What the program and the player hold of that, under [`Task::Time`].
    pub lab_heap_bytes: u32,
    /// The deepest stack, less the frames of the server and the task, under [`Task::Time`].
    pub engine_stack_bytes: u32,
    /// Heap allocations inside steps, under [`Task::Time`].
    pub step_allocations: u32,
    /// Whether the image lacked the continuous collision that the program would have, under
    /// [`Task::Observe`].
    pub lacks_continuous: bool,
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
    /// The request or its program could not be read, or its settings were refused.
    BadRequest,
    /// A guest engine gave up, or does not fit `physlab.h`. The rest of the piece says how.
    Guest,
}

wire_structs! {
    Body { label, handle, makeup, motion }
    Hello { sources, heap_bytes, counter, features, actions, snapshots, basics }
    Totals {
        world_bytes, heap_bytes, stack_bytes, heap_end, lab_heap_bytes, engine_stack_bytes,
        step_allocations, lacks_continuous
    }
}

wire_enums! {
    Counter { Dwt, SysTick, Custom }
    Failure {
        OutOfMemory { needed },
        Panic,
        Fault { exception, pc },
        StackOverflow,
        NoSuchLayout,
        BadRequest,
        Guest,
    }
    Reply {
        Cost(ticks),
        Step { record, bodies, phases, joint_gap },
        Event(event),
        Broken(joint),
        Frame(step),
        Body(body),
        Joint(joint),
        Contact { a, b, touch },
        Refused(refusals),
        Check(outcome),
        Reason(byte),
        Stopped(error),
        Done(totals),
    }
    Request { Spin { rounds }, Play { layout, payload, task, program } }
    Task { Time { steps }, Observe { frame_every, contacts }, Bodies { step } }
}

//! The rows of each CSV file. A field is a column of the same name, and `None` an empty cell.

use crate::table::{Hash, Status, Unit, row};

row! {
    /// The row of a case in `summary.csv`. Costs are in [`unit`](Self::unit).
    Summary in "summary.csv" with costs [step_median, step_low, step_high, step_p99, step_max, reference] {
        /// The scenario's name.
        scenario: String,
        /// The value of every parameter, sorted by name, as in `count=1000 rows=20`.
        params: String,
        /// `physlab`, or the name of a peer.
        engine: String,
        /// The memory layout; empty for an engine that has no choice of them.
        layout: String,
        /// The width that ran, never `auto`.
        simd: String,
        /// How many threads ran.
        threads: u64,
        /// `host`, `valgrind`, `qemu:MACHINE` or `probe:CHIP`.
        target: String,
        /// The solver that ran, as in `soft:4`, whether the file or a flag chose it.
        solver: String,
        /// `auto`, `tree`, `rebuild` or `off`, whether the file or a flag chose it.
        broadphase: String,
        /// Bytes of cold data on each body.
        payload: u64,
        /// `warm` or `cold`.
        cache: String,
        /// How the case ended.
        status: Status,
        /// How many bodies the world had.
        bodies: u64,
        /// How many steps a sample has.
        steps: u64,
        /// How many samples were timed.
        samples: u64,
        /// What the costs count.
        unit: Unit,
        /// The mean cost of a step with its actions, as the run's [`Estimator`](crate::Estimator) gives it.
        step_median: Option<f64>,
        /// The lower end of its 95% interval.
        step_low: Option<f64>,
        /// The upper end of its 95% interval.
        step_high: Option<f64>,
        /// The 99th percentile of single steps.
        step_p99: Option<f64>,
        /// The dearest single step.
        step_max: Option<f64>,
        /// The world's peak memory.
        bytes: Option<u64>,
        /// The size of the firmware image.
        flash_bytes: Option<u64>,
        /// A device's peak heap, the player's share included.
        heap_bytes: Option<u64>,
        /// The high-water mark of a device's stack.
        stack_bytes: Option<u64>,
        /// A chip's largest bank of RAM. In older runs, the RAM that the image had.
        ram_bytes: Option<u64>,
        /// Whether a board ran at its reset clock, without flash wait states: its times are lower bounds.
        stock_clock: Option<bool>,
        /// A board's clock, which turns its cycles into time.
        clock_mhz: Option<f64>,
        /// Heap allocations inside steps.
        step_allocations: Option<u64>,
        /// The hash of the final state.
        hash: Option<Hash>,
        /// Why the case was skipped or broke off, and anything else worth knowing.
        note: String,
        /// The Rust target of a device's image, as in `thumbv7em-none-eabihf`; empty on the host.
        rust_target: String,
        /// The seed of the scenario's random numbers, whether the file or a flag chose it.
        seed: Option<u64>,
        /// The scenario's steps a second, so that a frame lasts `1 / hz`.
        hz: Option<f64>,
        /// A chip's flash. In older runs, the room that it had for the image.
        flash_limit: Option<u64>,
        /// The RAM that an image's statics take.
        static_bytes: Option<u64>,
        /// The time of a fixed piece of work between the case's turns, which tells how fast the machine was.
        reference: Option<f64>,
        /// The flash of the least firmware that uses the engine as the scenario does.
        engine_flash_bytes: Option<u64>,
        /// The RAM that such a firmware needs for the scenario: heap, stack and statics.
        engine_ram_bytes: Option<u64>,
        /// The stack's share of that.
        engine_stack_bytes: Option<u64>,
        /// The cache through which a chip runs code from a serial flash.
        flash_cache_bytes: Option<u64>,
    }
}

impl Summary {
    /// Whether both name the Rust target of their image, and not the same. The first release named none.
    pub(crate) fn has_other_rust_target(&self, other: &Self) -> bool {
        let (ours, theirs) = (&self.rust_target, &other.rust_target);
        ours != theirs && !ours.is_empty() && !theirs.is_empty()
    }

    /// The names and values in [`params`](Self::params).
    pub fn param_values(&self) -> Vec<(&str, f64)> {
        self.params
            .split(' ')
            .filter_map(|pair| pair.rsplit_once('='))
            .filter_map(|(name, value)| Some((name, value.parse().ok()?)))
            .collect()
    }
}

row! {
    /// A timed repeat.
    SampleRow in "samples.csv" with costs [step_mean] {
        /// Its number, from 1.
        sample: u64,
        /// The mean cost of a step in it.
        step_mean: f64,
        /// The share of its time that went to stalls, and to warming the caches after another case's turn.
        lost: Option<f64>,
        /// The same in the samples of several cases that were taken in turns.
        round: Option<Hash>,
    }
}

row! {
    /// A step. Thinned steps are left out, or leave their measures empty.
    StepRow in "steps.csv" with costs [time] {
        /// How many steps are done with this one.
        step: u64,
        /// Its cost, in the case's unit.
        time: Option<f64>,
        /// Touching pairs.
        contacts: Option<u64>,
        /// Bodies awake.
        awake: Option<u64>,
        /// The farthest that a dynamic body is from where it was made, in metres.
        drift: Option<f64>,
        /// The farthest that a dynamic body is from its path under gravity alone, in metres.
        fall_error: Option<f64>,
        /// The deepest overlap, in metres.
        penetration: Option<f64>,
        /// Kinetic plus potential energy, in joules.
        energy: Option<f64>,
        /// The hash of the state after it.
        hash: Option<Hash>,
        /// The widest gap of a joint, in metres; empty for a scenario without joints.
        joint_gap: Option<f64>,
    }
    /// The cost of each of the case's [`phases`](crate::Case::phases), each in a column of that name.
    phases
}

row! {
    /// A body that lives at the end.
    BodyRow in "bodies.csv" {
        /// Its group; empty if it has none.
        name: String,
        /// Its place in the group.
        index: u64,
        /// The origin of its shape, in metres.
        x: f32,
        /// The origin of its shape, in metres.
        y: f32,
        /// In radians.
        angle: f32,
        /// In metres a second.
        vx: f32,
        /// In metres a second.
        vy: f32,
        /// In radians a second.
        spin: f32,
        /// Whether it is awake.
        awake: bool,
    }
}

row! {
    /// An event of a named body.
    EventRow in "events.csv" {
        /// The step that delivered it.
        step: u64,
        /// Its kind.
        event: String,
        /// The first body, which is the sensor in a sensor event.
        a: String,
        /// The second body.
        b: String,
    }
}

row! {
    /// A check of the scenario.
    CheckRow in "checks.csv" {
        /// The bodies that it is about; empty for the world.
        of: String,
        /// What it measures.
        measure: String,
        /// When it applies.
        when: String,
        /// Its lower bound.
        min: Option<f64>,
        /// Its upper bound.
        max: Option<f64>,
        /// The value nearest to failing; empty if there was nothing to measure.
        value: Option<f64>,
        /// The step at which it had that value.
        step: Option<u64>,
        /// Whether it held.
        passed: bool,
        /// The body, joint or pair that was nearest to failing; empty for a measure of the world.
        member: String,
        /// The first step at which it did not hold.
        first_failed: Option<u64>,
        /// The member that was farthest out of bounds at that step. A device does not report it.
        first_member: String,
    }
}

row! {
    /// One point of a contact.
    ContactRow in "contacts.csv" {
        /// The step after which it was read.
        step: u64,
        /// The first body.
        a: String,
        /// The second body.
        b: String,
        /// The point's place in the contact, from 0.
        point: u64,
        /// Its position, in metres.
        x: f32,
        /// Its position, in metres.
        y: f32,
        /// The normal, from `a` to `b`.
        normal_x: f32,
        /// The normal, from `a` to `b`.
        normal_y: f32,
        /// The gap in metres, negative in an overlap.
        separation: f32,
        /// The point's impulse along the normal.
        impulse: f32,
        /// The whole contact's impulse along the surface.
        friction_impulse: f32,
    }
}

row! {
    /// A joint that lives at the end.
    JointRow in "joints.csv" {
        /// Its group; empty if it has none.
        name: String,
        /// Its place in the group.
        index: u64,
        /// Its kind, as in `Revolute`.
        kind: String,
        /// The first body; empty for the world.
        a: String,
        /// The second body.
        b: String,
        /// How far it is from holding, in metres.
        gap: f32,
        /// How far `b` has turned against `a`, in radians.
        angle: f32,
        /// How far it has moved along its axis, in metres.
        travel: f32,
        /// The size of the force that it carries, in newtons.
        force: f32,
    }
}

row! {
    /// What a simulated processor counted in one phase, as the means for a step.
    CounterRow in "counters.csv" with costs [instructions, l1_misses, last_misses] {
        /// The phase, or [`STEP`](Self::STEP) for the whole.
        phase: String,
        /// Instructions executed.
        instructions: f64,
        /// Reads and writes of data that missed the first cache.
        l1_misses: f64,
        /// Reads and writes of data that missed the last cache.
        last_misses: f64,
        /// Of the bytes that the first cache's misses fetched, how many left it again unused.
        unused_bytes: Option<f64>,
    }
}

impl CounterRow {
    /// The [`phase`](Self::phase) of the row for the whole step.
    pub const STEP: &str = "step";
}

row! {
    /// What a simulated processor counted in one function, without its callees, as the means for a step.
    FunctionRow in "functions.csv" with costs [instructions, l1_misses, last_misses] {
        /// Its name, or its address if the file has no names.
        function: String,
        /// The program or library that holds it, without the folder.
        file: String,
        /// Instructions executed.
        instructions: f64,
        /// Reads and writes of data that missed the first cache.
        l1_misses: f64,
        /// Reads and writes of data that missed the last cache.
        last_misses: f64,
    }
}

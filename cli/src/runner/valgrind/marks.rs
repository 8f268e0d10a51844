//! The counted process's side: it asks Callgrind for its counts at the end of each step and phase.
//!
//! A client request is a run of instructions that does nothing on a real processor, and that
//! Valgrind recognises. `valgrind.h` and `callgrind.h` define the instructions and the numbers.
#![allow(unsafe_code)]

use physlab_engine::{Phase, Profiler};

/// Whether this architecture's client request is written here.
pub const IS_SUPPORTED: bool = cfg!(any(target_arch = "x86_64", target_arch = "aarch64"));

/// The label of the last dump of a step. A phase's label is the digit of its number.
pub(super) const END_OF_STEP: u8 = b'$';
/// The label of what lies before or between phases, such as the scenario's actions.
const OUTSIDE: u8 = b'-';

const CALLGRIND: usize = (b'C' as usize) << 24 | (b'T' as usize) << 16;
const ZERO_STATS: usize = CALLGRIND + 1;
const DUMP_STATS_AT: usize = CALLGRIND + 3;
const START_INSTRUMENTATION: usize = CALLGRIND + 4;

/// Divides the counts among steps and phases. What is done outside a step is dropped.
pub struct Marks {
    running: u8,
}

impl Marks {
    /// Starts the simulation. Building the world comes after this, so it leaves the caches warm.
    pub fn start() -> Self {
        request([START_INSTRUMENTATION, 0, 0, 0, 0, 0]);
        Self { running: OUTSIDE }
    }

    /// Counts `step`, which is given the profiler for its phases.
    pub fn around_step<T>(&mut self, step: impl FnOnce(&mut dyn Profiler) -> T) -> T {
        request([ZERO_STATS, 0, 0, 0, 0, 0]);
        let outcome = step(self);
        self.finish();
        dump(END_OF_STEP);
        outcome
    }

    fn switch(&mut self, next: u8) {
        if next != self.running {
            dump(std::mem::replace(&mut self.running, next));
        }
    }
}

impl Profiler for Marks {
    fn enter(&mut self, phase: Phase) {
        self.switch(b'0' + phase as u8);
    }

    fn finish(&mut self) {
        self.switch(OUTSIDE);
    }
}

/// Has Callgrind write the counts since the last dump under this label.
fn dump(label: u8) {
    let text = [label, 0];
    request([DUMP_STATS_AT, text.as_ptr() as usize, 0, 0, 0, 0]);
}

/// The request's number, and its five arguments.
fn request(words: [usize; 6]) {
    // SAFETY: the rotations add up to whole turns and the last instruction changes nothing. Valgrind
    // only reads `words` and a label that they point to, and writes the register for its answer.
    #[cfg(target_arch = "x86_64")]
    unsafe {
        std::arch::asm!(
            "rol rdi, 3", "rol rdi, 13", "rol rdi, 61", "rol rdi, 51",
            "xchg rbx, rbx",
            in("rax") words.as_ptr(),
            inout("rdx") 0usize => _,
            options(nostack),
        );
    }
    // SAFETY: as above.
    #[cfg(target_arch = "aarch64")]
    unsafe {
        std::arch::asm!(
            "ror x12, x12, #3", "ror x12, x12, #13", "ror x12, x12, #51", "ror x12, x12, #61",
            "orr x10, x10, x10",
            in("x4") words.as_ptr(),
            inout("x3") 0usize => _,
            options(nostack),
        );
    }
    // Elsewhere the target is refused before anything is counted.
    let _ = words;
}

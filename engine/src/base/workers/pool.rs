//! The mailboxes through which parts of a stage reach the threads.

use alloc::sync::Arc;
use core::cell::UnsafeCell;
use core::panic::AssertUnwindSafe;
use core::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use core::sync::atomic::{AtomicBool, AtomicU8};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

/// Does part `i` of a stage, and returns whether it found what the stage looks for.
type Job<'a> = dyn Fn(usize) -> bool + Sync + 'a;

const STARTING: u8 = 0;
const OFFERED: u8 = 1;
const TAKEN: u8 = 2;
const STOP: u8 = 3;
/// The outcomes of a part. A mailbox rests in one of them.
const NOTHING: u8 = 4;
const FOUND: u8 = 5;
const PANICKED: u8 = 6;

/// Tens of microseconds, which covers the gaps between the stages of a solve.
const SPINS: u32 = 2000;
/// Covers the serial parts of a step.
const PATIENCE: Duration = Duration::from_millis(1);

/// Two cache lines to itself, since neighbouring lines are fetched together.
#[repr(align(128))]
struct Mailbox {
    state: AtomicU8,
    parked: AtomicBool,
    job: UnsafeCell<Option<&'static Job<'static>>>,
}

// SAFETY: `job` is written only while the mailbox rests, and read only by whoever set `TAKEN`.
unsafe impl Sync for Mailbox {}

impl Mailbox {
    /// Does the part on offer, unless another thread is first.
    fn try_part(&self, part: usize) -> bool {
        let taken = self.state.load(Relaxed) == OFFERED
            && self
                .state
                .compare_exchange(OFFERED, TAKEN, Acquire, Relaxed)
                .is_ok();
        // SAFETY: this thread set `TAKEN`.
        if taken && let Some(job) = unsafe { *self.job.get() } {
            self.state.store(attempt(job, part), Release);
        }
        taken
    }

    fn serve(&self, part: usize, spins: u32) {
        self.state.store(NOTHING, Release);
        // A world too small to share never wakes its workers.
        self.park();
        let (mut idle, mut since) = (0, None);
        while self.state.load(Relaxed) != STOP {
            if self.try_part(part) {
                (idle, since) = (0, None);
            } else if idle < spins {
                idle += 1;
                core::hint::spin_loop();
            } else if since.get_or_insert_with(Instant::now).elapsed() < PATIENCE {
                thread::yield_now();
            } else {
                self.park();
                (idle, since) = (0, None);
            }
        }
    }

    /// An offer that crosses this is not lost: the caller does that part itself.
    fn park(&self) {
        self.parked.store(true, Relaxed);
        thread::park();
    }

    fn outcome(&self, spins: u32) -> u8 {
        let mut waited = 0;
        loop {
            match self.state.load(Acquire) {
                outcome @ NOTHING.. => return outcome,
                _ if waited < spins => core::hint::spin_loop(),
                _ => thread::yield_now(),
            }
            waited = waited.saturating_add(1);
        }
    }
}

fn attempt(job: &Job, part: usize) -> u8 {
    match std::panic::catch_unwind(AssertUnwindSafe(|| job(part))) {
        Ok(false) => NOTHING,
        Ok(true) => FOUND,
        Err(_) => PANICKED,
    }
}

pub(super) struct Worker {
    mailbox: Arc<Mailbox>,
    thread: Option<JoinHandle<()>>,
    spins: u32,
}

impl Worker {
    pub fn start(part: usize, threads: usize) -> std::io::Result<Self> {
        // Spinning only keeps the core from a thread that has work.
        let crowded = thread::available_parallelism().is_ok_and(|cores| threads > cores.get());
        let spins = if crowded { 0 } else { SPINS };
        let mailbox = Arc::new(Mailbox {
            state: STARTING.into(),
            parked: false.into(),
            job: None.into(),
        });
        let theirs = Arc::clone(&mailbox);
        let thread = thread::Builder::new()
            .name("physlab".into())
            .spawn(move || theirs.serve(part, spins))?;
        // A thread allocates as it starts, and that must not fall in a step.
        mailbox.outcome(0);
        Ok(Self {
            mailbox,
            thread: Some(thread),
            spins,
        })
    }

    fn unpark(&self) {
        self.mailbox.parked.store(false, Relaxed);
        self.thread
            .iter()
            .for_each(|handle| handle.thread().unpark());
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        self.mailbox.state.store(STOP, Release);
        self.unpark();
        // It cannot have panicked: `attempt` catches what a job throws.
        drop(self.thread.take().map(JoinHandle::join));
    }
}

/// Does part 0 here, and offers one more part to each worker.
pub(super) fn run(workers: &mut [Worker], job: &Job) -> bool {
    // SAFETY: this function neither returns nor unwinds until every part has ended.
    let lent = unsafe { core::mem::transmute::<&Job, &'static Job<'static>>(job) };
    for worker in workers.iter() {
        // SAFETY: the mailbox rests: the borrow is unique, and every earlier call saw it to rest.
        unsafe { *worker.mailbox.job.get() = Some(lent) };
        worker.mailbox.state.store(OFFERED, Release);
        if worker.mailbox.parked.load(Relaxed) {
            worker.unpark();
        }
    }
    let mut worst = attempt(job, 0);
    for (index, worker) in workers.iter().enumerate() {
        worker.mailbox.try_part(index + 1);
    }
    for worker in workers {
        worst = worst.max(worker.mailbox.outcome(worker.spins));
    }
    assert!(worst != PANICKED, "a part of the step panicked");
    worst == FOUND
}

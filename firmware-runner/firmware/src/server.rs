//! The request loop.

use physlab_engine::{Layout, Platform};
use physlab_scenarios::{BASICS_BUILT, Features, Program};

use crate::chip::{heap, mailbox, spin, stack};
use crate::protocol::{Failure, Hello, Reply, Request, Totals};
use crate::stopwatch::Stopwatch;
use crate::tasks;
use crate::world::BoxedWorld;

/// What an image offers the host.
#[derive(Debug, Clone, Copy)]
pub struct Firmware<'a> {
    sources: u64,
    layouts: &'a [Layout],
    counter: Option<fn() -> u32>,
}

impl<'a> Firmware<'a> {
    /// `sources` is the hash that `physlab firmware --project` wrote into `main.rs`. Each of
    /// `layouts` adds to the size of the image.
    pub const fn new(sources: u64, layouts: &'a [Layout]) -> Self {
        Self {
            sources,
            layouts,
            counter: None,
        }
    }

    /// Measures with `read` instead of the DWT, SysTick or `mcycle`, for a chip that lacks them. It
    /// must count the core's cycles upwards, and wrap after 2³² of them.
    pub const fn with_counter(mut self, read: fn() -> u32) -> Self {
        self.counter = Some(read);
        self
    }

    /// Answers the host for ever. The host resets the chip before each request.
    pub fn serve(self) -> ! {
        self.serve_with(|request, stopwatch, totals| self.answer(request, stopwatch, totals))
    }

    #[inline(always)]
    pub(crate) fn serve_with(self, answer: impl Fn(Request, &Stopwatch, &mut Totals)) -> ! {
        let stopwatch = Stopwatch::new(self.counter);
        let counter = stopwatch.as_ref().map(|stopwatch| stopwatch.timer.counter);
        loop {
            mailbox::send_hello(&Hello {
                sources: self.sources,
                heap_bytes: heap::size() as u32,
                counter,
                features: Features::BUILT,
                actions: cfg!(feature = "actions"),
                snapshots: cfg!(feature = "snapshots"),
                basics: BASICS_BUILT,
            });
            let (Some(request), Some(stopwatch)) = (mailbox::receive(), &stopwatch) else {
                mailbox::fail(Failure::BadRequest);
            };
            let mut totals = Totals::default();
            answer(request, stopwatch, &mut totals);
            totals.heap_bytes = heap::usage().peak_bytes as u32;
            totals.heap_end = heap::usage().highest_end as u32;
            totals.stack_bytes =
                stack::high_water_mark().unwrap_or_else(|| mailbox::fail(Failure::StackOverflow));
            mailbox::send(&Reply::Done(totals));
            mailbox::flush();
        }
    }

    fn answer(&self, request: Request, stopwatch: &Stopwatch, totals: &mut Totals) {
        match request {
            Request::Spin { rounds } => {
                mailbox::send(&Reply::Cost(stopwatch.time(&mut || spin(rounds))));
            }
            Request::Play {
                layout: name,
                payload,
                task,
                program: bytes,
            } => {
                let Some(&layout) = self
                    .layouts
                    .iter()
                    .find(|layout| layout.name().as_bytes() == name)
                else {
                    mailbox::fail(Failure::NoSuchLayout);
                };
                let program = decode(&bytes);
                drop((name, bytes));
                totals.lab_heap_bytes = heap::mark() as u32;
                let mut platform = Platform::new(layout);
                platform.payload = payload as usize;
                let Some(world) = BoxedWorld::new(program.settings(), platform) else {
                    mailbox::fail(Failure::BadRequest);
                };
                totals.engine_stack_bytes = stack::deepest_below_caller();
                if let Err(error) = tasks::perform(task, &program, world, stopwatch, totals) {
                    mailbox::send(&Reply::Stopped(error));
                }
            }
        }
    }
}

/// Out of line, so that its frame is gone before the world's is made.
#[inline(never)]
pub(crate) fn decode(bytes: &[u8]) -> Program {
    Program::decode(bytes).unwrap_or_else(|_| mailbox::fail(Failure::BadRequest))
}

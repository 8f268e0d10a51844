//! An image that plays another engine than physlab's.

use alloc::string::ToString;
use core::fmt::Display;

use physlab_scenarios::{Engine, EngineError, PlayError, Program};

use crate::chip::{guest, heap, mailbox, spin};
use crate::protocol::{Reply, Request, Task};
use crate::server::{Firmware, decode};
use crate::tasks;

impl Firmware<'_> {
    /// Answers the host for ever, with the worlds that `create` makes for a program. Its second
    /// argument is whether the world will be observed.
    pub fn serve_guest<E: Engine>(
        self,
        create: impl Fn(&Program, bool) -> Result<E, EngineError>,
    ) -> ! {
        self.serve_with(|request, stopwatch, totals| {
            let (task, program) = match request {
                Request::Spin { rounds } => {
                    return mailbox::send(&Reply::Cost(stopwatch.time(&mut || spin(rounds))));
                }
                Request::Play { task, program, .. } => (task, decode(&{ program })),
            };
            totals.lab_heap_bytes = heap::mark() as u32;
            let in_setup = |cause| PlayError {
                step: 0,
                body: None,
                cause,
            };
            let played = create(&program, matches!(task, Task::Observe { .. }))
                .map_err(in_setup)
                .and_then(|world| tasks::perform(task, &program, world, stopwatch, totals));
            if let Err(error) = played {
                if let EngineError::Unsupported(words) | EngineError::Rejected(words) = error.cause
                {
                    (words.bytes()).for_each(|byte| mailbox::send(&Reply::Reason(byte)));
                }
                mailbox::send(&Reply::Stopped(error));
            }
        })
    }

    /// Tells the host why the guest cannot be played at all.
    pub fn refuse_guest(fault: impl Display) -> ! {
        guest::give_up(fault.to_string().as_bytes())
    }
}

//! The other engines of a sweep that can run on a chip.

use std::collections::HashMap;

use physlab_device::{Board, CompiledGuest, DeviceError, Guest, Image, ImageCache};
use physlab_reports::words::count;
use physlab_scenarios::EngineError;

use crate::base::error::{CaseError, Error};
use crate::base::terminal::Terminal;
use crate::runner::SweepArgs;
use crate::runner::library::sources;

pub struct Guests {
    /// By name. Each is compiled once in a run, when a case first needs it.
    engines: HashMap<String, (Guest, Option<CompiledGuest>)>,
    pub stack_bytes: Option<u32>,
}

impl Guests {
    pub fn of(sweep: &SweepArgs) -> Result<Self, Error> {
        let mut engines = HashMap::from([("box2d".to_owned(), (Guest::Box2d, None))]);
        for given in &sweep.axes.engine {
            if let Some(found) = sources::find(given)? {
                engines.insert(sources::name_of_file(given), (Guest::Sources(found), None));
            }
        }
        let stack_bytes = sweep.device.guest_stack.map(|kib| kib * 1024);
        Ok(Self {
            engines,
            stack_bytes,
        })
    }

    /// `None` for physlab's own engine.
    pub fn compiled(
        &mut self,
        engine: &str,
        rust_target: &str,
        is_cancelled: fn() -> bool,
        terminal: Terminal,
    ) -> Result<Option<CompiledGuest>, DeviceError> {
        let Some((guest, compiled)) = self.engines.get_mut(engine) else {
            return Ok(None);
        };
        if compiled.is_none() {
            let cache = ImageCache::for_user()?.cancelled_by(is_cancelled);
            let say = || terminal.say(format!("compiling {engine} for {rust_target}"));
            *compiled = Some(cache.compile(guest, rust_target, say)?);
        }
        Ok(compiled.clone())
    }
}

/// Gives an error the words that its engine sent ahead of it.
pub fn explain(cause: &mut EngineError, words: &[u8]) {
    if let EngineError::Unsupported(reason) | EngineError::Rejected(reason) = cause
        && !words.is_empty()
    {
        *reason = String::from_utf8_lossy(words).into_owned().leak();
    }
}

/// What is to be said of a guest's failure, where that is not what would be said of our engine's.
pub fn failure(error: &DeviceError, board: &Board, image: Option<&Image>) -> Option<CaseError> {
    Some(match *error {
        // Where a chip itself has too little, a stand-in is tried next.
        DeviceError::OutOfMemory { needed, .. } if board.stand_in().is_some() => {
            CaseError::OutOfMemory(format!(
                "out of memory: its heap would need {} bytes, and the {} has {} of RAM",
                count(needed.into()),
                board.chip().name(),
                count(board.ram_bytes().into())
            ))
        }
        DeviceError::StackOverflow { .. } => CaseError::Broken(format!(
            "{error}; `--guest-stack` sets its size, up to half of the RAM"
        )),
        DeviceError::NoSuchLayout => {
            CaseError::Skipped("an image from `--firmware` plays only physlab's engine".into())
        }
        DeviceError::Fault { pc, .. }
        | DeviceError::Trap { pc, .. }
        | DeviceError::Hang { pc, .. } => {
            CaseError::Broken(format!("in `{}`, {error}", image?.function_at(pc)?))
        }
        _ => return None,
    })
}

//! The other engines of a sweep that can run on a chip.

use std::collections::HashMap;

use physlab_device::{Board, CompiledGuest, DeviceError, Guest, Image, ImageCache};
use physlab_reports::RunInfo;
use physlab_reports::words::count;
use physlab_scenarios::EngineError;

use super::needs::Needs;
use crate::base::error::{CaseError, Error};
use crate::base::terminal::Terminal;
use crate::runner::SweepArgs;
use crate::runner::library::sources;

pub struct Guests {
    /// By name.
    engines: HashMap<String, Guest>,
    /// By name and Rust target. Each is compiled once in a run, when a case first needs it.
    compiled: HashMap<(String, String), CompiledGuest>,
    pub stack_bytes: Option<u32>,
}

impl Guests {
    pub fn of(sweep: &SweepArgs) -> Result<Self, Error> {
        let mut engines = HashMap::from([("box2d".to_owned(), Guest::Box2d)]);
        for given in &sweep.axes.engine {
            if let Some(found) = sources::find(given)? {
                engines.insert(sources::name_of_file(given), Guest::Sources(found));
            }
        }
        let stack_bytes = sweep.device.guest_stack.map(|kib| kib * 1024);
        Ok(Self {
            engines,
            compiled: HashMap::new(),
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
        let Some(guest) = self.engines.get(engine) else {
            return Ok(None);
        };
        let key = (engine.to_owned(), rust_target.to_owned());
        if !self.compiled.contains_key(&key) {
            let cache = ImageCache::for_user()?.cancelled_by(is_cancelled);
            let say = || terminal.say(format!("compiling {engine} for {rust_target}"));
            let compiled = cache.compile(guest, rust_target, say)?;
            self.compiled.insert(key.clone(), compiled);
        }
        Ok(self.compiled.get(&key).cloned())
    }

    /// What a guest cannot do with less than, known with no image. `None` for physlab's own engine.
    pub fn least(
        &mut self,
        engine: &str,
        rust_target: &str,
        is_cancelled: fn() -> bool,
        terminal: Terminal,
    ) -> Result<Option<Needs>, DeviceError> {
        let bytes = match self.engines.get(engine).and_then(Guest::least_bytes) {
            None => (self.compiled(engine, rust_target, is_cancelled, terminal)?)
                .map(|compiled| compiled.least_bytes),
            known => known,
        };
        Ok(bytes.map(|(flash, ram)| Needs {
            flash,
            ram,
            is_bound: true,
        }))
    }

    /// Records how each was compiled.
    pub fn describe(&self, info: &mut RunInfo) {
        for ((engine, rust_target), compiled) in &self.compiled {
            let described = sources::describe(engine, rust_target, compiled.build());
            info.c_builds.insert(described);
        }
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
        DeviceError::OutOfMemory { needed, available } if image.is_none() => {
            CaseError::TooBig(format!(
                "with the lab's player its statics need {} bytes of RAM, and the stack leaves {}",
                count(needed.into()),
                count(available.into())
            ))
        }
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

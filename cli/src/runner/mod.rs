//! The one seam through which a case is played, whatever its engine or target.

mod adapter;
mod args;
#[cfg(feature = "device")]
pub mod device;
mod engines;
pub mod footprint;
mod guest;
mod host;
mod job;
pub mod library;
mod notes;
#[cfg(feature = "peers-base")]
mod peers;
mod rows;
mod runners;
pub mod valgrind;
pub mod worker;

use physlab_reports::{BodyRow, Hash};
use serde::{Deserialize, Serialize};

pub use self::adapter::{Adapter, Setup};
pub use self::args::SweepArgs;
pub use self::engines::Engines;
pub use self::guest::Guest;
pub use self::job::Job;
pub use self::notes::{Notes, Severity};
pub use self::runners::Runners;
use crate::base::error::CaseError;
use crate::plan::{Axes, Case, Record};

/// Plays cases on one engine and one target.
///
/// Making one must be cheap and touch no hardware, since `--dry-run` makes them too.
pub trait Runner {
    /// Puts each axis that means nothing here at its default, so that such cases become one.
    fn collapse(&self, axes: &mut Axes);

    /// Plays the case once, untimed, and fills in what it shows.
    ///
    /// `record` comes from [`Case::record`], with the axes filled in. The runner adds the rest
    /// but for `status` and the costs that samples give. What it has added by the time of an error is
    /// kept. The `notes` go to the terminal and into the `note` column.
    fn observe(
        &mut self,
        case: &Case,
        detail: Detail,
        record: &mut Record,
        notes: &mut Notes,
    ) -> Result<(), CaseError>;

    /// Builds a fresh world, untimed, and gives the cost of each of its first `steps` steps.
    ///
    /// A cost includes the step's actions, and is in the unit that `observe` gave.
    fn sample(&mut self, case: &Case, steps: u32) -> Result<Vec<f64>, CaseError>;

    /// Begins such a sample, to be played in turns. The clock is read once in `stretch` steps.
    ///
    /// A runner that cannot pause plays all of it now.
    fn begin<'a>(
        &mut self,
        case: &'a Case,
        steps: u32,
        _stretch: u32,
    ) -> Result<Box<dyn Sample + 'a>, CaseError> {
        Ok(Box::new(self.sample(case, steps)?.into_iter()))
    }

    /// Every living body after `step` steps, in handle order. It explains a differing hash.
    fn bodies_at(&mut self, case: &Case, step: u32) -> Result<Vec<BodyRow>, CaseError>;

    /// Plays the case in this process with each step inside `marks`, and gives its final hash.
    fn play_marked(&mut self, _: &Case, _: valgrind::Marks) -> Result<Hash, CaseError> {
        Err(CaseError::Skipped(
            "only the host can be counted".to_owned(),
        ))
    }

    /// Whether every sample costs exactly the same, as on an emulator, so that one is enough.
    fn is_exact(&self) -> bool {
        false
    }

    /// Whether its samples are played by the thread that asks for them.
    fn plays_here(&self) -> bool {
        false
    }

    /// The clock that turns this runner's counts into time, if there is one.
    fn clock_mhz(&self) -> Option<f64> {
        None
    }

    /// Adds to `run.json` what only this runner knows. It is called after each case.
    fn describe(&self, _info: &mut physlab_reports::RunInfo) {}
}

/// A sample under way.
pub trait Sample {
    /// The costs of its next steps, which must not pass its end. With the last one its world is freed.
    fn advance(&mut self, steps: u32) -> Result<Vec<f64>, CaseError>;
}

impl Sample for std::vec::IntoIter<f64> {
    fn advance(&mut self, steps: u32) -> Result<Vec<f64>, CaseError> {
        Ok(self.take(steps as usize).collect())
    }
}

/// What an observation records beyond what it always does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Detail {
    /// The contact points of the last step.
    pub contacts: bool,
    /// Every body and every step, however large the world.
    pub full: bool,
    /// Frames for the report's replay.
    pub replay: bool,
    /// With `replay`: as many frames as suit a page that holds nothing else.
    pub view: bool,
    /// On the host: the checks and the final state alone, with no rows of steps and no profile.
    pub only_checks: bool,
}

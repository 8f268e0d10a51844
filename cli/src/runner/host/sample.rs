//! A timed sample in this process.

use physlab_scenarios::{Engine, Player};

use super::caches;
use super::clock::Stopwatch;
use crate::base::error::CaseError;
use crate::base::interrupt;
use crate::plan::{Cache, Case};
use crate::runner::worker::whereabouts;
use crate::runner::{Sample, rows};

pub struct HostSample<'a, E> {
    pub case: &'a Case,
    /// `None` after the last step.
    pub player: Option<Player<'a, E>>,
    pub steps: u32,
    pub stretch: u32,
}

impl<E: Engine> Sample for HostSample<'_, E> {
    fn advance(&mut self, steps: u32) -> Result<Vec<f64>, CaseError> {
        CaseError::catch(|| {
            let mut player = self.player.take().expect("steps are left");
            let is_cold = self.case.axes.cache == Cache::Cold;
            // Filled in advance, so that no page of it is first touched between two steps.
            let mut costs = vec![f64::NAN; steps as usize];
            let mut stopwatch = Stopwatch::start();
            stopwatch.restart();
            for stretch in costs.chunks_mut(if is_cold { 1 } else { self.stretch as usize }) {
                if is_cold {
                    caches::flush();
                    stopwatch.restart();
                }
                for _ in 0..stretch.len() {
                    whereabouts::note_step(player.steps_done() + 1);
                    (player.step(None))
                        .map_err(|error| rows::case_error(&self.case.scenario, error))?;
                }
                stretch.fill(stopwatch.lap() / stretch.len() as f64);
                interrupt::check()?;
            }
            self.player = Some(player).filter(|player| player.steps_done() < self.steps);
            Ok(costs)
        })
    }
}

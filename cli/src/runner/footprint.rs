//! The memory that a case needs and what its world refuses, found by playing it on the host.
//!
//! The answer holds on every target, since the bits are the same.

use physlab_engine::{Layout, Platform, Simd, World};
use physlab_scenarios::{Player, Refusals};

use super::rows;
use crate::base::error::CaseError;
use crate::base::interrupt;
use crate::plan::Case;

#[cfg_attr(
    not(feature = "device"),
    allow(dead_code, reason = "sizes matter only on a chip")
)]
pub struct Footprint {
    /// Of the world and the player. The host's pointers and contact rows are wider than a chip's.
    pub peak_bytes: usize,
    pub refusals: Refusals,
    pub finished: bool,
}

/// Stops early once more than `most_bytes` are in use.
pub fn measure(case: &Case, most_bytes: usize) -> Result<Footprint, CaseError> {
    let mut platform = Platform::new(case.axes.layout.unwrap_or(Layout::AOS));
    (platform.simd, platform.payload) = (Simd::Scalar, case.axes.payload);
    let world =
        World::with_platform(*case.program().settings(), platform).map_err(rows::setup_error)?;
    let stopped = |error| rows::case_error(&case.scenario, error);
    let mut player = Player::new(case.program(), world).map_err(stopped)?;
    let mut peak_bytes = 0;
    loop {
        peak_bytes = peak_bytes.max(player.engine().memory() + player.memory());
        let finished = player.is_finished();
        if finished || peak_bytes > most_bytes {
            return Ok(Footprint {
                peak_bytes,
                refusals: player.refusals(),
                finished,
            });
        }
        interrupt::check()?;
        player.step(None).map_err(stopped)?;
    }
}

//! Plays a case on the host to learn what holds on every target, since the bits are the same.

use physlab_engine::{Layout, Platform, Simd, World};
use physlab_scenarios::{Player, Refusals};

use crate::case::Case;
use crate::error::CaseError;
use crate::{interrupt, rows};

#[cfg_attr(
    not(feature = "device"),
    allow(dead_code, reason = "sizes matter only on a chip")
)]
pub struct Rehearsal {
    /// Of the world and the player. The host's pointers and contact rows are wider than a chip's.
    pub peak_bytes: usize,
    pub refusals: Refusals,
    pub finished: bool,
}

/// Stops early once more than `most_bytes` are in use.
pub fn play(case: &Case, most_bytes: usize) -> Result<Rehearsal, CaseError> {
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
            return Ok(Rehearsal {
                peak_bytes,
                refusals: player.refusals(),
                finished,
            });
        }
        interrupt::check()?;
        player.step(None).map_err(stopped)?;
    }
}

//! The options of a session with a chip.

use std::time::Duration;

use crate::discovery::ProbeSelector;

/// How to reach a chip.
#[derive(Debug, Clone)]
pub struct Connection {
    /// Which probe, if there are several.
    pub probe: Option<ProbeSelector>,
    /// The speed of the debug wire.
    pub speed_khz: Option<u32>,
    /// Whether to hold the chip in reset while attaching.
    pub under_reset: bool,
    /// Whether a locked chip may be unlocked, which erases all of it.
    pub allow_erase_all: bool,
    /// How long the firmware may be silent before it counts as hung.
    pub timeout: Duration,
    /// Asked while waiting for the firmware; true ends the wait.
    pub is_cancelled: fn() -> bool,
}

impl Default for Connection {
    fn default() -> Self {
        Self {
            probe: None,
            speed_khz: None,
            under_reset: false,
            allow_erase_all: false,
            timeout: Duration::from_secs(60),
            is_cancelled: || false,
        }
    }
}

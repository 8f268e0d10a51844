//! The `physlab` binary, used as a person or a script would use it.

mod axes;
mod commands;
#[cfg(feature = "device")]
mod device;
#[cfg(unix)]
mod faults;
mod fit;
mod gate;
mod inputs;
#[cfg(unix)]
mod manual;
mod outputs;
mod support;
mod sweeps;
mod verdicts;

//! The `physlab` binary, used as a person or a script would use it.

mod axes;
mod capturing;
mod commands;
mod conform;
#[cfg(target_os = "linux")]
mod counts;
mod declared;
#[cfg(feature = "device")]
mod device;
#[cfg(unix)]
mod escapes;
#[cfg(unix)]
mod faults;
mod fit;
#[cfg(unix)]
mod fuzz;
mod gate;
mod guests;
mod history;
mod importing;
mod imports;
mod inputs;
mod layers;
mod library;
mod machine;
#[cfg(unix)]
mod manual;
mod outputs;
#[cfg(feature = "peers")]
mod peers;
mod scenes;
mod stored;
mod support;
mod sweeps;
mod tune;
mod verdicts;
mod viewing;

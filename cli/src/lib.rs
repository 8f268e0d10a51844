//! The physlab command line as a library, so that any 2D engine can have the whole lab.
//!
//! Implement [`scenarios::Engine`] and [`Adapter`] for an engine, and hand it to a [`Lab`]:
//!
//! ```no_run
//! # fn main() {}
//! # fn lab<MyEngine: physlab::Adapter>() -> std::process::ExitCode {
//! physlab::Lab::new().with_engine::<MyEngine>().main()
//! # }
//! ```
//!
//! This crate installs the program's global allocator, which is how it counts an engine's
//! allocations. A program that links it cannot install another.

mod adapter;
mod agreement;
mod args;
mod axes;
mod case;
mod commands;
#[cfg(feature = "device")]
mod device;
mod error;
mod exports;
mod film;
mod folder;
mod gate;
mod host;
mod interrupt;
mod json;
mod lab;
mod measure;
mod memory_system;
mod notes;
#[cfg(feature = "peers-base")]
mod peers;
mod plan;
mod provenance;
mod rehearsal;
mod rows;
mod runner;
mod runners;
mod sources;
mod sweep;
mod table;
mod terminal;
mod values;

pub use adapter::{Adapter, Setup};
pub use lab::Lab;
pub use physlab_engine as engine;
pub use physlab_scenarios as scenarios;

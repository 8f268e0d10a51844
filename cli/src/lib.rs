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

mod base;
mod commands;
mod lab;
mod machine;
mod output;
mod plan;
mod runner;
mod sweep;

pub use lab::Lab;
pub use physlab_engine as engine;
pub use physlab_scenarios as scenarios;
pub use runner::{Adapter, Setup};

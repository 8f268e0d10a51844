//! The engine as its users see it: every test goes through the public API.

mod agreement;
mod allocation;
mod broad_phases;
mod checkpoints;
mod compounds;
mod contact_laws;
mod continuous;
mod dynamics;
mod events;
mod game_loop;
mod ground;
mod handles;
mod joints;
mod layouts;
mod limits;
mod manifolds;
mod one_sided;
mod outlines;
mod queries;
mod rollback_model;
mod snapshots;
mod stacks;
mod support;
mod threads;
mod waking;

//! A small platformer for the browser. From the root of the repository:
//!
//! ```console
//! cargo build --release -p platformer --target wasm32-unknown-unknown
//! python3 -m http.server --bind 127.0.0.1
//! ```
//!
//! Then open <http://127.0.0.1:8000/engine/examples/platformer/>. Start reading at `game.rs`.

mod game;
mod level;
#[cfg(test)]
mod playthrough;
mod web;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

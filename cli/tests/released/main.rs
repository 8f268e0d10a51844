//! The whole lab for an engine of your own: `cargo run --release --example marbles -- run`.

mod adapter;
mod engine;
#[cfg(test)]
mod tests;

fn main() -> std::process::ExitCode {
    physlab::Lab::new().with_engine::<adapter::Marbles>().main()
}

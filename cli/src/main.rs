//! The `physlab` command.

fn main() -> std::process::ExitCode {
    physlab::Lab::new().main()
}

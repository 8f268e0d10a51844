//! Asks the system's own programs.

use std::process::Command;

/// What the program prints, without the blanks around it, if it can be started.
pub fn answer(program: &str, arguments: &[&str]) -> Option<String> {
    let output = Command::new(program).args(arguments).output().ok()?;
    Some(String::from_utf8(output.stdout).ok()?.trim().to_owned())
}

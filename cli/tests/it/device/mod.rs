//! Devices. The tests that need QEMU and the chips' Rust targets are ignored by default, and fail
//! without them; `ci/test` runs them.

mod chips;
#[cfg(target_os = "linux")]
mod faults;
mod features;
mod guests;
mod images;
mod needs;
mod sweeps;
mod usage;

use crate::support::{Desk, Said, has};

const M4F: &str = "qemu:netduinoplus2";

impl Desk {
    /// Writes `ball.ron`, in which one ball falls.
    fn ball(&self, fields: &str) {
        let ball = r#"Body(name: "ball", shape: Circle(radius: 0.5), velocity: (0.1, 0.3))"#;
        self.write("ball.ron", format!("Scenario(bodies: [{ball}], {fields})"));
    }

    /// A column of the summary in the folder `out`.
    fn summary(&self, column: &str) -> Vec<String> {
        self.column("out/summary.csv", column)
    }
}

impl Said {
    #[track_caller]
    fn saying(self, words: &str) -> Self {
        has(&self.err, words);
        self
    }
}

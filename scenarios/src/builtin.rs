//! The scenarios that ship inside the binary.

use crate::ScenarioFile;

/// A built-in scenario.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Builtin {
    /// What the command line calls it.
    pub name: &'static str,
    /// Its RON.
    pub text: &'static str,
}

macro_rules! builtins {
    ($($name:literal)*) => {
        &[$(Builtin { name: $name, text: include_str!(concat!("../builtin/", $name, ".ron")) }),*]
    };
}

/// Every built-in: the seven that speed is measured on, the tests of accuracy, then the scenes of
/// the experiments.
pub const ALL: &[Builtin] = builtins! {
    "free-fall" "sparse-fall" "pyramid" "large-pyramid" "pour" "churn" "small-level"
    "tower" "many-pyramids" "mass-ratio" "friction-ramp" "overlap-recovery" "dominoes" "card-house"
    "tumbler" "gear" "rain" "pile" "sleeping-world"
    "moving-share" "churn-rate" "game-frame"
};

/// The built-in of this name.
pub fn find(name: &str) -> Option<&'static Builtin> {
    ALL.iter().find(|builtin| builtin.name == name)
}

impl Builtin {
    /// The scenario, parsed.
    pub fn file(&self) -> ScenarioFile {
        ScenarioFile::parse(&format!("{}.ron", self.name), self.text.as_bytes())
            .expect("the tests parse every built-in")
    }
}

/// A commented scenario to start from, for a file called `NAME.ron`.
pub fn starter(name: &str) -> String {
    // The name stands only in comments, where a line end would let the rest of it out.
    include_str!("../builtin/starter.ron").replace("NAME", &name.replace(char::is_control, " "))
}

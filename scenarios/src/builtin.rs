//! The scenarios that ship inside the binary.

use crate::read::ScenarioFile;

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

/// Built-ins that belong together.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Group {
    /// What the command line calls them all. No built-in has this name.
    pub name: &'static str,
    /// What they are for, in one line.
    pub about: &'static str,
    /// Its members.
    pub builtins: &'static [Builtin],
}

macro_rules! groups {
    ($($name:literal, $about:literal: [$($builtin:literal)*])*) => {
        /// Every built-in, group by group.
        pub const ALL: &[Builtin] = builtins!($($($builtin)*)*);
        /// Each built-in is in one of these.
        pub const GROUPS: &[Group] = &[
            $(Group { name: $name, about: $about, builtins: builtins!($($builtin)*) }),*
        ];
    };
}

groups! {
    "speed", "Simple scenes that each stress one part of a step.": [
        "free-fall" "sparse-fall" "pyramid" "large-pyramid" "pour" "churn" "small-level"
    ]
    "accuracy", "Scenes that are hard to get right.": [
        "tower" "many-pyramids" "mass-ratio" "friction-ramp" "overlap-recovery" "dominoes"
        "card-house" "tumbler" "gear" "rain" "pile" "sleeping-world"
    ]
    "experiments", "Scenes with a parameter to sweep, for comparing layouts.": [
        "moving-share" "churn-rate" "game-frame"
    ]
    "examples", "Small scenes to learn the format from.": [
        "platformer" "bridge" "car" "ragdoll"
    ]
    "games", "Workloads like a game's: sliding, crowds, queries and rollback.": [
        "tile-traffic" "segment-road" "swarm" "pick-up-sticks" "line-of-sight" "rollback"
    ]
    "levels", "Large levels that stream, are dug into or are searched.": [
        "dig" "b2-tile-world" "b2-queries"
    ]
    "box2d-suite", "Ten of Box2D's own benchmarks, restated.": [
        "b2-large-pyramid" "b2-many-pyramids" "b2-joint-grid" "b2-rain" "b2-smash" "b2-spinner"
        "b2-tumbler" "b2-washer" "b2-junkyard" "b2-compounds"
    ]
}

/// The group of this name.
pub fn find_group(name: &str) -> Option<&'static Group> {
    GROUPS.iter().find(|group| group.name == name)
}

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

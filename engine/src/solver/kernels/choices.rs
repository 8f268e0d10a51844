//! The cases for which each pass is compiled, for declared layouts.
//!
//! Each case adds to the build, so only the passes that a step spends most in get every mixture. A
//! group that a pass does not name here, such as Force, is asked for its way when it is read.

use super::bounds::Bounds;
use super::integrate::{Advance, Coast, Finish, Restart, Start};
use super::prepare::Prepare;
use super::solve::{Bounce, Correct, Push, Relax, WarmStart};
use crate::bodies::layout::{Choice, Eights, Exact, Gathered, Group, Structs, Walked};

pub(super) trait Reads {
    type Choice: Choice;
}

/// Every mixture of the cases of a choice.
macro_rules! each {
    ($choice:ident:) => { () };
    ($choice:ident: $group:ident $($rest:ident)*) => {
        $choice<{ Group::$group.bit() }, each!($choice: $($rest)*)>
    };
}

/// Each pass has a case for each way in which its groups may lie alike. Where they do not, it has
/// the mixtures of each choice after the arrow in turn. `()` fits all.
macro_rules! reads {
    ($($pass:ty: [$($group:ident)*] $(=> $($more:tt),*)?;)*) => {$(
        impl Reads for $pass {
            type Choice = cases!([$($group)*] $($($more)*)?);
        }
    )*};
}

macro_rules! cases {
    ([$($group:ident)*]) => { Exact<{ $(Group::$group.bit())|* }> };
    ($groups:tt $($mixed:tt)+) => { (cases!($groups), mixtures!($groups $($mixed)+)) };
}

macro_rules! mixtures {
    ($groups:tt ()) => { () };
    ([$($group:ident)*] $mixed:ident) => { each!($mixed: $($group)*) };
    ($groups:tt $mixed:ident $($rest:tt)+) => { (mixtures!($groups $mixed), mixtures!($groups $($rest)+)) };
}

reads! {
    Coast<true>: [Velocity Pose Mass Previous] => Eights, Walked;
    Coast<false>: [Velocity Pose Mass Previous] => Structs, ();
    Start: [Velocity Travel Mass Previous] => Structs, ();
    Restart: [Velocity Mass Previous] => Walked;
    Advance: [Velocity Travel] => Walked;
    Finish: [Velocity Travel Pose Mass Previous] => Structs, ();
    Bounds: [Pose Previous] => Walked;
    Prepare: [Pose];
    WarmStart: [Velocity];
    Push: [Velocity];
    Relax<false>: [Velocity Travel] => Gathered;
    Relax<true>: [Velocity];
    Bounce: [Velocity];
    Correct: [Travel];
}

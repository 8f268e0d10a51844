//! The optional parts of an image, so that a chip pays only for what its scenario uses.

use physlab_scenarios::{Feature, Features};

/// This crate's cargo features that link a part of the engine, and what each lets a scenario use.
pub const OPTIONAL_PARTS: &[(&str, Features)] = &[
    ("rounded", ROUNDED),
    ("compounds", COMPOUNDS),
    ("continuous", CONTINUOUS),
    ("queries", QUERIES),
    ("joints", Features::JOINTS),
    ("rollback", ROLLBACK),
];

const ROUNDED: Features = Features::NONE.with(Feature::RoundedShapes);
const COMPOUNDS: Features = Features::NONE
    .with(Feature::CompoundBodies)
    .with(Feature::Chains)
    .with(Feature::MassProperties);
const CONTINUOUS: Features = Features::NONE.with(Feature::Continuous);
const QUERIES: Features = Features::NONE.with(Feature::Casts).with(Feature::Overlaps);
const ROLLBACK: Features = Features::NONE.with(Feature::Rollback);

/// What this image can play. A body's plain fields cost next to nothing, so every image has them.
#[cfg(target_os = "none")]
pub(crate) const LINKED: Features = {
    const fn only_if(is_on: bool, features: Features) -> Features {
        if is_on { features } else { Features::NONE }
    }
    Features::NONE
        .with(Feature::FixedRotation)
        .with(Feature::GravityScale)
        .with(Feature::CollisionGroups)
        .with(Feature::StartAsleep)
        .union(only_if(cfg!(feature = "rounded"), ROUNDED))
        .union(only_if(cfg!(feature = "compounds"), COMPOUNDS))
        .union(only_if(cfg!(feature = "continuous"), CONTINUOUS))
        .union(only_if(cfg!(feature = "queries"), QUERIES))
        .union(only_if(cfg!(feature = "joints"), Features::JOINTS))
        .union(only_if(cfg!(feature = "rollback"), ROLLBACK))
};

//! Finds the features that a program uses.

use physlab_engine::{Figure, Shape};

use crate::adapter::{Feature, Features};
use crate::program::{Action, Probe, Program};

/// Those that its settings have put in it already, and those of all that it holds.
pub fn used(program: &Program) -> Features {
    let mut features = program.features;
    let mut note = |feature, is_used: bool| {
        if is_used {
            features = features.with(feature);
        }
    };
    let is_rounded = |shape: &Shape| shape.rounding() > 0.0;
    for entry in &program.entries {
        let body = &entry.body;
        note(Feature::RoundedShapes, is_rounded(&body.shape));
        note(Feature::CompoundBodies, entry.compound.is_some());
        note(
            Feature::MassProperties,
            body.center.is_some() || body.inertia.is_some(),
        );
        note(Feature::FixedRotation, body.fixed_rotation);
        note(Feature::GravityScale, body.gravity_scale != 1.0);
        note(Feature::CollisionGroups, body.collision_group != 0);
        note(Feature::StartAsleep, body.asleep);
    }
    for part in program
        .compounds
        .iter()
        .flat_map(|compound| compound.parts())
    {
        match &part.figure {
            Figure::Convex(shape) => note(Feature::RoundedShapes, is_rounded(shape)),
            figure => note(Feature::Chains, matches!(figure, Figure::Chain { .. })),
        }
    }
    for joint in &program.joints {
        note(Feature::of_joint(joint.def.kind), true);
    }
    for query in &program.queries {
        match &query.probe {
            Probe::Cast { .. } => note(Feature::Casts, true),
            Probe::Overlap { shape, .. } => {
                note(Feature::Overlaps, true);
                note(Feature::RoundedShapes, is_rounded(shape));
            }
        }
    }
    for timed in &program.actions {
        note(
            Feature::Rollback,
            matches!(timed.action, Action::Rollback { .. }),
        );
    }
    features
}

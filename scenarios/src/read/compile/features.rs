//! Finds the features that a program uses.

use physlab_engine::{BodyDef, Figure, Settings, Shape};

use crate::adapter::{Feature, Features, JointType};
use crate::program::{Action, Measure, Probe, Program, StoredEdit};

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
        // Every field is named, so that a new one cannot reach an engine that would ignore it.
        let BodyDef {
            shape,
            center,
            inertia,
            fixed_rotation,
            gravity_scale,
            collision_group,
            asleep,
            surface_speed,
            rolling_resistance,
            enabled,
            // It means nothing to an engine without continuous collision.
            bullet: _,
            // Every engine has these.
            kind: _,
            position: _,
            rotation: _,
            velocity: _,
            spin: _,
            mass: _,
            friction: _,
            restitution: _,
            linear_damping: _,
            angular_damping: _,
            filter: _,
            sensor: _,
            extra_iterations: _,
            user: _,
        } = entry.body;
        note(Feature::RoundedShapes, is_rounded(&shape));
        note(Feature::CompoundBodies, entry.compound.is_some());
        note(
            Feature::MassProperties,
            center.is_some() || inertia.is_some(),
        );
        note(Feature::FixedRotation, fixed_rotation);
        note(Feature::GravityScale, gravity_scale != 1.0);
        note(Feature::CollisionGroups, collision_group != 0);
        note(Feature::StartAsleep, asleep);
        note(Feature::SurfaceSpeed, surface_speed != 0.0);
        note(Feature::RollingResistance, rolling_resistance != 0.0);
        note(Feature::DisabledBodies, !enabled);
    }
    for part in program
        .compounds
        .iter()
        .flat_map(|compound| compound.parts())
    {
        note(Feature::SurfaceSpeed, part.surface_speed != 0.0);
        note(Feature::RollingResistance, part.rolling_resistance != 0.0);
        match &part.figure {
            Figure::Convex(shape) => note(Feature::RoundedShapes, is_rounded(shape)),
            figure => note(Feature::Chains, matches!(figure, Figure::Chain { .. })),
        }
    }
    for joint in program.joints.iter() {
        note(JointType::of(joint.def.kind).feature(), true);
        let strengths = [joint.def.break_force, joint.def.break_torque];
        note(Feature::BreakableJoints, strengths != [f32::INFINITY; 2]);
    }
    for query in program.queries.iter() {
        match &query.probe {
            &Probe::Cast { all, .. } => {
                note(Feature::Casts, true);
                note(Feature::CastDetails, all);
            }
            Probe::Overlap { shape, .. } => {
                note(Feature::Overlaps, true);
                note(Feature::RoundedShapes, is_rounded(shape));
            }
        }
    }
    for timed in program.actions.iter() {
        note(
            Feature::Rollback,
            matches!(timed.action, Action::Rollback { .. }),
        );
        note(
            Feature::Walking,
            matches!(timed.action, Action::Walk { .. }),
        );
    }
    for &edit in program.edits.iter() {
        let (feature, of_value) = match edit {
            StoredEdit::Shapes(_) => (Feature::ShapeEdits, None),
            StoredEdit::Kind(..) => (Feature::KindEdits, None),
            StoredEdit::Enabled(_) => (Feature::DisabledBodies, None),
            StoredEdit::Awake(_) | StoredEdit::Friction(_) | StoredEdit::Restitution(_) => {
                (Feature::PropertyEdits, None)
            }
            StoredEdit::GravityScale(_) => (Feature::PropertyEdits, Some(Feature::GravityScale)),
            StoredEdit::SurfaceSpeed(_) => (Feature::PropertyEdits, Some(Feature::SurfaceSpeed)),
            StoredEdit::RollingResistance(_) => {
                (Feature::PropertyEdits, Some(Feature::RollingResistance))
            }
        };
        note(feature, true);
        note(of_value.unwrap_or(feature), true);
    }
    for check in &program.checks {
        note(Feature::Impacts, check.measure == Measure::ImpactSpeed);
        note(
            Feature::CastDetails,
            matches!(check.measure, Measure::HitNormalX | Measure::HitNormalY),
        );
    }
    let tuning = |it: Settings| {
        [
            it.contact_hz,
            it.contact_damping,
            it.push_speed,
            it.sleep_speed,
        ]
    };
    note(
        Feature::Tuning,
        tuning(program.settings) != tuning(Settings::default()),
    );
    features
}

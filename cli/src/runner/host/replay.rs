//! Frames for the report's replay.

use std::cell::LazyCell;

use physlab_engine::{BodyDef, BodyKind, Handle};
use physlab_reports::replay::{Look, Outline, Recorder, Role, Sighting};
use physlab_scenarios::{Label, Motion, Scenario, When};

pub fn recorder(scenario: &Scenario) -> Recorder {
    let program = &scenario.program;
    let mut recorder = Recorder::new(program.steps().into(), program.settings().hz);
    for check in &scenario.checks {
        if let When::Step(step) = check.timing {
            recorder.pin(step.into());
        }
    }
    recorder
}

/// Records the world as it is after `step`. `bodies` gives the living ones in handle order.
pub fn record_frame<'a, I>(
    recorder: &mut Recorder,
    scenario: &Scenario,
    step: u32,
    bodies: impl Fn() -> I,
) where
    I: Iterator<Item = (Label, Handle, Motion, &'a BodyDef)>,
{
    let poses = bodies().map(|(_, handle, motion, definition)| Sighting {
        id: handle.to_bits(),
        role: role(definition),
        x: motion.pose.position.x,
        y: motion.pose.position.y,
        angle: motion.pose.rotation.angle(),
        awake: motion.awake,
    });
    // Only a frame with a new body needs this. Handle order is the order of the ids.
    let definitions = LazyCell::new(|| {
        let known = bodies()
            .map(|(label, handle, _, definition)| (handle.to_bits(), label.group, definition));
        known.collect::<Vec<_>>()
    });
    recorder.frame(step.into(), poses, |id| {
        let (_, group, definition) =
            definitions[definitions.partition_point(|(known, ..)| *known < id)];
        let shape = &definition.shape;
        let points = || Outline::Points(shape.vertices().iter().map(|v| [v.x, v.y]).collect());
        Look {
            name: scenario.group_name(group).to_owned(),
            outline: shape.radius().map_or_else(points, Outline::Circle),
        }
    });
}

fn role(definition: &BodyDef) -> Role {
    match definition.kind {
        _ if definition.sensor => Role::Sensor,
        BodyKind::Static => Role::Static,
        BodyKind::Kinematic => Role::Kinematic,
        BodyKind::Dynamic => Role::Dynamic,
    }
}

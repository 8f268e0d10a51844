//! Frames for the replay.

use std::cell::LazyCell;
use std::collections::HashMap;

use physlab_engine::{BodyDef, BodyKind, Compound, Figure, Handle, Pose, Shape, Vec2};
use physlab_reports::replay::{
    BodyState, Cast, JointState, Look, Outline, Part, Recorder, Replay, Role,
};
use physlab_scenarios::{
    Engine, Feature, JointRecord, Label, Makeup, Member, Motion, Player, Scenario, When,
};

pub fn recorder(scenario: &Scenario) -> Recorder {
    let program = &scenario.program;
    let mut recorder = Recorder::new(program.steps().into(), program.settings().hz);
    for check in &scenario.checks {
        if let When::Step(step) = check.when {
            recorder.pin(step.into());
        }
    }
    recorder
}

/// A joint, with the ids of its bodies.
type Drawn = (JointRecord, [Option<u64>; 2]);

/// A replay marks the latest so many joints that have broken.
const MOST_BROKEN: usize = 1_000;

/// Records a run on the host, where contacts, joints, casts and checks can be seen too.
pub struct HostRecorder {
    recorder: Recorder,
    /// The bodies that thinning must spare.
    culprits: Vec<Label>,
    /// The joints of the latest frame, in a scenario where they can break.
    whole: HashMap<Label, Drawn>,
    /// Each stays where it was last seen.
    broken: Vec<Drawn>,
}

impl HostRecorder {
    pub fn new(scenario: &Scenario, whole_page: bool) -> Self {
        let recorder = recorder(scenario);
        Self {
            recorder: if whole_page {
                recorder.for_whole_page()
            } else {
                recorder
            },
            culprits: Vec::new(),
            whole: HashMap::new(),
            broken: Vec::new(),
        }
    }

    pub fn finish(self) -> Replay {
        self.recorder.finish()
    }

    /// Takes a frame if the replay is due one and the step is `measured`: a frame visits every body,
    /// as the measures do. It also takes one with `blamed`, which is given when another check has
    /// just failed.
    pub fn watch<E: Engine>(
        &mut self,
        scenario: &Scenario,
        player: &Player<E>,
        blamed: Option<&[Option<Member>]>,
        measured: bool,
    ) {
        let (recorder, step) = (&mut self.recorder, player.steps_done());
        recorder.casts(player.casts().iter().map(|made| Cast {
            from: pair(made.from),
            to: pair(made.from + (made.to - made.from) * made.fraction.unwrap_or(1.0)),
            radius: made.radius,
            hit: made.fraction.is_some(),
            normal: pair(made.normal),
            ..Cast::default()
        }));
        let broken = player.broken_joints().iter();
        self.broken
            .extend(broken.filter_map(|record| self.whole.remove(&record.joint)));
        self.broken
            .drain(..self.broken.len().saturating_sub(MOST_BROKEN));
        if let Some(blamed) = blamed {
            self.culprits = culprits(blamed);
        } else if !(measured && recorder.wants(step.into())) {
            return;
        }
        let bodies =
            || (player.bodies()).map(|body| (body.label, body.handle, body.motion, body.makeup));
        if !record_frame(recorder, scenario, step, &self.culprits, bodies) {
            return;
        }

        let mut pairs = Vec::new();
        player.contacts(&mut |_, _, touch| pairs.push([touch.a.to_bits(), touch.b.to_bits()]));
        // Contacts are found by a step, so before the first nothing is known of them.
        if step > 0 {
            recorder.contacts(pairs);
        }
        let ids = LazyCell::new(|| {
            HashMap::<_, _>::from_iter(
                player
                    .bodies()
                    .map(|body| (body.label, body.handle.to_bits())),
            )
        });
        let ends =
            |made: &JointRecord| [made.a, Some(made.b)].map(|label| ids.get(&label?).copied());
        let whole = Vec::from_iter(player.joints().map(|made| (made, ends(&made))));
        let all = whole.iter().map(|it| (it, false));
        recorder.joints(all.chain(self.broken.iter().map(|it| (it, true))).map(
            |(&(made, bodies), broken)| JointState {
                name: scenario.group_name(made.label.group),
                member: made.label.index,
                kind: made.kind.name(),
                bodies,
                anchors: made.anchors.map(pair),
                broken,
            },
        ));
        if scenario
            .program
            .features()
            .contains(Feature::BreakableJoints)
        {
            self.whole = whole.into_iter().map(|it| (it.0.label, it)).collect();
        }
    }
}

/// The bodies that the first few failed checks blame.
fn culprits(blamed: &[Option<Member>]) -> Vec<Label> {
    const MOST: usize = 16;
    let bodies = (blamed.iter().flatten().take(MOST)).flat_map(|member| match *member {
        Member::Body(body) => vec![body],
        Member::Pair(a, b) => vec![a, b],
        _ => Vec::new(),
    });
    bodies.collect()
}

/// Records the bodies as they are after `step`, and returns whether the frame was taken. `bodies`
/// gives the living ones in handle order, each with what it is now.
pub fn record_frame<I>(
    recorder: &mut Recorder,
    scenario: &Scenario,
    step: u32,
    essential: &[Label],
    bodies: impl Fn() -> I,
) -> bool
where
    I: Iterator<Item = (Label, Handle, Motion, Makeup)>,
{
    let program = &scenario.program;
    let entries: Vec<(&BodyDef, Option<&Compound>)> = ((0..).zip(program.definitions()))
        .map(|(entry, definition)| (definition, program.compound(entry)))
        .collect();
    let states = bodies().filter_map(|(label, handle, motion, makeup)| {
        let (_, compound) = entries.get(makeup.shapes as usize)?;
        Some(BodyState {
            id: handle.to_bits(),
            role: role(makeup, *compound),
            form: u64::from(makeup.shapes) << 32
                | u64::from(makeup.surface_speed.map_or(u32::MAX, f32::to_bits)),
            x: motion.pose.position.x,
            y: motion.pose.position.y,
            angle: motion.pose.rotation.angle(),
            awake: motion.awake,
            member: label.index,
            velocity: pair(motion.velocity),
            spin: motion.spin,
            essential: essential.contains(&label),
        })
    });
    // Only a frame with a new body needs this. Handle order is the order of the ids.
    let origins = LazyCell::new(|| {
        Vec::from_iter(
            bodies().map(|(label, handle, _, makeup)| (handle.to_bits(), label.group, makeup)),
        )
    });
    recorder.frame(step.into(), states, |id| {
        let (_, group, makeup) = origins[origins.partition_point(|(known, ..)| *known < id)];
        let (definition, compound) = entries[makeup.shapes as usize];
        Look {
            name: scenario.group_name(group).to_owned(),
            outline: match compound {
                Some(compound) => compound_outline(compound, makeup.surface_speed),
                None => plain_outline(&definition.shape, makeup.surface_speed.unwrap_or(0.0)),
            },
        }
    })
}

fn pair(vector: Vec2) -> [f32; 2] {
    [vector.x, vector.y]
}

fn role(makeup: Makeup, compound: Option<&Compound>) -> Role {
    match makeup.kind {
        _ if !makeup.enabled => Role::Disabled,
        // The parts of a compound say for themselves which are sensors.
        _ if makeup.sensor && compound.is_none() => Role::Sensor,
        BodyKind::Static => Role::Static,
        BodyKind::Kinematic => Role::Kinematic,
        BodyKind::Dynamic => Role::Dynamic,
    }
}

fn plain_outline(shape: &Shape, speed: f32) -> Outline {
    match (shape.radius(), convex_part(shape, Pose::default())) {
        (_, part) if speed != 0.0 => Outline::Parts(vec![Part { speed, ..part }]),
        (Some(radius), _) => Outline::Circle(radius),
        (None, part) if part.radius == 0.0 => Outline::Points(part.points),
        (None, part) => Outline::Parts(vec![part]),
    }
}

/// Outlines and chains are drawn whole, and not as the pieces that the engine cuts them into.
fn compound_outline(compound: &Compound, speed: Option<f32>) -> Outline {
    let parts = compound.parts().iter().map(|made| {
        let mut part = match &made.figure {
            Figure::Convex(shape) => convex_part(shape, made.pose),
            Figure::Outline(points) => placed(points.iter(), made.pose),
            Figure::Chain { points, closed, .. } => {
                let mut part = placed(
                    points.iter().chain(points.first().filter(|_| *closed)),
                    made.pose,
                );
                part.line = true;
                part
            }
        };
        (part.sensor, part.speed) = (made.sensor, speed.unwrap_or(made.surface_speed));
        part
    });
    Outline::Parts(parts.collect())
}

fn convex_part(shape: &Shape, pose: Pose) -> Part {
    let mut part = match shape.radius() {
        Some(_) => placed([Vec2::ZERO].iter(), pose),
        None => placed(shape.vertices().iter(), pose),
    };
    part.radius = shape.radius().unwrap_or(shape.rounding());
    part
}

fn placed<'a>(points: impl Iterator<Item = &'a Vec2>, pose: Pose) -> Part {
    let place = |point: &Vec2| pair(pose.position + pose.rotation.apply(*point));
    Part {
        points: points.map(place).collect(),
        ..Part::default()
    }
}

//! Writes a program as bytes, to send to a device.
//!
//! The magic and the version come first, and a checksum closes the whole.

use alloc::vec::Vec;

use physlab_engine::{
    BodyDef, Capacity, Figure, Filter, JointKind, Mass, Part, Settings, Shape, Solver,
};

use super::wire::{BROAD_PHASES, KINDS, MAGIC, UNKNOWN, VERSION, Writer, checksum};
use super::{
    Action, Batch, Check, Entry, JointEntry, Pick, Probe, Program, Query, Subject, Target, Timed,
};
use crate::adapter::{Change, Feature, Features};

impl Program {
    /// The program as bytes, which [`Program::decode`] reads on any target.
    pub fn encode(&self) -> Vec<u8> {
        let mut out = Writer {
            bytes: [&MAGIC[..], &[VERSION]].concat(),
            features: self.features,
        };
        let has_joints = self.features.intersects(Features::JOINTS);
        out.words(&[self.features.bits(), self.steps, self.seed]);
        out.settings(&self.settings);
        out.word(self.peak_bodies);
        if has_joints {
            out.word(self.peak_joints);
        }
        out.list(&self.group_peaks, |out, &peak| out.word(peak));
        out.list(&self.named_members, |out, &(group, index)| {
            out.words(&[group, index])
        });
        out.list(&self.ranges, |out, range| {
            out.words(&[range.group, range.of_joints.into()]);
            out.words(&[range.from as u32, range.to as u32]);
        });
        if out.has(Feature::CompoundBodies) {
            out.list(&self.compounds, |out, compound| {
                out.list(compound.parts(), Writer::part)
            });
        }
        out.list(&self.entries, Writer::entry);
        if has_joints {
            out.list(&self.joints, Writer::joint);
        }
        if self.features.intersects(Features::QUERIES) {
            out.words(&[self.query_names, self.peak_casts]);
            out.list(&self.queries, Writer::query);
        }
        out.batch(self.opening);
        out.list(&self.actions, Writer::timed);
        out.list(&self.checks, Writer::check);
        let sum = checksum(&out.bytes);
        out.bytes.extend(sum);
        out.bytes
    }
}

impl Writer {
    fn settings(&mut self, settings: &Settings) {
        self.vector(settings.gravity);
        self.floats(&[
            settings.hz,
            settings.contact_margin,
            settings.bounce_threshold,
        ]);
        self.word(settings.sleep.into());
        self.choice(&BROAD_PHASES, settings.broadphase);
        match settings.solver {
            Solver::Soft { substeps } => self.words(&[0, substeps.into()]),
            Solver::Impulse {
                velocity_iterations,
                position_iterations,
            } => self.words(&[1, velocity_iterations.into(), position_iterations.into()]),
            _ => self.word(UNKNOWN),
        }
        match settings.capacity {
            Capacity::Grow => self.word(0),
            Capacity::Fixed(most) => {
                self.words(&[1, most.bodies, most.contacts]);
                self.words(&[most.moving, most.statics, most.shapes]);
                if self.has(Feature::CompoundBodies) {
                    self.word(most.pieces);
                }
                if self.features.intersects(Features::JOINTS) {
                    self.word(most.joints.get());
                }
            }
            _ => self.word(UNKNOWN),
        }
    }

    fn entry(&mut self, entry: &Entry) {
        self.word(entry.group);
        let pattern = &entry.pattern;
        self.words(&[
            pattern.first,
            pattern.stride,
            pattern.cells,
            pattern.columns,
        ]);
        self.vector(pattern.spacing);
        self.floats(&[pattern.jitter]);
        self.word(pattern.rows);
        self.vector(pattern.pitch);
        self.rotation(pattern.turn);
        if self.has(Feature::CompoundBodies) {
            self.option(entry.compound, Self::word);
        }
        if entry.compound.is_none() {
            self.shape(&entry.body.shape);
        }
        self.body(&entry.body);
    }

    fn body(&mut self, body: &BodyDef) {
        self.choice(&KINDS, body.kind);
        self.vector(body.position);
        self.rotation(body.rotation);
        self.vector(body.velocity);
        self.floats(&[body.spin, body.friction, body.restitution]);
        self.floats(&[body.linear_damping, body.angular_damping]);
        match body.mass {
            Mass::Density(density) => self.tagged(0, &[density]),
            Mass::Total(mass) => self.tagged(1, &[mass]),
            _ => self.word(UNKNOWN),
        }
        self.filter(body.filter);
        self.words(&[body.sensor.into(), body.extra_iterations.into()]);
        for (feature, word) in [
            (Feature::FixedRotation, body.fixed_rotation.into()),
            (Feature::StartAsleep, body.asleep.into()),
            (Feature::Continuous, body.bullet.into()),
        ] {
            if self.has(feature) {
                self.word(word);
            }
        }
        if self.has(Feature::GravityScale) {
            self.float(body.gravity_scale);
        }
        if self.has(Feature::CollisionGroups) {
            self.word(body.collision_group as u32);
        }
        if self.has(Feature::MassProperties) {
            self.option(body.center, Self::vector);
            self.option(body.inertia, Self::float);
        }
    }

    fn filter(&mut self, filter: Filter) {
        self.words(&[filter.layer, !filter.mask]);
    }

    pub fn shape(&mut self, shape: &Shape) {
        let is_box = |width, height| {
            Shape::rectangle(width, height).is_ok_and(|other| other.vertices() == shape.vertices())
        };
        match *shape.vertices() {
            [] => self.tagged(0, shape.radius().as_slice()),
            [_, _, corner, _] if is_box(2.0 * corner.x, 2.0 * corner.y) => {
                self.tagged(1, &[2.0 * corner.x, 2.0 * corner.y]);
            }
            [from, to] => self.tagged(2, &[from.x, from.y, to.x, to.y]),
            _ => {
                self.word(3);
                self.points(shape.vertices());
            }
        }
        if self.has(Feature::RoundedShapes) {
            self.option(Some(shape.rounding()).filter(|&r| r > 0.0), Self::float);
        }
    }

    pub fn part(&mut self, part: &Part) {
        match &part.figure {
            Figure::Convex(shape) => {
                self.word(0);
                self.shape(shape);
            }
            Figure::Outline(points) => {
                self.word(1);
                self.points(points);
            }
            Figure::Chain {
                points,
                closed,
                two_sided,
            } => {
                self.word(2);
                self.points(points);
                self.words(&[(*closed).into(), (*two_sided).into()]);
            }
            _ => self.word(UNKNOWN),
        }
        self.pose(part.pose);
        self.floats(&[part.density, part.friction, part.restitution]);
        self.filter(part.filter);
        self.flag(part.sensor);
    }

    fn joint(&mut self, joint: &JointEntry) {
        let def = &joint.def;
        match def.kind {
            JointKind::Revolute => self.word(0),
            JointKind::Prismatic { axis } => self.tagged(1, &[axis.x, axis.y]),
            JointKind::Wheel { axis } => self.tagged(2, &[axis.x, axis.y]),
            JointKind::Distance { length } => self.tagged(3, &[length]),
            JointKind::Rope { length } => self.tagged(4, &[length]),
            JointKind::Weld => self.word(5),
            _ => self.word(UNKNOWN),
        }
        self.vector(def.anchor_a);
        self.vector(def.anchor_b);
        self.flag(def.collide);
        self.option(def.limits, |out, (low, high)| out.floats(&[low, high]));
        self.option(def.spring, |out, spring| {
            out.floats(&[spring.hz, spring.damping, spring.target])
        });
        self.option(def.motor, |out, motor| {
            out.floats(&[motor.speed, motor.max])
        });
        self.float(joint.angle);
        self.words(&[joint.group, joint.after]);
        self.option(joint.a, Self::word);
        self.word(joint.b);
    }

    fn query(&mut self, query: &Query) {
        self.word(query.name);
        self.option(query.on, Self::target);
        self.word(!query.mask);
        match &query.probe {
            Probe::Cast { from, to, radius } => {
                self.tagged(0, &[from.x, from.y, to.x, to.y, *radius])
            }
            Probe::Overlap { shape, pose } => {
                self.word(1);
                self.shape(shape);
                self.pose(*pose);
            }
        }
    }

    fn batch(&mut self, batch: Batch) {
        self.words(&batch.entries);
        self.words(&batch.joints);
    }

    fn target(&mut self, target: Target) {
        match target {
            Target::Group(group) => self.words(&[0, group]),
            Target::Member(named) => self.words(&[1, named]),
            Target::Range(range) => self.words(&[2, range]),
        }
    }

    fn aimed(&mut self, tag: u32, target: Target) {
        self.word(tag);
        self.target(target);
    }

    fn timed(&mut self, timed: &Timed) {
        self.words(&[timed.from, timed.period, timed.until]);
        match timed.action {
            Action::Spawn(batch) => {
                self.word(0);
                self.batch(batch);
            }
            Action::Remove(target) => self.aimed(1, target),
            Action::Churn { on, count, pick } => {
                self.aimed(2, on);
                self.word(count);
                self.choice(&[Pick::Random, Pick::Oldest], pick);
            }
            Action::Change {
                on,
                change,
                counted,
            } => {
                self.aimed(3, on);
                self.change(change);
                self.word(counted.into());
            }
            Action::ReadPoses => self.word(4),
            Action::Reload => self.word(5),
            Action::RemoveJoints(target) => self.aimed(6, target),
            Action::Motor { on, speed, max } => {
                self.aimed(7, on);
                self.option(speed, Self::float);
                self.option(max, Self::float);
            }
            Action::Query(query) => self.words(&[8, query]),
            Action::Rollback { ahead } => self.words(&[9, ahead]),
        }
    }

    fn change(&mut self, change: Change) {
        match change {
            Change::Force { force, torque } => self.tagged(0, &[force.x, force.y, torque]),
            Change::Impulse { impulse, angular } => {
                self.tagged(1, &[impulse.x, impulse.y, angular]);
            }
            Change::Pose { position, rotation } => {
                self.word(2);
                self.option(position, Self::vector);
                self.option(rotation, Self::rotation);
            }
            Change::Velocity(velocity) => self.tagged(3, &[velocity.x, velocity.y]),
            Change::Spin(spin) => self.tagged(4, &[spin]),
            Change::Mass(mass) => self.tagged(5, &[mass]),
            Change::Filter { layer, mask } => {
                self.word(6);
                self.option(layer, Self::word);
                self.option(mask, Self::word);
            }
        }
    }

    fn check(&mut self, check: &Check) {
        match check.of {
            Subject::World => self.word(0),
            Subject::Bodies(target) => self.aimed(1, target),
            Subject::Joints(target) => self.aimed(2, target),
            Subject::Query(name) => self.words(&[3, name]),
        }
        self.tagged(check.measure as u32, &[check.min, check.max]);
        self.option(check.step, Self::word);
    }
}

//! Writes a program as bytes, to send to a device.
//!
//! After the magic and the version, everything is a 32-bit word in little-endian base 128, so small
//! numbers take one byte. A float is its bits with the bytes reversed, which makes round values
//! short too. Lists have their length in front. A checksum closes the whole.

use alloc::vec::Vec;

use physlab_engine::{BodyKind, BroadPhase, Capacity, Mass, Rotation, Settings, Solver, Vec2};

use crate::adapter::Change;
use crate::program::{Action, Check, Entry, Pick, Program, ShapeSpec, Target, Timed};
use crate::random::mix;

pub(crate) const MAGIC: [u8; 3] = *b"plp";
pub(crate) const VERSION: u8 = 1;
/// The tag of a choice that a later engine adds. Decoding refuses it.
const UNKNOWN: u32 = u32::MAX;
pub(crate) const KINDS: [BodyKind; 3] = [BodyKind::Static, BodyKind::Kinematic, BodyKind::Dynamic];
pub(crate) const BROAD_PHASES: [BroadPhase; 4] = [
    BroadPhase::Auto,
    BroadPhase::Tree,
    BroadPhase::Rebuild,
    BroadPhase::Off,
];

pub(crate) fn checksum(bytes: &[u8]) -> [u8; 4] {
    let sum = (bytes.iter()).fold(1, |sum, &byte| mix(sum ^ u32::from(byte)));
    sum.to_le_bytes()
}

impl Program {
    /// The program as bytes, which [`Program::decode`] reads on any target.
    pub fn encode(&self) -> Vec<u8> {
        let mut out = Writer(Vec::from(MAGIC));
        out.0.push(VERSION);
        out.words(&[self.steps, self.seed, self.peak_bodies]);
        out.settings(&self.settings);
        out.list(&self.group_peaks, |out, &peak| out.word(peak));
        out.list(&self.pins, |out, &(group, index)| {
            out.words(&[group, index])
        });
        out.list(&self.entries, Writer::entry);
        out.word(self.opening_entries);
        out.list(&self.actions, Writer::timed);
        out.list(&self.checks, Writer::check);
        let sum = checksum(&out.0);
        out.0.extend(sum);
        out.0
    }
}

struct Writer(Vec<u8>);

impl Writer {
    fn word(&mut self, mut word: u32) {
        while word >= 0x80 {
            self.0.push(word as u8 | 0x80);
            word >>= 7;
        }
        self.0.push(word as u8);
    }

    fn words(&mut self, words: &[u32]) {
        words.iter().for_each(|&word| self.word(word));
    }

    fn floats(&mut self, floats: &[f32]) {
        for float in floats {
            self.word(float.to_bits().swap_bytes());
        }
    }

    fn tagged(&mut self, tag: u32, floats: &[f32]) {
        self.word(tag);
        self.floats(floats);
    }

    fn vector(&mut self, vector: Vec2) {
        self.floats(&[vector.x, vector.y]);
    }

    fn rotation(&mut self, rotation: Rotation) {
        self.floats(&[rotation.cos, rotation.sin]);
    }

    fn choice<T: PartialEq>(&mut self, choices: &[T], chosen: T) {
        let place = choices.iter().position(|choice| *choice == chosen);
        self.word(place.map_or(UNKNOWN, |place| place as u32));
    }

    fn option<T>(&mut self, option: Option<T>, write: fn(&mut Self, T)) {
        self.word(option.is_some().into());
        if let Some(value) = option {
            write(self, value);
        }
    }

    fn list<T>(&mut self, items: &[T], write: fn(&mut Self, &T)) {
        self.word(items.len() as u32);
        items.iter().for_each(|item| write(self, item));
    }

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
        match &entry.spec {
            ShapeSpec::Circle(radius) => self.tagged(0, &[*radius]),
            ShapeSpec::Box(size) => self.tagged(1, &[size.x, size.y]),
            ShapeSpec::Segment(from, to) => self.tagged(2, &[from.x, from.y, to.x, to.y]),
            ShapeSpec::Polygon(points) => {
                self.word(3);
                self.list(points, |out, &point| out.vector(point));
            }
        }
        let body = &entry.body;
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
        self.words(&[body.filter.layer, !body.filter.mask]);
        self.words(&[body.sensor.into(), body.extra_iterations.into()]);
    }

    fn target(&mut self, target: Target) {
        match target {
            Target::Group(group) => self.words(&[0, group]),
            Target::Pin(pin) => self.words(&[1, pin]),
        }
    }

    fn timed(&mut self, timed: &Timed) {
        self.words(&[timed.from, timed.period, timed.until]);
        match timed.action {
            Action::Spawn { entry } => self.words(&[0, entry]),
            Action::Remove(target) => {
                self.word(1);
                self.target(target);
            }
            Action::Churn { on, count, pick } => {
                self.word(2);
                self.target(on);
                self.word(count);
                self.choice(&[Pick::Random, Pick::Oldest], pick);
            }
            Action::Change {
                on,
                change,
                counted,
            } => {
                self.word(3);
                self.target(on);
                self.change(change);
                self.word(counted.into());
            }
            Action::ReadPoses => self.word(4),
            Action::Reload => self.word(5),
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
        self.target(check.of);
        self.tagged(check.measure as u32, &[check.min, check.max]);
        self.option(check.step, Self::word);
    }
}

//! Reads what `encode` wrote, and refuses whatever would let the player index out of bounds.

use alloc::vec::Vec;

use physlab_engine::{
    BodyDef, Capacity, Compound, Figure, Filter, JointCapacity, JointDef, JointKind, Limits, Mass,
    Motor, Part, Settings, Shape, Solver, Spring,
};

use super::wire::{BROAD_PHASES, Counts, DecodeError, KINDS, MAGIC, Reader, VERSION, checksum};
use super::{
    Action, Batch, Check, Entry, JointEntry, Measure, MemberRange, PLAYS_SCRIPTS, Pattern, Pick,
    Probe, Program, Query, Subject, Target, Timed,
};
use crate::adapter::{Change, Feature, Features};

impl Program {
    /// Reads the bytes of [`Program::encode`]. Never panics, whatever they hold.
    pub fn decode(bytes: &[u8]) -> Result<Self, DecodeError> {
        Self::decode_only::<{ Features::ALL.bits() }>(bytes)
    }

    /// The same, but links only the code of the features whose [bits](Features::bits) are given,
    /// and refuses a program that uses another.
    pub fn decode_only<const FEATURES: u32>(bytes: &[u8]) -> Result<Self, DecodeError> {
        let (summed, sum) = bytes.split_last_chunk().ok_or(DecodeError::Damaged)?;
        let rest = match summed.strip_prefix(&MAGIC) {
            Some([VERSION, rest @ ..]) if *sum == checksum(summed) => rest,
            Some([other, ..]) if *other != VERSION => return Err(DecodeError::Version(*other)),
            _ => return Err(DecodeError::Damaged),
        };
        let mut reader = Reader::<FEATURES> {
            rest,
            error: None,
            features: Features::NONE,
            counts: Counts::default(),
        };
        let used = reader.below(Features::ALL.bits() as usize + 1);
        if used & !FEATURES != 0 {
            return Err(DecodeError::Lacks(Features::from_bits(used & !FEATURES)));
        }
        reader.features = Features::from_bits(used);
        let program = reader.program();
        reader.require(reader.rest.is_empty());
        reader.error.map_or(Ok(program), Err)
    }
}

impl<const LINKED: u32> Reader<'_, LINKED> {
    fn program(&mut self) -> Program {
        let mut program = Program::new(self.word(), self.word(), self.settings());
        program.features = self.features;
        program.peak_bodies = self.word();
        if self.has_any(Features::JOINTS) {
            program.peak_joints = self.word();
        }
        let most = program.peak_bodies.max(program.peak_joints);
        program.group_peaks = self.list(|reader| Some(reader.word()).filter(|&n| n <= most));
        self.counts.groups = program.group_peaks.len();
        program.named_members = self.list(|reader| Some((reader.group(), reader.word())));
        self.counts.named_members = program.named_members.len();
        program.ranges = self.script_list(|reader| Some(reader.range()));
        self.counts.ranges = program.ranges.len();
        if self.has(Feature::CompoundBodies) {
            program.compounds = self.list(|reader| Compound::new(reader.list(Self::part)).ok());
            self.counts.compounds = program.compounds.len();
        }
        program.entries = self.list(Self::entry);
        self.counts.entries = program.entries.len();
        if self.has_any(Features::JOINTS) {
            program.joints = self.list(|reader| Some(reader.joint()));
            self.counts.joints = program.joints.len();
        }
        if self.has_any(Features::QUERIES) {
            // Each name has a query, and so a byte, so a false count cannot ask for much.
            (program.query_names, program.peak_casts) = (self.below(self.rest.len()), self.word());
            self.counts.query_names = program.query_names as usize;
            program.queries = self.list(Self::query);
            self.counts.queries = program.queries.len();
        }
        program.opening = self.batch();
        program.actions = self.script_list(Self::timed);
        program.checks = self.list(|reader| Some(reader.check()));
        program
    }

    /// A list that must be empty in a build that plays no scripts.
    fn script_list<T>(&mut self, read: impl FnMut(&mut Self) -> Option<T>) -> Vec<T> {
        if PLAYS_SCRIPTS {
            return self.list(read);
        }
        if self.word() != 0 {
            self.error.get_or_insert(DecodeError::Lacks(Features::NONE));
        }
        Vec::new()
    }

    fn group(&mut self) -> u32 {
        self.below(self.counts.groups)
    }

    fn range(&mut self) -> MemberRange {
        MemberRange {
            group: self.group(),
            of_joints: self.flag(),
            from: self.word() as i32,
            to: self.word() as i32,
        }
    }

    fn batch(&mut self) -> Batch {
        let (entries, joints) = (self.counts.entries + 1, self.counts.joints + 1);
        Batch {
            entries: [self.below(entries), self.below(entries)],
            joints: [self.below(joints), self.below(joints)],
        }
    }

    fn settings(&mut self) -> Settings {
        let mut settings = Settings::default();
        settings.gravity = self.vector();
        settings.hz = self.float();
        settings.contact_margin = self.float();
        settings.bounce_threshold = self.float();
        settings.sleep = self.flag();
        settings.broadphase = self.choice(&BROAD_PHASES);
        settings.solver = match self.flag() {
            false => Solver::Soft {
                substeps: self.byte(),
            },
            true => Solver::Impulse {
                velocity_iterations: self.byte(),
                position_iterations: self.byte(),
            },
        };
        if self.flag() {
            let mut most = Limits::new(0);
            (most.bodies, most.contacts) = (self.word(), self.word());
            (most.moving, most.statics, most.shapes) = (self.word(), self.word(), self.word());
            if self.has(Feature::CompoundBodies) {
                most.pieces = self.word();
            }
            if self.has_any(Features::JOINTS) {
                most.joints = JointCapacity::new(self.word());
            }
            settings.capacity = Capacity::Fixed(most);
        }
        settings
    }

    fn entry(&mut self) -> Option<Entry> {
        let group = self.group();
        let pattern = Pattern {
            first: self.word(),
            stride: self.positive(),
            cells: self.word(),
            columns: self.positive(),
            spacing: self.vector(),
            jitter: self.float(),
            rows: self.below(u16::MAX.into()),
            pitch: self.vector(),
            turn: self.rotation(),
        };
        let compound = (self.has(Feature::CompoundBodies) && self.flag())
            .then(|| self.below(self.counts.compounds));
        let mut body = match compound {
            Some(_) => BodyDef::without_shape(),
            None => BodyDef::new(self.shape()?),
        };
        body.kind = self.choice(&KINDS);
        body.position = self.vector();
        body.rotation = self.rotation();
        body.velocity = self.vector();
        (body.spin, body.friction, body.restitution) = (self.float(), self.float(), self.float());
        (body.linear_damping, body.angular_damping) = (self.float(), self.float());
        body.mass = match self.flag() {
            false => Mass::Density(self.float()),
            true => Mass::Total(self.float()),
        };
        body.filter = self.filter();
        (body.sensor, body.extra_iterations) = (self.flag(), self.byte());
        body.fixed_rotation = self.has(Feature::FixedRotation) && self.flag();
        body.asleep = self.has(Feature::StartAsleep) && self.flag();
        body.bullet = self.has(Feature::Continuous) && self.flag();
        if self.has(Feature::GravityScale) {
            body.gravity_scale = self.float();
        }
        if self.has(Feature::CollisionGroups) {
            body.collision_group = self.word() as i32;
        }
        if self.has(Feature::MassProperties) {
            body.center = self.flag().then(|| self.vector());
            body.inertia = self.flag().then(|| self.float());
        }
        Some(Entry {
            group,
            pattern,
            compound,
            body,
        })
    }

    fn filter(&mut self) -> Filter {
        Filter {
            layer: self.word(),
            mask: !self.word(),
        }
    }

    /// Builds the shape by the calls that the host made, and so gets the same bits.
    fn shape(&mut self) -> Option<Shape> {
        let core = match self.below(4) {
            0 => Shape::circle(self.float()),
            1 => Shape::rectangle(self.float(), self.float()),
            2 => Shape::segment(self.vector(), self.vector()),
            _ => Shape::polygon(&self.points()),
        };
        match self.has(Feature::RoundedShapes) && self.flag() {
            true => core.ok()?.rounded(self.float()).ok(),
            false => core.ok(),
        }
    }

    fn part(&mut self) -> Option<Part> {
        let mut part = Part::new(match self.below(3) {
            0 => Figure::Convex(self.shape()?),
            1 => Figure::Outline(self.points()),
            _ => Figure::Chain {
                points: self.points(),
                closed: self.flag(),
                two_sided: self.flag(),
            },
        });
        part.pose = self.pose();
        (part.density, part.friction, part.restitution) =
            (self.float(), self.float(), self.float());
        (part.filter, part.sensor) = (self.filter(), self.flag());
        Some(part)
    }

    fn joint(&mut self) -> JointEntry {
        let mut def = JointDef::new(match self.below(6) {
            0 => JointKind::Revolute,
            1 => JointKind::Prismatic {
                axis: self.vector(),
            },
            2 => JointKind::Wheel {
                axis: self.vector(),
            },
            3 => JointKind::Distance {
                length: self.float(),
            },
            4 => JointKind::Rope {
                length: self.float(),
            },
            _ => JointKind::Weld,
        });
        (def.anchor_a, def.anchor_b, def.collide) = (self.vector(), self.vector(), self.flag());
        def.limits = self.flag().then(|| (self.float(), self.float()));
        def.spring = self.flag().then(|| Spring {
            hz: self.float(),
            damping: self.float(),
            target: self.float(),
        });
        def.motor = self.flag().then(|| Motor {
            speed: self.float(),
            max: self.float(),
        });
        JointEntry {
            def,
            angle: self.float(),
            group: self.group(),
            after: self.word(),
            a: self.flag().then(|| self.below(self.counts.ranges)),
            b: self.below(self.counts.ranges),
        }
    }

    fn query(&mut self) -> Option<Query> {
        Some(Query {
            name: self.below(self.counts.query_names),
            on: self.flag().then(|| self.target()),
            mask: !self.word(),
            probe: match self.flag() {
                false => Probe::Cast {
                    from: self.vector(),
                    to: self.vector(),
                    radius: self.float(),
                },
                true => Probe::Overlap {
                    shape: self.shape()?,
                    pose: self.pose(),
                },
            },
        })
    }

    fn target(&mut self) -> Target {
        match self.below(3) {
            0 => Target::Group(self.group()),
            1 => Target::Member(self.below(self.counts.named_members)),
            _ => Target::Range(self.below(self.counts.ranges)),
        }
    }

    fn timed(&mut self) -> Option<Timed> {
        Some(Timed {
            from: self.word(),
            period: self.positive(),
            until: self.word(),
            action: match self.word() {
                0 => Action::Spawn(self.batch()),
                1 => Action::Remove(self.target()),
                2 => Action::Churn {
                    on: self.target(),
                    count: self.word(),
                    pick: self.choice(&[Pick::Random, Pick::Oldest]),
                },
                3 => Action::Change {
                    on: self.target(),
                    change: self.change(),
                    counted: self.flag(),
                },
                4 => Action::ReadPoses,
                5 => Action::Reload,
                6 if self.has_any(Features::JOINTS) => Action::RemoveJoints(self.target()),
                7 if self.has_any(Features::JOINTS) => Action::Motor {
                    on: self.target(),
                    speed: self.flag().then(|| self.float()),
                    max: self.flag().then(|| self.float()),
                },
                8 if self.has_any(Features::QUERIES) => {
                    Action::Query(self.below(self.counts.queries))
                }
                9 if self.has(Feature::Rollback) => Action::Rollback { ahead: self.word() },
                _ => return None,
            },
        })
    }

    fn change(&mut self) -> Change {
        match self.below(7) {
            0 => Change::Force {
                force: self.vector(),
                torque: self.float(),
            },
            1 => Change::Impulse {
                impulse: self.vector(),
                angular: self.float(),
            },
            2 => Change::Pose {
                position: self.flag().then(|| self.vector()),
                rotation: self.flag().then(|| self.rotation()),
            },
            3 => Change::Velocity(self.vector()),
            4 => Change::Spin(self.float()),
            5 => Change::Mass(self.float()),
            _ => Change::Filter {
                layer: self.flag().then(|| self.word()),
                mask: self.flag().then(|| self.word()),
            },
        }
    }

    fn check(&mut self) -> Check {
        Check {
            of: match self.below(4) {
                0 => Subject::World,
                1 => Subject::Bodies(self.target()),
                2 => Subject::Joints(self.target()),
                _ => Subject::Query(self.below(self.counts.query_names)),
            },
            measure: self.choice(Measure::ALL),
            min: self.float(),
            max: self.float(),
            step: self.flag().then(|| self.word()),
        }
    }
}

//! Reads what `encode` wrote, and refuses whatever would let the player index out of bounds.

use alloc::vec::Vec;
use core::fmt;

use physlab_engine::{BodyDef, Capacity, Limits, Mass, Rotation, Settings, Solver, Vec2};

use crate::adapter::Change;
use crate::program::encode::{BROAD_PHASES, KINDS, MAGIC, VERSION, checksum};
use crate::program::{
    Action, Check, Entry, Measure, Pattern, Pick, Program, ShapeSpec, Target, Timed,
};

/// Why bytes are not a [`Program`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum DecodeError {
    /// They are cut off, changed, or something else altogether.
    Damaged,
    /// They are in this version of the encoding, which is not the one that this build reads.
    Version(u8),
    /// The program does not fit in memory.
    OutOfMemory,
}

impl fmt::Display for DecodeError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Damaged => f.write_str("the program is damaged"),
            Self::Version(found) => write!(f, "the program has version {found}, not {VERSION}"),
            Self::OutOfMemory => f.write_str("the program does not fit in memory"),
        }
    }
}

impl core::error::Error for DecodeError {}

impl Program {
    /// Reads the bytes of [`Program::encode`]. Never panics, whatever they hold.
    pub fn decode(bytes: &[u8]) -> Result<Self, DecodeError> {
        let (summed, sum) = bytes.split_last_chunk().ok_or(DecodeError::Damaged)?;
        let rest = match summed.strip_prefix(&MAGIC) {
            Some([VERSION, rest @ ..]) if *sum == checksum(summed) => rest,
            Some([other, ..]) if *other != VERSION => return Err(DecodeError::Version(*other)),
            _ => return Err(DecodeError::Damaged),
        };
        let mut reader = Reader {
            rest,
            error: None,
            groups: 0,
            pins: 0,
            entries: 0,
        };
        let program = reader.program();
        reader.require(reader.rest.is_empty());
        reader.error.map_or(Ok(program), Err)
    }
}

/// The first error sticks, and reading goes on with zeros: a branch after every field would cost a
/// microcontroller kilobytes of flash.
struct Reader<'a> {
    rest: &'a [u8],
    error: Option<DecodeError>,
    groups: usize,
    pins: usize,
    entries: usize,
}

impl Reader<'_> {
    fn require(&mut self, condition: bool) {
        if !condition {
            self.error.get_or_insert(DecodeError::Damaged);
        }
    }

    #[inline(never)]
    fn word(&mut self) -> u32 {
        let mut word = 0;
        for shift in [0, 7, 14, 21, 28] {
            let Some((&byte, rest)) = self.rest.split_first() else {
                break;
            };
            self.rest = rest;
            word |= u32::from(byte & 0x7f) << shift;
            if byte < 0x80 {
                return word;
            }
        }
        self.require(false);
        0
    }

    #[inline(never)]
    fn below(&mut self, bound: usize) -> u32 {
        let word = self.word();
        let within = (word as usize) < bound;
        self.require(within);
        if within { word } else { 0 }
    }

    fn positive(&mut self) -> u32 {
        let word = self.word();
        self.require(word > 0);
        word
    }

    fn byte(&mut self) -> u8 {
        self.below(256) as u8
    }

    fn flag(&mut self) -> bool {
        self.below(2) == 1
    }

    fn choice<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len()) as usize]
    }

    #[inline(never)]
    fn float(&mut self) -> f32 {
        f32::from_bits(self.word().swap_bytes())
    }

    fn vector(&mut self) -> Vec2 {
        Vec2::new(self.float(), self.float())
    }

    fn rotation(&mut self) -> Rotation {
        Rotation {
            cos: self.float(),
            sin: self.float(),
        }
    }

    fn list<T>(&mut self, mut read: impl FnMut(&mut Self) -> Option<T>) -> Vec<T> {
        // An item takes a byte at least, so a false length cannot ask for much.
        let length = self.below(self.rest.len()) as usize;
        let mut items = Vec::new();
        if items.try_reserve_exact(length).is_err() {
            self.error.get_or_insert(DecodeError::OutOfMemory);
        }
        while items.len() < length && self.error.is_none() {
            match read(self) {
                Some(item) => items.push(item),
                None => self.require(false),
            }
        }
        items
    }

    fn program(&mut self) -> Program {
        let (steps, seed, peak_bodies) = (self.word(), self.word(), self.word());
        let settings = self.settings();
        let group_peaks = self.list(|reader| Some(reader.word()).filter(|&n| n <= peak_bodies));
        self.groups = group_peaks.len();
        let pins = self.list(|reader| Some((reader.below(reader.groups), reader.word())));
        self.pins = pins.len();
        let entries = self.list(Self::entry);
        self.entries = entries.len();
        Program {
            steps,
            seed,
            settings,
            peak_bodies,
            group_peaks,
            pins,
            entries,
            opening_entries: self.below(self.entries + 1),
            actions: self.list(|reader| Some(reader.timed())),
            checks: self.list(|reader| Some(reader.check())),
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
            settings.capacity = Capacity::Fixed(most);
        }
        settings
    }

    fn entry(&mut self) -> Option<Entry> {
        let group = self.below(self.groups);
        let pattern = Pattern {
            first: self.word(),
            stride: self.positive(),
            cells: self.word(),
            columns: self.positive(),
            spacing: self.vector(),
            jitter: self.float(),
            rows: self.below(u16::MAX.into()),
            pitch: self.vector(),
        };
        let spec = match self.below(4) {
            0 => ShapeSpec::Circle(self.float()),
            1 => ShapeSpec::Box(self.vector()),
            2 => ShapeSpec::Segment(self.vector(), self.vector()),
            _ => ShapeSpec::Polygon(self.list(|reader| Some(reader.vector()))),
        };
        let mut body = BodyDef::new(spec.shape().ok()?);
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
        (body.filter.layer, body.filter.mask) = (self.word(), !self.word());
        (body.sensor, body.extra_iterations) = (self.flag(), self.byte());
        Some(Entry {
            group,
            pattern,
            spec,
            body,
        })
    }

    fn target(&mut self) -> Target {
        match self.flag() {
            false => Target::Group(self.below(self.groups)),
            true => Target::Pin(self.below(self.pins)),
        }
    }

    fn timed(&mut self) -> Timed {
        Timed {
            from: self.word(),
            period: self.positive(),
            until: self.word(),
            action: match self.below(6) {
                0 => Action::Spawn {
                    entry: self.below(self.entries),
                },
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
                _ => Action::Reload,
            },
        }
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
            of: self.target(),
            measure: self.choice(Measure::ALL),
            min: self.float(),
            max: self.float(),
            step: self.flag().then(|| self.word()),
        }
    }
}

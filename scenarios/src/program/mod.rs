//! A scenario with its parameters resolved and its names turned into numbers.

pub mod decode;
pub mod encode;

use alloc::vec::Vec;

use physlab_engine::{BodyDef, Settings, Shape, ShapeError, Vec2};

use crate::adapter::Change;

/// A scenario, ready to play. It carries generators, not bodies, so a million-body scene is as
/// small as a ten-body one.
#[derive(Clone, Debug)]
pub struct Program {
    pub(crate) steps: u32,
    pub(crate) seed: u32,
    pub(crate) settings: Settings,
    pub(crate) peak_bodies: u32,
    /// The most members that each group can have at once. Group 0 holds the unnamed bodies.
    pub(crate) group_peaks: Vec<u32>,
    /// The single members that actions and checks name, as (group, index), in ascending order.
    pub(crate) pins: Vec<(u32, u32)>,
    /// The opening scene, then what the actions spawn.
    pub(crate) entries: Vec<Entry>,
    pub(crate) opening_entries: u32,
    pub(crate) actions: Vec<Timed>,
    pub(crate) checks: Vec<Check>,
}

impl Program {
    /// How many steps a run has.
    pub fn steps(&self) -> u32 {
        self.steps
    }

    /// What to build the world with.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// How many bodies the opening scene asks for.
    pub fn initial_bodies(&self) -> u32 {
        let counts = self.opening().iter().map(|entry| entry.pattern.count());
        counts.fold(0, u32::saturating_add)
    }

    /// An upper bound on the bodies that live at once.
    pub fn peak_bodies(&self) -> u32 {
        self.peak_bodies
    }

    /// How many checks a run makes, which is the length of [`Observer::outcomes`](crate::Observer::outcomes).
    pub fn check_count(&self) -> usize {
        self.checks.len()
    }

    /// Every kind of body that a run can make. Only their positions vary.
    pub fn definitions(&self) -> impl Iterator<Item = &BodyDef> {
        self.entries.iter().map(|entry| &entry.body)
    }

    /// Whether a run saves and loads its world.
    pub fn reloads(&self) -> bool {
        (self.actions.iter()).any(|timed| matches!(timed.action, Action::Reload))
    }

    pub(crate) fn opening(&self) -> &[Entry] {
        &self.entries[..self.opening_entries as usize]
    }
}

/// Bodies that differ only in position.
#[derive(Clone, Debug)]
pub(crate) struct Entry {
    pub group: u32,
    pub pattern: Pattern,
    pub spec: ShapeSpec,
    pub body: BodyDef,
}

/// A shape as it was written. A device builds its shape from this by the same call as the host,
/// and so gets the same bits.
#[derive(Clone, Debug)]
pub(crate) enum ShapeSpec {
    Circle(f32),
    Box(Vec2),
    Segment(Vec2, Vec2),
    Polygon(Vec<Vec2>),
}

impl ShapeSpec {
    pub fn shape(&self) -> Result<Shape, ShapeError> {
        match self {
            Self::Circle(radius) => Shape::circle(*radius),
            Self::Box(size) => Shape::rectangle(size.x, size.y),
            Self::Segment(from, to) => Shape::segment(*from, *to),
            Self::Polygon(points) => Shape::polygon(points),
        }
    }
}

/// Where an entry's bodies go: a grid of cells with a pyramid in each. A plain grid has pyramids
/// of one row, and a single body is a grid of one cell.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pattern {
    /// The entry fills cells `first`, `first + stride`, … below `cells`.
    pub first: u32,
    pub stride: u32,
    pub cells: u32,
    pub columns: u32,
    pub spacing: Vec2,
    pub jitter: f32,
    pub rows: u32,
    /// Between the bodies of a pyramid.
    pub pitch: Vec2,
}

impl Pattern {
    pub fn count(&self) -> u32 {
        let cells = self.cells.saturating_sub(self.first).div_ceil(self.stride);
        cells.saturating_mul(self.rows * (self.rows + 1) / 2)
    }
}

/// An action that runs at `from`, `from + period`, … while below `until`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Timed {
    pub from: u32,
    pub period: u32,
    pub until: u32,
    pub action: Action,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Action {
    Spawn {
        entry: u32,
    },
    Remove(Target),
    Churn {
        on: Target,
        count: u32,
        pick: Pick,
    },
    /// A `Set` of several fields is several of these, of which only the first counts a refusal.
    Change {
        on: Target,
        change: Change,
        counted: bool,
    },
    ReadPoses,
    Reload,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Pick {
    Random,
    Oldest,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Target {
    Group(u32),
    /// One member, by its place in [`Program::pins`].
    Pin(u32),
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Check {
    /// Unused by a measure of the world.
    pub of: Target,
    pub measure: Measure,
    /// Infinite where the file gives no bound.
    pub min: f32,
    pub max: f32,
    /// `None` is after every step.
    pub step: Option<u32>,
}

/// Declares the measures once, for the reader, the encoding and the manual's order.
macro_rules! measures {
    ($($scope:ident: $($name:ident)*;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) enum Measure { $($($name,)*)* }

        impl Measure {
            pub const ALL: &[Self] = &[$($(Self::$name,)*)*];
            #[cfg(feature = "ron")]
            pub const NAMES: &[&str] = &[$($(stringify!($name),)*)*];

            pub fn scope(self) -> Scope {
                match self { $($(Self::$name)|* => Scope::$scope,)* }
            }
        }
    };
}

measures! {
    Body: X Y Angle Vx Vy Spin Speed Mass Drift FallError;
    Group: Awake Alive TouchBegins TouchEnds SensorBegins SensorEnds;
    World: Bodies Contacts Penetration EnergyGain Refused StaleHits;
}

/// What a measure is of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Scope {
    Body,
    Group,
    World,
}

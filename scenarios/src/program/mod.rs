//! A scenario with its parameters resolved and its names turned into numbers.

pub(crate) mod basics;
mod bytes;

use alloc::vec::Vec;

use physlab_engine::{
    BodyDef, BodyKind, Compound, JointDef, Pose, Rotation, Settings, Shape, Vec2,
};

use crate::adapter::{Change, Feature, Features, Walk};
use crate::optional::{IfActions, IfCompounds, IfEdits, IfJoints, IfQueries};
use crate::wire::wire_enums;

/// A scenario, ready to play. It carries generators, not bodies, so a million-body grid is as
/// small as a ten-body one.
#[derive(Clone, Debug, Default)]
pub struct Program {
    pub(crate) steps: u32,
    pub(crate) seed: u32,
    pub(crate) settings: Settings,
    pub(crate) features: Features,
    pub(crate) continuous: bool,
    pub(crate) inexact_joints: bool,
    pub(crate) peak_bodies: u32,
    pub(crate) peak_joints: u32,
    /// The most casts that one step can have.
    pub(crate) peak_casts: u32,
    /// The most members that each group can have at once. Group 0 holds what has no name.
    pub(crate) group_peaks: Vec<u32>,
    /// The single members that actions and checks name, as (group, index), in ascending order.
    pub(crate) named_members: Vec<(u32, u32)>,
    pub(crate) ranges: IfActions<Vec<MemberRange>>,
    pub(crate) compounds: IfCompounds<Vec<Compound>>,
    /// Those of the opening scene, then those that the actions spawn, then the shapes that they set.
    pub(crate) entries: Vec<Entry>,
    pub(crate) joints: IfJoints<Vec<JointEntry>>,
    pub(crate) opening: Batch,
    pub(crate) query_names: u32,
    pub(crate) queries: IfQueries<Vec<Query>>,
    pub(crate) edits: IfEdits<Vec<StoredEdit>>,
    pub(crate) actions: IfActions<Vec<Timed>>,
    pub(crate) checks: Vec<Check>,
}

impl Program {
    /// What an engine must [support](crate::Engine::supports) to play it.
    pub fn features(&self) -> Features {
        self.features
    }

    /// Those, and what it uses where an engine has it: continuous collision, if the file does not
    /// mention that.
    pub fn wanted_features(&self) -> Features {
        match self.continuous {
            true => self.features.with(Feature::Continuous),
            false => self.features,
        }
    }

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
        let counts = self.opening_entries().map(|entry| entry.pattern.count());
        counts.fold(0, u32::saturating_add)
    }

    /// How many moving bodies, and how many static ones, the opening scene needs room for.
    pub fn opening_bodies(&self) -> (u32, u32) {
        let (mut moving, mut statics) = (0u32, 0u32);
        for entry in self.opening_entries() {
            let total = match entry.body.kind {
                BodyKind::Static => &mut statics,
                _ => &mut moving,
            };
            *total = (total.saturating_add(entry.pattern.count())).min(self.peak_bodies);
        }
        (moving, statics)
    }

    /// An upper bound on the bodies that live at once.
    pub fn peak_bodies(&self) -> u32 {
        self.peak_bodies
    }

    /// How many checks a run makes, which is the length of [`Observer::outcomes`](crate::Observer::outcomes).
    pub fn check_count(&self) -> usize {
        self.checks.len()
    }

    /// Every kind of body that a run can make. Only their positions vary. After them, one
    /// stands for the shapes of each `Set` that has some.
    pub fn definitions(&self) -> impl Iterator<Item = &BodyDef> {
        self.entries.iter().map(|entry| &entry.body)
    }

    /// The shapes of the definition at this place among the [`definitions`](Self::definitions),
    /// unless it has just its own `shape`.
    pub fn compound(&self, entry: u32) -> Option<&Compound> {
        let compound = self.entries.get(entry as usize)?.compound?;
        self.compounds.get(compound as usize)
    }

    /// Whether it has actions, or picks members of a group by a range, as every joint does.
    pub fn is_scripted(&self) -> bool {
        !(self.actions.is_empty() && self.ranges.is_empty())
    }

    /// Whether a run saves and loads its world.
    pub fn reloads(&self) -> bool {
        (self.actions.iter()).any(|timed| matches!(timed.action, Action::Reload))
    }

    /// Whether an action makes, removes, saves or remakes bodies, and so touches all their numbers.
    pub fn copies_bodies(&self) -> bool {
        self.actions.iter().any(|timed| match timed.action {
            Action::Spawn(_)
            | Action::Remove(_)
            | Action::Churn { .. }
            | Action::Reload
            | Action::Rollback { .. }
            | Action::Edit { .. } => true,
            Action::Change { .. }
            | Action::ReadPoses
            | Action::RemoveJoints(_)
            | Action::Motor { .. }
            | Action::Query(_)
            | Action::Walk { .. }
            | Action::Aim { .. } => false,
        })
    }

    /// Whether an action applies a force, or walks a body, which the engine notes in the same place.
    pub fn applies_forces(&self) -> bool {
        (self.actions.iter()).any(|timed| {
            matches!(
                timed.action,
                Action::Walk { .. }
                    | Action::Change {
                        change: Change::Force { .. },
                        ..
                    }
            )
        })
    }

    /// Whether it checks a measure that only a build with the feature `ron` takes, and so no device.
    pub fn is_audited(&self) -> bool {
        use Measure::{EnergyRise, MomentumChange, Overlap, OverlapTime};
        let audited = [Overlap, OverlapTime, EnergyRise, MomentumChange];
        (self.checks.iter()).any(|check| audited.contains(&check.measure))
    }

    pub(crate) fn opening_entries(&self) -> impl Iterator<Item = &Entry> {
        self.entries[..self.opening.entries[1] as usize].iter()
    }
}

/// Bodies that differ only in position.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Entry {
    pub group: u32,
    pub pattern: Pattern,
    /// A place in [`Program::compounds`], whose shapes stand in for the body's own.
    pub compound: Option<u32>,
    pub body: BodyDef,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct JointEntry {
    pub group: u32,
    /// It is made once the entries before this one are.
    pub after: u32,
    /// Places in [`Program::ranges`], of one member each.
    pub a: Option<u32>,
    pub b: u32,
    /// With its anchors and its axis in the world, if there is an `angle`.
    pub def: JointDef,
    /// What the joint's angle is as it is made. Without one, `def` is in the bodies' coordinates.
    pub angle: Option<f32>,
}

/// What is made together: the first and the end of a run of entries, and of one of joints.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Batch {
    pub entries: [u32; 2],
    pub joints: [u32; 2],
}

/// A group's members from one index up to but without another. A negative index counts back from
/// the number of members made so far.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct MemberRange {
    pub group: u32,
    pub of_joints: bool,
    pub from: i32,
    /// [`i32::MAX`] for no end.
    pub to: i32,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Query {
    /// Queries of one name are counted together.
    pub name: u32,
    pub on: Option<Target>,
    pub mask: u32,
    pub probe: Probe,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Probe {
    Cast {
        from: Vec2,
        to: Vec2,
        radius: f32,
        all: bool,
    },
    Overlap {
        shape: Shape,
        pose: Pose,
    },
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
    /// How a `Place` has turned the whole pattern.
    pub turn: Rotation,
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
    Spawn(Batch),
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
    RemoveJoints(Target),
    Motor {
        on: Target,
        speed: Option<f32>,
        max: Option<f32>,
    },
    /// A place in [`Program::queries`].
    Query(u32),
    Rollback {
        ahead: u32,
    },
    /// As `Change`, with a place in [`Program::edits`].
    Edit {
        on: Target,
        edit: u32,
        counted: bool,
    },
    Walk {
        on: Target,
        walk: Walk,
    },
    Aim {
        on: Target,
        to: Vec2,
    },
}

/// What becomes an [`Edit`](crate::Edit) once its body is known.
#[derive(Clone, Copy, Debug)]
pub(crate) enum StoredEdit {
    /// Those of this entry, which makes no body.
    Shapes(u32),
    /// With a mass in place of the body's own.
    Kind(BodyKind, Option<f32>),
    Enabled(bool),
    Awake(bool),
    GravityScale(f32),
    Friction(f32),
    Restitution(f32),
    SurfaceSpeed(f32),
    RollingResistance(f32),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Pick {
    Random,
    Oldest,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Target {
    Group(u32),
    /// One member, by its place in [`Program::named_members`].
    Member(u32),
    /// A place in [`Program::ranges`].
    Range(u32),
}

/// What a check measures.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Subject {
    World,
    Bodies(Target),
    Joints(Target),
    /// The queries of one name.
    Query(u32),
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Check {
    pub of: Subject,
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
            #[cfg(feature = "ron")]
            pub const ALL: &[Self] = &[$($(Self::$name,)*)*];
            #[cfg(feature = "ron")]
            pub const NAMES: &[&str] = &[$($(stringify!($name),)*)*];

            pub fn scope(self) -> Scope {
                match self { $($(Self::$name)|* => Scope::$scope,)* }
            }
        }

        wire_enums! { Measure { $($($name,)*)* } }
    };
}

measures! {
    Body: X Y Angle Vx Vy Spin Speed Mass Drift FallError;
    Group: Awake Alive TouchBegins TouchEnds SensorBegins SensorEnds ImpactSpeed;
    World: Bodies Contacts Penetration EnergyGain Refused StaleHits Joints;
    Joint: JointGap JointAngle JointTravel JointForce;
    Query: Hits HitDistance HitNormalX HitNormalY;
    World: Overlap OverlapTime EnergyRise MomentumChange;
}

impl Measure {
    /// Those that each cast has a value of.
    pub const OF_CASTS: [Self; 3] = [Self::HitDistance, Self::HitNormalX, Self::HitNormalY];
}

/// What a measure is of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Scope {
    Body,
    Group,
    World,
    Joint,
    Query,
}

//! Counts the bodies and joints that a scenario will make, without playing it.

use std::collections::BTreeMap;

use physlab_engine::BodyKind;

use super::compiler::Compiler;
use crate::program::{Action, Batch, Target};
use crate::read::text::values::Site;

/// Any of a group's removals give an upper bound, so few enough are used to keep counting quick.
const REMOVALS_CONSIDERED: usize = 128;

/// A step, and an action's place in the file, from 1. The opening scene is at (0, 0).
type Moment = (u32, u32);

/// When something happens.
#[derive(Clone, Copy)]
struct Series {
    first: Moment,
    period: u32,
    times: u32,
}

impl Series {
    fn last(self) -> Moment {
        (self.first.0 + (self.times - 1) * self.period, self.first.1)
    }

    fn times_before(self, (step, place): Moment) -> u32 {
        let end = step.saturating_add(u32::from(self.first.1 < place));
        let elapsed = end.saturating_sub(self.first.0);
        elapsed.div_ceil(self.period).min(self.times)
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Made {
    Statics,
    Moving,
    Joints,
    /// By churn, which removes as many as it makes.
    Replacements,
}

/// A line of the file that makes bodies or joints.
#[derive(Clone, Copy)]
pub struct Maker {
    when: Series,
    pub count: u32,
    pub made: Made,
    /// For each body: what it takes of the pool of pieces.
    pub pieces: u32,
    pub site: Site,
}

impl Maker {
    pub fn times(&self) -> u32 {
        self.when.times
    }

    pub fn total(&self) -> u64 {
        u64::from(self.count) * u64::from(self.when.times)
    }
}

#[derive(Clone, Default)]
struct Group {
    makers: Vec<Maker>,
    /// Of the whole group.
    removals: Vec<Series>,
}

impl Group {
    /// The bodies that are added, given how many times each maker runs.
    fn added(&self, times: impl Fn(&Maker) -> u32) -> u64 {
        let adders = self
            .makers
            .iter()
            .filter(|maker| maker.made != Made::Replacements);
        total(adders.map(|maker| u64::from(maker.count) * u64::from(times(maker))))
    }

    /// An upper bound on the members that live at once: the most added between two removals.
    fn peak(&self) -> u64 {
        let between = |from, to| {
            self.added(|maker| maker.when.times_before(to) - maker.when.times_before(from))
        };
        let (mut peak, mut cleared) = (0, (0, 0));
        for removal in &self.removals {
            if removal.first > cleared {
                peak = peak.max(between(cleared, removal.first));
            }
            if removal.times > 1 && removal.last() > cleared {
                peak = peak.max(self.added(|Maker { when, .. }| {
                    let during =
                        when.times_before(removal.last()) - when.times_before(removal.first);
                    removal.period.div_ceil(when.period).min(during)
                }));
            }
            cleared = cleared.max(removal.last());
        }
        peak.max(between(cleared, (u32::MAX, 0)))
    }
}

pub fn total(counts: impl Iterator<Item = u64>) -> u64 {
    counts.fold(0, u64::saturating_add)
}

pub struct Census {
    /// By group: its bodies, and the removals of its bodies or joints.
    groups: Vec<Group>,
    /// By the group of the joint, of its `a` and of its `b`. Removing any of the three ends it.
    joints: BTreeMap<[u32; 3], Group>,
    /// By group: upper bounds on the members that live at once.
    pub body_peaks: Vec<u64>,
    pub joint_peaks: Vec<u64>,
}

impl Census {
    pub fn take(scenario: &Compiler, steps: u32) -> Self {
        let count = scenario.names.list.len();
        let mut census = Self {
            groups: vec![Group::default(); count],
            joints: BTreeMap::new(),
            body_peaks: Vec::new(),
            joint_peaks: vec![0; count],
        };
        let opening = Series {
            first: (0, 0),
            period: 1,
            times: 1,
        };
        census.add(scenario, scenario.program.opening, opening);
        for (place, timed) in scenario.program.actions.iter().enumerate() {
            let when = Series {
                first: (timed.from, place as u32 + 1),
                period: timed.period,
                times: (timed.until.min(steps).saturating_sub(timed.from)).div_ceil(timed.period),
            };
            match timed.action {
                _ if when.times == 0 => {}
                Action::Spawn(batch) => census.add(scenario, batch, when),
                Action::Remove(Target::Group(group))
                | Action::RemoveJoints(Target::Group(group)) => {
                    census.groups[group as usize].removals.push(when);
                }
                Action::Churn { on, count, .. } => {
                    census.groups[scenario.names.group_of(on) as usize]
                        .makers
                        .push(Maker {
                            when,
                            count,
                            made: Made::Replacements,
                            pieces: 0,
                            site: scenario.action_sites[place],
                        });
                }
                _ => {}
            }
        }
        census.find_peaks();
        census
    }

    fn add(&mut self, scenario: &Compiler, batch: Batch, when: Series) {
        let program = &scenario.program;
        for index in batch.entries[0]..batch.entries[1] {
            let entry = &program.entries[index as usize];
            self.groups[entry.group as usize].makers.push(Maker {
                when,
                count: entry.pattern.count(),
                made: match entry.body.kind {
                    BodyKind::Static => Made::Statics,
                    _ => Made::Moving,
                },
                pieces: (program.compound(index))
                    .map_or(0, |shapes| shapes.pieces().len().max(1) as u32),
                site: scenario.entry_sites[index as usize],
            });
        }
        let group_of = |range| scenario.names.group_of(Target::Range(range));
        for index in batch.joints[0] as usize..batch.joints[1] as usize {
            let joint = &program.joints[index];
            let key = [joint.group, joint.a.map_or(0, group_of), group_of(joint.b)];
            self.joints.entry(key).or_default().makers.push(Maker {
                when,
                count: 1,
                made: Made::Joints,
                pieces: 0,
                site: scenario.joint_sites[index],
            });
        }
    }

    fn find_peaks(&mut self) {
        for group in &mut self.groups {
            group.removals.sort_by_key(|removal| removal.first);
            group.removals.truncate(REMOVALS_CONSIDERED);
        }
        self.body_peaks = self.groups.iter().map(Group::peak).collect();
        for (key, joints) in &mut self.joints {
            let ends = key
                .iter()
                .flat_map(|&group| &self.groups[group as usize].removals);
            joints.removals = ends.copied().collect();
            joints.removals.sort_by_key(|removal| removal.first);
            self.joint_peaks[key[0] as usize] += joints.peak();
            joints.removals = Vec::new();
        }
    }

    pub fn makers(&self) -> impl Iterator<Item = &Maker> {
        (self.groups.iter().chain(self.joints.values())).flat_map(|group| &group.makers)
    }

    /// By group: how many members it has over the whole run.
    pub fn made(&self) -> Vec<u64> {
        let count = |group: &Group| total(group.makers.iter().map(Maker::total));
        let mut made: Vec<_> = self.groups.iter().map(count).collect();
        for (key, joints) in &self.joints {
            made[key[0] as usize] = made[key[0] as usize].saturating_add(count(joints));
        }
        made
    }

    /// Each group, with the most bodies that it has at once.
    fn peaks(&self) -> impl Iterator<Item = (&Group, u64)> {
        self.groups.iter().zip(self.body_peaks.iter().copied())
    }

    /// An upper bound on the static or the moving bodies that live at once.
    pub fn peak_of(&self, made: Made) -> u64 {
        let times = |maker: &Maker| maker.when.times * u32::from(maker.made == made);
        total((self.peaks()).map(|(group, peak)| group.added(times).min(peak)))
    }

    /// An upper bound on the pieces of the compound bodies that live at once.
    pub fn peak_pieces(&self, peak_bodies: u32) -> u64 {
        total(self.peaks().map(|(group, peak)| {
            let pieces = |maker: &Maker| u64::from(maker.pieces);
            let all_pieces = |maker: &Maker| maker.total().saturating_mul(pieces(maker));
            let made = total(group.makers.iter().map(all_pieces));
            let largest = group.makers.iter().map(pieces).max().unwrap_or(0);
            made.min(peak.min(peak_bodies.into()) * largest)
        }))
    }
}

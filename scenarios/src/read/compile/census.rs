//! Counts the bodies that a scenario will make, without playing it.

use std::collections::HashSet;

use physlab_engine::{BodyKind, Limits};

use super::Compiler;
use crate::limits::{BODIES, BODIES_MADE};
use crate::program::{Action, Target};
use crate::read::text::diagnostic::{Checked, Mistake, Span};
use crate::read::text::values::grouped;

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

/// A line of the file that makes bodies.
#[derive(Clone, Copy)]
struct Maker {
    when: Series,
    count: u32,
    /// `None` for churn, which removes as many as it makes.
    kind: Option<BodyKind>,
    span: Span,
}

impl Maker {
    fn total(&self) -> u64 {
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
        let adders = self.makers.iter().filter(|maker| maker.kind.is_some());
        total(adders.map(|maker| u64::from(maker.count) * u64::from(times(maker))))
    }

    /// An upper bound on the members that live at once: the most added between two removals.
    fn peak(&self) -> u64 {
        let between = |from, to| {
            self.added(|maker| maker.when.times_before(to) - maker.when.times_before(from))
        };
        let (mut peak, mut cleared) = (0, (0, 0));
        for removal in self.removals.iter().take(REMOVALS_CONSIDERED) {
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

fn total(counts: impl Iterator<Item = u64>) -> u64 {
    counts.fold(0, u64::saturating_add)
}

pub struct Census {
    groups: Vec<Group>,
    /// By group: an upper bound on the members that live at once.
    pub peaks: Vec<u64>,
}

impl Census {
    pub fn take(scenario: &Compiler, opening_entries: usize, steps: u32) -> Self {
        let mut groups = vec![Group::default(); scenario.names.groups.len()];
        let spawn = |groups: &mut [Group], index: usize, when| {
            let entry = &scenario.entries[index];
            groups[entry.group as usize].makers.push(Maker {
                when,
                count: entry.pattern.count(),
                kind: Some(entry.body.kind),
                span: scenario.entry_spans[index],
            });
        };
        let opening = Series {
            first: (0, 0),
            period: 1,
            times: 1,
        };
        (0..opening_entries).for_each(|index| spawn(&mut groups, index, opening));
        for (place, timed) in scenario.actions.iter().enumerate() {
            let when = Series {
                first: (timed.from, place as u32 + 1),
                period: timed.period,
                times: (timed.until.min(steps).saturating_sub(timed.from)).div_ceil(timed.period),
            };
            match timed.action {
                _ if when.times == 0 => {}
                Action::Spawn { entry } => spawn(&mut groups, entry as usize, when),
                Action::Remove(Target::Group(group)) => groups[group as usize].removals.push(when),
                Action::Churn { on, count, .. } => {
                    let group = &mut groups[scenario.names.group_of(on) as usize];
                    group.makers.push(Maker {
                        when,
                        count,
                        kind: None,
                        span: scenario.action_spans[place],
                    });
                }
                _ => {}
            }
        }
        for group in &mut groups {
            group.removals.sort_by_key(|removal| removal.first);
        }
        let peaks = groups.iter().map(Group::peak).collect();
        Self { groups, peaks }
    }

    /// By group: how many members it has over the whole run.
    pub fn made(&self) -> Vec<u64> {
        let made = |group: &Group| total(group.makers.iter().map(Maker::total));
        self.groups.iter().map(made).collect()
    }

    /// An upper bound on the bodies that live at once, if the run is within the limits.
    pub fn peak_bodies(&self, capacity: Option<u32>) -> Checked<u32> {
        let peak = total(self.peaks.iter().copied()).min(capacity.map_or(u64::MAX, u64::from));
        let made = total(self.made().into_iter());
        let (count, limit, what) = match u32::try_from(peak) {
            Ok(peak) if peak <= BODIES && made <= BODIES_MADE.into() => return Ok(peak),
            Ok(peak) if peak <= BODIES => (made, BODIES_MADE, "made in one run"),
            _ => (peak, BODIES, "alive at once"),
        };
        let makers = self.groups.iter().flat_map(|group| &group.makers);
        let suspects = makers.filter(|maker| maker.kind.is_some() || limit == BODIES_MADE);
        let (span, hint) = match suspects.max_by_key(|maker| maker.total()) {
            Some(maker) if maker.when.times > 1 => {
                let (count, times) = (grouped(maker.count), grouped(maker.when.times));
                (
                    maker.span,
                    format!("this makes {count}, {times} times over"),
                )
            }
            Some(maker) => (maker.span, format!("this makes {}", grouped(maker.count))),
            None => Default::default(),
        };
        let (count, limit) = (grouped(count), grouped(limit));
        let message = format!("too many bodies {what}: {count}, and the limit is {limit}");
        Err(Mistake::new(span, message).hint(hint))
    }

    /// Lowers the parts of a fixed pool to what the run can use, so that none is dead memory.
    pub fn trim(&self, scenario: &Compiler, pool: &mut Limits) {
        let most = |statics: bool| {
            let counts = self.groups.iter().zip(&self.peaks).map(|(group, &peak)| {
                let wanted = |kind| (kind == BodyKind::Static) == statics;
                let times = |m: &Maker| m.when.times * u32::from(m.kind.is_some_and(wanted));
                group.added(times).min(peak)
            });
            total(counts).min(pool.bodies.into()) as u32
        };
        (pool.moving, pool.statics) = (most(false), most(true));
        let specs = (scenario.entries.iter()).map(|entry| format!("{:?}", entry.spec));
        pool.shapes = (specs.collect::<HashSet<_>>().len() as u32).min(pool.bodies);
    }
}

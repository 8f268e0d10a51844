//! Makes casts and overlap queries, and keeps what the checks and a replay want of them.

use alloc::vec::Vec;

use physlab_engine::{Handle, Pose, QueryFilter, Vec2};

use super::room::{heap_bytes, with_room};
use super::roster::{Label, Roster};
use crate::adapter::{CastHit, Engine, EngineError, Feature};
use crate::program::{Measure, Probe, Program, Query};

/// One cast.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct CastRecord {
    /// The number of its name. Names are numbered from 0 in order of first mention.
    pub query: u32,
    /// Where it started, in the world.
    pub from: Vec2,
    /// Where it would end if it hit nothing.
    pub to: Vec2,
    /// 0 for a ray.
    pub radius: f32,
    /// The share of the way at which it hit, if it did.
    pub fraction: Option<f32>,
    /// Out of what it hit. It is zero after a miss, and on an engine that gives none.
    pub normal: Vec2,
}

pub(crate) struct Queries {
    /// By name.
    tallies: Vec<Tally>,
    /// Those made when `casts_step` steps were done; `None` unless the run is observed.
    casts: Option<Vec<CastRecord>>,
    casts_step: u32,
    /// Whether the program wants more of a cast than how far it got.
    in_detail: bool,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Tally {
    pub hits: u32,
    /// For each of [`Measure::OF_CASTS`]: the least and the greatest value among the casts that were
    /// made when `step` steps were done.
    pub extremes: [Option<[Reading; 2]>; Measure::OF_CASTS.len()],
    step: u32,
}

/// One measure of one cast.
#[derive(Clone, Copy)]
pub(crate) struct Reading {
    pub value: f32,
    pub from: Option<Label>,
}

impl Queries {
    pub fn new(program: &Program) -> Result<Self, EngineError> {
        let mut tallies = with_room(program.query_names as usize)?;
        tallies.resize(program.query_names as usize, Tally::default());
        Ok(Self {
            tallies,
            casts: None,
            casts_step: 0,
            in_detail: program.features.contains(Feature::CastDetails),
        })
    }

    pub fn tally(&self, name: u32) -> &Tally {
        &self.tallies[name as usize]
    }

    /// From here on, keeps up to 65,536 casts of each step.
    pub fn record_casts(&mut self, program: &Program) -> Result<(), EngineError> {
        self.casts = Some(with_room(program.peak_casts.min(1 << 16) as usize)?);
        Ok(())
    }

    /// Those that were made just before step `step`, from 1.
    pub fn casts_before(&self, step: u32) -> &[CastRecord] {
        let casts = self.casts.as_deref();
        (casts.filter(|_| self.casts_step + 1 == step)).unwrap_or_default()
    }

    /// Returns false if the query has no living body to be made from.
    pub fn run(
        &mut self,
        engine: &mut impl Engine,
        roster: &Roster,
        query: &Query,
        step: u32,
    ) -> bool {
        let Some(on) = query.on else {
            engine.expect_queries(1);
            self.make(engine, query, None, step);
            return true;
        };
        let count = roster.slots(on).count();
        engine.expect_queries(count);
        for slot in roster.slots(on) {
            let body = (roster.handle(slot), roster.member(slot).label);
            self.make(engine, query, Some(body), step);
        }
        count > 0
    }

    /// Makes one query, from a body if there is one.
    fn make(
        &mut self,
        engine: &impl Engine,
        query: &Query,
        body: Option<(Handle, Label)>,
        step: u32,
    ) {
        let mut filter = QueryFilter::new(query.mask);
        filter.exclude = body.map(|(handle, _)| handle);
        let motion = filter.exclude.and_then(|handle| engine.body(handle));
        let origin = motion.map_or(Vec2::ZERO, |motion| motion.pose.position);
        let hits = match &query.probe {
            &Probe::Cast {
                from,
                to,
                radius,
                all,
            } => {
                let (start, end) = (origin + from, origin + to);
                // Far from the origin a short cast may round to no length.
                let is_drawn = self.casts.is_some() && engine.supports(Feature::CastDetails);
                let hit = match self.in_detail || is_drawn {
                    _ if start == end => None,
                    true => engine.cast_in_detail(start, end, radius, filter, all),
                    false => engine
                        .cast(start, end, radius, filter)
                        .map(|fraction| CastHit {
                            fraction,
                            normal: Vec2::ZERO,
                            bodies: 1,
                        }),
                };
                let cast = CastRecord {
                    query: query.name,
                    from: start,
                    to: end,
                    radius,
                    fraction: hit.map(|hit| hit.fraction),
                    normal: hit.map_or(Vec2::ZERO, |hit| hit.normal),
                };
                let values = [
                    Some((to - from).length() * cast.fraction.unwrap_or(1.0)),
                    hit.map(|hit| hit.normal.x),
                    hit.map(|hit| hit.normal.y),
                ];
                self.keep(cast, values, body.map(|(_, label)| label), step);
                hit.map_or(0, |hit| hit.bodies)
            }
            Probe::Overlap { shape, pose } => {
                let position = origin + pose.position;
                engine.overlap(shape, Pose { position, ..*pose }, filter) as u32
            }
        };
        let tally = &mut self.tallies[query.name as usize];
        tally.hits = tally.hits.saturating_add(hits);
    }

    fn keep(&mut self, cast: CastRecord, values: [Option<f32>; 3], from: Option<Label>, step: u32) {
        let tally = &mut self.tallies[cast.query as usize];
        if core::mem::replace(&mut tally.step, step) != step {
            tally.extremes = Default::default();
        }
        for (extremes, value) in tally.extremes.iter_mut().zip(values) {
            let Some(value) = value else { continue };
            let reading = Reading { value, from };
            let [least, greatest] = extremes.get_or_insert([reading; 2]);
            if value < least.value || value.is_nan() {
                *least = reading;
            } else if value > greatest.value {
                *greatest = reading;
            }
        }
        if let Some(casts) = &mut self.casts {
            if core::mem::replace(&mut self.casts_step, step) != step {
                casts.clear();
            }
            if casts.len() < casts.capacity() {
                casts.push(cast);
            }
        }
    }

    pub fn memory(&self) -> usize {
        size_of::<Self>() + heap_bytes(&self.tallies) + self.casts.as_ref().map_or(0, heap_bytes)
    }
}

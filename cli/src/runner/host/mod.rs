//! Plays cases in this process, on physlab's own engine or through an adapter.

mod allocator;
mod caches;
mod clock;
mod observe;
pub mod replay;
mod sample;

use physlab_engine::{Phase, Platform, Simd, World};
use physlab_reports::{BodyRow, Hash, RunInfo};
use physlab_scenarios::{Engine, EngineError, Player};

use self::allocator::Meter;
use self::clock::PhaseClock;
use self::sample::HostSample;
use super::valgrind::Marks;
use super::worker::whereabouts;
use super::{Adapter, Detail, Notes, Runner, Sample, Setup, rows};
use crate::base::error::CaseError;
use crate::base::interrupt;
use crate::plan::{Axes, Cache, Case, Record};

/// Whether anybody will read a world's events.
#[derive(Clone, Copy, PartialEq)]
enum Purpose {
    Observing,
    Timing,
}

type Create<E> = dyn Fn(&Case, Purpose) -> Result<E, CaseError>;

struct HostRunner<E> {
    create: Box<Create<E>>,
    /// Whether the engine allocates through Rust, where the lab can count it.
    is_metered: bool,
    /// Whether the engine is physlab's, the only one with layouts, widths and payloads to choose.
    is_own: bool,
    /// The width that `auto` stands for.
    simd: &'static str,
    warning: Option<String>,
}

pub fn own_runner() -> Box<dyn Runner> {
    Box::new(HostRunner {
        create: Box::new(|Case { axes, scenario, .. }, _| {
            let mut platform = Platform::new(axes.layout.expect("every point has a layout"));
            platform.simd = axes.simd.unwrap_or(platform.simd);
            platform.threads = axes.threads;
            platform.payload = axes.payload;
            World::with_platform(*scenario.program.settings(), platform).map_err(rows::setup_error)
        }),
        is_metered: true,
        is_own: true,
        simd: Simd::best().name(),
        warning: None,
    })
}

pub fn adapter_runner<E: Adapter>() -> Box<dyn Runner> {
    foreign_runner(E::create, E::simd(), E::warning(), true)
}

/// A runner for any engine but physlab's.
pub fn foreign_runner<E: Engine + 'static>(
    create: impl Fn(&Setup) -> Result<E, EngineError> + 'static,
    simd: &'static str,
    warning: Option<String>,
    is_metered: bool,
) -> Box<dyn Runner> {
    Box::new(HostRunner {
        create: Box::new(move |case, purpose| {
            let setup = Setup {
                settings: case.program().settings(),
                program: case.program(),
                threads: case.axes.threads,
                observed: purpose == Purpose::Observing,
            };
            create(&setup).map_err(|error| match error {
                EngineError::Unsupported(reason) => CaseError::Skipped(reason.to_owned()),
                other => rows::no_world(other, other == EngineError::OutOfMemory),
            })
        }),
        is_metered,
        is_own: false,
        simd,
        warning,
    })
}

impl<E: Engine> HostRunner<E> {
    fn build<'a>(&self, case: &'a Case, purpose: Purpose) -> Result<Player<'a, E>, CaseError> {
        interrupt::check()?;
        whereabouts::note_step(0);
        Player::new(case.program(), (self.create)(case, purpose)?)
            .map_err(|error| rows::case_error(&case.scenario, error))
    }

    /// Plays the case as a sample would, but with the phase clocks and the allocation meter on.
    ///
    /// Observing would push the world out of the caches between steps, so this is a pass of its own.
    /// It is also the warm-up.
    fn profile(
        &self,
        case: &Case,
        record: &mut Record,
        notes: &mut Notes,
    ) -> Result<(), CaseError> {
        let mut building = Meter::default();
        let mut player = building.around(|| self.build(case, Purpose::Timing))?;
        let mut stepping = Meter::default();
        let mut clock = PhaseClock::new();
        let mut rows = record.steps.iter_mut().peekable();
        let mut growth_steps = Vec::new();
        let held = |player: &Player<E>, stepping: &Meter| match player.engine().memory() {
            0 => (building.net_bytes + stepping.net_bytes - player.memory() as i64).max(0) as u64,
            told => told as u64,
        };
        let mut peak = held(&player, &stepping);
        for step in 1..=case.steps() {
            interrupt::check()?;
            if case.axes.cache == Cache::Cold {
                caches::flush();
            }
            whereabouts::note_step(step);
            clock.begin();
            (stepping.around(|| player.step(Some(&mut clock))))
                .map_err(|error| rows::case_error(&case.scenario, error))?;
            let (whole, phases) = clock.take();
            if let Some(row) = rows.next_if(|row| row.step == u64::from(step)) {
                (row.time, row.phases) = (Some(whole), phases.to_vec());
            }
            let bytes = held(&player, &stepping);
            if bytes > peak {
                peak = bytes;
                growth_steps.push(step);
            }
        }
        if clock.used {
            record.phases = Phase::ALL.map(|phase| phase.name().to_owned()).to_vec();
        } else {
            record.steps.iter_mut().for_each(|row| row.phases.clear());
        }
        record.summary.bytes = (self.is_metered || player.engine().memory() > 0).then_some(peak);
        record.summary.step_allocations = self.is_metered.then_some(stepping.allocations);
        if let Some(growth) = growth(&growth_steps).filter(|_| self.is_own) {
            notes.remark(growth);
        }
        Ok(())
    }
}

impl<E: Engine + 'static> Runner for HostRunner<E> {
    fn collapse(&self, axes: &mut Axes) {
        if !self.is_own {
            (axes.layout, axes.simd, axes.payload) = (None, None, 0);
        }
    }

    fn observe(
        &mut self,
        case: &Case,
        detail: Detail,
        record: &mut Record,
        notes: &mut Notes,
    ) -> Result<(), CaseError> {
        if case.axes.simd.is_none() {
            record.summary.simd = self.simd.to_owned();
        }
        CaseError::catch(|| {
            observe::play(
                self.build(case, Purpose::Observing)?,
                case,
                detail,
                record,
                notes,
            )?;
            if detail.only_checks {
                return Ok(());
            }
            self.profile(case, record, notes)
        })
    }

    fn sample(&mut self, case: &Case, steps: u32) -> Result<Vec<f64>, CaseError> {
        self.begin(case, steps, 1)?.advance(steps)
    }

    fn begin<'a>(
        &mut self,
        case: &'a Case,
        steps: u32,
        stretch: u32,
    ) -> Result<Box<dyn Sample + 'a>, CaseError> {
        let player = Some(CaseError::catch(|| self.build(case, Purpose::Timing))?);
        Ok(Box::new(HostSample {
            case,
            player,
            steps,
            stretch,
        }))
    }

    fn bodies_at(&mut self, case: &Case, step: u32) -> Result<Vec<BodyRow>, CaseError> {
        CaseError::catch(|| {
            let mut player = self.build(case, Purpose::Timing)?;
            while player.steps_done() < step {
                interrupt::check()?;
                (player.step(None)).map_err(|error| rows::case_error(&case.scenario, error))?;
            }
            let bodies = player.bodies();
            Ok(bodies
                .map(|body| rows::body(&case.scenario, body.label, &body.motion))
                .collect())
        })
    }

    fn play_marked(&mut self, case: &Case, mut marks: Marks) -> Result<Hash, CaseError> {
        CaseError::catch(|| {
            let mut player = self.build(case, Purpose::Timing)?;
            for step in 1..=case.steps() {
                whereabouts::note_step(step);
                if case.axes.cache == Cache::Cold {
                    caches::flush();
                }
                (marks.around_step(|profiler| player.step(Some(profiler))))
                    .map_err(|error| rows::case_error(&case.scenario, error))?;
            }
            Ok(Hash(player.hash()))
        })
    }

    fn plays_here(&self) -> bool {
        true
    }

    fn describe(&self, info: &mut RunInfo) {
        let warning = self
            .warning
            .as_ref()
            .filter(|warning| !info.notes.contains(warning));
        info.notes.extend(warning.cloned());
    }
}

/// The note for a world whose memory grew in these steps, if there are any.
fn growth(steps: &[u32]) -> Option<String> {
    let when = match steps {
        [] => return None,
        [only] => format!("step {only}"),
        [.., last] => format!("{} steps up to step {last}", steps.len()),
    };
    Some(format!(
        "a pool grew in {when}, as `capacity: Grow` allows (`Fixed` reserves the room in advance)"
    ))
}

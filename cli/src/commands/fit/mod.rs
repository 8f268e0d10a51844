//! `physlab fit`: the largest value of a parameter whose worst step fits a budget.

mod answer;
mod budget;
mod search;

use std::path::PathBuf;
use std::sync::Arc;

use clap::Args;
use physlab_engine::Capacity;
use physlab_reports::stats;
use physlab_scenarios::ScenarioFile;

use self::answer::Answer;
use self::budget::Budget;
use self::search::{Limit, Precision, Trial};
use crate::base::error::{CaseError, Error, Exit, suggestion};
use crate::base::interrupt;
use crate::base::terminal::{self, Terminal};
use crate::plan::values::{Assignment, between};
use crate::plan::{self, Case, OWN_ENGINE, Target, sources};
use crate::runner::{Detail, Engines, Notes, Runners, SweepArgs, footprint};
use crate::sweep::MAX_SAMPLES;

/// Past this, a scenario's `f32` numbers no longer tell whole numbers apart.
const CEILING: u32 = 1 << 24;
const HOST_SAMPLES: u32 = 3;
/// The host's noise hides any finer difference.
const HOST_TOLERANCE: f64 = 0.01;
/// How many values below an answer are checked. A chip's answer is small, and each trial quick.
const VALUES_BELOW_ON_A_CHIP: u32 = 64;
const VALUES_BELOW: u32 = 16;

/// Find the largest value of a parameter whose worst step fits a budget
#[derive(Debug, Args)]
#[command(after_help = "\
Examples:
  physlab fit pile --vary count --within 2ms
  physlab fit pile --vary count --within 250000instructions --target qemu:netduinoplus2
  physlab fit pile --vary count --within 8ms --target qemu:RP2040@133
  physlab fit pile --vary count --within 2ms --target probe:STM32F405RG@168")]
pub struct FitArgs {
    /// A file or a built-in name
    scenario: PathBuf,
    /// The parameter to search on, over whole numbers
    #[arg(long, value_name = "NAME")]
    vary: String,
    /// The most that the worst step may cost, as in 2ms, 500us, 336000cycles or 40000instructions
    #[arg(long, value_name = "COST", value_parser = Budget::parse)]
    within: Budget,
    /// The largest value to try
    #[arg(long, value_name = "N", default_value_t = CEILING, value_parser = between::<u32>(1, CEILING.into()))]
    up_to: u32,
    /// How many values below the answer must fit too [default: 64 on a device, else 16]
    #[arg(long, value_name = "N", value_parser = between::<u32>(0, CEILING.into()))]
    check_below: Option<u32>,
    /// Runs of each value, over which each step's median is taken [default: 3 on the host, 1 on a device]
    #[arg(long, value_name = "N", value_parser = between::<u32>(1, MAX_SAMPLES))]
    samples: Option<u32>,
    #[command(flatten)]
    sweep: SweepArgs,
}

struct Fit<'a> {
    args: &'a FitArgs,
    engines: &'a Engines,
    files: Vec<Arc<ScenarioFile>>,
    runners: Runners,
    terminal: Terminal,
}

pub fn run(args: &FitArgs, engines: &Engines, terminal: Terminal) -> Result<Exit, Error> {
    let files = sources::load(std::slice::from_ref(&args.scenario))?;
    let start = starting_value(&files, args)?;
    let mut fit = Fit {
        args,
        engines,
        files,
        runners: Runners::reporting_to(terminal, engines, &args.sweep)?,
        terminal,
    };
    let points = fit.cases(start)?;
    let budgets = points.iter().map(|case| {
        let target = &case.axes.target;
        args.within
            .on(target, fit.runners.get(&case.axes).clock_mhz())
            .map_err(|why| Error::Usage(format!("--target {target}: {why}")))
    });
    let budgets = budgets.collect::<Result<Vec<_>, _>>()?;

    interrupt::watch();
    let (mut answers, mut worst, mut skipped) = (Vec::new(), Exit::Held, 0);
    for (point, (case, budget)) in points.iter().zip(budgets).enumerate() {
        let name = answer::name(case, &args.vary);
        let precision = precision(&case.axes.target, args);
        let attempt = |value| fit.attempt(point, &name, value, budget);
        match search::search(start, args.up_to, precision, attempt) {
            Ok(bracket) => {
                worst = worst.max(if bracket.fits.is_some() {
                    Exit::Held
                } else {
                    Exit::Failed
                });
                answers.push(Answer {
                    name,
                    budget,
                    bracket,
                });
            }
            Err(CaseError::Skipped(why)) => {
                skipped += 1;
                terminal::warn(format!("{name}: skipped: {why}"));
            }
            Err(error) => {
                worst = worst.max(error.exit());
                terminal::error(format!("{name}: {error}"));
                if error == CaseError::Interrupted {
                    break;
                }
            }
        }
    }
    terminal.loud().result(
        || answer::table(&answers, &args.vary),
        || answer::json(&answers, &args.vary),
    )?;
    say_what_may_differ(&answers, args, terminal);
    Ok(if skipped == points.len() {
        Exit::Machine
    } else {
        worst
    })
}

fn precision(target: &Target, args: &FitArgs) -> Precision {
    let (tolerance, values_below) = match target {
        Target::Host => (HOST_TOLERANCE, VALUES_BELOW),
        Target::Qemu(_) | Target::Probe(_) => (0.0, VALUES_BELOW_ON_A_CHIP),
        Target::Valgrind => (0.0, VALUES_BELOW),
    };
    Precision {
        tolerance,
        values_below: args.check_below.unwrap_or(values_below),
    }
}

/// Says why a product on the real chip may get another answer.
#[cfg_attr(not(feature = "device"), expect(unused_variables))]
fn say_what_may_differ(answers: &[Answer], args: &FitArgs, terminal: Terminal) {
    let any = |has: fn(Budget) -> bool| answers.iter().any(|answer| has(answer.budget));
    if any(|budget| budget.is_optimistic) {
        terminal.say(
            "note: an emulated answer is an upper bound: it allows one cycle for each instruction, \
             and loads, branches, wait states and misses of a flash cache take more",
        );
    }
    #[cfg(feature = "device")]
    if args.sweep.device.firmware.is_none()
        && any(|budget| budget.unit == physlab_reports::Unit::Cycles)
    {
        terminal.say(
            "note: the stock image leaves the clock, flash wait states and caches as they are at \
             reset, so at full speed a step may take more cycles or fewer",
        );
    }
}

/// The file's own value, which it is known to accept.
fn starting_value(files: &[Arc<ScenarioFile>], args: &FitArgs) -> Result<u32, Error> {
    let name = &args.vary;
    let [file] = files else {
        return Err(Error::Usage(format!(
            "`fit` takes one scenario, and the folder has {}",
            files.len()
        )));
    };
    if args
        .sweep
        .axes
        .set
        .iter()
        .any(|assignment| assignment.name == *name)
    {
        return Err(Error::Usage(format!(
            "`{name}` is given to both --vary and --set"
        )));
    }
    let Some((_, value)) = file.params().iter().find(|(own, _)| own == name) else {
        let known: Vec<_> = file.params().iter().map(|(own, _)| own.as_str()).collect();
        let list = if known.is_empty() {
            "none".to_owned()
        } else {
            known.join(", ")
        };
        let hint = suggestion(name, known);
        return Err(Error::Usage(format!(
            "{} has no parameter `{name}` (it has {list}){hint}",
            file.name()
        )));
    };
    Ok((value.round() as u32).clamp(1, args.up_to))
}

impl Fit<'_> {
    /// A case for each point of the other axes, always in the same order.
    fn cases(&self, value: u32) -> Result<Vec<Case>, Error> {
        let mut sweep = self.args.sweep.axes.clone();
        sweep.set.push(Assignment {
            name: self.args.vary.clone(),
            values: vec![value.into()],
        });
        plan::cases(&self.files, &sweep, &self.runners)
    }

    fn attempt(
        &mut self,
        point: usize,
        name: &str,
        value: u32,
        budget: Budget,
    ) -> Result<Trial, CaseError> {
        let trial = match self.cases(value) {
            Ok(cases) => match self.judge(&cases[point], budget) {
                Err(CaseError::TooBig(why) | CaseError::OutOfMemory(why)) => Err(Limit::Ram(why)),
                Err(CaseError::NoFlash(why)) => Err(Limit::Flash(why)),
                judged => judged?,
            },
            Err(Error::Scenario(mistakes)) => Err(Limit::Scenario(
                mistakes
                    .first()
                    .map_or("", |mistake| mistake.message())
                    .to_owned(),
            )),
            Err(Error::Usage(why) | Error::Machine(why)) => Err(Limit::Scenario(why)),
            Err(Error::Interrupted) => return Err(CaseError::Interrupted),
        };
        self.terminal.say(format!(
            "{name}: {}={value} {}",
            self.args.vary,
            answer::verdict(&trial, budget)
        ));
        Ok(trial)
    }

    fn judge(&mut self, case: &Case, budget: Budget) -> Result<Trial, CaseError> {
        let default = if case.axes.target == Target::Host {
            HOST_SAMPLES
        } else {
            1
        };
        let runner = self.runners.get(&case.axes);
        let samples =
            (0..self.args.samples.unwrap_or(default)).map(|_| runner.sample(case, case.steps()));
        let worst = worst_step(&samples.collect::<Result<Vec<_>, _>>()?);
        Ok(if worst > budget.amount {
            Err(Limit::Time(worst))
        } else if overflows_capacity(case)? {
            Err(Limit::Capacity)
        } else if let Some(check) = self.failed_check(case)? {
            Err(Limit::Checks(check))
        } else {
            Ok(worst)
        })
    }

    /// The first of the scenario's checks that fails. For our engine the host tells, since it has every target's bits.
    fn failed_check(&mut self, case: &Case) -> Result<Option<String>, CaseError> {
        if case.program().check_count() == 0 {
            return Ok(None);
        }
        let mut played = case.clone();
        let mut for_device;
        let runner = if case.axes.target == Target::Host || case.axes.engine != OWN_ENGINE {
            // A library is opened by its path, which the case does not have.
            self.runners.get(&case.axes)
        } else {
            played.axes.target = Target::Host;
            let opened = self.engines.host_runner(&case.axes.engine);
            (_, for_device) = opened.map_err(|error| CaseError::Broken(error.to_string()))?;
            &mut *for_device
        };
        let (mut record, mut notes) = (played.record(), Notes::default());
        runner.observe(&played, Detail::default(), &mut record, &mut notes)?;
        let failed = record.checks.iter().find(|check| !check.passed);
        Ok(failed.map(|check| format!("{} {}", check.of, check.measure).trim().to_owned()))
    }
}

/// The dearest step by its median over the samples, so that neither one interruption nor one lucky run decides.
fn worst_step(samples: &[Vec<f64>]) -> f64 {
    let median = |step| {
        let costs = samples.iter().filter_map(|costs| costs.get(step).copied());
        stats::median(&costs.collect::<Vec<_>>())
    };
    (0..).map_while(median).fold(0.0, f64::max)
}

/// A world that leaves bodies or contacts out is cheap, but they have not fitted.
fn overflows_capacity(case: &Case) -> Result<bool, CaseError> {
    if case.program().settings().capacity == Capacity::Grow || case.axes.engine != OWN_ENGINE {
        return Ok(false);
    }
    let refusals = footprint::measure(case, usize::MAX)?.refusals;
    Ok(refusals.bodies > 0 || refusals.contacts > 0)
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_spike_in_one_sample_is_not_the_worst_step() {
        let samples = [
            vec![1.0, 90.0, 5.0],
            vec![1.0, 2.0, 6.0],
            vec![70.0, 2.0, 7.0],
        ];
        assert_eq!(super::worst_step(&samples), 6.0);
    }
}

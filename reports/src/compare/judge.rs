//! Applies the rules to one case.

use super::options::names;
use super::{
    CaseComparison, CompareError, Finding, Gate, Options, Verdict, accuracy, cost, events, parting,
};
use crate::run::{Case, Change, Run, Sampling, Summary};
use crate::stats;
use crate::table::{Status, Unit};
use crate::words::{self, Quantity};

pub(super) struct Judge<'a> {
    pub base: &'a Run,
    pub new: &'a Run,
    pub options: &'a Options,
    pub confidence: f64,
    pub warnings: Vec<String>,
}

/// A count in the summary: its gate, its name, its column, and whether the compiler decides it.
type Count = (Gate, &'static str, fn(&Summary) -> Option<u64>, bool);

const COUNTS: [Count; 5] = [
    (
        Gate::Memory,
        "bytes of world memory",
        |row| row.bytes,
        false,
    ),
    (Gate::Memory, "bytes of heap", |row| row.heap_bytes, false),
    (Gate::Memory, "bytes of stack", |row| row.stack_bytes, true),
    (Gate::Memory, "bytes of flash", |row| row.flash_bytes, true),
    (
        Gate::Allocations,
        "allocations in steps",
        |row| row.step_allocations,
        false,
    ),
];

fn blank(case: &Case, verdict: Verdict) -> CaseComparison {
    CaseComparison {
        id: case.id.clone(),
        verdict,
        cost: None,
        unit: case.summary.unit,
        status: None,
        base_status: None,
        findings: Vec::new(),
        accepted: false,
    }
}

/// A case with no baseline, which cannot have regressed. It fails only if it broke off.
pub(super) fn added(case: &Case) -> CaseComparison {
    let verdict = if case.summary.status.ran() {
        Verdict::New
    } else {
        Verdict::NotCompared
    };
    let mut result = blank(case, verdict);
    result.status = Some(case.summary.status);
    if case.summary.status != Status::Ok {
        let text = format!("it has no baseline, and {}", status_text(case));
        result.findings.push(Finding {
            gate: None,
            text,
            fails: result.broke_off(),
            detail: None,
        });
    }
    result
}

fn status_text(case: &Case) -> String {
    let Summary { status, note, .. } = &case.summary;
    let reason = if note.is_empty() {
        String::new()
    } else {
        format!(" ({note})")
    };
    format!("its status is now `{}`{reason}", status.name())
}

impl Judge<'_> {
    pub fn case(&mut self, old: &Case, new: Option<&Case>) -> Result<CaseComparison, CompareError> {
        let mut result = blank(old, Verdict::Missing);
        result.status = new.map(|new| new.summary.status);
        match new {
            Some(new) if !old.summary.status.ran() => result = self.without_baseline(old, new),
            Some(new) if new.summary.status.ran() => self.both(old, new, &mut result)?,
            Some(new) => self.find(&mut result, None, status_text(new), true),
            None => self.find(
                &mut result,
                None,
                "it is missing from the new run".to_owned(),
                true,
            ),
        }
        result.base_status = Some(old.summary.status);
        if !result.broke_off() && self.options.accept.iter().any(|name| names(name, old)) {
            result.accepted = result.fails();
            result
                .findings
                .iter_mut()
                .for_each(|finding| finding.fails = false);
        }
        Ok(result)
    }

    /// A case that the baseline did not play to its end. One that it could not express is simply
    /// new. One that broke it may have regressed unseen.
    fn without_baseline(&self, old: &Case, new: &Case) -> CaseComparison {
        let (mut result, why) = (added(new), &old.summary.note);
        if old.summary.status == Status::Error {
            result.verdict = Verdict::NotCompared;
            let text = format!("it cannot be compared: the baseline broke off ({why})");
            self.find(&mut result, None, text, true);
        } else if new.summary.status.ran() {
            self.find(
                &mut result,
                None,
                format!("the baseline skipped it ({why})"),
                false,
            );
        }
        result
    }

    /// Whether the two runs took their samples in pairs.
    fn paired(&self) -> bool {
        self.base.info.pairing.is_some() && self.base.info.pairing == self.new.info.pairing
    }

    /// Records a change. A regression fails if its gate is on.
    fn find(
        &self,
        result: &mut CaseComparison,
        gate: Option<Gate>,
        text: String,
        regression: bool,
    ) {
        let fails = regression && gate.is_none_or(|gate| self.gates(gate));
        result.findings.push(Finding {
            gate,
            text,
            fails,
            detail: None,
        });
    }

    fn gates(&self, gate: Gate) -> bool {
        self.options.gates.contains(&gate)
    }

    fn warn(&mut self, text: String) {
        if !self.warnings.contains(&text) {
            self.warnings.push(text);
        }
    }

    fn both(
        &mut self,
        old: &Case,
        new: &Case,
        result: &mut CaseComparison,
    ) -> Result<(), CompareError> {
        result.verdict = Verdict::NotCompared;
        match self.other_work(old, new) {
            Some(cause) => self.find(
                result,
                None,
                format!("it cannot be compared: {cause}"),
                true,
            ),
            None => {
                let same_compiler = self.same_compiler(old);
                self.cost(old, new, same_compiler, result)?;
                self.counts(old, new, same_compiler, result);
                for (gate, text) in accuracy::worse_measures(old, new, self.options.threshold) {
                    self.find(result, Some(gate), text, true);
                }
            }
        }
        for (text, newly) in accuracy::failed_checks(old, new) {
            self.find(result, Some(Gate::Checks), text, newly);
        }
        if let Some(text) = parting::hash_change(old, new) {
            result.findings.push(Finding {
                gate: Some(Gate::Hash),
                text,
                fails: self.gates(Gate::Hash),
                detail: parting::detail(old, new, self.new, self.paired()),
            });
        }
        let same_length = old.summary.steps == new.summary.steps;
        if let Some(text) = events::change(old, new).filter(|_| same_length) {
            self.find(result, Some(Gate::Events), text, true);
        }
        Ok(())
    }

    /// Why the two cases, for all that they share an id, did not do the same work.
    fn other_work(&mut self, old: &Case, new: &Case) -> Option<String> {
        let parted = old.parts_from(new);
        let (old, new) = (&old.summary, &new.summary);
        let text_of = |run: &Run| run.info.scenario(&old.scenario).map(|copy| copy.hash);
        let edited = text_of(self.base) != text_of(self.new);
        if edited {
            self.warn(format!(
                "the text of the scenario `{}` differs between the runs: \
                 its cases are compared only where they still give the same hash",
                old.scenario
            ));
        }
        let layout_of = |run: &Run| run.info.layout(&old.layout).map(|copy| copy.hash);
        if layout_of(self.base) != layout_of(self.new) {
            self.warn(format!(
                "the text of the layout `{}` differs between the runs",
                old.layout
            ));
        }
        if old.unit != new.unit {
            Some(format!(
                "its unit was {} and is now {}",
                old.unit.name(),
                new.unit.name()
            ))
        } else if old.has_other_rust_target(new) {
            Some(format!(
                "it was built for {} and is now built for {}",
                old.rust_target, new.rust_target
            ))
        } else if old.steps != new.steps {
            Some(format!(
                "it had {} steps and now has {}",
                old.steps, new.steps
            ))
        } else {
            (edited && parted).then(|| "its scenario was edited".to_owned())
        }
    }

    /// Whether the same compilers made the code of both runs. Always true of a timed case.
    fn same_compiler(&mut self, case: &Case) -> bool {
        let [old, new] = [self.base, self.new].map(|run| {
            let firmware = run.info.firmware_compiler.as_ref();
            let firmware = firmware.filter(|_| !case.summary.is_counted());
            // Its flags are the engine's own affair, so a change of those is gated.
            let of_c = run.info.c_builds.iter().filter(|build| {
                build.engine == case.summary.engine && build.rust_target == case.summary.rust_target
            });
            let mut compilers = vec![firmware.unwrap_or(&run.info.compiler).as_str()];
            compilers.extend(of_c.map(|build| build.compiler.as_str()));
            compilers.join(" and ")
        });
        let same = case.summary.unit == Unit::Ns || old == new;
        if !same {
            self.warn(format!(
                "instruction counts, stack and flash are shown but not gated: \
                 the baseline's code was built by {old}, and the new run's by {new}"
            ));
        }
        same
    }

    fn same_machine(&mut self, old: &Case, new: &Case) -> Result<bool, CompareError> {
        let (base, new) = (self.base.machine_of(old), self.new.machine_of(new));
        if old.summary.unit != Unit::Ns || base.is_like(new) {
            return Ok(true);
        }
        if self.gates(Gate::Time) {
            return Err(CompareError::OtherMachine {
                base: base.to_string(),
                new: new.to_string(),
            });
        }
        self.warn(format!(
            "times are not compared across machines: the baseline ran on {base}, and the new run on {new}"
        ));
        Ok(false)
    }

    fn cost(
        &mut self,
        old: &Case,
        new: &Case,
        same_compiler: bool,
        result: &mut CaseComparison,
    ) -> Result<(), CompareError> {
        if !self.same_machine(old, new)? {
            return Ok(());
        }
        self.check_samples("baseline", old);
        self.check_samples("new run", new);
        let (unit, threshold) = (result.unit, self.options.threshold);
        let gate = Gate::of_cost(unit);
        let counts = same_compiler || unit != Unit::Instructions;
        let paired = self.paired();
        if old.is_stepwise() != new.is_stepwise() && unit != Unit::Instructions {
            self.warn(
                "only one run's costs are estimated step by step, so both are compared by the plain \
                 means of their samples, which noise sways more: make the older run again"
                    .to_owned(),
            );
        }
        let sampling = if paired {
            Sampling::UntilClear
        } else {
            Sampling::Apart
        };
        result.cost = Change::between(old, new, sampling, self.confidence);
        let Some(change) = result.cost else {
            self.find(
                result,
                Some(gate),
                "a run gives no cost for it".to_owned(),
                true,
            );
            return Ok(());
        };
        result.verdict = cost::verdict(&change, unit, threshold);
        let gated = counts && self.gates(gate);
        let size = format!(
            "{} ({})",
            words::change(change.ratio.value),
            change.interval_text()
        );
        if gated && result.verdict == Verdict::Slower {
            self.find(
                result,
                Some(gate),
                format!("a step is slower: {size}"),
                true,
            );
        } else if gated && result.verdict == Verdict::TooNoisy {
            // With no bound on the change, not even the worst regression could have failed.
            let unbounded = change.ratio.high.is_infinite();
            let text = format!("its cost is too noisy to tell: {size}");
            self.find(
                result,
                Some(gate),
                text,
                unbounded || self.options.inconclusive_fails,
            );
            let remedy = if paired {
                "a larger --budget"
            } else {
                "more --samples, or `physlab ab`,"
            };
            self.warn(format!(
                "some costs are too noisy to tell: {remedy} would narrow their intervals"
            ));
        }
        let timed = new.steps.iter().rfind(|row| row.time.is_some());
        if let Some(row) = timed.filter(|row| paired && gated && row.step < new.summary.steps) {
            let text = format!(
                "only its first {} steps of {} were timed",
                row.step, new.summary.steps
            );
            self.find(result, Some(gate), text, false);
        }
        // A frame's budget is spent by the worst step, which only an emulator counts exactly.
        let worst = old.summary.step_max.zip(new.summary.step_max);
        let grew =
            |(old, new): &(f64, f64)| unit == Unit::Instructions && *new > old * (1.0 + threshold);
        if let Some((old, new)) = worst.filter(grew) {
            let text = format!(
                "the worst step grew from {} to {}",
                Quantity::Cost(unit).show(old),
                Quantity::Cost(unit).show(new)
            );
            self.find(result, Some(gate), text, counts);
        }
        Ok(())
    }

    /// Warns of a summary that was edited apart from its samples.
    fn check_samples(&mut self, run: &str, case: &Case) {
        let means = case.sample_means();
        let disagrees = |stated: f64| match case.is_stepwise() {
            // Steps that are taken from several samples may add up to less than any one of them.
            true => means.iter().all(|mean| stated > 1.01 * mean + 1.0),
            false => stats::median(&means)
                .is_some_and(|found| (stated - found).abs() > 0.01 * found + 1.0),
        };
        if case.summary.step_median.is_some_and(disagrees) {
            let id = &case.id;
            self.warn(format!(
                "in the {run}, summary.csv and samples.csv disagree on the cost of `{id}`"
            ));
        }
    }

    fn counts(&self, old: &Case, new: &Case, same_compiler: bool, result: &mut CaseComparison) {
        for (gate, name, column, compiled) in COUNTS {
            let text = match (column(&old.summary), column(&new.summary)) {
                (Some(old), Some(new))
                    if new as f64 > old as f64 * (1.0 + self.options.threshold) =>
                {
                    format!("{name} grew from {old} to {new}")
                }
                (Some(_), None) => format!("{name} are no longer counted"),
                _ => continue,
            };
            self.find(result, Some(gate), text, same_compiler || !compiled);
        }
    }
}

//! The result of a run under `--json`. Keys are named as the columns of the tables.

use std::path::Path;

use physlab_reports::{CheckRow, Run};
use serde_json::{Value, json};

use crate::plan::{AXES, Record};

pub fn run(run: &Run, folder: &Path) -> Value {
    let disagreements = run.disagreements(physlab_reports::EngineKind::Own).into_iter().map(|(first, other)| {
        json!({ "cases": [first.id, other.id], "step": first.first_differing_step(other) })
    });
    json!({
        "out": folder.to_string_lossy(),
        "label": run.info.label,
        "complete": run.info.complete,
        "estimate": run.info.estimate,
        "notes": run.info.notes,
        "findings": physlab_reports::findings(run),
        "cases": run.cases.iter().map(case).collect::<Vec<_>>(),
        "disagreements": disagreements.collect::<Vec<_>>(),
    })
}

fn case(record: &Record) -> Value {
    let summary = &record.summary;
    let mut object = json!({
        "case": record.id,
        "scenario": summary.scenario,
        "params": params(summary.param_values()),
        "status": summary.status.name(),
        "bodies": summary.bodies,
        "steps": summary.steps,
        "samples": summary.samples,
        "unit": summary.unit.name(),
        "step_median": summary.step_median,
        "step_low": summary.step_low,
        "step_high": summary.step_high,
        "step_p99": summary.step_p99,
        "step_max": summary.step_max,
        "bytes": summary.bytes,
        "flash_bytes": summary.flash_bytes,
        "heap_bytes": summary.heap_bytes,
        "stack_bytes": summary.stack_bytes,
        "engine_flash_bytes": summary.engine_flash_bytes,
        "engine_ram_bytes": summary.engine_ram_bytes,
        "step_allocations": summary.step_allocations,
        "hash": summary.hash,
        "note": summary.note,
        "rust_target": summary.rust_target,
        "phases": phases(record),
        "counters": record.counters.iter().map(|row| json!({
            "phase": row.phase,
            "instructions": row.instructions,
            "l1_misses": row.l1_misses,
            "last_misses": row.last_misses,
            "unused_bytes": row.unused_bytes,
        })).collect::<Vec<_>>(),
        "functions": record.functions.iter().map(|row| json!({
            "function": row.function,
            "file": row.file,
            "instructions": row.instructions,
            "l1_misses": row.l1_misses,
            "last_misses": row.last_misses,
        })).collect::<Vec<_>>(),
        "checks": record.checks.iter().map(check).collect::<Vec<_>>(),
    });
    for axis in AXES {
        object[axis.name] = (axis.saved)(summary);
    }
    object
}

/// An object of each phase's mean cost in a step.
fn phases(record: &Record) -> Value {
    let means = record.phases.iter().enumerate().map(|(index, name)| {
        let costs = record.steps.iter().filter_map(|row| row.phases.get(index));
        (name, costs.clone().sum::<f64>() / costs.count() as f64)
    });
    means.collect()
}

pub fn check(row: &CheckRow) -> Value {
    json!({
        "of": row.of,
        "measure": row.measure,
        "when": row.when,
        "min": row.min,
        "max": row.max,
        "value": row.value,
        "step": row.step,
        "passed": row.passed,
        "member": row.member,
        "first_failed": row.first_failed,
        "first_member": row.first_member,
    })
}

/// An object of a scenario's parameters.
pub fn params(params: impl IntoIterator<Item = (impl Into<String>, f64)>) -> Value {
    params.into_iter().collect()
}

//! Where, when and how the run was made.

use crate::document::{Cell, Section};
use crate::findings::scaling::cache_name;
use crate::run::Estimator;
use crate::run::Run;
use crate::table::Unit;
use crate::words::{self, Quantity};

pub(in crate::document) fn subtitle(run: &Run) -> String {
    let info = &run.info;
    let date = (info.started > 0).then(|| words::date(info.started));
    let parts = [
        Some(words::counted(run.cases.len(), "case")),
        Some(info.machine.cpu.clone()),
        date,
    ];
    parts
        .into_iter()
        .flatten()
        .filter(|part| !part.is_empty())
        .collect::<Vec<_>>()
        .join(" · ")
}

pub(in crate::document) fn appendix(run: &Run) -> Vec<Section> {
    let (info, machine) = (&run.info, &run.info.machine);
    let quoted = info
        .command_line
        .iter()
        .map(|word| match word.contains(' ') {
            true => format!("\"{word}\""),
            false => word.clone(),
        });
    let mut build = vec![info.version.as_str(), &info.commit, &info.profile];
    build.retain(|part| !part.is_empty());
    let bandwidth = machine.bandwidth.map(|rate| {
        format!(
            "{} on one core, read plus written",
            Quantity::BytesPerSecond.show(rate)
        )
    });
    let facts = [
        ("command", quoted.collect::<Vec<_>>().join(" ")),
        ("physlab", build.join(", ")),
        ("compiler", info.compiler.clone()),
        (
            "firmware compiler",
            info.firmware_compiler.clone().unwrap_or_default(),
        ),
        (
            "machine",
            if machine.cpu.is_empty() {
                String::new()
            } else {
                machine.to_string()
            },
        ),
        (
            "caches",
            words::list(machine.caches.iter().map(cache_name), 4),
        ),
        ("memory bandwidth", bandwidth.unwrap_or_default()),
    ];
    let known = facts.into_iter().filter(|(_, value)| !value.is_empty());
    let c_builds = info.c_builds.iter().map(|build| {
        let machine = match build.rust_target.as_str() {
            "" => "the host",
            rust_target => rust_target,
        };
        let how = format!("{} with {}", build.compiler, build.flags.join(" "));
        (format!("{} for {machine}", build.engine), how)
    });
    let rows: Vec<_> = (known.map(|(name, value)| (name.to_owned(), value)))
        .chain(c_builds)
        .map(|(name, value)| vec![Cell::text(name), Cell::text(value)])
        .collect();

    let mut section = Section::new("How this was measured");
    section.table("", ["what", "value"], rows);
    if run
        .cases
        .iter()
        .any(|case| case.summary.unit != Unit::Instructions)
    {
        let figure = match run.info.estimate {
            Estimator::MedianOfMeans => "A step's figure is the median of the samples' means.",
            _ => {
                "Each step is taken at its lower quartile over the samples, and a case's figure is the mean of those, so a stall spoils only one timing of one step."
            }
        };
        section.notes.push(format!(
            "A sample builds a fresh world, untimed, and times all its steps. {figure} \
             Figures in brackets after a ratio are its interval, widened for the number of cases \
             compared so that all hold together 95 times in 100. A gap whose interval holds 1 is not clear, \
             and the two cases are called alike only if it also lies within 0.8–1.25. \
             The intervals cover the noise during this run; another run may differ by more."
        ));
    }
    section.notes.push(
        "Every figure here comes from the CSV files and run.json beside this report.".to_owned(),
    );
    vec![section]
}

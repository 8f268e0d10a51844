//! Each phase of each case: its time, its counts, and the cache lines that follow from its layout.

use super::shared::{MOST_BARS, case_cell};
use crate::document::{Cell, Section};
use crate::findings::counts::{self, Count, counted_twin};
use crate::findings::phases;
use crate::run::Case;
use crate::study::Study;
use crate::study::passes::Walk;
use crate::study::sweep::{self, Slice};
use crate::table::Unit;
use crate::words;

/// Enough steps to count, in a command that the report suggests.
const STEPS_TO_COUNT: u64 = 60;

const HEADER: [&str; 8] = [
    "phase and case",
    "time",
    "instructions",
    "lines fetched",
    "bytes used",
    "from memory",
    "lines a body †",
    "bytes needed †",
];

/// Where layouts are compared or cases counted, on a machine that has caches.
pub(super) fn section(study: &Study, slice: &Slice) -> Section {
    let mut section = Section::new("Phase by phase");
    let counted = slice.filter(|case| counted_twin(study, case).is_some());
    let focus = counted.as_ref().unwrap_or(slice).focus(MOST_BARS);
    let own = focus.cases().filter(|case| !sweep::is_peer(case));
    let has_layouts = sweep::group(own, |case| &case.summary.layout).len() > 1;
    let is_repeat = focus.cases().all(|case| counts::go_with_times(study, case));
    if sweep::is_on_device(slice.first()) || is_repeat || !(has_layouts || counted.is_some()) {
        return section;
    }

    let (cases, parts) = (sweep::ranked(focus.cases()), phases::notable(focus.cases()));
    // A column of next to nothing is left out.
    let mut steps = cases
        .iter()
        .filter_map(|case| counts::of_step(counted_twin(study, case)?));
    let needs_memory = steps.any(|step| Count::FromMemory.matters(step));
    let mut rows = Vec::new();
    for part in &parts {
        for case in &cases {
            let costs = phases::breakdown(case);
            let Some(&(_, cost)) = costs.iter().find(|(name, _)| name == part) else {
                continue;
            };
            let time = (slice.unit() == Unit::Ns).then(|| sweep::cost_quantity(case).show(cost));
            let figures = [time]
                .into_iter()
                .chain(measured(study, case, part, needs_memory));
            let figures = figures.chain(
                worked_out(study, case, part)
                    .filter(|_| has_layouts)
                    .unwrap_or_default(),
            );
            let mut row = vec![case_cell(format!("{part} · {}", focus.label(case)), case)];
            row.extend(figures.map(|figure| Cell::number(figure.unwrap_or_default())));
            rows.push(row);
        }
    }
    let has_model = rows
        .iter()
        .any(|row| !row[HEADER.len() - 1].text.is_empty());
    let mut caption =
        focus.caveat_in(slice) + "The means for a step, of each phase that takes 1% of it or more.";
    if has_model {
        caption += " † marks what is worked out from the layout; the rest is measured.";
    }
    section.table(caption, HEADER, rows);
    if section.is_empty() {
        return section;
    }

    if has_layouts {
        let walks = parts
            .iter()
            .filter_map(|part| Some(describe(part, &Walk::of(focus.lead(), part)?)));
        section.notes.extend(walks);
    }
    if counted.is_some() {
        section.notes.push(MEASURED.to_owned());
    }
    if has_model {
        let has_heap = cases
            .iter()
            .any(|case| matches!(&*case.summary.layout, "heap" | "heap-shuffled"));
        section
            .notes
            .push([WORKED_OUT, if has_heap { HEAPS } else { "" }].concat());
    }
    if counted.is_none() {
        section.notes.extend(counting_command(study, focus.lead()));
    }
    section
}

const MEASURED: &str = "Callgrind counted the instructions, and the lines of 64 bytes that were fetched into the first cache. \
    They include the contacts, joints, boxes and trees, which all layouts store alike. A byte is used if it was read or written before its line left that cache, \
    even as padding in a wide load. Where lines are too few to matter, no share is given.";
const WORKED_OUT: &str = "† counts only the bodies' own numbers, without forces, as if no cache held them from an earlier pass. \
    A visit takes the fewer lines where neighbouring bodies are visited in turn, and the more where they are scattered.";
const HEAPS: &str =
    " A heap is taken for aos, though its pointers and its allocator change the figures.";

/// The instructions, the lines, the share of them that was used, and the lines from memory.
fn measured(study: &Study, case: &Case, part: &str, needs_memory: bool) -> [Option<String>; 4] {
    let twin = counted_twin(study, case);
    let Some((twin, row)) = twin.and_then(|twin| Some((twin, counts::of_part(twin, part)?))) else {
        return Default::default();
    };
    let show = |count: Count| words::count(count.of(&row).round() as u64);
    [
        Some(show(Count::Instructions)),
        Some(show(Count::Lines)),
        counts::used_share(twin, &row),
        needs_memory.then(|| show(Count::FromMemory)),
    ]
}

/// The lines for each body, and the share of them that is needed.
fn worked_out(study: &Study, case: &Case, part: &str) -> Option<[Option<String>; 2]> {
    let fetch = Walk::of(case, part)?.fetch(&study.run.info, case)?;
    let lines = words::short(fetch.lines);
    let lines = match fetch.alone {
        None => format!("{lines} a step"),
        Some(alone) if alone as f64 == fetch.lines => format!("{lines} a visit"),
        Some(alone) => format!("{lines}–{alone} a visit"),
    };
    Some([lines, words::percent(fetch.needed)].map(Some))
}

fn describe(phase: &str, walk: &Walk) -> String {
    let groups = walk.groups();
    let groups = words::list(
        groups.iter().map(|group| format!("{group:?}")),
        groups.len(),
    );
    match walk {
        Walk::InOrder(passes) => {
            let often = match passes.iter().map(|(_, times)| usize::from(*times)).sum() {
                1 => "once".to_owned(),
                times => format!("{times} times"),
            };
            format!("{phase} walks the awake bodies in order, {often} in a step, for {groups}.")
        }
        Walk::Gathered(_) => format!(
            "{phase} jumps to the two bodies of each {}, chiefly for {groups}.",
            if phase == "solve" {
                "contact and joint"
            } else {
                "contact"
            }
        ),
        Walk::Seldom => format!(
            "{phase} works on data that all layouts store alike, and reaches only the bodies that it tests or moves."
        ),
    }
}

/// The run's own command, changed to count as well, into a new folder.
fn counting_command(study: &Study, lead: &Case) -> Option<String> {
    let [_, verb, arguments @ ..] = &study.run.info.command_line[..] else {
        return None;
    };
    let mut command = vec!["physlab", "run"];
    let mut arguments = arguments.iter().map(String::as_str);
    while let Some(argument) = arguments.next() {
        match argument.split('=').next() {
            Some("--target" | "--out" | "--threads") if !argument.contains('=') => {
                _ = arguments.next()
            }
            Some("--target" | "--out" | "--threads" | "--force" | "--resume") => {}
            _ => command.push(argument),
        }
    }
    let steps = format!("--steps={STEPS_TO_COUNT}");
    let mut added = vec!["--target", "host,valgrind"];
    if lead.summary.steps > STEPS_TO_COUNT && !command.iter().any(|it| it.starts_with("--steps")) {
        added.push(&steps);
    }
    // After a `--`, all is a scenario.
    let end = command
        .iter()
        .position(|it| *it == "--")
        .unwrap_or(command.len());
    command.splice(end..end, added);
    let command = command
        .into_iter()
        .map(quoted)
        .collect::<Vec<_>>()
        .join(" ");
    (verb == "run").then(|| format!("Instructions and fetched lines were not counted. With valgrind installed, this counts them: {command}"))
}

/// As one word of a POSIX shell.
fn quoted(word: &str) -> String {
    let is_plain = |letter: char| letter.is_alphanumeric() || "-_=.,:/@+".contains(letter);
    match !word.is_empty() && word.chars().all(is_plain) {
        true => word.to_owned(),
        false => format!("'{}'", word.replace('\'', r"'\''")),
    }
}

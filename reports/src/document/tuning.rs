//! The report of a search for a layout.

use super::{Cell, Document, Section, sections};
use crate::findings::{Finding, Tone};
use crate::plots::{Bar, Bars, Measure, palette};
use crate::run::Run;
use crate::stats::Estimate;
use crate::tuning::{Entry, Tuning, Verdict, Worth, with_interval};
use crate::words::{self, Quantity, counted};

/// Of the candidates that are not built in, so many are drawn, and so many are in the table.
const MOST_BARS: usize = 10;
const MOST_ROWS: usize = 20;

pub(crate) fn compose(tuning: &Tuning, run: &Run, file: &str) -> Document {
    let mut lines = sections::cache_lines(run);
    if tuning.is_exact {
        let note = "This search went by counts, which need not follow the lines: an instruction is one, whatever it fetches.";
        lines.notes.push(note.to_owned());
    }
    let mut appendix = vec![
        confirmation(tuning),
        scenarios(tuning),
        choices(tuning),
        lines,
        race(tuning),
        layout(file),
        method(tuning, run),
    ];
    appendix.retain(|section| !section.is_empty());
    let subtitle = [
        counted(tuning.ranking.len(), "candidate"),
        format!(
            "{} of {} s",
            words::figure(tuning.seconds),
            words::exact(tuning.budget)
        ),
        run.info.machine.cpu.clone(),
        words::date(run.info.started),
    ];
    Document {
        title: format!("physlab tune: {}", tuning.subject()),
        subtitle: subtitle.join(" · "),
        findings: findings(tuning),
        failure_rates: None,
        glossary: None,
        chapters: Vec::new(),
        appendix,
    }
}

fn findings(tuning: &Tuning) -> Vec<Finding> {
    let tone = match tuning.verdict {
        Verdict::Win | Verdict::NoClearWin => Tone::Good,
        Verdict::TooShort | Verdict::Interrupted => Tone::Caution,
    };
    let faults = tuning
        .faults
        .iter()
        .map(|it| Finding::new(Tone::Bad, "A layout gave other bits.", it));
    let notes = tuning
        .notes
        .iter()
        .map(|it| Finding::new(Tone::Caution, "", it));
    faults
        .chain([Finding::new(tone, tuning.headline(), tuning.detail())])
        .chain(notes)
        .collect()
}

/// The entries' costs over that of `base`, as a plot and a table.
fn ranked(section: &mut Section, tuning: &Tuning, entries: &[Entry], base: &str) {
    let colour = |it: &Entry| match it.is_built_in || it.name == tuning.written || it.name == base {
        true => palette::of_design(&it.name).colour,
        false => palette::NEUTRAL,
    };
    // Every built-in, and so many of the others.
    let top = |most: usize| {
        let mut others = 0;
        (1..).zip(entries).filter(move |(_, it)| {
            others += usize::from(!it.is_built_in);
            it.is_built_in || others <= most
        })
    };
    let bar = |(_, it): (u64, &Entry)| Bar {
        label: it.name.clone(),
        parts: vec![(it.ratio.value, colour(it))],
        part_names: Vec::new(),
        // A few noisy samples have an interval that would leave no room for the bars.
        interval: (it.ratio.reach() < 1.0).then_some((it.ratio.low, it.ratio.high)),
        figure: words::times(it.ratio.value),
    };
    let bars = Bars {
        title: format!("A step's cost, as a multiple of {base}'s"),
        measure: Measure::linear("cost", Quantity::Number),
        legend: Vec::new(),
        bars: top(MOST_BARS).map(bar).collect(),
    };
    section.figure("ranking", bars.svg(), String::new());
    let row = |(rank, it): (u64, &Entry)| {
        vec![
            Cell {
                swatch: Some(colour(it)),
                ..Cell::text(&it.name)
            },
            Cell::number(words::count(rank)),
            Cell::number(with_interval(it.ratio)),
            Cell::number(Quantity::Cost(tuning.unit).show(it.step)),
            Cell::number(words::count(it.samples as u64)),
            Cell::text(&it.arrays),
        ]
    };
    let header = [
        "layout",
        "rank",
        &format!("vs {base}"),
        "step",
        "samples",
        "arrays",
    ];
    let caption = "Each [ ] is an array: of structs, or with ×N of blocks of N bodies, or with ×All of a column for each number.";
    section.table(caption, header, top(MOST_ROWS).map(row));
}

fn confirmation(tuning: &Tuning) -> Section {
    let mut section = Section::new("Against the built-ins");
    if let Some(challenger) = tuning
        .challenger
        .as_ref()
        .filter(|_| tuning.verdict.is_confirmed())
    {
        ranked(&mut section, tuning, &tuning.confirmation, challenger);
        section.notes.push(match tuning.is_exact {
            true => format!("{challenger} won the race. These are counts, which repeat, so one sample of each is enough."),
            false => format!("{challenger} won the race, and was then played against the built-ins in fresh samples, so its luck in the race counts for nothing here."),
        });
    }
    section
}

fn scenarios(tuning: &Tuning) -> Section {
    let mut section = Section::new("In each scenario");
    if let Some(challenger) = tuning
        .challenger
        .as_ref()
        .filter(|_| tuning.scenarios.len() > 1)
    {
        let row = |(name, ratio): (&String, &Estimate)| {
            vec![Cell::text(name), Cell::number(with_interval(*ratio))]
        };
        let header = [
            "scenario",
            &format!("{} vs {challenger}", tuning.best_built_in),
        ];
        let caption =
            "Every other figure is a geometric mean of the scenarios, so each counts alike.";
        section.table(
            caption,
            header,
            tuning.scenarios.iter().zip(&tuning.by_scenario).map(row),
        );
    }
    section
}

fn choices(tuning: &Tuning) -> Section {
    let mut section = Section::new("What each choice is worth");
    let near = 1.0 + tuning.margin;
    let row = |it: &Worth| {
        let Estimate { low, high, .. } = it.ratio;
        let (verdict, tone) = if low > near {
            ("it pays", Tone::Good)
        } else if high < 1.0 / near {
            ("the other is cheaper", Tone::Caution)
        } else if low >= 1.0 / near && high <= near {
            ("it hardly matters", Tone::Plain)
        } else {
            ("not clear", Tone::Plain)
        };
        vec![
            Cell::text(&it.choice),
            Cell::text(&it.instead),
            Cell::number(with_interval(it.ratio)),
            Cell::text(verdict).toned(tone),
        ]
    };
    let caption = format!(
        "Each row changes one thing in {}, and gives the cost of a step then, as a multiple of its own.",
        tuning.written
    );
    section.table(
        caption,
        ["choice", "instead", "would cost", "so"],
        tuning.choices.iter().map(row),
    );
    if tuning.choices.is_empty() && tuning.verdict.is_confirmed() {
        section
            .notes
            .push("No time was left to measure that.".to_owned());
    }
    section
}

fn race(tuning: &Tuning) -> Section {
    let mut section = Section::new("The race");
    ranked(&mut section, tuning, &tuning.ranking, &tuning.anchor);
    let unlisted = tuning
        .ranking
        .iter()
        .filter(|it| !it.is_built_in)
        .skip(MOST_ROWS)
        .count();
    if unlisted > 0 {
        section.notes.push(format!(
            "The table leaves out {}, which `--json` lists.",
            counted(unlisted, "candidate")
        ));
    }
    if !tuning.is_exact {
        section.notes.push(format!(
            "{} played in every round, and each ratio is to its samples in the same rounds. Candidates that were cut early rank below \
             all that were not. Those at the top were chosen for their samples, so their figures flatter them.",
            tuning.anchor
        ));
    }
    if !tuning.idle.is_empty() {
        let idle = words::list(&tuning.idle, tuning.idle.len());
        section.notes.push(format!("No step reads {idle}, so the search kept one array of structs for whatever is unread, and that array is not listed."));
    }
    section
}

fn layout(file: &str) -> Section {
    let mut section = Section::new("The layout that was written");
    let code = file.lines().filter(|line| line.starts_with(' '));
    let row = |line: &str| {
        let (array, about) = line.split_once(" // ").unwrap_or((line, ""));
        vec![
            Cell::text(format!("`{}`", array.trim().trim_end_matches(','))),
            Cell::text(about),
        ]
    };
    section.table("", ["array", "which is"], code.map(row));
    section
}

fn method(tuning: &Tuning, run: &Run) -> Section {
    // The facts are a run's, but its notes are about files that a search does not have.
    let mut section = sections::appendix(run).remove(0);
    section.notes.clear();
    if !tuning.is_exact {
        let note = "A sample builds a fresh world, untimed, and times its steps in turns with the other layouts, without their stalls. \
            Figures in brackets are 95% intervals. They cover the noise during this search, on this machine.";
        section.notes.push(note.to_owned());
    }
    section
}

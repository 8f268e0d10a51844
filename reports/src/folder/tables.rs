//! Cases to their tables and replays, and back.

use std::collections::BTreeMap;
use std::path::Path;
use std::slice;

use super::files::{self, Flush};
use super::manifest::{self, Files, read_json};
use crate::error::{ReadError, WriteError};
use crate::run::{
    BodyRow, Case, CheckRow, ContactRow, CounterRow, EventRow, FunctionRow, JointRow, SampleRow,
    StepRow, Summary, safe_file_name,
};
use crate::table::{self, LATER_COLUMNS, Row};

pub(super) const ALWAYS_WRITTEN: [&str; 6] = [
    Summary::FILE,
    SampleRow::FILE,
    CheckRow::FILE,
    EventRow::FILE,
    StepRow::FILE,
    BodyRow::FILE,
];

/// The tables that exist only if some case has rows, and for which this one has.
pub(super) fn optional_of(case: &Case) -> impl Iterator<Item = &'static str> {
    let tables = [
        (!case.contacts.is_empty()).then_some(ContactRow::FILE),
        (!case.joints.is_empty()).then_some(JointRow::FILE),
        (!case.counters.is_empty()).then_some(CounterRow::FILE),
        (!case.functions.is_empty()).then_some(FunctionRow::FILE),
    ];
    tables.into_iter().flatten()
}

pub(super) fn replay_name(id: &str) -> String {
    format!("replays/{}.json", safe_file_name(id))
}

/// Whether `text` starts with the header of the table called `file`, in any order of its columns.
pub(super) fn has_own_header(file: &str, text: &str) -> bool {
    fn is<R: Row>(file: &str, header: &str) -> bool {
        let has = |name| header.split(',').any(|column| column == name);
        let mut names = R::COLUMNS.iter().map(|(name, _)| *name);
        file == R::FILE
            && has("case")
            && names.all(|name| has(name) || LATER_COLUMNS.contains(&name))
    }
    let tables = [
        is::<Summary>,
        is::<SampleRow>,
        is::<CheckRow>,
        is::<EventRow>,
        is::<StepRow>,
        is::<BodyRow>,
        is::<ContactRow>,
        is::<JointRow>,
        is::<CounterRow>,
        is::<FunctionRow>,
    ];
    let header = text.lines().next().unwrap_or_default();
    tables.iter().any(|is| is(file, header))
}

/// Writes every table, and records them in `record`.
pub(super) fn write(
    folder: &Path,
    cases: &[Case],
    record: &mut Files,
    flush: Flush,
) -> Result<(), WriteError> {
    for phase in cases.iter().flat_map(|case| &case.phases) {
        if !record.phases.contains(phase) {
            record.phases.push(phase.clone());
        }
    }
    let machine = |case: &Case| Some((case.id.clone(), case.machine.clone()?));
    record.machines = cases.iter().filter_map(machine).collect();

    let mut sink = Sink {
        folder,
        cases,
        record,
        flush,
    };
    sink.table(|case| slice::from_ref(&case.summary))?;
    sink.table(|case| &case.samples)?;
    sink.table(|case| &case.checks)?;
    sink.table(|case| &case.events)?;
    sink.table(|case| &case.steps)?;
    sink.table(|case| &case.bodies)?;
    sink.optional_table(|case| &case.contacts)?;
    sink.optional_table(|case| &case.joints)?;
    sink.optional_table(|case| &case.counters)?;
    sink.optional_table(|case| &case.functions)?;
    sink.replays()
}

struct Sink<'a> {
    folder: &'a Path,
    cases: &'a [Case],
    record: &'a mut Files,
    flush: Flush,
}

fn phases_of<R: Row>(record: &Files) -> &[String] {
    if R::FILE == StepRow::FILE {
        &record.phases
    } else {
        &[]
    }
}

impl Sink<'_> {
    fn table<R: Row>(&mut self, rows_of: fn(&Case) -> &[R]) -> Result<(), WriteError> {
        let extent = files::replace(&self.folder.join(R::FILE), self.flush, |out| {
            let cases = self.cases.iter().map(|case| table::CaseRows {
                id: &case.id,
                phases: &case.phases,
                rows: rows_of(case),
            });
            table::write(out, cases, phases_of::<R>(self.record))
        })?;
        self.record.tables.insert(R::FILE.to_owned(), extent);
        Ok(())
    }

    fn optional_table<R: Row>(&mut self, rows_of: fn(&Case) -> &[R]) -> Result<(), WriteError> {
        let listed = self.record.tables.contains_key(R::FILE);
        if listed || self.cases.iter().any(|case| !rows_of(case).is_empty()) {
            self.table(rows_of)?;
        }
        Ok(())
    }

    fn replays(&mut self) -> Result<(), WriteError> {
        for case in self.cases {
            let saved = self.record.replays.contains_key(&case.id);
            let Some(replay) = case.replay.as_ref().filter(|_| !saved) else {
                continue;
            };
            let name = replay_name(&case.id);
            files::replace(&files::make_place(self.folder, &name)?, self.flush, |out| {
                Ok(serde_json::to_writer(out, replay)?)
            })?;
            self.record.replays.insert(case.id.clone(), name);
        }
        Ok(())
    }
}

/// Reads the cases from the files that `record` lists.
pub(super) fn read(folder: &Path, record: &Files) -> Result<Vec<Case>, ReadError> {
    let mut source = Source {
        folder,
        record,
        cases: Vec::new(),
        places: BTreeMap::new(),
    };
    source.summaries()?;
    source.table(|case| &mut case.samples)?;
    source.table(|case| &mut case.checks)?;
    source.table(|case| &mut case.events)?;
    source.table(|case| &mut case.steps)?;
    source.table(|case| &mut case.bodies)?;
    source.table(|case| &mut case.contacts)?;
    source.table(|case| &mut case.joints)?;
    source.table(|case| &mut case.counters)?;
    source.table(|case| &mut case.functions)?;
    let mut cases = source.cases;
    for case in &mut cases {
        // A spreadsheet may have sorted the rows.
        case.samples.sort_by_key(|row| row.sample);
        case.steps.sort_by_key(|row| row.step);
        case.machine = record.machines.get(&case.id).cloned();
        // A baseline may be kept without its pictures.
        let replay = record
            .replays
            .get(&case.id)
            .and_then(|name| files::inside(folder, name));
        if let Some(path) = replay.filter(|path| path.exists()) {
            case.replay = Some(read_json(&path)?);
        }
    }
    Ok(cases)
}

struct Source<'a> {
    folder: &'a Path,
    record: &'a Files,
    cases: Vec<Case>,
    places: BTreeMap<String, usize>,
}

impl Source<'_> {
    fn summaries(&mut self) -> Result<(), ReadError> {
        let extent = self.record.tables.get(Summary::FILE).ok_or_else(|| {
            ReadError::malformed(&self.folder.join(manifest::FILE), "it lists no summary.csv")
        })?;
        table::read(&self.folder.join(Summary::FILE), extent, &[], |entry| {
            if self
                .places
                .insert(entry.case.clone(), self.cases.len())
                .is_some()
            {
                return Err(format!("`{}` has two rows", entry.case.escape_debug()));
            }
            self.cases.push(Case {
                id: entry.case,
                summary: entry.row,
                ..Case::default()
            });
            Ok(())
        })
    }

    fn table<R: Row>(&mut self, rows_of: fn(&mut Case) -> &mut Vec<R>) -> Result<(), ReadError> {
        let Some(extent) = self.record.tables.get(R::FILE) else {
            return Ok(());
        };
        let phases = phases_of::<R>(self.record);
        table::read::<R>(&self.folder.join(R::FILE), extent, phases, |mut entry| {
            let place = self
                .places
                .get(&entry.case)
                .or_else(|| self.places.get(entry.case.trim()));
            let unknown = || format!("summary.csv has no case `{}`", entry.case.escape_debug());
            let case = &mut self.cases[*place.ok_or_else(unknown)?];
            // A case has the phases whose cells it fills.
            let filled = phases
                .iter()
                .zip(&entry.phases)
                .filter(|(_, cost)| cost.is_some());
            let names = filled.map(|(name, _)| name);
            if case.phases.is_empty() {
                case.phases = names.cloned().collect();
            } else if names.clone().next().is_some() && !names.eq(&case.phases) {
                return Err(
                    "this row fills other phase columns than the case's earlier rows".to_owned(),
                );
            }
            entry
                .row
                .set_phases(entry.phases.into_iter().flatten().collect());
            rows_of(case).push(entry.row);
            Ok(())
        })
    }
}

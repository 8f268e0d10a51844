//! Reads a table, whatever a spreadsheet did to it, or says what cannot be known.

use std::path::Path;

use csv::StringRecord;

use super::cell::check_cost;
use super::{Cell, Decimal, Extent, Hash, LATER_COLUMNS, Row, number, phase_column, read_text};
use crate::error::ReadError;

/// How many lines of titles may stand above the header.
const TITLE_LINES: usize = 20;

/// A row as it was read.
pub(crate) struct Entry<R> {
    pub case: String,
    pub row: R,
    /// Its cell of each phase column.
    pub phases: Vec<Option<f64>>,
}

/// Hands each row to `accept`, whose error is reported at that row.
pub(crate) fn read<R: Row>(
    path: &Path,
    extent: &Extent,
    phases: &[String],
    mut accept: impl FnMut(Entry<R>) -> Result<(), String>,
) -> Result<(), ReadError> {
    let text = read_text(path)?;
    let sheet = Sheet::find(path, &text)?;
    let rows = sheet.check_end(extent)?;
    let columns = Columns::find::<R>(&sheet, extent, phases)?;
    let decimal = sheet.decimal_mark(&columns.with_phases(|field| R::COLUMNS[field].1))?;
    let costs = columns.with_phases(|field| R::COSTS.contains(&R::COLUMNS[field].0));
    // Spaces around text are the user's own in a file that nothing has touched, and padding otherwise.
    let untouched = sheet.text.lines().next() == Some(&extent.header);
    // The later columns are mostly empty, so a cell too many pushes only an empty one past the end.
    let ends_in_later = |name: &String| LATER_COLUMNS.contains(&name.as_str());
    let may_hide_a_shift = untouched && sheet.header.last().is_some_and(ends_in_later);

    for record in sheet.rows() {
        let wrong = |at: usize, cause: String| sheet.error(&record, at, cause);
        let cell = |at: usize| match record.get(at) {
            Some(text) => Ok(if untouched { text } else { text.trim() }),
            // Some programs leave out the empty cells at the end of a row, as most notes are.
            None if sheet.header[at] == "note" || LATER_COLUMNS.contains(&&*sheet.header[at]) => {
                Ok("")
            }
            None => Err(wrong(at, "the row ends before this column".to_owned())),
        };
        let mut beyond = record.iter().skip(sheet.header.len());
        if beyond.any(|text| may_hide_a_shift || !text.trim().is_empty()) {
            let cause =
                "the row has more cells than the header: is a decimal comma without quotes?";
            return Err(wrong(sheet.header.len(), cause.to_owned()));
        }

        let case =
            Cell::read(cell(columns.case)?, decimal).map_err(|cause| wrong(columns.case, cause))?;
        let mut entry = Entry {
            case,
            row: R::default(),
            phases: Vec::new(),
        };
        for &(field, at) in &columns.fields {
            entry
                .row
                .set(field, cell(at)?, decimal)
                .map_err(|cause| wrong(at, cause))?;
        }
        for &at in &columns.phases {
            entry
                .phases
                .push(Cell::read(cell(at)?, decimal).map_err(|cause| wrong(at, cause))?);
        }
        for &at in &costs {
            check_cost(cell(at)?, decimal).map_err(|cause| wrong(at, cause))?;
        }
        accept(entry).map_err(|cause| wrong(columns.case, cause))?;
    }
    // Last, since an added row such as a total has most likely been refused by now, with its line.
    if rows > extent.rows {
        let cause = format!("{}: take out the added ones", count_text(rows, extent));
        return Err(ReadError::malformed(path, cause));
    }
    Ok(())
}

fn count_text(rows: u64, extent: &Extent) -> String {
    format!(
        "it has {rows} rows, and run.json says that {} were written",
        extent.rows
    )
}

/// A file whose header and delimiter are known.
struct Sheet<'a> {
    path: &'a Path,
    text: &'a str,
    delimiter: u8,
    /// The column names, in physlab's spelling.
    header: Vec<String>,
    /// How many records there are up to and with the header.
    skip: usize,
}

fn records(text: &str, delimiter: u8) -> impl Iterator<Item = StringRecord> {
    let mut builder = csv::ReaderBuilder::new();
    builder
        .has_headers(false)
        .flexible(true)
        .delimiter(delimiter);
    // Valid UTF-8 in memory, with rows of any length, leaves the reader nothing to fail on.
    builder
        .from_reader(text.as_bytes())
        .into_records()
        .map_while(Result::ok)
}

fn column_name(cell: &str) -> String {
    cell.trim()
        .trim_matches('"')
        .to_lowercase()
        .replace([' ', '-'], "_")
}

impl<'a> Sheet<'a> {
    fn find(path: &'a Path, text: &'a str) -> Result<Self, ReadError> {
        if text.trim().is_empty() {
            return Err(ReadError::cut_off(path, "it is empty"));
        }
        let with_delimiter = |delimiter| {
            let (line, header) = records(text, delimiter)
                .take(TITLE_LINES + 1)
                .map(|record| record.iter().map(column_name).collect::<Vec<_>>())
                .enumerate()
                .find(|(_, names)| names.len() > 1 && names.iter().any(|name| name == "case"))?;
            Some(Self {
                path,
                text,
                delimiter,
                header,
                skip: line + 1,
            })
        };
        let sheets = b",;\t|".iter().copied().filter_map(with_delimiter);
        sheets
            .max_by_key(|sheet| sheet.header.len())
            .ok_or_else(|| ReadError::malformed(path, "it has no header with a `case` column"))
    }

    fn rows(&self) -> impl Iterator<Item = StringRecord> {
        records(self.text, self.delimiter)
            .skip(self.skip)
            .filter(|record| record.iter().any(|cell| !cell.trim().is_empty()))
    }

    /// The number of rows, unless the file has lost its end.
    fn check_end(&self, extent: &Extent) -> Result<u64, ReadError> {
        let (rows, last) = self
            .rows()
            .fold((0, None), |(rows, _), row| (rows + 1, Some(row)));
        if rows < extent.rows {
            return Err(ReadError::cut_off(self.path, count_text(rows, extent)));
        }
        let in_quotes = self.text.matches('"').count() % 2 == 1;
        let ended = self.text.ends_with(['\n', '\r']);
        let as_written = |row: StringRecord| {
            Hash::of_text(&row.iter().collect::<Vec<_>>().join(",")) == extent.last_line
        };
        if !in_quotes && (ended || last.is_none_or(as_written)) {
            return Ok(rows);
        }
        let cause = "its last row does not end; if that row is whole, add a line break after it";
        Err(ReadError::cut_off(self.path, cause))
    }

    /// The decimal mark that the cells of these columns agree on.
    fn decimal_mark(&self, columns: &[usize]) -> Result<Decimal, ReadError> {
        let mut first: Option<(Decimal, String, u64)> = None;
        for record in self.rows() {
            for &at in columns {
                let text = record.get(at).unwrap_or_default();
                match (number::evidence(text), &first) {
                    (Some(mark), None) => first = Some((mark, text.to_owned(), self.line(&record))),
                    (Some(mark), Some((earlier, example, line))) if mark != *earlier => {
                        let cause = format!(
                            "the decimal mark is ambiguous: `{text}` here, but `{example}` on line {line}"
                        );
                        return Err(self.error(&record, at, cause));
                    }
                    _ => {}
                }
            }
        }
        let presume_point = self.delimiter == b',';
        Ok(first.map_or(Decimal::Unknown { presume_point }, |(mark, ..)| mark))
    }

    /// The line on which a record starts. The CSV reader's own count misses blank lines and lone CRs.
    fn line(&self, record: &StringRecord) -> u64 {
        let after_last = record
            .position()
            .map_or(0, |position| position.byte() as usize);
        let rest = self.text[after_last..].trim_start_matches(['\r', '\n']);
        let before = &self.text[..self.text.len() - rest.len()];
        1 + (before.matches(['\r', '\n']).count() - before.matches("\r\n").count()) as u64
    }

    fn error(&self, record: &StringRecord, at: usize, cause: String) -> ReadError {
        ReadError::At {
            path: self.path.to_owned(),
            line: self.line(record),
            column: at + 1,
            cause: match self.header.get(at) {
                Some(name) => format!("column `{name}`: {cause}"),
                None => cause,
            },
        }
    }

    fn column(&self, name: &str) -> Result<usize, ReadError> {
        let mut places = (0..self.header.len()).filter(|&at| self.header[at] == name);
        let cause = match (places.next(), places.next()) {
            (Some(at), None) => return Ok(at),
            (None, _) => format!("its column `{name}` is gone"),
            _ => format!("it is ambiguous: two columns are called `{name}`"),
        };
        Err(ReadError::malformed(self.path, cause))
    }
}

/// Where each value stands in a record.
struct Columns {
    case: usize,
    /// The index of a field in [`Row::COLUMNS`], and its place.
    fields: Vec<(usize, usize)>,
    phases: Vec<usize>,
}

impl Columns {
    fn find<R: Row>(sheet: &Sheet, extent: &Extent, phases: &[String]) -> Result<Self, ReadError> {
        // A column that an earlier release did not write keeps its default.
        let written = |name: &str| extent.header.split(',').any(|column| column == name);
        let fields = R::COLUMNS
            .iter()
            .enumerate()
            .filter(|(_, (name, _))| written(name));
        Ok(Self {
            case: sheet.column("case")?,
            fields: fields
                .map(|(field, (name, _))| Ok((field, sheet.column(name)?)))
                .collect::<Result<_, ReadError>>()?,
            phases: phases
                .iter()
                .map(|phase| sheet.column(&phase_column::<R>(phase)))
                .collect::<Result<_, _>>()?,
        })
    }

    /// The places of the chosen fields, and of the phases.
    fn with_phases(&self, chosen: impl Fn(usize) -> bool) -> Vec<usize> {
        let fields = self.fields.iter().filter(|(field, _)| chosen(*field));
        fields
            .map(|&(_, at)| at)
            .chain(self.phases.iter().copied())
            .collect()
    }
}

//! Writes a table.

use std::io::{self, Write};

use super::{Cell, Extent, Hash, Row, phase_column};

/// Phase columns follow `case`, `step` and `time`.
const PHASES_AT: usize = 3;

/// One case's part of a table.
pub(crate) struct CaseRows<'a, R> {
    pub id: &'a String,
    /// The names of the costs in each row's [`Row::phases`].
    pub phases: &'a [String],
    pub rows: &'a [R],
}

/// Writes the rows of each case, with a column for each of `phases`.
pub(crate) fn write<'a, R: Row + 'a>(
    out: &mut dyn Write,
    cases: impl Iterator<Item = CaseRows<'a, R>>,
    phases: &[String],
) -> io::Result<Extent> {
    let mut cells = vec!["case".to_owned()];
    cells.extend(R::COLUMNS.iter().map(|(name, _)| (*name).to_owned()));
    cells.splice(
        PHASES_AT..PHASES_AT,
        phases.iter().map(|phase| phase_column::<R>(phase)),
    );
    let header = cells.join(",");
    let mut writer = csv::Writer::from_writer(out);
    writer.write_record(&cells)?;

    let mut rows = 0;
    for case in cases {
        let id = Cell::write(case.id);
        let place = |phase| case.phases.iter().position(|own| own == phase);
        let places: Vec<Option<usize>> = phases.iter().map(place).collect();
        for row in case.rows {
            let cost = |place: &Option<usize>| place.and_then(|at| row.phases().get(at).copied());
            cells = row.cells();
            cells.insert(0, id.clone());
            cells.splice(
                PHASES_AT..PHASES_AT,
                places.iter().map(|place| cost(place).write()),
            );
            writer.write_record(&cells)?;
            rows += 1;
        }
    }
    writer.flush()?;
    Ok(Extent {
        header,
        rows,
        last_line: Hash::of_text(&cells.join(",")),
    })
}

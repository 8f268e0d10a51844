//! Writes a table.

use std::io::{self, Write};

use super::{Cell, Extent, Row, phase_column};
use crate::{Case, Hash};

/// Phase columns follow `case`, `step` and `time`.
const PHASES_AT: usize = 3;

/// Writes the rows that `rows_of` gives for each case, with a column for each of `phases`.
pub(crate) fn write<R: Row>(
    out: &mut dyn Write,
    cases: &[Case],
    rows_of: fn(&Case) -> &[R],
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
        let id = Cell::write(&case.id);
        let place = |phase| case.phases.iter().position(|own| own == phase);
        let places: Vec<Option<usize>> = phases.iter().map(place).collect();
        for row in rows_of(case) {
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

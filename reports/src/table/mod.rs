//! CSV tables: written one way, and read in the many ways that spreadsheets save them.

mod cell;
mod number;
mod read;
mod text;
mod values;
mod write;

use serde::{Deserialize, Serialize};

pub(crate) use cell::Cell;
pub(crate) use number::Decimal;
pub(crate) use read::read;
pub(crate) use text::read_text;
pub use values::{Hash, Status, Unit};
pub(crate) use write::{CaseRows, write};

/// The columns that the first release did not write. They come last, for scripts that count cells.
pub(crate) const LATER_COLUMNS: &[&str] = &[
    "rust_target",
    "seed",
    "hz",
    "flash_limit",
    "static_bytes",
    "reference",
    "joint_gap",
    "lost",
    "round",
    "member",
    "first_failed",
    "first_member",
];

/// What `run.json` records of a table, so that a reader can tell when part of it is gone.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Extent {
    /// The header line.
    pub header: String,
    pub rows: u64,
    /// Tells a whole last line without its line break from part of one.
    pub last_line: Hash,
}

/// A row of a table, without its leading `case` cell. [`row!`] implements it.
pub(crate) trait Row: Default {
    const FILE: &str;
    /// Each column's name, and whether it holds numbers.
    const COLUMNS: &[(&str, bool)];
    /// The columns that hold costs. A measure may have overflowed, but a cost is finite.
    const COSTS: &[&str];

    fn cells(&self) -> Vec<String>;

    fn set(&mut self, column: usize, text: &str, decimal: Decimal) -> Result<(), String>;

    /// The costs by phase, in the one table that has them.
    fn phases(&self) -> &[f64] {
        &[]
    }

    fn set_phases(&mut self, _costs: Vec<f64>) {}
}

/// The column of a phase: its name, unless that is taken or is no plain word.
fn phase_column<R: Row>(phase: &str) -> String {
    let taken = phase == "case" || R::COLUMNS.iter().any(|(name, _)| *name == phase);
    let plain = |byte: u8| byte.is_ascii_lowercase() || byte == b'_';
    if taken || phase.is_empty() || !phase.bytes().all(plain) {
        format!("phase_{}", Hash::of_text(phase))
    } else {
        phase.to_owned()
    }
}

/// Declares a row's struct and its columns at once, so that they cannot part.
macro_rules! row {
    (@costs $([$($cost:ident),*])?) => { &[$($(stringify!($cost)),*)?] };
    (
        $(#[$doc:meta])*
        $name:ident in $file:literal $(with costs $costs:tt)? { $($(#[$field_doc:meta])* $field:ident: $kind:ty,)* }
        $($(#[$phases_doc:meta])+ $phases:ident)?
    ) => {
        $(#[$doc])*
        #[derive(Clone, Debug, Default, PartialEq)]
        #[non_exhaustive]
        pub struct $name {
            $($(#[$field_doc])* pub $field: $kind,)*
            $($(#[$phases_doc])+ pub $phases: Vec<f64>,)?
        }

        impl $crate::table::Row for $name {
            const FILE: &str = $file;
            const COLUMNS: &[(&str, bool)] =
                &[$((stringify!($field), <$kind as $crate::table::Cell>::NUMERIC)),*];
            const COSTS: &[&str] = $crate::table::row!(@costs $($costs)?);

            fn cells(&self) -> Vec<String> {
                vec![$($crate::table::Cell::write(&self.$field)),*]
            }

            fn set(
                &mut self,
                column: usize,
                text: &str,
                decimal: $crate::table::Decimal,
            ) -> Result<(), String> {
                type Setter = fn(&mut $name, &str, $crate::table::Decimal) -> Result<(), String>;
                const SETTERS: &[Setter] = &[$(|row, text, decimal| {
                    $crate::table::Cell::read(text, decimal).map(|value| row.$field = value)
                }),*];
                SETTERS[column](self, text, decimal)
            }

            $(
                fn phases(&self) -> &[f64] {
                    &self.$phases
                }

                fn set_phases(&mut self, costs: Vec<f64>) {
                    self.$phases = costs;
                }
            )?
        }
    };
}
pub(crate) use row;

//! The report's content, apart from any markup. Every string in it is plain text.

use crate::findings::{Finding, Tone};
use crate::plots::palette::Colour;
use crate::plots::replay::Player;

#[derive(Debug)]
pub(crate) struct Document {
    pub title: String,
    pub subtitle: String,
    /// About the run as a whole.
    pub findings: Vec<Finding>,
    /// Of a run of random scenes.
    pub failure_rates: Option<Table>,
    /// What the names of layouts, solvers, widths and phases mean.
    pub glossary: Option<Table>,
    pub chapters: Vec<Chapter>,
    pub appendix: Vec<Section>,
}

/// All that is said of one scenario.
#[derive(Debug, Default)]
pub(crate) struct Chapter {
    pub name: String,
    pub about: String,
    /// What all of its cases share.
    pub facts: String,
    pub findings: Vec<Finding>,
    pub sections: Vec<Section>,
    pub source: String,
}

/// Shown in the order of its fields.
#[derive(Debug, Default)]
pub(crate) struct Section {
    pub title: String,
    pub figures: Vec<Figure>,
    pub tables: Vec<Table>,
    pub notes: Vec<String>,
}

impl Section {
    pub fn new(title: impl Into<String>) -> Self {
        Self {
            title: title.into(),
            ..Self::default()
        }
    }

    pub fn is_empty(&self) -> bool {
        self.figures.is_empty() && self.tables.is_empty() && self.notes.is_empty()
    }

    /// Adds a table, unless it has no rows.
    pub fn table<H: Into<String>>(
        &mut self,
        caption: impl Into<String>,
        header: impl IntoIterator<Item = H>,
        rows: impl IntoIterator<Item = Vec<Cell>>,
    ) {
        let table = Table::new(caption, header, rows.into_iter().collect());
        self.tables
            .extend((!table.rows.is_empty()).then_some(table));
    }

    pub fn figure(&mut self, name: &str, svg: String, caption: String) {
        self.figures.push(Figure {
            name: name.to_owned(),
            svg,
            caption,
            player: None,
        });
    }
}

#[derive(Debug)]
pub(crate) struct Figure {
    /// Its kind, until `name_figures` makes it the path of its file.
    pub name: String,
    pub svg: String,
    pub caption: String,
    /// Takes the picture's place where scripts run.
    pub player: Option<Player>,
}

#[derive(Debug, Default)]
pub(crate) struct Table {
    pub caption: String,
    pub header: Vec<String>,
    pub rows: Vec<Vec<Cell>>,
}

impl Table {
    /// Leaves out the columns that have nothing in any row.
    pub fn new<H: Into<String>>(
        caption: impl Into<String>,
        header: impl IntoIterator<Item = H>,
        mut rows: Vec<Vec<Cell>>,
    ) -> Self {
        let mut header: Vec<String> = header.into_iter().map(Into::into).collect();
        for column in (0..header.len()).rev() {
            if rows
                .iter()
                .all(|row| ["", crate::words::NOTHING].contains(&row[column].text.as_str()))
            {
                header.remove(column);
                rows.iter_mut().for_each(|row| drop(row.remove(column)));
            }
        }
        Self {
            caption: caption.into(),
            header,
            rows,
        }
    }

    pub fn is_numeric(&self, column: usize) -> bool {
        self.rows.iter().any(|row| row[column].numeric)
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Cell {
    pub text: String,
    pub numeric: bool,
    pub tone: Tone,
    pub swatch: Option<Colour>,
    pub ground: Option<Colour>,
}

impl Cell {
    pub fn text(text: impl Into<String>) -> Self {
        Self {
            text: text.into(),
            ..Self::default()
        }
    }

    pub fn number(text: impl Into<String>) -> Self {
        Self {
            numeric: true,
            ..Self::text(text)
        }
    }

    pub fn toned(self, tone: Tone) -> Self {
        Self { tone, ..self }
    }
}

//! The report as one HTML page that loads nothing.

use std::fmt::{self, Write};

use super::head::{self, OPENING, POLICY};
use super::replay::{self, SCRIPT as PLAYER_SCRIPT, STYLE as PLAYER_STYLE};
use crate::document::{Cell, Document, Figure, Section, Table};
use crate::findings::{Finding, Tone};
use crate::plots::palette;
use crate::words::{self, escape_markup as escape};

const STYLE: &str = include_str!("report.css");
const SCRIPT: &str = include_str!("report.js");
/// A longer table starts folded.
const MOST_OPEN_ROWS: usize = 30;
/// About how many letters of a table fit beside a plot.
const HALF_PAGE_LETTERS: usize = 60;
/// A longer cell wraps, in a column that holds about as many letters.
const LONG_CELL_LETTERS: usize = 32;
/// A generated scenario can run to megabytes; its copy beside the report is whole.
const MOST_SOURCE_LETTERS: usize = 20_000;

pub(super) fn render(document: &Document) -> String {
    let mut page = Page {
        document,
        html: String::new(),
    };
    page.whole().expect("writing to a string cannot fail");
    page.html
}

struct Page<'a> {
    document: &'a Document,
    html: String,
}

impl Page<'_> {
    fn whole(&mut self) -> fmt::Result {
        let document = self.document;
        let (title, subtitle) = (escape(&document.title), escape(&document.subtitle));
        let head = head::rest(POLICY, &document.title, &[STYLE, PLAYER_STYLE].concat());
        write!(
            self.html,
            "{OPENING}{head}<body>\n<header>\n<h1>{title}</h1>\n<p class=\"faint\">{subtitle}</p>\n</header>\n<main>\n"
        )?;
        self.opening()?;
        for (index, chapter) in document.chapters.iter().enumerate() {
            writeln!(self.html, "<article id=\"scenario-{index}\">")?;
            writeln!(
                self.html,
                "<h2>{} <a class=\"up\" href=\"#findings\">findings ↑</a></h2>",
                escape(&chapter.name)
            )?;
            self.paragraph("about", &chapter.about)?;
            self.paragraph("faint", &chapter.facts)?;
            self.sections(&chapter.sections, "h3")?;
            if !chapter.source.is_empty() {
                let source = words::clip(&chapter.source, MOST_SOURCE_LETTERS);
                let lines: Vec<String> = source.replace('\t', "    ").lines().map(escape).collect();
                writeln!(
                    self.html,
                    "<details class=\"source\"><summary>The scenario as it was run</summary><pre>{}</pre></details>",
                    lines.join("\n")
                )?;
            }
            writeln!(self.html, "</article>")?;
        }
        writeln!(self.html, "</main>\n<footer>")?;
        self.sections(&document.appendix, "h2")?;
        writeln!(
            self.html,
            "</footer>\n<script>\n{PLAYER_SCRIPT}{SCRIPT}</script>\n</body>\n</html>"
        )
    }

    fn opening(&mut self) -> fmt::Result {
        writeln!(self.html, "<section id=\"findings\">\n<h2>Findings</h2>")?;
        (self.document.failure_rates.iter()).try_for_each(|table| self.table(table))?;
        self.findings("verdicts", &self.document.findings)?;
        for (index, chapter) in self.document.chapters.iter().enumerate() {
            writeln!(
                self.html,
                "<div class=\"digest\">\n<div><h3><a href=\"#scenario-{index}\">{}</a></h3>",
                escape(&chapter.name)
            )?;
            self.paragraph("faint", &chapter.facts)?;
            writeln!(self.html, "</div>")?;
            self.findings("results", &chapter.findings)?;
            writeln!(self.html, "</div>")?;
        }
        let document = self.document;
        (document.glossary.iter()).try_for_each(|table| self.table(table))?;
        writeln!(self.html, "</section>")
    }

    fn findings(&mut self, class: &str, findings: &[Finding]) -> fmt::Result {
        writeln!(self.html, "<ul class=\"{class}\">")?;
        for Finding {
            tone,
            headline,
            detail,
            scenario,
        } in findings
        {
            let mut chapters = self.document.chapters.iter();
            let chapter = scenario
                .as_ref()
                .and_then(|name| chapters.position(|chapter| chapter.name == *name));
            let link = chapter
                .map(|index| format!(" <a href=\"#scenario-{index}\">See it</a>"))
                .unwrap_or_default();
            let (tone, headline, detail) = (tone_class(*tone), prose(headline), prose(detail));
            writeln!(
                self.html,
                "<li class=\"{tone}\"><strong>{headline}</strong> <span>{detail}{link}</span></li>"
            )?;
        }
        writeln!(self.html, "</ul>")
    }

    fn paragraph(&mut self, class: &str, text: &str) -> fmt::Result {
        if text.is_empty() {
            return Ok(());
        }
        writeln!(self.html, "<p class=\"{class}\">{}</p>", prose(text))
    }

    fn sections(&mut self, sections: &[Section], heading: &str) -> fmt::Result {
        writeln!(self.html, "<div class=\"sections\">")?;
        for section in sections {
            // Sections of one plot share a row; so does a lone plot with a table that is narrow.
            let small_table =
                |table: &Table| least_letters(table) <= HALF_PAGE_LETTERS && table.rows.len() <= 12;
            let class = match (section.figures.len(), section.tables.as_slice()) {
                (1, []) => "half",
                (figures, [table]) if figures % 2 == 1 && small_table(table) => "paired",
                _ => "whole",
            };
            writeln!(
                self.html,
                "<section class=\"{class}\">\n<{heading}>{}</{heading}>\n<div class=\"parts\">",
                escape(&section.title)
            )?;
            section
                .figures
                .iter()
                .try_for_each(|figure| self.figure(figure))?;
            section
                .tables
                .iter()
                .try_for_each(|table| self.table(table))?;
            writeln!(self.html, "</div>")?;
            section
                .notes
                .iter()
                .try_for_each(|note| self.paragraph("note", note))?;
            writeln!(self.html, "</section>")?;
        }
        writeln!(self.html, "</div>")
    }

    fn figure(&mut self, figure: &Figure) -> fmt::Result {
        writeln!(self.html, "<figure>\n{}", figure.svg)?;
        if let Some(player) = &figure.player {
            self.html += &replay::data(player);
        }
        writeln!(
            self.html,
            "<figcaption>{}</figcaption>\n</figure>",
            prose(&figure.caption)
        )
    }

    fn table(&mut self, table: &Table) -> fmt::Result {
        let folded = table.rows.len() > MOST_OPEN_ROWS;
        writeln!(self.html, "<div class=\"table\">")?;
        self.paragraph("note", &table.caption)?;
        if folded {
            writeln!(
                self.html,
                "<details><summary>{}</summary>",
                words::counted(table.rows.len(), "row")
            )?;
        }
        write!(
            self.html,
            "<div class=\"scroll\" tabindex=\"0\"><table>\n<thead><tr>"
        )?;
        for (column, name) in table.header.iter().enumerate() {
            let class = if table.is_numeric(column) {
                " class=\"n\""
            } else {
                ""
            };
            write!(self.html, "<th{class}>{}</th>", escape(name))?;
        }
        writeln!(self.html, "</tr></thead>\n<tbody>")?;
        for row in &table.rows {
            write!(self.html, "<tr>")?;
            row.iter().try_for_each(|cell| self.cell(cell))?;
            writeln!(self.html, "</tr>")?;
        }
        writeln!(
            self.html,
            "</tbody>\n</table></div>{}\n</div>",
            if folded { "</details>" } else { "" }
        )
    }

    fn cell(&mut self, cell: &Cell) -> fmt::Result {
        let class = match cell.tone {
            _ if cell.numeric => "n",
            Tone::Plain if cell.text.chars().count() > LONG_CELL_LETTERS => "long",
            tone => tone_class(tone),
        };
        write!(self.html, "<td class=\"{class}\"")?;
        if let Some(ground) = cell.ground {
            write!(self.html, " style=\"background:{}\"", palette::hex(ground))?;
        }
        write!(self.html, ">")?;
        if let Some(swatch) = cell.swatch {
            write!(
                self.html,
                "<i style=\"background:{}\"></i>",
                palette::hex(swatch)
            )?;
        }
        let text = if cell.numeric {
            escape(&cell.text)
        } else {
            prose(&cell.text)
        };
        write!(self.html, "{text}</td>")
    }
}

/// `text`, with what stands between backticks set as code. The backticks stay in it, unseen.
fn prose(text: &str) -> String {
    const TICK: &str = "<span hidden>`</span>";
    let (mut html, mut rest) = (String::new(), text);
    while let Some((before, after)) = rest.split_once('`') {
        let Some((code, after)) = after.split_once('`') else {
            break;
        };
        html += &format!(
            "{}<code>{TICK}{}{TICK}</code>",
            unbroken(before),
            escape(code)
        );
        rest = after;
    }
    html + &unbroken(rest)
}

/// `text` as HTML, in which no line can break inside a range or between a number and its unit.
fn unbroken(text: &str) -> String {
    // A longer word is a user's, and must be free to break.
    let is_short = |word: &str| word.len() <= 24;
    let is_number = |word: &str| is_short(word) && word.ends_with(|it: char| it.is_ascii_digit());
    let is_unit = |word: &&str| words::is_unit(word.trim_end_matches([',', '.', ';', ':', ')']));
    let mut pieces = Vec::new();
    let mut words = text.split(' ').peekable();
    while let Some(word) = words.next() {
        let amount = match words.next_if(|next| is_number(word) && is_unit(next)) {
            Some(unit) => Some(format!("{word} {unit}")),
            None => (is_short(word) && word.split_once('–').is_some_and(|(low, _)| is_number(low)))
                .then(|| word.to_owned()),
        };
        pieces.push(match amount {
            Some(amount) => format!("<span class=\"amount\">{}</span>", escape(&amount)),
            None => escape(word),
        });
    }
    pieces.join(" ")
}

/// How wide the table is, padding included, when every cell that can wrap does.
fn least_letters(table: &Table) -> usize {
    let longest_word = |text: &str| text.split(' ').map(|word| word.chars().count()).max();
    let width = |cell: &Cell| match cell.text.chars().count() {
        letters if cell.numeric => letters,
        letters if letters > LONG_CELL_LETTERS => LONG_CELL_LETTERS,
        _ => longest_word(&cell.text).unwrap_or(0),
    };
    let column = |(index, name): (usize, &String)| {
        let cells = table.rows.iter().map(|row| width(&row[index]));
        3 + cells.chain(longest_word(name)).max().unwrap_or(0)
    };
    table.header.iter().enumerate().map(column).sum()
}

fn tone_class(tone: Tone) -> &'static str {
    match tone {
        Tone::Bad => "bad",
        Tone::Caution => "caution",
        Tone::Good => "good",
        Tone::Plain => "plain",
    }
}

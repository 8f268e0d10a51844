//! The report as Markdown, with its figures as links to `plots/`.

use crate::document::{Document, Section, Table};
use crate::findings::{Finding, Tone};
use crate::words;

pub(super) fn render(document: &Document) -> String {
    let mut blocks = vec![
        format!("# {}", escape(&document.title)),
        escape(&document.subtitle),
        "## Findings".to_owned(),
        document.failure_rates.iter().map(table).collect(),
        findings(&document.findings),
    ];
    for chapter in document
        .chapters
        .iter()
        .filter(|chapter| !chapter.findings.is_empty())
    {
        blocks.extend([
            format!("### {}", escape(&chapter.name)),
            findings(&chapter.findings),
        ]);
    }
    blocks.extend(document.glossary.iter().map(table));
    for chapter in &document.chapters {
        let heading = format!("## {}", escape(&chapter.name));
        blocks.extend([heading, escape(&chapter.about), escape(&chapter.facts)]);
        blocks.extend(
            chapter
                .sections
                .iter()
                .flat_map(|part| section(part, "###")),
        );
    }
    blocks.extend(
        document
            .appendix
            .iter()
            .flat_map(|part| section(part, "##")),
    );
    blocks.retain(|block| !block.is_empty());
    blocks.join("\n\n") + "\n"
}

fn findings(findings: &[Finding]) -> String {
    let item = |finding: &Finding| {
        let sign = match finding.tone {
            Tone::Bad => "✗ ",
            Tone::Caution => "⚠ ",
            Tone::Good => "✓ ",
            Tone::Plain => "",
        };
        let line = format!(
            "- {sign}**{}** {}",
            escape(&finding.headline),
            escape(&finding.detail)
        );
        line.trim_end().to_owned()
    };
    findings.iter().map(item).collect::<Vec<_>>().join("\n")
}

fn section(section: &Section, level: &str) -> Vec<String> {
    let mut blocks = vec![format!("{level} {}", escape(&section.title))];
    for figure in &section.figures {
        let name = figure
            .name
            .trim_start_matches("plots/")
            .trim_end_matches(".svg");
        blocks.extend([
            format!("![{}]({})", escape(name), figure.name),
            escape(&figure.caption),
        ]);
    }
    for part in &section.tables {
        blocks.extend([escape(&part.caption), table(part)]);
    }
    blocks.extend(section.notes.iter().map(|note| escape(note)));
    blocks
}

fn table(table: &Table) -> String {
    let line = |cells: Vec<String>| format!("| {} |", cells.join(" | "));
    let rule = |column| {
        if table.is_numeric(column) {
            "--:"
        } else {
            "---"
        }
        .to_owned()
    };
    let mut lines = vec![
        line(table.header.iter().map(|name| escape(name)).collect()),
        line((0..table.header.len()).map(rule).collect()),
    ];
    for row in &table.rows {
        let cells = row.iter().map(|cell| match cell.tone {
            Tone::Bad => format!("**{}**", escape(&cell.text)),
            _ => escape(&cell.text),
        });
        lines.push(line(cells.collect()));
    }
    lines.join("\n")
}

/// `text` as one line that starts no list, link, tag, formula or emphasis, wherever it is put.
fn escape(text: &str) -> String {
    let text = words::printable(text);
    let text = text.trim();
    let mut escaped = String::with_capacity(text.len());
    for (place, letter) in text.char_indices() {
        let (before, after) = (&text[..place], &text[place + letter.len_utf8()..]);
        let ends_list_number = !before.is_empty()
            && before.bytes().all(|byte| byte.is_ascii_digit())
            && after.chars().next().is_none_or(|next| next == ' ');
        let special = match letter {
            '<' | '>' | '&' => {
                escaped += &words::escape_markup(&letter.to_string());
                continue;
            }
            '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '~' | '#' | '$' | '@' => true,
            '-' | '+' | '=' => before.is_empty(),
            ':' => after.starts_with("//"),
            '.' | ')' => ends_list_number || before.ends_with("www"),
            _ => false,
        };
        escaped.extend(special.then_some('\\').into_iter().chain([letter]));
    }
    escaped
}

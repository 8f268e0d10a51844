//! Numbers as spreadsheets spell them: `1234.5`, `1234,5`, `1,234.5`, `1.234,5`, `1 234,5`.

use std::borrow::Cow;

/// The decimal mark of one file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Decimal {
    Point,
    Comma,
    /// No cell shows it. A point is still taken as one if `presume_point`.
    Unknown {
        presume_point: bool,
    },
}

/// Marks that only ever set thousands apart.
const GROUP_MARKS: [char; 5] = [' ', '\u{a0}', '\u{202f}', '\'', '’'];

fn unpadded(text: &str) -> &str {
    text.trim().trim_start_matches('\'')
}

/// Whether `mark` sets off thousands in the whole number `text`.
fn is_grouped(text: &str, mark: char) -> bool {
    let digits = |group: &str| group.bytes().all(|byte| byte.is_ascii_digit());
    let mut groups = text.trim_start_matches(['-', '+', '−']).split(mark);
    let first = groups.next().unwrap_or_default();
    (1..=3).contains(&first.len())
        && digits(first)
        && !first.starts_with('0')
        && groups.all(|group| group.len() == 3 && digits(group))
}

/// The decimal mark that this one cell proves its file to use.
pub(super) fn evidence(text: &str) -> Option<Decimal> {
    let text = unpadded(text);
    let last = text.chars().rfind(|c| matches!(c, '.' | ','))?;
    let (same, other) = match last {
        '.' => (Decimal::Point, Decimal::Comma),
        _ => (Decimal::Comma, Decimal::Point),
    };
    match (text.matches(last).count(), is_grouped(text, last)) {
        (1, true) => None,
        (_, true) => Some(other),
        (1, false) => plain(text, same).ok()?.parse::<f64>().ok().map(|_| same),
        (_, false) => None,
    }
}

/// The number as Rust spells it. Text that is no number comes back as some other text that is none.
pub(super) fn plain(text: &str, decimal: Decimal) -> Result<Cow<'_, str>, String> {
    let text = unpadded(text);
    let (mark, other) = match decimal {
        Decimal::Point => ('.', ','),
        Decimal::Comma => (',', '.'),
        Decimal::Unknown { presume_point } => {
            let unsure = |mark| text.contains(mark) && is_grouped(text, mark);
            if unsure(',') || (unsure('.') && !presume_point) {
                return Err(format!(
                    "`{text}` is ambiguous: its mark may set off decimals or thousands, and no other cell \
                     tells which; save the file with decimal points and commas between the cells"
                ));
            }
            ('.', ',')
        }
    };
    let usual = |byte: u8| byte.is_ascii_alphanumeric() || b"+-.".contains(&byte);
    if mark == '.' && text.bytes().all(usual) {
        return Ok(Cow::Borrowed(text));
    }
    let (whole, fraction) = text.split_at(text.find(mark).unwrap_or(text.len()));
    let mut marks = GROUP_MARKS.into_iter().chain([other]);
    let whole = match marks.find(|&mark| whole.contains(mark)) {
        None => whole.to_owned(),
        Some(group) if is_grouped(whole, group) => whole.replace(group, ""),
        Some(_) => return Ok(Cow::Borrowed("?")),
    };
    Ok(Cow::Owned(
        (whole + &fraction.replacen(mark, ".", 1)).replace('−', "-"),
    ))
}

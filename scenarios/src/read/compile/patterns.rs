//! Reads an entry of `bodies`, or of a `Spawn`.

use physlab_engine::Vec2;

use super::bodies::body;
use super::names::Names;
use crate::limits::BODIES;
use crate::program::{Entry, Pattern};
use crate::read::text::diagnostic::{Checked, Mistake};
use crate::read::text::syntax::Value;
use crate::read::text::values::{Fields, Item, grouped};

pub const SINGLE: Pattern = Pattern {
    first: 0,
    stride: 1,
    cells: 1,
    columns: 1,
    spacing: Vec2::ZERO,
    jitter: 0.0,
    rows: 1,
    pitch: Vec2::ZERO,
};

/// One entry, or several for a grid whose bodies take turns.
pub fn entries<'a>(item: Item<'a>, names: &mut Names<'a>) -> Checked<Vec<Entry>> {
    let entries = match item.variant("entry", &["Body", "Grid", "Pyramid"])? {
        "Body" => vec![body(item, names)?],
        "Grid" => grid(item, names)?,
        _ => vec![pyramid(item, names)?],
    };
    for entry in &entries {
        check_reach(item, entry)?;
    }
    Ok(entries)
}

fn grid<'a>(item: Item<'a>, names: &mut Names<'a>) -> Checked<Vec<Entry>> {
    let fields = item.fields(&["count", "columns", "spacing", "jitter", "skip", "body"])?;
    let mut pattern = cells(fields, 1.0)?;
    fields.update("jitter", &mut pattern.jitter, Item::not_negative)?;
    fields.update("skip", &mut pattern.first, |skip| skip.whole(0..=BODIES))?;
    let bodies = fields.need("body")?;
    let bodies = match &bodies.node.value {
        Value::List(items) if items.is_empty() => return Err(bodies.must_be("one body at least")),
        Value::List(_) => bodies.list()?,
        _ => vec![bodies],
    };
    pattern.stride = bodies.len() as u32;
    let entry = |(item, first)| {
        let pattern = Pattern { first, ..pattern };
        body(item, names).map(|entry| Entry { pattern, ..entry })
    };
    bodies.into_iter().zip(pattern.first..).map(entry).collect()
}

fn pyramid<'a>(item: Item<'a>, names: &mut Names<'a>) -> Checked<Entry> {
    let fields = item.fields(&["rows", "body", "count", "columns", "spacing"])?;
    let rows = fields.need("rows")?;
    let asked = rows.number()?.max(0.0);
    let each = asked * (asked + 1.0) / 2.0;
    check_count(rows, each)?;
    let rows = rows.whole(0..=BODIES)?;
    let repeated = ["count", "columns", "spacing"].map(|name| fields.get(name).is_some());
    let pattern = match repeated.contains(&true) {
        true => cells(fields, each)?,
        false => SINGLE,
    };
    let mut entry = body(fields.need("body")?, names)?;
    let (low, high) = entry.body.shape.bounds(entry.body.rotation);
    entry.pattern = Pattern {
        rows,
        pitch: high - low,
        ..pattern
    };
    Ok(entry)
}

/// Reads `count`, `columns` and `spacing`, for cells that hold `each` bodies.
fn cells(fields: Fields, each: f64) -> Checked<Pattern> {
    let count = fields.need("count")?;
    check_count(count, count.number()? * each)?;
    let spacing = |item: Item| match item.node.value {
        Value::Form { .. } => item.vector(),
        _ => item.float().map(|both| Vec2::new(both, both)),
    };
    Ok(Pattern {
        cells: count.whole(0..=BODIES)?,
        columns: fields.need("columns")?.whole(1..=u32::MAX)?,
        spacing: spacing(fields.need("spacing")?)?,
        ..SINGLE
    })
}

fn check_count(item: Item, bodies: f64) -> Checked<()> {
    if bodies <= f64::from(BODIES) {
        return Ok(());
    }
    let message = format!("too many bodies: the limit is {}", grouped(BODIES));
    let hint = match bodies < 1e15 {
        true => format!("this asks for {}", grouped(bodies as u64)),
        false => format!("this asks for {bodies:.1e}"),
    };
    Err(item.mistake(message).hint(hint))
}

/// Refuses a pattern with a corner at which the engine would refuse a body.
fn check_reach(item: Item, entry: &Entry) -> Checked<()> {
    let pattern = &entry.pattern;
    let last = pattern.cells.saturating_sub(1);
    let (across, up) = (last.min(pattern.columns - 1), last / pattern.columns);
    let far = Vec2::new(
        across as f32 * pattern.spacing.x,
        up as f32 * pattern.spacing.y,
    );
    let size = pattern.pitch * pattern.rows.saturating_sub(1) as f32;
    let jitter = Vec2::new(pattern.jitter, pattern.jitter);
    let mut body = entry.body;
    for base in [Vec2::ZERO, far] {
        let low = base - jitter - Vec2::new(0.5 * size.x, 0.0);
        let high = base + jitter + Vec2::new(0.5 * size.x, size.y);
        for corner in [low, high] {
            body.position = entry.body.position + corner;
            body.validate().map_err(|error| {
                let message = format!("these bodies reach too far: {error}");
                Mistake::new(item.node.head(), message)
            })?;
        }
    }
    Ok(())
}

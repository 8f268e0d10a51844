//! Reads an entry of `bodies`, or of a `Spawn`.

use std::sync::LazyLock;

use physlab_engine::{Compound, Rotation, Vec2};

use super::census::Census;
use super::compiler::Compiler;
use super::placement::Placement;
use crate::adapter::JointType;
use crate::limits::BODIES;
use crate::program::{Batch, Entry, Pattern};
use crate::read::text::diagnostic::Checked;
use crate::read::text::syntax::Value;
use crate::read::text::values::{Fields, Item, grouped};

static NAMES: LazyLock<Vec<&str>> = LazyLock::new(|| {
    let others = ["Body", "Grid", "Pyramid", "Repeat", "Place", "Include"];
    let joints = JointType::ALL.iter().map(|joint| joint.name());
    others.into_iter().chain(joints).collect()
});

pub const SINGLE: Pattern = Pattern {
    first: 0,
    stride: 1,
    cells: 1,
    columns: 1,
    spacing: Vec2::ZERO,
    jitter: 0.0,
    rows: 1,
    pitch: Vec2::ZERO,
    turn: Rotation::IDENTITY,
};

impl<'a> Compiler<'a> {
    pub fn read_opening(&mut self, bodies: Option<Item<'a>>) -> Checked<()> {
        self.opening_bodies = Some(0);
        self.entries(bodies, Placement::default())?;
        self.program.opening = self.batch_since(Batch::default());
        self.opening_bodies = None;
        Ok(())
    }

    /// Reads what a `Spawn` makes.
    pub fn read_batch(&mut self, entry: Item<'a>) -> Checked<Batch> {
        let before = self.batch_since(Batch::default());
        entry.unrolled(&mut |item| self.entry(item, Placement::default()))?;
        Ok(self.batch_since(before))
    }

    fn batch_since(&self, before: Batch) -> Batch {
        Batch {
            entries: [before.entries[1], self.program.entries.len() as u32],
            joints: [before.joints[1], self.program.joints.len() as u32],
        }
    }

    fn entries(&mut self, list: Option<Item<'a>>, placement: Placement) -> Checked<()> {
        list.map_or(Ok(()), |list| {
            list.each(&mut |item| self.entry(item, placement))
        })
    }

    fn entry(&mut self, item: Item<'a>, placement: Placement) -> Checked<()> {
        match item.variant("entry", &NAMES)? {
            "Place" => {
                let (fields, prefab) = item.open_place()?;
                self.entries(Some(prefab), placement.then(fields)?)
            }
            "Include" => self.entries(item.open_include()?, placement),
            "Body" => self.single(item, placement),
            "Grid" => self.grid(item, placement),
            "Pyramid" => self.pyramid(item, placement),
            _ => self.joint(item, placement),
        }
    }

    fn single(&mut self, item: Item<'a>, placement: Placement) -> Checked<()> {
        let (entry, _) = self.body(item, placement)?;
        self.add_entry(item, entry)
    }

    /// One entry for each of the bodies that take turns.
    fn grid(&mut self, item: Item<'a>, placement: Placement) -> Checked<()> {
        let fields = item.fields(&["count", "columns", "spacing", "jitter", "skip", "body"])?;
        let mut pattern = cells(fields, 1.0)?;
        fields.update("jitter", &mut pattern.jitter, Item::not_negative)?;
        fields.update("skip", &mut pattern.first, |skip| skip.whole(0..=BODIES))?;
        let field = fields.need("body")?;
        let bodies = match field.node.value {
            Value::List(_) => field.list()?,
            _ => vec![field],
        };
        if bodies.is_empty() {
            return Err(field.must_be("one body at least"));
        }
        (pattern.stride, pattern.turn) = (bodies.len() as u32, placement.rotation(None));
        for (body, first) in bodies.into_iter().zip(pattern.first..) {
            let (entry, _) = self.body(body, placement)?;
            let pattern = Pattern { first, ..pattern };
            self.add_entry(item, Entry { pattern, ..entry })?;
        }
        Ok(())
    }

    fn pyramid(&mut self, item: Item<'a>, placement: Placement) -> Checked<()> {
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
        let (mut entry, rotation) = self.body(fields.need("body")?, placement)?;
        let (low, high) = match entry.compound {
            Some(compound) => bounds(&self.program.compounds[compound as usize], rotation),
            None => entry.body.shape.bounds(rotation),
        };
        entry.pattern = Pattern {
            rows,
            pitch: high - low,
            turn: placement.rotation(None),
            ..pattern
        };
        self.add_entry(item, entry)
    }

    fn add_entry(&mut self, item: Item, entry: Entry) -> Checked<()> {
        check_reach(item, &entry)?;
        let count = entry.pattern.count();
        self.names.add_bodies(entry.group, count);
        self.program.entries.push(entry);
        self.entry_sites.push(item.site());
        // A `Repeat` of large grids is refused as it passes the limit, and not read to its end.
        if let Some(total) = &mut self.opening_bodies {
            let was_within = *total <= BODIES.into();
            *total += u64::from(count);
            if was_within && *total > BODIES.into() {
                self.program.opening = self.batch_since(Batch::default());
                self.peak_bodies(&Census::take(self, 0))?;
            }
        }
        Ok(())
    }
}

/// The corners of the box around a turned compound.
fn bounds(compound: &Compound, rotation: Rotation) -> (Vec2, Vec2) {
    let boxes = compound.pieces().iter().map(|piece| {
        let Rotation { cos, sin } = piece.pose.rotation;
        let Vec2 { x: cos, y: sin } = rotation.apply(Vec2::new(cos, sin));
        let (low, high) = piece.shape.bounds(Rotation { cos, sin });
        let at = rotation.apply(piece.pose.position);
        (low + at, high + at)
    });
    let union = |(a, b): (Vec2, Vec2), (c, d): (Vec2, Vec2)| {
        (
            Vec2::new(a.x.min(c.x), a.y.min(c.y)),
            Vec2::new(b.x.max(d.x), b.y.max(d.y)),
        )
    };
    boxes.reduce(union).unwrap_or_default()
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
    for base in [Vec2::ZERO, far] {
        let low = base - jitter - Vec2::new(0.5 * size.x, 0.0);
        let high = base + jitter + Vec2::new(0.5 * size.x, size.y);
        for corner in [low, high] {
            let Vec2 { x, y } = entry.body.position + pattern.turn.apply(corner);
            if !(x.is_finite() && y.is_finite()) {
                return Err(item.mistake_in_whole("these bodies reach too far for a 32-bit float"));
            }
        }
    }
    Ok(())
}

//! Reads `Cast` and `Overlap`.

use std::collections::HashMap;

use physlab_engine::Figure;

use super::names::Kind;
use super::{Compiler, shapes};
use crate::program::{Action, Probe, Query};
use crate::read::text::diagnostic::{Checked, Mistake};
use crate::read::text::values::{Fields, Item};

/// The names of queries, which are apart from those of groups.
#[derive(Default)]
pub struct QueryNames<'a> {
    pub list: Vec<&'a str>,
    /// By name: its number, and whether a `Cast` has it.
    numbers: HashMap<&'a str, (u32, bool)>,
}

impl<'a> QueryNames<'a> {
    fn define(&mut self, name: &'a str, is_cast: bool) -> u32 {
        let (number, has_cast) = self.numbers.entry(name).or_insert_with(|| {
            self.list.push(name);
            (self.list.len() as u32 - 1, false)
        });
        *has_cast |= is_cast;
        *number
    }

    /// The number of the name that a check's `of` gives.
    pub fn find(&self, item: Item, needs_cast: bool) -> Checked<u32> {
        let name = item.text()?;
        match self.numbers.get(name) {
            Some((_, false)) if needs_cast => Err(item
                .mistake("`HitDistance` needs a `Cast`, and this names an `Overlap`")
                .hint("use `Hits`")),
            Some(&(number, _)) => Ok(number),
            None => Err(
                Mistake::unknown(item.node.span, "query name", name, &self.list).within(item.scope),
            ),
        }
    }
}

impl<'a> Compiler<'a> {
    pub fn cast(&mut self, item: Item<'a>) -> Checked<Action> {
        let fields = item.fields(&["name", "from", "to", "radius", "on", "mask"])?;
        let (from, to) = (fields.need("from")?.vector()?, fields.need("to")?.vector()?);
        let radius = fields
            .optional("radius", Item::not_negative)?
            .unwrap_or(0.0);
        if from == to {
            let mistake = fields.need("to")?.mistake("the cast has no length");
            return Err(mistake.hint("to look at one place, use `Overlap`"));
        } else if !((to - from).length() + radius * radius).is_finite() {
            return Err(item.mistake_in_whole("the cast is too large for a 32-bit float"));
        }
        self.query(fields, Probe::Cast { from, to, radius })
    }

    pub fn overlap(&mut self, item: Item<'a>) -> Checked<Action> {
        let fields = item.fields(&[
            "name", "shape", "rounding", "position", "angle", "on", "mask",
        ])?;
        let Figure::Convex(shape) = shapes::figure(fields, 0.0)? else {
            let mistake = fields
                .need("shape")?
                .mistake_in_whole("`Overlap` needs a convex shape");
            return Err(mistake.hint("use a `Circle`, `Box`, `Capsule`, `Segment` or `Polygon`"));
        };
        let pose = shapes::pose(fields)?;
        self.query(fields, Probe::Overlap { shape, pose })
    }

    fn query(&mut self, fields: Fields<'a>, probe: Probe) -> Checked<Action> {
        let name = fields.optional("name", Item::text)?.unwrap_or("");
        let what = fields.owner.name();
        self.program.queries.push(Query {
            name: self.query_names.define(name, what == "Cast"),
            on: fields.optional("on", |on| self.names.target_of(on, Kind::Bodies, what))?,
            mask: fields.optional("mask", Item::bits)?.unwrap_or(u32::MAX),
            probe,
        });
        Ok(Action::Query(self.program.queries.len() as u32 - 1))
    }
}

//! Reads `Cast` and `Overlap`.

use physlab_engine::Figure;

use super::compiler::Compiler;
use super::names::Kind;
use super::shapes;
use crate::program::{Action, Probe, Query};
use crate::read::text::diagnostic::Checked;
use crate::read::text::values::{Fields, Item};

impl<'a> Compiler<'a> {
    pub fn cast(&mut self, item: Item<'a>) -> Checked<Action> {
        let fields = item.fields(&["name", "from", "to", "radius", "all", "on", "mask"])?;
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
        let all = fields.optional("all", Item::flag)? == Some(true);
        self.query(
            fields,
            Probe::Cast {
                from,
                to,
                radius,
                all,
            },
        )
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

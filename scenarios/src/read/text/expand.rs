//! Opens `Repeat`, `Place` and `Include`: the forms that stand for other items.

use super::context::Step;
use super::diagnostic::{Checked, Mistake, Scope, Span, quote};
use super::syntax::{Node, Value, is_in_name};
use super::values::{Fields, Item};
use crate::limits::{ITEMS, NESTING, WITH_NAMES};

pub struct Repeat<'a> {
    pub count: u32,
    /// The `count` as it is written.
    pub count_item: Item<'a>,
    item: Item<'a>,
    index: Span,
    each: Item<'a>,
}

impl<'a> Repeat<'a> {
    pub fn read(item: Item<'a>) -> Checked<Self> {
        let fields = item.fields(&["count", "index", "each"])?;
        let index = fields.optional("index", |index| match index.text()? {
            name if !name.is_empty() && name.chars().all(is_in_name) => index.name_span(),
            _ => Err(index
                .must_be("a name of letters, digits and `_`")
                .hint("write `index: \"i\"`, and use it as `$i`")),
        })?;
        let (count_item, each) = (fields.need("count")?, fields.need("each")?);
        each.elements()?;
        Ok(Self {
            count: count_item.whole(0..=ITEMS)?,
            count_item,
            item,
            index: index.unwrap_or_default(),
            each,
        })
    }

    /// The list `each`, as it is in one round.
    pub fn round(&self, round: u32) -> Item<'a> {
        let Item {
            context,
            scope,
            node,
            ..
        } = self.item;
        let scope = context.enter(scope, Step::Repeat, node, self.index, round.into());
        Item { scope, ..self.each }
    }
}

impl<'a> Item<'a> {
    /// The items of a list, with every `Repeat` among them written out.
    pub fn list(self) -> Checked<Vec<Self>> {
        let mut items = Vec::new();
        self.each(&mut |item| {
            items.push(item);
            Ok(())
        })?;
        Ok(items)
    }

    /// Visits what [`list`](Self::list) returns.
    pub fn each(self, visit: &mut dyn FnMut(Self) -> Checked<()>) -> Checked<()> {
        (self.elements()?.iter()).try_for_each(|node| self.child(node, self.what).unrolled(visit))
    }

    /// Visits this item, or what it stands for if it is a `Repeat`.
    pub fn unrolled(self, visit: &mut dyn FnMut(Self) -> Checked<()>) -> Checked<()> {
        if self.name() != "Repeat" {
            return visit(self).map_err(|mistake| mistake.within(self.scope));
        }
        let repeat = Repeat::read(self)?;
        (0..repeat.count).try_for_each(|round| repeat.round(round).each(visit))
    }

    /// The fields of a `Place`, and its prefab's list of entries.
    pub fn open_place(self) -> Checked<(Fields<'a>, Self)> {
        let fields = self.fields(&["prefab", "position", "angle", "with"])?;
        let prefab = fields.need("prefab")?;
        let (name, context) = (prefab.text()?, self.context);
        let Some(node) = context.prefabs.get(name) else {
            let mut known: Vec<_> = context.prefabs.keys().copied().collect();
            known.sort_unstable();
            let mistake = Mistake::unknown(prefab.node.span, "prefab", name, &known);
            return Err(mistake.within(self.scope));
        };
        prefab.check_nesting(Some(name))?;
        let with = fields.optional("with", Item::map)?.unwrap_or_default();
        let mut scope = self.scope;
        for (place, &(key, value)) in with.iter().enumerate() {
            let name = key.param_key()?;
            if place == WITH_NAMES {
                return Err(key.mistake(format!("too many names: the limit is {WITH_NAMES}")));
            } else if (with[..place].iter()).any(|(other, _)| other.text().ok() == Some(name)) {
                return Err(key.mistake(format!("{} is given twice", quote(name))));
            }
            scope = context.enter(
                scope,
                Step::With,
                self.node,
                key.name_span()?,
                value.number()?,
            );
        }
        let scope = context.enter(scope, Step::Place, self.node, prefab.name_span()?, 0.0);
        Ok((fields, self.child(node, name).in_scope(scope)))
    }

    /// The `bodies` of the file that an `Include` names, if it has any.
    pub fn open_include(self) -> Checked<Option<Self>> {
        let path = self.inner("Include(\"level.ron\")")?;
        let context = self.context;
        let root = (context.files.included_by(self.node))
            .ok_or_else(|| path.must_be("a path in double quotes"))?;
        path.check_nesting(None)?;
        let scope = context.enter(self.scope, Step::Include, self.node, Span::default(), 0.0);
        let bodies = root.field(context.text, "bodies");
        Ok(bodies.map(|node| self.child(node, "bodies").in_scope(scope)))
    }

    fn in_scope(self, scope: Scope) -> Self {
        Self { scope, ..self }
    }

    fn check_nesting(self, prefab: Option<&str>) -> Checked<()> {
        match (self.context.nesting(self.scope, prefab), prefab) {
            ((_, true), Some(name)) => Err(self
                .mistake(format!("the prefab {} places itself", quote(name)))
                .hint("prefabs cannot place each other in a cycle")),
            ((NESTING.., _), _) => Err(self.mistake(format!(
                "prefabs and included files nest deeper than the limit of {NESTING}"
            ))),
            _ => Ok(()),
        }
    }

    /// Where a name's characters are written.
    fn name_span(self) -> Checked<Span> {
        let (name, span) = (self.text()?, self.node.span);
        let offset = (span.of(self.context.text).find(name))
            .ok_or_else(|| self.mistake("write this name without escapes"))?;
        let start = span.start as usize + offset;
        Ok(Span::new(start, start + name.len()))
    }

    fn elements(self) -> Checked<&'a [Node]> {
        match &self.node.value {
            Value::List(items) => Ok(items),
            _ => Err(self.must_be("a list in square brackets: `[…]`")),
        }
    }
}

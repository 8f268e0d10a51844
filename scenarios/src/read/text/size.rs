//! Measures what a scenario expands to, without building it, so that one past the limits is refused
//! before its memory is taken.

use std::collections::HashMap;

use super::diagnostic::{Checked, Scope};
use super::expand::Repeat;
use super::syntax::Value;
use super::values::{Item, grouped};
use crate::limits::{EXPANDED_BYTES, ITEMS};

#[derive(Clone, Copy, Default)]
struct Size {
    items: u64,
    bytes: u64,
}

#[derive(Default)]
struct Meter {
    total: Size,
    /// How many counts depended on their scope. What holds none has the same size every time.
    varying_counts: u64,
    /// By where it starts: the size of each such prefab or file.
    known: HashMap<u32, Size>,
}

/// Refuses these top-level lists if together they expand too far, or place prefabs in a cycle.
pub fn check<'a>(lists: impl IntoIterator<Item = Item<'a>>) -> Checked<()> {
    let mut meter = Meter::default();
    for list in lists {
        meter.walk(list)?;
        list.context.forget_after(Scope::TOP);
    }
    Ok(())
}

impl Meter {
    fn walk(&mut self, item: Item) -> Checked<()> {
        let (node, children) = (item.node, item.node.children());
        match item.name() {
            "Repeat" => return self.repeat(item),
            "Place" => self.shared(item, item.open_place()?.1)?,
            "Include" => {
                if let Some(bodies) = item.open_include()? {
                    self.shared(item, bodies)?;
                }
            }
            _ => {}
        }
        if matches!(node.value, Value::List(_)) {
            self.total.items += children.len() as u64;
        }
        self.total.bytes += match children {
            [] => u64::from(node.span.end - node.span.start),
            _ => 2,
        };
        (children.iter()).try_for_each(|node| self.walk(item.child(node, item.what)))
    }

    fn repeat(&mut self, item: Item) -> Checked<()> {
        let reads = item.context.scoped_reads.get();
        let repeat = Repeat::read(item)?;
        self.varying_counts += u64::from(item.context.scoped_reads.get() != reads);
        self.walk(repeat.count_item)?;
        for round in 0..repeat.count {
            let each = repeat.round(round);
            let steady = self.measure(|meter| {
                // Even a round that makes nothing takes time.
                meter.total.items += u64::from(each.node.children().is_empty());
                meter.walk(each)
            })?;
            item.context.forget_after(item.scope);
            if let Some(size) = steady {
                self.add(size, repeat.count - round - 1);
                return self.check(repeat.count_item);
            }
            self.check(repeat.count_item)?;
        }
        Ok(())
    }

    /// Adds the list of a prefab or a file, which many sites may name.
    fn shared(&mut self, site: Item, list: Item) -> Checked<()> {
        let key = list.node.span.start;
        if let Some(&size) = self.known.get(&key)
            && !list.context.hides_a_param(list.scope)
        {
            self.add(size, 1);
        } else if let Some(size) = self.measure(|meter| meter.walk(list))? {
            self.known.insert(key, size);
        }
        site.context.forget_after(site.scope);
        self.check(site)
    }

    /// What `walk` added, if it would add the same in any scope.
    fn measure(&mut self, walk: impl FnOnce(&mut Self) -> Checked<()>) -> Checked<Option<Size>> {
        let (before, varying) = (self.total, self.varying_counts);
        walk(self)?;
        Ok((self.varying_counts == varying).then(|| Size {
            items: self.total.items - before.items,
            bytes: self.total.bytes - before.bytes,
        }))
    }

    fn add(&mut self, size: Size, times: u32) {
        self.total.items += size.items * u64::from(times);
        self.total.bytes += size.bytes * u64::from(times);
    }

    fn check(&self, culprit: Item) -> Checked<()> {
        let Size { items, bytes } = self.total;
        if items > ITEMS.into() {
            let (items, limit) = (grouped(items), grouped(ITEMS));
            let message =
                format!("the scenario expands to {items} items or more, and the limit is {limit}");
            let hint = "`Grid` and `Pyramid` make many bodies in one item";
            Err(culprit.mistake(message).hint(hint))
        } else if bytes > EXPANDED_BYTES as u64 {
            let limit = EXPANDED_BYTES >> 20;
            Err(culprit.mistake(format!(
                "the scenario expands past the limit of {limit} MiB"
            )))
        } else {
            Ok(())
        }
    }
}

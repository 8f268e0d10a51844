//! Turns the names of groups and members into numbers.

use std::collections::HashMap;
use std::ops::Range;

use crate::program::{MemberRange, Target};
use crate::read::text::diagnostic::{Checked, Mistake, quote};
use crate::read::text::values::{Item, Site, grouped};

/// What a group's members are.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Bodies,
    Joints,
}

pub struct Names<'a> {
    /// By group. Group 0 holds what has no name.
    pub list: Vec<&'a str>,
    pub ranges: Vec<MemberRange>,
    groups: Vec<Group>,
    numbers: HashMap<&'a str, u32>,
    range_places: HashMap<MemberRange, u32>,
    /// Each mention of a single member. Until [`Names::settle`], a [`Target::Member`] indexes this.
    members: Vec<(u32, u32)>,
    /// What mentions ask of their groups, to check once all that is made is known.
    demands: Vec<Demand>,
}

#[derive(Clone, Copy)]
struct Group {
    kind: Kind,
    /// False while only a joint has named it.
    defined: bool,
    /// The bodies of the entries read so far.
    bodies: u64,
}

/// A group must have the member of this index.
struct Demand {
    group: u32,
    index: i64,
    /// How many members it has at the mention, if that is known.
    so_far: Option<u64>,
    site: Site,
}

/// What stands between the brackets of `"link[…]"`.
#[derive(Clone, Copy)]
enum Index {
    One(i32),
    Between(Option<i32>, Option<i32>),
}

/// One body of a joint.
#[derive(Clone, Copy)]
pub struct JointBody {
    pub range: u32,
    /// Its group and its index, counted from the start where that is known.
    pub member: (u32, i64),
}

impl<'a> Names<'a> {
    pub fn new() -> Self {
        let unnamed = Group {
            kind: Kind::Bodies,
            defined: true,
            bodies: 0,
        };
        Self {
            list: vec![""],
            ranges: Vec::new(),
            groups: vec![unnamed],
            numbers: HashMap::new(),
            range_places: HashMap::new(),
            members: Vec::new(),
            demands: Vec::new(),
        }
    }

    /// The group that a body or a joint with this `name` joins.
    pub fn define(&mut self, name: Option<Item<'a>>, kind: Kind) -> Checked<u32> {
        match (name, name.map(Item::text).transpose()?) {
            (Some(item), Some(name)) if !name.is_empty() => {
                let group = self.number(item, name, kind)?;
                self.groups[group as usize].defined = true;
                Ok(group)
            }
            _ => Ok(0),
        }
    }

    fn number(&mut self, item: Item, name: &'a str, kind: Kind) -> Checked<u32> {
        let group = *self.numbers.entry(name).or_insert_with(|| {
            self.list.push(name);
            self.groups.push(Group {
                kind,
                defined: false,
                bodies: 0,
            });
            self.list.len() as u32 - 1
        });
        if self.groups[group as usize].kind != kind {
            let message = format!("{} is used both for bodies and for joints", quote(name));
            return Err(item.mistake(message).hint("a group holds one or the other"));
        }
        Ok(group)
    }

    pub fn add_bodies(&mut self, group: u32, count: u32) {
        self.groups[group as usize].bodies += u64::from(count);
    }

    /// Splits `"link[3]"` into the name, and the place of what is between the brackets.
    fn split(&self, text: &'a str) -> (&'a str, Option<Range<usize>>) {
        match text
            .strip_suffix(']')
            .and_then(|rest| rest.rsplit_once('['))
        {
            Some((name, _)) if !self.numbers.contains_key(text) => {
                (name, Some(name.len() + 1..text.len() - 1))
            }
            _ => (text, None),
        }
    }

    /// Reads `"stack"`, `"stack[3]"`, `"stack[-1]"` or `"stack[2..$top]"`. A check that is not made
    /// under these parameters may name a member that does not exist under them.
    pub fn target(&mut self, item: Item<'a>, must_exist: bool) -> Checked<(Kind, Target)> {
        let (name, index) = self.split(item.text()?);
        let group = *self
            .numbers
            .get(name)
            .ok_or_else(|| self.unknown(item.site(), name))?;
        let kind = self.groups[group as usize].kind;
        let (target, needed) = match index.map(|part| read_index(item, part)).transpose()? {
            None => return Ok((kind, Target::Group(group))),
            Some(Index::One(index @ 0..)) => {
                self.members.push((group, index as u32));
                (
                    Target::Member(self.members.len() as u32 - 1),
                    [Some(index), None],
                )
            }
            Some(Index::One(index)) => (
                Target::Range(self.single(group, index)),
                [Some(index), None],
            ),
            Some(Index::Between(from, to)) => {
                let (start, end) = (from.unwrap_or(0), to.unwrap_or(i32::MAX));
                let ascends = (start < 0 && end > 0) || (start >= 0 && end < 0) || start <= end;
                if must_exist && (!ascends || (start < 0 && end == 0)) {
                    let mistake = item.mistake(format!("the range {start}..{end} runs backwards"));
                    return Err(mistake.hint("leave the end out to go on to the latest member"));
                }
                let last = to.filter(|&to| to > 0 && to != start).map(|to| to - 1);
                let first = from.filter(|_| start != end);
                (Target::Range(self.range(group, start, end)), [first, last])
            }
        };
        for index in needed.into_iter().flatten().filter(|_| must_exist) {
            self.demand(item, group, index, None);
        }
        Ok((kind, target))
    }

    /// A target that must be of this kind. `what` is the action or the measure.
    pub fn target_of(&mut self, item: Item<'a>, kind: Kind, what: &str) -> Checked<Target> {
        match self.target(item, true)? {
            (found, target) if found == kind => Ok(target),
            _ => Err(wrong_kind(item, kind, what)),
        }
    }

    /// Reads a joint's `a` or `b`. In the opening scene, what is made before it is known.
    pub fn joint_body(&mut self, item: Item<'a>, in_opening: bool) -> Checked<JointBody> {
        let (name, index) = self.split(item.text()?);
        let index = match index.map(|part| read_index(item, part)).transpose()? {
            None => -1,
            Some(Index::One(index)) => index,
            Some(Index::Between(..)) => return Err(item.must_be("one body, and not a range")),
        };
        let group = (self.number(item, name, Kind::Bodies))
            .map_err(|_| wrong_kind(item, Kind::Bodies, item.what))?;
        let so_far = in_opening.then_some(self.groups[group as usize].bodies);
        self.demand(item, group, index, so_far);
        let start = so_far.filter(|_| index < 0).unwrap_or(0);
        Ok(JointBody {
            range: self.single(group, index),
            member: (group, start as i64 + i64::from(index)),
        })
    }

    fn demand(&mut self, item: Item, group: u32, index: i32, so_far: Option<u64>) {
        self.demands.push(Demand {
            group,
            index: index.into(),
            so_far,
            site: item.site(),
        });
    }

    fn single(&mut self, group: u32, index: i32) -> u32 {
        let end = if index == -1 {
            i32::MAX
        } else {
            index.saturating_add(1)
        };
        self.range(group, index, end)
    }

    fn range(&mut self, group: u32, from: i32, to: i32) -> u32 {
        let range = MemberRange {
            group,
            of_joints: self.groups[group as usize].kind == Kind::Joints,
            from,
            to,
        };
        *self.range_places.entry(range).or_insert_with(|| {
            self.ranges.push(range);
            self.ranges.len() as u32 - 1
        })
    }

    fn unknown(&self, site: Site, name: &str) -> Mistake {
        let groups = self.list.iter().zip(&self.groups).skip(1);
        let known: Vec<_> = groups
            .filter(|(_, group)| group.defined)
            .map(|(&name, _)| name)
            .collect();
        Mistake::unknown(site.span, "body name", name, &known).within(site.scope)
    }

    /// The index of the one member that a target names from the start of its group, if it does.
    pub fn index_of(&self, target: Target) -> Option<u32> {
        match target {
            Target::Member(mention) => Some(self.members[mention as usize].1),
            Target::Group(_) | Target::Range(_) => None,
        }
    }

    pub fn group_of(&self, target: Target) -> u32 {
        match target {
            Target::Group(group) => group,
            Target::Member(mention) => self.members[mention as usize].0,
            Target::Range(range) => self.ranges[range as usize].group,
        }
    }

    /// A target as results show it: with the value of any expression in its index.
    pub fn describe(&self, item: Item<'a>) -> Checked<String> {
        let text = item.text()?;
        let (name, Some(part)) = self.split(text) else {
            return Ok(text.to_owned());
        };
        // A parameter's name stays, so that a check is called the same all through a sweep.
        let index = text[part.clone()].trim();
        let is_param = |name| item.context.is_param(item.scope, name);
        if index.parse::<u32>().is_ok() || index.strip_prefix('$').is_some_and(is_param) {
            return Ok(text.to_owned());
        }
        let shown = |end: Option<i32>| end.map_or(String::new(), |end| end.to_string());
        Ok(match read_index(item, part)? {
            Index::One(index) => format!("{name}[{index}]"),
            Index::Between(from, to) => format!("{name}[{}..{}]", shown(from), shown(to)),
        })
    }

    /// Refuses a mention of a member that is never made. `made` is by group.
    pub fn check_members(&self, made: &[u64]) -> Checked<()> {
        for &Demand {
            group,
            index,
            so_far,
            site,
        } in &self.demands
        {
            let (name, made) = (self.list[group as usize], made[group as usize]);
            let needed = index.unsigned_abs() + u64::from(index >= 0);
            if !self.groups[group as usize].defined {
                return Err(self.unknown(site, name));
            } else if needed > made {
                let message = format!("{} never has a member {index}", quote(name));
                let start = if index < 0 { "back from -1" } else { "from 0" };
                let hint = format!("members are counted {start}, and it has {}", grouped(made));
                return Err(site.mistake(message).hint(hint));
            } else if so_far.is_some_and(|so_far| needed > so_far) {
                let mistake = site.mistake("this body is not made until after the joint");
                return Err(mistake.hint("put the joint after its bodies"));
            }
        }
        Ok(())
    }

    /// Returns the program's named members, and points the targets at them.
    pub fn settle<'t>(&self, targets: impl Iterator<Item = &'t mut Target>) -> Vec<(u32, u32)> {
        let mut named = self.members.clone();
        named.sort_unstable();
        named.dedup();
        for target in targets {
            if let Target::Member(place) = target {
                let member = self.members[*place as usize];
                *place = named.partition_point(|&other| other < member) as u32;
            }
        }
        named
    }
}

pub fn wrong_kind(item: Item, wanted: Kind, what: &str) -> Mistake {
    item.mistake(match wanted {
        Kind::Bodies => format!("`{what}` needs bodies, and this names joints"),
        Kind::Joints => format!("`{what}` needs joints, and this names bodies"),
    })
}

fn read_index(item: Item, part: Range<usize>) -> Checked<Index> {
    let text = item.text()?;
    let whole = |part: Range<usize>| match item.evaluate(part)? {
        number if number.fract() == 0.0 => Ok(number as i32),
        number => Err(item
            .mistake(format!("`{number}` is not the index of a member"))
            .hint("members are counted in whole numbers from 0, or back from -1")),
    };
    let index = &text[part.clone()];
    let is_param = (index.trim().strip_prefix('$'))
        .is_some_and(|name| item.context.is_param(item.scope, name));
    let Some(dots) = index
        .find("..")
        .filter(|_| !is_param)
        .map(|at| part.start + at)
    else {
        return whole(part).map(Index::One);
    };
    let end = |part: Range<usize>| {
        (!text[part.clone()].trim().is_empty())
            .then(|| whole(part))
            .transpose()
    };
    Ok(Index::Between(
        end(part.start..dots)?,
        end(dots + 2..part.end)?,
    ))
}

/// The names of queries, which are apart from those of groups.
#[derive(Default)]
pub struct QueryNames<'a> {
    pub list: Vec<&'a str>,
    /// By name: its number, and whether a `Cast` has it.
    numbers: HashMap<&'a str, (u32, bool)>,
}

impl<'a> QueryNames<'a> {
    pub fn define(&mut self, name: &'a str, is_cast: bool) -> u32 {
        let (number, has_cast) = self.numbers.entry(name).or_insert_with(|| {
            self.list.push(name);
            (self.list.len() as u32 - 1, false)
        });
        *has_cast |= is_cast;
        *number
    }

    /// The number of the name that a check's `of` gives. `of_casts` is its measure, if only casts have that.
    pub fn find(&self, item: Item, of_casts: Option<&str>) -> Checked<u32> {
        let name = item.text()?;
        match self.numbers.get(name) {
            Some((_, false)) if let Some(measure) = of_casts => Err(item
                .mistake(format!(
                    "`{measure}` needs a `Cast`, and this names an `Overlap`"
                ))
                .hint("use `Hits`")),
            Some(&(number, _)) => Ok(number),
            None => Err(
                Mistake::unknown(item.node.span, "query name", name, &self.list).within(item.scope),
            ),
        }
    }
}

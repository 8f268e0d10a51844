//! Turns the names of groups and members into numbers.

use std::collections::HashMap;

use crate::program::Target;
use crate::read::text::diagnostic::{Checked, Mistake, Span, quote};
use crate::read::text::values::{Item, grouped};

pub struct Names<'a> {
    /// By group. Group 0 holds the unnamed bodies.
    pub groups: Vec<&'a str>,
    numbers: HashMap<&'a str, u32>,
    /// Each mention of a single member. Until [`Names::settle`], a [`Target::Pin`] indexes this.
    mentions: Vec<Mention>,
}

struct Mention {
    member: (u32, u32),
    span: Span,
    must_exist: bool,
}

impl<'a> Names<'a> {
    pub fn new() -> Self {
        Self {
            groups: vec![""],
            numbers: HashMap::new(),
            mentions: Vec::new(),
        }
    }

    pub fn define(&mut self, name: &'a str) -> u32 {
        if name.is_empty() {
            return 0;
        }
        *self.numbers.entry(name).or_insert_with(|| {
            self.groups.push(name);
            self.groups.len() as u32 - 1
        })
    }

    /// Reads `"stack"`, `"stack[3]"` or `"stack[$top]"`. A check that is not made under these
    /// parameters may name a member that does not exist under them.
    pub fn target(&mut self, item: Item, must_exist: bool) -> Checked<Target> {
        let text = item.text()?;
        if let Some(&group) = self.numbers.get(text) {
            return Ok(Target::Group(group));
        }
        let split = text
            .strip_suffix(']')
            .and_then(|rest| rest.rsplit_once('['));
        let (name, index) = split.unwrap_or((text, ""));
        let Some(&group) = self.numbers.get(name) else {
            let span = item.node.span;
            return Err(Mistake::unknown(span, "body name", name, &self.groups[1..]));
        };
        let number = match index.trim().strip_prefix('$') {
            Some(param) => item.param(param)?.to_string(),
            None => index.trim().to_owned(),
        };
        let index = number.parse().map_err(|_| {
            item.mistake(format!("{} is not the index of a member", quote(&number)))
                .hint("members are counted in whole numbers from 0")
        })?;
        self.mentions.push(Mention {
            member: (group, index),
            span: item.node.span,
            must_exist,
        });
        Ok(Target::Pin(self.mentions.len() as u32 - 1))
    }

    pub fn group_of(&self, target: Target) -> u32 {
        match target {
            Target::Group(group) => group,
            Target::Pin(mention) => self.mentions[mention as usize].member.0,
        }
    }

    /// Refuses a mention of a member that is never made. `made` is by group.
    pub fn check_members(&self, made: &[u64]) -> Checked<()> {
        for mention in self.mentions.iter().filter(|mention| mention.must_exist) {
            let (group, index) = mention.member;
            let (name, made) = (self.groups[group as usize], made[group as usize]);
            if u64::from(index) >= made {
                let message = format!("{} never has a member {index}", quote(name));
                let hint = format!("members are counted from 0, and it has {}", grouped(made));
                return Err(Mistake::new(mention.span, message).hint(hint));
            }
        }
        Ok(())
    }

    /// Returns the program's pins, and points the targets at them.
    pub fn settle<'t>(&self, targets: impl Iterator<Item = &'t mut Target>) -> Vec<(u32, u32)> {
        let mut pins: Vec<_> = self.mentions.iter().map(|mention| mention.member).collect();
        pins.sort_unstable();
        pins.dedup();
        for target in targets {
            if let Target::Pin(place) = target {
                let member = self.mentions[*place as usize].member;
                *place = pins.partition_point(|&pin| pin < member) as u32;
            }
        }
        pins
    }
}

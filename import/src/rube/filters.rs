//! Collision filters. Box2D has a collision group on each fixture, and a scenario one on each body.
//!
//! Where a body's fixtures are in different groups, their negative groups are turned into layers:
//! Box2D uses only 16 of a scenario's 32 bits, so each category of such a group can have its own.

use std::collections::BTreeSet;

use super::json::{Body, Fixture, Whole};
use crate::losses::Losses;

const BOX2D_BITS: usize = 16;

pub struct Filters {
    /// The group and the category that each bit above Box2D's stands for.
    classes: Vec<(i64, u32)>,
}

/// Java's writer saves the 16 bits with a sign.
fn bits(saved: Option<Whole>, default: u16) -> u32 {
    saved.map_or(default, |bits| bits.0 as u16).into()
}

fn class(fixture: &Fixture) -> (i64, u32) {
    (fixture.group.0, bits(fixture.category, 1))
}

impl Filters {
    pub fn new(bodies: &[Body]) -> Self {
        let fixtures = || bodies.iter().filter_map(|body| body.fixture.as_deref());
        let mixed = fixtures().filter(|all| all.iter().any(|one| one.group.0 != all[0].group.0));
        let groups: BTreeSet<i64> = mixed
            .flatten()
            .map(|one| one.group.0)
            .filter(|group| *group < 0)
            .collect();
        let members = fixtures()
            .flatten()
            .filter(|one| groups.contains(&one.group.0));
        let mut classes = Vec::from_iter(members.map(class).collect::<BTreeSet<_>>());
        // A group that has no bit for one of its categories stays a group.
        if let Some(&(first_without, _)) = classes.get(32 - BOX2D_BITS) {
            classes.retain(|(group, _)| *group < first_without);
        }
        Self { classes }
    }

    pub fn layer(&self, fixture: &Fixture) -> u32 {
        let place = self
            .classes
            .iter()
            .position(|known| *known == class(fixture));
        place.map_or(class(fixture).1, |place| 1 << (BOX2D_BITS + place))
    }

    pub fn mask(&self, fixture: &Fixture) -> u32 {
        let saved = bits(fixture.mask, u16::MAX);
        // All bits, which is a scenario's default, stands for all of Box2D's.
        let mut mask = if saved == u32::from(u16::MAX) {
            u32::MAX
        } else {
            saved
        };
        for (bit, &(group, category)) in (BOX2D_BITS..).zip(&self.classes) {
            let meets = saved & category != 0 && group != fixture.group.0;
            mask = mask & !(1 << bit) | u32::from(meets) << bit;
        }
        mask
    }

    pub fn collision_group(&self, fixtures: &[Fixture], losses: &mut Losses) -> i32 {
        let is_layer = |fixture| self.classes.contains(&class(fixture));
        let groups = || {
            fixtures
                .iter()
                .map(|one| if is_layer(one) { 0 } else { one.group.0 })
        };
        let group = groups().find(|group| *group != 0).unwrap_or(0);
        losses.approximated(
            usize::from(groups().any(|other| other != group)),
            "bodies whose fixtures are in different collision groups, by the first group",
        );
        group as i32
    }
}

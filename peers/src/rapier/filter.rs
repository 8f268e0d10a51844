//! Layers, masks and collision groups. Rapier has the first two, and a hook adds the third.

use physlab_scenarios::engine::Filter;
use rapier2d::prelude as rp;

/// What a collider meets. It is kept in the collider's `user_data`.
#[derive(Clone, Copy)]
pub(super) struct ShapeFilter {
    pub filter: Filter,
    pub group: i32,
}

impl ShapeFilter {
    pub fn of(collider: &rp::Collider) -> Self {
        let [layer, mask, group] = [0, 32, 64].map(|shift| (collider.user_data >> shift) as u32);
        Self {
            filter: Filter { layer, mask },
            group: group as i32,
        }
    }

    pub fn to_user_data(self) -> u128 {
        let [layer, mask, group] =
            [self.filter.layer, self.filter.mask, self.group as u32].map(u128::from);
        layer | mask << 32 | group << 64
    }

    pub fn interaction_groups(self) -> rp::InteractionGroups {
        // A positive group outranks the masks, so every pair must reach the hook.
        let [layer, mask] = match self.group {
            1.. => [u32::MAX; 2],
            _ => [self.filter.layer, self.filter.mask],
        }
        .map(rp::Group::from_bits_retain);
        rp::InteractionGroups::new(layer, mask, rp::InteractionTestMode::And)
    }

    /// Only a collider with a group pays for the hooks.
    pub fn hooks(self) -> rp::ActiveHooks {
        match self.group {
            0 => rp::ActiveHooks::empty(),
            _ => rp::ActiveHooks::FILTER_CONTACT_PAIRS | rp::ActiveHooks::FILTER_INTERSECTION_PAIR,
        }
    }

    pub fn change(collider: &mut rp::Collider, layer: Option<u32>, mask: Option<u32>) {
        let mut own = Self::of(collider);
        own.filter.layer = layer.unwrap_or(own.filter.layer);
        own.filter.mask = mask.unwrap_or(own.filter.mask);
        collider.user_data = own.to_user_data();
        collider.set_collision_groups(own.interaction_groups());
    }
}

pub(super) struct GroupHooks;

impl rp::PhysicsHooks for GroupHooks {
    fn filter_contact_pair(&self, context: &rp::PairFilterContext) -> Option<rp::SolverFlags> {
        self.filter_intersection_pair(context)
            .then(rp::SolverFlags::default)
    }

    fn filter_intersection_pair(&self, context: &rp::PairFilterContext) -> bool {
        let [a, b] = [context.collider1, context.collider2]
            .map(|collider| ShapeFilter::of(&context.colliders[collider]));
        if a.group == b.group && a.group != 0 {
            return a.group > 0;
        }
        a.filter.layer & b.filter.mask != 0 && b.filter.layer & a.filter.mask != 0
    }
}

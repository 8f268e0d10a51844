//! Layers, masks and collision groups. Rapier has the first two. A hook can add the third, but
//! Rapier reuses no contact of a collider that has one, so the usual groups are folded into layers.

use physlab_scenarios::engine::Filter;
use rapier2d::prelude as rp;

/// What a collider meets, and how fast its surface runs. It is kept in the collider's `user_data`.
#[derive(Clone, Copy)]
pub(super) struct ShapeFilter {
    pub filter: Filter,
    pub group: i32,
    pub speed: f32,
}

impl ShapeFilter {
    pub fn of(collider: &rp::Collider) -> Self {
        let [layer, mask, group, speed] =
            [0, 32, 64, 96].map(|shift| (collider.user_data >> shift) as u32);
        Self {
            filter: Filter { layer, mask },
            group: group as i32,
            speed: f32::from_bits(speed),
        }
    }

    pub fn to_user_data(self) -> u128 {
        let [layer, mask, group] =
            [self.filter.layer, self.filter.mask, self.group as u32].map(u128::from);
        layer | mask << 32 | group << 64 | u128::from(self.speed.to_bits()) << 96
    }

    /// The groups never part a pair that should meet. Where they cannot part all others, the hook does.
    pub fn encode(self, encoding: Encoding) -> (rp::InteractionGroups, rp::ActiveHooks) {
        let Filter { layer, mask } = self.filter;
        // A mask of higher layers alone would pack to nothing, and so meet no collider with a hook.
        let fits = layer <= 0xF && (mask & 0xF != 0 || mask == 0);
        let bits = match (encoding, self.group) {
            (Encoding::Layers, 0) => Some([layer, mask]),
            (Encoding::Packed, group @ -7..=0) if fits => {
                let shift = 4 * group.unsigned_abs();
                let own = if group == 0 { 0 } else { 0xF << shift };
                Some([layer << shift, ((mask & 0xF) * 0x1111_1111) & !own])
            }
            _ => None,
        };
        let mut hooks = match bits {
            Some(_) => rp::ActiveHooks::empty(),
            None => {
                rp::ActiveHooks::FILTER_CONTACT_PAIRS | rp::ActiveHooks::FILTER_INTERSECTION_PAIR
            }
        };
        hooks.set(rp::ActiveHooks::MODIFY_SOLVER_CONTACTS, self.speed != 0.0);
        let [layer, mask] = bits
            .unwrap_or([u32::MAX; 2])
            .map(rp::Group::from_bits_retain);
        let groups = rp::InteractionGroups::new(layer, mask, rp::InteractionTestMode::And);
        (groups, hooks)
    }

    pub fn change(
        collider: &mut rp::Collider,
        layer: Option<u32>,
        mask: Option<u32>,
        encoding: Encoding,
    ) {
        let mut own = Self::of(collider);
        own.filter.layer = layer.unwrap_or(own.filter.layer);
        own.filter.mask = mask.unwrap_or(own.filter.mask);
        own.put(collider, encoding);
    }

    pub fn put(self, collider: &mut rp::Collider, encoding: Encoding) {
        collider.user_data = self.to_user_data();
        let (groups, hooks) = self.encode(encoding);
        collider.set_collision_groups(groups);
        collider.set_active_hooks(hooks);
    }

    pub fn meets(self, other: Self) -> bool {
        if self.group == other.group && self.group != 0 {
            return self.group > 0;
        }
        self.filter.layer & other.filter.mask != 0 && other.filter.layer & self.filter.mask != 0
    }
}

/// What the 32 bits of Rapier's interaction groups stand for in a world.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Encoding {
    /// A layer each.
    Layers,
    /// The first four layers, once for each collision group from 0 down to -7.
    Packed,
}

impl Encoding {
    /// Packs the world's colliders when the first body comes whose group gains by that.
    pub fn admit(&mut self, group: i32, colliders: &mut rp::ColliderSet) {
        if *self == Self::Layers && (-7..0).contains(&group) {
            *self = Self::Packed;
            for (_, collider) in colliders.iter_mut() {
                ShapeFilter::change(collider, None, None, *self);
            }
        }
    }
}

pub(super) struct Hooks;

impl rp::PhysicsHooks for Hooks {
    fn filter_contact_pair(&self, context: &rp::PairFilterContext) -> Option<rp::SolverFlags> {
        self.filter_intersection_pair(context)
            .then(rp::SolverFlags::default)
    }

    fn modify_solver_contacts(&self, context: &mut rp::ContactModificationContext) {
        let [a, b] = [context.collider1, context.collider2]
            .map(|collider| ShapeFilter::of(&context.colliders[collider]).speed);
        if let Some(manifold) = context.rigid_mut() {
            let velocity = manifold.normal.perp() * -(a + b);
            for contact in manifold.solver_contacts.iter_mut() {
                contact.tangent_velocity = velocity;
            }
        }
    }

    fn filter_intersection_pair(&self, context: &rp::PairFilterContext) -> bool {
        let [a, b] = [context.collider1, context.collider2]
            .map(|collider| ShapeFilter::of(&context.colliders[collider]));
        a.meets(b)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn groups_and_hooks_together_part_just_the_pairs_that_should_not_meet() {
        let bits = [0, 1, 2, 9, 16, 17, 1 << 31, u32::MAX];
        let filters = bits
            .iter()
            .flat_map(|&layer| bits.map(|mask| Filter { layer, mask }));
        let all: Vec<_> = filters
            .flat_map(|filter| {
                [0, 1, -1, -2, -7, -8].map(|group| ShapeFilter {
                    filter,
                    group,
                    speed: 0.0,
                })
            })
            .collect();
        for encoding in [Encoding::Layers, Encoding::Packed] {
            for (a, b) in all.iter().flat_map(|&a| all.iter().map(move |&b| (a, b))) {
                let [(one, hooks), (other, more)] = [a, b].map(|own| own.encode(encoding));
                let hook_agrees = (hooks | more).is_empty() || a.meets(b);
                assert_eq!(one.test(other) && hook_agrees, a.meets(b));
            }
        }
    }
}

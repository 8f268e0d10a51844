//! What the compiler knows of how a declared layout's groups lie.

use super::super::addresses::way::ANY;
use super::super::{Addresses, Group};
use core::marker::PhantomData;

pub(crate) type AllAddresses = [Addresses; Group::ALL.len()];

/// What is known of the groups when code is compiled.
pub(crate) trait Ways: Copy {
    /// Each group's way, and the group whose steps it shares. A body's distance from a base is
    /// worked out once for all that share.
    const OF: [(u8, Group); Group::ALL.len()];
    /// A bit for each way that `OF` names.
    const USED: u8 = 0;

    /// A group's way, and its addresses with the steps that it shares.
    #[inline(always)]
    fn find(all: &AllAddresses, group: Group) -> (u8, Addresses) {
        let (own, (way, first)) = (all[group as usize], Self::OF[group as usize]);
        match way {
            ANY => (way, own),
            _ => (
                way,
                Addresses {
                    base: own.base,
                    ..all[first as usize]
                },
            ),
        }
    }
}

/// Nothing: a group is asked for its way each time that it is read.
impl Ways for () {
    const OF: [(u8, Group); Group::ALL.len()] = [(ANY, Group::Velocity); Group::ALL.len()];
}

/// What `W` knows, and that the groups with a bit in `GROUPS` lie in one way with the same steps.
#[derive(Clone, Copy)]
pub(crate) struct With<W, const GROUPS: u8, const WAY: u8>(PhantomData<W>);

impl<W: Ways, const GROUPS: u8, const WAY: u8> Ways for With<W, GROUPS, WAY> {
    const OF: [(u8, Group); Group::ALL.len()] = {
        let (mut ways, mut left) = (W::OF, GROUPS);
        while left != 0 {
            ways[left.trailing_zeros() as usize] =
                (WAY, Group::ALL[GROUPS.trailing_zeros() as usize]);
            left &= left - 1;
        }
        ways
    };
    const USED: u8 = W::USED | 1 << WAY;
}

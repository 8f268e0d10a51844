//! Whether two bodies touch, and where.

mod ground;
mod narrow;
pub(crate) mod one_sided;
mod pair;
mod pairs;

pub(crate) use ground::{find_static_seams, is_round_a_corner};
pub(crate) use narrow::{nearest, touching};
pub(crate) use pair::{Kind, ids_of, key, roles};
pub(crate) use pairs::Pairs;

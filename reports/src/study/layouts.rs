//! Where each layout puts a body's numbers, and so which cache lines a phase must fetch.
//!
//! This restates `docs/layouts.md`, since a report is drawn without the engine. A payload is left
//! out, since no phase fetches it, but not the padding that it brings to a struct.

use std::collections::BTreeSet;

use crate::run::{Case, DeclaredArray, DeclaredLayout, RunInfo};
use crate::words;

/// The four-byte numbers in a cache line.
pub(crate) const LINE: usize = 16;
/// So many bodies fill a whole number of lines in every layout.
pub(crate) const BODIES: usize = 16;

/// The numbers of a body that are read together.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Group {
    Velocity,
    Travel,
    Pose,
    Mass,
    Previous,
    Force,
    Cold,
}

use Group::{Cold, Force, Mass, Pose, Previous, Travel, Velocity};

const GROUPS: [Group; 7] = [Velocity, Travel, Pose, Mass, Previous, Force, Cold];

impl Group {
    fn width(self) -> usize {
        match self {
            Velocity | Travel | Force => 3,
            Pose | Mass | Previous => 4,
            Cold => 8,
        }
    }
}

/// What one phase reads or writes of each body.
#[derive(Clone, Copy)]
pub(crate) struct Access {
    pub phase: &'static str,
    pub groups: &'static [Group],
}

/// With collisions off, a step is this alone.
pub(crate) const FREE_FALL: Access = Access {
    phase: "integrate",
    groups: &[Velocity, Pose, Mass, Previous],
};

/// What a contact reads to refresh its manifold.
pub(crate) const COLLIDE: Access = Access {
    phase: "collide",
    groups: &[Pose],
};

/// What a contact or joint reads to relax.
pub(crate) const SOLVE: Access = Access {
    phase: "solve",
    groups: &[Velocity, Travel],
};

/// Those that the pictures show.
pub(crate) const ACCESSES: [Access; 3] = [COLLIDE, SOLVE, FREE_FALL];

impl Access {
    fn touches(self, group: Group, number: usize) -> bool {
        // The inverse inertia is needed only in a step after a torque was applied.
        self.groups.contains(&group) && (group, number) != (Mass, 1)
    }
}

pub(crate) fn declared<'a>(info: &'a RunInfo, name: &str) -> Option<&'a DeclaredLayout> {
    info.declarations.iter().find(|layout| layout.name == name)
}

/// One line on a layout.
pub(crate) fn about(info: &RunInfo, name: &str) -> Option<String> {
    let built_in = match name {
        "heap" => "One allocation for each body, side by side as in a fresh heap.",
        "heap-shuffled" => "One allocation for each body, scattered as in a long-lived heap.",
        "aos" => "Array of structs: one array of whole bodies.",
        "soa" => "Struct of arrays: one array for each number, such as all the x.",
        "hybrid" => "One array for each group of numbers that are read together, such as a pose.",
        "aosoa" => "Blocks of 8 bodies, each with a short array for each number.",
        _ => return declared(info, name).map(describe),
    };
    Some(built_in.to_owned())
}

fn describe(layout: &DeclaredLayout) -> String {
    let arrays = layout.arrays.iter().map(|array| {
        let groups = words::list(&array.groups, GROUPS.len());
        match array.block {
            Some(1) => format!("{groups} in an array of structs"),
            Some(bodies) => format!("{groups} in blocks of {bodies} bodies"),
            None => format!("{groups} in one array for each number"),
        }
    });
    format!("Declared: {}.", arrays.collect::<Vec<_>>().join("; "))
}

/// A word of memory that holds one of a body's numbers.
#[derive(Clone, Copy)]
struct Word {
    address: usize,
    body: usize,
    group: Group,
    number: usize,
}

/// The memory of [`BODIES`] neighbouring bodies.
pub(crate) struct Map {
    words: Vec<Word>,
    pub lines: usize,
}

impl Map {
    /// Without a payload.
    pub fn of(info: &RunInfo, layout: &str) -> Option<Self> {
        Self::named(info, layout, false)
    }

    pub fn of_case(info: &RunInfo, case: &Case) -> Option<Self> {
        Self::named(info, &case.summary.layout, case.summary.payload > 0)
    }

    fn named(info: &RunInfo, layout: &str, has_payload: bool) -> Option<Self> {
        let whole = |block| vec![(GROUPS.to_vec(), block)];
        let arrays = match layout {
            "aos" | "heap" | "heap-shuffled" => whole(1),
            "soa" => whole(BODIES),
            "hybrid" => GROUPS.map(|group| (vec![group], 1)).to_vec(),
            "aosoa" => whole(8),
            _ => Self::arrays_of(declared(info, layout)?)?,
        };
        Some(Self::new(&arrays, has_payload))
    }

    fn arrays_of(layout: &DeclaredLayout) -> Option<Vec<(Vec<Group>, usize)>> {
        // Each group may be claimed once, however `run.json` was edited.
        let mut left = GROUPS.to_vec();
        let mut claim = |name: &String| {
            let place = left
                .iter()
                .position(|group| format!("{group:?}") == *name)?;
            Some(left.remove(place))
        };
        let array = |array: &DeclaredArray| {
            let groups = array.groups.iter().map(&mut claim).collect::<Option<_>>()?;
            // In a larger block, 16 neighbours have a line for each number, as they do in `soa`.
            let block = array.block.filter(|bodies| matches!(bodies, 1 | 8));
            Some((groups, block.map_or(BODIES, |bodies| bodies as usize)))
        };
        layout.arrays.iter().map(array).collect()
    }

    /// Each array has its groups, in blocks of so many bodies.
    fn new(arrays: &[(Vec<Group>, usize)], has_payload: bool) -> Self {
        let (mut words, mut end) = (Vec::new(), 0usize);
        for &(ref groups, block) in arrays {
            let is_padded =
                block > 1 || (has_payload && groups.len() > 1 && groups.contains(&Cold));
            for first in (0..BODIES).step_by(block) {
                for &group in groups {
                    for number in 0..group.width() {
                        words.extend((0..block).map(|lane| Word {
                            address: end + lane,
                            body: first + lane,
                            group,
                            number,
                        }));
                        end += block;
                    }
                    // In a struct, a group is padded so that one 16-byte load reads it.
                    end = end.next_multiple_of(4);
                }
                end = end.next_multiple_of(if is_padded { LINE } else { 1 });
            }
            end = end.next_multiple_of(LINE);
        }
        let lines = end / LINE;
        Self { words, lines }
    }

    fn touched(&self, access: Access) -> impl Iterator<Item = &Word> {
        let words = self.words.iter();
        words.filter(move |word| access.touches(word.group, word.number))
    }

    /// The addresses of the words that the phase uses.
    pub fn used(&self, access: Access) -> BTreeSet<usize> {
        self.touched(access).map(|word| word.address).collect()
    }

    /// The bytes that the phase fetches for each body, when it visits them all.
    pub fn fetched_bytes(&self, access: Access) -> usize {
        let lines: BTreeSet<_> = self.used(access).iter().map(|at| at / LINE).collect();
        lines.len() * LINE * 4 / BODIES
    }

    /// The bytes among them that it uses.
    pub fn used_bytes(&self, access: Access) -> usize {
        self.used(access).len() * 4 / BODIES
    }

    /// The lines that the phase fetches to visit one body alone.
    pub fn lines_of_one_body(&self, access: Access) -> usize {
        let own = self.touched(access).filter(|word| word.body == 0);
        let lines: BTreeSet<_> = own.map(|word| word.address / LINE).collect();
        lines.len()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_maps_have_the_sizes_that_the_manual_gives() {
        let expected = [
            ("aos", 128, 128, 1),
            ("soa", 116, 56, 6),
            ("hybrid", 128, 64, 2),
            ("aosoa", 120, 64, 3),
        ];
        for (name, bytes, fetched, lines) in expected {
            let map = Map::of(&RunInfo::default(), name).unwrap();
            assert_eq!(map.lines * LINE * 4 / BODIES, bytes, "{name}");
            assert_eq!(map.used_bytes(FREE_FALL), 56, "{name}");
            assert_eq!(map.fetched_bytes(FREE_FALL), fetched, "{name}");
            assert_eq!(map.lines_of_one_body(SOLVE), lines, "{name}");
        }
    }
}

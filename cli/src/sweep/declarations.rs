//! Describes the declared layouts of a sweep for its report.

use std::collections::BTreeMap;

use physlab_engine::{Block, Layout};
use physlab_reports::{DeclaredArray, DeclaredLayout};

use crate::plan::Case;

/// Sorted by name.
pub(super) fn of(cases: &[Case]) -> Vec<DeclaredLayout> {
    let layouts = cases.iter().filter_map(|case| case.axes.layout);
    let declared = layouts.filter(|layout| !Layout::ALL.contains(layout));
    let declared: BTreeMap<_, _> = declared.map(|layout| (layout.name(), layout)).collect();
    declared.into_values().filter_map(describe).collect()
}

fn describe(layout: Layout) -> Option<DeclaredLayout> {
    let mut described = DeclaredLayout::default();
    described.name = layout.name().to_owned();
    for (groups, block) in layout.declaration()?.arrays() {
        let mut array = DeclaredArray::default();
        array.groups = groups.iter().map(|group| group.name().to_owned()).collect();
        if let Block::Bodies(bodies) = block {
            array.block = Some(bodies);
        }
        described.arrays.push(array);
    }
    Some(described)
}
